"""Assumptions that a statement may be missing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from proofs_check.prover.definedness import conditions
from proofs_check.prover.enclosure import gap
from proofs_check.prover.witness.isolation import factors
from proofs_check.prover.witness.screen import Values, plausible, program
from proofs_check.statement import RELATIONS, ZERO, Expr, Op, Statement, node, number, variable

_COMPARISONS = (Op.GE, Op.LE, Op.GT, Op.LT, Op.NE)
MAX_PAIRED_NAMES = 8


def definedness(claim: Expr) -> list[Expr]:
    """Relations under which the claim is defined, with products split into their factors."""
    found: list[Expr] = []
    for condition in conditions(claim):
        for relation in condition.options[0] if condition.options and not condition.guard else ():
            if relation.op is Op.NE and relation.args[1] == ZERO:
                found += [node(Op.NE, factor, ZERO) for factor in factors(relation.args[0])]
            elif relation.free:
                found.append(relation)
    return list(dict.fromkeys(found))


def separating(statement: Statement, good: Sequence[Values], bad: Sequence[Values]) -> list[Expr]:
    """Plain relations that exclude all the bad points, those that keep the most good ones first."""
    scored = []
    for difference, relations in _candidates(statement, bad):
        evaluate = program(difference)
        at_bad = [evaluate(values)[0] for values in bad]
        excluding = [link for link in relations if not any(plausible(link.op, value) for value in at_bad)]
        at_good = [evaluate(values)[0] for values in good] if excluding else []
        scored += [(sum(plausible(link.op, value) for value in at_good), link) for link in excluding]
    return [link for kept, link in sorted(scored, key=lambda pair: -pair[0]) if kept]


def _candidates(statement: Statement, bad: Sequence[Values]) -> Iterator[tuple[Expr, list[Expr]]]:
    """Differences, each with the relations that compare it with 0."""
    names = sorted(name for name in statement.claim.free if all(name in values for values in bad))
    pairs = [(variable(name), number(level)) for level in (0, 1) for name in names]
    pairs += combinations(map(variable, names[:MAX_PAIRED_NAMES]), 2)
    for name in names:
        if name in statement.integers:
            pairs.append((variable(name), number(max(round(float(values[name])) for values in bad))))
        else:
            pairs += [(variable(name), level) for level in (number(1) / 2, number(2))]
    for left, right in dict.fromkeys(pairs):
        yield gap(node(Op.EQ, left, right)), [node(op, left, right) for op in _COMPARISONS]
    for relation in definedness(statement.claim):
        plain = not any(part.op is Op.CALL for part in relation.walk())
        if plain and relation.op in RELATIONS and relation.free <= set(names):
            yield gap(relation), [relation]
