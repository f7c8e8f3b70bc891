"""Take apart LaTeX's forms for derivatives, ranges, limits and cases."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from proofs_check.reading.errors import ReadError
from proofs_check.reading.latex_names import UPRIGHT, spelled, starts_name, take_argument, take_name
from proofs_check.reading.limits import MAX_ORDER
from proofs_check.reading.names import UNSUPPORTED, Name
from proofs_check.reading.tex import Stream, Tex, braced, commands, joined, outermost, split
from proofs_check.reading.tidying import tidied

WORDED_CASE = "a case is read only with a relation for its condition, or `otherwise`"
COMPARISONS = frozenset("=<>:") | commands("le ge ne in notin")

_LONGEST_SLASHED = 200  # tokens in a derivative that is written with a slash
_SIDES = {r"\to": "", r"\downarrow": "+", r"\searrow": "+", r"\uparrow": "-", r"\nearrow": "-"}
_CAUSES = {
    r"\braced": "a brace under a sum is no bracket: add brackets",
    r"\struck": "this stroke may cancel, correct or be part of a name",
    r"\approx": "an approximation is not a statement that can be proved",
    "'": "a prime is read on a name only",
    r"\gap": "it is unclear whether what follows this space is a factor or a note",
    r"\partial": r"a derivative is read as `\frac{\partial f}{\partial x}`, where x is a variable",
    "_": "a subscript is read on a name only",
}


def why_unknown(text: str) -> str:
    if UNSUPPORTED.fullmatch(text[1:]):
        return f"the function `{text[1:]}` is not supported"
    return _CAUSES.get(text, f"`{text}` is not understood in a formula")


def without_infix(tokens: Sequence[Tex]) -> list[Tex]:
    r"""`a \over b` as `\frac{a}{b}`."""
    for index in outermost(tokens, brackets=False):
        text, at = tokens[index]
        if command := {r"\over": r"\frac", r"\choose": r"\binom"}.get(text):
            return [Tex(command, at), *braced(tokens[:index], at), *braced(tokens[index + 1 :], at)]
    return list(tokens)


def starts_differential(tokens: Iterable[Tex]) -> bool:
    stream = Stream(islice(tokens, _LONGEST_SLASHED))
    try:
        return _take_d(stream, partial=False) and bool(_take_name_tokens(stream))
    except ReadError:
        return False


def _take_d(stream: Stream, partial: bool = True) -> bool:
    """Take the d of a differential, however it is set."""
    while stream.peek() == "{":
        stream.push(stream.argument())
    if stream.peek() in UPRIGHT:
        upright = take_argument(stream)
        stream.push([Tex("d", stream.at)] if spelled(upright) == "d" else upright)
    return stream.accept("d") or (partial and stream.accept(r"\partial"))


def _take_name_tokens(stream: Stream) -> list[Tex]:
    """Take a name and leave its exponent. Give nothing if no name comes next."""
    while stream.peek() == "{":
        stream.push(stream.argument())
    if not starts_name(stream.peek()):
        return []
    before = list(stream.rest)
    take_name(stream)
    return before[: len(before) - len(stream.rest)]


def take_differential(stream: Stream) -> Name | None:
    """The x of a `dx` at the front of the stream. A `dF(x)` there becomes `F'(x) dx`."""
    if not _take_d(stream, partial=False):
        return None
    d, tokens = Tex("d", stream.at), _take_name_tokens(stream)
    if not tokens:
        stream.push([d])
        return None
    name, exponent = take_name(Stream(tokens))
    if exponent:
        raise ReadError("a differential is read only as `dx` or `dF(x)`", d.at)
    if not stream.accept("("):
        return name
    point = stream.until(")", "(")
    stream.push([*tokens, Tex("'", d.at), Tex("(", d.at), *point, Tex(")", d.at), d, *point])
    return None


def split_differential(top: list[Tex]) -> tuple[list[Tex], list[Tex]]:
    """A numerator without the `dx` that ends it, and that `dx`."""
    for index in outermost(top):
        stream = Stream(top[index:])
        if _take_d(stream, partial=False) and _take_name_tokens(stream) and not stream.rest:
            return top[:index] or [Tex("1", stream.at)], top[index:]
    return top, []


def _order(tokens: Sequence[Tex]) -> int:
    if not re.fullmatch("[0-9]{1,3}", text := spelled(tokens)) or not 0 < int(text) <= MAX_ORDER:
        raise ReadError(
            f"a derivative's order must be a number up to {MAX_ORDER}", tokens[0].at if tokens else 0
        )
    return int(text)


def _repeated(tokens: list[Tex]) -> list[list[Tex]]:
    """`x^2` under a derivative as x, x."""
    if not take_name(Stream(tokens))[0].power.isdigit():
        return [tokens]
    caret = max(index for index in outermost(tokens) if tokens[index].text == "^")
    after = Stream(tokens[caret + 1 :])
    order = _order(after.argument())
    return [[*tokens[:caret], *after]] * order


def derivative(top: Sequence[Tex], bottom: Sequence[Tex]) -> tuple[list[Tex], list[list[Tex]]] | None:
    """If this fraction is a derivative: of what, and by which variables in turn."""
    above, below = Stream(top), Stream(bottom)
    if not _take_d(above):
        return None
    variables: list[list[Tex]] = []
    is_higher = above.peek() == "^"  # or else the x^2 below is itself the variable
    while _take_d(below) and (tokens := _take_name_tokens(below)):
        variables[:0] = _repeated(tokens) if is_higher else [tokens]
    if below.rest or not variables:
        return None
    if (_order(above.argument()) if above.accept("^") else 1) != len(variables):
        raise ReadError("the orders above and below this derivative differ", above.at)
    return list(above.rest), variables


def is_other_derivative(top: Sequence[Tex], bottom: Sequence[Tex]) -> bool:
    r"""Whether this is a derivative by something other than a variable, such as `d\ln y / d\ln x`."""
    below = Stream(bottom)
    if not (_take_d(Stream(top)) and _take_d(below)):
        return all(any(side[i].text == r"\partial" for i in outermost(side)) for side in (top, bottom))
    by_a_call = bool(_take_name_tokens(below)) and below.peek() == "(" and len(split(bottom, "+", "-")) == 1
    is_elasticity = all(len(split(side, "/")) == 2 for side in (top, bottom))
    return (
        by_a_call
        or is_elasticity
        or below.peek() in (r"\ln", r"\log")
        or any(text == r"\partial" for text, _ in bottom)
    )


def rewrite_derivative(stream: Stream) -> bool:
    r"""Turn `\partial_x`, `\partial f/\partial x` and `df/dx` at the front into fractions."""
    if stream.peek() not in ("d", r"\partial"):
        return False
    d, *ahead = islice(stream.rest, _LONGEST_SLASHED)
    if d.text == r"\partial" and ahead and ahead[0].text == "_":
        rest = Stream(ahead[1:])
        under = Stream(take_argument(rest))
        names = list(iter(lambda: _take_name_tokens(under), []))
        if under.rest or not names:
            return False
        order = [Tex("^", d.at), Tex(str(len(names)), d.at)]
        top, bottom = [d, *order], [token for name in names for token in (d, *name)]
    elif all(token.text != "/" for token in ahead):
        return False
    else:
        top = [d, *split(ahead, "/")[0]]
        rest = Stream(ahead[len(top) :])
        breaks = {top[index].text for index in outermost(top)} & {"+", "-", "=", "<", ">", ","}
        if breaks or not rest.accept(d.text) or not (name := _take_name_tokens(rest)):
            return False
        bottom = [d, *name]
    for _ in range(1 + len(ahead)):
        stream.take()
    stream.push([Tex(r"\frac", d.at), *braced(top, d.at), *braced(bottom, d.at), *rest])
    return True


def take_limits(stream: Stream) -> tuple[list[Tex], list[Tex]]:
    scripts: dict[str, list[Tex]] = {}
    while stream.peek() in {"_", "^"} - scripts.keys():
        mark = stream.take().text
        scripts[mark] = take_argument(stream)
    return scripts.get("_", []), scripts.get("^", [])


def index_range(operator: str, low: list[Tex], high: list[Tex]) -> tuple[str, list[list[Tex]]] | None:
    """The operator, and the index and ends under and over its sign, if it has them all."""
    if (symmetry := spelled(low)[:3]) in ("cyc", "sym"):
        return f"{symmetry} {operator}", []
    if len(split(low, ",", r"\\", r"\ne")) > 1:  # with a condition
        return None
    if high and len(start := split(low, "=")) == 2:
        return operator, [*start, high]
    if not high and len(start := split(low, r"\ge")) == 2:
        return operator, [*start, [Tex(r"\infty", low[0].at)]]
    if not high and len(between := split(low, r"\le")) == 3:
        return operator, [between[1], between[0], between[2]]
    return None


def take_approach(stream: Stream) -> tuple[list[Tex], list[Tex], str]:
    """The variable, the point and the side under a limit sign."""
    under = take_limits(stream)[0]
    for arrow, side in _SIDES.items():
        if len(parts := split(under, arrow)) == 2 and not spelled(parts[0]).endswith(("+", "-")):
            x, point = parts
            if mark := re.search(r"[\^_]\{([+-])\}$|[\^_]?([+-])$", "".join(token.text for token in point)):
                return x, point[: -len(mark[0])], mark[1] or mark[2]
            return x, point, side
    raise ReadError(r"a limit needs its variable and point, as in `\lim_{x \to 0}`", stream.at)


def take_label(stream: Stream) -> list[Tex]:
    """The subscript of a bar or a square bracket, if it is a label or an index and gives no point."""
    low, high = take_limits(Stream(islice(stream.rest, _LONGEST_SLASHED)))
    return [] if high or len(split(low, "=")) == 2 else take_limits(stream)[0]


def take_evaluation(stream: Stream) -> tuple[str, list[list[Tex]]]:
    """The builtin that `_{x = a}`, `_{x = a}^b` or `_a^b` stands for, and its further arguments."""
    low, high = take_limits(stream)
    start, end = split(low, "="), split(high, "=")
    if (
        high
        and low
        and len(start) <= 2
        and (len(end) == 1 or list(map(joined, end[:-1])) == [joined(start[0])])
    ):
        return "between", [*start, end[-1]]
    if high or len(start) != 2:
        raise ReadError("evaluation is read in the forms `|_{x = a}` and `|_{x = a}^b`", stream.at)
    return "subs", start


def take_set_marks(stream: Stream) -> Iterator[str]:
    low, high = take_limits(stream)
    return (mark + spelled(script) for mark, script in (("_", low), ("^", high)) if script)


def take_cases(stream: Stream) -> list[list[Tex]]:
    """Each row's value and condition in turn. A last row that says "otherwise" has no condition."""
    at = stream.at
    if not re.fullmatch(r"[dr]?cases\*?", environment := joined(stream.argument())):
        raise ReadError(f"the environment `{environment}` is not read inside a formula", at)
    rows = split(stream.until(r"\end", r"\begin"), r"\\", brackets=False)
    stream.argument()
    arguments = []
    for row in filter(None, rows):
        value, *cells = split(row, "&", brackets=False)
        condition = _condition([token for cell in cells for token in cell], at)
        arguments += [unpunctuated(value), *([condition] if condition else [])]
    return arguments


