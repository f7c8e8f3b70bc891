"""The plain notation's tokens."""

from __future__ import annotations

import re
from collections.abc import Callable

from lark import Token

from proofs_check.reading.errors import ReadError
from proofs_check.reading.names import BUILTINS, Name, is_symbol
from proofs_check.reading.pasted import respelled

_BRACKETED = r"\((?:[^()]|\([^()]*\))*\)|\{[^{}]*\}"
_TOKEN = re.compile(
    rf"""\s+
    | (?P<NUMBER>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)
    | (?P<NAME>(?P<stem>[A-Za-z][A-Za-z0-9]*) (?P<early>'*)
        (?:_(?P<subscript>[A-Za-z0-9]+(?:_[A-Za-z0-9]+)*|{_BRACKETED}))?
        (?:__(?P<label>[A-Za-z0-9]+|{_BRACKETED}))?
        (?P<stars>\^\*+)? (?P<late>'*) (?=(?:\^(?P<power>[A-Za-z0-9]+))?))
    | (?P<RELATION><=|>=|!=|==|:=|[<>=])
    | (?P<_CARET>\^|\*\*) | (?P<TIMES>[*/]) | (?P<SIDE>[+-](?=\s*\))) | (?P<SIGN>[+-])
    | (?P<OPEN>[(\[]) | (?P<CLOSE>[)\]]) | (?P<_COMMA>,) | (?P<_BANG>!)
    | (?P<other>.)""",
    re.VERBOSE | re.DOTALL,
)
_WORDS = {"and": "_AND", "in": "RELATION", "oo": "CONSTANT"} | dict.fromkeys(BUILTINS, "BUILTIN")
_OPERAND_ENDS = frozenset({"NUMBER", "NAME", "CONSTANT", "CLOSE", "_BANG"})


def plain_tokens(text: str, start: int = 0, is_product: Callable[[str], bool] | None = None) -> list[Token]:
    """`is_product` tells the words that are letters side by side."""
    text, offsets = respelled(text, latex=False)
    tokens: list[Token] = []
    for match in _TOKEN.finditer(text):
        kind, word, at = match.lastgroup, match[0], start + offsets[match.start()]
        if kind is None:
            continue
        if kind == "other":
            advice = ": write abs(x)" if word == "|" else ""
            raise ReadError(f"`{word}` has no meaning in the plain notation{advice}", at)
        kind = _WORDS.get(word, kind)
        if kind == "NAME" and is_product and is_product(word):
            tokens += [Token(kind, Name(letter), at) for letter in word]
            continue
        before = tokens[-1].type if tokens else ""
        if before in _OPERAND_ENDS and (
            kind == "NUMBER" or (kind == "NAME" and not is_symbol(match["stem"]))
        ):
            raise ReadError(f"an operator is missing before `{word}`", at)
        if kind == "NAME" and before == "_CARET" and text.startswith("(", match.end()):
            raise ReadError("put the whole exponent in brackets", at)
        value = _name(match) if kind == "NAME" else "=" if word in ("==", ":=") else word
        tokens.append(Token(kind, value, at))
    return tokens


def _name(match: re.Match[str]) -> Name:
    stem = match["stem"].replace("varepsilon", "epsilon") + "star" * (match["stars"] or "").count("*")
    subscript, label = (_script(match[group] or "") for group in ("subscript", "label"))
    return Name(stem, subscript, label, len(match["early"] + match["late"]), power=match["power"] or "")


def _script(text: str) -> str:
    return "".join(text[1:-1].split()) if text.startswith(("(", "{")) else text
