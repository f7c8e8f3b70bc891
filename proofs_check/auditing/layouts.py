"""A display without the environments, groups and spellings that only set how it looks."""

from __future__ import annotations

import re
from itertools import islice, takewhile

from proofs_check.auditing.signs import ARROWS, GAPS, SIGNS, sign_places
from proofs_check.reading.tex import (
    Stream,
    Tex,
    braced,
    joined,
    split,
    tokens_at,
)
from proofs_check.reading.tidying import tidied

_OPENINGS = frozenset({r"\\", "&", ",", *GAPS, *ARROWS})
_LAYOUTS = re.compile(
    r"split|aligned|alignedat|gathered|multlined|array|(align|gather|eqnarray)\*?|[dr]?cases"
)
_ITALIC_WORDS = frozenset({"and", "or", "if", "for", "when", "where", "with", "otherwise", "since", "then"})
_TYPED = {
    "<=>": r"\iff",
    "=>": r"\Rightarrow",
    "<<": r"\ll",
    ">>": r"\gg",
    "s.t.": r"\text{s.t.}",
    "i.e.": r"\text{i.e.}",
}
_LONGEST_WORD = 10


def with_whole_signs(tokens: list[Tex]) -> list[Tex]:
    """Join the signs that are typed as two characters, and bring formulas out of their words."""
    stream, paired = Stream(tokens), list[Tex]()
    for token in stream:
        if token.text == "{" and joined(islice(stream.rest, 2)) == ":}":
            token = stream.until("}")[0]
        if token.text == ":":
            stream.accept("&")
        ahead = token.text + (joined(islice(stream.rest, 3)) if token.text in "<=>si" else "")
        if typed := next((each for each in _TYPED if ahead.startswith(each)), None):
            paired += tidied(tokens_at(_TYPED[typed], token.at))
            for _ in typed[1:]:
                stream.take()
        elif token.text + stream.peek() in (":=", "=:", "<=", ">="):
            paired.append(Tex(token.text + stream.take().text, token.at))
        elif token.text == "{" and stream.peek() in ("}", *SIGNS) and len(stream.rest) > 1:
            inside = stream.until("}")
            if not inside and paired and paired[-1].text in "^_":
                paired.pop()  # an empty script, as a macro's optional argument leaves
            paired += inside if len(inside) < 2 else braced(inside, token.at)
        elif token.text == "{" and (not paired or paired[-1].text in _OPENINGS) and _is_whole(stream):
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
    """A joining word that is typed as mathematics, with space on both its sides."""
    if not (first.text.isalpha() and before and (before[-1].text in GAPS or first.at - before[-1].at > 1)):
        return []
    ahead = list(islice(stream.rest, _LONGEST_WORD))
    adjacent = takewhile(
        lambda each: each[1].at == first.at + each[0] and each[1].text.isalpha(), enumerate(ahead, 1)
    )
    word = [first, *(token for _, token in adjacent)]
    after = ahead[len(word) - 1 :]
    least = 1 if word[2:] else 2  # `if` between single blanks may be a product
    spaced = not after or after[0].text in GAPS or after[0].at - word[-1].at > least
    if not (spaced and joined(word) in _ITALIC_WORDS):
        return []
    return [first, *(stream.take() for _ in word[1:])]


def _is_whole(group: Stream) -> bool:
    r"""Whether the group just opened holds a whole relation or an "s.t.", and is no `{a \over b}`."""
    if joined(islice(group.rest, 5)) == r"\text{s.t":
        return True
    depth = 0
    for token in group.rest:
        depth += (token.text == "{") - (token.text == "}")
        if depth < 0 or (not depth and token.text in SIGNS):
            return not depth
    return False


def unwrapped(tokens: list[Tex]) -> list[Tex]:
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
        before = next((each.text for each in reversed(flat) if each.text not in ("&", *GAPS)), r"\\")
        rows = [row for row in split(list(body.rest), r"\\", brackets=False) if row]
        is_system = not layout.endswith("cases") or any(
            sign_places(split(row, "&")[0]) or "&=" in joined(row) for row in rows
        )
        if (one_brace or layout.endswith("cases")) and rows and all(row[0].text in SIGNS for row in rows):
            # The brace of `x {= 0 if ..., < 0 if ...}` stands for one relation to each row.
            side, rows = split(flat, r"\\", *SIGNS)[-1], list(map(_conditional, rows))
            stream.push(
                [*rows[0], *(each for row in rows[1:] for each in (Tex(r"\\", token.at), *side, *row))]
            )
        elif is_system and before in ARROWS and (one_brace or layout.endswith("cases")):
            stream.push([Tex(",", each.at) if each.text == r"\\" else each for each in body])  # all follow
        elif (is_system and (before == r"\\" or before in ARROWS)) or not (
            one_brace or layout.endswith(("cases", "array"))
        ):
            stream.push(list(body))
        else:
            cases = [Tex(letter, token.at) for letter in "cases"]
            flat += _environment(cases if one_brace else name, list(body), token.at)
    return flat


def _conditional(row: list[Tex]) -> list[Tex]:
    """A row of cases, with "if" before its condition."""
    value, *cells = split(row, "&")
    if not (len(value) > 1 and cells and cells[0]) or cells[0][0].text == r"\text":
        return row
    return [*value, *tokens_at(r"\text{if}", cells[0][0].at), *row[len(value) + 1 :]]


def _environment(name: list[Tex], body: list[Tex], at: int) -> list[Tex]:
    return [Tex(r"\begin", at), *braced(name, at), *body, Tex(r"\end", at), *braced(name, at)]
