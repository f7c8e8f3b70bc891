"""The model in the coordinates that the solvers use, where nothing cancels near the cutoff.

A *hazard* is minus the logarithm of a chance of no success. An agent's action adds `rate * a` to the
period's hazard `x`, and the other players add `spill`. A failure lowers the belief's log-odds by `x`. The
state `y` is those log-odds less the log-odds of an `anchor`, usually the cutoff. A *gain* is a value less L.
The *worth* `w` of a period restates its H so that, for an interior action, it equals `rate * a`.

Each function returns a `Lambda`, and is quick to derive.
"""

from __future__ import annotations

from functools import cache

from sympy import Dummy, Expr, Lambda, exp, log, sqrt, symbols
from sympy.codegen.cfunctions import expm1, log1p

from symbolic.discrete.algebra import collected, factored, solved
from symbolic.discrete.cooperative import growth, odds
from symbolic.discrete.game import merged, under_contract
from symbolic.discrete.primitives import G, H, H_next, L, a, delta, ell, gamma, pi, pi_next, prior
from symbolic.discrete.technology import Technology, plan_value

rate, anchor, rho, c, mu = symbols("rate anchor rho c mu", positive=True)
x, x_next, y, w, spill, offset, slack = symbols("x x_next y w spill offset slack", real=True)
stake, receipt, transfer, good, bad, periods = symbols("stake receipt transfer good bad periods", real=True)

# Under a contract a player expects `receipt`, less `stake` times the chance that nobody succeeds.
_SURVIVAL = exp(-rate * a - spill)
_AGENT = Technology(1 - _SURVIVAL, receipt - stake * _SURVIVAL)
_FALL = Dummy()  # expm1 of minus a hazard


def _belief_before(later: Expr, survival: Expr) -> Expr:
    return _AGENT.previous_belief.xreplace({_SURVIVAL: survival, pi_next: later})


@cache
def _loss_by_worth() -> Expr:
    """H in terms of the period's worth and belief."""
    interior = _AGENT.loss.subs(H_next, _AGENT.interior_loss).subs({receipt: 0, stake: 0})
    return interior.subs(a, w / rate)


@cache
def _growth() -> Expr:
    """expm1 of the hazard at which the first-order condition holds, given the next worth and state."""
    marginal = _AGENT.marginal_value.subs(H_next, _loss_by_worth().subs(pi, pi_next))
    return growth(_AGENT, marginal).subs(pi_next, _belief_before(anchor, 1 + _FALL)) - 1


@cache
def constants() -> Lambda:
    """`c` and `offset`: the weight of the state in that condition, and its constant term."""
    unforced = factored(_growth().subs({w: 0, stake: 0}))
    weight, constant = -unforced.diff(_FALL), unforced.subs(_FALL, 0)
    return Lambda((delta, gamma, rate, anchor), (factored(weight), factored(constant)))


def _in_constants(expr: Expr, *by: Expr) -> Expr:
    """`expr` in terms of `c`, `offset` and `y`, in place of gamma, the anchor and `_FALL`."""
    weight, constant = constants().expr
    expr = expr.subs(gamma, solved(constant - offset, gamma)).subs(anchor, solved(weight - c, anchor))
    return collected(expr, _FALL, offset, *by).subs(_FALL, expm1(-y))


def cutoff() -> Lambda:
    return Lambda((delta, gamma, rate), factored(_AGENT.cutoff.subs({spill: 0, stake: 0})))


def excess_odds() -> Lambda:
    """expm1 of the state at the prior."""
    return Lambda((prior, anchor), factored(odds(prior) / odds(anchor) - 1))


def belief() -> Lambda:
    """The belief once failures have added up to the hazard `x`."""
    return Lambda((prior, x), _belief_before(prior, exp(x)))


@cache
def free_growth() -> Lambda:
    """expm1 of the best hazard, were actions unbounded. `w` and `y` are the next period's."""
    return Lambda((delta, ell, rate, c, offset, stake, w, y), _in_constants(_growth(), w, stake))


def worth() -> Lambda:
    """A period's worth, when its hazard is log1p(`slack`) short of the best unbounded one."""
    best = growth(_AGENT, _AGENT.marginal_value).subs(pi_next, _AGENT.posterior)
    later = solved(best * _SURVIVAL - 1 - slack, H_next)
    value = solved(_AGENT.loss.subs(H_next, later) - _loss_by_worth(), w)
    return Lambda((delta, ell, rate, receipt, a, slack), collected(value, a, receipt, slack))


