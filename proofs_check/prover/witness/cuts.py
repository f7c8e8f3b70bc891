"""Where a claim may fail on a set that sampling would miss. A cut narrows the assumptions."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from proofs_check.prover.derivatives import NotDifferentiable, derivative
from proofs_check.prover.enclosure import INFINITIES, SIGNS, gap
from proofs_check.prover.facts import Facts
from proofs_check.prover.proof import Budget, OutOfSteps
from proofs_check.prover.witness.functions import flat
from proofs_check.prover.witness.isolation import factors
from proofs_check.prover.witness.problem import STRICT, differentiated, kinks
from proofs_check.statement import NEGATION, ZERO, Expr, Op, Statement, links, node, variable

MAX_CUTS = 40
ALGEBRA_STEPS = 300
MAX_CRITICAL_VARIABLES = 3


def cuts(statement: Statement) -> list[Expr]:
    """The cuts, likeliest first, less those that plain algebra shows to be empty."""
    facts = Facts(statement.assumptions, statement.integers, Budget(ALGEBRA_STEPS))
    names = statement.claim.free
    found: dict[Expr, None] = {}
    for cut in _proposals(statement, facts):
        if len(found) == MAX_CUTS:
            break
        if (
            cut in found
            or not cut.free
            or not cut.free <= names.union(*(a.free for a in statement.assumptions))
        ):
            continue
        with suppress(OutOfSteps):
            if (
                cut.op in SIGNS
                and cut.args[1] == ZERO
                and (sign := facts.sign(cut.args[0]))
                and sign not in SIGNS[cut.op]
            ):
                continue
        found[cut] = None
    return list(found)


def _proposals(statement: Statement, facts: Facts) -> Iterator[Expr]:
    claim = statement.claim
    for part in node(Op.AND, claim, *differentiated(claim)).walk():
        yield from _irregularities(part)
    relations = [link for link in links(claim) if INFINITIES.keys().isdisjoint(link.args)]
    inequalities = [link for link in relations if link.op is not Op.EQ]
    if inequalities and len(names := [variable(name) for name in sorted(claim.free)]) > 2:
        yield node(Op.AND, *(node(Op.EQ, *pair) for pair in pairwise(names)))
    for link in inequalities:
        yield node(NEGATION[link.op], *link.args)
        if link.op in STRICT:
            yield from _zeros(flat(gap(link)))
    for link in statement.assumptions:
        if link.op in (Op.LE, Op.GE):
            yield node(Op.EQ, *link.args)
    for link in inequalities:
        with suppress(OutOfSteps, NotDifferentiable):
            factored = facts.simplify(gap(link))
            for factor in factors(factored):
                yield node(Op.EQ, factor, ZERO)
                yield from (node(op, factor, ZERO) for op in (Op.LT, Op.GT) if len(factors(factored)) > 1)
            for name in sorted(link.free) if len(link.free) <= MAX_CRITICAL_VARIABLES else ():
                yield node(Op.EQ, derivative(flat(gap(link)), name), ZERO)


def _zeros(expr: Expr) -> Iterator[Expr]:
    return (node(Op.EQ, factor, ZERO) for factor in factors(expr))


def _irregularities(part: Expr) -> Iterator[Expr]:
    """Where this one operation is undefined, or changes its formula."""
    args = part.args
    match part.op:
        case Op.DIV:
            yield from _zeros(args[1])
        case Op.POW if args[1].op is Op.NUMBER and args[1].number.denominator == 1 and args[1].number >= 0:
            pass
        case Op.LOG | Op.SQRT | Op.POW:
            yield node(Op.LT, args[0], ZERO)
            yield from _zeros(args[0])
    for kink in kinks(part):
        yield from (node(op, kink, ZERO) for op in (Op.EQ, Op.LT, Op.GT))
