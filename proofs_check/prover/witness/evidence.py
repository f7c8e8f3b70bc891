"""A rechecked point, written for a reader."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from fractions import Fraction

from flint import arb

from numeric.balls import ball, working_precision
from proofs_check.notation import plain
from proofs_check.prover.enclosure import Value, enclose, is_known
from proofs_check.prover.witness.isolation import folded
from proofs_check.prover.witness.numerals import height
from proofs_check.prover.witness.recheck import PRECISIONS, Finding
from proofs_check.statement import Expr, Function, Op, Statement, links, variable

SIDE_DIGITS = 10
MAX_SIDE_DIGITS = 40
ROOT_DIGITS = 25
LONGEST_FRACTION = 70  # bits


@dataclass(frozen=True)
class Evidence:
    """A point that meets the assumptions and, for a counterexample, how the claim fails there."""

    values: dict[str, str]
    method: str
    argument: tuple[str, ...]
    trusts: tuple[str, ...]
    numbers: dict[str, arb] = field(compare=False)  # the variables' values, for further search
    sides: tuple[str, str] | None = None
    link: int = 0  # the position in the claim of the relation that fails
    undefined: bool = False
    tied: bool = False  # the sides are equal, which the claim forbids


def written(statement: Statement, finding: Finding) -> Evidence:
    point = finding.point
    with working_precision(PRECISIONS[1]):
        values = _values(statement, finding)
        numbers = {name: ball(enclose(expr, {})) for name, expr in point.exact.items()} | dict(finding.roots)
        place = ", ".join(f"{name} = {value}" for name, value in values.items())
        roots = tuple(
            f"{plain(variable(name))} is a certified solution of {plain(statement.assumptions[index])}"
            for name, index in zip(point.roots, point.equations, strict=True)
        )
        trusts = tuple(dict.fromkeys(("Arb", *(("Krawczyk's test",) if roots else ()), *finding.trusts)))
        met = (f"the assumptions hold at {place}", *roots) if values else ()
        example = Evidence(values, "example", met, trusts, numbers)
        return example if finding.link is None else _with_failure(example, statement, finding, finding.link)


def _with_failure(example: Evidence, statement: Statement, finding: Finding, link: int) -> Evidence:
    digits = _digits_that_differ(finding)
    left, right = (_number(side, digits) for side in finding.sides)
    tied = bool(finding.difference == 0)
    if finding.undefined:
        method = "undefined at a point"
        failure = f"{plain(finding.undefined.expr)} is undefined: {finding.undefined}"
    elif tied:
        method, failure = "equality at a point", f"the two sides are exactly equal, to {left}"
    else:
        method, failure = "counterexample", f"the left side is {left} and the right side is {right}"
        if digits > SIDE_DIGITS:
            failure += f", a difference of {_number(ball(finding.difference), 4)}"
    if len(relations := links(statement.claim)) > 1:
        failure = f"in {plain(relations[link])}, {failure}"
    return replace(
        example,
        method=method,
        argument=(*example.argument, f"there, {failure}" if example.values else failure),
        sides=(left, right),
        link=link,
        undefined=finding.undefined is not None,
        tied=tied,
    )


def _values(statement: Statement, finding: Finding) -> dict[str, str]:
    point, names = finding.point, statement.claim.free.union(*(link.free for link in statement.assumptions))
    values = {name: _exact(expr) for name, expr in point.exact.items() if name in names}
    values.update((name, root.str(ROOT_DIGITS)) for name, root in finding.roots.items())
    named = {plain(variable(name)): values[name] for name in sorted(values)}
    for function in point.functions:
        parameters = function.parameters
        call = Expr(
            Op.CALL, tuple(map(variable, parameters)), Function(function.name, (0,) * len(parameters))
        )
        known = {name: expr for name, expr in point.exact.items() if name not in parameters}
        named[plain(call)] = plain(folded(function.body.substitute(known)))
    return named


def _exact(expr: Expr) -> str:
    return str(expr.number) if expr.op is Op.NUMBER else plain(expr)


def _digits_that_differ(finding: Finding) -> int:
    left, difference = finding.sides[0], finding.difference
    if left is None or not is_known(difference):
        return SIDE_DIGITS
    shared = float((abs(ball(left)) / abs(ball(difference))).log_base(10))
    if not shared > SIDE_DIGITS - 3:
        return SIDE_DIGITS
    return int(shared) + 4 if shared < MAX_SIDE_DIGITS else SIDE_DIGITS + 1


def _number(value: Value | None, digits: int) -> str:
    if value is None:
        return "undefined"
    if isinstance(value, Fraction) and height(value) <= LONGEST_FRACTION:
        return str(value)
    if is_known(value):
        return str(ball(value).str(digits, radius=ball(value).rel_accuracy_bits() < 10))
    return "oo" if value > 0 else "-oo" if value < 0 else "not computed"
