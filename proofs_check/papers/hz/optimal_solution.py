"""Section 3.2: Theorems 1 and 2, and Figure 2."""

from proofs_check.claims.conditions import Conditions, holds
from proofs_check.claims.paper import Erratum
from proofs_check.papers.hz.case import Team, along, first_order, full_periods, later_periods
from proofs_check.papers.hz.notation import ASSUMPTION_1, PAPER, SCENARIO_1, SCENARIO_2, derived
from proofs_check.papers.hz.regimes import example

_ACTION = "1/(lam*n)*log(1 + delta*lam*n*(gamma - 1 + a_next) - (1 - delta)/pi_next)"
_BELIEF = "pi_next/(pi_next + exp(-lam*n*phi(a_next, pi_next))*(1 - pi_next))"
_NEXT_ACTION = "1/(delta*lam*n)*(exp(lam*n*a) + (1 - delta)/pi_next - 1) - (gamma - 1)"
_NEXT_BELIEF = "pi*exp(-lam*n*a)/(1 - pi*(1 - exp(-lam*n*a)))"
_BACKWARD = f"0 < a = {_ACTION} < 1 and pi_min < pi = {_BELIEF} <= prior"
_SOUND_PARTS = ("thm1.existence", "prop1.i", "thm1.increasing", "thm1.i", "thm1.ii", "thm1.iii")

PAPER.whole(
    "thm1",
    "A backward map gives the unique optimal plan",
    "One plan is optimal. Its state is `(0, pi_min)` at a low prior; at an uncertain higher one, after any "
    "full effort, it follows an increasing backward map of the unit square into itself.",
    ["thm1.low_prior", "thm1.self_map", *_SOUND_PARTS],
    Erratum(
        "At a low prior the belief stays put, and the backward map can leave the unit square; parts (i) to "
        "(iii) hold.",
        minor=True,
    ),
)
PAPER.whole(
    "thm1.corrected",
    "A backward map gives the unique optimal plan, above the cutoff",
    "One plan is optimal. Its state is `(0, prior)` at a low prior; at an uncertain higher one, after any "
    "full effort, it follows an increasing backward map on beliefs from `pi_min` up.",
    ["thm1.low_prior.corrected", "thm1.self_map.corrected", *_SOUND_PARTS],
)


@PAPER.check(
    "thm1.existence",
    "There is exactly one optimal plan",
    "At every prior, exactly one plan maximises (2), and its values solve (3) and (4).",
    steps=["eq3", "convexity"],
    unproved="the argument that joins the steps. The payoff is continuous on a product of compact intervals, "
    "so a maximum exists (Tychonoff and Weierstrass). Strict concavity in the survival chances makes it "
    "unique.",
)
def _(case: Team) -> Conditions:
    yield from first_order(case.plan, "team_marginal(a, pi, H_next)")
    yield from case.oracle.optimal(case.plan)


@PAPER.check(
    "thm1.low_prior",
    "At a low prior the state is (0, pi_min)",
    "For `prior <= pi_min`, every period has `a = 0`, `pi = pi_min` and `v = L`.",
    where=lambda case: case.prior <= case.pi_min < 1,
    erratum=Erratum(
        "Without experiments the belief stays at the prior, and does not move to pi_min.", minor=True
    ),
    witness=example("1.5", 1, "0.05"),
)
def _(case: Team) -> Conditions:
    yield from along(case.plan, "a = 0 and pi = pi_min and v = L")


@PAPER.check(
    "thm1.low_prior.corrected",
    "At a low prior nothing is tried or learnt",
    "For `prior <= pi_min`, every period has `a = 0`, `pi = prior` and `v = L`.",
    where=lambda case: case.prior <= case.pi_min,
    steps=["eq10.cutoff", "thm1.proof.resting"],
    unproved="the argument that joins the steps. By induction on the period.",
)
def _(case: Team) -> Conditions:
    yield from along(case.plan, "a = 0 and pi = prior and v = L")
    yield from case.oracle.optimal(case.plan)


