"""What a step may rest on when its author's conditions are unknown, and the forms to seek a slip in."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import reduce

from proofs_check.auditing.context import Context, Fact, sources_of
from proofs_check.auditing.events import Display
from proofs_check.auditing.judging import Ground, Step
from proofs_check.prover.repairs.edits import leaves
from proofs_check.prover.witness.problem import assuming
from proofs_check.reading.errors import ReadError
from proofs_check.reading.scope import Scope, holds_opaque
from proofs_check.statement import (
    BINDERS,
    INFINITY,
    ONE,
    ZERO,
    Definition,
    Expr,
    Op,
    Statement,
    node,
    variable,
)

_MOST_LEAVES_IN_A_BOUND = 4  # a longer one is a named condition, and a paper looks at both its sides


def with_grounds(
    step: Step,
    relation: Expr,
    hypotheses: list[Expr],
    display: Display,
    scope: Scope,
    context: Context,
    *,
    suspect: bool,
) -> Step:
    def grounds(*sets: list[Fact]) -> Iterator[Ground]:
        for facts in filter(None, sets):
            with suppress(ReadError):  # a name in them may have changed its meaning since
                assumed = [*hypotheses, *(fact.relation for fact in facts)]
                yield Ground(scope.statement(relation, assumed), tuple(facts))

    def defining(values: list[tuple[Definition, Fact]]) -> Ground | None:
        definitions = scope.definitions | {each.name: each for each, _ in values}
        with suppress(ReadError):
            statement = replace(scope, definitions=definitions).statement(relation, hypotheses)
            return Ground(statement, tuple(fact for _, fact in values)) if values else None
        return None

    names = scope.reached(relation)
    convergent = tuple(grounds(_convergence(step.statement)))
    bounded = next(grounds(context.bounds(names | scope.reached(*hypotheses))), None)
    solved_here = scope.reached(*(each for each in hypotheses if each.op is Op.EQ))
    earlier = grounds(*context.grounds(scope, names, display.cited, solved_here, derived=step.derived))
    step = replace(step, grounds=(*convergent, *earlier), bounded=bounded)
    if not suspect or holds_opaque(relation, *hypotheses):
        return step
    solved = None if hypotheses else defining(_solutions(scope, context, names))
    # That the prose has set one letter equal to another is a case, and shows no slip.
    is_case = solved and any(
        not (fact.display or fact.relation.args[1].args) and fact.relation.args[1].free
        for fact in solved.facts
    )
    forms = (
        step.statement,
        *(each.statement for each in (*convergent, bounded, None if is_case else solved) if each),
    )
    is_inequality = relation.op is not Op.EQ
    restated = [context.restated[name] for name in sorted(names & context.restated.keys())]
    replaced = ([context.replaced[name]] for name in sorted(names & context.replaced.keys()))
    other_values = (restated, *([each] for each in restated), *replaced)
    moving = _moving(step.statement, display, scope, context)
    if moving and not solved:
        step = replace(step, doubt=step.doubt or f"the value that {sources_of(moving)} gives may move too")
    return replace(
        step,
        solved=solved,
        moving=sources_of(moving),
        suspects=forms,
        unknown=step.unknown.union(filter(context.has_value, _names(forms) - solved_here)),
        signed=tuple(_signed(bounded or Ground(step.statement), scope, context)) if is_inequality else (),
        rivals=tuple(dict.fromkeys(filter(None, map(defining, other_values)))),
    )


def _moving(statement: Statement, display: Display, scope: Scope, context: Context) -> list[Fact]:
    """The values that move with the variable of a derivative or an integral, though they define nothing.

    A partial derivative holds a displayed solution fixed, unless that is one equation of a system.
    """
    variables = {part.args[1].name for part in _parts(statement) if part.op in (Op.DIFF, Op.INTEGRAL)}

    def moves(fact: Fact) -> bool:
        value = fact.relation.args[1]
        names = scope.reached(value)
        counts = display.has_total or fact.solved_for in names or (fact.display is None and bool(value.args))
        return counts and fact.section == context.section and not variables.isdisjoint(names)

    return list(filter(moves, context.solutions(scope, scope.reached(statement.claim))))


def _signed(bounded: Ground, scope: Scope, context: Context) -> Iterator[Statement]:
    """The step with its variables' signs and ranges, and then with the other bounds of one line at a time.

    Bounds from two places may belong to two cases. A variable of whose sign nothing is said is positive.
    """
    statement = bounded.statement
    compared = (each for each in statement.assumptions if ZERO in each.args)
    stated = {side.name for each in compared for side in each.args if side.op is Op.VARIABLE}
    names = scope.reached(statement.claim, *statement.assumptions) - scope.definitions.keys() - stated
    positive = [
        node(Op.GT, variable(name), ZERO) for name in sorted(names) if context.is_presumed_positive(name)
    ]
    if _is_sign_pattern(statement.claim):
        positive = []
    signs = {(fact.source, fact.names) for fact in bounded.facts if ZERO in fact.relation.args}
    others = [fact for fact in bounded.facts if len(fact.names) > 1 or (fact.source, fact.names) not in signs]
    simple = [fact for fact in others if leaves(fact.relation) <= _MOST_LEAVES_IN_A_BOUND]
    for source in (None, *dict.fromkeys(fact.source for fact in reversed(simple))):
        dropped = (fact for fact in others if fact.source != source or fact not in simple)
        kept = reduce(Ground.without, dropped, bounded)
        yield assuming(kept.statement, *positive)


def _is_sign_pattern(claim: Expr) -> bool:
    """Whether it signs a mere product or sum of letters. That is read off their signs, and no slip."""
    parts = [part for side in claim.args for part in side.walk()]
    is_flat = all(part.op is not Op.ADD or part in claim.args for part in parts)
    is_plain = {part.op for part in parts} <= {Op.VARIABLE, Op.NUMBER, Op.ADD, Op.NEG, Op.MUL, Op.DIV}
    return ZERO in claim.args and is_flat and is_plain


def _solutions(scope: Scope, context: Context, names: set[str]) -> list[tuple[Definition, Fact]]:
    """The values found for these names, if this section found them all."""
    facts = context.solutions(scope, names)
    if any(fact.section != context.section for fact in facts):
        return []
    return [(Definition(fact.solved_for or "", (), fact.relation.args[1]), fact) for fact in facts]


def _names(forms: tuple[Statement, ...]) -> set[str]:
    return {name for form in forms for part in _parts(form) for name in part.free}


def _parts(statement: Statement) -> list[Expr]:
    """Every part of the claim and of its definitions. Writing those out is left to the worker."""
    return [
        part
        for expr in (statement.claim, *(each.body for each in statement.definitions))
        for part in expr.walk()
    ]


def with_whole_bounds(scope: Scope, relation: Expr) -> Scope:
    """The ends of a sum are integers, whether or not their author says so."""
    ranged = (part for part in _parts(scope.statement(relation)) if part.op in (Op.SUM, Op.PRODUCT))
    ends = {
        name for part in ranged for end in part.args[2:] for name in end.free if name not in scope.definitions
    }
    return replace(scope, integers=scope.integers | ends) if ends else scope


def _convergence(statement: Statement) -> list[Fact]:
    """That each number whose powers are summed or followed to infinity lies between 0 and 1."""
    endless = (part for part in _parts(statement) if part.op in BINDERS and part.args[-1] == INFINITY)
    ratios = (ratio for part in endless for ratio in _ratios(part.args[0], part.args[1].name))
    bounds = (bound for ratio in ratios for bound in (node(Op.GT, ratio, 0), node(Op.LT, ratio, 1)))
    return [Fact(bound, bound.free, "", None, 0) for bound in dict.fromkeys(bounds)]


def _ratios(term: Expr, index: str) -> list[Expr]:
    """The factors by which the powers in a term grow with the index."""
    if term.op is Op.POW and term.args[0].free and index in term.args[1].free - term.args[0].free:
        return [1 / term.args[0] if term.args[1].op is Op.NEG else term.args[0]]
    inner = [_ratios(part, index) for part in term.args]
    if term.op is Op.DIV and term.args[1].op is not Op.ADD and inner[1]:
        return [above / below for above in inner[0] or [ONE] for below in inner[1]]
    return [ratio for ratios in inner for ratio in ratios]
