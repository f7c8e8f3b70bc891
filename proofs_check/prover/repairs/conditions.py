"""The ordinary conditions under which a statement is proved, when its author's are unknown."""

from __future__ import annotations

from dataclasses import replace
from functools import lru_cache
from random import Random

from numeric.balls import working_precision
from proofs_check.notation import plain
from proofs_check.prover.attempt import Attempt
from proofs_check.prover.facts import CALCULUS, holds_any
from proofs_check.prover.kernel import decide, proves
from proofs_check.prover.repairs.assumptions import definedness, ordinary_domains
from proofs_check.prover.repairs.edits import leaves
from proofs_check.prover.witness import find_counterexample, find_example
from proofs_check.prover.witness.problem import Outlook, Problem, assuming
from proofs_check.prover.witness.screen import SCREEN_BITS
from proofs_check.prover.witness.search import QUICK_WORK, mixture, samples
from proofs_check.results import Verdict
from proofs_check.statement import NEGATION, Expr, Op, Statement, links, node

GLANCES = 4


def needs(statement: Statement) -> tuple[str, ...] | None:
    """Conditions of definedness or positivity that prove it, with none to spare if the proof is easy."""
    if not (found := sufficient(statement)):
        return None if found is None else ()
    kept = found
    whole = assuming(statement, *kept)
    defined = ordinary_domains(statement.expanded())[0]
    claim = Attempt(whole.expanded()).statement.claim
    if holds_any(claim, CALCULUS):  # then the screen sees only where the other sides are undefined
        sides = (side for link in links(claim) for side in link.args if not holds_any(side, CALCULUS))
        claim = node(Op.AND, *(node(Op.EQ, side, side) for side in sides))
    closed = replace(statement.expanded(), claim=claim)

    def is_plainly_needed(condition: Expr) -> bool:
        broken = (node(NEGATION[each.op], *each.args) if each == condition else each for each in kept)
        return _looks_false(assuming(closed, *broken), or_undefined=condition in defined)

    unsure = [each for each in sorted(kept, key=leaves, reverse=True) if not is_plainly_needed(each)]
    if len(unsure) == len(kept) and (is_soon_proved if statement.assumptions else _is_proved)(statement):
        return ()
    for condition in unsure if is_soon_proved(whole) else ():  # a hard proof is slow to fail
        fewer = [other for other in kept if other != condition]
        if not is_plainly_needed(condition) and is_soon_proved(assuming(statement, *fewer)):
            kept = fewer
    return tuple(map(plain, kept))


def sufficient(statement: Statement) -> list[Expr] | None:
    """An ordinary domain on which the statement is proved: the widest, or else the narrowest."""
    widest = ordinary_domains(statement.expanded())[0]
    if is_soon_proved(assuming(statement, *widest)):
        return widest
    domain = narrowest(statement)
    whole = assuming(statement, *domain)
    return domain if is_soon_proved(whole) or _is_proved(whole) else None


def narrowest(statement: Statement, *, deep: bool = True) -> list[Expr]:
    """The narrowest ordinary domain that has a point. What fails on it would fail on the others."""
    expanded = statement.expanded()
    widest, *others = ordinary_domains(expanded)
    return next((each for each in reversed(others) if find_example(assuming(expanded, *each), deep)), widest)


def is_identity(relation: Expr, statement: Statement) -> bool:
    """Whether an assumption of the statement always holds. It then says nothing, and fixes no point."""
    return relation.op is Op.EQ and _always_holds(
        replace(statement, claim=relation, assumptions=()).expanded()
    )


@lru_cache(maxsize=256)
def _always_holds(expanded: Statement) -> bool:
    return is_soon_proved(assuming(expanded, *definedness(expanded.claim)))


def is_promising(statement: Statement) -> bool:
    """Whether one cheap pass proves it for ordinary values."""
    return is_soon_proved(assuming(statement, *narrowest(statement, deep=False)))


@lru_cache(maxsize=16)
def is_soon_proved(statement: Statement) -> bool:
    expanded = statement.expanded()
    if _is_plain(expanded) and not find_example(expanded, deep=False):
        return False  # the hypotheses that are tried often contradict each other, which is slow to confirm
    return not (_looks_false(expanded) or find_counterexample(expanded)) and proves(statement)


def _is_proved(statement: Statement) -> bool:
    if _looks_false(statement.expanded()):
        return False
    return decide(statement, repair=False).verdict is Verdict.PROVED


def _is_plain(expanded: Statement) -> bool:
    return not holds_any(node(Op.AND, expanded.claim, *expanded.assumptions), CALCULUS | {Op.CALL})


def _looks_false(expanded: Statement, *, or_undefined: bool = False) -> bool:
    """Whether the screen sees a failure. No verdict rests on it, so none is simplified or rechecked."""
    if not _is_plain(expanded):
        return False
    failures = (Outlook.FAILS, Outlook.UNDEFINED) if or_undefined else (Outlook.FAILS,)
    with working_precision(SCREEN_BITS):
        problem = Problem(expanded)
        leads = samples(problem, mixture(Random(0), 1, 0, 0, 0), GLANCES, QUICK_WORK)
        return any(values is not None and problem.outlook(values) in failures for _, values in leads)
