"""Cut a display at its row ends, wide gaps, commas, arrows and words."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from proofs_check.auditing.layouts import unwrapped, with_whole_signs
from proofs_check.auditing.signs import ARROWS, GAPS, OPERATORS, SIGNS, outer_places, sign_places
from proofs_check.auditing.spacing import with_gaps
from proofs_check.reading.latex_names import UPRIGHT
from proofs_check.reading.tex import (
    CLOSING,
    OPENING,
    Stream,
    Tex,
    braced,
    joined,
    outermost,
)
from proofs_check.reading.tidying import tidied
from proofs_check.spelling import GREEK

_SPOKEN = {r"\forall": " for all", r"\because": " since"}
_OPERAND = re.compile(
    rf"[A-Za-z(\[]|\\(frac|sqrt|ln|log|exp|sum|int|bar|hat|tilde|{'|'.join(sorted(GREEK))})"
)
_OPERATOR_WORDS = re.compile("E|Var|Cov|Pr|d|ln|log|exp|max|min|p?lim|det|tr|trace|rank|sign|sgn")
_LONGEST_ROW = 600  # tokens
_LITTLE_WORDS = re.compile(
    r"(?i)(and|or|if|iff|for|when|where|with|so|then|thus|hence|therefore|by|as|since|at|on|in|using|from)\b"
    r"|s\.t\.?|subject to|otherwise"
)


@dataclass
class Piece:
    """A run of mathematics, and what stands between it and the run before."""

    row: int
    tokens: list[Tex] = field(default_factory=list)
    starts_row: bool = False
    indent: int = 0  # how many & and gaps its row starts with
    column: int = 0  # each pair of & starts one
    comma: bool = False
    arrow: str = ""
    words: str = ""
    hedged: bool = False  # it follows "there is", or a colon

    @cached_property
    def signs(self) -> list[int]:
        return sign_places(self.tokens)


def cut(display: list[Tex]) -> tuple[list[Piece], list[list[str]]]:
    """The display's pieces, and the labels of each row."""
    tokens = with_whole_signs(unwrapped(tidied(with_gaps(display), keep=GAPS | {"&", r"\label", r"\tag"})))
    outer, unbraced = set(outer_places(tokens)), set(outermost(tokens, brackets=False))
    pieces, labels, columns = [Piece(0, starts_row=True)], [list[str]()], 0

    def gap() -> Piece:
        if pieces[-1].tokens:
            pieces.append(Piece(len(labels) - 1))
        return pieces[-1]

    stream = Stream(tokens)
    for token in stream:
        text, index = token.text, len(tokens) - len(stream.rest) - 1
        if text in (r"\label", r"\tag"):
            name = joined(stream.argument()).replace("$", "").strip()
            labels[-1].insert(0 if text == r"\label" else len(labels[-1]), name)
        elif text == r"\eqno":
            labels[-1].append(joined(stream).strip("()"))
        elif text == r"\\" and index in unbraced:
            labels.append([])
            columns = 0
            if index in outer:
                comma = pieces[-1].comma and not pieces[-1].tokens
                pieces.append(Piece(len(labels) - 1, starts_row=True, comma=comma))
        elif text in ("&", *GAPS) and index in unbraced:
            columns += text == "&"
            pieces[-1].indent += not pieces[-1].tokens
            if index in outer and (text != "&" or columns % 2 == 0 or _ends_cell(pieces[-1], stream.peek())):
                gap().column = columns // 2
        elif index not in outer or (text == "," and _separates_thousands(tokens[index - 1 : index + 4])):
            pieces[-1].tokens.append(token)
        elif text == "." and pieces[-1].tokens and _OPERAND.fullmatch(stream.peek()):
            pieces[-1].tokens.append(Tex(r"\cdot", token.at))
        elif text in ",;" or (text == "." and not stream.peek().isdigit()):
            gap().comma = True
        elif text in ARROWS:
            gap().arrow = ARROWS[text]
        elif text in _SPOKEN:
            gap().words += _SPOKEN[text]
        elif text == r"\exists":
            gap().hedged = True
        elif text == ":" and _parts_at_colon(pieces[-1], stream):
            gap()
            if len(pieces) > 1 and not pieces[-2].signs:
                pieces[-2].tokens, pieces[-2].words = [], pieces[-2].words or "tag"  # as in "c_t: ..."
                pieces[-1].starts_row = pieces[-2].starts_row
            pieces[-1].comma, pieces[-1].hedged = True, len(pieces) > 1 and bool(pieces[-2].signs)
        elif text == r"\to" and _leads_to_relation(pieces[-1], stream):
            gap().comma = True
        elif text in UPRIGHT and (before := tokens[index - 1].text if index else "") not in ("_", "^"):
            inside = stream.argument()
            words = joined(inside).replace("\\ ", " ").replace("~", " ")
            if words.strip() in _SPOKEN:
                gap().words += _SPOKEN[words.strip()]
            elif _is_remark(text, words, before if pieces[-1].tokens else "", stream.peek()):
                gap().words += " " + words.strip()
            else:
                pieces[-1].tokens += [token, *braced([each for each in inside if each.text != " "], token.at)]
        else:
            pieces[-1].tokens.append(token)
    return [piece for piece in pieces if piece.tokens or piece.words or piece.arrow], labels


