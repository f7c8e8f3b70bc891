from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from fractions import Fraction

import mpmath
import pytest
import sympy
from flint import arb
from sympy import Piecewise, Rational, exp, log, sqrt

from numeric import PrecisionError, evaluate, lambdify
from numeric.balls import integer_power, power, working_precision
from numeric.inputs import exact, in_range, shown
from numeric.roots import enclose_root

x, y, k = sympy.symbols("x y k")


def assert_digits(value, truth, digits):
    assert type(value) is mpmath.mpf
    with mpmath.workdps(digits + 300):
        assert abs(value / truth() - 1) < mpmath.mpf(10) ** -digits


@pytest.mark.parametrize(
    ("expr", "at", "truth"),
    [
        (log(1 + x), "1e-144", lambda: mpmath.log1p(mpmath.mpf("1e-144"))),
        (exp(x) - 1 - x, "1e-60", lambda: mpmath.expm1(mpmath.mpf("1e-60")) - mpmath.mpf("1e-60")),
        (x / 3 + 0.1, 0.9, lambda: mpmath.mpf(2) / 5),
        (sympy.LambertW(x / sympy.E), 2, lambda: mpmath.lambertw(2 / mpmath.e)),
        (Piecewise((1 / x, x > 0), (3, True)), 0, lambda: 3),
        (Piecewise((1, x <= Rational(1, 3)), (2, True)), "1/3", lambda: 1),
        (sympy.Sum(1 / k, (k, 1, x)), 3, lambda: mpmath.mpf(11) / 6),
        (sympy.Derivative(x**x, x), 2, lambda: 4 * (1 + mpmath.log(2))),
        (x**2 - sympy.pi, sqrt(2), lambda: 2 - mpmath.pi),
        (sympy.Max(x, 1) * sympy.binomial(x, 2) / (1 + x) ** 2, 5, lambda: mpmath.mpf(50) / 36),
        (sympy.harmonic(x) + sympy.Heaviside(x), 3, lambda: mpmath.mpf(17) / 6),
        (sympy.coth(x) + sympy.EulerGamma, 2, lambda: mpmath.coth(2) + mpmath.euler),
        (-(x**-2) - 2 ** (-x), 3, lambda: -mpmath.mpf(17) / 72),
    ],
)
def test_every_digit_is_right(expr, at, truth):
    assert_digits(evaluate(expr, digits=60, x=at), truth, 60)


def test_an_exact_zero_is_zero():
    assert evaluate(3 * x - y, x="0.1", y="0.3") == 0


def test_a_tie_under_long_powers_is_settled_without_carrying_them_out():
    point = {"x": "0." + "3" * 49 + "7", "y": "1e-6", "z": "0." + "3" * 49 + "7"}
    tie = sympy.Eq(x, sympy.Symbol("z"))
    assert evaluate(x**y - sympy.Symbol("z") ** y, **point) == 0
    value = evaluate(Piecewise((x**y + exp(log(x) / y) + x ** (-1 / y), tie)), **point)
    assert_digits(value, lambda: mpmath.mpf(point["x"]) ** -(10**6), 50)


@pytest.mark.parametrize(
    ("expr", "at"),
    [(log(x), -1), (1 / x, 0), (sqrt(x), -4), (Piecewise((1, x > 0)), -1), (x ** Rational(1, 3), -8)],
)
def test_an_undefined_value_raises(expr, at):
    with pytest.raises((ValueError, PrecisionError), match="undefined"):
        evaluate(expr, x=at)


def test_bad_calls_name_the_cause():
    with pytest.raises(ValueError, match="no value was given for y"):
        evaluate(x + y, x=1)
    with pytest.raises(ValueError, match="SymPy expression"):
        evaluate("__import__('os')")
    with pytest.raises(ValueError, match="Integral is not supported"):
        evaluate(sympy.Integral(1 / (x - 1) ** 2, (x, 0, 2)))
    with pytest.raises(ValueError, match="z must be positive"):
        evaluate(sympy.Symbol("z", positive=True), z=-1)


def test_threads_and_the_callers_precision_do_not_interfere():
    with mpmath.workdps(5), ThreadPoolExecutor(4) as pool:
        wanted = [20, 300, 7, 1000] * 5
        values = list(pool.map(lambda digits: lambdify([x], exp(x), digits)("1/3"), wanted))
        assert mpmath.mp.dps == 5
    for digits, value in zip(wanted, values, strict=True):
        assert_digits(value, lambda: mpmath.exp(mpmath.mpf(1) / 3), digits)


def test_inputs_of_ten_thousand_digits():
    assert_digits(evaluate(1 - x, digits=20, x="0." + "9" * 10_000), lambda: mpmath.mpf(10) ** -10_000, 20)


@pytest.mark.parametrize(
    "value", [0.9, "0.9", " 9/10", Fraction(9, 10), Decimal("0.9"), Rational(9, 10), sympy.Float(0.9)]
)
def test_nine_tenths_in_every_form(value):
    assert exact(value, "delta") == Fraction(9, 10)


@pytest.mark.parametrize(
    "value", [float("nan"), "inf", mpmath.inf, mpmath.nan, "1/0", "0,9", None, True, "1e999999999", x]
)
def test_what_is_no_number_is_refused_by_name(value):
    with pytest.raises(ValueError, match="delta must be a finite"):
        exact(value, "delta")


def test_a_range_error_gives_the_range():
    with pytest.raises(ValueError, match=r"lam2 must lie in \(1/3, 1\), not 0.25"):
        in_range(0.25, "lam2", Fraction(1, 3), 1)
    assert [shown(Fraction(text)) for text in ("-1e-40", "100", "0", "1/11")] == [
        "-1e-40",
        "100",
        "0",
        "1/11",
    ]


def test_powers_close_arbs_traps():
    assert integer_power(arb(0, 2), 2).contains(4)
    assert integer_power(arb(0, 2), 3).contains(-8)
    assert not power(arb("nan"), arb(0)).is_finite()
    assert not power(arb(-8), arb(1) / 3).is_finite()
    assert not power(arb(0), arb(-1)).is_finite()
    assert power(arb(0), arb(0)) == 1


@pytest.mark.parametrize(
    ("f", "low", "high", "root"),
    [
        (lambda z: z.exp() - 2, 0, 500, lambda: arb(2).log()),
        (lambda z: arb(10) ** -144 - z.expm1(), 0, 1, lambda: (arb(10) ** -144).log1p()),
        (lambda z: z**200 - 3, 1, 100, lambda: arb(3).root(200)),
        (lambda z: 3 * z - 1, -1, 1, lambda: arb(1) / 3),
    ],
)
def test_a_root_is_enclosed_tightly(f, low, high, root):
    with working_precision(300):
        found = enclose_root(f, arb(low), arb(high))
    with working_precision(900):
        assert found.contains(root())
    assert found.rel_accuracy_bits() > 280
