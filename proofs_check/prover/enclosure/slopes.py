"""A derivative at a point. Its formula is used only where the function is certainly smooth."""

from __future__ import annotations

from typing import TYPE_CHECKING

from numeric.balls import NAN
from proofs_check.prover.derivatives import NotDifferentiable, as_cases, derivative
from proofs_check.prover.enclosure.operations import (
    SIGNS,
    Infinite,
    Undefined,
    Value,
    apply,
    gap,
    is_integer,
    is_known,
    is_nonzero,
    possible_signs,
)
from proofs_check.statement import BINDERS, PIECEWISE, ZERO, Expr, Op, fresh, node, number

if TYPE_CHECKING:
    from proofs_check.prover.enclosure import Evaluator


class Slopes:
    def __init__(self, point: Evaluator) -> None:
        self._point = point
        self._smooth: dict[tuple[Expr, frozenset[str]], bool] = {}

    def _inside(self, diff: Expr) -> Slopes:
        """The point at which the body of a derivative is taken."""
        _, bound, point = diff.args
        return self if point == bound else Slopes(self._point.moved(bound.name, self._point.value(point)))

    def derivative(self, expr: Expr) -> Value:
        body, bound, point = expr.args
        here = self._inside(expr)
        if not (is_known(self._point.value(point)) and is_known(here._point.value(body))):
            return NAN
        if any(part.op in (Op.SUM, Op.PRODUCT) for part in body.walk()):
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
            possible_signs(value)
            for value in (bend, here._point.value(left - body), here._point.value(right - body))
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
                self._point.value(Expr(Op.LIMIT, (quotient, step, ZERO), side))
            except Undefined as error:
                if isinstance(error, Infinite):
                    return True
        return False

    def _slope(self, smooth: Expr, name: str) -> Value:
        try:
            return self._point.value(derivative(smooth, name))
        except (Undefined, NotDifferentiable):  # the formula fails, as n*x^(n-1) does at x = n = 0
            return NAN

    def _is_smooth(self, expr: Expr, moving: frozenset[str]) -> bool:
        """Whether `expr`, which is defined here, is certainly smooth in the `moving` variables nearby."""
        if expr.op is Op.VARIABLE or expr.free.isdisjoint(moving):
            return True
        if (expr, moving) not in self._smooth:
            self._smooth[expr, moving] = self._has_smooth_parts(expr, moving)
        return self._smooth[expr, moving]

    def _has_smooth_parts(self, expr: Expr, moving: frozenset[str]) -> bool:
        args = expr.args
        match expr.op:
            case Op.ADD | Op.NEG | Op.MUL | Op.DIV | Op.EXP | Op.LOG | Op.AND:
                regular = True
            case Op.SQRT | Op.CBRT | Op.ABS:
                regular = is_nonzero(self._point.value(args[0]))
            case Op.POW:
                base, exponent = map(self._point.value, args)
                regular = base > 0 or (args[1].free.isdisjoint(moving) and is_integer(exponent))
            case Op.MAX | Op.MIN:
                return self._is_smooth(as_cases(expr), moving)
            case Op.CASES:
                for value, condition in zip(args[::2], args[1::2], strict=True):
                    if not self._is_smooth(condition, moving):
                        return False
                    if self._point.condition(condition):
                        return self._is_smooth(value, moving)
                return False
            case Op.DIFF:
                inside = self._inside(expr)._is_smooth(args[0], moving | args[1].free)
                return inside and self._is_smooth(args[2], moving)
            case op:
                regular = op in SIGNS and self._point.condition(node(Op.NE, *args)) is True
        return regular and all(self._is_smooth(arg, moving) for arg in args)

    def _beside(self, expr: Expr, name: str, side: int) -> Expr | None:
        """A smooth expression that equals `expr` just to one side of the point, if one is found."""
        try:
            piece = self._piece(expr, name, side)
            return (
                piece
                if is_known(self._point.value(piece)) and self._is_smooth(piece, frozenset({name}))
                else None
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
        signs = possible_signs(self._point.value(piece))
        if signs == {0} and name in piece.free:
            signs = possible_signs(side * self._slope(piece, name))
            if 0 in signs:
                raise NotDifferentiable
        if len(signs) != 1:
            raise NotDifferentiable
        return signs <= SIGNS[condition.op]

    def _unrolled(self, expr: Expr, moving: frozenset[str]) -> Expr:
        """`expr` with its sums and products written out, so that it can be differentiated."""
        if expr.free.isdisjoint(moving):
            return expr
        if expr.op in (Op.SUM, Op.PRODUCT):
            body, index, low, high = expr.args
            indices = self._point.indices(expr) if moving.isdisjoint(low.free | high.free) else None
            if indices is None:
                return expr
            terms = [self._unrolled(body.substitute({index.name: number(k)}), moving) for k in indices]
            return node(Op.ADD, 0, 0, *terms) if expr.op is Op.SUM else node(Op.MUL, 1, 1, *terms)
        if expr.op is Op.DIFF and expr.args[1] == expr.args[2]:
            return node(Op.DIFF, self._unrolled(expr.args[0], moving | expr.args[1].free), *expr.args[1:])
        if expr.op in (Op.DIFF, Op.INTEGRAL, Op.LIMIT, Op.CASES):
            return expr
        return expr.map(lambda arg: self._unrolled(arg, moving))
