"""Section 4.1: Proposition 3 and its proof."""

from numeric.continuous import Model
from proofs_check.claims import Conditions, Erratum, holds, observed
from proofs_check.papers.dks.case import ModelCase
from proofs_check.papers.dks.games import argued
from proofs_check.papers.dks.paper import PAPER, PPRIME_2
from symbolic import continuous

PAPER.whole(
    "prop3",
    "A cutoff equilibrium exists exactly when player 2 is weak enough",
    "There is a `lambdastar_2` in `(s/h, 1)` such that an equilibrium in cutoff strategies exists if and "
    "only if `lambda_2 <= lambdastar_2`. Its cutoffs are `pbar_1` and `pprime_2`.",
    ["prop3.cutoffs", "prop3.threshold"],
)


@PAPER.check(
    "prop3.cutoffs",
    "The one candidate in cutoffs is an equilibrium exactly when player 1 meets his diagonal first",
    "The only possible cutoffs in equilibrium are `pbar_1` and `pprime_2`, and they make an equilibrium if "
    "and only if `pprime_2 >= pprime_1`.",
    steps=[
        "pioneer",
        "lemma1",
        "footnote3",
        "prop3.proof.convex",
        "prop3.proof.pasting",
        "footnote5.upward.player1",
    ],
    unproved=argued(
        "Player 1's cutoff is pbar_1, and player 2's payoff is below D_2 up to pprime_2 and, being convex "
        "and rising, above it afterwards, so pprime_2 is his only best cutoff. Player 1's payoff crosses "
        "D_1 only upward, so risky is his best response above pprime_2 exactly when he has met D_1 by then."
    ),
)
def cutoffs(case: ModelCase) -> Conditions:
    game = case.game
    candidate = game.cutoff_profile()
    lower, upper = candidate.thresholds
    yield holds("x = pbar_1 and y = pprime_2", x=lower, y=upper, pprime_2=game.p2_prime)
    order = ">=" if candidate.is_equilibrium else "<"
    yield holds(f"pprime_2 {order} pprime_1", pprime_1=game.p1_prime, pprime_2=game.p2_prime)
    for cutoff in (case.inside(lower, upper), case.inside(upper, 1)):
        other = game.cutoff_profile([lower, cutoff])
        yield observed(
            "no other cutoff of player 2 makes an equilibrium", not other.is_equilibrium, cutoff=cutoff
        )
    if candidate.is_equilibrium:
        yield from case.unbeaten(candidate)


@PAPER.check(
    "prop3.threshold",
    "Player 1 meets his diagonal first exactly when player 2 is weak enough",
    "`pprime_1` rises and `pprime_2` falls with `lambda_2`, and there is a unique `lambdastar_2` in "
    "`(s/h, 1)` such that `pprime_2 >= pprime_1` if and only if `lambda_2 <= lambdastar_2`.",
    steps=[
        "lemma1",
        "prop3.proof.rotation",
        "prop3.proof.steeper.corrected",
        "prop3.proof.flatter",
        "prop3.proof.weakest",
        "prop3.proof.myopic",
        "prop3.proof.alike",
    ],
    unproved=argued(
        "By the implicit function theorem, pprime_2 - pprime_1 is continuous and strictly decreasing in "
        "lambda_2. It is positive near s/h, where pprime_2 > pbar_2 tends to 1 while pprime_1 < s/g_1, and "
        "negative at 1, where the diagonals coincide and vbar_2 > vbar_1; so it has exactly one root."
    ),
)
def threshold(case: ModelCase) -> Conditions:
    game = case.game
    side = "<=" if game.has_cutoff_equilibrium else ">"
    yield holds(f"s/h < lambdastar_2 < 1 and lam2 {side} lambdastar_2", lambdastar_2=game.lam2_star)
    critical = Model(game.r, game.s, game.h, game.lam2_star, case.digits)
    yield holds("pprime_1 = pprime_2", pprime_1=critical.p1_prime, pprime_2=critical.p2_prime)
    stronger = Model(game.r, game.s, game.h, case.inside(case.point["lam2"], 1), case.digits)
    yield holds("pprime_1 < x", pprime_1=game.p1_prime, x=stronger.p1_prime)
    yield holds("pprime_2 > x", pprime_2=game.p2_prime, x=stronger.p2_prime)


