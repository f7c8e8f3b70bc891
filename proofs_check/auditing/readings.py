"""What else the author of a step that looks like a slip may have meant."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from proofs_check.auditing.prose import Cue
from proofs_check.spelling import plain_name
from proofs_check.statement import ONE, ZERO, Expr, Op, Statement, node, variable

READINGS = (Cue.ZERO, Cue.ONE, Cue.EQUAL, Cue.COMPLEMENT, Cue.REACTION)  # the cues that suggest one
_SLOPES = (ONE, -ONE, ONE / 2, -ONE / 2)  # of the usual best replies


def other_readings(statement: Statement, cues: frozenset[Cue]) -> Iterator[tuple[Statement, str]]:
    """Each with the words that say so."""
    for name in (each.name for each in statement.definitions if len(each.parameters) == 1):
        if (claim := _as_factor(statement.claim, name)) != statement.claim:
            others = tuple(each for each in statement.definitions if each.name != name)
            reading = replace(statement, claim=claim, definitions=others)
            yield reading, f"it holds only if `{name}` is a factor"
    expanded = statement.expanded()
    if (claim := _as_labels(expanded.claim)) != expanded.claim:
        yield replace(expanded, claim=claim), "it holds only if a superscript is a label, and no power"
    if (claim := _as_powers(expanded.claim)) != expanded.claim:
        yield replace(expanded, claim=claim), "it holds only if a superscript is a power, and no label"
    yield from _moving_together(expanded, cues)
    for case in _special_cases(expanded, cues):
        yield case, "it holds only in a special case, which the words before it may set"


def _as_factor(expr: Expr, name: str) -> Expr:
    """With `name(a + b)` read as a product, since a function's letter may be used again for a number."""
    expr = expr.map(lambda part: _as_factor(part, name))
    is_call = expr.op is Op.CALL and expr.function.name == name and expr.function.orders == (0,)
    return variable(name) * expr.args[0] if is_call and expr.args[0].op is Op.ADD else expr


def _as_labels(expr: Expr) -> Expr:
    """With r^k as one name inside a derivative by k, and wherever it stands outside."""
    letters = {part.args[1] for part in expr.walk() if part.op is Op.DIFF}

    def renamed(part: Expr) -> Expr:
        if part.op is Op.POW and part.args[0].op is Op.VARIABLE and part.args[1] in letters:
            return variable(f"{part.args[0].name}__{part.args[1].name}")
        return part.map(renamed)

    return renamed(expr)


def _as_powers(expr: Expr) -> Expr:
    """With each label of one digit or letter as an exponent, since usage alone may have made it a label."""
    labelled = filter(None, (re.fullmatch(r"(\w+)__(\d|[A-Za-z])", name) for name in expr.free))
    return expr.substitute(
        {
            each[0]: variable(each[1]) ** (int(each[2]) if each[2].isdigit() else variable(each[2]))
            for each in labelled
        }
    )


def total_held_fixed(statement: Statement) -> str | None:
    """The Q in a derivative by q_i."""
    for part in statement.expanded().claim.walk():
        stem, _, index = part.args[1].name.partition("_") if part.op is Op.DIFF else ("", "", "")
        if index in tuple("ij123") and stem.islower() and stem.upper() in part.args[0].free:
            return stem.upper()
    return None


def _moving_together(expanded: Statement, cues: frozenset[Cue]) -> Iterator[tuple[Statement, str]]:
    """A derivative by q_i that also moves the total Q, or q_1, or a rival's q_2 where the words say so."""
    left, *rest = expanded.claim.args
    if left.op is not Op.DIFF or left.args[1] != left.args[2]:
        return
    body, own = left.args[0], left.args[1].name
    for name in sorted(body.free - {own}):
        (stem, _, index), (own_stem, _, own_index) = name.partition("_"), own.partition("_")
        includes = stem != own_stem or index.isdigit() != own_index.isdigit()
        slopes = _SLOPES if Cue.REACTION in cues else _SLOPES[:includes]
        for slope in slopes if stem.lower() == own_stem.lower() else ():
            moved = left + slope * node(Op.DIFF, body, variable(name), variable(name))
            reading = replace(expanded, claim=node(expanded.claim.op, moved, *rest))
            yield reading, f"it holds only if `{plain_name(name)}` moves with `{plain_name(own)}`"


def _special_cases(expanded: Statement, cues: frozenset[Cue]) -> Iterator[Statement]:
    """The statement with a variable of one side set to 0, to 1 or to another, or with two that sum to 1."""
    left, right = (side.free for side in expanded.claim.args[:2])
    for name in sorted(left | right):
        others = [*map(variable, sorted((left | right) - {name}))]
        values = {Cue.ZERO: [ZERO], Cue.ONE: [ONE], Cue.EQUAL: others} if name in left ^ right else {}
        values[Cue.COMPLEMENT] = [1 - other for other in others if other.name < name]
        for value in (value for cue in values if cue in cues for value in values[cue]):
            yield replace(expanded, claim=expanded.claim.substitute({name: value}))
