"""Section 3: beliefs, the payoff, the Bellman equation and Lemma 1."""

from typing import Any

from numeric.inputs import exact
from proofs_check.claims.conditions import Conditions
from proofs_check.claims.paper import Erratum
from proofs_check.papers.hz.case import DEADLINE, Team, along, first_order
from proofs_check.papers.hz.notation import (
    ANY_F,
    ASSUMPTION_1,
    PAPER,
    derived,
    derived_condition,
    derived_terms,
)
from proofs_check.papers.hz.regimes import example
from symbolic import discrete

PAPER.step(
    "eq1",
    "Bayes' rule gives the belief after a failure",
    "pi*(1 - F(a))/(1 - pi*F(a)) = derived_belief = pi*(1 - F(a))/(pi*(1 - F(a)) + (1 - pi))",
    assume=ANY_F,
    let=derived("belief", 1),
)
PAPER.step(
    "eq1.martingale",
    "Beliefs form a martingale",
    "pi*F(a)*1 + (1 - pi*F(a))*posterior(pi, a) = pi",
    assume=ANY_F,
)


@PAPER.check(
    "eq2",
    "The sum is the agent's expected payoff",
    "The sum (2) is `prior` times the plan's payoff from a good arm, "
    "plus `1 - prior` times that from a bad one.",
    where=lambda case: case.oracle.path(case.plan) is not None,
    steps=["eq2.terms", "eq2.by_type"],
    rule="By induction on the number of periods; the flows are bounded and discounted, so the sums converge.",
)
def _(case: Team) -> Conditions:
    yield from case.oracle.simulated(case.plan, case.random.getrandbits(32))


PAPER.step(
    "eq2.terms",
    "The first terms of the payoff are the derived ones",
    "sum(delta^(t - 1)*product(1 - belief(s - 1)*F(action(s)), s, 1, t - 1)"
    "*((1 - action(t))*ell + delta*belief(t - 1)*F(action(t))*G), t, 1, 3) = derived_payoff",
    let=derived_terms("payoff", 2),
)
PAPER.step(
    "eq2.by_type",
    "One more period keeps the payoff an average over the arm's types",
    "(1 - a)*ell + delta*pi*F(a)*G + delta*(1 - pi*F(a))*(posterior(pi, a)*good + (1 - posterior(pi, a))*bad)"
    " = pi*((1 - a)*ell + delta*F(a)*G + delta*(1 - F(a))*good) + (1 - pi)*((1 - a)*ell + delta*bad)",
    assume=ANY_F,
)


@PAPER.check(
    "eq3",
    "An optimal plan solves the Bellman equation",
    "In every period, the planned action maximises (4) over `0 <= a <= 1`.",
    steps=["eq2.by_type", "eq4", "eq4.range.corrected"],
    rule="By the principle of optimality for bounded, discounted payoffs (Stokey, "
    "Lucas and Prescott, Chapter 4).",
)
def _(case: Team) -> Conditions:
    yield from along(case.plan, "v = team_value(a, pi, v_next)")
    if case.learns():
        halfway = (case.prior + exact(case.plan.belief(1), "belief")) / 2
        yield from along(
            case.plan,
            "team_value(log(odds(prior)/odds(halfway))/theta, prior, later) < v",
            [1],
            halfway=halfway,
            later=case.model.cooperative(halfway).value(1),
        )
    yield from case.oracle.deadline(case.deadline_plan, DEADLINE)


PAPER.step(
    "eq4",
    "An action earns the safe flow, a chance of G, and the value after a failure",
    "(1 - a)*ell + delta*pi*F(a)*G + delta*(1 - pi*F(a))*v_next = derived_value",
    let=derived("value", 4),
)
PAPER.step(
    "eq4.range",
    "The value of any action lies between L and G",
    "L <= team_value(a, pi, L) <= G",
    assume=[ASSUMPTION_1, "pi <= pi_min"],  # so that the later actions are 0, and worth L
    erratum=Erratum(
        "The value of a poor action can lie below L, here and in Section 4: v(1, 0) is delta L.", minor=True
    ),
)
PAPER.step(
    "eq4.range.corrected",
    "The value of any action lies between delta L and ell + delta G",
    "delta*L <= value(a, pi, v_next) <= ell + delta*G < G",
    assume=["0 <= F(a) <= 1", "L <= v_next <= G"],
)
PAPER.step(
    "eq5",
    "The value follows a recursion in its shortfall from G",
    "delta*G + (1 - a)*ell + delta*(1 - pi*F(a))*(v_next - G) = derived_value = value(a, pi, v_next)",
    let=derived("value", 5),
)


@PAPER.check(
    "deadline",
    "The theorems carry over to a deadline",
    "Section 3 calls deadlines straightforward corollaries of the theorems. For Theorem 1(i) that reads: "
    "in Scenario I the best plan with a deadline has `a < 1` in every period.",
    where=lambda case: case.learns() and case.model.scenario == "I",
    erratum=Erratum(
        "A short deadline is no direct corollary of Theorem 1: even in Scenario I, "
        "the plan can end at full effort.",
        minor=True,
    ),
    witness=example("1.5", 1, "0.95"),
)
def _(case: Team) -> Conditions:
    # The last action is interior exactly when the marginal value of full effort is negative.
    yield from along(case.deadline_plan, "team_marginal(1, pi, G - L) < 0", [DEADLINE], deadline=DEADLINE)


