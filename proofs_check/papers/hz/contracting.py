"""Section 5, from Theorem 4: the contracts that restore efficiency, and Figure 4."""

from itertools import pairwise

from proofs_check.claims.conditions import Conditions, holds
from proofs_check.claims.paper import Erratum
from proofs_check.claims.scope import Definitions
from proofs_check.papers.hz.case import Team, along, first_order, full_periods, later_periods
from proofs_check.papers.hz.notation import PAPER, derived
from proofs_check.papers.hz.regimes import example
from proofs_check.papers.hz.rewards import PHI, PLAYERS, SOMEBODY
from symbolic import discrete

_SHARE = "(1 - delta)/(delta*gamma*pi*lam*n*exp(-lam*(n - 1)*a))"
_PAIR_SHARE = "(1 - delta)/(delta*gamma*pi*n*lam*exp(-lam*a))"
_O = "ell/(delta*pi*n*lam*exp(-n*lam*a))"
_RECURSION = "H_next = (gamma - 1 + a_next)*ell + delta*exp(-n*lam*a)*H_after <= G - L"
_RULE: Definitions = {"O_next": _O, "share": "exp(-lam*a)*O_next/G"}


@PAPER.check(
    "contract.gain",
    "Cooperation pays each player more than free riding",
    "Where a team of two or more experiments, its plan is worth at least as much as the symmetric "
    "equilibrium, and more if that does not start at full effort.",
    where=Team.has_contract,
    steps=["thm1.existence"],
    unproved="that the two plans then differ.",
)
def _(case: Team) -> Conditions:
    order = "team >= game" if case.equilibrium.tau else "team > game"
    yield holds(order, team=case.plan.value(1), game=case.equilibrium.value(1))


PAPER.whole(
    "thm4",
    "Paying a sole winner restores efficiency",
    "The share (39) lies strictly between 0 and `(gamma - 1)/gamma`, and makes the cooperative plan an "
    "equilibrium.",
    ["thm4.1", "thm4.2"],
    Erratum("The theorem needs a prior above pi_min, without which its share can exceed the whole of G."),
)
PAPER.whole(
    "thm4.corrected",
    "Above the cutoff, paying a sole winner restores efficiency",
    "For `prior > pi_min`, the share (39) lies strictly between 0 and `(gamma - 1)/gamma`, and makes the "
    "cooperative plan an equilibrium.",
    ["thm4.1.corrected", "thm4.2"],
)
PAPER.step(
    "eq39",
    "The sole winner's share",
    f"{_SHARE} = derived_share",
    assume="pi > 0",
    let={**derived("share", 39), "a": "alpha"},
)


@PAPER.check(
    "thm4.1",
    "The share respects limited liability",
    "In every period, the share (39) lies strictly between 0 and `(gamma - 1)/gamma`.",
    where=lambda case: case.n > 1 and case.prior > 0,
    erratum=Erratum("The bound needs a prior above pi_min: at a lower one the share (39) can even exceed 1."),
    witness=example("1.5", 2, "0.01"),
)
def _(case: Team) -> Conditions:
    yield holds(f"0 < {_SHARE} < (gamma - 1)/gamma", t=1, pi=case.prior, a=case.plan.action(1))


@PAPER.check(
    "thm4.1.corrected",
    "Above the cutoff, the share respects limited liability",
    "For `prior > pi_min`, the share (39) lies strictly between 0 and `(gamma - 1)/gamma` in every period, "
    "so a loser keeps more than `L`. Each payment goes to another player, so the budget balances.",
    where=Team.has_contract,
    steps=["prop1", "lemma1", "eq42", "eq43", "thm4.proof.bound"],
    unproved="the argument that joins the steps. Every action is positive, so its first-order condition puts "
    "O at or below H, which is at most G - L by Lemma 1.",
)
def _(case: Team) -> Conditions:
    contract = case.model.contract(case.prior)
    for t in (*full_periods(case.plan), *later_periods(case.plan)):
        yield from along(case.plan, f"0 < share = {_SHARE} < (gamma - 1)/gamma", [t], share=contract.share(t))
    yield from case.oracle.simulated(case.plan, case.random.getrandbits(32), contract.share)


