"""One agent's problem for any chance of success: Bayes' rule, the Bellman equation and Lemma 1."""

from __future__ import annotations

from functools import cached_property

from sympy import Eq, Expr, Function, Integer, Product, Sum, oo

from symbolic.discrete.algebra import collected, factored, solved
from symbolic.discrete.primitives import (
    C_next,
    G,
    H,
    H_after,
    H_next,
    L,
    a,
    a_next,
    action,
    belief,
    delta,
    ell,
    gamma,
    lam,
    n,
    others,
    others_next,
    pi,
    pi_next,
    rivals,
    s,
    safe_flow,
    t,
    v,
    v_next,
)

_NEXT_PERIOD = {a: a_next, pi: pi_next, others: others_next, H: H_next, H_next: H_after}
_BY_NAME = {symbol.name: symbol for symbol in (a, delta, ell, gamma, lam, n)}


def in_period(expr: Expr, period: Expr) -> Expr:
    """A one-period formula along the paths `action`, `belief` and `rivals`."""
    return expr.subs({a: action(period), pi: belief(period - 1), others: rivals(period)})


def plan_value(chance: Expr, loss_if_good: Expr, loss_if_bad: Expr) -> Expr:
    """The value of fixed actions is linear in the `chance` that the arm is good. Losses are from G."""
    return G - chance * loss_if_good - (1 - chance) * loss_if_bad


class Technology:
    """What follows from `success`, the chance of a breakthrough at action `a` if the risky arm is good.

    `transfer` is the agent's expected net receipt from a contract, if the arm is good.
    Members are derived on first use.

    >>> from symbolic import discrete
    >>> Technology(discrete.a / 2).first_order_condition
    Eq(H_next*delta*pi/2 - ell, 0)
    """

    def __init__(self, success: Expr, transfer: Expr | int = 0) -> None:
        if not isinstance(success, Expr) or "a" not in map(str, success.free_symbols):
            raise ValueError(f"the chance of success must be a SymPy expression in a, not {success!r}")
        # A user's Symbol("a") means ours, whatever its flags.
        self.success = success.xreplace({x: _BY_NAME.get(x.name, x) for x in success.free_symbols})
        self.survival = 1 - self.success
        self.transfer = Integer(0) + transfer

    def __repr__(self) -> str:
        return f"Technology({self.success})"

    def next_period(self, expr: Expr) -> Expr:
        return expr.subs(_NEXT_PERIOD, simultaneous=True)

    @cached_property
    def posterior(self) -> Expr:
        """(1): the belief after a failure."""
        return pi * self.survival / (1 - pi * self.success)

    @cached_property
    def previous_belief(self) -> Expr:
        """(52): the belief that a failure turns into `pi_next`."""
        top, bottom = solved(_GENERIC.posterior - pi_next, pi).as_numer_denom()
        return self._specific(top / collected(bottom, _SURVIVAL))

    @cached_property
    def flow(self) -> Expr:
        """The expected payoff from one period's action."""
        return safe_flow + delta * pi * self.success * G + delta * pi * self.transfer

    @cached_property
    def payoff(self) -> Expr:
        """(2): the expected payoff of a whole plan."""
        no_breakthrough = Product(in_period(1 - pi * self.success, s), (s, 1, t - 1))
        return Sum(delta ** (t - 1) * no_breakthrough * in_period(self.flow, t), (t, 1, oo))

    @cached_property
    def bellman(self) -> Eq:
        """(4): the value of an action, given the value after a failure."""
        return Eq(v, self.flow + delta * (1 - pi * self.success) * v_next)

    @cached_property
    def frozen_value(self) -> Expr:
        """(51): the value of an action with all later actions held fixed."""
        later = plan_value(_GENERIC.posterior, H_next, C_next / delta)
        value = _GENERIC.bellman.rhs.subs(v_next, later)
        return safe_flow + self._specific(collected(value - safe_flow, C_next, H_next, _TRANSFER))

    @cached_property
    def loss(self) -> Expr:
        """H, the shortfall from G if the arm is good, given `H_next`."""
        shortfall = G - _GENERIC.frozen_value.subs(pi, 1)
        return self._specific(collected(shortfall, H_next, _TRANSFER))

    @cached_property
    def h_recursion(self) -> Eq:
        """(9)."""
        return Eq(H_next, self.next_period(self.loss))

    @cached_property
    def marginal_value(self) -> Expr:
        """(8): the gain from more effort now, with later actions held fixed."""
        slopes = {
            _SURVIVAL.diff(a): factored(self.survival.diff(a)),
            _TRANSFER.diff(a): self.transfer.diff(a),
        }
        return _GENERIC.frozen_value.diff(a).xreplace(slopes)

    @cached_property
    def first_order_condition(self) -> Eq:
        return Eq(self.marginal_value, 0)

    @cached_property
    def interior_loss(self) -> Expr:
        """(42): the `H_next` at which the first-order condition holds."""
        return solved(self.marginal_value, H_next)

    @cached_property
    def cutoff(self) -> Expr:
        """(10): the belief at which a first moment of effort just pays, if nobody else ever works."""
        return solved(self.marginal_value.subs({H_next: G - L, a: 0, others: 0}), pi)

    @cached_property
    def reduced_marginal(self) -> Expr:
        """(55), (67): the marginal value when the next action is interior."""
        later = self.next_period(self.loss.subs(H_next, self.interior_loss))
        return self.marginal_value.subs(H_next, later)

    @cached_property
    def certain_value(self) -> Expr:
        """The value of taking `a` for ever when the arm is known to be good."""
        return G - self.loss.subs(H_next, 0) / (1 - self.loss.diff(H_next))

    @cached_property
    def certain_condition(self) -> Expr:
        """(13), (34): has the sign of the marginal value of that constant action."""
        steady = self.reduced_marginal.subs({pi: 1, pi_next: 1, a_next: a, others_next: others})
        benefit = factored((steady + ell) / (ell * delta * self.survival))
        return delta * self.survival * (factored(benefit - 1) + 1) - 1

    def _specific(self, expr: Expr) -> Expr:
        return expr.xreplace({_SURVIVAL: self.survival, _TRANSFER: self.transfer})


# The algebra is done once, with placeholders for the chance of no success and for the transfer.
_SURVIVAL, _TRANSFER = Function("survival")(a), Function("transfer")(a)
_GENERIC = Technology(1 - _SURVIVAL, _TRANSFER)
