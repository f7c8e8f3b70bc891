"""What the prover cannot reason about, such as an expectation, taken whole as one quantity.

Only its extent is read. Where that is in doubt more is taken, which can lose a proof and never make one.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice, pairwise

from proofs_check.reading.errors import ReadError
from proofs_check.reading.latex_forms import (
    COMPARISONS,
    conjoined,
    index_range,
    starts_differential,
    take_limits,
    why_unknown,
)
from proofs_check.reading.latex_names import UPRIGHT, spelled, starts_name
from proofs_check.reading.tex import CLOSING, OPENING, Stream, Tex, commands, joined, outermost, split

_LONGEST = 1500  # tokens
_STOPS = COMPARISONS | frozenset(",;&") | commands(r"\ land gap equiv mid")
_OPTIMA = commands("max min sup inf arg argmax argmin limsup liminf plim")
_MOMENTS = commands("Pr Prob Var Cov var cov mathbb")
_SET_SIGNS = commands("cap cup setminus")
_SUMS = commands("sum prod")
_INTEGRALS = commands("int iint")
HEADS = _OPTIMA | _MOMENTS | _SUMS | _INTEGRALS | commands("nabla partial |")
_CAUSES = {
    **dict.fromkeys(_OPTIMA, "an optimum over a variable or a set is not supported"),
    **dict.fromkeys(_MOMENTS, "expectations, probabilities and other operators are not supported"),
    **dict.fromkeys(_SUMS, r"this needs its index and both ends, as in `_{k=1}^n`, or else `_{cyc}`"),
    **dict.fromkeys(_INTEGRALS, "an integral needs both of its limits, and a variable after its d"),
    r"\nabla": "gradients are not supported",
    r"\|": "norms are not supported",
    **dict.fromkeys(commands("frac partial"), why_unknown(r"\partial")),
}


@dataclass(frozen=True)
class Opaque:
    source: str
    cause: str  # why it is refused where a step may be refuted

    def __str__(self) -> str:
        return self.source


ELLIPSIS = Opaque("…", "an ellipsis is not read: write a sum or a product")
EITHER_SIGN = Opaque("±", r"`\pm` stands for two formulas: write each")
PERCENT = Opaque("%", "a percentage may mean a hundredth, or be a unit: write a number")
PLACEHOLDER = Opaque("·", r"`\cdot` stands where an argument is needed")


def is_supported(ahead: Stream, *, after_in: bool) -> bool:
    """Whether the operator at the front has a form that the prover can reason about."""
    head, (low, high) = ahead.take().text, take_limits(ahead)
    match head:
        case r"\max" | r"\min":
            return not (low or _lists_by_rule(ahead))
        case r"\sum" | r"\prod":
            return index_range(head, low, high) is not None
        case r"\int":
            return bool(low and high) and not _is_stieltjes(ahead)
        case r"\mathbb":  # a set of numbers
            return after_in or spelled(ahead.argument()) in ("R", "N", "Z")
    return False


def take_opaque(stream: Stream, *, added: bool, within: str) -> Opaque:
    """The quantity at the front of the stream.

    `added`: no factor or minus sign stands before it. `within`: the bracket, bar or integral that it is in.
    """
    tokens = list(islice(stream.rest, _LONGEST))
    head, ends = tokens[0], _term_ends(tokens, within)
    cause = _CAUSES[head.text]
    end = _norm_end(tokens) if head.text == r"\|" else _operand_end(tokens, ends)
    if end is None or end == _LONGEST:
        raise ReadError(cause, head.at)
    if head.text != r"\|" and end > ends[0] and not added:
        raise ReadError(f"{cause}, and it is unclear how far this one reaches", head.at)
    return Opaque(joined(stream.take() for _ in range(end)), cause)


def _term_ends(tokens: Sequence[Tex], within: str) -> list[int]:
    """Where each term ends, up to the end of the side or bracket that the tokens start in."""
    ends, depth = list[int](), 0
    for index, (before, (text, _)) in enumerate(pairwise(tokens), start=1):
        depth += (text in OPENING) - (text in CLOSING)
        if depth < 0 or (not depth and (text in _STOPS or text == within == "|")):
            return [*ends, index]
        if not depth and within == r"\int" and _ends_integral(tokens, index):
            return [*ends, index]
        if not depth and text in ("+", "-", r"\pm", r"\mp") and before.text not in ("^", "_", "/", r"\cdot"):
            ends.append(index)
    return [*ends, len(tokens)]


def _ends_integral(tokens: Sequence[Tex], index: int) -> bool:
    is_inner = tokens[0].text in _INTEGRALS or tokens[index - 1].text in ("^", "_", *UPRIGHT)
    return not is_inner and tokens[index].text in ("d", *UPRIGHT) and starts_differential(tokens[index:])


def _is_stieltjes(integrand: Stream) -> bool:
    """Whether it starts with the differential of an expression, as `d(xy)` and `d ln x` do."""
    return integrand.accept("d") and integrand.peek() in ("(", "[", r"\ln", r"\log")


def _lists_by_rule(operand: Stream) -> bool:
    r"""Whether it starts with a set such as `\{x : x > 0\}`."""
    if not operand.accept(r"\{"):
        return False
    inside = list(operand.until(r"\}", r"\{")) if any(token.text == r"\}" for token in operand.rest) else []
    return any(inside[index].text in (*COMPARISONS, r"\mid") for index in outermost(inside))


def _norm_end(tokens: list[Tex]) -> int | None:
    _, inside, *after = split(tokens, r"\|", brackets=False)
    if not (inside and after) or inside[-1].text in "+-":
        return None
    stream = Stream(tokens[len(inside) + 2 :])
    take_limits(stream)
    return len(tokens) - len(stream.rest)


def _operand_end(tokens: list[Tex], ends: list[int]) -> int | None:
    head, stream = tokens[0].text, Stream(tokens[1 : ends[0]])
    letter = spelled(stream.argument()) if head == r"\mathbb" else ""
    under = take_limits(stream)[0]
    if head in (r"\frac", r"\nabla", r"\partial"):
        return ends[0]
    if not (stream.rest or letter):
        return None
    if head in _INTEGRALS:
        return next((end for end in ends if _holds(tokens[:end], "d")), None)
    if head in _SUMS:
        # A later term that uses the index may be under the sum too.
        bound = {token.text for token in split(under, *COMPARISONS)[0]} if under else set[str]()
        later = (tokens[start:end] for start, end in pairwise(ends))
        open_terms = (term for term in later if not _holds(term, head))
        reaches = any(_holds(term, text) for term in open_terms for text in bound if starts_name(text))
        return ends[-1] if reaches else ends[0]
    bracket = _take_bracket(stream)
    if head in _OPTIMA:
        return ends[0] if bracket == r"\{" and not stream.rest else ends[-1]
    # E(1 + r) x is by custom the expectation of the product, and P(A) x is not.
    return ends[0] - len(stream.rest) if bracket and (letter, bracket) != ("E", "(") else ends[0]


def _holds(tokens: Sequence[Tex], text: str) -> bool:
    return any(token.text == text for token in tokens)


def _take_bracket(stream: Stream) -> str:
    """Take the bracket at the front, with any braces around it and scripts after it, and give its kind."""
    tokens = list(stream.rest)
    opening = next((token.text for token in tokens if token.text != "{"), "")
    if opening not in ("(", "[", r"\{"):
        return ""
    depth = 0
    for text, _ in stream:
        if not (depth := depth + (text in OPENING) - (text in CLOSING)):
            break
    take_limits(stream)
    return opening


def take_indicated(stream: Stream) -> list[Tex] | None:
    r"""The condition of an indicator at the front, such as `\mathbb{1}\{x > 0\}`, which is read exactly."""
    is_plain = stream.peek() == "1" and joined(islice(stream.rest, 2)) in ("1(", "1[", r"1\{")
    if not (is_plain or stream.peek() in (r"\mathbb", r"\boldsymbol")):
        return None
    tokens = list(islice(stream.rest, _LONGEST))
    ahead = Stream(tokens[not is_plain :])
    if spelled(ahead.argument()) not in ("1", "I" if tokens[0].text == r"\mathbb" else "1"):
        return None
    ahead.accept("_")
    start = len(tokens) - len(ahead.rest)
    if ahead.peek() == "{":
        ahead.argument()
    else:
        _take_bracket(ahead)
    condition = tokens[start : (end := len(tokens) - len(ahead.rest))]
    while condition and not list(outermost(condition)):
        condition = condition[1:-1]
    if not any(condition[index].text in COMPARISONS for index in outermost(condition)):
        return None
    for _ in range(end):
        stream.take()
    return conjoined(condition, stream.at)


def take_conditional(stream: Stream) -> Opaque | None:
    """The bracket at the front, if it holds an event or a condition, as those of P(x > 0) and E[x | y] do."""
    if (opening := next((token.text for token in stream.rest if token.text != "{"), "")) not in ("(", "["):
        return None
    tokens = list(islice(stream.rest, _LONGEST))
    _take_bracket(ahead := Stream(tokens))
    whole = tokens[: len(tokens) - len(ahead.rest)]
    inside = whole[next(index for index, token in enumerate(whole) if token.text == opening) + 1 :]
    marks = [inside[index].text for index in outermost(inside)]
    conditioned = r"\mid" in marks or sum(map(marks.count, ("|", r"\lvert", r"\rvert"))) % 2
    if not (
        (COMPARISONS | _SET_SIGNS) & set(marks) or marks.count(r"\|") % 2 or (conditioned and opening == "[")
    ):
        return None
    if sum((token.text in OPENING) - (token.text in CLOSING) for token in whole):
        return None
    return Opaque(joined(stream.take() for _ in whole), _CAUSES[r"\Pr"])
