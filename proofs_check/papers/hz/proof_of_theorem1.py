"""The appendix's proof of Theorem 1: equations (52) to (62)."""

from fractions import Fraction

from proofs_check.claims.conditions import Conditions, holds
from proofs_check.claims.scope import Definitions
from proofs_check.papers.hz.case import DEADLINE, Team, along
from proofs_check.papers.hz.notation import PAPER, SCENARIO_1, SCENARIO_2, derived, derived_condition
from proofs_check.papers.hz.regimes import example
from symbolic import discrete

_EARLIER_BELIEF = "pi_next/(pi_next + exp(-theta*a)*(1 - pi_next))"
_REDUCED = "-ell + delta*pi*theta*exp(-theta*a)*((gamma - 1 + a_next) + 1/(pi_next*theta))*ell"
_M: Definitions = {"M(a, a_next)": "exp(-theta*a)*(1 + theta*(gamma - 1 + a_next)) - 1"}
_NEXT_IS_INTERIOR: Definitions = {
    "H_after": "ell/(delta*pi_next*theta*exp(-theta*a_next))",
    "H_next": "team_loss(a_next, H_after)",
}
_BY_BAYES: Definitions = {**_NEXT_IS_INTERIOR, **_M, "pi_next": "team_posterior(pi, a)"}
_FULL_EFFORT_PAYS = ["pi > 0", "team_marginal(1, pi, H_next) >= 0"]

PAPER.step(
    "eq52",
    "Bayes' rule run backward",
    f"{_EARLIER_BELIEF} = derived_belief and team_posterior(derived_belief, a) = pi_next",
    let=derived("belief", 52),
)
PAPER.step(
    "eq53",
    "The last action before a deadline",
    "1/theta*log(pi/pi_min) = 1/theta*log(1 + epsilon) = derived_action"
    " and team_marginal(derived_action, pi, G - L) = 0",
    assume="epsilon > 0",
    let={**derived("action", 53), "pi": "(1 + epsilon)*pi_min"},
)
PAPER.step(
    "thm1.proof.last_period",
    "The value and H in the last period",
    "team_value(a, pi, L) = (1 - a)*ell + delta*pi*(1 - exp(-theta*a))*(G - L) + delta*L"
    " and team_loss(a, G - L) = (gamma - 1 + a)*ell + delta*exp(-theta*a)*(G - L)",
)
PAPER.step(
    "eq54",
    "An interior action reveals the later H",
    "H_after = ell/(delta*pi_next*theta*exp(-theta*a_next)) = derived_H",
    assume="team_marginal(a_next, pi_next, H_after) = 0",
    let=derived("H", 54),
)
PAPER.step(
    "thm1.proof.two_periods",
    "The marginal value, with H expanded once",
    "team_marginal(a, pi, team_loss(a_next, H_after))"
    " = -ell + delta*pi*theta*exp(-theta*a)*((gamma - 1 + a_next)*ell + delta*exp(-theta*a_next)*H_after)",
)
PAPER.step(
    "eq55",
    "Before an interior action, the marginal value needs no H",
    f"team_marginal(a, pi, H_next) = {_REDUCED} = derived_marginal",
    let={**derived("marginal", 55), **_NEXT_IS_INTERIOR},
)
PAPER.step(
    "eq56",
    "By Bayes' rule, that marginal value is linear in the belief",
    "team_marginal(a, pi, H_next) = (delta*pi*M(a, a_next) - (1 - delta))*ell",
    assume="pi > 0",
    let=_BY_BAYES,
)
PAPER.step(
    "eq57",
    "M is the weight of the belief, and rises with the next action",
    "M(a, a_next) = derived_M and diff(M(a, a_next), a_next) > 0",
    let={**derived("M", 57), **_M},
)
PAPER.step(
    "eq58",
    "Full effort before an interior action needs a high belief",
    "0 <= (delta*pi*M(1, a_next) - (1 - delta))*ell <= (delta*pi*M(1, 1) - (1 - delta))*ell"
    " and delta*pi*M(1, 1) = delta*pi*(exp(-theta)*(1 + theta*gamma) - 1) >= 1 - delta"
    " and delta*pi*M(1, 1) - (1 - delta) = derived_condition",
    assume=_FULL_EFFORT_PAYS,
    let={**derived_condition(58), **_BY_BAYES, "a": "1"},
)
PAPER.step(
    "eq58.scenario_1",
    "In Scenario I no belief is that high",
    "delta*pi*(exp(-theta)*(1 + theta*gamma) - 1) < 1 - delta",
    assume=SCENARIO_1,
)
PAPER.step(
    "eq59",
    "Two interior actions in a row make this marginal value vanish",
    f"{_REDUCED} = derived_condition = team_marginal(a, pi, H_next)",
    let={**derived_condition(59), **_NEXT_IS_INTERIOR},
)
PAPER.step(
    "eq60",
    "That condition holds exactly at one earlier action",
    f"{_REDUCED} = ell*pi*(exp(theta*(derived_action - a)) - 1)"
    " and 1/theta*log(1 + delta*theta*(gamma - 1 + a_next) - (1 - delta)/pi_next) = derived_action",
    assume="pi_next >= pi_min",
    let={**derived("action", 60), "pi": _EARLIER_BELIEF},
)
PAPER.step(
    "thm1.proof.recursion",
    "The value and H in an earlier period",
    "team_value(a, pi, v_next) = (1 - a)*ell + delta*pi*(1 - exp(-theta*a))*(G - v_next) + delta*v_next"
    " and team_loss(a, H_next) = (gamma - 1 + a)*ell + delta*exp(-theta*a)*H_next",
)
PAPER.step(
    "thm1.proof.resting",
    "Resting changes neither the belief nor the value L",
    "team_posterior(pi, 0) = pi and team_value(0, pi, L) = L",
)
PAPER.step(
    "thm1.proof.fixed_point",
    "The backward map stays at the cutoff if it starts there",
    "phi(0, pi_min) = 0 and xi(0, pi_min) = pi_min",
)


