"""Limits, eventual signs and convergence, read off an expansion at the point.

An expansion succeeds only if the expression is defined near the point, so a limit proves that too.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import reduce

from proofs_check.prover.calculus import shapes
from proofs_check.prover.calculus.growth import CONSTANT, power_of_t
from proofs_check.prover.calculus.scope import Found, NoValue, Scope, Unknown
from proofs_check.prover.calculus.series import Series, SeriesAlgebra, TooCoarse, constant
from proofs_check.prover.calculus.shapes import MINUS_ONE, as_int, factorial, infinite_sign, infinity
from proofs_check.prover.definedness import conditions
from proofs_check.prover.derivatives import NotDifferentiable, derivative, without_derivatives
from proofs_check.statement import INFINITY, ONE, PI, ZERO, Expr, Op, node, number

_ORDERS = (2, 3, 5, 8)
_HALF = number(Fraction(1, 2))
COMPARISONS = {
    Op.EQ: operator.eq,
    Op.NE: operator.ne,
    Op.LT: operator.lt,
    Op.LE: operator.le,
    Op.GT: operator.gt,
    Op.GE: operator.ge,
}


@dataclass(frozen=True)
class Approach:
    """A variable that tends to a point: from above if `side` is 1, from below if it is -1."""

    variable: Expr
    point: Expr
    side: int

    @staticmethod
    def to_infinity(variable: Expr) -> Approach:
        return Approach(variable, INFINITY, -1)


class Expansion(SeriesAlgebra):
    """Series of expressions, with the variable written as t, -t, or the point plus or minus 1/t."""

    def __init__(self, approach: Approach, scope: Scope, order: int) -> None:
        super().__init__(scope, order)
        self.name = approach.variable.name
        if sign := infinite_sign(approach.point):
            start = Series({power_of_t(1): number(sign)})
        else:
            point = constant(scope.simplify(scope.defined(approach.point)))
            start = self.plus(point, Series({power_of_t(-1): number(approach.side)}))
        self._known = {approach.variable: start}

    def of(self, expr: Expr) -> Series:
        if expr not in self._known:
            if self.name in expr.free:
                self._known[expr] = self._expand(expr)
            else:
                self._known[expr] = constant(self.scope.simplify(self.scope.defined(expr)))
        return self._known[expr]

    def holds(self, relation: Expr) -> bool:
        """Whether the relation is true from some point on; if not, it is false from some point on."""
        if relation.op is Op.AND:
            return all([self.holds(link) for link in relation.args])  # noqa: C419 (each must be defined)
        if relation.op not in COMPARISONS:
            raise Unknown
        left, right = relation.args
        return bool(COMPARISONS[relation.op](self.sign(self.of(left - right)), 0))

    def _expand(self, expr: Expr) -> Series:
        args = expr.args
        match expr.op:
            case Op.ADD:
                return self.plus(*map(self.of, args))
            case Op.NEG:
                return self.scaled(self.of(args[0]), MINUS_ONE)
            case Op.MUL:
                return reduce(self.times, map(self.of, args))
            case Op.DIV:
                return self.times(self.of(args[0]), self.power(self.of(args[1]), MINUS_ONE))
            case Op.POW if self.name in args[1].free:
                return self._exponential(*args)
            case Op.POW:
                return self.power(self.of(args[0]), self.of(args[1]).terms.get(CONSTANT, ZERO))
            case Op.EXP:
                return self.exp(self.of(args[0]))
            case Op.LOG:
                return self.log(self.of(args[0]))
            case Op.SQRT:
                return self.power(self.of(args[0]), _HALF)
            case Op.CBRT:
                size = self.power(self.of(node(Op.ABS, *args)), number(Fraction(1, 3)))
                return self.scaled(size, number(self.sign(self.of(args[0]))))
            case Op.ABS:
                return self.scaled(self.of(args[0]), number(self.sign(self.of(args[0]))))
            case Op.MAX | Op.MIN:
                wins = Op.GE if expr.op is Op.MAX else Op.LE
                return self.of(reduce(lambda a, b: a if self.holds(node(wins, a, b)) else b, args))
            case Op.CASES:
                for value, condition in zip(args[::2], args[1::2], strict=True):
                    if self.holds(condition):
                        return self.of(value)
            case Op.FACTORIAL:
                return self._stirling(args[0])
            case Op.BINOMIAL:
                return self._binomial(*args)
            case Op.CALL:
                return self._call(expr, 0)
            case Op.DIFF:
                return self._derivative(expr)
            case Op.INTEGRAL if self.name not in args[0].free - args[1].free:
                return self._tail(*args[:3]) if args[3] == INFINITY else self._shrinking_integral(*args)
        raise Unknown

    def _exponential(self, base: Expr, exponent: Expr) -> Series:
        below, above = self.of(base), self.of(exponent)
        is_integer = self.scope.facts.is_integer
        if self.name not in base.free and self.scope.known_sign(base) is None and is_integer(exponent):
            # |base| is at most (1 + base^2)/2, which is positive, and below 1 if |base| is.
            if self.scope.holds(node(Op.GT, base, 0)):
                return self.exp(above, base)
            if self.scope.holds(node(Op.LT, base**2, 1)) and self.sign(above) > 0:
                return _bounded_by(self.exp(above, (1 + base**2) / 2))
        sign = self.sign(below)
        if sign > 0:
            if self.name not in base.free:
                return self.exp(above, base)
            return self.exp(self.times(above, self.log(below)))
        if sign == 0 and self.sign(above) > 0:
            return constant(ZERO)
        self.scope.require_integer(exponent)
        if sign == 0:
            raise Unknown
        size = self._exponential(-base, exponent)
        for parity in (0, 1):
            if is_integer(self.scope.simplify((exponent + parity) / 2)):
                return self.scaled(size, number((-1) ** parity))
        return _bounded_by(size)

    def _growing(self, expr: Expr) -> Series:
        """The series of an integer that tends to infinity."""
        self.scope.require_integer(expr)
        lead = self.lead(self.of(expr))
        if lead is None or lead.sign < 0 or self.growth.trend(lead.monomial) <= 0:
            raise Unknown
        return self.of(expr)

    def _nearly(self, series: Series, large: Series) -> Series:
        """The series times 1 + O(1/large)."""
        return self.times(series, self.plus(constant(ONE), _bounded_by(self.power(large, MINUS_ONE))))

    def _stirling(self, count: Expr) -> Series:
        large = self._growing(count)
        self.scope.cite("Stirling's formula", "")
        size = node(Op.SQRT, 2 * PI * count) * node(Op.EXP, count * shapes.log(count) - count)
        return self._nearly(self.of(size), large)

    def _binomial(self, top: Expr, bottom: Expr) -> Series:
        large = self._growing(top)
        if self.name in bottom.free:
            return self.of(factorial(top) / (factorial(bottom) * factorial(top - bottom)))
        if (count := as_int(bottom)) is not None and 0 <= count <= 6:
            return self.of(shapes.falling(top, count) / factorial(bottom))
        return self._nearly(self.of(top**bottom / factorial(bottom)), large)

    def _call(self, call: Expr, position: int) -> Series:
        """Taylor's formula for an abstract function, in its arguments from `position` on."""
        if position == len(call.args):
            return constant(call)
        large, middle, small = self.parts(self.of(call.args[position]))
        if not large.is_zero:
            raise Unknown
        args = (*call.args[:position], middle, *call.args[position + 1 :])

        def partial(count: int) -> Series:
            orders = tuple(n + count * (i == position) for i, n in enumerate(call.function.orders))
            return self._call(Expr(Op.CALL, args, replace(call.function, orders=orders)), position + 1)

        return self.taylor(small, partial)

    def _tail(self, body: Expr, x: Expr, low: Expr) -> Series:
        """The integral from t to infinity of something below 1/t^2 is at most t times its size."""
        if self.scope.facts.is_integer(low) or self.of(low) != Series({power_of_t(1): ONE}):
            raise Unknown
        size = _bounded_by(self.of(shapes.at(body, x, low) * low))
        if any(self.growth.compare(error, power_of_t(-1)) > 0 for error in size.errors):
            raise TooCoarse
        return size

    def _shrinking_integral(self, body: Expr, x: Expr, low: Expr, high: Expr) -> Series:
        """Taylor's formula for the antiderivative, where both bounds tend to one point."""
        (large, point, below), (other_large, other_point, above) = (
            self.parts(self.of(end)) for end in (low, high)
        )
        if not large.is_zero or not other_large.is_zero or point != other_point:
            raise Unknown
        # Under the point's own name, a first derivative across a kink would pass for smoothness.
        body, x, _ = self.scope.bind(body, x)
        self.scope.defined(node(Op.DIFF, body, x, point))

        def slope(count: int) -> Series:
            return self.of(
                shapes.at(reduce(derivative, [x.name] * (count - 1), body), x, point) if count else ZERO
            )

        return self.minus(self.taylor(above, slope), self.taylor(below, slope))

    def _derivative(self, expr: Expr) -> Series:
        for _, options, guard in conditions(expr, whole=self.scope.facts.is_integer):
            if all(map(self.holds, guard)) and not any(all(map(self.holds, option)) for option in options):
                raise Unknown
        try:
            return self.of(without_derivatives(expr))
        except NotDifferentiable:
            raise Unknown from None


