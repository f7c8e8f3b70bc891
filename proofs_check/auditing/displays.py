"""From a display's tokens to its chains of relations."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from itertools import pairwise

from proofs_check.auditing.events import Chain, Link, Side
from proofs_check.auditing.pieces import Piece, cut
from proofs_check.auditing.signs import OPERATORS, SIGNS, sign_places
from proofs_check.reading.errors import ReadError
from proofs_check.reading.formulas import parse_latex
from proofs_check.reading.tex import Tex, joined, outermost
from proofs_check.reading.tidying import tidied

_CONDITION = re.compile(
    r"\(?(if|for|when|whenever|provided|as long as|unless|only|otherwise|with prob\w*|w\.p)\b"
)
_JOINING = re.compile(
    r"(and|so|hence|thus|then|therefore|while|i\.e\.|s\.\s?t\.?"
    r"|subject to|such that|that is|(which |this )?(gives|yields|means|equals)|giving|yielding"
    r"|we (have|get|obtain))[\s\w,.:]{0,10}|(or,? )?equivalently|or|where|with"
)
_ARROW_WORDS = {"iff": "<=>", "if and only if": "<=>", "implies": "=>", "which implies": "=>"}
_NUMBERING = re.compile(r"\(([A-Z]?\.?\d+(?:\.\d+)*[a-z']?|[ivx]+|[A-Z]{2,5}|\*+|\\dagger)\)")
# Such as a multiplier.
_TAG = re.compile(r"[(\[]([A-Z]{2,5}|\\[A-Za-z]+|[A-Za-z]|\d+)(_\w|_\{[^{}]*\})?[)\]]")
_RANGE = re.compile(r"([\d.]+(<|\\le ?))?\\?[A-Za-z]+(_\w|_\{\w+\})?(<|>|\\le|\\ge|\\ne|\\in)(?![a-z]).*")
_LONGEST_CHOICE = 200  # tokens under a max


def chains(display: list[Tex], *, one_number: bool = True, one_formula: bool = False) -> list[Chain]:
    """`one_number`: a label names all rows. `one_formula`: a row break never starts a new relation."""
    try:
        pieces, labels = cut(display)
    except ReadError as error:
        side = Side(joined(display).strip(), [], error)
        return [Chain(side, [Link("=", error.at or display[0].at, Side("", [], error))])]
    runs = _Gathering(pieces, labels, one_formula).runs
    shared = [label for row in labels for label in row] if one_number else []
    return [run.finished(labels, shared) for run in runs if run.tokens]


@dataclass
class _Run:
    """The tokens of one chain, gathered from its pieces."""

    chain: Chain
    column: int = 0
    tokens: list[Tex] = field(default_factory=list)
    rows: list[int] = field(default_factory=list)  # of each token
    conditions: list[tuple[int | None, Side]] = field(default_factory=list)  # of one row, or of all
    cased: bool = False
    hedged: bool = False
    states: bool = False  # it has a relation
    signed_row: int = 0  # the row of its first

    @property
    def open_sign(self) -> str:
        """The sign that it ends with, if one waits for its operand. The star of `k^*` does not."""
        before, last = ["", "", *(token.text for token in self.tokens[-2:])][-2:]
        return last if last in (*SIGNS, *OPERATORS) and before not in ("^", "_") else ""

    def take(self, piece: Piece) -> None:
        self.tokens += piece.tokens
        self.rows += [piece.row] * len(piece.tokens)
        self.signed_row = self.signed_row if self.states else piece.row
        self.states |= bool(piece.signs)

    def finished(self, labels: list[list[str]], shared: list[str]) -> Chain:
        tokens, chain = self.tokens, self.chain
        places = [*sign_places(tokens), len(tokens)]
        chain.first = _side(tokens[: places[0]]) if places[0] else None
        for place, end in pairwise(places):
            sign, at = tokens[place]
            between = [token.text for token in tokens[place + 1 : end]]
            if between in ([], [r"\dots"]) and end < len(tokens) and tokens[end].text == sign:
                continue  # the sign is repeated after a row break, or around an ellipsis
            first, last = self.rows[place], self.rows[end - 1]
            # A row without a label of its own takes the next one in its chain.
            names = shared or next(filter(None, labels[first : self.rows[-1] + 1]), [])
            conditions = [side for row, side in self.conditions if row is None or first <= row <= last]
            right = _side(tokens[place + 1 : end])
            chain.links.append(
                Link(SIGNS[sign], at, right, tuple(names), conditions, self.cased, self.hedged)
            )
        return chain


class _Gathering:
    """Sorts each piece into the chain before it, a new chain, a condition or a remark."""

    def __init__(self, pieces: list[Piece], labels: list[list[str]], one_formula: bool) -> None:
        self.runs = [_Run(Chain(None, []))]
        self._labels = labels
        self._one_formula = one_formula
        self._margin = pieces[0].indent if pieces else 0
        self._arrow = ""  # waiting for its relation
        self._trailing = ""  # what the rest of the row is: a "condition", a "remark", or more formula
        for piece, following in zip(pieces, [*pieces[1:], None], strict=False):
            self._sort(piece, following)

    def _sort(self, piece: Piece, following: Piece | None) -> None:
        if piece.signs[:1] == [0] and not piece.words:
            self._resume(piece)
        run, words = self.runs[-1], piece.words.strip(" ,:").lower()
        beside = run.states and not piece.starts_row
        is_extra = beside and not run.open_sign
        self._arrow = piece.arrow or _ARROW_WORDS.get(words, self._arrow)
        self._trailing = "" if self._arrow else self._trail(piece, words, beside)
        if not piece.tokens:
            run.hedged |= bool(_CONDITION.match(words)) and not self._arrow
        elif self._trailing == "condition":
            run.conditions.append((None, _side(piece.tokens)))
            run.cased |= bool(piece.signs) and words != "for all"
            run.hedged |= not (piece.signs or words.startswith("for"))
        elif is_extra and not words and (number := _NUMBERING.fullmatch(joined(piece.tokens))):
            self._labels[piece.row].append(number[1])
        elif _TAG.fullmatch(joined(piece.tokens)) and (is_extra or _is_tagged(piece, following)):
            if following and piece.starts_row:
                following.starts_row = following.comma = True
        elif self._trailing or (is_extra and _is_bracketed_note(piece)):
            if any(token.text in SIGNS for token in piece.tokens):
                run.conditions.append((piece.row, _side(_unbracketed(piece.tokens))))
        elif (
            run.tokens
            and not self._arrow
            and self._goes_on(piece)
            and not _heads_chain(run, piece, following)
        ):
            self._extend(piece)
        elif beside and not self._arrow and following and _lists_values(piece, following):
            self._trailing = "remark"
            run.conditions.append((None, _side([*piece.tokens, Tex(r"\dots", piece.tokens[0].at)])))
        else:
            self._start(piece, words, beside and not self._arrow)

    def _resume(self, piece: Piece) -> None:
        """A sign at the start of a cell goes on from the chain above it, whatever stands beside that."""
        for index in reversed(range(len(self.runs))):
            run = self.runs[index]
            if run.column == piece.column and not run.chain.aside:
                if run.rows and run.rows[-1] < piece.row:
                    self.runs.append(self.runs.pop(index))
                return

    def _trail(self, piece: Piece, words: str, beside: bool) -> str:
        if self.runs[-1].tokens and _CONDITION.match(words):
            return "condition"
        if piece.starts_row or (piece.signs[:1] == [0] and self._trailing == "remark"):
            return ""
        is_claim = words == "and" and piece.signs and not _RANGE.fullmatch(joined(piece.tokens))
        if is_claim and self._trailing == "condition" and not self.runs[-1].cased:
            return ""  # "for all t" has ended
        is_remark = beside and words and not (_JOINING.fullmatch(words.lstrip("( ")) or self._goes_on(piece))
        return self._trailing or ("remark" if is_remark else "")

    def _goes_on(self, piece: Piece) -> bool:
        """Whether the piece continues the chain before it."""
        run = self.runs[-1]
        if not piece.tokens:
            return False
        first = piece.tokens[0].text
        if first in SIGNS or run.open_sign or (first in OPERATORS and first != "-"):
            return True
        if first.isdigit() and piece.comma and not (piece.words or piece.starts_row or piece.signs):
            return True  # a list, or a decimal comma: either is left unread
        if piece.words or (piece.comma and (run.states or piece.starts_row)):
            return False
        broken = self._one_formula or piece.indent > (self._margin if piece.signs else 0)
        if not piece.starts_row:
            return not (run.states and piece.signs)
        if not piece.signs:
            return broken or first in "-([" or not run.states
        return (broken and first == "-") or (not run.states and (broken or first == "-"))

    def _extend(self, piece: Piece) -> None:
        run, first = self.runs[-1], piece.tokens[0]
        joins = run.open_sign or first.text in (*SIGNS, *OPERATORS)
        if first.text == run.open_sign == r"\cdot":
            del run.tokens[-1], run.rows[-1]  # the sign is repeated after a row break
        doubled = first.text == run.open_sign == "-"
        if doubled or not (joins or piece.starts_row or _awaits_objective(run.tokens)):
            run.take(Piece(piece.row, [Tex("," if piece.comma else r"\gap", first.at)]))
        run.take(piece)

    def _start(self, piece: Piece, words: str, beside: bool) -> None:
        before = self.runs[-1]
        is_range = not words and bool(_RANGE.fullmatch(joined(piece.tokens)))
        explains = beside and (words in ("where", "with") or is_range)
        aside = bool(piece.signs) and (explains or bool(re.match(r"s\.\s?t\b|subject to", words)))
        if aside:
            before.conditions.append((None, _side(piece.tokens)))
        before.hedged |= words == "or" or (beside and piece.comma and not piece.signs)
        self.runs.append(
            _Run(
                Chain(None, [], self._arrow, beside, aside),
                piece.column,
                hedged=words == "or" or piece.hedged,
            )
        )
        self.runs[-1].take(piece)
        self._arrow = ""


def _heads_chain(run: _Run, piece: Piece, following: Piece | None) -> bool:
    """Whether the piece is a first side on a row of its own, as the chain before it had."""
    if (
        run.open_sign
        or not (run.states and piece.starts_row)
        or piece.signs
        or piece.tokens[0].text in OPERATORS
    ):
        return False
    signed_below = following is not None and following.starts_row and following.signs[:1] == [0]
    return signed_below and run.rows[0] < run.signed_row


def _awaits_objective(tokens: list[Tex]) -> bool:
    """Whether they end with a max or the like, and what stands under it."""
    tail = tokens[-_LONGEST_CHOICE:]
    scripts = [index for index in outermost(tail, brackets=False) if tail[index].text == "_"]
    is_last = scripts and len(list(outermost(tail[scripts[-1] :], brackets=False))) <= 2
    return bool(re.search(r"(max|min|sup|inf)\}*$", joined(tail[: scripts[-1]] if is_last else tail)))


def _is_bracketed_note(piece: Piece) -> bool:
    """Whether the piece is a note such as `(x > 0)`, and no factor."""
    marks = (*SIGNS, r"\text", r"\ref", r"\eqref")
    opens = piece.tokens[0].text in ("(", "[", r"\eqref")
    unbraced = (piece.tokens[index].text for index in outermost(piece.tokens, brackets=False))
    return opens and not piece.signs and any(text in marks for text in unbraced)


def _is_tagged(piece: Piece, following: Piece | None) -> bool:
    """Whether a whole relation follows the piece that starts its row."""
    if not (piece.starts_row and following and following.signs) or following.starts_row:
        return False
    return following.signs[0] > 0 and following.tokens[0].text not in OPERATORS


def _unbracketed(tokens: list[Tex]) -> list[Tex]:
    inside = (
        tokens[1:-1]
        if (tokens[0].text, tokens[-1].text) == ("(", ")") and not sign_places(tokens)
        else tokens
    )
    return [] if inside[0].text in SIGNS else inside


def _lists_values(piece: Piece, following: Piece) -> bool:
    """Whether this is the start of `t = 0, 1, 2`."""
    listed = following.comma and not (following.starts_row or following.words or following.signs)
    return bool(piece.signs) and listed and bool(following.tokens)


def _side(tokens: list[Tex]) -> Side:
    return Side.parsed(joined(tokens).strip(), lambda: parse_latex(tidied(tokens)))
