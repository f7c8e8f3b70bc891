"""The few algebraic moves that the derivations need. Each is far quicker than `solve` or `simplify`."""

from __future__ import annotations

from collections import defaultdict

from sympy import ZZ, Add, Dummy, Expr, Mul, Rational, exp, field, ordered
from sympy.polys.fields import FracElement

from symbolic.discrete.primitives import delta, gamma, lam, n, prior

# Only the look of a result depends on these: 1 - delta and gamma - 1, not their negatives.
_TYPICAL = {delta: Rational(9, 10), gamma: 2, lam: Rational(3, 2), n: 2, prior: Rational(9, 10)}


def solved(expr: Expr, unknown: Expr) -> Expr:
    """The value of `unknown` at which `expr` is zero. The numerator of `expr` must be linear in it."""
    ratio = _Ratio(expr, unknown)
    terms = ratio.terms()
    if max(terms, default=None) != (1,):
        raise ValueError(f"{expr} is not linear in {unknown}")
    return ratio.tidy(-terms[0,] / terms[1,] * ratio.value.field.gens[0])


def factored(expr: Expr) -> Expr:
    """`expr` as a product of factors that are usually positive."""
    if expr.is_Rational:
        return expr
    ratio = _Ratio(expr)
    return ratio.tidy(ratio.value)


def collected(expr: Expr, *by: Expr) -> Expr:
    """`expr` as a sum over the powers of `by`, with each term factored."""
    ratio = _Ratio(expr, *by)
    return Add(*map(ratio.tidy, ratio.terms().values()))


class _Ratio:
    """An expression as a ratio of polynomials in its symbols, exponentials and so on, `leading` first."""

    def __init__(self, expr: Expr, *leading: Expr) -> None:
        masks: dict[Expr, Expr] = {}
        for part in (*leading, *ordered(_variables(expr) - set(leading))):
            masks[part] = 1 / masks[1 / part] if isinstance(part, exp) and 1 / part in masks else Dummy()
        self._leading, self._parts = len(leading), [part for part in masks if masks[part].is_Dummy]
        fractions, *_ = field([masks[part] for part in self._parts], ZZ)
        self.value = fractions.from_expr(expr.xreplace(masks))

    def terms(self) -> dict[tuple[int, ...], FracElement]:
        """The terms of the value, by their powers of the leading variables."""
        fractions, top = self.value.field, self.value.numer
        sums: dict[tuple[int, ...], dict[tuple[int, ...], int]] = defaultdict(dict)
        for powers, coefficient in top.items():
            sums[powers[: self._leading]][powers] = coefficient
        terms = {key: fractions.new(top.ring(part), self.value.denom) for key, part in sums.items()}
        return defaultdict(lambda: fractions.zero, terms)

    def tidy(self, value: FracElement) -> Expr:
        typical = [_TYPICAL.get(part, Rational(1, 2)) for part in self._parts]
        factors = []
        for polynomial, side in (value.numer, 1), (value.denom, -1):
            constant, bases = polynomial.factor_list()
            factors.append(Rational(constant) ** side)
            for base, power in bases:
                sign = -1 if base.as_expr(*typical) < 0 else 1
                factors += [sign**power, (sign * base).as_expr(*self._parts) ** (side * power)]
        return Mul(*factors)


def _variables(expr: Expr) -> set[Expr]:
    """The parts of `expr` that it is a rational function of."""
    if expr.is_Add or expr.is_Mul or (expr.is_Pow and expr.exp.is_Integer):
        return set().union(*map(_variables, expr.args))
    return set() if expr.is_Rational else {expr}
