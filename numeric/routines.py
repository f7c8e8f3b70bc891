"""SymPy expressions lambdified into routines on Arb balls and on NumPy arrays."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import sympy
from flint import arb, fmpq
from sympy.printing.precedence import PRECEDENCE
from sympy.printing.pycode import PythonCodePrinter

from numeric.balls import NAN, integer_power, power, sign

# SymPy's name of a function, and Arb's name of the method.
_METHODS = {
    **{name: name for name in ("exp", "expm1", "log", "log1p", "erf", "erfc", "gamma", "zeta", "floor")},
    **{
        name + h: name + h
        for name in ("sin", "cos", "tan", "cot", "sec", "csc", "asin", "acos", "atan")
        for h in ("", "h")
    },
    "Abs": "__abs__",
    "Ei": "ei",
    "LambertW": "lambertw",
    "ceiling": "ceil",
    "factorial": "fac",
    "loggamma": "lgamma",
    "sign": "sgn",
}
_NAMESPACE = {f.__name__: f for f in (arb, fmpq, integer_power, power, sign)} | {"NAN": NAN}


class _BallPrinter(PythonCodePrinter):  # type: ignore[misc]
    """Prints functions as methods, so that a routine also takes Arb's power series."""

    def _ball(self, expr: sympy.Expr) -> str:
        return f"arb({self._print(expr)})" if expr.is_Rational else f"({self._print(expr)})"

    def _print(self, expr: Any, **settings: Any) -> str:
        name = type(expr).__name__
        if name in _METHODS and len(expr.args) == 1:
            return f"{self._ball(expr.args[0])}.{_METHODS[name]}()"
        if isinstance(expr, sympy.Basic) and not isinstance(expr, _ARITHMETIC):
            raise ValueError(f"cannot bound the error of the expression: {name} is not supported")
        return str(super()._print(expr, **settings))

    def _print_Rational(self, expr: sympy.Rational) -> str:
        return f"fmpq({expr.p:#x}, {expr.q:#x})"

    _print_Half = _print_Rational

    def _print_Integer(self, expr: sympy.Integer) -> str:
        return f"{expr.p:#x}"  # Python limits the length of decimal literals

    def _print_UnevaluatedExpr(self, expr: sympy.Expr) -> str:
        return self._ball(expr.args[0])

    def _print_Pi(self, expr: sympy.Expr) -> str:
        return "arb.pi()"

    def _print_EulerGamma(self, expr: sympy.Expr) -> str:
        return "arb.const_euler()"

    def _print_Exp1(self, expr: sympy.Expr) -> str:
        return "arb.const_e()"

    def _print_Pow(self, expr: sympy.Pow) -> str:
        base, exponent = self._ball(expr.base), expr.exp
        if exponent == -1:
            return f"(1/{base})"
        if exponent == sympy.S.Half:
            return f"{base}.sqrt()"
        if exponent.is_Integer:
            return f"integer_power({base}, {exponent})"
        return f"power({base}, {self._ball(exponent)})"

    def _print_Max(self, expr: sympy.Expr) -> str:
        first, *rest = map(self._ball, expr.args)
        return first + "".join(f".{type(expr).__name__.lower()}({arg})" for arg in rest)

    _print_Min = _print_Max

    def _print_binomial(self, expr: sympy.Expr) -> str:
        top, bottom = map(self._ball, expr.args)
        return f"({top}.fac() * ({bottom} + 1).rgamma() * ({top} - {bottom} + 1).rgamma())"

    def _print_Relational(self, expr: sympy.Rel) -> str:
        return f"(sign({self._ball(expr.lhs)} - {self._ball(expr.rhs)}) {expr.rel_op} 0)"

    def _print_Piecewise(self, expr: sympy.Piecewise) -> str:
        pieces = (
            f"{self._ball(value)} if {self.parenthesize(when, PRECEDENCE['Or'])}" for value, when in expr.args
        )
        return f"({' else '.join(pieces)} else NAN)"


_ARITHMETIC = (
    sympy.UnevaluatedExpr,
    *(sympy.Symbol, sympy.Rational, sympy.Add, sympy.Mul, sympy.Pow, sympy.Max, sympy.Min, sympy.binomial),
    *(
        sympy.Tuple,
        sympy.Piecewise,
        sympy.Rel,
        sympy.And,
        sympy.Or,
        sympy.Not,
        type(sympy.true),
        type(sympy.pi),
        type(sympy.E),
        type(sympy.EulerGamma),
    ),
)


def ball_routine(args: Sequence[sympy.Symbol], expr: Any) -> Callable[..., Any]:
    """A function of balls that encloses `expr` (or each of a tuple) at the working precision.

    It gives NaN where `expr` is not certainly defined, an int or fmpq for a rational constant, and
    raises PrecisionError where it cannot tell which piece of a Piecewise applies.
    """
    return _lambdified(args, expr, modules=[_NAMESPACE], printer=_BallPrinter())


def array_routine(args: Sequence[sympy.Symbol], expr: Any) -> Callable[..., Any]:
    """`expr` (or each of a tuple) as a function of float64 arrays, with no error bound."""
    import numpy

    # The name "numpy" would make SymPy import every NumPy submodule, which triples the start-up time.
    from sympy.printing.numpy import NumPyPrinter

    return _lambdified(args, expr, modules=[{"numpy": numpy}], printer=NumPyPrinter())


def _lambdified(args: Sequence[sympy.Symbol], expr: Any, **backend: Any) -> Callable[..., Any]:
    # Sharing subexpressions would lift a division out of the Piecewise that guards it.
    guarded = sympy.Tuple(expr).has(sympy.Piecewise)
    routine: Callable[..., Any] = sympy.lambdify(
        args, expr, cse=not guarded, dummify=True, docstring_limit=0, use_imps=False, **backend
    )
    return routine
