"""Unequal safe payoffs: the question that Das, Klein and Schmid leave open in their conclusion.

Both players have the arrival rate 1 and the lump sum h. Player 1's safe payoff is s, and player 2's is
s_2 = s + gap*(h - s), for a `gap` between 0 and 1.
"""

from __future__ import annotations

from fractions import Fraction
from functools import cache, partial
from random import Random
from typing import Any

from sympy import symbols

from numeric.continuous import Game, Player
from numeric.inputs import exact, in_range
from proofs_check.claims import Conditions, Paper, holds, observed
from proofs_check.papers.dks.games import GameCase, argued, last_stretch, sample_bandit, sample_toward
from symbolic import continuous
from symbolic.continuous.notation import BOTH


class UnequalCase(GameCase):
    def __post_init__(self) -> None:
        r, s, h = (self.point[name] for name in ("r", "s", "h"))
        self.s_2 = s + in_range(self.point["gap"], "gap", 0, 1) * (h - s)
        self.game = Game(r, [Player(1, s, h), Player(1, self.s_2, h)], self.digits)


def sample(random: Random, index: int) -> dict[str, Fraction]:
    """By turns below and above the critical gap: anywhere, next to it, and next to the far end, 0 or 1."""
    point = sample_bandit(random, index)
    r, s, h = point["r"], point["s"], point["h"]
    equals = Game(r, [Player(1, s, h)] * 2, digits=30)
    q, pbar = exact(equals.p1_prime, "q"), exact(equals.single_agent_cutoff(1), "pbar")
    kappa = r * ((2 + 3 * r) * q * (1 - pbar) / (pbar * (1 - q)) - 2 * (1 + r)) / (1 + r) ** 2
    critical = (kappa - 1) * s / (h - s + kappa * s)
    return {**point, "gap": sample_toward(random, index, critical, index % 2)}


@cache
def _game(scaled: bool = False) -> Any:
    """The variant. If `scaled`, all that player 2 earns is multiplied by t."""
    s, h = continuous.s, continuous.h
    s_2, t = symbols("s_2 t", positive=True)
    unit = t if scaled else 1
    return continuous.Game([continuous.Player(1, s, h), continuous.Player(1, unit * s_2, unit * h)])


def _slope_on_diagonal(player: int) -> Any:
    return _game().pasting_slope(BOTH, player, _game().diagonal(player))


PAPER = Paper(
    "unequal",
    "Unequal safe payoffs, derived from the primitives",
    assume=["r > 0", "0 < s < h", "0 < gap < 1", "0 < p < 1"],
    let={
        "s_2": "s + gap*(h - s)",
        "pbar_1": lambda: _game().single_agent_cutoff(1),
        "pbar_2": lambda: _game().single_agent_cutoff(2),
        "D_1(p)": lambda: _game().diagonal(1),
        "D_2(p)": lambda: _game().diagonal(2),
        "vbar_1(p)": lambda: last_stretch(_game(), 1),
        "vbar_2(p)": lambda: last_stretch(_game(), 2),
        # The belief whose odds are y times those of pbar_1.
        "q": "y*pbar_1/(y*pbar_1 + 1 - pbar_1)",
        "F(y)": "2*r*y + y^(-r) - 2*(1 + r)",
        "kappa(y)": "r*((2 + 3*r)*y - 2*(1 + r))/(1 + r)^2",
    },
    parameters=["r", "s", "h", "gap"],
    sample=sample,
    case=UnequalCase,
)

PAPER.whole(
    "answer",
    "A cutoff equilibrium exists exactly when the safe payoffs differ enough",
    "Let y > 1 solve `2*r*y + y^(-r) = 2*(1 + r)`, and `kappa = r*((2 + 3*r)*y - 2*(1 + r))/(1 + r)^2`. "
    "Then `kappa > 1`, and an equilibrium in cutoff strategies exists if and only if "
    "`s_2/(h - s_2) >= kappa*s/(h - s)`.",
    ["cutoffs", "threshold"],
)


@PAPER.check(
    "cutoffs",
    "The one candidate in cutoffs is an equilibrium exactly when player 1 meets his diagonal first",
    "The only possible cutoffs in equilibrium are `pbar_1` for player 1 and `pprime_2`, where `vbar_2` "
    "meets `D_2`, for player 2. They make an equilibrium if and only if `vbar_1` has met `D_1` by then.",
    steps=["cutoffs.start", "cutoffs.rising", "cutoffs.upward.player1", "cutoffs.upward.player2"],
    unproved=argued(
        "By the Bellman equation, the lower cutoff must be pbar_1 and player 1's alone, and then each "
        "player's best response to a risky partner is risky exactly above his diagonal. Both meet their "
        "diagonals above their own thresholds, where a payoff cannot fall back through it, so the "
        "verification theorem applies."
    ),
)
def cutoffs(case: UnequalCase) -> Conditions:
    game = case.game
    candidate = game.cutoff_profile()
    lower, upper = candidate.thresholds
    yield holds("x = pbar_1 and vbar_2(p) = D_2(p)", x=lower, p=upper)
    yield holds(f"vbar_1(p) {'>=' if candidate.is_equilibrium else '<'} D_1(p)", p=upper)
    swapped = game.cutoff_profile([case.inside(game.single_agent_cutoff(2), 1), game.single_agent_cutoff(2)])
    yield observed("player 2 is not the last to stop", not swapped.is_equilibrium)
    # This is the candidate if that is an equilibrium; otherwise player 1 pauses in it.
    yield from case.unbeaten(game.switching_profile())


