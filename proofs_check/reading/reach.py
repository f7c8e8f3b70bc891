"""How far an operator reaches when no bracket says so."""

from __future__ import annotations

from collections.abc import Sequence

from lark import Tree

from proofs_check.reading import roles
from proofs_check.reading.errors import ReadError
from proofs_check.reading.grammar import (
    Part,
    Use,
    children,
    contents,
    core,
    first_token,
    is_logarithm,
    is_visible_bracket,
    kind,
    name_of,
    place,
    uses,
)
from proofs_check.reading.scope import Scope
from proofs_check.statement import Expr, Op, variable


def parts_taken(operator: Part, run: Sequence[Part]) -> int:
    """How many parts an operator takes in: all, or those before it comes again with the same variable."""

    def signature(part: Part) -> list[Part]:
        return [first_token(part), *contents(children(part)[1])[:1]]

    index = next((i for i, part in enumerate(run) if kind(part) == "operator" and not is_logarithm(part)), 0)
    if not index or first_token(operator) == "diff" or signature(run[index]) != signature(operator):
        return len(run)
    return index - (kind(run[index - 1]) == "TIMES")


def may_outlast(scope: Scope, parts: list[Part], body: Expr, limits: list[Expr]) -> bool:
    """Whether the last of these factors may stand outside the product sign before them."""
    if limits:
        return body.op is Op.MUL and limits[0].free.isdisjoint(scope.reached(body.args[-1]))
    return any(part == "*" or kind(core(part)) == "operator" for part in parts[1:])


def check_derivative(scope: Scope, parts: list[Part], by: list[Expr]) -> None:
    """After d/dx, a bracket or a call may be the whole operand, and so may all before another d/dx."""
    if kind(parts[0]) == "operator" and first_token(parts[0]) == "diff":
        return
    name = name_of(parts[0])
    called = name and parts[1:] and roles.is_call(scope, Use(name, parts[0], parts[1]))
    last, *rest = parts[1:] if called else parts
    later = scope.reached(*(variable(use.name.variable) for use in uses(Tree("term", rest))))
    may_end = is_visible_bracket(core(last)) or any(first_token(each) in ("diff", "partial") for each in rest)
    if may_end and any(x.free & later for x in by):
        raise ReadError(
            "it is unclear whether the derivative ends with this factor: add brackets", place(last)
        )
