"""Actions that are listed period by period, and what they are worth."""

from __future__ import annotations

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from flint import arb

from numeric.balls import PrecisionError, sign
from numeric.discrete.formulas import on_balls
from numeric.discrete.problem import Problem


class Period(NamedTuple):
    action: arb
    hazard: arb
    transfer: arb | int = 0


class Schedule:
    """The orbit of the given periods.

    The last one repeats for ever, unless `final_gains` are given: then nothing else is known of the rest.
    """

    def __init__(
        self, problem: Problem, periods: Sequence[Period], final_gains: tuple[arb, arb] | None = None
    ) -> None:
        self._periods, self._repeats = periods, final_gains is None
        self._hazards = list(accumulate((period.hazard for period in periods), initial=arb(0)))
        payoffs, nothing = problem.payoff_balls(), arb(0)
        if final_gains is None:
            good = on_balls.steady_gain(*payoffs, *periods[-1])
            bad = on_balls.steady_gain(*payoffs, periods[-1].action, nothing, 0)
        else:
            good, bad = final_gains
        self._gains = [(good, bad)]
        for period in reversed(periods):
            good = on_balls.gain(*payoffs, *period, good)
            bad = on_balls.gain(*payoffs, period.action, nothing, 0, bad)
            self._gains.append((good, bad))
        self._gains.reverse()

    def _listed(self, t: int) -> int:
        """The listed period that is the same as period `t`."""
        if t > len(self._periods) and not self._repeats:
            raise PrecisionError(f"period {t} lies beyond what has been solved")
        return min(t, len(self._periods))

    def action(self, t: int) -> arb:
        return self._periods[self._listed(t) - 1].action

    def hazard(self, t: int) -> arb:
        listed = self._listed(t)
        return self._hazards[listed] + (t - listed) * self._periods[-1].hazard

    def gains(self, t: int) -> tuple[arb, arb]:
        return self._gains[self._listed(t) - 1]

    def tau(self) -> int | float:
        for t, period in enumerate(self._periods):
            if sign(period.action - 1):
                return t
        if not self._repeats:
            raise PrecisionError("effort is full in every period that has been solved")
        return math.inf

    def totals(self) -> tuple[arb, arb] | None:
        if not self._repeats:
            return None
        last = self._periods[-1]
        effort = sum((period.action for period in self._periods), arb(0))
        endless = arb("inf")
        return (endless if sign(last.action) else effort), (
            endless if sign(last.hazard) else self._hazards[-1]
        )


def any_gain(problem: Problem) -> arb:
    """A ball around every possible gain. Not even a contract moves more than all n players' G."""
    delta, gamma, ell = problem.payoff_balls()
    success = on_balls.value(delta, ell, 1, on_balls.loss(delta, gamma, ell, 0), 0)
    return arb(0, (success * arb(problem.theta / problem.rate)).abs_upper())
