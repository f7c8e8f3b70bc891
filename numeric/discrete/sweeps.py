"""The cooperative plan or the symmetric equilibrium over arrays of parameters, in float64."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

import numpy as np
from flint import fmpq
from numpy.typing import ArrayLike

from numeric.arrays import Floats, broadcast
from numeric.discrete.float_plans import Flags, Problems, endless_plans, steady_plans
from numeric.discrete.formulas import on_arrays, on_balls
from numeric.discrete.model import Model
from numeric.tables import Sweep

TOLERANCE = 1e-11

_RANGE = 1e30  # nothing in the formulas overflows for parameters within this factor of 1
_NEAR = 1e-3  # nearer than this to the cutoff, its rounding error would show
_BLOCK = 2**13  # points at a time, so that the arrays stay in the processor's cache


@dataclass(frozen=True, eq=False)
class PlanSweep(Sweep):
    delta: Floats
    gamma: Floats
    lam: Floats
    n: Floats
    prior: Floats
    ell: Floats
    first_action: Floats
    value: Floats
    tau: Floats
    total_effort: Floats


def sweep(
    delta: ArrayLike,
    gamma: ArrayLike,
    lam: ArrayLike,
    n: ArrayLike = 1,
    *,
    prior: ArrayLike,
    ell: ArrayLike = 1,
    equilibrium: bool = False,
) -> PlanSweep:
    """What `Model.cooperative` or `Model.equilibrium` gives, for arrays that broadcast.

    `tau` is exact, and the rest has relative error below 1e-11. Each float is taken as it is. A point that
    float64 cannot settle is passed to `Model`.

    >>> sweep(delta=0.9, gamma=2, lam=[0.5, 1.5], prior=0.95).first_action.round(6)
    array([1.      , 0.789002])
    """
    parameters = broadcast(delta=delta, gamma=gamma, lam=lam, n=n, prior=prior, ell=ell)
    shape, columns = parameters[0].shape, [array.ravel() for array in parameters]
    results = np.zeros((4, columns[0].size))
    with np.errstate(all="ignore"):
        ordinary = _ordinary(*columns)
        # The others come first, since a bad parameter is among them.
        _solve_exactly(columns, ~ordinary, equilibrium, results)
        trusted = _solve_in_floats(columns, ordinary, equilibrium, results)
        _solve_exactly(columns, ordinary & ~trusted, equilibrium, results)
    return PlanSweep(*parameters, *(row.reshape(shape) for row in results))


def _ordinary(delta: Floats, gamma: Floats, lam: Floats, n: Floats, prior: Floats, ell: Floats) -> Flags:
    valid: Flags = (delta < 1) & (gamma > 1) & (n == np.floor(n)) & (prior >= 0) & (prior <= 1)
    for values in (delta, gamma, lam, n, ell):
        valid &= (values > 1 / _RANGE) & (values < _RANGE)
    return valid


def _solve_in_floats(columns: list[Floats], chosen: Flags, equilibrium: bool, results: Floats) -> Flags:
    """Fill in the chosen points' `results`, and say which of them to trust."""
    delta, _, _, _, prior, ell = columns
    problems, trusted = _problems(columns, chosen, equilibrium), chosen.copy()
    first_action, value, tau, total_effort = results
    np.copyto(value, on_arrays.value(delta, ell, prior, 0, 0), where=chosen)
    np.copyto(total_effort, np.maximum(problems.state, 0) / problems.theta, where=chosen)
    working = chosen & (problems.state > 0)
    for solve, kind in (steady_plans, prior == 1), (endless_plans, prior < 1):
        # Points with a like tail ratio take a like number of steps.
        points = np.flatnonzero(working & kind)
        points = points[np.argsort(problems.c[points])]
        for start in range(0, points.size, _BLOCK):
            block = np.sort(points[start : start + _BLOCK])
            first_action[block], tau[block], good, bad, trusted[block] = solve(problems[block])
            value[block] = on_arrays.value(delta[block], ell[block], prior[block], good, bad)
    trusted &= np.isfinite(value)
    return trusted


def _problems(columns: list[Floats], chosen: Flags, equilibrium: bool) -> Problems:
    delta, gamma, lam, n, prior, ell = columns
    theta = lam * n
    rate = lam if equilibrium else theta
    cutoff = on_arrays.cutoff(delta, gamma, rate)
    c, _ = on_arrays.constants(delta, gamma, rate, cutoff)
    excess = np.where(prior > cutoff, on_arrays.excess_odds(prior, cutoff), 0)
    for i in np.flatnonzero(chosen & (abs(prior - cutoff) < _NEAR * cutoff)):
        *exact, team, belief = (fmpq(*column[i].as_integer_ratio()) for column in columns[:5])
        exact[2] *= 1 if equilibrium else team
        edge = on_balls.cutoff(*exact)
        c[i] = on_balls.constants(*exact, edge)[0]
        excess[i] = 0 if belief <= edge else np.inf if belief == 1 else on_balls.excess_odds(belief, edge)
    return Problems(delta, gamma, ell, rate, theta, c, np.log1p(excess))


def _solve_exactly(columns: list[Floats], chosen: Flags, equilibrium: bool, results: Floats) -> None:
    for i in np.flatnonzero(chosen):
        point = [float(column[i]) for column in columns]
        delta, gamma, lam, n, prior, ell = (Fraction(x) if np.isfinite(x) else x for x in point)
        try:
            model = Model(delta, gamma, lam, n, ell, digits=15)
            plan = model.equilibrium(prior) if equilibrium else model.cooperative(prior)
            for row, number in enumerate((plan.action(1), plan.value(), plan.tau, plan.total_effort)):
                results[row, i] = _as_float(number)
        except ValueError as error:
            raise ValueError(f"at (delta, gamma, lam, n, prior, ell) = {tuple(point)}: {error}") from None


def _as_float(number: float) -> float:
    limits = np.finfo(np.float64)
    if number not in (0, np.inf) and not float(limits.tiny) <= number <= float(limits.max):
        raise ValueError("a result is beyond the range of float64; use Model")
    return float(number)
