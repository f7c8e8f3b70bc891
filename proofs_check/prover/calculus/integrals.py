"""Closed forms of integrals, proper and improper.

An integrand may be undefined at the ends of its range, or at single points inside it: the integral
is then the improper one, and each piece must converge by itself.
"""

from __future__ import annotations

from fractions import Fraction

from proofs_check.prover.calculus.antiderivatives import antiderivative, of_term
from proofs_check.prover.calculus.limits import Approach, divergence, one_sided_limit
from proofs_check.prover.calculus.pieces import has_kinks, resolved, singularities, switches, zeros
from proofs_check.prover.calculus.scope import Scope, Unknown
from proofs_check.prover.calculus.shapes import (
    PI,
    as_int,
    at,
    degree,
    factorial,
    falling,
    infinite_sign,
    infinity,
    is_infinite,
    log,
    power,
)
from proofs_check.prover.calculus.sums import added
from proofs_check.prover.calculus.terms import LARGEST_DEGREE, Term, linear, terms
from proofs_check.prover.derivatives import derivative, product, total
from proofs_check.statement import INFINITY, ZERO, Expr, Op, node


def orientation(low: Expr, high: Expr, scope: Scope) -> int:
    """1 if low <= high throughout, and -1 if high <= low."""
    for end in (low, high):
        if not is_infinite(end):
            scope.defined(end)
    if is_infinite(low) or is_infinite(high):
        if (gap := infinite_sign(high) - infinite_sign(low)) == 0:
            raise Unknown
        return 1 if gap > 0 else -1
    if scope.holds(node(Op.LE, low, high)):
        return 1
    scope.require(node(Op.LE, high, low))
    return -1


def require_constants(body: Expr, x: Expr, scope: Scope) -> None:
    """The parts of an integrand that are free of its variable must be defined, even on an empty range."""
    if x.name not in body.free:
        scope.defined(body)
    elif body.op not in (Op.CASES, Op.DIFF):
        for arg in body.args:
            require_constants(arg, x, scope)


def closed_integral(body: Expr, x: Expr, low: Expr, high: Expr, scope: Scope) -> Expr:
    """The value of an integral with low <= high."""
    require_constants(body, x, scope)
    if not is_infinite(low) and not is_infinite(high) and scope.known_sign(high - low) == 0:
        scope.defined(at(body, x, low))
        return ZERO
    inner = scope.inside(x, low, high)
    body = resolved(body, x, inner)
    if has_kinks(body, x) or not inner.is_defined(body):
        for point in zeros((*switches(body), *singularities(body)), x, scope, inner):
            if _splits(point, low, high, scope):
                ranges = ((low, point), (point, high))
                return added([closed_integral(body, x, start, end, scope) for start, end in ranges])
        inner.defined(body, x.free)
    return scope.first(
        lambda: _by_antiderivative(body, x, low, high, scope, inner),
        lambda: _diverging(body, x, low, high, scope, inner),
    )


def _splits(point: Expr, low: Expr, high: Expr, scope: Scope) -> bool:
    """Whether the point is in the range throughout, and is not simply one of its ends."""
    within = [
        node(Op.LE, a, b) for a, b in ((low, point), (point, high)) if not is_infinite(a) + is_infinite(b)
    ]
    if any(scope.holds(node(Op.GE, *relation.args)) for relation in within):
        return False
    missing = [relation for relation in within if not scope.holds(relation)]
    scope.doubt(*missing)
    return not missing


def _require_open(low: Expr, high: Expr, scope: Scope) -> None:
    if not is_infinite(low) and not is_infinite(high):
        scope.require(node(Op.LT, low, high))


def divergences(body: Expr, x: Expr, low: Expr, high: Expr, scope: Scope) -> list[int]:
    """For each end of the range, 0 if the integral converges there, else the sign of its infinity."""
    _require_open(low, high, scope)
    return [divergence(body, Approach(x, end, side), scope) for end, side in ((low, 1), (high, -1))]


def _diverging(body: Expr, x: Expr, low: Expr, high: Expr, scope: Scope, inner: Scope) -> Expr:
    inner.defined(body, x.free)
    signs = [sign for sign in divergences(body, x, low, high, scope) if sign]
    if not signs:
        raise Unknown
    scope.cite("the comparison test", "it diverges, by comparison with its leading term")
    return added(map(infinity, signs))


def _by_antiderivative(body: Expr, x: Expr, low: Expr, high: Expr, scope: Scope, inner: Scope) -> Expr:
    primitives, special = [], []
    for term in terms(body, x, inner):
        try:
            primitives.append(of_term(term, x, inner, depth=0))
        except Unknown:
            special.append(term.expr)
    rest = total(special)

    def by_named_integrals() -> Expr:
        value = _named(rest, x, low, high, scope)
        return added((value, _across(total(primitives), body - rest, x, low, high, scope, inner)))

    def by_search() -> Expr:
        found = antiderivative(rest if primitives else body, x, inner)
        return _across(total((*primitives, found)), body, x, low, high, scope, inner)

    if not special:
        return _across(total(primitives), body, x, low, high, scope, inner)
    return scope.first(by_named_integrals, by_search)


