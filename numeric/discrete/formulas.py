"""The formulas of `symbolic.discrete.hazards`, lambdified on first use."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from numeric.routines import array_routine, ball_routine
from symbolic.discrete import hazards

Routine = Callable[..., Any]


class Formulas:
    def __init__(self, lambdify: Callable[..., Routine]) -> None:
        self._lambdify = lambdify

    def __getattr__(self, name: str) -> Routine:
        if name.startswith("_"):
            raise AttributeError(name)
        formula = getattr(hazards, name)()
        routine = self._lambdify(formula.variables, formula.expr)
        setattr(self, name, routine)
        return routine


# The rational ones among these also take exact fractions, and then give exact results.
on_balls = Formulas(ball_routine)
on_arrays = Formulas(array_routine)
