"""A user's chance of success F, checked and ready to evaluate."""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

import sympy
from flint import arb, fmpq
from sympy.core.function import AppliedUndef

from numeric.balls import working_precision
from numeric.discrete.formulas import Routine
from numeric.inputs import exact
from numeric.routines import ball_routine
from symbolic import discrete

_A = sympy.Symbol("a", positive=True)
_KINKED = sympy.Piecewise, sympy.Abs, sympy.Min, sympy.Max, sympy.sign, sympy.floor, sympy.ceiling
_PIECES = 256


class Curve:
    """A smooth, increasing, concave F on [0, 1], with F(0) = 0 and F(1) < 1; or else a ValueError."""

    def __init__(self, success: sympy.Expr, parameters: Mapping[str, Fraction]) -> None:
        chance = discrete.Technology(success).success
        numbers = {decimal: exact(decimal, "a number in F") for decimal in chance.atoms(sympy.Float)}
        numbers |= {getattr(discrete, name): value for name, value in parameters.items()}
        self._chance = chance.subs({**numbers, discrete.a: _A})
        if problem := _objection(self._chance):
            raise ValueError(f"no plan can be guaranteed for F(a) = {success}: {problem}")
        first_slope = self._chance.diff(_A).subs(_A, 0)
        self.steep = not first_slope.is_finite
        # F'(0), where it is exact, so that a prior can be found to be exactly at the cutoff.
        self.rate = fmpq(first_slope.p, first_slope.q) if first_slope.is_Rational else None

    def derivative(self, order: int, action: arb) -> arb:
        """F, F' or F''. F is exactly 0 at 0, where a root or a power need not be defined in balls."""
        return arb(0) if order == 0 and action.is_zero() else _evaluated(self._chance, order, action)

    def between(self, low: arb, high: arb) -> tuple[arb, arb, arb]:
        """F, F' and F'' over a range of actions. The first two are monotone."""
        chance, slope = (self.derivative(order, low).union(self.derivative(order, high)) for order in (0, 1))
        return chance, slope, self.derivative(2, low.union(high))


def _evaluated(expr: sympy.Expr, order: int, action: arb) -> arb:
    return arb(_routine(expr, order)(action))


@lru_cache(maxsize=256)
def _routine(expr: sympy.Expr, order: int) -> Routine:
    return ball_routine([_A], expr.diff(_A, order))


def _objection(chance: sympy.Expr) -> str | None:
    if unknown := sorted(map(str, chance.free_symbols - {_A})):
        return f"it depends on {', '.join(unknown)}, which the model does not have"
    if chance.has(*_KINKED) or chance.atoms(AppliedUndef):
        return "it must be one smooth, explicit formula"
    if chance.subs(_A, 0) != 0:
        return "F(0) must be 0"
    if _sign(chance.diff(_A, 2)) not in (-1, 0):
        return "it could not be shown to be concave on [0, 1]"
    slope = chance.diff(_A)
    if not (slope.subs(_A, 1).is_nonnegative and chance.subs(_A, 1).is_positive):
        return "it must increase on [0, 1]"
    if not (1 - chance.subs(_A, 1)).is_positive:
        return "F(1) must be below 1"
    if not slope.subs(_A, 0).is_finite and sympy.limit(slope, _A, 0) != sympy.oo:
        return "its slope at 0 is undefined as it is written"
    return None


def _sign(expr: sympy.Expr, depth: int = 3) -> int | None:
    """The sign that `expr` certainly has all over (0, 1), if one can be shown."""
    if expr.is_zero or expr.is_positive or expr.is_negative:
        return int(sympy.sign(expr))
    with working_precision(64):
        values = [_evaluated(expr, 0, arb(2 * k + 1, 1) / (2 * _PIECES)) for k in range(_PIECES)]
    if all(value > 0 for value in values) or all(value < 0 for value in values):
        return 1 if values[0] > 0 else -1
    if not depth:
        return None
    product = sympy.factor(expr)
    if product.is_Mul:
        signs = [_sign(part, depth - 1) for part in product.args]
        return None if None in signs else int(sympy.Mul(*signs))
    if product.is_Pow and (base := _sign(product.base, depth - 1)):
        return 1 if base > 0 else int((-1) ** abs(product.exp)) if product.exp.is_integer else None
    # What vanishes at one end has the sign that its derivative gives it.
    for end, direction in (0, 1), (1, -1):
        if expr.subs(_A, end) == 0 and (rising := _sign(expr.diff(_A), depth - 1)):
            return direction * rising
    return None