PAPER.step(
    "cutoffs.start",
    "Player 1 has the lower threshold, and each payoff is below its diagonal at its own",
    "pbar_1 < pbar_2 and vbar_1(pbar_1) < D_1(pbar_1) and vbar_2(pbar_2) < D_2(pbar_2)",
)
PAPER.step(
    "cutoffs.rising",
    "The payoffs rise above pbar_1, and the diagonals fall to below them",
    "vbar_1'(pbar_1) = 0 and vbar_1''(p) > 0 > D_1'(p) and vbar_2'(p) > 0 > D_2'(p)"
    " and vbar_1(1) > D_1(1) and vbar_2(1) > D_2(1)",
)
for _i in (1, 2):
    PAPER.step(
        f"cutoffs.upward.player{_i}",
        f"Where both work above his own threshold, player {_i}'s payoff can cross his diagonal only upward",
        f"slope > D_{_i}'(p)",
        assume=f"p > pbar_{_i}",
        let={"slope": partial(_slope_on_diagonal, _i)},
    )


@PAPER.check(
    "threshold",
    "Player 1 meets his diagonal first exactly when the safe payoffs differ enough",
    "`vbar_1` meets `D_1` no later than `vbar_2` meets `D_2` if and only if "
    "`s_2/(h - s_2) >= kappa*s/(h - s)`, where `kappa > 1` depends on r alone.",
    steps=[
        "cutoffs.rising",
        "threshold.root",
        "threshold.first",
        "threshold.second",
        "threshold.power",
        "threshold.kappa",
    ],
    rule="By the intermediate value theorem F has one root y > 1, where kappa > 1, and player 1 meets his "
    "diagonal at its belief q. As vbar_2 - D_2 is increasing, player 2 meets his no earlier exactly when he "
    "is not above it at q.",
)
def threshold(case: UnequalCase) -> Conditions:
    game = case.game
    y = "(x*(1 - pbar_1)/(pbar_1*(1 - x)))"
    yield holds(f"2*r*{y} + {y}^(-r) = 2*(1 + r)", x=game.p1_prime)
    order = ">=" if game.has_cutoff_equilibrium else "<"
    yield holds(f"s_2/(h - s_2) {order} kappa({y})*s/(h - s) and kappa({y}) > 1", x=game.p1_prime)


PAPER.step(
    "threshold.root",
    "F rises through 0 above 1",
    "F(1) < 0 < F((1 + r)/r) and F'(y) > 0",
    assume="y > 1",
)
PAPER.step(
    "threshold.first",
    "Player 1 meets his diagonal at the root of F",
    "vbar_1(q) - D_1(q) = (1 - q)*s/(1 + r)*F(y)",
    assume="y > 1",
)
PAPER.step(
    "threshold.second",
    "There, player 2 is below his diagonal exactly when the criterion holds",
    "D_2(q) - vbar_2(q) = (1 - q)*(h - s_2)*(s_2/(h - s_2) - kappa(y)*s/(h - s))",
    assume=["y > 1", "F(y) = 0"],
)
PAPER.step("threshold.power", "A bound on the power in F", "y^r > 1 + r*(1 - 1/y) > 0", assume="y > 1")
PAPER.step(
    "threshold.kappa",
    "By that bound, F is still negative where kappa rises through 1",
    "x > 1 and kappa(x) = 1 and kappa'(y) > 0 and F(x) - x^(-r) + 1/(1 + r*(1 - 1/x)) < 0",
    let={"x": "(1 + r)*(1 + 3*r)/(r*(2 + 3*r))"},
)


@PAPER.check(
    "lumps",
    "The same answer holds for unequal lump sums",
    "With the lump sums `h` and `h_2`, and player 1 the one with the lower ratio of safe payoff to surplus, "
    "a cutoff equilibrium exists if and only if `s_2/(h_2 - s_2) >= kappa*s/(h - s)`.",
    steps=["answer", "lumps.units"],
    unproved=argued(
        "Multiplying all that player 2 earns by h/h_2 changes no best response, and makes the lump sums "
        "equal."
    ),
)
def lumps(case: UnequalCase) -> Conditions:
    s, h = case.point["s"], case.point["h"]
    same_safe = Game(case.game.r, [Player(1, s, h), Player(1, s, h * s / case.s_2)], case.digits)
    yield observed(
        "the verdict is the same", same_safe.has_cutoff_equilibrium == case.game.has_cutoff_equilibrium
    )
    yield holds("x = y", x=same_safe.p2_prime, y=case.game.p2_prime)


PAPER.step(
    "lumps.units",
    "Player 2's threshold does not depend on his units, and his payoff and diagonal scale with them",
    "threshold = pbar_2 and payoff = t*vbar_2(p) and diagonal = t*D_2(p)",
    assume="t > 0",
    let={
        "threshold": lambda: _game(scaled=True).single_agent_cutoff(2),
        "payoff": lambda: last_stretch(_game(scaled=True), 2),
        "diagonal": lambda: _game(scaled=True).diagonal(2),
    },
)
