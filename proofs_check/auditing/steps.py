"""Walk through a manuscript, and make each displayed relation a definition, a step or an unread result."""

from __future__ import annotations

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field, replace

from proofs_check.auditing.context import Context, Fact, sources_of
from proofs_check.auditing.events import (
    Block,
    Boundary,
    Chain,
    Directive,
    Display,
    Event,
    Inline,
    Link,
    Side,
    Unreadable,
)
from proofs_check.auditing.judging import Step
from proofs_check.auditing.relations import defined_by, read_conditions, read_link, unread
from proofs_check.auditing.sources import Sources
from proofs_check.auditing.standing import Standing
from proofs_check.auditing.suspicion import Setting, bare_step, doubt, is_restated
from proofs_check.auditing.usage import scope_from
from proofs_check.notation import described
from proofs_check.reading.errors import ReadError
from proofs_check.reading.latex_forms import WORDED_CASE
from proofs_check.reading.meaning import conjunction
from proofs_check.reading.premises import Let
from proofs_check.reading.scope import names_in
from proofs_check.results import Result, Verdict
from proofs_check.statement import Expr, links


@dataclass
class Entry:
    """One line of the report: a result, or a step that is still to be judged."""

    outcome: Result | Step
    at: int
    label: str = ""
    restates: str | None = None  # the defined name that it gives a value
    defines: str | None = None


@dataclass
class _Flow:
    """How the relations of a display hang together."""

    left: Side | None = None  # the last side, from which a chain may go on
    position: int = 0  # of the next link in its chain
    arrow: str = ""
    antecedent: list[Fact] | None = field(default_factory=list)  # None if a part of it is unread
    stated: list[Fact] | None = field(default_factory=list)  # since the last arrow


