"""Derivatives of sums and integrals that have no closed form."""

from __future__ import annotations

from collections.abc import Callable

from proofs_check.prover.calculus.integrals import (
    divergences,
    interior,
    is_continuous,
    orientation,
    require_constants,
)
from proofs_check.prover.calculus.limits import decays_exponentially
from proofs_check.prover.calculus.scope import Scope, Unknown
from proofs_check.prover.calculus.shapes import at, degree, is_infinite, operators, replaced
from proofs_check.prover.calculus.sums import require_range
from proofs_check.prover.calculus.terms import terms
from proofs_check.prover.definedness import conditions
from proofs_check.prover.derivatives import NotDifferentiable, derivative, total
from proofs_check.statement import INFINITY, ZERO, Expr, Function, Op, node


def differentiated(body: Expr, x: Expr, point: Expr, scope: Scope, holds: Callable[[Expr], bool]) -> Expr:
    """The derivative at the point, which is proved to exist. `holds` proves what the outer formula needs."""
    if any(part.op is Op.DIFF and next(operators(part), None) for part in body.walk()):
        raise Unknown
    stand_ins, meanings = {}, {}
    for place, part in enumerate(dict.fromkeys(operators(body))):
        level, slope = (Function(f"#{place}", (order,)) for order in (0, 1))
        stand_ins[part] = Expr(Op.CALL, (x,), level)
        meanings[Expr(Op.CALL, (point,), level)] = at(part, x, point)
        meanings[Expr(Op.CALL, (point,), slope)] = _slope(part, x, point, scope)
    outer = replaced(body, stand_ins)
    for _, options, _ in conditions(node(Op.DIFF, outer, x, point), whole=scope.facts.is_integer):
        if not any(all(holds(replaced(need, meanings)) for need in option) for option in options):
            raise Unknown
    try:
        found = replaced(at(derivative(outer, x.name), x, point), meanings)
    except NotDifferentiable:
        raise Unknown from None
    scope.cite("Leibniz's rule", "{} = {}, by Leibniz's rule", node(Op.DIFF, body, x, point), found)
    return found


def _slope(part: Expr, x: Expr, point: Expr, scope: Scope) -> Expr:
    if part.op not in (Op.SUM, Op.INTEGRAL):
        raise Unknown
    body, bound, scope = scope.bind(*part.args[:2])
    ends = part.args[2:]
    low, high = (at(end, x, point) for end in ends)
    rate = node(Op.DIFF, body, x, point)
    if part.op is Op.SUM:
        if any(x.name in end.free for end in ends):
            raise Unknown
        require_range(low, high, scope)
        scope.counting(bound, low, high).defined(rate)
        if is_infinite(high):
            _require_power_series(body, bound, x, point, scope.assuming(integers=[bound.name]))
        return node(Op.SUM, at(derivative(body, x.name), x, point), bound, low, high)
    here, parts = at(body, x, point), []
    for end, sign in zip(ends, (-1, 1), strict=True):
        if x.name in end.free:
            scope.defined(node(Op.DIFF, here, bound, at(end, x, point)))
            speed = scope.defined(node(Op.DIFF, end, x, point))
            parts.append(sign * at(here, bound, at(end, x, point)) * speed)
    if x.name not in body.free:
        require_integrable(here, bound, low, high, scope)
    else:
        if high == INFINITY and not is_infinite(low):
            scope.inside(bound, scope.defined(low), high, Op.LE).defined(rate, bound.free)
            _require_power_series(body, bound, x, point, scope)
        else:
            require_smooth(rate, bound, low, high, scope)
        if (inside := at(derivative(body, x.name), x, point)) != ZERO:
            parts.append(node(Op.INTEGRAL, inside, bound, low, high))
    return total(parts)


def _require_power_series(body: Expr, t: Expr, x: Expr, point: Expr, scope: Scope) -> None:
    """Each term is c(x) z(x)^t h(t) and decays exponentially, which leaves a margin for nearby x."""
    for term in terms(body, t, scope):
        scope.defined(node(Op.DIFF, term.coefficient, x, point))
        for base, exponent in term.powers:
            if x.name in base.free | exponent.free:
                if t.name in base.free or degree(exponent, t) not in (0, 1):
                    raise Unknown
                scope.require(node(Op.GT, at(base, x, point), 0))
                scope.defined(node(Op.DIFF, base + exponent, x, point))
        if not decays_exponentially(at(term.monomial, x, point), t, scope):
            raise Unknown


def _on_closed_range(x: Expr, low: Expr, high: Expr, scope: Scope, test: Callable[[Scope], bool]) -> bool:
    if is_infinite(low) or is_infinite(high):
        return False
    scope.defined(low - high)
    return test(scope) or test(interior(x, low, high, scope, Op.LE))


def require_smooth(expr: Expr, x: Expr, low: Expr, high: Expr, scope: Scope) -> None:
    if not _on_closed_range(x, low, high, scope, lambda inner: inner.is_defined(expr, x.free)):
        raise Unknown


def require_integrable(body: Expr, x: Expr, low: Expr, high: Expr, scope: Scope) -> None:
    """The integrand is continuous on the closed range, or on the open one and small enough at its ends."""
    if not is_continuous(body, x, scope):
        raise Unknown
    if _on_closed_range(x, low, high, scope, lambda inner: inner.is_defined(body)):
        return
    low, high = (low, high)[:: orientation(low, high, scope)]
    require_constants(body, x, scope)
    scope.inside(x, low, high).defined(body)
    if any(divergences(body, x, low, high, scope)):
        raise Unknown
