from textwrap import dedent

import pytest

from proofs_check import verify

HEADER = """
from fractions import Fraction
import sympy
from numeric import evaluate
from proofs_check.claims import Case, Erratum, Paper, agrees, holds, observed

x = sympy.Symbol("x")

class Unit(Case):
    def __post_init__(self):
        if not 0 < self.point["x"] < 1:
            raise ValueError("x must lie in (0, 1)")

    def value(self, expr):
        return evaluate(expr, self.digits, **self.point)

PAPER = Paper(
    "toy", "A toy", assume=["0 < x < 1", "z > 7"], let={"square": lambda: x**2, "gap": "x - square"},
    parameters=["x"], sample=lambda random, index: {"x": Fraction(random.randint(1, 999), 1000)}, case=Unit,
)
"""


@pytest.fixture
def run(tmp_path):
    def run(claims, *ids, **settings):
        file = tmp_path / "toy.py"
        file.write_text(HEADER + dedent(claims))
        report = verify(*ids, claims=[file], **{"points": 4, "in_process": True, **settings})
        return report, {result.id.removeprefix("toy."): result for result in report.results}

    return run


def check(condition, options=""):
    return f'@PAPER.check("c", "Title", "Statement"{options})\ndef _(case):\n    yield {condition}\n'


def test_a_step_takes_only_the_definitions_and_assumptions_that_it_needs(run):
    report, results = run('PAPER.step("s", "Title", "gap > 0")', in_process=False)
    assert (results["s"].verdict, report.exit_status) == ("proved", 0)
    assert "let square = x^2" in results["s"].assumptions
    assert not any("z" in line for line in results["s"].assumptions)


@pytest.mark.parametrize(
    ("condition", "verdict", "status"),
    [
        ('holds("y = exp(x)", y=case.value(sympy.exp(x)))', "checked", 0),
        ('holds("y = exp(x) + 10^(-49)", y=case.value(sympy.exp(x)))', "refuted", 1),
        ('holds("y < exp(x) + 10^(-300)", y=case.value(sympy.exp(x)))', "checked", 0),
        ('holds("y < exp(x)", y=case.value(sympy.exp(x)))', "undecided", 3),
        ('holds("1/(x - x) = 1")', "refuted", 1),
        ('holds("y = x", y=0.5)', "undecided", 3),
        ('holds("y = x")', "undecided", 3),
        ('observed("x is large", case.point["x"] > 2)', "refuted", 1),
        ('agrees("x", case.point["x"], float(case.point["x"]), 1e-12)', "checked", 0),
        ('agrees("x", case.point["x"], 2.0, 1e-12)', "undecided", 3),
        ('agrees("x", case.point["x"], float("nan"), 1e-12)', "undecided", 3),
        ("from ()", "undecided", 3),
    ],
)
def test_a_check_gets_the_verdict_that_its_evidence_bears(run, condition, verdict, status):
    report, results = run(check(condition))
    assert (results["c"].verdict, report.exit_status) == (verdict, status)


def test_a_rule_proves_only_from_proved_steps(run):
    claim = check('holds("gap > 0")', ', steps=["s"], rule="It is the step."')
    assert run(claim + 'PAPER.step("s", "Title", "gap > 0")', "toy.c")[1]["c"].verdict == "proved"
    report, results = run(claim + 'PAPER.step("s", "Title", "gap > 1")', "toy.c")
    assert (list(results), results["c"].verdict, report.exit_status) == (["c"], "checked", 3)


def test_a_known_error_is_no_surprise_even_where_it_happens_to_hold(run):
    claims = (
        check('holds("x < 1/2")', ', erratum=Erratum("Too small."), witness={"x": "3/4"}')
        + 'PAPER.step("s", "Title", "x < 1/2", erratum=Erratum("Too small."))\n'
        + 'PAPER.whole("w", "Title", "Both", ["c", "s"])'
    )
    for at, verdicts in [
        ({}, ["refuted"] * 3),
        ({"x": 0.9}, ["refuted"] * 3),
        ({"x": 0.1}, ["checked", "proved", "checked"]),
    ]:
        report, _ = run(claims, at=at)
        assert ([result.verdict for result in report.results], report.exit_status) == (verdicts, 0)
    assert run(claims)[1]["w"].counterexample == {"x": "0.75"}


def test_the_rule_behind_a_counterexample_proves_nothing_where_the_error_does_not_show(run):
    options = ', steps=["s"], rule="So it fails.", erratum=Erratum("Too small."), witness={"x": "3/4"}'
    claims = check('holds("x < 1/2")', options) + 'PAPER.step("s", "Title", "gap > 0")'
    assert [run(claims, at=at)[1]["c"].verdict for at in ({}, {"x": 0.1})] == ["refuted", "checked"]


def test_an_error_on_record_that_holds_is_a_surprise(run):
    assert run('PAPER.step("s", "Title", "x < 2", erratum=Erratum("Not so."))')[0].exit_status == 3


def test_a_rare_regime_gets_more_draws_and_may_not_apply_at_a_users_point(run):
    claim = check('holds("x > 9/10")', ', where=lambda case: case.point["x"] > 0.9')
    assert run(claim, points=1)[1]["c"].verdict == "checked"
    report, results = run(claim, at={"x": "0.5"})
    assert (results["c"].verdict, report.exit_status) == ("undecided", 0)


@pytest.mark.parametrize(
    ("claims", "ids", "settings", "message"),
    [
        ("", [], {"at": {"x": 2}}, r"x must lie in \(0, 1\)"),
        ("", [], {"at": {"y": 2}}, "y is no parameter"),
        ("", [], {"points": 0}, "points must be"),
        ("", ["toy.t"], {}, "the nearest are toy.s"),
        ("", ["other"], {}, "an id starts with hz, dks"),
        ('PAPER.whole("w", "T", "S", ["w"])', [], {}, "is circular"),
        ('PAPER.whole("w", "T", "S", ["gone"])', [], {}, "toy.gone, which is no claim"),
        ("1/0", [], {}, r"toy.py:\d+: ZeroDivisionError"),
    ],
)
def test_a_bad_call_names_its_cause(run, claims, ids, settings, message):
    with pytest.raises(ValueError, match=message):
        run(f'PAPER.step("s", "Title", "x > 0")\n{claims}', *ids, **settings)
