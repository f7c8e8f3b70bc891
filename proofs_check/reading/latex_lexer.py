r"""LaTeX's tokens. Two-dimensional forms are lowered to calls: `\frac{a}{b}` to `frac(a, b)`."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice, takewhile

from lark import Token

from proofs_check.reading import latex_forms as forms
from proofs_check.reading.errors import ReadError
from proofs_check.reading.latex_names import (
    spell_command,
    spelled,
    starts_name,
    take_argument,
    take_name,
    take_script,
)
from proofs_check.reading.names import Name
from proofs_check.reading.opaque import (
    EITHER_SIGN,
    ELLIPSIS,
    HEADS,
    PERCENT,
    PLACEHOLDER,
    Opaque,
    is_supported,
    take_conditional,
    take_indicated,
    take_opaque,
)
from proofs_check.reading.tex import Stream, Tex, braced, joined, outermost, split

TWO_EPSILONS = r"`\epsilon` and `\varepsilon` are both named epsilon: rename one"

_SYMBOLS: dict[str, tuple[str, str | Opaque]] = {
    **{sign: ("RELATION", sign) for sign in "=<>"},
    **{sign: ("SIGN", sign) for sign in "+-"},
    **dict.fromkeys((",", ";"), ("_COMMA", ",")),
    r"\mid": ("GIVEN", "|"),
    **dict.fromkeys((r"\land", r"\wedge"), ("_AND", "and")),
    **dict.fromkeys((r"\equiv", r"\coloneqq", r"\triangleq"), ("RELATION", "=")),
    r"\le": ("RELATION", "<="),
    r"\ge": ("RELATION", ">="),
    r"\ne": ("RELATION", "!="),
    r"\in": ("RELATION", "in"),
    r"\cdot": ("TIMES", "*"),
    "*": ("TIMES", "*"),
    "/": ("TIMES", "/"),
    "!": ("_BANG", "!"),
    r"\infty": ("CONSTANT", "oo"),
    r"\euler": ("CONSTANT", "e"),
    r"\dots": ("OPAQUE", ELLIPSIS),
    r"\%": ("OPAQUE", PERCENT),
}
_OPERAND_ENDS = frozenset({"NUMBER", "NAME", "CONSTANT", "OPAQUE", "CLOSE", "_BANG", "MARK"})
_MARKS = {"top": "⊤", "prime": "'", "*": "^*"}
_LONGEST_LIMITS = 500  # tokens under and over an operator
_PREFIXES = {r"\ln": "log", r"\log": "log", r"\exp": "exp", r"\max": "max", r"\min": "min"}


def latex_tokens(tokens: Sequence[Tex]) -> list[Token]:
    """The grammar's tokens for a tidied formula."""
    if {r"\epsilon", r"\varepsilon"} <= {token.text for token in tokens}:
        raise ReadError(TWO_EPSILONS, tokens[0].at)
    return _Lexer(tokens).run()


