"""Hu and Zou's model by brute force: direct optimisation, backward induction and simulation.

Nothing here uses a first-order condition. Every plan is finite: after its last period nobody experiments,
and the safe arm pays for ever. The stated accuracies hold for delta in [0.05, 0.99], gamma up to 100 and a
team's hazard rate in [0.02, 20]; errors are relative to the answer, or absolute where that is below 1.

>>> best = Bandit(delta=0.9, gamma=2, prior=0.5).optimum(exponential(1.5), periods=60)
>>> print(f"{best.actions[0]:.4f} {best.value:.6f}")
0.6503 12.756907
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from math import comb, log, sqrt
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from threadpoolctl import ThreadpoolController

VALUE_ACCURACY = 1e-7  # of the value that `optimum` finds
ACTION_ACCURACY = 1e-4  # of its first action; later ones are discounted, and so less well determined
GRID_ACCURACY = 5e-4  # of `backward_induction`

Array = NDArray[Any]
# From own actions, with periods on the last axis, to a quantity in each period, given a good arm.
# It must accept complex actions, by which it is differentiated.
Schedule = Callable[[Array], Array]
# From a number of winners to the share of G that each loser pays each of them, by period.
Shares = Callable[[int], ArrayLike]


def exponential(rate: float, others: ArrayLike = 0.0) -> Schedule:
    """The chance of a breakthrough, when the others' efforts add up to `others`."""
    return lambda actions: -np.expm1(-rate * (actions + np.asarray(others)))


def transfers(lam: float, n: int, each_other: ArrayLike, shares: Shares) -> Schedule:
    """A player's expected receipts less payments, over G, when each of the others works `each_other`."""
    chance = -np.expm1(-lam * np.asarray(each_other))
    received = paid = np.zeros_like(chance)
    for winners in range(n):
        losers = n - 1 - winners
        weight = comb(n - 1, winners) * chance**winners * (1 - chance) ** losers
        received = received + weight * losers * np.asarray(shares(winners + 1))
        paid = paid + weight * winners * np.asarray(shares(winners))
    return lambda actions: received - np.exp(-lam * actions) * (received + paid)


@dataclass(frozen=True)
class Optimum:
    actions: Array
    value: float


@dataclass(frozen=True)
class Estimate:
    """A sample mean, which misses the true one by more than `margin` less than once in 10^9 runs."""

    mean: float
    margin: float

    @classmethod
    def of(cls, sample: Array, spread: float) -> Estimate:
        """Maurer and Pontil's empirical Bernstein bound, for draws from an interval of length `spread`."""
        tail = log(4e9) / (len(sample) - 1)
        return cls(float(sample.mean()), sqrt(2 * sample.var(ddof=1) * tail) + 7 / 3 * spread * tail)


@dataclass(frozen=True)
class Simulation:
    payoff: Estimate  # the first player's
    breakthrough: Estimate  # the chance that one ever comes


