"""Section 4.1, up to Lemma 1: the last stretch of every equilibrium, on which player 1 works alone."""

from proofs_check.claims import Conditions, holds, observed
from proofs_check.papers.dks.case import ModelCase
from proofs_check.papers.dks.games import argued
from proofs_check.papers.dks.paper import PAPER, for_both
from symbolic import continuous
from symbolic.continuous.notation import BOTH, FIRST, NEITHER, SECOND


@PAPER.check(
    "pioneer",
    "Player 1 is the last to experiment",
    "In any equilibrium, player 1 is risky and player 2 is safe on some interval just above `pbar_1`.",
    steps=["prop2", "rule.equilibrium", "pioneer.slope"],
    unproved=argued(
        "Payoffs are continuous, so just above pbar_1 they are below the diagonals and at most one player "
        "is risky. Somebody is, and player 2 alone would fall below s."
    ),
)
def last_to_experiment(case: ModelCase) -> Conditions:
    for profile in case.equilibria:
        yield observed("play begins with (0, 0) and (1, 0)", profile.actions[:2] == (NEITHER, FIRST))
    swapped = case.game.profile([case.game.p1_bar, case.first_switch], [NEITHER, SECOND, BOTH])
    yield observed("player 2 refuses to be the last", not swapped.is_equilibrium)


PAPER.step(
    "pioneer.slope",
    "If player 2 were the last to experiment, his payoff would fall below s",
    "lambda_2*pbar_1*(1 - pbar_1)*alone_2(pbar_1, s) = pbar_1*lambda_2*(g_2 - s) - r*c_2(pbar_1) < 0",
)


@PAPER.check(
    "pioneer.guarantee",
    "A player earns at least what he would on his own",
    "In any equilibrium, each player's payoff is at least his single-agent payoff.",
    unproved="that a player can ignore the other's news is an argument about strategies, with no algebra in "
    "it.",
)
def single_agent_bound(case: ModelCase) -> Conditions:
    for i in (1, 2):
        p = case.inside(case.game.single_agent_cutoff(i), 1)
        on_his_own = f"g_{i}*p + (s - g_{i}*pbar_{i})*u_{i}(p)/u_{i}(pbar_{i})"
        for profile in case.equilibria:
            yield holds(f"w >= {on_his_own}", w=profile.payoff(i, p), p=p)


PAPER.step(
    "eq6",
    "Player 1's payoff while he works alone",
    "vbar_1(p) = derived",
    let={"derived": lambda: continuous.equation(6).rhs},
)
PAPER.step(
    "eq7",
    "Player 2's payoff while he rides free",
    "vbar_2(p) = derived",
    let={"derived": lambda: continuous.equation(7).rhs},
)
PAPER.step(
    "footnote3",
    "These payoffs solve (12) and (14), and start from s",
    "vbar_1'(p) = alone_1(p, vbar_1(p)) and vbar_2'(p) = free_2(p, vbar_2(p)) and "
    + for_both("vbar_{i}(pbar_1) = s"),
)
PAPER.step(
    "curvature",
    "Player 1's payoff is strictly convex, and player 2's strictly concave",
    "Cbar_1 > 0 > Cbar_2 and vbar_1''(p) > 0 > vbar_2''(p)",
)

PAPER.whole(
    "lemma1",
    "Each payoff meets its diagonal once",
    "There is a unique `pprime_1` in `(pbar_1, 1)` with `vbar_1(pprime_1) = D_1(pprime_1)`, and a unique "
    "`pprime_2` in `(pbar_2, s/g_2)` with `vbar_2(pprime_2) = D_2(pprime_2)`.",
    ["lemma1.i", "lemma1.ii"],
)
_ONE_ROOT = (
    "The payoff less the diagonal is continuous, strictly increasing, and of opposite signs at the two ends, "
    "so by the intermediate value theorem it has exactly one root."
)


@PAPER.check(
    "lemma1.i",
    "Player 1's payoff meets his diagonal once",
    "There is a unique `pprime_1` in `(pbar_1, 1)` with `vbar_1(pprime_1) = D_1(pprime_1)`.",
    steps=["lemma1.i.slopes", "lemma1.i.ends"],
    rule=_ONE_ROOT,
)
def first_meets(case: ModelCase) -> Conditions:
    pprime_1 = case.game.p1_prime
    yield holds("pbar_1 < pprime_1 < 1 and vbar_1(pprime_1) = D_1(pprime_1)", pprime_1=pprime_1)
    yield holds("vbar_1(p) < D_1(p)", p=case.inside(case.game.p1_bar, pprime_1))
    yield holds("vbar_1(p) > D_1(p)", p=case.inside(pprime_1, 1))
    yield holds("w = D_1(pprime_1)", w=case.lone_pioneer.payoff(1, pprime_1), pprime_1=pprime_1)
    yield from case.payoffs_agree(case.lone_pioneer, pprime_1)


PAPER.step(
    "lemma1.i.slopes",
    "Player 1's payoff is flat at pbar_1 and convex, so it rises; his diagonal falls",
    "vbar_1'(pbar_1) = 0 and vbar_1''(p) > 0 > D_1'(p)",
)
PAPER.step(
    "lemma1.i.ends",
    "Player 1's payoff starts below his diagonal and ends above it",
    "vbar_1(pbar_1) < D_1(pbar_1) and vbar_1(1) > D_1(1)",
)


@PAPER.check(
    "lemma1.ii",
    "Player 2's payoff meets his diagonal once",
    "There is a unique `pprime_2` in `(pbar_2, s/g_2)` with `vbar_2(pprime_2) = D_2(pprime_2)`.",
    steps=["prop2.order", "lemma1.ii.bound", "lemma1.ii.gap", "lemma1.ii.slopes", "lemma1.ii.end"],
    rule=_ONE_ROOT,
)
def second_meets(case: ModelCase) -> Conditions:
    pprime_2 = case.game.p2_prime
    yield holds("pbar_2 < pprime_2 < s/g_2 and vbar_2(pprime_2) = D_2(pprime_2)", pprime_2=pprime_2)
    yield holds("vbar_2(p) < D_2(p)", p=case.inside(case.game.p2_bar, pprime_2))
    yield holds("vbar_2(p) > D_2(p)", p=case.inside(pprime_2, 1))
    yield holds("w = D_2(pprime_2)", w=case.lone_pioneer.payoff(2, pprime_2), pprime_2=pprime_2)
    yield from case.payoffs_agree(case.lone_pioneer, pprime_2)


_PSI = {"Psi": "s + (g_2 - s)/(1 + r)*mu_2*s/((mu_2 + 1)*g_2 - s)"}
PAPER.step(
    "lemma1.ii.bound",
    "At his own threshold, player 2's payoff is below Psi",
    "vbar_2(pbar_2) < s + (g_2 - s)*pbar_2/(1 + r) = Psi",
    let=_PSI,
)
PAPER.step(
    "lemma1.ii.gap",
    "At his own threshold, player 2's diagonal is above Psi",
    "D_2(pbar_2) = s + s*(g_2 - s)/(lambda_2*((mu_2 + 1)*g_2 - s))"
    " and D_2(pbar_2) - Psi = s*(g_2 - s)/(((mu_2 + 1)*g_2 - s)*lambda_2*(1 + r)) > 0",
    let=_PSI,
)
PAPER.step("lemma1.ii.slopes", "Player 2's payoff rises and his diagonal falls", "vbar_2'(p) > 0 > D_2'(p)")
PAPER.step(
    "lemma1.ii.end",
    "At the myopic threshold, player 2's payoff is above his diagonal",
    "vbar_2(s/g_2) > D_2(s/g_2) = s",
)