PAPER.step(
    "prop3.proof.convex",
    "Above his cutoff, player 2's payoff is strictly convex",
    "D_2(pprime_2) > g_2*pprime_2"
    " and diff(g_2*p + (D_2(pprime_2) - g_2*pprime_2)*u_0(p)/u_0(pprime_2), p, 2) > 0",
    assume=PPRIME_2,
)
PAPER.step(
    "prop3.proof.pasting",
    "Player 2's payoff pastes smoothly where it meets his diagonal",
    "pprime_2*(1 - pprime_2)*(vr_2'(pprime_2) - vbar_2'(pprime_2))"
    " = mu*lambda_2*(vbar_2(pprime_2) - D_2(pprime_2))",
    assume=PPRIME_2,
)
PAPER.step(
    "prop3.proof.rotation",
    "As lambda_2 falls, D_1 turns anticlockwise and vbar_1 stays",
    "D_1(s/g_1) = s and diff(D_1'(p), lam2) < 0 and diff(payoff, lam2) = 0",
    let={"payoff": "vbar_1(p)"},
)
PAPER.step(
    "prop3.proof.steeper",
    "As lambda_2 falls, D_2 becomes steeper",
    "diff(D_2'(p), lam2) > 0",
    erratum=Erratum(
        "The slope of D_2 is -h for every lambda_2, so the line shifts in parallel and does not become "
        "steeper; the proof of Proposition 3 needs only the shift.",
        minor=True,
    ),
)
PAPER.step(
    "prop3.proof.steeper.corrected",
    "As lambda_2 falls, D_2 shifts to the right in parallel",
    "D_2'(p) = -h and diff(D_2(p), lam2) < 0",
)
PAPER.step(
    "prop3.proof.flatter",
    "As lambda_2 falls, vbar_2 becomes flatter, from the same start",
    "diff(vbar_2'(p), lam2) > 0 and vbar_2(pbar_1) = s",
)
PAPER.step(
    "prop3.proof.weakest",
    "As lambda_2 falls to s/h, player 2's thresholds tend to 1",
    "limit(D_2(p), lam2, s/h+) = s + (s - s*p)/(s/h) and limit(vbar_2(p), lam2, s/h+) = s"
    " and limit(pbar_2, lam2, s/h+) = 1",
)

PAPER.step(
    "prop3.proof.pcheck",
    "The belief pcheck is below s/g_1, and rises to it",
    "pcheck = derived and pbar_1 < pcheck < s/g_1 and diff(pcheck, lam2) > 0 and limit(pcheck, lam2, 1-)"
    " = s/g_1",
    let={"derived": lambda: continuous.p_check},
)


@PAPER.check(
    "prop3.proof.lead",
    "Up to pcheck, the free rider earns more",
    "`vbar_2(p) > vbar_1(p)` on `(pbar_1, pcheck]`.",
    steps=["footnote3", "prop3.proof.pcheck", "prop3.proof.sign.corrected", "prop3.proof.lead.slope"],
    rule="(vbar_2 - vbar_1)/u_1 is 0 at pbar_1 and has a positive slope below pcheck, so by the mean value "
    "theorem it is positive.",
)
def free_rider_leads(case: ModelCase) -> Conditions:
    yield holds("vbar_2(pcheck) > vbar_1(pcheck)")


PAPER.step(
    "prop3.proof.lead.slope",
    "The free rider's scaled lead grows up to pcheck",
    "diff((vbar_2(p) - vbar_1(p))/u_1(p), p) = r*s*(pcheck - p)/(pcheck*p*(1 - p)*u_1(p))",
)
PAPER.step(
    "prop3.proof.equation",
    "The equation of pprime_1",
    "vbar_1(p) - D_1(p) = (1 + lambda_2)*(g_1*p - s) + Cbar_1*u_1(p)",
)
PAPER.step(
    "prop3.proof.sign",
    "The function u_1 is negative",
    "u_1(p) < 0",
    erratum=Erratum(
        "The proof of Proposition 3 says that u_1 < 0 for p < 1; it is positive, which is what the argument "
        "needs.",
        minor=True,
    ),
)
PAPER.step("prop3.proof.sign.corrected", "The function u_1 is positive and falls", "u_1(p) > 0 > u_1'(p)")
PAPER.step(
    "prop3.proof.myopic",
    "Player 1 meets his diagonal before his myopic threshold",
    "vbar_1(p) > D_1(p)",
    assume="p >= s/g_1",
)
PAPER.step(
    "prop3.proof.alike",
    "At lambda_2 = 1 the diagonals coincide, and the free rider's scaled lead grows up to s/g_1",
    "D_1(p) = D_2(p) and vbar_1(pbar_1) = vbar_2(pbar_1) and diff((vbar_2(p) - vbar_1(p))/u_1(p), p) > 0"
    " and vbar_1(s/g_1) > D_1(s/g_1)",
    assume="p < s/g_1",
    let={"lambda_2": "1"},
)
