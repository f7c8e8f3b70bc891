"""Roots with a certificate: the function certainly changes sign across the ball that is returned."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from flint import arb, ctx

from numeric.balls import PrecisionError, sign, working_precision

_COARSE_BITS = 2000


def enclose_root(f: Callable[[arb], arb], low: arb, high: arb, guess: arb | None = None) -> arb:
    """A root of the continuous `f` between `low` and `high`, as tightly as the working precision allows.

    Secant steps propose, and only certain signs move the bracket. A PrecisionError means that
    `f` does not certainly have opposite signs at the two ends.

    >>> enclose_root(lambda x: x * x - 2, arb(1), arb(2)).str(10, radius=False)
    '1.414213562'
    """
    low, high = low.mid(), high.mid()
    if ctx.prec > _COARSE_BITS:
        # Most steps are then taken at a third of the precision, where they cost far less.
        with suppress(PrecisionError):
            with working_precision(ctx.prec // 3):
                coarse = enclose_root(f, low, high, guess)
            low, high, guess = coarse.lower().max(low).mid(), coarse.upper().min(high).mid(), None
    last, f_last, x, f_x = low, f(low), high, f(high)
    if f_last.is_zero() or f_x.is_zero():
        return low if f_last.is_zero() else high
    rising = sign(f_x)
    if sign(f_last) == rising:
        raise PrecisionError("the bracket shows no change of sign")
    resolution = arb((1, 2 - ctx.prec))
    earlier_step = step = 4 * (high - low)
    for _ in range(4 * ctx.prec):
        slope = ((f_x - f_last) / (x - last)).mid()
        proposal, guess = (x - f_x / slope if guess is None else guess).mid(), None
        if not (low <= proposal <= high and 2 * abs(proposal - x) < earlier_step):
            proposal = _middle(low, high)
        earlier_step, step = step, abs(proposal - x).mid()
        if proposal in (low, high):
            proposal = (proposal + (1 if proposal == low else -1) * resolution * abs(proposal)).mid()
            if not low < proposal < high:
                proposal = _middle(low, high)
        last, f_last, x, f_x = x, f_x, proposal, f(proposal)
        if f_x.is_zero():
            return x
        if rising * f_x > 0:
            high = x
        elif rising * f_x < 0:
            low = x
        elif f_x.is_finite():
            radius = (2 * abs(f_x / slope)).abs_upper().min(high - low).max(resolution * abs(x))
            return _around(f, x, radius if radius > 0 else resolution * (high - low), rising, low, high)
        else:
            raise PrecisionError("the function is not certainly defined inside the bracket")
        if high - low <= 4 * resolution * abs(x):
            break
    return low.union(high)


def _middle(low: arb, high: arb) -> arb:
    return ((low * high).sqrt() if low > 0 and high > 16 * low else (low + high) / 2).mid()


def _around(f: Callable[[arb], arb], x: arb, radius: arb, rising: int, low: arb, high: arb) -> arb:
    """Widen a ball around `x`, where rounding hides the sign of `f`, until both ends have a certain sign."""
    growth = 16
    while True:
        left, right = (x - radius).mid(), (x + radius).mid()
        left, right = left if left > low else low, right if right < high else high
        if (left is low or rising * f(left) < 0) and (right is high or rising * f(right) > 0):
            return left.union(right)
        radius, growth = radius * growth, 4 * growth
