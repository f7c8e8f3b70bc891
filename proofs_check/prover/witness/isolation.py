"""Solving for a variable by its place in the tree. Some solutions are lost, and some are spurious."""

from __future__ import annotations

import math
from fractions import Fraction
from functools import lru_cache

from proofs_check.prover.derivatives import derivative, product, total
from proofs_check.prover.enclosure import Undefined, enclose
from proofs_check.statement import ONE, ZERO, Expr, Op, node, number

_TWO = number(2)


@lru_cache(maxsize=4096)
def degree(expr: Expr, name: str) -> float:
    """As a polynomial in the variable, as written; infinite if it is none."""
    if name not in expr.free:
        return 0
    match expr.op:
        case Op.VARIABLE:
            return 1
        case Op.ADD | Op.NEG:
            return max(degree(arg, name) for arg in expr.args)
        case Op.MUL:
            return sum(degree(arg, name) for arg in expr.args)
        case Op.DIV if name not in expr.args[1].free:
            return degree(expr.args[0], name)
        case Op.POW if expr.args[1] == _TWO:
            return 2 * degree(expr.args[0], name)
    return math.inf


def is_affine(expr: Expr, name: str) -> bool:
    return degree(expr, name) <= 1


def root_and_slope(affine: Expr, name: str) -> tuple[Expr, Expr]:
    slope = derivative(affine, name)
    slope = slope if slope.free else folded(slope)
    return -affine.substitute({name: ZERO}) / slope, slope


def isolate(left: Expr, right: Expr, name: str, branch: int) -> Expr | None:
    """A value of the variable at which the two sides are equal. `branch` is the sign of a square root."""
    if name not in left.free:
        left, right = right, left
    if left.op is Op.VARIABLE and name not in right.free:
        return right
    if is_affine(left, name) and is_affine(right, name):
        return root_and_slope(left - right, name)[0]
    if left.op is Op.DIV:
        return isolate(left.args[0], product((right, left.args[1])), name, branch)
    if right.op is Op.DIV and name in right.free:
        return isolate(right, left, name, branch)
    moving = [arg for arg in left.args if name in arg.free]
    if name in right.free or len(moving) != 1:
        return _quadratic_root(left - right, name, branch) if degree(left - right, name) == 2 else None
    others = [arg for arg in left.args if name not in arg.free]
    match left.op:
        case Op.ADD:
            right = right - total(others)
        case Op.NEG:
            right = -right
        case Op.MUL:
            right = right / product(others)
        case Op.EXP:
            right = node(Op.LOG, right)
        case Op.LOG:
            right = node(Op.EXP, right)
        case Op.SQRT:
            right = right**2
        case Op.POW if left.args[1] == _TWO:
            right = branch * node(Op.SQRT, right)
        case Op.POW if name in left.args[0].free:
            right = right ** (1 / others[0])
        case Op.POW:
            right = node(Op.LOG, right) / node(Op.LOG, others[0])
        case _:
            return None
    return isolate(moving[0], right, name, branch)


def _quadratic_root(quadratic: Expr, name: str, branch: int) -> Expr:
    slope = derivative(quadratic, name)
    value, tilt, bend = (
        part.substitute({name: ZERO}) for part in (quadratic, slope, derivative(slope, name))
    )
    return (branch * node(Op.SQRT, tilt**2 - 2 * bend * value) - tilt) / bend


def factors(expr: Expr) -> list[Expr]:
    """The parts, as written, of which one must vanish for `expr` to."""
    if not expr.free or expr.op is Op.EXP:
        return []
    if expr.op is Op.MUL:
        return list(dict.fromkeys(factor for arg in dict.fromkeys(expr.args) for factor in factors(arg)))
    if expr.op in (Op.NEG, Op.DIV, Op.POW, Op.SQRT, Op.CBRT, Op.ABS):
        return factors(expr.args[0])
    return [expr]


@lru_cache(maxsize=4096)
def folded(expr: Expr) -> Expr:
    """`expr` with its rational parts worked out, and without the zeros and ones that leaves."""
    if expr.op is Op.NUMBER or expr.op is Op.VARIABLE:
        return expr
    if not expr.free:
        try:
            if isinstance(value := enclose(expr, {}), Fraction):
                return number(value)
        except Undefined:
            return expr
    if expr.op not in (Op.ADD, Op.MUL, Op.NEG, Op.DIV, Op.POW, Op.EXP, Op.LOG, Op.SQRT):
        return expr
    expr = expr.map(folded)
    if expr.op is Op.NEG and expr.args[0].op is Op.NEG:
        return expr.args[0].args[0]
    if expr.op is Op.MUL and expr.args[0] == number(-1):
        return -product(expr.args[1:])
    if expr.op is Op.DIV and expr.args[1] == ONE:
        return expr.args[0]
    return total(expr.args) if expr.op is Op.ADD else product(expr.args) if expr.op is Op.MUL else expr
