"""The calculus of one stretch of beliefs on which nobody changes arms, for any number of players.

On it, a payoff depends on the profile only through the `intensity` of experimentation, its own expected
flow `base + tilt*p`, and the `prize` that it jumps to at a success. So one derivation serves each player
and the planner. `value` and `slope` stand for v(p) and v'(p).
"""

from __future__ import annotations

from functools import cache

import sympy
from sympy import Expr

from symbolic.continuous.algebra import coefficients, factored, root
from symbolic.continuous.primitives import Player, no_news, p, r

intensity, mu = sympy.symbols("intensity mu", cls=sympy.Dummy)
base, tilt, prize, value, slope = sympy.symbols("base tilt prize value slope", cls=sympy.Dummy)
flow = base + tilt * p

# The player whose choice of arm is in question.
chooser = Player(*sympy.symbols("rate safe lump", cls=sympy.Dummy))

_time = sympy.Dummy("t")


def _rate_of_change(path: Expr) -> Expr:
    return path.diff(_time).xreplace({_time: sympy.S.Zero})


def _chance_of_no_success() -> Expr:
    return p * no_news(intensity, _time) + 1 - p


@cache
def drift() -> Expr:
    """dp/dt while no lump sum arrives, by Bayes' rule."""
    return factored(_rate_of_change(p * no_news(intensity, _time) / _chance_of_no_success()))


@cache
def learning() -> Expr:
    """The expected rate of change of the payoff, per unit of intensity and of r."""
    quiet = _chance_of_no_success()
    expected = (1 - quiet) * prize + quiet * (value + slope * drift() * _time)
    change = _rate_of_change(expected) / (intensity * p)
    return p / r * sum(factored(change.diff(term) * term) for term in (prize, value, slope))


def bellman() -> Expr:
    """What the payoff equals: its flow, plus what is learnt."""
    return flow + intensity * learning()


@cache
def ode() -> tuple[Expr, Expr, Expr]:
    """(a, b, c) such that a v' + b v = c."""
    residual = r * (value - bellman())
    forcing = -residual.xreplace({value: sympy.S.Zero, slope: sympy.S.Zero})
    return factored(residual.diff(slope)), residual.diff(value).expand(), forcing.expand()


@cache
def pasting_slope() -> Expr:
    """The slope that the ODE gives to a payoff that equals `value` at p."""
    of_slope, of_value, forcing = ode()
    return (forcing - of_value * value) / of_slope


@cache
def particular() -> Expr:
    """The affine solution of the ODE: the payoff if the profile were kept until a success."""
    level, lean = sympy.symbols("level lean", cls=sympy.Dummy)
    trial = flow + level + lean * p
    residual = (bellman() - value).xreplace({value: trial, slope: trial.diff(p)}).expand()
    at_zero, in_p = coefficients(residual)
    found = {level: root(at_zero, level)}
    found[lean] = factored(root(in_p.xreplace(found), lean))
    return trial.xreplace(found)


@cache
def growth() -> Expr:
    """u'/u for a solution u of the homogeneous ODE, where mu = r/intensity."""
    return factored(pasting_slope().diff(value).xreplace({r: mu * intensity}))


@cache
def homogeneous() -> Expr:
    """u itself: the residues of u'/u at 0 and 1 are its powers of p and of 1 - p."""
    of_p = (growth() * p).xreplace({p: sympy.S.Zero})
    of_doubt = -(growth() * (1 - p)).xreplace({p: sympy.S.One})
    return (1 - p) ** (of_p + of_doubt) * ((1 - p) / p) ** -of_p


def cost(player: Player) -> Expr:
    """The flow that a player gives up by playing risky."""
    return player.flow(0) - player.flow(1)


@cache
def diagonal() -> Expr:
    """The payoff above which the chooser's risky arm is the better one, while somebody experiments.

    His advantage is rate*b - cost, and the Bellman equation ties the learning benefit b to the payoff.
    """
    benefit = sympy.Dummy()
    return flow + intensity * root(chooser.rate * benefit - cost(chooser), benefit)


@cache
def advantage_at_rest() -> Expr:
    """What the chooser's risky arm adds where nobody experiments, so that the payoff is flat at `base`."""
    return chooser.rate * learning().xreplace({value: base, slope: sympy.S.Zero}) - cost(chooser)
