"""Walk through a manuscript, and make each displayed relation a definition, a step or an unread result."""

from __future__ import annotations

import re
import textwrap
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace

from proofs_check.auditing.context import Context, Fact
from proofs_check.auditing.events import (
    Block,
    Boundary,
    Chain,
    Directive,
    Display,
    Event,
    Inline,
    Link,
    Missing,
    Side,
    Unreadable,
)
from proofs_check.auditing.judging import Step
from proofs_check.auditing.prose import Cue, called_negative
from proofs_check.auditing.relations import defined_by, read_link
from proofs_check.auditing.sources import Sources
from proofs_check.auditing.standing import Standing
from proofs_check.auditing.steps import Setting, is_restated, step_for
from proofs_check.auditing.unjudged import kind_of_object, shown, why_unjudged
from proofs_check.auditing.usage import note_dependence, note_roles, scope_from
from proofs_check.notation import described
from proofs_check.reading.errors import ReadError
from proofs_check.reading.latex_forms import WORDED_CASE
from proofs_check.reading.premises import Let, head
from proofs_check.reading.scope import holds_opaque, names_in
from proofs_check.results import Result, Verdict
from proofs_check.statement import Expr, Op, links

_LONGEST_QUOTE = 200
# In "max pi = ...", pi is given a meaning.
_OBJECTIVE = re.compile(r"\\m(ax|in)(_\{.*\}|_\\?[A-Za-z]+?)? ?(?P<name>\\?[A-Za-z]+(_\w)?)")


@dataclass
class Entry:
    """One line of the report: a result, or a step that is still to be judged."""

    outcome: Result | Step
    at: int
    label: str = ""
    restates: str | None = None  # the defined name that it gives a value
    defines: str | None = None


