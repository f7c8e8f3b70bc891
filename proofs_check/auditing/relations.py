"""The meaning of one link of a chain."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from proofs_check.auditing.events import Link, Side
from proofs_check.auditing.unjudged import APPROXIMATE, INFORMAL
from proofs_check.reading.errors import ReadError
from proofs_check.reading.grammar import Part, Use, lone, place
from proofs_check.reading.latex_lexer import TWO_EPSILONS
from proofs_check.reading.meaning import conjunction, expression, membership
from proofs_check.reading.operators import is_condition
from proofs_check.reading.premises import Let, head
from proofs_check.reading.scope import Scope, check_arities
from proofs_check.spelling import MARKED, plain_name
from proofs_check.statement import RELATIONS, Expr, Op, links, node, variable

_EQUALS = ("=", ":=", "=:", "equiv", *INFORMAL)
_INDEX_RANGE = re.compile(r"(?P<name>[ijkt])(=|\\in|\\ne).*|\d+|\\dots|[nNT]")


def read_link(scope: Scope, left: Side, link: Link, *, strict: bool) -> Expr:
    """The relation, or the relations, that the link states; for an informal sign, the equation."""
    if strict:
        return _read_link(scope, left, link, strict)
    scope = replace(scope, allows_opaque=True, overloaded=_overloaded(scope, [*left.uses, *link.right.uses]))
    try:
        return _read_link(scope, left, link, strict)
    except ReadError as error:
        if (stem := (error.declaration or "").removesuffix(" sequence")) not in scope.indexed:
            raise
    with suppress(ReadError):
        return read_link(_with_sequence(scope, stem), left, link, strict=strict)
    return _read_link(replace(scope, indexed=set()), left, link, strict)


def _overloaded(scope: Scope, uses: list[Use]) -> set[str]:
    called = (use for use in uses if use.name.function in scope.calls and use.like_a_call)
    arities = Counter(name for name, _ in {(use.name.function, len(use.arguments or ())) for use in called})
    return {name for name, count in arities.items() if count > 1}


def _with_sequence(scope: Scope, stem: str) -> Scope:
    """The manuscript writes c with an index elsewhere, so under a sum c is a sequence."""
    if stem in scope.definitions or stem in scope.functions:
        raise ReadError(f"`{stem}` has another meaning")
    definitions = {
        name: definition
        for name, definition in scope.definitions.items()
        if not any(each.startswith(f"{stem}_") for each in scope.reached(variable(name)))
    }
    return replace(
        scope, sequences=scope.sequences | {stem}, indexed=scope.indexed - {stem}, definitions=definitions
    )


def _read_link(scope: Scope, left: Side, link: Link, strict: bool) -> Expr:
    if link.sign not in (*_EQUALS, "in", *RELATIONS) or (strict and link.sign in INFORMAL - {*APPROXIMATE}):
        raise ReadError(f"the relation `{link.sign}` is not supported", link.at)
    if error := left.error or link.right.error:
        raise error
    if {"", "var"} <= set(re.findall(r"\\(var)?epsilon", left.source + link.right.source)):
        raise ReadError(TWO_EPSILONS, link.at)
    if len(left.parts) > 1 and not left.uses:
        raise ReadError("numbers stand between commas: decimals take a point", place(left.parts[1]))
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
    check_arities(relations, ())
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
        # A name of which only bounds are assumed may still be defined, though not as a mere number or letter.
        is_formula = let is not None and lone(let.body) is None
        assumed = scope.reached(*(each for each in scope.assumptions if each.op is Op.EQ or not is_formula))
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