def _ends_cell(piece: Piece, following: str) -> bool:
    """Whether an & stands after a whole relation, and so aligns nothing within it."""
    ends = (piece.tokens[-1].text if piece.tokens else "", following)
    return bool(sign_places(piece.tokens)) and not any(end in SIGNS or end in OPERATORS for end in ends)


def _signs_ahead(stream: Stream) -> list[str]:
    """The first two relation signs before the next break."""
    signs, depth = list[str](), 0
    for text, _ in islice(stream.rest, _LONGEST_ROW):
        depth = max(0, depth + (text in OPENING) - (text in CLOSING))
        if signs[1:] or (not depth and (text in (r"\\", ",", ":") or text in ARROWS)):
            break
        signs += [text] if text in SIGNS and not depth else []
    return signs


def _parts_at_colon(before: Piece, stream: Stream) -> bool:
    r"""Whether the colon just taken ends a tag or a case, and is no ratio and no `f: X \to Y`."""
    signs = _signs_ahead(stream)
    is_ratio = sign_places(before.tokens) and (
        stream.peek().isdigit() or not (signs or stream.peek() in ("", r"\\", "&"))
    )
    return not is_ratio and signs not in ([r"\to"], [r"\mapsto"])


def _leads_to_relation(before: Piece, stream: Stream) -> bool:
    """Whether the thin arrow just taken says "so", and is no limit."""
    states = not before.tokens or any(token.text in SIGNS for token in before.tokens)
    return states and _signs_ahead(stream)[:1] not in ([], [r"\to"])


def _separates_thousands(around: list[Tex]) -> bool:
    return bool(re.fullmatch(r"\d,\d{3}", joined(around))) and around[-1].at - around[0].at == len(around) - 1


def _is_remark(command: str, words: str, before: str, following: str) -> bool:
    r"""Whether these words comment on the formula. `\text{marginal cost} - c` is a term of it."""
    if _LITTLE_WORDS.match(words.strip()):
        return command == r"\text" or bool(_LITTLE_WORDS.fullmatch(words.strip()))
    if _OPERATOR_WORDS.fullmatch(words.strip()):
        return False
    if command != r"\text" or re.search(r"\\(?!(eq|c|auto)?ref|cite|emph|text|[,;&%# ])", words):
        return False
    is_phrase = re.fullmatch(r"\s*[A-Za-z][\w ]*", words)
    if before in (*SIGNS, *OPERATORS):
        return not is_phrase and following not in (*SIGNS, *OPERATORS) and words.strip().startswith("(")
    if words.isalnum() and before in ("", "&"):  # a label is set off from its formula, as \text{E} x is not
        return following in ("", ":", ",", r"\\", r"\text", *GAPS, *ARROWS)
    if is_phrase and before in ("", "&"):
        return following not in (*SIGNS, *OPERATORS, "&", "(", "[", r"\{", "'", "_", "^")
    return not (words.isalnum() or (is_phrase and following in OPERATORS))
