"""What a manuscript holds, in order, whatever its format."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property

from proofs_check.reading.errors import ReadError
from proofs_check.reading.grammar import Part, Use, uses
from proofs_check.reading.tex import Tex

_TOTAL = re.compile(r"\\[dt]?frac\{(\\mathrm\{d\}|\\text\{d\}|d)|\\int|\\dot")


@dataclass
class Side:
    """What stands between two relation signs. One that cannot be parsed spoils only its own links."""

    source: str
    parts: list[Part]
    error: ReadError | None = None

    @cached_property
    def uses(self) -> list[Use]:
        return [use for part in self.parts for use in uses(part)]

    @classmethod
    def parsed(cls, source: str, parse: Callable[[], list[Part]]) -> Side:
        try:
            return cls(source, parse())
        except ReadError as error:
            return cls(source, [], error)


@dataclass
class Link:
    sign: str  # a relation, "in", ":=", "=:", "equiv", or a LaTeX command that is none of these
    at: int
    right: Side
    labels: tuple[str, ...] = ()
    conditions: list[Side] = field(default_factory=list)  # "if x > 0", "since x > 0", "x > 0"
    cased: bool = False  # its condition comes after an "if", so it need not hold elsewhere
    hedged: bool = False  # it stands with an "or", or with a condition in words

    @property
    def label(self) -> str:
        return self.labels[0] if self.labels else ""

    @property
    def typed(self) -> str:
        return f"\\{self.sign}" if self.sign.isalpha() else self.sign


@dataclass
class Chain:
    first: Side | None  # None if it goes on from the chain before
    links: list[Link]
    arrow: str = ""  # "=>", "<=" or "<=>", from the relation before
    beside: bool = False  # on the row of the chain before, after a comma or an "and"
    aside: bool = False  # a range or a "where", which is also a condition of the chain before

    @property
    def sides(self) -> list[Side]:
        return [*([self.first] if self.first else []), *(link.right for link in self.links)]


@dataclass
class Display:
    chains: list[Chain]
    prose: str = ""  # the words that lead up to it
    cited: tuple[str, ...] = ()  # the labels that those words refer to
    plain: bool = False
    after: str = ""  # the words between its rows, and the rest of its sentence
    clauses: list[Chain] = field(default_factory=list)  # formulas in the "where ..." that follows it

    @cached_property
    def has_total(self) -> bool:
        """Whether it holds a total derivative or an integral."""
        return any(_TOTAL.search(side.source) for chain in self.chains for side in chain.sides)


@dataclass
class Inline:
    chains: list[Chain]


@dataclass
class Directive:
    word: str
    text: str
    at: int  # of the text
    expand: Callable[[list[Tex]], list[Tex]] = list

    @classmethod
    def parse(cls, line: str, at: int, expand: Callable[[list[Tex]], list[Tex]] = list) -> Directive:
        word = re.match(r"\s*([A-Za-z]*):?\s*", line)
        assert word
        return cls(
            word[1].lower(), re.split(r"(?<!\\)%", line[word.end() :])[0].rstrip(), at + word.end(), expand
        )


class Block(Enum):
    SECTION = auto()
    THEOREM = auto()
    REMARK = auto()  # or a definition or an example, which no proof belongs to
    PROOF = auto()
    END = auto()  # of one of these three


@dataclass
class Boundary:
    block: Block
    labels: list[str] = field(default_factory=list)  # a theorem's own, or those in a proof's title


@dataclass
class Unreadable:
    source: str
    error: ReadError


@dataclass
class Missing:
    """A file that the preamble loads from elsewhere, as it may from TeX's own folders."""

    name: str


Event = Display | Inline | Directive | Boundary | Unreadable | Missing
