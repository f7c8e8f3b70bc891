"""The discrete solvers beside the alternatives: `python -m tests.benchmarks.discrete`."""

import math
import tracemalloc
from fractions import Fraction
from functools import partial

import mpmath
import numpy as np

from numeric import discrete
from tests.benchmarks import discrete_alternatives as alternatives
from tests.benchmarks.timing import best, duration, report

# delta, gamma, lam, n, prior
CASES = {
    "Scenario I": ("0.9", "2", "1.5", 1, "0.95"),
    "Scenario II": ("0.9", "2", "0.5", 1, "0.95"),
    "near the cutoff": ("0.8", "2", "0.5", 2, "0.2501"),
    "fast tail": ("0.7", "20", "2", 3, "0.6"),
    "slow tail": ("0.99", "2", "0.04", 1, "0.3"),
    "equilibrium": ("0.9", "2", "1.5", 2, "0.999"),
}
POINTS = 10**6


def plan_for(name, digits):
    *parameters, prior = CASES[name]
    model = discrete.Model(*parameters, digits=digits)
    return model.equilibrium(prior) if name == "equilibrium" else model.cooperative(prior)


def solve(name, digits):
    plan = plan_for(name, digits)
    return [plan.action(t) for t in range(1, 11)], plan.value()


def horizon(plan, digits, carried):
    """The shortest deadline that leaves the first ten actions right to `digits` digits.

    Going back a period shrinks a relative error by the square of the tail ratio times `carried`, delta rho.
    """
    ratio, settled = float(plan.tail_ratio), 1
    while plan.action(settled + 1) > (1 + ratio) / 2 * plan.action(settled):
        settled += 1
    return max(settled, 10) + math.ceil(digits * math.log(10) / -math.log(carried * ratio**2))


def in_floats(name):
    delta, gamma, lam, n, prior = map(float, CASES[name])
    return delta, gamma, lam * n, prior


def against_lbfgs(name):
    plan = plan_for(name, 15)
    theirs = partial(alternatives.lbfgs, *in_floats(name), horizon(plan, 8, float(CASES[name][0])))
    assert abs(theirs()[0] - plan.action(1)) < 1e-5
    return f"15 digits, {name}; L-BFGS-B", best(partial(solve, name, 15), 20), best(theirs), 2


def against_dynamic_program(name):
    theirs = partial(alternatives.dynamic_program, *in_floats(name))
    assert abs(theirs() - plan_for(name, 15).action(1)) < 1e-2
    return f"15 digits, {name}; DiscreteDP", best(partial(solve, name, 15), 20), best(theirs, 2), None


def against_recursion(name, digits, target):
    plan, n = plan_for(name, digits), CASES[name][3]
    rho = Fraction(1, n if name == "equilibrium" else 1)
    periods = horizon(plan, digits, float(CASES[name][0]) * rho)
    theirs = partial(
        alternatives.deadline_recursion, *CASES[name], rho, digits, periods, plan.action(periods)
    )
    with mpmath.workdps(digits + 10):
        assert abs(theirs()[9] / plan.action(10) - 1) < mpmath.mpf(10) ** (3 - digits)
    few = digits > 100
    ours = best(partial(solve, name, digits), 3 if few else 20)
    return f"{digits} digits, {name}; findroot", ours, best(theirs, 1 if few else 3), target


def random_points(count):
    draw = np.random.default_rng(0)
    return {
        "delta": draw.uniform(0.5, 0.99, count),
        "gamma": draw.uniform(1.2, 10, count),
        "lam": 10 ** draw.uniform(-1.5, 1, count),
        "n": draw.integers(1, 11, count),
        "prior": draw.uniform(0, 1, count),
    }


def against_lbfgs_loop():
    points, jobs = random_points(POINTS), []
    for delta, gamma, lam, n, prior in zip(*(values[:200] for values in points.values()), strict=True):
        plan = discrete.Model(delta, gamma, lam, n, digits=15).cooperative(prior)
        jobs.append((delta, gamma, lam * n, prior, horizon(plan, 8, delta) if plan.tail_ratio else 10))
    theirs = best(lambda: [alternatives.lbfgs(*job) for job in jobs], 2) / len(jobs)
    for kind, equilibrium in ("cooperative", False), ("equilibrium", True):
        ours = best(partial(discrete.sweep, **points, equilibrium=equilibrium), 3) / POINTS
        yield f"{kind} sweep, a point; L-BFGS-B", ours, theirs, 1000


def scaling():
    for digits in 100, 1000, 10_000:
        print(f"{digits:,} digits: {duration(best(partial(solve, 'Scenario II', digits), 2))}")
    for lam in "0.001", "0.0001", "0.00001":
        model = discrete.Model("0.99", 1 + 1 / (20 * Fraction(lam)), lam, 2)
        seconds = best(lambda model=model: model.cooperative("0.5").value(), 20)
        print(f"tau = {model.cooperative('0.5').tau:,}: {duration(seconds)}")
    points = random_points(POINTS)
    tracemalloc.start()
    discrete.sweep(**points)
    print(f"peak memory of a sweep of {POINTS:,} points: {tracemalloc.get_traced_memory()[1] / 1e6:.0f} MB")


def main():
    cooperative = [name for name in CASES if name != "equilibrium"]
    report(
        [
            *map(against_lbfgs, cooperative),
            against_dynamic_program("Scenario I"),
            *(against_recursion(name, 50, 5) for name in CASES),
            *(against_recursion(name, 1000, 30) for name in CASES),
            *against_lbfgs_loop(),
        ]
    )
    print(f"\nmpmath's backend: {mpmath.libmp.BACKEND}")
    scaling()


if __name__ == "__main__":
    main()
