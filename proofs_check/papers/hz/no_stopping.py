"""Section 3.1, up to Proposition 1: the cutoff, the two scenarios, and why experiments never stop."""

from proofs_check.claims.conditions import Conditions, holds
from proofs_check.papers.hz.case import Team, along
from proofs_check.papers.hz.notation import (
    ASSUMPTION_1,
    PAPER,
    SCENARIO_1,
    SCENARIO_2,
    derived,
    derived_condition,
)
from proofs_check.papers.hz.regimes import example
from symbolic import discrete

_CERTAIN = {
    "v_star": "G - (gamma - 1 + a)*ell/(1 - delta*exp(-theta*a))",
    "M(a)": "delta*exp(-theta*a)*(theta*(gamma - 1 + a) + 1) - 1",
}

PAPER.step(
    "assumption1",
    "Assumption 1 makes a known good arm worth trying",
    "team_marginal(0, 1, G - L) > 0",
    assume=ASSUMPTION_1,
)


@PAPER.check(
    "assumption1.not_necessary",
    "A team can experiment although Assumption 1 fails",
    "Assumption 1 is sufficient, not necessary: the team's own condition is "
    "`delta*lam*n*(gamma - 1) > 1 - delta`.",
    at=[example("0.1", 10, "0.5")],
)
def _(case: Team) -> Conditions:
    yield holds("delta*lam*(gamma - 1) < 1 - delta < delta*lam*n*(gamma - 1)")
    yield from along(case.plan, "a > 0 and v > L")
    yield from case.oracle.optimal(case.plan)


PAPER.step(
    "eq10",
    "The team's cutoff is a proper belief",
    "0 < (1 - delta)/(delta*lam*n*(gamma - 1)) = derived_cutoff < 1",
    assume=ASSUMPTION_1,
    let=derived("cutoff", 10),
)
PAPER.step(
    "eq10.indifference",
    "At the cutoff a first moment of effort just pays",
    "team_marginal(0, pi_min, G - L) = -ell + delta*pi_min*lam*n*(G - L) = 0",
)


@PAPER.check(
    "eq10.cutoff",
    "The team works exactly above the cutoff",
    "An optimal plan has `a > 0` if and only if `pi > pi_min`.",
    steps=["lemma1", "eq3", "eq10.cutoff.below", "eq10.cutoff.above"],
    unproved="the argument that joins the steps. At or below the cutoff, no positive action meets the "
    "first-order condition. Resting leaves the belief unchanged, so if it is optimal once it is optimal for "
    "ever, which above the cutoff it is not.",
)
def _(case: Team) -> Conditions:
    yield from along(case.plan, "a > 0" if case.prior > case.pi_min else "a = 0", [1])
    yield holds("cutoff = pi_min", cutoff=case.model.pi_min)
    yield from case.oracle.optimal(case.plan)


PAPER.step(
    "eq10.cutoff.below",
    "At or below the cutoff, any effort is too much",
    "team_marginal(a, pi, H_next) <= team_marginal(a, pi, G - L) <= ell*(exp(-theta*a) - 1) < 0",
    assume=["pi <= pi_min", "a > 0", "0 < H_next <= G - L"],
)
PAPER.step(
    "eq10.cutoff.above",
    "Above the cutoff, resting for ever can be improved on",
    "team_marginal(0, pi, G - L) > 0",
    assume="pi > pi_min",
)

_FULL_EFFORT = "team_marginal(1, 1, h(1)/(1 - delta*exp(-theta)))"

PAPER.step(
    "eq11",
    "In Scenario I even a known good arm gets less than full effort",
    f"{_FULL_EFFORT} < 0 and derived_condition < 0",
    assume=SCENARIO_1,
    let=derived_condition(11),
)
PAPER.step(
    "eq12",
    "In Scenario II a known good arm gets full effort",
    f"{_FULL_EFFORT} >= 0 and derived_condition >= 0",
    assume=SCENARIO_2,
    let=derived_condition(12),
)
PAPER.whole(
    "prop1",
    "Experiments never stop without a breakthrough",
    "For `prior > pi_min` the team works in every period, and at `prior = 1` its effort is constant.",
    ["prop1.i", "prop1.ii"],
)


