"""Closed forms of random sums, products, integrals and limits, against mpmath at random parameters.

The parameters range over zero, one and negative values, where the side conditions matter. A closed
form may be missing, but one that is given must be right wherever the facts hold.
"""

import math
import os
import random
from fractions import Fraction

import mpmath
import pytest

from proofs_check.prover import calculus
from proofs_check.prover.facts import Facts
from proofs_check.prover.proof import Budget, OutOfSteps
from proofs_check.reading import read_statement
from proofs_check.statement import INFINITY, Op, number

ROUNDS = int(os.environ.get("PROPERTY_ROUNDS", "40"))
mp = mpmath.mp.clone()

RANGES = {
    "0 < {} < 1": ["1/4", "1/2", "2/3"],
    "0 <= {} <= 1": ["0", "1", "1/3"],
    "-1 < {} < 1": ["-1/2", "0", "1/2"],
    "{} > 0": ["1/2", "1", "2"],
    "{} >= 0": ["0", "1", "3/2"],
    "{} > 1": ["3/2", "2", "3"],
    "{} < 0": ["-1/2", "-1", "-2"],
}
WEIGHTS = [
    "1",
    "k",
    "k^2",
    "(k+a)",
    "(n-k)",
    "k*(k-1)",
    "1/(k+1)",
    "1/(k+2)",
    "1/((k+1)*(k+3))",
    "max(k-2, 0)",
]
KERNELS = [
    *[
        "1",
        "a^k",
        "a^(2*k+1)",
        "(-a)^k",
        "a^k*b^(n-k)",
        "exp(-a*k)",
        "a^k/(1+b)^k",
        "(a^k-b^k)",
        "log(a*b^k)",
    ],
    *["binomial(n,k)*a^k*(1-a)^(n-k)", "binomial(n,k)*a^k", "(-1)^k*binomial(n,k)", "binomial(n,k)^2"],
    *["a^k/factorial(k)", "binomial(n+k,k)*a^k", "binomial(n+1,k+1)*b^k", "(sqrt(k+1)-sqrt(k))"],
]
FACTORS = ["a", "a^k", "(k+1)", "(k+2)/(k+1)", "(n+1-k)", "(1+a^k)/(1+a^(k+1))", "exp(b*k)", "(k+a)/(k+a+2)"]
INTEGRANDS = [
    *["1", "x", "x^2", "x^a", "x^n", "(1-x)^n", "exp(-a*x)", "exp(-b*x)", "log(x)", "1/(x+a)", "1/(1+b*x)^2"],
    *["abs(x-a)", "max(x, b)", "sqrt(x)", "exp(-x^2)", "1/(1+exp(x))", "b^x", "(1-exp(-x))^n"],
]
LEAVES = ["x", "x", "x", "a", "b", "1", "2", "a*x", "1/x", "x^a", "b^x"]
SHAPES = [
    "({}+{})",
    "({}-{})",
    "({}*{})",
    "({}/{})",
    "exp(-{})",
    "log(1+{})",
    "sqrt({})",
    "max({}, {})",
    "({}^a)",
]


def value(expr, point):
    """The value in mpmath; ArithmeticError where there is none. It shares no code with the prover."""
    if expr.op is Op.NUMBER:
        return mp.mpf(expr.number.numerator) / expr.number.denominator
    if expr.op is Op.VARIABLE:
        return point[expr.name]
    if expr.op in (Op.SUM, Op.PRODUCT, Op.INTEGRAL):
        return operator_value(expr, point)
    args = [value(arg, point) for arg in expr.args]
    if expr.op is Op.EXP and abs(args[0]) > 1e200:
        raise OverflowError
    found = {
        Op.INFINITY: lambda: mp.inf,
        Op.ADD: lambda *terms: mp.fsum(terms),
        Op.MUL: lambda *factors: mp.fprod(factors),
        Op.NEG: lambda a: -a,
        Op.DIV: lambda a, b: a / b,
        Op.POW: lambda a, b: a**b,
        Op.ABS: abs,
        Op.MAX: max,
        Op.MIN: min,
        Op.FACTORIAL: lambda a: mp.factorial(a) if a >= 0 else mp.nan,
    }.get(expr.op) or getattr(mp, expr.op.value)
    result = found(*args)
    if expr.op is not Op.INFINITY and not (isinstance(result, mp.mpf) and mp.isfinite(result)):
        raise ArithmeticError
    return result


