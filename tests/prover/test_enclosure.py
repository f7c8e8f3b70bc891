from fractions import Fraction
from random import Random

import pytest
from flint import arb

from numeric.balls import ball, working_precision
from proofs_check.prover.enclosure import Undefined, enclose, is_known, truth
from proofs_check.reading import read_expression, read_statement
from tests.prover import reference
from tests.prover.generators import random_term


def at(text, x="0"):
    return enclose(read_expression(text), {"x": x if isinstance(x, arb) else Fraction(x)})


@pytest.mark.parametrize(
    ("text", "x", "expected"),
    [
        ("0.7*0.1 + x", "1/3", "121/300"),
        ("x^(3/2)", "4/9", "8/27"),
        ("cbrt(x)", "-8", "-2"),
        ("x^x", "0", "1"),
        ("x^(-3)", "-2", "-1/8"),
        ("log(exp(x)) + max(x, -1/3, -e)", "0", "0"),
        ("sum(k^2, k, 1, x)", "4", "30"),
        ("sum(1/k, k, 1, x) + product(k, k, 1, x)", "0", "1"),
        ("binomial(x, 2) + binomial(2, 3) + factorial(3)", "1/2", "47/8"),
        ("cases(1/x, x > 0, 7)", "0", "7"),
        ("diff(x^3, x, 2)", "2", "12"),
        ("diff(sum(x^k, k, 1, 3), x)", "1", "6"),
        ("diff(x*abs(x), x)", "0", "0"),
        ("diff(max(x, 2*x), x)", "-1", "1"),
        ("integrate(t^2, t, 0, x)", "3", "9"),
    ],
)
def test_rational_values_are_exact(text, x, expected):
    value = at(text, x)
    assert isinstance(value, Fraction)
    assert value == Fraction(expected)


@pytest.mark.parametrize(
    ("text", "x"),
    [
        ("x/x", "0"),
        ("0*log(x)", "0"),
        ("sqrt(x)^2", "-1"),
        ("x^(1/3)", "-8"),
        ("x^(-1)", "0"),
        ("sum(k, k, 2, x)", "0"),
        ("sum(k, k, 1, x)", "5/2"),
        ("sum(2^(-k), k, x, oo)", "1/2"),
        ("factorial(x)", "-1"),
        ("cases(1, x > 0)", "0"),
        ("diff(log(x), x)", "-1"),
        ("diff(abs(x), x)", "0"),
        ("diff(max(x, 1 - x), x)", "1/2"),
        ("diff(cases(x, x < 1, x + 1), x)", "1"),
        ("diff(cbrt(x), x)", "0"),
        ("integrate(1/t^2, t, -1, x)", "1"),
    ],
)
def test_what_is_undefined_raises(text, x):
    with pytest.raises(Undefined):
        at(text, x)


@pytest.mark.parametrize(
    "text", ["1/x", "log(x)", "sqrt(x)", "(1/x)^0", "0*log(x)", "diff(abs(x), x)", "(-1)^x"]
)
def test_a_box_that_is_partly_undefined_is_unknown(text):
    assert not is_known(at(text, arb(0, 0.5)))


def test_a_tower_of_powers_is_not_worked_out_exactly():
    assert at("10^10^10 + x") > 10**100


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ("exp(1/2^22) <= 1 + 1/2^22 + 1/2^45", False),
        ("1/3 + 1/6 = 1/2 < e", True),
        ("sqrt(2)^2 = 2", None),
        ("sqrt(2)^2 < 2", None),
        ("e < oo", True),
        ("limit(1/t, t, 0+) = -oo", False),
        ("limit(1/t, t, 0+) = oo", True),
        ("limit(1/t, t, 0+) > 0", None),
        ("limit(1/t, t, 0+) = limit(2/t, t, 0+)", None),
    ],
)
def test_truth_is_none_unless_certain(claim, expected):
    with working_precision(128):
        assert truth(read_statement(claim).claim, {}) is expected


def test_a_box_encloses_the_values_that_mpmath_finds_in_it():
    rng, compared = Random(0), 0
    for _ in range(400):
        expr = read_expression(random_term(rng, 3))
        point = {name: rng.randint(-8, 16) / 4 for name in "xyn"}
        box = {name: arb(x + 2**-12, 2**-10) for name, x in point.items()}
        try:
            expected = reference.value(expr, {name: reference.mp.mpf(x) for name, x in point.items()})
        except reference.CannotTell:
            continue
        except reference.NoValue:
            expected = None
        try:
            value = enclose(expr, box)
        except Undefined:
            assert expected is None, expr
            continue
        if is_known(value):
            assert ball(value).overlaps(arb(str(expected))), expr
            compared += 1
    assert compared > 200
