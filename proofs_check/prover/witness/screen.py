"""Expressions compiled to a flat tape of Arb operations: a microsecond or two a run, for searching.

Nothing here is trusted. A point that looks like a counterexample goes to `recheck`.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from flint import arb

from numeric.balls import NAN, ball, integer_power, power
from proofs_check.prover.enclosure import INFINITIES, MAX_TERMS, Undefined, enclose, gap
from proofs_check.prover.witness.numerals import height, integer_in, simplest
from proofs_check.statement import BINDERS, Expr, Op, links

SCREEN_BITS = 256
LOOP_WORK = 5000  # the most operations that a sum with a variable bound may take
TYPICAL_TERMS = 15
CALCULUS_COST = 4000  # of an integral, a limit or a series, in operations

Values = Mapping[str, arb]


class TooCostly(Exception):
    """This point would take too long to evaluate."""


def holds(op: Op, difference: arb) -> bool | None:
    """Whether `difference op 0`; None if the ball contains 0 or is NaN."""
    if difference > 0:
        return op in (Op.GT, Op.GE, Op.NE)
    if difference < 0:
        return op in (Op.LT, Op.LE, Op.NE)
    return None


def plausible(op: Op, difference: arb) -> bool:
    """Whether `difference op 0`, taking a ball around 0 for a tie."""
    verdict = holds(op, difference)
    return op in (Op.EQ, Op.LE, Op.GE) and difference.is_finite() if verdict is None else verdict


def _binomial(n: arb, k: arb) -> arb:
    count = integer_in(k)
    return NAN if count is None or count > 10**6 else n.bin(count) if count >= 0 else arb(0)


_OPERATIONS: dict[Op, Callable[..., arb]] = {
    Op.ADD: operator.add,
    Op.MUL: operator.mul,
    Op.DIV: operator.truediv,
    Op.MAX: arb.max,
    Op.MIN: arb.min,
    Op.POW: power,
    Op.BINOMIAL: _binomial,
    Op.NEG: operator.neg,
    Op.ABS: abs,
    Op.EXP: arb.exp,
    Op.LOG: arb.log,
    Op.SQRT: arb.sqrt,
    Op.CBRT: lambda x: -(-x).root(3) if x < 0 else x.root(3),
    Op.FACTORIAL: arb.fac,
}
_FOLDS = (Op.ADD, Op.MUL, Op.MAX, Op.MIN)


class Program:
    """Called with the variables' values, it returns those of its expressions; NaN where undefined."""

    def __init__(self, exprs: tuple[Expr, ...]) -> None:
        self.cost = 1
        self._registers: list[Any] = [None]  # register 0 holds the variables, for the nested programs
        self._inputs: list[tuple[int, str]] = []
        self._tape: list[tuple[int, Callable[..., arb], int, int]] = []
        self._compiled: dict[Expr, int] = {}
        self._outputs = [self._compile(expr) for expr in exprs]

    def __call__(self, values: Values) -> list[arb]:
        registers = self._registers.copy()
        registers[0] = values
        for target, name in self._inputs:
            registers[target] = values[name]
        for target, operation, first, second in self._tape:
            if second:
                registers[target] = operation(registers[first], registers[second])
            else:
                registers[target] = operation(registers[first])
        return [registers[output] for output in self._outputs]

    def _constant(self, value: object) -> int:
        self._registers.append(value)
        return len(self._registers) - 1

    def _emit(self, operation: Callable[..., arb], first: int, second: int = 0) -> int:
        self.cost += 1
        self._tape.append((target := self._constant(None), operation, first, second))
        return target

    def _compile(self, expr: Expr) -> int:
        register = self._compiled.get(expr)
        if register is None:
            register = self._compiled[expr] = self._translate(expr)
        return register

    def _translate(self, expr: Expr) -> int:
        op, args = expr.op, expr.args
        if op is Op.VARIABLE:
            self._inputs.append((register := self._constant(None), expr.name))
            return register
        if op is Op.NUMBER:
            return self._constant(ball(expr.number))
        if op in _FOLDS:
            register = self._compile(args[0])
            for arg in args[1:]:
                register = self._emit(_OPERATIONS[op], register, self._compile(arg))
            return register
        if op is Op.POW and args[1].op is Op.NUMBER and args[1].number.denominator == 1:
            return self._emit(integer_power, self._compile(args[0]), self._constant(int(args[1].number)))
        if op in _OPERATIONS:
            return self._emit(_OPERATIONS[op], *map(self._compile, args))
        if op is Op.CASES and INFINITIES.keys().isdisjoint(args[1].args):
            return self._emit(self._cases(expr), 0)
        if op in (Op.SUM, Op.PRODUCT) and not any(bound in INFINITIES for bound in args[2:]):
            return self._emit(self._loop(expr), 0)
        if op in BINDERS or op is Op.CASES:
            self.cost += CALCULUS_COST
            return self._emit(lambda values: _by_enclosure(expr, values), 0)
        return self._constant(NAN)

    def _cases(self, expr: Expr) -> Callable[[Values], arb]:
        branches = [
            (program(value), links(condition), program(*map(gap, links(condition))))
            for value, condition in zip(expr.args[::2], expr.args[1::2], strict=True)
        ]
        self.cost += sum(value.cost + gaps.cost for value, _, gaps in branches)

        def first_case(values: Values) -> arb:
            for value, relations, gaps in branches:
                if all(plausible(link.op, side) for link, side in zip(relations, gaps(values), strict=True)):
                    return value(values)[0]
            return NAN

        return first_case

    def _loop(self, expr: Expr) -> Callable[[Values], arb]:
        term, bounds, index = program(expr.args[0]), program(*expr.args[2:]), expr.args[1].name
        start, combine = (0, operator.add) if expr.op is Op.SUM else (1, operator.mul)
        fixed = not (expr.args[2].free or expr.args[3].free)
        length = abs(float(operator.sub(*bounds({})))) if fixed else TYPICAL_TERMS
        self.cost += term.cost * int(length) if length < MAX_TERMS else CALCULUS_COST

        def accumulate(values: Values) -> arb:
            low, high = map(integer_in, bounds(values))
            if low is None or high is None or high < low - 1:
                return NAN
            if high - low > (MAX_TERMS if fixed else min(MAX_TERMS, LOOP_WORK // term.cost)):
                if fixed:
                    return _by_enclosure(expr, values)
                raise TooCostly
            total, inner = arb(start), dict(values)
            for k in range(low, high + 1):
                inner[index] = arb(k)
                total = combine(total, term(inner)[0])
            return total

        return accumulate


def _by_enclosure(expr: Expr, values: Values) -> arb:
    point = {name: value for name in expr.free if (value := simplest(values[name])) is not None}
    if len(point) < len(expr.free) or any(
        abs(value) > 1000 or height(value) > 60 for value in point.values()
    ):
        raise TooCostly
    try:
        return ball(enclose(expr, point))
    except Undefined:
        return NAN


@lru_cache(maxsize=2048)
def program(*exprs: Expr) -> Program:
    """Call this, and the program, at a precision of SCREEN_BITS."""
    return Program(exprs)
