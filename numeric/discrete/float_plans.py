"""The method of `manifold` on float64 arrays. Each result comes with a flag that says whether to trust it."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from numeric.arrays import Floats
from numeric.discrete.formulas import on_arrays
from numeric.discrete.manifold import HAZARD, STATE, taylor_series

Flags = NDArray[np.bool_]

_ORDER, _REACH = 12, 0.07  # the series' k-th term is near s^k / k, so its tail is below rounding error
_MAX_STEPS = 20_000
_MAX_TRIALS = 40
_MISS = 2e-13  # in the logarithm of the first state
_TIE = 1e-12  # how near full effort an action may be and still be told from it
_MIN_PULL = 5e-4  # rounding errors are magnified by one over the pull towards the plan


@dataclass(frozen=True)
class Problems:
    """`Problem`s side by side, with the constant `c` and the first state worked out."""

    delta: Floats
    gamma: Floats
    ell: Floats
    rate: Floats
    theta: Floats
    c: Floats
    state: Floats

    def __getitem__(self, chosen: Any) -> Problems:
        return Problems(*(getattr(self, field.name)[chosen] for field in fields(self)))

    @property
    def constants(self) -> tuple[Floats, Floats, Floats]:
        return self.delta, self.rate / self.theta, self.c

    @property
    def payoffs(self) -> tuple[Floats, Floats, Floats]:
        return self.delta, self.gamma, self.ell


class Solutions(NamedTuple):
    first_action: Floats
    tau: Floats
    good: Floats
    bad: Floats
    trusted: Flags


def steady_plans(problems: Problems) -> Solutions:
    """For a prior of 1."""
    theta, (delta, rho, c) = problems.theta, problems.constants

    def excess(x: Floats) -> Floats:
        return np.log(on_arrays.interior_hazard(delta, rho, c, x, np.inf) / x)  # type: ignore[no-any-return]

    at_full = excess(theta)
    corner = at_full > 0
    below = theta * np.exp(np.minimum(at_full, 0))
    x, found = _secant(lambda x: np.where(corner, 0, excess(x)), below, at_full, -at_full, 1e-15)
    trusted = found & (abs(at_full) > _TIE) & (corner | (1 - delta * rho + x > 2 * _MIN_PULL))
    good = on_arrays.steady_gain(*problems.payoffs, x / theta, x, 0)
    return Solutions(x / theta, np.where(corner, np.inf, 0), good, np.zeros_like(good), trusted)


def endless_plans(problems: Problems) -> Solutions:
    """For priors strictly between the cutoff and 1."""
    theta, (delta, rho, c) = problems.theta, problems.constants
    tau = np.zeros_like(theta)
    after_one = np.maximum(problems.state - theta, 0)
    eager = (after_one > 0) & (on_arrays.interior_hazard(delta, rho, c, theta, after_one) > theta)
    if eager.any():
        x, y, _, _ = _Curves(problems[eager]).locate(HAZARD, theta[eager], 1e-9)
        tau[eager] = np.maximum(np.floor((problems.state[eager] - (y - x)) / theta[eager]), 0)

    state = problems.state - tau * theta
    x, y, discounted, found = _Curves(problems).locate(STATE, state, _MISS)
    margin = _TIE * (1 + problems.state / state) * theta
    earlier = on_arrays.interior_hazard(delta, rho, c, x, y)
    trusted = found & (x < theta - margin) & ((tau == 0) | (earlier > theta + margin))

    good = on_arrays.gain_by_worth(delta, problems.ell, problems.rate, c, 0, rho * x, y)
    bad = on_arrays.gain(*problems.payoffs, discounted / theta, 0, 0, 0)
    good = on_arrays.repeated_gain(*problems.payoffs, 1, theta, 0, good, tau)
    bad = on_arrays.repeated_gain(*problems.payoffs, 1, 0, 0, bad, tau)
    return Solutions(np.where(tau > 0, 1, x / theta), tau, good, bad, trusted)


class _Curves:
    """The curve of interior points of each problem."""

    def __init__(self, problems: Problems) -> None:
        self._constants = problems.constants
        self._mu, self._gap = on_arrays.tail_ratio(*self._constants)
        self._states, self._hazards = taylor_series(on_arrays, self._constants, self._mu, self._gap, _ORDER)

    def _points(self, s: Floats) -> tuple[Floats, Floats]:
        return _polynomial(self._hazards, s), _polynomial(self._states, s)

    def locate(
        self, coordinate: int, target: Floats, tolerance: float
    ) -> tuple[Floats, Floats, Floats, Flags]:
        """The hazard, state and discounted hazards where `coordinate` is `target`, and whether found."""
        delta, rho, _ = self._constants
        s = np.minimum(_REACH, 2 * target / (self._gap if coordinate == HAZARD else 1))
        steps = self._steps_to(s, coordinate, target)
        # With the longest walks first, each step applies to a leading slice.
        order = np.argsort(-steps)
        restore = np.argsort(order)
        walking = np.searchsorted(-steps[order], -np.arange(steps.max(initial=0)))
        constants = [constant[order] for constant in self._constants]
        result: list[Floats] = []

        def miss(s: Floats) -> Floats:
            x, y = (values[order] for values in self._points(s))
            discounted = np.zeros_like(x)
            for count in walking:
                some = [constant[:count] for constant in constants]
                x[:count] = on_arrays.interior_hazard(*some, x[:count], y[:count])
                y[:count] += x[:count]
                discounted[:count] = x[:count] + some[0] * discounted[:count]
            result[:] = (values[restore] for values in (x, y, discounted))
            return np.log(result[coordinate] / target)

        s, found = _secant(miss, s, miss(s * self._mu), np.log(self._mu), tolerance)
        powers = np.cumprod([self._mu] * _ORDER, axis=0)
        late = _polynomial(
            [term / (1 - delta * power) for term, power in zip(self._hazards, powers, strict=True)], s
        )
        found &= (
            (s < 1.01 * _REACH)
            & (1 - delta * rho + self._gap > _MIN_PULL)
            & (1 - delta + self._gap > _MIN_PULL)
        )
        return result[HAZARD], result[STATE], result[2] + delta**steps * late, found

    def _steps_to(self, s: Floats, coordinate: int, target: Floats) -> NDArray[np.int64]:
        """How many backward steps take the coordinate to `target`; 0 where that would be too many."""
        point = self._points(s)
        steps = np.zeros(s.size, dtype=np.int64)
        feasible = np.log(target / point[coordinate]) < _MAX_STEPS * self._gap / self._mu
        columns = np.array([*point, target, *self._constants])[:, feasible]
        active = np.flatnonzero(feasible)
        for step in range(_MAX_STEPS):
            if not (short := columns[coordinate] < columns[2]).all():
                steps[active[~short]] = step
                active, columns = active[short], columns[:, short]
            if not active.size:
                break
            columns[HAZARD] = on_arrays.interior_hazard(*columns[3:], columns[HAZARD], columns[STATE])
            columns[STATE] += columns[HAZARD]
        return steps


def _polynomial(coefficients: list[Floats], s: Floats) -> Floats:
    """The sum of the coefficients times s, s^2, ..."""
    total = np.zeros_like(s)
    for coefficient in reversed(coefficients):
        total += coefficient
        total *= s
    return total


def _secant(
    f: Callable[[Floats], Floats], x: Floats, f_other: Floats, log_other: Floats, tolerance: float
) -> tuple[Floats, Flags]:
    """Where `f` is within `tolerance` of 0, by secants in log(x). It is `f_other` at `x * exp(log_other)`.

    The last call of `f` is at the points that are returned.
    """
    shift, value = -log_other, f(x)
    for _ in range(_MAX_TRIALS):
        if not (moving := abs(value) > tolerance).any():
            break
        shift = np.where(moving, shift * value / (f_other - value), 0)
        x = x * np.exp(shift)
        f_other, value = value, f(x)
    return x, abs(value) <= tolerance
