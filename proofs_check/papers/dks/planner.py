"""Section 3: the planner's problem. The steps of its proof are in Appendix B.1."""

from itertools import pairwise

from proofs_check.claims import Conditions, Erratum, holds, observed
from proofs_check.papers.dks.case import UNLIKE, ModelCase
from proofs_check.papers.dks.games import argued
from proofs_check.papers.dks.paper import PAPER, PSTAR_2
from symbolic import continuous
from symbolic.continuous.notation import BOTH, FIRST, NEITHER

PAPER.step(
    "eq1",
    "The planner's Bellman equation, whose maximum over both actions is the sum of one over each",
    "2*s + max(0, gain_1) + max(0, gain_2) = derived and max(0, x, y, x + y) = max(0, x) + max(0, y)",
    assume="v function",
    let={
        "gain_1": "B_1(p, v(p), v'(p)) - c_1(p)",
        "gain_2": "B_2(p, v(p), v'(p)) - c_2(p)",
        "derived": lambda: continuous.equation(1).rhs,
    },
)
PAPER.step(
    "eq1.linear",
    "The planner gains nothing from intensities between 0 and 1",
    "k1*x + k2*y <= max(0, x, y, x + y)",
    assume=["0 <= k1 <= 1", "0 <= k2 <= 1"],
)


@PAPER.check(
    "prop1",
    "The planner stops player 2 first, and then player 1",
    "The optimal policy is (0, 0) on `(0, pstar_1]`, (1, 0) on `(pstar_1, pstar_2)` and (1, 1) on "
    "`(pstar_2, 1)`. The value is `2*s`, `v_one(p)` and `v_both(p)` there, and "
    "`v_one(pstar_2) = lambda/lambda_2*s` defines `pstar_2` in `(pstar_1, s/g_2)`.",
    steps=["eq1", "b1", "prop1.root"],
    unproved=argued(
        "By Appendix B.1 and the intermediate value theorem, pstar_2 is well defined, and the stated value "
        "is C1 and solves (1) with the stated policy as maximiser. The verification theorem makes it "
        "optimal."
    ),
)
def policy(case: ModelCase) -> Conditions:
    planner, pstar_2 = case.planner, case.game.p2_star
    yield observed(
        "the policy is (0, 0), then (1, 0), then (1, 1)", planner.actions == (NEITHER, FIRST, BOTH)
    )
    lower, upper = planner.thresholds
    yield holds("x = pstar_1 and y = pstar_2", x=lower, y=upper, pstar_2=pstar_2)
    for p, printed in zip(case.beliefs(planner), ("2*s", "v_one(p)", "v_both(p)"), strict=True):
        yield holds(f"w = {printed}", w=planner.value(p), p=p, pstar_2=pstar_2)
    yield from case.efficient(planner)


@PAPER.check(
    "prop1.root",
    "The belief at which player 2 stops is well defined",
    "Exactly one `pstar_2` in `(pstar_1, s/g_2)` has `v_one(pstar_2) = lambda/lambda_2*s`.",
    steps=["b1.root.equation", "b1.root.increasing", "b1.root.ends"],
    rule="v_one is continuous and strictly increasing there, from below that value to above it, so the "
    "intermediate value theorem applies.",
)
def well_defined(case: ModelCase) -> Conditions:
    yield holds("pstar_1 < pstar_2 < s/g_2 and v_one(pstar_2) = lambda/lambda_2*s", pstar_2=case.game.p2_star)


PAPER.step(
    "prop1.value.one",
    "The planner's value where player 1 works alone",
    "v_one(p) = derived",
    let={"derived": lambda: continuous.v_one},
)
PAPER.step(
    "prop1.value.both",
    "The planner's value where both work",
    "v_both(p) = derived",
    assume=PSTAR_2,
    let={"derived": lambda: continuous.v_both},
)
PAPER.step(
    "prop1.value.switch",
    "Smooth pasting fixes the value at which player 2 stops",
    "lambda/lambda_2*s = derived",
    let={"derived": lambda: continuous.planner_switch_value},
)


@PAPER.check(
    "prop1.cases",
    "The policy's cases cover every belief",
    "The policy is given on `(0, 1]` by its cases `(0, pstar_1]`, `(pstar_1, pstar_2)` and `(pstar_2, 1)`.",
    erratum=Erratum(
        "The cases of Proposition 1's policy leave out the beliefs p*_2 and 1, which those of its value "
        "include.",
        minor=True,
        transcription=True,
    ),
    witness=UNLIKE,
)
def cases(case: ModelCase) -> Conditions:
    # The belief 1 is above pstar_2, so only the last case could hold it.
    yield holds("pstar_2 < p < 1", pstar_2=case.game.p2_star, p=1)


@PAPER.check(
    "prop1.cases.corrected",
    "The policy's intervals are closed on the right",
    "The policy is (0, 0) on `(0, pstar_1]`, (1, 0) on `(pstar_1, pstar_2]` and (1, 1) on `(pstar_2, 1]`.",
    steps=["prop1"],
    unproved=argued("A Markov strategy is left-continuous, so each interval takes its upper end."),
)
def closed_cases(case: ModelCase) -> Conditions:
    played = [case.planner.actions_at(p) for p in (case.game.p1_star, case.game.p2_star, 1)]
    yield observed("the upper ends have (0, 0), (1, 0) and (1, 1)", played == [NEITHER, FIRST, BOTH])


PAPER.step(
    "eq2",
    "The belief at which the planner stops",
    "pstar_1 = derived",
    let={"derived": lambda: continuous.equation(2).rhs},
)
PAPER.step(
    "eq2.weaker",
    "A weaker player 2 makes the planner stop earlier",
    "pstar_1 > r*s/((1 + r)*g_1 + g_1 - 2*s) and diff(pstar_1, lam2) < 0",
)


@PAPER.check(
    "fig1",
    "The planner's value is a smooth convex curve from 2s to g",
    "The planner's value is continuously differentiable and convex, and lies in `[2*s, g]`.",
    steps=["prop1", "b1"],
    unproved=argued(
        "By Appendix B.1 the pieces are convex and meet with equal slopes, so the value is convex, and "
        "rises from 2s with slope 0 to g at p = 1."
    ),
)
def smooth_and_convex(case: ModelCase) -> Conditions:
    planner = case.planner
    for p in planner.thresholds[1:]:
        yield holds("left = right", left=planner.slope(None, p), right=planner.slope(None, p, "right"))
    beliefs = case.beliefs(planner)
    for p in beliefs:
        yield holds("2*s <= w <= g", w=planner.value(p))
    for lower, upper in pairwise(planner.slope(None, p) for p in beliefs):
        yield holds("lower <= upper", lower=lower, upper=upper)