class Walk:
    def __init__(self, sources: Sources, events: list[Event]) -> None:
        self.sources = sources
        self.entries: list[Entry] = []
        self.unchecked: Counter[str] = Counter()
        plain = any(isinstance(event, Display) and event.plain for event in events)
        self._standing = Standing(scope_from(events), latex=not plain)
        self._context = Context()
        self._flow = _Flow()
        self._seen: set[str] = set()  # the names in earlier displays
        self._pending: Directive | None = None  # it speaks of the next display
        self._section = self._displays = 0
        for event in events:
            self._visit(event)

    def _visit(self, event: Event) -> None:
        match event:
            case Directive("check" | "given" | "skip"):
                self._pending = event
            case Directive():
                self._obey(event)
            case Boundary():
                self._section += event.block is Block.SECTION
                self._standing.cross(event)
            case Unreadable():
                self._unread(event.source, event.error, event.error.at or 0)
            case Inline():
                self._note_inline(event)
            case Display():
                order, self._pending = self._pending, None
                self._displays += 1
                self._display(event, order)

    def _obey(self, directive: Directive) -> None:
        if directive.word == "reset":
            self._context.forget()
            self._seen.clear()
        try:
            self._standing.obey(directive)
        except ReadError as error:
            self._unread(f"{directive.word} {directive.text}", error, directive.at)

    def _unread(self, source: str, error: ReadError, at: int, label: str = "") -> None:
        line = self.sources.place(error.at)[1] if error.at is not None else None
        elsewhere = line if line != self.sources.place(at)[1] else None
        self.entries.append(Entry(unread(source, error, elsewhere, strict=self._standing.strict), at, label))

    def _fact(self, relation: Expr, link: Link, display: int | None) -> Fact:
        source = f"({link.labels[0]})" if link.labels else f"line {self.sources.place(link.at)[1]}"
        return Fact(
            relation, frozenset(self._standing.scope.reached(relation)), source, display, self._section
        )

    def _note_inline(self, inline: Inline) -> None:
        """Relations in the prose are not judged, but they may excuse a step."""
        for chain in inline.chains:
            self.unchecked["inline"] += len(chain.links)
            for left, link in zip(chain.sides, chain.links if chain.first else [], strict=False):
                with suppress(ReadError):
                    for relation in links(read_link(self._standing.scope, left, link, strict=False)):
                        self._context.add(self._fact(relation, link, None))

    def _display(self, display: Display, order: Directive | None) -> None:
        count = sum(len(chain.links) for chain in display.chains)
        if order and order.word == "skip":
            self.unchecked["skipped"] += count
            self._flow = _Flow(stated=None)
            return
        if not count and display.plain:
            assert order
            self._unread(display.chains[0].sides[0].source if display.chains else "", _NO_RELATION, order.at)
        self.unchecked["without a relation"] += not count and bool(display.chains)
        for index, chain in enumerate(display.chains):
            flow = self._flow
            if chain.arrow:
                flow.arrow, flow.antecedent, flow.stated = chain.arrow, flow.stated or None, []
            elif chain.first and not chain.beside:
                flow.stated = flow.stated if index and not flow.arrow else []
                flow.arrow, flow.antecedent = "", []
            if chain.first:
                flow.left, flow.position = chain.first, 0
            following = next((each for each in display.chains[index + 1 :] if not each.beside), None)
            for link in chain.links:
                leads = bool(following and following.arrow) and link is chain.links[-1]
                self._link(display, order, chain, link, leads)
                flow.left, flow.position = link.right, flow.position + 1

    def _link(self, display: Display, order: Directive | None, chain: Chain, link: Link, leads: bool) -> None:
        flow, standing = self._flow, self._standing
        word, label = order.word if order else "", link.labels[0] if link.labels else ""
        strict = standing.strict or word == "check"
        left = flow.left or Side("", [], ReadError("nothing stands before this relation", link.at))
        may_define = word != "check" and not (flow.position or flow.arrow)
        let = defined_by(standing.scope, left, link, self._seen, may_define=may_define)
        try:
            entry = self._define(let, left, link, strict) if let else None
            relation = read_link(standing.scope, left, link, strict=strict)
            if entry is None:
                if display.plain:
                    standing.scope.refuse_run_together(standing.scope.reached(relation))
                setting = Setting(display, chain, flow.position, self._section, self._seen)
                entry = self._judged(relation, left, link, order, setting, strict, leads)
        except ReadError as error:
            source = f"{left.source} {link.sign} {link.right.source}"
            if let and error.cause == WORDED_CASE:
                result = Result(
                    verdict=Verdict.GIVEN, statement=source, method="a definition by cases in words"
                )
                self.entries.append(Entry(result, link.at, label))
            else:
                self._unread(source, error, link.at, label)
            flow.stated = None
            self._context.labelled |= {name: [] for name in link.labels}
            return
        self.entries.append(replace(entry, label=label))
        self._record(relation, link, chain, entry)

    def _define(self, let: Let, left: Side, link: Link, strict: bool) -> Entry | None:
        """Take the link as a definition, unless its name stands on both sides."""
        standing, scope = self._standing, self._standing.scope
        kept = let.defined in standing.lets and let.defined in scope.definitions
        if let.parameters:
            scope.functions[let.defined] = let.parameters
        try:
            relation = read_link(scope, left, link, strict=strict)
            definition = let.definition(scope)
        except ReadError:
            if not kept:
                standing.undefine(let.defined)
                standing.uncertain.add(let.defined)
            raise
        reached = scope.reached(definition.body)
        if let.defined in reached or (link.sign == "=" and not set(let.parameters) <= reached):
            return None
        shown = replace(scope.statement(relation), assumptions=(), definitions=())
        standing.define(definition)
        return Entry(described(shown, Verdict.GIVEN, method="a definition"), link.at, defines=let.defined)

    def _judged(
        self,
        relation: Expr,
        left: Side,
        link: Link,
        order: Directive | None,
        setting: Setting,
        strict: bool,
        leads: bool,
    ) -> Entry:
        flow, standing, scope = self._flow, self._standing, self._standing.scope
        chain = setting.chain
        if (
            (order and order.word == "given")
            or link.sign == ":="
            or (chain.aside and not is_restated(scope, left))
        ):
            shown = replace(scope.statement(relation), assumptions=())
            return Entry(described(shown, Verdict.GIVEN, method="a premise"), link.at)
        if flow.antecedent is None:
            raise ReadError("the relation before this arrow is missing, or was not read", link.at)
        cited = self._cited(order)
        conditions, unclear = read_conditions(scope, chain.conditions)
        hypotheses = [*conditions, *(fact.relation for fact in cited)]
        before = [fact.relation for fact in flow.antecedent]
        statement = scope.statement(relation, [*hypotheses, *before])
        converse = (
            scope.statement(conjunction(before[-1:]), [*hypotheses, *links(relation)]) if before else None
        )
        if flow.arrow == "<=" and converse:
            statement = converse
        step = Step(
            statement,
            strict=strict and (bool(cited) or bool(flow.arrow) or not leads),
            converse=converse if flow.arrow == "<=>" and not flow.position else None,
            doubt=doubt(standing, statement, self.sources, hedged=chain.hedged or unclear),
            sources=sources_of([*cited, *flow.antecedent]),
        )
        restates = is_restated(scope, left) if not flow.position and link.sign == "=" else None
        if step.strict:
            return Entry(step, link.at)
        step, redefines = bare_step(
            step, scope, self._context, setting, relation, [*hypotheses, *before], restates
        )
        if redefines and (
            let := defined_by(scope, left, replace(link, sign=":="), self._seen, may_define=True)
        ):
            self._define(let, left, link, strict)
            return Entry(step, link.at, defines=restates)
        return Entry(step, link.at, restates=restates)

    def _cited(self, order: Directive | None) -> list[Fact]:
        if not (order and order.text):
            return []
        if not (names := re.fullmatch(r"by\s+(.+)", order.text)):
            raise ReadError("write `check`, or `check by` and labels", order.at)
        cited: list[Fact] = []
        for name in re.split(r"\s*,\s*", names[1]):
            name = re.sub(r"^\((.*)\)$|^\\(?:eq)?ref\{(.*)\}$", r"\1\2", name)
            if not (facts := self._context.labelled.get(name)):
                raise ReadError(f"no earlier relation that was read has the label or tag `{name}`", order.at)
            cited += facts
        return cited

    def _record(self, relation: Expr, link: Link, chain: Chain, entry: Entry) -> None:
        flow, outcome = self._flow, entry.outcome
        self._seen |= names_in(relation)
        facts = [self._fact(each, link, self._displays) for each in links(relation)]
        if flow.stated is not None:
            flow.stated += facts
        for name in link.labels:
            earlier = [
                fact for fact in self._context.labelled.get(name, ()) if fact.display == self._displays
            ]
            self._context.labelled[name] = earlier + facts
        # A derived link may be a slip, and a slip taken as a hypothesis would hide the next one.
        premise = not (isinstance(outcome, Step) and outcome.derived) or (
            bool(flow.arrow) and not flow.position
        )
        if premise and not (entry.defines or chain.hedged):
            for fact in facts:
                self._context.add(fact)


_NO_RELATION = ReadError("there is no relation here: a step needs one of = != < <= > >=")