def _bounded_by(series: Series) -> Series:
    return Series({}, (*series.terms, *series.errors))


def _refining(approach: Approach, scope: Scope, read: Callable[[Expansion], Found]) -> Found:
    for order in _ORDERS:
        try:
            return read(Expansion(approach, scope, order))
        except TooCoarse:
            continue
    raise Unknown


def one_sided_limit(expr: Expr, approach: Approach, scope: Scope) -> Expr:
    """The limit, finite or infinite."""

    def read(expansion: Expansion) -> Expr:
        series, below = expansion.of(expr), expansion.growth.is_below
        lasting = Series(
            {m: c for m, c in series.terms.items() if not below(m, CONSTANT)},
            tuple(error for error in series.errors if not below(error, CONSTANT)),
        )
        if any(below(CONSTANT, m) for m in lasting.terms):
            lead = expansion.lead(lasting)
            if lead is not None and expansion.growth.trend(lead.monomial) > 0:
                return infinity(lead.sign)
        large, middle, _ = expansion.parts(lasting)
        return infinity(sign) if (sign := expansion.sign(large)) else middle

    return _refining(approach, scope, read)


def sequence_limit(expr: Expr, index: Expr, scope: Scope) -> Expr:
    """The limit along the integers, of the even and odd terms apart if signs alternate."""
    approach = Approach.to_infinity(index)
    counting = scope.assuming(integers=[index.name])

    def by_parity() -> Expr:
        if not any(part.op is Op.POW and index.name in part.args[1].free for part in expr.walk()):
            raise Unknown
        even, odd = (
            one_sided_limit(shapes.at(expr, index, 2 * index + i), approach, counting) for i in (0, 1)
        )
        return common_limit(even, odd, scope)

    return scope.first(lambda: one_sided_limit(expr, approach, counting), by_parity)


