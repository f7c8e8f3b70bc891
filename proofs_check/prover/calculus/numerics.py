"""Rigorous enclosures of sums and integrals with no parameters, good to a few digits."""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from functools import lru_cache, reduce
from heapq import heappop, heappush
from itertools import count
from operator import mul

from flint import arb

from numeric.balls import ball
from proofs_check.prover import enclosure
from proofs_check.prover.calculus.pieces import has_kinks
from proofs_check.prover.calculus.scope import Scope, Unknown
from proofs_check.prover.calculus.shapes import as_int, at, has_operators, infinite_sign, is_infinite
from proofs_check.prover.calculus.terms import LARGEST_DEGREE
from proofs_check.prover.derivatives import NotDifferentiable, derivative
from proofs_check.prover.facts import Facts
from proofs_check.prover.field import literal
from proofs_check.prover.proof import Budget, OutOfSteps
from proofs_check.statement import INFINITY, PI, ZERO, Expr, Op, node, number

_PANELS = 60
_TOLERANCE = 1e-6
_CUTOFF = 200
_TAIL_STEPS = 500


@lru_cache(maxsize=256)
def enclose(expr: Expr) -> arb | None:
    """A ball around the value of a sum, product or integral with no free variables, which then has a value.

    Raises `Undefined` if a term is undefined, or the integrand is on a whole interval.
    """
    if expr == PI:
        return arb.pi()
    if expr.op not in (Op.SUM, Op.PRODUCT, Op.INTEGRAL) or expr.free or any(map(has_operators, expr.args)):
        return None
    with suppress(Unknown, OutOfSteps, NotDifferentiable):
        enclosed = {Op.SUM: _series, Op.PRODUCT: _product, Op.INTEGRAL: _integral}[expr.op](*expr.args)
        if enclosed.is_finite():
            return enclosed
    return None


def bounds(name: Expr, meaning: Expr) -> list[Expr]:
    """Rational bounds on a variable that stands for a node, if the node can be enclosed."""
    try:
        enclosed = enclose(meaning)
    except enclosure.Undefined:
        enclosed = None
    if enclosed is None:
        return []
    low, high = (
        int((end * 10**12).floor().unique_fmpz() or 0) for end in (enclosed.lower(), enclosed.upper())
    )
    low_end, high_end = Fraction(low - 1, 10**12), Fraction(high + 2, 10**12)
    if not ball(low_end) < enclosed < ball(high_end):
        return []
    return [node(Op.GT, name, low_end), node(Op.LT, name, high_end)]


def _value(expr: Expr, x: Expr, point: Fraction | arb) -> arb:
    return ball(enclosure.enclose(expr, {x.name: point}))


def _head(body: Expr, index: Expr, low: Expr, high: Expr) -> list[arb]:
    """The terms or factors of an infinite sum or product, up to the cutoff."""
    first = as_int(low)
    if first is None or infinite_sign(high) <= 0 or abs(first) > _CUTOFF:
        raise Unknown
    return [_value(body, index, Fraction(k)) for k in range(first, _CUTOFF + 1)]


def _series(body: Expr, index: Expr, low: Expr, high: Expr) -> arb:
    return sum(_head(body, index, low, high), arb(0)) + _tail(body, index, Op.SUM)


def _product(body: Expr, index: Expr, low: Expr, high: Expr) -> arb:
    head = reduce(mul, _head(body, index, low, high))
    # Factors 1 + u multiply to within exp(s) - 1 of 1, where s is the sum of the |u|.
    return head * (1 + arb(0, abs(_tail(body - 1, index, Op.SUM)).upper().expm1().upper()))


def _tail(body: Expr, x: Expr, op: Op) -> arb:
    """A ball around 0 that holds the sum or integral of the absolute value beyond the cutoff."""
    reach = _tail_reach(body, x, op)
    return arb(0, (abs(_value(body, x, Fraction(_CUTOFF))) * reach).upper())


@lru_cache(maxsize=256)
def _tail_reach(body: Expr, x: Expr, op: Op) -> int:
    """R such that what lies beyond the cutoff N is at most R |f(N)| in size."""
    if any(p.op is Op.POW and abs(Fraction(literal(p.args[1]) or 0)) > LARGEST_DEGREE for p in body.walk()):
        raise Unknown  # the ratio of terms would be a huge polynomial
    scope = Scope(Facts((), frozenset(), Budget(_TAIL_STEPS)), x.free)
    start = number(_CUTOFF)
    if op is Op.SUM:
        ratio, counting = at(body, x, x + 1) / body, scope.counting(x, start, INFINITY)
        if counting.holds(node(Op.LE, ratio**2, Fraction(99, 100) ** 2)):
            return 100
    # An elasticity of at most -3/2 keeps |f(x)| below |f(N)| (N/x)^(3/2).
    elasticity = x * node(Op.DIFF, body, x, x) / body
    scope.inside(x, start, INFINITY, Op.LE).require(node(Op.LE, elasticity, Fraction(-3, 2)))
    return 2 * _CUTOFF


def _integral(body: Expr, x: Expr, low: Expr, high: Expr) -> arb:
    if infinite_sign(low) < 0 and infinite_sign(high) >= 0:
        middle = ZERO if is_infinite(high) else high
        rest = _integral(body, x, ZERO, high) if is_infinite(high) else arb(0)
        return _integral(at(body, x, -x), x, -middle, INFINITY) + rest
    if is_infinite(low) or infinite_sign(high) < 0:
        raise Unknown
    if is_infinite(high):
        return _tail(body, x, Op.INTEGRAL) + _integral(body, x, low, number(_CUTOFF))
    return _quadrature((high - low) * at(body, x, low + (high - low) * x), x)


def _quadrature(body: Expr, x: Expr) -> arb:
    """The integral from 0 to 1, by Simpson's rule with its error term, halving the worst panel."""
    fourth = body
    for _ in range(0 if has_kinks(body, x) else 4):
        fourth = derivative(fourth, x.name)

    def panel(start: Fraction, end: Fraction) -> arb:
        box, width = ball(start).union(ball(end)), ball(end - start)
        crude = width * _value(body, x, box)
        try:
            error = _value(fourth, x, box)
        except enclosure.Undefined:
            return crude
        if fourth is body or not crude.is_finite() or not error.is_finite():
            return crude
        left, middle, right = (_value(body, x, point) for point in (start, (start + end) / 2, end))
        return width * (left + 4 * middle + right) / 6 - width**5 * error / 2880

    panels: list[tuple[float, int, Fraction, Fraction, arb]] = []
    halves, order = [(Fraction(0), Fraction(1))], count()
    for _ in range(_PANELS):
        for start, end in halves:
            enclosed = panel(start, end)
            heappush(
                panels,
                (
                    -float(enclosed.rad()) if enclosed.is_finite() else -float("inf"),
                    next(order),
                    start,
                    end,
                    enclosed,
                ),
            )
        _, _, start, end, last = heappop(panels)
        if float(last.rad()) < _TOLERANCE or (not last.is_finite() and end - start < _TOLERANCE):
            break
        halves = [(start, (start + end) / 2), ((start + end) / 2, end)]
    return sum((enclosed for *_, enclosed in panels), last)
