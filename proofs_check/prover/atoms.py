"""The generators of the normal form: variables, and what is not rational in them.

Powers of one base form a family, whose exponents are kept linearly independent over the rationals.
So exp(a)*exp(b) and exp(a + b) get the same form, and so do x*x^(n - 1) and x^n.
"""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from fractions import Fraction

from flint import fmpq_mpoly_ctx

from proofs_check.prover.derivatives import product, total
from proofs_check.prover.polynomials import (
    Poly,
    Ratio,
    coefficients,
    combination,
    degree,
    fraction,
    generators,
    rational,
)
from proofs_check.prover.proof import Budget, OutOfSteps
from proofs_check.prover.signs import ANY, POSITIVE, Signs
from proofs_check.statement import ONE, Expr, Op, node, number

_LARGEST_WEIGHT = 120  # past it, a power is an atom of its own and not a polynomial of huge degree


@dataclass(frozen=True, slots=True)
class Atom:
    expr: Expr
    signs: Signs = ANY
    base: Ratio | None = None  # of a power, unless that is e; or the argument of a logarithm
    exponent: Ratio | None = None  # of a power
    root: tuple[int, Ratio] | None = None  # this atom to that power is that ratio of earlier atoms


class Atoms:
    """A polynomial ring whose generators stand for expressions, and the way back to the tree."""

    def __init__(self, width: int, spares: int, budget: Budget) -> None:
        self.budget = budget
        self.ring = fmpq_mpoly_ctx.get(("g", width), "lex")
        self.spares = range(width - spares, width)  # generators that no atom may take: a chart needs them
        self.atoms: list[Atom] = []
        self.refined: list[Expr] = []  # powers that came as roots of earlier ones, as exp(x) after exp(2*x)
        self._values: dict[Hashable, Ratio] = {}
        self._families: dict[Hashable, list[tuple[Ratio, Ratio]]] = {}  # (exponent, value) by base
        self._roots: list[tuple[int, int, Ratio]] = []

    def constant(self, value: Fraction | int) -> Ratio:
        return Ratio(self.ring.constant(rational(value)))

    def add(self, atom: Atom) -> Ratio:
        index = len(self.atoms)
        if index == self.spares.start:
            raise OutOfSteps
        self.atoms.append(atom)
        if atom.root:
            self._roots.append((index, *atom.root))
        return Ratio(self.ring.gen(index))

    def intern(self, key: Hashable, atom: Atom) -> Ratio:
        if key not in self._values:
            self._values[key] = self.add(atom)
        return self._values[key]

    def atom_of(self, ratio: Ratio) -> Atom | None:
        """The atom that the ratio is, if it is one."""
        top = ratio.top
        if ratio.bottom.is_one() and len(top) == 1 == top.total_degree() and top.leading_coefficient() == 1:
            return self.atoms[generators(top)[0]]
        return None

    def raise_in_family(self, base: Ratio | None, exponent: Ratio, signs: Signs = POSITIVE) -> Ratio:
        """base^exponent, where the base (None for e) has these signs and is not split any further."""
        first = [] if base is None else [(self.constant(1), base)]
        family = self._families.setdefault(base and base.key, first)
        result = self.constant(1)
        if exponent.top.is_zero():
            return result
        self.budget.spend(0.5 + len(family) / 3)
        weights = combination(exponent, [member for member, _ in family]) if family else None
        if weights is None or any(max(abs(w.numerator), w.denominator) > _LARGEST_WEIGHT for w in weights):
            atom = Atom(self._power_tree(base, exponent), signs, base, exponent)
            result = self.intern((Op.POW, base and base.key, exponent.key), atom)
            if weights is None:
                family.append((exponent, result))
            return result
        for position, weight in enumerate(weights):
            member, value = family[position]
            if weight.denominator > 1:
                is_base = base is not None and member.constant == 1
                member = member.scaled(Fraction(1, weight.denominator))
                root = (weight.denominator, value)
                self.refined += [] if is_base else [self._power_tree(base, member)]
                value = self.add(Atom(self._power_tree(base, member), signs, base, member, root))
                family[position] = member, value
            result *= value**weight.numerator
        return result

    def reduced(self, ratio: Ratio) -> Ratio:
        """The same value, with each root's powers below its order."""
        for index, order, value in reversed(self._roots):
            if max(degree(ratio.top, index), degree(ratio.bottom, index)) >= order:
                top, bottom = (self._lowered(part, index, order, value) for part in (ratio.top, ratio.bottom))
                ratio = top / bottom
        return ratio

    def _lowered(self, poly: Poly, index: int, order: int, value: Ratio) -> Ratio:
        root, parts = self.ring.gen(index), coefficients(poly, index)
        result = self.constant(0)
        for start in reversed(range(0, len(parts), order)):
            block = sum(part * root**power for power, part in enumerate(parts[start : start + order]))
            result = result * value + Ratio(block)
        return result

    def relabelled(self, labels: dict[int, Expr]) -> Atoms:
        """For printing: the same ring, with some generators standing for other expressions."""
        other = Atoms(self.ring.nvars(), 0, self.budget)
        padded = self.atoms + [Atom(ONE)] * (self.ring.nvars() - len(self.atoms))
        other.atoms = [Atom(labels.get(index, atom.expr)) for index, atom in enumerate(padded)]
        return other

    def tree(self, ratio: Ratio) -> Expr:
        """The ratio as an expression, multiplied out."""
        top = self.sum_tree(ratio.top)
        return top if ratio.bottom.is_one() else top / self.sum_tree(ratio.bottom)

    def tidy(self, ratio: Ratio) -> Expr:
        """The ratio as an expression, factored."""
        if (value := ratio.constant) is not None:
            return number(value)
        constant, factors = ratio.factors()
        above, below = [number(abs(constant.numerator))], [number(constant.denominator)]
        for place, (factor, count) in enumerate(factors):
            if factor.coeffs()[-1] < 0 and not any(factor.monoms()[-1]):  # 1 - p, not p - 1
                factors[place], constant = (-factor, count), constant * (-1) ** abs(count)
        for place, (factor, count) in enumerate(factors):
            if (
                constant < 0 and count == 1 and min(factor.coeffs()) < 0 < max(factor.coeffs())
            ):  # b - a, not -(a - b)
                factors[place], constant = (-factor, count), -constant
        for factor, count in factors:
            if len(factor) == 1:
                part = self.sum_tree(factor ** abs(count))
            else:
                part = self.sum_tree(factor) if abs(count) == 1 else self.sum_tree(factor) ** abs(count)
            (above if count > 0 else below).append(part)
        top = product(above) if constant > 0 else -product(above)
        return top if product(below) == ONE else top / product(below)

    def sum_tree(self, poly: Poly) -> Expr:
        self.budget.spend(len(poly) / 4)
        used = generators(poly)
        added: list[Expr] = []
        taken: list[Expr] = []
        for monomial, coefficient in poly.terms():
            powers = self._monomial_tree([(index, int(monomial[index])) for index in used if monomial[index]])
            term = product((number(abs(fraction(coefficient))), *powers))
            added.append(term) if coefficient > 0 else taken.append(-term)
        return total(added + taken) if used else number(Ratio(poly).constant or 0)

    def _monomial_tree(self, powers: list[tuple[int, int]]) -> list[Expr]:
        factors = []
        for index, count in powers:
            atom = self.atoms[index]
            if count > 1 and atom.exponent is not None:
                factors.append(self._power_tree(atom.base, atom.exponent.scaled(count)))
            else:
                factors.append(atom.expr if count == 1 else atom.expr**count)
        return factors

    def _power_tree(self, base: Ratio | None, exponent: Ratio) -> Expr:
        if base is None:
            return node(Op.EXP, self.tree(exponent))
        if exponent.constant == Fraction(1, 2):
            return node(Op.SQRT, self.tree(base))
        return self.tree(base) ** self.tree(exponent)