def common_limit(one: Expr, other: Expr, scope: Scope) -> Expr:
    """The value on which the limits along two paths agree."""
    signs = infinite_sign(one), infinite_sign(other)
    if one == other or (signs == (0, 0) and scope.sign(one - other) == 0):
        return one
    raise NoValue("it comes near two different values, so it has no limit")


def sign_near(expr: Expr, approach: Approach, scope: Scope) -> int:
    return _refining(approach, scope, lambda expansion: expansion.sign(expansion.of(expr)))


def decays_exponentially(expr: Expr, x: Expr, scope: Scope) -> bool:
    def read(expansion: Expansion) -> bool:
        growth = expansion.growth
        leading = map(growth.leading, _bounded_by(expansion.of(expr)).errors)
        return all(sign < 0 and growth.compare_scales(scale, 0) >= 0 for scale, sign in leading)

    return _refining(Approach.to_infinity(x), scope, read)


def divergence(expr: Expr, approach: Approach, scope: Scope) -> int:
    """0 if the integral or sum converges absolutely at the point, else the sign of its infinity."""

    def read(expansion: Expansion) -> int:
        series, growth = expansion.of(expr), expansion.growth
        if not infinite_sign(approach.point):
            series = expansion.times(series, Series({power_of_t(-2): ONE}))
        lasting = Series(
            {m: c for m, c in series.terms.items() if not growth.is_integrable(m)},
            tuple(error for error in series.errors if not growth.is_integrable(error)),
        )
        return expansion.sign(lasting)

    return _refining(approach, scope, read)
