"""Differentiation on the tree. The formulas hold wherever `definedness` finds the expression smooth."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache

from proofs_check.statement import ONE, ZERO, Expr, Function, Op, node, number


class NotDifferentiable(ValueError):
    """There is no rule for the derivative of this expression."""


def total(terms: Iterable[Expr]) -> Expr:
    """The sum, without its zero terms."""
    kept = [term for term in terms if term != ZERO]
    return node(Op.ADD, *kept) if len(kept) > 1 else kept[0] if kept else ZERO


def product(factors: Iterable[Expr]) -> Expr:
    """The product, without its unit factors."""
    kept = [factor for factor in factors if factor != ONE]
    if ZERO in kept:
        return ZERO
    return node(Op.MUL, *kept) if len(kept) > 1 else kept[0] if kept else ONE


def as_cases(expr: Expr) -> Expr:
    """An ABS, MAX or MIN as CASES."""
    first, *rest = expr.args
    if expr.op is Op.ABS:
        return node(Op.CASES, first, node(Op.GE, first, 0), -first, node(Op.AND))
    if not rest:
        return node(Op.CASES, first, node(Op.AND))
    others = node(expr.op, *rest) if len(rest) > 1 else rest[0]
    wins = node(Op.GE if expr.op is Op.MAX else Op.LE, first, others)
    return node(Op.CASES, first, wins, others, node(Op.AND))


@lru_cache(maxsize=4096)
def without_derivatives(expr: Expr) -> Expr:
    """The expression with each DIFF carried out."""
    expr = expr.map(without_derivatives)
    if expr.op is not Op.DIFF:
        return expr
    body, bound, point = expr.args
    slope = derivative(body, bound.name)
    return slope if point == bound else slope.substitute({bound.name: point})


@lru_cache(maxsize=4096)
def derivative(expr: Expr, name: str) -> Expr:
    """The partial derivative with respect to the variable `name`."""
    if name not in expr.free:
        return ZERO
    args = expr.args

    def slope(arg: Expr) -> Expr:
        return derivative(arg, name)

    match expr.op:
        case Op.VARIABLE:
            return ONE
        case Op.ADD:
            return total(map(slope, args))
        case Op.NEG:
            return -slope(args[0])
        case Op.MUL:
            return total(product((*args[:i], slope(arg), *args[i + 1 :])) for i, arg in enumerate(args))
        case Op.DIV:
            top, bottom = args
            if name not in bottom.free:
                return slope(top) / bottom
            return total((slope(top), -product((expr, slope(bottom))))) / bottom
        case Op.POW:
            return _power_rule(expr, name)
        case Op.EXP:
            return product((slope(args[0]), expr))
        case Op.LOG:
            return slope(args[0]) / args[0]
        case Op.SQRT:
            return slope(args[0]) / (2 * expr)
        case Op.CBRT:
            return slope(args[0]) / (3 * expr**2)
        case Op.ABS | Op.MAX | Op.MIN:
            return slope(as_cases(expr))
        case Op.CASES:
            return node(Op.CASES, *(arg if i % 2 else slope(arg) for i, arg in enumerate(args)))
        case Op.CALL:
            return total(product((_partial(expr, i), slope(arg))) for i, arg in enumerate(args))
        case Op.DIFF:
            return slope(without_derivatives(expr))
    raise NotDifferentiable(f"cannot differentiate a {expr.op} with respect to {name}")


def _power_rule(power: Expr, name: str) -> Expr:
    base, exponent = power.args
    if exponent == ZERO:
        return ZERO
    lower = number(exponent.number - 1) if exponent.op is Op.NUMBER else exponent - 1
    lowered = ONE if lower == ZERO else base if lower == ONE else base**lower
    through_base = product((exponent, lowered, derivative(base, name)))
    return total((through_base, product((power, node(Op.LOG, base), derivative(exponent, name)))))


def _partial(call: Expr, position: int) -> Expr:
    orders = tuple(order + (i == position) for i, order in enumerate(call.function.orders))
    return Expr(Op.CALL, call.args, Function(call.function.name, orders))
