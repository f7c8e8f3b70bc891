"""Das, Klein and Schmid's model (draft of 14 April 2018), derived from its primitives on first use.

The names are the paper's, for its two players. `Game` gives the same derivations for any players.
Cutoffs with no closed form are symbols, each with its equation: `p2_star` and `p2_star_equation`.

>>> from symbolic import continuous
>>> continuous.p1_star
r*s/(h*lam2 + h*r + h - 2*s)
"""

from importlib import import_module
from typing import Any

_NAMES = {
    "primitives": "Player r p",
    "games": "Game C",
    "notation": "game s h lam2 k1 k2 v v1 v2 g1 g2 g lam mu mu1 mu2 drift u0 u1 u2 c1 c2",
    "planner": "B1 B2 bellman p1_star p2_star p2_star_equation planner_switch_value "
    "v_one v_both planner_value",
    "pioneer": "D1 D2 p1_bar p2_bar C1_bar C2_bar v1_bar v2_bar p1_prime p2_prime "
    "p1_prime_equation p2_prime_equation p_meet lam2_star_equation",
    "equilibrium": "b1 b2 bellman1 bellman2 v1_both v2_both v1_cutoff v2_cutoff p_check",
    "equations": "equation",
}
_HOMES = {name: module for module, names in _NAMES.items() for name in names.split()}

__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
