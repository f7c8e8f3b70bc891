"""Solvers for Das, Klein and Schmid's model (draft of 14 April 2018), and for any other players.

Every result is enclosed by Arb and has relative error below `10**-digits`, or the call raises.
"""

from numeric.continuous.games import Game, Player
from numeric.continuous.model import Model, lam2_star
from numeric.continuous.profiles import Deviation, Profile, SwitchingProfile

__all__ = ["Deviation", "Game", "Model", "Player", "Profile", "SwitchingProfile", "lam2_star"]
