"""Solving for a variable by its place in the tree. Some solutions are lost, and some are spurious."""

from __future__ import annotations

from proofs_check.prover.derivatives import derivative, product, total
from proofs_check.statement import ZERO, Expr, Op, node


def is_affine(expr: Expr, name: str) -> bool:
    if expr.op is Op.VARIABLE or name not in expr.free:
        return True
    moving = [arg for arg in expr.args if name in arg.free]
    if expr.op is Op.MUL and len(moving) > 1:
        return False
    if expr.op is Op.DIV and name in expr.args[1].free:
        return False
    return expr.op in (Op.ADD, Op.NEG, Op.MUL, Op.DIV) and all(is_affine(arg, name) for arg in moving)


def root_and_slope(affine: Expr, name: str) -> tuple[Expr, Expr]:
    slope = derivative(affine, name)
    return -affine.substitute({name: ZERO}) / slope, slope


def isolate(left: Expr, right: Expr, name: str) -> Expr | None:
    """A value of the variable at which the two sides are equal."""
    if name not in left.free:
        left, right = right, left
    if left.op is Op.VARIABLE and name not in right.free:
        return right
    if is_affine(left, name) and is_affine(right, name):
        return root_and_slope(left - right, name)[0]
    if left.op is Op.DIV:
        return isolate(left.args[0], product((right, left.args[1])), name)
    if right.op is Op.DIV and name in right.free:
        return isolate(right, left, name)
    moving = [arg for arg in left.args if name in arg.free]
    if name in right.free or len(moving) != 1:
        return None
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
        case Op.POW if name in left.args[0].free:
            right = right ** (1 / others[0])
        case Op.POW:
            right = node(Op.LOG, right) / node(Op.LOG, others[0])
        case _:
            return None
    return isolate(moving[0], right, name)


def factors(expr: Expr) -> list[Expr]:
    """The parts, as written, of which one must vanish for `expr` to."""
    if not expr.free or expr.op is Op.EXP:
        return []
    if expr.op is Op.MUL:
        return [factor for arg in expr.args for factor in factors(arg)]
    if expr.op in (Op.NEG, Op.DIV, Op.POW, Op.SQRT, Op.CBRT, Op.ABS):
        return factors(expr.args[0])
    return [expr]
