"""Verdicts, and the results that `prove`, `audit` and `verify` return."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import Generic, NoReturn, TypeVar


class Verdict(StrEnum):
    PROVED = auto()
    REFUTED = auto()
    CHECKED = auto()
    UNDECIDED = auto()
    UNREAD = auto()
    GIVEN = auto()


@dataclass(frozen=True, kw_only=True)
class Result:
    """The verdict on one statement, with the evidence for it."""

    verdict: Verdict
    statement: str  # how it was read, in plain notation
    latex: str = ""  # the same, for typesetting; never the user's own text
    assumptions: tuple[str, ...] = ()  # with the declarations and definitions that it uses
    method: str = ""  # a few words: how it was decided, or why it was not
    argument: tuple[str, ...] = ()  # lines to follow on paper; if undecided, what was left open
    trusts: tuple[str, ...] = ()  # the libraries and named rules that the verdict rests on
    counterexample: Mapping[str, str] | None = None
    sides: tuple[str, str] | None = None  # left and right at the counterexample
    hint: str | None = None  # a repair, or the directive that would settle it
    needs: tuple[str, ...] = ()  # assumptions under which it is proved, as one would type them
    vacuous: bool = False  # no point meets the assumptions
    id: str = ""  # a claim's id, or an equation's label
    file: str | None = None
    line: int | None = None

    def __bool__(self) -> NoReturn:
        raise TypeError('a result is neither true nor false: compare result.verdict with "proved"')

    def __str__(self) -> str:
        from proofs_check.reports.terminal import proof, uncoloured

        return uncoloured(proof(self))

    def _repr_html_(self) -> str:
        return Report([self])._repr_html_()


R = TypeVar("R", bound=Result, covariant=True)


@dataclass(frozen=True, repr=False)
class Report(Generic[R]):
    """The results of one run, in order."""

    results: Sequence[R]
    notes: tuple[str, ...] = ()  # what was not checked, and what would settle more
    settings: Mapping[str, object] = field(default_factory=dict)  # what reproduces the run

    @property
    def summary(self) -> dict[str, int]:
        counts = Counter(result.verdict for result in self.results)
        return {verdict.value: counts[verdict] for verdict in Verdict if counts[verdict]}

    @property
    def exit_status(self) -> int:
        """0 if all is proved or given, with at least one proof; 1 if a step is refuted; else 3."""
        verdicts = {result.verdict for result in self.results}
        if Verdict.REFUTED in verdicts:
            return 1
        return 0 if verdicts - {Verdict.GIVEN} == {Verdict.PROVED} else 3

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.summary}>"

    def __str__(self) -> str:
        from proofs_check.reports.terminal import audit, uncoloured

        return uncoloured(audit(self))

    def _repr_html_(self) -> str:
        from proofs_check.reports.typesetting import notebook_table

        return notebook_table(self)
