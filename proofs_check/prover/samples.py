"""Numerical looks at an expression: rigorous ones at constants, and sample points that steer the search."""

from __future__ import annotations

from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import TYPE_CHECKING

from flint import arb

from numeric.balls import ball, working_precision
from proofs_check.prover import enclosure
from proofs_check.prover.enclosure import Evaluator, Undefined, Value, enclose, is_known
from proofs_check.prover.polynomials import fraction, rational
from proofs_check.prover.signs import ANY, Signs
from proofs_check.statement import Expr

if TYPE_CHECKING:
    from proofs_check.prover.facts import Facts

_BITS = 128
_POINTS = 20
_DRAWS = 60


def possible_signs(value: Value) -> Signs:
    return Signs(enclosure.possible_signs(value)) or ANY


def constant_signs(constant: Expr) -> Signs:
    """The signs that Arb leaves open for an expression without variables."""
    for bits in (64, 2048):
        with working_precision(bits):
            signs = possible_signs(_value(Evaluator({}), constant))
        if len(signs) == 1:
            break
    return signs


@lru_cache(maxsize=1024)
def bounds(constant: Expr, bits: int) -> tuple[Fraction, Fraction] | None:
    """Short fractions at or below, and at or above, an expression without variables."""
    with working_precision(bits):
        try:
            value = enclose(constant, {})
        except Undefined:
            return None
        if isinstance(value, Fraction):
            return value, value
        if not (value.is_finite() and arb(2) ** -200 < abs(value) < arb(2) ** 200):
            return None
        return fraction(value.lower().fmpq()), fraction(value.upper().fmpq())


def _value(point: Evaluator, expr: Expr) -> Value:
    try:
        return point.value(expr)
    except Undefined:
        return arb("nan")


class _Point(dict[str, Value]):
    """A variable that the facts leave free gets its value on first use."""

    def __init__(self, seed: int, integers: frozenset[str]) -> None:
        self.seed = seed
        self.integers = integers

    def __missing__(self, name: str) -> Value:
        self.put(name, _draw(f"{self.seed} {name}", self.seed, signed=True))
        return self[name]

    def put(self, name: str, value: Fraction) -> None:
        self[name] = Fraction(round(value)) if name in self.integers else ball(value)


@lru_cache(maxsize=8192)
def _draw(seed: str, scale: int, signed: bool) -> Fraction:
    random = Random(seed)
    size = Fraction(round(2 ** random.gauss(20, (1, 2, 4)[scale % 3])) + 1, 2**20)
    return -size if signed and random.random() < 0.5 else size


class Samples:
    """A few points that meet the facts. They only steer the search: nothing is proved by them."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._seen: dict[Expr, Signs] = {}
        self.points: list[Evaluator] = []
        frame = facts.rational_frame(facts.names)
        steps = frame.chart.all_steps()
        with working_precision(_BITS):
            for seed in range(_DRAWS):
                facts.budget.spend(0.4 + 0.15 * len(facts.given))
                signs = frame.chart.orthant.signs
                values = [rational(_draw(f"{seed} {i}", seed, -1 in own)) for i, own in enumerate(signs)]
                for step in reversed(steps):
                    values[step.index] = step.top(*values) / step.bottom(*values)
                point = _Point(seed, facts.integers)
                for atom, value in zip(frame.field.atoms, values, strict=False):
                    point.put(atom.expr.name, fraction(value))
                if self._meets_facts(evaluator := Evaluator(point)):
                    self.points.append(evaluator)
                if len(self.points) == _POINTS or (seed == _POINTS and not self.points):
                    break

    def _meets_facts(self, point: Evaluator) -> bool:
        for expr, allowed in self._facts.given:
            value = _value(point, expr)
            if not is_known(value) or not (
                possible_signs(value) <= allowed or (0 in allowed and 0 in possible_signs(value))
            ):
                return False
        return True

    def signs(self, expr: Expr) -> Signs:
        """The signs that the expression certainly takes somewhere."""
        if expr not in self._seen:
            self._facts.budget.spend(len(self.points) * sum(1 for _ in expr.walk()) / 25)
            with working_precision(_BITS):
                found = [possible_signs(_value(point, expr)) for point in self.points]
            self._seen[expr] = Signs().union(*(signs for signs in found if len(signs) == 1))
        return self._seen[expr]

    def contradict(self, expr: Expr, wanted: Signs) -> bool:
        """Whether some point has a sign that is not wanted."""
        cost = sum(1 for _ in expr.walk()) / 25
        with working_precision(_BITS):
            for point in self.points:
                self._facts.budget.spend(cost)
                if possible_signs(_value(point, expr)).isdisjoint(wanted):
                    return True
        return False

    def vanishes(self, expr: Expr) -> bool:
        """Whether the expression looks like zero."""
        with working_precision(_BITS):
            values = [value for point in self.points[:3] if is_known(value := _value(point, expr))]
            return bool(values) and all(0 in possible_signs(value) for value in values)
