"""The conditionals that choose between two texts, where the choice is plain without running TeX."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice

from proofs_check.reading.errors import ReadError
from proofs_check.reading.limits import MAX_NESTING
from proofs_check.reading.tex import Stream, Tex, braced, commands, joined

_XPARSE = re.compile(r"\\If(NoValue|Value|Boolean|Blank)(TF|T|F)")
_DECLARING = commands("newboolean provideboolean newbool providebool newtoggle providetoggle")
_SETTING = re.compile(r"\\(?:set(?:boolean|bool|toggle)|(?:bool|toggle)(true|false))")
_COMPARING = {r"\if": re.compile(r" *(\d)([\d ])"), r"\ifnum": re.compile(r" *(\d+) *= *(\d+)")}
_LONGEST_TEST = 10  # tokens
_CHOOSING = commands("ifthenelse ifbool iftoggle ifstrempty ifblank")


@dataclass
class Conditionals:
    switches: dict[str, bool] = field(default_factory=lambda: {"true": True, "false": False, "mmode": True})

    def act(self, command: str, stream: Stream, meaning: Callable[[str], str]) -> bool:
        """Set a switch, or leave the chosen text in the stream. False if the command does neither."""
        if command in _COMPARING and (holds := _compared(command, stream, meaning)) is not None:
            stream.push(_branches(stream)[not holds])
            return True
        return self._set(command, stream) or self._choose(command, stream)

    def _set(self, command: str, stream: Stream) -> bool:
        if command == r"\newif":
            self.switches[stream.word().removeprefix(r"\if")] = False
        elif command in _DECLARING:
            self.switches.setdefault(stream.word(), False)
        elif setting := _SETTING.fullmatch(command):
            name = stream.word()
            self.switches[name] = (setting[1] or stream.word()).lower() == "true"
        elif (setting := re.fullmatch(r"\\(.+)(true|false)", command)) and setting[1] in self.switches:
            self.switches[setting[1]] = setting[2] == "true"
        else:
            return False
        return True

    def _choose(self, command: str, stream: Stream) -> bool:
        if command.startswith(r"\if") and command[3:] in self.switches:
            stream.push(_branches(stream)[not self.switches[command[3:]]])
        elif test := _XPARSE.fullmatch(command):
            tested = stream.word()
            holds = {
                "NoValue": tested == r"\NoValue",
                "Value": tested != r"\NoValue",
                "Boolean": tested == r"\BooleanTrue",
                "Blank": not tested,
            }[test[1]]
            branches = {letter: stream.argument() for letter in test[2]}
            stream.push(branches.get("T" if holds else "F", []))
        elif command == r"\@ifstar":
            starred, plain = stream.argument(), stream.argument()
            stream.push(starred if stream.accept("*") else plain)
        elif command == r"\mathchoice":
            displayed, *_ = (stream.argument() for _ in range(4))
            stream.push(displayed)
        elif command in _CHOOSING:
            return self._choose_argument(command, stream)
        else:
            return False
        return True

    def _choose_argument(self, command: str, stream: Stream) -> bool:
        test = stream.argument()
        holds = self._holds(command, joined(test).replace(" ", ""))
        if holds is None:
            stream.push(braced(test, stream.at))
        else:
            stream.push([stream.argument(), stream.argument()][not holds])
        return holds is not None

    def _holds(self, command: str, test: str) -> bool | None:
        if command in (r"\ifstrempty", r"\ifblank"):
            return not test
        if command != r"\ifthenelse":
            return self.switches.get(test)
        if switch := re.fullmatch(r"\\boolean\{(\w+)\}", test):
            return self.switches.get(switch[1])
        empty = re.fullmatch(r"\\(?:isempty\{([^{}]*)\}|equal\{([^{}]*)\}\{\})", test)
        return not (empty[1] or empty[2]) if empty else None


def _compared(command: str, stream: Stream, meaning: Callable[[str], str]) -> bool | None:
    r"""Take the test of `\if1\blind` or `\ifnum\draft=0`, if it compares digits."""
    ahead = [meaning(token.text) for token in islice(stream.rest, _LONGEST_TEST)]
    for size in reversed(range(len(ahead))):
        if test := _COMPARING[command].fullmatch("".join(ahead[:size])):
            for _ in range(size):
                stream.take()
            return test[1] == test[2]
    return None


def _branches(stream: Stream) -> tuple[list[Tex], list[Tex]]:
    r"""Take a conditional up to its `\fi`: what comes before its `\else`, and what comes after."""
    branches: list[list[Tex]] = [[]]
    start, depth = stream.at, 0
    for token in stream:
        if token.text == r"\fi" and not depth:
            return branches[0], branches[-1] if branches[1:] else []
        if token.text == r"\else" and not depth:
            branches.append([])
            continue
        opens = token.text.startswith(r"\if") and token.text != r"\iff" and stream.peek() != "{"
        depth += (opens or token.text in (r"\iftrue", r"\iffalse")) - (token.text == r"\fi")
        branches[-1].append(token)
        if depth > MAX_NESTING:
            break
    stream.push([token for branch in branches for token in branch])
    raise ReadError(r"this conditional has no `\fi`, or nests too deeply", start)
