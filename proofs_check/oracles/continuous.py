"""Brute-force answers for exponential bandits in continuous time, for any list of players.

They start from the payoff integral and Bayes' rule alone: no ODE, no diagonal and no cutoff formula.
All work in doubles, and none is rigorous. Beliefs are held as log-odds, which fall at the sum of the
arrival rates of those who play risky, for as long as no lump sum arrives.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import product
from math import inf, log, sqrt
from typing import Protocol, TypeAlias

import mpmath
import numpy as np
from numpy.typing import NDArray

Number: TypeAlias = float | str | Fraction | Decimal | mpmath.mpf
Actions: TypeAlias = tuple[int, ...]
Array: TypeAlias = NDArray[np.float64]

QUADRATURE_ERROR = 1e-10  # relative, of a payoff
INDUCTION_ERROR = 1e-8  # relative, of an optimal value

_NODES, _WEIGHTS = np.polynomial.legendre.leggauss(16)
_ROUNDING = 1e-13  # a smaller gain is noise, and must not be refined as a change of action
_PASSES = 10  # of refinement
_HORIZON = 60  # in units of 1/r


class Player(Protocol):
    """What the solvers' players have."""

    @property
    def rate(self) -> Number: ...

    @property
    def safe(self) -> Number: ...

    @property
    def lump(self) -> Number: ...


class Strategies(Protocol):
    """`actions[m]` is played on `(thresholds[m-1], thresholds[m]]`; 1 is risky."""

    @property
    def thresholds(self) -> Sequence[Number]: ...

    @property
    def actions(self) -> Sequence[Actions]: ...


@dataclass(frozen=True)
class Optimum:
    """The optimal value at each belief that was asked for, and the actions that attain it there."""

    values: list[float]
    actions: list[Actions]


