"""The paper's standing assumptions and notation, as printed."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from proofs_check.claims import Paper
from proofs_check.claims.scope import Definitions
from proofs_check.papers.dks.case import ModelCase, sample

_PAIRS = ({"i": 1, "j": 2}, {"i": 2, "j": 1})


def for_both(formula: str) -> str:
    """The formula for each player {i}, with {j} the other."""
    return " and ".join(formula.format(**pair) for pair in _PAIRS)


def derived_for_both(derive: Callable[[int], Any]) -> Definitions:
    """Defines derived_1 and derived_2."""
    return {"derived_1": lambda: derive(1), "derived_2": lambda: derive(2)}


_OF_EACH_PLAYER = {
    "g_{i}": "lambda_{i}*h",
    "mu_{i}": "r/lambda_{i}",
    "c_{i}(p)": "s - p*g_{i}",
    "u_{i}(p)": "(1 - p)*((1 - p)/p)^mu_{i}",
    # w is a payoff at the belief p, and m is its slope there.
    "B_{i}(p, w, m)": "p*lambda_{i}/r*((g_1 + g_2) - w - m*(1 - p))",
    "b_{i}(p, w, m)": "p*(g_{i} - w - (1 - p)*m)/r",
    "D_{i}(p)": "s + lambda_{j}/lambda_{i}*(s - g_{i}*p)",
    "pbar_{i}": "mu_{i}*s/(mu_{i}*s + (1 + mu_{i})*(g_{i} - s))",
    # The slope of player i's payoff by (10), (12) and (14): both work, he works alone, he rides free.
    "both_{i}(p, w)": "((r + lambda)*p*g_{i} - (r + lambda*p)*w)/(lambda*p*(1 - p))",
    "alone_{i}(p, w)": "((r + lambda_{i})*p*g_{i} - (r + lambda_{i}*p)*w)/(lambda_{i}*p*(1 - p))",
    "free_{i}(p, w)": "(r*s + lambda_{j}*p*g_{i} - (r + lambda_{j}*p)*w)/(lambda_{j}*p*(1 - p))",
    # The payoffs of the cutoff profile above pprime_2.
    "Cr_{i}": "(vbar_{i}(pprime_2) - g_{i}*pprime_2)/u_0(pprime_2)",
    "vr_{i}(p)": "g_{i}*p + Cr_{i}*u_0(p)",
}

PAPER = Paper(
    "dks",
    "Das, Klein and Schmid, draft of 14 April 2018",
    assume=["r > 0", "0 < s < h", "s/h < lam2 < 1", "0 < p < 1"],
    let={
        "lambda_1": "1",
        "lambda_2": "lam2",
        "lambda": "1 + lambda_2",
        "g": "g_1 + g_2",
        "mu": "r/lambda",
        "logodds(p)": "log(p/(1 - p))",
        "u_0(p)": "(1 - p)*((1 - p)/p)^mu",
        **{
            head.format(**pair): body.format(**pair)
            for head, body in _OF_EACH_PLAYER.items()
            for pair in _PAIRS
        },
        # The planner's value where player 1 works alone, and where both work.
        "pstar_1": "r*s/((1 + r)*g_1 + g_2 - 2*s)",
        "a": "(g + r*g_1)/(1 + r) - s/(1 + r)",
        "v_one(p)": "s + a*p + (s - a*pstar_1)*u_1(p)/u_1(pstar_1)",
        "v_both(p)": "g*p + (lambda/lambda_2*s - g*pstar_2)*u_0(p)/u_0(pstar_2)",
        # The players' payoffs where player 1 works alone, down to pbar_1.
        "Cbar_1": "(s - g_1*pbar_1)/u_1(pbar_1)",
        "Cbar_2": "-(g_2 - s)*pbar_1/((1 + r)*u_1(pbar_1))",
        "vbar_1(p)": "g_1*p + Cbar_1*u_1(p)",
        "vbar_2(p)": "s + (g_2 - s)*p/(1 + r) + Cbar_2*u_1(p)",
        "pcheck": "r*s/(r*g_1 + (g_1 - g_2))",
        # The derived expressions' names for the implicit cutoffs.
        "p2_star": "pstar_2",
        "p2_prime": "pprime_2",
    },
    parameters=["r", "s", "h", "lam2"],
    sample=sample,
    case=ModelCase,
)

# What Proposition 1 and Lemma 1 show of the implicit cutoffs.
PSTAR_2 = "pstar_1 < pstar_2 < s/g_2"
PPRIME_2 = "pbar_2 < pprime_2 < s/g_2"
