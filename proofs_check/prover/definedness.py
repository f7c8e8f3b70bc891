"""What must hold for an expression to be defined, read off the tree before anything cancels."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import NamedTuple

from proofs_check.prover.derivatives import NotDifferentiable, as_cases, without_derivatives
from proofs_check.prover.field import literal
from proofs_check.statement import BINDERS, NEGATION, PIECEWISE, ZERO, Expr, Op, links, node

Options = tuple[tuple[Expr, ...], ...]


class Condition(NamedTuple):
    """Wherever the guard holds, `part` needs all the relations of one of the options."""

    part: Expr
    options: Options
    guard: tuple[Expr, ...] = ()


def is_integer(expr: Expr, integers: frozenset[str] = frozenset()) -> bool:
    """Whether the expression is plainly an integer wherever it is defined."""
    if (value := literal(expr)) is not None:
        return value.denominator == 1
    if expr.op is Op.VARIABLE:
        return expr.name in integers
    if expr.op is Op.POW:
        return is_integer(expr.args[0], integers) and _is_counting(expr.args[1])
    closed = (Op.ADD, Op.NEG, Op.MUL, Op.ABS, Op.MAX, Op.MIN, Op.FACTORIAL, Op.BINOMIAL)
    return expr.op in closed and all(is_integer(arg, integers) for arg in expr.args)


def _is_counting(expr: Expr) -> bool:
    value = literal(expr)
    return value is not None and value >= 0 and value.denominator == 1


def conditions(
    expr: Expr, smooth_in: frozenset[str] = frozenset(), whole: Callable[[Expr], bool] = is_integer
) -> list[Condition]:
    """Conditions, innermost first, that suffice for `expr` to be defined, and smooth in the names given.

    Under them the formulas of `derivatives` are defined and right. `whole` tells the integers.
    """
    return list(dict.fromkeys(_Collector(smooth_in, len(smooth_in), whole).visit(expr)))


class _Collector:
    def __init__(self, smooth_in: frozenset[str], order: int, whole: Callable[[Expr], bool]) -> None:
        self.smooth_in = smooth_in
        self.order = order  # how many times the expression is differentiated
        self.whole = whole
        self.seen: set[Expr] = set()

    def varies(self, expr: Expr) -> bool:
        return not self.smooth_in.isdisjoint(expr.free)

    def visit(self, expr: Expr) -> Iterator[Condition]:
        if expr in self.seen:
            return
        self.seen.add(expr)
        if expr.op is Op.DIFF:
            yield from self._derivative(expr)
        elif expr.op is Op.CASES:
            yield from self._cases(expr, expr.args)
        elif expr.op in BINDERS or expr.op is Op.INFINITY:
            yield Condition(expr, ())
        else:
            for arg in expr.args:
                yield from self.visit(arg)
            if (options := self._options(expr)) != ((),):
                yield Condition(expr, options)

    def _options(self, expr: Expr) -> Options:
        args, varies = expr.args, self.varies(expr)
        match expr.op:
            case Op.DIV if not literal(args[1]):
                return ((node(Op.NE, args[1], 0),),)
            case Op.LOG:
                return ((node(Op.GT, args[0], 0),),)
            case Op.SQRT:
                return ((node(Op.GT if varies else Op.GE, args[0], 0),),)
            case Op.ABS | Op.CBRT if varies:
                return ((node(Op.NE, args[0], 0),),)
            case Op.MAX | Op.MIN if varies:
                return (tuple(node(Op.NE, *pair) for pair in combinations(args, 2)),)
            case Op.POW:
                return self._power(*args)
            case Op.FACTORIAL | Op.BINOMIAL if varies:
                return ()
            case Op.BINOMIAL if _is_counting(args[1]):
                return ((),)
            case Op.FACTORIAL | Op.BINOMIAL:
                return ((node(Op.GE, args[0], 0),),) if all(map(self.whole, args)) else ()
        return ((),)

    def _power(self, base: Expr, exponent: Expr) -> Options:
        positive, nonzero = (node(Op.GT, base, 0),), (node(Op.NE, base, 0),)
        if self.varies(exponent):
            return (positive,)
        if not self.whole(exponent):
            return (
                (positive,)
                if self.varies(base)
                else (positive, (node(Op.GE, base, 0), node(Op.GT, exponent, 0)))
            )
        if exponent.op is Op.NUMBER:
            return ((),) if exponent.number >= 0 else (nonzero,)
        return nonzero, (node(Op.GE, exponent, self.order if self.varies(base) else 0),)

    def _derivative(self, expr: Expr) -> Iterator[Condition]:
        body, bound, point = expr.args
        yield from self.visit(point)
        if not self.smooth_in and bound == point and (kink := _outer_kink(body, bound.name)):
            yield from self._across(kink, body, bound)
            yield from self._formula(expr)
            return
        for part, options, guard in _Collector(self.smooth_in | bound.free, self.order + 1, self.whole).visit(
            body
        ):
            at_point = _carried_out(bound.name, point)
            try:
                yield Condition(
                    part,
                    tuple(tuple(map(at_point, option)) for option in options),
                    tuple(map(at_point, guard)),
                )
            except NotDifferentiable:
                yield Condition(part, ())

    def _across(self, kink: Expr, body: Expr, x: Expr) -> Iterator[Condition]:
        """A first derivative exists where two smooth pieces meet, if their values and slopes agree there."""
        first, test, *rest = (kink if kink.op is Op.CASES else as_cases(kink)).args
        other = rest[0] if rest[1] == node(Op.AND) else node(Op.CASES, *rest)
        pieces = [_replaced(body, kink, piece) for piece in (first, other)]
        slopes = [node(Op.DIFF, piece, x, x) for piece in pieces]
        yield from _Collector(x.free, 1, self.whole).visit(node(Op.ADD, *test.args))
        sides = (Op.GE, Op.LE) if test.op in (Op.GT, Op.GE) else (Op.LE, Op.GE)
        for side, slope in zip(sides, slopes, strict=True):
            guard = (node(side, *test.args),)
            yield from (inner._replace(guard=guard + inner.guard) for inner in self._apart().visit(slope))
        yield Condition(kink, ((node(Op.EQ, *pieces), node(Op.EQ, *slopes)),), (node(Op.EQ, *test.args),))

    def _formula(self, slope: Expr) -> Iterator[Condition]:
        """The pieces may be differentiable where the formula for the whole divides by zero."""
        try:
            yield from self._apart().visit(without_derivatives(slope))
        except NotDifferentiable:
            yield Condition(slope, ())

    def _cases(self, whole: Expr, rest: tuple[Expr, ...]) -> Iterator[Condition]:
        if not rest:
            yield Condition(whole, ((node(Op.NE, ZERO, ZERO),),))
            return
        value, condition, *later = rest
        tests = links(condition)
        yield from self._apart().visit(condition)
        yield from (Condition(whole, ((node(Op.NE, *test.args),),)) for test in tests if self.varies(test))
        branches = [(tests, self._apart().visit(value))]
        branches += [
            ((node(NEGATION[test.op], *test.args),), self._cases(whole, tuple(later))) for test in tests
        ]
        for guard, needed in branches:
            yield from (inner._replace(guard=guard + inner.guard) for inner in needed)

    def _apart(self) -> _Collector:
        """A collector for a branch: what is needed under a guard is not thereby met elsewhere."""
        return _Collector(self.smooth_in, self.order, self.whole)


def _outer_kink(expr: Expr, name: str) -> Expr | None:
    """The first choice between two pieces by one inequality in the variable, if no binder is near."""
    if any(part.op in BINDERS for part in expr.walk()):
        return None
    kink = next((part for part in expr.walk() if part.op in PIECEWISE and name in part.free), None)
    if kink is None or any(
        part.op is Op.CASES and part != kink and kink in part.walk() for part in expr.walk()
    ):
        return None
    _, test, *rest = (kink if kink.op is Op.CASES else as_cases(kink)).args
    simple = test.op in (Op.LT, Op.LE, Op.GT, Op.GE) and PIECEWISE.isdisjoint(part.op for part in test.walk())
    return kink if rest and simple and name in test.free else None


def _replaced(expr: Expr, part: Expr, by: Expr) -> Expr:
    return by if expr == part else expr.map(lambda arg: _replaced(arg, part, by))


def _carried_out(name: str, point: Expr) -> Callable[[Expr], Expr]:
    return lambda relation: without_derivatives(relation).substitute({name: point})


def consequences(expr: Expr) -> Iterator[Expr]:
    """Relations that hold wherever the expression is defined."""
    if expr.op is Op.DIFF and expr.args[1] == expr.args[2]:
        yield from consequences(expr.args[0])
    if expr.op in BINDERS or expr.op is Op.CASES:
        return
    for arg in expr.args:
        yield from consequences(arg)
    if expr.op is Op.DIV and not literal(expr.args[1]):
        yield node(Op.NE, expr.args[1], 0)
    elif expr.op in (Op.LOG, Op.SQRT):
        yield node(Op.GT if expr.op is Op.LOG else Op.GE, expr.args[0], 0)
    elif expr.op is Op.POW and (exponent := literal(expr.args[1])) is not None:
        if exponent.denominator > 1:
            yield node(Op.GE if exponent > 0 else Op.GT, expr.args[0], 0)
        elif exponent < 0:
            yield node(Op.NE, expr.args[0], 0)