@PAPER.check(
    "deadline.corrected",
    "A deadline has a backward recursion of its own",
    "With a deadline and `prior > 0`, `a = log(1 + delta*theta*H_next/ell - 1/pi_next)/theta`, clipped to "
    "[0, 1], from `H_next = G - L` in the last period.",
    where=lambda case: case.prior > 0,
    steps=["deadline.corrected.marginal", "eq9", "convexity"],
    rule="The first-order conditions characterise the optimum of a concave problem, "
    "and the step solves them.",
)
def _(case: Team) -> Conditions:
    plan, clipped = (
        case.deadline_plan,
        "a = min(1, log(max(1, 1 + delta*theta*H_next/ell - 1/pi_next))/theta)",
    )
    yield from along(plan, clipped, range(1, DEADLINE + 1))
    yield from along(plan, "H_next = G - L and a_next = 0", [DEADLINE])
    yield from case.oracle.deadline(plan, DEADLINE)


PAPER.step(
    "deadline.corrected.marginal",
    "The marginal value is positive exactly below the unclipped action",
    "team_marginal(a, pi, H_next)"
    " = ell*pi*exp(-theta*a)*(1 + delta*theta*H_next/ell - 1/pi_next - exp(theta*a))",
    assume="pi > 0",
    let={"pi_next": "team_posterior(pi, a)"},
)

_DIRECT_EFFECT = "-ell + delta*pi*F'(a)*(G - v_next)"
_LEARNING_EFFECT = "delta*(1 - pi*F(a))*V'(pi_next)*diff(posterior(pi, a), a)"

PAPER.step(
    "eq6",
    "Effort costs the safe flow and raises the chance of G",
    f"{_DIRECT_EFFECT} = diff(value(a, pi, v_next), a) = derived_condition - {_LEARNING_EFFECT}",
    assume=[ANY_F, "V function"],
    let=derived_condition(6),
)
PAPER.step(
    "eq7",
    "Effort also lowers the belief after a failure",
    "diff(value(a, pi, V(posterior(pi, a))), a) = -ell + delta*pi*F'(a)*(G - V(posterior(pi, a)))"
    " + delta*(1 - pi*F(a))*V'(posterior(pi, a))*diff(posterior(pi, a), a)",
    assume=[ANY_F, "V function"],
)
PAPER.step(
    "eq7.sign",
    "The learning effect is negative",
    f"{_LEARNING_EFFECT} < 0",
    assume=[ANY_F, "V function", "0 < pi < 1", "F'(a) > 0", "V'(pi_next) > 0"],
)


@PAPER.check(
    "eq7.myopic",
    "An agent who ignored the learning effect would work more",
    "For `pi_min < prior < 1` the value rises with the belief, and at the planned action the marginal value "
    "without the learning effect (7) is still positive.",
    where=Team.learns,
    steps=["eq6", "eq7", "eq7.sign"],
    unproved="that the value rises with the belief.",
)
def _(case: Team) -> Conditions:
    yield from along(case.plan, "v > v_next and -ell + delta*pi*theta*exp(-theta*a)*(G - v_next) > 0")


@PAPER.check(
    "lemma1",
    "The marginal value needs no future beliefs",
    "For any F, with the later actions of an optimal plan held fixed, the marginal value of `a` is (8), "
    "where H follows (9) and `0 < H_next <= G - L`.",
    steps=["eq8", "eq9", "eq50", "eq51", "lemma1.proof.bound", "lemma1.proof.bad_arm"],
    unproved="the argument that joins the steps. Fixed later actions are worth G - H if the arm is good, "
    "which gives (51), and (8) is its derivative. H is a sum of positive terms, and is at most G - L because "
    "an optimal plan is worth at least L.",
)
def _(case: Team) -> Conditions:
    yield from along(case.plan, "0 < H_next = h(a_next) + delta*exp(-theta*a_next)*H_after <= G - L")
    yield from first_order(case.plan, "-ell + delta*pi*theta*exp(-theta*a)*H_next")
    yield from case.oracle.marginal(case.plan, float(case.chance()))


@PAPER.check(
    "lemma1.other_f",
    "The lemma also gives the best plan for a chance that is not exponential",
    "With `F(a) = a/(1/2 + a)` and a deadline, the plan at which (8) vanishes, with H from (9), maximises "
    "(2).",
    at=[example("1", 1, "0.2")],
)
def _(case: Team) -> Conditions:
    plan = case.model.cooperative(case.prior, deadline=DEADLINE, success=_hyperbolic(discrete.a))
    marginal = "-ell + delta*pi*2/(1 + 2*a)^2*H_next = 0"
    recursion = "0 < H_next = h(a_next) + delta/(1 + 2*a_next)*H_after <= G - L"
    yield from along(plan, f"{marginal} and {recursion}", range(1, DEADLINE + 1))
    yield from case.oracle.deadline(plan, DEADLINE, _hyperbolic)


def _hyperbolic(a: Any) -> Any:
    return 2 * a / (1 + 2 * a)


PAPER.step(
    "eq8",
    "With later actions fixed, the marginal value is linear in H",
    "-ell + delta*pi*F'(a)*H_next = derived_marginal = diff(value(a, pi, later), a)",
    assume=ANY_F,
    let={**derived("marginal", 8), "later": "posterior(pi, a)*(G - H_next) + (1 - posterior(pi, a))*bad"},
)
PAPER.step(
    "eq9",
    "H is the shortfall from G when the arm is good",
    "(gamma - 1 + a_next)*ell + delta*(1 - F(a_next))*H_after = derived_H"
    " = G - value(a_next, 1, G - H_after)",
    let=derived("H", 9),
)