@PAPER.check(
    "thm1.proof.limit",
    "As the deadline recedes, its plan tends to the optimal one",
    "In Steps 1 and 4, a long deadline's last action is interior and `epsilon` tends to 0. The proof cites "
    "Proposition 2(i) for this, and means 2(ii).",
    at=[example("1.5", 1, "0.95"), example("0.5", 1, "0.95")],
    steps=["prop2.ii", "eq53"],
    unproved="that Proposition 2(ii), which is about a plan with no deadline, carries over to these.",
)
def _(case: Team) -> Conditions:
    for deadline, gap in (20, Fraction(1, 10)), (200, Fraction(1, 10**20)):
        plan = case.model.cooperative(case.prior, deadline=deadline)
        last = "0 < a = 1/theta*log(pi/pi_min) < 1 and pi < (1 + gap)*pi_min"
        yield from along(plan, last, [deadline], gap=gap)
        yield from along(plan, "abs(a - optimal) < gap", [6], optimal=case.plan.action(6), gap=gap)


@PAPER.check(
    "eq61",
    "A distant deadline costs little",
    "A deadline after T periods lowers the optimal value by between 0 and `delta^(T + 1)*(G - L)`.",
    steps=["eq61.bound", "eq4.range.corrected"],
    unproved="the argument that joins the steps. A deadline only removes plans. Stopping the optimal plan "
    "after T periods is feasible, and loses at most its discounted gain over L from then on.",
)
def _(case: Team) -> Conditions:
    values = {"free": case.plan.value(1), "bound": case.deadline_plan.value(1)}
    yield holds("bound <= free <= bound + delta^(T + 1)*(G - L)", T=DEADLINE, **values)
    yield from case.oracle.deadline(case.deadline_plan, DEADLINE)


PAPER.step(
    "eq61.bound",
    "No period's value exceeds L by more than delta (G - L)",
    "delta^T*(team_value(a, pi, v_next) - L) <= delta^(T + 1)*(G - L) = derived_bound",
    assume=["T integer", "T >= 1", "v_next <= G"],
    let=derived("bound", 61),
)
PAPER.step(
    "thm1.proof.pi_bar",
    "In Scenario II, full effort before an interior action needs a belief of at least pi-bar",
    "pi >= (1 - delta)/(delta*(exp(-theta)*(1 + theta*gamma) - 1)) = derived_bound",
    assume=[SCENARIO_2, *_FULL_EFFORT_PAYS],
    let={**_BY_BAYES, "a": "1", "derived_bound": lambda: discrete.pi_bar},
)


@PAPER.check(
    "thm1.proof.pi_bar.no_switch",
    "Full effort can end well above pi-bar",
    "The proof uses `pi_bar` as a bound. It is not the switching belief: in Figure 2's right panel, "
    "an interior action is taken above it.",
    at=[example("0.5", 1, "0.95")],
)
def _(case: Team) -> Conditions:
    yield from along(case.plan, "a < 1 and pi > pi_bar", [int(case.plan.tau) + 1])


PAPER.step(
    "eq62",
    "Full effort bounds the later H from below",
    "H_after >= ell/(delta*pi_next*theta*exp(-theta)) = derived_bound",
    assume="team_marginal(1, pi_next, H_after) >= 0",
    let=derived("bound", 62),
)
PAPER.step(
    "thm1.proof.corner",
    "Above pi-bar, full effort is preceded by full effort",
    # The paper displays this at a = 1. It is needed at the planned action, on which the next belief depends.
    "team_marginal(a, pi, team_loss(1, H_after)) >= (delta*pi*M(a, 1) - (1 - delta))*ell"
    " >= (delta*pi*M(1, 1) - (1 - delta))*ell"
    " = (delta*pi*(exp(-theta)*(1 + theta*gamma) - 1) - (1 - delta))*ell > 0",
    assume=[SCENARIO_2, "pi > pi_bar", "H_after >= ell/(delta*team_posterior(pi, a)*theta*exp(-theta))"],
    let=_M,
)
