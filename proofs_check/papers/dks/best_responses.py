"""The start of section 4: best responses, the diagonals, and Proposition 2."""

from numeric.continuous import Profile
from proofs_check.claims import Conditions, Erratum, holds, observed
from proofs_check.papers.dks.case import UNLIKE, ModelCase
from proofs_check.papers.dks.games import argued
from proofs_check.papers.dks.paper import PAPER, derived_for_both, for_both
from symbolic import continuous
from symbolic.continuous.notation import BOTH, FIRST, NEITHER, SECOND

PAPER.step(
    "eq3",
    "A player's Bellman equation",
    for_both(
        "s + k{j}*lambda_{j}*b_{i}(p, v{i}(p), v{i}'(p))"
        " + max(0, lambda_{i}*b_{i}(p, v{i}(p), v{i}'(p)) - (s - g_{i}*p)) = derived_{i}"
    ),
    assume=["v1 function", "v2 function"],
    let=derived_for_both(lambda i: continuous.equation(3, i).rhs),
)


def _brief_pioneer(case: ModelCase) -> Profile:
    """Player 1 is risky only up to an early switch. Above it player 2 works, where that pays more than s."""
    game, start = case.game, [case.game.p1_bar, case.early_switch]
    always = game.profile(start, [NEITHER, FIRST, SECOND])
    falls_to_s = next(found.lower for found in always.deviations if found.player == 2)
    case.require_apart(*start, falls_to_s, game.p2_bar)
    return game.profile([*start, falls_to_s, game.p2_bar], [NEITHER, FIRST, SECOND, NEITHER, SECOND])


@PAPER.check(
    "footnote2",
    "A player's value is smooth wherever the other's action is constant",
    "On any open interval of beliefs in which player j's action is constant, player i's value is "
    "continuously differentiable.",
    # The payoff is player 2's value only if he has no deviation.
    where=lambda case: all(found.player == 1 for found in _brief_pioneer(case).deviations),
    erratum=Erratum(
        "Footnote 2 misses a kink: if player 1 is risky only on (pbar_1, x], player 2's value can fall to s "
        "at some p > x and then stay flat.",
        minor=True,
    ),
    witness=UNLIKE,
)
def smooth_everywhere(case: ModelCase) -> Conditions:
    profile = _brief_pioneer(case)
    _, x, p, _ = profile.thresholds
    yield holds("left = right", x=x, p=p, left=profile.slope(2, p), right=profile.slope(2, p, "right"))


@PAPER.check(
    "footnote2.corrected",
    "A player's value is smooth there, except where it falls to s",
    "Where the other player's action is constant, a player's value is continuously differentiable, except "
    "where the other is safe and the value falls to `s` below `pbar_i`.",
    steps=["odes", "rule.advantage", "rule.idle", "footnote2.pasting"],
    unproved=argued(
        "The value solves an ODE between the player's own switches, which occur on his diagonal if the "
        "other is risky, and at s otherwise. The first kind pastes smoothly, and so does a start from s, "
        "which a best response makes only at pbar_i."
    ),
)
def smooth_values(case: ModelCase) -> Conditions:
    profile = case.game.cutoff_profile()
    p = profile.thresholds[-1]
    yield holds("left = right", left=profile.slope(2, p), right=profile.slope(2, p, "right"))


PAPER.step(
    "footnote2.pasting",
    "A switch on the diagonal, or at the single-agent threshold, keeps the slope",
    for_both("both_{i}(p, D_{i}(p)) = free_{i}(p, D_{i}(p)) and alone_{i}(pbar_{i}, s) = 0"),
)

# Player i's value by (3), where b is b_i, and the line that the rule in values compares it with.
_RULE = {
    "w_1": "s + k*lambda_2*b + max(0, lambda_1*b - c_1(p))",
    "w_2": "s + k*lambda_1*b + max(0, lambda_2*b - c_2(p))",
    "line_1": "s + k*lambda_2/lambda_1*(s - g_1*p)",
    "line_2": "s + k*lambda_1/lambda_2*(s - g_2*p)",
}
for _i in (1, 2):
    PAPER.step(
        f"rule.risky.player{_i}",
        f"Player {_i} plays risky where his value is above the line",
        f"lambda_{_i}*b > s - g_{_i}*p",
        assume=["0 <= k <= 1", f"w_{_i} > line_{_i}"],
        let=_RULE,
    )
    PAPER.step(
        f"rule.safe.player{_i}",
        f"Player {_i} plays safe where his value is below the line",
        f"lambda_{_i}*b < s - g_{_i}*p",
        assume=["0 <= k <= 1", f"w_{_i} < line_{_i}"],
        let=_RULE,
    )
