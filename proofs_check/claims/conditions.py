"""What a check asserts at one test point."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

from mpmath import mpf

Value: TypeAlias = int | Fraction | mpf


@dataclass(frozen=True)
class Formula:
    text: str
    values: Mapping[str, Value]


@dataclass(frozen=True)
class Observation:
    text: str
    true: bool
    values: Mapping[str, object]


@dataclass(frozen=True)
class Agreement:
    text: str
    error: float
    tolerance: float


Conditions: TypeAlias = Iterable[Formula | Observation | Agreement]


def holds(formula: str, /, **values: Value) -> Formula:
    """The formula is true of the point's parameters and these values, in ball arithmetic.

    Give exact numbers, or solvers' results as they come, and leave the arithmetic to the formula: an
    mpf is trusted to the case's digits. Then a failure is rigorous, and refutes the claim.
    """
    for name, value in values.items():
        if not isinstance(value, int | Fraction | mpf):
            raise TypeError(f"{name} must be an int, a Fraction or an mpf; compare a float with agrees()")
    return Formula(formula, values)


def observed(text: str, true: bool, /, **values: object) -> Observation:
    """Something that a solver has decided rigorously. If it is not true, `values` join the counterexample."""
    return Observation(text, bool(true), values)


def agrees(text: str, value: Value | float, oracle: Value | float, tolerance: float) -> Agreement:
    """`value` is within `tolerance` of the oracle's: relatively, or absolutely if that is below 1.

    An oracle is not rigorous, so a disagreement leaves the claim undecided and refutes nothing.
    """
    ours, theirs = (
        mpf(x.numerator) / x.denominator if isinstance(x, Fraction) else mpf(x) for x in (value, oracle)
    )
    return Agreement(text, float(abs(ours - theirs) / max(1, abs(theirs))), tolerance)
