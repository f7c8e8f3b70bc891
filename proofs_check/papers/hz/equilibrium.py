"""Section 4: Theorem 3."""

from proofs_check.claims.conditions import Conditions, holds
from proofs_check.claims.paper import Erratum
from proofs_check.papers.hz.case import Team, along, fades, first_order, later_periods
from proofs_check.papers.hz.notation import PAPER, SYMMETRIC_MARGINAL, derived, derived_condition
from proofs_check.papers.hz.regimes import example

PAPER.whole(
    "thm3",
    "The game has one equilibrium, and it is symmetric",
    "For `prior > eta_min` the game has one equilibrium, in which all players act alike and never stop.",
    ["thm3.i", "thm3.ii", "thm3.iii", "thm3.iv"],
    Erratum(
        "Asymmetric equilibria exist, such as one player working alone. So (i) fails, as do (ii) and (iv) "
        "for each player; (iii) holds."
    ),
)
PAPER.whole(
    "thm3.corrected",
    "The game has one symmetric equilibrium, and all have the same total effort",
    "For `eta_min < prior < 1` one equilibrium is symmetric, and in any equilibrium somebody always works. "
    "At `prior = 1`, one is symmetric and constant.",
    ["thm3.i.corrected", "thm3.ii.corrected", "thm3.iii", "thm3.iv.corrected"],
)

_BY_LONE_WORKER = (
    "One player follows the single-agent plan while the others never work, which is an equilibrium."
)


@PAPER.check(
    "thm3.i",
    "Every equilibrium is symmetric",
    "For `eta_min < prior <= 1`, all players take the same action in each period of any equilibrium.",
    where=Team.has_lone_worker,
    steps=["thm3.lone_worker"],
    rule=_BY_LONE_WORKER,
    erratum=Erratum(
        "Asymmetric equilibria exist: if the single-agent plan is interior, one player may follow it "
        "while the others never work."
    ),
    witness=example("1.5", 2, "0.5"),
)
def _(case: Team) -> Conditions:
    yield holds("kappa_1 = kappa_2", t=1, kappa_1=case.alone.action(1), kappa_2=0)


PAPER.whole(
    "thm3.i.corrected",
    "One equilibrium is symmetric, and players who share work go on sharing it",
    "For `eta_min < prior < 1` exactly one equilibrium is symmetric. In any equilibrium, two players "
    "who are both interior in one period act alike in all later ones.",
    ["thm3.iii", "thm3.alike"],
)


@PAPER.check(
    "thm3.ii",
    "Every player works in every period",
    "For `eta_min < prior < 1`, any equilibrium has `kappa_t > 0`, where as in (i) that is each player's "
    "action, and the state tends to `(0, eta_min)`.",
    where=lambda case: case.has_lone_worker() and case.prior < 1,
    steps=["thm3.lone_worker"],
    rule=_BY_LONE_WORKER,
    erratum=Erratum(
        "The game indeed never stops, but in an asymmetric equilibrium some player may never work."
    ),
    witness=example("1.5", 2, "0.5"),
)
def _(case: Team) -> Conditions:
    yield holds("kappa_1 > 0 and kappa_2 > 0", t=1, kappa_1=case.alone.action(1), kappa_2=0)


@PAPER.check(
    "thm3.ii.corrected",
    "Somebody works in every period",
    "For `eta_min < prior < 1`, any equilibrium has positive total effort and `pi > eta_min` in every "
    "period. The state tends to `(0, eta_min)`, so effort over all time is that of a single agent.",
    where=Team.game_learns,
    steps=[
        *(f"thm3.proof.{step}" for step in ("step1", "step2", "no_pause", "step3", "step4")),
        *("lemma1.proof.bound", "eq18.period", "prop2.proof.limit_of_h"),
    ],
    unproved="the argument that joins the steps. By induction, Steps 1 to 3 keep the belief above the "
    "cutoff, where all can rest neither for ever nor for a while. So efforts have a finite sum (monotone "
    "convergence), each H tends to G - L, and Step 4 gives the limit.",
)
def _(case: Team) -> Conditions:
    plan = case.equilibrium
    yield from along(
        plan, "a > 0 and eta_min < pi_next < pi and theta*a_next < log(odds(pi_next)/odds(eta_min))"
    )
    yield from fades(plan, "eta_min")
    yield holds("n*each = alone", each=plan.total_effort, alone=case.alone.total_effort)
    yield from case.oracle.best_response(plan)


_ACTION = "1/(lam*n)*log(1 + delta*lam*(gamma - 1 + a_next) - (1 - delta)/pi_next)"
_BELIEF = "pi_next/(pi_next + exp(-lam*n*a)*(1 - pi_next))"


