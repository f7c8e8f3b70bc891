import os
import subprocess
import sys
from fractions import Fraction

import pytest

from proofs_check.prover.witness import counterexample_near, find_counterexample, find_example
from proofs_check.prover.witness.recheck import Point, recheck
from proofs_check.reading import read_statement
from proofs_check.statement import number
from tests.prover.test_soundness import audit_refutation


def read(text):
    claim, _, assume = text.partition("|")
    return read_statement(claim, [part for part in assume.split(";") if part.strip()]).expanded()


def search(text):
    return find_counterexample(read(text)) or find_counterexample(read(text), deep=True)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("p*(1 - p) < 1/4 | 0 < p < 1", {"p": "1/2"}),
        ("x*log(x) > -1/e | x > 0", {"x": "exp(-1)"}),
        ("x + 2/x > 2*sqrt(2) | x > 0", {"x": "sqrt(2)"}),
        ("(x - 3*y)^2 + (y - 17/7)^2 > 0", {"x": "51/7", "y": "17/7"}),
        ("a + 2*b + 2*c < 3 | a^2 + b^2 + c^2 = 1", {"a": "1/3", "b": "2/3", "c": "2/3"}),
        ("delta > log(2) | delta >= log(2)", {"delta": "log(2)"}),
        ("p*(1 - p)^n < (n/(n + 1))^n/(n + 1) | 0 < p < 1; n integer; n = 11", {"n": "11", "p": "1/12"}),
        ("diff(max(x, 1/7)*x, x) > 0 | x > 0", {"x": "1/7"}),
        ("x < 7 | x*(x - 1)*(x - 7) = 0", {"x": "7"}),
    ],
)
def test_a_failure_at_one_point_is_found_exactly(text, values):
    assert search(text).values == values


@pytest.mark.parametrize(
    ("text", "root"),
    [
        ("(x^3 - x - 1)/(x^3 - x - 1) = 1", "1.32471795724474602596"),
        ("(exp(x) - 2 - x)^2 > 0 | x > 0", "1.14619322062058258523"),
        ("x^6 + 2*x^4 - 2*x^3 + x^2 - 2*x + 1 > 0", "0.68232780382801932736"),
        ("x > 0.567143290409783873 | x*exp(x) = 1", "0.56714329040978387299"),
    ],
)
def test_a_root_without_a_closed_form_is_enclosed(text, root):
    evidence = search(text)
    assert evidence.values["x"].startswith(f"[{root}")
    assert "Krawczyk's test" in evidence.trusts


@pytest.mark.parametrize(
    "text",
    [
        "(x - 0.123456)^2 + (y - 7.654321)^2 >= 10^(-20)",
        "delta/(1 - delta) < 10^9*(1 + delta) | 0 < delta < 1",
        "p*log(p/q) + (1 - p)*log((1 - p)/(1 - q)) >= 2.0001*(p - q)^2 | 0 < p < 1; 0 < q < 1",
        "a^2*b + b^2*c + c^2*a <= 0.148 | a > 0; b > 0; c > 0; a + b + c = 1",
        "(1 + 1/n)^n < 2.718 | n integer; n >= 1",
        "sum(1/k, k, 1, n) < 6 | n integer; n >= 1",
        "x > y | 0.999 < x*exp(y) < 1.001; 1.999 < y*exp(x) < 2.001",
        "x + y < 1 | x > 0; y > 0; exp(x) + x*y = 2; exp(y) + x^2*y = 2",
        "u'(a) > u'(b) | u function; 0 < a < b; u'(a) > 0; u'(b) > 0; u''(a) < 0; u''(b) < 0; u(a) < u(b)",
        "u''(x) < 0 | u function; r > 0; x > 0; u'(x) = exp(-r*x); u(exp(x)) = x*exp(x)",
        "sum(u(k), k, 1, n) = n*u(n) | u function; n integer; n >= 1",
        "F(G(x + 1)) = F(G(x)) | F function; G function",
        "diff((1 - 2*p)^n, n) < 1 | 0 < p < 1; p != 1/2; n >= 1",
        "diff(log(x), x) = 1/x | x != 0",
    ],
)
def test_a_counterexample_as_printed_is_confirmed_by_mpmath(text):
    assert audit_refutation(read(text), search(text).values)


def test_a_tiny_failure_is_found_and_its_size_shown():
    evidence = search("exp(x) - 1.7*x >= 1.7 - 1.7*log(1.7) + 10^(-144)")
    assert evidence.values == {"x": "log(1.7)"}
    assert evidence.argument[-1].endswith("a difference of -1.000e-144")


