import pytest

from proofs_check.prover import decide
from proofs_check.prover.repairs import mend, needs, suggest
from proofs_check.reading import read_statement


def read(text):
    claim, assume, *let = (*text.split("|"), "")
    return read_statement(
        claim, [part for part in assume.split(";") if part.strip()], list(filter(None, let))
    )


@pytest.mark.parametrize(
    ("text", "change"),
    [
        ("(a - b)^2 = a^2 + 2*a*b + b^2", "change the sign of 2*a*b"),
        ("(a + b)^3 = a^3 + 3*a^2*b + 2*a*b^2 + b^3", "replace 2 by 3"),
        ("integrate((w - R)/b, w, R, b) = (b - R)^2/b | 0 < R < b", "replace b by 2*b"),
        ("diff(x^n, x) = n*x^n | x > 0", "replace n by n - 1"),
        ("(x*y)^r = x^r*y | x > 0; y > 0", "replace y by y^r"),
        ("log(p/q) + log(q/r) = log(p/q) | p > 0; q > 0; r > 0", "replace q by r"),
        ("(x + y)*(x - y) = x^2 - y^2 + x*y", "drop the term x*y"),
        ("sum(k^2, k, 1, n - 1) = n*(n + 1)*(2*n + 1)/6 | n integer; n >= 1", "replace n - 1 by n"),
        ("c - max(b, c) = max(c - b, 0)", "replace max(c - b, 0) by min(c - b, 0)"),
        ("u'(t) + u(t) = s | s > 0; f > 0 | u(t) = f + C*exp(-t)", "replace s by f"),
        (
            "u'(t) = s*(1 - u(t)) - f*u(t) | s > 0; f > 0 | u(t) = f/(s + f) + exp(-(s + f)*t)",
            "replace f by s",
        ),
        ("V/n - x = V/n^3 | x > 0; n >= 2; V*(n - 1)*x/(n*x)^2 = 1", "replace 3 by 2"),
        ("diff(q*P(q), q) = P(q) - q*P'(q) | P function", "change the sign of q*P'(q)"),
        ("0 < x*y < (x^2 + y^2)/2 | x > 0; y > 0", "replace < by <="),
        ("diff(1/(1 + r*s^2), s) > 0 | r > 0; s > 0", "replace > by <"),
        ("(a + b)^2 <= a^2 + b^2 | a > 0; b > 0", "replace <= by >="),
        ("mu*s/((mu + 1)*g - s) < 1 | mu > 0; s > 0; g > 0; (mu + 1)*g != s", "assume g > s"),
        ("(a + b + c)^2 <= 7/3*(a^2 + b^2 + c^2) | a > 0; b > 0; c > 0", "replace 7/3 by 3"),
        ("sqrt(mu^2*t^2) = mu*t | t > 0", "assume mu >= 0"),
        ("(1 - d^2)/(1 - d) = 1 + d", "assume d != 1"),
        ("limit(exp((g - r)*t), t, oo) = 0 | 0 < g <= r", "assume g < r"),
        ("sum(2, k, 1, T) = 2*T | T >= 1", "assume T integer"),
        ("diff(v - (1 - F(v))/F'(v), v) > 0 | F function; 0 < F(v) < 1; F'(v) > 0", "assume F''(v) >= 0"),
    ],
)
def test_a_refuted_step_is_offered_its_repair(text, change):
    assert decide(read(text)).hint.partition(":")[0] == change


def test_an_edit_shows_the_formula_as_it_was_written():
    hint = decide(read("1/q = 1/p - 1 | 0 < p < 1 | q = p/(1 + p)")).hint
    assert hint == "change the sign of 1: 1/q = 1/p + 1"


def test_only_a_proved_repair_is_offered():
    assert suggest(read("(a - b)^2 = a^2 + 2*a*b + b^2"), None, lambda statement: False) is None
    assert decide(read("exp(x)*log(1 + y^2) = x^7 + 5*y*x")).hint is None


@pytest.mark.parametrize(
    ("text", "mended"),
    [
        ("a - (2*a - c_1 - c_2)/3 = (a + c_1 - c_2)/3", "a - (2*a - c_1 - c_2)/3 = (a + c_1 + c_2)/3"),
        (
            "b/2*(n*a/(b*(n + 1)))^2 = n^2*a^2/(2*b*(n + 1))",
            "b/2*(n*a/(b*(n + 1)))^2 = n^2*a^2/(2*b*(n + 1)^2)",
        ),
        (
            "3*(a - c)/8*3*(a - c)/(8*b) = 3*(a - c)^2/(64*b)",
            "3*(a - c)/8*3*(a - c)/(8*b) = 9*(a - c)^2/(64*b)",
        ),
        ("log(x^a*y) = a*log(x) - log(y)", "log(x^a*y) = a*log(x) + log(y)"),
    ],
)
def test_a_slip_is_mended_without_assumptions(text, mended):
    repair = mend(read(text))
    assert repair.statement == read(mended)
    assert repair.refutation.verdict == "refuted"
    assert "undefined" not in repair.refutation.sides


def test_a_tie_by_accident_hides_no_slip():
    cutoff = "mu*s/((mu + N)*(g - s) + mu*s) = r*s/((r + N*lambda)*g - lambda*s) | | mu = r/lambda"
    assert mend(read(cutoff)).refutation.hint.startswith("replace lambda by N*lambda")


@pytest.mark.parametrize(
    "text",
    [
        "x = y",
        "x + y = 2*x",
        "a - c - 2*b*q = 0",
        "diff((a - b*q - c)*q, q) = 0",
        "diff(a*q - b*q^2, q) = c",
        "p*x + q*x = x",
        "(p + q)*x = x",
        "a - b*(q_1 + q_2) = a - 2*b*q_1",
        "lambda*p*(g - s) = r*(s - p*g)",
        "a*x/(1 + r) = a*x",
        "x^a*y^b = x^a*y^(1 - a)",
        "m*x + (1 - m)*x^2 = x",
        "abs(a - b) + b = a",
        "sqrt(x^2*y^2) = x*y",
        "(a + b)*c < a*c",
    ],
)
def test_a_premise_or_a_conditional_truth_is_not_mended(text):
    assert mend(read(text)) is None


@pytest.mark.parametrize(
    ("text", "conditions"),
    [
        ("(a + b)^2 = a^2 + 2*a*b + b^2", ()),
        ("a*b/(b*(n + 1)) = a/(n + 1)", ("b != 0", "n + 1 != 0")),
        ("log(x*y) = log(x) + log(y)", ("x > 0", "y > 0")),
        ("sqrt(x^2*y^2) = x*abs(y)", ("x > 0",)),
        ("a + b > a", ("b > 0",)),
        ("a + b = a", None),
        ("log(-x^2) = 1", None),
    ],
)
def test_needs_lists_no_condition_to_spare(text, conditions):
    assert needs(read(text)) == conditions
