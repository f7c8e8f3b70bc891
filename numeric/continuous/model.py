"""The paper's game: two players who differ only in their arrival rates, 1 and lam2."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cache, cached_property
from typing import Any

from flint import arb
from mpmath import mpf

from numeric.balls import ball
from numeric.continuous import policies
from numeric.continuous.beliefs import rounded
from numeric.continuous.games import Game, Player
from numeric.digits import certain, settled
from numeric.inputs import Number, digit_count, in_range, shown
from numeric.roots import enclose_root
from numeric.routines import ball_routine
from numeric.tables import Table
from symbolic import continuous

THRESHOLDS = {
    "p1_star": "the planner stops player 1",
    "p2_star": "the planner stops player 2",
    "p1_bar": "player 1 would stop on his own",
    "p2_bar": "player 2 would stop on his own",
    "p1_prime": "player 1, working alone, meets his diagonal",
    "p2_prime": "player 2, free riding, meets his diagonal",
}


class Model(Game):
    """Das, Klein and Schmid's game, for r > 0, h > s > 0 and s/h < lam2 < 1.

    >>> game = Model(r=1, s=1, h=4, lam2="0.5", digits=20)
    >>> print(game.p2_prime, game.has_cutoff_equilibrium)
    0.446561404626632 True
    """

    def __init__(self, r: Number, s: Number, h: Number, lam2: Number, digits: int = 50) -> None:
        rate, safe, lump = _parameters(r, s, h)
        weaker = Player(in_range(lam2, "lam2", safe / lump, 1), safe, lump)
        super().__init__(rate, [Player(1, safe, lump), weaker], digits)

    @property
    def s(self) -> Number:
        return self.players[0].safe

    @property
    def h(self) -> Number:
        return self.players[0].lump

    @property
    def lam2(self) -> Number:
        return self.players[1].rate

    @cached_property
    def p1_star(self) -> mpf:
        return rounded(lambda: policies.stopping_belief(self._rules, 0, None), self.digits)

    @cached_property
    def p2_star(self) -> mpf:
        stretch = settled(lambda: policies.alone(self._rules, 0, None), self.digits)
        return rounded(lambda: stretch.gap(1, None).zero(stretch.lower), self.digits)

    @cached_property
    def p1_bar(self) -> mpf:
        return self.single_agent_cutoff(1)

    @cached_property
    def p2_bar(self) -> mpf:
        return self.single_agent_cutoff(2)

    @cached_property
    def lam2_star(self) -> mpf:
        return lam2_star(self.r, self.s, self.h, self.digits)

    def tables(self) -> list[Table]:
        parameters = ", ".join(f"{name} = {shown(getattr(self, name))}" for name in ("r", "s", "h", "lam2"))
        rows = [(name, getattr(self, name), meaning) for name, meaning in THRESHOLDS.items()]
        verdict = "one exists here" if self.has_cutoff_equilibrium else "none exists here"
        rows.append(("lam2_star", self.lam2_star, f"largest lam2 with a cutoff equilibrium; {verdict}"))
        return [Table(f"Continuous-time model with {parameters}", ["name", "value", "meaning"], rows)]


def lam2_star(r: Number, s: Number, h: Number, digits: int = 50) -> mpf:
    """The largest lam2 at which there is an equilibrium in cutoff strategies (Proposition 3)."""
    parameters = _parameters(r, s, h)
    meeting_belief, gap = _meeting()

    def compute() -> arb:
        rate, safe, lump = map(ball, parameters)

        def gap_at_meeting(lam2: arb) -> arb:
            return gap(rate, safe, lump, lam2, meeting_belief(rate, safe, lump, lam2))

        # At lam2 = s/h itself the belief is 1, where no ball around it lies in the domain.
        width = 1 - safe / lump
        return enclose_root(gap_at_meeting, 1 - width * 63 / 64, arb(1), guess=1 - width / 16)

    return certain(compute, digit_count(digits))


def _parameters(r: Number, s: Number, h: Number) -> tuple[Fraction, Fraction, Fraction]:
    rate, safe = in_range(r, "r", 0), in_range(s, "s", 0)
    return rate, safe, in_range(h, "h", safe)


@cache
def _meeting() -> tuple[Callable[..., Any], Callable[..., Any]]:
    """The one belief at which both players could meet their diagonals, and player 1's gap to his."""
    parameters = continuous.r, continuous.s, continuous.h, continuous.lam2
    gap = continuous.v1_bar - continuous.D1
    return ball_routine(parameters, continuous.p_meet), ball_routine((*parameters, continuous.p), gap)
