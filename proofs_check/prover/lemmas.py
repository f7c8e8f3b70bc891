"""Textbook facts about exponentials, logarithms and powers, stated for the terms of one problem."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from itertools import combinations, islice
from math import factorial
from typing import TYPE_CHECKING

from proofs_check.prover.derivatives import total
from proofs_check.prover.field import is_small_power, literal
from proofs_check.prover.samples import bounds
from proofs_check.prover.signs import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Signed,
    times,
)
from proofs_check.statement import ONE, ZERO, Expr, Op, node, number

if TYPE_CHECKING:
    from proofs_check.prover.facts import Facts

Clause = tuple[Signed, ...]  # at least one of these holds

_MOST_PAIRS = 12


def is_real_power(term: Expr) -> bool:
    """A power that is not a polynomial or a root."""
    return term.op is Op.POW and literal(term.args[1]) is None and not is_small_power(term)


def is_transcendental(term: Expr) -> bool:
    return bool(term.free) and (term.op in (Op.EXP, Op.LOG) or is_real_power(term))


def _orders(facts: Facts, terms: list[Expr]) -> Iterator[tuple[Expr, tuple[Expr, ...]]]:
    """Differences of terms, each with simpler expressions whose product has the same sign."""
    exponentials = [term for term in terms if term.op is Op.EXP]
    logarithms = [term for term in terms if term.op is Op.LOG]
    powers = [term for term in terms if is_real_power(term) and facts.signs(term.args[0]) <= POSITIVE]
    yield from ((term - 1, term.args) for term in exponentials)
    yield from ((term, (term.args[0] - 1,)) for term in logarithms)
    for term in powers:
        base, exponent = term.args
        yield term - 1, (base - 1, exponent)
        yield term - base, (base - 1, exponent - 1)
    for group in (exponentials, logarithms):
        for first, second in islice(combinations(group, 2), _MOST_PAIRS):
            yield first - second, (first.args[0] - second.args[0],)
    for first, second in islice(combinations(powers, 2), _MOST_PAIRS):
        (base, exponent), (other_base, other_exponent) = first.args, second.args
        if base == other_base:
            yield first - second, (base - 1, exponent - other_exponent)
        elif exponent == other_exponent:
            yield first - second, (base - other_base, exponent)


def comparisons(facts: Facts, terms: list[Expr]) -> Iterator[Signed]:
    """What monotonicity says about the terms, and bounds on those that are constants."""
    for difference, factors in _orders(facts, terms):
        signs = POSITIVE
        for factor in factors:
            signs = times(signs, facts.signs(factor))
        if signs != ANY:
            yield Signed(difference, signs)
    for term in terms:
        if term.op in (Op.EXP, Op.LOG, Op.SQRT, Op.POW) and not term.free and (ends := bounds(term, 40)):
            yield Signed(term - ends[0], NONNEGATIVE)
            yield Signed(ends[1] - term, NONNEGATIVE)


def in_logarithms(facts: Facts, comparisons: Iterable[Signed]) -> Iterator[Signed]:
    """Each comparison of two positive sides, as one of their logarithms."""
    for fact in comparisons:
        match fact.expr:
            case Expr(Op.ADD, (left, Expr(Op.NEG, (right,)))):
                if facts.signs(left) | facts.signs(right) <= POSITIVE:
                    yield Signed(node(Op.LOG, left) - node(Op.LOG, right), fact.signs)


def standing(facts: Facts, terms: list[Expr]) -> Iterator[Clause]:
    """Monotonicity, Bernoulli's inequality, and that a function has one value at a point."""
    for difference, factors in _orders(facts, terms):
        cause = node(Op.MUL, ONE, *factors)
        yield from (
            (Signed(cause, ANY - sign), Signed(difference, sign)) for sign in (POSITIVE, NULL, NEGATIVE)
        )
    for term in terms:
        if is_real_power(term) and facts.signs(term.args[0]) <= POSITIVE:
            base, exponent = term.args
            for excess, curvature in (
                (term - 1 - exponent * (base - 1), exponent * (exponent - 1)),
                (1 / term - 1 + exponent * (base - 1), exponent * (exponent + 1)),
                (term / base - 1 - (exponent - 1) * (base - 1), (exponent - 1) * (exponent - 2)),
            ):
                cause = curvature * (base - 1) ** 2
                yield from ((Signed(cause, ANY - s), Signed(excess, s)) for s in (POSITIVE, NULL, NEGATIVE))
        elif term.op in (Op.MAX, Op.MIN):
            yield tuple(Signed(term - arg, NULL) for arg in term.args)
            yield from (
                (Signed(term - arg, NONNEGATIVE if term.op is Op.MAX else NONPOSITIVE),) for arg in term.args
            )
    for first, second in combinations([term for term in terms if term.op is Op.CALL], 2):
        if first.function == second.function:
            apart = (Signed(a - b, NONZERO) for a, b in zip(first.args, second.args, strict=True))
            yield (*apart, Signed(first - second, NULL))


def near(term: Expr, centre: Fraction, order: int) -> Iterator[Clause]:
    """Bounds on exp or log that hold everywhere, and are tight where its argument is near the centre."""
    argument = term.args[0]
    if term.op is Op.EXP:
        for sign, value in ((1, term), (-1, 1 / term)):
            if ends := bounds(node(Op.EXP, sign * centre), 30):
                offset = sign * (argument - centre)
                taylor = total(offset**k / factorial(k) for k in range(2 * order))
                yield Signed(value - ends[0] * taylor, POSITIVE), Signed(offset, NULL)
                yield (Signed(value - ends[0] * taylor, NONNEGATIVE),)
    elif centre > 0 and (ends := bounds(node(Op.LOG, centre), 30)):
        # log(a/c) = 2*(z + z^3/3 + ...), and the tail is less than a geometric series.
        z = (argument - centre) / (argument + centre)
        series = total(2 * z ** (2 * k + 1) / (2 * k + 1) for k in range(order))
        tail = 2 * z ** (2 * order + 1) / ((2 * order + 1) * (1 - z**2))
        low, high = map(number, ends)
        for side, below, above in ((POSITIVE, ZERO, tail), (NEGATIVE, tail, ZERO)):
            elsewhere = Signed(argument - centre, ANY - side)
            yield elsewhere, Signed(term - low - series - below, POSITIVE)
            yield elsewhere, Signed(high + series + above - term, POSITIVE)
        yield Signed(argument - centre, NONZERO), Signed((term - low) * (high - term), NONNEGATIVE)
