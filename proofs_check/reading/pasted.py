"""Unicode as it is pasted from a PDF or a web page, respelled in ASCII."""

from __future__ import annotations

import re
import unicodedata
from functools import lru_cache

_VARPHI = "\ue000"  # from the private use area
# Each character's spelling in the plain notation, and in LaTeX.
_SYMBOLS = {
    char: spellings
    for chars, spellings in {
        "−–‐‑": ("-", "-"),
        "·⋅×∙": ("*", r"\cdot "),
        "∗⋆": ("*", "*"),
        "÷∕⁄": ("/", "/"),
        "≤⩽≦": ("<=", r"\le "),
        "≥⩾≧": (">=", r"\ge "),
        "≠": ("!=", r"\ne "),
        "≡": ("=", r"\equiv "),
        "≔": (":=", ":="),
        "≈": ("≈", r"\approx "),
        "∈": (" in ", r"\in "),
        "∞": ("oo", r"\infty "),
        "′’": ("'", "'"),
        "″": ("''", "''"),
        "√": ("sqrt", r"\sqrt "),
        "∛": ("cbrt", r"\sqrt[3]"),
        "∂": ("∂", r"\partial "),
        "∑": ("∑", r"\sum "),
        "∏": ("∏", r"\prod "),
        "∫": ("∫", r"\int "),
        "→": ("→", r"\to "),
        "⇒⟹": ("⇒", r"\Rightarrow "),
        "⇔⟺": ("⇔", r"\iff "),
        "∀": ("∀", r"\forall "),
        "∣": ("|", "|"),
        "ℓ": ("ell", r"\ell "),
        "∆": ("Delta", r"\Delta "),
        _VARPHI: ("varphi", r"\varphi "),
        "ϑ": ("vartheta", r"\vartheta "),
        "ϱ": ("varrho", r"\varrho "),
        "ϖ": ("varpi", r"\varpi "),
        "ϰ": ("varkappa", r"\varkappa "),
        "ς": ("varsigma", r"\varsigma "),
        "ε": ("epsilon", r"\varepsilon "),
        "‖": ("‖", r"\|"),
        "ℝ": ("ℝ", r"\mathbb{R}"),
        "ℤ": ("ℤ", r"\mathbb{Z}"),
        "ℕ": ("ℕ", r"\mathbb{N}"),
        "𝔼": ("𝔼", r"\mathbb{E}"),
        "\u200b\u2061\u2062\ufeff\u00ad": ("", ""),
    }.items()
    for char in chars
}
_ACCENTS = {"\u0304": "bar", "\u0305": "bar", "\u0302": "hat", "\u0303": "tilde", "\u0307": "dot"}
_RAISED, _LOWERED = "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁽⁾ⁿⁱ", "₀₁₂₃₄₅₆₇₈₉₊₋ₐₑₕᵢⱼₖₗₘₙₚₛₜₓ"
_PIECE = re.compile(f"[{_RAISED}]+|[{_LOWERED}]+|.[{''.join(_ACCENTS)}]*", re.DOTALL)


def with_two_phis(text: str) -> str:
    """A pasted φ is phi, but varphi in a file that has ϕ too. No character moves."""
    return text.replace("φ", _VARPHI) if "ϕ" in text else text


def respelled(text: str, *, latex: bool) -> tuple[str, list[int]]:
    """The text in ASCII where it has such a spelling, and the offset that each character came from."""
    if text.isascii():
        return text, list(range(len(text)))
    pieces: list[str] = []
    offsets: list[int] = []
    for match in _PIECE.finditer(text):
        piece = _piece(match[0], latex)
        pair = text[max(0, match.start() - 1) : match.start() + 1]
        if not latex and pieces and piece[:1].isalpha() and pieces[-1][-1:].isalpha() and not pair.isascii():
            piece = " " + piece  # λp is a product
        pieces.append(piece)
        offsets += [match.start()] * len(piece)
    return "".join(pieces), offsets


@lru_cache(maxsize=4096)
def _piece(piece: str, latex: bool) -> str:
    if piece in _SYMBOLS:
        return _SYMBOLS[piece][latex]
    if piece[0] in _RAISED + _LOWERED:
        script = unicodedata.normalize("NFKC", piece).replace("−", "-")
        return ("^" if piece[0] in _RAISED else "_") + (f"{{{script}}}" if latex else f"({script})")
    letter, *marks = list(unicodedata.normalize("NFKD", piece))
    if not set(marks) <= set(_ACCENTS):
        return piece
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(letter, "")):
        word = greek[2].lower().replace("lamda", "lambda")
        word = word.capitalize() if greek[1] == "CAPITAL" else word
        letter = f"\\{word} " if latex else word
    for mark in marks:
        letter = f"\\{_ACCENTS[mark]}{{{letter}}}" if latex else letter + _ACCENTS[mark]
    return letter
