"""The one error of reading."""

from __future__ import annotations


class ReadError(ValueError):
    """Text that cannot be read, or that could be read in two ways."""

    def __init__(
        self, cause: str, at: int | None = None, declaration: str | None = None, about: str | None = None
    ) -> None:
        super().__init__(cause, at, declaration, about)
        self.cause = cause
        self.at = at  # the offset in the text
        self.declaration = declaration  # the assumption that would settle it
        self.about = about  # the name of which too little is known, though the formula is clear

    def __str__(self) -> str:
        return self.cause

    def within(self, text: str) -> ReadError:
        """The same error, quoting the text around its position."""
        at = min(len(text), self.at or 0)
        start, end = max(0, at - 40), at + 40
        excerpt = ("..." if start else "") + text[start:end] + ("..." if end < len(text) else "")
        return ReadError(f"position {at + 1} of `{excerpt}`: {self.cause}", at, self.declaration)
