"""Proofs that start where a range is shortest, and follow the relation as one of its bounds moves."""

from __future__ import annotations

from functools import partial

from proofs_check.prover.calculus.comparison import Prover, by_merging, surplus
from proofs_check.prover.calculus.integrals import orientation
from proofs_check.prover.calculus.scope import Scope, Unknown
from proofs_check.prover.calculus.shapes import (
    at,
    has_operators,
    is_infinite,
    operators,
)
from proofs_check.prover.calculus.terms import tidied
from proofs_check.prover.proof import Proof
from proofs_check.statement import ZERO, Expr, Op, node, number, variable

_STARTS = (5, 4, 3, 2, 1, 0, -1)


def by_induction(relation: Expr, scope: Scope, prove: Prover, prove_step: Prover) -> Proof:
    """Induction on the upper bound of a sum or product. `prove_step` must not start another."""
    counters = dict.fromkeys(
        variable(name)
        for part in operators(relation)
        if part.op in (Op.SUM, Op.PRODUCT)
        for name in sorted(part.args[3].free & scope.facts.integers)
    )
    return scope.first(
        *(partial(_induction_on, counter, relation, scope, prove, prove_step) for counter in counters)
    )


def _induction_on(n: Expr, relation: Expr, scope: Scope, prove: Prover, prove_step: Prover) -> Proof:
    facts = scope.facts.assumptions
    others = [
        side
        for fact in facts
        if n in fact.args
        for side in fact.args
        if side.free and n.name not in side.free
    ]
    starts = (
        start for other in others if scope.facts.is_integer(other) for start in (other + 1, other, other - 1)
    )
    start = next((s for s in (*starts, *map(number, _STARTS)) if scope.holds(node(Op.GE, n, s))), None)
    if start is None:
        raise Unknown
    # An assumption about n stays only if it is inherited downwards, as n <= N is.
    fixed = scope.given(fact for fact in facts if n.name not in fact.free)
    later = fixed.assuming(node(Op.GE, n, fixed.defined(start)))
    kept = [
        f
        for f in facts
        if n.name in f.free and not has_operators(f) and later.assuming(at(f, n, n + 1)).holds(f)
    ]
    later = later.assuming(*(at(fact, n, n + 1) for fact in kept))
    base = prove(at(relation, n, start), fixed.assuming(*(at(fact, n, start) for fact in kept)))
    following = tidied(at(relation, n, n + 1), scope)
    before, sign = surplus(relation)
    change = node(Op.GE if sign in (Op.GT, Op.GE) else Op.EQ, surplus(following)[0], before)
    step = scope.first(
        lambda: prove_step(change, later),
        lambda: prove_step(following, later.assuming(relation)),
        lambda: by_merging(change, later, prove_step),
    )
    premises = (
        Proof(base.method, "at {} = {}:", (n, start), (base,)),
        Proof(step.method, "from {} to {}:", (n, n + 1), (step,)),
    )
    return Proof("induction", "by induction on {}", (n,), premises)


def along_a_bound(relation: Expr, scope: Scope, prove: Prover) -> Proof:
    """Move a bound of an integral out from the other bound, and follow the sign of the derivative."""
    expr, sign = surplus(relation)
    rules = [
        partial(_from_start, expr, sign, end, start, scope, prove)
        for part in operators(relation)
        if part.op is Op.INTEGRAL and sign is not Op.NE
        for end, start in (part.args[2:][::-1], part.args[2:])
        if end.op is Op.VARIABLE and end.name not in start.free
    ]
    return scope.first(*rules[:2])


def _from_start(expr: Expr, sign: Op, end: Expr, start: Expr, scope: Scope, prove: Prover) -> Proof:
    forward = orientation(start, end, scope) > 0
    low, high = (start, end) if forward else (end, start)
    if sign is Op.GT and not is_infinite(start):
        scope.require(node(Op.LT, low, high))
    s, inner = scope.new_variable(end.name)
    initial = node(Op.LIMIT, at(expr, end, s), s, start) if is_infinite(start) else at(expr, end, start)
    slope = node(Op.DIFF, at(expr, end, s), s, s)
    slope, weak = slope if forward else -slope, Op.GE if sign is Op.GT else sign
    premises = [
        prove(node(weak, initial, ZERO), scope),
        prove(node(weak, slope, 0), inner.inside(s, low, high, Op.LE)),
    ]
    if sign is Op.GT:
        premises.append(prove(node(sign, slope, 0), inner.inside(s, low, high)))
    text = "follow {} as {} moves away from {}"
    return Proof(
        "the derivative in a bound", text, (expr, end, start), tuple(premises), ("the mean value theorem",)
    )
