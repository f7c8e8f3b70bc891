"""Guesses at antiderivatives. Nothing here is trusted: `integrals` differentiates each one back."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from math import comb

from proofs_check.prover.calculus.scope import Scope, Unknown
from proofs_check.prover.calculus.shapes import (
    as_int,
    at,
    degree,
    log,
    power,
    preimages,
    replaced,
)
from proofs_check.prover.calculus.terms import (
    LARGEST_DEGREE,
    Term,
    factored,
    is_rational,
    linear,
    multiplied,
    partial_fractions,
    terms,
)
from proofs_check.prover.derivatives import derivative, total
from proofs_check.statement import ONE, ZERO, Expr, Op, node, number

_DEPTH = 3


def antiderivative(expr: Expr, x: Expr, scope: Scope, depth: int = _DEPTH) -> Expr:
    """Term by term, or else of the whole. Logarithms are of absolute values."""
    parts = terms(expr, x, scope)
    try:
        return total(of_term(term, x, scope, depth) for term in parts)
    except Unknown:
        if len(parts) == 1 or depth == 0:
            raise
    whole = factored(expr, x, scope)
    return whole.coefficient * _by_substitution(whole, x, scope, depth)


def of_term(term: Term, x: Expr, scope: Scope, depth: int = _DEPTH) -> Expr:
    rules = (_basic, _rational, _by_odds, _by_parts, _by_substitution) if depth else (_basic, _rational)
    return term.coefficient * scope.first(*(partial(rule, term, x, scope, depth) for rule in rules))


def _basic(term: Term, x: Expr, scope: Scope, depth: int) -> Expr:
    """A power of a linear function, an abstract derivative, or a polynomial times an exponential."""
    match term.powers:
        case ():
            return x
        case ((Expr(Op.CALL, (argument,)) as call, exponent),) if exponent == ONE and call.function.orders[0]:
            return lowered(call) / linear(argument, x, scope)[0]
        case ((base, exponent),) if x.name not in exponent.free:
            slope, raised = linear(base, x, scope)[0], scope.simplify(exponent + 1)
            if scope.known_sign(raised) == 0:
                return _log_size(base, scope) / slope
            return power(base, raised) / (raised * slope)
    exponentials, others = term.split(lambda base, _: x.name not in base.free)
    polynomial = multiplied(others)
    order = degree(polynomial, x)
    if not exponentials or order is None or order > LARGEST_DEGREE:
        raise Unknown
    rate = scope.simplify(total(log(base) * linear(exponent, x, scope)[0] for base, exponent in exponentials))
    if scope.known_sign(rate) == 0:
        return at(multiplied(exponentials), x, 0) * antiderivative(polynomial, x, scope, 0)
    parts = []
    for j in range(order + 1):
        parts.append((-1) ** j * polynomial / power(rate, number(j + 1)))
        polynomial = derivative(polynomial, x.name)
    return multiplied(exponentials) * total(parts)


def lowered(call: Expr) -> Expr:
    """The call of one argument that this one is the derivative of."""
    return Expr(Op.CALL, call.args, replace(call.function, orders=(call.function.orders[0] - 1,)))


def _log_size(expr: Expr, scope: Scope) -> Expr:
    sign = scope.known_sign(expr)
    return log(node(Op.ABS, expr) if sign is None else expr if sign > 0 else -expr)


def _rational(term: Term, x: Expr, scope: Scope, depth: int) -> Expr:
    if not all(is_rational(base, exponent, x) for base, exponent in term.powers):
        raise Unknown
    polynomial, fractions = partial_fractions(term.monomial, x, scope)
    if not fractions:
        raise Unknown
    parts = [
        c * _log_size(x - root, scope) if m == 1 else c / ((1 - m) * (x - root) ** (m - 1))
        for c, root, m in fractions
    ]
    return total((antiderivative(polynomial, x, scope, 0), *parts))


def _by_odds(term: Term, x: Expr, scope: Scope, depth: int) -> Expr:
    """Powers of two linear functions whose exponents add up to a whole number, in terms of their ratio."""
    if len(term.powers) != 2:
        raise Unknown
    (top, a), (bottom, b) = term.powers
    count = as_int(scope.simplify(-2 - a - b))
    if count is None or not 0 <= count <= LARGEST_DEGREE or x.name in a.free:
        raise Unknown
    (top_slope, top_start), (slope, start) = linear(top, x, scope), linear(bottom, x, scope)
    scale = power(top_slope * start - slope * top_start, number(count + 1))
    parts = (
        comb(count, j)
        * top_slope ** (count - j)
        * (-slope) ** j
        * (top / bottom) ** (a + j + 1)
        / (a + j + 1)
        for j in range(count + 1)
    )
    return total(parts) / scale


def _by_parts(term: Term, x: Expr, scope: Scope, depth: int) -> Expr:
    """Differentiate the logarithms, or failing those a natural power of the variable."""
    simpler, rest = term.split(lambda base, exponent: base.op is Op.LOG and (as_int(exponent) or 0) > 0)
    if not simpler:
        simpler, rest = term.split(lambda base, exponent: base == x and (as_int(exponent) or 0) > 0)
    if not simpler:
        raise Unknown
    primitive = of_term(Term(ONE, rest), x, scope, depth - 1)
    remainder = primitive * derivative(multiplied(simpler), x.name)
    if any(part.op is Op.LOG for part in primitive.walk()) and simpler[0][0].op is Op.LOG:
        raise Unknown
    return multiplied(simpler) * primitive - antiderivative(remainder, x, scope, depth - 1)


def _by_substitution(term: Term, x: Expr, scope: Scope, depth: int) -> Expr:
    u, outer = scope.new_variable("u")
    for inner in dict.fromkeys(_inner_functions(term, x, scope)):
        slope = scope.simplify(derivative(inner, x.name))
        if inner == x or slope == ZERO:
            continue
        sign = scope.known_sign(inner)
        known = outer.assuming(node(Op.GT if sign == 1 else Op.LT, u, 0)) if sign else outer
        changed = replaced(term.monomial, {inner: u}) / slope
        if x.name in (changed := known.simplify(changed)).free:
            inverses = preimages(inner, x, u)
            if not inverses:
                continue
            changed = known.simplify(at(changed, x, inverses[0]))
        try:
            return at(antiderivative(changed, u, known, depth - 1), u, inner)
        except Unknown:
            continue
    raise Unknown


def _inner_functions(term: Term, x: Expr, scope: Scope) -> Iterator[Expr]:
    """Parts of the term that might serve as the new variable, the likeliest first."""
    for base, exponent in term.powers:
        if x.name in base.free and base.op is not Op.CALL and exponent != ONE:
            yield base
    for part in term.monomial.walk():
        if x.name not in part.free:
            continue
        if part.op is Op.CALL and len(part.args) == 1 and part.function.orders[0]:
            yield lowered(part)
        elif part.op is Op.EXP or (part.op is Op.POW and x.name not in part.args[0].free):
            yield part if degree(part.args[-1], x) == 1 else part.args[-1]
        elif part.op in (Op.LOG, Op.SQRT):
            yield from (part, part.args[0])
        elif part.op is Op.POW and part.args[0] == x and as_int(part.args[1]) is None:
            yield part
            if part.args[1].op is Op.NUMBER:
                yield x ** (ONE / part.args[1].number.denominator)
