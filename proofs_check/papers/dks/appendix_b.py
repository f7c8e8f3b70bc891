"""Appendix B: the proof of Proposition 1, and that player 2 stops too early."""

from collections.abc import Sequence

from proofs_check.claims import Conditions, holds
from proofs_check.papers.dks.case import ModelCase
from proofs_check.papers.dks.paper import PAPER, PSTAR_2, for_both

_B1 = {
    "psi(p)": "-s + p*g_1 + 1/r*p*(g - s - (g + r*g_1)/(1 + r) + s/(1 + r)"
    " + r/p*(s - pstar_1*a)*u_1(p)/u_1(pstar_1))",
    "side(x)": "a*x + (s - a*pstar_1)*u_1(x)/u_1(pstar_1)",
    "left": "r*s + r*pstar_2*g_1 + pstar_2*g - (r + pstar_2)*lambda/lambda_2*s",
    "right": "((r + lambda)*pstar_2*g - (r + lambda*pstar_2)*lambda/lambda_2*s)/lambda",
}
_proof: list[str] = []


def _step(id: str, title: str, formula: str, assume: str | Sequence[str] = ()) -> None:
    _proof.append(f"b1.{id}")
    PAPER.step(_proof[-1], title, formula, assume=assume, let=_B1)


_step(
    "payoff",
    "The stated value is the payoff of the stated policy",
    "v_one(p) = 2*s + B_1(p, v_one(p), v_one'(p)) - c_1(p)"
    " and v_both(p) = 2*s + B_1(p, v_both(p), v_both'(p)) - c_1(p) + B_2(p, v_both(p), v_both'(p)) - c_2(p)",
    PSTAR_2,
)
_step(
    "matching",
    "Its pieces match, and it ends at g",
    "v_one(pstar_1) = 2*s and v_both(pstar_2) = lambda/lambda_2*s and v_both(1) = g",
    PSTAR_2,
)
_step("psi", "Player 1's net benefit is psi", "B_1(p, v_one(p), v_one'(p)) - c_1(p) = psi(p)")
_step(
    "convex",
    "Where player 1 works alone, the value is strictly convex",
    "u_1''(p) > 0 and s - pstar_1*a > 0 and psi''(p) > 0 and v_one''(p) > 0",
)
_step("start", "The value pastes smoothly at pstar_1", "psi(pstar_1) = psi'(pstar_1) = 0")
_step(
    "root.equation",
    "The equation of pstar_2",
    "v_one(p) - lambda/lambda_2*s = side(p) - s/lambda_2",
)
_step(
    "root.increasing",
    "Its left side is flat at pstar_1 and convex, so it rises",
    "side'(pstar_1) = 0 < side''(p)",
)
_step(
    "root.ends",
    "Its left side is too low at pstar_1, and too high at s/g_2",
    "0 < pstar_1 < s/g_2 and side(pstar_1) = s < s/lambda_2 and side(s/g_2) > a*s/g_2 > s/lambda_2",
)
_step(
    "top.convex",
    "Where both work, the value is strictly convex",
    "lambda/lambda_2*s - pstar_2*g > 0 and v_both''(p) > 0",
    PSTAR_2,
)
_step(
    "pasting.left",
    "The slope just below pstar_2, whose equation makes the last term vanish",
    "pstar_2*(1 - pstar_2)*v_one'(pstar_2) = left + (r + pstar_2)*(lambda/lambda_2*s - v_one(pstar_2))",
    PSTAR_2,
)
_step(
    "pasting.right",
    "The slope just above pstar_2 is the same",
    "pstar_2*(1 - pstar_2)*v_both'(pstar_2) = right = left",
    PSTAR_2,
)
_step(
    "idle.threshold",
    "Where nobody works, player i's benefit reaches his cost at the stated belief",
    for_both(
        "c_{i}(p) - B_{i}(p, 2*s, 0)"
        " = (r*g_{i} + lambda_{i}*(g - 2*s))/r*(r*s/(r*g_{i} + lambda_{i}*(g - 2*s)) - p)"
    ),
)
_step("idle", "Up to pstar_1, nobody should work", for_both("B_{i}(p, 2*s, 0) <= c_{i}(p)"), "p <= pstar_1")
_step("middle.first", "Player 1 should work where the value exceeds 2s", "psi(p) = v_one(p) - 2*s")
_step(
    "middle.benefit",
    "Player 2's benefit while player 1 works alone",
    "B_2(p, v_one(p), v_one'(p)) = lambda_2*B_1(p, v_one(p), v_one'(p)) = lambda_2*(v_one(p) - s - p*g_1)",
)
_step(
    "middle.second",
    "It is below his cost exactly when the value is below that at pstar_2",
    "c_2(p) - lambda_2*(w - s - p*g_1) = lambda_2*(lambda/lambda_2*s - w)",
)
_step(
    "top.benefit",
    "The benefits where both work",
    "g - v_both(p) - (1 - p)*v_both'(p) = r/(lambda*p)*(lambda/lambda_2*s - pstar_2*g)*u_0(p)/u_0(pstar_2)"
    " and " + for_both("B_{i}(p, v_both(p), v_both'(p)) = lambda_{i}/lambda*v_both(p) - p*g_{i}"),
    PSTAR_2,
)
_step(
    "top.both",
    "Above pstar_2, both should work",
    "lambda/lambda_2*s > lambda*s and " + for_both("lambda_{i}/lambda*w - p*g_{i} >= c_{i}(p)"),
    "w >= lambda/lambda_2*s",
)
PAPER.whole(
    "b1",
    "The steps of the proof of Proposition 1",
    "The identities and signs of Appendix B.1 hold: the stated value's pieces solve their equations, are "
    "convex and paste smoothly, and each player's benefit compares with his cost as stated.",
    _proof,
)


