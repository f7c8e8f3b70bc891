"""What the model assumes: flow payoffs, and how news arrives. All else is derived from here."""

from __future__ import annotations

import re
from contextlib import suppress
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
            object.__setattr__(self, name, parameter(getattr(self, name), name))
        if (self.good - self.safe).is_positive is False:
            raise ValueError(f"a good arm's flow, {self.good}, must exceed the safe flow, {self.safe}")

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
    """`value` as a SymPy expression; the float 0.9 is 9/10. Text is refused, since SymPy would run it."""
    converted = None
    with suppress(sympy.SympifyError):
        converted = sympy.sympify(value, strict=True)
    if not isinstance(converted, Expr) or converted.has(sympy.nan, sympy.oo, -sympy.oo, sympy.zoo):
        raise ValueError(f"{name} must be a finite number or a SymPy expression, not {value!r}")
    return sympy.Rational(str(value)) if isinstance(value, float) else converted


def parameter(value: object, name: str) -> Expr:
    """An expression that may be positive, and that the derivations can treat as a constant."""
    constant = expression(value, name)
    if constant.is_positive is False:
        raise ValueError(f"{name} must be positive, not {constant}")
    for symbol in constant.free_symbols:
        if re.fullmatch(r"p|C|k\d+", str(symbol)):
            raise ValueError(f"{name} cannot hold {symbol}: p, C and k1, k2, ... are the model's own symbols")
    return constant


def interior(value: object, name: str) -> Expr:
    """An expression that may be a belief strictly between 0 and 1."""
    belief = expression(value, name)
    if belief.is_positive is False or (1 - belief).is_positive is False:
        raise ValueError(f"{name} must lie in (0, 1), not {belief}")
    return belief
