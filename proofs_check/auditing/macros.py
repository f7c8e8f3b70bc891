"""A manuscript's own macros. They are substituted as text; nothing in them is run."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from proofs_check.auditing.conditionals import Conditionals
from proofs_check.reading.errors import ReadError
from proofs_check.reading.tex import Stream, Tex, braced, commands, joined, tex_tokens

MAX_EXPANSION = 100_000  # tokens from one use of a macro
MAX_TOTAL_EXPANSION = 3_000_000
_LONGEST_NUMERATOR = 300  # tokens

_NO_VALUE, _TRUE, _FALSE = ([Tex(text, 0)] for text in (r"\NoValue", r"\BooleanTrue", r"\BooleanFalse"))
# What a style file does to these changes their look, and not their meaning.
_FIXED = commands(
    "begin end [ ] ( ) \\ label tag ref eqref input include section subsection subsubsection chapter "
    "footnote left right frac text item par mathbf mathrm mathit mathsf boldsymbol"
)
_FRACTIONS = commands("frac dfrac tfrac nicefrac sfrac binom dbinom tbinom")
_PROGRAMMING = re.compile(
    r"\\((?!@ifstar).*@.*|if(x|num|dim|cat|case|defined|csname)?|csname|expandafter|futurelet)"
)


class RunawayError(ValueError):
    def __init__(self, cause: str, at: int) -> None:
        super().__init__(cause)
        self.at = at


class Parameter(NamedTuple):
    """One of xparse's kinds of argument, which cover those of LaTeX and TeX."""

    kind: str  # mandatory, delimited (and optional), token (a flag), until, embellishment
    opening: str = ""
    closing: str = ""
    default: list[Tex] = _NO_VALUE

    def take(self, stream: Stream) -> list[Tex]:
        if self.kind == "m":
            return stream.argument()
        if self.kind == "e" and stream.accept(self.opening):
            return stream.argument()
        if self.kind == "u":
            return stream.until(self.closing)
        if not stream.accept(self.opening):
            return _FALSE if self.kind == "t" else [Tex(token.text, stream.at) for token in self.default]
        return (
            _TRUE
            if self.kind == "t"
            else stream.until(self.closing, self.opening if self.opening != self.closing else "")
        )


@dataclass(frozen=True)
class Macro:
    parameters: tuple[Parameter, ...]
    body: list[Tex]
    final: bool = False  # its body is a built-in command, as after \let\oldln\ln


class Macros:
    def __init__(self) -> None:
        self.table: dict[str, Macro] = {}  # replaced, never changed, so that holding it keeps a snapshot
        self.conditionals = Conditionals()
        self._spent: Counter[int] = Counter()
        self._total = 0

    def snapshot(self) -> Macros:
        copy = Macros()
        copy.table, copy.conditionals = self.table, Conditionals(dict(self.conditionals.switches))
        return copy

    def restore(self, outer: dict[str, Macro]) -> None:
        """At the end of a group, a macro that it redefined gets its old meaning back."""
        if outer is not self.table:
            self.table = self.table | outer

    def expanded(self, tokens: list[Tex]) -> list[Tex]:
        return list(self.expand(Stream(tokens)))

    def expand(self, stream: Stream) -> Iterator[Tex]:
        """The tokens that are left once definitions are learned and macros replaced."""
        for token in stream:
            text = token.text
            if text[0] != "\\":
                yield token
            elif macro := self.table.get(text):
                if macro.final:
                    yield Tex(macro.body[0].text, token.at)
                else:
                    self.call(macro, stream, token)
            elif text in _FRACTIONS:
                _brace_arguments(stream)
                yield token
            elif not (self._learn(text, stream) or self.conditionals.act(text, stream, self._meaning)):
                yield token

    def _meaning(self, text: str) -> str:
        return joined(macro.body) if (macro := self.table.get(text)) else text

    def call(self, macro: Macro, stream: Stream, token: Tex) -> None:
        arguments = [parameter.take(stream) for parameter in macro.parameters]
        body, result = iter(macro.body), list[Tex]()
        for text, _ in body:
            if text == "#" and (text := next(body, token).text) in map(str, range(1, len(arguments) + 1)):
                result += arguments[int(text) - 1]
            else:
                result.append(Tex(text, token.at))
        self._spent[token.at] += len(result) + 1
        self._total += len(result) + 1
        if self._spent[token.at] > MAX_EXPANSION or self._total > MAX_TOTAL_EXPANSION:
            limits = f"{MAX_EXPANSION:,} tokens for one use, or {MAX_TOTAL_EXPANSION:,} in all"
            raise RunawayError(
                f"the macro {token.text} calls itself, or expands past the limit of {limits}", token.at
            )
        stream.push(result)

    def _define(self, name: str, macro: Macro | None) -> None:
        """A macro that needs TeX's programming is left undefined, so that its formulas are unread."""
        if name in _FIXED:
            return
        self.table = {key: value for key, value in self.table.items() if key != name}
        if macro and not any(_PROGRAMMING.fullmatch(token.text) for token in macro.body):
            self.table[name] = macro
        elif macro and len(macro.parameters) == 1 and r"\label{#1}" in joined(macro.body):
            self.table[name] = Macro(macro.parameters, tex_tokens(r"\label{#1}"))

    def _learn(self, command: str, stream: Stream) -> bool:
        word = command[1:]
        if word in ("newcommand", "renewcommand", "providecommand", "DeclareRobustCommand", "newrobustcmd"):
            name, macro = _name(stream), Macro(_latex_parameters(stream), stream.argument())
            if word != "providecommand" or name not in self.table:
                self._define(name, macro)
        elif word in ("def", "gdef", "edef", "xdef"):
            name, pattern = _name(stream), _tex_macro(stream)
            self._define(name, pattern if word in ("def", "gdef") else None)
        elif re.fullmatch("(New|Renew|Provide|Declare)(Expandable)?DocumentCommand", word):
            name, parameters, body = _name(stream), _xparse_parameters(stream.argument()), stream.argument()
            self._define(name, None if parameters is None else Macro(parameters, body))
        elif re.fullmatch("(re)?newenvironment|(New|Renew|Provide|Declare)DocumentEnvironment", word):
            name = _name(stream)
            parameters = (
                _latex_parameters(stream) if word.islower() else _xparse_parameters(stream.argument())
            )
            body = stream.argument()
            self._define(f"begin {name}", None if parameters is None else Macro(parameters, body))
            self._define(f"end {name}", Macro((), stream.argument()))
        elif word == "DeclareMathOperator":
            self._define(_name(stream), Macro((), [Tex(r"\operatorname", 0), *braced(stream.argument(), 0)]))
        elif word == "DeclarePairedDelimiter":
            name, left, right = _name(stream), stream.argument(), stream.argument()
            body = [Tex(r"\left", 0), *left, *tex_tokens(r"#3\right"), *right]
            self._define(name, Macro((Parameter("t", "*"), Parameter("d", "[", "]"), Parameter("m")), body))
        elif word in ("let", "NewCommandCopy"):
            name, _, meaning = _name(stream), stream.accept("="), stream.argument()
            self._define(name, self.table.get(joined(meaning), Macro((), meaning, final=len(meaning) == 1)))
        else:
            return False
        return True


