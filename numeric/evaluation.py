"""Any SymPy expression as an mpmath routine: mpmath computes the value, and Arb bounds its error."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cache, lru_cache
from itertools import islice
from typing import Any

import sympy
from flint import arb, ctx
from mpmath import MPContext, mp, mpf
from sympy.utilities.lambdify import MPMATH_TRANSLATIONS

from numeric.balls import PrecisionError, ball, working_precision
from numeric.digits import certain, from_mpf, precisions, to_mpf
from numeric.inputs import Number, digit_count, exact
from numeric.routines import ball_routine

MAX_TERMS = 10_000


def evaluate(expr: sympy.Expr, /, digits: int = 50, **values: Number) -> mpf:
    """The real number `expr`, with its symbols given by name, to `digits` digits. Spare names are ignored.

    >>> x = sympy.Symbol("x")
    >>> print(evaluate(sympy.log(1 + x), x="1e-144"))
    1.0e-144
    """
    expr = _expression(expr)
    symbols = sorted(expr.free_symbols, key=str)
    if missing := [str(symbol) for symbol in symbols if str(symbol) not in values]:
        raise ValueError(f"no value was given for {', '.join(missing)}")
    return lambdify(symbols, expr, digits)(*(values[str(symbol)] for symbol in symbols))


def lambdify(args: Sequence[sympy.Symbol], expr: sympy.Expr, digits: int = 50) -> Callable[..., mpf]:
    """`expr` as a function of `args` whose results have `digits` right digits.

    >>> x = sympy.Symbol("x")
    >>> lambdify([x], sympy.sqrt(x), digits=5)("1/4")
    mpf('0.5')
    """
    symbols, expr, digits = tuple(args), _expression(expr), digit_count(digits)
    if missing := sorted(map(str, expr.free_symbols - set(symbols))):
        raise ValueError(f"the expression also depends on {', '.join(missing)}")
    has_series = expr.has(sympy.Sum, sympy.Product)

    def routine(*values: Number) -> mpf:
        if len(values) != len(symbols):
            raise ValueError(f"expected one value for each of {symbols}, got {len(values)}")
        point = [_exact(value, symbol) for symbol, value in zip(symbols, values, strict=True)]
        if not has_series and all(isinstance(value, Fraction) for value in point):
            for bits in islice(precisions(digits), 3):
                with suppress(PrecisionError, ValueError), working_precision(bits):
                    return to_mpf(_enclosure(symbols, expr, point), digits)
        # Exact substitution settles the ties and zeros that no precision can, and functions that Arb lacks.
        return _constant(_substituted(expr, dict(zip(symbols, map(sympy.S, point), strict=True))), digits)

    return routine


def _expression(expr: Any) -> sympy.Expr:
    if isinstance(expr, int | Fraction):
        return sympy.Rational(expr)
    if not isinstance(expr, sympy.Expr):
        raise ValueError(
            f"expected a SymPy expression, not {type(expr).__name__} (an equation has .lhs and .rhs)"
        )
    expr = expr.xreplace(
        {decimal: sympy.Rational(exact(decimal, "a number")) for decimal in expr.atoms(sympy.Float)}
    )
    return expr.replace(
        lambda part: isinstance(part, sympy.Derivative | sympy.Subs), lambda part: part.doit()
    )


def _exact(value: Number, symbol: sympy.Symbol) -> Fraction | sympy.Expr:
    irrational = isinstance(value, sympy.Expr) and value.is_number and not value.is_Number
    number = _expression(value) if irrational else exact(value, str(symbol))
    # SymPy has simplified the expression on the strength of these flags.
    for flag in ("integer", "positive", "nonnegative", "negative", "nonpositive", "nonzero"):
        if getattr(symbol, f"is_{flag}") and getattr(sympy.S(number), f"is_{flag}") is False:
            raise ValueError(f"{symbol} must be {flag}, not {value}")
    return number


def _substituted(expr: sympy.Basic, values: Mapping[sympy.Symbol, sympy.Expr]) -> sympy.Basic:
    """`expr` at exact values, with finite sums written out and long powers left undone."""
    if isinstance(expr, sympy.Sum | sympy.Product):
        *inner, (index, low, high) = expr.limits
        low, high = _substituted(low, values), _substituted(high, values)
        if not (low.is_Integer and high.is_Integer and -1 <= high - low < MAX_TERMS):
            raise ValueError(f"cannot bound the error of {expr}: it must have from 0 to {MAX_TERMS} terms")
        term = expr.func(expr.function, *inner) if inner else expr.function
        terms = (_substituted(term, {**values, index: sympy.Integer(k)}) for k in range(low, high + 1))
        return sympy.Add(*terms) if isinstance(expr, sympy.Sum) else sympy.Mul(*terms)
    if not expr.args or isinstance(expr, sympy.Integral | sympy.Limit | sympy.Derivative):
        return values.get(expr, expr)
    *others, last = (_substituted(arg, values) for arg in expr.args)
    if isinstance(expr, sympy.Pow | sympy.exp) and any(
        _height(number) > 100 for number in last.atoms(sympy.Rational)
    ):
        last = sympy.UnevaluatedExpr(last)
    return expr.func(*others, last)


def _height(number: sympy.Rational) -> int:
    return int(max(abs(number.p), number.q))


def _constant(expr: sympy.Expr, digits: int) -> mpf:
    if expr.has(sympy.nan, sympy.zoo, sympy.oo, -sympy.oo, sympy.I) and not expr.has(
        sympy.Integral, sympy.Limit
    ):
        raise ValueError("the expression is undefined, or not a real number, at these values")
    if sympy.expand(expr, multinomial=False) == 0:
        return mpf(0)
    return certain(lambda: _enclosure((), expr, []), digits)


def _enclosure(args: tuple[sympy.Symbol, ...], expr: sympy.Expr, point: Sequence[Fraction]) -> arb:
    """mpmath's value at the working precision, in a ball that holds the true one."""
    on_balls, on_mpmath = _routines(args, expr)
    bounds = arb(on_balls(*map(ball, point)))
    if not bounds.is_finite():
        return bounds
    context = _private_context()
    context.prec = ctx.prec
    try:
        computed = context.convert(on_mpmath(*(context.mpf(x.numerator) / x.denominator for x in point)))
    except ZeroDivisionError as error:
        raise PrecisionError("a denominator is too close to zero") from error
    value = from_mpf(mp.make_mpf(context.re(computed)._mpf_))
    return arb(value, (value - bounds).abs_upper())


@lru_cache(maxsize=512)
def _routines(
    args: tuple[sympy.Symbol, ...], expr: sympy.Expr
) -> tuple[Callable[..., Any], Callable[..., Any]]:
    on_balls = ball_routine(args, expr)
    # Long integers become arguments, as Python limits the length of decimal literals.
    long = {number: sympy.Dummy() for number in expr.atoms(sympy.Rational) if _height(number) > 2**64}
    context = _private_context()
    functions = {name: getattr(context, name) for name in dir(context) if not name.startswith("_")}
    functions |= {
        theirs: functions[ours] for theirs, ours in MPMATH_TRANSLATIONS.items() if ours in functions
    }
    routine = sympy.lambdify(
        (*args, *long.values()), expr.xreplace(long), [functions, "mpmath"], dummify=True, docstring_limit=0
    )
    return on_balls, lambda *point: routine(*point, *(context.mpf(number.p) / number.q for number in long))


@cache
def _private_context() -> MPContext:
    """Keeps the caller's mpmath precision out of it. Used only under `working_precision`'s lock."""
    return MPContext()
