"""Section 3.1, from Proposition 2: the chance of a breakthrough, total effort and Figure 1."""

from fractions import Fraction
from itertools import pairwise

from sympy import LambertW, Symbol

from proofs_check.claims.conditions import Conditions, holds
from proofs_check.claims.scope import Definitions
from proofs_check.papers.hz.case import Team, along, fades
from proofs_check.papers.hz.notation import LEARNING, PAPER, derived, derived_terms
from proofs_check.papers.hz.regimes import example
from symbolic import discrete

PAPER.whole(
    "prop2",
    "A good arm may never be found",
    "A good arm is found for certain only at `prior = 1`. For `pi_min < prior < 1` the belief tends to "
    "`pi_min`, and the chance (16) rises with every parameter.",
    ["prop2.i", "prop2.ii", "prop2.iii", "prop2.iv"],
)


@PAPER.check(
    "prop2.i",
    "A known good arm is found for certain",
    "At `prior = 1 > pi_min`, a breakthrough comes with probability 1.",
    where=lambda case: case.pi_min < case.prior == 1,
    steps=["prop1.i", "prop2.proof.certain"],
    unproved="the argument that joins the steps. The action is a positive constant, and periods are "
    "independent, so the limit applies.",
)
def _(case: Team) -> Conditions:
    yield from along(case.plan, "P = 1 and a = a_next > 0", P=case.plan.success_if_good)
    yield from case.oracle.optimal(case.plan)


@PAPER.check(
    "prop2.ii",
    "The belief falls to the cutoff, and effort to zero",
    "For `pi_min < prior < 1`, `pi` tends to `pi_min` and `a` to 0.",
    where=Team.learns,
    steps=["prop1.ii", "eq19", "eq50", "prop2.proof.limit_of_h", "prop2.proof.limit_of_belief"],
    unproved="the argument that joins the steps. By (19) the actions have a finite sum, so they tend to 0, "
    "and H to G - L by dominated convergence. Late actions are interior, and the limit of their first-order "
    "condition leaves only the cutoff.",
)
def _(case: Team) -> Conditions:
    yield from along(case.plan, "pi_min < pi_next < pi and a_next <= a")
    # Each action closes part of the gap in log-odds, so the gap bounds all later ones.
    yield from along(case.plan, "theta*a_next < log(odds(pi_next)/odds(pi_min))")
    yield from fades(case.plan, "pi_min")
    yield from case.oracle.total_effort(case.plan)


@PAPER.check(
    "prop2.iii",
    "The chance of a breakthrough has a closed form",
    "For `pi_min < prior < 1`, a good arm is found with probability (16), "
    "and a breakthrough comes with probability (17).",
    where=Team.learns,
    steps=["prop2.ii", "eq19", "eq20", "eq16", "eq17"],
    unproved="the argument that joins the steps. Substitute the cutoff for the limiting belief in (19); "
    "periods are independent given a good arm.",
)
def _(case: Team) -> Conditions:
    plan = case.plan
    yield holds("0 < P = (prior - pi_min)/(prior*(1 - pi_min)) < 1", P=plan.success_if_good)
    yield holds("0 < P = (prior - pi_min)/(1 - pi_min) < 1", P=plan.success_probability)
    yield from case.oracle.simulated(plan, case.random.getrandbits(32))


PAPER.step(
    "eq16",
    "The chance of finding a good arm",
    "0 < (prior - pi_min)/(prior*(1 - pi_min)) = derived_chance < 1",
    assume=LEARNING,
    let=derived("chance", 16),
)
PAPER.step(
    "eq17",
    "The unconditional chance of a breakthrough",
    "0 < (prior - pi_min)/(1 - pi_min) = derived_chance < 1",
    assume=LEARNING,
    let=derived("chance", 17),
)

_CHANCE: Definitions = {"P(prior, delta, lam, n, gamma)": lambda: discrete.success_if_good}
_P = "P(prior, delta, lam, n, gamma)"


@PAPER.check(
    "prop2.iv",
    "Every parameter makes a breakthrough likelier",
    "For `pi_min < prior < 1`, (16) and (17) increase with `prior`, `delta`, `lam`, `n` and `gamma`.",
    where=Team.learns,
    steps=["eq16", "eq17", "prop2.proof.rising", "prop2.proof.larger_team"],
    rule="By the mean value theorem; and (17) is (16) times the prior, so it rises too.",
)
def _(case: Team) -> Conditions:
    for better in case.improved("prior delta lam n gamma"):
        yield holds("after > before", after=better.success_if_good, before=case.plan.success_if_good)
        yield holds("after > before", after=better.success_probability, before=case.plan.success_probability)
    yield from case.oracle.total_effort(case.plan)


