"""Steps from a manuscript, whose author's conditions are unknown."""

from __future__ import annotations

from dataclasses import dataclass, replace
from itertools import islice

from numeric.balls import working_precision
from proofs_check.notation import described, plain
from proofs_check.prover.repairs.assumptions import definedness
from proofs_check.prover.repairs.edits import Edit, leaves
from proofs_check.prover.repairs.equations import equation_edits
from proofs_check.prover.witness import find_counterexample, find_example
from proofs_check.prover.witness.problem import Problem, assuming
from proofs_check.prover.witness.screen import SCREEN_BITS
from proofs_check.results import Result, Verdict
from proofs_check.statement import ZERO, Expr, Op, Statement, node, variable

PROOF_ATTEMPTS = 3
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
        edits = equation_edits(ordinary, (), Problem(ordinary.expanded()), widely=False)
        slips = list(islice((edit for edit in edits if _is_slip(edit, statement)), PROOF_ATTEMPTS))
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
    for condition in sorted(kept, key=leaves, reverse=True):
        fewer = [other for other in kept if other != condition]
        if _is_proved(assuming(statement, *fewer)):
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
    from proofs_check.prover import decide  # it asks this package for its hints

    return decide(statement, repair=False).verdict is Verdict.PROVED


def _positivity(expanded: Statement) -> list[Expr]:
    return [node(Op.GT, variable(name), ZERO) for name in sorted(expanded.claim.free)]


def _is_slip(edit: Edit, statement: Statement) -> bool:
    """Whether the edit undoes a slip of the pen. Enough change makes an identity of any premise."""
    side, mended = statement.claim.args[edit.path[0]], edit.applied(statement)
    if edit.cost > MAX_MENDING_COST or leaves(side) < 2:
        return False
    # To lose a variable, or to gain an expression in new ones, is to use what the author assumed of them.
    gained = edit.new.free - replace(statement, claim=side).expanded().claim.free - side.free
    return statement.expanded().claim.free == mended.expanded().claim.free and len(gained) <= 1
