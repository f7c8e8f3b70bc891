"""Changes of variable, and integration by parts, that make sums, products and integrals comparable."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from proofs_check.prover.calculus.antiderivatives import antiderivative, lowered
from proofs_check.prover.calculus.integrals import end_values
from proofs_check.prover.calculus.pieces import resolved
from proofs_check.prover.calculus.scope import Scope, Unknown
from proofs_check.prover.calculus.shapes import (
    MINUS_ONE,
    Span,
    as_int,
    at,
    degree,
    infinite_sign,
    infinity,
    is_infinite,
    operators,
    replaced,
)
from proofs_check.prover.calculus.sums import multiple_of, require_range
from proofs_check.prover.calculus.terms import (
    LARGEST_DEGREE,
    Term,
    linear,
    shifted,
    terms,
    tidied,
)
from proofs_check.prover.derivatives import derivative, total
from proofs_check.prover.facts import CALCULUS
from proofs_check.statement import ONE, ZERO, Expr, Op, node


def _calls(expr: Expr) -> Iterator[Expr]:
    if expr.op is Op.CALL:
        yield expr
    if expr.op not in CALCULUS:
        for arg in expr.args:
            yield from _calls(arg)


def moved(op: Op, span: Span, bound: Expr, slope: Expr, offset: Expr, scope: Scope) -> Span:
    """The same node in the new variable slope * bound + offset. For a sum or product the slope is 1 or -1."""
    if (slope, offset) == (ONE, ZERO):
        return span
    if not (sign := scope.sign(scope.defined(slope))):
        raise Unknown
    scope.defined(offset)
    body = at(span.body, bound, (bound - offset) * scope.simplify(1 / slope))
    low, high = (
        infinity(infinite_sign(end) * sign) if is_infinite(end) else scope.simplify(slope * end + offset)
        for end in (span.low, span.high)[::sign]
    )
    if op is Op.INTEGRAL:
        body = body / (sign * slope)
    elif as_int(slope) != sign or not scope.facts.is_integer(offset) or is_infinite(low):
        raise Unknown
    return Span(tidied(body, scope), low, high)


def anchored(op: Op, span: Span, bound: Expr, scope: Scope) -> Span:
    """Moved, if it can be, so that its first abstract function is called on the bare variable."""
    for argument in (arg for call in _calls(span.body) for arg in call.args if bound.name in arg.free):
        with suppress(Unknown):
            return moved(op, span, bound, *linear(argument, bound, scope), scope)
    return span


def spread_inner(body: Expr, outer: Expr, scope: Scope) -> Expr:
    """The body, with the outer variable taken out of each finite sum in it whose bounds are free of it."""
    spread = {}
    for part in operators(body):
        if part.op is Op.SUM and outer.name in part.free - (part.args[2] + part.args[3]).free:
            summand, index, inner = scope.bind(*part.args[:2])
            parts = terms(summand, index, inner.assuming(integers=[index.name]))
            if not is_infinite(part.args[3]) and all(inner.is_defined(term.coefficient) for term in parts):
                spread[part] = total(
                    t.coefficient * node(Op.SUM, t.monomial, index, *part.args[2:]) for t in parts
                )
    return replaced(body, spread)


def gap(start: Expr, end: Expr, scope: Scope) -> int:
    """How far one bound is beyond another, if that is a small whole number."""
    if start == end:
        return 0
    found = None if is_infinite(start) or is_infinite(end) else as_int(scope.simplify(end - start))
    if found is None or abs(found) > LARGEST_DEGREE:
        raise Unknown
    return found


def common_range(spans: list[Span], index: Expr, scope: Scope) -> tuple[Expr, Expr, list[list[Expr]]]:
    """The range that sums or products share, and the terms or factors that each has outside it."""
    low = max((span.low for span in spans), key=lambda end: gap(spans[0].low, end, scope))
    high = min((span.high for span in spans), key=lambda end: gap(spans[0].high, end, scope))
    require_range(low, high, scope)
    outside = []
    for span in spans:
        points = [span.low + i for i in range(gap(span.low, low, scope))]
        points += [span.high - i for i in range(gap(high, span.high, scope))]
        outside.append([tidied(at(span.body, index, scope.simplify(point)), scope) for point in points])
    return low, high, outside


def by_parts(term: Term, x: Expr, scope: Scope) -> tuple[Expr, Expr]:
    """G and the rest of the term less G', in which the highest abstract derivative is one order lower."""
    calls = [call for call in _calls(term.monomial) if x.name in call.free]
    if not calls or any(len(call.args) > 1 for call in calls):
        raise Unknown
    top = max(calls, key=lambda call: (call.function.orders, call.function.name))
    rank = (top.function.orders[0], top.function.name)
    if rank[0] == 0 or (top, ONE) not in term.powers or calls.count(top) > 1:
        raise Unknown
    below = lowered(top)
    if any((c.function.orders[0] + 1, c.function.name) >= rank for c in calls if c not in (top, below)):
        raise Unknown
    u, inner = scope.new_variable("u")
    cofactor = replaced(term.without(top), {below: u})
    found = at(antiderivative(cofactor, u, inner), u, below) / linear(top.args[0], x, scope)[0]
    primitive = resolved(term.coefficient * found, x, scope)
    return primitive, term.expr - derivative(scope.defined(primitive, x.free), x.name)


