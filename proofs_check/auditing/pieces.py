"""Cut a display at its row ends, wide gaps, commas, arrows and words."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice, takewhile

from proofs_check.reading.latex_names import UPRIGHT
from proofs_check.reading.tex import (
    CLOSING,
    OPENING,
    Stream,
    Tex,
    braced,
    commands,
    joined,
    outermost,
    split,
    tidied,
)

SIGNS = {
    **{sign: sign for sign in ("=", "<", ">", ":=", "=:")},
    **dict.fromkeys(("<=", r"\le"), "<="),
    **dict.fromkeys((">=", r"\ge"), ">="),
    **dict.fromkeys(commands("coloneqq coloneq triangleq defeq doteq"), ":="),
    **dict.fromkeys(commands("eqqcolon eqcolon"), "=:"),
    r"\ne": "!=",
    r"\in": "in",
    r"\equiv": "equiv",
    **{
        sign: sign
        for sign in commands(
            "approx simeq sim cong propto to mapsto ll gg gtrless lessgtr gtreqless lesseqgtr gtreqqless "
            "lesssim gtrsim succ prec succeq preceq succsim subset subseteq supset supseteq notin"
        )
    },
}
OPERATORS = frozenset({"+", "-", "/", "*", r"\cdot", r"\pm"})
_ARROWS = {
    **dict.fromkeys(commands("Rightarrow Longrightarrow implies therefore"), "=>"),
    **dict.fromkeys(commands("Leftarrow Longleftarrow impliedby"), "<="),
    **dict.fromkeys(
        commands("iff Leftrightarrow Longleftrightarrow leftrightarrow longleftrightarrow"), "<=>"
    ),
}
_SPOKEN = {r"\forall": " for all", r"\because": " since"}
_ITALIC_WORDS = frozenset({"and", "or", "if", "for", "when", "where", "with", "otherwise", "since", "then"})
_LONGEST_WORD = 10
_LONGEST_ROW = 600  # tokens
_GAPS = commands("quad qquad")
_OPENINGS = frozenset({r"\\", "&", ",", *_GAPS, *_ARROWS})
_LAYOUTS = re.compile(
    r"split|aligned|alignedat|gathered|multlined|array|(align|gather|eqnarray)\*?|[dr]?cases"
)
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


def sign_places(tokens: Sequence[Tex]) -> list[int]:
    return [index for index in _outer(tokens) if tokens[index].text in SIGNS]


def _outer(tokens: Sequence[Tex]) -> list[int]:
    """Brackets count outside braces only, and one left open must not hide the relations after it."""
    unbraced = list(outermost(tokens, brackets=False))
    opened: list[int] = []
    for index in unbraced:
        if tokens[index].text in OPENING:
            opened.append(index)
        elif tokens[index].text in CLOSING:
            del opened[-1:]
    paired = sorted({*unbraced} - {*opened})
    return [paired[place] for place in outermost([tokens[index] for index in paired])]


def cut(display: list[Tex]) -> tuple[list[Piece], list[list[str]]]:
    """The display's pieces, and the labels of each row."""
    tokens = _paired(_unwrapped(tidied(display, keep=_GAPS | {"&", r"\label", r"\tag"})))
    outer, unbraced = set(_outer(tokens)), set(outermost(tokens, brackets=False))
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
        elif text in ("&", *_GAPS) and index in unbraced:
            columns += text == "&"
            pieces[-1].indent += not pieces[-1].tokens
            if index in outer and (text != "&" or columns % 2 == 0):
                gap().column = columns // 2
        elif index not in outer or (text == "," and _separates_thousands(tokens[index - 1 : index + 4])):
            pieces[-1].tokens.append(token)
        elif text in ",;" or (text == "." and not stream.peek().isdigit()):
            gap().comma = True
        elif text in _ARROWS:
            gap().arrow = _ARROWS[text]
        elif text in _SPOKEN:
            gap().words += _SPOKEN[text]
        elif text == r"\exists":
            gap().hedged = True
        elif text == ":" and not _is_signature(stream):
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


def _signs_ahead(stream: Stream) -> list[str]:
    """The relation signs before the next break."""
    ahead = list(islice(stream.rest, _LONGEST_ROW))
    texts = (ahead[index].text for index in outermost(ahead))
    return [
        text for text in takewhile(lambda text: text not in (r"\\", ",", *_ARROWS), texts) if text in SIGNS
    ]


def _is_signature(stream: Stream) -> bool:
    r"""Whether the colon just taken is that of `f: X \to Y`."""
    return _signs_ahead(stream) in ([r"\to"], [r"\mapsto"])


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
    if command != r"\text" or re.search(r"\\(?!(eq|c|auto)?ref|cite|emph|text|[,;&%# ])", words):
        return False
    is_phrase = re.fullmatch(r"\s*[A-Za-z][\w ]*", words)
    if before in (*SIGNS, *OPERATORS):
        return not is_phrase and following not in (*SIGNS, *OPERATORS) and words.strip().startswith("(")
    if is_phrase and before in ("", "&"):
        return following not in (*SIGNS, *OPERATORS, "&", "(", "[", r"\{", "'", "_", "^")
    return not (words.isalnum() or (is_phrase and following in OPERATORS))


