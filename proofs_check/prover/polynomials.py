"""FLINT polynomials over the rationals, and their ratios in lowest terms."""

from __future__ import annotations

from dataclasses import dataclass, field
from fractions import Fraction
from functools import lru_cache, reduce
from math import comb, prod
from typing import Any, TypeAlias

from flint import fmpq, fmpq_mat

from proofs_check.prover.proof import OutOfSteps

Poly: TypeAlias = Any  # flint.fmpq_mpoly

_MOST_TERM_PRODUCTS = 5_000_000  # FLINT cannot be interrupted, so larger work is never started
_HIGHEST_FACTORED_DEGREE = 48
_MOST_TERMS = 50_000
_MOST_BITS = 1_000_000


def fraction(value: fmpq) -> Fraction:
    return Fraction(int(value.p), int(value.q))


def rational(value: Fraction | int) -> fmpq:
    return fmpq(value.numerator, value.denominator)


def generators(poly: Poly) -> list[int]:
    """The indices of the generators that occur."""
    return [] if poly.is_zero() else [index for index, degree in enumerate(poly.degrees()) if degree]


def degree(poly: Poly, index: int) -> int:
    return int(poly.degrees()[index])


def multiplied(first: Poly, second: Poly) -> Poly:
    if len(first) * len(second) > _MOST_TERM_PRODUCTS:
        raise OutOfSteps
    return first * second


def is_expandable(poly: Poly, exponent: int) -> bool:
    """Whether the power is small enough to multiply out."""
    if poly.is_zero():
        return True
    bits = max(coefficient.height_bits() for coefficient in poly.coeffs())
    if exponent * bits > _MOST_BITS or exponent * poly.total_degree() > 5000:
        return False
    dense = prod(int(own) * exponent + 1 for own in poly.degrees())
    return dense <= _MOST_TERMS or comb(len(poly) + exponent - 1, exponent) <= _MOST_TERMS


def coefficients(poly: Poly, index: int) -> list[Poly]:
    """The coefficients of one generator's powers, from the constant upward."""
    generator = poly.context().gen(index)
    found = []
    while True:
        found.append(poly.subs({index: 0}))
        poly -= found[-1]
        if poly.is_zero():
            return found
        poly /= generator


def graded(poly: Poly, indices: list[int]) -> dict[int, Poly]:
    """The parts that are homogeneous in these generators, by degree."""
    parts: dict[int, dict[tuple[int, ...], fmpq]] = {}
    for monomial, coefficient in poly.terms():
        parts.setdefault(int(sum(monomial[index] for index in indices)), {})[monomial] = coefficient
    return {total: poly.context().from_dict(terms) for total, terms in parts.items()}


def substituted(poly: Poly, index: int, top: Poly, bottom: Poly) -> Poly:
    """The polynomial at generator = top/bottom, times bottom to the generator's degree."""
    *lower, result = coefficients(poly, index)
    scale, work = bottom, 0
    for coefficient in reversed(lower):
        work += len(result) * len(top) + len(coefficient) * len(scale)
        if work > _MOST_TERM_PRODUCTS:
            raise OutOfSteps
        result = multiplied(result, top) + multiplied(coefficient, scale)
        scale = multiplied(scale, bottom)
    return result


@dataclass(frozen=True)
class _Hashed:
    """FLINT's polynomials have no hash, so a cache knows them by their text."""

    text: str
    width: int
    poly: Poly = field(compare=False)


def factored(poly: Poly) -> tuple[fmpq, list[tuple[Poly, int]]]:
    """A constant and irreducible factors; of a large polynomial, only the common monomial is taken out."""
    if poly.is_zero():
        return fmpq(0), []
    monomial = poly.term_content()
    rest = poly / monomial
    common = [(poly.context().gen(index), degree(monomial, index)) for index in generators(monomial)]
    if len(rest) <= 1500 and 1 < rest.total_degree() <= _HIGHEST_FACTORED_DEGREE:
        constant, factors = _irreducibles(_Hashed(str(rest), rest.context().nvars(), rest))
        return constant, common + factors
    content = reduce(fmpq.gcd, rest.coeffs(), fmpq(0)) * (1 if rest.leading_coefficient() > 0 else -1)
    return content, common if rest.is_constant() else [*common, (rest / content, 1)]


