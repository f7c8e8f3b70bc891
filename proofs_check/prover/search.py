"""The search for a proof: the rules in order, with more steps and more rules on each pass."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from proofs_check.prover.facts import Facts
from proofs_check.prover.goal import Goal
from proofs_check.prover.proof import Proof
from proofs_check.prover.rules import (
    algebra,
    boxes,
    equations,
    integers,
    monotone,
    orthant,
    powers,
    radicals,
    separation,
    smt,
    taylor,
    termwise,
    variables,
)
from proofs_check.prover.signs import NONPOSITIVE, NULL, Signed, flipped
from proofs_check.statement import negated


class Rule(NamedTuple):
    apply: Callable[[Goal], Proof | None]
    efforts: tuple[int, ...]  # the passes that try it
    share: float  # of the steps that are left


class Pass(NamedTuple):
    steps: int
    depth: int


PASSES = {1: Pass(1500, 7), 2: Pass(6000, 10), 3: Pass(18_000, 12)}
_STEPS_FOR_POWERS = 200

# The passes order the costly rules differently, so that none always waits behind another that fails slowly.
ALWAYS, LATER = (1, 2, 3), (2, 3)
RULES = (
    Rule(algebra.by_deeper_facts, ALWAYS, 0.5),
    Rule(separation.by_separation, LATER, 0.8),
    Rule(powers.by_logarithms_of_powers, LATER, 0.7),
    Rule(equations.by_dropping, (1, 2), 0.25),
    Rule(termwise.by_tangents, ALWAYS, 0.5),
    Rule(termwise.by_holder, LATER, 0.5),
    Rule(algebra.by_logarithms, (2,), 0.5),
    Rule(equations.by_homogenising, ALWAYS, 0.6),
    Rule(equations.by_elimination, ALWAYS, 0.7),
    Rule(equations.by_solving_for_an_atom, ALWAYS, 0.5),
    Rule(smt.by_real_algebra, (2,), 0.1),
    Rule(algebra.by_cases, ALWAYS, 0.9),
    Rule(algebra.by_one_side, ALWAYS, 0.85),
    Rule(taylor.by_taylor, (2,), 0.5),
    Rule(radicals.by_three_roots, LATER, 0.7),
    Rule(variables.by_naming_roots, ALWAYS, 0.8),
    Rule(algebra.by_factors, ALWAYS, 0.8),
    Rule(orthant.by_coefficients, ALWAYS, 0.7),
    Rule(orthant.by_ordering, (1, 2), 0.4),
    Rule(boxes.by_subdivision, LATER, 0.2),
    Rule(algebra.by_squaring, ALWAYS, 0.6),
    Rule(algebra.by_discriminant, ALWAYS, 0.3),
    Rule(equations.by_bounding_an_atom, ALWAYS, 0.4),
    Rule(smt.by_real_algebra, (2,), 0.7),
    Rule(smt.by_real_algebra, (3,), 0.45),
    Rule(orthant.by_ordering, (3,), 0.8),
    Rule(variables.by_fewer_variables, (2,), 0.6),
    Rule(algebra.by_logarithms, (3,), 0.6),
    Rule(algebra.by_logarithms_of_monomials, (1,), 0.6),
    Rule(monotone.by_derivative, ALWAYS, 0.65),
    Rule(algebra.by_exponentials, ALWAYS, 0.5),
    Rule(algebra.by_logarithms, (1,), 0.7),
    Rule(variables.by_fewer_variables, (1, 3), 0.7),
    Rule(taylor.by_taylor, (3,), 0.7),
    Rule(equations.by_contraposition, ALWAYS, 0.8),
    Rule(monotone.by_ends, LATER, 0.5),
    Rule(algebra.by_origin, LATER, 0.5),
    Rule(integers.by_parity, ALWAYS, 0.6),
    Rule(integers.by_induction, LATER, 0.6),
    Rule(integers.by_first_values, LATER, 0.6),
    Rule(algebra.by_boundary, LATER, 0.6),
    Rule(smt.by_lemmas, LATER, 0.6),
    Rule(algebra.by_both_sides, LATER, 0.9),
)


def steps(efforts: tuple[int, ...]) -> int:
    return sum(PASSES[effort].steps for effort in efforts)


def prove(facts: Facts, claim: Signed, efforts: tuple[int, ...] = (1, 2)) -> Proof | None:
    """A proof of the claim at every point of the facts where its expression is defined."""
    if efforts:  # even a glance would multiply a high power out
        with facts.budget.at_most(_STEPS_FOR_POWERS), suppress(ZeroDivisionError):
            if proof := powers.by_logarithms_of_powers(Goal(facts, *claim, 1, PASSES[1].depth, _search)):
                return proof
    if proof := facts.glance(claim):
        return proof
    for effort in efforts:
        with facts.budget.at_most(PASSES[effort].steps):
            if proof := _search(facts, claim, effort, PASSES[effort].depth):
                return proof
    return None


def _search(facts: Facts, claim: Signed, effort: int, depth: int) -> Proof | None:
    if proof := facts.glance(claim):
        return proof
    if depth < 0 or facts.failures.get(claim, (0, 0)) >= (effort, depth) or facts.samples.contradict(*claim):
        return None
    facts.budget.spend()
    expr, wanted = claim
    if facts.samples.points and facts.signs(expr).isdisjoint(wanted):
        return None
    if wanted <= NONPOSITIVE and wanted != NULL:
        expr, wanted = negated(expr), flipped(wanted)
    goal = Goal(facts, expr, wanted, effort, depth, _search)
    for rule in RULES:
        if effort in rule.efforts:
            # A rule may meet an expression that is defined nowhere, such as a value at an end of the range.
            with facts.budget.at_most(rule.share * facts.budget.left), suppress(ZeroDivisionError):
                if proof := rule.apply(goal):
                    facts.remember(claim, proof)
                    return proof
    facts.failures[claim] = effort, depth
    return None
