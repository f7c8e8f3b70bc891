"""The abstract and Section 1."""

from proofs_check.claims.conditions import Conditions
from proofs_check.claims.paper import Erratum
from proofs_check.papers.hz.case import Team, along
from proofs_check.papers.hz.notation import PAPER
from proofs_check.papers.hz.regimes import example

PAPER.whole(
    "abstract.uniqueness",
    "The game has no other equilibrium",
    "No equilibrium exists besides the symmetric one (the abstract, and Sections 1 and 2).",
    ["thm3.i"],
    Erratum("The game also has asymmetric equilibria, so the symmetric one is unique only of its kind."),
)
PAPER.whole(
    "abstract.uniqueness.corrected",
    "The game has no other symmetric equilibrium",
    "For `eta_min < prior < 1`, exactly one equilibrium is symmetric.",
    ["thm3.iii"],
)


@PAPER.check(
    "intro.interior",
    "Efficient allocations are interior",
    "Efficient strategies allocate `0 < a < 1` in every period.",
    where=Team.learns,
    erratum=Erratum(
        "In Scenario II the plan can start at full effort, as in Figure 2's right panel.", minor=True
    ),
    witness=example("0.5", 1, "0.95"),
)
def _(case: Team) -> Conditions:
    # An mpf of 1 is only trusted to so many digits, but `tau` is exact.
    yield from along(case.plan, "0 < first < 1", [1], first=1 if case.plan.tau else case.plan.action(1))


PAPER.whole(
    "intro.interior.corrected",
    "Efficient allocations are positive",
    "For `pi_min < prior < 1`, efficient strategies allocate `0 < a <= 1` in every period.",
    ["prop1.ii"],
)