@PAPER.check(
    "thm4.2",
    "The contract makes the cooperative plan an equilibrium",
    "For `prior > 0`, under the rule (39), "
    "the cooperative plan is each player's best response when the others follow it.",
    where=lambda case: case.n > 1 and case.prior > 0,
    steps=[
        "eq40",
        "eq37.on_path",
        "thm4.proof.reward",
        "thm4.proof.transfer",
        "thm4.proof.marginal",
        "thm4.proof.aligned",
        "convexity",
    ],
    unproved="the argument that joins the steps. Transfers vanish along the plan, so a player's H is the "
    "team's, and the team's first-order conditions are the player's. By concavity, transfers included, they "
    "make the plan a best response.",
)
def _(case: Team) -> Conditions:
    yield from first_order(case.plan, f"contract_marginal(a, a, pi, H_next, {_SHARE})")
    if case.has_contract():
        share = case.model.contract(case.prior).share
        yield from case.oracle.best_under_contract(case.plan, share, range(1, 2))


PAPER.step(
    "eq40",
    "The team's marginal value",
    "-ell + delta*pi*n*lam*exp(-n*lam*a)*H_next = derived_marginal",
    let=derived("marginal", 40),
)


@PAPER.check(
    "eq41",
    "The team's H recursion",
    f"Along the cooperative plan, `{_RECURSION}`.",
    erratum=Erratum(
        "The exponent in (41) needs alpha_{t+1}, as in (9), not alpha_t.", minor=True, transcription=True
    ),
    witness=example("0.75", 2, "0.5"),
)
def _(case: Team) -> Conditions:
    yield from along(case.plan, _RECURSION)


PAPER.step(
    "eq41.corrected",
    "The team's H recursion, with the next action in the exponent",
    "(gamma - 1 + a_next)*ell + delta*exp(-n*lam*a_next)*H_after = derived_H",
    let=derived("H", 41),
)

_LEAD = "((1 - exp(-lam*a))*exp(-lam*alpha) - exp(-lam*a)*(1 - exp(-lam*alpha)))"
_TRANSFER = f"(n - 1)*share*G*exp(-(n - 2)*lam*alpha)*{_LEAD}"

PAPER.step(
    "thm4.proof.reward",
    "The expected reward when only a sole winner is paid",
    "(1 - exp(-lam*a))*sum(Phi(k)*(1 + Phi(0)*(n - 1)*share)*G, k, 0, n - 1)"
    " + exp(-lam*a)*sum(Phi(k)*(1 - Phi(1)*share)*G, k, 0, n - 1) - exp(-lam*(a + (n - 1)*alpha))*G"
    " = (1 - exp(-lam*a))*exp(-(n - 1)*lam*alpha)*(n - 1)*share*G"
    f" - exp(-lam*a)*(n - 1)*(1 - exp(-lam*alpha))*exp(-(n - 2)*lam*alpha)*share*G + {SOMEBODY}*G"
    f" = {_TRANSFER} + {SOMEBODY}*G",
    assume=PLAYERS,
    let=PHI,
)
PAPER.step(
    "thm4.proof.transfer",
    "The expected transfer is zero at the others' action, and rises with own effort",
    "transfer(a) = derived_transfer and transfer(alpha) = 0"
    " and transfer'(a) = (n - 1)*share*G*exp(-(n - 2)*lam*alpha)*lam*exp(-lam*a)",
    let={"transfer(a)": _TRANSFER, "derived_transfer": lambda: discrete.sole_winner_transfer},
)
PAPER.step(
    "thm4.proof.marginal",
    "A player's marginal value under the contract",
    "contract_marginal(a, alpha, pi, H_next, share)"
    " = -ell + delta*pi*lam*exp(-lam*(a + (n - 1)*alpha))*H_next"
    " + delta*pi*(n - 1)*exp(-(n - 2)*lam*alpha)*lam*exp(-lam*a)*share*G",
)
PAPER.step(
    "thm4.proof.concave",
    "The contract keeps a player's value concave in the action",
    "diff(contract_marginal(a, alpha, pi, H_next, share), a) < 0",
    assume=["pi > 0", "H_next > 0", "share >= 0"],
)
PAPER.step(
    "eq42",
    "O is the H at which the team is indifferent",
    f"{_O} = derived_O and team_marginal(a, pi, H_next) = ell*(H_next/derived_O - 1)",
    assume="pi > 0",
    let=derived("O", 42),
)
PAPER.step(
    "eq43",
    "The share in terms of O is the share (39)",
    f"exp(-lam*a)*O_next/G = derived_share = {_SHARE}",
    assume="pi > 0",
    let={**derived("share", 43), "O_next": _O, "a": "alpha"},
)
PAPER.step(
    "thm4.proof.no_deviation",
    "With that share, a player does not want to work less",
    "contract_marginal(a, a, pi, H_next, share)"
    " = -ell + delta*pi*lam*exp(-lam*n*a)*H_next + delta*pi*(n - 1)*exp(-(n - 1)*lam*a)*lam*share*G"
    " >= -ell + delta*pi*lam*exp(-lam*n*a)*O_next + delta*pi*(n - 1)*exp(-(n - 1)*lam*a)*lam*share*G = 0",
    assume=["pi > 0", "H_next >= O_next"],
    let=_RULE,
)
PAPER.step(
    "thm4.proof.aligned",
    "With that share, a player's marginal value is the team's over n",
    "contract_marginal(a, a, pi, H_next, share) = team_marginal(a, pi, H_next)/n",
    assume="pi > 0",
    let=_RULE,
)
PAPER.step(
    "thm4.proof.bound",
    "A loser keeps more than the safe arm is worth",
    "0 < share < (G - L)/G = (gamma - 1)/gamma",
    assume=["pi > 0", "a > 0", "O_next <= G - L"],
    let=_RULE,
)


