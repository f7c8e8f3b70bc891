"""Steps from a manuscript, whose author's conditions are unknown."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import filterfalse, islice
from random import Random

from numeric.balls import working_precision
from proofs_check.notation import described, plain
from proofs_check.prover.attempt import Attempt
from proofs_check.prover.enclosure import gap
from proofs_check.prover.facts import Facts
from proofs_check.prover.kernel import decide, proves
from proofs_check.prover.proof import Budget, OutOfSteps
from proofs_check.prover.repairs.assumptions import definedness, ordinary_domains
from proofs_check.prover.repairs.edits import REVERSED, WEAK, Edit, leaves, part_at, plus
from proofs_check.prover.repairs.equations import equation_edits
from proofs_check.prover.witness import find_counterexample, find_example
from proofs_check.prover.witness.isolation import factors
from proofs_check.prover.witness.problem import Outlook, Problem, assuming
from proofs_check.prover.witness.screen import SCREEN_BITS
from proofs_check.prover.witness.search import mixture, samples
from proofs_check.results import Result, Verdict
from proofs_check.spelling import MARKED
from proofs_check.statement import BINDERS, PIECEWISE, Expr, Op, Statement, node, variable

MAX_EDITS, PROOF_ATTEMPTS = 12, 3
SURVEY_POINTS = 8
FINE_BITS = 2048  # enough to see a slip in a term as small as exp(-1000)
ALGEBRA_STEPS = 500
MIN_LEAVES_TO_MEND = 5
MAX_DROPPED_LEAVES = 8
MAX_MENDING_COST = 4.7


@dataclass(frozen=True)
class Repair:
    statement: Statement  # the mended one
    refutation: Result  # of the statement as it was, with the edit as its hint


def mend(statement: Statement) -> Repair | None:
    """For an equation whose author's conditions are unknown: the slip, if it is a small one.

    The equation must hold once edited, and fail as it stands, for ordinary values of its variables.
    """
    if statement.claim.op is not Op.EQ:
        return None
    statement = _without_identities(statement)
    expanded = statement.expanded()
    equations = (expanded.claim, *(each for each in expanded.assumptions if each.op is Op.EQ))
    if sum(map(leaves, equations)) < MIN_LEAVES_TO_MEND:
        return None
    repair = next(filter(None, (_repair(statement, edit) for edit in _slips(statement))), None)
    return None if repair and _picks_a_root(statement) else repair


def mend_equivalence(statement: Statement) -> Repair | None:
    """For an inequality that should say the same as its last assumption: a slip in where its sides meet."""
    *others, before = statement.assumptions
    if statement.claim.op not in REVERSED or before.op not in REVERSED:
        return None
    claim, tie = (node(Op.EQ, *each.args) for each in (statement.claim, before))
    # Other bounds would speak of the inequality's inside, and could leave out its edge.
    kept = (each for each in others if each.op is Op.EQ)
    for edit in _slips(replace(statement, claim=claim, assumptions=(*kept, tie))):
        mended = edit.applied(statement)
        if _sufficient(mended) is not None and (
            repair := _repair(statement, edit)
            or _refuted(_converse(statement), mended, edit.described(statement))
        ):
            return repair
    return None


def reverse(statement: Statement) -> Repair | None:
    """The slip in an inequality whose opposite holds wherever it is defined."""
    if (opposite := REVERSED.get(statement.claim.op)) is None:
        return None
    expanded = statement.expanded()
    defined = assuming(statement, *definedness(node(Op.AND, expanded.claim, *expanded.assumptions)))
    for op in dict.fromkeys((opposite, WEAK.get(opposite, opposite))):
        if _is_soon_proved(mended := replace(defined, claim=node(op, *statement.claim.args))):
            return _refuted(defined, mended, f"reverse the inequality: {plain(mended.claim)}")
    return None


def _picks_a_root(statement: Statement) -> bool:
    """Whether the claim is one solution of the equation that is assumed last."""
    if not statement.assumptions or statement.assumptions[-1].op is not Op.EQ:
        return False
    return _sufficient(_converse(statement)) is not None


def _converse(statement: Statement) -> Statement:
    *others, last = statement.assumptions
    return replace(statement, claim=last, assumptions=(*others, statement.claim))


def _without_identities(statement: Statement) -> Statement:
    """An assumption that always holds says nothing, and cannot be solved for a point."""

    def is_identity(relation: Expr) -> bool:
        alone = replace(statement, claim=relation, assumptions=())
        return relation.op is Op.EQ and _is_soon_proved(assuming(alone, *definedness(alone.expanded().claim)))

    return replace(statement, assumptions=tuple(filterfalse(is_identity, statement.assumptions)))


def _slips(statement: Statement) -> list[Edit]:
    """The small edits after which the equation seems to hold."""
    domains = (assuming(statement, *each) for each in reversed(ordinary_domains(statement.expanded())))
    if not (ordinary := next((each for each in domains if find_example(each.expanded(), deep=False)), None)):
        return []
    expanded = ordinary.expanded()
    closed = replace(expanded, claim=_closed(expanded.claim, expanded))
    ops = {part.op for part in closed.claim.walk()}
    is_fine = Op.EXP in ops and ops.isdisjoint(BINDERS - {Op.DIFF})  # fine quadrature would be slow
    with working_precision(FINE_BITS if is_fine else SCREEN_BITS):
        if _holds_in_places(problem := Problem(closed)):
            return []
        edits = list(islice(equation_edits(ordinary, (), problem, widely=False), MAX_EDITS))
    edits += _dropped_term(statement, closed)
    slips = list(islice((edit for edit in edits if _is_slip(edit, statement)), PROOF_ATTEMPTS))
    left, right = statement.claim.args
    if left.free != right.free and any(len(set(edit.applied(statement).claim.args)) == 1 for edit in slips):
        return []  # a copy that only lacks a variable, as a*x is of a*x/(1 + r), has used a premise
    return slips


def _dropped_term(statement: Statement, closed: Statement) -> list[Edit]:
    """The edit that adds what the right side lacks, if that is one product, which no premise makes 0."""
    right, missing = statement.claim.args[1], _simplified(gap(closed.claim), closed)
    sums = {each for each in factors(missing) if each.op is Op.ADD}
    if missing.free and sums <= set(factors(right)) and leaves(missing) <= MAX_DROPPED_LEAVES:
        return [Edit(MAX_MENDING_COST, (1,), plus(right, missing))]
    return []


def _closed(expr: Expr, expanded: Statement) -> Expr:
    """With closed forms for its sums and integrals, and every other part in its place."""
    if expr.op in BINDERS:
        return Attempt(replace(expanded, claim=expr)).statement.claim
    return expr.map(lambda part: _closed(part, expanded))


def _repair(statement: Statement, edit: Edit) -> Repair | None:
    if (conditions := _sufficient(mended := edit.applied(statement))) is None:
        return None
    return _refuted(statement, mended, edit.described(statement), *conditions)


def _refuted(statement: Statement, mended: Statement, hint: str, *conditions: Expr) -> Repair | None:
    """The repair, if the statement fails at the most ordinary values that meet the conditions."""
    for domain in reversed(ordinary_domains(statement.expanded())):
        ordinary = assuming(statement, *dict.fromkeys((*domain, *conditions)))
        if find_example(ordinary.expanded(), deep=False):
            result = decide(ordinary, repair=False)
            if result.verdict is not Verdict.REFUTED:
                break
            stated = described(statement, Verdict.REFUTED).assumptions
            return Repair(mended, replace(result, assumptions=stated, hint=hint))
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
    domains = ordinary_domains(statement.expanded())
    return next((conditions for conditions in domains if _is_proved(assuming(statement, *conditions))), None)


def _is_proved(statement: Statement) -> bool:
    return decide(statement, repair=False).verdict is Verdict.PROVED


def _is_soon_proved(statement: Statement) -> bool:
    return find_counterexample(statement.expanded()) is None and proves(statement)


def _holds_in_places(problem: Problem) -> bool:
    """Whether the equation is true on a region, so that a condition may be all it lacks."""
    # Without a kink a tie is an accident of the point, or a difference too small to see.
    if not any(map(_may_kink, problem.statement.claim.walk())):
        return False
    leads = samples(problem, mixture(Random(4), 0, 0, 1, 0), SURVEY_POINTS, SURVEY_POINTS * problem.cost)
    return any(values is not None and problem.outlook(values) is Outlook.TOO_CLOSE for _, values in leads)


def _may_kink(part: Expr) -> bool:
    is_root = part.op is Op.POW and not part.args[1].free and part.args[1].op is not Op.NUMBER
    return is_root or part.op in (*PIECEWISE, Op.SQRT, Op.LIMIT)


def _is_slip(edit: Edit, statement: Statement) -> bool:
    """Whether the edit undoes a slip of the pen. Enough change makes an identity of any premise."""
    side, old = statement.claim.args[edit.path[0]], part_at(statement.claim, edit.path)
    is_named = statement.claim.args[0].op in (Op.VARIABLE, Op.CALL, *BINDERS)
    is_trivial = is_named and old == side and edit.new in statement.claim.args  # it leaves `x = x`
    if edit.cost > MAX_MENDING_COST or is_trivial:
        return False
    if leaves(side) < 2:  # a lone name or number is easily a premise, unless it could not matter
        idle = statement.expanded().claim.args[1].free - _live_names(statement)
        return bool(idle) and edit.path[0] == 1 and leaves(edit.new) < 2
    # To lose a variable, or to put an expression in new ones for a name or a number, is to use what the
    # author assumed of them.
    gained = edit.new.free - replace(statement, claim=side).expanded().claim.free - side.free
    solves = not old.args and edit.new.op is Op.ADD and (old.op is Op.NUMBER or old not in edit.new.args)
    if len(gained) > 1 or (gained and solves):
        return False
    mistyped = {old.name} if edit.path[0] == 1 and _is_mistyped(old, edit.new) else set()
    return _live_names(statement) - mistyped <= _live_names(edit.applied(statement))


def _is_mistyped(old: Expr, new: Expr) -> bool:
    """Whether one name stands for another by mistake. To put q^* or q for q_i is to give it a value."""
    if old.op is not Op.VARIABLE or new.op is not Op.VARIABLE:
        return False
    marked = MARKED.match(old.name)
    return not (marked and marked[2]) and not new.name.startswith(f"{old.name}_")


def _live_names(statement: Statement) -> frozenset[str]:
    """The variables that matter. One that cancels on the left has no business on the right."""
    expanded = statement.expanded()
    left, right = expanded.claim.args
    live = _simplified(_closed(left, expanded), statement).free
    return live | (_simplified(right, statement).free - left.free)


def _simplified(expr: Expr, statement: Statement) -> Expr:
    positive = [node(Op.GT, variable(name), 0) for name in sorted(expr.free)]
    with suppress(OutOfSteps):
        return Facts(positive, statement.integers, Budget(ALGEBRA_STEPS)).simplify(expr)
    return expr
