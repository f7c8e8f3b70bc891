"""A paper's standing assumptions and definitions, and the part of them that one formula needs."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

from proofs_check.notation import plain
from proofs_check.reading import read_statement
from proofs_check.statement import Statement

Definitions = Mapping[str, str | Callable[[], Any]]

_NAME = re.compile(r"[^\W\d]\w*(?:\{[^}]*\})?")
_KEYWORDS = {"integer", "real", "function", "constant", "name", "diff", "exp", "log", "sqrt"}


@dataclass(frozen=True, eq=False)
class Scope:
    assume: Sequence[str]
    let: Definitions

    def read(
        self,
        formula: str,
        assume: Sequence[str] = (),
        let: Definitions | None = None,
        free: Collection[str] = (),
    ) -> Statement:
        """The formula with the definitions that it uses, and the standing assumptions that touch them.

        `let` adds to the paper's definitions or overrides them, and names in `free` stay undefined.
        """
        unused = {_names(head)[0]: (head, body) for head, body in {**self.let, **(let or {})}.items()}
        definitions: list[str] = []
        used: set[str] = set()

        def use(text: str, parameters: Collection[str] = ()) -> None:
            for name in _names(text):
                if name not in parameters:
                    used.add(name)
                    if name in unused and name not in free:
                        head, body = unused.pop(name)
                        written = body if isinstance(body, str) else _derived(body)
                        use(written, _names(head)[1:])
                        definitions.append(f"{head} = {written}")

        for text in (formula, *assume):
            use(text)
        standing: set[str] = set()
        while touching := [text for text in self.assume if text not in standing and used & set(_names(text))]:
            standing.update(touching)
            use(" ".join(touching))
        return read_statement(
            formula, [*(text for text in self.assume if text in standing), *assume], definitions
        )


def _names(text: str) -> list[str]:
    return [name for name in _NAME.findall(text) if name not in _KEYWORDS]


def _derived(source: Callable[[], Any]) -> str:
    return _written(source())


@cache
def _written(expr: Any) -> str:
    from proofs_check.reading.from_sympy import from_sympy

    return plain(from_sympy(expr))