@PAPER.check(
    "contract.per_pair",
    "Paying every winner restores efficiency too",
    f"For `prior > pi_min`, if each loser pays each winner the share `{_PAIR_SHARE}`, "
    "the cooperative plan is an equilibrium.",
    where=Team.has_contract,
    steps=["eq40", "eq37.on_path", "contract.per_pair.transfer", "contract.per_pair.aligned", "convexity"],
    unproved="the argument that joins the steps. As for Theorem 4: the team's first-order conditions are the "
    "player's, and by concavity they suffice.",
)
def _(case: Team) -> Conditions:
    contract = case.model.contract(case.prior, rule="per_pair")
    yield from along(case.plan, f"share = {_PAIR_SHARE}", [2], share=contract.share(2))
    yield from case.oracle.best_under_contract(case.plan, contract.share, range(1, case.n))


_PER_PAIR: Definitions = {"transfer(a, share)": lambda: discrete.per_pair_transfer}

PAPER.step(
    "contract.per_pair.transfer",
    "The expected transfer when every winner is paid",
    "(1 - exp(-lam*a))*sum(Phi(k)*(n - 1 - k)*share*G, k, 0, n - 1)"
    " - exp(-lam*a)*sum(Phi(k)*k*share*G, k, 0, n - 1) = transfer(a, share) and transfer(alpha, share) = 0",
    assume=PLAYERS,
    let={**PHI, **_PER_PAIR},
)
PAPER.step(
    "contract.per_pair.aligned",
    "With the second rule, a player's marginal value is the team's over n",
    "player_marginal(alpha, (n - 1)*alpha, pi, H_next) + delta*pi*slope(alpha, pair_share(alpha))"
    " = team_marginal(alpha, pi, H_next)/n and pair_share(alpha) = derived_share",
    assume="pi > 0",
    let={
        **_PER_PAIR,
        "slope(a, paid)": "diff(transfer(a, paid), a)",
        "pair_share(a)": _PAIR_SHARE,
        "derived_share": lambda: discrete.per_pair_share,
    },
)


@PAPER.check(
    "fig4",
    "Figure 4: the share rises toward its cap",
    "The sole winner's share rises in each of 40 periods, to within 1/1000 of `(gamma - 1)/gamma`. "
    "The caption gives no `gamma`; this takes 2.",
    at=[example("0.15", 10, "0.999")],
    steps=["fig4.limit"],
)
def _(case: Team) -> Conditions:
    contract = case.model.contract(case.prior)
    shares = [contract.share(t) for t in range(1, 41)]
    for share, share_next in pairwise(shares):
        yield holds("share < share_next < (gamma - 1)/gamma", share=share, share_next=share_next)
    yield holds("share > (gamma - 1)/gamma - 1/1000", share=shares[-1])


PAPER.step(
    "fig4.limit",
    "At the limiting state the share is its cap",
    "share(0, pi_min) = (gamma - 1)/gamma",
    let={"share(a, pi)": _SHARE},
)
