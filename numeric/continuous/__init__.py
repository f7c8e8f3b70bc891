"""Solvers for Das, Klein and Schmid's model (draft of 14 April 2018), and for any other players.

Every result is enclosed by Arb and has relative error below `10**-digits`, or the call raises.
Only `sweep` works in float64.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from numeric.continuous.games import Game, Player
from numeric.continuous.model import Model, lam2_star
from numeric.continuous.profiles import Deviation, Profile, SwitchingProfile

if TYPE_CHECKING:
    from numeric.continuous.sweeps import sweep

__all__ = ["Deviation", "Game", "Model", "Player", "Profile", "SwitchingProfile", "lam2_star", "sweep"]


def __getattr__(name: str) -> Any:
    """Only a sweep waits for NumPy to load."""
    if name != "sweep":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return import_module(f"{__name__}.sweeps").sweep


def __dir__() -> list[str]:
    return __all__
