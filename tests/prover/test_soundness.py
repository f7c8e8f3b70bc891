"""No verdict may be wrong. SOUNDNESS_CASES and SOUNDNESS_SEED scale and vary the run."""

import os
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from random import Random

import pytest

from proofs_check.prover import decide
from proofs_check.reading import read_expression, read_statement
from proofs_check.statement import Definition, Op, Statement, node
from tests.prover.generators import mutated_step, random_statement
from tests.prover.reference import CannotTell, NoValue, holds, is_rough, mp, value

CASES = int(os.environ.get("SOUNDNESS_CASES", "80"))
SEED = int(os.environ.get("SOUNDNESS_SEED", "0"))
POINTS, ROUGH_POINTS = 20, 2
LANDMARKS = [
    Fraction(text) for text in ("0", "0", "1", "1", "-1", "1/2", "1/2", "2", "-1/2", "-2", "3", "1/3")
]


def coordinate(rng, integer):
    if integer:
        return mp.mpf(rng.choice((-2, -1, 0, 0, 1, 1, 2, 2, 3, 4, 7)))
    kind = rng.random()
    if kind < 0.45:
        landmark = rng.choice(LANDMARKS)
        return mp.mpf(landmark.numerator) / landmark.denominator
    return mp.mpf(rng.random() if kind < 0.75 else rng.choice((1, 1, -1)) * 10 ** rng.uniform(-2, 1.3))


def meets(relations, point, **tolerance):
    try:
        return holds(node(Op.AND, *relations), point, **tolerance)
    except NoValue:
        return False


def solve(equation, name, point):
    def residual(x):
        left, right = (value(side, {**point, name: x}) for side in equation.args)
        return left - right

    with suppress(NoValue, CannotTell, ValueError, ZeroDivisionError):
        root = mp.findroot(residual, (point[name] + 0.01, point[name] + 0.02), maxsteps=15)
        point[name] = mp.chop(root, 1e-100)


def random_point(statement, names, start, rng):
    """A point that meets the assumptions, mended one coordinate at a time."""
    point = {
        name: coordinate(rng, name in statement.integers) if start is None else mp.mpf(start)
        for name in names
    }
    for _ in range(40):
        broken = next((link for link in statement.assumptions if not meets([link], point)), None)
        if broken is None:
            return point
        for name in rng.sample(sorted(broken.free), min(len(broken.free), rng.choice((1, 2)))):
            point[name] = coordinate(rng, name in statement.integers)
        if broken.op is Op.EQ and (reals := sorted(broken.free - statement.integers)) and rng.random() < 0.4:
            solve(broken, rng.choice(reals), point)
    raise CannotTell


def with_random_functions(statement, rng):
    whole = node(Op.AND, statement.claim, *statement.assumptions)
    definitions = [
        Definition(
            name, ("z",), read_expression(" + ".join(f"({rng.randint(-4, 4)}/4)*z^{k}" for k in range(4)))
        )
        for name in sorted({part.function.name for part in whole.walk() if part.op is Op.CALL})
    ]
    return Statement(
        statement.claim, statement.assumptions, statement.integers, tuple(definitions)
    ).expanded()


def audit_proof(statement, rng):
    """How many points confirm the claim. It fails if one contradicts it."""
    names = sorted(node(Op.AND, statement.claim, *statement.assumptions).free)
    confirmed = 0
    for start in [0, 1, *[None] * (ROUGH_POINTS if is_rough(statement.claim) else POINTS)]:
        concrete = with_random_functions(statement, rng)
        try:
            point = random_point(concrete, names, start, rng)
            assert meets([concrete.claim], point), f"proved, but false at {point}"
        except CannotTell:
            continue
        confirmed += 1
    return confirmed


def audit_refutation(statement, counterexample):
    """Whether the counterexample, as printed, could be confirmed. It fails if it is none."""
    definitions = tuple(
        Definition(name.removesuffix("(z)"), ("z",), read_expression(text))
        for name, text in counterexample.items()
        if name.endswith("(z)")
    )
    concrete = Statement(statement.claim, statement.assumptions, definitions=definitions).expanded()
    numbers = {name: text for name, text in counterexample.items() if "(" not in name}
    try:
        point = {name: parsed(text) for name, text in numbers.items()}
        if any("+/-" in text for text in numbers.values()):  # known to 25 digits only
            return meets(concrete.assumptions, point, tie=1e-18) and not meets(
                [concrete.claim], point, tie=1e-18
            )
        assert all(mp.isint(point[name]) for name in statement.integers & point.keys())
        assert meets(concrete.assumptions, point), f"refuted outside the assumptions, at {counterexample}"
        if is_rough(concrete.claim):  # the failure may be too small to see
            return not meets([concrete.claim], point)
        assert not meets([concrete.claim], point), f"refuted, but true at {counterexample}"
    except CannotTell:
        return False
    return True


def parsed(text):
    return mp.mpf(text.strip("[").split()[0]) if "+/-" in text else value(read_expression(text), {})


def audit(statement, rng):
    result = decide(statement, repair=False)
    try:
        if result.verdict == "proved":
            return "proved" if audit_proof(statement, rng) else "unconfirmed"
        if result.verdict == "refuted":
            return "refuted" if audit_refutation(statement, result.counterexample) else "unconfirmed"
    except AssertionError as error:
        error.add_note(f"{result.statement}  given  {'; '.join(result.assumptions)}")
        raise
    return "undecided"


@pytest.mark.parametrize("generate", [random_statement, mutated_step])
def test_no_verdict_is_contradicted_by_mpmath(generate):
    outcomes = Counter()
    for case in range(CASES):
        rng = Random(f"{SEED} {case}")
        outcomes[audit(generate(rng), rng)] += 1
    assert min(outcomes["proved"], outcomes["refuted"]) >= CASES // 12, outcomes


@pytest.mark.parametrize("claim", ["x/x = 1", "sqrt(x^2) = x", "x^2 > 0", "diff(abs(x), x)^2 = 1"])
def test_a_wrong_proof_would_be_noticed(claim):
    with pytest.raises(AssertionError, match="proved, but false"):
        audit_proof(read_statement(claim), Random(0))


@pytest.mark.parametrize("counterexample", [{"x": "2"}, {"x": "-1/2"}])
def test_a_wrong_refutation_would_be_noticed(counterexample):
    with pytest.raises(AssertionError, match="refuted"):
        audit_refutation(read_statement("x^3 >= x^2", ["x > 0"]), counterexample)
