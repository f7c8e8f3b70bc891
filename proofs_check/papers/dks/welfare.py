"""The end of section 4.2, and the conclusion: welfare, in Proposition 6 and Figures 4 and 5."""

from fractions import Fraction

from proofs_check.claims import Conditions, Erratum, holds, observed
from proofs_check.papers.dks.case import (
    ALIKE,
    UNLIKE,
    ModelCase,
    has_cutoff_equilibrium,
    has_no_cutoff_equilibrium,
)
from proofs_check.papers.dks.games import argued
from proofs_check.papers.dks.paper import PAPER
from symbolic.continuous.notation import BOTH, FIRST, NEITHER, SECOND


@PAPER.check(
    "intensity",
    "The cutoff equilibrium experiments most",
    "If the cutoff equilibrium exists, no equilibrium has a higher `k1 + lambda_2*k2` at any belief.",
    where=has_cutoff_equilibrium,
    steps=["prop3", "prop4.complete", "prop5.ii.corrected"],
    unproved=argued(
        "In the cutoff equilibrium the faster player works on all of (pbar_1, 1], and both work above "
        "pprime_2; in any other, both work only above pS_2 > pprime_2."
    ),
)
def intensity(case: ModelCase) -> Conditions:
    for p, (k1, k2) in zip(case.beliefs(case.switching), case.switching.actions, strict=True):
        first, second = case.standard.actions_at(p)
        yield holds("x + lam2*y >= k1 + lam2*k2", x=first, y=second, k1=k1, k2=k2, p=p)


@PAPER.check(
    "prop6",
    "The cutoff equilibrium has the highest sum of payoffs",
    "If `lambda_2 <= lambdastar_2`, the sum of payoffs in the cutoff equilibrium is at least that in any "
    "other equilibrium, and greater on `(ptilde_1, 1)`.",
    where=has_cutoff_equilibrium,
    steps=["intensity", "fig2", "prop6.proof.sums", "prop6.proof.turn", "prop6.proof.delay"],
    unproved=argued(
        "The two sums are equal up to ptilde_1. The cutoff equilibrium's is strictly steeper at equal "
        "values wherever play differs, and solves the same ODE elsewhere, so the comparison theorem for "
        "ODEs applies."
    ),
)
def highest_welfare(case: ModelCase) -> Conditions:
    cutoff, other = case.equilibria
    switch, beliefs = other.thresholds[1], case.beliefs(other)
    for index, p in enumerate(beliefs):
        order = ">" if index > 1 and case.felt(switch, p) else ">="
        yield holds(f"cutoff {order} other", cutoff=cutoff.value(p), other=other.value(p), p=p)
    for profile in case.equilibria:
        yield from case.payoffs_agree(profile, *beliefs[-2:])


PAPER.step(
    "prop6.proof.sums",
    "The slope of the sum of payoffs depends only on that sum",
    "both_1(p, x + t) + both_2(p, y - t) = both_1(p, x) + both_2(p, y)"
    " and alone_1(p, x + t) + free_2(p, y - t) = alone_1(p, x) + free_2(p, y)"
    " and free_1(p, x + t) + alone_2(p, y - t) = free_1(p, x) + alone_2(p, y)",
)
PAPER.step(
    "prop6.proof.turn",
    "At equal sums, the sum is steeper if player 1 works than if player 2 does",
    "alone_1(p, x) + free_2(p, y) > free_1(p, x) + alone_2(p, y)",
    assume=["x >= s", "y >= s"],
)
PAPER.step(
    "prop6.proof.delay",
    "At equal sums above player 2's diagonal, the sum is steeper if both work",
    "both_1(p, x) + both_2(p, y) > alone_1(p, x) + free_2(p, y)",
    assume=["x > g_1*p", "y >= D_2(p)"],
)


@PAPER.check(
    "fig4",
    "With one swap of roles, player 2 takes a turn and then rides free for longer",
    "With k = 2, payoffs are those of the cutoff equilibrium up to `ptilde_1`. Player 2 works alone up to "
    "`pS_1 < pprime_1`, player 1 works alone up to `pS_2 > pprime_2`, and both work beyond. (Footnote 6 "
    "cites Lemma 5 for this; Proposition 5 is meant.)",
    at=[UNLIKE],
    steps=["prop5.corrected"],
    unproved="the figure is one example, and the draft does not give its parameters.",
)
def one_swap(case: ModelCase) -> Conditions:
    game, profile = case.game, case.game.switching_profile(["0.2"])
    yield observed("it is an equilibrium", profile.is_equilibrium)
    yield observed("the turns are as drawn", profile.actions == (NEITHER, FIRST, SECOND, FIRST, BOTH))
    _, switch, pS_1, pS_2 = profile.thresholds
    yield holds(
        "pS_1 < pprime_1 < pprime_2 < pS_2",
        pS_1=pS_1,
        pS_2=pS_2,
        pprime_1=game.p1_prime,
        pprime_2=game.p2_prime,
    )
    for i in (1, 2):
        yield holds(f"w = vbar_{i}(p)", w=profile.payoff(i, switch), p=switch)
    yield from case.unbeaten(profile)


