"""A function of one variable, by Taylor's theorem in ball arithmetic on each part of its range.

At a point of equality the first derivatives are shown to vanish exactly, and the next has one sign
nearby. An end where the function is singular, or that is infinite, is cut off and left to other rules.
"""

from __future__ import annotations

from fractions import Fraction
from functools import reduce
from itertools import pairwise
from operator import add, mul

from flint import arb, arb_series

from numeric.balls import ball, integer_power, working_precision
from proofs_check.prover.derivatives import derivative
from proofs_check.prover.field import literal
from proofs_check.prover.frame import defined_parts
from proofs_check.prover.goal import Goal
from proofs_check.prover.lemmas import is_transcendental
from proofs_check.prover.proof import Proof
from proofs_check.prover.rules.boxes import limit_of
from proofs_check.prover.signs import NEGATIVE, POSITIVE, Signed
from proofs_check.statement import ZERO, Expr, Op, number, variable

_TERMS = 10
_MOST_HALVINGS = 24
_LIKELY_ZEROS = sorted({Fraction(top, bottom) for top in range(-2, 5) for bottom in range(1, 5)})
_CUTS = (8, 64)  # a singular end loses 1/cut of the range, and an infinite one what lies beyond the cut


class _NotSmooth(ArithmeticError):
    """Arb cannot tell that the function is smooth on this part."""


def _coefficients(expr: Expr, at: arb) -> list[arb]:
    """Balls around the Taylor coefficients at every point of a ball."""
    done: dict[Expr, arb_series] = {}

    def positive(arg: Expr) -> arb_series:
        if not series(arg)[0] > 0:
            raise _NotSmooth
        return series(arg)

    def inverse(arg: Expr) -> arb_series:
        if not abs(series(arg)[0]) > 0:
            raise _NotSmooth
        return series(arg).inv()

    def series(part: Expr) -> arb_series:
        if part not in done:
            done[part] = compute(part)
        return done[part]

    def compute(part: Expr) -> arb_series:
        match part:
            case Expr(Op.NUMBER):
                return arb_series([ball(part.number)], prec=_TERMS)
            case Expr(Op.VARIABLE):
                return arb_series([at, 1], prec=_TERMS)
            case Expr(Op.ADD | Op.MUL, args):
                return reduce(add if part.op is Op.ADD else mul, map(series, args))
            case Expr(Op.NEG, (arg,)):
                return -series(arg)
            case Expr(Op.DIV, (top, bottom)):
                return series(top) * inverse(bottom)
            case Expr(Op.EXP, (arg,)):
                return series(arg).exp()
            case Expr(Op.LOG, (arg,)):
                return positive(arg).log()
            case Expr(Op.SQRT, (arg,)):
                return positive(arg).sqrt()
            case Expr(Op.POW, (base, exponent)):
                count = literal(exponent)
                if count and count.denominator == 1 and abs(count) <= 100:
                    return reduce(mul, [series(base) if count > 0 else inverse(base)] * abs(int(count)))
                return (series(exponent) * positive(base).log()).exp()
        raise _NotSmooth

    result = series(expr)
    found = [result[power] for power in range(_TERMS)]
    if result.prec < _TERMS or not all(value.is_finite() for value in found):
        raise _NotSmooth
    return found


class _Curve:
    """The core of a goal, as a function of its one variable."""

    def __init__(self, goal: Goal, name: str) -> None:
        self.goal, self.name, self.expr = goal, name, goal.core_expr
        self.cost = sum(1 for _ in self.expr.walk()) / 10

    def coefficients(self, low: Fraction, high: Fraction) -> list[arb] | None:
        self.goal.facts.budget.spend(self.cost)
        try:
            return _coefficients(self.expr, ball(low).union(ball(high)))
        except _NotSmooth:
            return None

    def order_at(self, point: Fraction) -> int:
        """How many derivatives, from the function itself on, are proved to vanish there."""
        if self.goal.strict and 0 in self.goal.facts.signs(variable(self.name) - point):
            return 0
        expr, order, exact = self.expr, 0, self.goal.facts.instead((), frozenset())
        for value in (self.coefficients(point, point) or [])[:-1]:
            if not value.contains(0) or exact.simplify(expr.substitute({self.name: number(point)})) != ZERO:
                break
            expr, order = derivative(expr, self.name), order + 1
        return order

    def is_positive(self, low: Fraction, high: Fraction, orders: dict[Fraction, int]) -> bool:
        """Whether one expansion shows it positive on this part, but for a zero at the point of expansion."""
        centre = low if orders.get(low) else high if orders.get(high) else (low + high) / 2
        whole, exact = self.coefficients(low, high), self.coefficients(centre, centre)
        if whole is None or exact is None:
            return False
        order, offset = orders.get(centre, 0), ball(low - centre).union(ball(high - centre))
        sign, known = (-1) ** order if centre == high else 1, arb(0)
        for power in range(order, _TERMS):
            scale = integer_power(offset, power - order)
            if sign * (known + whole[power] * scale) > 0:
                return True
            known += exact[power] * scale
        return False

    def count_parts(self, low: Fraction, high: Fraction) -> int | None:
        points = [low, *(zero for zero in _LIKELY_ZEROS if low < zero < high), high]
        orders = {point: order for point in points if (order := self.order_at(point))}
        pending = [(*ends, 0) for ends in pairwise(sorted({low, high, *orders}))]
        count = 0
        while pending:
            left, right, halvings = pending.pop()
            if self.is_positive(left, right, orders):
                count += 1
            elif halvings == _MOST_HALVINGS:
                return None
            else:
                middle = (left + right) / 2
                pending += [(left, middle, halvings + 1), (middle, right, halvings + 1)]
        return count


def by_taylor(goal: Goal) -> Proof | None:
    expr, facts = goal.core_expr, goal.facts
    if (
        not goal.is_inequality
        or len(expr.free) != 1
        or not any(map(is_transcendental, defined_parts([expr])))
    ):
        return None
    [name] = expr.free
    low, high = (limit_of(facts, expr, name, side) for side in (1, -1))
    if low is not None and high is not None and low >= high:
        return None
    curve = _Curve(goal, name)
    for cut in _CUTS[: goal.effort - 1]:
        with working_precision(128):
            start, stop = _smooth_part(curve, low, high, cut)
            if (
                (start, stop) != (low, high)
                and low is not None
                and high is not None
                and high - low <= Fraction(1, cut)
            ):
                continue  # an end that has been cut off already
            if (count := curve.count_parts(start, stop)) is None:
                return None
        x, ends = variable(name), []
        if start != low:
            ends.append(Signed(x - start, NEGATIVE))
        if stop != high:
            ends.append(Signed(x - stop, POSITIVE))
        with facts.budget.at_most(0.8 * facts.budget.left):
            if rest := goal.by_cases(ends, cost=3):
                text = f"{{}} from {start} to {stop}, by Taylor's theorem on {count} part{'s' * (count > 1)}"
                middle = Proof("", text, (goal.core_relation,), (), ("Arb", "Taylor's theorem"))
                return Proof("Taylor's theorem", "", (), (goal.from_core(middle), rest))
    return None


def _smooth_part(
    curve: _Curve, low: Fraction | None, high: Fraction | None, cut: int
) -> tuple[Fraction, Fraction]:
    start = min(high or 0, -1) * Fraction(cut) if low is None else low
    stop = max(low or 0, 1) * Fraction(cut) if high is None else high
    margin = min(stop - start, Fraction(1)) / cut
    if curve.coefficients(start, start) is None:
        start += margin
    if curve.coefficients(stop, stop) is None:
        stop -= margin
    return start, stop
