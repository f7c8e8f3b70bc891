"""The planner's problem (section 3): player 1 works alone above p1*, and player 2 joins him above p2*."""

import sympy

from symbolic.continuous.algebra import factored, root
from symbolic.continuous.games import piecewise
from symbolic.continuous.notation import BOTH, FIRST, NEITHER, game
from symbolic.continuous.primitives import p

B1, B2 = (player.rate * game.learning() for player in game.players)
bellman = game.bellman()

p1_star = game.planner_cutoff(1)
p2_star = sympy.Symbol("p2_star", positive=True)

# Smooth pasting: the value at which the ODEs on both sides of p2* give the same slope.
_value = sympy.Dummy()
_kink = game.pasting_slope(BOTH, None, _value) - game.pasting_slope(FIRST, None, _value)
planner_switch_value = factored(root(_kink, _value))

v_one = game.matched(FIRST, None, p1_star, game.flow(NEITHER))
v_both = game.matched(BOTH, None, p2_star, planner_switch_value)
planner_value = piecewise([p1_star, p2_star], [game.flow(NEITHER), v_one, v_both])
p2_star_equation = sympy.Eq(v_one.xreplace({p: p2_star}), planner_switch_value, evaluate=False)
