"""Actions that are listed period by period, and what they are worth."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

from flint import arb, ctx

from numeric.balls import PrecisionError, sign
from numeric.discrete.formulas import on_balls
from numeric.discrete.problem import Problem
from numeric.inputs import whole

MAX_PERIODS = 200_000
MAX_WORK = 10**8  # periods times bits, when the future has to be cut off


class Period(NamedTuple):
    action: arb
    hazard: arb
    transfer: arb | int = 0


class Schedule:
    """The orbit of the given periods. The last one repeats for ever, or what follows it is unknown."""

    def __init__(self, problem: Problem, periods: Sequence[Period], repeats: bool) -> None:
        self._periods, self._repeats = periods, repeats
        self._hazards = list(accumulate((period.hazard for period in periods), initial=arb(0)))
        payoffs, nothing = problem.payoff_balls(), arb(0)
        if repeats:
            good = on_balls.steady_gain(*payoffs, *periods[-1])
            bad = on_balls.steady_gain(*payoffs, periods[-1].action, nothing, 0)
        else:
            good = bad = any_gain(problem)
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
        return arb("inf") if sign(last.action) else effort, arb("inf") if sign(
            last.hazard
        ) else self._hazards[-1]


def any_gain(problem: Problem) -> arb:
    """A ball around every possible gain. Not even a contract moves more than all n players' G."""
    delta, gamma, ell = problem.payoff_balls()
    success = on_balls.value(delta, ell, 1, on_balls.loss(delta, gamma, ell, 0), 0)
    return arb(0, (success * arb(problem.theta / problem.rate)).abs_upper())


@dataclass(frozen=True)
class Path:
    """A number for each period, which stays the same from the period `constant_from` on, if that is known."""

    at: Callable[[int], arb]
    constant_from: int | None


IDLE = Path(lambda t: arb(0), 1)


@dataclass(frozen=True)
class Surroundings:
    """What one player takes as given: the others' total effort, and a contract's stake and receipt."""

    others: Path = IDLE
    terms: Callable[[int], tuple[arb, arb]] | None = None

    def at(self, problem: Problem, t: int) -> tuple[arb, arb | int, arb | int]:
        """The period's spill, stake and receipt."""
        stake, receipt = self.terms(t) if self.terms else (0, 0)
        return self.others.at(t) * problem.rate, stake, receipt

    def schedule(self, problem: Problem, own: Path, at_least: int = 0) -> Schedule:
        """The orbit of a player who follows `own`, listed as far as the working precision calls for."""
        ends = own.constant_from, self.others.constant_from
        count = max(end or 0 for end in ends)
        if None in ends:
            count = max(count, at_least) + horizon(problem)
        periods = [listed(problem, own.at(t), *self.at(problem, t)) for t in range(1, count + 1)]
        return Schedule(problem, periods, repeats=None not in ends)


def listed(problem: Problem, action: arb, spill: arb, stake: arb | int, receipt: arb | int) -> Period:
    hazard = action * problem.rate + spill
    return Period(action, hazard, on_balls.transfer_paid(stake, receipt, hazard))


def read_deadline(deadline: int | None) -> int | None:
    return None if deadline is None else whole(deadline, "deadline", 0, MAX_PERIODS)


def horizon(problem: Problem) -> int:
    """After this many periods, discounting makes the rest negligible at the working precision."""
    periods = (24 - ctx.prec) * arb.const_log2() / arb(problem.delta).log()
    if not periods * ctx.prec < MAX_WORK:
        raise PrecisionError(
            "the paths do not settle, and too many periods matter (give a deadline, or ask for fewer digits)"
        )
    return int(float(periods)) + 1
