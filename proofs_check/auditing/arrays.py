"""The plain letters that a manuscript shows to be vectors or matrices."""

from __future__ import annotations

import re
from collections.abc import Iterator

from proofs_check.auditing.events import Chain
from proofs_check.auditing.unjudged import kind_of_object
from proofs_check.reading.grammar import children, kind, lone

_LETTER = r"(?:\\[A-Za-z]+|[A-Za-z])"
_NAMES = rf"((?:\${_LETTER}(?:, ?{_LETTER}){{0,8}}\$(?:,? and |, )?){{1,8}})"
_ARRAY = "(?:matri(?:x|ces)|vectors?|lag operator)"
_QUADRATIC_FORM = re.compile(rf"(?<![\w\\])({_LETTER})(?:'|\^T|\^\{{T\}})({_LETTER} ?)?\1(?![_^'(])")
_OF_DIMENSION = re.compile(r"\\mathbb ?\{?R\}?(_\+|_\{\++\})?\^\{?[A-Za-z]")


def called_so(noun: str, prose: str) -> Iterator[str]:
    """The letters of "the matrix A" and of "A and B are square matrices"."""
    described = (
        rf"{_NAMES} (?:is|are|be|denotes?)(?: (?!of|in\b|and)[^ .,]+){{0,4}} {noun}\b(?!(?<=function) of)"
    )
    for called in re.finditer(rf"{noun} {_NAMES}|{described}", prose):
        yield from re.findall("[A-Za-z]+", (called[1] or called[2]).replace(" and ", " "))


def arrays(chains: list[Chain], prose: str) -> Iterator[str]:
    yield from called_so(_ARRAY, prose)
    for side in (side for chain in chains for side in chain.sides):
        for use in side.uses:
            if kind(use.factor) == "marked" and str(children(use.factor)[-1]) == "⊤":
                yield use.name.variable
        for form in _QUADRATIC_FORM.finditer(side.source):
            if (form[2] or form[1]).strip("\\")[0].isupper():  # k'k may be two dates of k
                yield from (letter.strip("\\ ") for letter in form.groups() if letter)
        if "(I-" in side.source and "matri" in prose:
            yield "I"
    for chain in (chain for chain in chains if chain.first and chain.links):
        first, second = chain.sides[:2]
        if _OF_DIMENSION.match(second.source) or (
            "matrix" in second.source and kind_of_object(second) == "a matrix"
        ):
            yield from (str(name) for part in first.parts if (name := lone(part)))