@PAPER.check(
    "fig5",
    "In Corollary 1's equilibrium, player 1 pauses when player 2 starts",
    "If `lambda_2 > lambdastar_2` and k = 1, player 1 works alone up to `pprime_2`, player 2 works alone up "
    "to `pS_1`, and both work beyond.",
    where=has_no_cutoff_equilibrium,
    steps=["prop3.threshold", "prop4.k1"],
    unproved=argued(
        "Above lambdastar_2, player 2 is the first to meet his diagonal, and this is the profile with k = 1."
    ),
)
def pause(case: ModelCase) -> Conditions:
    yield observed("the turns are as drawn", case.standard.actions == (NEITHER, FIRST, SECOND, BOTH))


@PAPER.check(
    "weaker",
    "There is always an equilibrium in which the weaker player uses a cutoff",
    "For every `lambda_2`, some equilibrium has player 2 use a cutoff strategy.",
    steps=["prop3", "cor1"],
    unproved=argued("Proposition 3 gives one up to lambdastar_2, and Corollary 1 above it."),
)
def weaker_uses_a_cutoff(case: ModelCase) -> Conditions:
    profile = case.standard
    yield observed("k = 1 gives one", profile.is_equilibrium and profile.cutoffs[1] is not None)


@PAPER.check(
    "throughout",
    "Only in Corollary 1's equilibrium does player 1 experiment all the way up to pprime_2",
    "If `lambda_2 > lambdastar_2`, the equilibrium with k = 1 is the only one in which player 1 is risky on "
    "all of `(pbar_1, pprime_2]`.",
    where=has_no_cutoff_equilibrium,
    steps=["prop4.k1", "prop4.complete"],
    unproved=argued("If k > 1, player 1 stops at the first switch, below where vbar_2 meets D_2."),
)
def pioneer_throughout(case: ModelCase) -> Conditions:
    yield holds(
        "y < x = pprime_2",
        x=case.standard.thresholds[1],
        y=case.switching.thresholds[1],
        pprime_2=case.game.p2_prime,
    )


@PAPER.check(
    "dominance",
    "Corollary 1's equilibrium strictly dominates all others up to pprime_2",
    "On `(pbar_1, pprime_2]`, the sum of payoffs in Corollary 1's equilibrium is strictly greater than in "
    "any other.",
    where=has_no_cutoff_equilibrium,
    erratum=Erratum(
        "At the end of section 4, the dominance on (pbar_1, p'_2] is strict only above the other "
        "equilibrium's first switch: below it the two equilibria are the same.",
        minor=True,
    ),
    witness=ALIKE,
)
def strictly_dominant(case: ModelCase) -> Conditions:
    p = case.between(*case.switching.thresholds[:2])
    yield from case.differ_below("a strictly greater sum of payoffs", case.switching, p)


@PAPER.check(
    "dominance.corrected",
    "Corollary 1's equilibrium dominates all others up to pprime_2, strictly above their first switch",
    "On `(pbar_1, pprime_2]`, the sum of payoffs in Corollary 1's equilibrium is at least that in any "
    "other, and greater above the other's first switch.",
    where=has_no_cutoff_equilibrium,
    steps=["prop4.complete", "prop5.ii.corrected", "prop6.proof.sums", "prop6.proof.turn"],
    unproved=argued(
        "Up to pprime_2 <= pS_2 one player works at a time, and in Corollary 1's equilibrium it is always "
        "player 1, so the comparison theorem for ODEs applies as in Proposition 6."
    ),
)
def dominant(case: ModelCase) -> Conditions:
    best, other = case.equilibria
    pbar_1, switch, *_ = other.thresholds
    for p, order in ((case.inside(pbar_1, switch), "="), (case.inside(switch, case.game.p2_prime), ">")):
        yield holds(f"best {order} other", best=best.value(p), other=other.value(p), p=p)


@PAPER.check(
    "ranking",
    "At high beliefs, more switches can raise welfare",
    "If `lambda_2 > lambdastar_2`, an equilibrium in which neither player uses a cutoff can have both work "
    "on a larger interval than Corollary 1's, and have the greater sum of payoffs at some beliefs.",
    at=[{**ALIKE, "lam2": "0.99"}],
    unproved="it is shown by one example, which rests on the solvers.",
)
def more_switches(case: ModelCase) -> Conditions:
    profile, p = case.game.equilibrium(switches=["0.19", "0.195"]), Fraction(1, 2)
    yield observed("neither player uses a cutoff", profile.cutoffs == (None, None))
    yield holds("x < y", x=profile.thresholds[-1], y=case.standard.thresholds[-1])
    yield holds("more > fewer", more=profile.value(p), fewer=case.standard.value(p))
    yield from case.payoffs_agree(profile, p)


PAPER.step(
    "conclusion.intensities",
    "A player gains nothing from an intensity between 0 and 1",
    "k*x <= max(0, x)",
    assume="0 <= k <= 1",
)
