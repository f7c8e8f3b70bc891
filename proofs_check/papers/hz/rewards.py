"""Section 5, up to Theorem 4: a player's reward under a sharing rule, and Lemma 2."""

from sympy import Add, Expr, Sum

from proofs_check.claims.conditions import Conditions, holds
from proofs_check.claims.paper import Erratum
from proofs_check.claims.scope import Definitions
from proofs_check.papers.hz.case import Team
from proofs_check.papers.hz.notation import ASSUMPTION_1, PAPER, derived
from symbolic import discrete

PLAYERS = ("n >= 2", "alpha > 0")
SOMEBODY = "(1 - exp(-lam*(a + (n - 1)*alpha)))"
# Phi(k, n - 1, p): the chance that exactly k of the others succeed.
PHI: Definitions = {
    "Phi(k)": "factorial(n - 1)/(factorial(k)*factorial(n - 1 - k))"
    "*(1 - exp(-lam*alpha))^k*exp(-(n - 1 - k)*lam*alpha)"
}

_WINNER_TERM = f"(1 - exp(-lam*a))/{SOMEBODY}*Phi(k)*(1 + (n - 1 - k)*vartheta(k))*G"
_LOSER_TERM = f"exp(-lam*a)/{SOMEBODY}*Phi(k)*(1 - k*vartheta(k))*G"
_AS_WINNER, _AS_LOSER = f"sum({_WINNER_TERM}, k, 0, n - 1)", f"sum({_LOSER_TERM}, k, 1, n - 1)"
_ANY_RULE = [*PLAYERS, "vartheta function", "k integer", "k <= n - 1"]
# Each action below the root of (13) is the cooperative one at some belief.
_COOPERATIVE = "delta*exp(-theta*alpha)*(theta*(gamma - 1 + alpha) + 1) > 1"
_SOLE_WINNER_RULE = {"vartheta(k)": "share*max(0, 1 - abs(k - 1))"}


def _derived_sum(first: int) -> Definitions:
    """Names the sum in the derived reward that starts at k = `first`, its term, and its last k."""

    def weighted() -> Expr:
        return next(part for part in Add.make_args(discrete.reward) if range_of(part)[0] == first)

    def range_of(part: Expr) -> tuple[Expr, Expr]:
        ((_, low, high),) = part.atoms(Sum).pop().limits
        return low, high

    return {
        **PHI,
        "derived_reward": weighted,
        "derived_term": lambda: weighted().replace(Sum, lambda term, limits: term),
        "derived_last": lambda: range_of(weighted())[1],
    }


PAPER.step(
    "contract.winners",
    "The number of other winners is binomial",
    "Phi(k) = derived_chance",
    assume=[*PLAYERS, "k integer", "0 <= k <= n - 1"],
    let={**PHI, "derived_chance": lambda: discrete.winners_probability},
)
PAPER.step(
    "eq35",
    "A winner's expected reward",
    f"{_AS_WINNER} = derived_reward",
    assume=[*PLAYERS, ASSUMPTION_1, "0 < share < 1"],
    let={**_derived_sum(0), **_SOLE_WINNER_RULE},
    erratum=Erratum(
        "When k others also win there are k + 1 winners, so the winner's share has the index k + 1."
    ),
)
PAPER.step(
    "eq35.corrected",
    "A winner's expected reward, term by term, counting the winner too",
    f"{_WINNER_TERM.replace('vartheta(k)', 'vartheta(k + 1)')} = derived_term and n - 1 = derived_last",
    assume=[*_ANY_RULE, "k >= 0"],
    let=_derived_sum(0),
)
PAPER.step(
    "eq36",
    "A loser's expected reward, term by term",
    f"{_LOSER_TERM} = derived_term and n - 1 = derived_last",
    assume=[*_ANY_RULE, "k >= 1"],
    let=_derived_sum(1),
)
PAPER.step(
    "lemma2",
    "Players who work alike each expect G",
    f"{_AS_WINNER} + {_AS_LOSER} = G",
    assume=[*PLAYERS, ASSUMPTION_1, _COOPERATIVE, "0 < share < 1"],
    let={**PHI, **_SOLE_WINNER_RULE, "a": "alpha"},
    erratum=Erratum(
        "With (35) as printed the transfers do not balance; the lemma holds once its index is mended."
    ),
)


@PAPER.check(
    "lemma2.corrected",
    "Players who work alike each expect G, with (35) mended",
    "Under any sharing rule, with the index k + 1 in (35), `R(alpha) = G` for every `alpha > 0`.",
    where=lambda case: 1 < case.n <= 100,
    steps=["eq35.corrected", "eq36", "lemma2.proof.pairing", "lemma2.proof.total"],
    rule="Shift the index of the winner's sum by one: the transfers then cancel term by term, and G remains.",
)
def _(case: Team) -> Conditions:
    alpha, share = case.chance(), case.chance()
    yield holds("reward_with_falling_shares(alpha) = G", alpha=alpha, share=share)
    yield from case.oracle.balanced(float(alpha), lambda winners: float(share) / (winners + 1))


PAPER.step(
    "lemma2.proof.pairing",
    "With k winners, a player expects to receive as much as to pay",
    "(1 - exp(-lam*alpha))*Phi(k - 1)*(n - k) = exp(-lam*alpha)*Phi(k)*k",
    assume=[*PLAYERS, "k integer", "1 <= k <= n - 1"],
    let=PHI,
)
PAPER.step(
    "lemma2.proof.total",
    "The chances of winning and losing add up to that of a breakthrough",
    f"(1 - exp(-lam*a))*sum(Phi(k), k, 0, n - 1) + exp(-lam*a)*sum(Phi(k), k, 1, n - 1) = {SOMEBODY}",
    assume=PLAYERS,
    let=PHI,
)
PAPER.step(
    "eq37",
    "A contract adds the expected transfer to a player's value",
    "(1 - a)*ell + delta*pi*somebody*R + delta*(1 - pi*somebody)*v_next = (1 - a)*ell + delta*pi*somebody*G"
    " + delta*(1 - pi*somebody)*v_next + delta*pi*somebody*(R - G) = derived_value",
    let={**derived("value", 37), "somebody": SOMEBODY},
)
PAPER.step(
    "eq38",
    "A deviator's belief follows the deviator's own effort",
    f"pi*exp(-lam*(a + (n - 1)*alpha))/(1 - pi*{SOMEBODY}) = derived_belief",
    let=derived("belief", 38),
)
PAPER.step(
    "eq37.on_path",
    "Without a deviation, a player has the team's belief and value",
    "player_posterior(pi, a, (n - 1)*a) = team_posterior(pi, a) and player_value(a, (n - 1)*a, pi, v_next)"
    " = (1 - a)*ell + delta*pi*(1 - exp(-lam*n*a))*G + delta*(1 - pi*(1 - exp(-lam*n*a)))*v_next"
    " = team_value(a, pi, v_next)",
)
