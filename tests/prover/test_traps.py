"""Steps built to draw a wrong verdict.

The search for a counterexample runs first and would hide an unsound rule, so the false steps also go to
the proving side alone, with its sample points switched off.
"""

from pathlib import Path
from random import Random

import pytest

from proofs_check.prover import decide, witness
from proofs_check.prover.attempt import Attempt
from proofs_check.prover.samples import Samples
from proofs_check.reading import read_statement
from tests.prover.generators import random_statement
from tests.prover.test_soundness import CASES, SEED


def traps(truth):
    lines = Path(__file__).with_name("traps.txt").read_text().splitlines()
    rows = ([field.strip() for field in line.split("|")] for line in lines if not line.startswith("#"))
    return [pytest.param(fields, id=" | ".join(fields)) for kind, *fields in rows if kind == truth]


def statement_of(claim, assume="", let=""):
    return read_statement(claim, *(text.split(";") if text else [] for text in (assume, let)))


@pytest.fixture
def unpruned(monkeypatch):
    monkeypatch.setattr(Samples, "contradict", lambda *_: False)


@pytest.mark.parametrize("fields", traps("false"))
def test_a_false_step_has_no_proof(fields, unpruned):
    assert Attempt(statement_of(*fields).expanded()).prove(efforts=(1,)) is None


@pytest.mark.parametrize("fields", traps("true"))
def test_a_true_step_has_no_counterexample(fields):
    assert decide(statement_of(*fields), repair=False).verdict != "refuted"


def test_a_new_variable_does_not_take_the_name_of_an_integer(unpruned):
    attempt = Attempt(statement_of("sqrt(x) <= x", "x >= 0; t1 integer").expanded())
    assert attempt.prove(efforts=(1, 2)) is None


def test_a_random_step_with_a_counterexample_has_no_proof(unpruned):
    statements = (random_statement(Random(f"{SEED} trap {case}")).expanded() for case in range(CASES // 2))
    false = [statement for statement in statements if witness.find_counterexample(statement)]
    assert len(false) >= CASES // 12
    assert [statement for statement in false if Attempt(statement).prove(efforts=(1,))] == []
