"""The solvers' formulas from `symbolic.discrete`, lambdified on first use."""

from __future__ import annotations

from collections.abc import Callable
from types import ModuleType
from typing import Any

from numeric.routines import array_routine, ball_routine
from symbolic.discrete import any_success, hazards

Routine = Callable[..., Any]


class Formulas:
    def __init__(self, module: ModuleType, lambdify: Callable[..., Routine]) -> None:
        self._module, self._lambdify = module, lambdify

    def __getattr__(self, name: str) -> Routine:
        if name.startswith("_"):
            raise AttributeError(name)
        formula = getattr(self._module, name)()
        routine = self._lambdify(formula.variables, formula.expr)
        setattr(self, name, routine)
        return routine


# The rational ones among these also take exact fractions, and then give exact results.
on_balls = Formulas(hazards, ball_routine)
on_arrays = Formulas(hazards, array_routine)
for_any_success = Formulas(any_success, ball_routine)
