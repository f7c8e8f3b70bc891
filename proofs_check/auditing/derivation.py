"""A plain derivation file: one directive to a line, and chains that run on over lines."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial
from itertools import pairwise

from proofs_check.auditing.displays import chains
from proofs_check.auditing.events import Chain, Directive, Display, Event, Link, Side
from proofs_check.auditing.sources import Sources
from proofs_check.reading.formulas import Notation, is_latex
from proofs_check.reading.pasted import respelled
from proofs_check.reading.tex import tex_tokens

_MARK = re.compile(
    r"[(\[]|[)\]]|(?P<arrow><=>|=>|⇒|⇔)|(?P<sign><=|>=|!=|==|:=|[<>=]|\bin\b)|(?P<comma>,|\band\b)"
)
_GOES_ON = re.compile(r"\s*\$?\s*([<>=≤≥≠⩽⩾⇒⇔]|!=|\\(le|ge|ne|iff|Rightarrow|implies))")
# A line with the lines under it that start with an operator, and so finish its last side.
_LINE = re.compile(r"[^\s].*(\n[ \t]*[-+*/−·].*)*")


def derivation_events(sources: Sources) -> list[Event]:
    text, start = sources.read(sources.main)
    text = re.sub("#.*", lambda comment: " " * len(comment[0]), text)
    events: list[Event] = []
    for line in _LINE.finditer(text):
        at, directive = start + line.start(), Directive.parse(line[0], start + line.start())
        if _GOES_ON.match(line[0]) and events and isinstance(display := events[-1], Display):
            display.chains += _chains(line[0], at)
        elif directive.word in ("check", "given", "skip") and directive.text:
            events.append(Directive(directive.word, "", at))
            events.append(Display(_chains(directive.text, directive.at), plain=True))
        else:
            events.append(directive)
    words = {event.word for event in events if isinstance(event, Directive)}
    if words and words.isdisjoint(("assume", "let", "check", "given")):
        raise ValueError(
            f"{sources.main}: no line starts with `assume`, `let` or `check`; "
            "a LaTeX or Markdown manuscript needs the ending .tex or .md"
        )
    return events


def _chains(text: str, start: int) -> list[Chain]:
    if is_latex(text):
        return chains([token for token in tex_tokens(text, start) if token.text != "$"])
    text, offsets = respelled(text, latex=False)
    found = [Chain(None, [])]
    for before, after in pairwise([None, *_outer_marks(text), None]):
        begin = before.end() if before else 0
        source, at = (
            text[begin : after.start() if after else None],
            start + offsets[before.start() if before else 0],
        )
        side = Side.parsed(source.strip(), partial(Notation().parse, source, at))
        if before and before["sign"]:
            found[-1].links.append(Link("=" if before[0] == "==" else before[0], at, side))
        elif before:
            arrow = {"⇒": "=>", "⇔": "<=>"}.get(before[0], before["arrow"] or "")
            found.append(Chain(side, [], arrow, beside=not arrow))
        elif side.source:
            found[0].first = side
    return [chain for chain in found if chain.sides]


def _outer_marks(text: str) -> Iterator[re.Match[str]]:
    depth = 0
    balanced = sum(map(text.count, "([")) == sum(map(text.count, ")]"))
    for mark in _MARK.finditer(text):
        if not mark.lastgroup:
            depth += 1 if mark[0] in "([" else -1
        elif not depth or not (balanced or mark["comma"]):
            yield mark
