"""An expression as a sum of terms, each a constant times powers that depend on one variable.

Every rewriting here is defined, and equal to what it replaces, wherever that is defined.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from math import factorial
from operator import add, mul, truediv

from flint import fmpq_poly

from proofs_check.prover.calculus.scope import Scope, Unknown
from proofs_check.prover.calculus.shapes import MINUS_ONE, E, as_int, at, degree, log, power
from proofs_check.prover.derivatives import derivative, product, total
from proofs_check.prover.facts import CALCULUS
from proofs_check.prover.polynomials import fraction, rational
from proofs_check.statement import ONE, ZERO, Expr, Op, node, number

Powers = tuple[tuple[Expr, Expr], ...]

LARGEST_DEGREE = 12
_LARGEST_EXPANSION = 100


@dataclass(frozen=True)
class Term:
    coefficient: Expr
    powers: Powers  # (base, exponent), of which one or both hold the variable

    @property
    def monomial(self) -> Expr:
        return multiplied(self.powers)

    @property
    def expr(self) -> Expr:
        return product((self.coefficient, self.monomial))

    def log_of_exponentials(self, bound: Expr) -> Expr:
        """The logarithm of the powers that have a constant base."""
        return total(log(base) * exponent for base, exponent in self.powers if bound.name not in base.free)

    def without(self, base: Expr) -> Expr:
        """The product of the other powers."""
        return multiplied(tuple(pair for pair in self.powers if pair[0] != base))

    def split(self, wanted: Callable[[Expr, Expr], bool]) -> tuple[Powers, Powers]:
        """The powers that pass the test, and the others."""
        chosen = tuple(pair for pair in self.powers if wanted(*pair))
        return chosen, tuple(pair for pair in self.powers if pair not in chosen)


def multiplied(powers: Powers) -> Expr:
    return product(power(base, exponent) for base, exponent in powers)


def is_rational(base: Expr, exponent: Expr, bound: Expr) -> bool:
    """Whether this is a literal integer power of a polynomial."""
    return as_int(exponent) is not None and degree(base, bound) is not None


def linear(expr: Expr, bound: Expr, scope: Scope) -> tuple[Expr, Expr]:
    """The slope and intercept of an expression that is linear in the variable."""
    if expr == bound:
        return ONE, ZERO
    if degree(expr, bound) not in (0, 1):
        raise Unknown
    return scope.simplify(derivative(expr, bound.name)), scope.simplify(at(expr, bound, 0))


def factored(expr: Expr, bound: Expr, scope: Scope) -> Term:
    """The expression as one term, with its sums left whole."""
    constants: list[Expr] = []
    exponents: dict[Expr, list[Expr]] = {}

    def take(base: Expr, exponent: Expr) -> None:
        if bound.name not in base.free | exponent.free and base.op is not Op.EXP:
            constants.append(power(base, exponent))
        elif base != E and (parts := _parts(base, exponent, bound, scope)):
            for part, inner in parts:
                take(part, inner if exponent == ONE else product((inner, exponent)))
        else:
            exponents.setdefault(base, []).append(exponent)

    take(expr, ONE)
    powers = []
    for base, found in exponents.items():
        exponent = scope.simplify(total(found))
        if bound.name not in base.free | exponent.free:
            constants.append(power(base, exponent))
        elif exponent != ZERO:
            powers.append((base, exponent))
    return Term(product(constants), tuple(sorted(powers, key=repr) if len(powers) > 1 else powers))


def _parts(base: Expr, exponent: Expr, bound: Expr, scope: Scope) -> list[tuple[Expr, Expr]]:
    """Powers whose product is the base, if the exponent may be spread over them."""
    if base.op is Op.EXP:
        return [(E, base.args[0])]
    if bound.name not in base.free:
        return []
    match base.op:
        case Op.MUL:
            parts = [(arg, ONE) for arg in base.args]
        case Op.NEG:
            parts = [(MINUS_ONE, ONE), (base.args[0], ONE)]
        case Op.DIV:
            parts = [(base.args[0], ONE), (base.args[1], MINUS_ONE)]
        case Op.POW:
            parts = [(base.args[0], base.args[1])]
        case Op.SQRT:
            parts = [(base.args[0], number(Fraction(1, 2)))]
        case Op.CBRT if scope.known_sign(base.args[0]) == 1:
            parts = [(base.args[0], number(Fraction(1, 3)))]
        case _:
            return []
    whole = as_int(exponent) is not None or scope.facts.is_integer(exponent)
    return parts if whole or all(_is_positive(part, scope) for part, _ in parts) else []


def _is_positive(expr: Expr, scope: Scope) -> bool:
    sign = scope.known_sign(expr)
    return sign == 1 if sign is not None else scope.holds(node(Op.GT, expr, 0))


def terms(expr: Expr, bound: Expr, scope: Scope) -> list[Term]:
    """The expression multiplied out, with logarithms of products spread, and like terms gathered."""
    gathered: dict[Powers, list[Expr]] = {}
    pending = [expr]
    while pending:
        scope.facts.budget.spend()
        term = factored(pending.pop(), bound, scope)
        numeric, others = term.split(lambda base, exponent: _is_numeric_polynomial(base, exponent, bound))
        if any(base != bound for base, _ in numeric):
            weights = enumerate(_as_polynomial(multiplied(numeric)).coeffs())
            rest = (term.coefficient, multiplied(others))
            pending += [
                product((number(fraction(c)), power(bound, number(i)), *rest)) for i, c in weights if c
            ]
            continue
        for base, exponent in term.powers:
            count = as_int(exponent) or 0
            if 0 < count <= LARGEST_DEGREE and (summands := _summands(base, bound, scope)):
                lower = power(base if base.op is Op.ADD else total(summands), number(count - 1))
                cofactor = product((term.coefficient, term.without(base), lower))
                pending += [product((cofactor, summand)) for summand in reversed(summands)]
                break
        else:
            gathered.setdefault(term.powers, []).append(term.coefficient)
    found = (Term(scope.simplify(total(coefficients)), powers) for powers, coefficients in gathered.items())
    return [term for term in found if term.coefficient != ZERO]


def _is_numeric_polynomial(base: Expr, exponent: Expr, bound: Expr) -> bool:
    """Whether FLINT can multiply the power out, which is far quicker."""
    order = degree(base**exponent, bound)
    if order is None or order > _LARGEST_EXPANSION or base.free | exponent.free != bound.free:
        return False
    return all(_is_ring_operation(part) for part in base.walk())


def _is_ring_operation(expr: Expr) -> bool:
    if expr.op in (Op.DIV, Op.POW):
        return (as_int(expr.args[1]) or 0) > 0
    return expr.op in (Op.NUMBER, Op.VARIABLE, Op.NEG, Op.ADD, Op.MUL)


def _as_polynomial(expr: Expr) -> fmpq_poly:
    if expr.op is Op.VARIABLE:
        return fmpq_poly([0, 1])
    if expr.op is Op.NUMBER:
        return fmpq_poly([rational(expr.number)])
    if expr.op is Op.POW:
        return _as_polynomial(expr.args[0]) ** as_int(expr.args[1])
    parts = map(_as_polynomial, expr.args)
    return (
        -next(parts)
        if expr.op is Op.NEG
        else reduce({Op.ADD: add, Op.MUL: mul, Op.DIV: truediv}[expr.op], parts)
    )


def _summands(base: Expr, bound: Expr, scope: Scope) -> list[Expr]:
    if base.op is Op.ADD:
        return list(base.args)
    if base.op is not Op.LOG or base.args[0] == bound:
        return []
    inside = factored(base.args[0], bound, scope)
    if len(inside.powers) == 1 and inside.monomial.op is Op.ADD and degree(inside.monomial, bound) is None:
        inside = factored(scope.simplify(base.args[0]), bound, scope)
    parts = [(inside.coefficient, ONE), *inside.powers]
    if parts == [(ONE, ONE), (base.args[0], ONE)] or not all(_is_positive(part, scope) for part, _ in parts):
        return []
    return [product((exponent, log(part))) for part, exponent in parts]


def partial_fractions(expr: Expr, bound: Expr, scope: Scope) -> tuple[Expr, list[tuple[Expr, Expr, int]]]:
    """A rational function as a polynomial and fractions (c, root, m), each c / (bound - root)^m."""
    term = factored(scope.simplify(expr), bound, scope)
    if not all(is_rational(base, exponent, bound) for base, exponent in term.powers):
        raise Unknown
    term = factored(
        product((term.coefficient, *(_split(*pair, bound, scope) for pair in term.powers))), bound, scope
    )
    fractions = []
    for base, exponent in term.powers:
        if (order := -int(exponent.number)) > LARGEST_DEGREE:
            raise Unknown
        if order > 0:
            slope, intercept = linear(base, bound, scope)
            root = scope.simplify(scope.defined(-intercept / slope))
            regular = term.coefficient * term.without(base) / slope**order
            for j in range(order):
                weight = scope.defined(at(regular, bound, root)) / factorial(j)
                fractions.append((scope.simplify(weight), root, order - j))
                regular = derivative(regular, bound.name)
    polynomial = scope.simplify(term.expr - total(c / (bound - root) ** m for c, root, m in fractions))
    if degree(polynomial, bound) is None:
        raise Unknown
    return polynomial, [fraction for fraction in fractions if fraction[0] != ZERO]


def _split(base: Expr, exponent: Expr, bound: Expr, scope: Scope) -> Expr:
    """The power, in linear factors if it is a quadratic denominator with two real roots."""
    if exponent.number > 0 or degree(base, bound) != 2:
        return power(base, exponent)
    double, middle = linear(derivative(base, bound.name), bound, scope)
    discriminant = scope.simplify(middle**2 - 2 * double * at(base, bound, 0))
    if not _is_positive(discriminant, scope):
        raise Unknown
    low, high = (double * bound + middle + sign * node(Op.SQRT, discriminant) for sign in (-1, 1))
    return power(low * high * scope.defined(1 / (2 * double)), exponent)


def tidied(expr: Expr, scope: Scope) -> Expr:
    """With the arguments of calls and the bounds of nodes in one form, so that equal nodes look alike."""
    expr = expr.map(lambda arg: tidied(arg, scope))
    if expr.op not in (Op.CALL, *CALCULUS):
        return expr
    kept = 0 if expr.op is Op.CALL else 2
    args = (_tidy_polynomial(arg, scope) for arg in expr.args[kept:])
    return Expr(expr.op, (*expr.args[:kept], *args), expr.value)


def _tidy_polynomial(expr: Expr, scope: Scope) -> Expr:
    # Only here can nothing undefined cancel, and no fact about a namesake of a bound variable be used.
    plain = all(part.op in (Op.ADD, Op.NEG, Op.MUL, Op.NUMBER, Op.VARIABLE) for part in expr.walk())
    return scope.given(()).simplify(expr) if plain and expr.args else expr


def shifted(expr: Expr, index: Expr, shift: int, scope: Scope) -> Expr:
    return tidied(at(expr, index, index + shift), scope) if shift else expr
