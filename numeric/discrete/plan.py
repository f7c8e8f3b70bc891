"""A solved plan, as users see it."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from typing import Literal

from flint import arb, ctx
from mpmath import mp, mpf

from numeric.balls import PrecisionError
from numeric.digits import certain, settled, to_mpf
from numeric.discrete.formulas import on_balls
from numeric.discrete.manifold import EndlessOrbit
from numeric.discrete.problem import Orbit, Problem
from numeric.discrete.surroundings import MAX_PERIODS
from numeric.inputs import whole
from numeric.tables import Table, Tabulated

Quantity = Literal["action", "belief", "value", "H"]

_PERIODS_SHOWN = 10


class Plan(Tabulated):
    """One agent's actions, with the beliefs and values along them, for as long as nobody succeeds.

    Periods count from 1. Each number is computed when it is asked for, with as much precision as it needs.
    """

    def __init__(self, title: str, problem: Problem, digits: int, solve: Callable[[], Orbit]) -> None:
        self._title, self._problem, self._digits, self._solve = title, problem, digits, solve
        self._orbits: dict[int, Orbit | str] = {}
        settled(self.orbit, digits)

    def __getstate__(self) -> dict[str, object]:
        return {**vars(self), "_orbits": {}}

    @property
    def digits(self) -> int:
        return self._digits

    def orbit(self) -> Orbit:
        """The plan in balls, at the working precision."""
        if ctx.prec not in self._orbits:
            try:
                self._orbits[ctx.prec] = self._solve()
            except PrecisionError as error:
                self._orbits[ctx.prec] = str(error)
        orbit = self._orbits[ctx.prec]
        if isinstance(orbit, str):
            raise PrecisionError(orbit)
        return orbit

    def ball(self, quantity: Quantity, t: int) -> arb:
        """The quantity at the working precision."""
        orbit, (delta, gamma, ell) = self.orbit(), self._problem.payoff_balls()
        match quantity:
            case "action":
                return orbit.action(t)
            case "belief":
                return on_balls.belief(arb(self._problem.prior), orbit.hazard(t))
            case "value" if self._problem.prior == 0 and orbit.tau() == math.inf:
                return arb(0)  # full effort on a bad arm; L less its loss would never cancel exactly
            case "value":
                return on_balls.value(delta, ell, self.ball("belief", t - 1), *orbit.gains(t))
            case "H":
                return on_balls.loss(delta, gamma, ell, orbit.gains(t)[0])
        raise ValueError(f"the quantity must be action, belief, value or H, not {quantity!r}")

    def enclosure(self, quantity: Quantity, t: int) -> arb:
        """A ball that certainly holds the quantity, and fixes it to the plan's digits."""
        t = whole(t, "t", 0 if quantity == "belief" else 1)

        def tight() -> arb:
            ball = self.ball(quantity, t)
            to_mpf(ball, self.digits)
            return ball

        return settled(tight, self.digits)

    def action(self, t: int) -> mpf:
        """The share of period `t` that is spent on the risky arm."""
        return to_mpf(self.enclosure("action", t), self.digits)

    def belief(self, t: int) -> mpf:
        """The chance that the arm is good, after `t` failures."""
        return to_mpf(self.enclosure("belief", t), self.digits)

    def value(self, t: int = 1) -> mpf:
        """The expected payoff from the start of period `t`."""
        return to_mpf(self.enclosure("value", t), self.digits)

    def H(self, t: int) -> mpf:
        """Lemma 1's H_t: G less the payoff from the start of period `t`, if the arm is good."""
        return to_mpf(self.enclosure("H", t), self.digits)

    @property
    def tau(self) -> int | float:
        """How many periods at full effort the plan starts with; `math.inf` if it never slackens."""
        return settled(lambda: self.orbit().tau(), self.digits)

    @property
    def total_effort(self) -> mpf:
        """The sum of one agent's actions over all periods."""
        return mp.inf if self._is_unbounded() else certain(lambda: self._totals()[0], self.digits)

    @property
    def success_if_good(self) -> mpf:
        """The chance of a breakthrough at some time, if the arm is good."""
        return certain(self._success_if_good, self.digits)

    @property
    def success_probability(self) -> mpf:
        """The chance of a breakthrough at some time."""
        return certain(lambda: self._success_if_good() * self._problem.prior, self.digits)

    @property
    def tail_ratio(self) -> mpf | None:
        """The limit of action(t + 1) / action(t), for a symmetric plan that never stops; else None."""
        if isinstance(settled(self.orbit, self.digits), EndlessOrbit):
            return certain(lambda: on_balls.tail_ratio(*self._problem.symmetric_constants())[0], self.digits)
        return mpf(1) if self._is_unbounded() else None

    def _is_unbounded(self) -> bool:
        totals = settled(lambda: self.orbit().totals(), self.digits)
        return totals is not None and bool(totals[0] == arb("inf"))

    def _success_if_good(self) -> arb:
        return -(-self._totals()[1]).expm1()

    def _totals(self) -> tuple[arb, arb]:
        if (totals := self.orbit().totals()) is None:
            raise ValueError("sums over all periods are known only for paths that settle, or with a deadline")
        return totals

    def table(self, periods: int | Iterable[int] = _PERIODS_SHOWN) -> Table:
        """The first so many periods, or the given ones."""
        if isinstance(periods, Iterable) and not isinstance(periods, str):
            chosen: Iterable[int] = (whole(t, "t", 1) for t in periods)
        else:
            chosen = range(1, whole(periods, "periods", 0, MAX_PERIODS) + 1)
        rows = [(t, self.belief(t - 1), self.action(t), self.value(t)) for t in chosen]
        return Table("Periods, for as long as nobody succeeds", ("t", "belief", "action", "value"), rows)

    def tables(self) -> Sequence[Table]:
        summary: list[tuple[str, object]] = [("value", self.value())]
        first = 1
        if settled(lambda: self.orbit().totals(), self.digits) is not None:
            names = ("tau", "total_effort", "success_if_good", "success_probability")
            summary += [(name, getattr(self, name)) for name in names]
            first = max(1, self.tau - 1) if isinstance(self.tau, int) else 1
        periods = sorted({1, *range(first, first + _PERIODS_SHOWN)})
        return [Table(self._title, ("quantity", "value"), summary), self.table(periods)]