@lru_cache(maxsize=1024)
def _irreducibles(hashed: _Hashed) -> tuple[fmpq, list[tuple[Poly, int]]]:
    poly = hashed.poly
    strides = [1] * hashed.width
    if poly.total_degree() > _HIGHEST_FACTORED_DEGREE // 3:  # FLINT can take seconds on a polynomial in x^15
        poly, strides = poly.deflation()
    constant, factors = poly.factor()
    return constant, [(factor.inflate(strides), int(count)) for factor, count in factors]


class Ratio:
    """top/bottom in lowest terms, with the bottom's leading coefficient 1."""

    __slots__ = ("bottom", "top")

    def __init__(self, top: Poly, bottom: Poly | None = None) -> None:
        if bottom is None:
            bottom = top.context().constant(1)
        elif not bottom.is_one():
            if bottom.is_zero():
                raise ZeroDivisionError
            if len(top) + len(bottom) > _MOST_TERMS:
                raise OutOfSteps
            common = top.gcd(bottom) * bottom.leading_coefficient()
            top, bottom = top / common, bottom / common
        self.top: Poly = top
        self.bottom: Poly = bottom

    def __add__(self, other: Ratio) -> Ratio:
        if self.bottom == other.bottom:
            return Ratio(self.top + other.top, self.bottom)
        common = self.bottom.gcd(other.bottom)
        mine, theirs = self.bottom / common, other.bottom / common
        top = multiplied(self.top, theirs) + multiplied(other.top, mine)
        return Ratio(top, multiplied(self.bottom, theirs))

    def __sub__(self, other: Ratio) -> Ratio:
        return self + other.scaled(-1)

    def __mul__(self, other: Ratio) -> Ratio:
        return Ratio(multiplied(self.top, other.top), multiplied(self.bottom, other.bottom))

    def __truediv__(self, other: Ratio) -> Ratio:
        return Ratio(multiplied(self.top, other.bottom), multiplied(self.bottom, other.top))

    def __pow__(self, exponent: int) -> Ratio:
        if not self.is_expandable(exponent):
            raise OutOfSteps
        top, bottom = self.top ** abs(exponent), self.bottom ** abs(exponent)
        return Ratio(top, bottom) if exponent >= 0 else Ratio(bottom, top)

    def is_expandable(self, exponent: int) -> bool:
        size = abs(exponent)
        return size < 2 or (is_expandable(self.top, size) and is_expandable(self.bottom, size))

    def scaled(self, factor: Fraction | int) -> Ratio:
        return Ratio(self.top * rational(factor), self.bottom)

    def at(self, index: int, value: Ratio) -> Ratio:
        """This ratio with one generator replaced."""
        top, bottom = (substituted(part, index, value.top, value.bottom) for part in (self.top, self.bottom))
        excess = degree(self.bottom, index) - max(degree(self.top, index), 0)
        return Ratio(top, bottom) * Ratio(value.bottom) ** excess

    @property
    def constant(self) -> Fraction | None:
        if not (self.top.is_constant() and self.bottom.is_one()):
            return None
        return Fraction(0) if self.top.is_zero() else fraction(self.top.leading_coefficient())

    @property
    def key(self) -> tuple[str, str]:
        """Stands in for the ratio in a dictionary, as FLINT's polynomials have no hash."""
        return str(self.top), str(self.bottom)

    def factors(self) -> tuple[Fraction, list[tuple[Poly, int]]]:
        """A constant and the factors, those of the bottom with negative counts."""
        above, upper = factored(self.top)
        below, lower = factored(self.bottom)
        return fraction(above / below), upper + [(factor, -count) for factor, count in lower]


def combination(target: Ratio, basis: list[Ratio]) -> list[Fraction] | None:
    """Rational weights that sum the basis to the target, if there are any."""
    common = target.bottom
    for member in basis:
        common = multiplied(common, member.bottom / common.gcd(member.bottom))
    columns = [multiplied(ratio.top, common / ratio.bottom).to_dict() for ratio in (*basis, target)]
    monomials = list({monomial: None for column in columns for monomial in column})
    entries = [column.get(monomial, 0) for monomial in monomials for column in columns]
    echelon, rank = fmpq_mat(len(monomials), len(columns), entries).rref()
    weights = [Fraction(0)] * len(basis)
    for row in range(rank):
        pivot = next(column for column in range(len(columns)) if echelon[row, column] != 0)
        if pivot == len(basis):
            return None
        weights[pivot] = fraction(echelon[row, len(basis)])
    return weights
