"""Appendix A: the ODE of each action profile, and its solutions."""

from typing import Any

from proofs_check.papers.dks.paper import PAPER, derived_for_both, for_both
from symbolic import continuous

_PAYOFFS = ["v1 function", "v2 function"]


def _residual(number: int, player: int = 1) -> Any:
    """The derived ODE, with everything on the left."""
    ode = continuous.equation(number, player)
    return ode.lhs - ode.rhs


PAPER.step(
    "eq8",
    "The planner's ODE where both work",
    "lambda*p*(1 - p)*v'(p) + (r + lambda*p)*v(p) - (r + lambda)*p*g = derived",
    assume="v function",
    let={"derived": lambda: _residual(8)},
)
PAPER.step(
    "eq8.bellman",
    "That ODE is the Bellman equation with both at work",
    "r*(w - (2*s + B_1(p, w, m) - c_1(p) + B_2(p, w, m) - c_2(p)))"
    " = lambda*p*(1 - p)*m + (r + lambda*p)*w - (r + lambda)*p*g",
)
PAPER.step(
    "eq8.solution",
    "The planner's value where both work",
    "lambda*p*(1 - p)*v'(p) + (r + lambda*p)*v(p) = (r + lambda)*p*g",
    let={"v(p)": "g*p + C*u_0(p)"},
)
PAPER.step(
    "eq9",
    "The planner's ODE where player 1 works alone",
    "p*(1 - p)*v'(p) + (r + p)*v(p) - (r*(s + p*g_1) + p*g) = derived",
    assume="v function",
    let={"derived": lambda: _residual(9)},
)
PAPER.step(
    "eq9.solution",
    "The planner's value where player 1 works alone",
    "p*(1 - p)*v'(p) + (r + p)*v(p) = r*(s + p*g_1) + p*g",
    let={"v(p)": "s + ((g + r*g_1)/(1 + r) - s/(1 + r))*p + C*u_1(p)"},
)

PAPER.step(
    "eq10",
    "A player's ODE where both work",
    for_both("lambda*p*(1 - p)*v{i}'(p) + (r + lambda*p)*v{i}(p) - (r + lambda)*p*g_{i} = derived_{i}"),
    assume=_PAYOFFS,
    let=derived_for_both(lambda i: _residual(10, i)),
)
PAPER.step(
    "eq11",
    "A player's payoff where both work",
    for_both(
        "g_{i}*p + C*u_0(p) = derived_{i} and diff(g_{i}*p + C*u_0(p), p) = both_{i}(p, g_{i}*p + C*u_0(p))"
    ),
    let=derived_for_both(lambda i: continuous.equation(11, i).rhs),
)
PAPER.step(
    "eq12",
    "The ODE of a player who works alone",
    for_both(
        "lambda_{i}*p*(1 - p)*v{i}'(p) + (r + lambda_{i}*p)*v{i}(p) - (r + lambda_{i})*p*g_{i} = derived_{i}"
    ),
    assume=_PAYOFFS,
    let=derived_for_both(lambda i: _residual(12, i)),
)
PAPER.step(
    "eq13",
    "The payoff of a player who works alone",
    for_both(
        "g_{i}*p + C*u_{i}(p) = derived_{i}"
        " and diff(g_{i}*p + C*u_{i}(p), p) = alone_{i}(p, g_{i}*p + C*u_{i}(p))"
    ),
    let=derived_for_both(lambda i: continuous.equation(13, i).rhs),
)
PAPER.step(
    "eq14",
    "The ODE of a free rider",
    for_both(
        "lambda_{i}*p*(1 - p)*v{j}'(p) + (r + lambda_{i}*p)*v{j}(p) - (r*s + lambda_{i}*p*g_{j})"
        " = derived_{i}"
    ),
    assume=_PAYOFFS,
    let=derived_for_both(lambda i: _residual(14, i)),
)
PAPER.step(
    "eq15",
    "The payoff of a free rider",
    for_both("v_{j}(p) = derived_{i} and v_{j}'(p) = free_{j}(p, v_{j}(p))"),
    let={
        "v_1(p)": "s + lambda_2/(lambda_2 + r)*(g_1 - s)*p + C*u_2(p)",
        "v_2(p)": "s + lambda_1/(lambda_1 + r)*(g_2 - s)*p + C*u_1(p)",
        **derived_for_both(lambda i: continuous.equation(15, i).rhs),
    },
)
PAPER.step(
    "odes",
    "The slopes that the proofs use are those of the Bellman equation",
    for_both(
        "w = g_{i}*p + lambda*b_{i}(p, w, both_{i}(p, w))"
        " and w = g_{i}*p + lambda_{i}*b_{i}(p, w, alone_{i}(p, w))"
        " and w = s + lambda_{j}*b_{i}(p, w, free_{i}(p, w))"
    ),
)
