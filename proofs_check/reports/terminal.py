"""Results as text for a terminal. Everything is a `Text`, so nothing in a manuscript is read as markup."""

from __future__ import annotations

import sys
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from typing import TYPE_CHECKING

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from proofs_check.reports.evidence import erratum_text, evidence, place, settings_text, tally
from proofs_check.results import Report, Result, Verdict

if TYPE_CHECKING:
    from proofs_check.claims.outcomes import ClaimResult, Verification

_STYLES = {
    Verdict.PROVED: "green",
    Verdict.REFUTED: "bold red",
    Verdict.CHECKED: "cyan",
    Verdict.GIVEN: "dim",
}
_SHORT_LIST = 20
_WIDTH_IN_A_PIPE = 110


@contextmanager
def progress_bar(task: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on standard error. In a log, a line for each quarter of a long run stands in for it."""
    if not sys.stderr.isatty():

        def log(done: int, total: int) -> None:
            if total >= _SHORT_LIST and 4 * done // total > 4 * (done - 1) // total:
                print(f"{task}: {done}/{total}", file=sys.stderr)

        yield log
        return
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        only = bar.add_task(task, total=None)
        yield lambda done, total: bar.update(only, completed=done, total=total)


def proof(result: Result) -> str:
    return _rendered([_verdict(result) + _text(f"  {result.statement}"), *_details(evidence(result))])


def audit(report: Report[Result]) -> str:
    lines: list[Text] = []
    for result in report.results:
        lines.append(_text(f"{place(result)}: ") + _verdict(result) + _text(f"  {result.statement}"))
        if result.verdict not in (Verdict.PROVED, Verdict.GIVEN) or (
            result.verdict == Verdict.GIVEN and result.hint
        ):
            lines += _details(
                row for row in evidence(result) if row[0] not in ("given", "method", "argument", "trusts")
            )
        elif result.verdict == Verdict.PROVED and result.method.startswith("follows from"):
            lines[-1] += _text(f"  [{result.method}]", "dim")
    notes = (_text(line) for note in report.notes for line in note.splitlines())
    refuted = [place(result) for result in report.results if result.verdict == Verdict.REFUTED]
    closing = _text(tally(report), "bold") + _text(f". Refuted: {', '.join(refuted)}" if refuted else "")
    return _rendered([*lines, Text(), closing, *notes])


def verification(report: Verification, every_claim: bool) -> str:
    in_full = every_claim or len(report.results) <= _SHORT_LIST
    parts: list[RenderableType] = []
    if report.findings:
        parts.append(_text("Refuted as printed (the claim ID.corrected is the mended statement)", "bold"))
        parts += [_grid((_text(id, "red"), _text(text)) for id, text in _findings(report, in_full)), Text()]
    if in_full:
        parts += [_listing(report.results), Text()]
    papers = groupby(report.results, lambda result: (result.id.partition(".")[0], result.paper))
    parts.append(
        _grid(
            (_text(id, "bold"), _text(f"{paper}: {tally(Report(list(own)))}")) for (id, paper), own in papers
        )
    )
    if inapplicable := sum(result.vacuous and not result.surprise for result in report.results):
        parts.append(_text(f"Undecided because they do not apply at these parameters: {inapplicable}."))
    for result in report.surprises:
        parts.append(_text(f"\n{result.id} is ") + _verdict(result) + _text(f", not {result.on_record}"))
        parts += _details(row for row in evidence(result) if row[0] not in ("given", "trusts"))
    surprises = f"Surprises: {len(report.surprises)}" if report.surprises else "No surprises"
    parts.append(_text(f"\n{surprises} ({settings_text(report)}).", "bold"))
    parts.append(_text("`checked` means tested, not proved. For the evidence: proofs-check explain ID"))
    return _rendered(parts)


def _findings(report: Verification, in_full: bool) -> Iterator[tuple[str, str]]:
    """A row for each finding; or, to fit a screen, for each numbered result and for the small slips."""
    errata = {result.id: result.erratum for result in report.findings if result.erratum}
    for result in report.findings if in_full else report.headlines:
        yield result.id, erratum_text(errata[result.id])
    if not in_full and (slips := sum(erratum.minor for erratum in errata.values())):
        yield f"{slips} more", "misprints and loose phrases, which --list shows"


def explanation(report: Verification, id: str) -> str:
    parts: list[RenderableType] = []
    shown = [result for result in report.results if result.id in (id, f"{id}.corrected")]
    for result in shown:
        parts += [_text(f"{result.id}: {result.title}", "bold"), _text(result.paper, "dim")]
        parts += _details([("statement", [result.statement])])
        parts.append(
            Text("  verdict    ", "dim")
            + _verdict(result)
            + _text(f" (on record: {result.on_record})" * result.surprise)
        )
        if result.erratum:
            parts += _details([("finding", [erratum_text(result.erratum)])])
        parts += [*_details(evidence(result)), Text()]
    if under := [result for result in report.results if all(result is not one for one in shown)]:
        parts += [_text(f"Under {id}", "bold"), _listing(under)]
    return _rendered(parts)


def uncoloured(rendered: str) -> str:
    return Text.from_ansi(rendered.rstrip()).plain


def _listing(results: Sequence[ClaimResult]) -> Table:
    return _grid((_text(result.id), _verdict(result), _text(result.title)) for result in results)


def _grid(rows: Iterable[Sequence[Text]]) -> Table:
    table = Table.grid(padding=(0, 2))
    for row in rows:
        table.add_row(*row)
    for column in table.columns:
        column.no_wrap, column.overflow = column is not table.columns[-1], "fold"
    return table


def _details(rows: Iterable[tuple[str, Sequence[str]]]) -> list[Text]:
    width = max(_console().width - 13, 40)
    return [
        Text.assemble((f"  {label * (index == 0):<11}", "dim"), _text(piece))
        for label, lines in rows
        for index, piece in enumerate(piece for line in lines for piece in _wrapped(line, width))
    ]


def _wrapped(line: str, width: int) -> list[str]:
    # No break parts a name from its value. `_text` turns these back into plain spaces.
    glued = line.replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")
    return textwrap.wrap(glued, width, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False)


def _verdict(result: Result) -> Text:
    return Text.assemble((result.verdict.value, _STYLES.get(result.verdict, "yellow")))


def _text(text: str, style: str = "") -> Text:
    # A manuscript's control characters must not reach the terminal.
    return Text.assemble(("".join(c if c.isprintable() or c == "\n" else " " for c in text), style))


def _console() -> Console:
    return Console(width=None if sys.stdout.isatty() else _WIDTH_IN_A_PIPE, force_jupyter=False)


def _rendered(parts: Iterable[RenderableType]) -> str:
    console = _console()
    with console.capture() as capture:
        for part in parts:
            # In a pipe a result stays on one line, for grep.
            console.print(part, soft_wrap=isinstance(part, Text) and not sys.stdout.isatty())
    return "".join(f"{line.rstrip()}\n" for line in capture.get().rstrip().splitlines())
