"""Best responses (section 4), and the payoffs of the profile in cutoff strategies (Proposition 3)."""

from symbolic.continuous.algebra import factored, root
from symbolic.continuous.games import piecewise
from symbolic.continuous.notation import BOTH, FIRST, game, s
from symbolic.continuous.pioneer import p1_bar, p2_prime, v1_bar, v2_bar
from symbolic.continuous.primitives import p

b1, b2 = game.learning(1), game.learning(2)
bellman1, bellman2 = game.bellman(1), game.bellman(2)

v1_both = game.matched(BOTH, 1, p2_prime, v1_bar.xreplace({p: p2_prime}))
v2_both = game.matched(BOTH, 2, p2_prime, v2_bar.xreplace({p: p2_prime}))
v1_cutoff = piecewise([p1_bar, p2_prime], [s, v1_bar, v1_both])
v2_cutoff = piecewise([p1_bar, p2_prime], [s, v2_bar, v2_both])

# Below this belief, the free rider's payoff is the steeper wherever the two are equal.
_lead = game.pasting_slope(FIRST, 2, s) - game.pasting_slope(FIRST, 1, s)
p_check = factored(root(factored(p * (1 - p) * _lead)))
