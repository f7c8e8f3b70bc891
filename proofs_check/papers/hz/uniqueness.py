"""Why Theorem 3(iii) holds, which the paper leaves to the arguments for Theorem 1.

A period's *worth* is its action plus a multiple of its marginal value. In a symmetric equilibrium the action
is `min(1, worth)`, and the worths follow one forward law, through corners too.
"""

from proofs_check.claims.conditions import Conditions
from proofs_check.papers.hz.case import Team, along, first_order
from proofs_check.papers.hz.notation import PAPER, SYMMETRIC_MARGINAL

_WORTH = f"(a + {SYMMETRIC_MARGINAL}/(lam*pi*ell))"
_WORTH_NEXT = "(a_next + player_marginal(a_next, (n - 1)*a_next, pi_next, H_after)/(lam*pi_next*ell))"
_LAW = (
    f"{_WORTH_NEXT} = (exp(theta*a)*(1 + lam*({_WORTH} - a)) - 1 + (1 - delta)/pi_next)/(delta*lam)"
    " - (gamma - 1)"
)
_BY_THE_LAW = ["thm3.ii.corrected", "thm3.iii.law", "thm3.iii.law.rising"]


@PAPER.check(
    "thm3.iii.existence",
    "A symmetric equilibrium exists",
    "At every prior, some plan is a best response when all the other players follow it.",
    where=lambda case: case.n > 1,
    steps=["convexity"],
    unproved="the argument that joins the steps. The best response to a common plan is unique, and so "
    "continuous by Berge's maximum theorem. Plans form a compact convex set in the product topology, so the "
    "Schauder-Tychonoff theorem gives a fixed point.",
)
def _(case: Team) -> Conditions:
    yield from first_order(case.equilibrium, SYMMETRIC_MARGINAL)
    yield from case.oracle.best_response(case.equilibrium)


@PAPER.check(
    "thm3.iii.unique",
    "There is no second symmetric equilibrium",
    "For `eta_min < prior < 1`, at most one equilibrium is symmetric.",
    where=Team.game_learns,
    steps=_BY_THE_LAW,
    unproved="the argument that joins the steps. The first worth fixes the path. By induction, a higher one "
    "gives higher worths and no higher beliefs for ever, and so more effort over all time, though that is "
    "the same in every equilibrium.",
)
def _(case: Team) -> Conditions:
    yield from along(case.equilibrium, f"a = min(1, {_WORTH}) and {_LAW}")


@PAPER.check(
    "thm3.iii.falling",
    "Effort never rises in the symmetric equilibrium",
    "For `eta_min < prior < 1`, a symmetric equilibrium has `a_next <= a` in every period.",
    where=Team.game_learns,
    steps=_BY_THE_LAW,
    unproved="the argument that joins the steps. Beliefs fall, so by induction a worth that once rose would "
    "rise for ever, though actions tend to 0.",
)
def _(case: Team) -> Conditions:
    yield from along(case.equilibrium, "a_next <= a")


PAPER.step(
    "thm3.iii.law",
    "A period's worth and the next belief give the next worth",
    _LAW,
    assume="pi > 0",
    let={
        "pi_next": "player_posterior(pi, a, (n - 1)*a)",
        "H_next": "player_loss(a_next, (n - 1)*a_next, H_after)",
    },
)
PAPER.step(
    "thm3.iii.law.rising",
    "The next worth rises with this one, and falls with the next belief",
    "growth(higher) > growth(w) and diff((1 - delta)/pi_next, pi_next) < 0",
    assume="0 < w < higher",
    let={"growth(w)": "exp(theta*min(1, w))*(1 + lam*(w - min(1, w)))"},
)
