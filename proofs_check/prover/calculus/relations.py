"""Proofs of relations whose sums, products, integrals or limits have no one closed form."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from proofs_check.prover.calculus.closing import closed
from proofs_check.prover.calculus.comparison import by_merging, surplus
from proofs_check.prover.calculus.integrals import orientation
from proofs_check.prover.calculus.leibniz import differentiated
from proofs_check.prover.calculus.scope import Scope, Unknown
from proofs_check.prover.calculus.shapes import (
    ABSTRACT,
    at,
    degree,
    has_operators,
    infinite_sign,
    is_infinite,
    operators,
    replaced,
)
from proofs_check.prover.calculus.terms import linear, tidied
from proofs_check.prover.calculus.unknowns import Unknowns, require_defined
from proofs_check.prover.facts import CALCULUS, holds_any
from proofs_check.prover.proof import Proof
from proofs_check.statement import INFINITY, NEGATION, ZERO, Expr, Function, Op, node, number, variable

_DEPTH = 4
_STARTS = (5, 4, 3, 2, 1, 0, -1)


def prove(relation: Expr, scope: Scope, depth: int = _DEPTH) -> Proof:
    """That the relation is defined and true."""
    if relation.op is Op.AND:
        return Proof("", "", premises=tuple(prove(link, scope, depth) for link in relation.args))
    start = len(scope.record.doubts)
    with scope.step() as steps:
        plain = closed(relation, scope)
        doubts = scope.record.doubts[start:]
        proof = _prove_closed(plain, doubts, scope, depth)
    if not steps:
        return proof
    return Proof(proof.method if has_operators(plain) else steps[0].method, "", premises=(*steps, proof))


def _prove_closed(relation: Expr, doubts: list[Expr], scope: Scope, depth: int) -> Proof:
    if not has_operators(relation):
        if not any(map(has_operators, scope.facts.assumptions)):
            return scope.proof(relation)
        return scope.first(partial(scope.proof, relation), partial(_by_unknowns, relation, scope))
    if depth == 0:
        return _by_unknowns(relation, scope)
    deeper = partial(prove, depth=depth - 1)
    rules = [partial(_by_cases, relation, doubts, scope, depth)]
    if any(map(is_infinite, relation.args)):
        return scope.first(*rules, partial(_by_convergence, relation, scope))
    if (carried := _with_derivatives_taken(relation, scope, depth)) != relation:
        return deeper(carried, scope)
    start = len(scope.record.doubts)
    # With an abstract function in it, no case would have a closed form either.
    rules.insert(not holds_any(relation, ABSTRACT), partial(_by_unknowns, relation, scope))
    return scope.first(
        *rules,
        partial(_by_primitives, relation, scope, depth),
        partial(by_merging, relation, scope, deeper),
        partial(_by_complement, relation, scope),
        partial(_by_induction, relation, scope, depth),
        partial(_along_a_bound, relation, scope, depth),
        lambda: _by_cases(
            relation, [d for d in scope.record.doubts[start:] if d not in doubts], scope, depth
        ),
    )


def _with_derivatives_taken(expr: Expr, scope: Scope, depth: int) -> Expr:
    if expr.op in CALCULUS or not has_operators(expr):
        return expr
    if expr.op is not Op.DIFF:
        return expr.map(lambda arg: _with_derivatives_taken(arg, scope, depth))
    body, x, inner = scope.bind(*expr.args[:2])

    def holds(relation: Expr) -> bool:
        with suppress(Unknown):
            return bool(prove(relation, inner, depth - 1))
        return False

    with suppress(Unknown):
        return differentiated(body, x, expr.args[2], inner, holds)
    return expr


def _by_convergence(relation: Expr, scope: Scope) -> Proof:
    expr, sign = surplus(relation)
    larger, smaller = expr.args[0], expr.args[1].args[0]
    if sign is Op.EQ or (infinite_sign(larger), infinite_sign(smaller)) not in ((1, 0), (0, -1)):
        raise Unknown
    finite = require_defined(smaller if is_infinite(larger) else larger, scope)
    return Proof(
        "convergence", "{} is finite, by the leading terms", (finite,), trusts=("the comparison test",)
    )


def _by_unknowns(relation: Expr, scope: Scope) -> Proof:
    unknowns = Unknowns(scope, thorough=True, signs=relation.op is not Op.EQ)
    plain, inner = unknowns.eliminate(relation)
    # An equation that is assumed of the nodes is best used to be rid of one of them.
    for fact in inner.facts.assumptions:
        if fact.op is Op.EQ and (solved := _solved(fact, sorted(fact.free - scope.names), inner)):
            with suppress(Unknown):
                return Proof(
                    "linearity", "", premises=(*unknowns.legend, _substituted(plain, *solved, inner))
                )
    return Proof("linearity", "", premises=(*unknowns.legend, inner.proof(plain)))


def _substituted(relation: Expr, name: Expr, solution: Expr, scope: Scope) -> Proof:
    inner = _with_value(name, solution, scope)
    return Proof("", "{} = {}, as assumed", (name, solution), (inner.proof(at(relation, name, solution)),))


def _with_value(name: Expr, solution: Expr, scope: Scope) -> Scope:
    return scope.given(at(fact, name, solution) for fact in scope.facts.assumptions)


def _solved(equation: Expr, names: list[str], scope: Scope) -> tuple[Expr, Expr] | None:
    """One of the variables, and the one value that the equation leaves it."""
    expr = equation.args[0] - equation.args[1]
    for name in map(variable, names):
        if degree(expr, name) == 1:
            slope, intercept = linear(expr, name, scope)
            if scope.known_sign(slope) and scope.is_defined(solution := scope.simplify(-intercept / slope)):
                return name, solution
    return None


def _open_factors(expr: Expr, scope: Scope) -> Iterator[Expr]:
    """The factors of an expression whose signs the facts leave open."""
    if expr.op in (Op.MUL, Op.DIV, Op.NEG, Op.POW):
        for arg in expr.args[: 1 if expr.op is Op.POW else None]:
            yield from _open_factors(arg, scope)
    elif expr.op is Op.LOG:
        yield from _open_factors(scope.simplify(expr.args[0] - 1), scope)
    elif expr.free and not has_operators(expr) and scope.is_defined(expr):
        try:
            scope.sign(expr)
        except Unknown:
            yield expr


def _by_cases(relation: Expr, doubts: list[Expr], scope: Scope, depth: int) -> Proof:
    wanted = (doubt for doubt in dict.fromkeys(reversed(doubts)) if doubt.free <= relation.free)
    factors = (factor for doubt in wanted for factor in _open_factors(scope.simplify(doubt), scope))
    if (pivot := next(factors, None)) is None:
        raise Unknown
    premises = []
    for case in (node(op, pivot, 0) for op in (Op.EQ, Op.GT, Op.LT)):
        if scope.holds(node(NEGATION[case.op], pivot, 0)):
            continue
        names = sorted(pivot.free, key=lambda name: (name in scope.facts.integers, name))
        if case.op is Op.EQ and (solved := _solved(case, names, scope)):
            proof = prove(at(relation, *solved), _with_value(*solved, scope), depth - 1)
        else:
            proof = prove(relation, scope.assuming(case), depth - 1)
        premises.append(Proof(proof.method, "if {}:", (case,), (proof,)))
    return Proof("cases", "", premises=tuple(premises))


def _by_primitives(relation: Expr, scope: Scope, depth: int) -> Proof:
    """Every smooth function is a derivative, and writing it as one closes the integrals inside integrals."""
    names = {
        call.function.name
        for outer in operators(relation)
        for inner in operators(outer.args[0])
        for call in inner.walk()
        if inner.op is Op.INTEGRAL and call.op is Op.CALL and len(call.args) == 1
    }
    if not names or depth < _DEPTH - 1:
        raise Unknown

    def raised(expr: Expr) -> Expr:
        expr = expr.map(raised)
        if expr.op is Op.CALL and expr.function.name in names:
            return Expr(Op.CALL, expr.args, Function(expr.function.name, (expr.function.orders[0] + 1,)))
        return expr

    proof = prove(raised(relation), scope.given(map(raised, scope.facts.assumptions)), depth - 2)
    text = f"let each of {', '.join(sorted(names))} now name an antiderivative of what it named before"
    return Proof(proof.method, text, (), (proof,))


def _by_complement(relation: Expr, scope: Scope) -> Proof:
    """Write a part of a textbook sum as the whole of it, less the terms that it leaves out."""
    require_defined(relation.args[0] - relation.args[1], scope)
    for part in (part for part in operators(relation) if part.op is Op.SUM):
        body, index, low, high = part.args
        tops = [p.args[0] for p in body.walk() if p.op is Op.BINOMIAL and index.name not in p.args[0].free]
        end = tops[0] if tops else INFINITY
        whole = closed(node(Op.SUM, body, index, 0, end), scope)
        if not has_operators(whole):
            before = closed(node(Op.SUM, body, index, 0, low - 1), scope)
            after = ZERO if high == end else node(Op.SUM, body, index, high + 1, end)
            with suppress(Unknown):
                proof = _by_unknowns(replaced(relation, {part: whole - before - after}), scope)
                return Proof(proof.method, "{} = {}", (part, whole - before - after), (proof,))
    raise Unknown


def _by_induction(relation: Expr, scope: Scope, depth: int) -> Proof:
    counters = dict.fromkeys(
        variable(name)
        for part in operators(relation)
        if part.op in (Op.SUM, Op.PRODUCT)
        for name in sorted(part.args[3].free & scope.facts.integers)
    )
    return scope.first(*(partial(_induction_on, counter, relation, scope, depth) for counter in counters))


def _induction_on(n: Expr, relation: Expr, scope: Scope, depth: int) -> Proof:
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
    base = prove(at(relation, n, start), fixed.assuming(*(at(fact, n, start) for fact in kept)), depth - 1)
    following = tidied(at(relation, n, n + 1), scope)
    before, sign = surplus(relation)
    change = node(Op.GE if sign in (Op.GT, Op.GE) else Op.EQ, surplus(following)[0], before)
    step = scope.first(
        lambda: _by_unknowns(change, later),
        lambda: _by_unknowns(following, later.assuming(relation)),
        lambda: by_merging(change, later, partial(prove, depth=0)),
    )
    premises = (
        Proof(base.method, "at {} = {}:", (n, start), (base,)),
        Proof(step.method, "from {} to {}:", (n, n + 1), (step,)),
    )
    return Proof("induction", "by induction on {}", (n,), premises)


def _along_a_bound(relation: Expr, scope: Scope, depth: int) -> Proof:
    """Move a bound of an integral out from the other bound, and follow the sign of the derivative."""
    expr, sign = surplus(relation)
    rules = [
        partial(_from_start, expr, sign, end, start, scope, depth)
        for part in operators(relation)
        if part.op is Op.INTEGRAL and sign is not Op.NE
        for end, start in (part.args[2:][::-1], part.args[2:])
        if end.op is Op.VARIABLE and end.name not in start.free
    ]
    return scope.first(*rules[:2])


def _from_start(expr: Expr, sign: Op, end: Expr, start: Expr, scope: Scope, depth: int) -> Proof:
    forward = orientation(start, end, scope) > 0
    low, high = (start, end) if forward else (end, start)
    if sign is Op.GT and not is_infinite(start):
        scope.require(node(Op.LT, low, high))
    s, inner = scope.new_variable(end.name)
    initial = node(Op.LIMIT, at(expr, end, s), s, start) if is_infinite(start) else at(expr, end, start)
    slope = node(Op.DIFF, at(expr, end, s), s, s)
    slope, weak = slope if forward else -slope, Op.GE if sign is Op.GT else sign
    shallow = partial(prove, depth=min(depth - 1, 1))
    premises = [
        shallow(node(weak, initial, ZERO), scope),
        shallow(node(weak, slope, 0), inner.inside(s, low, high, Op.LE)),
    ]
    if sign is Op.GT:
        premises.append(shallow(node(sign, slope, 0), inner.inside(s, low, high)))
    text = "follow {} as {} moves away from {}"
    return Proof(
        "the derivative in a bound", text, (expr, end, start), tuple(premises), ("the mean value theorem",)
    )