@cache
def _symmetric_growth() -> Expr:
    return free_growth().expr.subs({offset: 0, stake: 0, w: rho * x_next})


def interior_hazard() -> Lambda:
    """(21) and (32) at once. `rho` is the part of the hazard that one decision controls: 1, or 1/n."""
    return Lambda((delta, rho, c, x_next, y), log1p(_symmetric_growth()))


def tail_ratio() -> Lambda:
    """The stable root of that map at the cutoff, and 1 less that root."""
    linear = x - _symmetric_growth().subs(expm1(-y), -y)
    condition = linear.subs({x: 1 - mu, x_next: mu * (1 - mu), y: mu})
    gap = Dummy()
    second, first, constant = condition.subs(mu, 1 - gap).as_poly(gap).all_coeffs()
    root = sqrt(first**2 - 4 * second * constant)
    # Both as quotients of sums of positive terms.
    slope = -condition.diff(mu).subs(mu, 0).expand()
    return Lambda(
        (delta, rho, c), (2 * condition.subs(mu, 0) / (slope + root), -2 * constant / (first + root))
    )


def taylor_coefficient() -> Lambda:
    """A coefficient of Y, where the plan's states are Y(s), Y(mu s), Y(mu^2 s), ...

    `power` is mu to the coefficient's order, and `gap` is 1 less that. `from_x` and `from_y` are what the
    lower orders contribute to this order of expm1(x) and expm1(-Y).
    """
    power, gap, from_x, from_y, unknown = symbols("power gap from_x from_y unknown")
    hazard = gap * unknown
    right = _symmetric_growth().subs({expm1(-y): power * (from_y - unknown), x_next: power * hazard})
    condition = hazard + from_x - right
    value = -condition.subs(unknown, 0) / condition.diff(unknown)
    return Lambda((delta, rho, c, power, gap, from_x, from_y), value)


@cache
def gain() -> Lambda:
    """A period's gain if the arm is good, given the next one's. At no hazard and transfer: if it is bad."""
    loss = _AGENT.loss.xreplace({_AGENT.transfer: transfer, _SURVIVAL: 1 + _FALL}).subs(H_next, G - L - good)
    value = collected(G - L - loss, good, a, transfer).subs(_FALL, expm1(-x))
    return Lambda((delta, gamma, ell, a, x, transfer, good), value)


def steady_gain() -> Lambda:
    """The same for a period that is repeated for ever."""
    dropped = (1 - gain().expr.diff(good)).subs(expm1(-x), _FALL) / delta
    value = gain().expr.subs(good, 0) / (delta * collected(dropped, _FALL).subs(_FALL, expm1(-x)))
    return Lambda(gain().variables[:-1], value)


def repeated_gain() -> Lambda:
    """The same for a period that is repeated `periods` times."""
    decay = periods * log(gain().expr.diff(good).subs(expm1(-x), exp(-x) - 1)).expand()
    return Lambda((*gain().variables, periods), exp(decay) * good - expm1(decay) * steady_gain().expr)


@cache
def gain_by_worth() -> Lambda:
    """A period's gain if the arm is good, given its worth and state."""
    value = G - L - _loss_by_worth().subs(pi, _belief_before(anchor, 1 + _FALL))
    return Lambda((delta, ell, rate, c, offset, w, y), _in_constants(value, w))


def worth_by_gain() -> Lambda:
    value = gain_by_worth().expr
    return Lambda((delta, ell, rate, c, offset, good, y), (good - value.subs(w, 0)) / value.diff(w))


def transfer_paid() -> Lambda:
    return Lambda((stake, receipt, x), _AGENT.transfer.xreplace({_SURVIVAL: exp(-x)}))


def contract_terms(expected: Expr) -> tuple[Expr, Expr]:
    """The stake and the receipt that make up the `expected` transfer of a player among cooperators."""
    player = under_contract(expected)
    at_stake = merged(expected.diff(a) / player.success.diff(a))
    return at_stake.subs(a, 0), (expected + at_stake * player.survival).subs(a, 0)


def loss() -> Lambda:
    """H, given the gain if the arm is good."""
    return Lambda((delta, gamma, ell, good), collected(solved(plan_value(1, H, 0) - L - good, H), good))


def value() -> Lambda:
    return Lambda(
        (delta, ell, pi, good, bad), collected(plan_value(pi, G - L - good, G - L - bad), good, bad)
    )
