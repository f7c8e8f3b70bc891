"""What is known about the names when a formula is read."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import dataclass, field, fields, replace
from functools import lru_cache
from graphlib import CycleError, TopologicalSorter

from proofs_check.reading.errors import ReadError
from proofs_check.reading.grammar import Part, core, is_logarithm, name_of, separators, uses
from proofs_check.reading.names import is_symbol
from proofs_check.spelling import is_opaque, opaque_name
from proofs_check.statement import BINDERS, ONE, Definition, Expr, Op, Statement, node, variable

_E = variable("e")
DIFFERENCES = frozenset({"d", "Delta"})  # with a name after it, each may be part of one symbol


@lru_cache(maxsize=4096)
def names_in(expr: Expr) -> frozenset[str]:
    """The free variables and the functions called."""
    return expr.free | {part.function.name for part in expr.walk() if part.op is Op.CALL}


def holds_opaque(*exprs: Expr) -> bool:
    return any(is_opaque(name) for expr in exprs for name in expr.free)


def needs(definition: Definition) -> frozenset[str]:
    return names_in(definition.body) - set(definition.parameters)


def written_out(expr: Expr, *definitions: Definition) -> Expr:
    check_arities((expr, *(definition.body for definition in definitions)), definitions)
    return Statement(expr, definitions=definitions).expanded().claim


@dataclass
class Scope:
    variables: set[str] = field(default_factory=set)  # seen with no bracket after them
    premised: set[str] = field(default_factory=set)  # seen so in an assumption or a definition
    declared: set[str] = field(default_factory=set)  # declared real, integer or constant
    integers: set[str] = field(default_factory=set)
    constants: set[str] = field(default_factory=set)
    sequences: set[str] = field(default_factory=set)
    labels: set[str] = field(default_factory=set)
    functions: dict[str, tuple[str, ...]] = field(default_factory=dict)  # with their parameters, if known
    definitions: dict[str, Definition] = field(default_factory=dict)
    assumptions: list[Expr] = field(default_factory=list)
    conditionals: set[tuple[str, str]] = field(default_factory=set)  # such as ("p", ",|") for p(x, y | z)
    counted: set[str] = field(default_factory=set)  # stems seen with a superscript such as (k)
    # What a manuscript's use of its names shows, without a declaration.
    calls: dict[str, set[tuple[str, ...]]] = field(default_factory=dict)  # with the arguments that are names
    last_called: dict[str, bool | None] = field(default_factory=dict)  # or last a factor; None if both
    recurring: set[str] = field(default_factory=set)  # stems that stand in more than one formula
    indexed: set[str] = field(default_factory=set)  # stems that may be sequences
    differences: set[str] = field(default_factory=set)  # d or Delta, as after `dx = ...`
    arrays: set[str] = field(default_factory=set)  # written out as a matrix, or transposed
    operators: set[str] = field(default_factory=set)  # such as an E that always has something after it
    dependence: dict[str, frozenset[str]] = field(default_factory=dict)  # what an undefined name moves with
    solved: set[str] = field(default_factory=set)  # a display has given their values
    overloaded: set[str] = field(default_factory=set)  # called here with different numbers of arguments
    e_is_effort: bool = False
    allows_opaque: bool = False  # an expectation or the like may stand as one quantity

    def copy(self) -> Scope:
        return Scope(*(copy(getattr(self, each.name)) for each in fields(self)))

    def notice(self, parts: Iterable[Part], *, premise: bool = False) -> None:
        """Learn which names stand as variables in these formulas."""
        for use in (use for part in parts for use in uses(part)):
            name, after = use.name, use.following
            merges = name.variable in DIFFERENCES and after and (name_of(after) or is_logarithm(after))
            if use.arguments is None and not merges:
                self.variables |= {name.variable, name.labelled.variable}
                self.premised |= {name.variable} if premise else set()
            if after is not None and len(use.arguments or ()) > 1:
                self.conditionals.add((name.function, separators(core(after))))
            if re.fullmatch(r"\(\w\)", name.power) and use.arguments is None:
                self.counted.add(name.stem)

    def hides(self, name: str | None = None) -> bool:
        """Whether a quantity may be opaque. If a name is at fault, the manuscript must use it elsewhere."""
        return self.allows_opaque and (name is None or name.partition("_")[0] in self.recurring)

    def opaque(self, text: str, error: ReadError) -> Expr:
        """One quantity that is known by its text alone, or else the error."""
        if not self.hides(error.about):
            raise error
        return variable(opaque_name(text))

    def is_number(self, name: str) -> bool:
        """Whether the name is declared or defined as a number."""
        return name in self.declared or (name in self.definitions and name not in self.functions)

    def is_presumed_function(self, name: str) -> bool:
        return name in self.calls and name not in self.functions and name not in self.declared

    def refuse_run_together(self, words: Iterable[str]) -> None:
        """In the plain notation, `ab` beside a and b was most likely meant as their product."""
        for word in sorted(words):
            settled = word in self.declared or word in self.definitions or word in self.functions
            if (
                re.fullmatch("[a-z]{2,}", word)
                and set(word) <= self.variables
                and not (settled or is_symbol(word))
            ):
                raise ReadError(
                    f"`{word}` may be one name or a product: "
                    f"write `{'*'.join(word)}`, or declare `{word} real`",
                    declaration=f"{word} real",
                )

    def reached(self, *exprs: Expr) -> set[str]:
        """The names in these expressions, and in the definitions that they lead to."""
        found: set[str] = set()
        pending = [name for expr in exprs for name in names_in(expr)]
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending += needs(self.definitions[name]) if name in self.definitions else ()
        return found

    def exposing(self, name: str, expr: Expr) -> Expr:
        """The expression with the definitions that use `name` written out, so that it can be bound."""
        hiding = [
            definition
            for definition in self._definitions_for(expr)
            if definition.name != name and name in self.reached(*map(variable, needs(definition)))
        ]
        return written_out(expr, *hiding)

    def statement(self, claim: Expr, hypotheses: Iterable[Expr] = ()) -> Statement:
        """The claim under all that is in scope."""
        hypotheses = tuple(hypotheses)
        assumptions = (*self.assumptions, *hypotheses)
        definitions = self._definitions_for(claim, *assumptions)
        if clash := sorted(self.integers & {definition.name for definition in definitions}):
            raise ReadError(
                f"`{clash[0]}` is both defined and declared an integer: assume its equation instead"
            )
        bodies = [definition.body for definition in definitions]
        if holds_opaque(*bodies):
            raise ReadError("a definition cannot hold an opaque quantity, which hides its variables")
        check_arities((claim, *assumptions, *bodies), definitions)
        e_is_variable = "e" not in self.constants and (
            "e" in self.declared
            or any("e" in (definition.name, *definition.parameters) for definition in definitions)
            or any(
                part.op in BINDERS and part.args[1] == _E
                for x in (claim, *assumptions, *bodies)
                for part in x.walk()
            )
            or any(map(_holds_bare_e, self.assumptions))
            or (self.e_is_effort and any(map(_holds_effort, (claim, *hypotheses, *bodies))))
        )
        if not e_is_variable:
            claim, assumptions = _with_euler(claim), tuple(map(_with_euler, assumptions))
            definitions = tuple(replace(each, body=_with_euler(each.body)) for each in definitions)
        return Statement(claim, assumptions, frozenset(self.integers), definitions)

    def _definitions_for(self, *exprs: Expr) -> tuple[Definition, ...]:
        """The definitions that these use, each after those that it uses."""
        used = {
            name: self.definitions[name] for name in sorted(self.reached(*exprs)) if name in self.definitions
        }
        return tuple(used[name] for name in _ordered(used))


def _ordered(definitions: Mapping[str, Definition]) -> list[str]:
    graph = {name: sorted(needs(each) & definitions.keys()) for name, each in definitions.items()}
    try:
        return list(TopologicalSorter(graph).static_order())
    except CycleError as error:
        raise ReadError(
            f"`{error.args[1][0]}` is defined in terms of itself: assume the equation instead"
        ) from None


def check_arities(exprs: Iterable[Expr], definitions: Iterable[Definition]) -> None:
    arities = {definition.name: len(definition.parameters) for definition in definitions}
    for call in (part for expr in exprs for part in expr.walk() if part.op is Op.CALL):
        if arities.setdefault(call.function.name, len(call.args)) != len(call.args):
            raise ReadError(f"`{call.function.name}` is used with different numbers of arguments")


def _holds_bare_e(expr: Expr) -> bool:
    if "e" not in expr.free:
        return False
    args = expr.args[1:] if expr.op is Op.POW and expr.args[0] == _E else expr.args
    return expr == _E or any(map(_holds_bare_e, args))


def _holds_effort(expr: Expr) -> bool:
    squared = (
        part.op is Op.POW and part.args[0] == _E and part.args[1].op is Op.NUMBER for part in expr.walk()
    )
    return _holds_bare_e(expr) or any(squared)


@lru_cache(maxsize=4096)
def _with_euler(expr: Expr) -> Expr:
    if "e" not in expr.free:
        return expr
    if expr.op is Op.POW and expr.args[0] == _E:
        return node(Op.EXP, _with_euler(expr.args[1]))
    return node(Op.EXP, ONE) if expr == _E else expr.map(_with_euler)
