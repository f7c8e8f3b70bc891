"""The end of section 4.1: the payoffs of the cutoff equilibrium, and Figure 2."""

from fractions import Fraction

from mpmath import mpmathify

from proofs_check.claims import Conditions, Erratum, holds, observed
from proofs_check.papers.dks.case import UNLIKE, ModelCase, has_cutoff_equilibrium
from proofs_check.papers.dks.games import argued
from proofs_check.papers.dks.paper import PAPER, PPRIME_2, derived_for_both, for_both
from symbolic import continuous
from symbolic.continuous.notation import BOTH, FIRST


@PAPER.check(
    "free_riding",
    "Player 2 rides free wherever the planner would have him work and he does not",
    "In the cutoff equilibrium, player 2 inefficiently rides free on `(pstar_2, pprime_2]`.",
    where=lambda case: has_cutoff_equilibrium(case) and case.felt(case.game.p1_star, case.game.p2_prime),
    erratum=Erratum(
        "Player 2 is said to ride free on all of (p*_2, p'_2], but p*_2 can lie below pbar_1, where player "
        "1 is safe as well.",
        minor=True,
    ),
    witness={"r": "10", "s": "1", "h": "2", "lam2": "0.986"},
)
def rides_free(case: ModelCase) -> Conditions:
    game = case.game
    p = case.between(game.p2_star, game.p1_bar if game.p2_star < game.p1_bar else game.p2_prime)
    alone = case.standard.actions_at(p) == FIRST
    yield observed("player 1 experiments at `p`", alone, pstar_2=game.p2_star, p=p, pbar_1=game.p1_bar)


@PAPER.check(
    "free_riding.corrected",
    "Player 2 is inefficiently safe there, and rides free above pbar_1",
    "In the cutoff equilibrium, player 2 is inefficiently safe on `(pstar_2, pprime_2]`, and rides free on "
    "the part of it above `pbar_1`.",
    where=lambda case: has_cutoff_equilibrium(case) and case.felt(case.game.p1_star, case.game.p2_prime),
    steps=["prop1", "prop3", "b2"],
    unproved=argued(
        "Compare the policies of Propositions 1 and 3 on that interval, which by Appendix B.2 is not empty."
    ),
)
def inefficiently_safe(case: ModelCase) -> Conditions:
    p = case.inside(max(case.game.p2_star, case.game.p1_bar), case.game.p2_prime)
    played = case.standard.actions_at(p), case.planner.actions_at(p)
    yield observed("player 1 works alone where the planner has both work", played == (FIRST, BOTH), p=p)


PAPER.step(
    "footnote4",
    "The payoffs above player 2's cutoff",
    for_both("vr_{i}(p) = derived_{i} and vr_{i}(pprime_2) = vbar_{i}(pprime_2)"),
    assume=PPRIME_2,
    let=derived_for_both(lambda i: continuous.v1_both if i == 1 else continuous.v2_both),
)


@PAPER.check(
    "fig2",
    "Player 1's payoff kinks only at pprime_2, and player 2's only at pbar_1",
    "Take the stated payoffs: `s` up to `pbar_1`, `vbar_i(p)` up to `pprime_2`, and `vr_i(p)` beyond. "
    "Player 1's is strictly convex above `pbar_1`, and smooth but for a kink at `pprime_2`. Player 2's is "
    "strictly concave up to `pprime_2` and strictly convex beyond, and smooth but for a kink at `pbar_1`.",
    where=has_cutoff_equilibrium,
    steps=[
        "lemma1.ii",
        "footnote3",
        "footnote4",
        "curvature",
        "prop3.proof.convex",
        "prop3.proof.pasting",
        "fig2.start",
        "fig2.kink",
    ],
    rule="The steps give the curvature of each piece, and the one-sided slopes where two pieces meet.",
)
def shapes(case: ModelCase) -> Conditions:
    profile = case.standard
    pbar_1, pprime_2 = profile.thresholds
    _, middle, top = case.beliefs(profile)
    for i in (1, 2):
        yield holds(f"w = vbar_{i}(p)", w=profile.payoff(i, middle), p=middle)
        yield holds(f"w = vr_{i}(p)", w=profile.payoff(i, top), p=top, pprime_2=pprime_2)
    yield holds("right > 0", right=profile.slope(2, pbar_1, "right"))
    yield holds("left = right", left=profile.slope(2, pprime_2), right=profile.slope(2, pprime_2, "right"))
    if case.felt(pbar_1, pprime_2):
        yield holds(
            "left < right", left=profile.slope(1, pprime_2), right=profile.slope(1, pprime_2, "right")
        )


PAPER.step(
    "fig2.start",
    "At pbar_1, player 1's payoff is smooth and player 2's has a kink",
    "vbar_1'(pbar_1) = 0 < vbar_2'(pbar_1)",
)
PAPER.step(
    "fig2.kink",
    "Player 1's payoff has a convex kink at pprime_2, and is convex beyond",
    "vr_1'(pprime_2) > vbar_1'(pprime_2) and vr_1''(p) > 0",
    assume=PPRIME_2,
)
PAPER.step(
    "fig2.diagonals",
    "Risky is dominant on a smaller region for player 2",
    "D_2(p) > D_1(p)",
    assume="p <= s/g_2",
)


def _optimistic(case: ModelCase) -> Fraction:
    """A belief at which always risky pays player 1 more than full information would pay player 2."""
    s, h, lam2 = (case.point[name] for name in ("s", "h", "lam2"))
    return case.between(s / (s + h - lam2 * h), 1, Fraction(1, 4))


@PAPER.check(
    "lower",
    "Player 1 earns less than player 2 at every belief",
    "In the cutoff equilibrium, player 1's payoff is lower than player 2's at each belief.",
    where=has_cutoff_equilibrium,
    erratum=Erratum(
        "Section 4.1 says that player 1's payoff is lower at each belief, but it is so only up to a "
        "crossing, and higher beyond."
    ),
    witness=UNLIKE,
)
def lower_everywhere(case: ModelCase) -> Conditions:
    p = _optimistic(case)
    yield holds("v_1 < v_2", v_1=case.standard.payoff(1, p), v_2=case.standard.payoff(2, p), p=p)


@PAPER.check(
    "lower.corrected",
    "Player 1 earns less up to a crossing, and more beyond it",
    "In the cutoff equilibrium, player 1's payoff is lower than player 2's from `pbar_1` up to one "
    "crossing, and higher above it.",
    where=has_cutoff_equilibrium,
    steps=["prop3", "fig2.start", "flows", "lower.slopes"],
    unproved=argued(
        "v_2 - v_1 leaves 0 upward at pbar_1, and is negative at 1. At a zero it rises below both pcheck "
        "and pprime_2, and falls above either, so it changes sign once."
    ),
)
def lower_at_first(case: ModelCase) -> Conditions:
    r, s, h, lam2 = (case.point[name] for name in ("r", "s", "h", "lam2"))
    pcheck = mpmathify(r * s / (r * h + h - lam2 * h))
    pessimistic = case.inside(case.game.p1_bar, min(pcheck, case.game.p2_prime))
    for p, order in ((pessimistic, "<"), (_optimistic(case), ">")):
        yield holds(f"v_1 {order} v_2", v_1=case.standard.payoff(1, p), v_2=case.standard.payoff(2, p), p=p)


PAPER.step(
    "lower.slopes",
    "At equal payoffs, player 2's is the steeper only while he rides free below pcheck",
    "free_2(p, w) - alone_1(p, w) = r*s*(pcheck - p)/(pcheck*p*(1 - p)) and both_2(p, w) < both_1(p, w)",
)
