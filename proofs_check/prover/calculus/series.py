"""Asymptotic expansions: finitely many terms in `growth`'s monomials, and a bound on what is left."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from math import factorial

from proofs_check.prover.calculus.growth import CONSTANT, Growth, Monomial, as_monomial, as_scale
from proofs_check.prover.calculus.scope import Scope, Unknown
from proofs_check.prover.calculus.shapes import MINUS_ONE, E, as_int, falling, log, power
from proofs_check.statement import ONE, ZERO, Expr, number


class TooCoarse(Unknown):
    """The terms that would decide are lost in the remainder."""


@dataclass(frozen=True)
class Series:
    """The sum of the terms, plus at most a constant times the largest of the errors."""

    terms: dict[Monomial, Expr]
    errors: tuple[Monomial, ...] = ()

    @property
    def is_zero(self) -> bool:
        return not self.terms and not self.errors


def constant(value: Expr) -> Series:
    return Series({} if value == ZERO else {CONSTANT: value})


@dataclass(frozen=True)
class Lead:
    """A series as coefficient * monomial * (1 + rest), where the rest tends to 0."""

    coefficient: Expr
    sign: int
    monomial: Monomial
    rest: Series


class SeriesAlgebra:
    """Operations on series that keep `order` terms of each Taylor series."""

    def __init__(self, scope: Scope, order: int) -> None:
        self.scope = scope
        self.order = order
        self.growth = Growth(scope)

    def gather(self, terms: Iterable[tuple[Monomial, Expr]], errors: Iterable[Monomial]) -> Series:
        below = self.growth.is_below
        bounds = list(dict.fromkeys(errors))
        bounds = [error for error in bounds if not any(below(error, other) for other in bounds)]
        kept: dict[Monomial, Expr] = {}
        for monomial, coefficient in terms:
            if not any(monomial == error or below(monomial, error) for error in bounds):
                kept[monomial] = self.growth.add(kept.get(monomial, ZERO), coefficient)
        return Series({m: c for m, c in kept.items() if c != ZERO}, tuple(bounds))

    def plus(self, *parts: Series) -> Series:
        terms = (term for part in parts for term in part.terms.items())
        return self.gather(terms, (error for part in parts for error in part.errors))

    def times(self, a: Series, b: Series) -> Series:
        self.scope.facts.budget.spend(1 + len(a.terms) * len(b.terms) // 4)
        times, multiply = self.growth.times, self.growth.multiply
        terms = ((times(m, n), multiply(c, d)) for m, c in a.terms.items() for n, d in b.terms.items())
        errors = [times(error, m) for error in a.errors for m in (*b.terms, *b.errors)]
        return self.gather(terms, errors + [times(error, m) for error in b.errors for m in a.terms])

    def scaled(self, series: Series, factor: Expr) -> Series:
        return self.times(series, constant(factor))

    def minus(self, a: Series, b: Series) -> Series:
        return self.plus(a, self.scaled(b, MINUS_ONE))

    def lead(self, series: Series) -> Lead | None:
        """The leading term, whose coefficient has a proved sign; None if the series is exactly 0."""
        growth, terms = self.growth, dict(series.terms)
        while terms:
            largest, *rivals = (m for m in terms if not any(growth.is_below(m, n) for n in terms))
            for rival in rivals:
                order = growth.compare(rival, largest)
                if order == 0:
                    terms[largest] = growth.add(terms[largest], terms.pop(rival))
                elif order > 0:
                    largest = rival
            coefficient = terms.pop(largest)
            if any(growth.compare(error, largest) >= 0 for error in series.errors):
                raise TooCoarse
            if sign := self.scope.sign(coefficient):
                inverse = {growth.over(CONSTANT, largest): self.scope.simplify(1 / coefficient)}
                return Lead(
                    coefficient, sign, largest, self.times(Series(terms, series.errors), Series(inverse))
                )
        if series.errors:
            raise TooCoarse
        return None

    def sign(self, series: Series) -> int:
        """The sign that the series has from some point on."""
        return lead.sign if (lead := self.lead(series)) else 0

    def parts(self, series: Series) -> tuple[Series, Expr, Series]:
        """The terms that grow, the constant term, and the part that tends to 0."""
        if any(self.growth.trend(error) >= 0 for error in series.errors):
            raise TooCoarse
        large, middle, small = {}, ZERO, {}
        for monomial, coefficient in series.terms.items():
            trend = self.growth.trend(monomial)
            if trend > 0:
                large[monomial] = coefficient
            elif trend < 0:
                small[monomial] = coefficient
            else:
                middle = self.growth.add(middle, coefficient)
        return Series(large), middle, Series(small, series.errors)

    def taylor(self, small: Series, derivative: Callable[[int], Series]) -> Series:
        """A smooth function of a series that tends to 0, from its derivatives at 0."""
        if small.is_zero:
            return derivative(0)
        errors = (self.growth.raised(m, number(self.order)) for m in (*small.terms, *small.errors))
        remainder = self.gather((), errors)
        parts, running = [remainder, derivative(0)], constant(ONE)
        for j in range(1, self.order):
            running = self.plus(self.times(running, small), remainder)
            parts.append(self.times(running, self.scaled(derivative(j), number(Fraction(1, factorial(j))))))
        return self.plus(*parts)

    def exp(self, series: Series, base: Expr = E) -> Series:
        """A positive constant to the power of a series."""
        large, middle, small = self.parts(series)
        rate, monomial = log(base), CONSTANT
        for scale, coefficient in self.scaled(large, rate).terms.items():
            monomial = self.growth.times(monomial, ((as_scale(scale), coefficient),))
        outside = Series({monomial: self.scope.simplify(power(base, middle))})
        return self.times(outside, self.taylor(self.scaled(small, rate), lambda _: constant(ONE)))

    def log(self, series: Series) -> Series:
        lead = self.lead(series)
        if lead is None or lead.sign < 0:
            raise Unknown
        growing = Series({as_monomial(scale): exponent for scale, exponent in lead.monomial})
        near_one = self.taylor(
            lead.rest, lambda j: constant(number((-1) ** (j - 1) * factorial(j - 1)) if j else ZERO)
        )
        return self.plus(growing, constant(self.scope.simplify(log(lead.coefficient))), near_one)

    def power(self, series: Series, exponent: Expr) -> Series:
        """A series to a constant power."""
        simplify = self.scope.simplify
        if (count := as_int(exponent)) is not None and 0 <= count <= 6:
            return self.times(series, self.power(series, number(count - 1))) if count else constant(ONE)
        lead = self.lead(series)
        if lead is None:
            return constant(simplify(self.scope.defined(ZERO**exponent)))
        if lead.sign < 0:
            self.scope.require_integer(exponent)
        outside = {self.growth.raised(lead.monomial, exponent): simplify(power(lead.coefficient, exponent))}
        near_one = self.taylor(lead.rest, lambda j: constant(simplify(falling(exponent, j))))
        return self.times(Series(outside), near_one)
