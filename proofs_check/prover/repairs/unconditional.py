"""Steps from a manuscript, whose author's conditions are unknown."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from random import Random

from numeric.balls import ball, working_precision
from proofs_check.notation import described, plain
from proofs_check.prover.attempt import Attempt
from proofs_check.prover.enclosure import Evaluator, gap
from proofs_check.prover.facts import CALCULUS, Facts
from proofs_check.prover.kernel import decide
from proofs_check.prover.proof import Budget, OutOfSteps
from proofs_check.prover.repairs.assumptions import definedness
from proofs_check.prover.repairs.conditions import is_identity, is_soon_proved, narrowest, sufficient
from proofs_check.prover.repairs.edits import REVERSED, WEAK, Edit, is_circular, leaves, part_at, plus
from proofs_check.prover.repairs.equations import equation_edits
from proofs_check.prover.witness.isolation import factors
from proofs_check.prover.witness.problem import Outlook, Problem, assuming
from proofs_check.prover.witness.screen import SCREEN_BITS
from proofs_check.prover.witness.search import mixture, samples
from proofs_check.results import Result, Verdict
from proofs_check.spelling import MARKED
from proofs_check.statement import BINDERS, ONE, PIECEWISE, ZERO, Expr, Op, Statement, node, variable

MAX_EDITS, PROOF_ATTEMPTS = 12, 3
SURVEY_POINTS = 8
ALGEBRA_STEPS = 500
MIN_LEAVES_TO_MEND = 5
MAX_DROPPED_LEAVES = 8
MAX_MENDING_COST = 4.7
ROUNDING = 0.11  # as in 0.3 for 1/3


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
        if sufficient(mended) is not None and (
            repair := _repair(statement, edit)
            or _refuted(_converse(statement), mended, edit.described(statement))
        ):
            return repair
    return None


def reverse(statement: Statement) -> Repair | None:
    """The slip in an inequality whose opposite holds wherever it is defined."""
    if (opposite := REVERSED.get(statement.claim.op)) is None:
        return None
    is_restated = any(set(each.args) == set(statement.claim.args) for each in statement.assumptions)
    if is_restated or is_identity(node(Op.EQ, *statement.claim.args), statement):
        return None  # to compare the same two things again is to turn to the other case
    expanded = statement.expanded()
    defined = assuming(statement, *definedness(node(Op.AND, expanded.claim, *expanded.assumptions)))
    for op in dict.fromkeys((opposite, WEAK.get(opposite, opposite))):
        if is_soon_proved(mended := replace(defined, claim=node(op, *statement.claim.args))):
            return _refuted(defined, mended, f"reverse the inequality: {plain(mended.claim)}")
    return None


def _picks_a_root(statement: Statement) -> bool:
    """Whether the claim is one solution of the equation that is assumed last."""
    if not statement.assumptions or statement.assumptions[-1].op is not Op.EQ:
        return False
    return sufficient(_converse(statement)) is not None


def _converse(statement: Statement) -> Statement:
    *others, last = statement.assumptions
    return replace(statement, claim=last, assumptions=(*others, statement.claim))


def _without_identities(statement: Statement) -> Statement:
    kept = (each for each in statement.assumptions if not is_identity(each, statement))
    return replace(statement, assumptions=tuple(kept))


def _slips(statement: Statement) -> list[Edit]:
    """The small edits after which the equation seems to hold."""
    ordinary = assuming(statement, *narrowest(statement))
    expanded = ordinary.expanded()
    closed = replace(expanded, claim=_closed(expanded.claim, expanded))
    widest = replace(closed, assumptions=statement.expanded().assumptions)
    with working_precision(SCREEN_BITS):
        problem = Problem(closed)
        if _holds_in_places(problem) or (_may_be_negative(statement) and _holds_in_places(Problem(widest))):
            return []
        before = (side for each in statement.expanded().assumptions if each.op is Op.EQ for side in each.args)
        sources = [_simplified(closed.claim.args[0], closed), *before]
        edits = list(islice(equation_edits(ordinary, (), problem, False, sources), MAX_EDITS))
    edits += _dropped_term(statement, closed)
    slips = list(islice((edit for edit in edits if _is_slip(edit, statement)), PROOF_ATTEMPTS))
    return [] if any(_explains(edit, statement, slips[0].cost) for edit in slips) else slips


def _explains(edit: Edit, statement: Statement, least_cost: float) -> bool:
    """Whether the edit shows the equation to be no slip: a rounding, or a comparison of two like things."""
    old, (left, right) = part_at(statement.claim, edit.path), statement.claim.args
    has_decimal = any(part.op is Op.NUMBER and part.number.denominator > 1 for part in right.walk())
    ratio = old / edit.new
    if has_decimal and not ratio.free and abs(ball(Evaluator({}).value_or_nan(ratio)) - 1) < ROUNDING:
        return True
    if old.op is Op.ADD and ZERO in old.args and ZERO not in edit.new.args:
        return True  # a 0 that is written out has been put in on purpose
    if left.args and left in edit.new.walk() and left not in right.walk():
        return True  # it copies the other side in
    # Nobody meant to write x = x. A copy that only lacks a variable, as a*x is of a*x/r, has used a premise.
    is_likely = edit.cost < least_cost + (0.1 if left.free == right.free else 1)
    return is_likely and len(set(edit.applied(statement).claim.args)) == 1


def _dropped_term(statement: Statement, closed: Statement) -> list[Edit]:
    """The edit that adds what the right side lacks, if that is one product."""
    right, missing = statement.claim.args[1], _simplified(gap(closed.claim), closed)
    if missing.free and missing.op is not Op.ADD and leaves(missing) <= MAX_DROPPED_LEAVES:
        return [Edit(MAX_MENDING_COST, (1,), plus(right, missing))]
    return []


def _may_vanish(term: Expr, side: Expr) -> bool:
    """Whether a premise could make the term 0, and not also a term that the side has kept."""
    kept = {
        _outline(each)
        for whole in side.walk()
        if whole is side or whole.op is Op.ADD
        for part in _terms(whole)
        for each in factors(part)
    }
    return any(
        each.op in (Op.ADD, Op.CALL, *BINDERS) and _outline(each) not in kept for each in factors(term)
    )


def _terms(expr: Expr) -> tuple[Expr, ...]:
    return expr.args if expr.op is Op.ADD else (expr,)


def _outline(expr: Expr) -> frozenset[Expr]:
    """The same for a - c and for c - a."""
    return frozenset(term.args[0] if term.op is Op.NEG else term for term in _terms(expr))


def _closed(expr: Expr, expanded: Statement) -> Expr:
    """With closed forms for its sums and integrals, and every other part in its place."""
    if expr.op in BINDERS:
        return Attempt(replace(expanded, claim=expr)).statement.claim
    return expr.map(lambda part: _closed(part, expanded))


def _repair(statement: Statement, edit: Edit) -> Repair | None:
    if (conditions := sufficient(mended := edit.applied(statement))) is None:
        return None
    return _refuted(statement, mended, edit.described(statement), *conditions)


def _refuted(statement: Statement, mended: Statement, hint: str, *conditions: Expr) -> Repair | None:
    """The repair, if the statement fails at the most ordinary values that meet the conditions."""
    ordinary = assuming(statement, *conditions)
    result = decide(assuming(ordinary, *narrowest(ordinary)), repair=False)
    if result.verdict is not Verdict.REFUTED:
        return None
    stated = described(statement, Verdict.REFUTED).assumptions
    return Repair(mended, replace(result, assumptions=stated, hint=hint))


def _holds_in_places(problem: Problem) -> bool:
    """Whether the equation is true on a region, so that a condition may be all it lacks."""
    # Without a kink a tie is an accident of the point, or a difference too small to see.
    if not any(map(_may_kink, problem.statement.claim.walk())):
        return False
    leads = samples(problem, mixture(Random(4), 0, 0, 1, 0), SURVEY_POINTS, SURVEY_POINTS * problem.cost)
    return any(values is not None and problem.outlook(values) is Outlook.TOO_CLOSE for _, values in leads)


def _may_be_negative(statement: Statement) -> bool:
    """Nobody takes the absolute value of what is known to be positive."""
    return any(part.op is Op.ABS for part in statement.expanded().claim.walk())


def _may_kink(part: Expr) -> bool:
    is_root = part.op is Op.POW and not part.args[1].free and part.args[1].op is not Op.NUMBER
    return is_root or part.op in (*PIECEWISE, Op.SQRT, Op.LIMIT)


def _is_slip(edit: Edit, statement: Statement) -> bool:
    """Whether the edit undoes a slip of the pen. Enough change makes an identity of any premise."""
    side, old = statement.claim.args[edit.path[0]], part_at(statement.claim, edit.path)
    is_named = statement.claim.args[0].op in (Op.VARIABLE, Op.CALL, *BINDERS)
    is_trivial = is_named and old == side and edit.new in statement.claim.args  # it leaves `x = x`
    if (
        edit.cost > MAX_MENDING_COST
        or is_trivial
        or _empties_an_integral(edit, statement)
        or is_circular(statement.claim, edit.path, edit.new)
    ):
        return False
    # A lone name or number is easily a premise, unless it ends a calculation or could not matter.
    if min(leaves(side), leaves(statement.claim.args[1])) < 2:
        left, right = statement.expanded().claim.args
        live = _live_names(statement)
        is_calculated = left.op in CALCULUS or not left.free or not left.free <= live
        if edit.path == (1,) and is_calculated and edit.new.free == side.free and leaves(edit.new) <= 2:
            return True
        return not right.free <= live and edit.path[0] == 1 and leaves(edit.new) < 2
    # To lose a variable, or to put an expression in new ones for a name or a number, is to use what the
    # author assumed of them.
    gained = edit.new.free - replace(statement, claim=side).expanded().claim.free - side.free
    solves = not old.args and edit.new.op is Op.ADD and (old.op is Op.NUMBER or old not in edit.new.args)
    is_value = not old.free and (old != ONE or leaves(edit.new) > 2)
    if (gained and is_value) or (old.free and not edit.new.free and leaves(edit.new) > 1):
        return False  # to write 2 for n is to take a special case, and x = 1/2 solves a condition
    added = [term for term in _terms(edit.new) if term not in _terms(old)]
    if set(_terms(old)) < set(_terms(edit.new)):  # a dropped term, unless a premise made it 0
        if any(_may_vanish(term, side) for term in added) or (gained and solves):
            return False
    elif len(gained) > 1 or (gained and solves) or leaves(edit.new) - leaves(old) >= max(4, leaves(side)):
        return False
    mistyped = {old.name} if edit.path[0] == 1 and _is_mistyped(old, edit.new, side) else set()
    return _live_names(statement) - mistyped <= _live_names(edit.applied(statement))


def _empties_an_integral(edit: Edit, statement: Statement) -> bool:
    parts = edit.applied(statement).claim.walk()
    return any(part.op is Op.INTEGRAL and part.args[2] == part.args[3] for part in parts)


def _is_mistyped(old: Expr, new: Expr, side: Expr) -> bool:
    """Whether one name stands for another by mistake.

    To put q^* or q for q_i is to give it a value, and so is to put another letter for it throughout.
    """
    if old.op is not Op.VARIABLE or new.op is not Op.VARIABLE:
        return False
    marked = MARKED.match(old.name)
    is_alike = old.name.partition("_")[0] == new.name.partition("_")[0] or new.name in side.free
    return is_alike and not (marked and marked[2]) and not new.name.startswith(f"{old.name}_")


def _live_names(statement: Statement) -> frozenset[str]:
    """The variables that matter. One that cancels in what came before has no business on the right."""
    expanded = statement.expanded()
    left, right = expanded.claim.args
    live = _simplified(_closed(left, expanded), statement).free
    before = (each for each in expanded.assumptions if each.op is Op.EQ)
    return live | (_simplified(right, statement).free - node(Op.AND, left, *before).free)


def _simplified(expr: Expr, statement: Statement) -> Expr:
    positive = [node(Op.GT, variable(name), 0) for name in sorted(expr.free)]
    with suppress(OutOfSteps):
        return Facts(positive, statement.integers, Budget(ALGEBRA_STEPS)).simplify(expr)
    return expr
