"""Section 4.2: Proposition 5 and Corollary 1, which compare each equilibrium with player 1 working alone."""

from fractions import Fraction

from numeric.continuous import SwitchingProfile
from proofs_check.claims import Conditions, Erratum, holds, observed
from proofs_check.papers.dks.case import ALIKE, UNLIKE, ModelCase, first_meeting, has_no_cutoff_equilibrium
from proofs_check.papers.dks.games import argued
from proofs_check.papers.dks.paper import PAPER

_AT_K1 = Erratum(
    "Proposition 5's strict inequality p_S^2 > p'_2 needs k > 1: in the equilibrium with k = 1, the two "
    "beliefs are equal."
)
PAPER.whole(
    "prop5",
    "Switching brings player 1 to his diagonal earlier, and player 2 later",
    "In any equilibrium of Proposition 4, `pS_1 < pprime_1` and `pS_2 > pprime_2`.",
    ["prop5.i", "prop5.ii"],
    erratum=_AT_K1,
)
PAPER.whole(
    "prop5.corrected",
    "Switching brings player 1 to his diagonal earlier, and player 2 no earlier",
    "In any equilibrium of Proposition 4, `pS_1 < pprime_1` and `pS_2 >= pprime_2`, with equality only if k "
    "= 1.",
    ["prop5.i", "prop5.ii.corrected"],
)


def _described(case: ModelCase) -> list[SwitchingProfile]:
    """Proposition 4's equilibria, which do not include the one in cutoffs."""
    return [profile for profile in case.equilibria if None in profile.cutoffs]


@PAPER.check(
    "prop5.i",
    "Switching brings player 1 to his diagonal earlier",
    "In any equilibrium of Proposition 4, `pS_1 < pprime_1`.",
    steps=["lemma1", "footnote5", "prop5.proof.order.corrected"],
    unproved=argued(
        "Player 2 takes a turn below pS_1, so vbar_1 < v_1 = D_1 there, and vbar_1 meets D_1 later."
    ),
)
def first_is_earlier(case: ModelCase) -> Conditions:
    for profile in _described(case):
        yield holds("pS_1 < pprime_1", pS_1=profile.p_s1, pprime_1=case.game.p1_prime)
        yield from case.payoffs_agree(profile, profile.p_s1)


@PAPER.check(
    "prop5.ii",
    "Switching brings player 2 to his diagonal later",
    "In any equilibrium of Proposition 4, `pS_2 > pprime_2`.",
    where=lambda case: has_no_cutoff_equilibrium(case) and case.standard.is_equilibrium,
    steps=["lemma1.ii"],
    rule="If player 1 works alone up to pS_2, then v_2 is vbar_2 there, and pS_2 is Lemma 1's unique root.",
    erratum=_AT_K1,
    witness=ALIKE,
)
def second_is_later(case: ModelCase) -> Conditions:
    # No number of digits can show a tie, so the profile's structure does.
    profile = case.standard
    yield observed(
        "`pS_2 > pprime_2`, for which player 2 must take a turn below `pS_2`",
        profile.actions_at(profile.p_s2)[1] == 1 or profile.thresholds[1] != profile.p_s2,
        k=1,
        pS_2=profile.p_s2,
        pprime_2=case.game.p2_prime,
    )


@PAPER.check(
    "prop5.ii.corrected",
    "Switching below his diagonal brings player 2 to it later",
    "In Proposition 4, `pS_2 > pprime_2` if k > 1, and `pS_2 = pprime_2` if k = 1.",
    steps=["lemma1", "footnote5", "prop5.proof.order.corrected"],
    unproved=argued(
        "If k > 1, player 2 takes a turn below pS_2, so vbar_2 > v_2 = D_2 there, and vbar_2 has met D_2 "
        "earlier. If k = 1, v_2 is vbar_2 up to pS_2."
    ),
)
def second_is_no_earlier(case: ModelCase) -> Conditions:
    pprime_2, profile = case.game.p2_prime, case.switching
    yield holds("pS_2 = pprime_2", pS_2=case.standard.p_s2, pprime_2=pprime_2)
    order = ">" if case.felt(profile.thresholds[1], pprime_2) else ">="
    yield holds(f"pS_2 {order} pprime_2", pS_2=profile.p_s2, pprime_2=pprime_2)
    yield from case.payoffs_agree(profile, profile.p_s2)


PAPER.step(
    "prop5.proof.deviation",
    "At equal payoffs, player 1's is steeper with help than alone",
    "both_1(p, vbar_1(p)) > vbar_1'(p)",
)
PAPER.step(
    "prop5.proof.first",
    "At equal payoffs below his diagonal, player 1's is steeper if he rides free than if he works alone",
    "free_1(p, w) > alone_1(p, w)",
    assume=["p < s/g_1", "w <= D_1(p)"],
)
PAPER.step(
    "prop5.proof.second",
    "At equal payoffs, player 2's is steeper if he rides free than if he works alone",
    "free_2(p, w) > alone_2(p, w)",
    assume=["p*g_2 < s", "w >= s"],
)


@PAPER.check(
    "prop5.proof.order",
    "Switching helps player 1 and hurts player 2 from pbar_1 on",
    "`vbar_1 < v_1` and `vbar_2 > v_2` on `(pbar_1, max(pS_1, pS_2)]`.",
    erratum=Erratum(
        "The last interval in the proof of Proposition 5 should start at the first switch, ptilde_1, as it "
        "does in the proof's first line: below that switch the payoffs are equal.",
        minor=True,
        transcription=True,
    ),
    witness=UNLIKE,
)
def ordered_from_the_start(case: ModelCase) -> Conditions:
    profile = case.switching
    p = case.between(*profile.thresholds[:2])
    yield from case.differ_below("`vbar_1 < v_1`", profile, p)


