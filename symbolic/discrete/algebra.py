"""The few algebraic moves that the derivations need. Each is far quicker than `solve` or `simplify`."""

from __future__ import annotations

from sympy import Add, Derivative, Dummy, Expr, Mul, Rational, Subs, cancel, collect, exp, factor, log
from sympy.core.function import AppliedUndef

from symbolic.discrete.primitives import delta, gamma, lam, n, prior

# Only the look of a result depends on these: 1 - delta and gamma - 1, not their negatives.
_TYPICAL = {delta: Rational(9, 10), gamma: 2, lam: Rational(3, 2), n: 2, prior: Rational(9, 10)}


def solved(expr: Expr, unknown: Expr) -> Expr:
    """The value of `unknown` at which `expr` is zero. The numerator of `expr` must be linear in it."""
    masks = _masks(expr)
    variable = masks.get(unknown, unknown)
    numerator, _ = cancel(expr.xreplace(masks)).as_numer_denom()
    slope = numerator.diff(variable)
    if slope == 0 or slope.has(variable):
        raise ValueError(f"{expr} is not linear in {unknown}")
    return _unmasked(_tidy(-numerator.subs(variable, 0) / slope), masks)


def factored(expr: Expr) -> Expr:
    """`expr` as a product of factors that are usually positive."""
    masks = _masks(expr)
    return _unmasked(_tidy(expr.xreplace(masks)), masks)


def collected(expr: Expr, *by: Expr) -> Expr:
    """`expr` as a sum over the powers of `by`, with each term factored."""
    masks = _masks(Add(expr, *by, evaluate=False))
    numerator, denominator = cancel(expr.xreplace(masks)).as_numer_denom()
    variables = [masks.get(part, part) for part in by]
    terms = collect(numerator, variables, evaluate=False)
    return _unmasked(Add(*(_tidy(power * rest / denominator) for power, rest in terms.items())), masks)


def _masks(expr: Expr) -> dict[Expr, Expr]:
    """Plain variables for the parts that are no polynomials, which SymPy would otherwise rearrange."""
    parts = expr.atoms(exp, log, AppliedUndef, Derivative, Subs)
    masks = {part: Dummy() for part in sorted(parts, key=Expr.sort_key)}
    for part in parts:
        if isinstance(part, exp) and part.exp.could_extract_minus_sign() and 1 / part in masks:
            masks[1 / part] = 1 / masks[part]
    return masks


def _unmasked(expr: Expr, masks: dict[Expr, Expr]) -> Expr:
    return expr.xreplace({variable: part for part, variable in masks.items() if variable.is_Dummy})


def _tidy(expr: Expr) -> Expr:
    point = {symbol: _TYPICAL.get(symbol, Rational(1, 2)) for symbol in expr.free_symbols}
    factors = []
    for part in Mul.make_args(factor(expr)):
        base, power = part.as_base_exp()
        negative = base.is_Add and base.xreplace(point) < 0
        factors += [(-1) ** abs(power), (-base) ** power] if negative else [part]
    return Mul(*factors)
