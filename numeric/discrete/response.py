"""A best response to given surroundings. A team's plan with a deadline is the case with nobody else.

Going backward, a period's worth and state both rise with those of the next period. So only one path meets the
first-order conditions, bounds included, from a given prior to a given final worth: it is the optimum, and it
is found by shooting on the last state. A higher final worth raises every action. With no deadline, the paths
for the least and the greatest possible final worth therefore enclose the optimum.
"""

from __future__ import annotations

from collections.abc import Callable

from flint import arb, ctx, fmpq

from numeric.balls import PrecisionError, sign, working_precision
from numeric.discrete.formulas import on_balls
from numeric.discrete.problem import Problem
from numeric.discrete.schedule import Period, Schedule, any_gain
from numeric.discrete.surroundings import IDLE, MAX_PERIODS, Path, Surroundings, check_work, horizon, listed
from numeric.roots import enclose_root

FinalWorth = Callable[[arb], arb]  # of the last state, and increasing in it


def steady_orbit(problem: Problem) -> Schedule:
    """The constant plan for a prior of 1, or for one at or below the cutoff."""
    theta, action = arb(problem.theta), arb(0)
    if problem.prior > problem.cutoff:
        constants = problem.symmetric_constants()

        def excess(x: arb) -> arb:
            return on_balls.interior_hazard(*constants, x, arb("inf")) - x

        corner = sign(excess(theta)) > 0
        action = arb(1) if corner else enclose_root(excess, excess(arb(0)) / 2, theta) / theta
    return Schedule(problem, [Period(action, action * theta)])


def best_response(problem: Problem, given: Surroundings, deadline: int | None) -> Schedule:
    if given.terms is None:
        deadline = _last_useful_period(problem, given, deadline)
    if deadline is None:
        return _endless_response(problem, given)
    if deadline == 0:
        return given.schedule(problem, IDLE)
    final_gain, _ = given.schedule(problem, IDLE, at_least=deadline + 1).gains(deadline + 1)
    chain = _Chain(problem, given, deadline, ctx.prec - 16)
    actions, _ = chain.solve(chain.worth_of_gain(final_gain.upper()), chain.worth_of_gain(final_gain.lower()))
    return given.schedule(problem, Path.of(actions))


def _last_useful_period(problem: Problem, given: Surroundings, deadline: int | None) -> int | None:
    """The player stops for good once the others alone have taken the belief to the cutoff."""
    if problem.prior <= problem.cutoff:
        return 0
    if problem.prior < 1:
        effort_left = problem.first_state(problem.cutoff) / problem.rate
        if given.others.total() > effort_left:
            for t in range(1, min(horizon(problem), MAX_PERIODS) if deadline is None else deadline):
                effort_left -= given.others.at(t)
                if effort_left < 0:
                    return t
    return deadline


def _endless_response(problem: Problem, given: Surroundings) -> Schedule:
    """Lengthen the chain until what follows it is negligible."""
    accuracy = ctx.prec - 16
    settles = problem.prior < 1 and given.others.total().is_finite()
    count = 16 + (given.others.constant_from or 0) if settles else horizon(problem)
    spare_bits = 0
    while True:
        # Against an unknown future most of the chain is idle, and there errors do not grow.
        lost_bits = _lost_bits(problem, given, count)
        with working_precision(
            ctx.prec + spare_bits + (lost_bits if settles else min(lost_bits, 2 * ctx.prec))
        ):
            check_work(count)
            chain = _Chain(problem, given, count, accuracy + spare_bits)
            future = _Future(problem, chain, given) if settles else _UnknownFuture(problem, chain)
            actions, last_state = chain.solve(future.least_worth, future.most_worth)
            final_gains = future.gains(last_state)
        doubt = (
            sum(gain.rad() for gain in final_gains) * arb(problem.delta) ** count / any_gain(problem).rad()
        )
        bits_reached = -float(doubt.log_base(2).max(-2 * accuracy))
        if not settles or bits_reached >= accuracy - 8:
            periods = [
                listed(problem, a, *setting) for a, setting in zip(actions, chain.settings, strict=True)
            ]
            return Schedule(problem, periods, final_gains)
        count = 1 + round(count * min(3, 1.05 * accuracy / max(bits_reached, 1)))
        spare_bits += 16  # the doubt may come from rounding, which no length would mend


def _anchor(problem: Problem, given: Surroundings) -> fmpq:
    """Where the beliefs end up. Late states keep their digits if they are measured from there."""
    if problem.prior == 1:
        return problem.prior
    return problem.cutoff * (problem.rate / problem.theta if given.terms else 1)


def _lost_bits(problem: Problem, given: Surroundings, count: int) -> int:
    """An error in the last state grows on its way back, by at most one over the tail ratio in each period."""
    c, _ = problem.constants(_anchor(problem, given))
    mu, _ = on_balls.tail_ratio(arb(problem.delta), 1, c)
    return int(-count * float(mu.log_base(2)))