PAPER.step(
    "prop2.proof.certain",
    "A constant effort succeeds in the end",
    "limit(1 - exp(-theta*T*alpha), T, oo) = 1",
    assume="alpha > 0",
)


@PAPER.check(
    "eq18",
    "Failures scale the odds by the survival chance",
    "After T failures, the odds are `odds(prior)*exp(-theta*effort)`, "
    "where `effort` is the sum of the actions.",
    where=Team.learns,
    steps=["eq18.period", "eq18.terms"],
    rule="By induction on T.",
)
def _(case: Team) -> Conditions:
    earlier = {"a1": case.plan.action(1), "a2": case.plan.action(2)}
    yield from along(case.plan, "odds(pi_next) = exp(-theta*(a1 + a2 + a))*odds(prior)", [3], **earlier)


PAPER.step(
    "eq18.period",
    "One failure scales the odds by its survival chance",
    "odds(team_posterior(pi, a)) = exp(-theta*a)*odds(pi)",
    assume="pi < 1",
)
PAPER.step(
    "eq18.terms",
    "The odds after three failures are the derived ones",
    "exp(-theta*sum(action(t), t, 1, 3))*odds(prior) = derived_odds",
    assume="prior < 1",
    let=derived_terms("odds", 18),
)


@PAPER.check(
    "eq19",
    "The limiting belief fixes total effort",
    "For `0 < prior < 1` the beliefs have a limit, whose odds are `odds(prior)*exp(-theta*A)` for total "
    "effort `A`.",
    where=Team.learns,
    steps=["eq18", "eq24"],
    rule="The beliefs never rise and stay positive, so they converge monotonically; take limits in (18).",
)
def _(case: Team) -> Conditions:
    yield holds("odds(pi_min) = exp(-theta*total)*odds(prior)", total=case.plan.total_effort)
    yield from case.oracle.total_effort(case.plan)


PAPER.step(
    "prop2.proof.limit_of_h",
    "Without effort, H settles at G - L",
    "H = (gamma - 1)/(1 - delta)*ell = G - L",
    assume="H = team_loss(0, H)",
)
PAPER.step(
    "prop2.proof.limit_of_belief",
    "The limiting marginal value vanishes only at the cutoff",
    "team_marginal(0, pi, G - L) = -ell + delta*pi*theta*(gamma - 1)/(1 - delta)*ell = ell*(pi/pi_min - 1)",
)
PAPER.step(
    "eq20",
    "Total effort gives the chance of finding a good arm",
    "1 - exp(-theta*total_effort) = 1 - pi_min/(1 - pi_min)*(1 - prior)/prior"
    " = (prior - pi_min)/(prior*(1 - pi_min)) = derived_chance",
    assume=LEARNING,
    let=derived("chance", 20),
)
PAPER.step(
    "prop2.proof.rising",
    "The chance of finding a good arm has positive partial derivatives",
    " and ".join(f"diff({_P}, {name}) > 0" for name in ("prior", "delta", "lam", "gamma")),
    assume=LEARNING,
    let=_CHANCE,
)
PAPER.step(
    "prop2.proof.larger_team",
    "One more agent makes a breakthrough likelier",
    f"P(prior, delta, lam, n + 1, gamma) > {_P}",
    assume=LEARNING,
    let=_CHANCE,
)
PAPER.whole(
    "prop3",
    "Total effort peaks at one hazard rate",
    "The closed form of total effort rises with `prior`, `delta` and `gamma`, and is single-peaked in "
    "`theta`.",
    ["prop3.i", "prop3.ii"],
)


@PAPER.check(
    "prop3.i",
    "Optimism, patience and the prize raise total effort",
    "For `pi_min < prior < 1`, the closed form of total effort increases with `prior`, `delta` and `gamma`.",
    where=Team.learns,
    steps=["eq20", "prop3.proof.effort", "prop3.proof.rising"],
    rule="By the mean value theorem.",
)
def _(case: Team) -> Conditions:
    for better in case.improved("prior delta gamma"):
        yield holds("after > before = total_effort", after=better.total_effort, before=case.plan.total_effort)
    yield from case.oracle.total_effort(case.plan)


@PAPER.check(
    "prop3.ii",
    "Total effort is single-peaked in the hazard rate",
    "Where `pi_min < prior < 1`, the closed form of total effort rises with `theta` up to a unique "
    "maximiser, and falls beyond it.",
    where=Team.learns,
    steps=["eq20", "prop3.proof.effort", "prop3.proof.one_crossing", "prop3.theta_star"],
    rule="The rates at which the team works form an interval. On it, theta^2 A' is strictly decreasing by "
    "the mean value theorem and vanishes at theta*, so A' is positive before theta* and negative after.",
)
def _(case: Team) -> Conditions:
    peak = {"best": case.model.theta_star(case.prior), "planned": case.plan.total_effort}
    yield holds(
        "A(best*(1 - step)) < A(best) > A(best*(1 + step))",
        step=Fraction(1, 10**6),
        **peak,
    )
    yield holds("A(theta) = planned <= A(best)", **peak)
    yield from case.oracle.total_effort(case.plan)


