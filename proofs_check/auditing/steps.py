"""A relation as a step: what it is judged under, and what keeps a false one from being called a slip."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from proofs_check.auditing.context import Context, Fact, sources_of
from proofs_check.auditing.events import Chain, Directive, Display, Link, Side
from proofs_check.auditing.grounds import with_grounds, with_whole_bounds
from proofs_check.auditing.judging import Ground, Step
from proofs_check.auditing.prose import Cue, requires
from proofs_check.auditing.readings import READINGS
from proofs_check.auditing.relations import read_conditions
from proofs_check.auditing.standing import Standing
from proofs_check.prover.repairs.edits import leaves
from proofs_check.reading.errors import ReadError
from proofs_check.reading.premises import head
from proofs_check.reading.scope import Scope, holds_opaque
from proofs_check.spelling import plain_name
from proofs_check.statement import (
    BINDERS,
    ZERO,
    Expr,
    Op,
    links,
)

_MOST_LEAVES_IN_A_CONDITION = 8


@dataclass(frozen=True)
class Setting:
    """Where a link stands."""

    display: Display
    order: Directive | None  # a `check` or a `given`
    arrow: str = ""
    antecedent: list[Fact] | None = field(default_factory=list)  # None if it is missing or unread
    chain: Chain = field(default_factory=lambda: Chain(None, []))
    position: int = 0  # in its chain
    leads: bool = False  # an arrow follows it
    aside: bool = False
    restates: str | None = None  # the defined name that is its left side

    @property
    def word(self) -> str:
        return self.order.word if self.order else ""

    def announces(self, cue: Cue) -> bool:
        return cue.is_in(self.display.prose)


def is_restated(scope: Scope, left: Side) -> str | None:
    """The defined name that is the whole of this side, if one is."""
    name, parameters = (head(left.parts[0]) if len(left.parts) == 1 else None) or (None, ())
    definition = scope.definitions.get(name.labelled.variable) if name else None
    return definition.name if definition and definition.parameters == parameters else None


def step_for(
    relation: Expr, link: Link, setting: Setting, standing: Standing, context: Context, strict: bool
) -> tuple[Step, bool]:
    """The step, and whether it gives a defined name a new meaning."""
    scope = standing.scope if strict else with_whole_bounds(standing.scope, relation)
    assert setting.antecedent is not None
    cited, before = _cited(setting.order, context), [fact.relation for fact in setting.antecedent]
    conditions, unclear = read_conditions(scope, link.conditions, relation)
    hypotheses = [*conditions, *(fact.relation for fact in cited)]
    step = Step(
        scope.statement(relation, [*hypotheses, *before]),
        strict=strict and (bool(cited or before) or not setting.leads),
        doubt=_doubt(standing, relation, [*hypotheses, *before], hedged=link.hedged or unclear),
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
    if presumed := _presumed_functions(scope, relation):
        doubt = f"`{plain_name(presumed[0])}` is used as a function, and nothing is declared of it"
        # Whatever the function is, it explains no wrong sign or number outside its brackets.
        is_near_miss = relation.op is Op.EQ and not step.strict
        step = replace(step, unknown=frozenset(presumed)) if is_near_miss else _doubting(step, doubt)
    left, right = links(relation)[0].args
    if step.strict:
        is_usual = relation.op is Op.EQ and (
            right == ZERO or (left.op is Op.VARIABLE and not setting.position)
        )
        return replace(step, may_be_premise=is_usual and not (before or setting.order)), False
    explained = (fact.names for fact in context.solutions(scope, scope.reached(relation)))
    unknown = sorted(scope.reached(right) - scope.reached(left) - context.seen.union(*explained))
    redefines = bool(setting.restates) and bool(
        link.cased
        or unknown
        or setting.announces(Cue.NEW_CASE)
        or _is_variant(scope, right, setting, context)
    )
    if redefines:
        context.note_replaced(scope.definitions[setting.restates or ""])
    # A first-order condition or a zero profit looks like a step, but is none.
    vanishes = relation.op is Op.EQ and right == ZERO and not (before or left.op in BINDERS - {Op.DIFF})
    supposed = relation.op is not Op.EQ and (setting.leads or setting.announces(Cue.SUPPOSITION))
    worked_out = _is_worked_out(scope, left) and not supposed
    derived = bool(before or setting.position or worked_out) and not (redefines or vanishes)
    if unknown:
        step = replace(step, doubt=f"`{plain_name(unknown[0])}` is new here, and may be defined in words")
    elif setting.announces(Cue.APPROXIMATION) or Cue.APPROXIMATION.is_in(setting.display.after):
        step = replace(step, doubt="the words beside it speak of an approximation")
    elif setting.announces(Cue.CONTRADICTION):
        step = _doubting(step, "the words before it seek a contradiction")
    elif distant := sorted(
        filter(context.is_distant, scope.reached(relation) & scope.definitions.keys() - standing.lets)
    ):
        step = _doubting(
            step, f"`{plain_name(distant[0])}` was defined in a distant section, and may have changed"
        )
    elif not setting.position and _is_mirrored(scope, left):
        step = _doubting(step, "its argument also stands in the function's definition")
    elif before and not setting.position and scope.reached(*before).isdisjoint(scope.reached(relation)):
        step = _doubting(step, "it shares no name with the relation before its arrow")
    elif not before and _may_be_required(scope, relation, link, setting):
        step = _doubting(step, "the words before it may state it as a condition")
    # Under directives, what leads to an arrow may be a premise, but no near miss of an identity.
    suspect = derived or (strict and not vanishes)
    if (
        not (suspect or vanishes or redefines or setting.leads)
        and relation.op is Op.EQ
        and _holds_work(scope, left)
    ):
        step, suspect = _doubting(step, "it may be a premise"), True
    step = replace(
        step,
        derived=derived,
        cues=frozenset(filter(setting.announces, READINGS)),
        before_zero=_ends_in_zero(link, setting.chain),
        may_vary=bool(setting.restates) and not _is_recalled(setting),
    )
    if setting.arrow != "<=":
        step = with_grounds(
            step, relation, [*hypotheses, *before], setting.display, scope, context, suspect=suspect
        )
    return step, redefines


def _doubting(step: Step, doubt: str) -> Step:
    return replace(step, doubt=step.doubt or doubt)


def _may_be_required(scope: Scope, relation: Expr, link: Link, setting: Setting) -> bool:
    """Whether the link ends a chain that states a condition, as in "entry pays if V = ... > 0"."""
    is_last = link is setting.chain.links[-1]
    if relation.op is Op.EQ:  # a long formula, or one that writes out a defined name, is a calculation
        left, right = relation.args
        calculates = setting.position > 1 or (setting.position == 1 and _holds_work(scope, left))
        if calculates or leaves(right) > _MOST_LEAVES_IN_A_CONDITION:
            return False
    is_compared = setting.leads and relation.op is not Op.EQ
    return is_last and (is_compared or requires(setting.display.prose))


def _is_mirrored(scope: Scope, left: Expr) -> bool:
    """As pi(q_2) is, after a definition of pi(q_1) that holds q_2."""
    definition = scope.definitions.get(left.function.name) if left.op is Op.CALL else None
    held = definition.body.free - set(definition.parameters) if definition else set[str]()
    return any(each.op is Op.VARIABLE and "_" in each.name and each.name in held for each in left.args)


def _ends_in_zero(link: Link, chain: Chain) -> bool:
    last = chain.links[-1]
    return link is not last and (last.sign, last.right.source) == ("=", "0")


def _is_recalled(setting: Setting) -> bool:
    return bool(setting.display.cited) or setting.announces(Cue.RECALL)


def _is_variant(scope: Scope, value: Expr, setting: Setting, context: Context) -> bool:
    """Whether this is another closed form for a name: with other numbers or names, or in another section."""
    old = scope.definitions[setting.restates or ""]
    has_work = scope.reached(old.body) & scope.definitions.keys() or _holds_work(scope, old.body)
    has_work = has_work or any(map(context.has_value, old.body.free - value.free))
    if value == old.body or has_work or _is_recalled(setting):
        return False
    is_far = context.valued_in.get(old.name, context.section) != context.section
    return _outline(old.body) == _outline(value) or value.free < old.body.free or is_far


def _outline(expr: Expr) -> list[object]:
    own = [] if expr.op in (Op.NUMBER, Op.MUL, Op.DIV) else [(expr.op, expr.value)]
    return [*own, *(mark for part in expr.args for mark in _outline(part))]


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


def _doubt(standing: Standing, relation: Expr, hypotheses: list[Expr], *, hedged: bool) -> str:
    """Why a counterexample to the relation, as read, might be none to what its author means."""
    if standing.broken:
        return "a directive in scope was not read"
    if holds_opaque(relation, *hypotheses):
        return "nothing is known of the quantity between ⟨ and ⟩"
    if hedged:
        return "it stands with a condition or an alternative that was not read"
    if uncertain := sorted(standing.scope.reached(relation) & standing.uncertain):
        return f"the definition of `{plain_name(uncertain[0])}` was not read, or may have changed"
    return ""


def _presumed_functions(scope: Scope, relation: Expr) -> list[str]:
    called = {part.function.name for part in relation.walk() if part.op is Op.CALL} - scope.sequences
    presumed = filter(scope.is_presumed_function, scope.reached(relation))
    return sorted({*presumed, *called - scope.functions.keys()})


def _holds_work(scope: Scope, left: Expr) -> bool:
    return any(_is_worked_out(scope, part) for part in left.walk())


def _is_worked_out(scope: Scope, left: Expr) -> bool:
    """Whether the side is a defined name or an unevaluated operator."""
    if left.op is Op.CALL:
        return left.function.name in scope.definitions
    if left.op is Op.VARIABLE:
        return left.name in scope.definitions or holds_opaque(left)
    return left.op in BINDERS
