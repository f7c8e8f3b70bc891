"""What the proofs of Theorems 1, 3(iii) and 4(2) leave out: why first-order conditions are enough.

Let x_t be exp(-lam times own effort up to t), so that the action is log(x_{t-1}/x_t)/lam and its bounds are
linear in x. Then the payoff is concave in x. The team's problem is a player's, with lam n for lam.
"""

from proofs_check.claims.conditions import Conditions, holds
from proofs_check.claims.scope import Definitions
from proofs_check.papers.hz.case import Team
from proofs_check.papers.hz.notation import PAPER
from symbolic import discrete

_SURVIVAL = ["x_before > 0", "x > 0"]
_EFFORT = "log(x_before/x)/lam"


@PAPER.check(
    "convexity",
    "First-order conditions characterise the one best plan",
    "A player's payoff, with or without either contract, is strictly concave in the chances `x` of no own "
    "success so far. So a plan is a best response, and the only one, "
    "exactly if it meets each period's first-order condition.",
    steps=[f"convexity.{step}" for step in ("by_type", "good_arm", "bad_arm", "sole_winner", "per_pair")],
    rule="The payoff is a constant plus linear transfers less a sum of convex costs, one of them strictly "
    "convex where two plans first differ, and the constraints are linear. So the Karush-Kuhn-Tucker "
    "conditions suffice against any change of finitely many actions, and by discounting against all.",
)
def _(case: Team) -> Conditions:
    x1, x2, y1, y2 = (case.chance() for _ in range(4))
    if (x1, x2) != (y1, y2):
        midpoint = "two_periods((x1 + y1)/2, (x2 + y2)/2) > (two_periods(x1, x2) + two_periods(y1, y2))/2"
        yield holds(midpoint, x1=x1, x2=x2, y1=y1, y2=y2)
    yield from case.oracle.best_response(case.equilibrium)


PAPER.step(
    "convexity.by_type",
    "The shortfall from G is the cost h, paid while a good arm stays hidden and for ever on a bad one",
    "G - player_value(a, others, pi, G - later*H_next - (1 - later)*C_next)"
    " = pi*(h(a) + delta*exp(-lam*a)*exp(-lam*others)*H_next) + (1 - pi)*(h(a) + delta*C_next)",
    let={"later": "player_posterior(pi, a, others)"},
)
PAPER.step(
    "convexity.good_arm",
    "With a good arm, each period's cost has a positive semidefinite Hessian",
    "diff(cost, x, 2) > 0 and diff(cost, x_before, 2)*diff(cost, x, 2) = diff(diff(cost, x), x_before)^2",
    assume=_SURVIVAL,
    let={"cost": f"x_before*h({_EFFORT})"},
)
PAPER.step(
    "convexity.bad_arm",
    "With a bad arm, each x enters two costs, separately from the others and convexly",
    "diff(costs, x, 2) > 0 and diff(diff(costs, x), x_before) = 0 = diff(diff(costs, x), x_after)",
    assume=[*_SURVIVAL, "x_after > 0"],
    let={"costs": f"h({_EFFORT}) + delta*h(log(x/x_after)/lam)"},
)

_TRANSFERS: dict[str, Definitions] = {
    "sole_winner": {"transfer(a)": lambda: discrete.sole_winner_transfer},
    "per_pair": {"transfer(a)": lambda: discrete.per_pair_transfer},
}

for _rule, _transfer in _TRANSFERS.items():
    PAPER.step(
        f"convexity.{_rule}",
        f"Expected transfers under the {_rule.replace('_', '-')} rule are linear",
        "diff(paid, x, 2) = diff(paid, x_before, 2) = diff(diff(paid, x), x_before) = 0",
        assume=_SURVIVAL,
        let={**_transfer, "paid": f"x_before*transfer({_EFFORT})"},
    )
