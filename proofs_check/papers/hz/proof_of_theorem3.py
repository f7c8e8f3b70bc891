"""The appendix's proof of Theorem 3: equations (63) to (68)."""

from proofs_check.claims.conditions import Conditions
from proofs_check.claims.paper import Erratum
from proofs_check.papers.hz.case import Team, along
from proofs_check.papers.hz.notation import PAPER, derived, derived_condition
from proofs_check.papers.hz.regimes import example

_M = "(-1 + delta*pi*lam*exp(-lam*K)*((gamma - 1 + a_next) + 1/(pi_next*lam)))*ell"
_NOW = "player_marginal(a, others, pi, player_loss(a_next, others_next, H_after))"
_NEXT = "player_marginal(a_next, others_next, pi_next, H_after)"
_NEXT_ACTION = "1/(delta*lam)*(exp(lam*K) + (1 - delta)/pi_next - 1) + 1 - gamma"
_TERMS = {"K": "a + others", "K_next": "a_next + others_next", "M(a_next)": _M}
_BY_BAYES = {**_TERMS, "pi": "pi_next/(pi_next + exp(-lam*K)*(1 - pi_next))"}

PAPER.step(
    "thm3.proof.step1",
    "At or below the cutoff no player works",
    "player_marginal(0, others, pi, H_next) = -ell + delta*pi*lam*exp(-lam*others)*H_next"
    " <= -ell + delta*eta_min*lam*(G - L) = 0"
    " and player_marginal(a, others, pi, H_next) <= ell*(exp(-lam*(a + others)) - 1) < 0",
    assume=["pi <= eta_min", "0 < H_next <= G - L", "a > 0"],
)
PAPER.step(
    "eq63",
    "A player's marginal value when nobody works",
    "player_marginal(0, 0, pi, H_next) = -ell + delta*pi*lam*H_next = derived_condition",
    let=derived_condition(63),
)
PAPER.step(
    "thm3.proof.step2",
    "Above the cutoff the players cannot all rest for ever",
    "player_marginal(0, 0, pi, G - L) = -ell + delta*pi*lam*(G - L) > -ell + delta*eta_min*lam*(G - L) = 0",
    assume="pi > eta_min",
)
PAPER.step(
    "thm3.proof.no_pause",
    "Above the cutoff the players cannot all rest for a while",
    "player_marginal(0, 0, pi, player_loss(a_next, others_next, H_after)) > 0",
    # Somebody works in the next period, so that player's marginal value is not negative then.
    assume=["pi > eta_min", "H_after >= ell/(delta*pi*lam*exp(-lam*(a_next + others_next)))"],
)
PAPER.step(
    "thm3.proof.step3",
    "Effort that pays before a stop would leave the belief above the cutoff",
    "pi/pi_next = exp(lam*K)*(1 - pi) + pi < exp(lam*K) and pi_next > eta_min",
    assume=["pi > 0", "K > 0", "-ell + delta*pi*lam*exp(-lam*K)*(G - L) >= 0"],
    let={**_TERMS, "pi_next": "player_posterior(pi, a, others)"},
)
PAPER.step(
    "thm3.proof.step3.stopping",
    "Stopping needs the common belief to fall by the survival odds",
    "exp(lam*(a + others)) <= pi/pi_next",
    assume=["player_marginal(a, others, pi, G - L) >= 0", "pi_next <= eta_min"],
)
PAPER.step(
    "thm3.proof.step4",
    "The limiting belief cannot lie above the cutoff",
    "pi <= eta_min",
    assume="player_marginal(0, 0, pi, G - L) <= 0",
)
PAPER.step(
    "eq64",
    "A player's marginal value, with H expanded once",
    f"{_NOW} = -ell + delta*pi*lam*exp(-lam*K)*((gamma - 1 + a_next)*ell + delta*exp(-lam*K_next)*H_after)"
    " = derived_marginal",
    let={**derived("marginal", 64), **_TERMS},
)
PAPER.step(
    "eq65",
    "A player's marginal value in the next period",
    f"{_NEXT} = -ell + delta*pi_next*lam*exp(-lam*K_next)*H_after = derived_marginal",
    let={**derived("marginal", 65), **_TERMS},
)


