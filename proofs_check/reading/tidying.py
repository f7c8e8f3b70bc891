"""A formula with its typesetting taken out."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import islice

from proofs_check.reading.errors import ReadError
from proofs_check.reading.limits import MAX_NESTING
from proofs_check.reading.tex import TEXT, Stream, Tex, braced, commands, joined, split
from proofs_check.spelling import GREEK

_SIZE = re.compile(r"\\(?:m?(?P<left>left)|m?(?P<right>right)|middle|[bB]igg?(?:(?P<l>l)|(?P<r>r)|m)?)")
_UNSEEN = {" ", "~", "&", "\\ "} | commands(
    ", ; : ! > / quad qquad enspace thinspace medspace thickspace negthinspace negmedspace negthickspace "
    "hfill displaystyle textstyle scriptstyle scriptscriptstyle limits nolimits nonumber notag qedhere qed "
    "strut mathstrut blacksquare square Box checkmark allowbreak relax protect ensuremath mathop mathord "
    "mathbin mathrel mathopen mathclose boxed substack mathclap mathllap mathrlap lefteqn shoveleft "
    "shoveright Aboxed xspace small footnotesize scriptsize tiny normalsize large Large "
    "noindent centering smallskip medskip bigskip displaylimits mathlarger mathsmaller "
    "$ vcenter mathinner mathpunct huge Huge LARGE nobreak hfil numberthis boldmath unboldmath"
)
_UNSEEN_WITH_ARGUMENT = commands(
    "label tag hspace vspace mspace phantom hphantom vphantom color textcolor footnote hypertarget hyperlink "
    "stepcounter refstepcounter index footnotetext marginnote marginpar todo"
)
_UNSEEN_WITH_OPTION = commands(
    "footnotemark hyperref MoveEqLeft displaybreak pagebreak nopagebreak linebreak smash"
)
_COUNTERS = commands("addtocounter setcounter")
_BRACES = commands("underbrace overbrace underbracket overbracket")
_FACTOR = re.compile(
    rf"[A-Za-z0-9^]|\\(cdot|times|[dt]?frac|sqrt|ln|log|exp|sum|int|{'|'.join(sorted(GREEK))})"
)
_STACKED = commands("overset underset stackrel")
_STACKED_ACCENTS = {
    r"\dot": (".", r"\cdot", r"\bullet", r"\centerdot"),
    r"\ddot": ("..", r"\cdot\cdot", r"\bullet\bullet"),
    r"\tilde": (r"\sim", r"\tilde{}"),
    r"\hat": (r"\wedge", r"\hat{}"),
    r"\bar": ("-", r"\_", r"\bar{}"),
    r"\breve": (r"\circ", r"\smile"),
}
_STACKED_SIGNS = {"def": r"\coloneqq", **dict.fromkeys(("d", "law", "dist", "s", "sgn", "sign"), r"\sim")}
_RANGED = re.compile("(arg)?(max|min)|sup|inf|p?lim")
_BOXES = {r"\resizebox": 3, r"\scalebox": 2, r"\adjustbox": 2, r"\colorbox": 2, r"\fbox": 1}  # arguments
_CANCELS = commands("cancel bcancel xcancel")
_SYNONYMS = {
    f"\\{name}": meaning
    for meaning, names in {
        r"\frac": "dfrac tfrac cfrac nicefrac sfrac",
        r"\binom": "dbinom tbinom",
        r"\le": "leq leqslant leqq",
        r"\ge": "geq geqslant geqq",
        r"\ne": "neq",
        "<": "lt",
        ">": "gt",
        r"\cdot": "times cdotp centerdot",
        "*": "ast star",
        "/": "div slash",
        "|": "vert",
        r"\|": "Vert lVert rVert",
        "[": "lbrack",
        "]": "rbrack",
        r"\{": "lbrace",
        r"\}": "rbrace",
        ":": "colon vcentcolon",
        r"\top": "intercal",
        r"\Delta": "varDelta triangle bigtriangleup",
        r"\to": "rightarrow longrightarrow",
        r"\dots": "ldots cdots dotsc dotsb dotsm dotso hdots vdots",
        r"\bar": "overline widebar Bar",
        r"\hat": "widehat Hat",
        r"\tilde": "widetilde Tilde",
        r"\dot": "Dot",
        r"\underline": "ubar underbar ushort",
        r"\mathcal": "cal symcal",
        r"\mathfrak": "frak textfrak",
        r"\check": "widecheck",
        r"\boldsymbol": "mathbf bold bm pmb vec bf symbf symbfit symbfup mathbfit mathbold Vec",
        r"\mathbb": "mathbbm mathds Bbb symbb",
        r"\mathrm": "operatorname operatornamewithlimits mathit mathsf mathtt mathnormal mathup "
        "symup symit symrm",
        r"\\": "cr newline",
    }.items()
    for name in names.split()
}


def tidied(tokens: Iterable[Tex], *, keep: frozenset[str] = frozenset()) -> list[Tex]:
    """The formula without spacing, sizing and annotations, and with one spelling of each symbol."""
    stream, tidy = Stream(tokens), list[Tex]()
    lefts: list[int | None] = []  # for each open \left, where it stands if it is the invisible one
    environments = depth = 0
    for token in stream:
        text, at = token
        if (depth := depth + (text == "{") - (text == "}")) > MAX_NESTING:
            raise ReadError(f"braces nest deeper than the limit of {MAX_NESTING}", at)
        environments += (text == r"\begin") - (text == r"\end")
        if text in keep and text in _UNSEEN_WITH_ARGUMENT:
            stream.accept("*")
            tidy += [token, *braced(stream.argument(), at)]
        elif text in keep or (text == "&" and environments):
            tidy.append(token)
        elif text == r"\mathsf" and joined(tidy[-2:]).endswith(("^", "^{")):
            letter = stream.argument()
            tidy += (
                [Tex(r"\top", at)]
                if joined(letter).strip() == "T"
                else [Tex(r"\mathrm", at), *braced(letter, at)]
            )
        elif text == r"\textbf" and re.match(r"\{[A-Za-z]\}", joined(islice(stream.rest, 3))):
            tidy.append(Tex(r"\boldsymbol", at))
        elif text in TEXT:
            tidy += (
                [Tex(r"\text", at), *braced(words, at)] if joined(words := stream.argument()).strip() else []
            )
        elif text in _STACKED:
            stream.push(_unstacked(token, stream.argument(), stream.argument()))
        elif text in _BOXES:
            stream.accept("*")
            *_, inside = (stream.argument() for _ in range(_BOXES[text]))
            stream.push([each for each in inside if each.text not in ("$", r"\(", r"\)")])
        elif text in _CANCELS:
            stream.push(_cancelled(token, stream.argument(), stream.peek()))
        elif text in _UNSEEN_WITH_ARGUMENT:
            stream.accept("*")
            stream.argument()
        elif text in _COUNTERS:
            stream.argument(), stream.argument()
        elif text in _UNSEEN_WITH_OPTION:
            stream.optional()
        elif text.endswith("intertext"):
            stream.argument()
            tidy.append(Tex(r"\\", at))
        elif text in _BRACES:
            _unbrace(stream, tidy[-1].text if tidy else "")
        elif size := _SIZE.fullmatch(text):
            _delimit(stream, size, tidy, lefts)
        elif text == "." and [each.text for each in tidy[-2:]] == [".", "."]:
            tidy[-2:] = [Tex(r"\dots", at)]
        elif text == r"\xrightarrow":
            stream.optional(), stream.argument()
            tidy.append(Tex(r"\to", at))
        elif text == r"\not" and stream.accept("="):
            tidy.append(Tex(r"\ne", at))
        elif text == r"\underaccent" and joined(stream.argument()) == r"\bar":
            tidy.append(Tex(r"\underline", at))
        elif text == r"\rm":
            stream.push([Tex(r"\mathrm", at), *braced(_letters(stream), at)])
        elif text not in _UNSEEN:
            tidy.append(Tex(_SYNONYMS.get(text, text), at))
            if text in (r"\\", r"\operatorname"):
                _skip_options(stream)
    return tidy


def _unstacked(command: Tex, note: list[Tex], base: list[Tex]) -> list[Tex]:
    """What stands over or under something is an accent, an operator's range, or else a remark."""
    at, mark, word = command.at, joined(note).strip(), _bare(base)
    if re.fullmatch(r"((over|under)set.*)?(sum|prod|int)", word):
        return [*base, Tex("_" if command.text == r"\underset" else "^", at), *braced(note, at)]
    if command.text == r"\underset" and _RANGED.fullmatch(word.lower()):
        return [Tex(f"\\{word.lower()}", at), Tex("_", at), *braced(note, at)]
    if joined(base).strip() == "=" and (sign := _STACKED_SIGNS.get(_bare(note).lower())):
        return [Tex(sign, at)]
    accent = next((name for name, marks in _STACKED_ACCENTS.items() if mark in marks), None)
    if not (accent and (word in GREEK or (len(word) == 1 and word.isalpha()))):
        return base
    return [Tex(r"\underline" if command.text == r"\underset" else accent, at), *braced(base, at)]


