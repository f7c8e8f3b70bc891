"""The derived expressions under the paper's equation numbers."""

from __future__ import annotations

from collections.abc import Callable

import sympy

from symbolic.continuous import pioneer
from symbolic.continuous.notation import BOTH, FIRST, SECOND, game
from symbolic.continuous.primitives import p


def equation(number: int, player: int = 1) -> sympy.Eq:
    """Equation (1) to (15). Where the paper writes i and j, `player` is i and the other is j.

    >>> equation(4, player=2)
    Eq(D2(p), s + (-h*lam2*p + s)/lam2)
    """
    if player not in (1, 2):
        raise ValueError(f"player must be 1 or 2, not {player!r}")
    other, alone = (2, FIRST) if player == 1 else (1, SECOND)
    derivations: dict[int, Callable[[], sympy.Eq]] = {
        1: game.bellman,
        2: lambda: _named("p1_star", game.planner_cutoff(1)),
        3: lambda: game.bellman(player),
        4: lambda: _named(f"D{player}", game.diagonal(player)),
        5: lambda: _named(f"p{player}_bar", game.single_agent_cutoff(player)),
        6: lambda: _named("v1_bar", pioneer.v1_bar),
        7: lambda: _named("v2_bar", pioneer.v2_bar),
        8: lambda: game.ode(BOTH),
        9: lambda: game.ode(FIRST),
        10: lambda: game.ode(BOTH, player),
        11: lambda: _named(f"v{player}", game.solution(BOTH, player)),
        12: lambda: game.ode(alone, player),
        13: lambda: _named(f"v{player}", game.solution(alone, player)),
        14: lambda: game.ode(alone, other),
        15: lambda: _named(f"v{other}", game.solution(alone, other)),
    }
    if number not in derivations:
        raise ValueError(f"Das, Klein and Schmid number their equations from 1 to 15, not {number!r}")
    return derivations[number]()


def _named(name: str, formula: sympy.Expr) -> sympy.Eq:
    left = sympy.Function(name, real=True)(p) if formula.has(p) else sympy.Symbol(name, positive=True)
    return sympy.Eq(left, formula, evaluate=False)
