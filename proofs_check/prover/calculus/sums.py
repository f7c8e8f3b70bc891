"""Closed forms of sums, finite and infinite."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial

from proofs_check.prover.calculus.hypergeometric import named_sum
from proofs_check.prover.calculus.limits import Approach, divergence, sequence_limit
from proofs_check.prover.calculus.pieces import has_kinks, resolved, switches, zeros
from proofs_check.prover.calculus.scope import NoValue, Scope, Unknown
from proofs_check.prover.calculus.shapes import (
    MINUS_ONE,
    as_int,
    at,
    degree,
    infinite_sign,
    infinity,
    is_infinite,
)
from proofs_check.prover.calculus.terms import (
    Powers,
    Term,
    factored,
    is_rational,
    linear,
    multiplied,
    partial_fractions,
    shifted,
    terms,
)
from proofs_check.prover.derivatives import product, total
from proofs_check.prover.facts import holds_any
from proofs_check.statement import ONE, ZERO, Expr, Op, node, number

FEW_TERMS = 6
_SHIFTS = (0, 1, -1, 2, -2, 3, -3, 4, -4)


def require_range(low: Expr, high: Expr, scope: Scope) -> None:
    """The bounds of a sum or product must be integers, and at worst leave it empty."""
    scope.require_integer(scope.defined(low))
    if infinite_sign(high) <= 0:
        scope.require_integer(scope.defined(high))
        scope.require(node(Op.GE, high + 1, low))


def written_out(body: Expr, index: Expr, low: Expr, high: Expr, scope: Scope, most: int) -> list[Expr]:
    """The terms or factors one by one, if there is a known number of them, up to `most`."""
    count = None if is_infinite(high) else as_int(scope.simplify(high - low + 1))
    if count is None or count > most:
        raise Unknown
    return [at(body, index, scope.simplify(low + i)) for i in range(count)]


def added(values: Iterable[Expr]) -> Expr:
    """The total of the parts of a range, any of which may be infinite."""
    values = list(values)
    signs = {infinite_sign(value) for value in values} - {0}
    if len(signs) > 1:
        raise NoValue("it diverges, to oo in one part and to -oo in another")
    return infinity(signs.pop()) if signs else total(values)


def closed_sum(body: Expr, index: Expr, low: Expr, high: Expr, scope: Scope) -> Expr:
    """The value of a sum whose range is known to be proper."""
    inner = scope.counting(index, low, high)
    body = resolved(body, index, inner)
    if has_kinks(body, index):
        return _in_pieces(body, index, low, high, scope)
    inner.defined(body)
    return scope.first(
        lambda: _by_terms(body, index, low, high, scope, inner),
        lambda: _by_terms(_simpler(body, inner), index, low, high, scope, inner),
        lambda: _by_gosper(body, index, low, high, scope, inner),
        lambda: _by_halves(body, index, low, high, scope),
        lambda: _diverging(body, index, high, scope),
        lambda: _in_pieces(body, index, low, high, scope),
    )


def _simpler(body: Expr, scope: Scope) -> Expr:
    """The simplified body, if anything in it cancels."""
    simpler = scope.simplify(body)
    if sum(1 for _ in simpler.walk()) >= sum(1 for _ in body.walk()):
        raise Unknown
    return simpler


def _in_pieces(body: Expr, index: Expr, low: Expr, high: Expr, scope: Scope) -> Expr:
    inner = scope.counting(index, low, high)
    edges = list(_edges(body, index, inner))
    if edges and inner.holds(node(Op.EQ, body, 0)):
        return ZERO
    for point in zeros((*switches(body), *edges), index, scope, inner):
        within = [node(Op.LE, low, point)] + [node(Op.LE, point, high)] * (not is_infinite(high))
        if scope.facts.is_integer(point) and all(map(scope.holds, within)):
            ranges = ((low, point - 1), (point, point), (point + 1, high))
            return added([_piece(body, index, start, end, scope) for start, end in ranges])
        scope.doubt(*within)
    raise Unknown


def _edges(body: Expr, index: Expr, scope: Scope) -> Iterator[Expr]:
    """Expressions that vanish where a power of 0, or a binomial coefficient, turns to 0."""
    for part in body.walk():
        if part.op is Op.POW and index.name not in part.args[0].free:
            if scope.is_defined(part.args[0]) and scope.known_sign(part.args[0]) == 0:
                yield part.args[1]
        elif part.op is Op.BINOMIAL:
            margins = (part.args[1], part.args[0] - part.args[1])
            yield from (margin for margin in margins if not scope.holds(node(Op.GE, margin, 0)))


def _piece(body: Expr, index: Expr, low: Expr, high: Expr, scope: Scope) -> Expr:
    return scope.first(
        lambda: scope.defined(total(written_out(body, index, low, high, scope, FEW_TERMS))),
        lambda: closed_sum(body, index, low, high, scope),
    )


def _by_halves(body: Expr, index: Expr, low: Expr, high: Expr, scope: Scope) -> Expr:
    """A series in 2k, such as that of cosh, is the mean of a series in k and its alternating twin."""
    divisors = (part.args[-1] for part in body.walk() if part.op in (Op.FACTORIAL, Op.DIV))
    slopes = {linear(part, index, scope)[0] for part in divisors if degree(part, index) == 1}
    if not is_infinite(high) or slopes != {number(2)}:
        raise Unknown
    whole, start = at(body, index, index / 2), scope.simplify(2 * low)
    inner = scope.counting(index, start, high)
    inner.defined(whole)
    halves = [_by_terms(sign * whole, index, start, high, scope, inner) for sign in (ONE, MINUS_ONE**index)]
    if any(map(is_infinite, halves)):
        raise Unknown
    return total(halves) / 2


def _diverging(body: Expr, index: Expr, high: Expr, scope: Scope) -> Expr:
    if not is_infinite(high):
        raise Unknown
    counting, far = scope.assuming(integers=[index.name]), Approach.to_infinity(index)

    def by_comparison() -> Expr:
        if not (sign := divergence(body, far, counting)):
            raise Unknown
        scope.cite("the comparison test", "it diverges, by comparison with its leading term")
        return infinity(sign)

    def by_pairs() -> Expr:
        # Pairing the terms in the two ways gives the partial sums of even and of odd length.
        even, odd, next_even = (at(body, index, 2 * index + i) for i in range(3))
        one, other = (divergence(pair, far, counting) for pair in (even + odd, odd + next_even))
        last = sequence_limit(even, index, scope)
        if one * other <= 0 and (infinite_sign(last) or scope.sign(last)):
            raise NoValue("the series diverges: its terms do not tend to 0")
        raise Unknown

    return scope.first(by_comparison, by_pairs)


def _by_terms(body: Expr, index: Expr, low: Expr, high: Expr, scope: Scope, inner: Scope) -> Expr:
    weights: dict[Powers, list[Expr]] = {}
    for term in terms(body, index, inner):
        rational, kernel = term.split(lambda base, exponent: is_rational(base, exponent, index))
        weights.setdefault(kernel, []).append(Term(term.coefficient, rational).expr)
    rule = partial(named_sum, index=index, low=low, high=high, scope=scope)
    values, left = [], []
    for kernel, parts in weights.items():
        try:
            values.append(scope.first(partial(rule, total(parts), kernel)))
        except Unknown:
            polynomial, fractions = _fractions(total(parts), index, scope)
            left += [
                factored(product((part, multiplied(kernel))), index, inner)
                for part in (polynomial, *fractions)
            ]
    if left:
        primitive, residues = _telescoped([term for term in left if term.coefficient != ZERO], index, inner)
        for term in residues:
            rational, kernel = term.split(lambda base, exponent: is_rational(base, exponent, index))
            values.append(rule(Term(term.coefficient, rational).expr, kernel))
        steps = total(term.expr for term in left) - total(term.expr for term in residues)
        values.append(_across(primitive, steps, index, low, high, scope, inner))
    value = added(values)
    return value if is_infinite(value) else scope.defined(value)


def _across(
    primitive: Expr, body: Expr, index: Expr, low: Expr, high: Expr, scope: Scope, inner: Scope
) -> Expr:
    """The sum of the body, once it is proved to be the step of the primitive."""
    inner.require(node(Op.EQ, at(primitive, index, index + 1) - primitive, body))
    if primitive == ZERO:
        return ZERO
    scope.cite("telescoping", "the terms are the steps of {} from one {} to the next", primitive, index)
    start = scope.defined(at(primitive, index, low))
    if is_infinite(high):
        return added((sequence_limit(primitive, index, scope), -start))
    return scope.defined(at(primitive, index, high + 1)) - start


def _by_gosper(body: Expr, index: Expr, low: Expr, high: Expr, scope: Scope, inner: Scope) -> Expr:
    """Gosper's method, where its polynomial is a constant.

    If h(k + 1) / h(k) = a(k) / b(k), then the step of b(k - 1) h(k) is (a(k) - b(k - 1)) h(k).
    """
    if not holds_any(body, frozenset({Op.FACTORIAL, Op.BINOMIAL})) or not (
        parts := terms(body, index, inner)
    ):
        raise Unknown
    kernel = multiplied(parts[0].split(lambda base, exponent: is_rational(base, exponent, index))[1])
    before = scope.counting(index, low, high if is_infinite(high) else high - 1)
    ratio = factored(before.simplify(at(kernel, index, index + 1) / kernel), index, inner)
    below, above = ratio.split(lambda _, exponent: (as_int(exponent) or 0) < 0)
    a = ratio.coefficient * multiplied(above)
    b = at(multiplied(tuple((base, number(-exponent.number)) for base, exponent in below)), index, index - 1)
    scale = inner.simplify(body / (kernel * (a - b)))
    if index.name in scale.free:
        raise Unknown
    return _across(scale * b * kernel, body, index, low, high, scope, inner)


def _fractions(weight: Expr, index: Expr, scope: Scope) -> tuple[Expr, list[Expr]]:
    try:
        polynomial, fractions = partial_fractions(weight, index, scope)
    except Unknown:
        return weight, []
    return polynomial, [c / scope.simplify(index - root) ** m for c, root, m in fractions]


def multiple_of(expr: Expr, model: Expr, index: Expr, scope: Scope) -> tuple[int, Expr]:
    """s and a defined c such that expr(index) = c * model(index + s), wherever both are defined."""
    if match := shift_of(expr, model, index, scope):
        shift, ratio = match
        if scope.simplify(expr - scope.defined(ratio) * shifted(model, index, shift, scope)) == ZERO:
            return match
    raise Unknown


def shift_of(expr: Expr, model: Expr, index: Expr, scope: Scope) -> tuple[int, Expr] | None:
    """A guess at s and c, free of the index, such that expr(index) = c * model(index + s)."""
    for shift in _SHIFTS:
        ratio = scope.simplify(expr / shifted(model, index, shift, scope))
        if index.name not in ratio.free:
            return shift, ratio
    return None


def steps_between(model: Expr, index: Expr, shift: int) -> list[Expr]:
    """The values of the model from the index up to, but without, the shifted index; or back to it."""
    return [at(model, index, index + i) for i in range(min(shift, 0), max(shift, 0))]


def _telescoped(parts: list[Term], index: Expr, scope: Scope) -> tuple[Expr, list[Term]]:
    """A guess at G and at residues such that the parts add up to G(k + 1) - G(k) and the residues."""
    primitive: list[Expr] = []
    residues: list[Term] = []
    for part in parts:
        for place, residue in enumerate(residues):
            if match := shift_of(part.monomial, residue.monomial, index, scope):
                shift, weight = match[0], part.coefficient * match[1]
                residues[place] = Term(scope.simplify(residue.coefficient + weight), residue.powers)
                between = total(steps_between(residue.monomial, index, shift))
                primitive.append(weight * between if shift > 0 else -weight * between if shift else ZERO)
                break
        else:
            residues.append(part)
    return total(primitive), [term for term in residues if term.coefficient != ZERO]
