"""Steps from a manuscript, whose author's conditions are unknown."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

from numeric.balls import working_precision
from proofs_check.notation import described, plain
from proofs_check.prover.facts import Facts
from proofs_check.prover.kernel import decide, proves
from proofs_check.prover.proof import Budget, OutOfSteps
from proofs_check.prover.repairs.assumptions import definedness
from proofs_check.prover.repairs.edits import Edit, leaves, part_at
from proofs_check.prover.repairs.equations import equation_edits
from proofs_check.prover.witness import find_counterexample, find_example
from proofs_check.prover.witness.problem import Outlook, Problem, assuming
from proofs_check.prover.witness.screen import SCREEN_BITS
from proofs_check.prover.witness.search import mixture, samples
from proofs_check.results import Result, Verdict
from proofs_check.statement import ZERO, Expr, Op, Statement, node, variable

MAX_EDITS, PROOF_ATTEMPTS = 12, 3
SURVEY_POINTS = 8
ALGEBRA_STEPS = 500
MIN_LEAVES_TO_MEND = 5
MAX_MENDING_COST = 4.7


@dataclass(frozen=True)
class Repair:
    hint: str
    statement: Statement  # the mended one
    refutation: Result  # of the statement as it was


def mend(statement: Statement) -> Repair | None:
    """For an equation whose author's conditions are unknown: the slip, if it is a small one.

    The equation must fail where it is defined and its variables are positive, and hold there once edited.
    """
    expanded = statement.expanded()
    if statement.claim.op is not Op.EQ or leaves(expanded.claim) < MIN_LEAVES_TO_MEND:
        return None
    for signs in (_positivity(expanded), []):
        ordinary = assuming(statement, *signs, *definedness(expanded.claim))
        if (evidence := find_counterexample(ordinary.expanded())) and not evidence.undefined:
            break
        if signs and find_example(ordinary.expanded(), deep=False):
            return None
    else:
        return None
    with working_precision(SCREEN_BITS):
        if _holds_in_places(problem := Problem(ordinary.expanded())):
            return None
        edits = list(islice(equation_edits(ordinary, (), problem, widely=False), MAX_EDITS))
    slips = list(islice((edit for edit in edits if _is_slip(edit, statement)), PROOF_ATTEMPTS))
    left, right = statement.claim.args
    if left.free != right.free and any(len(set(edit.applied(statement).claim.args)) == 1 for edit in slips):
        return None  # a copy that only lacks a variable, as a*x is of a*x/(1 + r), has used a premise
    for edit in slips:
        if _sufficient(mended := edit.applied(statement)) is not None:
            hint = edit.described(statement)
            refutation = described(
                statement,
                Verdict.REFUTED,
                method=evidence.method,
                argument=evidence.argument,
                trusts=evidence.trusts,
                counterexample=evidence.values,
                sides=evidence.sides,
                hint=hint,
            )
            return Repair(hint, mended, refutation)
    return None


def needs(statement: Statement) -> tuple[str, ...] | None:
    """Conditions of definedness or positivity, none to spare, under which the statement is proved."""
    kept = _sufficient(statement)
    if kept is None:
        return None
    if not kept or _is_proved(statement):
        return ()
    # Failing to prove is slow, so the prover's full effort is spent only if the statement took it.
    holds = _is_soon_proved if proves(assuming(statement, *kept)) else _is_proved
    for condition in sorted(kept, key=leaves, reverse=True):
        fewer = [other for other in kept if other != condition]
        if holds(assuming(statement, *fewer)):
            kept = fewer
    return tuple(map(plain, kept))


def _sufficient(statement: Statement) -> list[Expr] | None:
    expanded = statement.expanded()
    defined = definedness(expanded.claim)
    for conditions in (defined, list(dict.fromkeys([*_positivity(expanded), *defined]))):
        if _is_proved(assuming(statement, *conditions)):
            return conditions
    return None


def _is_proved(statement: Statement) -> bool:
    return decide(statement, repair=False).verdict is Verdict.PROVED


def _is_soon_proved(statement: Statement) -> bool:
    return find_counterexample(statement.expanded()) is None and proves(statement)


def _positivity(expanded: Statement) -> list[Expr]:
    return [node(Op.GT, variable(name), ZERO) for name in sorted(expanded.claim.free)]


def _holds_in_places(problem: Problem) -> bool:
    """Whether the equation is true on a region, so that a condition may be all it lacks."""
    leads = samples(problem, mixture(Random(4), 0, 0, 1, 0), SURVEY_POINTS, SURVEY_POINTS * problem.cost)
    return any(values is not None and problem.outlook(values) is Outlook.TOO_CLOSE for _, values in leads)


def _is_slip(edit: Edit, statement: Statement) -> bool:
    """Whether the edit undoes a slip of the pen. Enough change makes an identity of any premise."""
    side, old = statement.claim.args[edit.path[0]], part_at(statement.claim, edit.path)
    if edit.cost > MAX_MENDING_COST or leaves(side) < 2:
        return False
    # To lose a variable, or to put an expression in new ones for a name or a number, is to use what the
    # author assumed of them.
    gained = edit.new.free - replace(statement, claim=side).expanded().claim.free - side.free
    solves = not old.args and edit.new.op is Op.ADD and (old.op is Op.NUMBER or old not in edit.new.args)
    if len(gained) > 1 or (gained and solves):
        return False
    return _live_names(statement) <= _live_names(edit.applied(statement))


def _live_names(statement: Statement) -> frozenset[str]:
    """The variables that do not cancel within their side."""
    sides, facts = statement.expanded().claim.args, Facts((), statement.integers, Budget(ALGEBRA_STEPS))
    with suppress(OutOfSteps):
        sides = tuple(map(facts.simplify, sides))
    return sides[0].free | sides[1].free