def unpunctuated(tokens: list[Tex]) -> list[Tex]:
    while tokens and tokens[-1].text in (",", ".", ";"):
        tokens = tokens[:-1]
    return tokens


def _condition(tokens: list[Tex], at: int) -> list[Tex]:
    stream, condition, otherwise = Stream(tokens), list[Tex](), False
    stream.accept(":", ",", ";")
    for token in stream:
        if token.text not in UPRIGHT:
            condition.append(token)
            continue
        for index, piece in enumerate(split(stream.argument(), "$", brackets=False)):
            words = joined(piece).strip(" ,.;~\\").lower()
            if index % 2:
                condition += tidied(piece)
            elif words in ("otherwise", "else", "elsewhere", "o/w"):
                otherwise = True
            elif words == "and":
                condition += [Tex(r"\land", token.at)]
            elif words not in ("", "if", "for", "when", "whenever"):
                raise ReadError(WORDED_CASE, token.at)
    if otherwise == bool(condition := unpunctuated(condition)):
        raise ReadError(WORDED_CASE, at)
    return conjoined(condition, at)


def conjoined(condition: list[Tex], at: int) -> list[Tex]:
    """A condition, with `and` for each comma between its relations."""
    if condition and condition[0].text == "(" and not list(outermost(condition)):
        condition = condition[1:-1]
    parts = split(condition, ",", r"\land") if condition else []
    if not all(COMPARISONS & {part[index].text for index in outermost(part)} for part in parts):
        raise ReadError(WORDED_CASE, at)
    return [token for part in parts for token in (Tex(r"\land", at), *part)][1:]
