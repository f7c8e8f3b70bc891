"""The normal form: an expression as a ratio of polynomials in atoms.

The ratio equals the expression, and its bottom is not zero, at each point of the facts where every
expression given to the field is defined. A law of logarithms or powers is used only under proved
signs. Where a sign is not known the node stays an atom, and the cases that would open it are noted.
"""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import reduce
from math import factorial
from operator import add, mul
from typing import TYPE_CHECKING

from flint import fmpz

from proofs_check.prover.atoms import Atom, Atoms
from proofs_check.prover.derivatives import as_cases
from proofs_check.prover.polynomials import Poly, Ratio, coefficients, degree, generators
from proofs_check.prover.signs import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Signed,
    Signs,
    direction,
    flipped,
    raised,
)
from proofs_check.statement import BINDERS, Expr, Op, links, node, variable

if TYPE_CHECKING:
    from proofs_check.prover.facts import Facts

RATIONAL = frozenset({Op.NUMBER, Op.VARIABLE, Op.ADD, Op.NEG, Op.MUL, Op.DIV})
_LONGEST_PRODUCT = 60  # of symbolic factors, from a factorial or a binomial
_LARGEST_FACTORIAL = 5000


class Field(Atoms):
    """Converts expressions that hold no DIFF. Raises ZeroDivisionError on one that is defined nowhere."""

    def __init__(self, facts: Facts, exprs: Iterable[Expr]) -> None:
        parts = {part for expr in exprs for part in expr.walk()}
        names = sorted(part.name for part in parts if part.op is Op.VARIABLE)
        opaque = sum(part.op not in RATIONAL and not is_small_power(part) for part in parts)
        super().__init__(8 * (1 + (2 * len(names) + 6 * opaque) // 8), len(names), facts.budget)
        self.budget.spend(0.5 + len(parts) / 20)
        self.facts = facts
        self.doubts: list[tuple[Signed, ...]] = []  # each a list of cases that covers every point
        self._forms: dict[Expr, Ratio] = {}
        self._factorials: list[tuple[Ratio, Ratio]] = []
        for name in names:
            self.form(variable(name))

    def form(self, expr: Expr) -> Ratio:
        if (known := self._forms.get(expr)) is None:
            known = self._forms[expr] = self.reduced(self._convert(expr))
            self.budget.spend(0.15 + (len(known.top) + len(known.bottom)) / 100)
        return known

    def _convert(self, expr: Expr) -> Ratio:
        args = expr.args
        match expr.op:
            case Op.NUMBER:
                return self.constant(expr.number)
            case Op.ADD:
                return reduce(add, map(self.form, args))
            case Op.NEG:
                return self.form(args[0]).scaled(-1)
            case Op.MUL:
                return reduce(mul, map(self.form, args))
            case Op.DIV:
                return self.form(args[0]) / self.form(args[1])
            case Op.POW:
                return self._power(expr)
            case Op.SQRT:
                return self._real_power(self.form(args[0]), self.constant(Fraction(1, 2)), NONNEGATIVE)
            case Op.CBRT:
                return self._cube_root(expr)
            case Op.EXP:
                return self._exp(self.form(args[0]))
            case Op.LOG:
                return self._log(self.form(args[0]))
            case Op.ABS | Op.MAX | Op.MIN:
                return self._kink(expr)
            case Op.CASES:
                return self._cases(expr)
            case Op.FACTORIAL:
                return self._factorial(expr)
            case Op.BINOMIAL:
                return self._binomial(expr)
        return self._opaque(expr)

    def _opaque(self, expr: Expr, signs: Signs = ANY, root: tuple[int, Ratio] | None = None) -> Ratio:
        if expr.op in BINDERS or expr.op is Op.CASES:  # their parts need not be defined
            return self.intern(expr, Atom(expr, signs))
        key = (expr.op, expr.value, *(self.form(arg).key for arg in expr.args))
        return self.intern(key, Atom(expr, signs, root=root))

    def _doubt(self, expr: Expr, *cases: Signs) -> None:
        possible = self.facts.signs(expr)
        doubt = tuple(Signed(expr, case) for case in cases if case & possible)
        if len(doubt) > 1 and doubt not in self.doubts:
            self.doubts.append(doubt)

    def _power(self, expr: Expr) -> Ratio:
        base, exponent = map(self.form, expr.args)
        value = exponent.constant
        if value is not None and value.denominator == 1:
            if is_small_power(expr) or base.is_expandable(value.numerator):
                return base**value.numerator
            return self._opaque(expr, raised(self.facts.signs(expr.args[0]), 2 + value.numerator % 2))
        if value is not None:
            return self._real_power(base, exponent, NONNEGATIVE if value > 0 else POSITIVE)
        signs = self.facts.signs(expr.args[0])
        if signs <= POSITIVE:
            return self._real_power(base, exponent, POSITIVE)
        if signs <= NEGATIVE:
            return self._parity(expr.args[1]) * self._real_power(base.scaled(-1), exponent, POSITIVE)
        if signs <= NULL:
            if self.facts.signs(expr.args[1]) <= NONZERO:
                return self.constant(0)
            self._doubt(expr.args[1], NULL, NONZERO)
        self._doubt(expr.args[0], POSITIVE, NULL, NEGATIVE)
        return self._opaque(expr, NONNEGATIVE if signs <= NONNEGATIVE else ANY)

    def _parity(self, exponent: Expr) -> Ratio:
        """(-1)^exponent, term by term if each is an integer."""
        one, form = self.constant(1), self.form(exponent)
        terms = [Ratio(self.ring.term(1, monomial)) for monomial in form.top.monoms()]
        whole = form.bottom.is_one() and all(coefficient.q == 1 for coefficient in form.top.coeffs())
        if not (whole and all(self.facts.is_integer(self.tree(term)) for term in terms)):
            return self._opaque(node(Op.POW, -1, exponent), NONZERO, (2, one))
        result = one
        for term, coefficient in zip(terms, form.top.coeffs(), strict=True):
            if coefficient.p % 2:
                power = node(Op.POW, -1, self.tree(term))
                result *= one.scaled(-1) if term.constant else self._opaque(power, NONZERO, (2, one))
        return result

    def _real_power(self, base: Ratio, exponent: Ratio, signs: Signs) -> Ratio:
        """A power of a positive base, or a positive rational power of one that may be zero."""
        if base.top.is_zero():
            return base
        if any(self.atoms[index].expr.op is Op.LOG for index in generators(exponent.top * exponent.bottom)):
            return self._exp(exponent * self._log(base))
        result = self.constant(1)
        for factor, count, own in self._split(base, signs):
            atom, scaled = self.atom_of(factor), exponent.scaled(count)
            if atom is None or atom.exponent is None:
                result *= self.raise_in_family(factor, scaled, own)
            elif atom.base is None:
                result *= self._exp(atom.exponent * scaled)
            else:
                result *= self.raise_in_family(atom.base, atom.exponent * scaled, own)
        return result

    def _split(self, value: Ratio, signs: Signs) -> list[tuple[Ratio, int, Signs]]:
        """A positive or non-negative value as a product of powers of such values, with their signs."""
        self.budget.spend(1 + len(value.top) / 4)
        constant, factors = value.factors()
        parts: list[tuple[Ratio, int, Signs]] = []
        unknown: list[tuple[Poly, int]] = []
        weak: list[tuple[Poly, int, int]] = []
        for position, (factor, count) in enumerate(factors):
            if position == len(factors) - 1 and count % 2 and not unknown and not weak:
                unknown.append((factor, count))  # its sign follows from the others'
                continue
            own = self.facts.signs(self.sum_tree(factor))
            if (sign := direction(own)) is None:
                unknown.append((factor, count))
            elif 0 in own and 0 in signs and count > 0:
                weak.append((factor, count, sign))
            else:
                parts.append((Ratio(factor * sign), count, POSITIVE))
                constant *= sign ** abs(count)
        if unknown:  # a factor that may vanish would hide the sign of the rest
            unknown += [(factor, count) for factor, count, _ in weak]
        else:
            parts += [(Ratio(factor * sign), count, NONNEGATIVE) for factor, count, sign in weak]
        sign = 1 if constant > 0 else -1
        if sign < 0 and not unknown and not weak:
            raise ZeroDivisionError
        if len(unknown) == 1 and unknown[0][1] % 2:
            factor, count = unknown[0]
            own = POSITIVE if count < 0 or self.facts.signs(self.sum_tree(factor)) <= NONZERO else signs
            parts.append((Ratio(factor * sign), count, own))
        elif unknown:
            rest = reduce(mul, (Ratio(factor) ** count for factor, count in unknown))
            parts.append((rest.scaled(sign), 1, signs))
            self._doubt(self.sum_tree(unknown[0][0]), POSITIVE, NULL, NEGATIVE)
        return parts + [(self.constant(prime), count, POSITIVE) for prime, count in _primes(abs(constant))]

    def _cube_root(self, expr: Expr) -> Ratio:
        radicand, signs = self.form(expr.args[0]), self.facts.signs(expr.args[0])
        if (sign := direction(signs)) is None:
            self._doubt(expr.args[0], NONNEGATIVE, NEGATIVE)
            return self._opaque(expr, signs, (3, radicand))
        third = self.constant(Fraction(1, 3))
        return self._real_power(radicand.scaled(sign), third, flipped(signs, sign) | POSITIVE).scaled(sign)

    def _exp(self, exponent: Ratio) -> Ratio:
        result = self.constant(1)
        for index in generators(exponent.top):
            atom = self.atoms[index]
            linear = degree(exponent.top, index) == 1 and degree(exponent.bottom, index) == 0
            if atom.expr.op is Op.LOG and atom.base is not None and linear:
                rest, weight = coefficients(exponent.top, index)
                result *= self.raise_in_family(atom.base, Ratio(weight, exponent.bottom))
                exponent = Ratio(rest, exponent.bottom)
        return result * self.raise_in_family(None, exponent)

    def _log(self, value: Ratio) -> Ratio:
        if value.top.is_zero():
            raise ZeroDivisionError
        result = self.constant(0)
        for factor, count, _ in self._split(value, POSITIVE):
            result += self._log_of_factor(factor).scaled(count)
        return result

    def _log_of_factor(self, factor: Ratio) -> Ratio:
        atom = self.atom_of(factor)
        if atom and atom.exponent is not None:
            return atom.exponent if atom.base is None else atom.exponent * self._log_of_factor(atom.base)
        if atom and atom.expr.op is Op.POW and self.facts.signs(atom.expr.args[0]) <= POSITIVE:
            return self.form(atom.expr.args[1] * node(Op.LOG, atom.expr.args[0]))
        return self.intern((Op.LOG, factor.key), Atom(node(Op.LOG, self.tree(factor)), base=factor))

    def _kink(self, expr: Expr) -> Ratio:
        first, condition, *rest = as_cases(expr).args
        if not rest:
            return self.form(first)
        margin = Signed.of(condition)
        sign = direction(self.facts.signs(margin.expr))
        if sign is not None:
            return self.form(first if sign in margin.signs else rest[0])
        self._doubt(margin.expr, NONNEGATIVE, NEGATIVE)
        if expr.op is Op.ABS:
            return self._opaque(expr, NONNEGATIVE, (2, self.form(first) ** 2))
        return self._opaque(expr)

    def _cases(self, expr: Expr) -> Ratio:
        for value, condition in zip(expr.args[::2], expr.args[1::2], strict=True):
            for test in map(Signed.of, links(condition)):
                signs = self.facts.signs(test.expr)
                if signs.isdisjoint(test.signs):
                    break
                if not signs <= test.signs:
                    self._doubt(test.expr, test.signs, ANY - test.signs)
                    return self._opaque(expr)
            else:
                return self.form(value)
        raise ZeroDivisionError

    def _factorial(self, expr: Expr) -> Ratio:
        if not self.facts.is_integer(expr.args[0]):
            return self._opaque(expr)
        size = self.form(expr.args[0])
        if (value := size.constant) is not None and 0 <= value <= _LARGEST_FACTORIAL:
            return self.constant(factorial(int(value)))
        for other, atom in self._factorials:
            gap = (size - other).constant
            if gap is not None and abs(gap) <= _LONGEST_PRODUCT:
                return atom * self._falling(size, int(gap)) / self._falling(other, -int(gap))
        self._factorials.append((size, self._opaque(expr, POSITIVE)))
        return self._factorials[-1][1]

    def _falling(self, start: Ratio, count: int) -> Ratio:
        return reduce(mul, (start - self.constant(step) for step in range(count)), self.constant(1))

    def _binomial(self, expr: Expr) -> Ratio:
        size, chosen = expr.args
        count = self.form(chosen).constant
        if count is not None and count.denominator == 1 and 0 <= count <= _LONGEST_PRODUCT:
            return self._falling(self.form(size), int(count)).scaled(Fraction(1, factorial(int(count))))
        integers = self.facts.is_integer(size) and self.facts.is_integer(chosen)
        if not (integers and self.facts.signs(size) <= NONNEGATIVE):
            return self._opaque(expr)
        for part in (chosen, size - chosen):
            signs = self.facts.signs(part)
            if signs <= NEGATIVE:
                return self.constant(0)
            if not signs <= NONNEGATIVE:
                self._doubt(part, NONNEGATIVE, NEGATIVE)
                return self._opaque(expr, NONNEGATIVE)
        whole, first, second = (node(Op.FACTORIAL, part) for part in (size, chosen, size - chosen))
        return self.form(whole / (first * second))


def literal(expr: Expr) -> Fraction | None:
    """The value of a number as one types it, such as -1/2."""
    if expr.op is Op.NUMBER:
        return expr.number
    if expr.op is Op.NEG and (value := literal(expr.args[0])) is not None:
        return -value
    if expr.op is Op.DIV and (top := literal(expr.args[0])) is not None and (bottom := literal(expr.args[1])):
        return top / bottom
    return None


def is_small_power(expr: Expr) -> bool:
    exponent = literal(expr.args[1]) if expr.op is Op.POW else None
    if exponent is None or exponent.denominator > 1:
        return False
    return abs(exponent) <= (1000 if expr.args[0].op is Op.VARIABLE else 100)


def _primes(value: Fraction) -> list[tuple[int, int]]:
    """Prime powers, but for a large cofactor that may stay composite."""
    return [
        (int(prime), sign * int(count))
        for part, sign in ((value.numerator, 1), (value.denominator, -1))
        for prime, count in (fmpz(part).factor_smooth(20) if part.bit_length() < 400 else [(part, 1)])
    ]
