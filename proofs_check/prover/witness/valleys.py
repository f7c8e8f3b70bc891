"""Points where an inequality comes closest to failing: narrow windows, and exact ties."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from random import Random

from flint import arb

from numeric.balls import ball
from proofs_check.prover.derivatives import NotDifferentiable, derivative
from proofs_check.prover.enclosure import gap
from proofs_check.prover.witness.choices import at
from proofs_check.prover.witness.descent import Coordinates, minimise
from proofs_check.prover.witness.domain import Domain, newton
from proofs_check.prover.witness.numerals import midpoint, recognised
from proofs_check.prover.witness.screen import TooCostly, Values, program
from proofs_check.statement import Expr, Op, node

TOUCHING = 1e-9  # a margin that may be a tie
NEARLY = 1e-3  # a margin that may come of a descent cut short
INTERIOR = 12  # coordinates beyond this are on their way to a boundary


@lru_cache(maxsize=1024)
def magnitude(expr: Expr) -> Expr:
    """How large `expr` would be if nothing in it cancelled."""
    if expr.op in (Op.ADD, Op.MUL):
        return expr.map(magnitude)
    if expr.op is Op.NEG:
        return magnitude(expr.args[0])
    if expr.op is Op.DIV:
        return magnitude(expr.args[0]) / node(Op.ABS, expr.args[1])
    if expr.op is Op.POW and expr.args[1].op is Op.NUMBER and expr.args[1].number > 0:
        return magnitude(expr.args[0]) ** expr.args[1]
    return node(Op.ABS, expr)


class Valley:
    """The margin by which one inequality holds, as it stands or relative to the size of its terms."""

    def __init__(self, domain: Domain, link: Expr, relative: bool) -> None:
        self._domain, self._gap = domain, gap(link)
        margin = gap(link) if link.op in (Op.GT, Op.GE) else -gap(link)
        margin = node(Op.ABS, margin) if link.op is Op.NE else margin
        self._margin = program(margin / magnitude(gap(link)) if relative else margin)

    def objective(self, pinned: Values) -> Callable[[Coordinates], float]:
        def margin(coordinates: Coordinates) -> float:
            values = self._domain.sample(at(coordinates, pinned))
            try:
                value = self._margin(values)[0] if values is not None else None
            except TooCostly:
                value = None
            if value is None or not value.is_finite():
                return math.inf
            return float(value) if value > 0 or value < 0 else 0.0

        return margin

    def bottoms(
        self, starts: Sequence[Coordinates], rng: Random, runs: int, steps: int
    ) -> Iterator[Values | None]:
        """The ends of descents from the lowest of the starts and from others at random."""
        objective = self.objective({})
        ranked = sorted(
            (value, i) for i, start in enumerate(starts) if (value := objective(start)) < math.inf
        )
        chosen = ranked[:1] + rng.sample(
            ranked[1 : len(ranked) // 2], min(runs - 1, max(len(ranked) // 2 - 1, 0))
        )
        snapped = False
        for _, index in chosen:
            least, bottom = minimise(objective, starts[index], steps)
            if 0 <= least < TOUCHING and not snapped and any(abs(x) < INTERIOR for x in bottom.values()):
                snapped = True
                yield self._snap(bottom, steps)
            elif 0 < least < NEARLY:
                yield self._stationary(self._domain.place(at(bottom)), list(bottom))
            elif least < 0:
                yield self._domain.sample(at(bottom))

    def _snap(self, bottom: Coordinates, steps: int) -> Values | None:
        """Pin one variable after another at an exact value, until the others have one lowest point."""
        pinned: dict[str, arb] = {}
        for slot in self._domain.slots:
            placed = self._domain.place(at(bottom, pinned))
            polished = self._stationary(placed, list(bottom))
            if polished and (self._margin(polished)[0] < 0 or all(recognised(polished[x]) for x in bottom)):
                return polished
            rest = {name: x for name, x in bottom.items() if name != slot.name}
            for value in _exact_values_near(placed[slot.name], bool(rest)):
                trial = {**pinned, slot.name: value}
                least, settled = minimise(self.objective(trial), rest, steps)
                if least < TOUCHING:
                    pinned, bottom = trial, settled
                    break
        return self._domain.sample(at(bottom, pinned))

    def _stationary(self, placed: Values, names: Sequence[str]) -> Values | None:
        """A stationary point next to `placed`, to the screen's full precision."""
        domain, values = self._domain, dict(placed)
        if domain.unknowns or any(slot.integer for slot in domain.slots if slot.name in names):
            return None
        try:
            slopes = program(*(derivative(self._gap.substitute(domain.solutions), name) for name in names))
        except NotDifferentiable:
            return None
        found = newton(slopes, names, values)
        near = found and all(abs(values[x] - placed[x]) < (abs(placed[x]) + 0.01) / 20 for x in names)
        return domain.complete(values) if near else None


def _exact_values_near(value: arb, movable: bool) -> Iterator[arb]:
    """Plain numbers, if other variables may make up for the change; then what `value` seems to stand for."""
    if (centre := midpoint(value)) is None:
        return
    if movable:
        yield from map(ball, dict.fromkeys((Fraction(1), centre.limit_denominator(4))))
    if form := recognised(value + arb(0, 1e-7) * (abs(value) + 0.01)):
        yield program(form)({})[0]
