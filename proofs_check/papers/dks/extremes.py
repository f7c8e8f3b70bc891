"""Section 4.2, after Proposition 4: the encouragement effect, and each player's best and worst equilibrium.

The draft states these without proof. The steps here supply one.
"""

from proofs_check.claims import Conditions, holds
from proofs_check.papers.dks.case import ModelCase, has_cutoff_equilibrium, turns_of_player_2
from proofs_check.papers.dks.games import argued
from proofs_check.papers.dks.paper import PAPER


@PAPER.check(
    "encouragement",
    "Player 2 can be encouraged to experiment below his own threshold",
    "For every `lambda_2`, there are equilibria in which player 2 experiments below `pbar_2`.",
    steps=["prop4.sequences.corrected", "prop2.order", "fig2.start"],
    unproved=argued(
        "Take k = 3 and a first switch just above pbar_1, where vbar_2 > s. By continuity, player 2's "
        "payoff stays above s if his turn is short enough."
    ),
)
def encouraged(case: ModelCase) -> Conditions:
    yield holds("ptilde_1 < pbar_2", ptilde_1=case.taking_turns(3, below=case.game.p2_bar).thresholds[1])


@PAPER.check(
    "worst",
    "The cutoff equilibrium is the worst for player 1 and the best for player 2",
    "If the cutoff equilibrium exists, no equilibrium pays player 1 less, or player 2 more, at any belief.",
    where=has_cutoff_equilibrium,
    steps=["prop3", "prop4.complete", "prop5.proof.order.corrected", "worst.help", "worst.delay"],
    unproved=argued(
        "In another equilibrium, player 1 could stay risky above pbar_1; his payoff would then grow with "
        "the length in log-odds of player 2's work below the belief, which is no shorter. Player 2 earns at "
        "most vbar_2 up to pS_2, as he could in the cutoff equilibrium, and above pS_2 both payoffs solve "
        "(10)."
    ),
)
def worst_for_the_stronger(case: ModelCase) -> Conditions:
    cutoff, other = case.equilibria
    for p in (*case.beliefs(other), other.p_s2):
        yield holds("cutoff <= other", cutoff=cutoff.payoff(1, p), other=other.payoff(1, p), p=p)
        yield holds("cutoff >= other", cutoff=cutoff.payoff(2, p), other=other.payoff(2, p), p=p)


PAPER.step(
    "worst.help",
    "Player 2's work raises a risky player 1's option value at a constant rate in log-odds",
    "p*(1 - p)*(both_1(p, w) - alone_1(p, w)) = (r - mu)*(w - g_1*p) and r > mu and Cbar_1 > 0",
)


@PAPER.check(
    "worst.delay",
    "Player 2's turns are longer than the delay that they cause",
    "In log-odds, `(pprime_2, pS_2]` is shorter than player 2's turns together.",
    where=has_cutoff_equilibrium,
    steps=[
        "lemma1.ii",
        "curvature",
        "prop5.corrected",
        "worst.delay.loss",
        "worst.delay.peak",
        "worst.delay.recovery",
    ],
    unproved=argued(
        "Per unit of log-odds, a turn adds at most loss(p) <= loss(pbar_2) to (vbar_2 - v_2)/u_1, which is "
        "constant otherwise. From pprime_2 > pbar_2 to pS_2, (vbar_2 - D_2)/u_1 makes up that total at the "
        "greater rate recovery(p)."
    ),
)
def short_delay(case: ModelCase) -> Conditions:
    turns = turns_of_player_2(case.switching)
    ends = {f"{end}_{m}": p for m, turn in enumerate(turns) for end, p in zip("xy", turn, strict=True)}
    length = " + ".join(f"logodds(y_{m}) - logodds(x_{m})" for m in range(len(turns)))
    yield holds(
        f"logodds(pS_2) - logodds(pprime_2) < {length}",
        pS_2=case.switching.p_s2,
        pprime_2=case.game.p2_prime,
        **ends,
    )


_RATES = {
    "loss(p)": "mu_2*((1 - lambda_2)*(g_2 - s)*p/(1 + r) + c_2(p))/u_1(p)",
    "recovery(p)": "(lambda*(g_2 - s)*p - r*c_2(p))/(lambda_2*u_1(p))",
}
PAPER.step(
    "worst.delay.loss",
    "A bound on what a turn costs player 2",
    "p*(1 - p)*(free_2(p, w) - alone_2(p, w))/u_1(p) <= loss(p)",
    assume="w <= s + (g_2 - s)*p/(1 + r)",
    let=_RATES,
)
PAPER.step(
    "worst.delay.peak",
    "That bound is greatest at player 2's own threshold",
    "loss'(p) = mu_2*r*s*(pbar_2 - p)/(pbar_2*p*(1 - p)*u_1(p))",
    let=_RATES,
)
PAPER.step(
    "worst.delay.recovery",
    "Above that threshold, a free rider nears his diagonal at a greater rate",
    "p*(1 - p)*diff((vbar_2(p) - D_2(p))/u_1(p), p) = recovery(p) and recovery'(p) > 0"
    " and recovery(pbar_2) > loss(pbar_2)",
    assume="p > pbar_2",
    let=_RATES,
)
