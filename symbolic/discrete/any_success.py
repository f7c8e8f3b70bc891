"""The first-order conditions for any chance of success, in the form that a solver needs.

`f`, `slope` and `bend` stand for F and its two derivatives at the period's action. The *carry* of a period
restates its H: for an interior action it depends on that action alone, which keeps enclosures tight.
"""

from __future__ import annotations

from functools import cache

from sympy import Expr, Lambda, symbols

from symbolic.discrete.algebra import collected, factored, solved
from symbolic.discrete.cooperative import general, h
from symbolic.discrete.primitives import F, G, H, H_next, L, a, a_next, delta, ell, gamma, pi, pi_next, v_next

f, slope, bend, carry = symbols("f slope bend carry", real=True)
slope_next, bend_next = symbols("slope_next bend_next", real=True)

_LATER = delta, gamma, a_next, carry, pi_next


def _flat(expr: Expr) -> Expr:
    return expr.subs(
        [(general.success.diff(a, 2), bend), (general.success.diff(a), slope), (general.success, f)]
    )


def _loss_by_carry() -> Expr:
    return h() + ell * carry / pi


def _carry(loss: Expr) -> Expr:
    return solved(_loss_by_carry() - H, carry).subs(H, loss)


def _given_later(expr: Expr) -> Expr:
    """`expr` in terms of the next period's action, carry and belief."""
    return factored(expr.subs({H_next: general.next_period(_loss_by_carry()), pi: general.previous_belief}))


@cache
def _scaled_marginal() -> Expr:
    """The marginal value, times a positive number. Each variable of the next period occurs in it once."""
    return _given_later(general.marginal_value * pi_next / (pi * ell))


def condition() -> Lambda:
    return Lambda((*_LATER, f, slope), collected(_flat(_scaled_marginal()), pi_next, carry))


def condition_slope() -> Lambda:
    return Lambda((*_LATER, slope, bend), collected(_flat(_scaled_marginal().diff(a)), slope, bend))


def final_carry() -> Lambda:
    """The carry of the idle periods after a deadline."""
    return Lambda((delta, gamma, pi), factored(_carry(G - L).subs(a, 0)))


def any_carry() -> Lambda:
    return Lambda((*_LATER, f), _flat(_given_later(_carry(general.loss))))


def interior_carry() -> Lambda:
    """The carry of an interior action, and its derivative."""
    value = factored(_carry(general.loss.subs(H_next, general.interior_loss)))
    return Lambda((f, slope, bend), (_flat(value), _flat(value.diff(a))))


def swap_gain() -> Lambda:
    """What swapping this action with the next gains, over ell (a_next - a). `slope` is the chord's."""
    later = general.bellman.rhs.subs({a: a_next, pi: general.posterior}, simultaneous=True)
    value = general.bellman.rhs.subs(v_next, later)
    gain = value.subs({a: a_next, a_next: a}, simultaneous=True) - value
    per_unit = gain.subs({F(a): f, F(a_next): f + slope * (a_next - a)}) / (ell * (a_next - a))
    return Lambda((delta, gamma, a, pi, f, slope), collected(per_unit, pi))


def shift_convexity() -> Lambda:
    """Has the sign of the payoff's second derivative as hazard moves between two interior periods."""
    marginal, (own_carry, carry_slope) = condition().expr, interior_carry().expr
    # An interior carry is also the action that one more unit of hazard takes.
    carry_change = carry_slope.subs(f, 1 - carry * slope).subs({slope: slope_next, bend: bend_next})
    next_change = marginal.diff(a_next) + marginal.diff(carry) * carry_change
    belief_change = _flat(general.posterior.diff(a).subs(pi, general.previous_belief))
    change = condition_slope().expr - next_change * carry / own_carry + marginal.diff(pi_next) * belief_change
    at_root = change.subs(gamma, solved(marginal, gamma)) * own_carry / slope
    return Lambda(
        (delta, carry, pi_next, f, slope, bend, slope_next, bend_next), collected(at_root, bend, bend_next)
    )


def _with_derivatives(expr: Expr, *variables: Expr) -> Lambda:
    parts = expr, *(factored(expr.diff(variable)) for variable in variables)
    return Lambda((delta, gamma, ell, a, f, slope, bend, *variables[1:]), tuple(map(_flat, parts)))


def marginal_value() -> Lambda:
    return _with_derivatives(general.marginal_value, a, pi, H_next)


def posterior() -> Lambda:
    return _with_derivatives(general.posterior, a, pi)


def loss() -> Lambda:
    return _with_derivatives(general.loss, a, H_next)
