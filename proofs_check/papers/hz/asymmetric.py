"""The asymmetric equilibria that Theorem 3 overlooks, and the remark after it that they contradict."""

from fractions import Fraction

import numpy as np

from proofs_check.claims.conditions import Conditions
from proofs_check.claims.paper import Erratum
from proofs_check.papers.hz.case import Team, along, first_order, later_periods
from proofs_check.papers.hz.notation import PAPER
from proofs_check.papers.hz.regimes import example

# At prior 1, the H of a player who rests for ever while another takes the constant action `a`.
_IDLE_LOSS = "h(0)/(1 - delta*exp(-lam*a))"


@PAPER.check(
    "thm3.lone_worker",
    "One player working alone is an equilibrium",
    "If the single-agent plan never has full effort, it is an equilibrium for one player to follow it "
    "while the others never work.",
    where=Team.has_lone_worker,
    steps=["eq30", "eq31", "thm3.lone_worker.loss", "thm3.lone_worker.marginal", "convexity"],
    rule="The worker faces the single-agent problem. By iterating (31), an idle player's H is at most the "
    "worker's, so the idle player meets the first-order conditions too, "
    "and they characterise best responses.",
)
def _(case: Team) -> Conditions:
    yield from first_order(case.alone, "player_marginal(a, 0, pi, H_next)")
    if case.prior == 1:
        yield from along(case.alone, f"player_marginal(0, a, 1, {_IDLE_LOSS}) < 0", [1])
    if (path := case.oracle.path(case.alone)) is not None:
        yield from case.oracle.equilibrium(path, 0 * path)


PAPER.step(
    "thm3.lone_worker.loss",
    "An idle player's H is below the worker's by at least the cost of the work",
    "player_loss(0, a, H_idle) <= player_loss(a, 0, H_worker) - a*ell",
    assume="H_idle <= H_worker",
)
PAPER.step(
    "thm3.lone_worker.marginal",
    "An idle player gains nothing from working",
    "player_marginal(0, a, pi, H_idle) <= 0",
    assume=["H_idle <= H_worker", "player_marginal(a, 0, pi, H_worker) <= 0"],
)

_LEAST_SHARE = "(exp(theta) - 1 + (1 - delta)/pi_next)/(delta*lam) - (gamma - 1)"


@PAPER.check(
    "thm3.resplit",
    "The first interior period can be shared unequally",
    "The symmetric equilibrium stays one when the total effort of period tau + 1 is split in another way. "
    f"If tau is not 0, each share must be at least `{_LEAST_SHARE}`, for the belief that period starts with.",
    at=[example("1.5", 2, "0.5"), example("0.3", 2, "0.9", gamma=6)],
    steps=["thm3.resplit.bound", "convexity"],
    unproved="that the first-order conditions of the periods before tau still hold.",
)
def _(case: Team) -> Conditions:
    plan, tau = case.equilibrium, int(case.equilibrium.tau)
    yield from along(plan, "player_marginal(0, n*a, pi, H_next) = 0", [tau + 1])
    moved = Fraction(1, 50) if tau else Fraction(1)  # this part of one player's share goes to the other
    if tau:
        yield from along(plan, f"{_LEAST_SHARE} < (1 - moved)*a_next", [tau], moved=moved)
    if (path := case.oracle.path(plan)) is not None:
        change = float(moved) * path * (np.arange(len(path)) == tau)
        yield from case.oracle.equilibrium(path + change, path - change)


PAPER.step(
    "thm3.resplit.bound",
    "Full effort stays best while the next share is large enough",
    "player_marginal(1, n - 1, pi, h(a_next) + ell/(lam*pi_next))"
    f" = ell*pi*exp(-theta)*delta*lam*(a_next - ({_LEAST_SHARE}))",
    assume="pi > 0",
    let={"pi_next": "player_posterior(pi, 1, n - 1)"},
)


@PAPER.check(
    "thm3.alike",
    "Players who are interior together act alike ever after",
    "In any equilibrium, "
    "two players who are both interior in one period take the same action in each later one.",
    where=Team.game_learns,
    steps=["eq30", "thm3.alike.period"],
    unproved="the argument that joins the steps. Their first-order conditions give them the same H. If one "
    "then worked more, that one would have the lower marginal value, which the first-order conditions "
    "forbid; so they act alike and keep equal H, by induction.",
)
def _(case: Team) -> Conditions:
    # With total effort unchanged, a player who does half the share next period is no longer indifferent now.
    halved = "player_marginal(a, (n - 1)*a, pi, player_loss(a_next/2, (n - 1/2)*a_next, H_after)) < 0"
    yield from along(case.equilibrium, halved, later_periods(case.equilibrium))


PAPER.step(
    "thm3.alike.period",
    "Of two players with the same H, the harder worker has the lower marginal value",
    "player_marginal(a, b + others, pi, H_i) < player_marginal(b, a + others, pi, H_j)",
    assume=["0 <= b < a", "pi > 0", "player_loss(a, b + others, H_i) = player_loss(b, a + others, H_j)"],
)


@PAPER.check(
    "thm3.aggregate",
    "A marginal payoff depends on total effort alone",
    "In an equilibrium, a player's marginal payoff depends solely on the sum of all actions, "
    "so every player faces the same trade-off.",
    where=lambda case: case.has_lone_worker() and case.prior == 1,
    steps=["thm3.lone_worker"],
    rule="The two marginal payoffs are those of an idle player and of one who works alone, "
    "in an equilibrium.",
    erratum=Erratum(
        "Through H, a marginal payoff also depends on the player's own later efforts, which can differ."
    ),
    witness=example("1.5", 2, "1"),
)
def _(case: Team) -> Conditions:
    yield from along(
        case.alone, f"player_marginal(0, a, 1, {_IDLE_LOSS}) = player_marginal(a, 0, 1, H_next)", [1]
    )


PAPER.step(
    "thm3.aggregate.corrected",
    "A marginal payoff depends on total effort now, and on own effort later",
    "player_marginal(a, others, pi, H_next) = player_marginal(0, a + others, pi, H_next)"
    " and diff(player_marginal(a, others, pi, player_loss(a_next, K_next - a_next, H_after)), a_next) > 0",
    assume="pi > 0",
)
