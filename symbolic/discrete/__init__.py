"""Hu and Zou's discrete-time breakthrough bandit, derived from its primitives.

`general`, `team` and `player` hold one agent's problem for an abstract chance of success F, for the team's
1 - exp(-lam n a), and for one player's 1 - exp(-lam (a + others)). `Technology` does the same for any other.

>>> from symbolic import discrete
>>> discrete.pi_min
(1 - delta)/(delta*lam*n*(gamma - 1))
>>> discrete.h_recursion
Eq(H_next, H_after*delta*(1 - F(a_next)) + ell*(a_next + gamma - 1))
"""

from collections.abc import Callable
from functools import partial
from typing import Any

from sympy import Basic, FunctionClass

from symbolic.discrete import primitives
from symbolic.discrete.cooperative import general, team
from symbolic.discrete.equations import equation
from symbolic.discrete.game import player
from symbolic.discrete.registry import RESULTS
from symbolic.discrete.technology import Technology

__all__ = ["Technology", "equation", "general", "player", "team"]

_FOR_ANY_F = ("posterior", "payoff", "bellman", "h_recursion", "marginal_value", "first_order_condition")
_MEMBERS: dict[str, Callable[[], Any]] = {
    **{
        name: partial(getattr, primitives, name)
        for name, value in vars(primitives).items()
        if isinstance(value, Basic | FunctionClass) and name != "Function"
    },
    **{name: partial(getattr, general, name) for name in _FOR_ANY_F},
    **RESULTS,
}


def __getattr__(name: str) -> Any:
    if name not in _MEMBERS:
        raise AttributeError(f"module 'symbolic.discrete' has no attribute {name!r}")
    return _MEMBERS[name]()


def __dir__() -> list[str]:
    return sorted([*__all__, *_MEMBERS])
