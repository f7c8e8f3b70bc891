"""One operation on values that are exact fractions or Arb balls."""

from __future__ import annotations

import math
import operator
from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from typing import TypeAlias

from flint import arb, fmpz

from numeric.balls import NAN, ball, power
from proofs_check.statement import ZERO, Expr, Op

Value: TypeAlias = Fraction | arb

MAX_EXACT_BITS = 14_000  # longer fractions, which Python would refuse to print, are rounded to balls
MAX_TERMS = 2000  # longer sums and products need a closed form
SIGNS = {Op.EQ: {0}, Op.NE: {-1, 1}, Op.LT: {-1}, Op.LE: {-1, 0}, Op.GT: {1}, Op.GE: {0, 1}}


class Undefined(ArithmeticError):
    """`expr` certainly has no value here."""

    def __init__(self, reason: str, expr: Expr = ZERO) -> None:
        super().__init__(reason)
        self.expr = expr


class Infinite(Undefined):
    """A limit, series or integral that equals no number, though it may still be compared with one."""

    def __init__(self, expr: Expr, sign: int) -> None:
        super().__init__("it diverges", expr)
        self.sign = sign


def gap(relation: Expr) -> Expr:
    """The left side less the right."""
    left, right = relation.args
    return left if right == ZERO else right * -1 if left == ZERO else left - right


def is_known(value: Value) -> bool:
    return isinstance(value, Fraction) or value.is_finite()


def possible_signs(value: Value) -> set[int]:
    """The signs that `value` may have; none if it is unknown."""
    if not is_known(value):
        return set()
    excluded = {-1: value >= 0, 0: is_nonzero(value), 1: value <= 0}
    return {sign for sign, certainly_not in excluded.items() if not certainly_not}


def is_nonzero(value: Value) -> bool:
    return bool(value > 0 or value < 0)


def is_integer(value: Value) -> bool:
    return isinstance(value, Fraction) and value.denominator == 1


def _bits(value: Fraction) -> int:
    return value.numerator.bit_length() + value.denominator.bit_length()


def bounded(value: Value) -> Value:
    return ball(value) if isinstance(value, Fraction) and _bits(value) > MAX_EXACT_BITS else value


def apply(op: Op, args: Sequence[Value]) -> Value:
    exact = all(isinstance(arg, Fraction) for arg in args)
    if op is Op.DIV and args[1] == 0:
        raise Undefined("a denominator is 0")
    if not (exact or all(map(is_known, args))):
        return NAN
    first = args[0]
    match op:
        case Op.ADD | Op.MUL | Op.DIV:
            return reduce(_ARITHMETIC[op], args if exact else map(ball, args))
        case Op.NEG:
            return -first
        case Op.ABS:
            return abs(first)
        case Op.MAX:
            return _largest(args)
        case Op.MIN:
            return -_largest([-arg for arg in args])
        case Op.EXP:
            return Fraction(1) if first == 0 else ball(first).exp()
        case Op.LOG:
            if first <= 0:
                raise Undefined("the argument of a logarithm is not positive")
            return ball(first).log()
        case Op.POW:
            return _power(first, args[1])
        case Op.SQRT:
            return _power(first, Fraction(1, 2))
        case Op.CBRT:
            root = _power(abs(first) if is_nonzero(first) or exact else NAN, Fraction(1, 3))
            return -root if first < 0 else root
    return _counting(op, args)


_ARITHMETIC = {Op.ADD: operator.add, Op.MUL: operator.mul, Op.DIV: operator.truediv}


def _largest(args: Sequence[Value]) -> Value:
    best = args[0]
    for arg in args[1:]:
        if isinstance(best, Fraction) and isinstance(arg, Fraction):
            best = max(best, arg)
        elif not ball(best) >= ball(arg):
            best = arg if ball(arg) >= ball(best) else ball(best).max(ball(arg))
    return best


def _power(base: Value, exponent: Value) -> Value:
    fractional = (
        exponent.denominator != 1 if isinstance(exponent, Fraction) else not exponent.contains_integer()
    )
    if base < 0 and fractional:
        raise Undefined("a negative number has no root or fractional power")
    if base == 0 and exponent < 0:
        raise Undefined("0 has no negative power")
    if base == 1 or (exponent == 0 and is_known(base)):
        return Fraction(1)
    if isinstance(base, Fraction) and isinstance(exponent, Fraction):
        root = _exact_root(base, exponent.denominator)
        if root is not None and (root in (0, -1) or _bits(root) * abs(exponent.numerator) <= MAX_EXACT_BITS):
            return root**exponent.numerator
    return power(ball(base), ball(exponent))


def _exact_root(base: Fraction, degree: int) -> Fraction | None:
    if degree == 1 or base == 0:
        return base
    if degree > _bits(base):
        return None
    root = Fraction(*(int(fmpz(part).root(degree)) for part in base.as_integer_ratio()))
    return root if root**degree == base else None


def _counting(op: Op, args: Sequence[Value]) -> Value:
    """A factorial or a binomial coefficient. Where authors' conventions differ, the value is unknown."""
    count = args[-1]
    if not is_integer(count):
        return NAN
    k = int(count)
    if op is Op.FACTORIAL:
        if k < 0:
            raise Undefined("a negative integer has no factorial")
        return Fraction(math.factorial(k)) if k <= MAX_TERMS else arb(k + 1).gamma()
    if not is_integer(args[0]) or (n := int(args[0])) < 0:
        falling = (apply(Op.ADD, [args[0], Fraction(-i)]) for i in range(k))
        return apply(Op.MUL, [Fraction(1, math.factorial(k)), *falling]) if 0 <= k <= 100 else NAN
    if not 0 <= k <= n:
        return Fraction(0)
    if min(k, n - k) <= MAX_TERMS:
        return Fraction(math.comb(n, k))
    return arb(n + 1).gamma() / (arb(k + 1).gamma() * arb(n - k + 1).gamma())
