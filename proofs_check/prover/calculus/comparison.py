"""Relations that are linear in their sums or integrals, proved by merging those and comparing terms."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial

from proofs_check.prover.calculus.closing import finite_value
from proofs_check.prover.calculus.integrals import orientation
from proofs_check.prover.calculus.reindexing import anchored, common_range, moved
from proofs_check.prover.calculus.scope import Scope, Unknown
from proofs_check.prover.calculus.shapes import Span, at, degree, is_infinite, operators, replaced
from proofs_check.prover.calculus.terms import factored, multiplied, tidied
from proofs_check.prover.calculus.unknowns import require_defined
from proofs_check.prover.derivatives import derivative, total
from proofs_check.prover.proof import Proof
from proofs_check.statement import ONE, ZERO, Expr, Op, node

Prover = Callable[[Expr, Scope], Proof]


def surplus(relation: Expr) -> tuple[Expr, Op]:
    """The relation as `surplus op 0`, where op is one of =, !=, > and >=."""
    left, right = relation.args
    mirrored = {Op.LT: Op.GT, Op.LE: Op.GE}
    return (right - left, mirrored[relation.op]) if relation.op in mirrored else (left - right, relation.op)


def by_merging(relation: Expr, scope: Scope, prove: Prover) -> Proof:
    expr, sign = surplus(relation)
    parts = list(dict.fromkeys(operators(expr)))
    op = parts[0].op
    if sign is Op.NE or op not in (Op.SUM, Op.INTEGRAL) or any(part.op is not op for part in parts):
        raise Unknown
    require_defined(expr, scope)
    weights, rest = _linear_in(expr, parts, scope)
    index, scope = scope.new_variable("j" if op is Op.SUM else "t")
    spans = [
        Span(w * at(part.args[0], part.args[1], index), *part.args[2:])
        for w, part in zip(weights, parts, strict=True)
    ]
    for merged, outside in _mergers(op, spans, index, scope):
        with suppress(Unknown):
            proof = _compare(op, merged, index, total((rest, *outside)), sign, scope, prove)
            whole = total((node(op, merged.body, index, merged.low, merged.high), rest, *outside))
            return Proof(proof.method, "{} is {}", (expr, whole), (proof,))
    raise Unknown


def _linear_in(expr: Expr, parts: list[Expr], scope: Scope) -> tuple[list[Expr], Expr]:
    """The weight of each part, and what is left."""
    names = {}
    for part in parts:
        names[part], scope = scope.new_variable("s")
    plain = replaced(expr, names)
    if any(degree(plain, name) != 1 for name in names.values()):
        raise Unknown
    weights = [scope.simplify(derivative(plain, name.name)) for name in names.values()]
    rest = scope.simplify(plain.substitute({name.name: ZERO for name in names.values()}))
    if any(name.name in weight.free for name in names.values() for weight in weights):
        raise Unknown
    return weights, rest


def _mergers(op: Op, spans: list[Span], index: Expr, scope: Scope) -> Iterator[tuple[Span, list[Expr]]]:
    """Ways to write the nodes as one, and the terms that each way leaves outside it."""
    moves: list[Callable[[Span], Span]] = [
        lambda span: anchored(op, span, index, scope),
        lambda span: span,
        lambda span: span if is_infinite(span.low) else moved(op, span, index, ONE, -span.low, scope),
    ]
    seen = []
    for move in moves[: 1 if len(spans) == 1 else None]:
        with suppress(Unknown):
            lined_up = [move(span) for span in spans]
            if lined_up not in seen:
                seen.append(lined_up)
                yield _merged(op, lined_up, index, scope)


def _merged(op: Op, spans: list[Span], index: Expr, scope: Scope) -> tuple[Span, list[Expr]]:
    body = tidied(total(span.body for span in spans), scope)
    if op is Op.SUM:
        low, high, outside = common_range(spans, index, scope)
        return Span(body, low, high), [term for terms in outside for term in terms]
    _, low, high = spans[0]
    if any(span[1:] != (low, high) for span in spans):
        raise Unknown
    return Span(body, low, high) if orientation(low, high, scope) > 0 else Span(-body, high, low), []


def _compare(op: Op, span: Span, index: Expr, rest: Expr, sign: Op, scope: Scope, prove: Prover) -> Proof:
    """That the node plus the rest has the sign."""
    inner = scope.counting(index, *span[1:]) if op is Op.SUM else scope.inside(index, *span[1:])
    weak = Op.GE if sign is Op.GT else sign

    def termwise(body: Expr, left_over: Expr) -> Proof:
        premises = [prove(node(weak, left_over, 0), scope), prove(node(weak, body, 0), inner)]
        if sign is Op.GT:
            premises.append(
                scope.first(partial(prove, node(sign, left_over, 0), scope), partial(strictly, body))
            )
        text = "compare term by term, for {} from {} to {}"
        return Proof("comparison of terms", text, (index, span.low, span.high), tuple(premises))

    def strictly(body: Expr) -> Proof:
        if op is Op.INTEGRAL:
            if not is_infinite(span.low) and not is_infinite(span.high):
                scope.require(node(Op.LT, span.low, span.high))
            return prove(node(Op.GT, body, 0), inner)
        for point in (span.low, span.low + 1, span.low + 2, span.high)[
            : 3 if is_infinite(span.high) else None
        ]:
            if is_infinite(span.high) or scope.holds(node(Op.LE, point, span.high)):
                with suppress(Unknown):
                    scope.require(node(Op.LE, span.low, point))
                    return prove(node(Op.GT, at(body, index, point), 0), scope)
        raise Unknown

    def spread(weight: Expr) -> Proof:
        """The rest is shared out over the range, in proportion to the weight."""
        mass = finite_value(node(op, weight, index, span.low, span.high), scope)
        return termwise(span.body + weight * scope.defined(rest / mass), ZERO)

    def summed() -> Proof:
        found = finite_value(node(op, inner.simplify(span.body), index, span.low, span.high), scope)
        return prove(node(sign, found + rest, 0), scope)

    rules: list[Callable[[], Proof]] = [partial(termwise, span.body, rest), summed]
    if sign is not Op.EQ and rest != ZERO:
        discount, _ = factored(span.body, index, inner).split(lambda base, _: index.name not in base.free)
        rules += [partial(spread, weight) for weight in dict.fromkeys((multiplied(discount), ONE))]
    return scope.first(*rules)
