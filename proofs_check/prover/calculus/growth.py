"""Rates of growth as t tends to infinity: products of powers of t, exponentials and logarithms.

A monomial is exp(c1*s1 + c2*s2 + ...), kept as its pairs (s, c). Each scale s tends to infinity.
It is another monomial, or an integer k for the logarithm taken k times: so exp(-r*t) is
((0, -r),), t^a is ((1, a),) and log(t) is ((2, 1),).
"""

from __future__ import annotations

from proofs_check.prover.calculus.scope import Scope, Unknown
from proofs_check.statement import ONE, ZERO, Expr, Op, number

Monomial = tuple[tuple["int | Monomial", Expr], ...]
Scale = int | Monomial

CONSTANT: Monomial = ()


def power_of_t(exponent: int) -> Monomial:
    return ((1, number(exponent)),)


def as_monomial(scale: Scale) -> Monomial:
    return ((scale + 1, ONE),) if isinstance(scale, int) else scale


def as_scale(monomial: Monomial) -> Scale:
    match monomial:
        case ((int(depth), exponent),) if depth > 0 and exponent == ONE:
            return depth - 1
    return monomial


class Growth:
    """Arithmetic and order of monomials, whose exponents may hold parameters."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope

    def add(self, a: Expr, b: Expr) -> Expr:
        if a.op is b.op is Op.NUMBER:
            return number(a.number + b.number)
        return b if a == ZERO else self.scope.simplify(a + b)

    def multiply(self, a: Expr, b: Expr) -> Expr:
        if a.op is b.op is Op.NUMBER:
            return number(a.number * b.number)
        return b if a == ONE else a if b == ONE else self.scope.simplify(a * b)

    def times(self, a: Monomial, b: Monomial) -> Monomial:
        if not a or not b:
            return a or b
        exponents = dict(a)
        for scale, exponent in b:
            exponents[scale] = self.add(exponents.get(scale, ZERO), exponent)
        pairs = [pair for pair in exponents.items() if pair[1] != ZERO]
        return tuple(sorted(pairs, key=lambda pair: repr(pair[0])))

    def raised(self, monomial: Monomial, exponent: Expr) -> Monomial:
        if exponent == ZERO:
            return CONSTANT
        return tuple((scale, self.multiply(inner, exponent)) for scale, inner in monomial)

    def over(self, a: Monomial, b: Monomial) -> Monomial:
        return self.times(a, self.raised(b, number(-1)))

    def trend(self, monomial: Monomial, quick: bool = False) -> int:
        """1 if the monomial tends to infinity, -1 if to 0, and 0 if it is 1."""
        return self.leading(monomial, quick)[1]

    def compare(self, a: Monomial, b: Monomial, quick: bool = False) -> int:
        return 0 if a == b else self.trend(self.over(a, b), quick)

    def is_below(self, a: Monomial, b: Monomial) -> bool:
        """Whether `a` is plainly of smaller order than `b`."""
        try:
            return self.compare(a, b, quick=True) < 0
        except Unknown:
            return False

    def leading(self, monomial: Monomial, quick: bool = False) -> tuple[Scale, int]:
        """The scale that decides where the monomial goes, and the sign of its exponent."""
        exponents = dict(monomial)
        while exponents:
            largest, *others = exponents
            for scale in others:
                order = self.compare_scales(scale, largest, quick)
                if order == 0:
                    exponents[largest] = self.add(exponents[largest], exponents.pop(scale))
                elif order > 0:
                    largest = scale
            exponent = exponents.pop(largest)
            sign = self.scope.known_sign(exponent) if quick else self.scope.sign(exponent)
            if sign is None:
                raise Unknown
            if sign:
                return largest, sign
        return CONSTANT, 0

    def compare_scales(self, a: Scale, b: Scale, quick: bool = False) -> int:
        if isinstance(a, int) and isinstance(b, int):
            return (a < b) - (a > b)
        return self.compare(as_monomial(a), as_monomial(b), quick)

    def is_integrable(self, monomial: Monomial) -> bool:
        """Whether the integral to infinity converges, by Bertrand's scale 1/(t log t ...)."""
        depth = 0
        while True:
            monomial = self.times(monomial, as_monomial(depth))
            scale, sign = self.leading(monomial)
            depth += 1
            if sign >= 0 or self.compare_scales(scale, depth) >= 0:
                return sign < 0
