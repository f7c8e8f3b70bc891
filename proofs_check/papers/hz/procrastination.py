"""Section 4, after Theorem 3: Figure 3 and Proposition 4."""

from proofs_check.claims.conditions import Conditions, holds
from proofs_check.papers.hz.case import Team, along
from proofs_check.papers.hz.notation import ASSUMPTION_1, PAPER
from proofs_check.papers.hz.regimes import example


@PAPER.check(
    "game.same_chance",
    "The players find a good arm as often as one agent would",
    "For `eta_min < prior < 1`, any equilibrium gives a breakthrough with a single agent's probability.",
    where=Team.game_learns,
    steps=["thm3.ii.corrected", "prop2.iii", "game.cutoff"],
    unproved="the argument that joins the steps. That probability depends only on effort over all time, "
    "which the common limiting belief fixes.",
)
def _(case: Team) -> Conditions:
    yield holds("game = alone", game=case.equilibrium.success_if_good, alone=case.alone.success_if_good)
    yield from case.oracle.simulated(case.equilibrium, case.random.getrandbits(32))


@PAPER.check(
    "fig3",
    "Figure 3: players work less than one agent at first, and more later",
    "Joint effort starts below the single agent's and crosses it once in 40 periods, and the common belief "
    "stays higher. The caption gives no `n`; this takes 2.",
    at=[example("1.5", 2, "0.999")],
)
def _(case: Team) -> Conditions:
    game, alone = case.equilibrium, case.alone
    crossing = next(t for t in range(1, 41) if case.n * game.action(t) > alone.action(t))
    yield holds("crossing > 1", crossing=crossing)
    for t in range(1, 41):
        order = "n*a < single" if t < crossing else "n*a > single"
        yield from along(
            game, f"{order} and pi_next > its_belief", [t], single=alone.action(t), its_belief=alone.belief(t)
        )
    yield from case.oracle.best_response(game)


@PAPER.check(
    "fig3.not_general",
    "Players can also start out working more than one agent",
    "The pattern of Figure 3 is typical, as the paper says, but not general: joint effort can start higher.",
    at=[example("0.3", 2, "0.9", gamma=6)],
)
def _(case: Team) -> Conditions:
    yield from along(case.equilibrium, "n*a > single", [1], single=case.alone.action(1))
    yield from case.oracle.best_response(case.equilibrium)


_INTERIOR = "delta*exp(-lam)*(1 + lam*gamma) <= 1"
_M = {"M(K, n)": "delta*exp(-lam*K)*(lam*(gamma - 1 + K/n) + 1) - 1"}


def _is_interior(case: Team) -> bool:
    return case.eta_min < 1 and case.varied(n=1).scenario == "I"


@PAPER.check(
    "prop4",
    "More players do less in all",
    f"Under Assumption 1 and `{_INTERIOR}`, the root `a` of (34), which is each player's action at "
    "`prior = 1`, makes `n*a` fall strictly as `n` rises.",
    where=_is_interior,
    steps=[
        "eq34",
        *(f"prop4.proof.{step}" for step in ("root", "at_zero", "falling", "larger_team")),
    ],
    rule="Joint effort is the positive root of M, which is strictly decreasing in K by the mean value "
    "theorem. One more player lowers M, and so the root.",
)
def _(case: Team) -> Conditions:
    for size in sorted({1, 2, case.n}):
        fewer, more = (case.varied(n=n).kappa_hat for n in (size, size + 1))
        yield holds("size*fewer > (size + 1)*more", size=size, fewer=fewer, more=more)
    if case.prior == 1:
        yield from case.oracle.best_response(case.equilibrium)


PAPER.step(
    "prop4.proof.root",
    "Joint effort is a root of M",
    "M(n*a, n) = delta*exp(-lam*n*a)*(lam*(gamma - 1 + a) + 1) - 1 and M(n, n) <= 0",
    assume=_INTERIOR,
    let=_M,
)
PAPER.step("prop4.proof.at_zero", "M starts out positive", "M(0, n) > 0", assume=ASSUMPTION_1, let=_M)
PAPER.step(
    "prop4.proof.crossing",
    "M crosses zero from above",
    "diff(M(K, n), K) = -delta*lam*exp(-lam*K)*(lam*(gamma - 1 + K/n) + 1) + delta*exp(-lam*K)*lam*(1/n)"
    " = -lam*(1 - delta*exp(-lam*K)/n) < 0",
    assume=["K >= 0", "M(K, n) = 0"],
    let=_M,
)
PAPER.step(
    "prop4.proof.falling", "M falls with joint effort", "diff(M(K, n), K) < 0", assume="K >= 0", let=_M
)
PAPER.step(
    "prop4.proof.larger_team", "One more player lowers M", "M(K, n + 1) < M(K, n)", assume="K > 0", let=_M
)
PAPER.step(
    "prop4.horizon",
    "Less joint effort makes a breakthrough by any date less likely",
    "1 - exp(-lam*K*T) > 1 - exp(-lam*K_more*T)",
    assume=["K > K_more > 0", "T >= 1"],
)