@PAPER.check(
    "thm3.iii",
    "The symmetric equilibrium follows a backward map",
    "For `eta_min < prior < 1` there is one symmetric equilibrium. Its action is 1 up to a period tau, and "
    "then is interior and meets (32) and (33), whose interval is read as closed at the prior.",
    where=Team.game_learns,
    steps=[
        "thm3.iii.existence",
        "thm3.iii.unique",
        "thm3.iii.falling",
        "thm3.ii.corrected",
        "eq67",
        "eq68",
        "eq32",
        "eq33.corrected",
    ],
    unproved="the argument that joins the steps. Actions are positive, never rise and tend to 0, so any full "
    "effort comes first. Later periods are interior, so (68) vanishes, which is (32).",
)
def _(case: Team) -> Conditions:
    plan = case.equilibrium
    yield from along(
        plan, f"0 < a = {_ACTION} < 1 and eta_min < pi = {_BELIEF} <= prior", later_periods(plan)
    )
    yield from first_order(plan, SYMMETRIC_MARGINAL)
    yield from along(plan, "0 < H_next = player_loss(a_next, (n - 1)*a_next, H_after) <= G - L")
    yield from case.oracle.best_response(plan)


PAPER.step(
    "eq32",
    "The next state gives each player's action (Theorem 3(iii) adds that it is below 1)",
    f"0 < {_ACTION} = derived_action",
    assume="pi_next > eta_min",
    let=derived("action", 32),
)


@PAPER.check(
    "eq33",
    "The next state gives a common belief strictly below the prior",
    f"In every period after tau, `eta_min < pi = {_BELIEF} < prior`.",
    where=lambda case: case.game_learns() and case.equilibrium.tau == 0,
    steps=["eq33.formula", "eq22.first_period"],
    rule="In period 1 the formula undoes the first failure, and so gives the prior itself.",
    erratum=Erratum(
        "The formula is right, but when tau is 0 its interval must include the prior, "
        "the belief in period 1.",
        minor=True,
    ),
    witness=example("1.5", 2, "0.5"),
)
def _(case: Team) -> Conditions:
    yield holds("eta_min < pi < prior", t=1, pi=case.prior)


@PAPER.check(
    "eq33.corrected",
    "The next state gives a common belief up to the prior",
    f"In a period with equal actions and `pi_next > eta_min`, `eta_min < pi = {_BELIEF} <= prior`.",
    where=Team.game_learns,
    steps=["eq33.formula"],
    rule="By induction, no belief is above the prior.",
)
def _(case: Team) -> Conditions:
    yield from along(case.equilibrium, f"eta_min < pi = {_BELIEF} <= prior")


PAPER.step(
    "eq33.formula",
    "The game's backward map inverts Bayes' rule",
    f"pi_next <= {_BELIEF} = derived_belief and player_posterior(derived_belief, a, (n - 1)*a) = pi_next",
    let=derived("belief", 33),
)


@PAPER.check(
    "thm3.iv",
    "With a known good arm, every player takes the same constant action",
    "At `prior = 1 > eta_min`, `kappa_t`, which as in (i) is each player's action in any equilibrium, is "
    "always 1 or always the root of (34).",
    where=lambda case: case.has_lone_worker() and case.prior == 1,
    steps=["thm3.lone_worker"],
    rule=_BY_LONE_WORKER,
    erratum=Erratum(
        "This describes the symmetric equilibrium only: one player may also work alone for ever."
    ),
    witness=example("1.5", 2, "1"),
)
def _(case: Team) -> Conditions:
    actions = {"kappa_1": case.alone.action(1), "kappa_2": 0, "kappa_hat": case.model.kappa_hat}
    yield holds("kappa_1 = kappa_hat = kappa_2", **actions)


_CONDITION = "delta*exp(-lam*n*a)*(lam*(gamma - 1 + a) + 1) - 1"


@PAPER.check(
    "thm3.iv.corrected",
    "With a known good arm, one equilibrium is symmetric and constant",
    "At `prior = 1 > eta_min`, exactly one equilibrium is symmetric and constant. Its action is 1 if "
    "`delta*exp(-lam*n)*(1 + lam*gamma) >= 1`, and otherwise the only root of (34) in (0, 1).",
    where=lambda case: case.eta_min < 1,
    steps=["eq34", "eq34.one_root", "convexity"],
    unproved="the argument that joins the steps. By the intermediate value theorem exactly one constant "
    "action meets the first-order conditions, which characterise best responses.",
)
def _(case: Team) -> Conditions:
    plan = case.equilibrium if case.prior == 1 else case.model.equilibrium(1)
    yield from along(plan, "a = a_next = kappa_hat", [1, 7], kappa_hat=case.model.kappa_hat)
    yield from first_order(plan, _CONDITION)
    if case.prior == 1:
        yield from case.oracle.best_response(plan)


PAPER.step(
    "eq34",
    "The constant action's first-order condition",
    f"{_CONDITION} = derived_condition"
    " = player_marginal(a, (n - 1)*a, 1, h(a)/(1 - delta*exp(-theta*a)))*(1 - delta*exp(-theta*a))/ell",
    let=derived_condition(34),
)
PAPER.step(
    "eq34.one_root",
    "The condition starts out positive and falls",
    "M(0) > 0 > M'(a) and M(1) = delta*exp(-lam*n)*(1 + lam*gamma) - 1",
    assume="eta_min < 1",
    let={"M(a)": _CONDITION},
)
PAPER.step(
    "thm3.concave",
    "A player's value is strictly concave in the action",
    "diff(player_marginal(a, others, pi, H_next), a) < 0",
    assume=["pi > 0", "H_next > 0"],
)