class _Lexer:
    def __init__(self, tokens: Sequence[Tex]) -> None:
        self.stream = Stream(forms.without_infix(tokens))
        self.out: list[Token] = []
        self.opened: list[tuple[str, int]] = []  # brackets, bars and integrals, with their places in `out`

    def run(self) -> list[Token]:
        while self.stream.rest:
            self._next()
        if self.opened and self.opened[-1][0] in ("|", r"\int"):
            mark, index = self.opened[-1]
            cause = "this `|` is never closed" if mark == "|" else "this integral has no differential"
            raise ReadError(cause, self.out[index].start_pos)
        return self.out

    def _emit(self, kind: str, value: str | Name | Opaque = "") -> None:
        self.out.append(Token(kind, value, self.stream.at))

    def _group(self, *arguments: Sequence[Tex], side: str = "") -> None:
        """Emit an invisible bracket."""
        self._emit("OPEN")
        for index, argument in enumerate(arguments):
            if index:
                self._emit("_COMMA", ",")
            self.out += _Lexer(argument).run()
        if side:
            self._emit("SIDE", side)
        self._emit("CLOSE")

    def _call(self, kind: str, name: str, *arguments: Sequence[Tex], side: str = "") -> None:
        self._emit(kind, name)
        self._group(*arguments, side=side)

    def _inside(self, mark: str) -> bool:
        return bool(self.opened) and self.opened[-1][0] == mark

    def _ahead(self) -> Stream:
        return Stream(islice(self.stream.rest, _LONGEST_LIMITS))

    def _after_operand(self) -> bool:
        return bool(self.out) and self.out[-1].type in _OPERAND_ENDS

    def _next(self) -> None:
        stream = self.stream
        if self._inside(r"\int") and (differential := forms.take_differential(stream)):
            return self._close_integral(differential)
        if forms.rewrite_derivative(stream) or spell_command(stream):
            return None
        if condition := take_indicated(stream):
            return self._call("BUILTIN", "cases", [Tex("1", stream.at)], condition, [Tex("0", stream.at)])
        if stream.peek() in HEADS and not is_supported(self._ahead(), after_in=self.out[-1:] == ["in"]):
            return self._opaque()
        if starts_name(stream.peek()):
            return self._name()
        text, at = stream.take()
        if text in "<>" and stream.accept("="):
            return self._emit("RELATION", text + "=")
        if (
            text in (r"\cdot", ".", r"\bullet")
            and not self._after_operand()
            and stream.peek() in (")", ",", ";", "|", r"\mid")
        ):
            return self._emit("OPAQUE", PLACEHOLDER)
        if text in _SYMBOLS:
            return self._emit(*_SYMBOLS[text])
        if text in _PREFIXES:
            return self._prefix(text)
        if text in "0123456789" or (text == "." and stream.peek().isdigit()):
            return self._number(text)
        match text:
            case "(" | "[" | r"\{":
                self.opened.append((text, len(self.out)))
                self._emit("OPEN", text[-1])
            case ")" | "]" | r"\}":
                self._close(text[-1])
            case "|" | r"\lvert" | r"\rvert":
                self._bar(text)
            case "{":
                self._braces(stream.until("}"))
            case "^":
                self._power(take_script(stream))
            case "_" | "'" if self.out and self.out[-1].type in ("CLOSE", "MARK"):
                self._mark(text, take_script(stream) if text == "_" else [])
            case r"\pm" | r"\mp":
                self._emit("SIGN", "+" if text == r"\pm" else "-")
                self._emit("OPAQUE", EITHER_SIGN)
                self._emit("TIMES", "*")
            case ":" if stream.accept("="):
                self._emit("RELATION", "=")
            case r"\frac":
                self._fraction(take_argument(stream), take_argument(stream), at)
            case r"\binom":
                self._call("BUILTIN", "binomial", take_argument(stream), take_argument(stream))
            case r"\sqrt":
                index = stream.optional() or [Tex("2", at)]
                radicand = stream.until(")", "(") if stream.accept("(") else take_script(stream)
                self._call("BUILTIN", "root", radicand, index)
            case r"\sum" | r"\prod":
                ranged = forms.index_range(
                    "sum" if text == r"\sum" else "product", *forms.take_limits(stream)
                )
                assert ranged
                self._call("OPERATOR", ranged[0], *ranged[1])
            case r"\lim":
                x, point, side = forms.take_approach(stream)
                self._call("OPERATOR", "limit", x, point, side=side)
            case r"\int":
                self._open_integral()
            case r"\evaluated":
                start = len(self.out)
                self._group(stream.argument())
                self._evaluate(start)
            case r"\begin":
                self._call("BUILTIN", "cases", *forms.take_cases(stream))
            case r"\mathbb":
                self._emit("SET", spelled(stream.argument()) + "".join(forms.take_set_marks(stream)))
            case _:
                raise ReadError(forms.why_unknown(text), at)
        return None

    def _opaque(self) -> None:
        at, before = self.stream.rest[0].at, self.out[-1] if self.out else None
        added = before is None or before == "+" or before.type in ("OPEN", "RELATION", "_COMMA")
        within = self.opened[-1][0] if self.opened else ""
        self.out.append(Token("OPAQUE", take_opaque(self.stream, added=added, within=within), at))

    def _number(self, digits: str) -> None:
        at = self.stream.at
        if self.out and self.out[-1].type == "NUMBER":
            raise ReadError("an operator is missing between two numbers", at)
        ahead = "".join(
            takewhile(lambda text: text in "0123456789.", (token.text for token in self.stream.rest))
        )
        for _ in re.split(r"\.(?!\d)", ahead)[0]:
            digits += self.stream.take().text
        self.out.append(Token("NUMBER", digits, at))

    def _name(self) -> None:
        at = self.stream.rest[0].at
        name, exponent = take_name(self.stream)
        if bracket := take_conditional(self.stream):
            self.out.append(Token("OPAQUE", replace(bracket, source=name.typed + bracket.source), at))
            return
        if name.power == "T" and "bold" in name.stem:
            exponent = [Tex(r"\top", at)]
        self.out.append(Token("NAME", replace(name, power="") if spelled(exponent) in _MARKS else name, at))
        if exponent:
            self._power(exponent)

    def _power(self, exponent: list[Tex]) -> None:
        if spelled(exponent) == "+" and self.out and self.out[-1].type == "CLOSE":
            return self._emit_positive_part()
        if spelled(exponent) in _MARKS:
            return self._mark("^", exponent)
        if self.stream.peek() in ("^", "!"):
            raise ReadError(
                f"put brackets around what this `{self.stream.peek()}` applies to", self.stream.at
            )
        self._emit("_CARET", "^")
        return self._group(exponent)

    def _mark(self, sign: str, script: list[Tex]) -> None:
        """A transpose, or a prime, a star or a subscript on a bracket."""
        text = spelled(script)
        if text == "+" and self.out[-1] == ")":
            return self._emit_positive_part()
        cause = "transposes are not supported, and a prime, a star or a subscript is read on a name only"
        return self._emit(
            "MARK", Opaque(_MARKS[text] if sign == "^" else sign + (text and f"({text})"), cause)
        )

    def _emit_positive_part(self) -> None:
        start = self._start_of(("OPEN",), len(self.out) - 1)
        if start < 0 or (start and self.out[start - 1].type in ("NAME", "BUILTIN")):
            raise ReadError("it is unclear what `^+` applies to: write `\\max\\{x, 0\\}`", self.stream.at)
        self._enclose(start, "max", [Tex("0", self.stream.at)])

    def _start_of(self, stops: Iterable[str], end: int) -> int:
        """The place of the last token before `end` that is one of `stops` and in no inner bracket."""
        depth = 0
        for index in reversed(range(end)):
            if not depth and self.out[index].type in stops:
                return index
            depth += (self.out[index].type == "CLOSE") - (self.out[index].type == "OPEN")
        return -1

    def _enclose(self, start: int, builtin: str, *more: Sequence[Tex]) -> None:
        """Make the tokens from `start` on the first argument of a builtin."""
        first, self.out[start:] = self.out[start:], []
        self._call("BUILTIN", builtin, [], *more)
        self.out[start + 2 : start + 2] = first

    def _close(self, bracket: str) -> None:
        if self._inside("|"):  # it was the bar of f(x | y)
            index = self.opened.pop()[1]
            self.out[index : index + 2] = [Token("GIVEN", "|", self.out[index].start_pos)]
        if self._inside(r"\int"):
            raise ReadError("this integral has no differential", self.out[self.opened[-1][1]].start_pos)
        opening, start = self.opened.pop() if self.opened else ("", 0)
        self._emit("CLOSE", bracket)
        if opening + bracket == "[]" and forms.take_limits(self._ahead())[0]:
            self._evaluate(start)

    def _evaluate(self, start: int) -> None:
        if mark := forms.take_label(self.stream):
            self.out.insert(start, Token("OPEN", "", self.stream.at))
            self._emit("CLOSE")
            return self._mark("_", mark)
        builtin, points = forms.take_evaluation(self.stream)
        return self._enclose(start, builtin, *points)

    def _bar(self, bar: str) -> None:
        if bar != r"\lvert" and self._inside("|") and self._after_operand():
            self.opened.pop()
            self._emit("CLOSE")
        elif self.stream.peek() == "_":
            start = self._start_of(("OPEN", "SIGN", "RELATION", "_COMMA", "GIVEN"), len(self.out)) + 1
            in_a_sum = (
                start > 1 and self.out[start - 2].type in _OPERAND_ENDS and self.out[start - 1].type == "SIGN"
            )
            if in_a_sum and forms.take_limits(self._ahead())[1]:
                raise ReadError("it is unclear how many terms this bar covers: add brackets", self.stream.at)
            self._evaluate(start)
        else:
            self.opened.append(("|", len(self.out)))
            self._emit("BUILTIN", "abs")
            self._emit("OPEN")

    def _braces(self, inside: list[Tex]) -> None:
        """Braces do not print, so they group only where the printed page groups too."""
        inside = forms.without_infix(inside)
        marks = {inside[index].text for index in outermost(inside)}
        if self.stream.peek() == "^" and marks & {"+", "-", "/"}:
            raise ReadError(
                "these braces print no bracket, so the power covers one term only", self.stream.at
            )
        if self.stream.peek() == "^" and "^" in marks:
            self._group(inside)
        else:
            self.stream.push(inside)

    def _prefix(self, command: str) -> None:
        base = [take_script(self.stream)] if self.stream.accept("_") else []
        if base and _PREFIXES[command] != "log":
            raise ReadError(f"`{command}` takes no subscript", self.stream.at)
        self._call("OPERATOR", _PREFIXES[command], *base)
        if self.stream.peek() == "{":
            argument = self.stream.argument()
            if list(outermost(argument)):
                self._group(argument)
            else:
                self.stream.push(argument)

    def _fraction(self, top: list[Tex], bottom: list[Tex], at: int) -> None:
        if derivative := forms.derivative(top, bottom):
            operand, variables = derivative
            total = "" if any(token.text == r"\partial" for token in bottom) else "d"
            if operand:
                self._call("BUILTIN", "partial", operand, *variables, side=total)
            else:
                self._call("OPERATOR", "diff", *variables, side=total)
            return None
        if forms.is_other_derivative(top, bottom):
            self.stream.push([Tex(r"\frac", at), *braced(top, at), *braced(bottom, at)])
            return self._opaque()
        if self.out and self.out[-1].isdigit() and joined(top + bottom).isdigit():
            raise ReadError(r"this may be a mixed number or a product: write `+` or `\cdot`", self.stream.at)
        if self._inside(r"\int"):
            top, differential = forms.split_differential(top)
            self.stream.push(differential)
        return self._call("BUILTIN", "frac", top, bottom)

    def _open_integral(self) -> None:
        low, high = (split(end, "=")[-1] for end in forms.take_limits(self.stream))
        self.opened.append((r"\int", len(self.out)))
        self._call("BUILTIN", "int", low, high)
        self.out.pop()
        self._emit("_COMMA", ",")

    def _close_integral(self, name: Name) -> None:
        stream = self.stream
        if self.out[-1].type == "_COMMA" and stream.peek() not in ("", "+", "-", "=", ")", "]"):
            raise ReadError("write the differential after the integrand", stream.at)
        if self.out[-1].type in ("_COMMA", "TIMES"):
            self._emit("NUMBER", "1")
        self.opened.pop()
        self._emit("_COMMA", ",")
        self._emit("NAME", name)
        self._emit("CLOSE")
