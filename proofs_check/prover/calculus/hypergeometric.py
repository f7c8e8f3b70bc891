"""The textbook sums: geometric, binomial, exponential, negative binomial, logarithmic, Vandermonde's.

Each takes a polynomial weight P. Newton's formula P(j) = sum of D^i P(0) * binomial(j, i), where D
is the forward difference, reduces that to the plain sum, since binomial(j, i) / j! = 1 / (i! (j - i)!).
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from proofs_check.prover.calculus.scope import Scope, Unknown
from proofs_check.prover.calculus.shapes import (
    as_int,
    at,
    degree,
    difference,
    factorial,
    falling,
    is_infinite,
    log,
    power,
)
from proofs_check.prover.calculus.terms import LARGEST_DEGREE, Powers, factored, linear, multiplied
from proofs_check.prover.derivatives import product, total
from proofs_check.statement import ONE, PI, ZERO, Expr, Op, node, number

_ZETA = {2: PI**2 / 6, 4: PI**4 / 90}


@dataclass
class Summand:
    """weight * exponentials * the factorials of `above` / the factorials of `below`."""

    index: Expr
    low: Expr
    high: Expr
    scope: Scope
    weight: Expr
    exponentials: Powers
    above: list[Expr]
    below: list[Expr]

    def slope(self, expr: Expr) -> Expr:
        return linear(expr, self.index, self.scope)[0]

    def distance(self, expr: Expr, point: Expr) -> int:
        """The expression at an end of the range, which must be a small natural number."""
        found = None if is_infinite(point) else as_int(self.scope.simplify(at(expr, self.index, point)))
        if found is None or not 0 <= found <= LARGEST_DEGREE:
            raise Unknown
        return found

    @property
    def ratio(self) -> Expr:
        """The ratio of successive values of the exponentials."""
        ratio = product(power(base, self.slope(exponent)) for base, exponent in self.exponentials)
        return self.scope.simplify(self.scope.defined(ratio))

    def differences(self, point: Expr) -> list[Expr]:
        order = degree(self.weight, self.index)
        if order is None or order > LARGEST_DEGREE:
            raise Unknown
        self.scope.defined(self.weight)
        return [self.scope.simplify(difference(self.weight, self.index, i, point)) for i in range(order + 1)]

    def newton(self, origin: Expr, moment: Callable[[int], Expr]) -> Expr:
        pairs = enumerate(self.differences(origin))
        return total(step / math.factorial(i) * moment(i) for i, step in pairs if step != ZERO)

    def first_terms(self, origin: Expr, count: int, term: Callable[[int], Expr]) -> Expr:
        return total(at(self.weight, self.index, origin + j) * term(j) for j in range(count))

    def origin(self, counter: Expr) -> Expr:
        """The index at which an expression of slope 1 is 0."""
        return self.scope.simplify(self.index - counter)

    def require_convergent(self, rule: str, ratio: Expr) -> None:
        self.scope.require(node(Op.LT, ratio, 1), node(Op.GT, ratio, -1))
        self.scope.cite(rule, f"by {rule}, as -1 < {{}} < 1", ratio)


def named_sum(weight: Expr, kernel: Powers, index: Expr, low: Expr, high: Expr, scope: Scope) -> Expr:
    """The sum of a rational weight times powers and factorials, if it is a textbook one."""
    summand = _read(weight, kernel, index, low, high, scope)
    rising = [arg for arg in summand.below if summand.slope(arg) == ONE]
    sinking = [arg for arg in summand.below if summand.slope(arg) == number(-1)]
    if len(rising) + len(sinking) < len(summand.below):
        raise Unknown
    match len(summand.above), len(rising), len(sinking), is_infinite(high):
        case 0, 0, 0, _ if degree(summand.weight, index) is not None:
            value = _geometric(summand)
        case 0, 0, 0, True:
            value = _reciprocal(summand)
        case 0, 1, 0, True:
            value = _exponential(summand, *rising)
        case 1, 1, 0, True:
            value = _negative_binomial(summand, *rising)
        case 0, 1, 1, False:
            value = _binomial(summand, *rising, *sinking)
        case 0, 2, 2, False:
            value = _vandermonde(summand, rising, sinking)
        case _:
            raise Unknown
    return scope.defined(value)


def _read(weight: Expr, kernel: Powers, index: Expr, low: Expr, high: Expr, scope: Scope) -> Summand:
    counts: dict[Expr, int] = {}
    exponentials = []
    for base, exponent in kernel:
        if index.name not in base.free:
            exponentials.append((base, exponent))
            continue
        count = as_int(exponent)
        if count is None or abs(count) > 2 or base.op not in (Op.FACTORIAL, Op.BINOMIAL):
            raise Unknown
        parts = [(base.args[0], count)]
        if base.op is Op.BINOMIAL:
            top, bottom = base.args
            parts += [(bottom, -count), (top - bottom, -count)]
            scope.counting(index, low, high).defined(factorial(bottom) * factorial(top - bottom))
        for argument, times in parts:
            argument = scope.simplify(argument)
            counts[argument] = counts.get(argument, 0) + times
    moving = {argument: count for argument, count in counts.items() if index.name in argument.free}
    fixed = (power(factorial(arg), number(count)) for arg, count in counts.items() if arg not in moving)
    above = [arg for arg, count in moving.items() for _ in range(count)]
    below = [arg for arg, count in moving.items() for _ in range(-count)]
    if degree(weight, index) is None:
        weight = _absorb(scope.simplify(weight), below, index, scope)
    return Summand(index, low, high, scope, product((weight, *fixed)), tuple(exponentials), above, below)


def _absorb(weight: Expr, below: list[Expr], index: Expr, scope: Scope) -> Expr:
    """Move denominators into the factorials below: 1 / ((k + 2) k!) is (k + 1) / (k + 2)!."""
    for place, argument in enumerate(below):
        term = factored(weight, index, scope)
        gaps = [0]
        for base, _ in term.split(lambda _, exponent: exponent == number(-1))[0]:
            scale = linear(argument, index, scope)[0] / linear(base, index, scope)[0]
            gaps.append(as_int(scope.simplify(base * scope.defined(scale) - argument)) or 0)
        if 0 < (gap := max(gaps)) <= LARGEST_DEGREE:
            below[place] = scope.simplify(argument + gap)
            weight = scope.simplify(weight * falling(below[place], gap))
    return weight


def _geometric(summand: Summand) -> Expr:
    index, low, high, scope = summand.index, summand.low, summand.high, summand.scope
    ratio, size = summand.ratio, multiplied(summand.exponentials)

    def tail(start: Expr) -> Expr:
        steps = enumerate(summand.differences(start))
        weights = (step * power(ratio, number(i)) / power(1 - ratio, number(i + 1)) for i, step in steps)
        return at(size, index, start) * total(weights)

    if is_infinite(high):
        summand.require_convergent("the geometric series", ratio)
        return tail(low)
    if ratio == ONE or scope.known_sign(ratio - 1) == 0:
        scope.cite("the sum of a polynomial", "by the sum of a polynomial")
        steps = enumerate(summand.differences(low))
        count = high - low + 1
        return at(size, index, low) * total(
            d * falling(count, i + 1) / math.factorial(i + 1) for i, d in steps
        )
    scope.require(node(Op.NE, ratio, 1))
    scope.cite("the geometric sum", "by the geometric sum, as {} != 1", ratio)
    return tail(low) - tail(high + 1)


def _reciprocal(summand: Summand) -> Expr:
    """The sum of z^j / j^m to infinity, where it is a logarithm or an even value of zeta."""
    index, scope, ratio = summand.index, summand.scope, summand.ratio
    term = factored(summand.weight, index, scope)
    if len(term.powers) != 1:
        raise Unknown
    ((base, exponent),) = term.powers
    slope, order = summand.slope(base), -int(exponent.number)
    counter = scope.simplify(scope.defined(base / slope))
    first = summand.distance(counter - 1, summand.low) + 1
    if order == 1:
        scope.require(node(Op.LT, ratio, 1), node(Op.GE, ratio, -1))
        scope.cite("the logarithmic series", "by the logarithmic series, as -1 <= {} < 1", ratio)
        whole = -log(1 - ratio)
    elif order in _ZETA and as_int(ratio) in (1, -1):
        scope.cite("Euler's values of the zeta function", "by Euler's values of the zeta function")
        whole = _ZETA[order] * (1 if ratio == ONE else Fraction(2, 2**order) - 1)
    else:
        raise Unknown
    rest = whole - total(ratio**j / j**order for j in range(1, first))
    return (
        term.coefficient
        / slope**order
        * at(multiplied(summand.exponentials), index, summand.origin(counter))
        * rest
    )


def _exponential(summand: Summand, counter: Expr) -> Expr:
    ratio, origin = summand.ratio, summand.origin(counter)
    whole = summand.newton(origin, lambda i: ratio**i) * node(Op.EXP, ratio)
    skipped = summand.first_terms(
        origin, summand.distance(counter, summand.low), lambda j: ratio**j / factorial(j)
    )
    summand.scope.cite("the exponential series", "by the series of {}", node(Op.EXP, ratio))
    return at(multiplied(summand.exponentials), summand.index, origin) * (whole - skipped)


def _negative_binomial(summand: Summand, counter: Expr) -> Expr:
    ratio, origin = summand.ratio, summand.origin(counter)
    gap = summand.scope.simplify(summand.above[0] - counter)
    if summand.index.name in gap.free:
        raise Unknown
    summand.scope.defined(factorial(gap))
    summand.require_convergent("the negative binomial series", ratio)
    whole = summand.newton(origin, lambda i: factorial(gap + i) * ratio**i / (1 - ratio) ** (gap + i + 1))
    skipped = summand.first_terms(
        origin, summand.distance(counter, summand.low), lambda j: factorial(gap + j) * ratio**j / factorial(j)
    )
    return at(multiplied(summand.exponentials), summand.index, origin) * (whole - skipped)


def _binomial(summand: Summand, counter: Expr, remaining: Expr) -> Expr:
    """The sum of P(j) x^j y^(n - j) / (j! (n - j)!), where x or y may be 0."""
    index, scope = summand.index, summand.scope
    count, origin = scope.simplify(counter + remaining), summand.origin(counter)
    before, after = summand.distance(counter, summand.low), summand.distance(remaining, summand.high)
    ups, downs, outside = [], [], []
    for base, exponent in summand.exponentials:
        slope = summand.slope(exponent)
        if scope.known_sign(slope) == -1 and _grows_with(exponent, slope, count, summand, origin):
            downs.append(power(base, -slope))
            outside.append(power(base, scope.simplify(at(exponent, index, origin + count))))
        else:
            ups.append(power(base, slope))
            outside.append(power(base, scope.simplify(at(exponent, index, origin))))
    x, y = (scope.simplify(scope.defined(product(factors))) for factors in (ups, downs))
    both = scope.simplify(x + y)
    whole = summand.newton(origin, lambda i: falling(count, i) * x**i * power(both, count - i))
    first = summand.first_terms(
        origin, before, lambda j: falling(count, j) / factorial(j) * x**j * y ** (count - j)
    )
    last = total(
        at(summand.weight, index, origin + count - j)
        * falling(count, j)
        / factorial(j)
        * x ** (count - j)
        * y**j
        for j in range(after)
    )
    scope.cite("the binomial theorem", "by the binomial theorem for {}", (x + y) ** count)
    return product(outside) * (whole - first - last) / factorial(count)


def _grows_with(exponent: Expr, slope: Expr, count: Expr, summand: Summand, origin: Expr) -> bool:
    """Whether a falling exponent counts the terms that remain, as in y^(n - k), unlike y^(-k)."""
    start = summand.scope.simplify(at(exponent, summand.index, origin))
    return not start.free.isdisjoint(count.free - slope.free) or not count.free


def _vandermonde(summand: Summand, rising: list[Expr], sinking: list[Expr]) -> Expr:
    """The sum of P(j) / (j! (a - j)! (b - j)! (c + j)!) from j = 0 to a, with b >= a and c >= 0."""
    index, scope = summand.index, summand.scope
    counter, other = sorted(rising, key=lambda arg: scope.simplify(at(arg, index, summand.low)) != ZERO)
    remaining, spare = sorted(sinking, key=lambda arg: scope.simplify(at(arg, index, summand.high)) != ZERO)
    if (
        summand.ratio != ONE
        or summand.distance(counter, summand.low)
        or summand.distance(remaining, summand.high)
    ):
        raise Unknown
    a, b, c = (scope.simplify(size) for size in (counter + remaining, counter + spare, other - counter))
    scope.require(node(Op.GE, b, a), node(Op.GE, c, 0))
    whole = summand.newton(summand.low, lambda i: falling(a, i) * falling(b, i) * factorial(a + b + c - i))
    scope.cite("Vandermonde's identity", "by Vandermonde's identity")
    divisor = product(map(factorial, (a, b, a + c, b + c)))
    return at(multiplied(summand.exponentials), index, summand.low) * whole / divisor
