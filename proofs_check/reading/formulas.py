"""Which notation a text is in, and its parsed items."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence, Set
from dataclasses import dataclass

from proofs_check.reading.errors import ReadError
from proofs_check.reading.grammar import Part, parse
from proofs_check.reading.latex_forms import unpunctuated
from proofs_check.reading.latex_lexer import latex_tokens
from proofs_check.reading.limits import MAX_LENGTH, MAX_NESTING
from proofs_check.reading.names import BUILTINS, is_symbol
from proofs_check.reading.plain_lexer import plain_tokens
from proofs_check.reading.tex import Tex, tex_tokens
from proofs_check.reading.tidying import tidied

_DELIMITERS = frozenset({"$", r"\(", r"\)", r"\[", r"\]"})


def is_latex(text: str) -> bool:
    if re.search(r"[$\\ℝℤℕ∂∑∏∫]", text):
        return True
    # Braces in subscripts alone do not make `p_{t+1} = lambda*p_t` a product of six letters.
    rest = re.sub(r"_(\{[^{}]*\}|[A-Za-z0-9]+)", " ", text)
    words = re.findall("[A-Za-z]{2,}", rest)
    spelled_out = bool(words) and all(is_symbol(word) or word in BUILTINS for word in words)
    return bool(re.search("[{}]", rest if spelled_out else text))


def parse_latex(tokens: Sequence[Tex]) -> list[Part]:
    """The items of a tidied LaTeX formula."""
    if len(tokens) > MAX_LENGTH:
        raise ReadError(f"the formula is longer than the limit of {MAX_LENGTH} characters", tokens[0].at)
    try:
        return parse(latex_tokens(tokens))
    except RecursionError:
        raise ReadError(f"brackets nest deeper than the limit of {MAX_NESTING}", tokens[0].at) from None


@dataclass
class Notation:
    """Parses texts in either notation."""

    expand: Callable[[list[Tex]], list[Tex]] = list  # the document's macros
    letters: Set[str] = frozenset()  # the variables of the LaTeX beside them
    words: Set[str] = frozenset()  # and its longer names

    def parse(self, text: str, start: int = 0, *, latex: bool = False) -> list[Part]:
        if len(text) > MAX_LENGTH:
            raise ReadError(f"the formula is longer than the limit of {MAX_LENGTH} characters", start)
        if "ϕ" in text and "φ" in text:
            raise ReadError("ϕ and φ are both named phi: write `varphi` for one", start + text.index("φ"))
        if not (latex or is_latex(text)):
            return parse(plain_tokens(text, start, self._is_product))
        tokens = tidied(self.expand(tex_tokens(text, start)))
        return parse_latex(unpunctuated([token for token in tokens if token.text not in _DELIMITERS]))

    def _is_product(self, word: str) -> bool:
        """Beside a LaTeX formula in a, b and c, `abc` can only be their product."""
        return set(word) <= self.letters and not (is_symbol(word) or word in self.words)