PAPER.step(
    "rule.idle",
    "The rule in values is only necessary: always-safe passes it, but is no best response above pbar_i",
    for_both("lambda_{i}*b_{i}(p, s, 0) - c_{i}(p) = s*(p - pbar_{i})/pbar_{i}"),
)
PAPER.step(
    "rule.advantage",
    "Risky is the better arm exactly where a payoff is above the line",
    for_both(
        "lambda_{i}*b_{i}(p, w, both_{i}(p, w)) - c_{i}(p) = lambda_{i}/lambda*(w - D_{i}(p))"
        " and lambda_{i}*b_{i}(p, w, free_{i}(p, w)) - c_{i}(p) = lambda_{i}/lambda_{j}*(w - D_{i}(p))"
        " and lambda_{i}*b_{i}(p, w, alone_{i}(p, w)) - c_{i}(p) = w - s"
    ),
)


@PAPER.check(
    "rule.equilibrium",
    "The diagonals decide whether a profile is an equilibrium",
    "A profile is an equilibrium exactly when, at every belief: if the other player is risky, player i is "
    "risky only where `v_i >= D_i` and safe only where `v_i <= D_i`; a lone risky player has `v_i >= s`; "
    "and both are safe only where `p <= pbar_1`.",
    steps=["eq3", "odes", "rule.advantage", "rule.idle", "prop2.order"],
    unproved=argued(
        "By the steps, these conditions say that each action attains the maximum in (3), which by the "
        "verification theorem is what makes a best response."
    ),
)
def diagonals_decide(case: ModelCase) -> Conditions:
    for profile in case.equilibria:
        for p, actions in zip(case.beliefs(profile), profile.actions, strict=True):
            for i, own, other in ((1, *actions), (2, *reversed(actions))):
                line = f"D_{i}(p)" if other else "s"
                yield holds(f"w {'>=' if own else '<='} {line}", w=profile.payoff(i, p), p=p)


PAPER.step(
    "eq4",
    "The diagonals",
    for_both("D_{i}(p) = derived_{i}"),
    let=derived_for_both(lambda i: continuous.equation(4, i).rhs),
)
PAPER.step(
    "eq5",
    "The single-agent thresholds",
    for_both("pbar_{i} = derived_{i}"),
    let=derived_for_both(lambda i: continuous.equation(5, i).rhs),
)


@PAPER.check(
    "prop2",
    "Nobody experiments below player 1's own threshold",
    "In any equilibrium both players are safe on `[0, pbar_1]`, so no equilibrium is efficient.",
    steps=["rule.equilibrium", "prop2.order", "prop2.diagonal", "prop2.alone"],
    unproved=argued(
        "Just above the lowest belief with experimentation, payoffs start from s (if that belief is 0, a "
        "risky player's starts from 0). Were it below pbar_1, two risky players would be below their "
        "diagonals and a lone one below s; yet the planner goes on to pstar_1 < pbar_1."
    ),
)
def no_efficient_equilibrium(case: ModelCase) -> Conditions:
    game = case.game
    yield holds("x = pbar_1", x=case.standard.thresholds[0])
    early, later = case.inside(game.p1_star, game.p1_bar), case.inside(game.p1_bar, 1)
    for actions in (FIRST, SECOND, BOTH):
        eager = game.profile([early, later], [NEITHER, actions, BOTH])
        yield observed("an earlier start is no equilibrium", not eager.is_equilibrium, start=early)
    yield holds("w = 2*s < efficient", w=case.standard.value(early), efficient=case.planner.value(early))
    yield from case.payoffs_agree(case.standard, early, later)


PAPER.step(
    "prop2.order",
    "The thresholds lie below the myopic ones, and the planner's is the lowest",
    "0 < pstar_1 < pbar_1 < pbar_2 < s/g_2 < 1 and pbar_1 < s/g_1",
)
PAPER.step(
    "prop2.diagonal",
    "Up to player 1's threshold, s lies below both diagonals",
    for_both("s < D_{i}(p)"),
    assume="p <= pbar_1",
)
PAPER.step(
    "prop2.alone",
    "Below player 1's threshold, a lone risky player's payoff falls from s",
    for_both("alone_{i}(p, s) < 0"),
    assume="p < pbar_1",
)
