"""The game of any players: Bellman equations, ODEs, diagonals, cutoffs and payoffs."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import pairwise
from numbers import Integral
from typing import TypeAlias

import sympy
from sympy import Expr

from symbolic.continuous import stretch
from symbolic.continuous.algebra import coefficients, factored, root
from symbolic.continuous.primitives import Player, expression, interior, p, parameter, r

Actions: TypeAlias = Sequence[Expr | int]

C = sympy.Symbol("C", real=True)


class Game:
    """Players with risky arms of one common type, who see each other's actions and results.

    Players are numbered from 1, and `player=None` is the planner, whose payoff is the sum of theirs.
    `actions` holds 0 (safe), 1 (risky) or a symbol for each player. A good arm is taken to beat the safe one.

    >>> Game.general(3).diagonal(1)
    s1 + (lam2 + lam3)*(-h1*lam1*p + s1)/lam1
    """

    def __init__(self, players: Sequence[Player], r: Expr = r) -> None:
        self.players, self.r = tuple(players) if isinstance(players, Iterable) else (), parameter(r, "r")
        if not self.players or not all(isinstance(player, Player) for player in self.players):
            raise ValueError("players must be a list of at least one symbolic.continuous.Player")

    @classmethod
    def general(cls, n: int) -> Game:
        """`n` players with the symbols lam1, s1, h1, lam2, and so on."""
        if not isinstance(n, Integral) or n < 1:
            raise ValueError(f"n must be a whole number of at least 1, not {n!r}")
        return cls([Player(*sympy.symbols(f"lam{i} s{i} h{i}", positive=True)) for i in range(1, n + 1)])

    def __repr__(self) -> str:
        return f"Game({list(self.players)}, r={self.r})"

    @property
    def choices(self) -> tuple[Expr, ...]:
        """The symbols k1, k2, ... for the players' actions."""
        return tuple(sympy.symbols(f"k1:{len(self.players) + 1}", nonnegative=True))

    def unknown(self, player: int | None = None) -> Expr:
        """The payoff function v1(p), v2(p), ..., or the planner's v(p)."""
        self._earners(player)
        return sympy.Function(f"v{player or ''}", real=True)(p)

    def intensity(self, actions: Actions) -> Expr:
        return sympy.Add(
            *(k * each.rate for k, each in zip(self._checked(actions), self.players, strict=True))
        )

    def drift(self, actions: Actions) -> Expr:
        """The law of motion: dp/dt while no lump sum arrives."""
        return stretch.drift().xreplace({stretch.intensity: self.intensity(actions)})

    def flow(self, actions: Actions, player: int | None = None) -> Expr:
        actions = self._checked(actions)
        return sympy.Add(*(self.players[i].flow(actions[i]) for i in self._earners(player)))

    def cost(self, player: int) -> Expr:
        """The myopic opportunity cost of the risky arm."""
        return stretch.cost(self._player(player))

    def learning(self, player: int | None = None) -> Expr:
        """The learning benefit of one unit of intensity."""
        return stretch.learning().xreplace(self._setting(self._all(0), player))

    def bellman(self, player: int | None = None) -> sympy.Eq:
        """The right side is affine in each action, so each maximum is over a gain and 0."""
        k, controlled = self.choices, self._earners(player)
        total = self.flow(k, player) + self.intensity(k) * stretch.value
        idle = total.xreplace({k[i]: sympy.S.Zero for i in controlled})
        benefit = {stretch.value: self.learning(player)}
        gains = (sympy.Max(0, total.diff(k[i]).xreplace(benefit), evaluate=False) for i in controlled)
        return sympy.Eq(self.unknown(player), idle.xreplace(benefit) + sum(gains), evaluate=False)

    def ode(self, actions: Actions, player: int | None = None) -> sympy.Eq:
        """The equation of a payoff on a stretch of beliefs where `actions` are played."""
        setting, v = self._setting(actions, player), self.unknown(player)
        of_slope, of_value, forcing = (part.xreplace(setting) for part in stretch.ode())
        return sympy.Eq(of_slope * v.diff(p) + of_value * v, factored(forcing), evaluate=False)

    def homogeneous(self, actions: Actions, belief: Expr = p) -> Expr:
        """u(belief), the solution of the homogeneous ODE."""
        intensity, belief = self._moving(actions), expression(belief, "belief")
        at_belief = {part: factored(part.xreplace({p: belief}), belief) for part in (1 - p, (1 - p) / p)}
        return stretch.homogeneous().xreplace({stretch.mu: self.r / intensity, **at_belief})

    def particular(self, actions: Actions, player: int | None = None, final: Actions | None = None) -> Expr:
        """The affine solution of the ODE. `final` is played after a success; by default, all risky."""
        news = (stretch.particular() - stretch.flow).xreplace(self._setting(actions, player, final))
        return self.flow(actions, player) + factored(news)

    def solution(self, actions: Actions, player: int | None = None) -> Expr:
        """The general solution of the ODE, with the constant of integration C."""
        line = self.particular(actions, player)
        return line if self.intensity(actions) == 0 else line + C * self.homogeneous(actions)

    def constant(
        self, actions: Actions, player: int | None, belief: Expr, value: Expr, final: Actions | None = None
    ) -> Expr:
        """Value matching: the C for which the solution equals `value` at `belief`."""
        belief, value = interior(belief, "belief"), expression(value, "value")
        excess = value - self.particular(actions, player, final).xreplace({p: belief})
        return (excess if belief.is_Symbol else factored(excess)) / self.homogeneous(actions, belief)

    def matched(
        self, actions: Actions, player: int | None, belief: Expr, value: Expr, final: Actions | None = None
    ) -> Expr:
        """The solution that equals `value` at `belief`."""
        constant = self.constant(actions, player, belief, value, final)
        return self.particular(actions, player, final) + constant * self.homogeneous(actions)

    def pasting_slope(self, actions: Actions, player: int | None, value: Expr) -> Expr:
        """v'(p) where v(p) = `value`. Pasting is smooth where this is the same under both profiles."""
        self._moving(actions)
        setting = self._setting(actions, player) | {stretch.value: expression(value, "value")}
        return stretch.pasting_slope().xreplace(setting)

    def diagonal(self, player: int, actions: Actions | None = None) -> Expr:
        """The payoff above which risky best responds to the others' `actions`, by default all risky."""
        return self._diagonal(player, actions, player)

    def planner_diagonal(self, player: int, actions: Actions | None = None) -> Expr:
        """The value above which the planner adds `player` to the others' `actions`, by default all risky."""
        intercept, slope = coefficients(self._diagonal(player, actions, None))
        return factored(intercept) + factored(slope) * p

    def single_agent_cutoff(self, player: int) -> Expr:
        return self._stopping_belief(player, player)

    def planner_cutoff(self, player: int) -> Expr:
        """Where the planner is indifferent about starting `player` alone. He stops at the least of these."""
        return self._stopping_belief(player, None)

    def pieces(
        self, thresholds: Sequence[Expr], actions: Sequence[Actions], player: int | None = None
    ) -> list[Expr]:
        """The payoff on each stretch: `actions[m]` is played up to `thresholds[m]`, the last up to 1."""
        if len(actions) != len(thresholds) + 1:
            raise ValueError("there must be one more set of actions than thresholds")
        thresholds = [interior(threshold, "a threshold") for threshold in thresholds]
        if any((upper - lower).is_positive is False for lower, upper in pairwise(thresholds)):
            raise ValueError(f"thresholds must increase, and {thresholds} do not")
        # u is unbounded at 0, so the lowest stretch has none of it.
        pieces = [self.particular(actions[0], player, actions[-1])]
        for threshold, played in zip(thresholds, actions[1:], strict=True):
            reached = pieces[-1].xreplace({p: threshold})
            if self.intensity(played) == 0:
                pieces.append(self.flow(played, player))
            else:
                pieces.append(self.matched(played, player, threshold, reached, actions[-1]))
        return pieces

    def payoff(
        self, thresholds: Sequence[Expr], actions: Sequence[Actions], player: int | None = None
    ) -> Expr:
        """`pieces` as one function of p."""
        return piecewise(thresholds, self.pieces(thresholds, actions, player))

    def _diagonal(self, player: int, actions: Actions | None, earner: int | None) -> Expr:
        chooser = self._chooser(player)
        others = list(self._checked(self._all(1) if actions is None else actions))
        others[player - 1] = sympy.S.Zero
        return stretch.diagonal().xreplace(self._setting(others, earner) | chooser)

    def _stopping_belief(self, player: int, earner: int | None) -> Expr:
        """Value matching and smooth pasting with the safe payoff leave no advantage to the risky arm."""
        setting = self._setting(self._all(0), earner) | self._chooser(player)
        return factored(root(stretch.advantage_at_rest()).xreplace(setting))

    def _setting(
        self, actions: Actions, player: int | None, final: Actions | None = None
    ) -> dict[Expr, Expr]:
        """What the symbols of `stretch` stand for."""
        base, tilt = coefficients(self.flow(actions, player))
        prize = self.flow(self._all(1) if final is None else final, player).xreplace({p: sympy.S.One})
        return {
            r: self.r,
            stretch.intensity: self.intensity(actions),
            stretch.base: base,
            stretch.tilt: tilt,
            stretch.prize: prize,
            stretch.value: self.unknown(player),
            stretch.slope: sympy.Derivative(self.unknown(player), p),
        }

    def _chooser(self, player: int) -> dict[Expr, Expr]:
        generic, actual = stretch.chooser, self._player(player)
        return {generic.rate: actual.rate, generic.safe: actual.safe, generic.lump: actual.lump}

    def _moving(self, actions: Actions) -> Expr:
        if (intensity := self.intensity(actions)) == 0:
            raise ValueError("nobody experiments under these actions, so the payoff is constant")
        return intensity

    def _all(self, action: int) -> Actions:
        return [action] * len(self.players)

    def _checked(self, actions: Actions) -> list[Expr]:
        checked = [expression(k, "an action") for k in actions] if isinstance(actions, Iterable) else []
        if len(checked) != len(self.players) or any(k.is_number and k not in (0, 1) for k in checked):
            raise ValueError(f"actions must be 0 or 1 for each of {len(self.players)} players, not {actions}")
        return checked

    def _player(self, player: int) -> Player:
        if not isinstance(player, Integral) or not 1 <= player <= len(self.players):
            raise ValueError(f"player must be a whole number from 1 to {len(self.players)}, not {player!r}")
        return self.players[player - 1]

    def _earners(self, player: int | None) -> range:
        if player is None:
            return range(len(self.players))
        self._player(player)
        return range(player - 1, player)


def piecewise(thresholds: Sequence[Expr], pieces: Sequence[Expr]) -> Expr:
    """Each piece up to and at its threshold, and the last one above them all."""
    conditions = [*(p <= interior(threshold, "a threshold") for threshold in thresholds), True]
    return sympy.Piecewise(*zip(pieces, conditions, strict=True))
