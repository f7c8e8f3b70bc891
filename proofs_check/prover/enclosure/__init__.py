"""The rigorous value of an expression at a point or on a box: exact where it can be, an Arb ball otherwise.

There are three outcomes. A fraction or a finite ball means that the expression is certainly defined, on the
whole box. `Undefined` means that it certainly is not, anywhere on it. A NaN ball means unknown.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction

from numeric.balls import NAN
from proofs_check.prover.enclosure.operations import (
    MAX_TERMS,
    SIGNS,
    Infinite,
    Undefined,
    Value,
    apply,
    bounded,
    gap,
    is_known,
    possible_signs,
)
from proofs_check.prover.enclosure.slopes import Slopes
from proofs_check.statement import INFINITY, Expr, Op, number

__all__ = [
    "INFINITIES",
    "MAX_TERMS",
    "SIGNS",
    "Evaluator",
    "Infinite",
    "Undefined",
    "Value",
    "enclose",
    "gap",
    "is_known",
    "possible_signs",
    "truth",
]

INFINITIES = {INFINITY: 1, -INFINITY: -1}


def enclose(expr: Expr, values: Mapping[str, Value]) -> Value:
    """The value of `expr` at the current precision.

    >>> from proofs_check.statement import node, variable
    >>> enclose(node(Op.SQRT, variable("x")) + 1, {"x": Fraction(4, 9)})
    Fraction(5, 3)
    """
    return Evaluator(values).value(expr)


def truth(relation: Expr, values: Mapping[str, Value]) -> bool | None:
    """Whether a relation or a conjunction holds; None if the current precision does not tell."""
    return Evaluator(values).truth(relation)


class Evaluator:
    """Values at one point or box, each computed once.

    `vanishes` is asked about any expression whose ball contains 0, and may certify that it is exactly 0.
    """

    def __init__(self, values: Mapping[str, Value], vanishes: Callable[[Expr], bool] | None = None) -> None:
        self._values = values
        self._vanishes = vanishes
        self._done: dict[Expr, Value] = {}

    def value(self, expr: Expr) -> Value:
        if expr.op is Op.NUMBER:
            return expr.number
        result = self._done.get(expr)
        if result is None:
            result = self._compute(expr)
            if isinstance(result, Fraction):
                result = bounded(result)
            elif not result.is_finite():
                result = NAN
            elif result.is_zero() or (self._vanishes and result.contains(0) and self._vanishes(expr)):
                result = Fraction(0)
            self._done[expr] = result
        return result

    def value_or_nan(self, expr: Expr) -> Value:
        try:
            return self.value(expr)
        except Undefined:
            return NAN

    def truth(self, relation: Expr) -> bool | None:
        if relation.op is Op.AND:
            truths = [self.truth(link) for link in relation.args]
            return False if False in truths else None if None in truths else True
        left, right = relation.args
        if left in INFINITIES or right in INFINITIES:
            signs = self._signs_against_infinity(left, right)
        else:
            try:
                signs = possible_signs(self.value(gap(relation)))
            except Infinite as error:
                if self._fails_even_with(error, relation):
                    raise
                return None
        if not signs:
            return None
        return True if signs <= SIGNS[relation.op] else None if signs & SIGNS[relation.op] else False

    def _fails_even_with(self, infinite: Infinite, relation: Expr) -> bool:
        """Whether the relation also fails for an author who takes infinity for a value."""
        left, right = relation.args
        if 0 not in (self._infinite_sign(left), self._infinite_sign(right)):
            return False
        if infinite.expr not in relation.args:
            return relation.op is Op.EQ
        return (infinite.sign if infinite.expr == left else -infinite.sign) not in SIGNS[relation.op]

    def _signs_against_infinity(self, left: Expr, right: Expr) -> set[int]:
        first, second = self._infinite_sign(left), self._infinite_sign(right)
        return set() if first is None or second is None else possible_signs(Fraction(first - second))

    def _infinite_sign(self, side: Expr) -> int | None:
        """1 or -1 for a side that is infinite, 0 for one that is finite, None if that is unknown."""
        try:
            return INFINITIES.get(side) or (0 if is_known(self.value(side)) else None)
        except Infinite as error:
            return error.sign if error.expr == side else None

    def _compute(self, expr: Expr) -> Value:
        match expr.op:
            case Op.VARIABLE:
                return self._values[expr.name]
            case Op.CASES:
                return self._first_case(expr)
            case Op.DIFF:
                return Slopes(self).derivative(expr)
            case Op.SUM | Op.PRODUCT if (indices := self.indices(expr)) is not None:
                return self._accumulate(expr, indices)
            case Op.SUM | Op.PRODUCT | Op.INTEGRAL | Op.LIMIT:
                return self._by_calculus(expr)
            case Op.INFINITY | Op.CALL:
                return NAN
        args = [self.value(arg) for arg in expr.args]
        try:
            return apply(expr.op, args)
        except Undefined as error:
            error.expr = expr
            raise

    def _first_case(self, expr: Expr) -> Value:
        for value, condition in zip(expr.args[::2], expr.args[1::2], strict=True):
            holds = self.condition(condition)
            if holds is not False:
                return self.value(value) if holds else NAN
        raise Undefined("no case applies", expr)

    def condition(self, condition: Expr) -> bool | None:
        try:
            return self.truth(condition)
        except Undefined:  # the author may mean such a case not to apply
            return None

    def indices(self, expr: Expr) -> range | None:
        """The indices of a sum or product, if they are known and few."""
        low, high = map(self.value, expr.args[2:])
        if any(isinstance(bound, Fraction) and bound.denominator != 1 for bound in (low, high)):
            raise Undefined("a bound is not an integer", expr)
        if not (isinstance(low, Fraction) and isinstance(high, Fraction)):
            return None
        if high < low - 1:
            raise Undefined("the upper bound is more than 1 below the lower", expr)
        return range(int(low), int(high) + 1) if high - low < MAX_TERMS else None

    def _accumulate(self, expr: Expr, indices: range) -> Value:
        body, index = expr.args[:2]
        op = Op.ADD if expr.op is Op.SUM else Op.MUL
        total: Value = Fraction(op is Op.MUL)
        for k in indices:
            total = bounded(apply(op, [total, self.moved(index.name, Fraction(k)).value(body)]))
        return total

    def _by_calculus(self, expr: Expr) -> Value:
        from proofs_check.prover import calculus  # it evaluates with this module

        point = {name: value for name in expr.free if isinstance(value := self._values[name], Fraction)}
        if len(point) < len(expr.free) or any(part.op is Op.CALL for part in expr.walk()):
            return NAN
        closed = expr.substitute({name: number(value) for name, value in point.items()})
        try:
            form = calculus.at_point(closed)
        except calculus.NoValue as error:
            raise Undefined(str(error), expr) from None
        if form in INFINITIES:
            raise Infinite(expr, INFINITIES[form])
        result = calculus.enclose(closed) if form is None else self.value(form)
        return NAN if result is None else result

    def moved(self, name: str, value: Value) -> Evaluator:
        return Evaluator({**self._values, name: value})
