"""What a verdict comes with, and the near misses that must never be proved."""

import os
import subprocess
import sys

import pytest

from proofs_check.prover import decide
from proofs_check.prover.attempt import Attempt
from proofs_check.reading import read_statement


def decided(claim, *assume):
    return decide(read_statement(claim, assume), repair=False)


def test_a_proof_has_an_argument_and_names_what_it_trusts():
    result = decided("log(1+g) > g/(1+g)", "g > 0")
    assert result.verdict == "proved"
    assert any("g = 0" in line for line in result.argument)
    assert {"FLINT", "the mean value theorem"} <= set(result.trusts)


@pytest.mark.parametrize(
    "assume",
    [
        ("x > 1", "x < 0"),
        ("x^2 + y^2 < 2*x*y",),
        ("exp(x) < x",),
        ("x integer", "0 < x < 1"),
        ("log(-x^2) = 1",),
    ],
)
def test_contradictory_assumptions_prove_nothing(assume):
    result = decided("x = x", *assume)
    assert (result.verdict, result.vacuous) == ("undecided", True)


def test_an_undecided_step_shows_what_is_open():
    result = decided("n^2 >= 0 and n^2 != 2*m^2", "n integer", "m integer", "m > 0")
    assert result.verdict == "undecided"
    assert [line.split(":")[0] for line in result.argument] == ["proved", "left open"]


def test_a_point_where_an_assumption_is_undefined_is_outside_the_domain():
    assert decided("x/x = 1", "y/x > 2").verdict == "proved"
    assert decided("sqrt(x)^2 = x", "log(x) < 5").verdict == "proved"


# Each is false or undefined somewhere, often at one point. The proof search runs here without the
# search for counterexamples, and without the samples that steer it, so that nothing can cover for it.
NEAR_MISSES = """
x/x = 1 |
0*log(x) = 0 | x >= 0
exp(log(x)) = x |
sqrt(x^2) = x |
sqrt(x*y) = sqrt(x)*sqrt(y) | x*y > 0
log(x^2) = 2*log(x) | x != 0
(x^2)^a = x^(2*a) | x != 0
(x^a)^b = x^(a*b) | x >= 0; a >= 0
0^n = 0 | n integer; n >= 0
x^n > 0 | x != 0; n integer
(-1)^n = 1 | n integer
cbrt(x^3) = abs(x) |
binomial(n, k) > 0 | n integer; k integer; n >= 0; k >= 0
diff(abs(x), x)^2 = 1 |
diff(max(x, 0), x) >= 0 |
diff(cases(x^2, x <= 1, 2*x), x) <= 2 |
diff(sqrt(abs(x)), x)*x >= 0 |
diff(x*abs(x), x, 2)^2 = 4 |
diff(sqrt(x), x) >= 0 | x >= 0
diff(cases(x, x > 0, 1 + x), x) = 1 |
cases(1, x > 0, 1, x < 0) = 1 |
x != 0 | diff(cbrt(x)^3, x) = 1
log(g + 1) != log(r + 1) | 0 < g <= r
p*(1 - p) < 1/4 | 0 < p < 1
p*q < 1 | 0 <= p <= 1; 0 <= q <= 1
p + q > 0 | 0 <= p <= 1; 0 <= q <= 1
a^2 + b^2 + c^2 > a*b + b*c + c*a | a > 0; b > 0; c > 0
a + b + c > 3 | a > 0; b > 0; c > 0; a*b*c = 1
a + b + c >= 3 | a > 0; b > 0; c > 0; a*b*c <= 1
a/sqrt(a^2+8*b*c) + b/sqrt(b^2+8*c*a) + c/sqrt(c^2+8*a*b) > 1 | a > 0; b > 0; c > 0
sqrt(x^2 + 1) <= -x | x < 0
exp(x) > 1 + x |
x*log(x) > -exp(-1) | x > 0
log(1 + x) < x | x >= 0
1/x + log(x^2) > -1 | x != 0
(1 + x)^r > 1 + r*x | x > 0; r >= 1
2^n >= n^2 | n integer; n >= 0
2^x >= 1 + x | x >= 0
x = 1 | x^2 = 1
a = w/c | c > 0; a*(w - c*a) = 0
F(x) >= F(0) | F function; x > 0; diff(F(x), x) > 0
x > 0 | x*y > 0
"""


@pytest.mark.parametrize("line", NEAR_MISSES.strip().splitlines())
def test_a_near_miss_is_not_proved(line, monkeypatch):
    monkeypatch.setattr("proofs_check.prover.samples.Samples.contradict", lambda *_: False)
    monkeypatch.setattr("proofs_check.prover.samples._POINTS", 3)
    claim, assume = line.split("|")
    statement = read_statement(claim, [text for text in assume.split(";") if text.strip()])
    assert Attempt(statement.expanded()).prove(efforts=(1,)) is None


SCRIPT = """
import sys
from proofs_check.prover import decide
from proofs_check.reading import read_statement
for claim in ("p*log(p/q) + (1-p)*log((1-p)/(1-q)) >= 2*(p-q)^2", "p*(1-q)/(1-p*q) < p", "p*q < p^2"):
    print(decide(read_statement(claim, ["0 < p < 1", "0 < q < 1"])))
assert not {"sympy", "z3"} & set(sys.modules)
"""


def test_results_repeat_across_hash_seeds_and_routine_steps_need_neither_sympy_nor_z3():
    outputs = {
        subprocess.check_output([sys.executable, "-c", SCRIPT], env={**os.environ, "PYTHONHASHSEED": seed})
        for seed in ("1", "2")
    }
    assert len(outputs) == 1
