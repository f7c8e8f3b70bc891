"""Assumptions that a statement may be missing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations

from proofs_check.prover.definedness import conditions
from proofs_check.prover.enclosure import gap
from proofs_check.prover.witness.isolation import factors
from proofs_check.prover.witness.numerals import midpoint
from proofs_check.prover.witness.screen import Values, plausible, program
from proofs_check.statement import INFINITY, ONE, ZERO, Expr, Op, Statement, node, number, variable

_COMPARISONS = (Op.GE, Op.LE, Op.GT, Op.LT, Op.NE)
_LEVELS = ((ZERO, 1.0), (ONE, 1.0), (ONE / 2, 0.4), (number(2), 0.4))
MAX_PAIRED_NAMES = 8


def definedness(claim: Expr) -> list[Expr]:
    """Relations under which the claim is defined, with products split into their factors."""
    found: list[Expr] = []
    for condition in conditions(claim):
        for relation in condition.options[0] if condition.options and not condition.guard else ():
            if relation.op is Op.NE and relation.args[1] == ZERO:
                found += [_apart(factor) for factor in factors(relation.args[0])]
            elif relation.free:
                found.append(relation)
    return list(dict.fromkeys(found))


def ordinary_domains(expanded: Statement) -> list[list[Expr]]:
    """What an author may take for granted, widest first.

    That all is defined; that the variables are positive too; and that differences are written the right way
    round, in a denominator or between the ends of an integral.
    """
    whole = node(Op.AND, expanded.claim, *expanded.assumptions)
    defined = definedness(whole)
    positive = [node(Op.GT, variable(name), ZERO) for name in sorted(whole.free)]
    divisors = (factor for part in whole.walk() if part.op is Op.DIV for factor in factors(part.args[1]))
    differences = (each for each in divisors if each.op is Op.ADD and any(x.op is Op.NEG for x in each.args))
    ranges = (part.args[2:] for part in whole.walk() if part.op is Op.INTEGRAL and INFINITY not in part.args)
    orders = (*(node(Op.GT, each, ZERO) for each in differences), *(node(Op.LT, *ends) for ends in ranges))
    ordered = [each for each in orders if each.free and each.free <= whole.free and each.args[0] != ZERO]
    domains = (defined, [*positive, *defined], [*positive, *ordered, *defined])
    return [list(each) for each in dict.fromkeys(tuple(dict.fromkeys(domain)) for domain in domains)]


def _apart(factor: Expr) -> Expr:
    """That `factor` is not 0, as one would write it: `d != 1` for 1 - d."""
    if factor.op is not Op.ADD or len(factor.args) > 2 or factor.args[1].op is not Op.NEG:
        return node(Op.NE, factor, ZERO)
    return node(Op.NE, *sorted((factor.args[0], factor.args[1].args[0]), key=lambda side: not side.free))


def separating(statement: Statement, good: Sequence[Values], bad: Sequence[Values]) -> list[Expr]:
    """Plain relations that exclude all the bad points, the natural ones that keep most good points first."""
    scored = []
    for weight, relations in _candidates(statement, bad):
        evaluate = program(gap(relations[0]))
        at_bad = [evaluate(values)[0] for values in bad]
        excluding = [link for link in relations if not any(plausible(link.op, value) for value in at_bad)]
        at_good = [evaluate(values)[0] for values in good] if excluding else []
        scored += [(weight * sum(plausible(link.op, value) for value in at_good), link) for link in excluding]
    return [link for score, link in sorted(scored, key=lambda pair: -pair[0]) if score]


def _candidates(statement: Statement, bad: Sequence[Values]) -> Iterator[tuple[float, list[Expr]]]:
    """Relations that share their sides, and how natural they are as assumptions."""
    claim, names = statement.claim, sorted(statement.claim.free)
    for link in statement.assumptions:
        if link.op in (Op.LE, Op.GE) and link.free <= claim.free and not link.free & statement.integers:
            yield 1.5, [node(Op.LT if link.op is Op.LE else Op.GT, *link.args)]
    sides = dict.fromkeys(combinations(map(variable, names[:MAX_PAIRED_NAMES]), 2), 0.7)
    for name in names:
        if name in statement.integers:
            sides[variable(name), number(max(midpoint(values[name]) or 0 for values in bad))] = 1
        sides.update({(variable(name), level): weight for level, weight in _LEVELS})
    for pair, weight in sides.items():
        yield weight, [node(op, *pair) for op in _COMPARISONS]
    yield from ((1, [relation]) for relation in definedness(claim) if relation.free <= claim.free)
