"""The paper's thresholds over arrays of parameters, in float64."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, fields
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from numeric.arrays import Floats, broadcast
from numeric.continuous.float_formulas import Gap, routines
from numeric.continuous.model import Model
from numeric.tables import Sweep

TOLERANCE = 1e-12

_EPSILON = float(np.finfo(np.float64).eps)
_NOISE = 32 * _EPSILON  # the rounding error of a gap, relative to its largest term
_RANGE = 1e30  # no product of the formulas overflows for r and h/s within this factor of 1
_BLOCK = 2**13  # points at a time, so that the arrays stay in the processor's cache
_MAX_STEPS = 100


@dataclass(frozen=True, eq=False)
class ThresholdSweep(Sweep):
    r: Floats
    s: Floats
    h: Floats
    lam2: Floats
    p1_star: Floats
    p2_star: Floats
    p1_bar: Floats
    p2_bar: Floats
    p1_prime: Floats
    p2_prime: Floats
    lam2_star: Floats
    has_cutoff_equilibrium: NDArray[np.bool_]


_RESULTS = [field.name for field in fields(ThresholdSweep)[4:]]


def sweep(*, r: ArrayLike, s: ArrayLike, h: ArrayLike, lam2: ArrayLike) -> ThresholdSweep:
    """What `Model` gives, for arrays that broadcast, with relative error below 1e-12.

    Each float is taken as it is. A point that float64 cannot settle is passed to `Model`.

    >>> sweep(r=1, s=1, h=4, lam2=[0.5, 0.95]).p2_prime.round(6)
    array([0.446561, 0.215499])
    """
    parameters = broadcast(r=r, s=s, h=h, lam2=lam2)
    shape, columns = parameters[0].shape, [array.ravel() for array in parameters]
    results = np.empty((len(_RESULTS), columns[0].size))
    for start in range(0, columns[0].size, _BLOCK):
        block = slice(start, start + _BLOCK)
        with np.errstate(all="ignore"):
            results[:, block] = _in_floats(*(column[block] for column in columns))
        for index in start + np.flatnonzero(np.isnan(results[:, block]).any(axis=0)):
            try:
                results[:, index] = _in_balls([float(column[index]) for column in columns])
            except ValueError as error:
                where = list(map(int, np.unravel_index(index, shape)))
                raise ValueError(f"{error}, at index {where}" if where else str(error)) from None
    *thresholds, exists = (row.reshape(shape) for row in results)
    return ThresholdSweep(*parameters, *thresholds, exists.astype(bool))  # type: ignore[call-arg, arg-type]


def _in_balls(point: Sequence[float]) -> list[float]:
    r, s, h, lam2 = (Fraction(value) if np.isfinite(value) else value for value in point)
    model = Model(r, s, h, lam2, digits=17)
    if model.p1_star < np.finfo(np.float64).tiny:
        raise ValueError("the thresholds are too small for float64; use Model")
    return [float(getattr(model, name)) for name in _RESULTS]


def _in_floats(r: Floats, s: Floats, h: Floats, lam2: Floats) -> list[Floats]:
    """The results, with NaN wherever they are in doubt or the parameters are out of range."""
    s, exponent = np.frexp(s)
    h = np.ldexp(h, -exponent)
    e1, e2 = (h - s) / s, (lam2 * h - s + _product_error(lam2, h)) / s
    usable = (r > 1 / _RANGE) & (r < _RANGE) & (s > 0) & (e1 > 0) & (e1 < _RANGE) & (e2 > 0) & (lam2 < 1)
    parameters = np.where(usable, r, np.nan), lam2, e1, e2
    planner, first, second = (Gap(*routines().gaps[earner](*parameters)) for earner in (None, 1, 2))
    (star, star_error), (one, one_error), (two, two_error) = map(_crossing, (planner, first, second))
    shortfall, shortfall_error = _newton(routines().meeting, np.zeros_like(r), 0.5, [parameters[0], e1])
    width = e1 / (1 + e1)
    return [
        planner.cutoff,
        _if_accurate(planner.cutoff + star, star_error),
        first.cutoff,
        np.minimum(routines().p2_bar(*parameters), 1),
        _if_accurate(first.cutoff + one, one_error),
        _if_accurate(first.cutoff + two, two_error),
        _if_accurate(1 - shortfall * width, shortfall_error * width),
        np.where(abs(two - one) > one_error + two_error, two > one, np.nan),
    ]


def _product_error(x: Floats, y: Floats) -> Floats:
    """What rounding takes from x*y (Dekker), so that lam2*h - s is accurate however small it is."""
    (x_high, x_low), (y_high, y_low) = _halves(x), _halves(y)
    return x_high * y_high - x * y + x_high * y_low + x_low * y_high + x_low * y_low


def _halves(x: Floats) -> tuple[Floats, Floats]:
    spread = x * (2**27 + 1)
    high = spread - (spread - x)
    return high, x - high


def _crossing(gap: Gap) -> tuple[Floats, Floats]:
    """A gap is convex or concave, so Newton's steps from its asymptote's root never overshoot."""
    offset, error = _newton(routines().crossing, routines().start(*gap), gap.doubt * (1 - _EPSILON), gap)
    # The gap's coefficients are rounded too.
    return offset, error + _NOISE * np.minimum(gap.cutoff, gap.doubt)


def _newton(
    function: Callable[..., Any], start: Floats, top: ArrayLike, args: Sequence[Floats]
) -> tuple[Floats, Floats]:
    """A root from 0 to `top` at each point, and how far rounding may have moved it; NaN if none is found."""
    roots, errors = np.full((2, start.size), np.nan)
    active, top = np.arange(start.size), np.broadcast_to(top, start.shape)
    x = start.clip(0, top)
    for _ in range(_MAX_STEPS):
        value, slope, size = function(x, *args)
        step, noise = value / slope, _NOISE * (size / abs(slope) + x)
        x = (x - step).clip(0, top)
        moving = abs(step) > noise
        if not moving.all():
            done = np.flatnonzero(abs(step) <= noise)
            roots[active[done]], errors[active[done]] = x[done], 2 * noise[done]
            kept = np.flatnonzero(moving)
            if not kept.size:
                break
            active, x, top, args = active[kept], x[kept], top[kept], [array[kept] for array in args]
    return roots, errors


def _if_accurate(value: Floats, error: Floats) -> Floats:
    return np.where(error < TOLERANCE * value, np.minimum(value, 1), np.nan)