def standardised(term: Term, span: Span, x: Expr, scope: Scope) -> Span:
    """The integral of a term with a Gaussian factor, moved so that the factor is exp(-x^2/2)."""
    exponent = term.log_of_exponentials(x)
    if degree(exponent, x) != 2:
        raise Unknown
    curvature, tilt = linear(derivative(exponent, x.name), x, scope)
    if (curvature, tilt) == (MINUS_ONE, ZERO):
        raise Unknown
    scale = scope.simplify(scope.defined(node(Op.SQRT, -curvature)))
    return moved(Op.INTEGRAL, span, x, scale, scope.simplify(scope.defined(-tilt / scale)), scope)


def reduction(span: Span, model: Expr, x: Expr, scope: Scope, inner: Scope) -> tuple[Expr, Expr]:
    """c and d such that the integral is c plus d times that of the model, by parts."""
    for primitive in (span.body, model, x * model, x * span.body):
        weights = {term.monomial: term.coefficient for term in terms(derivative(primitive, x.name), x, inner)}
        if weights.keys() == {span.body, model}:
            inner.defined(primitive, x.free)
            start, end = end_values(primitive, x, span.low, span.high, scope)
            if not is_infinite(start) and not is_infinite(end):
                own = weights[span.body]
                return scope.defined((end - start) / own), scope.defined(-weights[model] / own)
    raise Unknown


def converges_with(part: Expr, body: Expr, bound: Expr, other: Expr, scope: Scope) -> bool:
    """Whether the node converges because it is a multiple of the other, or of the other's tail."""
    if part.op is not other.op or part.op is Op.PRODUCT or not is_infinite(other.args[3]):
        return False
    model = tidied(at(other.args[0], other.args[1], bound), scope)
    with suppress(Unknown):
        shift, _ = multiple(part.op, body, model, bound, scope)
        return part.op is Op.SUM or (
            shift == 0 and part.args[2:] == other.args[2:] and scope.is_defined(body)
        )
    return False


def multiple(op: Op, body: Expr, model: Expr, bound: Expr, scope: Scope) -> tuple[int, Expr]:
    return multiple_of(
        body, model, bound, scope if op is Op.INTEGRAL else scope.assuming(integers=[bound.name])
    )


def product_like(span: Span, model: Expr, index: Expr, scope: Scope) -> Span:
    """The product, with its index shifted so that it has the model for its body."""
    shift, ratio = multiple(Op.PRODUCT, span.body, model, index, scope)
    if ratio != ONE:
        raise Unknown
    high = span.high if is_infinite(span.high) else span.high + shift
    return Span(shifted(span.body, index, -shift, scope), span.low + shift, high)
