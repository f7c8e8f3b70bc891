"""The appendix's proof of Theorem 3: equations (63) to (68)."""

from proofs_check.claims.conditions import Conditions, holds
from proofs_check.claims.paper import Erratum
from proofs_check.papers.hz.asymmetric import IDLE_LOSS
from proofs_check.papers.hz.case import Team, along
from proofs_check.papers.hz.notation import PAPER, equation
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
    "player_marginal(0, 0, pi, H_next) = -ell + delta*pi*lam*H_next = derived_left - derived",
    let=equation(63),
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
    " = derived",
    let={**equation(64), **_TERMS},
)
PAPER.step(
    "eq65",
    "A player's marginal value in the next period",
    f"{_NEXT} = -ell + delta*pi_next*lam*exp(-lam*K_next)*H_after = derived",
    let={**equation(65), **_TERMS},
)


@PAPER.check(
    "eq66",
    "A player's marginal value is M of the next action",
    "In a late period of an equilibrium, a player's marginal value equals `M(a_next)` of (67), "
    "also if `a_next = 0`.",
    where=lambda case: case.has_lone_worker() and case.prior == 1,
    steps=["thm3.lone_worker"],
    rule="The player rests for ever while another works alone, which is an equilibrium.",
    erratum=Erratum(
        "For a player who rests in period t + 1, (65) is an inequality, "
        "so the marginal value is only at most M(0)."
    ),
    witness=example("1.5", 2, "1"),
)
def _(case: Team) -> Conditions:
    worker = case.alone.action(1)
    yield holds(
        f"player_marginal(0, a, 1, {IDLE_LOSS}) = {_M}", a=worker, K=worker, a_next=0, pi=1, pi_next=1
    )


PAPER.step(
    "eq66.corrected",
    "A player's marginal value falls short of M as the next one falls short of 0",
    f"{_NOW} = M(a_next) + delta*pi*exp(-lam*K)/pi_next*{_NEXT} and {_NOW} <= M(a_next) = derived",
    assume=f"{_NEXT} <= 0",
    let={**equation(66), **_TERMS},
)
PAPER.step(
    "eq67",
    "M is the marginal value before an interior action, and rises with that action",
    f"{_NOW} = M(a_next) = derived and M'(a_next) > 0",
    assume=["pi > 0", f"{_NEXT} = 0"],
    let={**equation(67), **_TERMS},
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
    "*pi_next*ell/(1 + pi_next*(exp(lam*K) - 1)) = derived",
    let={**equation(68), **_BY_BAYES},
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