def operator_value(expr, point):
    body, bound, *ends = expr.args
    low, high = (value(end, point) for end in ends)

    def at(place):
        return value(body, {**point, bound.name: mp.mpf(place)})

    if expr.op is Op.INTEGRAL:
        kinks = sorted({abs(v) for v in point.values() if min(low, high) < abs(v) < max(low, high)})
        found, error = mp.quad(at, [low, *kinks[:: 1 if low < high else -1], high], error=True, maxdegree=5)
        if error > 1e-9:
            raise OverflowError
        return found
    if high < low - 1:
        raise ArithmeticError
    parts = [at(k) for k in range(int(low), int(min(high, 250)) + 1)]
    if high == mp.inf and abs(parts[-1] - (expr.op is Op.PRODUCT)) > 1e-14:
        raise OverflowError if abs(parts[-1]) < 0.1 or expr.op is Op.PRODUCT else ArithmeticError
    return mp.fsum(parts) if expr.op is Op.SUM else mp.fprod(parts)


def random_sum(rng):
    bounds = rng.choice(["0, n", "0, n", "1, n", "0, n-1", "2, n+1", "0, oo", "1, oo", "n, oo"])
    return f"sum({rng.choice(WEIGHTS)}*{rng.choice(KERNELS)}, k, {bounds})"


def random_product(rng):
    return (
        f"product({rng.choice(FACTORS)}*{rng.choice(FACTORS)}, k, {rng.choice(['0, n', '1, n', '1, n-1'])})"
    )


def random_integral(rng):
    bounds = rng.choice(["0, 1", "0, 1", "0, oo", "0, b", "1, 2", "a, oo", "b, 1"])
    return f"integrate({rng.choice(INTEGRANDS)}*{rng.choice(INTEGRANDS)}, x, {bounds})"


def random_formula(rng, depth):
    if depth == 0:
        return f"({rng.choice(LEAVES)})"
    return rng.choice(SHAPES).format(
        random_formula(rng, depth - 1), random_formula(rng, rng.randrange(depth))
    )


def problems(make, seed):
    """Random expressions, each with facts and with points that meet them."""
    rng = random.Random(seed)
    for _ in range(ROUNDS):
        ranges = {name: rng.choice(list(RANGES)) for name in "ab"}
        least = rng.choice([0, 1, 2])
        assume = [*(text.format(name) for name, text in ranges.items()), "n integer", f"n >= {least}"]
        statement = read_statement(f"{make(rng)} = 0", assume)
        points = [
            {"n": Fraction(least + extra)}
            | {name: Fraction(rng.choice(RANGES[ranges[name]])) for name in "ab"}
            for extra in (0, 3)
        ]
        yield statement.claim.args[0], Facts(statement.assumptions, statement.integers, Budget(3000)), points


def in_mpmath(point):
    return {name: value(number(exact), {}) for name, exact in point.items()}


@pytest.mark.parametrize("make", [random_sum, random_product, random_integral])
def test_closed_forms_agree_with_direct_evaluation(make):
    mp.dps, compared = 20, 0
    for expr, facts, points in problems(make, make.__name__):
        try:
            found = calculus.closed_form(expr, facts)
        except OutOfSteps:
            continue
        for point in points if found else ():
            try:
                expected = value(expr, in_mpmath(point))
            except OverflowError:  # mpmath cannot tell
                continue
            compared += 1
            actual = value(found[0], in_mpmath(point))
            assert abs(actual - expected) <= 1e-7 * (1 + abs(expected)), (expr, facts.assumptions, point)
    assert compared > ROUNDS / 4


@pytest.mark.parametrize(("point", "side", "near"), [(INFINITY, None, "1e60"), (number(0), "+", "1e-60")])
def test_limits_agree_with_values_near_the_point(point, side, near):
    mp.dps, compared = 400, 0
    for expr, facts, points in problems(lambda rng: random_formula(rng, 3), near):
        try:
            found = calculus.limit(expr, "x", point, side, facts)
        except OutOfSteps:
            continue
        for values in map(in_mpmath, points if found else ()):
            try:
                actual = value(expr, values | {"x": mp.mpf(near)})
            except (OverflowError, ZeroDivisionError):  # even 400 digits lose 1 + exp(-x)
                continue
            compared += 1
            if found[0] in (INFINITY, -INFINITY):
                assert actual * (1 if found[0] == INFINITY else -1) > 1, (expr, values)
            else:
                # Logarithms come near their limits slowly.
                tolerance = 0.3 if any(part.op is Op.LOG for part in expr.walk()) else 1e-3
                assert math.isclose(actual, value(found[0], values), rel_tol=tolerance, abs_tol=tolerance), (
                    expr
                )
    assert compared > ROUNDS / 4
