"""Section 4, up to Theorem 3: the game with hidden actions."""

from proofs_check.claims.conditions import Conditions
from proofs_check.claims.paper import Erratum
from proofs_check.claims.scope import Definitions
from proofs_check.papers.hz.case import Team, along, first_order
from proofs_check.papers.hz.notation import ASSUMPTION_1, PAPER, SYMMETRIC_MARGINAL, derived, derived_terms
from symbolic import discrete

_SUCCESS = {"derived_chance": lambda: discrete.player.success}

PAPER.step(
    "game.success",
    "The chance that some player succeeds",
    "1 - exp(lam*(a + others)) = derived_chance",
    let=_SUCCESS,
    erratum=Erratum(
        "The exponents in Section 4's first two probabilities lack their minus sign.", minor=True
    ),
)
PAPER.step(
    "game.success.corrected",
    "The chance that some player succeeds, with the sign restored",
    "0 <= 1 - exp(-lam*(a + others)) = 1 - exp(-lam*a)*exp(-lam*others) = derived_chance < 1",
    let=_SUCCESS,
)
PAPER.step(
    "eq25",
    "The common belief follows total effort",
    "pi*exp(-lam*K)/(1 - pi*(1 - exp(-lam*K))) = derived_belief",
    let={**derived("belief", 25), "K": "a + others"},
)


@PAPER.check(
    "eq26",
    "The sum is a player's expected payoff",
    "The sum (26) is a player's expected payoff from the profile.",
    where=lambda case: case.n > 1 and case.oracle.path(case.equilibrium) is not None,
    steps=["eq26.terms", "eq25", "eq2.by_type"],
    rule="By the induction that gives (2), with each period's own chance of a breakthrough for F.",
)
def _(case: Team) -> Conditions:
    yield from case.oracle.simulated(case.equilibrium, case.random.getrandbits(32))


PAPER.step(
    "eq26.terms",
    "The first terms of a player's payoff are the derived ones",
    "sum(delta^(t - 1)*product(1 - belief(s - 1)*(1 - exp(-lam*K(s))), s, 1, t - 1)"
    "*((1 - action(t))*ell + delta*belief(t - 1)*(1 - exp(-lam*K(t)))*G), t, 1, 3) = derived_payoff",
    let={**derived_terms("payoff", 26), "K(t)": "action(t) + rivals(t)"},
)


@PAPER.check(
    "eq27",
    "No one-period deviation pays in an equilibrium",
    "In an equilibrium, each action maximises the player's value, with the belief updated at that action.",
    where=lambda case: case.n > 1,
    steps=["eq26.terms", "eq2.by_type", "eq29.corrected"],
    rule="A best response maximises (26), "
    "so no change to one action can raise it (the principle of optimality).",
)
def _(case: Team) -> Conditions:
    yield from along(case.equilibrium, "v = player_value(a, (n - 1)*a, pi, v_next)")
    yield from first_order(case.equilibrium, SYMMETRIC_MARGINAL)
    yield from case.oracle.best_response(case.equilibrium)


_FLOW = "(1 - a)*ell + delta*pi*(1 - exp(-lam*(a + others)))*G"
_FIXED_PLAN: Definitions = {
    "later(pi)": "G - pi*H_next - (1 - pi)*C_next/delta",
    "derived_value": lambda: discrete.player.frozen_value,
}

PAPER.step(
    "eq28",
    "A player's flow counts everybody's chance of success",
    f"{_FLOW} = derived_flow",
    let={**derived("flow", 28), "v_next": "0"},
)
PAPER.step(
    "eq29",
    "A deviator's later payoff is taken at the common belief",
    f"{_FLOW} + delta*(1 - pi*(1 - exp(-lam*(a + others))))*later(player_posterior(pi, planned, others))"
    " = derived_value",
    assume=[ASSUMPTION_1, "0 <= planned <= 1", "others <= 1", "0 < H_next < G - L < C_next/delta"],
    let=_FIXED_PLAN,
    erratum=Erratum(
        "The text takes eta_t as the common belief, which ignores deviations; (29) needs the deviator's own, "
        "as (30) assumes.",
        minor=True,
    ),
)
PAPER.step(
    "eq29.corrected",
    "A deviator's later payoff is taken at the deviator's own belief",
    f"{_FLOW} + delta*(1 - pi*(1 - exp(-lam*(a + others))))*later(player_posterior(pi, a, others))"
    " = derived_value",
    let=_FIXED_PLAN,
)
PAPER.step(
    "eq29.exponent",
    "The chance of a failure counts one rival's effort",
    f"{_FLOW} + delta*(1 - pi*(1 - exp(-lam*(a + kappa))))*v_next = derived_value",
    assume=[ASSUMPTION_1, "0 <= kappa <= 1", "n >= 2", "L <= v_next <= G"],
    let={**derived("value", 29), "others": "(n - 1)*kappa"},
    erratum=Erratum(
        "The exponent in (29) has the rivals' separate efforts kappa_{-i,t} where it needs their sum "
        "K_{-i,t}.",
        minor=True,
        transcription=True,
    ),
)
PAPER.step(
    "eq29.exponent.corrected",
    "The chance of a failure counts all the rivals' efforts",
    f"{_FLOW} + delta*(1 - pi*(1 - exp(-lam*(a + others))))*v_next = derived_value",
    let=derived("value", 29),
)
PAPER.step(
    "game.cutoff",
    "A player's cutoff is n times the team's",
    "eta_min = (1 - delta)/(delta*lam*(gamma - 1)) = n*pi_min",
)
PAPER.step(
    "eq30",
    "A player's marginal value",
    "-ell + delta*pi*lam*exp(-lam*(a + others))*H_next = derived_marginal"
    " = diff(player_value(a, others, pi, later(player_posterior(pi, a, others))), a)",
    let={**_FIXED_PLAN, **derived("marginal", 30)},
)
PAPER.step(
    "eq31",
    "A player's H rises with own effort and falls with total effort",
    "(gamma - 1 + a_next)*ell + delta*exp(-lam*(a_next + others_next))*H_after = derived_H"
    " = G - player_value(a_next, others_next, 1, G - H_after)",
    let=derived("H", 31),
)
