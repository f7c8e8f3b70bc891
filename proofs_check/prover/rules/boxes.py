"""Interval arithmetic on a bounded domain in two or three variables."""

from __future__ import annotations

from fractions import Fraction
from itertools import product

from flint import arb

from numeric.balls import ball, working_precision
from proofs_check.prover.derivatives import NotDifferentiable, derivative
from proofs_check.prover.enclosure import Evaluator, Undefined, is_known
from proofs_check.prover.facts import Facts, holds_any
from proofs_check.prover.frame import level
from proofs_check.prover.goal import Goal
from proofs_check.prover.proof import Proof
from proofs_check.prover.samples import bounds, possible_signs
from proofs_check.prover.solving import range_of
from proofs_check.statement import PIECEWISE, Expr, Op

Box = dict[str, tuple[Fraction, Fraction]]

_MOST_VARIABLES = 3
_NARROWEST = Fraction(1, 2**40)


def limit_of(facts: Facts, expr: Expr, name: str, side: int, hops: int = 2) -> Fraction | None:
    """A number that the variable stays above (side 1) or below (side -1)."""
    for bound in range_of(facts, expr, name).ends(side):
        if not bound.value.free and (ends := bounds(bound.value, 40)):
            return ends[side < 0]
        if (
            bound.value.op is Op.VARIABLE
            and hops
            and (found := limit_of(facts, expr, bound.value.name, side, hops - 1)) is not None
        ):
            return found
    return None


def by_subdivision(goal: Goal) -> Proof | None:
    """Halve a box until Arb finds the core positive on every part."""
    expr = goal.core_expr
    if not goal.is_inequality or not level(expr) or not 1 < len(expr.free) <= _MOST_VARIABLES:
        return None
    box: Box = {}
    for name in sorted(expr.free):
        low, high = (limit_of(goal.facts, expr, name, side) for side in (1, -1))
        if low is None or high is None or low >= high:
            return None
        box[name] = low, high
    with working_precision(96):
        count = _Subdivision(goal, box).count()
    if count is None:
        return None
    text = f"{{}}, by interval arithmetic on {count} part{'s' * (count > 1)} of its range"
    return goal.from_core(Proof("interval subdivision", text, (goal.core_relation,), (), ("Arb",)))


class _Subdivision:
    def __init__(self, goal: Goal, box: Box) -> None:
        self.expr, self.budget, self.box = goal.core_expr, goal.facts.budget, box
        self.given = [
            fact for fact in goal.frame.given if len(fact.expr.free) > 1 and fact.expr.free <= box.keys()
        ]
        self.cost = sum(1 for _ in self.expr.walk()) * (2 + len(box)) / 15
        try:
            self.slopes = {name: derivative(self.expr, name) for name in box}
        except NotDifferentiable:
            self.slopes = {}
        if holds_any(self.expr, PIECEWISE):
            self.slopes = {}

    def count(self) -> int | None:
        corners = (dict(zip(self.box, corner, strict=True)) for corner in product(*self.box.values()))
        if not all(self._is_settled({name: (x, x) for name, x in corner.items()}) for corner in corners):
            return None
        pending, count = [self.box], 0
        while pending:
            box = pending.pop()
            if self._is_settled(box):
                count += 1
                continue
            name = max(box, key=lambda n: (box[n][1] - box[n][0]) / (self.box[n][1] - self.box[n][0]))
            low, high = box[name]
            if high - low < _NARROWEST:
                return None
            middle = (low + high) / 2
            pending += [{**box, name: (low, middle)}, {**box, name: (middle, high)}]
        return count

    def _is_settled(self, box: Box) -> bool:
        self.budget.spend(self.cost)
        balls = {name: ball(low).union(ball(high)) for name, (low, high) in box.items()}
        whole = Evaluator(balls)
        try:
            if any(possible_signs(whole.value(expr)).isdisjoint(signs) for expr, signs in self.given):
                return True
            direct = whole.value(self.expr)
            if direct > 0 or not (self.slopes and is_known(direct)):
                return bool(direct > 0)
            centre = {name: ball((low + high) / 2) for name, (low, high) in box.items()}
            mean_value: arb = ball(Evaluator(centre).value(self.expr))
            for name, slope in self.slopes.items():
                mean_value += ball(whole.value(slope)) * (balls[name] - centre[name])
        except Undefined:
            return False
        return bool(mean_value > 0)