@PAPER.check(
    "eq66",
    "A player's marginal value is M of the next action",
    "In a late period of an equilibrium, a player's marginal value equals `M(a_next)` of (67), "
    "also if `a_next = 0`.",
    where=Team.has_lone_worker,
    steps=["thm3.lone_worker", "thm3.lone_worker.loss"],
    rule="The player rests for ever while another works alone, which is an equilibrium. The worker's H gives "
    "an upper bound on that player's, and even at this bound the marginal value is below M(0).",
    erratum=Erratum(
        "For a player who rests in period t + 1, the marginal value is only at most M(0). Step 4 needs no "
        "more; the proof's gap is in Step 5.",
        minor=True,
    ),
    witness=example("1.5", 2, "0.5"),
)
def _(case: Team) -> Conditions:
    at_zero = "(-1 + delta*pi*lam*exp(-lam*a)*((gamma - 1) + 1/(pi_next*lam)))*ell"
    bound = "player_loss(0, a_next, H_after - a_after*ell)"
    marginal = f"player_marginal(0, a, pi, {bound})"
    yield from along(case.alone, f"{marginal} >= {at_zero}", [2], a_after=case.alone.action(4))


PAPER.step(
    "eq66.corrected",
    "A player's marginal value falls short of M as the next one falls short of 0",
    f"{_NOW} = M(a_next) + delta*pi*exp(-lam*K)/pi_next*{_NEXT} and {_NOW} <= M(a_next) = derived_bound",
    assume=f"{_NEXT} <= 0",
    let={**derived("bound", 66), **_TERMS},
)
PAPER.step(
    "eq67",
    "M is the marginal value before an interior action, and rises with that action",
    f"{_NOW} = M(a_next) = derived_M and M'(a_next) > 0",
    assume=["pi > 0", f"{_NEXT} = 0"],
    let={**derived("M", 67), **_TERMS},
)
PAPER.step(
    "thm3.proof.bayes",
    "Bayes' rule in terms of the later belief",
    "pi*exp(-lam*K) = pi_next/(1 + pi_next*(exp(lam*K) - 1))",
    assume="pi > 0",
    let={**_TERMS, "pi_next": "player_posterior(pi, a, others)"},
)
PAPER.step(
    "eq68",
    "M in terms of the later belief",
    "M(a_next)"
    " = (-1 + delta*pi_next/(1 + pi_next*(exp(lam*K) - 1))*(lam*(gamma - (1 - a_next)) + 1/pi_next))*ell"
    " = (1 - exp(lam*K) + delta*lam*(gamma - (1 - a_next)) - (1 - delta)/pi_next)"
    "*pi_next*ell/(1 + pi_next*(exp(lam*K) - 1)) = derived_M",
    let={**derived("M", 68), **_BY_BAYES},
)
PAPER.step(
    "thm3.proof.step4.no_dropout",
    "A player who rests in the next period has a lower marginal value now than one who works then",
    "player_marginal(0, K, pi, player_loss(0, K_next, H_rester)) <= M(0) < M(a_next)"
    " = player_marginal(0, K, pi, player_loss(a_next, others_next, H_after))",
    assume=["pi > 0", "a_next > 0", f"{_NEXT} = 0", "player_marginal(0, K_next, pi_next, H_rester) <= 0"],
    let=_TERMS,
)


@PAPER.check(
    "thm3.proof.step5",
    "Every player's next action solves one equation",
    f"In a late period of an equilibrium, every player has `a_next = {_NEXT_ACTION}`.",
    where=lambda case: case.has_lone_worker() and case.prior < 1,
    steps=["thm3.lone_worker"],
    rule="The player rests for ever while another works alone, which is an equilibrium.",
    erratum=Erratum(
        "The equation binds only a player who is interior in both periods, "
        "so the choice of player is not arbitrary."
    ),
    witness=example("1.5", 2, "0.5"),
)
def _(case: Team) -> Conditions:
    yield from along(case.alone, f"idle = {_NEXT_ACTION}", [5], K=case.alone.action(5), idle=0)


PAPER.step(
    "thm3.proof.step5.corrected",
    "M, which is 0 for a player who is interior in both periods, vanishes at that next action alone",
    f"M(a_next) = ell*delta*lam*pi*exp(-lam*K)*(a_next - ({_NEXT_ACTION}))",
    let=_BY_BAYES,
)
