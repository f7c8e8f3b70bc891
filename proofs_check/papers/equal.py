"""Equal players: the benchmark that both papers credit to Keller, Rady and Cripps (2005).

These claims are derived here from the primitives. They are no audit of that paper. The unit of time is
chosen so that each arrival rate is 1.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from typing import Any

from sympy import Symbol

from numeric.continuous import Game, Model, Player
from proofs_check.claims import Conditions, Paper, holds, observed
from proofs_check.papers.dks.games import GameCase, argued, last_stretch, sample_bandit
from symbolic import continuous
from symbolic.continuous.notation import BOTH, NEITHER


@dataclass
class EqualCase(GameCase):
    players: int = 2

    def __post_init__(self) -> None:
        player = Player(rate=1, safe=self.point["s"], lump=self.point["h"])
        self.game = Game(self.point["r"], [player] * self.players, self.digits)


@cache
def _pair() -> Any:
    return continuous.Game([continuous.Player(rate=1, safe=continuous.s, lump=continuous.h)] * 2)


@cache
def _team() -> Any:
    """One of n players, and the other n - 1 pooled, which is all the same to a planner."""
    one, others = _pair().players[0], Symbol("n", positive=True) - 1
    return continuous.Game([one, continuous.Player(others, others * one.safe, one.lump)])


PAPER = Paper(
    "equal",
    "Equal players, derived from the primitives",
    assume=["r > 0", "0 < s < h", "0 < p < 1", "n >= 1"],
    let={
        "cutoff(n)": "r*s/((r + n)*(h - s) + r*s)",
        "u(p, n)": "(1 - p)*((1 - p)/p)^(r/n)",
        "V(p, n)": "h*p + (s - h*cutoff(n))*u(p, n)/u(cutoff(n), n)",
        # What one more risky player adds to a team of n in which each has the payoff w, with slope m.
        "gain(p, n, w, m)": "n*p*(h - w - (1 - p)*m)/r - (s - h*p)",
        "D(p)": lambda: _pair().diagonal(1),
        "pioneer(p)": lambda: last_stretch(_pair(), 1),
        "rider(p)": lambda: last_stretch(_pair(), 2),
    },
    parameters=["r", "s", "h"],
    sample=sample_bandit,
    case=EqualCase,
)


@PAPER.check(
    "team",
    "A team of n equals works together down to one cutoff",
    "The planner has all n players risky above `cutoff(n) = r*s/((r + n)*(h - s) + r*s)`, where each earns "
    "`V(p, n)`, and all safe up to it.",
    steps=["team.value", "team.pasting", "team.working", "team.idle"],
    unproved=argued(
        "V is convex and leaves s with slope 0, so each player's gain is positive above the cutoff and not "
        "below it. The value thus solves the planner's Bellman equation, and the verification theorem "
        "applies."
    ),
)
def team(case: EqualCase) -> Conditions:
    n = case.random.randint(1, 4)
    case = replace(case, players=n)
    planner = case.planner
    yield observed("all stop together", planner.actions == ((0,) * n, (1,) * n), n=n)
    p = case.inside(planner.thresholds[0], 1)
    yield holds("x = cutoff(n) and w = n*V(p, n)", x=planner.thresholds[0], w=planner.value(p), p=p, n=n)
    yield from case.efficient(planner)


PAPER.step(
    "team.cutoff",
    "The cooperative cutoff, which falls as the team grows",
    "cutoff(n) = derived and cutoff(n + 1) < cutoff(n)",
    let={"derived": lambda: _team().planner_cutoff(1)},
)
PAPER.step(
    "team.value",
    "The cooperative value",
    "n*V(p, n) = derived",
    let={"derived": lambda: _team().matched(BOTH, None, _team().planner_cutoff(1), _team().flow(NEITHER))},
)
PAPER.step(
    "team.pasting",
    "The value is convex, and leaves s with slope 0",
    "W''(p) > 0 and W(cutoff(n)) = s and W'(cutoff(n)) = 0",
    let={"W(p)": "V(p, n)"},
)
PAPER.step(
    "team.working",
    "Where all work, each one's gain is his surplus",
    "gain(p, n, V(p, n), diff(V(p, n), p)) = V(p, n) - s",
)
PAPER.step(
    "team.idle",
    "Where nobody works, a start pays exactly above the cutoff",
    "gain(p, n, s, 0) = s*(p - cutoff(n))/cutoff(n)",
)


@PAPER.check(
    "no_cutoffs",
    "Two equal players have no equilibrium in cutoff strategies",
    "No pair of cutoffs is an equilibrium of two equal players.",
    steps=["team.idle", "no_cutoffs.start", "no_cutoffs.lead"],
    unproved=argued(
        "By the Bellman equation, the lower cutoff must be the single agent's, where payoffs are below the "
        "diagonal, so the other player rides free until he meets it, before s/h. The pioneer earns less, so "
        "he is still below the diagonal there, and would rather play safe."
    ),
)
def no_cutoffs(case: EqualCase) -> Conditions:
    game = case.game
    yield observed("the one candidate is no equilibrium", not game.has_cutoff_equilibrium)
    yield holds("rider_meets < pioneer_meets", rider_meets=game.p2_prime, pioneer_meets=game.p1_prime)
    # His best response to the rider's cutoff is to pause.
    yield from case.unbeaten(game.switching_profile())


PAPER.step(
    "no_cutoffs.start",
    "The payoffs start below the diagonal, and the free rider's is above it at s/h",
    "pioneer(cutoff(1)) = rider(cutoff(1)) = s < D(cutoff(1)) and rider(s/h) > D(s/h)",
)
PAPER.step(
    "no_cutoffs.lead",
    "The free rider's scaled lead grows up to s/h, so he earns more than the pioneer",
    "diff((rider(p) - pioneer(p))/u(p, 1), p) > 0",
    assume="p < s/h",
)


@PAPER.check(
    "limit",
    "Das, Klein and Schmid's model tends to this one as lam2 tends to 1",
    "As `lam2` rises to 1, both of the planner's cutoffs tend to `cutoff(2)`, and the thresholds and "
    "payoffs of Corollary 1's equilibrium tend to those of equal players.",
    steps=["limit.planner", "limit.game"],
    unproved="the limits of the implicit cutoffs and of the payoffs above them, which are tested at lam2 "
    "next to 1.",
)
def limit(case: EqualCase) -> Conditions:
    r, s, h = (case.point[name] for name in ("r", "s", "h"))
    # The planner's two cutoffs part by the square root of 1 - lam2, on a scale that r and h/s set.
    near = Model(r, s, h, 1 - ((h - s) / h * min(r, 1 / r)) ** 2 / 10**24, case.digits)
    ours, theirs = case.game.switching_profile(), near.switching_profile()
    p = case.inside(theirs.thresholds[0], 1)
    for x, y in (
        (near.p1_star, case.planner.thresholds[0]),
        (near.p2_star, case.planner.thresholds[0]),
        (theirs.p_s1, ours.p_s1),
        (theirs.p_s2, ours.p_s2),
        *((theirs.payoff(player, p), ours.payoff(player, p)) for player in (1, 2)),
    ):
        yield holds("abs(x/y - 1) < tolerance", x=x, y=y, tolerance=Fraction(1, 10**10))


PAPER.step(
    "limit.planner",
    "The planner's cutoff tends to the team's, and his value where player 2 stops tends to 2s",
    "limit(stop, lam2, 1-) = cutoff(2) and limit(switch, lam2, 1-) = 2*s",
    let={"stop": lambda: continuous.p1_star, "switch": lambda: continuous.planner_switch_value},
)
PAPER.step(
    "limit.game",
    "Player 2's threshold, the diagonals and the last stretch's payoffs tend to those of equal players",
    "limit(pbar_2, lam2, 1-) = cutoff(1) and limit(D_1, lam2, 1-) = D(p) = limit(D_2, lam2, 1-)"
    " and vbar_1 = pioneer(p) and limit(vbar_2, lam2, 1-) = rider(p)",
    let={
        "pbar_2": lambda: continuous.p2_bar,
        "D_1": lambda: continuous.D1,
        "D_2": lambda: continuous.D2,
        "vbar_1": lambda: continuous.v1_bar,
        "vbar_2": lambda: continuous.v2_bar,
    },
)
