import pytest
import sympy
from sympy.codegen.cfunctions import expm1, log1p

from proofs_check.notation import described, plain
from proofs_check.reading import ReadError, read_statement
from proofs_check.reading.from_sympy import from_sympy

x, y, k = sympy.symbols("x y k")
F = sympy.Function("F")


@pytest.mark.parametrize(
    ("expr", "reading"),
    [
        (-2 * x / (3 * y**2), "-2*x/(3*y^2)"),
        (1 / sympy.sqrt(x), "1/sqrt(x)"),
        (0.1 * x, "0.1*x"),
        (expm1(x), "-1 + exp(x)"),
        (log1p(x), "log(1 + x)"),
        (sympy.Sum(x**k, (k, 0, sympy.oo)), "sum(x^k, k, 0, oo)"),
        (sympy.Integral(x * y, (x, 0, y), (y, 0, 1)), "integrate(integrate(x*y, x, 0, y), y, 0, 1)"),
        (sympy.Limit(1 / x, x, 0), "limit(1/x, x, 0+)"),
        (sympy.Limit(1 / x, x, sympy.oo), "limit(1/x, x, oo)"),
        (F(2 * x).diff(x), "2*F'(2*x)"),
        (F(x, y).diff(y, 2), "F^(0,2)(x, y)"),
        (sympy.Derivative(x**2, x), "diff(x^2, x)"),
        (sympy.Piecewise((1, (x < 0) | (x > 1)), (x, True)), "cases(1, x > 1, 1, x < 0, x)"),
        (sympy.Symbol(r"\bar\lambda_1"), "lambdabar_1"),
        (sympy.Mul(x, 1 / x, evaluate=False), "x/x"),
    ],
    ids=str,
)
def test_translation(expr, reading):
    assert plain(from_sympy(expr)) == reading


def test_flags_become_assumptions_and_text_may_be_mixed_in():
    n = sympy.Symbol("n", integer=True, positive=True)
    statement = read_statement(F(x) * n > y, assume=["y < F(x)"], let=[sympy.Eq(y, 2 * x)])
    assert described(statement, "given").assumptions == ("n integer", "n > 0", "y < F(x)", "let y = 2*x")


@pytest.mark.parametrize(
    ("claim", "cause"),
    [
        (sympy.Eq(x, x), "evaluate=False"),
        (x == y, "evaluate=False"),
        (sympy.sin(x) > 0, "`sin` is not supported"),
        (sympy.Eq(sympy.Integral(x, x), 0), "`Integral`"),
        (x + 1, "not a relation"),
        (sympy.Eq(x, sympy.Symbol("x", positive=True)), "two different"),
        (sympy.Symbol("m", even=True) > 1, "`even`"),
        (sympy.Symbol("c", rational=True) > 1, "`rational`"),
        (sympy.Function("G", positive=True)(x) > 1, "`positive` of the function"),
        (3, "neither a text"),
    ],
    ids=str,
)
def test_refusals(claim, cause):
    with pytest.raises(ReadError, match=cause):
        read_statement(claim)
