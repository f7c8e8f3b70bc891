"""A relation as a step: what it is judged under, and what keeps a false one from being called a slip."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

from proofs_check.auditing.context import Context, Fact, sources_of
from proofs_check.auditing.events import Directive, Display, Link, Side
from proofs_check.auditing.judging import Ground, Step
from proofs_check.auditing.relations import read_conditions
from proofs_check.auditing.standing import Standing
from proofs_check.reading.errors import ReadError
from proofs_check.reading.premises import head
from proofs_check.reading.scope import Scope
from proofs_check.spelling import plain_name
from proofs_check.statement import BINDERS, INFINITY, ZERO, Definition, Expr, Op, Statement, links, node

# Words before a display which announce a new definition, a special case or an approximation.
_NEW_CASE = re.compile(
    r"(?i)\b(instead|redefin|suppose|assum|let\b|consider|replac|modif|alternativ|case\b|generali[sz]|exten[ds]"
    r"|new\b|define|(is|are|becomes?) now|now (is|be|equals|takes?|has|have)\b)"
)
_SPECIAL_CASE = re.compile(
    r"(?i)\b(symmetr|steady|stationary|set(ting)?\b|evaluat|normali[sz]|impos|case\b|identical|equal\b|same\b"
    r"|otherwise|contradict|zero|no\b|without|absen|unit\b|single|put(ting)?\b)"
)
_APPROXIMATION = re.compile(
    r"(?i)\b(approximat|(log-)?lineari[sz]|to first.order|neglect|ignor|round(ed|ing))"
)


@dataclass(frozen=True)
class Setting:
    """Where a link stands."""

    display: Display
    order: Directive | None  # a `check` or a `given`
    arrow: str = ""
    antecedent: list[Fact] | None = field(default_factory=list)  # None if it is missing or unread
    position: int = 0  # in its chain
    leads: bool = False  # an arrow follows it
    aside: bool = False
    restates: str | None = None  # the defined name that is its left side

    @property
    def word(self) -> str:
        return self.order.word if self.order else ""

    @property
    def lead_in(self) -> str:
        """The last two sentences before the display."""
        return " ".join(re.split(r"(?<=[.?!])\s+(?=[A-Z])", self.display.prose)[-2:])


def is_restated(scope: Scope, left: Side) -> str | None:
    """The defined name that is the whole of this side, if one is."""
    name, parameters = (head(left.parts[0]) if len(left.parts) == 1 else None) or (None, ())
    definition = scope.definitions.get(name.labelled.variable) if name else None
    return definition.name if definition and definition.parameters == parameters else None


def step_for(
    relation: Expr, link: Link, setting: Setting, standing: Standing, context: Context, strict: bool
) -> tuple[Step, bool]:
    """The step, and whether it gives a defined name a new meaning."""
    scope = standing.scope if strict else _with_whole_bounds(standing.scope, relation)
    if setting.antecedent is None:
        raise ReadError("the relation before this arrow is missing, or was not read", link.at)
    cited, before = _cited(setting.order, context), [fact.relation for fact in setting.antecedent]
    conditions, unclear = read_conditions(scope, link.conditions)
    hypotheses = [*conditions, *(fact.relation for fact in cited)]
    step = Step(
        scope.statement(relation, [*hypotheses, *before]),
        strict=strict and (bool(cited or before) or not setting.leads),
        doubt=_doubt(standing, relation, hedged=link.hedged or unclear),
        sources=sources_of([*cited, *setting.antecedent]),
    )
    if before and setting.arrow != "=>" and not setting.position:
        converse = scope.statement(before[-1], [*hypotheses, *links(relation)])
        step = (
            replace(step, converse=converse) if setting.arrow == "<=>" else replace(step, statement=converse)
        )
    if step.strict and (cited or before[1:]) and before and setting.arrow != "<=":
        nearest = scope.statement(relation, [*conditions, before[-1]])
        step = replace(step, grounds=(Ground(nearest, (setting.antecedent[-1],)),))
    if step.strict:
        return step, False
    left, right = links(relation)[0].args
    unknown = sorted(scope.reached(right) - scope.reached(left) - context.seen)
    redefines = bool(setting.restates) and bool(link.cased or unknown or _NEW_CASE.search(setting.lead_in))
    # A first-order condition or a zero profit looks like a step, but is none.
    vanishes = relation.op is Op.EQ and right == ZERO and not (before or left.op in BINDERS - {Op.DIFF})
    derived = bool(before or setting.position or _is_worked_out(scope, left)) and not (redefines or vanishes)
    if unknown:
        step = replace(step, doubt=f"`{plain_name(unknown[0])}` is new here, and may be defined in words")
    elif _APPROXIMATION.search(setting.lead_in):
        step = replace(step, doubt="the words before it speak of an approximation")
    step = replace(step, derived=derived, specialises=bool(_SPECIAL_CASE.search(setting.lead_in)))
    return _with_grounds(step, relation, [*hypotheses, *before], setting, scope, context), redefines


def _parts(statement: Statement) -> list[Expr]:
    """Every part of the claim and of its definitions. Writing those out is left to the worker."""
    return [
        part
        for expr in (statement.claim, *(each.body for each in statement.definitions))
        for part in expr.walk()
    ]


def _with_whole_bounds(scope: Scope, relation: Expr) -> Scope:
    """The ends of a sum are integers, whether or not their author says so."""
    ranged = (part for part in _parts(scope.statement(relation)) if part.op in (Op.SUM, Op.PRODUCT))
    ends = {
        name for part in ranged for end in part.args[2:] for name in end.free if name not in scope.definitions
    }
    return replace(scope, integers=scope.integers | ends) if ends else scope


def _convergence(statement: Statement) -> list[Fact]:
    """That each number whose powers are summed or followed to infinity lies between 0 and 1."""
    bounds: list[Expr] = []
    for binder in (part for part in _parts(statement) if part.op in BINDERS and part.args[-1] == INFINITY):
        for base, exponent in (part.args for part in binder.args[0].walk() if part.op is Op.POW):
            if base.free and binder.args[1].name in exponent.free - base.free:
                bounds += [node(Op.GT, base, 0), node(Op.LT, base, 1)]
    return [Fact(bound, bound.free, "", None, 0) for bound in dict.fromkeys(bounds)]


def _cited(order: Directive | None, context: Context) -> list[Fact]:
    if not (order and order.text):
        return []
    if not (names := re.fullmatch(r"by\s+(.+)", order.text)):
        raise ReadError("write `check`, or `check by` and labels", order.at)
    cited: list[Fact] = []
    for name in re.split(r"\s*,\s*", names[1]):
        name = re.sub(r"^\((.*)\)$|^\\(?:eq)?ref\{(.*)\}$", r"\1\2", name)
        if not (facts := context.labelled.get(name)):
            raise ReadError(f"no earlier relation that was read has the label or tag `{name}`", order.at)
        cited += facts
    return cited


def _doubt(standing: Standing, relation: Expr, *, hedged: bool) -> str:
    """Why a counterexample to the relation, as read, might be none to what its author means."""
    scope = standing.scope
    names = scope.reached(relation)
    called = {part.function.name for part in relation.walk() if part.op is Op.CALL} - scope.sequences
    if standing.broken:
        return "a directive in scope was not read"
    if hedged:
        return "it stands with a condition or an alternative that was not read"
    if uncertain := sorted(names & standing.uncertain):
        return f"the definition of `{plain_name(uncertain[0])}` was not read, or may have changed"
    if presumed := sorted({*filter(scope.is_presumed_function, names), *called - scope.functions.keys()}):
        return f"`{plain_name(presumed[0])}` is used as a function, and nothing is declared of it"
    return ""


def _is_worked_out(scope: Scope, left: Expr) -> bool:
    """Whether the side is a defined name or an unevaluated operator."""
    if left.op is Op.CALL:
        return left.function.name in scope.definitions
    return left.op in BINDERS or (left.op is Op.VARIABLE and left.name in scope.definitions)


def _with_grounds(
    step: Step, relation: Expr, hypotheses: list[Expr], setting: Setting, scope: Scope, context: Context
) -> Step:
    def grounds(*sets: list[Fact]) -> Iterator[Ground]:
        for facts in filter(None, sets):
            with suppress(ReadError):  # a name in them may have changed its meaning since
                assumed = [*hypotheses, *(fact.relation for fact in facts)]
                yield Ground(scope.statement(relation, assumed), tuple(facts))

    if setting.arrow == "<=":
        return step
    names = scope.reached(relation)
    convergent = tuple(grounds(_convergence(step.statement)))
    solved = _with_solutions(scope, context, relation) if step.derived and not hypotheses else None
    bounded = tuple(grounds(context.bounds(names)))
    forms = (
        step.statement,
        *(each.statement for each in convergent + bounded),
        *([solved] if solved else []),
    )
    earlier = grounds(*context.grounds(scope, names, setting.display.cited, derived=step.derived))
    return replace(
        step,
        grounds=(*convergent, *earlier),
        bounded=next(iter(bounded), None),
        suspects=tuple(form for form in forms if step.derived and not _may_substitute(form, context)),
    )


def _may_substitute(statement: Statement, context: Context) -> bool:
    """Whether one side alone holds a variable for which the manuscript has given a value or a law."""
    scope = Scope(definitions={each.name: each for each in statement.definitions})
    left, right = map(scope.reached, links(statement.claim)[0].args)
    solved_here = scope.reached(*(each for each in statement.assumptions if each.op is Op.EQ))
    one_sided = (left ^ right) - solved_here - scope.definitions.keys()
    return any(map(context.has_value, one_sided))


def _with_solutions(scope: Scope, context: Context, relation: Expr) -> Statement | None:
    """The relation with the values that this section's displays found, as definitions."""
    facts = context.solutions(scope, scope.reached(relation))
    if not facts or any(fact.section != context.section or fact.display is None for fact in facts):
        return None
    solved = (Definition(name.name, (), value) for name, value in (fact.relation.args for fact in facts))
    with suppress(ReadError):
        return replace(scope, definitions=scope.definitions | {each.name: each for each in solved}).statement(
            relation
        )
    return None