PAPER.step(
    "thm1.self_map",
    "The backward map takes the unit square into itself",
    "0 <= phi(a_next, pi_next) <= 1",
    assume=[ASSUMPTION_1, SCENARIO_1],
    erratum=Erratum(
        "As (21) defines it, the map can give a negative action or none below pi_min, and in Scenario II "
        "one above 1.",
        minor=True,
    ),
)
PAPER.step(
    "thm1.self_map.corrected",
    "In Scenario I the backward map keeps states above the cutoff",
    "0 <= phi(a_next, pi_next) < 1 and pi_min <= pi_next <= xi(a_next, pi_next) <= 1",
    assume=[SCENARIO_1, "pi_next >= pi_min"],
)
PAPER.step(
    "thm1.increasing",
    "The backward map is smooth and increasing",
    " and ".join(
        f"diff({part}(a_next, pi_next), {name}) > 0"
        for part in ("phi", "xi")
        for name in ("a_next", "pi_next")
    ),
    assume="pi_min <= pi_next < 1",
)


@PAPER.check(
    "thm1.i",
    "In Scenario I the whole plan follows the backward map",
    "In Scenario I with `pi_min < prior < 1`, every period is interior and meets (21) and (22), "
    "whose interval is read as closed at the prior.",
    where=lambda case: case.learns() and case.model.scenario == "I",
    steps=["prop1.ii", "prop2.ii", "eq58", "eq58.scenario_1", "eq59", "eq60", "eq22.formula"],
    unproved="the argument that joins the steps. Actions are positive and tend to 0, so late ones are "
    "interior, and by backward induction (58) makes every earlier one interior. Their first-order conditions "
    "are (59), which solves to (21).",
)
def _(case: Team) -> Conditions:
    yield from along(case.plan, _BACKWARD, [1, 2, 5])
    yield from case.oracle.optimal(case.plan)


PAPER.step(
    "eq21",
    "The next state gives an interior action",
    f"0 < {_ACTION} = derived_action < 1",
    assume=[SCENARIO_1, "pi_next > pi_min"],
    let=derived("action", 21),
)


@PAPER.check(
    "eq22",
    "The next state gives a belief strictly below the prior",
    f"In every period, `pi_min < pi = {_BELIEF} < prior`.",
    where=lambda case: case.learns() and case.model.scenario == "I",
    steps=["eq22.formula", "eq22.first_period"],
    rule="In period 1 the formula undoes the first failure, and so gives the prior itself.",
    erratum=Erratum(
        "The formula is right, but its interval must include the prior, which is the belief in period 1.",
        minor=True,
    ),
    witness=example("1.5", 1, "0.95"),
)
def _(case: Team) -> Conditions:
    yield holds("pi_min < pi < prior", t=1, pi=case.prior)


@PAPER.check(
    "eq22.corrected",
    "The next state gives a belief up to the prior",
    f"In a period with the action (21) and `pi_next > pi_min`, `pi_min < pi = {_BELIEF} <= prior`.",
    where=Team.learns,
    steps=["eq22.formula", "eq24"],
    rule="By induction, no belief is above the prior.",
)
def _(case: Team) -> Conditions:
    yield from along(case.plan, _BACKWARD, later_periods(case.plan))


PAPER.step(
    "eq22.formula",
    "The backward map inverts Bayes' rule",
    f"pi_next <= {_BELIEF} = derived_belief and team_posterior(derived_belief, phi(a_next, pi_next))"
    " = pi_next",
    assume="pi_next >= pi_min",
    let=derived("belief", 22),
)
PAPER.step(
    "eq22.first_period",
    "In period 1, Bayes' rule run backward gives the prior",
    "pi_next/(pi_next + exp(-lam*n*a)*(1 - pi_next)) = prior",
    let={"pi_next": "team_posterior(prior, a)"},
)


