"""The paper's numbered equations, as derived. Where the draft has a misprint, this is the right form."""

from __future__ import annotations

from collections.abc import Callable
from numbers import Integral

from sympy import Dummy, Eq, Expr, Product, Rel, Sum, Symbol, exp, log, oo, symbols

from symbolic.discrete import cooperative, game
from symbolic.discrete.algebra import collected, factored, solved
from symbolic.discrete.cooperative import general, odds, team
from symbolic.discrete.game import player
from symbolic.discrete.primitives import (
    G,
    H_after,
    H_next,
    L,
    T,
    V,
    a,
    a_next,
    action,
    alpha,
    belief,
    delta,
    ell,
    epsilon,
    lam,
    n,
    others,
    pi,
    pi_next,
    prior,
    r,
    s,
    safe_flow,
    share,
    t,
    v,
    v_next,
)
from symbolic.discrete.technology import Technology, in_period

# Names for left sides.
dv_da, dv_da_next, M, O_next, P, R, h, q = symbols("dv_da dv_da_next M O_next P R h q", real=True)
payoff, pi_min, pi_limit, deadline_loss = symbols("payoff pi_min pi_limit deadline_loss", real=True)


def _learning_value(technology: Technology) -> Expr:
    return technology.bellman.rhs.subs(v_next, V(technology.posterior))


def _optimality(technology: Technology) -> Rel:
    """(3), (27): the planned action is worth at least as much as any action `a`."""
    return _learning_value(technology).subs(a, action(t)) >= _learning_value(technology)


def _shortfall() -> Expr:
    """(47): v - G, in terms of v_next - G."""
    gap = Dummy()
    value = general.bellman.rhs.subs(v_next, G + gap) - G
    return factored(value.subs(gap, 0)) + value.diff(gap) * (v_next - G)


def _learning_condition() -> Eq:
    """(6) and (7): the direct effect of effort, then its effect through the belief."""
    value, gap = general.bellman.rhs, Dummy()
    direct = collected(value.diff(a).subs(v_next, G - gap), gap).subs(gap, G - v_next)
    learning = value.diff(v_next) * V(pi_next).diff(pi_next) * factored(general.posterior.diff(a))
    return Eq(direct + learning, 0)


def _stopping_ratio() -> Expr:
    """(14): the least pi / pi_next at which effort pays in a last period, and none pays after it."""
    return solved(team.marginal_value.subs(H_next, G - L), pi) / team.cutoff


def _odds_after(periods: Expr) -> Expr:
    """(18), (19)."""
    return factored(odds(team.posterior) / odds(pi)).subs(a, Sum(action(t), (t, 1, periods))) * odds(prior)


def _unrolled(value: Expr, later: Symbol, start: Expr) -> Expr:
    """(48), (50): the sum that solves the recursion `value`, which is linear in `later`."""
    flow, carried = value.subs(later, 0), value.diff(later) / delta
    weight = delta**s * Product(in_period(carried, start + r), (r, 0, s - 1))
    return in_period(flow, start) + Sum(weight * in_period(flow, start + s), (s, 1, oo))


def _no_breakthrough() -> Eq:
    """(49): period by period, and by the type of the arm."""
    by_period, if_good = (
        Product(in_period(chance, t + r), (r, 0, s - 1))
        for chance in (1 - pi * general.success, general.survival)
    )
    return Eq(by_period, 1 - belief(t - 1) + belief(t - 1) * if_good)


def _contract_value() -> Eq:
    """(37): the Bellman equation with the reward R in place of G."""
    success = game.under_contract(0).success
    return game.under_contract(success * (R - G)).bellman


def _last_action() -> Expr:
    """(53)."""
    marginal = team.marginal_value.subs({H_next: G - L, pi: (1 + epsilon) * team.cutoff})
    return log(1 / solved(marginal, team.survival)) / (lam * n)


def _deadline_loss() -> Expr:
    """(61): after T periods, the most that could still be gained is a free and certain breakthrough."""
    return delta**T * factored(general.flow.subs(general.success, 1).subs({a: 0, pi: 1}) - L)


def _backward_marginal() -> Expr:
    """(68)."""
    rise = 1 / player.survival
    gap = cooperative.growth(player, player.reduced_marginal) - rise
    marginal = player.reduced_marginal.subs(pi, player.previous_belief)
    variable = Dummy(positive=True)
    weight = factored((marginal / gap).xreplace({player.survival: 1 / variable, rise: variable}))
    return (exp(lam * n * game.game_phi()) - rise) * weight.subs(variable, rise)


def _affine_marginal() -> Expr:
    """(56)."""
    return (delta * pi * M + cooperative.bayes_marginal().subs(pi, 0) / ell) * ell


