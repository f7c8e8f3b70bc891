"""The sample of steps from economic theory, and the inputs that other tools get wrong."""

import json

import pytest

from proofs_check import prove
from proofs_check.prover import decide
from proofs_check.reading import read_statement
from tests.prover.generators import DATA, STEPS

TRAPS = [json.loads(line) for line in (DATA / "traps.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("step", STEPS, ids=lambda step: step["id"])
def test_a_step_gets_the_right_verdict_in_both_notations(step):
    texts = (step["claim"], f"${step['latex']}$")
    for statement in dict.fromkeys(read_statement(text, step["assume"], step["let"]) for text in texts):
        assert decide(statement, repair=False).verdict == ("proved" if step["truth"] else "refuted")


@pytest.mark.parametrize("trap", TRAPS, ids=lambda trap: trap["id"])
def test_a_trap_gets_an_allowed_outcome(trap):
    try:
        outcome = prove(trap["claim"], trap["assume"]).verdict
    except ValueError:
        outcome = "error"
    assert outcome in trap["allowed"]
