"""Assumptions, declarations and definitions."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from lark import Token, Tree

from proofs_check.reading.errors import ReadError
from proofs_check.reading.formulas import Notation, is_latex
from proofs_check.reading.grammar import (
    Part,
    children,
    contents,
    core,
    factors,
    is_visible_bracket,
    kind,
    lone,
    name_of,
    place,
    uses,
)
from proofs_check.reading.meaning import expression, placed
from proofs_check.reading.names import SETS, Name, is_symbol
from proofs_check.reading.operators import binding, is_condition
from proofs_check.reading.scope import Scope
from proofs_check.statement import PI, Definition, Op, links, node, variable

_DECIMAL_COMMA = "a number stands alone between commas: decimals take a point, as in 0.5"
_DECLARATION = re.compile(
    r"(?P<name>.*?[^\s\\])(?:[\s~]|\\[ ,;]|(?=\\text))+(?:\\text\w*\{\s*)?(?:is |are )?(?:an? )?"
    r"(?=[a-z])(?P<sign>positive|non-?negative)? ?"
    r"(?:(?P<kind>integer|real|constant|function|sequence|name)s?)?(?: numbers?)?[\s}$.]*",
    re.DOTALL,
)


@dataclass
class Premises:
    """One text of assumptions, parsed. Declarations act before any formula is given its meaning."""

    declarations: list[tuple[str, Part, Op | None]]  # the kind, the name, and how it compares with 0
    relations: list[Part]

    @classmethod
    def parse(cls, notation: Notation, text: str, start: int = 0) -> Premises:
        premises, waiting = cls([], []), list[Part]()
        for offset, item in _items(text):
            spelled_out = any(len(word) > 2 for word in re.findall("[A-Za-z]+", item) if is_symbol(word))
            latex = is_latex(text) and (
                is_latex(item) or not (spelled_out or re.search(r"[^^]\*|\w\w\w\(", item))
            )
            declared = _DECLARATION.fullmatch(item)
            source = declared["name"] if declared else item
            for part in notation.parse(source, start + offset, latex=latex and not declared):
                waiting.append(part)
                if declared:
                    sign = {None: None, "positive": Op.GT}.get(declared["sign"], Op.GE)
                    premises.declarations += [(declared["kind"] or "real", name, sign) for name in waiting]
                    waiting = []
                elif kind(part) in ("chain", "conjunction"):
                    premises._add(waiting[:-1], part)
                    waiting = []
        if waiting:
            premises._share_last_side(waiting)
        return premises

    def _add(self, subjects: list[Part], relation: Part) -> None:
        """Add a relation whose first side is shared by the subjects before it, as in `x, y > 0`."""
        first, *rest = children(relation)
        if numbers := [subject for subject in subjects if not any(uses(subject))]:
            raise ReadError(_DECIMAL_COMMA, place(numbers[0]))
        if self.relations and _is_open_range(self.relations[-1], relation):
            if not subjects:
                raise ReadError(
                    "this may be one range for both names, or one bound for each: "
                    "write `x, y in (0, 1)`, or `x > 0, y < 1`",
                    place(relation),
                )
            *low, name = children(self.relations.pop())
            self.relations += [Tree("chain", [*low, each, *rest]) for each in (name, *subjects, first)]
            return
        if subjects and (kind(relation) != "chain" or not (len(rest) == 2 and lone(first))):
            self._share_last_side(subjects)
            subjects = []
        members = lone(rest[-1])
        for subject in [*subjects, first]:
            if members is None or members.type != "SET":
                self.relations.append(Tree(kind(relation), [subject, *rest]))
            elif members in SETS and len(rest) == 2:
                integer, sign = SETS[members]
                self.declarations.append(("integer" if integer else "real", subject, sign))
            else:
                raise ReadError(_why_unclear(members, str(lone(subject) or "n")), members.start_pos)

    def _share_last_side(self, subjects: list[Part]) -> None:
        """Read the y of `0 < x, y`."""
        previous = children(self.relations[-1]) if self.relations else []
        if not any(uses(subjects[0])) and previous:
            raise ReadError(_DECIMAL_COMMA, place(subjects[0]))
        if len(previous) != 3 or not _is_name(previous[2]) or not all(map(_is_name, subjects)):
            raise ReadError(
                "an assumption is a relation, or a declaration such as `n integer`", place(subjects[0])
            )
        self.relations += [Tree("chain", [*previous[:2], subject]) for subject in subjects]

    def declare(self, scope: Scope) -> None:
        for what, part, sign in self.declarations:
            name, parameters = head(part) or (None, ())
            if name is None or (parameters and what != "function") or (what == "name" and not name.power):
                raise ReadError(
                    f"`{what}` is declared of a name, as in `n integer` or `p_S^2 name`", place(part)
                )
            if name.power:
                name = name.labelled
                scope.labels.add(name.function)
            if what == "function":
                scope.functions[name.function] = parameters
            elif what == "sequence":
                scope.sequences.add(name.stem)
            elif what != "name":
                _declare_number(scope, what, name.variable)
            if sign:
                scope.assumptions.append(node(sign, variable(name.variable), 0))
        scope.notice(self.relations, premise=True)

    def assume(self, scope: Scope) -> None:
        for part in self.relations:
            scope.assumptions += links(expression(scope, part))


def _why_unclear(members: str, name: str) -> str:
    if members == "N":
        return (
            f"ℕ may or may not hold 0: write `{name} integer, {name} >= 1` or `{name} integer, {name} >= 0`"
        )
    return "this set is not supported: write, say, `x, y > 0` or `n integer, n >= 1`"


def _declare_number(scope: Scope, what: str, name: str) -> None:
    scope.declared.add(name)
    scope.variables.add(name)
    scope.functions.pop(name, None)
    if what == "integer":
        scope.integers.add(name)
    elif what == "constant":
        scope.constants.add(name)
        if name == "pi":
            scope.definitions[name] = Definition(name, (), PI)


def _items(text: str) -> Iterator[tuple[int, str]]:
    """The pieces between the commas and `and`s that stand in no bracket, with their offsets."""
    depth = start = 0
    for mark in re.finditer(r"\\[,;]|[(\[{}\]),;]|(?<=\s)and(?=\s)", text + ","):
        depth += (mark[0] in "([{") - (mark[0] in ")]}")
        if mark[0] in (",", ";", "and") and (not depth or mark.start() == len(text)):
            if (item := text[start : mark.start()]).strip(" \t\n$"):
                yield start, item
            start = mark.end()


def _is_name(part: Part) -> bool:
    return (token := lone(part)) is not None and token.type == "NAME"


def _is_open_range(before: Part, after: Part) -> bool:
    """Whether two relations look like the ends of `0 < x, y < 1`."""
    match children(before), children(after):
        case [low, Token() as first, x], [y, Token() as second, _] if _is_name(x) and _is_name(y):
            return first[0] == second[0] and first[0] in "<>" and not any(uses(low)) and lone(x) != lone(y)
    return False


def head(part: Part) -> tuple[Name, tuple[str, ...]] | None:
    """The name and the parameters, if the part could be the left side of a definition."""
    match factors(part):
        case [factor] if (name := name_of(factor)) and (name.power or factor is core(factor)):
            return name, ()
        case [factor, bracket] if (name := name_of(factor)) and is_visible_bracket(bracket):
            parameters = tuple(str(lone(item)) for item in contents(bracket) if _is_name(item))
            if len(set(parameters)) == len(contents(bracket)) > 0 and (name.power or factor is core(factor)):
                return name, parameters
    return None


@dataclass
class Let:
    """One definition, parsed."""

    name: Name
    parameters: tuple[str, ...]
    body: Part

    @classmethod
    def parse(cls, notation: Notation, text: str, start: int = 0) -> list[Let]:
        lets = []
        for part in notation.parse(text, start):
            match children(part):
                case [left, "=", body] if (defined := head(left)) and not (defined[1] and defined[0].primes):
                    lets.append(cls(*defined, body))
                case _:
                    raise ReadError("a definition is `name = ...` or `u(p) = ...`", place(part))
        return lets

    @property
    def defined(self) -> str:
        return self.name.labelled.variable

    def declare(self, scope: Scope) -> None:
        if self.name.power:
            if self.name.power.isdigit() and self.name.labelled.function not in scope.labels:
                label = f"{self.name}^{self.name.power} name"
                raise ReadError(
                    f"a power cannot be defined: if it is a label, declare `{label}`", place(self.body), label
                )
            scope.labels.add(self.name.labelled.function)
        if self.parameters:
            scope.functions[self.defined] = self.parameters
        else:
            scope.functions.pop(self.defined, None)
        scope.variables.update(self.parameters or [self.defined])
        scope.notice([self.body], premise=True)

    def definition(self, scope: Scope) -> Definition:
        body = expression(scope, self.body)
        with placed(self.body):
            if is_condition(body):
                raise ReadError("a definition is `name = ...` or `u(p) = ...`")
            for parameter in self.parameters:
                body = binding(scope, body, variable(parameter))
        return Definition(self.defined, self.parameters, body)