_EQUATIONS: dict[int, Callable[[], Rel]] = {
    1: lambda: Eq(pi_next, general.posterior),
    2: lambda: Eq(payoff, general.payoff),
    3: lambda: _optimality(general),
    4: lambda: general.bellman,
    5: lambda: Eq(v, factored(G - cooperative.h() - safe_flow) + safe_flow + _shortfall() + cooperative.h()),
    6: _learning_condition,
    7: _learning_condition,
    8: lambda: Eq(dv_da, general.marginal_value),
    9: lambda: general.h_recursion,
    10: lambda: Eq(pi_min, cooperative.pi_min()),
    11: cooperative.scenario_1,
    12: cooperative.scenario_2,
    13: cooperative.alpha_hat_condition,
    14: lambda: pi / pi_next >= _stopping_ratio(),
    15: lambda: Eq(pi / pi_next, collected(pi / team.posterior, team.survival)),
    16: lambda: Eq(P, cooperative.success_if_good()),
    17: lambda: Eq(prior * P, cooperative.success_probability()),
    18: lambda: Eq(odds(belief(T)), _odds_after(T)),
    19: lambda: Eq(odds(pi_limit), _odds_after(oo)),
    20: lambda: Eq(team.success.subs(a, Sum(action(t), (t, 1, oo))), cooperative.success_if_good()),
    21: lambda: Eq(a, cooperative.phi()),
    22: lambda: Eq(pi, cooperative.xi()),
    23: lambda: Eq(a_next, cooperative.forward_action()),
    24: lambda: Eq(pi_next, cooperative.forward_belief()),
    25: lambda: Eq(pi_next, player.posterior),
    26: lambda: Eq(payoff, player.payoff),
    27: lambda: _optimality(player),
    28: lambda: player.bellman,
    29: lambda: player.bellman,
    30: lambda: Eq(dv_da, player.marginal_value),
    31: lambda: player.h_recursion,
    32: lambda: Eq(a, game.game_phi()),
    33: lambda: Eq(pi, game.symmetric(player.previous_belief)),
    34: game.kappa_hat_condition,
    35: lambda: Eq(R, game.reward()),
    36: lambda: Eq(R, game.reward()),
    37: _contract_value,
    38: lambda: Eq(pi_next, game.under_contract(0).posterior),
    39: lambda: Eq(share, game.sole_winner_share()),
    40: lambda: Eq(dv_da, team.marginal_value),
    41: lambda: team.h_recursion,
    42: lambda: Eq(O_next, team.interior_loss),
    43: lambda: Eq(share, O_next * game.merged(game.sole_winner_share() / team.interior_loss.subs(a, alpha))),
    44: lambda: Eq(
        v - G, safe_flow + factored(-cooperative.h() - safe_flow) + _shortfall() + cooperative.h()
    ),
    45: lambda: Eq(h, cooperative.h()),
    46: lambda: Eq(q, 1 - general.bellman.rhs.diff(v_next) / delta),
    47: lambda: Eq(v - G, _shortfall()),
    48: lambda: Eq(v - G, _unrolled(_shortfall().subs(v_next, G + v_next), v_next, t)),
    49: _no_breakthrough,
    50: lambda: Eq(H_next, _unrolled(general.loss, H_next, t + 1)),
    51: lambda: Eq(v, general.frozen_value),
    52: lambda: Eq(pi, team.previous_belief),
    53: lambda: Eq(a, _last_action()),
    54: lambda: Eq(H_after, team.next_period(team.interior_loss)),
    55: lambda: Eq(dv_da, team.reduced_marginal),
    56: lambda: Eq(dv_da, _affine_marginal()),
    57: lambda: Eq(M, cooperative.M()),
    58: lambda: delta * pi * cooperative.M().subs({a: 1, a_next: 1}) >= -_affine_marginal().subs(M, 0) / ell,
    59: lambda: Eq(team.reduced_marginal, 0),
    60: lambda: Eq(a, cooperative.phi()),
    61: lambda: deadline_loss <= _deadline_loss(),
    62: lambda: H_after >= team.next_period(team.interior_loss).subs(a_next, 1),
    63: lambda: player.marginal_value.subs({a: 0, others: 0}) <= 0,
    64: lambda: Eq(dv_da, player.marginal_value.subs(H_next, player.h_recursion.rhs)),
    65: lambda: Eq(dv_da_next, player.next_period(player.marginal_value)),
    66: lambda: dv_da <= player.reduced_marginal,  # for a_next < 1; an equality if a_next > 0
    67: lambda: Eq(M, player.reduced_marginal),
    68: lambda: Eq(M, _backward_marginal()),
}


def equation(number: int) -> Rel:
    """Equation `number` of Hu and Zou's draft of 27 January 2025.

    A display that carries two numbers, such as (6) and (7), is returned whole for either.

    >>> equation(10)
    Eq(pi_min, (1 - delta)/(delta*lam*n*(gamma - 1)))
    """
    if not isinstance(number, Integral) or number not in _EQUATIONS:
        raise ValueError(f"Hu and Zou number their equations from 1 to {len(_EQUATIONS)}, not {number!r}")
    return _EQUATIONS[int(number)]()
