"""Results as a self-contained page, and as tables in a notebook. Mathematics is MathML, so no script runs."""

from __future__ import annotations

import re
from base64 import b64encode
from collections import defaultdict
from functools import cache
from importlib.metadata import version
from itertools import groupby
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import tostring

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape
from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from proofs_check.notation import latex
from proofs_check.reading import read_expression, read_statement
from proofs_check.reading.names import BUILTINS
from proofs_check.reports.evidence import SYMBOLS, erratum_text, evidence, place, settings_text, tally
from proofs_check.results import Report, Result, Verdict

if TYPE_CHECKING:
    from proofs_check.claims.outcomes import Verification

MEANINGS = {
    Verdict.PROVED: ("✓", "true and defined on the whole stated domain"),
    Verdict.REFUTED: ("✗", "false or undefined at a point that meets the assumptions, rechecked rigorously"),
    Verdict.CHECKED: ("≈", "held at every test point: evidence, not proof"),
    Verdict.UNDECIDED: ("?", "none of these"),
    Verdict.UNREAD: ("…", "the text could not be read"),
    Verdict.GIVEN: ("≔", "a definition or premise, taken as stated"),
}

_CALLED = re.compile(r"\b(\w*[^\W_])'*\(")
_WORD = re.compile(r"\\mathrm\{(\w+)\}")


def audit_page(report: Report[Result]) -> str:
    return _page(
        report,
        title="Audit report",
        command="audit FILE",
        findings=[(result, None) for result in report.results if result.verdict == Verdict.REFUTED],
        sections=[(file, list(results)) for file, results in groupby(report.results, lambda one: one.file)],
        pictures={},
    )


def verification_page(report: Verification) -> str:
    from proofs_check.reports import figures

    ids = {result.id for result in report.results}
    pictures = defaultdict(list)
    for name, figure in figures.FIGURES.items():
        if figure.claim in ids:
            pictures[figure.claim].append((figure.caption, b64encode(figures.image(name, "svg")).decode()))
    return _page(
        report,
        title="Verification report",
        command="verify",
        findings=[(result, None) for result in report.surprises]
        + [(result, report.correction(result)) for result in report.findings],
        sections=[
            (paper, list(results)) for paper, results in groupby(report.results, lambda one: one.paper)
        ],
        pictures=pictures,
    )


def notebook_table(report: Report[Result]) -> str:
    return templates().get_template("notebook.html").render(report=report)


def _page(report: Report[Result], **content: Any) -> str:
    anchors = {
        id(result): f"step-{index}" if result.file else result.id
        for index, result in enumerate(report.results, 1)
    }
    template = templates().get_template("page.html")
    return template.render(
        report=report, anchor=lambda result: anchors[id(result)], version=version("proofs-check"), **content
    )


def _mathematics(source: str) -> Markup:
    # The converter's own serialiser unescapes all text. This one restores only its character references.
    markup = tostring(convert_to_element(rf"\displaystyle {source}"), encoding="unicode")
    return Markup(markup.replace("&amp;#x", "&#x"))


def _prose(text: str) -> Markup:
    """Text with each formula between backticks typeset."""
    pieces = text.split("`")
    return Markup().join(_formula(piece) if index % 2 else piece for index, piece in enumerate(pieces))


@cache
def _formula(text: str) -> Markup:
    # Claims write every product with *, so a name before a bracket is a function.
    functions = [f"{name} function" for name in _CALLED.findall(text) if name not in BUILTINS]
    try:
        is_relation = any(sign in text for sign in "<=>")
        read = read_statement(text, functions).claim if is_relation else read_expression(text, functions)
    except ValueError:
        return Markup("<code>{}</code>").format(text)
    return _mathematics(_in_symbols(latex(read)))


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
        for f in (_in_symbols, _mathematics, _prose, erratum_text, evidence, place, settings_text, tally)
    }
    environment.globals["MEANINGS"] = MEANINGS
    return environment
