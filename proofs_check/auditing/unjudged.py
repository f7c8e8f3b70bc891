"""Relations that are read and shown, though they are nothing that could be proved or refuted."""

from __future__ import annotations

import re
from dataclasses import replace

from proofs_check.auditing.events import Link, Side
from proofs_check.reading.scope import holds_opaque
from proofs_check.reading.tex import outermost, split, tex_tokens
from proofs_check.results import Result, Verdict
from proofs_check.statement import BINDERS, INFINITY, Expr, links

LANDAU = ("O", "o", "Ocal")
APPROXIMATE = (r"\approx", r"\simeq", r"\cong")
_SYMBOLS = {
    **dict.fromkeys(APPROXIMATE, "≈"),
    r"\to": "→",
    r"\propto": "∝",
    r"\sim": "∼",
    r"\ll": "≪",
    r"\gg": "≫",
    r"\lesssim": "≲",
    r"\gtrsim": "≳",
    r"\gtrless": "≷",
    r"\lessgtr": "≶",
    r"\gtreqless": "⋛",
    r"\gtreqqless": "⋛",
    r"\lesseqgtr": "⋚",
    r"\succ": "≻",
    r"\prec": "≺",
    r"\succeq": "≽",
    r"\preceq": "≼",
    r"\succsim": "≿",
}
INFORMAL = frozenset(_SYMBOLS)
_SET_OPERATORS = re.compile(r"\\((big)?c[ua]p|setminus|backslash|emptyset|varnothing|arg(max|min)?)")
_ARRAY = re.compile(
    r"[(\[]?\\begin\{([pbB]?matrix|array)\}((?!\\begin).)*\\end\{\w+\}[)\]]?('|\^\{?(\\top|T|\\prime)\}?)?"
)


def why_unjudged(left: Side, link: Link, relation: Expr | None = None) -> str:
    """Empty for a relation that is true or false of numbers. With directives, names are numbers."""
    if relation and _is_about_finiteness(relation):
        return "it says that a quantity is finite, or is not, which its name cannot show"
    if link.sign in APPROXIMATE:
        return "an approximation is neither true nor false"
    if link.sign in INFORMAL:
        return f"the relation {_SYMBOLS[link.sign]} is not judged"
    if any(use.name.stem in LANDAU and use.arguments for use in (*left.uses, *link.right.uses)):
        return "a term such as O(h) is a bound, and no value"
    return ""


def _is_about_finiteness(relation: Expr) -> bool:
    is_worked_out = not holds_opaque(relation) and any(part.op in BINDERS for part in relation.walk())
    return not is_worked_out and any({INFINITY, -INFINITY} & {*each.args} for each in links(relation))


def shown(equation: Result, link: Link, why: str, *, given: bool) -> Result:
    """The result for such a relation, from that for the equation between its sides."""
    if symbol := _SYMBOLS.get(link.sign):
        statement = _with_sign(equation.statement, f" {symbol} ")
        equation = replace(equation, statement=statement, latex=_with_sign(equation.latex, f" {link.sign} "))
    return replace(equation, verdict=Verdict.GIVEN if given else Verdict.UNDECIDED, method=why)


def _with_sign(equation: str, sign: str) -> str:
    """An equals sign within a bracket, as under a sum, is not the relation's."""
    depth = 0
    for mark in re.finditer(r"[({⟨)}⟩]| = ", equation):
        depth += (mark[0] in "({⟨") - (mark[0] in ")}⟩")
        if mark[0] == " = " and not depth:
            return equation[: mark.start()] + sign + equation[mark.end() :]
    return equation


def kind_of_object(side: Side) -> str:
    """ "a set", "a matrix" or "a list", if the side is plainly one."""
    tokens = [token for token in tex_tokens(side.source) if token.text != " "]
    outer = [tokens[index].text for index in outermost(tokens)]
    if _ARRAY.fullmatch(side.source):
        return "a matrix"
    if any(map(_SET_OPERATORS.fullmatch, outer)):
        return "a set"
    if not tokens or outer[:1] not in ([], ["'"], ["^"], ["_"]):
        return ""
    if tokens[0].text == r"\{" and (outer[:1] == ["_"] or len(split(tokens[1:], ",", ":", "|", r"\mid")) > 1):
        return "a set"
    return "a list" if tokens[0].text in "([" and len(split(tokens[1:], ",", ";")) > 1 else ""
