"""Section 2: the model."""

from proofs_check.claims import Conditions
from proofs_check.papers.dks.case import ModelCase
from proofs_check.papers.dks.paper import PAPER
from symbolic import continuous

PAPER.step("flows", "A good risky arm pays player 1 most, and beats the safe arm", "g_1 > g_2 > s")


@PAPER.check(
    "payoff",
    "The closed forms are the payoff integral",
    "A player's payoff in a Markov profile is the expected discounted flow, `(1 - k)*s + k*p*g_i` at each "
    "time.",
    unproved="the payoffs are compared with quadrature and simulation, which are not rigorous.",
)
def payoff(case: ModelCase) -> Conditions:
    yield from case.payoffs_agree(case.arbitrary)
    yield from case.simulation_agrees(case.arbitrary, case.inside(case.game.p1_bar, 1))


PAPER.step(
    "motion",
    "Without a success, the belief drifts down",
    "-(k1 + lambda_2*k2)*p*(1 - p) = derived",
    let={"derived": lambda: continuous.drift},
)
PAPER.step(
    "motion.bayes",
    "The law of motion is Bayes' rule",
    "q'(t) = -(k1 + lambda_2*k2)*q(t)*(1 - q(t))",
    assume=["t > 0", "0 <= k1 <= 1", "0 <= k2 <= 1"],
    let={"q(t)": "p*exp(-(k1 + lambda_2*k2)*t)/(p*exp(-(k1 + lambda_2*k2)*t) + 1 - p)"},
)
