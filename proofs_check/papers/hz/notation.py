"""The paper's standing assumptions, and the names that its claims use.

A formula speaks of one period t, as in `symbolic.discrete`: `a` is the action in t and `pi` the belief at its
start (the paper's pi_{t-1} or eta_{t-1}); `_next` marks t + 1 and `_after` t + 2. `others` is K_{-i,t}.
A name that starts with `derived_`, `team_` or `player_` comes from `symbolic.discrete`.
"""

from sympy import oo

from proofs_check.claims.paper import Paper
from proofs_check.claims.scope import Definitions
from proofs_check.papers.hz.case import Team
from proofs_check.papers.hz.regimes import sample
from symbolic import discrete

ASSUMPTION_1 = "delta*lam*(gamma - 1) > 1 - delta"
SCENARIO_1 = "delta*exp(-lam*n)*(1 + lam*n*gamma) < 1"
SCENARIO_2 = "delta*exp(-lam*n)*(1 + lam*n*gamma) >= 1"
LEARNING = "pi_min < 1 and pi_min < prior < 1"  # the first part follows, but spares the prover a search
SYMMETRIC_MARGINAL = "player_marginal(a, (n - 1)*a, pi, H_next)"
ANY_F = "0 <= F(a) < 1"

_STANDING = (
    "0 < delta < 1",
    "gamma > 1",
    "lam > 0",
    "ell > 0",
    "n integer",
    "n >= 1",
    "0 <= prior <= 1",
    "0 <= pi <= 1",
    "0 < pi_next <= 1",
    "0 <= a <= 1",
    "0 <= a_next <= 1",
    "0 <= alpha <= 1",
    "others >= 0",
    "others_next >= 0",
    "F function",
    "action function",
    "belief function",
    "rivals function",
)

_PRINTED: Definitions = {
    "theta": "lam*n",
    "L": "ell/(1 - delta)",
    "G": "gamma*L",
    "h(a)": "(gamma - 1 + a)*ell",
    "odds(pi)": "pi/(1 - pi)",
}

# With no prefix, a formula holds for any F; `team_` is for the representative agent, `player_` for the game.
_DERIVED: Definitions = {
    "posterior(pi, a)": lambda: discrete.general.posterior,
    "value(a, pi, v_next)": lambda: discrete.general.bellman.rhs,
    "loss(a, H_next)": lambda: discrete.general.loss,
    "team_posterior(pi, a)": lambda: discrete.team.posterior,
    "team_value(a, pi, v_next)": lambda: discrete.team.bellman.rhs,
    "team_loss(a, H_next)": lambda: discrete.team.loss,
    "team_marginal(a, pi, H_next)": lambda: discrete.team.marginal_value,
    "player_posterior(pi, a, others)": lambda: discrete.player.posterior,
    "player_value(a, others, pi, v_next)": lambda: discrete.player.bellman.rhs,
    "player_loss(a, others, H_next)": lambda: discrete.player.loss,
    "player_marginal(a, others, pi, H_next)": lambda: discrete.player.marginal_value,
    "contract_marginal(a, alpha, pi, H_next, share)": lambda: discrete.contract_marginal_value,
    "pi_min": lambda: discrete.pi_min,
    "eta_min": lambda: discrete.eta_min,
    "pi_bar": lambda: discrete.pi_bar,
    "total_effort": lambda: discrete.total_effort,
    "A(theta)": lambda: discrete.total_effort.subs(discrete.lam, discrete.theta / discrete.n),
    "phi(a_next, pi_next)": lambda: discrete.phi,
    "xi(a_next, pi_next)": lambda: discrete.xi,
    "forward_action(a, pi_next)": lambda: discrete.forward_action,
    "reward_with_falling_shares(a)": lambda: discrete.reward.replace(
        discrete.vartheta, lambda winners: discrete.share / (winners + 1)
    ),
    # A lone player's payoff, in terms of the chances of no success after each of two periods.
    "two_periods(x1, x2)": "player_value(-log(x1)/lam, 0, prior,"
    " player_value(log(x1/x2)/lam, 0, player_posterior(prior, -log(x1)/lam, 0), L))",
}

PAPER = Paper(
    "hz",
    "Hu and Zou, draft of 27 January 2025",
    assume=_STANDING,
    let={**_PRINTED, **_DERIVED},
    parameters=("delta", "gamma", "lam", "n", "ell", "prior"),
    sample=sample,
    case=Team,
)


def derived(quantity: str, number: int) -> Definitions:
    """Names the right side of a derived equation, as in `derived_belief`."""
    return {f"derived_{quantity}": lambda: discrete.equation(number).rhs}


def derived_terms(quantity: str, number: int) -> Definitions:
    """The same, with its series cut after three terms."""
    return {f"derived_{quantity}": lambda: discrete.equation(number).rhs.subs({oo: 3, discrete.T: 3}).doit()}


def derived_condition(number: int) -> Definitions:
    """Names the left side of a derived relation, less its right side, `derived_condition`."""
    return {"derived_condition": lambda: discrete.equation(number).lhs - discrete.equation(number).rhs}
