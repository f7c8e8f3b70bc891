"""Limits of expressions that hold a sum or integral with no closed form."""

from __future__ import annotations

from collections.abc import Callable

from proofs_check.prover.calculus.leibniz import differentiated, require_integrable
from proofs_check.prover.calculus.limits import Approach, one_sided_limit, sign_near
from proofs_check.prover.calculus.scope import Scope, Unknown
from proofs_check.prover.calculus.shapes import at, degree, has_operators, is_infinite, operators, replaced
from proofs_check.prover.calculus.sums import require_range
from proofs_check.statement import INFINITY, ZERO, Expr, Op, node


def at_smooth_point(body: Expr, x: Expr, point: Expr, scope: Scope, close: Callable[[Expr], Expr]) -> Expr:
    """The value at a finite point, or for 0/0 the ratio of the derivatives there."""

    def slope(expr: Expr) -> Expr:
        return differentiated(expr, x, point, scope, scope.holds)

    def by_continuity() -> Expr:
        slope(body)
        return at(body, x, point)

    def by_slopes() -> Expr:
        if body.op is not Op.DIV:
            raise Unknown
        top, bottom = (close(slope(part)) for part in body.args)
        scope.require(
            *(node(Op.EQ, close(at(part, x, point)), 0) for part in body.args), node(Op.NE, bottom, 0)
        )
        scope.cite("l'Hopital's rule", "by l'Hopital's rule")
        return top / bottom

    return scope.first(by_continuity, by_slopes)


def at_infinity(body: Expr, x: Expr, scope: Scope) -> Expr:
    """The limit of a multiple of a node that has x for a bound, by l'Hopital's rule or Stolz and Cesaro's."""
    part, *others = dict.fromkeys(operators(body))
    if others or part.op not in (Op.SUM, Op.INTEGRAL):
        raise Unknown
    name, scope = scope.new_variable("s")
    plain = replaced(body, {part: name})
    if degree(plain, name) != 1 or scope.simplify(at(plain, name, 0)) != ZERO:
        raise Unknown
    summand, bound, scope = scope.bind(*part.args[:2])
    (low, high), far = part.args[2:], Approach.to_infinity(x)
    if has_operators(summand) or x.name in summand.free:
        raise Unknown
    scale = 1 / at(plain, name, 1)
    size, change = one_sided_limit(scale, far, scope), node(Op.DIFF, scale, x, x)
    if part.op is Op.INTEGRAL and (low, high) == (x, INFINITY) and size == ZERO:
        one_sided_limit(part, far, scope)  # the tail converges, and so tends to 0
        step = -at(summand, bound, x)
    elif high == x and x.name not in low.free and is_infinite(size):
        step = at(summand, bound, x)
        if part.op is Op.SUM:
            require_range(low, INFINITY, scope)
            scope.counting(bound, low, INFINITY).defined(summand)
            change, scope = scale - at(scale, x, x - 1), scope.assuming(integers=[x.name])
        else:
            require_integrable(summand, bound, low, x, scope.assuming(node(Op.GT, x, scope.defined(low))))
    else:
        raise Unknown
    if not sign_near(change, far, scope):
        raise Unknown
    scope.cite(
        "l'Hopital's rule", "by l'Hopital's rule, or its twin for sums, it is the limit of {}", step / change
    )
    return one_sided_limit(step / change, far, scope)
