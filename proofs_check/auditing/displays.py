"""From a display's tokens to its chains of relations."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import pairwise

from proofs_check.auditing.events import Chain, Link, Side
from proofs_check.auditing.pieces import OPERATORS, SIGNS, Piece, cut, sign_places
from proofs_check.reading.errors import ReadError
from proofs_check.reading.formulas import parse_latex
from proofs_check.reading.tex import Tex, joined, tidied

_CONDITION = re.compile(r"\(?(if|for|when|whenever|provided|given|as long as|as|at|on|in|unless|only)\b")
_JOINING = re.compile(
    r"(and|so|hence|thus|then|therefore|while|i\.e\.|s\.\s?t\.|subject to|such that)[\s\w,.:]{0,10}"
)
_ARROW_WORDS = {"iff": "<=>", "if and only if": "<=>", "implies": "=>", "which implies": "=>"}
_NUMBERING = re.compile(r"\(([A-Z]?\.?\d+(\.\d+)*[a-z']?)\)")
_RANGE = re.compile(r"([\d.]+(<|\\le ?))?\\?[A-Za-z]+(_\w|_\{\w+\})?(<|>|\\le|\\ge|\\ne|\\in)(?![a-z]).*")


@dataclass
class _Run:
    """The tokens of one chain, gathered from its pieces."""

    chain: Chain
    tokens: list[Tex] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)  # of each token

    def take(self, piece: Piece) -> None:
        self.tokens += piece.tokens
        self.rows += [piece.row] * len(piece.tokens)


def chains(display: list[Tex], *, one_number: bool = True, one_formula: bool = False) -> list[Chain]:
    """`one_number`: a label names all rows. `one_formula`: a row break never starts a new relation."""
    try:
        pieces, labels = cut(display)
    except ReadError as error:
        side = Side(joined(display).strip(), [], error)
        return [Chain(side, [Link("=", error.at or display[0].at, Side("", [], error))])]
    runs = _gather(pieces, labels, one_formula)
    shared = [label for row in labels for label in row] if one_number else []
    return [_chain(run, labels, shared) for run in runs if run.tokens]


def _gather(pieces: list[Piece], labels: list[list[str]], one_formula: bool) -> list[_Run]:
    runs, trailing, arrow = [_Run(Chain(None, []))], "", ""  # trailing: what the rest of this row is
    for index, piece in enumerate(pieces):
        run, words, text = runs[-1], piece.words.strip(" ,:").lower(), joined(piece.tokens)
        arrow = piece.arrow or _ARROW_WORDS.get(words, arrow)
        stated = not piece.starts_row and bool(sign_places(run.tokens))
        if (
            piece.starts_row
            or arrow
            or (piece.tokens and piece.tokens[0].text in SIGNS and not trailing == "condition")
        ):
            trailing = ""
        if run.tokens and not arrow and _CONDITION.match(words):
            trailing = "condition"
        elif (
            stated and words and not (arrow or trailing or _is_joining(words) or _goes_on(run, piece, False))
        ):
            trailing = "remark"
        if not piece.tokens:
            run.chain.hedged |= trailing == "condition"
        elif stated and (number := _NUMBERING.fullmatch(text)):
            labels[piece.row].append(number[1])
        elif trailing == "condition":
            run.chain.conditions.append(_side(piece.tokens))
        elif trailing or (stated and not piece.signs and _is_aside(piece)):
            run.chain.hedged |= any(token.text in SIGNS for token in piece.tokens)
        elif not run.tokens or arrow or not _goes_on(run, piece, one_formula, pieces[0].indented):
            if stated and not arrow and index + 1 < len(pieces) and _lists_values(piece, pieces[index + 1]):
                trailing, run.chain.hedged = "remark", True
                continue
            runs.append(_start(run, piece, arrow, stated and not arrow, words))
            arrow = ""
        else:
            if piece.comma and not piece.starts_row and piece.tokens[0].text not in SIGNS:
                run.take(Piece(piece.row, [Tex(",", piece.tokens[0].at)]))
            run.take(piece)
    return runs


def _is_joining(words: str) -> bool:
    return bool(_JOINING.fullmatch(words)) or words in ("or", "where", "with")


def _is_aside(piece: Piece) -> bool:
    """Whether a piece with no relation of its own is a note in brackets, such as `(x > 0)`."""
    return piece.tokens[0].text == "(" and any(
        token.text in (*SIGNS, r"\text", r"\ref") for token in piece.tokens
    )


def _lists_values(piece: Piece, following: Piece) -> bool:
    """Whether this is the start of `t = 0, 1, 2`."""
    return (
        bool(piece.signs)
        and following.comma
        and not following.starts_row
        and bool(following.tokens)
        and not following.signs
        and not following.words
    )


def _goes_on(run: _Run, piece: Piece, one_formula: bool, all_indented: bool = False) -> bool:
    """Whether the piece continues the chain before it."""
    if not piece.tokens:
        return False
    first, last = piece.tokens[0].text, run.tokens[-1].text
    if first in SIGNS or last in SIGNS or last in OPERATORS or (first in OPERATORS and first != "-"):
        return True
    if piece.words:
        return False
    if not piece.signs:
        return True
    if not sign_places(run.tokens):
        return not piece.starts_row or one_formula or (first == "-" and piece.indented)
    return first == "-" and piece.starts_row and (one_formula or (piece.indented and not all_indented))


def _start(before: _Run, piece: Piece, arrow: str, beside: bool, words: str) -> _Run:
    aside = beside and (
        words in ("where", "with") or (not words and bool(_RANGE.fullmatch(joined(piece.tokens))))
    )
    run = _Run(Chain(None, [], arrow, beside, aside, hedged=words == "or"))
    before.chain.hedged |= words == "or"
    if aside:
        before.chain.conditions.append(_side(piece.tokens))
    run.take(piece)
    return run


def _side(tokens: list[Tex]) -> Side:
    return Side.parsed(joined(tokens).strip(), lambda: parse_latex(tidied(tokens)))


def _chain(run: _Run, labels: list[list[str]], shared: list[str]) -> Chain:
    tokens, chain = run.tokens, run.chain
    places = [*sign_places(tokens), len(tokens)]
    chain.first = _side(tokens[: places[0]]) if places[0] else None
    for place, end in pairwise(places):
        # A row without a label of its own takes the next one in its chain.
        rows = (labels[row] for row in range(run.rows[place], run.rows[-1] + 1))
        names = shared or next(filter(None, rows), [])
        repeated = end == place + 1 < len(tokens) and tokens[end].text == tokens[place].text
        if not repeated:
            chain.links.append(
                Link(
                    SIGNS[tokens[place].text], tokens[place].at, _side(tokens[place + 1 : end]), tuple(names)
                )
            )
    return chain
