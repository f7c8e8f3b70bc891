"""The meaning of one link of a chain."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from proofs_check.auditing.events import Link, Side
from proofs_check.reading.errors import ReadError
from proofs_check.reading.grammar import Part, place
from proofs_check.reading.meaning import conjunction, expression, membership
from proofs_check.reading.operators import is_condition
from proofs_check.reading.premises import Let, head
from proofs_check.reading.scope import Scope
from proofs_check.spelling import MARKED, plain_name
from proofs_check.statement import RELATIONS, Expr, Op, links, node, variable

APPROXIMATE = (r"\approx", r"\simeq", r"\cong")
_EQUALS = ("=", ":=", "=:", "equiv", *APPROXIMATE)
_INDEX_RANGE = re.compile(r"(?P<name>[ijkt])(=|\\in|\\ne).*|\d+|\\dots|[nNT]")


def read_link(scope: Scope, left: Side, link: Link, *, strict: bool) -> Expr:
    """The relation, or the relations, that the link states; for an approximation, the equation."""
    scope = replace(scope, allows_opaque=not strict)
    try:
        return _read_link(scope, left, link, strict)
    except ReadError as error:
        stem = (error.declaration or "").removesuffix(" sequence")
        if strict or stem not in scope.shifted - scope.sequences or stem in scope.definitions:
            raise
    # The manuscript writes both c_t and c_{t+1}, so under a sum c is a sequence.
    definitions = {
        name: definition
        for name, definition in scope.definitions.items()
        if not any(each.startswith(f"{stem}_") for each in scope.reached(variable(name)))
    }
    trial = replace(scope, sequences=scope.sequences | {stem}, definitions=definitions)
    return read_link(trial, left, link, strict=strict)


def _read_link(scope: Scope, left: Side, link: Link, strict: bool) -> Expr:
    if link.sign not in (*_EQUALS, "in", *RELATIONS):
        raise ReadError(f"the relation `{link.sign}` is not supported", link.at)
    if error := left.error or link.right.error:
        raise error
    if len(link.right.parts) != 1:
        raise ReadError("a list stands where one value is needed", place(link.right.parts[1]))
    [right], relations = link.right.parts, list[Expr]()
    for value in (_value(scope, part, strict) for part in left.parts):
        if link.sign == "in":
            relations += membership(scope, value, right)
        else:
            relations.append(
                node(Op.EQ if link.sign in _EQUALS else Op(link.sign), value, _value(scope, right, strict))
            )
    if not relations:
        raise ReadError("this interval has no finite end", link.at)
    return conjunction(relations)


def _value(scope: Scope, part: Part, strict: bool) -> Expr:
    value = expression(scope, part)
    if is_condition(value):
        raise ReadError("a relation stands where a value is needed", place(part))
    for each in value.walk():
        if each.op is Op.CALL and strict and scope.is_presumed_function(name := each.function.name):
            declaration = f"{plain_name(name)} function"
            raise ReadError(
                f"`{plain_name(name)}` is used as a function: declare `{declaration}`",
                place(part),
                declaration,
            )
        if each.op is Op.MUL and sum(any("bold" in name for name in arg.free) for arg in each.args) > 1:
            raise ReadError("a product of vectors or matrices is not supported", place(part))
        if each.op is Op.DIFF and not strict and each.args[1].name not in scope.reached(each.args[0]):
            cause = (
                f"nothing here is known to depend on `{plain_name(each.args[1].name)}`: define it with `let`"
            )
            raise ReadError(cause, place(part))
    return value


def read_conditions(scope: Scope, sides: Iterable[Side], relation: Expr) -> tuple[list[Expr], bool]:
    """The conditions that could be read, and whether one could not. "For all t" is no condition."""
    conditions, unclear = list[Expr](), False
    for side in sides:
        index = _INDEX_RANGE.fullmatch(side.source)
        if index and index["name"] not in scope.reached(relation):
            continue  # as in "q_i = ..., i = 1, 2"
        unclear |= side.error is not None
        for part in side.parts:
            try:
                condition = expression(scope, part)
            except ReadError:
                unclear = True
            else:
                conditions += links(condition) if is_condition(condition) else ()
                unclear |= not is_condition(condition) and condition.op is not Op.VARIABLE
    return conditions, unclear


def _let(scope: Scope, named: Side, body: Side) -> Let | None:
    defined = head(named.parts[0]) if len(named.parts) == 1 else None
    if not defined:
        return None
    name, parameters = defined
    if (
        (name.power and name.labelled.function not in scope.labels)
        or name.dots
        or (parameters and name.primes)
    ):
        return None
    return Let(name, parameters, (body.parts or named.parts)[0])


def defined_by(scope: Scope, left: Side, link: Link, seen: set[str], *, may_define: bool) -> Let | None:
    """The definition that the link makes, if it makes one."""

    def is_new(let: Let | None) -> bool:
        name = let.defined if let else None
        assumed = scope.reached(*scope.assumptions)
        return let is not None and not (
            name in seen or name in scope.definitions or name in assumed or name in scope.integers
        )

    forward, backward = _let(scope, left, link.right), _let(scope, link.right, left)
    match link.sign:
        case ":=":
            return forward
        case "=:":
            return backward
        case "equiv":
            return (
                backward
                if is_new(backward) and not is_new(forward)
                else forward
                if may_define or is_new(forward)
                else None
            )
        case "=" if may_define and forward and is_new(forward) and forward.defined != "e":
            # V(p^*) = s gives a value at one point.
            at_a_point = any((marked := MARKED.match(name)) and marked[2] for name in forward.parameters)
            return None if at_a_point else forward
    return None
