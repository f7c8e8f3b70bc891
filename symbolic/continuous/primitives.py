"""What the model assumes: flow payoffs, and how news arrives. All else is derived from here."""

from __future__ import annotations

from dataclasses import dataclass

import sympy
from sympy import Expr

r, p = sympy.Symbol("r", positive=True), sympy.Symbol("p", nonnegative=True)


@dataclass(frozen=True)
class Player:
    """Earns the flow `safe` on the safe arm. A good risky arm pays `lump` at the Poisson rate `rate`."""

    rate: Expr
    safe: Expr
    lump: Expr

    def __post_init__(self) -> None:
        for name in ("rate", "safe", "lump"):
            object.__setattr__(self, name, expression(getattr(self, name), name))

    @property
    def good(self) -> Expr:
        """The expected flow of a good risky arm."""
        return self.rate * self.lump

    def flow(self, action: Expr | int) -> Expr:
        """The expected flow at belief p, where the action is 0 for safe and 1 for risky."""
        return (1 - action) * self.safe + action * self.good * p


def no_news(intensity: Expr, time: Expr) -> Expr:
    """The chance that good arms pay nothing for so long; `intensity` is the sum of the rates in use."""
    return sympy.exp(-intensity * time)


def expression(value: object, name: str) -> Expr:
    """`value` as a SymPy expression. Text is refused, since SymPy would run it as code."""
    try:
        return sympy.sympify(value, strict=True)
    except sympy.SympifyError:
        raise ValueError(f"{name} must be a number or a SymPy expression, not {value!r}") from None
