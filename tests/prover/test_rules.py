"""True steps that need the search. All of harder-steps.jsonl runs in `tests.benchmarks.harder_steps`."""

import json
from pathlib import Path

import pytest

from proofs_check.prover import decide
from proofs_check.prover.attempt import Attempt
from proofs_check.reading import read_statement

LINES = (Path(__file__).parents[1] / "data" / "harder-steps.jsonl").read_text().splitlines()
HARDER_STEPS = [json.loads(line) for line in LINES]
POSITIVE = "a > 0; b > 0; c > 0"


@pytest.mark.parametrize("step", [s for s in HARDER_STEPS if s["quick"]][::2], ids=lambda step: step["claim"])
def test_a_quick_step_is_proved(step):
    assert decide(read_statement(step["claim"], step["assume"], step["let"])).verdict == "proved"


@pytest.mark.parametrize(
    ("claim", "assume", "trusted"),
    [
        ("a/sqrt(a^2+8*b*c) + b/sqrt(b^2+8*c*a) + c/sqrt(c^2+8*a*b) >= 1", POSITIVE, "Hölder's inequality"),
        ("a*b + b*c + c*a - a*b*c <= 2", f"{POSITIVE}; a^2 + b^2 + c^2 + a*b*c = 4", "z3"),
        ("log(p)*log(1-p) <= log(2)^2", "0 < p < 1", "Taylor's theorem"),
        ("exp(x*y) + exp(-x)*log(2 + y) > 0.75", "0 <= x <= 1; -1/2 <= y <= 1/2", "Arb"),
        ("factorial(n) > (n/e)^n", "n integer; n >= 1", "induction"),
        ("3^n >= n^3", "n integer; n >= 1", "FLINT"),
        ("x^y + y^x > 1", "x > 0; y > 0", "the mean value theorem"),
        ("z < 2*(R - 1)/R", "R > 1; 0 < z < 1; 1 - z = exp(-R*z)", "the mean value theorem"),
    ],
)
def test_the_later_passes_prove(claim, assume, trusted):
    proof = Attempt(read_statement(claim, assume.split(";")).expanded()).prove(efforts=(1, 2, 3))
    assert trusted in proof.trusted
    assert proof.argument
