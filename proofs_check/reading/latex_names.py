r"""Names in LaTeX: a letter with its accents and scripts, such as `\bar p_{t+1}^*`."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice, takewhile

from proofs_check.reading.errors import ReadError
from proofs_check.reading.names import ELEMENTARY, UNSUPPORTED, Name, is_symbol
from proofs_check.reading.tex import Stream, Tex, braced, joined, outermost, split
from proofs_check.reading.tidying import tidied
from proofs_check.spelling import ACCENTS, GREEK, RAISED, opaque_name

_LETTERS = {f"\\{word}": word for word in GREEK} | {
    r"\varepsilon": "epsilon",
    r"\wp": "weierp",
    **dict.fromkeys((r"\Thorn", r"\TH"), "Thorn"),
    **{f"\\{word}": word for word in ("digamma", "aleph", "beth", "gimel", "daleth", "eth", "mho", "hbar")},
    **{f"\\var{word}": f"var{word}" for word in GREEK if word[0].isupper()},
    r"\imath": "i",
    r"\jmath": "j",
}
_ACCENTS = {command: mark for mark, command in ACCENTS.items()} | {r"\ddot": "dot"}
_RAISED = {command: mark for mark, command in RAISED.items()} | {
    "'": "prime",
    r"\dag": "dagger",
    r"\#": "sharp",
}
UPRIGHT = (r"\mathrm", r"\text")
_RANGED = {r"\Sigma": r"\sum", r"\Pi": r"\prod"}
_RANGE = re.compile(r"_\{\w(=|\\in|\\ne)")
_AFTER_STAR = re.compile(r"[-+,)\]/]|$")  # which no `*` that multiplies comes before
_WORD = re.compile(r"[A-Za-z]((\\_)?[A-Za-z0-9])*|[A-Za-z]{2,}(-[A-Za-z]{2,})+|i\.i\.d\.?")
_UPRIGHT_COMMANDS = {"e": r"\euler", "and": r"\land"}


def starts_name(text: str) -> bool:
    return (text.isascii() and text.isalpha()) or text in _LETTERS or text in _ACCENTS or text in UPRIGHT


def spell_command(stream: Stream) -> bool:
    r"""If the front of the stream spells a command, as `exp(` and `\mathrm{e}` do, put that in its place."""
    at = stream.rest[0].at if stream.rest else stream.at
    if stream.peek() in (*UPRIGHT, r"\boldsymbol"):
        command, inside = stream.take(), stream.argument()
        word = joined(inside).strip()
        if word.startswith((r"\mathbb", r"\partial")) or (word == "0" and command.text not in UPRIGHT):
            stream.push(tidied(inside))  # the font adds nothing
            return True
        if command.text not in UPRIGHT and not (word.isalnum() or whole_name(inside)):
            stream.push(braced(_emboldened(inside), at))
            return True
        word = "" if word == "e" and stream.peek() in ("_", "'") else word
        meant = _UPRIGHT_COMMANDS.get(word, f"\\{word}" if _is_function(word) else None)
        meant = meant if command.text in UPRIGHT else None
        stream.push([Tex(meant, at)] if meant else [command, *braced(inside, at)])
        return bool(meant)
    if stream.peek() in _RANGED and _RANGE.match(joined(islice(stream.rest, 1, 8))):
        stream.push([Tex(_RANGED[stream.take().text], at)])
        return True
    ahead = enumerate(islice(stream.rest, 12))
    typed = takewhile(lambda each: each[1].text.isalpha() and each[1].at - at in (0, each[0]), ahead)
    if not (letters := [token for _, token in typed]):
        return False
    word, following = joined(letters), joined(islice(stream.rest, len(letters), len(letters) + 1))
    function = word.lower() if word in ("Max", "Min") else word
    bracketed = following in ("(", "[", r"\{", "{", "_")
    if (_is_function(function) and bracketed) or (word in ("ln", "log", "exp") and starts_name(following)):
        for _ in letters:
            stream.take()
        stream.push([Tex(f"\\{function}", at)])
        return True
    if (len(word) > 3 and is_symbol(word)) or (following == "{" and word in ("rac", "ar", "hat", "ilde")):
        raise ReadError(f"in LaTeX `{word}` is a product of letters: is a backslash missing?", at)
    return False


def _emboldened(tokens: list[Tex]) -> list[Tex]:
    """A formula in a bold font, with the font on each of its names."""
    stream, bold = Stream(tokens), list[Tex]()
    while stream.rest:
        if starts_name(stream.peek()):
            at = stream.rest[0].at
            letter = take_argument(stream)
            bold += [Tex(r"\boldsymbol", at), *braced(letter, at)] if whole_name(letter) else letter
        elif (token := stream.take()).text in "^_":
            bold += [token, *braced(take_argument(stream), token.at)]
        else:
            bold.append(token)
    return bold


def _is_function(word: str) -> bool:
    return word in ELEMENTARY or word in ("lim", "plim") or UNSUPPORTED.fullmatch(word) is not None


def take_name(stream: Stream) -> tuple[Name, list[Tex]]:
    """The name at the front of the stream, and the exponent that it is raised to, if any."""
    name, exponent = _letter(stream), list[Tex]()
    if stream.peek() == "*" and _AFTER_STAR.match(joined(islice(stream.rest, 1, 2))):
        stream.push([Tex("^", stream.at)])
    while (mark := stream.peek()) in ("'", "_", "^"):
        at = stream.take().at
        if mark == "'":
            name = replace(name, primes=name.primes + 1)
        elif name.subscript if mark == "_" else exponent:
            raise ReadError(f"`{name}` has two {'sub' if mark == '_' else 'super'}scripts", at)
        elif mark == "_":
            name = replace(name, subscript=spelled(take_script(stream)))
        else:
            name, exponent = _raise(name, take_script(stream))
    return name, exponent


def whole_name(tokens: Sequence[Tex]) -> Name | None:
    """The name that these tokens spell, if they spell one and nothing else."""
    stream = Stream(tokens)
    if stream.peek() == "{":
        stream.push(stream.argument())
    if not starts_name(stream.peek()):
        return None
    name, exponent = take_name(stream)
    return None if exponent or stream.rest else name


def take_script(stream: Stream) -> list[Tex]:
    grouped = stream.peek() == "{"
    script = take_argument(stream)
    if not grouped and stream.rest and stream.rest[0].at <= stream.at + 1:
        pair = script[0].text + stream.peek()
        if pair.isdigit() or (pair[0] == "-" and pair[1:].isalnum()):
            raise ReadError("TeX takes only one digit or sign here: put braces around the whole", stream.at)
    return script


def take_argument(stream: Stream) -> list[Tex]:
    r"""One argument, where a command such as `\frac` or `\bar` brings its own along."""
    count = 2 if stream.peek() == r"\frac" else stream.peek() in (*_ACCENTS, *UPRIGHT, r"\sqrt")
    tokens = stream.argument()
    for _ in range(count):
        tokens += [Tex("{", stream.at), *take_argument(stream), Tex("}", stream.at)]
    return tokens


def spelled(tokens: Sequence[Tex]) -> str:
    """A script as it stands in a name."""
    stream, words = Stream(tokens), list[str]()
    for text, _ in stream:
        if text in UPRIGHT:
            stream.push(tidied(stream.argument()))
        elif text in _ACCENTS and stream.rest:
            words.append(spelled(take_argument(stream)) + _ACCENTS[text])
        elif text == "{":
            inner = spelled(stream.until("}"))
            words.append(inner if inner.isalnum() else f"({inner})")
        else:
            words.append("oo" if text == r"\infty" else _LETTERS.get(text, text.strip("\\ ")))
    return "".join(words).replace("{", "(").replace("}", ")")


def _letter(stream: Stream) -> Name:
    text, at = stream.take()
    if text in UPRIGHT:
        inside = stream.argument()
        if _WORD.fullmatch(word := joined(inside).strip()):
            return Name(re.sub(r"[\W_]", "", word))
        if text == r"\mathrm" and (scripted := re.match("[A-Za-z]{2,}(?=[_^])", word)):
            stream.push(inside[len(scripted[0]) :])
            return Name(scripted[0])
        if not (name := whole_name(tidied(inside))) or (text == r"\text" and word[0] != "\\"):
            raise ReadError(f"the words `{word}` stand inside a formula", at)
        return name
    if text not in _ACCENTS:
        return Name(_LETTERS.get(text, text))
    name = whole_name(under := take_argument(stream)) or _covered(text, under, stream)
    if _ACCENTS[text] == "dot":
        return replace(name, dots=name.dots + text.count("d"))
    return replace(name, stem=name.stem + _ACCENTS[text])


def _covered(accent: str, under: list[Tex], stream: Stream) -> Name:
    """What an accent covers, if that is more than one name."""
    if re.fullmatch("[A-Za-z]+", word := "".join(token.text for token in under)):
        return Name(word)
    if spelled(under) == "mathbbE":
        return Name("E")
    if not under:
        raise ReadError(f"`{accent}` stands over nothing", stream.at)
    if starts_name(under[0].text):
        name, exponent = take_name(rest := Stream(under))
        after = list(rest.rest)
        if not exponent and after[0].text == "(" and after[-1].text == ")" and not list(outermost(after)):
            stream.push(after)  # the dot of \dot{k(t)} is the function's
            return name
    return Name(opaque_name(joined(under)))


def _raise(name: Name, script: list[Tex]) -> tuple[Name, list[Tex]]:
    """Sort a superscript into marks, a label and an exponent."""
    while script and script[0].text == "{" and len(inner := Stream(script).argument()) == len(script) - 2:
        script = inner
    marks = []
    while script and script[0].text in _RAISED:
        marks.append(_RAISED[script.pop(0).text])
    if len(script) > 1 and all(token.text.isalpha() for token in script[:-1]) and script[-1].text == "*":
        marks.append(_RAISED[script.pop().text])
    stem = name.stem + "".join(mark for mark in marks if mark != "prime")
    name, text = replace(name, stem=stem, primes=name.primes + marks.count("prime")), spelled(script)
    upright = bool(script) and script[0].text in UPRIGHT and text.isalnum()
    listed = script[1:-1] if text.startswith("(") and not list(outermost(script)) else script
    no_number = text.endswith(("+", "-")) or len(split(listed, ",")) > 1
    if upright or no_number or (marks and text.isalpha()):
        return replace(name, label=name.label + text), []
    return replace(name, power=text), script
