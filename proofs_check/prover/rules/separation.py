"""A sum or a product of parts that share no variable: bound each part alone.

A numerical search guesses the best bound on each part. Each guess is then proved like any other goal.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from fractions import Fraction
from random import Random

from flint import arb

from numeric.balls import working_precision
from proofs_check.prover.derivatives import product, total
from proofs_check.prover.facts import Facts, holds_any
from proofs_check.prover.goal import Goal
from proofs_check.prover.proof import Proof
from proofs_check.prover.rules.termwise import terms_of
from proofs_check.prover.signs import POSITIVE, Signed
from proofs_check.prover.witness.descent import minimise
from proofs_check.prover.witness.domain import Domain
from proofs_check.prover.witness.numerals import recognised
from proofs_check.prover.witness.screen import SCREEN_BITS, program
from proofs_check.prover.witness.valleys import Valley
from proofs_check.statement import ONE, Expr, Op, node, number

_FEWEST_VARIABLES = 4  # with fewer, the other rules cope with the whole
_STARTS = 12
_STEPS_PER_VARIABLE = 60
_ACCURACY = 2e-6  # of a least value that the search finds


def by_separation(goal: Goal) -> Proof | None:
    if (
        not goal.is_inequality
        or len(goal.expr.free) < _FEWEST_VARIABLES
        or holds_any(goal.expr, frozenset({Op.CALL}))
    ):
        return None
    terms = terms_of(goal.expr)
    if len(terms) == 2 and (proof := _of_product(goal, *terms) or _of_product(goal, *reversed(terms))):
        return proof
    return _of_sum(goal, terms)


def _of_sum(goal: Goal, terms: list[Expr]) -> Proof | None:
    """Each part but the last is at least some number, and the last makes up the rest."""
    groups = _groups(goal.facts, terms)
    if len(groups) < 2:
        return None
    *parts, last = (total(_among(terms, names)) for names in groups)
    bounds = []
    for part in parts:
        if not (least := _least(goal.facts, node(Op.EXP, part))):
            return None
        bounds.append(_at_or_below(math.log(least), _ACCURACY))
    rest = total((last, *bounds, *(term for term in terms if not term.free)))
    claims = [Signed(part - bound, goal.wanted | {0}) for part, bound in zip(parts, bounds, strict=True)]
    return _combined(goal, "add", [*claims, Signed(rest, goal.wanted)])


def _of_product(goal: Goal, larger: Expr, other: Expr) -> Proof | None:
    """If each A >= m*|C| with m > 0, and the m multiply to 1, the A's product is at least |the C's|."""
    facts, above, below = goal.facts, factors_of(larger), factors_of(other)
    groups = _groups(facts, (*above, *below))
    if len(groups) < 2 or facts.samples.contradict(larger, goal.wanted):
        return None
    pairs = [(product(_among(above, names)), product(_among(below, names))) for names in groups]
    multiples = []
    for big, small in pairs[:-1]:
        if not (least := _least(facts, node(Op.ABS, big / small))):
            return None
        multiples.append(_at_or_below(least, least * _ACCURACY))
    lead, scale = (product(factor for factor in side if not factor.free) for side in (above, below))
    if not all(facts.signs(constant) <= POSITIVE for constant in (lead, *multiples)):
        return None
    multiples.append(facts.simplify(node(Op.ABS, scale) / product((lead, *multiples))))
    claims = [
        Signed(margin, goal.wanted)
        for (big, small), multiple in zip(pairs, multiples, strict=True)
        for margin in (big - product((multiple, small)), big + product((multiple, small)))
    ]
    return _combined(goal, "multiply", claims)


def _combined(goal: Goal, verb: str, claims: list[Signed]) -> Proof | None:
    proofs = goal.show_all((goal.facts, claim) for claim in claims)
    if proofs is None:
        return None
    return Proof("separate bounds", f"{{}}: {verb} these bounds on its parts", (goal.relation,), proofs)


def factors_of(expr: Expr) -> list[Expr]:
    match expr:
        case Expr(Op.MUL, args):
            return [factor for arg in args for factor in factors_of(arg)]
        case Expr(Op.NEG, (arg,)):
            return [number(-1), *factors_of(arg)]
        case Expr(Op.DIV, (top, bottom)):
            return [*factors_of(top), *(ONE / factor for factor in factors_of(bottom))]
    return [expr]


def _groups(facts: Facts, parts: Iterable[Expr]) -> list[frozenset[str]]:
    """The variables of the parts, in sets that neither a part nor an assumption ties together."""
    groups: list[frozenset[str]] = []
    for part in (part for part in parts if part.free):
        names = part.free.union(*(fact.expr.free for fact in facts.relevant(part.free)))
        apart = [group for group in groups if group.isdisjoint(names)]
        groups = [*apart, names.union(*(group for group in groups if group not in apart))]
    return groups


def _among(parts: Iterable[Expr], names: frozenset[str]) -> list[Expr]:
    return [part for part in parts if not part.free.isdisjoint(names)]


def _least(facts: Facts, positive: Expr) -> float | None:
    """About the least value of a positive expression."""
    relations = [fact.relation for fact in facts.relevant(positive.free)]
    with working_precision(SCREEN_BITS):
        domain, rng = Domain(relations, node(Op.AND, positive, *relations).free, facts.integers), Random(0)
        steps = _STEPS_PER_VARIABLE * len(domain.slots)
        facts.budget.spend(steps * (0.3 + (domain.cost + program(positive).cost) / 100))
        objective = Valley(domain, node(Op.GT, positive, 0), relative=False).objective({})
        starts = ({slot.name: rng.gauss(0, 1) for slot in domain.slots} for _ in range(_STARTS))
        least, _ = minimise(objective, min(starts, key=objective), steps)
    return least if math.isfinite(least) else None


def _at_or_below(value: float, error: float) -> Expr:
    """The exact number that a value seems to stand for, or else a fraction a little below it."""
    with working_precision(SCREEN_BITS):
        exact = recognised(arb(value, error))
    return exact or number(Fraction(f"{value - 100 * error:.5g}"))
