"""A best response to given surroundings. A team's plan with a deadline is the case with nobody else.

Going backward, a period's worth and state both rise with those of the next period. So only one path meets the
first-order conditions, bounds included, from a given prior to a given final gain: it is the optimum, and it is
found by shooting on the last state. A higher final gain lowers every action. With no deadline, the paths for
the lowest and the highest possible final gain therefore enclose the optimum.
"""

from __future__ import annotations

from flint import arb, ctx, fmpq

from numeric.balls import sign, working_precision
from numeric.discrete.formulas import on_balls
from numeric.discrete.problem import Orbit, Problem
from numeric.discrete.schedule import IDLE, Path, Period, Schedule, Surroundings, any_gain, horizon, listed
from numeric.roots import enclose_root


def steady_orbit(problem: Problem) -> Schedule:
    """The constant plan for a prior of 1, or for one at or below the cutoff."""
    theta, action = arb(problem.theta), arb(0)
    if problem.prior > problem.cutoff:
        constants = problem.symmetric_constants()

        def excess(x: arb) -> arb:
            return on_balls.interior_hazard(*constants, x, arb("inf")) - x

        corner = sign(excess(theta)) > 0
        action = arb(1) if corner else enclose_root(excess, excess(arb(0)) / 2, theta) / theta
    return Schedule(problem, [Period(action, action * theta)], repeats=True)


def best_response(problem: Problem, given: Surroundings, deadline: int | None) -> Orbit:
    count = horizon(problem) if deadline is None else deadline
    if count == 0 or (given.terms is None and problem.prior <= problem.cutoff):
        return given.schedule(problem, IDLE)
    if deadline is not None:
        final_gain, _ = given.schedule(problem, IDLE, at_least=count + 1).gains(count + 1)
        actions = _Chain(problem, given, count).best_actions(final_gain)
        return given.schedule(problem, Path(lambda t: actions[t - 1] if t <= count else arb(0), count + 1))
    # An error in the last periods grows as it travels back, so cutting off the future costs precision.
    with working_precision(2 * ctx.prec):
        chain = _Chain(problem, given, count)
        most = any_gain(problem).upper()
        lower, upper = chain.best_actions(most), chain.best_actions(-most if given.terms else arb(0))
    periods = [
        listed(problem, low.union(high), *setting)
        for low, high, setting in zip(lower, upper, chain.settings, strict=True)
    ]
    return Schedule(problem, periods, repeats=False)


class _Chain:
    """The first-order conditions of `count` periods."""

    def __init__(self, problem: Problem, surroundings: Surroundings, count: int) -> None:
        self.settings = [surroundings.at(problem, t) for t in range(1, count + 1)]
        # Late states are small, and keep their digits, if they are measured from where the beliefs end up.
        anchor = problem.cutoff * (problem.rate / problem.theta if surroundings.terms else 1)
        certain = problem.prior == 1
        self._first_state = arb(0) if certain else problem.first_state(anchor)
        self._constants = (
            *(arb(problem.delta), arb(problem.ell), arb(problem.rate)),
            *problem.constants(fmpq(1) if certain else anchor),
        )

    def best_actions(self, final_gain: arb) -> list[arb]:
        _, _, rate, c, _ = self._constants
        if c.is_zero():
            return self._backward(arb(0), final_gain)[1]
        # The last state may have either sign and be astronomically small: search on a scale that suits both.
        unit = (self._first_state.min(1) / (3 + c) ** (len(self.settings) + 1)).mid()
        spent = sum((spill + rate for spill, _, _ in self.settings), arb(1))

        def miss(position: arb) -> arb:
            return self._backward(unit * position.sinh(), final_gain)[0] - self._first_state

        position = enclose_root(miss, (-spent / unit).asinh(), (2 * self._first_state / unit).asinh())
        return self._backward(unit * position.sinh(), final_gain)[1]

    def _backward(self, y: arb, final_gain: arb) -> tuple[arb, list[arb]]:
        """The first state and the actions that lead to the last state `y`."""
        delta, ell, rate, c, offset = self._constants
        free_growth, worth_of = on_balls.free_growth, on_balls.worth
        worth = on_balls.worth_by_gain(delta, ell, rate, c, offset, final_gain, y)
        actions = []
        for spill, stake, receipt in reversed(self.settings):
            growth = free_growth(delta, ell, rate, c, offset, stake, worth, y)
            action = ((growth.max(0).log1p() - spill) / rate).max(0).min(1)
            hazard = rate * action + spill
            slack = 0 if 0 < action < 1 else (growth - hazard.expm1()) * (-hazard).exp()
            worth = worth_of(delta, ell, rate, receipt, action, slack)
            y = y + hazard
            actions.append(action)
        return y, actions[::-1]