def _paired(tokens: list[Tex]) -> list[Tex]:
    """Join the signs that are typed as two characters, and bring formulas out of their words."""
    stream, paired = Stream(tokens), list[Tex]()
    for token in stream:
        if token.text == ":":
            stream.accept("&")
        if token.text + stream.peek() in (":=", "=:", "<=", ">="):
            paired.append(Tex(token.text + stream.take().text, token.at))
        elif token.text == "{" and stream.peek() in ("}", *SIGNS) and len(stream.rest) > 1:
            inside = stream.until("}")
            if not inside and paired and paired[-1].text in "^_":
                paired.pop()  # an empty script, as a macro's optional argument leaves
            paired += inside if len(inside) < 2 else braced(inside, token.at)
        elif token.text == "{" and (not paired or paired[-1].text in _OPENINGS) and _holds_relation(stream):
            stream.push(stream.until("}"))  # a boxed or coloured relation
        elif word := _take_italic_word(paired, token, stream):
            paired += [Tex(r"\text", token.at), *braced(word, token.at)]
        elif token.text == r"\text":
            for index, part in enumerate(split(stream.argument(), "$", brackets=False)):
                paired += tidied(part) if index % 2 else [token, *braced(part, token.at)] * bool(part)
        else:
            paired.append(token)
    return paired


def _take_italic_word(before: list[Tex], first: Tex, stream: Stream) -> list[Tex]:
    """A joining word that is typed as mathematics, with spacing commands on both its sides."""
    if not (first.text.isalpha() and before and (before[-1].text in _GAPS or first.at - before[-1].at > 2)):
        return []
    ahead = list(islice(stream.rest, _LONGEST_WORD))
    adjacent = takewhile(
        lambda each: each[1].at == first.at + each[0] and each[1].text.isalpha(), enumerate(ahead, 1)
    )
    word = [first, *(token for _, token in adjacent)]
    after = ahead[len(word) - 1 :]
    spaced = not after or after[0].text in _GAPS or after[0].at - word[-1].at > 2
    if not (spaced and joined(word) in _ITALIC_WORDS):
        return []
    return [first, *(stream.take() for _ in word[1:])]


def _holds_relation(group: Stream) -> bool:
    r"""Whether the group that has just opened holds a whole relation, and is no `{a \over b}`."""
    depth = 0
    for token in group.rest:
        depth += (token.text == "{") - (token.text == "}")
        if depth < 0 or (not depth and token.text in SIGNS):
            return not depth
    return False


def _unwrapped(tokens: list[Tex]) -> list[Tex]:
    """The display without the environments that only lay out its rows."""
    stream, flat = Stream(tokens), list[Tex]()
    for token in stream:
        if token.text != r"\begin":
            flat.append(token)
            continue
        name = stream.argument()
        body = Stream(stream.until(r"\end", r"\begin"))
        stream.argument()
        if not _LAYOUTS.fullmatch(layout := joined(name)):
            flat += _environment(name, list(body), token.at)
            continue
        if re.match(r"\[[tbc]\]", "".join(each.text for each in body.rest)):
            body.optional()
        if layout in ("array", "alignedat"):
            body.argument()
        if one_brace := bool(flat) and flat[-1].text == r"\{" and stream.peek() != r"\}":
            flat.pop()
        before = next((each.text for each in reversed(flat) if each.text not in ("&", *_GAPS)), r"\\")
        rows = [row for row in split(list(body.rest), r"\\", brackets=False) if row]
        is_system = not layout.endswith("cases") or any(
            sign_places(split(row, "&")[0]) or "&=" in joined(row) for row in rows
        )
        if (one_brace or layout.endswith("cases")) and rows and all(row[0].text in SIGNS for row in rows):
            # The brace of `x {= 0 if ..., < 0 if ...}` stands for one relation to each row.
            side = split(flat, r"\\", *SIGNS)[-1]
            stream.push(
                [*rows[0], *(each for row in rows[1:] for each in (Tex(r"\\", token.at), *side, *row))]
            )
        elif is_system and before in _ARROWS and (one_brace or layout.endswith("cases")):
            stream.push([Tex(",", each.at) if each.text == r"\\" else each for each in body])  # all follow
        elif (is_system and (before == r"\\" or before in _ARROWS)) or not (
            one_brace or layout.endswith(("cases", "array"))
        ):
            stream.push(list(body))
        else:
            cases = [Tex(letter, token.at) for letter in "cases"]
            flat += _environment(cases if one_brace else name, list(body), token.at)
    return flat


def _environment(name: list[Tex], body: list[Tex], at: int) -> list[Tex]:
    return [Tex(r"\begin", at), *braced(name, at), *body, Tex(r"\end", at), *braced(name, at)]
