"""Abstract functions in a search. Each of F(x), F'(x), ... is a variable, and a polynomial is fitted later.

Under a sum or an integral a function has too many values for that, and is a polynomial from the start.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from itertools import product as combinations

from flint import arb, fmpq, fmpq_mat

from numeric.balls import ball
from proofs_check.prover.derivatives import NotDifferentiable, product, total, without_derivatives
from proofs_check.prover.witness.numerals import evident_fraction, midpoint
from proofs_check.prover.witness.screen import Values, program
from proofs_check.statement import BINDERS, Definition, Expr, Op, Statement, fresh, variable

Orders = tuple[int, ...]
Place = tuple[Fraction, ...]


def flat(expr: Expr) -> Expr:
    """`expr` with its derivatives carried out, where there is a rule for them."""
    try:
        return without_derivatives(expr)
    except NotDifferentiable:
        return expr.map(flat)


def with_functions(expr: Expr, definitions: Sequence[Definition]) -> Expr:
    return Statement(expr, definitions=tuple(definitions)).expanded().claim


class Functions:
    """The abstract functions of `whole`, an expression that holds all of a statement."""

    def __init__(self, whole: Expr) -> None:
        self._taken = frozenset(part.name for part in whole.walk() if part.op is Op.VARIABLE)
        self._values: dict[Expr, Expr] = {}  # call -> its variable
        self._arities = {call.function.name: len(call.args) for call in whole.walk() if call.op is Op.CALL}
        spread = {
            call.function.name: len(call.args)
            for binder in (*flat(whole).walk(), *(part for part in whole.walk() if part.op is not Op.DIFF))
            if binder.op in BINDERS
            for call in binder.walk()
            if call.op is Op.CALL
        }
        self._generic: list[Definition] = []
        self._coefficients: list[str] = []
        for name, arity in spread.items():
            monomials = _monomials(arity, 3 if arity == 1 else 2)
            definition, names = _polynomial(name, (Fraction(0),) * arity, monomials, self._taken)
            self._generic.append(definition)
            self._coefficients += names
            self._taken = self._taken.union(names)

    def plain(self, expr: Expr) -> Expr:
        """`expr` with variables in place of the functions."""
        done: dict[Expr, Expr] = {}

        def visit(part: Expr) -> Expr:
            if part not in done:
                done[part] = changed = part.map(visit)
                if part.op is Op.CALL:
                    done[part] = self._values.setdefault(changed, variable(f"#{len(self._values)}"))
            return done[part]

        return visit(flat(with_functions(expr, self._generic)))

    @property
    def names(self) -> list[str]:
        """The variables that `plain` has made so far, with those that stand only inside other calls."""
        return [name for call, value in self._values.items() for name in (*call.free, value.name)]

    def restored(self, expr: Expr) -> Expr | None:
        """The inverse of `plain`, unless `expr` holds a polynomial's coefficient."""
        for call, value in reversed(self._values.items()):
            expr = expr.substitute({value.name: call})
        return expr if expr.free.isdisjoint(self._coefficients) else None

    def fitted(self, values: Values, digits: int) -> tuple[list[Definition], dict[str, arb]] | None:
        """Polynomials that take the point's values, rounded to `digits`, and their coefficients' values."""

        def exact(value: arb) -> Fraction:
            fraction = evident_fraction(value)
            return Fraction(f"{float(value):.{digits}g}") if fraction is None else fraction

        tables: dict[str, dict[tuple[Place, Orders], Fraction]] = {}
        for call, value in self._values.items():
            *place, level = numbers = program(*call.args, value)(values)
            if not all(midpoint(x) is not None and math.isfinite(float(x)) for x in numbers):
                return None
            table = tables.setdefault(call.function.name, {})
            table.setdefault((tuple(map(exact, place)), call.function.orders), exact(level))
        definitions = list(self._generic)
        # What a derivative removed from the search is free to be 0.
        coefficients = {name: values.get(name, arb(0)) for name in self._coefficients}
        for name in sorted(self._arities.keys() - tables.keys() - {known.name for known in definitions}):
            tables[name] = {((Fraction(0),) * self._arities[name], (0,) * self._arities[name]): Fraction(0)}
        for name, table in tables.items():
            centre = next(iter(table))[0]
            terms = _interpolate(table, centre)
            definition, names = _polynomial(name, centre, terms, self._taken.union(coefficients))
            definitions.append(definition)
            coefficients.update(zip(names, map(ball, terms.values()), strict=True))
        return definitions, coefficients


def _polynomial(
    name: str, centre: Place, monomials: Iterable[Orders], taken: frozenset[str]
) -> tuple[Definition, list[str]]:
    """A polynomial around `centre`, and the names of its coefficients."""
    parameters = ("z",) if len(centre) == 1 else tuple(f"z_{i + 1}" for i in range(len(centre)))
    offsets = [_shifted(variable(z), x) for z, x in zip(parameters, centre, strict=True)]
    terms: list[Expr] = []
    names: list[str] = []
    for exponents in monomials:
        coefficient = fresh("c_", taken.union(names))
        powers = (x if k == 1 else x**k for x, k in zip(offsets, exponents, strict=True) if k)
        terms.append(product((coefficient, *powers)))
        names.append(coefficient.name)
    return Definition(name, parameters, total(terms)), names


def _shifted(z: Expr, centre: Fraction) -> Expr:
    return z if centre == 0 else z - centre if centre > 0 else z + -centre


def _monomials(arity: int, degree: int) -> list[Orders]:
    return sorted((ks for ks in combinations(range(degree + 1), repeat=arity) if sum(ks) <= degree), key=sum)


def _interpolate(table: Mapping[tuple[Place, Orders], Fraction], centre: Place) -> dict[Orders, Fraction]:
    """The coefficients of the lowest monomials that give the table's values and derivatives."""
    highest: dict[Place, int] = {}
    for place, orders in table:
        highest[place] = max(highest.get(place, 0), sum(orders))
    monomials = _monomials(len(centre), sum(highest.values()) + len(highest) - 1)

    def entry(place: Place, orders: Orders) -> Callable[[Orders], Fraction]:
        return lambda exponents: math.prod(
            (
                math.perm(k, order) * (x - x0) ** max(k - order, 0)
                for x, x0, k, order in zip(place, centre, exponents, orders, strict=True)
            ),
            start=Fraction(1),
        )

    rows = [[*map(entry(*key), monomials), value] for key, value in table.items()]
    reduced, rank = fmpq_mat([[fmpq(*x.as_integer_ratio()) for x in row] for row in rows]).rref()
    return {
        next(monomial for monomial, x in zip(monomials, row, strict=False) if x): Fraction(
            int(row[-1].p), int(row[-1].q)
        )
        for row in reduced.tolist()[:rank]
    }
