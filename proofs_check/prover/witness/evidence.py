"""A rechecked point, written for a reader."""

from __future__ import annotations

from dataclasses import dataclass
from fractions import Fraction

from flint import arb

from numeric.balls import ball, working_precision
from proofs_check.notation import plain
from proofs_check.prover.enclosure import Value, is_known
from proofs_check.prover.witness.numerals import height
from proofs_check.prover.witness.problem import folded
from proofs_check.prover.witness.recheck import PRECISIONS, Finding
from proofs_check.statement import Expr, Function, Op, Statement, links, variable

SIDE_DIGITS = 10
MAX_SIDE_DIGITS = 40
ROOT_DIGITS = 25


@dataclass(frozen=True)
class Evidence:
    """A point that meets the assumptions and, for a counterexample, how the claim fails there."""

    values: dict[str, str]
    method: str
    argument: tuple[str, ...]
    trusts: tuple[str, ...]
    sides: tuple[str, str] | None = None
    link: int = 0
    undefined: bool = False


def written(statement: Statement, finding: Finding) -> Evidence:
    with working_precision(PRECISIONS[1]):
        values, point = _values(finding), finding.point
        place = (
            "At " + ", ".join(f"{name} = {value}" for name, value in values.items()) + ", " if values else ""
        )
        roots = tuple(
            f"{plain(variable(name))} is enclosed as a solution of {plain(statement.assumptions[index])}."
            for name, index in zip(point.roots, point.equations, strict=True)
        )
        trusts = tuple(dict.fromkeys(("Arb", *(("Krawczyk's test",) if roots else ()), *finding.trusts)))
        if finding.link is None:
            return Evidence(values, "example", (_sentence(place + "the assumptions hold"), *roots), trusts)
        digits = _digits_that_differ(finding)
        left, right = (_number(side, digits) for side in finding.sides)
        link = links(statement.claim)[finding.link]
        if finding.undefined:
            method, failure = (
                "undefined at a point",
                f"{plain(finding.undefined.expr)} is undefined: {finding.undefined}",
            )
        elif finding.difference == 0:
            method, failure = "equality at a point", f"{plain(link)} fails: both sides are exactly {left}"
        else:
            method, failure = (
                "counterexample",
                f"{plain(link)} fails: the left side is {left} and the right is {right}",
            )
            if digits > SIDE_DIGITS:
                failure += f", a difference of {_number(finding.difference, 4, exact=False)}"
        argument = (_sentence(place + failure), *roots)
        return Evidence(
            values, method, argument, trusts, (left, right), finding.link, bool(finding.undefined)
        )


def _sentence(text: str) -> str:
    return text + "."


def _values(finding: Finding) -> dict[str, str]:
    point = finding.point
    coefficients = {name for function in point.functions for name in function.body.free}
    coefficients -= {name for function in point.functions for name in function.parameters}
    values = {name: _exact(expr) for name, expr in point.exact.items() if name not in coefficients}
    values.update((name, _enclosure(root)) for name, root in finding.roots.items())
    named = {plain(variable(name)): values[name] for name in sorted(values)}
    for function in point.functions:
        known = {name: expr for name, expr in point.exact.items() if name not in function.parameters}
        call = Expr(
            Op.CALL,
            tuple(map(variable, function.parameters)),
            Function(function.name, (0,) * len(function.parameters)),
        )
        named[plain(call)] = plain(folded(function.body.substitute(known)))
    return named


def _exact(expr: Expr) -> str:
    return str(expr.number) if expr.op is Op.NUMBER else plain(expr)


def _enclosure(root: arb) -> str:
    return str(root.str(ROOT_DIGITS))


def _digits_that_differ(finding: Finding) -> int:
    left, difference = finding.sides[0], finding.difference
    if left is None or difference is None:
        return SIDE_DIGITS
    shared = (abs(ball(left)) / abs(ball(difference))).log_base(10)
    return (
        max(SIDE_DIGITS, min(int(float(shared)) + 4, MAX_SIDE_DIGITS)) if shared.is_finite() else SIDE_DIGITS
    )


def _number(value: Value | None, digits: int, exact: bool = True) -> str:
    if value is None:
        return "undefined"
    if isinstance(value, Fraction) and exact and height(value) <= 70:
        return str(value)
    return str(ball(value).str(digits, radius=False)) if is_known(value) else "not computed"
