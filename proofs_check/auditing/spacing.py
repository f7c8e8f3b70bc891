r"""Which spaces in a display part two things. Each of those becomes a `\quad`."""

from __future__ import annotations

import re
from itertools import islice

from proofs_check.reading.tex import TEXT, Stream, Tex, joined

_EMS = {" ": 0, r"\,": 0.17, r"\:": 0.22, r"\>": 0.22, r"\;": 0.28, "\\ ": 0.33, "~": 0.33, r"\enspace": 0.5}
_EMS |= {r"\hfill": 1, r"\hspace": 0}
_EMS_PER_UNIT = {"em": 1, "ex": 0.45, "pt": 0.1, "mm": 0.28, "cm": 2.8, "in": 7.2, "\\": 30}
_WIDE, _SEEN = 0.8, 0.2  # ems
_CONTEXT = 30  # tokens on either side
_TAG = r"[(\[] ?(\\text\w*\{[^{}]*\}|[A-Z]{2,5}|\\?[A-Za-z]+|[\d.]+[a-z]?)(_\w|_\{[^{}]*\})? ?[)\]]"
_WORDS = rf"({'|'.join(map(re.escape, TEXT))}) ?\{{[^{{}}]*\}}"
_AFTER_TAG = re.compile(rf"(.*\\\\|^)[ &]*({_TAG}|{_WORDS})|.*[.,]")
_BEFORE_TAG = re.compile(rf"{_TAG}[ .,]*(\\\\.*|\\(label|tag|nonumber|notag).*)?")
_STATED = re.compile(r"(^…|[=<>]|\\[lg]e).*[\w)\]}]$(?<!\\cdot)(?<!\\times)(?<!\\ln)(?<!\\log)")
_RELATION = re.compile(r"(\\[A-Za-z]+|[A-Za-z])([_^]([\w*]|\{[^{}]*\}))* ?([=<>]|\\(in|[lg]eq?)\b)")
_INDEX_RANGE = re.compile(r"[ijkt] ?(= ?\d ?,|\\in\b)")


def with_gaps(display: list[Tex]) -> list[Tex]:
    """A wide space parts anything. A narrow one sets off a tag, a stop, or a name with its own relation."""
    stream, spaced, depth = Stream(display), list[Tex](), 0
    while stream.rest:
        if depth or stream.rest[0].text not in _EMS:
            spaced.append(token := stream.take())
            depth += (token.text == "{") - (token.text == "}")
            continue
        at, width = stream.rest[0].at, _take_width(stream)
        parts = width >= _WIDE or (width >= _SEEN and _parts(spaced, stream, width))
        spaced.append(Tex(r"\quad" if parts else " ", at))
    return spaced


def _take_width(stream: Stream) -> float:
    width = 0.0
    while stream.rest and stream.rest[0].text in _EMS:
        width += _EMS[text := stream.take().text]
        if text == r"\hspace":
            stream.accept("*")
            length = re.match(
                r"\s*(\d+\.?\d*|\.\d+|(?=\\))\s*(em|ex|pt|mm|cm|in|\\)", joined(stream.argument())
            )
            width += float(length[1] or 1) * _EMS_PER_UNIT[length[2]] if length else 0
    return width


def _parts(tokens: list[Tex], stream: Stream, width: float) -> bool:
    before = "…" * (len(tokens) > _CONTEXT) + joined(tokens[-_CONTEXT:])
    after = joined(islice(stream.rest, _CONTEXT))
    relation = _RELATION if width >= 2 * _SEEN else _INDEX_RANGE
    is_next = relation.match(after) and _STATED.search(before)
    return bool(is_next or _AFTER_TAG.fullmatch(before) or _BEFORE_TAG.fullmatch(after))