class Walk:
    """`comment` is the form of a directive in this manuscript's format, such as "%@ {}"."""

    def __init__(self, sources: Sources, events: list[Event], comment: str) -> None:
        self.sources, self.comment = sources, comment
        self.entries: list[Entry] = []
        self.unchecked: Counter[str] = Counter()
        self.declarations: Counter[str] = Counter()  # and how many unread relations ask for each
        self.missing: list[str] = []
        self._plain = any(isinstance(event, Display) and event.plain for event in events)
        self._standing = Standing(scope_from(events), latex=not self._plain)
        self._context = Context()
        self._order: Directive | None = None  # it speaks of the next display
        self._cases: dict[str, list[str]] = {}  # the names that were defined under an "if", with its terms
        # A chain or an arrow may go on from one display to the next.
        self._left: Side | None = None
        self._position = 0
        self._subject: str | None = None  # the defined name that the chain's sides are all equal to
        self._stated: list[Fact] | None = []  # since the last arrow; None if a part is unread
        for event in events:
            self._visit(event)

    def _visit(self, event: Event) -> None:
        match event:
            case Directive("check") if self._order and self._order.text and event.text:
                self._order = replace(event, text=f"{self._order.text}, {event.text.removeprefix('by')}")
            case Directive("check" | "given" | "skip"):
                self._order = event
            case Directive():
                self._obey(event)
            case Boundary():
                self._context.section += event.block is Block.SECTION
                self._standing.cross(event)
            case Unreadable():
                self._unread(event.source, event.error, event.error.at or 0)
            case Missing():
                self.missing.append(event.name)
            case Inline():
                note_roles(self._standing.scope, event.chains)
                self.unchecked["inline"] += sum(len(chain.links) for chain in event.chains)
                self._note_prose(event.chains)
            case Display():
                self._context.displays += 1
                self._context.negative.update(called_negative(event.prose))
                self._note_prose(event.clauses)
                self._display(event)
                self._order = None
                self._context.forget_numbers()

    def _obey(self, directive: Directive) -> None:
        if directive.word == "reset":
            self._context.forget()
        try:
            self._standing.obey(directive)
        except ReadError as error:
            self._unread(f"{directive.word} {directive.text}", error, directive.at)

    def _unread(self, source: str, error: ReadError, at: int, link: Link | None = None) -> None:
        line = self.sources.place(at if error.at is None else error.at)[1]
        cause = error.cause + (f" (line {line})" if line != self.sources.place(at)[1] else "")
        hint = f"to leave it out, put `{self.comment.format('skip')}` before it" if link else None
        if error.declaration:
            self.declarations[error.declaration] += 1
            hint = self.comment.format(f"assume {error.declaration}")
            hint += "" if self._standing.strict else " (with `declare` for `assume`, premises stay unjudged)"
        quote = textwrap.shorten(source[: 2 * _LONGEST_QUOTE], _LONGEST_QUOTE, placeholder=" ...")
        result = Result(verdict=Verdict.UNREAD, statement=quote, method=cause, hint=hint)
        self.entries.append(Entry(result, at, link.label if link else ""))

    def _facts(self, relation: Expr, link: Link, display: int | None) -> list[Fact]:
        source = f"({link.label})" if link.label else f"line {self.sources.place(link.at)[1]}"
        reached, section = self._standing.scope.reached, self._context.section
        note_dependence(self._standing.scope, relation, displayed=display is not None)
        return [Fact(each, frozenset(reached(each)), source, display, section) for each in links(relation)]

    def _note_prose(self, chains: list[Chain]) -> None:
        """Relations in the prose are not judged, but they may excuse a step."""
        scope = self._standing.scope
        for chain in chains:
            for left, link in zip(chain.sides, chain.links if chain.first else [], strict=False):
                with suppress(ReadError):
                    if not why_unjudged(left, link):
                        self._context.add(self._facts(read_link(scope, left, link, strict=False), link, None))

    def _display(self, display: Display) -> None:
        order, count = self._order, sum(len(chain.links) for chain in display.chains)
        if order and order.word == "skip":
            self.unchecked["skipped"] += count
            self._left = self._stated = None
            return
        if not count and order and order.word == "check":
            source = " ".join(side.source for chain in display.chains for side in chain.sides)
            self._unread(source, ReadError("there is no relation here to check"), order.at)
        elif not count and display.chains:
            self.unchecked["without a relation"] += 1
        for name in sorted(note_roles(self._standing.scope, display.chains)):
            self._standing.loosen(name)
        setting = Setting(display, order)
        for index, chain in enumerate(display.chains):
            if chain.arrow:
                setting = replace(setting, arrow=chain.arrow, antecedent=self._stated or None)
                self._stated = []
            elif chain.first and not chain.beside:
                self._stated = self._stated if index and not setting.arrow else []
                setting = Setting(display, order)
            following = next((each for each in display.chains[index + 1 :] if not each.beside), None)
            self._chain(chain, setting, before_arrow=bool(following and following.arrow))

    def _chain(self, chain: Chain, setting: Setting, *, before_arrow: bool) -> None:
        if chain.first:
            self._left, self._position = chain.first, 0
        setting = replace(setting, chain=chain)
        for link in chain.links:
            left = self._left or Side("", [], ReadError("nothing stands before this relation", link.at))
            leads = before_arrow and link is chain.links[-1]
            entry = self._link(
                left, link, replace(setting, position=self._position, leads=leads, aside=chain.aside)
            )
            if entry:
                self.entries.append(replace(entry, label=link.label))
            self._left, self._position = link.right, self._position + 1

    def _link(self, left: Side, link: Link, setting: Setting) -> Entry | None:
        standing, scope = self._standing, self._standing.scope
        strict = standing.strict or setting.word == "check"
        may_define = setting.word != "check" and not (setting.position or setting.arrow)
        seen = self._context.seen
        self._leave_cases(left, link)
        if objective := _OBJECTIVE.fullmatch(left.source):
            standing.doubt(objective["name"].replace("\\", ""))
        if not strict and left.source.endswith(")") and setting.announces(Cue.FUNCTIONAL_FORM):
            seen = seen - scope.calls.keys()  # a function that was left general may still be defined
        unjudged = why_unjudged(left, link)
        let = None if unjudged else defined_by(scope, left, link, seen, may_define=may_define)
        try:
            entry = self._define(let, left, link, strict) if let else None
            relation = read_link(scope, left, link, strict=strict)
            if self._plain:
                scope.refuse_run_together(scope.reached(relation))
            entry = entry or self._entry(relation, left, link, setting, strict)
        except ReadError as error:
            source = f"{left.source} {link.typed} {link.right.source}"
            self._stated = self._subject = None
            self._context.labelled |= {name: [] for name in link.labels}
            if what := _taken_as_stated(error, left, link, let, premise=not (strict or setting.position)):
                return Entry(Result(verdict=Verdict.GIVEN, statement=source, method=what), link.at)
            self._unread(source, error, link.at, link)
            return None
        self._context.seen |= names_in(relation)
        if unjudged:
            self._stated = None
        else:
            self._record(relation, link, setting, entry)
        return entry

    def _leave_cases(self, left: Side, link: Link) -> None:
        """A definition under one condition says nothing under another."""
        terms = [side.source for side in link.conditions]
        used = (use.name.labelled.variable for use in (*left.uses, *link.right.uses))
        for name in used if link.cased or link.hedged else ():
            if self._cases.get(name, terms) != terms:
                self._standing.doubt(name)

    def _define(self, let: Let, left: Side, link: Link, strict: bool) -> Entry | None:
        """Take the link as a definition, unless its name stands on both sides."""
        standing, name = self._standing, let.defined
        scope = standing.scope
        trial = (
            replace(scope, functions=scope.functions | {name: let.parameters}) if let.parameters else scope
        )
        definition = None
        try:
            relation = read_link(trial, left, link, strict=strict)
            # An opaque quantity would not move with the names that it hides, so it defines nothing.
            with suppress(*[] if strict else [ReadError]):
                definition = None if holds_opaque(relation) else let.definition(trial)
        except ReadError:
            standing.doubt(name)
            raise
        if not definition:
            standing.doubt(name)
            return None
        reached = scope.reached(definition.body)
        if name in reached or (link.sign == "=" and not set(let.parameters) <= reached):
            return None
        standing.define(definition)
        self._cases.pop(name, None)
        if link.cased or link.hedged:
            self._cases[name] = [side.source for side in link.conditions] or ["in words"]
        self._context.note_law(name)
        self._context.defined_in[name] = self._context.displays
        if link.hedged or (link.cased and name in self._context.seen):
            standing.uncertain.add(name)  # it may be one case of several
        alone = replace(scope.statement(relation), assumptions=(), definitions=())
        return Entry(described(alone, Verdict.GIVEN, method="a definition"), link.at, defines=name)

    def _entry(self, relation: Expr, left: Side, link: Link, setting: Setting, strict: bool) -> Entry:
        scope = self._standing.scope
        restates = is_restated(scope, left) if not setting.position else None
        is_premise = setting.word == "given" or link.sign in (":=", "=:") or setting.aside
        why = why_unjudged(left, link, None if strict else relation)
        if setting.antecedent is None and not is_premise:
            why = why or "the relation before this arrow is missing, or was not read"
        if is_premise or why:
            result = described(
                replace(scope.statement(relation), assumptions=()), Verdict.GIVEN, method="a premise"
            )
            return Entry(shown(result, link, why, given=is_premise) if why else result, link.at)
        restates = restates if link.sign == "=" else None
        step, redefines = step_for(
            relation, link, replace(setting, restates=restates), self._standing, self._context, strict
        )
        if redefines and (let := defined_by(scope, left, replace(link, sign=":="), set(), may_define=True)):
            self._define(let, left, link, strict)
            return Entry(step, link.at, defines=restates)
        return Entry(step, link.at, restates=restates)

    def _record(self, relation: Expr, link: Link, setting: Setting, entry: Entry) -> None:
        context = self._context
        facts = self._facts(relation, link, self._context.displays)
        self._note_value(facts[0], setting, entry)
        self._stated = None if self._stated is None or link.hedged else [*self._stated, *facts]
        for name in link.labels:
            earlier = [
                fact for fact in context.labelled.get(name, ()) if fact.display == self._context.displays
            ]
            context.labelled[name] = earlier + facts
        # A derived link may be a slip, and a slip taken as a hypothesis would hide the next one.
        derived = isinstance(entry.outcome, Step) and entry.outcome.derived
        left, right = map(self._standing.scope.reached, links(relation)[0].args)
        says_more = not setting.position and (bool(setting.arrow) or not right <= left)
        has_two_signs = any("±" in name for name in relation.free)
        if (says_more or not derived) and not (entry.defines or link.cased or link.hedged or has_two_signs):
            context.add(replace(fact, concluded=bool(setting.arrow)) for fact in facts)

    def _note_value(self, fact: Fact, setting: Setting, entry: Entry) -> None:
        """Later steps may go on from the value that a chain gives a defined name, right or wrong."""
        if not setting.position or fact.relation.op is not Op.EQ:
            self._subject = entry.defines or entry.restates
        if entry.defines:
            self._context.restated.pop(entry.defines, None)
        elif definition := self._standing.scope.definitions.get(self._subject or ""):
            self._context.restated[definition.name] = replace(definition, body=fact.relation.args[1]), fact


def _taken_as_stated(error: ReadError, left: Side, link: Link, let: Let | None, *, premise: bool) -> str:
    """What the link is, if it holds no algebra to check. `premise`: it starts a chain, under no directive."""
    if error.cause == WORDED_CASE and (let or premise):
        return "a definition in words"
    if not premise:
        return ""
    if link.sign in (r"\to", r"\mapsto") and ":" in left.source:
        return "a function's domain and range"
    if link.sign == "in" and not (left.error or re.match(r"[(\[]", link.right.source)):
        return "membership of a set, which no step uses"
    kind = kind_of_object(link.right) if link.sign in ("=", ":=", "equiv") else ""
    return (
        f"the definition of {kind}, which no step uses" if kind and left.parts and head(left.parts[0]) else ""
    )