@PAPER.check(
    "prop1.i",
    "A known good arm gets a constant effort",
    "At `prior = 1 > pi_min` the action is a constant `a`, worth "
    "`G - (gamma - 1 + a)*ell/(1 - delta*exp(-theta*a))`. In Scenario I it is the only root of (13) in (0, "
    "1); in Scenario II it is 1.",
    where=lambda case: case.pi_min < 1,
    steps=[
        *(
            f"prop1.proof.{step}"
            for step in ("value", "marginal", "concave", "sign", "decreasing", "at_zero")
        ),
        *("eq11", "eq12", "eq13"),
    ],
    unproved="the argument that joins the steps. By the intermediate value theorem, M has one root in (0, 1) "
    "in Scenario I and none in Scenario II. That root, or 1, maximises a strictly concave v(a, 1) and so "
    "solves the Bellman equation, whose solution is unique by Banach's fixed-point theorem.",
)
def _(case: Team) -> Conditions:
    plan = case.plan if case.prior == 1 else case.model.cooperative(1)
    constant = "a = a_next = alpha_hat and v = v_star = G - (gamma - 1 + a)*ell/(1 - delta*exp(-lam*n*a))"
    yield from along(plan, constant, [1, 7], alpha_hat=case.model.alpha_hat, v_star=case.model.v_star)
    if case.model.scenario == "I":
        root = "0 < a < 1 and delta*exp(-lam*n*a)*(lam*n*(gamma - 1 + a) + 1) - 1 = 0"
        yield from along(plan, f"{SCENARIO_1} and {root}", [1])
    else:
        yield from along(plan, f"{SCENARIO_2} and a = 1", [1])
    if case.prior == 1:
        yield from case.oracle.optimal(plan)


PAPER.step(
    "eq13",
    "The constant effort's first-order condition",
    "delta*exp(-lam*n*a)*(lam*n*(gamma - 1 + a) + 1) - 1 = derived_condition",
    let=derived_condition(13),
)


@PAPER.check(
    "prop1.ii",
    "An uncertain arm is never given up",
    "For `pi_min < prior < 1`, every period has `pi > pi_min`, `0 < a <= 1` and `v > L`.",
    where=Team.learns,
    steps=["eq10.cutoff", "eq10.cutoff.above", "eq14", "eq15"],
    unproved="the argument that joins the steps. By induction: a first belief at or below the cutoff would "
    "need both (14) and (15), which contradict each other. Above the cutoff the team works, and does better "
    "than L.",
)
def _(case: Team) -> Conditions:
    yield from along(case.plan, "pi_next > pi_min and 0 < a <= 1 and v > L")
    yield from case.oracle.optimal(case.plan)


PAPER.step(
    "prop1.proof.value",
    "A constant effort's value solves the Bellman equation",
    "team_value(a, 1, v_star) = (1 - a)*ell + delta*(1 - exp(-theta*a))*G + delta*exp(-theta*a)*v_star"
    " = ((1 - a)*ell + delta*(1 - exp(-theta*a))*G)/(1 - delta*exp(-theta*a)) = v_star = derived_value",
    let={**_CERTAIN, "derived_value": lambda: discrete.v_star},
)
PAPER.step(
    "prop1.proof.marginal",
    "With a known good arm there is no learning effect",
    "diff(team_value(a, 1, v_next), a) = -ell + delta*theta*exp(-theta*a)*(G - v_next)",
)
PAPER.step(
    "prop1.proof.concave",
    "The value is strictly concave in the action",
    "diff(team_value(a_next, 1, v_star), a_next, 2) < 0",
    let=_CERTAIN,
)
PAPER.step(
    "prop1.proof.sign",
    "The marginal value has the sign of M",
    "-ell + delta*theta*exp(-theta*a)*(G - v_star) = M(a)*ell/(1 - delta*exp(-theta*a))"
    " and 1 - delta*exp(-theta*a) > 0",
    let=_CERTAIN,
)
PAPER.step(
    "prop1.proof.decreasing",
    "M is strictly decreasing",
    "M'(a) = -theta^2*delta*exp(-a*theta)*(gamma - 1 + a) < 0",
    let=_CERTAIN,
)
PAPER.step("prop1.proof.at_zero", "M starts out positive", "M(0) > 0", assume="pi_min < 1", let=_CERTAIN)
PAPER.step(
    "prop1.proof.stopping",
    "The marginal values before and after a stop",
    "team_marginal(a, pi, G - L) = -ell + delta*pi*theta*exp(-theta*a)*(G - L)"
    " and team_marginal(0, pi_next, G - L) = -ell + delta*pi_next*theta*(G - L)",
)
PAPER.step(
    "eq14",
    "Stopping needs the belief to fall by the survival odds",
    "pi/pi_next >= exp(theta*a) = derived_bound",
    assume=["team_marginal(a, pi, G - L) >= 0", "team_marginal(0, pi_next, G - L) <= 0"],
    let=derived("bound", 14),
)
PAPER.step(
    "eq15",
    "A failure lowers the belief by less than the survival odds",
    "pi/team_posterior(pi, a) = derived_ratio = exp(theta*a)*(1 - pi) + pi < exp(theta*a)",
    assume=["a > 0", "pi > 0"],
    let=derived("ratio", 15),
)