@PAPER.check(
    "thm1.ii",
    "In Scenario II full effort comes first",
    "In Scenario II with `pi_min < prior < 1`, the action is 1 up to a period tau, which may be 0. "
    "After it, every period is interior and meets (21) and (22).",
    where=lambda case: case.learns() and case.model.scenario == "II",
    steps=[
        "prop1.ii",
        "prop2.ii",
        "thm1.proof.pi_bar",
        "eq62",
        "thm1.proof.corner",
        "eq59",
        "eq60",
        "eq22.formula",
    ],
    unproved="the argument that joins the steps. Actions are positive and tend to 0, so any full effort has "
    "a last period. Its belief is at least pi-bar and earlier ones are higher, so by backward induction all "
    "earlier actions are 1. Later ones meet (59).",
)
def _(case: Team) -> Conditions:
    yield from along(case.plan, "a = 1 and pi >= pi_bar", full_periods(case.plan))
    yield from along(case.plan, _BACKWARD, later_periods(case.plan))
    yield from case.oracle.optimal(case.plan)


@PAPER.check(
    "thm1.iii",
    "The plan's values follow the recursion (5)",
    "In both scenarios, `v = delta*G + (1 - a)*ell + delta*(1 - pi*(1 - exp(-theta*a)))*(v_next - G)`.",
    steps=["eq3", "eq5"],
    rule="The values of an optimal plan solve the Bellman equation, which (5) rearranges.",
)
def _(case: Team) -> Conditions:
    yield from along(case.plan, "v = delta*G + (1 - a)*ell + delta*(1 - pi*(1 - exp(-theta*a)))*(v_next - G)")
    yield from case.oracle.optimal(case.plan)


PAPER.step(
    "thm2.bijection",
    "The backward map is onto the unit square",
    "0 <= forward_action(a, team_posterior(pi, a)) <= 1",  # the only action that could be mapped to (a, pi)
    assume=[ASSUMPTION_1, SCENARIO_1, "pi_min < pi < 1"],
    erratum=Erratum(
        "The map is one-to-one, which is all that Theorem 2 needs, but it is not onto the unit square.",
        minor=True,
    ),
)
PAPER.step(
    "thm2.bijection.corrected",
    "The backward map is one-to-one",
    "forward_action(phi(a_next, pi_next), pi_next) = a_next"
    " and team_posterior(xi(a_next, pi_next), phi(a_next, pi_next)) = pi_next",
    assume="pi_next >= pi_min",
)


@PAPER.check(
    "thm2",
    "The plan also follows a forward law of motion",
    "For `pi_min < prior < 1`, every period after tau meets (23) and (24), "
    "with `0 < a_next < 1` and `pi_min < pi_next < prior`.",
    where=Team.learns,
    steps=["thm1.i", "thm1.ii", "prop1.ii", "thm2.bijection.corrected", "eq23", "eq24"],
    unproved="the argument that joins the steps. Apply the inverse of the backward map to each period after "
    "tau; those periods are interior.",
)
def _(case: Team) -> Conditions:
    forward = f"0 < a_next = {_NEXT_ACTION} < 1 and pi_min < pi_next = {_NEXT_BELIEF} < prior"
    yield from along(case.plan, forward, later_periods(case.plan))
    yield from case.oracle.optimal(case.plan)


PAPER.step(
    "eq23",
    "The state gives the next action (Theorem 2 adds its range)",
    f"{_NEXT_ACTION} = derived_action and phi(derived_action, pi_next) = a",
    let=derived("action", 23),
)
PAPER.step(
    "eq24",
    "The state gives a lower belief (Theorem 2 adds its range)",
    f"0 < {_NEXT_BELIEF} = derived_belief < pi",
    assume=["0 < pi < 1", "a > 0"],
    let=derived("belief", 24),
)


@PAPER.check(
    "fig2",
    "Figure 2: an easy task never gets full effort, a harder one does at first",
    "At `theta = 3/2`, in Scenario I, the plan is interior and soon near the cutoff. At `theta = 1/2`, in "
    "Scenario II, it has five periods of full effort, and then declines.",
    at=[example("1.5", 1, "0.95"), example("0.5", 1, "0.95")],
)
def _(case: Team) -> Conditions:
    plan, easy = case.plan, case.point["lam"] > 1
    yield holds(f"{SCENARIO_1} and tau = 0" if easy else f"{SCENARIO_2} and tau = 5", tau=int(plan.tau))
    yield from along(plan, "0 < a_next < a < 1", later_periods(plan))
    yield from along(plan, "pi < pi_min + 1/100" if easy else "pi > pi_min + 1/100", [10])
    yield from case.oracle.optimal(plan)
