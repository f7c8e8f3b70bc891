"""Steps with sums, products, integrals and limits, through the whole prover."""

from functools import partial
from pathlib import Path

import pytest

from proofs_check.prover import calculus, decide, search
from proofs_check.prover.facts import Facts
from proofs_check.reading import read_expression, read_statement
from proofs_check.statement import INFINITY, ZERO, number


def statement_of(claim, assume="", let=""):
    return read_statement(
        claim, *([item for item in text.split(";") if item.strip()] for text in (assume, let))
    )


def steps():
    lines = Path(__file__).with_name("steps.txt").read_text().splitlines()
    rows = ([field.strip() for field in line.split("|")] for line in lines if not line.startswith("#"))
    return [pytest.param(verdict, fields, id=fields[0]) for verdict, *fields in rows]


@pytest.mark.parametrize(("verdict", "fields"), steps())
def test_verdict(verdict, fields):
    assert decide(statement_of(*fields), repair=False).verdict == verdict


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("sum(delta^t, t, 0, T) = (1-delta^(T+1))/(1-delta)", "0 < delta <= 1; T integer; T >= 0"),
        ("sum(D*(1+g)^(t-1)/(1+r)^t, t, 1, oo) > 0", "0 < g <= r; D > 0"),
        ("sum((-1)^k*binomial(m,k), k, 0, m) = 0", "m integer; m >= 0"),
        ("sum(k, k, 1, n) = n*(n+1)/2", "n integer"),
        ("sum(k, k, 1, n) = n*(n+1)/2", "n >= 1"),
        ("sum(x(k), k, 1, oo) - sum(x(k), k, 1, oo) = 0", "x function"),
        ("sum(x(k), k, 1, n) >= 0", "x function; x(k) >= 0; n integer; n >= 1"),
        ("sum(1/k, k, 1, n) > 0", "n integer; n >= 0"),
        ("sum(x(k), k, 1, n+1) = 0", "x function; n integer; n >= 0; sum(x(k), k, 1, n) = 0"),
        ("product(1/x(k), k, 1, n)*product(x(k), k, 1, n) = 1", "x function; n integer; n >= 0"),
        ("integrate(1/(x-d)^2, x, 0, 1) = -1/(1-d) - 1/d", "d != 0; d != 1"),
        ("integrate(x/(1+x^2), x, -oo, oo) = 0", ""),
        ("integrate(exp(-x^2), x, 0, b) > 0", "b >= 0"),
        ("integrate(x/v, x, 0, v) = v/2", "v >= 0"),
        ("diff(sum(delta^t, t, 0, T), delta) = 0", "delta = 1; T integer; T >= 1"),
        ("diff(integrate(abs(x-m), x, 0, 1), m, 2) = 2", "0 <= m <= 1"),
        ("limit(1/(1+c*x), x, oo) = 0", "c >= 0"),
        ("limit(x, x, 0) > 0", "x > 0"),
        ("limit(sqrt(x), x, 0-) = 0", ""),
    ],
)
def test_a_false_step_is_not_proved_even_without_the_search_for_counterexamples(claim, assume):
    statement = statement_of(claim, assume).expanded()
    facts = Facts(statement.assumptions, statement.integers)
    assert calculus.establish(statement.claim, facts, partial(search.prove, efforts=(1,))) is None


def test_the_argument_names_the_rule_and_its_condition():
    result = decide(statement_of("sum(delta^t, t, 0, oo) = 1/(1-delta)", "0 < delta < 1"))
    assert "  by the geometric series, as -1 < delta < 1" in result.argument
    assert "the geometric series" in result.trusts


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("sum(t/3^t, t, 1, oo)", number(3) / 4),
        ("sum(t, t, 1, oo)", INFINITY),
        ("integrate(-1/x, x, 0, 1)", -INFINITY),
    ],
)
def test_value_at_a_point(text, value):
    assert calculus.at_point(read_expression(text)) in (value, Facts().simplify(value))


@pytest.mark.parametrize(
    "text", ["sum((-1)^k, k, 0, oo)", "sum((-2)^k, k, 0, oo)", "integrate(1/x, x, -1, 1)", "limit(1/x, x, 0)"]
)
def test_no_value_at_a_point(text):
    with pytest.raises(calculus.NoValue):
        calculus.at_point(read_expression(text))


@pytest.mark.parametrize(
    ("text", "value", "radius"),
    [
        ("integrate(exp(-x^2), x, 0, 1)", "0.7468241328124270", 1e-4),
        ("integrate(exp(-x)/(1+x), x, 0, oo)", "0.5963473623231941", 1e-3),
        ("sum(1/k^3, k, 1, oo)", "1.2020569031595943", 1e-3),
        ("product(1+1/2^k, k, 1, oo)", "2.3842310290313717", 1e-9),
    ],
)
def test_enclosure(text, value, radius):
    ball = calculus.enclose(read_expression(text))
    assert abs(float(ball.mid()) - float(value)) <= float(ball.rad()) + 1e-14 < radius


def test_a_limit_ignores_facts_about_its_own_variable():
    facts = Facts(statement_of("x = 0", "x > 1; a > 0").assumptions)
    assert calculus.limit(read_expression("x^a*log(x)"), "x", ZERO, "+", facts)[0] == ZERO
    assert calculus.limit(read_expression("x^b"), "x", INFINITY, None, facts) is None
