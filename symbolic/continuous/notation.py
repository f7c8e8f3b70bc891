"""The paper's two players, and its notation (sections 2 to 4)."""

import sympy

from symbolic.continuous.games import Game
from symbolic.continuous.primitives import Player, r

s, h, lam2 = sympy.symbols("s h lam2", positive=True)
game = Game([Player(rate=1, safe=s, lump=h), Player(rate=lam2, safe=s, lump=h)])

NEITHER, FIRST, SECOND, BOTH = (0, 0), (1, 0), (0, 1), (1, 1)

k1, k2 = game.choices
v, v1, v2 = (game.unknown(player).func for player in (None, 1, 2))

g1, g2 = (player.good for player in game.players)
g = g1 + g2
lam = game.intensity(BOTH)
mu, mu1, mu2 = (r / game.intensity(actions) for actions in (BOTH, FIRST, SECOND))

drift = game.drift((k1, k2))
u0, u1, u2 = (game.homogeneous(actions) for actions in (BOTH, FIRST, SECOND))
c1, c2 = game.cost(1), game.cost(2)
