"""Rules that take a goal apart. Each false twin goes to the search alone, with no samples to warn it."""

import pytest

from proofs_check.prover.attempt import Attempt
from proofs_check.prover.rules.termwise import by_holder
from proofs_check.prover.samples import Samples
from proofs_check.prover.search import RULES
from proofs_check.reading import read_statement

ABC, XYZ = "a > 0; b > 0; c > 0", "x > 0; y > 0; z > 0"
BUDGETS = f"{ABC}; {XYZ}; a + b + c = 3; x + y + z = 3"
ROOTS = "sqrt(a^2 + 5*a*b + b^2) + sqrt(b^2 + 5*b*c + c^2) + sqrt(c^2 + 5*c*a + a^2)"
SHARES = "sqrt(a/(a + b)) + sqrt(b/(b + c)) + sqrt(c/(c + a))"


def search(claim, assume):
    return Attempt(read_statement(claim, assume.split(";")).expanded()).prove(efforts=(1, 2))


@pytest.mark.parametrize(
    ("claim", "assume", "method"),
    [
        (f"{ROOTS} >= sqrt(21*(a*b + b*c + c*a))", ABC, "squaring three times"),
        (f"{SHARES} <= 3/sqrt(2)", ABC, "squaring three times"),
        ("(4/a + 1/b + 9/c)*(4/x + 1/y + 9/z) >= 144", BUDGETS, "separate bounds"),
        ("4/a + 1/b + 9/c + 1/x + 1/y + 4/z >= 52/3", BUDGETS, "separate bounds"),
        ("(-1)^(n*(n + 1)) = 1", "n integer", "parity"),
        ("1/(1 - d) < oo", "0 < d < 1", "definedness"),
        ("-oo < log(d)", "0 < d < 1", "definedness"),
    ],
)
def test_a_true_step_is_proved(claim, assume, method, monkeypatch):
    others = tuple(rule for rule in RULES if rule.apply is not by_holder)  # it takes some of the roots first
    monkeypatch.setattr("proofs_check.prover.search.RULES", others)
    proof = search(claim, assume)
    assert proof.method == method
    assert proof.argument


def test_high_powers_are_compared_by_their_logarithms():
    assert "monotonicity of log" in search("(1 + r)^360 > (1 + g)^120", "0 < g < r").trusted


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        (f"{ROOTS} > sqrt(21*(a*b + b*c + c*a))", ABC),
        (f"{SHARES} < 3/sqrt(2)", ABC),
        ("sqrt(a + 9) + sqrt(b + 9) + sqrt(c + 9) <= sqrt(2)", ABC),
        ("(4/a + 1/b + 9/c)*(4/x + 1/y + 9/z) > 144", BUDGETS),
        ("4/a + 1/b + 9/c + 1/x + 1/y + 4/z > 52/3", BUDGETS),
        ("(a + b)*(x + y) <= 4", "a <= 1; b <= 1; x <= 1; y <= 1"),
        ("(1 + r)^120 > (1 + g)^360", "0 < g < r"),
        ("r^361 > g^120", "r < -2; 1 < g < 2"),
        ("(-1)^(n*(n + 2)) = 1", "n integer"),
        ("1/(1 - d) < oo", "0 < d <= 1"),
        ("1/(1 - d) >= oo", "0 < d < 1"),
        ("-oo = log(d)", "0 < d < 1"),
    ],
)
def test_a_false_step_is_not(claim, assume, monkeypatch):
    monkeypatch.setattr(Samples, "contradict", lambda *_: False)
    assert search(claim, assume) is None
