"""The templates that typeset results, for a page or a notebook. Mathematics is MathML, so no script runs."""

from __future__ import annotations

import re
from functools import cache
from html import unescape
from xml.etree.ElementTree import Element, tostring

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from proofs_check.notation import latex
from proofs_check.reading import read_expression, read_statement
from proofs_check.reading.names import BUILTINS
from proofs_check.reports.evidence import SYMBOLS, erratum_text, evidence, place, settings_text, tally
from proofs_check.results import Report, Result, Verdict

MEANINGS = {
    Verdict.PROVED: ("✓", "true and defined on the whole stated domain"),
    Verdict.REFUTED: ("✗", "false or undefined at a point that meets the assumptions, rechecked rigorously"),
    Verdict.CHECKED: ("≈", "held at every test point: evidence, not proof"),
    Verdict.UNDECIDED: ("?", "none of these"),
    Verdict.UNREAD: ("…", "the text could not be read"),
    Verdict.GIVEN: ("≔", "a definition or premise, taken as stated"),
}
# Brackets grow to fit only in a font made for mathematics.
MATH_FONTS = Markup('"Latin Modern Math", "STIX Two Math", "Cambria Math", "DejaVu Math TeX Gyre", math')

_CALLED = re.compile(r"\b(\w*[^\W_])'*\(")
_DECLARED = re.compile(r"(\S+)( integer| real| constant)")
_INTERVAL = re.compile(r"([(\[])([^(),]+), ([^()]+)([)\]])")
_LONGEST_PREMISE = 150  # characters; as a fraction, a longer one runs off the page
_BREAKS = ("and", *"=≠<≤>≥+−")
_WORD = re.compile(r"\\mathrm\{(\w+)\}")


def notebook_table(report: Report[Result]) -> str:
    return templates().get_template("notebook.html").render(report=report)


def _mathematics(source: str, plain: str) -> Markup:
    """The formula in pieces, since browsers break no line inside MathML; or `plain`, if it cannot be set."""
    try:
        [[parts]] = convert_to_element(rf"\displaystyle {source}")
    except Exception:  # the converter's errors have no base of their own
        return _code(plain)
    pieces: list[Element] = []
    after_operand = False
    for part in parts:
        sign = unescape(part.text or "").strip()
        breaks = after_operand and sign in _BREAKS
        if breaks or not pieces:
            pieces.append(Element("math", displaystyle="true"))
        if breaks:
            part.set("form", "infix")
        pieces[-1].append(part)
        after_operand = sign not in (*_BREAKS, "(", ",")
    # The converter's own serialiser unescapes all text. This one restores only its character references.
    markup = "<wbr>".join(tostring(piece, encoding="unicode") for piece in pieces)
    return Markup(markup.replace("&amp;#x", "&#x"))


def _code(text: str) -> Markup:
    return Markup("<code>{}</code>").format(text)


def _prose(text: str) -> Markup:
    """A claim's text with each formula between backticks typeset."""
    pieces = text.split("`")
    return Markup().join(_formula(piece, True) if index % 2 else piece for index, piece in enumerate(pieces))


def _premise(text: str, of_claim: bool) -> Markup:
    """One of a result's assumptions, declarations and definitions."""
    if len(text) > _LONGEST_PREMISE:
        return _code(text)
    if text.startswith("let "):
        return "let " + _formula(text.removeprefix("let "), of_claim)
    if declared := _DECLARED.fullmatch(text):
        return _formula(declared[1], of_claim) + declared[2]
    return _formula(text, of_claim)


@cache
def _formula(text: str, of_claim: bool) -> Markup:
    if interval := _INTERVAL.fullmatch(text):
        low, high = (_formula(end, of_claim) for end in (interval[2], interval[3]))
        return Markup("{}{}, {}{}").format(interval[1], low, high, interval[4])
    # Claims and results write every product with *, so a name before a bracket is a function.
    functions = [f"{name} function" for name in _CALLED.findall(text) if name not in BUILTINS]
    try:
        is_relation = any(sign in text for sign in "<=>")
        read = read_statement(text, functions).claim if is_relation else read_expression(text, functions)
    except ValueError:
        return _code(text)
    return _mathematics(_in_symbols(latex(read)) if of_claim else latex(read), text)


def _in_symbols(source: str) -> str:
    """A claim's LaTeX with the parameters that are typed as words written as the papers write them."""
    return _WORD.sub(lambda word: f"{{{SYMBOLS[word[1]]}}}" if word[1] in SYMBOLS else word[0], source)


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=select_autoescape(["html"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        f.__name__.lstrip("_"): f
        for f in (
            _in_symbols,
            _mathematics,
            _premise,
            _prose,
            erratum_text,
            evidence,
            place,
            settings_text,
            tally,
        )
    }
    environment.globals |= {"MEANINGS": MEANINGS, "MATH_FONTS": MATH_FONTS}
    return environment
