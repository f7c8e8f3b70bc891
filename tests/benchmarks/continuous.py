"""The continuous solvers beside what a researcher would write from the paper's closed forms."""

from fractions import Fraction
from functools import partial

import mpmath
import numpy as np
from scipy.optimize.elementwise import find_root
from tabulate import tabulate

from numeric import continuous
from tests.benchmarks.timing import best, duration, report

# (r, s, h, lam2): with and without a cutoff equilibrium, patient and impatient, small and large stakes.
REGIMES = [
    ("0.7", "1", "4", "0.5"),
    ("1.3", "1", "3", "0.97"),
    ("0.01", "2", "5", "0.8"),
    ("25.5", "1", "2", "0.6"),
    ("0.05", "3", "3000", "0.99"),
    ("0.2", "1", "1.1", "0.95"),
]
NAMES = ["p1_star", "p2_star", "p1_bar", "p2_bar", "p1_prime", "p2_prime", "lam2_star"]
POINTS = 1_000_000


def closed_forms(r, s, h, lam2):
    """The rational cutoffs, and (a, b, c, cutoff) for each root of a + b p + c u1(p)/u1(cutoff)."""
    g2 = lam2 * h
    p1_star, p1_bar = r * s / ((1 + r) * h + g2 - 2 * s), r * s / ((1 + r) * h - s)
    p2_bar = r * s / (r * g2 + lam2 * (g2 - s))
    news = (g2 - s) / (1 + r)
    planner = -s / lam2, h + news, s - (h + news) * p1_star, p1_star
    first = -lam2 * s - s, h + g2, s - h * p1_bar, p1_bar
    second = -s / lam2, h + news, -news * p1_bar, p1_bar
    return (p1_star, p1_bar, p2_bar), (planner, first, second)


def gap(p, r, a, b, c, cutoff):
    doubt = (1 - p) / (1 - cutoff)
    return a + b * p + c * doubt * (doubt * cutoff / p) ** r


def with_findroot(parameters, digits):
    """Secant steps from each gap's asymptote, then Newton's method on p1' = p2' for lam2*."""
    with mpmath.workdps(digits):
        r, s, h, lam2 = map(mpmath.mpf, parameters)
        (p1_star, p1_bar, p2_bar), gaps = closed_forms(r, s, h, lam2)
        p2_star, p1_prime, p2_prime = (
            mpmath.findroot(lambda p, terms=terms: gap(p, r, *terms), (start, start * 0.999), maxsteps=100)
            for terms in gaps
            for start in [-terms[0] / terms[1]]
        )

        def both_gaps(p, rate):
            return [gap(p, r, *terms) for terms in closed_forms(r, s, h, rate)[1][1:]]

        _, lam2_star = mpmath.findroot(both_gaps, (p1_prime, 1), maxsteps=100)
        return [p1_star, p2_star, p1_bar, p2_bar, p1_prime, p2_prime, lam2_star]


def with_model(parameters, digits):
    model = continuous.Model(*parameters, digits=digits)
    return [getattr(model, name) for name in NAMES]


def with_find_root(r, s, h, lam2):
    """Four bracketed solves. For lam2*, u1 is eliminated by hand, which spares a nested solve."""

    def at_meeting(rate, r, s, h):
        _, (_, first, second) = closed_forms(r, s, h, rate)
        (a1, b1, c1, _), (a2, b2, c2, _) = first, second
        return gap((a1 * c2 - a2 * c1) / (b2 * c1 - b1 * c2), r, *first)

    accuracy = {"xrtol": 1e-12}
    (p1_star, p1_bar, p2_bar), gaps = closed_forms(r, s, h, lam2)
    p2_star, p1_prime, p2_prime = (
        find_root(gap, (terms[3], top), args=(r, *terms), tolerances=accuracy).x
        for terms, top in zip(gaps, (s / (lam2 * h), s / h, s / (lam2 * h)), strict=True)
    )
    lam2_star = find_root(at_meeting, ((1 + s / h) / 2, 1), args=(r, s, h), tolerances=accuracy).x
    return [p1_star, p2_star, p1_bar, p2_bar, p1_prime, p2_prime, lam2_star]


def with_sweep(r, s, h, lam2):
    result = continuous.sweep(r=r, s=s, h=h, lam2=lam2)
    return [getattr(result, name) for name in NAMES]


def thresholds(digits, target):
    for parameters in REGIMES:
        pairs = zip(with_model(parameters, digits), with_findroot(parameters, digits), strict=True)
        assert all(abs(ours - theirs) < mpmath.mpf(10) ** (6 - digits) for ours, theirs in pairs)
    ours, theirs = (
        np.mean([best(partial(solve, parameters, digits)) for parameters in REGIMES])
        for solve in (with_model, with_findroot)
    )
    return f"thresholds and lam2*, {digits} digits (mpmath.findroot)", ours, theirs, target


def sweeps():
    random = np.random.default_rng(0)
    r, s = 10 ** random.uniform(-2, 2, POINTS), random.uniform(0.5, 2, POINTS)
    h = s * (1 + 10 ** random.uniform(-1, 2, POINTS))
    arrays = r, s, h, random.uniform(s / h, 1)
    few = [array[:10_000] for array in arrays]
    np.testing.assert_allclose(with_sweep(*few), with_find_root(*few), rtol=1e-9)
    ours, theirs = (best(partial(solve, *arrays), repeats=2) for solve in (with_sweep, with_find_root))
    return "sweep, a million points (SciPy find_root)", ours, theirs, 2


def switching_equilibrium(switches):
    beliefs = [Fraction(15, 100) + Fraction(4 * i, 100 * switches) for i in range(switches)]
    return continuous.Model("0.7", 1, 4, "0.95").equilibrium(beliefs).payoff(1, "0.4")


def scaling():
    jobs = [
        ("thresholds and lam2*", "digits", 50, partial(with_model, REGIMES[0])),
        ("thresholds and lam2*", "digits", 1000, partial(with_model, REGIMES[0])),
        ("a tested equilibrium and a payoff", "switches", 10, switching_equilibrium),
        ("a tested equilibrium and a payoff", "switches", 100, switching_equilibrium),
    ]
    rows = []
    for name, unit, size, job in jobs:
        usual, larger = best(partial(job, size)), best(partial(job, 10 * size))
        rows.append((f"{name}, {size} {unit}", duration(usual), duration(larger), f"{larger / usual:.1f}x"))
    print(tabulate(rows, ["job", "time", "at ten times the size", "growth"], tablefmt="github"))


if __name__ == "__main__":
    report([thresholds(50, target=2), thresholds(500, target=None), sweeps()])
    print()
    scaling()
