"""Recognising and building the shapes that the rules speak of. Nothing here needs facts."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from math import comb
from typing import NamedTuple

from proofs_check.prover.derivatives import product, total
from proofs_check.prover.facts import CALCULUS, holds_any
from proofs_check.statement import INFINITY, ONE, PI, ZERO, Expr, Op, Operand, node, number

ABSTRACT = frozenset({Op.CALL})

E = node(Op.EXP, 1)
MINUS_ONE, MINUS_INFINITY = number(-1), -INFINITY
TRUE = node(Op.EQ, 0, 0)


class Span(NamedTuple):
    """The body and bounds of a node, whose bound variable is kept apart."""

    body: Expr
    low: Expr
    high: Expr


def operators(expr: Expr) -> Iterator[Expr]:
    """The outermost sums, products, integrals and limits, other than the constant pi."""
    if expr.op not in CALCULUS:
        for arg in expr.args:
            yield from operators(arg)
    elif expr != PI:
        yield expr


def has_operators(expr: Expr) -> bool:
    return holds_any(expr, CALCULUS) and next(operators(expr), None) is not None


def infinite_sign(expr: Expr) -> int:
    """1 for `oo`, -1 for `-oo`, else 0."""
    return -infinite_sign(expr.args[0]) if expr.op is Op.NEG else int(expr.op is Op.INFINITY)


def is_infinite(expr: Expr) -> bool:
    return infinite_sign(expr) != 0


def infinity(sign: int) -> Expr:
    return INFINITY if sign > 0 else MINUS_INFINITY


def as_int(expr: Expr) -> int | None:
    """The value of an integer literal."""
    if expr.op is Op.NEG:
        return None if (value := as_int(expr.args[0])) is None else -value
    return int(expr.number) if expr.op is Op.NUMBER and expr.number.denominator == 1 else None


def at(expr: Expr, bound: Expr, value: Operand) -> Expr:
    return expr.substitute({bound.name: value if isinstance(value, Expr) else number(value)})


def replaced(expr: Expr, parts: Mapping[Expr, Expr]) -> Expr:
    """The expression with whole parts swapped, but not inside a sum, product, integral or limit."""
    if expr in parts:
        return parts[expr]
    return expr if expr.op in CALCULUS else expr.map(lambda arg: replaced(arg, parts))


def power(base: Expr, exponent: Expr) -> Expr:
    if exponent == ZERO or base == ONE:
        return ONE
    return base if exponent == ONE else node(Op.EXP, exponent) if base == E else base**exponent


def log(expr: Expr) -> Expr:
    return ZERO if expr == ONE else expr.args[0] if expr.op is Op.EXP else node(Op.LOG, expr)


def factorial(expr: Operand) -> Expr:
    return node(Op.FACTORIAL, expr)


def falling(top: Expr, count: int) -> Expr:
    """top (top - 1) ... (top - count + 1)."""
    return product(top - i if i else top for i in range(count))


def degree(expr: Expr, bound: Expr) -> int | None:
    """A bound on the degree, if the expression is written as a polynomial in the variable."""
    if bound.name not in expr.free:
        return 0
    degrees = [found for arg in expr.args if (found := degree(arg, bound)) is not None]
    if len(degrees) < len(expr.args):
        return None
    match expr.op:
        case Op.VARIABLE:
            return 1
        case Op.ADD | Op.NEG:
            return max(degrees)
        case Op.MUL:
            return sum(degrees)
        case Op.DIV if bound.name not in expr.args[1].free:
            return degrees[0]
        case Op.POW if (exponent := as_int(expr.args[1])) is not None and exponent >= 0:
            return degrees[0] * exponent
    return None


def difference(expr: Expr, bound: Expr, order: int, point: Expr) -> Expr:
    """The forward difference of that order, at the point."""
    values = (at(expr, bound, point + i if i else point) for i in range(order + 1))
    return total(product((number((-1) ** (order - i) * comb(order, i)), v)) for i, v in enumerate(values))


def preimages(expr: Expr, bound: Expr, value: Expr) -> list[Expr]:
    """Guesses at where an expression that holds the variable once takes the value."""
    if expr == bound:
        return [value]
    holders = [i for i, arg in enumerate(expr.args) if bound.name in arg.free]
    if len(holders) != 1:
        return []
    place = holders[0]
    others = expr.args[:place] + expr.args[place + 1 :]
    match expr.op:
        case Op.ADD:
            values = [value - total(others)]
        case Op.NEG:
            values = [-value]
        case Op.ABS:
            values = [value, -value]
        case Op.MUL:
            values = [value / product(others)]
        case Op.DIV:
            values = [others[0] / value if place else value * others[0]]
        case Op.POW if place:
            values = [log(value) / log(others[0])]
        case Op.POW:
            root = value ** (1 / others[0])
            values = [root, -root] if as_int(others[0]) == 2 else [root]
        case Op.SQRT | Op.CBRT:
            values = [value ** (2 if expr.op is Op.SQRT else 3)]
        case Op.EXP:
            values = [log(value)]
        case Op.LOG:
            values = [node(Op.EXP, value)]
        case _:
            values = []
    return [found for inner in values for found in preimages(expr.args[place], bound, inner)]
