"""The appendix's proof of Lemma 1: equations (44) to (51)."""

from proofs_check.claims.conditions import Conditions
from proofs_check.papers.hz.case import Team, along
from proofs_check.papers.hz.notation import ANY_F, PAPER, derived, derived_terms
from symbolic import discrete

_Q = {"q(t)": "belief(t - 1)*F(action(t))"}

PAPER.step(
    "eq44",
    "The Bellman equation in shortfalls from G",
    "value(a, pi, v_next) - G = (1 - a)*ell - (1 - delta)*G + (1 - pi*F(a))*delta*(v_next - G)"
    " = derived_shortfall",
    let=derived("shortfall", 44),
)
PAPER.step(
    "eq45",
    "h is what a period without news costs",
    "0 < (gamma - 1 + a)*ell = (1 - delta)*G - (1 - a)*ell = derived_cost",
    let=derived("cost", 45),
)
PAPER.step(
    "eq46",
    "q is the chance of a breakthrough, which takes weight off the later value",
    "pi*F(a) = derived_chance = 1 - diff(value(a, pi, v_next), v_next)/delta",
    let=derived("chance", 46),
)
PAPER.step(
    "eq47",
    "The shortfall is this period's cost plus the later shortfall",
    "value(a, pi, v_next) - G = -h(a) + (1 - pi*F(a))*delta*(v_next - G) = derived_shortfall",
    let=derived("shortfall", 47),
)


@PAPER.check(
    "eq48",
    "The shortfall is the discounted sum of expected costs",
    "`v - G` is minus the sum, over all periods, "
    "of `h` discounted and weighted by the chance of no breakthrough yet.",
    steps=["eq47", "eq48.terms", "eq4.range.corrected"],
    rule="Apply (47) repeatedly; values are bounded, so the discounted remainder tends to 0.",
)
def _(case: Team) -> Conditions:
    two_terms = (
        "v - G = -h(a) - delta*(1 - pi*(1 - exp(-theta*a)))"
        "*(h(a_next) + delta*(1 - pi_next*(1 - exp(-theta*a_next)))*(G - v_after))"
    )
    yield from along(case.plan, two_terms, [1], v_after=case.plan.value(3))


PAPER.step(
    "eq48.terms",
    "The first terms of the shortfall are the derived ones",
    "-h(action(t)) - sum(delta^s*product(1 - q(t + r), r, 0, s - 1)*h(action(t + s)), s, 1, 3)"
    " = derived_shortfall",
    let={**derived_terms("shortfall", 48), **_Q},
)


@PAPER.check(
    "eq49",
    "No breakthrough means a bad arm, or failures on a good one",
    "The product of `1 - q` over s periods is `1 - pi + pi*survival`, "
    "where `survival` is the product of `1 - F`.",
    steps=["eq49.period", "eq49.terms"],
    rule="By induction on s, from the empty product.",
)
def _(case: Team) -> Conditions:
    yield from along(
        case.plan,
        "(1 - pi*(1 - exp(-theta*a)))*(1 - pi_next*(1 - exp(-theta*a_next)))"
        " = 1 - pi + pi*exp(-theta*(a + a_next))",
    )


PAPER.step(
    "eq49.period",
    "One more period keeps that form",
    "(1 - pi*F(a))*(1 - posterior(pi, a) + posterior(pi, a)*survival) = 1 - pi + pi*(1 - F(a))*survival",
    assume=ANY_F,
)
PAPER.step(
    "eq49.terms",
    "Over three periods, the right side is the derived one",
    "1 - belief(t - 1) + belief(t - 1)*product(1 - F(action(t + r)), r, 0, 2) = derived_chance",
    let={"derived_chance": lambda: discrete.equation(49).rhs.subs(discrete.s, 3).doit()},
)


@PAPER.check(
    "eq50",
    "H is the discounted sum of costs when the arm is good",
    "The series (50) is the one bounded solution of the recursion (9).",
    steps=["eq9", "eq45", "eq50.terms"],
    rule="The recursion is a contraction on bounded sequences, so iterating it gives its one bounded "
    "solution (Banach), and the iterates are the partial sums.",
)
def _(case: Team) -> Conditions:
    two_terms = "H = h(a) + delta*exp(-theta*a)*(h(a_next) + delta*exp(-theta*a_next)*H_after)"
    yield from along(case.plan, two_terms, [2], H=case.plan.H(2))


PAPER.step(
    "eq50.terms",
    "The first terms of H are the derived ones",
    "h(action(t + 1)) + sum(delta^s*product(1 - F(action(t + r)), r, 1, s)*h(action(t + s + 1)), s, 1, 3)"
    " = derived_H",
    let=derived_terms("H", 50),
)
PAPER.step(
    "eq51",
    "With later actions fixed, the value is linear in the belief",
    "delta*G + (1 - a)*ell - (1 - pi)*C_next - pi*(1 - F(a))*delta*H_next = derived_value"
    " = value(a, pi, later)",
    assume=ANY_F,
    let={
        **derived("value", 51),
        "later": "G - posterior(pi, a)*H_next - (1 - posterior(pi, a))*C_next/delta",
    },
)
PAPER.step(
    "lemma1.proof.bound",
    "A plan worth at least L keeps H below G - L",
    "H_next <= G - v_next <= G - L",
    assume=["bad <= L", "v_next >= L"],
    let={"v_next": "pi_next*(G - H_next) + (1 - pi_next)*bad"},
)
PAPER.step(
    "lemma1.proof.bad_arm",
    "The bound also holds when the arm is known to be bad, and nobody works",
    "0 < H_next <= G - L",
    assume=["0 <= F(0) <= 1", "H_next = loss(0, H_next)"],
)
