"""TeX's own tokens, and its groups."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from proofs_check.reading.errors import ReadError
from proofs_check.reading.limits import MAX_NESTING
from proofs_check.reading.pasted import respelled


class Tex(NamedTuple):
    """A command, a character, or a run of white space as one blank."""

    text: str
    at: int


def commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


TEXT = commands("text textrm textit textnormal textup textsf texttt textsc textbf mbox hbox emph")
OPENING = frozenset({"{", r"\begin", "(", "[", r"\{", r"\lvert"})
CLOSING = frozenset({"}", r"\end", ")", "]", r"\}", r"\rvert"})
_SPACE = re.compile(r"\s")
_TOKEN = re.compile(r" +|(\\[A-Za-z@]+|\\.|.)")


def tex_tokens(text: str, start: int = 0) -> list[Tex]:
    text, offsets = respelled(text, latex=True)
    spaced = _SPACE.sub(" ", text)  # as long as the text, so that no token moves
    return [Tex(match[1] or " ", start + offsets[match.start()]) for match in _TOKEN.finditer(spaced)]


def tokens_at(text: str, at: int) -> list[Tex]:
    """Tokens that the manuscript does not hold, all placed where they are put in."""
    return [Tex(token.text, at) for token in tex_tokens(text)]


def joined(tokens: Iterable[Tex]) -> str:
    """The tokens as source text."""
    return re.sub("\0(?![A-Za-z])", "", "".join(_ended(token.text) for token in tokens)).replace("\0", " ")


def _ended(text: str) -> str:
    return text + "\0" if len(text) > 1 and text[-1].isalpha() else text


def outermost(tokens: Sequence[Tex], *, brackets: bool = True) -> Iterator[int]:
    """The positions of the tokens that stand in no group or environment, nor in a bracket."""
    opening, closing = (OPENING, CLOSING) if brackets else (("{", r"\begin"), ("}", r"\end"))
    depth = 0
    for index, token in enumerate(tokens):
        if token.text in opening:
            depth += 1
        elif token.text in closing:
            depth = max(0, depth - 1)
        elif not depth:
            yield index


def split(tokens: Sequence[Tex], *separators: str, brackets: bool = True) -> list[list[Tex]]:
    cuts = [index for index in outermost(tokens, brackets=brackets) if tokens[index].text in separators]
    return [
        list(tokens[start + 1 : end]) for start, end in zip([-1, *cuts], [*cuts, len(tokens)], strict=True)
    ]


class Stream:
    """Tokens to be taken from the front, as TeX takes them."""

    def __init__(self, tokens: Iterable[Tex]) -> None:
        self.rest = deque(tokens)
        self.at = self.rest[0].at if self.rest else 0
        self.retries = 0  # how often an unclosed group may be put back

    def __iter__(self) -> Iterator[Tex]:
        while self.rest:
            yield self.take()

    def peek(self) -> str:
        """The text of the next token that is not blank."""
        return next((token.text for token in self.rest if token.text != " "), "")

    def take(self) -> Tex:
        if not self.rest:
            raise ReadError("the formula ends too soon", self.at)
        self.at = self.rest[0].at
        return self.rest.popleft()

    def accept(self, *texts: str) -> bool:
        """Take the next token that is not blank, if it is one of these."""
        if found := self.peek() in texts:
            while self.take().text == " ":
                pass
        return found

    def push(self, tokens: Sequence[Tex]) -> None:
        self.rest.extendleft(reversed(tokens))

    def until(self, closing: str, opening: str = "") -> list[Tex]:
        """Take what stands before the matching `closing`, and drop that."""
        start, depth, inside = self.at, 0, list[Tex]()
        for token in self:
            if token.text == closing and not depth:
                return inside
            depth += (token.text in ("{", opening)) - (token.text in ("}", closing if opening else "}"))
            inside.append(token)
            if depth > 2 * MAX_NESTING:  # or each of the groups would be gone through again
                raise ReadError(f"braces nest deeper than the limit of {MAX_NESTING}", start)
        if closing == "}" and self.retries:  # so that what follows is still read
            self.retries -= 1
            self.push(inside)
        raise ReadError(f"`{closing}` is missing", start)

    def argument(self) -> list[Tex]:
        """A group's contents, or else one token."""
        while (token := self.take()).text == " ":
            pass
        return self.until("}") if token.text == "{" else [token]

    def word(self) -> str:
        """An argument as text."""
        return joined(self.argument()).strip()

    def optional(self) -> list[Tex] | None:
        return self.until("]") if self.accept("[") else None


def braced(tokens: Sequence[Tex], at: int) -> list[Tex]:
    return [Tex("{", at), *tokens, Tex("}", at)]
