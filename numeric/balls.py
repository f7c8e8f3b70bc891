"""Arb ball arithmetic with its traps closed. Every error bound in the project rests on this module.

A ball that is NaN means "not certainly defined". A comparison of balls means "certainly".
"""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from fractions import Fraction
from threading import RLock

from flint import arb, ctx, fmpq

NAN = arb("nan")

_PRECISION_LOCK = RLock()
if hasattr(os, "register_at_fork"):
    # A child must not inherit the lock from a thread that it lacks.
    os.register_at_fork(
        before=_PRECISION_LOCK.acquire,
        after_in_parent=_PRECISION_LOCK.release,
        after_in_child=_PRECISION_LOCK.release,
    )


class PrecisionError(ArithmeticError):
    """The working precision does not settle a sign, or the digits that were asked for."""


@contextmanager
def working_precision(bits: int) -> Iterator[None]:
    """Compute with `bits` bits. Arb has one precision for all threads, so they take turns."""
    with _PRECISION_LOCK:
        outer, ctx.prec = ctx.prec, bits
        try:
            yield
        finally:
            ctx.prec = outer


def bits_for(digits: int) -> int:
    return digits * 3322 // 1000 + 2


def ball(value: int | Fraction | arb) -> arb:
    return arb(fmpq(value.numerator, value.denominator)) if isinstance(value, Fraction) else arb(value)


def sign(value: arb) -> int:
    """-1, 0 or 1, or a PrecisionError if the ball leaves it open."""
    if value > 0:
        return 1
    if value < 0:
        return -1
    if value.is_zero():
        return 0
    raise PrecisionError("a comparison is too close to decide")


def integer_power(base: arb, exponent: int) -> arb:
    """Unlike Arb's own power, this takes a ball around 0, and keeps a NaN to the power 0 a NaN."""
    if not base.is_finite():
        return NAN
    if exponent <= 0 or not base.contains(0):
        return base**exponent
    top = base.abs_upper() ** exponent
    return top.union(-top if exponent % 2 else 0)


def power(base: arb, exponent: arb) -> arb:
    """The real power: a negative base takes integer exponents only, and 0^0 is 1."""
    if not (base.is_finite() and exponent.is_finite()):
        return NAN
    if base > 0:
        return base**exponent
    if exponent.is_exact() and exponent.is_integer() and abs(exponent) < 2**62:
        return integer_power(base, int(exponent.unique_fmpz()))
    if base >= 0 and exponent > 0:
        return arb(0) if base.is_zero() else (base.abs_upper() ** exponent).union(0)
    return NAN
