"""Solved plans held against the oracles. Outside the range where those are accurate, nothing is compared."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cached_property

import numpy as np
from mpmath import mpf

from numeric.discrete import Plan
from proofs_check.claims.conditions import Conditions, agrees
from proofs_check.oracles.discrete import (
    ACTION_ACCURACY,
    GRID_ACCURACY,
    VALUE_ACCURACY,
    Array,
    Bandit,
    Estimate,
    Optimum,
    Schedule,
    Shares,
    exponential,
    transfers,
)

_LONGEST_PATH = 300
_LARGEST_TEAM = 30


class BruteForce:
    def __init__(self, point: Mapping[str, Fraction]) -> None:
        self._point, self.n = point, int(point["n"])
        self.in_range = (
            0.05 <= point["delta"] <= 0.99
            and 1.01 <= point["gamma"] <= 100
            and 0.02 <= point["lam"] <= Fraction(20, self.n)
            and 1e-3 <= point["ell"] <= 1e6
            and self.n <= _LARGEST_TEAM
        )
        self._paths: dict[int, tuple[Plan, Array | None]] = {}
        self._optima: dict[tuple[float, bytes], Optimum] = {}

    @cached_property
    def lam(self) -> float:
        return float(self._point["lam"])

    @cached_property
    def bandit(self) -> Bandit:
        return Bandit(*(float(self._point[name]) for name in ("delta", "gamma", "prior", "ell")))

    def path(self, plan: Plan) -> Array | None:
        """The plan's actions until the rest is too small to move a payoff, if that is soon enough."""
        if id(plan) not in self._paths:
            self._paths[id(plan)] = plan, self._actions(plan) if self.in_range else None
        return self._paths[id(plan)][1]

    def optimal(self, plan: Plan) -> Conditions:
        """The plan is the one that maximises (2)."""
        if (path := self.path(plan)) is not None:
            best = self._optimum(self.lam * self.n, 0 * path)
            yield from _same("direct optimisation of (2)", plan, best)

    def best_response(self, plan: Plan) -> Conditions:
        """The plan maximises (26) when all the others follow it."""
        if (path := self.path(plan)) is not None:
            best = self._optimum(self.lam, (self.n - 1) * path)
            yield from _same("direct optimisation of (26)", plan, best)

    def equilibrium(self, *efforts: Array) -> Conditions:
        """Each of these paths earns as much as any can against the rest."""
        for own in efforts:
            others = np.sum(efforts, axis=0) - own
            earned = self.bandit.payoff(own, exponential(self.lam, others))
            best = self._optimum(self.lam, others).value
            yield agrees("a player's payoff, by direct optimisation of (26)", earned, best, VALUE_ACCURACY)

    def best_under_contract(self, plan: Plan, share: Callable[[int], mpf], paid: range) -> Conditions:
        """The plan is a best response to itself if losers pay `share` when the winners number in `paid`."""
        if (path := self.path(plan)) is not None:
            rule = transfers(self.lam, self.n, path, _shares(share, paid, len(path)))
            best = self.bandit.optimum(exponential(self.lam, (self.n - 1) * path), len(path), rule)
            yield from _same("direct optimisation of (26) with transfers", plan, best)

    def balanced(self, action: float, shares: Shares) -> Conditions:
        """A player who works as hard as each of the others expects no net transfer."""
        if self.in_range:
            net = transfers(self.lam, self.n, action, shares)(np.array(action))
            yield agrees("the net transfer, by counting winners", 0, float(net), 1e-12)

    def marginal(self, plan: Plan, action: float) -> Conditions:
        """The gain from moving the first action to `action` is the integral of Lemma 1's marginal value."""
        if (path := self.path(plan)) is not None:
            bandit, success = self.bandit, exponential(self.lam * self.n)
            likelier = np.diff(success(np.array([path[0], action])))[0]
            gain = bandit.delta * bandit.prior * likelier * plan.H(2) - bandit.ell * (action - path[0])
            payoff = bandit.payoff([action, *path[1:]], success)
            yield agrees("a deviation's payoff, by summing (2)", plan.value(1) + gain, payoff, VALUE_ACCURACY)

    def deadline(self, plan: Plan, periods: int, success: Schedule | None = None) -> Conditions:
        """The plan is the best of that length, for the team's chance of `success` or another."""
        if self.in_range:
            success = success or exponential(self.lam * self.n)
            yield from _same("direct optimisation of (2)", plan, self.bandit.optimum(success, periods))
            on_grid = self.bandit.backward_induction(success, periods)
            yield agrees("the value, by backward induction", plan.value(1), on_grid, GRID_ACCURACY)

    def total_effort(self, plan: Plan) -> Conditions:
        """The optimiser cannot see periods that are late or rarely reached, so the plan must fade sooner."""
        path = self.path(plan)
        if path is not None and self.bandit.delta ** len(path) * (1 - self.bandit.prior) > 1e-4:
            total = self._optimum(self.lam * self.n, 0 * path).actions.sum()
            yield agrees("total effort, by direct optimisation of (2)", plan.total_effort, total, 1e-3)

    def simulated(self, plan: Plan, seed: int, share: Callable[[int], mpf] | None = None) -> Conditions:
        """Playing the plan earns its value, also if losers pay a sole winner `share`."""
        if (path := self.path(plan)) is not None:
            shares = _shares(share, range(1, 2), len(path)) if share else lambda winners: 0.0
            run = self.bandit.simulate(self.lam, [path] * self.n, seed, shares)
            yield from _within("the payoff, by Monte Carlo", plan.value(1), run.payoff)
            if self.lam * self.n * (plan.total_effort - path.sum()) < 1e-4:
                chance = plan.success_probability
                yield from _within("the chance of a breakthrough, by Monte Carlo", chance, run.breakthrough)

    def _actions(self, plan: Plan) -> Array | None:
        delta, actions = self.bandit.delta, list[float]()
        stake = self.bandit.gamma * max(1, self.lam * self.n) / (1 - delta)

        def negligible(t: int) -> bool:
            return bool(delta**t * float(plan.action(t)) * stake < VALUE_ACCURACY / 100)

        if not negligible(_LONGEST_PATH):
            return None
        while len(actions) < 10 or not negligible(len(actions)):
            actions.append(float(plan.action(len(actions) + 1)))
        return np.array(actions)

    def _optimum(self, rate: float, others: Array) -> Optimum:
        key = rate, others.tobytes()
        if key not in self._optima:
            self._optima[key] = self.bandit.optimum(exponential(rate, others), len(others))
        return self._optima[key]


def _same(method: str, plan: Plan, best: Optimum) -> Conditions:
    yield agrees(f"the value, by {method}", plan.value(1), best.value, VALUE_ACCURACY)
    yield agrees(f"the first action, by {method}", plan.action(1), best.actions[0], ACTION_ACCURACY)


def _within(text: str, exact: mpf, estimate: Estimate) -> Conditions:
    yield agrees(text, exact, estimate.mean, estimate.margin / max(1, abs(estimate.mean)) + 1e-4)


def _shares(share: Callable[[int], mpf], paid: range, periods: int) -> Shares:
    by_period = np.array([float(share(t + 1)) for t in range(periods)])
    return lambda winners: by_period * (winners in paid)