def test_both_sides_are_shown():
    assert search("1/n^2 < 2/(n + 1)^2 | n integer; n >= 2").sides == ("1/4", "2/9")
    assert search("sum(d^t, t, 0, oo) = 1/(1 - d) | 0 < d <= 1").sides == ("oo", "undefined")
    assert search("x/x = 1").sides == ("undefined", "1")


@pytest.mark.parametrize(
    "text",
    [
        "x*log(x) >= -1/e | x > 0",
        "exp(x) > 1 + x | x > 0",
        "x < 1 | x*exp(x) = 1",
        "diff(x*abs(x), x) = 2*abs(x)",
        "diff(sqrt(x^4), x) = 2*x",
        "F(x) = F(y) | F function; x = y",
        "x > 0 | log(x) < 1",
        "m > n | m integer; n integer; n > 0; m > 2^(2^n)",
        "x = 5 | x > 1; x < 0",
    ],
)
def test_a_true_statement_has_no_counterexample(text):
    assert search(text) is None


@pytest.mark.parametrize(
    "assumptions",
    [
        "0 < a < b < c < d < f < g < h < i < j < 1; a + b + c + d > 3.9",
        "0 < P < R < T; (T - R)/(T - P) <= delta < 1",
        "x > 10^30; x < 10^30 + 1",
        "x > 0; x^2 >= 2; x^2 <= 2",
        "(7*x - 1)^2 + (x*y - 13)^2 <= 0",
        "x^2 + y^2 <= 2; x + y >= 2",
        "n integer; n >= 2; 0.99 < d < 1; d^n < 1/1000 < d^(n - 1)",
        "0 < d < 1; g > 1; x > y > z > 0; exp(x) - 1 = d*y + g*(1 - exp(-x - y)); exp(y) - 1 = d*z + g*y*z",
        "x > 0; y > 0; z > 0; x*exp(x) + y*exp(y) = z*exp(z); x*y*z*exp(x*y*z) = 5",
        "u function; 0 < x < w; R > 1; u'(x) = R*u'(R*(w - x)) > 0; u''(x) < 0; u''(R*(w - x)) < 0",
    ],
)
def test_a_tight_domain_has_an_example(assumptions):
    statement = read(f"0 = 1 | {assumptions}")
    assert audit_refutation(statement, find_example(statement).values)


@pytest.mark.parametrize(
    "assumptions",
    ["x > 1; x < 1", "n integer; 2*n = 1", "x^2 = -10^(-100)", "x*exp(x) = 1; x = 0.5671432904097838729999"],
)
def test_an_empty_domain_has_no_example(assumptions):
    assert find_example(read(f"x = n | {assumptions}")) is None


def test_a_density_has_an_example():
    assumptions = "f function; a < b; integrate(f(x), x, a, b) = 1; m = integrate(x*f(x), x, a, b)"
    a, b, m = (Fraction(find_example(read(f"m > a | {assumptions}")).values[name]) for name in "abm")
    assert (b - a, m) == (1, (a + b) / 2)


def test_the_recheck_accepts_no_near_miss():
    double = read("x < 0 | (x - 1)^2 + 10^(-60) = 0")
    assert recheck(double, Point({}, {"x": Fraction(1)}, (0,))) is None
    assert recheck(read("n < 0 | n integer"), Point({"n": number(Fraction(1, 2))})) is None
    assert recheck(read("x < 0 | x > 1"), Point({"x": number(1)})) is None
    assert recheck(read("x > 0 | x > 1"), Point({"x": number(2)})).link is None


def test_a_model_is_rechecked_and_not_believed():
    statement = read("(x - 12345)^2 + (y - x/7)^2 > 1")
    assert counterexample_near(statement, {"x": Fraction(12345), "y": Fraction(12345, 7)}).sides[1] == "1"
    assert counterexample_near(statement, {"x": Fraction(1), "atom": Fraction(2)}) is None


def test_a_search_ignores_hash_order_and_imports_no_heavy_library():
    script = """if True:
        import sys
        from proofs_check.prover import decide
        from proofs_check.reading import read_statement
        result = decide(read_statement("a*b + c*d = a*c - b*d", ["a + b + c > d", "a*d = b^2"]))
        print(result.counterexample, result.hint, sorted({"sympy", "z3", "numpy"} & sys.modules.keys()))
    """
    outputs = {
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "123"
    }
    assert len(outputs) == 1
    assert outputs.pop().strip().endswith(b"[]")
