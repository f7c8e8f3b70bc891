"""Test points from every regime of the model, and from either side of each boundary between them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from math import exp
from random import Random

from proofs_check.claims.paper import Values
from proofs_check.claims.points import log_uniform

_HAIR = Fraction(1, 10**9)


def example(lam: str, n: int, prior: str, delta: str = "0.9", gamma: int = 2) -> Values:
    """A fixed point, by default with the delta and gamma of the paper's figures."""
    return {"delta": delta, "gamma": gamma, "lam": lam, "n": n, "ell": 1, "prior": prior}


def cutoff(delta: Fraction, gamma: Fraction, rate: Fraction) -> Fraction:
    """(10) as printed, so that what a check covers does not depend on the code that it tests."""
    return (1 - delta) / (delta * rate * (gamma - 1))


@dataclass(frozen=True)
class _Draw:
    delta: Fraction
    gamma: Fraction
    lam: Fraction
    n: int
    chance: Fraction  # uniform in (0, 1)

    @property
    def pi_min(self) -> Fraction:
        return cutoff(self.delta, self.gamma, self.lam * self.n)

    @property
    def eta_min(self) -> Fraction:
        return cutoff(self.delta, self.gamma, self.lam)

    @property
    def nudge(self) -> Fraction:
        return _HAIR if self.chance < 0.5 else -_HAIR

    @property
    def is_game(self) -> bool:
        return self.n > 1 and self.eta_min < 0.9

    def corner(self, agents: int, counted: int) -> bool:
        """Whether `agents` who each count the gains of `counted` work full time on a known good arm."""
        return self.delta * exp(-self.lam * agents) * (1 + self.lam * counted * self.gamma) >= 1

    def on_edge(self, counted: int) -> _Draw:
        """The same with gamma a hair from where the corner starts."""
        edge = (exp(self.lam * self.n) / self.delta - 1) / (self.lam * counted)
        return replace(self, gamma=Fraction(f"{edge:.12g}") * (1 + self.nudge))

    def above(self, low: Fraction, high: Fraction = Fraction(1)) -> Fraction:
        return Fraction(f"{float(low + (high - low) * self.chance):.6g}")


@dataclass(frozen=True)
class _Regime:
    fits: Callable[[_Draw], bool]
    prior: Callable[[_Draw], Fraction | int]
    moved: Callable[[_Draw], _Draw] = lambda draw: draw


_REGIMES = {
    "Scenario I": _Regime(
        lambda d: d.is_game and not d.corner(1, 1) and not d.corner(d.n, d.n), lambda d: d.above(d.eta_min)
    ),
    "Scenario II": _Regime(
        lambda d: d.pi_min < 0.5 and d.corner(d.n, d.n), lambda d: d.above(Fraction(9, 10))
    ),
    "the game starts at full effort": _Regime(
        lambda d: d.is_game and d.corner(d.n, 1), lambda d: d.above(Fraction(99, 100))
    ),
    "a known good arm, interior": _Regime(lambda d: d.is_game and not d.corner(1, 1), lambda d: 1),
    "a known good arm, full effort": _Regime(lambda d: d.is_game and d.corner(d.n, 1), lambda d: 1),
    "one agent": _Regime(lambda d: d.n == 1 and d.pi_min < 0.9, lambda d: d.above(d.pi_min)),
    "too low a prior": _Regime(lambda d: d.pi_min < 1, lambda d: d.above(Fraction(0), d.pi_min)),
    "a hair above the team's cutoff": _Regime(lambda d: d.pi_min < 0.9, lambda d: d.pi_min * (1 + _HAIR)),
    "a hair above the game's cutoff": _Regime(lambda d: d.is_game, lambda d: d.eta_min * (1 + _HAIR)),
    "a hair below certainty": _Regime(lambda d: d.is_game, lambda d: 1 - _HAIR),
    "between the scenarios": _Regime(
        lambda d: d.gamma < 50 and d.pi_min < 0.9, lambda d: 1 - _HAIR**2, lambda d: d.on_edge(d.n)
    ),
    "the edge of the game's corner": _Regime(
        lambda d: d.gamma < 50 and d.is_game, lambda d: 1, lambda d: d.on_edge(1)
    ),
    "Assumption 1 fails, yet the team works": _Regime(
        lambda d: d.pi_min < 0.9 and d.eta_min > 1, lambda d: d.above(d.pi_min)
    ),
    "Assumption 1 barely holds": _Regime(lambda d: 0.9 < d.eta_min < 0.99, lambda d: d.above(d.eta_min)),
    "exactly at the team's cutoff": _Regime(lambda d: d.pi_min < 1, lambda d: d.pi_min),
    "patient agents on a hard task": _Regime(
        lambda d: d.lam * d.n < 0.2 and d.is_game,
        lambda d: d.above(d.eta_min),
        lambda d: replace(d, delta=Fraction(99, 100)),
    ),
    "impatient agents on an easy task": _Regime(
        lambda d: d.delta < 0.5 and d.lam > 2 and d.is_game, lambda d: d.above(d.eta_min)
    ),
    "a known bad arm": _Regime(lambda d: True, lambda d: 0),
    "nothing is ever worth trying": _Regime(lambda d: d.pi_min > 1, lambda d: d.chance),
}


def sample(random: Random, index: int) -> Values:
    regime = list(_REGIMES.values())[index % len(_REGIMES)]
    while True:
        draw = regime.moved(
            _Draw(
                delta=Fraction(random.randint(30, 92), 100),
                gamma=1 + log_uniform(random, 0.2, 20),
                lam=log_uniform(random, 0.05, 4),
                n=random.choice((1, 2, 2, 3, 4, 7)),
                chance=Fraction(random.randint(1, 999), 1000),
            )
        )
        if regime.fits(draw):
            ell, prior = log_uniform(random, 0.2, 5), regime.prior(draw)
            return {
                "delta": draw.delta,
                "gamma": draw.gamma,
                "lam": draw.lam,
                "n": draw.n,
                "ell": ell,
                "prior": prior,
            }