def _brace_arguments(stream: Stream) -> None:
    r"""In `\frac1\x` the denominator is all that the macro stands for, and not its first token."""
    ahead, start = Stream(islice(stream.rest, _LONGEST_NUMERATOR)), stream.at
    size, arguments = len(ahead.rest), list[Tex]()
    with suppress(ReadError):  # the formula's reader reports it
        arguments += braced(ahead.argument(), start)
        if ahead.peek() != "{":
            arguments += braced(ahead.argument(), start)
        for _ in range(size - len(ahead.rest)):
            stream.take()
        stream.push(arguments)


def _name(stream: Stream) -> str:
    stream.accept("*")
    return stream.word()


def _latex_parameters(stream: Stream) -> tuple[Parameter, ...]:
    count, default = joined(stream.optional() or []).strip() or "0", stream.optional()
    if not re.fullmatch("[0-9]", count):
        raise ReadError("a macro takes from 0 to 9 arguments", stream.at)
    parameters = [Parameter("m")] * int(count)
    if default is not None:
        parameters[:1] = [Parameter("d", "[", "]", default)]
    return tuple(parameters)


def _tex_macro(stream: Stream) -> Macro | None:
    pattern = []
    while stream.peek() not in ("{", ""):
        pattern.append(stream.take().text.strip())
    body = stream.argument()
    before, *delimiters = re.split("#[1-9]", "".join(pattern))
    if before or any(len(tex_tokens(delimiter)) > 1 for delimiter in delimiters):
        return None
    return Macro(
        tuple(Parameter("u" if delimiter else "m", closing=delimiter) for delimiter in delimiters), body
    )


def _xparse_parameters(specification: list[Tex]) -> tuple[Parameter, ...] | None:
    stream, parameters = Stream(token for token in specification if token.text not in " +!"), []
    for letter, _ in stream:
        match letter.lower():
            case "m":
                parameter = Parameter("m")
            case "s" | "t":
                parameter = Parameter("t", "*" if letter == "s" else stream.take().text)
            case "o":
                parameter = Parameter("d", "[", "]")
            case "e" if letter == "e":
                parameters += [Parameter("e", mark.text) for mark in stream.argument()]
                continue
            case "g":
                parameter = Parameter("d", "{", "}")
            case "d" | "r":
                parameter = Parameter("d", stream.take().text, stream.take().text)
            case _:
                return None
        parameters.append(parameter._replace(default=stream.argument()) if letter.isupper() else parameter)
    return tuple(parameters)
