"""The paper's expressions, rearranged so that float64 loses no digits in them, and lambdified to NumPy.

Only h/s matters, so s is 1. The parameters are the surpluses e1 = g1 - s and e2 = g2 - s, and a belief is
its `offset` from the cutoff below it. Then sums have terms of one sign, and u enters through `expm1`.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import sympy
from sympy import Expr
from sympy.codegen.cfunctions import expm1, log1p

from numeric.routines import array_routine
from symbolic.continuous.algebra import factored, root
from symbolic.continuous.notation import FIRST, NEITHER, game, h, lam2, s
from symbolic.continuous.primitives import p, r

e1, e2, offset = sympy.symbols("e1 e2 offset")


class Gap(NamedTuple):
    """A payoff less a diagonal, above the `cutoff` where player 1 starts to work alone.

    It is `level + tilt*offset + weight*bend`. Its fields are symbols, expressions or arrays.
    """

    r: Any
    cutoff: Any
    doubt: Any  # 1 - cutoff
    level: Any
    tilt: Any
    weight: Any

    def line(self) -> Expr:
        return self.level + self.tilt * offset

    def bend(self) -> Expr:
        """(1 - p) (odds(cutoff)^r / odds(p)^r - 1), which is u1 up to a factor and a line."""
        left = self.doubt - offset
        return left * expm1(-self.r * log1p(offset / (self.cutoff * left)))

    def value(self) -> Expr:
        return self.line() + self.weight * self.bend()

    def size(self) -> Expr:
        """Near a root, no term of `value` is larger, so this bounds its rounding error."""
        return self.tilt * offset - self.level


def derived_gap(earner: int | None) -> Gap:
    """The gap that vanishes at p2* for the planner (None), and at p1' and p2' for the players."""
    cutoff = game.single_agent_cutoff(1) if earner else game.planner_cutoff(1)
    diagonal = game.diagonal(earner) if earner else game.planner_diagonal(2)
    start, particular = game.flow(NEITHER, earner), game.particular(FIRST, earner)
    weight = (start - particular.xreplace({p: cutoff})) / (1 - cutoff)
    level, tilt = start - diagonal.xreplace({p: cutoff}), (particular - diagonal).diff(p) - weight
    return Gap(r, *map(in_surpluses, (cutoff, 1 - cutoff, level, tilt, weight)))


def in_surpluses(expr: Expr) -> Expr:
    product = factored(expr.xreplace({s: sympy.S.One}))
    sums = {part: part.subs(h * lam2, 1 + e2).subs(h, 1 + e1).expand() for part in product.atoms(sympy.Add)}
    return product.xreplace(sums | {h: 1 + e1})


class Routines(NamedTuple):
    gaps: dict[int | None, Callable[..., Any]]  # (r, lam2, e1, e2) -> the fields of a Gap
    p2_bar: Callable[..., Any]  # (r, lam2, e1, e2)
    start: Callable[..., Any]  # fields -> the offset at which the gap's asymptote vanishes
    crossing: Callable[..., Any]  # (offset, *fields) -> value, slope, size
    meeting: Callable[..., Any]  # (1 - e2/e1, r, e1) -> value, slope, size; vanishes at lam2*


@cache
def routines() -> Routines:
    parameters = r, lam2, e1, e2
    gaps = {earner: derived_gap(earner) for earner in (None, 1, 2)}
    generic = Gap(*sympy.symbols(Gap._fields))
    asymptote = generic.value().replace(expm1, lambda _: -1)
    return Routines(
        {earner: array_routine(parameters, tuple(gap)) for earner, gap in gaps.items()},
        array_routine(parameters, in_surpluses(game.single_agent_cutoff(2))),
        array_routine(generic, root(asymptote, offset)),
        array_routine((offset, *generic), (generic.value(), _slope(generic.value(), offset), generic.size())),
        _meeting(gaps[1], gaps[2]),
    )


def _meeting(first: Gap, second: Gap) -> Callable[..., Any]:
    """Player 1's gap at the one offset where both gaps could vanish."""
    shortfall = sympy.Symbol("shortfall")
    weaker = {e2: e1 * (1 - shortfall), lam2: 1 - shortfall * e1 / (1 + e1)}
    first, second = (Gap(*(factored(field.xreplace(weaker)) for field in gap)) for gap in (first, second))
    meeting = root(second.line() * first.weight - first.line() * second.weight, offset)
    value = first.value()
    slope = value.diff(shortfall) + _slope(value, offset) * meeting.diff(shortfall)
    results = tuple(each.xreplace({offset: meeting}) for each in (value, slope, first.size()))
    return array_routine((shortfall, r, e1), results)


def _slope(expr: Expr, x: Expr) -> Expr:
    """The derivative, with each exponential written so that it is computed once."""
    return expr.diff(x).replace(sympy.exp, lambda argument: expm1(argument) + 1)