@PAPER.check(
    "b2",
    "Player 2 stops earlier than the planner would have him",
    "`pstar_2 < pprime_2`. (The appendix recalls `pstar_2` from Proposition 2; Proposition 1 is meant.)",
    steps=["prop1.root", "lemma1.ii", "prop2.order", "b2.zeta", "b2.value", "b2.sign"],
    rule="zeta is strictly increasing above pstar_1, zero at pstar_2, and positive at pprime_2 > pstar_1.",
)
def inefficient_free_riding(case: ModelCase) -> Conditions:
    game = case.game
    # The two can agree to more digits than any solver is asked for.
    order = "<" if case.fading(game.p1_star, game.p2_prime) < 800 else "<="
    yield holds(f"pstar_2 {order} pprime_2", pstar_2=game.p2_star, pprime_2=game.p2_prime)
    yield from case.payoffs_agree(case.planner, game.p2_star)


_B2 = {
    "slope": "g_1 + (g_2 - s)/(1 + r)",
    "zeta(p)": "slope*p + (s - slope*pstar_1)*u_1(p)/u_1(pstar_1) - s/lambda_2",
    "rest(p)": "(g_2 - s)/(1 + r)*pbar_1*u_1(p)/u_1(pbar_1) + (s - slope*pstar_1)*u_1(p)/u_1(pstar_1)",
}
PAPER.step("b2.zeta", "The root of zeta is pstar_2", "zeta(p) = v_one(p) - lambda/lambda_2*s", let=_B2)
PAPER.step(
    "b2.equation",
    "The equation of pprime_2",
    "vbar_2(p) - D_2(p)"
    " = (g_2 - s)/(1 + r)*p + p*g_1 - s/lambda_2 - (g_2 - s)/(1 + r)*pbar_1*u_1(p)/u_1(pbar_1)",
)
PAPER.step(
    "b2.value",
    "The value of zeta at pprime_2, whose equation makes the last two terms cancel",
    "zeta(p) = rest(p) + vbar_2(p) - D_2(p)",
    let=_B2,
)
PAPER.step("b2.sign", "That value is positive", "s - slope*pstar_1 > 0 and rest(p) > 0", let=_B2)
