"""The rigorous value of an expression at a point or on a box: exact where it can be, an Arb ball otherwise.

There are three outcomes. A fraction or a finite ball means that the expression is certainly defined, on the
whole box. `Undefined` means that it certainly is not, anywhere on it. A NaN ball means unknown.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction

from numeric.balls import NAN
from proofs_check.prover.derivatives import NotDifferentiable, as_cases, derivative
from proofs_check.prover.enclosure.operations import (
    MAX_TERMS,
    Undefined,
    Value,
    apply,
    bounded,
    is_integer,
    is_known,
    is_nonzero,
    possible_signs,
)
from proofs_check.statement import BINDERS, INFINITY, ZERO, Expr, Op, fresh, node, number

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

SIGNS = {Op.EQ: {0}, Op.NE: {-1, 1}, Op.LT: {-1}, Op.LE: {-1, 0}, Op.GT: {1}, Op.GE: {0, 1}}
INFINITIES = {INFINITY: 1, -INFINITY: -1}
PIECEWISE = frozenset({Op.ABS, Op.MAX, Op.MIN, Op.CASES})


class Infinite(Undefined):
    """A limit, series or integral that equals no number, though it may still be compared with one."""

    def __init__(self, expr: Expr, sign: int) -> None:
        super().__init__("it diverges", expr)
        self.sign = sign


def enclose(expr: Expr, values: Mapping[str, Value]) -> Value:
    """The value of `expr` at the current precision.

    >>> from proofs_check.statement import variable
    >>> enclose(node(Op.SQRT, variable("x")) + 1, {"x": Fraction(4, 9)})
    Fraction(5, 3)
    """
    return Evaluator(values).value(expr)


def truth(relation: Expr, values: Mapping[str, Value]) -> bool | None:
    """Whether a relation or a conjunction holds; None if the current precision does not tell."""
    return Evaluator(values).truth(relation)


def gap(relation: Expr) -> Expr:
    """The left side less the right."""
    left, right = relation.args
    return left if right == ZERO else right * -1 if left == ZERO else left - right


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
        if not (is_known(self.value_or_nan(left)) or is_known(self.value_or_nan(right))):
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
                return self._derivative(expr)
            case Op.SUM | Op.PRODUCT if (indices := self._indices(expr)) is not None:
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
            holds = self._condition(condition)
            if holds is not False:
                return self.value(value) if holds else NAN
        raise Undefined("no case applies", expr)

    def _condition(self, condition: Expr) -> bool | None:
        try:
            return self.truth(condition)
        except Undefined:  # the author may mean such a case not to apply
            return None

    def _indices(self, expr: Expr) -> range | None:
        """The indices of a sum or product, if they are known and few."""
        if any(bound in INFINITIES for bound in expr.args[2:]):
            return None
        low, high = map(self.value, expr.args[2:])
        if not (isinstance(low, Fraction) and isinstance(high, Fraction)):
            return None
        if low.denominator != 1 or high.denominator != 1:
            raise Undefined("a bound is not an integer", expr)
        if high < low - 1:
            raise Undefined("the upper bound is more than 1 below the lower", expr)
        return range(int(low), int(high) + 1) if high - low < MAX_TERMS else None

    def _accumulate(self, expr: Expr, indices: range) -> Value:
        body, index = expr.args[:2]
        op = Op.ADD if expr.op is Op.SUM else Op.MUL
        total: Value = Fraction(op is Op.MUL)
        for k in indices:
            total = bounded(apply(op, [total, self._with(index.name, Fraction(k)).value(body)]))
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

    def _with(self, name: str, value: Value) -> Evaluator:
        return Evaluator({**self._values, name: value})

    def _inside(self, diff: Expr) -> Evaluator:
        """The evaluator for the body of a derivative."""
        _, bound, point = diff.args
        return self if point == bound else self._with(bound.name, self.value(point))

    def _derivative(self, expr: Expr) -> Value:
        body, bound, point = expr.args
        here = self._inside(expr)
        if not (is_known(self.value(point)) and is_known(here.value(body))):
            return NAN
        body = here._unrolled(body, bound.free)
        if here._is_smooth(body, bound.free):
            return here._slope(body, bound.name)
        left, right = (here._beside(body, bound.name, side) for side in (-1, 1))
        if left is None or right is None:
            if here._is_vertical(body, bound):
                raise Undefined("the slope is infinite", expr)
            return NAN
        bend = apply(Op.ADD, [here._slope(left, bound.name), -here._slope(right, bound.name)])
        breaks = [
            possible_signs(value) for value in (bend, here.value(left - body), here.value(right - body))
        ]
        if any(signs and 0 not in signs for signs in breaks):
            raise Undefined("there is no derivative at a kink or a jump", expr)
        return here._slope(left, bound.name) if all(signs == {0} for signs in breaks) else NAN

    def _is_vertical(self, body: Expr, x: Expr) -> bool:
        """Whether the difference quotient certainly diverges from above or from below."""
        if any(part.op in BINDERS for part in body.walk()):
            return False
        step = fresh("h", body.free | x.free)
        quotient = (body.substitute({x.name: x + step}) - body) / step
        for side in "+-":
            try:
                self.value(Expr(Op.LIMIT, (quotient, step, ZERO), side))
            except Undefined as error:
                if isinstance(error, Infinite):
                    return True
        return False

    def _slope(self, smooth: Expr, name: str) -> Value:
        try:
            return self.value(derivative(smooth, name))
        except (Undefined, NotDifferentiable):  # the formula fails, as n*x^(n-1) does at x = n = 0
            return NAN

    def _unrolled(self, expr: Expr, moving: frozenset[str]) -> Expr:
        """`expr` with its sums and products written out, so that it can be differentiated."""
        if expr.free.isdisjoint(moving):
            return expr
        if expr.op in (Op.SUM, Op.PRODUCT):
            body, index, low, high = expr.args
            indices = self._indices(expr) if moving.isdisjoint(low.free | high.free) else None
            if indices is None:
                return expr
            terms = [self._unrolled(body.substitute({index.name: number(k)}), moving) for k in indices]
            return node(Op.ADD, 0, 0, *terms) if expr.op is Op.SUM else node(Op.MUL, 1, 1, *terms)
        if expr.op is Op.DIFF and expr.args[1] == expr.args[2]:
            return node(Op.DIFF, self._unrolled(expr.args[0], moving | expr.args[1].free), *expr.args[1:])
        if expr.op in (Op.DIFF, Op.INTEGRAL, Op.LIMIT, Op.CASES):
            return expr
        return expr.map(lambda arg: self._unrolled(arg, moving))

    def _is_smooth(self, expr: Expr, moving: frozenset[str]) -> bool:
        """Whether `expr`, which is defined here, is certainly smooth in the `moving` variables nearby."""
        if expr.op is Op.VARIABLE or expr.free.isdisjoint(moving):
            return True
        args = expr.args
        match expr.op:
            case Op.ADD | Op.NEG | Op.MUL | Op.DIV | Op.EXP | Op.LOG | Op.AND:
                regular = True
            case Op.SQRT | Op.CBRT | Op.ABS:
                regular = is_nonzero(self.value(args[0]))
            case Op.POW:
                base, exponent = map(self.value, args)
                regular = base > 0 or (args[1].free.isdisjoint(moving) and is_integer(exponent))
            case Op.MAX | Op.MIN:
                return self._is_smooth(as_cases(expr), moving)
            case Op.CASES:
                for value, condition in zip(args[::2], args[1::2], strict=True):
                    if not self._is_smooth(condition, moving):
                        return False
                    if self._condition(condition):
                        return self._is_smooth(value, moving)
                return False
            case Op.DIFF:
                inside = self._inside(expr)._is_smooth(args[0], moving | args[1].free)
                return inside and self._is_smooth(args[2], moving)
            case op:
                regular = op in SIGNS and self._condition(node(Op.NE, *args)) is True
        return regular and all(self._is_smooth(arg, moving) for arg in args)

    def _beside(self, expr: Expr, name: str, side: int) -> Expr | None:
        """A smooth expression that equals `expr` just to one side of the point, if one is found."""
        try:
            piece = self._piece(expr, name, side)
            return (
                piece if is_known(self.value(piece)) and self._is_smooth(piece, frozenset({name})) else None
            )
        except (Undefined, NotDifferentiable):
            return None

    def _piece(self, expr: Expr, name: str, side: int) -> Expr:
        if name not in expr.free or expr.op in (Op.DIFF, Op.SUM, Op.PRODUCT, Op.INTEGRAL, Op.LIMIT):
            return expr
        if expr.op not in PIECEWISE:
            return expr.map(lambda arg: self._piece(arg, name, side))
        cases = expr.args if expr.op is Op.CASES else as_cases(expr).args
        for value, condition in zip(cases[::2], cases[1::2], strict=True):
            if self._holds_beside(condition, name, side):
                return self._piece(value, name, side)
        raise NotDifferentiable

    def _holds_beside(self, condition: Expr, name: str, side: int) -> bool:
        if condition.op is Op.AND:
            return all(self._holds_beside(link, name, side) for link in condition.args)
        piece = self._beside(gap(condition), name, side)
        if piece is None:
            raise NotDifferentiable
        signs = possible_signs(self.value(piece))
        if signs == {0} and name in piece.free:
            signs = possible_signs(side * self._slope(piece, name))
            if 0 in signs:
                raise NotDifferentiable
        if len(signs) != 1:
            raise NotDifferentiable
        return signs <= SIGNS[condition.op]
