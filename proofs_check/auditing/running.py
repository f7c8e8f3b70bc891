"""Read the manuscripts, judge their steps in worker processes, and report."""

from __future__ import annotations

import gc
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from proofs_check import worker
from proofs_check.auditing.derivation import derivation_events
from proofs_check.auditing.judging import Step, judge
from proofs_check.auditing.latex import latex_events
from proofs_check.auditing.macros import RunawayError
from proofs_check.auditing.markdown import markdown_events
from proofs_check.auditing.notes import notes
from proofs_check.auditing.sources import Sources
from proofs_check.auditing.walk import Walk
from proofs_check.results import Report, Result

_FORMATS = {
    **dict.fromkeys((".tex", ".ltx", ".latex"), (latex_events, "%@ {}")),
    **dict.fromkeys((".md", ".markdown", ".qmd", ".rmd"), (markdown_events, "<!--@ {} -->")),
}


def audit(
    *paths: str | os.PathLike[str], timeout: float = 5, progress: worker.Progress | None = None
) -> Report[Result]:
    """A result for every displayed relation of each manuscript, with `timeout` seconds for each.

    A file that cannot be read at all raises a ValueError. `progress` is called with (done, total).
    """
    if not paths:
        raise ValueError("name at least one file to audit")
    walks = [read(Path(path)) for path in paths]
    outcomes = (entry.outcome for walk in walks for entry in walk.entries)
    steps = list(dict.fromkeys(outcome for outcome in outcomes if isinstance(outcome, Step)))
    values = worker.run([partial(judge, step) for step in steps], timeout, progress)
    judged = {
        step: step.unsettled(value.reason) if isinstance(value, worker.Stopped) else value
        for step, value in zip(steps, values, strict=True)
    }
    results = [result for walk in walks for result in _results(walk, judged)]
    return Report(results, tuple(notes(results, walks)), {"timeout": timeout})


def read(path: Path) -> Walk:
    sources = Sources(path)
    events, comment = _FORMATS.get(path.suffix.lower(), (derivation_events, "{}"))
    try:
        with _without_collection():
            return Walk(sources, events(sources), comment)
    except RunawayError as error:
        raise ValueError(f"{sources.where(error.at)}: {error}") from None
    except RecursionError:
        raise ValueError(f"{path}: its macros or definitions nest too deeply to be read") from None


@contextmanager
def _without_collection() -> Iterator[None]:
    """Reading keeps nearly all that it makes, and looking for cycles in that takes a third of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _results(walk: Walk, judged: dict[Step, Result]) -> Iterator[Result]:
    for entry in walk.entries:
        file, line = walk.sources.place(entry.at)
        result = judged[entry.outcome] if isinstance(entry.outcome, Step) else entry.outcome
        yield replace(result, id=entry.label, file=file, line=line)
