"""From balls to mpmath numbers with every digit right, whatever the caller's mpmath precision."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import TypeVar

from flint import arb
from mpmath import mp, mpf
from mpmath.libmp import from_man_exp, round_nearest

from numeric.balls import PrecisionError, bits_for, working_precision

GUARD_BITS = 40
MAX_GUARD_BITS = 2**17

T = TypeVar("T")


def precisions(digits: int) -> Iterator[int]:
    """Rising working precisions, in bits, to try for a result of `digits` digits."""
    guard = GUARD_BITS
    while guard <= MAX_GUARD_BITS:
        yield bits_for(digits) + guard
        guard *= 3


def settled(compute: Callable[[], T], digits: int) -> T:
    """Run `compute` at rising precision until it no longer raises PrecisionError."""
    for bits in precisions(digits):
        with working_precision(bits):
            try:
                return compute()
            except PrecisionError as error:
                reason = error
    raise PrecisionError(f"cannot guarantee {digits} digits: {reason} at {bits} bits")


def to_mpf(value: arb, digits: int) -> mpf:
    """The ball's midpoint, or a PrecisionError unless its relative error is below 10**-digits."""
    bits = bits_for(digits) + 4
    if not value.is_finite():
        raise PrecisionError("the value is undefined or unbounded")
    if not value.is_exact() and value.rel_accuracy_bits() < bits:
        raise PrecisionError("the value is too close to zero or too ill-conditioned")
    mantissa, exponent = value.mid().man_exp()
    return mp.make_mpf(from_man_exp(int(mantissa), int(exponent), bits + 4, round_nearest))


def certain(compute: Callable[[], arb], digits: int) -> mpf:
    """The number that `compute` encloses, to `digits` digits."""
    return settled(lambda: to_mpf(compute(), digits), digits)


def from_mpf(value: mpf) -> arb:
    """The finite number `value`, exactly."""
    negative, mantissa, exponent, _ = value._mpf_
    return arb((-int(mantissa) if negative else int(mantissa), int(exponent)))
