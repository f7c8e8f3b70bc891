"""What keeps a false relation from being called a slip when its author's conditions are unknown."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, replace

from proofs_check.auditing.context import Context, Fact, sources_of
from proofs_check.auditing.events import Chain, Display, Side
from proofs_check.auditing.judging import Ground, Step
from proofs_check.auditing.sources import Sources
from proofs_check.auditing.standing import Standing
from proofs_check.notation import plain
from proofs_check.reading.errors import ReadError
from proofs_check.reading.premises import head
from proofs_check.reading.scope import Scope
from proofs_check.spelling import plain_name
from proofs_check.statement import BINDERS, ZERO, Definition, Expr, Op, Statement, links

_NEW_CASE = re.compile(
    r"\b(now|instead|redefin\w*|suppose|assum\w*|let|consider|replac\w*|modif\w*|alternativ\w*|case|"
    r"if|when|generali[sz]\w*|exten\w*|becomes?|new|define)\b",
    re.IGNORECASE,
)
_SPECIAL_CASE = re.compile(
    r"\b(symmetr\w*|steady|stationary|set(ting)?|evaluat\w*|normali[sz]\w*|impos\w*|case|if|when|"
    r"identical|equal|same|zero|no|without|absent|unit|put(ting)?|tak(e|ing)|substitut\w*|using)\b",
    re.IGNORECASE,
)
_APPROXIMATE = re.compile(
    r"approximat|lineari[sz]|first.order (in|expansion|terms)|neglect|ignor|round", re.IGNORECASE
)


@dataclass(frozen=True)
class Setting:
    """Where a link stands."""

    display: Display
    chain: Chain
    position: int  # in its chain
    section: int
    seen: set[str]  # the names in earlier displays

    @property
    def lead_in(self) -> str:
        """The last two sentences before the display."""
        return " ".join(re.split(r"(?<=[.?!])\s+(?=[A-Z])", self.display.prose)[-2:])


def is_restated(scope: Scope, left: Side) -> str | None:
    """The defined name that is the whole of this side, if one is."""
    name, parameters = (head(left.parts[0]) if len(left.parts) == 1 else None) or (None, ())
    definition = scope.definitions.get(name.labelled.variable) if name else None
    return definition.name if definition and definition.parameters == parameters else None


def doubt(standing: Standing, statement: Statement, sources: Sources, *, hedged: bool) -> str:
    """Why a counterexample to the statement, as read, might be none to what its author means."""
    scope = standing.scope
    names = scope.reached(statement.claim)
    if standing.broken is not None:
        return f"the directive on line {sources.place(standing.broken)[1]} was not read"
    if hedged:
        return "it stands with a condition or an alternative that was not read"
    if uncertain := sorted(names & standing.uncertain):
        return f"the definition of `{plain_name(uncertain[0])}` was not read, or may have changed"
    if presumed := sorted(filter(scope.is_presumed_function, names)):
        return f"nothing is declared about the function `{plain_name(presumed[0])}`"
    return ""


def bare_step(
    step: Step,
    scope: Scope,
    context: Context,
    setting: Setting,
    relation: Expr,
    hypotheses: list[Expr],
    restates: str | None,
) -> tuple[Step, bool]:
    """The step with all that it may rest on, and whether it gives a defined name a new meaning."""
    names = scope.reached(relation)
    left, right = links(relation)[0].args
    redefines = bool(restates) and (
        bool(_NEW_CASE.search(setting.lead_in))
        or bool(setting.chain.conditions)
        or not scope.reached(right) - setting.seen <= scope.reached(left)
    )
    derived = (bool(step.sources) or bool(setting.position) or _is_worked_out(scope, left)) and not (
        redefines or (relation.op is Op.EQ and right == ZERO and not step.sources)
    )

    def ground(facts: list[Fact]) -> Ground:
        from_prose = tuple(plain(fact.relation) for fact in facts if fact.display is None)
        statement = scope.statement(relation, [*hypotheses, *(fact.relation for fact in facts)])
        return Ground(statement, sources_of(facts), from_prose)

    bounds = context.bounds(names)
    unknown = sorted(scope.reached(right) - scope.reached(left) - setting.seen)
    caveat = "the words before it speak of an approximation" if _APPROXIMATE.search(setting.lead_in) else ""
    caveat = f"`{plain_name(unknown[0])}` is new here, and may be defined in words" if unknown else caveat
    step = replace(
        step,
        derived=derived,
        doubt=step.doubt or caveat,
        grounds=tuple(map(ground, context.grounds(scope, names, setting.display.cited, derived=derived))),
        bounded=ground(bounds) if bounds else None,
        solved=_with_solutions(scope, context, relation, setting.section)
        if derived and not hypotheses
        else None,
        specialises=bool(_SPECIAL_CASE.search(setting.lead_in)),
    )
    return step, redefines


def _is_worked_out(scope: Scope, left: Expr) -> bool:
    """Whether the side is a defined name or an unevaluated operator."""
    if left.op is Op.CALL:
        return left.function.name in scope.definitions
    return left.op in BINDERS or (left.op is Op.VARIABLE and left.name in scope.definitions)


def _with_solutions(scope: Scope, context: Context, relation: Expr, section: int) -> Statement | None:
    """The relation with the values that this section's displays found, as definitions."""
    facts = context.solutions(scope, scope.reached(relation))
    if not facts or any(fact.section != section or fact.display is None for fact in facts):
        return None
    solved = {fact.relation.args[0].name: fact.relation.args[1] for fact in facts}
    definitions = {name: Definition(name, (), value) for name, value in solved.items()}
    with suppress(ReadError):
        return replace(scope, definitions=scope.definitions | definitions).statement(relation)
    return None
