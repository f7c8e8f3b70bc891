"""Proofs of relations whose sums, products, integrals or limits have no one closed form."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from proofs_check.prover.calculus.closing import closed
from proofs_check.prover.calculus.comparison import by_merging, surplus
from proofs_check.prover.calculus.induction import along_a_bound, by_induction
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
from proofs_check.prover.calculus.terms import linear
from proofs_check.prover.calculus.unknowns import Unknowns, require_defined
from proofs_check.prover.derivatives import total
from proofs_check.prover.facts import CALCULUS, holds_any
from proofs_check.prover.proof import Proof
from proofs_check.statement import INFINITY, NEGATION, ZERO, Expr, Function, Op, node, variable

_DEPTH = 4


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
        rules = [partial(_by_unknowns, relation, scope), partial(_by_definitions, relation, scope, depth)]
        return scope.first(partial(scope.proof, relation), *rules)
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
        partial(by_induction, relation, scope, deeper, _by_unknowns),
        partial(along_a_bound, relation, scope, partial(prove, depth=min(depth - 1, 1))),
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
    premises, created = list(unknowns.legend), inner.names - scope.names
    # An equation that is assumed of the nodes is best used to be rid of one of them.
    for _ in created:
        equations = (fact for fact in inner.facts.assumptions if fact.op is Op.EQ)
        solutions = (_solved(fact, sorted(fact.free & created), inner) for fact in equations)
        if not (solved := next(filter(None, solutions), None)):
            break
        plain, inner = at(plain, *solved), _with_value(*solved, inner)
        premises.append(Proof("", "{} = {}, as assumed", solved))
    return Proof("linearity", "", premises=(*premises, inner.proof(plain)))


def _by_definitions(relation: Expr, scope: Scope, depth: int) -> Proof:
    """Put back the nodes that the assumptions give names to, so that their terms can be compared."""
    meanings = {
        name.name: meaning
        for fact in scope.facts.assumptions
        for name, meaning in (fact.args, fact.args[::-1])
        if fact.op is Op.EQ and name.op is Op.VARIABLE and has_operators(meaning)
    }
    if depth == 0 or relation.free.isdisjoint(meanings):
        raise Unknown
    return prove(relation.substitute(meanings), scope, depth - 1)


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
        for start in dict.fromkeys((low, ZERO)):
            whole = closed(node(Op.SUM, body, index, start, end), scope)
            if has_operators(whole):
                continue
            left_out = [node(Op.SUM, body, index, start, low - 1)] * (start != low)
            left_out += [node(Op.SUM, body, index, high + 1, end)] * (high != end)
            with suppress(Unknown):
                proof = _by_unknowns(replaced(relation, {part: whole - total(left_out)}), scope)
                return Proof(proof.method, "{} = {}", (part, whole - total(left_out)), (proof,))
    raise Unknown
