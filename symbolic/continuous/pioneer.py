"""The last stretch of every equilibrium, where player 1 works alone (section 4.1), and what it fixes."""

import sympy

from symbolic.continuous.algebra import factored, root
from symbolic.continuous.notation import FIRST, game, s, u1
from symbolic.continuous.primitives import p


def _meets(payoff: sympy.Expr, diagonal: sympy.Expr, belief: sympy.Expr) -> sympy.Eq:
    return sympy.Eq(payoff.xreplace({p: belief}), diagonal.xreplace({p: belief}), evaluate=False)


D1, D2 = game.diagonal(1), game.diagonal(2)
p1_bar, p2_bar = game.single_agent_cutoff(1), game.single_agent_cutoff(2)

C1_bar, C2_bar = (game.constant(FIRST, player, p1_bar, s) for player in (1, 2))
_line1, _line2 = (game.particular(FIRST, player) for player in (1, 2))
v1_bar, v2_bar = _line1 + C1_bar * u1, _line2 + C2_bar * u1

p1_prime, p2_prime = sympy.symbols("p1_prime p2_prime", positive=True)
p1_prime_equation = _meets(v1_bar, D1, p1_prime)
p2_prime_equation = _meets(v2_bar, D2, p2_prime)

# If both payoffs meet their diagonals at one belief, u1 can be eliminated, and the belief is rational.
p_meet = factored(root(_line2 - D2 - C2_bar / C1_bar * (_line1 - D1)))
lam2_star_equation = _meets(v1_bar, D1, p_meet)
