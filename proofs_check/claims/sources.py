"""Where claims come from: the built-in papers, and the Python files that a user names."""

from __future__ import annotations

import runpy
import traceback
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Any

from proofs_check.claims.paper import Paper

BUILT_IN = ("hz", "dks", "equal", "unequal")


@dataclass(frozen=True)
class Source:
    """Names a paper to a worker, which loads it for itself."""

    id: str
    file: Path | None = None
    modified: int = 0  # so that a warm worker sees an edit

    @property
    def paper(self) -> Paper[Any]:
        if self.file:
            return _papers_in(self.file, self.modified)[self.id]
        paper: Paper[Any] = import_module(f"proofs_check.papers.{self.id}").PAPER
        return paper


def select(ids: Sequence[str], files: Iterable[str | PathLike[str]]) -> dict[Source, list[str]]:
    """The claims at or under `ids`, by paper. With no ids, all in the files, or else all built in."""
    if not all(isinstance(id, str) for id in ids):
        raise ValueError('give each id as an argument of its own, as in verify("hz.eq21", "dks")')
    own = [source for file in files for source in _sources_in(Path(file))]
    sources = {id: Source(id) for id in BUILT_IN}
    for source in own:
        if sources.setdefault(source.id, source) != source:
            raise ValueError(f"{source.file}: the paper id {source.id!r} is taken")
    wanted = [id.strip().lower() for id in ids] or [source.id for source in own] or BUILT_IN
    found: set[str] = set()
    for id in wanted:
        paper_id = id.partition(".")[0]
        if paper_id not in sources:
            raise ValueError(f"no claim {id!r}: an id starts with {', '.join(sources)}, as in hz.lemma1")
        claims = sources[paper_id].paper.claims
        if not (under := [claim for claim in claims if f"{claim}.".startswith(f"{id}.")]):
            near = get_close_matches(id, claims)
            raise ValueError(f"no claim {id!r}" + (f"; the nearest are {', '.join(near)}" if near else ""))
        found.update(under)
    touched = {id.partition(".")[0] for id in found}
    return {
        source: [id for id in source.paper.claims if id in found]
        for source in sources.values()
        if source.id in touched
    }


def _sources_in(file: Path) -> list[Source]:
    if file.suffix != ".py" or not file.is_file():
        raise ValueError(f"{file} is not a Python file of claims")
    file, modified = file.resolve(), file.stat().st_mtime_ns
    if not (papers := _papers_in(file, modified)):
        raise ValueError(f"{file} defines no Paper")
    return [Source(id, file, modified) for id in papers]


@cache
def _papers_in(file: Path, modified: int) -> dict[str, Paper[Any]]:
    try:
        names = runpy.run_path(str(file))
    except Exception as error:
        lines = [
            f":{at.lineno}" for at in traceback.extract_tb(error.__traceback__) if at.filename == str(file)
        ]
        raise ValueError(f"{file}{''.join(lines[-1:])}: {type(error).__name__}: {error}") from error
    return {paper.id: paper for paper in names.values() if isinstance(paper, Paper)}