class _Chain:
    """The first-order conditions of `count` periods, to be solved to `accuracy` bits."""

    def __init__(self, problem: Problem, given: Surroundings, count: int, accuracy: int) -> None:
        self.settings = [given.at(problem, t) for t in range(1, count + 1)]
        anchor = _anchor(problem, given)
        self._first_state = arb(0) if anchor == 1 else problem.first_state(anchor)
        self._tolerance = (self._first_state.min(1) / arb(2) ** accuracy).mid()
        self.constants = arb(problem.delta), arb(problem.ell), arb(problem.rate), *problem.constants(anchor)

    def worth_of_gain(self, gain: arb) -> FinalWorth:
        return lambda y: on_balls.worth_by_gain(*self.constants, gain, y)

    def solve(self, least: FinalWorth, most: FinalWorth) -> tuple[list[arb], arb]:
        """The optimum's actions and last state, given bounds on its final worth."""
        low_end, high_end = self._last_state(least, -1).lower(), self._last_state(most, 1).upper()
        (low_start, lower), (high_start, upper) = (
            self._backward(low_end, least),
            self._backward(high_end, most),
        )
        if not low_start <= self._first_state <= high_start and not self.constants[3].is_zero():
            raise PrecisionError("the prior is not yet enclosed")
        actions = [low.union(high) for low, high in zip(lower, upper, strict=True)]
        # The optimum's last state is between these two, give or take what they miss the prior by.
        return actions, low_end.union(high_end) + arb(0, (high_start - low_start).abs_upper())

    def _last_state(self, final_worth: FinalWorth, side: int) -> arb:
        """Aims just to one `side` of the prior, since the miss can be flat on the other."""
        _, _, rate, c, _ = self.constants
        if c.is_zero():
            return arb(0)
        # The last state may have either sign and be astronomically small: search on a scale that suits both.
        unit = (self._first_state.min(1) / (3 + c) ** (len(self.settings) + 1)).mid()
        spent = sum((spill + rate for spill, _, _ in self.settings), arb(1))
        target = self._first_state + arb(2 * side * self._tolerance, self._tolerance)

        def miss(position: arb) -> arb:
            return self._backward(unit * position.sinh(), final_worth)[0] - target

        return (
            unit * enclose_root(miss, (-spent / unit).asinh(), (2 * self._first_state / unit).asinh()).sinh()
        )

    def _backward(self, y: arb, final_worth: FinalWorth) -> tuple[arb, list[arb]]:
        """The first state and the actions of the path that ends in the state `y`."""
        delta, ell, rate, c, offset = self.constants
        free_growth, worth_of = on_balls.free_growth, on_balls.worth
        worth, actions, zero, one = final_worth(y), [], arb(0), arb(1)
        for spill, stake, receipt in reversed(self.settings):
            growth = free_growth(delta, ell, rate, c, offset, stake, worth, y)
            action = ((growth.max(zero).log1p() - spill) / rate).max(zero).min(one)
            hazard = rate * action + spill
            slack = zero if zero < action < one else (growth - hazard.expm1()) * (-hazard).exp()
            worth = worth_of(delta, ell, rate, receipt, action, slack)
            y = y + hazard
            actions.append(action)
        return y, actions[::-1]


class _UnknownFuture:
    """Bounds on what follows a chain that hold whatever the others do."""

    def __init__(self, problem: Problem, chain: _Chain) -> None:
        self._gain = any_gain(problem)
        self.least_worth = chain.worth_of_gain(self._gain.upper())
        self.most_worth = chain.worth_of_gain(self._gain.lower())

    def gains(self, y: arb) -> tuple[arb, arb]:
        return self._gain, self._gain


class _Future:
    """Bounds on the optimum after a chain, when the others' efforts have a finite sum.

    A period's worth is at most what a slack of `free_growth` would make it, and states only fall. Until the
    player next works, each worth is at least that less the spill, and only spills lower the state. Working
    takes a positive `free_growth`, so it cannot push the state much below 0.
    """

    def __init__(self, problem: Problem, chain: _Chain, given: Surroundings) -> None:
        self._problem, self._constants = problem, chain.constants
        spilled = sum(spill for spill, _, _ in chain.settings)
        self._spill = (given.others.total() * problem.rate - spilled).upper()
        self._contracted = given.terms_after is not None
        stake, receipt = given.terms_after(len(chain.settings)) if given.terms_after else (arb(0), arb(0))
        self._low_terms, self._high_terms = (stake.lower(), receipt.upper()), (stake.upper(), receipt.lower())

    def _steady_worth(self, y: arb, stake: arb, receipt: arb) -> arb:
        slack = on_balls.free_growth(*self._constants, stake, 0, y)
        return on_balls.worth(*self._constants[:3], receipt, 0, slack) / (1 - self._constants[0])

    def most_worth(self, y: arb) -> arb:
        # Without a contract, this says that the gain is not negative.
        return self._steady_worth(y.max(0) if self._contracted else y, *self._high_terms)

    def least_worth(self, y: arb) -> arb:
        idle = self._steady_worth((y - self._spill).min(0), *self._low_terms)
        working = on_balls.worth(*self._constants[:3], self._low_terms[1], 0, 0)
        return idle.min(working) - self._spill

    def gains(self, y: arb) -> tuple[arb, arb]:
        _, _, rate, c, _ = self._constants
        worth, zero = self.least_worth(y).union(self.most_worth(y)), arb(0)
        push = on_balls.free_growth(*self._constants, self._high_terms[0], self.most_worth(zero), zero)
        effort = (y.max(0) + push.max(0) / c) / rate
        bad = on_balls.gain(*self._problem.payoff_balls(), effort, zero, 0, 0)
        return on_balls.gain_by_worth(*self._constants, worth, y), bad.union(0)
