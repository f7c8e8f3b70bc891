"""What one player takes as given: the others' paths, and the terms of a contract."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from flint import arb, ctx

from numeric.balls import PrecisionError, ball
from numeric.discrete.formulas import on_balls
from numeric.discrete.problem import Problem
from numeric.discrete.schedule import Period, Schedule, any_gain
from numeric.inputs import whole

MAX_PERIODS = 200_000
MAX_WORK = 2 * 10**7  # periods times bits, when the future has to be cut off

Terms = Callable[[int], tuple[arb, arb]]  # a period's stake and receipt


@dataclass(frozen=True)
class Path:
    """An effort for each period, at the working precision.

    `total` gives their sum, which is infinite if it is unknown. The effort stays the same from the period
    `constant_from` on, if there is known to be one.
    """

    at: Callable[[int], arb]
    total: Callable[[], arb] = lambda: arb("inf")
    constant_from: int | None = None

    @staticmethod
    def of(efforts: Sequence[Fraction | arb], then: Fraction = Fraction(0)) -> Path:
        return Path(
            lambda t: ball(efforts[t - 1] if t <= len(efforts) else then),
            lambda: arb("inf") if then else sum(map(ball, efforts), arb(0)),
            len(efforts) + 1,
        )


IDLE = Path.of([])


def combined(paths: Sequence[Path], copies: int = 1) -> Path:
    """The sum of the paths, each of which is followed by `copies` players."""
    ends = [path.constant_from for path in paths]
    if not (paths and copies):
        return IDLE
    return Path(
        lambda t: copies * sum(path.at(t) for path in paths),
        lambda: copies * sum(path.total() for path in paths),
        None if None in ends else max(end or 1 for end in ends),
    )


@dataclass(frozen=True)
class Surroundings:
    others: Path = IDLE
    terms: Terms | None = None
    terms_after: Terms | None = None  # balls that hold the terms of all later periods

    def at(self, problem: Problem, t: int) -> tuple[arb, arb | int, arb | int]:
        """The period's spill, stake and receipt."""
        stake, receipt = self.terms(t) if self.terms else (0, 0)
        return self.others.at(t) * problem.rate, stake, receipt

    def schedule(self, problem: Problem, own: Path, at_least: int = 0) -> Schedule:
        """The orbit of a player who follows `own`, listed as far as the working precision calls for."""
        ends = own.constant_from, self.others.constant_from
        count, final_gains = max(end or 0 for end in ends), None
        if None in ends:
            count, gain = self._cut_off(problem, own, max(count, at_least))
            final_gains = gain, gain
        periods = [listed(problem, own.at(t), *self.at(problem, t)) for t in range(1, count + 1)]
        return Schedule(problem, periods, final_gains)

    def _cut_off(self, problem: Problem, own: Path, at_least: int) -> tuple[int, arb]:
        """A period after which the rest hardly matters, and a ball around the gain from that rest."""
        discounted_away, everyone = at_least + horizon(problem), combined([own, self.others])
        effort_left = everyone.total()
        if self.terms is None and effort_left.is_finite():
            negligible = (1 + effort_left) * arb((1, 24 - ctx.prec))
            for t in range(1, discounted_away):
                check_work(t)
                effort_left -= everyone.at(t)
                # More precision must list more periods, since that is how a late one is reached.
                if t >= at_least + ctx.prec and effort_left < negligible:
                    # A unit of effort costs less than G, and adds at most `rate` to the chance of G.
                    return t, any_gain(problem) * (1 + problem.rate) * effort_left.abs_upper()
        check_work(discounted_away)
        return discounted_away, any_gain(problem)


def listed(problem: Problem, action: arb, spill: arb, stake: arb | int, receipt: arb | int) -> Period:
    hazard = action * problem.rate + spill
    return Period(action, hazard, on_balls.transfer_paid(stake, receipt, hazard))


def read_deadline(deadline: int | None) -> int | None:
    return None if deadline is None else whole(deadline, "deadline", 0, MAX_PERIODS)


def horizon(problem: Problem) -> int:
    """After this many periods, discounting makes the rest negligible at the working precision."""
    log_delta = arb(problem.delta).log() if 2 * problem.delta < 1 else arb(problem.delta - 1).log1p()
    periods = (24 - ctx.prec) * arb.const_log2() / log_delta
    return int(float(periods.min(MAX_WORK))) + 1


def check_work(periods: int) -> None:
    if periods * ctx.prec > MAX_WORK:
        raise PrecisionError(
            "too many periods of these endless paths matter; give them an end, or fewer digits"
        )
