"""The paper's model at its extremes, from threads, and in print."""

import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction
from functools import cache

import mpmath
import pytest

from numeric.balls import ball, working_precision
from numeric.continuous import Model, lam2_star
from numeric.inputs import exact
from numeric.routines import ball_routine
from symbolic import continuous as symbolic

HAIR = Fraction(1, 10**30)


@cache
def residual(equation):
    symbols = sorted(equation.free_symbols, key=str)
    return [str(symbol) for symbol in symbols], ball_routine(symbols, equation.lhs - equation.rhs)


def assert_is_root(equation, name, found, digits, **values):
    """The equation's two sides change order within the promised error of `found`."""
    names, routine = residual(equation)
    with working_precision(2000):
        low, high = (
            routine(*(ball(exact((values | {name: nearby})[each], each)) for each in names))
            for nearby in (exact(found, name) * (1 + Fraction(side, 10**digits)) for side in (-1, 1))
        )
        assert low * high < 0


@pytest.mark.parametrize("r", ["1e-6", "0.7", "10000.5"])
@pytest.mark.parametrize("h", ["1.000001", "3", "1e6"])
def test_extremes(r, h):
    star = lam2_star(r, 1, h, digits=60)
    assert_is_root(symbolic.lam2_star_equation, "lam2", star, 60, r=r, s=1, h=h)
    boundary = exact(star, "lam2*")
    for lam2 in (1 / Fraction(h) + HAIR, boundary - HAIR, boundary + HAIR, 1 - HAIR):
        game = Model(r, 1, h, lam2)
        for name in ("p2_star", "p1_prime", "p2_prime"):
            equation = getattr(symbolic, f"{name}_equation")
            assert_is_root(equation, name, getattr(game, name), 50, r=r, s=1, h=h, lam2=lam2)
        found = game.equilibrium()
        assert game.has_cutoff_equilibrium == (lam2 < boundary) == (None not in found.cutoffs)
        assert found.payoff(2, 0) == 1 and float(found.payoff(1, 1)) == float(h)
        assert game.planner().value(game.p2_prime) > found.value(game.p2_prime) * (1 - 1e-15)


def test_ten_thousand_digits():
    # At these parameters p1' solves 73 p^2 - 20 p + 1 = 0.
    root = exact(Model(1, 1, 4, "0.5", digits=10_000).p1_prime, "p1'")
    assert abs(73 * root**2 - 20 * root + 1) < Fraction(1, 10**9_999)


def test_threads_at_different_precisions():
    def solve(digits):
        return Model("0.7", 1, 4, "0.95", digits).equilibrium(["0.16"]).payoff(2, "0.4")

    precisions = [10, 700, 50, 200] * 4
    with mpmath.workdps(5), ThreadPoolExecutor(4) as pool:
        results = list(pool.map(solve, precisions))
        assert mpmath.mp.dps == 5
    truth = exact(solve(800), "truth")
    for digits, result in zip(precisions, results, strict=True):
        assert abs(exact(result, "result") / truth - 1) < Fraction(1, 10**digits)


def test_an_equilibrium_can_be_sent_to_another_process():
    found = Model("0.7", 1, 4, "0.95").equilibrium(["0.16"])
    copy = pickle.loads(pickle.dumps(found))
    assert copy.payoff(1, "0.4") == found.payoff(1, "0.4") and not copy.deviations


def test_printing_shows_the_digits_asked_for():
    game = Model(1, 1, 4, "0.5", digits=20)
    for shown in (game, game.equilibrium()):
        assert "0.44656140462663225298" in repr(shown) and "0.44656140462663225298" in shown._repr_html_()
    assert "0.43263402406952375594 " in str(game.planner())


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"r": 0}, r"r must lie in \(0, infinity\)"),
        ({"s": "nan"}, "s must be a finite"),
        ({"h": 1}, r"h must lie in \(1, infinity\)"),
        ({"lam2": "0.25"}, r"lam2 must lie in \(0.25, 1\)"),
        ({"lam2": 1}, r"lam2 must lie in \(0.25, 1\)"),
        ({"digits": 0}, "digits must be"),
    ],
)
def test_bad_parameters_name_their_range(change, message):
    with pytest.raises(ValueError, match=message):
        Model(**{"r": 1, "s": 1, "h": 4, "lam2": "0.5"} | change)
