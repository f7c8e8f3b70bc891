"""Numerical looks at an expression: rigorous ones at constants, and sample points that steer the search."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from random import Random
from typing import TYPE_CHECKING

from flint import arb

from numeric.balls import working_precision
from proofs_check.prover import enclosure
from proofs_check.prover.enclosure import Undefined, Value, enclose
from proofs_check.prover.polynomials import fraction
from proofs_check.prover.signs import ANY, Signs
from proofs_check.prover.witness.choices import Chooser, Span
from proofs_check.prover.witness.domain import Domain
from proofs_check.prover.witness.screen import SCREEN_BITS, program
from proofs_check.statement import Expr, Op

if TYPE_CHECKING:
    from proofs_check.prover.facts import Facts

_POINTS = 30
_TINY = 1e-40


def possible_signs(value: Value) -> Signs:
    return Signs(enclosure.possible_signs(value)) or ANY


def constant_signs(constant: Expr) -> Signs:
    """The signs that Arb leaves open for an expression without variables."""
    for bits in (64, 2048):
        try:
            with working_precision(bits):
                signs = possible_signs(enclose(constant, {}))
        except Undefined:
            return ANY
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


class _Point(dict[str, arb]):
    """A variable that the facts leave free gets its value on first use."""

    def __init__(self, values: Mapping[str, arb], seed: int, integers: frozenset[str]) -> None:
        super().__init__(values)
        self.seed = seed
        self.integers = integers

    def __missing__(self, name: str) -> arb:
        self[name] = Chooser(Random(f"{self.seed} {name}")).generic(Span(name, name in self.integers), {})
        return self[name]


class Samples:
    """A few points that seem to meet the facts. They only steer the search: nothing is proved by them."""

    def __init__(self, facts: Facts) -> None:
        self._budget = facts.budget
        self._seen: dict[Expr, Signs] = {}
        self.points: list[_Point] = []
        if any(part.op is Op.CALL for fact in facts.given for part in fact.expr.walk()):
            return
        chooser = Chooser(Random(0))
        choices = (
            chooser.generic,
            chooser.generic,
            chooser.simple,
            chooser.generic,
            chooser.extreme,
            chooser.tied,
        )
        with working_precision(SCREEN_BITS):
            domain = Domain([fact.relation for fact in facts.given], facts.names, facts.integers)
            for seed in range(3 * _POINTS):
                self._budget.spend(0.1 + domain.cost / 150)
                if (values := domain.sample(choices[seed % len(choices)])) is not None:
                    self.points.append(_Point(values, seed, facts.integers))
                if len(self.points) == _POINTS or (seed == _POINTS and not self.points):
                    break

    def _signs(self, expr: Expr) -> Iterator[Signs]:
        """The signs that Arb leaves open at each point. To be run at the screen's precision."""
        run = program(expr)
        self._budget.spend(run.cost / 25)
        for point in self.points:
            self._budget.spend(0.03 + run.cost / 200)
            yield possible_signs(run(point)[0])

    def signs(self, expr: Expr) -> Signs:
        """The signs that the expression certainly takes somewhere."""
        if expr not in self._seen:
            with working_precision(SCREEN_BITS):
                self._seen[expr] = Signs().union(*(signs for signs in self._signs(expr) if len(signs) == 1))
        return self._seen[expr]

    def contradict(self, expr: Expr, wanted: Signs) -> bool:
        """Whether some point has a sign that is not wanted."""
        with working_precision(SCREEN_BITS):
            return any(signs.isdisjoint(wanted) for signs in self._signs(expr))

    def vanishes(self, expr: Expr) -> bool:
        """Whether the expression looks like zero."""
        with working_precision(SCREEN_BITS):
            run = program(expr)
            values = [value for point in self.points[:3] if (value := run(point)[0]).is_finite()]
            return bool(values) and all(abs(value) < _TINY for value in values)
