"""Seeded statements that lie near the line between true and false."""

import json
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

from proofs_check.reading import read_statement
from proofs_check.statement import BINDERS, RELATIONS, Expr, Op, node, number, variable

DATA = Path(__file__).parent.parent / "data"
STEPS = [json.loads(line) for line in (DATA / "steps.jsonl").read_text().splitlines()]

RANGES = [
    "{} > 0",
    "{} > 0",
    "{} >= 0",
    "0 < {} < 1",
    "0 <= {} <= 1",
    "{} > 1",
    "{} >= 1",
    "{} < 0",
    "{} != 0",
]
RANGES += ["{} > -1", "-1 < {} < 1", "{} real", "0 < {} <= 2"]
COUPLINGS = [
    "x < y",
    "x <= y",
    "x + y = 1",
    "x*y = 1",
    "x*y > 0",
    "x != y",
    "x + y < 1",
    "y = x^2",
    "x^2 = y^2",
]
COUNTS = ["n >= 0", "n >= 1", "n >= 2", "n != 0"]

# Each holds for some values of A, B and C, and most fail for others.
LAWS = """
    sqrt(A^2) = A; sqrt(A^2) = abs(A); sqrt(A*B) = sqrt(A)*sqrt(B); sqrt(A)^2 = A; cbrt(A^3) = A
    log(A*B) = log(A) + log(B); log(A^2) = 2*log(A); log(A^B) = B*log(A); exp(log(A)) = A; log(exp(A)) = A
    (A^B)^C = A^(B*C); (A*B)^C = A^C*B^C; A^B*A^C = A^(B + C); (A^2)^(1/2) = A; A^n*A = A^(n + 1)
    A^(n - 1)*A = A^n; (A^n)^2 = A^(2*n); (-A)^(2*n) = A^(2*n); A^n >= 0; A^0 = 1; (A/B)^n = A^n/B^n
    A/A = 1; A*B/B = A; 1/(1/A) = A; (A^2 - B^2)/(A - B) = A + B; A/B + C = (A + B*C)/B; 0*log(A) = 0
    abs(A*B) = abs(A)*B; max(A, B) + min(A, B) = A + B; max(A*C, B*C) = C*max(A, B)
    abs(A + B) <= abs(A) + abs(B); exp(A) >= 1 + A; log(A) <= A - 1; log(1 + A) >= A/(1 + A)
    exp(A) >= 1 + A + A^2/2; exp(-A) <= 1/(1 + A); A^2 + B^2 >= 2*A*B; A + B >= 2*sqrt(A*B); A + 1/A >= 2
    A^2 >= 0; A^2 >= A; A*(1 - A) <= 1/4; A/(A + B) <= 1; (1 + A)^n >= 1 + n*A; (1 + A)^B >= 1 + A*B
    A^B <= A; A^B >= 0; A^B <= 1; sqrt(A + B) <= sqrt(A) + sqrt(B); A*log(A) >= A - 1; log(A) <= sqrt(A)
    (A - B)*(exp(A) - exp(B)) >= 0; (A - B)*log(A/B) >= 0; A*exp(-A) <= 1/e; A >= B; A >= 0; A != 0; A != B
    A*B >= 0; 1/A >= 1/(A + 1); diff(A, x) >= 0; diff(A, x, 2) >= 0
    diff(A*B, x) = diff(A, x)*B + A*diff(B, x); diff(log(A), x) = diff(A, x)/A
    diff(abs(A), x)^2 = diff(A, x)^2; diff(A^n, x) = n*A^(n - 1)*diff(A, x)
    diff(sqrt(A), x) = diff(A, x)/(2*sqrt(A)); diff(max(x, A), x) >= 0
    sum(A^k, k, 0, n - 1) = (1 - A^n)/(1 - A); sum(A^k, k, 1, n) >= 0; sum(k*A, k, 1, n) = A*n*(n + 1)/2
    sum(binomial(n, k)*A^k, k, 0, n) = (1 + A)^n; product(A, k, 1, n) = A^n; sum(A^k, k, 0, n) <= n + 1
    sum(1/(k*(k + 1)), k, 1, n) = n/(n + 1); sum(A^k, k, 2, n) = A^2*sum(A^k, k, 0, n - 2)
"""
TEMPLATES = [law.strip() for line in LAWS.strip().splitlines() for law in line.split(";")]

UNARY = [
    "exp({})",
    "log({})",
    "sqrt({})",
    "abs({})",
    "({})^2",
    "({})^3",
    "1/({})",
    "1 - ({})",
    "1 + {}",
    "-({})",
]
BINARY = ["{} + {}", "{} - ({})", "({})*({})", "({})/({})", "({})^({})", "max({}, {})", "min({}, {})"]


def random_term(rng, depth):
    if depth == 0 or rng.random() < 0.35:
        return rng.choice(["x", "x", "x", "y", "y", "1", "2", "1/2", "n"])
    if rng.random() < 0.5:
        return rng.choice(UNARY).format(random_term(rng, depth - 1))
    return rng.choice(BINARY[:4] * 2 + BINARY).format(
        random_term(rng, depth - 1), random_term(rng, depth - 1)
    )


def random_statement(rng):
    claim = rng.choice(TEMPLATES)
    let = [f"{letter} = {random_term(rng, rng.choice((0, 1, 1, 2)))}" for letter in "ABC"]
    if rng.random() < 0.4:
        claim = claim.replace(">=", ">").replace("<=", "<")
    assume = [rng.choice(RANGES).format(name) for name in "xy"] + ["n integer", rng.choice(COUNTS)]
    return read_statement(claim, assume + rng.sample(COUPLINGS, rng.random() < 0.3), let).expanded()


def mutated_step(rng):
    """A step from the sample with its claim or its assumptions changed a little."""
    step = rng.choice(STEPS if rng.random() < 0.25 else [step for step in STEPS if step["truth"]])
    statement = read_statement(step["claim"], step["assume"], step["let"]).expanded()
    assumptions, kind = list(statement.assumptions), rng.random()
    if kind < 0.4 or not assumptions:
        return replace(statement, claim=_mutated(statement.claim, sorted(statement.claim.free), rng))
    link = assumptions.pop(rng.randrange(len(assumptions)))
    if kind < 0.7:
        assumptions.append(node({Op.LT: Op.LE, Op.GT: Op.GE}.get(link.op, link.op), *link.args))
    elif kind < 0.85:
        assumptions.append(_mutated(link, sorted(link.free), rng))
    return replace(statement, assumptions=tuple(assumptions))


def _mutated(expr, names, rng):
    if expr.op in RELATIONS and rng.random() < 0.2:
        return node(rng.choice(sorted(RELATIONS)), *expr.args)
    places = [
        i
        for i in range(len(expr.args))
        if expr.op not in BINDERS or i == 0 or (i > 1 and expr.op is not Op.DIFF)
    ]
    if places and (expr.op in RELATIONS or expr.op is Op.AND or rng.random() < 0.75):
        index = rng.choice(places)
        changed = _mutated(expr.args[index], names, rng)
        return Expr(expr.op, (*expr.args[:index], changed, *expr.args[index + 1 :]), expr.value)
    if expr.op is Op.INFINITY:
        return number(3)
    other = variable(rng.choice(names)) if names else number(2)
    tiny = number(Fraction(1, 10**20))
    return rng.choice(
        [-expr, expr + 1, expr - 1, 2 * expr, other, expr * other, expr + tiny, node(Op.ABS, expr)]
    )
