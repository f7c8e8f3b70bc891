"""Replacing sums, products, integrals and limits by their closed forms, from the inside out."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial

from proofs_check.prover.calculus.hopital import at_infinity, at_smooth_point
from proofs_check.prover.calculus.integrals import closed_integral, interior, orientation, smooth_pieces
from proofs_check.prover.calculus.leibniz import differentiated
from proofs_check.prover.calculus.limits import (
    COMPARISONS,
    Approach,
    common_limit,
    one_sided_limit,
    sequence_limit,
    sign_near,
)
from proofs_check.prover.calculus.pieces import has_kinks
from proofs_check.prover.calculus.products import closed_product
from proofs_check.prover.calculus.scope import NoValue, Scope, Unknown
from proofs_check.prover.calculus.shapes import (
    TRUE,
    at,
    degree,
    has_operators,
    infinite_sign,
    infinity,
    is_infinite,
)
from proofs_check.prover.calculus.sums import FEW_TERMS, added, closed_sum, require_range, written_out
from proofs_check.prover.derivatives import product, total
from proofs_check.prover.facts import CALCULUS
from proofs_check.prover.field import literal
from proofs_check.prover.proof import Proof
from proofs_check.statement import INFINITY, ONE, RELATIONS, ZERO, Expr, Op, node

_MANY_TERMS = 200
_RETRIES = 4
_SIDES: dict[object, list[int]] = {"+": [1], "-": [-1], None: [1, -1]}


def closed(expr: Expr, scope: Scope) -> Expr:
    """An expression that is defined where this one is, and equal to it, with the nodes that remain."""
    if not has_operators(expr):
        return expr
    if expr.op in RELATIONS and any(map(is_infinite, expr.args)):
        return _against_infinity(expr, scope)
    if expr.op is Op.DIFF:
        return _under_derivative(expr, scope)
    if expr.op is Op.CASES:
        pairs = zip(expr.args[::2], expr.args[1::2], strict=True)
        branches = ((closed(body, scope.assuming(test)), closed(test, scope)) for body, test in pairs)
        return node(Op.CASES, *(part for branch in branches for part in branch))
    if expr.op not in CALCULUS:
        return expr.map(lambda arg: closed(arg, scope))
    record, key = scope.record, (expr, scope.facts)
    if key in record.failures:
        record.doubts += record.failures[key]
    else:
        start = len(record.doubts)
        with suppress(Unknown):
            return finite_value(expr, scope)
        record.failures[key] = record.doubts[start:]
    return _with_closed_parts(expr, scope)


def finite_value(expr: Expr, scope: Scope) -> Expr:
    with suppress(NoValue):
        if not is_infinite(found := value(expr, scope)):
            return found
        scope.record.steps.pop()
    raise Unknown


def value(expr: Expr, scope: Scope) -> Expr:
    """The value of one node, finite or infinite."""
    body, bound, scope = scope.bind(*expr.args[:2])
    with scope.step() as steps:
        ends = [closed(end, scope) for end in expr.args[2:]]
        if expr.op is Op.LIMIT:
            sequence = is_sequence(expr, scope.facts.integers)
            found = _limit(body, bound, ends[0], expr.value, scope, sequence)
        elif expr.op is Op.INTEGRAL:
            found = _integral(body, bound, ends[0], ends[1], scope)
        else:
            found = _repeated(expr.op, body, bound, ends[0], ends[1], scope)
    found = infinity(infinite_sign(found)) if is_infinite(found) else scope.simplify(found)
    method = next((step.method for step in reversed(steps)), "writing out the terms")
    scope.record.steps.append(Proof(method, "{} = {}", (expr, found), tuple(steps)))
    return found


def is_sequence(expr: Expr, integers: frozenset[str]) -> bool:
    """Whether a limit runs over the integers: its variable is declared one, or counts something."""
    body, bound, point = expr.args
    counted = any(bound.name in count.free for part in body.walk() for count in _counts(part))
    return infinite_sign(point) > 0 and (bound.name in integers or counted)


def _counts(expr: Expr) -> tuple[Expr, ...]:
    """The arguments that must be integers."""
    if expr.op is Op.POW and (literal(expr.args[0]) or 0) < 0:
        return expr.args[1:]
    if expr.op in (Op.SUM, Op.PRODUCT):
        return expr.args[2:]
    return expr.args if expr.op is Op.FACTORIAL else ()


def _repeated(op: Op, body: Expr, index: Expr, low: Expr, high: Expr, scope: Scope) -> Expr:
    if infinite_sign(low) < 0 and op is Op.SUM:
        last = ZERO if high == INFINITY else high
        halves = [_repeated(op, at(body, index, -index), index, -last, INFINITY, scope)]
        return added(halves + ([_repeated(op, body, index, ONE, high, scope)] if high == INFINITY else []))
    require_range(low, high, scope)
    combine, rule = (total, closed_sum) if op is Op.SUM else (product, closed_product)

    def one_by_one(most: int) -> Expr:
        parts = written_out(body, index, low, high, scope, most)
        return combine([scope.defined(closed(part, scope)) for part in parts])

    def by_rule() -> Expr:
        inside = closed(body, scope.counting(index, low, high)) if has_operators(body) else body
        return rule(inside, index, low, high, scope)

    return scope.first(partial(one_by_one, FEW_TERMS), by_rule, partial(one_by_one, _MANY_TERMS))


def _integral(body: Expr, x: Expr, low: Expr, high: Expr, scope: Scope) -> Expr:
    if orientation(low, high, scope) < 0:
        return -_integral(body, x, high, low, scope)
    if has_operators(body):
        body = closed(body, scope.inside(x, low, high))
    return closed_integral(body, x, low, high, scope)


def _limit(body: Expr, x: Expr, point: Expr, side: object, scope: Scope, sequence: bool) -> Expr:
    """The limit from above ("+"), from below ("-") or from both sides."""
    sides = [-infinite_sign(point)] if is_infinite(point) else _SIDES[side]
    inner = scope.assuming(integers=[x.name]) if sequence else scope
    values = []
    for approach in (Approach(x, point, sign) for sign in sides):
        near = _near(body, x, inner, (), partial(sign_near, approach=approach, scope=inner))
        if sequence:
            rules = [partial(sequence_limit, near, x, scope)]
        else:
            rules = [partial(one_sided_limit, near, approach, scope)]
        if has_operators(near) and point == INFINITY:
            rules.append(partial(at_infinity, near, x, scope))
        values.append(scope.first(*rules))
    scope.cite("asymptotic expansion", "by the leading terms of its expansion at {}", point)
    return common_limit(values[0], values[-1], scope)


def _near(body: Expr, x: Expr, scope: Scope, known: Iterable[Expr], sign: Callable[[Expr], int]) -> Expr:
    """The body closed for x near a point, where `sign` gives the sign that an expression keeps there."""
    if not has_operators(body):
        return body
    known, doubts = list(known), scope.record.doubts
    for _ in range(_RETRIES):
        start, settled = len(doubts), len(known)
        with scope.step() as steps:
            found = closed(body, scope.assuming(*known))
        if not has_operators(found):
            break
        for doubt in dict.fromkeys(doubts[start:]):
            if x.name in doubt.free and doubt.free <= scope.names:
                with suppress(Unknown):
                    relation = node((Op.EQ, Op.GT, Op.LT)[sign(doubt)], doubt, 0)
                    known += [relation] * (relation not in known)
        if len(known) == settled:
            break
    scope.record.steps += steps
    return found


def _under_derivative(expr: Expr, scope: Scope) -> Expr:
    # A closed form must hold all around the point: the facts, such as x = 1, speak of the point alone.
    point = closed(expr.args[2], scope)
    body, x, inner = scope.bind(*expr.args[:2])

    def sign(doubt: Expr) -> int:
        inner.defined(node(Op.DIFF, doubt, x, point))
        if found := inner.sign(at(doubt, x, point)):
            return found
        raise Unknown

    known = [
        at(fact, point, x)
        for fact in scope.facts.assumptions
        if point.op is Op.VARIABLE
        and point.name in fact.free
        and fact.op in (Op.LT, Op.GT, Op.NE)
        and all(degree(side, point) is not None for side in fact.args)
    ]
    body = _near(body, x, inner, known, sign)
    if has_operators(body):
        with suppress(Unknown):
            return closed(differentiated(body, x, point, inner, inner.holds), scope)
    original = expr.args[1]
    if original.name not in body.free:
        body, x = at(body, x, original), original
    return node(Op.DIFF, body, x, point)


def _with_closed_parts(expr: Expr, scope: Scope) -> Expr:
    """A node that has no closed form, with those inside it replaced."""
    body, bound, *ends = expr.args
    if expr.op is Op.INTEGRAL and has_kinks(body, bound):
        with suppress(Unknown):
            return _cut_at_kinks(expr, scope)
    if not any(map(has_operators, (body, *ends))):
        return expr
    if expr.op is Op.LIMIT:
        endless = body.op in (Op.SUM, Op.PRODUCT, Op.INTEGRAL) and infinite_sign(ends[0]) > 0
        if endless and body.args[3] == bound and bound.name not in (whole := _to_infinity(body)).free:
            return closed(whole, scope)
        if not is_infinite(ends[0]):
            body, bound, scope = scope.bind(body, bound)
            with suppress(Unknown):
                close = partial(closed, scope=scope)
                return close(at_smooth_point(body, bound, scope.defined(ends[0]), scope, close))
        return expr
    low, high = (closed(end, scope) for end in ends)
    body, bound, scope = scope.bind(body, bound)
    if expr.op is not Op.INTEGRAL:
        scope = scope.counting(bound, low, high)
    else:
        with suppress(Unknown):
            scope = interior(bound, low, high, scope)
    return node(expr.op, closed(body, scope), bound, low, high)


def _cut_at_kinks(expr: Expr, scope: Scope) -> Expr:
    body, x, inner = scope.bind(*expr.args[:2])
    if orientation(expr.args[2], expr.args[3], scope) < 0:
        raise Unknown
    pieces = smooth_pieces(body, x, expr.args[2], expr.args[3], inner)
    if any(has_kinks(piece.body, x) for piece in pieces):
        raise Unknown
    return total(closed(node(Op.INTEGRAL, piece, x, low, high), scope) for piece, low, high in pieces)


def _to_infinity(expr: Expr) -> Expr:
    return node(expr.op, *expr.args[:3], INFINITY)


def _against_infinity(relation: Expr, scope: Scope) -> Expr:
    """A relation with `oo` for a side, as `0 = 0` if it is true."""

    def size(side: Expr) -> int:
        if side.op is Op.NEG:
            return -size(side.args[0])
        if side.op in CALCULUS:
            return infinite_sign(value(side, scope))
        return infinite_sign(side if is_infinite(side) else scope.defined(closed(side, scope)))

    with suppress(Unknown, NoValue), scope.step() as steps:
        if COMPARISONS[relation.op](*map(size, relation.args)):
            relation = TRUE
    scope.record.steps += steps if relation == TRUE else []
    return relation
