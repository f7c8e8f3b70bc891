"""The little algebra that the derivations need, much quicker than `solve` and `simplify`."""

from __future__ import annotations

import sympy
from sympy import Expr

from symbolic.continuous.primitives import p


def coefficients(line: Expr, x: Expr = p) -> tuple[Expr, Expr]:
    """The intercept and the slope of an expression that is affine in `x`."""
    return line.xreplace({x: sympy.S.Zero}), line.diff(x)


def root(line: Expr, x: Expr = p) -> Expr:
    """Where an expression that is affine in `x` vanishes."""
    intercept, slope = coefficients(line, x)
    return -intercept / slope


def factored(expr: Expr, belief: Expr = p) -> Expr:
    """A rational function in factors, signed as one writes them: 1 - p, h - s. Others are left alone."""
    if not expr.is_rational_function():
        return expr
    factors = []
    for factor in sympy.Mul.make_args(sympy.factor(expr)):
        base, exponent = factor.as_base_exp()
        backwards = base == belief - 1 or (base != 1 - belief and _reads_negative(base))
        factors += [sympy.S.NegativeOne**exponent, (-base) ** exponent] if backwards else [factor]
    return sympy.Mul(*factors)


def _reads_negative(polynomial: Expr) -> bool:
    """Whether most terms have a minus sign; in a tie, whether the first has."""
    signs = [-1 if term.could_extract_minus_sign() else 1 for term in polynomial.as_ordered_terms()]
    return len(signs) > 1 and (sum(signs) or signs[0]) < 0