@PAPER.check(
    "prop5.proof.order.corrected",
    "Switching helps player 1 and hurts player 2 from the first switch on",
    "`vbar_1 < v_1` and `vbar_2 > v_2` from player 2's first turn up to `max(pS_1, pS_2)`.",
    steps=["footnote3", "footnote5", "prop5.proof.first", "prop5.proof.second"],
    unproved=argued(
        "Player 2 works alone only below pS_1 < s/g_1, where v_1 <= D_1, and there the steps and the "
        "comparison theorem for ODEs part the payoffs strictly. Where player 1 works alone they solve the "
        "same ODEs, which keeps their order."
    ),
)
def ordered_from_the_switch(case: ModelCase) -> Conditions:
    profile = case.switching
    for p in case.beliefs(profile)[2:-1]:
        if case.felt(profile.thresholds[1], p):
            yield holds(
                "vbar_1(p) < v_1 and vbar_2(p) > v_2", v_1=profile.payoff(1, p), v_2=profile.payoff(2, p), p=p
            )


@PAPER.check(
    "cor1",
    "Only player 2 uses a cutoff in some equilibrium exactly when the players are alike",
    "There is an equilibrium in which only player 2 uses a cutoff strategy if and only if "
    "`lambda_2 > lambdastar_2`. (The draft's proof uses `pS_2 > pprime_2` at k = 1, where the two are "
    "equal; the weak inequality suffices.)",
    steps=["prop3", "prop4.k1", "prop4.complete", "prop5.corrected"],
    unproved=argued(
        "Above lambdastar_2, vbar_1 is below D_1 at pprime_2, so k = 1 gives one. Otherwise any equilibrium "
        "not in cutoffs has k > 1 and pS_1 < pprime_1 <= pprime_2 < pS_2, so player 2 takes a turn and "
        "rides free above it."
    ),
)
def one_cutoff(case: ModelCase) -> Conditions:
    found = any(profile.cutoffs[0] is None and profile.cutoffs[1] is not None for profile in case.equilibria)
    yield holds(f"lam2 {'>' if found else '<='} lambdastar_2", lambdastar_2=case.game.lam2_star)
    if found:
        yield from case.unbeaten(case.standard)


@PAPER.check(
    "cor1.limit",
    "As lambda_2 falls to its threshold, that equilibrium becomes the one in cutoffs",
    "Player 1's pause `(pprime_2, pS_1]` lies within `(pprime_2, pprime_1)`, and so vanishes as `lambda_2` "
    "falls to `lambdastar_2`.",
    where=has_no_cutoff_equilibrium,
    steps=["prop3.threshold", "prop5.i"],
    unproved=argued("pprime_1 - pprime_2 is continuous, and 0 at lambdastar_2."),
)
def vanishing_pause(case: ModelCase) -> Conditions:
    _, start, end = case.standard.thresholds
    yield holds(
        "pprime_2 = x < y < pprime_1",
        x=start,
        y=end,
        pprime_1=case.game.p1_prime,
        pprime_2=case.game.p2_prime,
    )


def _earlier_cutoff(case: ModelCase) -> SwitchingProfile:
    """An equilibrium with k = 2 in which player 2 works from the switch on, if the players are alike."""
    share = Fraction(1, 16)
    while True:
        switch = case.between(case.game.p1_bar, first_meeting(case.standard), 1 - share)
        profile = case.game.switching_profile([switch])
        if profile.cutoffs[1] is not None and profile.is_equilibrium:
            return profile
        share = share**2


@PAPER.check(
    "cor1.unique",
    "The equilibrium in which only player 2 uses a cutoff is the one with k = 1",
    "In the equilibrium in which only player 2 uses a cutoff, that cutoff is `pprime_2`, as with k = 1.",
    where=has_no_cutoff_equilibrium,
    erratum=Erratum(
        "Section 4.2 identifies the equilibrium in which only player 2 uses a cutoff with k = 1, but k = 2 "
        "gives a continuum of others.",
        minor=True,
    ),
    witness=ALIKE,
)
def only_k1(case: ModelCase) -> Conditions:
    yield holds("cutoff = pprime_2", cutoff=_earlier_cutoff(case).thresholds[1], pprime_2=case.game.p2_prime)


@PAPER.check(
    "cor1.unique.corrected",
    "Of a continuum of such equilibria, k = 1 has the highest cutoff",
    "If `lambda_2 > lambdastar_2`, there is a continuum of equilibria in which only player 2 uses a cutoff, "
    "and none has a cutoff above `pprime_2`.",
    where=has_no_cutoff_equilibrium,
    steps=["cor1", "prop4.sequences.corrected"],
    unproved=argued(
        "By continuity, k = 2 with any switch just below pprime_2 keeps pS_2 < pS_1 and v_2 > s, so player "
        "2 works from that switch on. He cannot ride free beyond pprime_2, where vbar_2 is above D_2."
    ),
)
def many_cutoffs(case: ModelCase) -> Conditions:
    profile = _earlier_cutoff(case)
    yield observed("player 1 uses no cutoff", profile.cutoffs[0] is None)
    yield holds("cutoff < pprime_2", cutoff=profile.thresholds[1], pprime_2=case.game.p2_prime)