def _bare(tokens: list[Tex]) -> str:
    """The letters, without their font."""
    return re.sub(r"\\(text|math|operatorn|rm)[a-z]*|\W", "", joined(tokens))


def _cancelled(command: Tex, struck: list[Tex], following: str) -> list[Tex]:
    """What is struck out still counts, unless a number replaces it or the stroke is part of a name."""
    is_name = following in ("_", "^") or all(token.at == command.at for token in struck)  # as a macro is
    return [*struck, Tex(r"\struck", command.at)] if is_name or following.isdigit() else struck


def _unbrace(stream: Stream, before: str) -> None:
    """Drop the note of an underbrace. A sum under one, beside a factor, has two readings."""
    body = stream.argument()
    if stream.accept("_", "^"):
        stream.argument()
    after = stream.peek()
    is_sum = sum(any(token.text.strip() for token in term) for term in split(body, "+", "-")) > 1
    if is_sum and (before == ")" or after == "(" or _FACTOR.fullmatch(before) or _FACTOR.fullmatch(after)):
        body.append(Tex(r"\braced", stream.at))
    stream.push(body)


def _letters(stream: Stream) -> list[Tex]:
    letters = []
    while stream.peek().isalpha():
        letters.append(stream.take())
    return letters


def _skip_options(stream: Stream) -> None:
    r"""Drop the star and the length in `\\*[6pt]`, but not a bracket that opens the next line."""
    stream.accept("*")
    if stream.peek() == "[":
        ahead = "".join(token.text for token, _ in zip(stream.rest, range(16), strict=False))
        if re.match(r"\s*\[\s*-?[\d.]*\s*(pt|em|ex|mm|cm|in|\\jot|\\[a-z]+skip\w*)\s*\]", ahead):
            stream.optional()


def _delimit(stream: Stream, size: re.Match[str], tidy: list[Tex], lefts: list[int | None]) -> None:
    """Act on a sizing command, which tells an opening bar from a closing one."""
    invisible, opened = stream.accept("."), None
    if size["left"]:
        lefts.append(len(tidy) if invisible else None)
    elif size["right"] and lefts:
        opened = lefts.pop()
    opens, closes = size["left"] or size["l"], size["right"] or size["r"]
    if not invisible and (opens or closes) and stream.accept("|", r"\vert", r"\lvert", r"\rvert"):
        at = stream.at
        if opened is not None and stream.peek() in ("_", "^"):
            tidy[opened:] = [Tex(r"\evaluated", at), *braced(tidy[opened:], at)]
        else:
            tidy.append(Tex(r"\lvert" if opens else "|" if stream.peek() == "_" else r"\rvert", at))
