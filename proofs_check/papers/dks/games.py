"""A test point of any game in continuous time: beliefs to test at, and comparisons with the oracles."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import astuple
from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from math import floor
from random import Random
from typing import Any, TypeAlias

from mpmath import log10, mpf, mpmathify

from numeric.balls import PrecisionError
from numeric.continuous import Game, Profile
from numeric.inputs import exact
from proofs_check.claims import Case, Conditions, agrees
from proofs_check.claims.points import log_uniform
from proofs_check.oracles.continuous import INDUCTION_ERROR, QUADRATURE_ERROR, Bandit
from symbolic import continuous
from symbolic.continuous.notation import FIRST

Belief: TypeAlias = int | Fraction | mpf

HALF = Fraction(1, 2)


def argued(argument: str) -> str:
    """What is `unproved` of a result that follows from its steps by reasoning about strategies."""
    return f"the argument from its steps, which no machine checks. {argument}"


def last_stretch(game: continuous.Game, player: int) -> Any:
    """The derived payoff of one of two players while player 1 works alone, down to his own cutoff."""
    return game.matched(FIRST, player, game.single_agent_cutoff(1), game.players[player - 1].safe)


def _short_between(low: Belief, high: Belief, share: Fraction = HALF) -> Fraction:
    """A short decimal about `share` of the way from `low` to `high`."""
    start, width = exact(low, "low"), exact(high, "high") - exact(low, "low")
    unit: Fraction = Fraction(10) ** floor(log10(mpmathify(abs(width) * min(share, 1 - share) / 4)))
    return round((start + share * width) / unit) * unit


def sample_bandit(random: Random, index: int) -> dict[str, Fraction]:
    """r, s and h, by turns: usual, patient, impatient, h just above s, and h far above it."""
    usual_r, usual_gain = (0.2, 5), (0.3, 10)
    rates, gains = [
        (usual_r, usual_gain),
        ((1e-4, 0.05), usual_gain),
        ((10, 100), usual_gain),
        (usual_r, (1e-4, 0.05)),
        (usual_r, (100, 1e6)),
    ][index % 5]
    s = log_uniform(random, 0.01, 100)
    return {"r": log_uniform(random, *rates), "s": s, "h": s * (1 + log_uniform(random, *gains))}


def sample_toward(random: Random, index: int, critical: Belief, far_end: Belief) -> Fraction:
    """A value past the critical one. Every other index moves on: anywhere, next to it, next to the end."""
    near = log_uniform(random, 1e-9, 1e-3)
    share = [log_uniform(random, 0.1, 0.9), near, 1 - near][index // 2 % 3]
    return _short_between(critical, far_end, share)


class GameCase(Case):
    """A subclass sets `game` in its `__post_init__`."""

    game: Game

    def require_apart(self, *beliefs: Belief) -> None:
        """Has the check run again with more digits unless the beliefs certainly increase."""
        for low, high in pairwise(map(mpmathify, beliefs)):
            if not high - low > high * mpf(10) ** (5 - self.digits):
                raise PrecisionError(f"two thresholds are too close to part at {self.digits} digits")

    def between(self, low: Belief, high: Belief, share: Fraction = HALF) -> Fraction:
        """An exact belief that is certainly inside an interval whose ends a solver gave."""
        self.require_apart(low, high)
        belief = _short_between(low, high, share)
        self.require_apart(low, belief, high)
        return belief

    def inside(self, low: Belief, high: Belief) -> Fraction:
        return self.between(low, high, Fraction(self.random.randint(5, 95), 100))

    def beliefs(self, profile: Profile) -> list[Fraction]:
        """A random belief in each stretch of the profile, lowest first."""
        return [self.inside(*ends) for ends in pairwise([0, *profile.thresholds, 1])]

    def payoffs_agree(self, profile: Profile, *beliefs: Belief) -> Conditions:
        for bandit in self._bandits():
            for p in beliefs or self.beliefs(profile):
                for player, payoff in enumerate(bandit.payoffs(profile, p), start=1):
                    ratio = profile.payoff(player, p) / payoff
                    yield agrees("payoffs, by quadrature", ratio, 1, QUADRATURE_ERROR)

    def simulation_agrees(self, profile: Profile, p: Belief) -> Conditions:
        for bandit in self._bandits():
            estimates = bandit.simulate(profile, p, seed=self.random.getrandbits(32))
            for player, (mean, error) in enumerate(estimates, start=1):
                miss = (profile.payoff(player, p) - mean) / error
                yield agrees("payoffs, by Monte Carlo, in units of its error bound", miss, 0, 1)

    def unbeaten(self, profile: Profile) -> Conditions:
        """No player can do better than his payoff in the profile."""
        for bandit in self._bandits():
            beliefs = self.beliefs(profile)
            for player in range(1, len(self.game.players) + 1):
                for p, best in zip(
                    beliefs, bandit.best_response(profile, player, beliefs).values, strict=True
                ):
                    ratio = profile.payoff(player, p) / best
                    yield agrees("best responses, by backward induction", ratio, 1, INDUCTION_ERROR)

    def efficient(self, profile: Profile) -> Conditions:
        """No planner can do better than the sum of the payoffs in the profile."""
        for bandit in self._bandits():
            beliefs = self.beliefs(profile)
            for p, best in zip(beliefs, bandit.planner(beliefs).values, strict=True):
                yield agrees(
                    "the planner's value, by backward induction", profile.value(p) / best, 1, INDUCTION_ERROR
                )

    @cached_property
    def planner(self) -> Profile:
        return self.game.planner()

    def _bandits(self) -> Iterator[Bandit]:
        """The oracles' game, unless the parameters are too extreme for their doubles."""
        r = exact(self.game.r, "r")
        arms = [[exact(x, "a parameter") for x in astuple(player)] for player in self.game.players]
        if all(1e-8 < r / rate < 1e4 and 1e-50 < safe < lump < 1e50 for rate, safe, lump in arms):
            yield Bandit(r, self.game.players)
