"""The normal form, signs at a glance, and derivatives."""

from fractions import Fraction

import pytest

from numeric.balls import ball, working_precision
from proofs_check.prover.derivatives import derivative
from proofs_check.prover.enclosure import enclose
from proofs_check.prover.facts import Facts
from proofs_check.prover.proof import Budget, OutOfSteps
from proofs_check.reading import read_expression, read_statement

FACTS = Facts(read_statement("0 = 0", ["0 < p < 1", "0 < x < y", "z < 0", "0 <= w <= 1"]).assumptions)
POINT = {
    "p": Fraction(2, 7),
    "x": Fraction(3, 5),
    "y": Fraction(9, 4),
    "z": Fraction(-7, 3),
    "w": Fraction(1, 3),
}
EXPRESSIONS = [
    "exp(x/2)*exp(x/3) - exp(x + log(y))",
    "((1-p)/p)^(x/y)*p^(1 + x/y)",
    "log(z^2*(y - x)/(1 - p)) - log(12)",
    "sqrt(8*z^2*x)/(1 + sqrt(x))",
    "cbrt(z*x^4) + abs(z - x)*max(x, y, z)",
    "x^(1/(1-p))/x^(p/(1-p)) + 2^(1/log(2))",
    "(x^y)^(1/2)*sqrt(w*y^3)",
]


@pytest.mark.parametrize("text", EXPRESSIONS)
def test_simplifying_keeps_the_value(text):
    expr = read_expression(text)
    with working_precision(200):
        assert abs(ball(enclose(expr - FACTS.simplify(expr), POINT))) < 1e-40


@pytest.mark.parametrize("text", EXPRESSIONS)
def test_a_derivative_matches_the_difference_quotient(text):
    expr, step = read_expression(text), Fraction(1, 10**30)
    with working_precision(400):
        rise = ball(enclose(expr, {**POINT, "x": POINT["x"] + step})) - ball(enclose(expr, POINT))
        assert abs(rise / ball(step) - ball(enclose(derivative(expr, "x"), POINT))) < 1e-25


@pytest.mark.parametrize(
    ("text", "sign"),
    [
        ("1 - p*w", 1),
        ("1 - w", None),
        ("x/y - 1", -1),
        ("exp(z*y) - exp(z*x)", -1),
        ("p^x - 1", -1),
        ("log(y) - log(x)", 1),
        ("log(y)", None),
        ("exp(x)*exp(-x) - 1", 0),
        ("sqrt(2) - 1.4142135623730950488", 1),
    ],
)
def test_a_sign_at_a_glance(text, sign):
    assert FACTS.sign(read_expression(text)) == sign


def test_smoothness_asks_for_more_than_being_defined():
    root = read_expression("sqrt(w)")
    assert FACTS.defined(root)
    assert not FACTS.defined(root, smooth_in={"w"})


def test_a_share_of_the_budget_ends_its_block_alone():
    budget = Budget(10)
    with budget.at_most(3):
        while True:
            budget.spend()
    assert budget.left == 7
    with pytest.raises(OutOfSteps), budget.at_most(100):
        budget.spend(8)
