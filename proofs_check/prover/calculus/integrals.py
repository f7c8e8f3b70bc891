"""Closed forms of integrals, proper and improper.

An integrand may be undefined at the ends of its range, or at single points inside it: the integral
is then the improper one, and each piece must converge by itself.
"""

from __future__ import annotations

from functools import partial

from proofs_check.prover.calculus.antiderivatives import antiderivative, of_term
from proofs_check.prover.calculus.eulerian import Eulerian
from proofs_check.prover.calculus.limits import Approach, divergence, one_sided_limit
from proofs_check.prover.calculus.pieces import has_kinks, resolved, singularities, switches, zeros
from proofs_check.prover.calculus.scope import Scope, Unknown
from proofs_check.prover.calculus.shapes import (
    Span,
    at,
    infinite_sign,
    infinity,
    is_infinite,
)
from proofs_check.prover.calculus.sums import added
from proofs_check.prover.calculus.terms import terms
from proofs_check.prover.definedness import conditions
from proofs_check.prover.derivatives import derivative, total
from proofs_check.statement import ZERO, Expr, Op, node

_SEARCH_STEPS = 400


def orientation(low: Expr, high: Expr, scope: Scope) -> int:
    """1 if low <= high throughout, and -1 if high <= low."""
    for end in (low, high):
        if not is_infinite(end):
            scope.defined(end)
    if is_infinite(low) or is_infinite(high):
        if (gap := infinite_sign(high) - infinite_sign(low)) == 0:
            raise Unknown
        return 1 if gap > 0 else -1
    if scope.holds(node(Op.LE, low, high)):
        return 1
    scope.require(node(Op.LE, high, low))
    return -1


def interior(x: Expr, one_end: Expr, other_end: Expr, scope: Scope, ends: Op = Op.LT) -> Scope:
    """The scope with x between the ends, in whichever order they stand."""
    low, high = (one_end, other_end)[:: orientation(one_end, other_end, scope)]
    return scope.inside(x, low, high, ends)


def require_constants(body: Expr, x: Expr, scope: Scope) -> None:
    """What an integrand needs of its parameters alone must hold, even if its range is a point."""
    for part, options, guard in conditions(body, whole=scope.facts.is_integer):
        needs = [node(Op.AND, *option) for option in options]
        if guard:
            continue
        if x.name not in part.free:
            scope.defined(part)
        elif needs and x.name not in node(Op.AND, *needs).free:
            scope.first(*(partial(scope.require, *need.args) for need in needs))


def smooth_pieces(body: Expr, x: Expr, low: Expr, high: Expr, scope: Scope) -> list[Span]:
    """The range, with low <= high, cut at the kinks and singularities that can be placed."""
    require_constants(body, x, scope)
    if not is_infinite(low) and not is_infinite(high) and scope.known_sign(high - low) == 0:
        return []
    inner = scope.inside(x, low, high)
    body = resolved(body, x, inner)
    if has_kinks(body, x) or not inner.is_defined(body):
        for point in zeros((*switches(body), *singularities(body)), x, scope, inner):
            if _splits(point, low, high, scope):
                return smooth_pieces(body, x, low, point, scope) + smooth_pieces(body, x, point, high, scope)
        inner.defined(body, x.free)
    return [Span(body, low, high)]


def closed_integral(body: Expr, x: Expr, low: Expr, high: Expr, scope: Scope) -> Expr:
    """The value of an integral with low <= high."""
    values = []
    for piece, start, end in smooth_pieces(body, x, low, high, scope):
        rules = (_by_antiderivative, _diverging)
        inner = scope.inside(x, start, end)
        values.append(scope.first(*(partial(rule, piece, x, start, end, scope, inner) for rule in rules)))
    return added(values)


def _splits(point: Expr, low: Expr, high: Expr, scope: Scope) -> bool:
    """Whether the point is in the range throughout, and is not simply one of its ends."""
    within = [
        node(Op.LE, a, b) for a, b in ((low, point), (point, high)) if not is_infinite(a) + is_infinite(b)
    ]
    if any(scope.holds(node(Op.GE, *relation.args)) for relation in within):
        return False
    missing = [relation for relation in within if not scope.holds(relation)]
    scope.doubt(*missing)
    return not missing


def _require_open(low: Expr, high: Expr, scope: Scope) -> None:
    if not is_infinite(low) and not is_infinite(high):
        scope.require(node(Op.LT, low, high))


def divergences(body: Expr, x: Expr, low: Expr, high: Expr, scope: Scope) -> list[int]:
    """For each end of the range, 0 if the integral converges there, else the sign of its infinity."""
    _require_open(low, high, scope)
    return [divergence(body, Approach(x, end, side), scope) for end, side in ((low, 1), (high, -1))]


def _diverging(body: Expr, x: Expr, low: Expr, high: Expr, scope: Scope, inner: Scope) -> Expr:
    inner.defined(body, x.free)
    signs = [sign for sign in divergences(body, x, low, high, scope) if sign]
    if not signs:
        raise Unknown
    scope.cite("the comparison test", "it diverges, by comparison with its leading term")
    return added(map(infinity, signs))


def _by_antiderivative(body: Expr, x: Expr, low: Expr, high: Expr, scope: Scope, inner: Scope) -> Expr:
    primitives, special = [], []
    for term in terms(body, x, inner):
        try:
            primitives.append(of_term(term, x, inner, depth=0))
        except Unknown:
            special.append(term.expr)
    rest = total(special)

    def by_named_integrals() -> Expr:
        value = Eulerian(x, scope).between(rest, low, high)
        return added((value, _across(total(primitives), body - rest, x, low, high, scope, inner)))

    def by_search() -> Expr:
        found = scope.within(_SEARCH_STEPS, lambda: antiderivative(rest if primitives else body, x, inner))
        return _across(total((*primitives, found)), body, x, low, high, scope, inner)

    if not special:
        return _across(total(primitives), body, x, low, high, scope, inner)
    return scope.first(by_named_integrals, by_search)


def _across(primitive: Expr, body: Expr, x: Expr, low: Expr, high: Expr, scope: Scope, inner: Scope) -> Expr:
    """The fundamental theorem of calculus, once the guessed antiderivative is proved."""
    primitive = inner.defined(resolved(primitive, x, inner), x.free)
    inner.require(node(Op.EQ, derivative(primitive, x.name), body))
    if primitive == ZERO:
        return ZERO
    start, end = end_values(primitive, x, low, high, scope)
    value = added((end, -start))
    text = "{} is smooth on the range, and its derivative in {} is the integrand"
    scope.cite("the fundamental theorem of calculus", text, inner.simplify(primitive), x)
    return value


def end_values(expr: Expr, x: Expr, low: Expr, high: Expr, scope: Scope) -> tuple[Expr, Expr]:
    """The limits at the ends of a range, low <= high, inside which the expression is defined."""

    def value_at(end: Expr, side: int) -> Expr:
        if not is_infinite(end) and is_continuous(expr, x, scope) and scope.is_defined(at(expr, x, end)):
            return at(expr, x, end)
        _require_open(low, high, scope)
        return one_sided_limit(expr, Approach(x, end, side), scope)

    return value_at(low, 1), value_at(high, -1)


def is_continuous(expr: Expr, x: Expr, scope: Scope) -> bool:
    """Whether the expression is continuous on its domain, as all are but cases and powers like 0^x."""
    for part in expr.walk():
        if part.op is Op.POW and x.name in part.args[1].free:
            if x.name in part.args[0].free or scope.known_sign(part.args[0]) != 1:
                return False
        elif part.op is Op.CASES and x.name in part.free:
            return False
    return True