def _across(primitive: Expr, body: Expr, x: Expr, low: Expr, high: Expr, scope: Scope, inner: Scope) -> Expr:
    """The fundamental theorem of calculus, once the guessed antiderivative is proved."""
    primitive = inner.defined(resolved(primitive, x, inner), x.free)
    inner.require(node(Op.EQ, derivative(primitive, x.name), body))
    if primitive == ZERO:
        return ZERO

    def value_at(end: Expr, side: int) -> Expr:
        if (
            not is_infinite(end)
            and is_continuous(primitive, x, scope)
            and scope.is_defined(at(primitive, x, end))
        ):
            return at(primitive, x, end)
        _require_open(low, high, scope)
        return one_sided_limit(primitive, Approach(x, end, side), scope)

    value = added((value_at(high, -1), -value_at(low, 1)))
    text = "{} is smooth on the range, and its derivative in {} is the integrand"
    scope.cite("the fundamental theorem of calculus", text, inner.simplify(primitive), x)
    return value


def is_continuous(expr: Expr, x: Expr, scope: Scope) -> bool:
    """Whether the expression is continuous on its domain, as all are but cases and powers like 0^x."""
    for part in expr.walk():
        if part.op is Op.POW and x.name in part.args[1].free:
            if x.name in part.args[0].free or scope.known_sign(part.args[0]) != 1:
                return False
        elif part.op is Op.CASES and x.name in part.free:
            return False
    return True


def _named(body: Expr, x: Expr, low: Expr, high: Expr, scope: Scope) -> Expr:
    """Beta, Gamma and Gaussian integrals, once the range is moved to start at 0."""
    if is_infinite(low) and is_infinite(high):
        parts = terms(body, x, scope)
        centres = ((term.expr, _centre(term, x, scope)) for term in parts)
        return total(_named(f, x, low, c, scope) + _named(f, x, c, high, scope) for f, c in centres)
    _require_open(low, high, scope)
    if is_infinite(low):
        body, length = at(body, x, high - x), INFINITY
    else:
        body, length = (body if low == ZERO else at(body, x, low + x)), high
        length = INFINITY if is_infinite(high) else scope.simplify(high - low)
    inner = scope.inside(x, ZERO, length)
    parts = terms(_with_tidy_sums(body, x, inner), x, inner)
    values = (
        _gamma(t, x, inner, scope) if is_infinite(length) else _beta(t, x, length, scope) for t in parts
    )
    return scope.defined(total(values))


def _with_tidy_sums(expr: Expr, x: Expr, scope: Scope) -> Expr:
    if expr.op is Op.ADD and degree(expr, x) == 1:
        slope, intercept = linear(expr, x, scope)
        return total((product((slope, x)), intercept))
    return expr.map(lambda arg: _with_tidy_sums(arg, x, scope))


def _exponent(term: Term, x: Expr) -> Expr:
    """The logarithm of the term's exponentials."""
    return total(log(base) * exponent for base, exponent in term.powers if x.name not in base.free)


def _centre(term: Term, x: Expr, scope: Scope) -> Expr:
    exponent = _exponent(term, x)
    if degree(exponent, x) != 2:
        raise Unknown
    slope, intercept = linear(derivative(exponent, x.name), x, scope)
    return scope.simplify(scope.defined(-intercept / slope))


def _beta(term: Term, x: Expr, length: Expr, scope: Scope) -> Expr:
    """The integral from 0 to `length` of powers of linear factors that vanish at its ends."""
    orders: tuple[list[Expr], list[Expr]] = ([], [])
    sizes = [term.coefficient, length]
    for base, exponent in term.powers:
        linear(base, x, scope)
        ends = [scope.simplify(at(base, x, end)) for end in (ZERO, length)]
        if x.name in exponent.free or ZERO not in ends:
            raise Unknown
        side = ends.index(ZERO)
        orders[side].append(exponent)
        sizes.append(power(ends[1 - side], exponent))
    m, n = (scope.simplify(total(exponents)) for exponents in orders)
    value = _gamma_function(m + 1, scope) * _gamma_function(n + 1, scope) / _gamma_function(m + n + 2, scope)
    scope.cite("the Beta integral", "by the Beta integral with exponents {} and {}", m, n)
    return product(sizes) * value


def _gamma(term: Term, x: Expr, inner: Scope, scope: Scope) -> Expr:
    """The integral of x^m exp(c - r x^p) over the positive numbers."""
    others = dict(term.split(lambda base, _: x.name in base.free)[0])
    order = others.pop(x, ZERO)
    parts = terms(inner.defined(_exponent(term, x)), x, inner)
    match [part for part in parts if part.powers]:
        case [Term(rate, ((base, p),))] if base == x and not others and x.name not in p.free | order.free:
            scope.require(node(Op.LT, rate, 0), node(Op.GT, p, 0))
            shape = scope.simplify((order + 1) / p)
            size = term.coefficient * node(
                Op.EXP, total(part.coefficient for part in parts if not part.powers)
            )
            value = size * _gamma_function(shape, scope) / (p * power(scope.simplify(-rate), shape))
            scope.cite("the Gamma integral", "by the Gamma integral of shape {}", shape)
            return value
    raise Unknown


def _gamma_function(shape: Expr, scope: Scope) -> Expr:
    """Gamma at a positive integer, or at half of a small odd one."""
    count = as_int(scope.simplify(shape - Fraction(1, 2)))
    if count is not None and 0 <= count <= LARGEST_DEGREE:
        return falling(shape - 1, count) * node(Op.SQRT, PI)
    return scope.defined(factorial(scope.simplify(shape - 1)))