@dataclass(frozen=True)
class Bandit:
    delta: float
    gamma: float
    prior: float
    ell: float = 1.0

    @property
    def safe(self) -> float:
        return self.ell / (1 - self.delta)

    @property
    def prize(self) -> float:
        return self.gamma * self.safe

    def payoff(self, actions: ArrayLike, success: Schedule, transfer: Schedule = np.zeros_like) -> float:
        """The sum (2), or (26) if `success` counts the others' efforts."""
        return self._payoff_and_gradient(np.asarray(actions, dtype=float), success, transfer)[0]

    def optimum(self, success: Schedule, periods: int, transfer: Schedule = np.zeros_like) -> Optimum:
        """The best plan of that length, by L-BFGS-B on the payoff."""
        actions = np.zeros(periods)
        for _ in range(3):
            # Periods that are late or unlikely to be reached make the problem ill-conditioned. Stretching
            # their actions mends that, by weights that are better known with each round.
            waiting = np.cumprod(np.append(1, 1 - success(actions)[:-1]))
            weights = self.delta ** np.arange(periods) * (1 - self.prior + self.prior * waiting)
            actions = _climb(
                lambda plan: self._payoff_and_gradient(plan, success, transfer),
                actions,
                np.sqrt(self.ell * np.maximum(weights, 1e-16)),
            )
        return Optimum(actions, self.payoff(actions, success, transfer))

    def backward_induction(self, success: Schedule, periods: int) -> float:
        """The value of the best plan of that length, from (3) and (4) on grids of beliefs and actions."""
        # Both grids crowd toward 0, where a high hazard rate puts the plan.
        beliefs = self.prior * np.linspace(0, 1, 200)[:, None] ** 2
        actions = np.linspace(0, 1, 100) ** 2
        chances = np.broadcast_to(success(actions[:, None]), (len(actions), periods))
        values = np.full(len(beliefs), self.safe)
        for chance in chances.T[::-1]:
            failure = _failure(beliefs * chance)
            later = np.interp(beliefs * (1 - chance) / failure, beliefs[:, 0], values)
            worth = (1 - actions) * self.ell + self.delta * ((1 - failure) * self.prize + failure * later)
            values = worth.max(axis=1)
        return float(values[-1])

    def simulate(
        self,
        lam: float,
        efforts: ArrayLike,
        seed: int,
        shares: Shares = lambda winners: 0.0,
        runs: int = 20_000,
    ) -> Simulation:
        """Plays the game `runs` times. `efforts` has a row for each player and a column for each period."""
        efforts, random = np.asarray(efforts, dtype=float), np.random.default_rng(seed)
        n, periods = efforts.shape
        good = random.random(runs) < self.prior
        needed = np.where(good, random.exponential(1 / lam, (n, runs)), np.inf)
        arrivals = np.array(
            [np.searchsorted(row.cumsum(), own) for row, own in zip(efforts, needed, strict=True)]
        )
        first = arrivals.min(axis=0)  # `periods` if nobody ever succeeds
        found, won = first < periods, arrivals == first
        winners, last = won.sum(axis=0), np.minimum(first, periods - 1)
        share = np.array([np.broadcast_to(shares(k), periods) for k in range(n + 1)])
        reward = self.prize * (1 + share[winners, last] * np.where(won[0], n - winners, -winners))
        flows = np.cumsum(self.delta ** np.arange(periods) * (1 - efforts[0]) * self.ell)
        payoffs = flows[last] + self.delta ** (last + 1) * np.where(found, reward, self.safe)
        spread = self.prize * (1 + 2 * (n - 1) * share.max())
        return Simulation(Estimate.of(payoffs, spread), Estimate.of(found, 1))

    def _payoff_and_gradient(
        self, actions: Array, success: Schedule, transfer: Schedule
    ) -> tuple[float, Array]:
        """Given a bad arm the flows never stop; given a good one they last until the breakthrough."""
        step = 1e-30
        chance, extra = success(actions + step * 1j), transfer(actions + step * 1j)
        discount = self.delta ** np.arange(len(actions) + 1)
        waiting = np.concatenate(([1], np.cumprod(1 - chance.real)))
        flows = np.append((1 - actions) * self.ell, self.safe)
        rewards = np.append(self.delta * self.prize * (chance + extra), 0)
        if_good = discount * waiting * (flows + rewards.real)
        value = self.prior * if_good.sum() + (1 - self.prior) * (discount * flows).sum()

        later = np.cumsum(if_good[::-1])[::-1][1:]
        now = (discount * waiting * (rewards.imag / step - self.ell))[:-1]
        gradient_if_good = now - later * chance.imag / step / _failure(chance.real)
        return float(value), self.prior * gradient_if_good - (1 - self.prior) * self.ell * discount[:-1]


def _failure(chance: Array) -> Array:
    """Never 0, so that it can divide when a chance has been rounded to 1."""
    return (1 - chance).clip(min=1e-100)


def _climb(objective: Callable[[Array], tuple[float, Array]], start: Array, stretch: Array) -> Array:
    """A point of the unit cube that is nearer the maximum, given the objective and its gradient."""
    from scipy.optimize import Bounds, minimize

    def loss(stretched: Array) -> tuple[float, Array]:
        value, gradient = objective(stretched / stretch)
        return -value, -gradient / stretch

    # On problems this small, BLAS threads only wait for each other, at ten times the cost.
    with _thread_pools().limit(limits=1):
        bounds = Bounds(0, stretch)
        found = minimize(
            loss, start * stretch, jac=True, bounds=bounds, options={"ftol": 0, "gtol": 1e-9, "maxiter": 80}
        )
    return np.asarray(found.x / stretch)


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()
