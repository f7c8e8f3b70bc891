"""Edits that mend an equation, found by working out the value that each of its parts would need.

One pass down each side, at two points, replaces trying every edit at every place.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import permutations, product
from typing import Any, NamedTuple

from flint import arb

from numeric.balls import NAN, ball
from proofs_check.prover.enclosure import Evaluator
from proofs_check.prover.repairs.edits import (
    INSERTION,
    NAME,
    NUMBER,
    REMOVAL,
    SIGN,
    Edit,
    Path,
    leaves,
    over,
    plus,
    times,
)
from proofs_check.prover.witness.numerals import evident_fraction, height
from proofs_check.statement import BINDERS, ONE, ZERO, Expr, Op, negated, number, variable

MAX_LEAVES = 4  # in a part that is replaced or taken out
MAX_COPIED_LEAVES = 8  # in one that is put in, which stands elsewhere in the step
MAX_PAIRED = 9
MAX_HEIGHT = 16  # of a number that is put in, in bits
_SHIFTS: tuple[Callable[[Any], Any], ...] = (lambda x: 1 - x, lambda x: 1 + x, lambda x: x - 1)
_NEUTRAL = {Op.ADD: 0, Op.MUL: 1, Op.DIV: 1, Op.POW: 1}


class Sample(NamedTuple):
    """A point, and an expression as it is evaluated there: with its definitions and functions written out."""

    evaluator: Evaluator
    expr: Expr

    def child(self, index: int) -> Sample:
        return Sample(self.evaluator, self.expr.args[index])

    def value(self) -> arb:
        return ball(self.evaluator.value_or_nan(self.expr))


Pair = Sequence[arb]


def fitted_edits(
    link: Expr,
    path: Path,
    samples: Sequence[Sample],
    names: Mapping[str, Pair],
    pairs: bool,
    sources: Iterable[Sequence[Sample]] = (),
) -> Iterator[Edit]:
    """Edits after which the equation `link` holds at the samples. With `pairs`, they may join two names.

    They may also copy a part of one of the `sources`.
    """
    stock = _Stock(names)
    for side in (0, 1):
        stock.gather(link.args[side], [sample.child(side) for sample in samples])
    for source in sources:
        stock.gather(source[0].expr, source)
    if pairs:
        stock.combine(names)
    for side, penalty in ((1, 0.0), (0, 0.6)):  # the slip is more often in the result than in the start
        needed = [sample.child(1 - side).value() for sample in samples]
        parts = [sample.child(side) for sample in samples]
        for place, cost, new in _descend(link.args[side], parts, needed, (*path, side), link.op, stock):
            yield Edit(cost + penalty, place, new)


class _Stock:
    """The small parts of the statement, to be looked up by their values."""

    def __init__(self, names: Mapping[str, Pair]) -> None:
        self._parts: dict[tuple[str, ...], Expr] = {}
        self._directions: dict[tuple[str, ...], tuple[Expr, Pair]] = {}
        for name, values in names.items():
            self._add(variable(name), values)
            for shift in _SHIFTS:
                self._add(shift(variable(name)), list(map(shift, values)))

    def combine(self, names: Mapping[str, Pair]) -> None:
        parts = [(ONE, [arb(1), arb(1)]), *((variable(name), values) for name, values in names.items())]
        for (first, xs), (second, ys) in permutations(parts[:MAX_PAIRED], 2):
            for join in (operator.add, operator.sub, operator.mul, operator.truediv):
                self._add(join(first, second), list(map(join, xs, ys)))

    def gather(self, expr: Expr, samples: Sequence[Sample]) -> None:
        if expr.free and leaves(expr) <= MAX_COPIED_LEAVES:
            self._add(expr, [sample.value() for sample in samples])
        for index in range(len(expr.args)) if _is_transparent(expr) else ():
            self.gather(expr.args[index], [sample.child(index) for sample in samples])

    def find(self, values: Pair) -> Expr | None:
        return self._parts.get(_key(values))

    def find_multiple(self, values: Pair) -> Expr | None:
        """A whole multiple of a part, such as the 2*x that the chain rule brings."""
        part, own = self._directions.get(_key([values[0] / values[1]]), (None, values))
        count = _constant(list(map(operator.truediv, values, own))) if part else None
        return times(number(count), part) if part and count and count > 1 and count.denominator == 1 else None

    def _add(self, expr: Expr, values: Pair) -> None:
        if all(map(arb.is_finite, values)) and not values[0].overlaps(values[1]):  # else a constant here
            if leaves(expr) < leaves(self._parts.setdefault(_key(values), expr)):
                self._parts[_key(values)] = expr
            self._directions.setdefault(_key([values[0] / values[1]]), (expr, values))


def _key(values: Pair) -> tuple[str, ...]:
    return tuple(f"{float(value):.11g}" for value in values)


def _is_transparent(expr: Expr) -> bool:
    """Whether the node's arguments stay where they are when definitions are written out."""
    return expr.op not in BINDERS and expr.op not in (Op.CALL, Op.CASES)