_B: Definitions = {
    "B(theta)": "delta*(gamma - 1)/(delta - theta*delta + theta*gamma*delta - 1)",
}

PAPER.step(
    "prop3.proof.effort",
    "Total effort has a closed form",
    "1/theta*log(prior/(1 - prior)*(1 - pi_min)/pi_min) = total_effort",
    assume=LEARNING,
)
PAPER.step(
    "prop3.proof.rising",
    "Total effort has positive partial derivatives",
    " and ".join(f"diff(total_effort, {name}) > 0" for name in ("prior", "delta", "gamma")),
    assume=LEARNING,
)
PAPER.step(
    "prop3.proof.slope",
    "The slope of total effort in the hazard rate",
    "A'(theta) = -1/theta*(A(theta) - B(theta))",
    assume=LEARNING,
    let=_B,
)
PAPER.step(
    "prop3.proof.curvature",
    "Every stationary point of total effort is a maximum",
    "A''(theta) = -1/theta*(A'(theta) - B'(theta)) = -1/theta*A(theta)^2 < 0",
    assume=[LEARNING, "A(theta) = B(theta)"],
    let=_B,
)
PAPER.step(
    "prop3.proof.one_crossing",
    "The slope of total effort changes sign at most once",
    "2*theta*A'(theta) + theta^2*A''(theta) < 0",
    assume=LEARNING,
    let=_B,
)
PAPER.step(
    "prop3.theta_star",
    "The peak has a closed form in Lambert's function",
    "A'(theta_star) = 0 and A(theta_star) > 0 and theta_star = derived_peak and w*exp(w) = derived_argument",
    assume="w > 0",
    let={
        "prior": "w*exp(w + 1)/(1 + w*exp(w + 1))",  # any prior in (0, 1), with w = W(odds(prior)/e)
        "theta_star": "(1 - delta)/(delta*(gamma - 1))*(1 + 1/w)",
        "derived_peak": lambda: discrete.theta_star.replace(LambertW, lambda _: Symbol("w")),
        "derived_argument": lambda: discrete.theta_star.atoms(LambertW).pop().args[0],
    },
)


@PAPER.check(
    "fig1",
    "Figure 1: effort peaks at a middling difficulty and at four agents",
    "Left: total effort rises and then falls with `lam`. Right: it is greatest at `n = 4`, "
    "while the chance of finding a good arm rises with `n`.",
    at=[example("0.1", 4, "0.2", gamma=5)],
)
def _(case: Team) -> Conditions:
    for prior in ("0.3", "0.6", "0.9"):
        hard, middling, easy = (
            case.varied(delta="0.95", gamma=2, n=1, lam=lam).cooperative(prior).total_effort
            for lam in ("0.06", "0.3", "3")
        )
        yield holds("hard < middling > easy", hard=hard, middling=middling, easy=easy)
    plans = [case.varied(n=n).cooperative(case.prior) for n in range(1, 21)]
    for n, (smaller, larger) in enumerate(pairwise(plans), start=1):
        trend = "after > before" if n < case.n else "after < before"
        yield holds(trend, before=smaller.total_effort, after=larger.total_effort)
        yield holds("after > before", before=smaller.success_if_good, after=larger.success_if_good)


PAPER.step(
    "fig1.large_team",
    "A very large team finds a good arm almost surely",
    "limit(P(prior, delta, lam, size, gamma), size, oo) = 1",
    assume="prior > 0",
    let=_CHANCE,
)
PAPER.step(
    "fig1.one_period",
    "In a one-period problem too, an interior effort rises with lam until pi/pi_min is e, and then falls",
    "team_marginal(effort, pi, G - L) = 0 and diff(effort, lam) = (1 - log(pi/pi_min))/(lam*theta)"
    " and diff(pi/pi_min, lam) > 0",
    assume="pi > pi_min",
    let={"effort": "log(pi/pi_min)/theta"},
)
PAPER.step(
    "fig1.marginal_benefit",
    "At a fixed H, the marginal benefit rises with lam until theta a is 1, and then falls",
    "diff(team_marginal(a, pi, H_next), lam) = delta*pi*n*exp(-theta*a)*H_next*(1 - theta*a)",
)
