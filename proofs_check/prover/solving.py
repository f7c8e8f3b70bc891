"""Solves an equation for one variable, and an assumption for the bound that it puts on one."""

from __future__ import annotations

from fractions import Fraction
from typing import NamedTuple

from proofs_check.prover.definedness import consequences
from proofs_check.prover.facts import Facts
from proofs_check.prover.field import Field
from proofs_check.prover.polynomials import Poly, Ratio, coefficients, generators
from proofs_check.prover.signs import NONNEGATIVE, NONZERO, NULL, POSITIVE, Signed, direction, flipped
from proofs_check.statement import Expr, Op, node, variable


class Solution(NamedTuple):
    value: Expr
    known: tuple[Expr, ...] = ()  # relations that hold wherever the equation does, and define the value


def moving(field: Field, poly: Poly, name: str) -> list[int]:
    """The generators of the polynomial that depend on the variable."""
    return [index for index in generators(poly) if name in field.atoms[index].expr.free]


def solve(facts: Facts, expr: Expr, name: str, guessing: bool = False, depth: int = 3) -> Solution | None:
    """The value that the variable has wherever `expr` is 0. A guess may divide by what could be zero."""
    field = facts.frame(expr).field
    try:
        top = field.form(expr).top
    except ZeroDivisionError:
        return None
    indices = moving(field, top, name)
    if not indices or depth < 0:
        return None

    def is_nonzero(divisor: Expr) -> bool:
        return guessing or facts.signs(divisor) <= NONZERO

    def then(simpler: Expr, *known: Expr) -> Solution | None:
        inner = solve(facts.assuming(*known), simpler, name, guessing, depth - 1)
        return inner and Solution(inner.value, (*known, *inner.known))

    atom = field.atoms[indices[0]]
    offset, *middle, slope = coefficients(top, indices[0])
    divisor = field.sum_tree(slope)
    if any(not part.is_zero() for part in middle) or name in divisor.free or not is_nonzero(divisor):
        return None
    if len(indices) > 1:
        logarithms = not middle and all(field.atoms[index].expr.op is Op.LOG for index in indices)
        return then(node(Op.EXP, field.sum_tree(top) / divisor) - 1) if logarithms else None
    value = field.tidy(Ratio(-offset, slope))
    known: tuple[Expr, ...] = () if slope.is_constant() else (Signed(divisor, NONZERO).relation,)
    positive = node(Op.GT, value, 0)
    if middle:
        if not (atom.signs <= POSITIVE or facts.signs(atom.expr) <= POSITIVE):
            return None
        value, known = value ** Fraction(1, len(middle) + 1), (*known, positive)
    match atom.expr:
        case Expr(Op.VARIABLE):
            return Solution(value, known)
        case Expr(Op.EXP, (argument,)):
            return then(argument - node(Op.LOG, value), *known, positive)
        case Expr(Op.LOG, (argument,)):
            return then(argument - node(Op.EXP, value), *known)
        case Expr(Op.SQRT, (argument,)):
            return then(argument - value**2, *known, node(Op.GE, value, 0))
        case Expr(Op.POW, (base, exponent)) if atom.signs <= POSITIVE and atom.base is not None:
            if name not in base.free:
                return then(exponent * node(Op.LOG, base) - node(Op.LOG, value), *known, positive)
            if name not in exponent.free and is_nonzero(exponent):
                return then(base - value ** (1 / exponent), *known, positive)
    return None


class Bound(NamedTuple):
    value: Expr
    side: int  # 1 if the variable lies above the value, -1 if below
    strict: bool

    def on(self, expr: Expr) -> Expr:
        """The relation that puts the expression on the variable's side of the bound."""
        ops = (Op.GT, Op.GE) if self.side > 0 else (Op.LT, Op.LE)
        return node(ops[not self.strict], expr, self.value)


class Range(NamedTuple):
    """A domain that holds the facts' own, and is an interval in one variable for any values of the others."""

    name: str
    bounds: tuple[Bound, ...]
    others: Facts  # about the other variables alone

    def ends(self, side: int) -> list[Bound]:
        return [bound for bound in self.bounds if bound.side == side]

    def within(self, *bounds: Bound) -> Facts:
        return self.others.assuming(*(bound.on(variable(self.name)) for bound in bounds))

    def beyond(self, point: Expr, side: int) -> Facts:
        """From the point to one end of the range; the bounds that the point meets are kept."""
        start = Bound(point, side, True)
        met = (bound for bound in self.ends(side) if _implies(self.others, start, bound))
        return self.within(*met, start, *self.ends(-side))


def range_of(facts: Facts, expr: Expr, name: str) -> Range:
    """The range of a variable, as a real one, over the points of the facts where `expr` is defined."""
    others: list[Expr] = []
    bounds: list[Bound] = []
    for fact in dict.fromkeys((*facts.given, *map(Signed.of, consequences(expr)))):
        if name not in fact.expr.free:
            if fact in facts.given or not facts.glance(fact):
                others.append(fact.relation)
        elif (found := _bound(facts, fact, name)) and found[0] not in bounds:
            bounds.append(found[0])
            others.extend(found[1:])
    for low in (bound for bound in bounds if bound.side > 0):
        for high in (bound for bound in bounds if bound.side < 0):
            if low.value.free or high.value.free:
                others.append(low._replace(strict=low.strict or high.strict).on(high.value))
    rest = facts.instead(dict.fromkeys(others), facts.integers - {name})
    for bound in reversed(bounds[:]):
        if any(other is not bound and _implies(rest, other, bound) for other in bounds):
            bounds.remove(bound)
    return Range(name, tuple(bounds), rest)


def _implies(facts: Facts, first: Bound, second: Bound) -> bool:
    margin = POSITIVE if second.strict and not first.strict else NONNEGATIVE
    return first.side == second.side and facts.signs(first.value - second.value) <= flipped(
        margin, first.side
    )


def _bound(facts: Facts, fact: Signed, name: str) -> tuple[Bound, *tuple[Expr, ...]] | None:
    """The bound that a fact puts on a variable, and the sign of what was divided by to get it."""
    field = facts.frame(fact.expr).field
    try:
        form = field.form(fact.expr)
    except ZeroDivisionError:
        return None
    indices = moving(field, form.top, name)
    if fact.signs in (NULL, NONZERO) or [field.atoms[index].expr for index in indices] != [variable(name)]:
        return None
    offset, *middle, slope = coefficients(form.top, indices[0])
    divisor, value = field.sum_tree(slope), field.tidy(Ratio(-offset, slope))
    rising, below = facts.sign(divisor), direction(facts.signs(field.sum_tree(form.bottom)))
    if not rising or not below or any(not part.is_zero() for part in middle):
        return None
    known = [] if slope.is_constant() else [Signed(divisor, frozenset({rising})).relation]
    if middle:  # a bound on a power of the variable
        if not (facts.signs(variable(name)) <= NONNEGATIVE and facts.signs(value) <= POSITIVE):
            return None
        known.append(node(Op.GT, value, 0))
        value **= Fraction(1, len(middle) + 1)
    return Bound(value, rising * below * sum(fact.signs), 0 not in fact.signs), *known