def _descend(
    expr: Expr, samples: Sequence[Sample], needed: Pair, path: Path, parent: Op, stock: _Stock
) -> Iterator[tuple[Path, float, Expr]]:
    if not all(map(arb.is_finite, needed)):
        return
    values = [sample.value() for sample in samples]
    for cost, new in _fits(expr, parent, values, needed, stock):
        # A tiny gap makes every part seem to fit as it is. A power of 1 is better dropped as a whole.
        if new != expr and (parent, path[-1], new) != (Op.POW, 0, ONE):
            # Of equal edits, one that shortens the formula, and then the one with the smallest part.
            yield path, cost + leaves(expr) / 1000 - (leaves(new) < leaves(expr)) / 100, new
    if not (expr.args and _is_transparent(expr)):
        return
    children = [[sample.child(index) for sample in samples] for index in range(len(expr.args))]
    args = list(zip(*([child.value() for child in same] for same in children), strict=True))
    for index in reversed(range(len(expr.args))):
        inner = [_inverse(expr.op, index, *point) for point in zip(args, needed, strict=True)]
        even = expr.op is Op.POW and index == 0 and expr.args[1] == number(2)
        for signed in product(*((x, -x) for x in inner)) if even else [inner]:
            yield from _descend(expr.args[index], children[index], signed, (*path, index), expr.op, stock)


def _inverse(op: Op, index: int, args: Sequence[arb], needed: arb) -> arb:
    """What argument `index` must be for the operation to give `needed`."""
    others = (*args[:index], *args[index + 1 :])
    match op:
        case Op.ADD:
            return needed - sum(others)
        case Op.NEG:
            return -needed
        case Op.MUL:
            return needed / math.prod(others)
        case Op.DIV:
            return args[0] / needed if index else needed * args[1]
        case Op.POW:
            return needed.log() / args[0].log() if index else _root(needed, args[1])
        case Op.EXP:
            return needed.log()
        case Op.LOG:
            return needed.exp()
        case Op.SQRT:
            return needed * needed
    return NAN


def _root(power: arb, exponent: arb) -> arb:
    is_odd = ((exponent + 1) / 2).is_integer()
    return -((-power) ** (1 / exponent)) if is_odd and power < 0 else power ** (1 / exponent)


def _constant(values: Pair) -> Fraction | None:
    if not (values[0].is_finite() and values[0].overlaps(values[1])):
        return None
    fraction = evident_fraction(values[0])
    return fraction if fraction is not None and height(fraction) <= MAX_HEIGHT else None


def _literal(value: Fraction) -> Expr:
    if value < 0:
        return -_literal(-value)
    return number(value) if value.denominator == 1 else number(value.numerator) / value.denominator


def _fits(expr: Expr, parent: Op, values: Pair, needed: Pair, stock: _Stock) -> Iterator[tuple[float, Expr]]:
    """Small changes that take `expr` from its values to the needed ones."""

    def each(relate: Callable[[arb, arb], arb]) -> Pair:
        return list(map(relate, needed, values))

    size, constant = leaves(expr), _constant(needed)
    if constant is not None:
        yield from _to_constant(expr, parent, constant)
    if constant == 0 or (constant and expr.free):  # any other way to make a part constant is no small change
        return
    ratio, excess = each(operator.truediv), each(operator.sub)
    exponent = each(lambda new, old: new.log() / old.log())
    yield from _by_constants(expr, parent, _constant(ratio), _constant(excess))
    if (size <= MAX_LEAVES or expr.op is Op.DIV) and _constant(each(operator.mul)) == 1:
        yield NUMBER + 0.5, expr.args[1] / expr.args[0] if expr.op is Op.DIV else 1 / expr
    if expr.free and expr.op is not Op.POW and _constant(each(lambda new, old: new / (old * old))) == 1:
        yield NUMBER + 0.5, expr**2
    if size <= MAX_LEAVES and (part := stock.find(needed)):
        yield NAME + (size + leaves(part) - 2) / 2, part
    if size <= 2 and (part := stock.find(each(lambda new, _: -new))):
        yield NAME + (size + leaves(part)) / 2, negated(part)
    insertions: list[tuple[bool, Pair, Callable[[Expr], Expr]]] = [
        (parent is not Op.MUL, ratio, lambda part: times(part, expr)),
        (parent is not Op.ADD, excess, lambda part: plus(expr, part)),
        (parent is not Op.MUL, [1 / value for value in ratio], lambda part: over(expr, part)),
        (parent is not Op.ADD, [-value for value in excess], lambda part: plus(expr, negated(part))),
        (expr.op is not Op.POW, exponent, lambda part: expr**part),
    ]
    for rank, (is_natural, wanted, insert) in enumerate(insertions):
        if is_natural and (part := stock.find(wanted) or stock.find_multiple(wanted)):
            weight = min(leaves(part) / 2, 1.5 + leaves(part) / 100)  # a bracket is dropped as a whole
            yield INSERTION + weight + rank / 50, insert(part)


def _to_constant(expr: Expr, parent: Op, constant: Fraction) -> Iterator[tuple[float, Expr]]:
    size = leaves(expr)
    if not expr.free and expr.op in (Op.NUMBER, Op.NEG, Op.DIV) and (constant or parent is Op.ADD):
        yield NUMBER + (constant.denominator > 1) + height(constant) / 20, _literal(constant)
    elif size <= MAX_LEAVES and constant == _NEUTRAL.get(parent):
        yield REMOVAL + (size - 1) / 2, ONE if constant else ZERO
    elif size == 1 and constant:
        yield NAME + 1, _literal(constant)


def _by_constants(
    expr: Expr, parent: Op, factor: Fraction | None, step: Fraction | None
) -> Iterator[tuple[float, Expr]]:
    if factor == -1:
        yield SIGN + (parent in (Op.MUL, Op.DIV, Op.NEG)) / 2, negated(expr)
    elif factor and factor != 1 and parent is not Op.MUL:
        cost = INSERTION + (min(abs(factor.numerator), factor.denominator) > 1) + (factor < 0)
        yield cost, over(expr, number(1 / factor)) if factor.numerator == 1 else times(_literal(factor), expr)
    if step:
        yield INSERTION + (step.denominator > 1) + (parent is not Op.POW) / 2, plus(expr, _literal(step))
