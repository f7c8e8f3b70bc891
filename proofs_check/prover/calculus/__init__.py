"""Sums, products, integrals and limits.

`closed_form` replaces those that have a proved closed form. `establish` proves relations among those
that have none. `at_point` and `enclose` evaluate one whose parameters all have values.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from math import prod

from proofs_check.prover import search
from proofs_check.prover.calculus import closing, relations
from proofs_check.prover.calculus.numerics import enclose
from proofs_check.prover.calculus.scope import NoValue, Record, Scope, Unknown
from proofs_check.prover.facts import Facts, Prover
from proofs_check.prover.proof import Budget, OutOfSteps, Proof
from proofs_check.statement import PI, Expr, Op, number, variable

__all__ = ["NoValue", "at_point", "closed_form", "enclose", "establish", "limit"]

_STEPS_AT_A_POINT = 1000


def closed_form(expr: Expr, facts: Facts) -> tuple[Expr, Proof] | None:
    """The expression or relation with its closed forms put in; None if it has none.

    Wherever the facts hold, the result is defined just if the original is, and has its value.
    """
    scope = Scope(facts, expr.free)
    found = closing.closed(expr, scope)
    return (found, _recorded(scope)) if scope.record.steps else None


def establish(relation: Expr, facts: Facts, prover: Prover | None = None) -> Proof | None:
    """A proof that the relation is defined and true wherever the facts hold.

    `prover` is tried on the relations, free of sums and the like, that this one is reduced to.
    """
    scope = Scope(facts, relation.free, Record(prover or search.prove))
    try:
        proof = relations.prove(relation, scope)
    except Unknown:
        return None
    return replace(proof, trusts=(*proof.trusts, *scope.record.trusts))


def limit(expr: Expr, name: str, point: Expr, side: str | None, facts: Facts) -> tuple[Expr, Proof] | None:
    """The finite or infinite limit of an expression, which is then also defined near the point."""
    scope = Scope(facts, expr.free | point.free)
    try:
        found = closing.value(Expr(Op.LIMIT, (expr, variable(name), point), side), scope)
    except (Unknown, NoValue):
        return None
    return found, _recorded(scope)


@lru_cache(maxsize=1024)
def at_point(expr: Expr) -> Expr | None:
    """The exact value, perhaps infinite, of a node with no free variables. `NoValue` if it has none."""
    scope = Scope(Facts((), frozenset(), Budget(_STEPS_AT_A_POINT)), frozenset())
    with suppress(Unknown, OutOfSteps):
        if expr != PI:
            return closing.value(_folded(expr), scope)
    return None


def _folded(expr: Expr) -> Expr:
    """With the arithmetic on numbers carried out, so that `x^(3 - 1)` is seen to be a square."""
    expr = expr.map(_folded)
    if expr.op in (Op.ADD, Op.NEG, Op.MUL) and all(arg.op is Op.NUMBER for arg in expr.args):
        values = [arg.number for arg in expr.args]
        return number(-values[0] if expr.op is Op.NEG else sum(values) if expr.op is Op.ADD else prod(values))
    return expr


def _recorded(scope: Scope) -> Proof:
    steps = scope.record.steps
    return Proof(steps[-1].method, "", premises=tuple(steps), trusts=tuple(scope.record.trusts))