class Bandit:
    """The game of `players`, who are numbered from 1, at the discount rate `r`.

    >>> from numeric.continuous import Player
    >>> alone = Bandit(1, [Player(rate=1, safe=1, lump=4)])
    >>> [round(value, 9) for value in alone.planner([0.1, 0.25]).values]
    [1.0, 1.1875]
    """

    def __init__(self, r: Number, players: Sequence[Player]) -> None:
        self.r = float(_read(r))
        arms = [[float(_read(x)) for x in (one.rate, one.safe, one.lump)] for one in players]
        self.rates, self.safe, lumps = np.array(arms).T
        self.good = self.rates * lumps

    def payoffs(self, profile: Strategies, belief: Number) -> list[float]:
        """Each player's payoff integral, by Gauss-Legendre quadrature in time, to QUADRATURE_ERROR."""
        x = _log_odds(belief)
        revealed = self._flows(profile.actions[-1])[0]
        total = np.zeros_like(self.safe)
        for start, length, hazard, actions in self._path(profile, x):
            intensity = self.rates @ actions
            # Panels double in width, as the integrand has a fast and a slow exponential.
            first = 1 / (self.r + intensity)
            ends = np.minimum(first * (2.0 ** np.arange(np.log2(length / first + 1) + 1) - 1), length)
            halves = np.diff(ends)[:, None] / 2
            elapsed = (ends[:-1, None] + halves * (_NODES + 1)).ravel()
            weights = (halves * _WEIGHTS).ravel() * self.r * np.exp(-self.r * (start + elapsed))
            hazards = hazard + intensity * elapsed
            if_good, if_bad = self._flows(actions)
            total += _belief(x) * (
                weights @ np.exp(-hazards) * if_good - weights @ np.expm1(-hazards) * revealed
            )
            total += _belief(-x) * weights.sum() * if_bad
        return [float(payoff) for payoff in total]

    def simulate(
        self, profile: Strategies, belief: Number, seed: int, draws: int = 40_000
    ) -> list[tuple[float, float]]:
        """Each player's Monte Carlo payoff, with a bound on its error that fails once in 10^12 (Hoeffding).

        A discounted average is the flow at one exponential time, so a draw is that time, the state, and
        the hazard at which the first lump sum arrives.
        """
        random = np.random.default_rng(seed)
        x = _log_odds(belief)
        good = random.random(draws) < _belief(x)
        time, patience = random.exponential(1 / self.r, draws), random.exponential(1, draws)
        total = np.zeros_like(self.safe)
        for start, length, hazard, actions in self._path(profile, x):
            now = (start <= time) & (time < start + length)
            revealed = good & (patience < hazard + self.rates @ actions * (time - start))
            if_good, if_bad = self._flows(actions)
            total += np.sum(now & revealed) * self._flows(profile.actions[-1])[0]
            total += np.sum(now & good & ~revealed) * if_good + np.sum(now & ~good) * if_bad
        errors = np.maximum(self.good, self.safe) * sqrt(log(2e12) / (2 * draws))
        return [(float(mean), float(error)) for mean, error in zip(total / draws, errors, strict=True)]

    def best_response(self, profile: Strategies, player: int, beliefs: Sequence[Number]) -> Optimum:
        """The best that `player` can do against the others, by backward induction, to INDUCTION_ERROR."""
        breaks = np.array([_log_odds(threshold) for threshold in profile.thresholds])
        options = np.array([profile.actions, profile.actions])
        options[:, :, player - 1] = [[0], [1]]
        cares = np.arange(len(self.rates)) == player - 1
        return self._optimum(lambda tops: options[:, np.searchsorted(breaks, tops)], cares, beliefs, breaks)

    def planner(self, beliefs: Sequence[Number]) -> Optimum:
        """The highest sum of payoffs, by backward induction over all actions, to INDUCTION_ERROR."""
        options = np.array(list(product((0, 1), repeat=len(self.rates))))[:, None]
        cares = np.full(len(self.rates), True)
        return self._optimum(lambda tops: options.repeat(len(tops), axis=1), cares, beliefs, np.empty(0))

    def _flows(self, actions: Actions | Array) -> tuple[Array, Array]:
        """Expected flows if the arm is good, and if it is bad."""
        if_bad = (1 - np.asarray(actions)) * self.safe
        return if_bad + np.asarray(actions) * self.good, if_bad

    def _path(self, profile: Strategies, x: float) -> list[tuple[float, float, float, Actions]]:
        """Play without a success: each phase's start, length, hazard so far and actions."""
        floors = [-inf, *map(_log_odds, profile.thresholds)]
        phases, start, hazard = [], 0.0, 0.0
        for index in reversed(range(bisect_left(floors, x))):
            intensity = float(self.rates @ profile.actions[index])
            left = _HORIZON / self.r - start
            length = min((x - hazard - floors[index]) / intensity, left) if intensity else left
            phases.append((start, max(length, 0.0), hazard, profile.actions[index]))
            if length == left:
                break
            start, hazard = start + length, x - floors[index]
        return phases

    def _optimum(
        self,
        options: Callable[[Array], Array],
        cares: NDArray[np.bool_],
        beliefs: Sequence[Number],
        breaks: Array,
    ) -> Optimum:
        """Induction on a grid that crowds toward the breaks, and is refined wherever the choice changes."""
        asked = np.array([_log_odds(belief) for belief in beliefs])
        # Below this, even a success that came at once could not repay an instant's safe flow.
        hopeless = log(self.r * self.safe.min() / ((self.r + self.rates.sum()) * self.good.sum())) - 1
        marks = np.concatenate([asked, breaks, [hopeless]])
        steps = 4.0 ** -np.arange(12)
        crowd = (breaks[:, None] + np.concatenate([-steps, steps])).ravel()
        grid = np.unique(np.concatenate([marks, crowd, np.linspace(marks.min(), marks.max() + 1, 48)]))
        resolution = 1e-5 / max(1, self.r / self.rates.sum())
        for _ in range(_PASSES):
            values, actions = self._induct(grid, options(grid), cares)
            found = np.searchsorted(grid, asked)
            changes = np.flatnonzero((actions[1:, cares] != actions[:-1, cares]).any(axis=1))
            near = np.clip(np.concatenate([changes - 2, changes - 1, changes]), 0, None)
            coarse = near[np.diff(grid)[near] > resolution]
            if not coarse.size:
                break
            grid = np.union1d(grid, np.linspace(grid[coarse], grid[coarse + 1], 8, endpoint=False))
        return Optimum(values[found].tolist(), [tuple(row) for row in actions[found].tolist()])

    def _induct(self, tops: Array, options: Array, cares: NDArray[np.bool_]) -> tuple[Array, Array]:
        """The best value and actions at the top of each cell, where actions are held across a cell."""
        intensity = options @ self.rates
        widths = np.diff(tops, prepend=-inf)
        time = np.divide(widths, intensity, out=np.full(intensity.shape, inf), where=intensity > 0)
        if_good, if_bad = (flows @ cares for flows in self._flows(options))
        revealed = np.maximum(self.good, self.safe) @ cares
        fast, slow = -(self.r + intensity) * time, -self.r * time
        good, bad = _belief(tops), _belief(-tops)
        rewards = -good * np.expm1(fast) * (self.r * if_good + intensity * revealed) / (self.r + intensity)
        rewards -= bad * np.expm1(slow) * if_bad
        carried = good * np.exp(fast) + bad * np.exp(slow)
        value, choice, values, choices = 0.0, 0, [], []
        for gains, shares in zip(rewards.T.tolist(), carried.T.tolist(), strict=True):
            totals = [gain + share * value for gain, share in zip(gains, shares, strict=True)]
            value = max(totals)
            if totals[choice] < value * (1 - _ROUNDING):
                choice = totals.index(value)
            values.append(value)
            choices.append(choice)
        return np.array(values), options[choices, np.arange(len(tops))]


def _read(number: Number) -> float | Fraction | mpmath.mpf:
    return Fraction(number) if isinstance(number, str | Decimal) else number


def _log_odds(number: Number) -> float:
    """Taken before rounding to a double, so that a belief near 1 keeps its digits."""
    if not 0 < (belief := _read(number)) < 1:
        raise ValueError(f"an oracle's belief must lie in (0, 1), not {belief}")
    return float(mpmath.log(mpmath.mpmathify(belief / (1 - belief))))


def _belief(log_odds: float | Array) -> Array:
    return np.asarray(np.exp(-np.logaddexp(0, -log_odds)))
