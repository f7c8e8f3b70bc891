"""From a parsed formula to its expression. Whatever has two readings is refused here."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction

from lark import Token

from proofs_check.reading import operators
from proofs_check.reading.errors import ReadError
from proofs_check.reading.grammar import (
    Part,
    Use,
    children,
    contents,
    core,
    factors,
    first_token,
    is_visible_bracket,
    kind,
    name_of,
    parse,
    place,
)
from proofs_check.reading.names import UNSUPPORTED, Name
from proofs_check.reading.plain_lexer import plain_tokens
from proofs_check.reading.scope import DIFFERENCES, Scope
from proofs_check.spelling import GREEK, plain_name
from proofs_check.statement import INFINITY, ONE, ZERO, Expr, Function, Op, links, node, number, variable

MAX_DIGITS = 1000
MAX_DEPTH = 100  # of the expression

_EULER = node(Op.EXP, ONE)
Run = deque[Part]  # the factors of a term that are still to be read


@contextmanager
def placed(part: Part) -> Iterator[None]:
    """Give errors that have no place yet the place of this part."""
    try:
        yield
    except ReadError as error:
        raise ReadError(
            error.cause, place(part) if error.at is None else error.at, error.declaration
        ) from None


def expression(scope: Scope, part: Part) -> Expr:
    """The value or the relation that the part means."""
    try:
        expr = _Reader(scope).any(part)
    except RecursionError:
        expr = None
    if expr is None or _depth(expr) > MAX_DEPTH:
        raise ReadError(f"the formula nests deeper than the limit of {MAX_DEPTH} operations", place(part))
    return expr


def membership(scope: Scope, member: Expr, collection: Part) -> list[Expr]:
    """What it says of the member to lie in this interval or finite set."""
    match factors(collection):
        case [bracket] if is_visible_bracket(bracket):
            opening, closing = children(bracket)[0], children(bracket)[-1]
            points = [_Reader(scope).value(item) for item in contents(bracket)]
            if opening == "{" and points:
                gaps = [member if point == ZERO else member - point for point in points]
                return [node(Op.EQ, node(Op.MUL, *gaps) if gaps[1:] else gaps[0], ZERO)]
            if len(points) == 2:
                above = node(Op.LT if opening == "(" else Op.LE, points[0], member)
                below = node(Op.LT if closing == ")" else Op.LE, member, points[1])
                return [bound for bound in (above, below) if not {INFINITY, -INFINITY} & set(bound.args)]
    raise ReadError("membership is read only of an interval or a list of numbers", place(collection))


def conjunction(relations: list[Expr]) -> Expr:
    return relations[0] if len(relations) == 1 else node(Op.AND, *relations)


def _depth(expr: Expr) -> int:
    depth, level = 0, {expr}
    while level:
        depth, level = depth + 1, {arg for each in level for arg in each.args}
    return depth


def _extended(op: Op, left: Expr, right: Expr) -> Expr:
    return Expr(op, (*left.args, right)) if left.op is op else node(op, left, right)


def _number(token: Token) -> Expr:
    parts = re.fullmatch(r"(\d*\.?\d*)(?:[eE][+-]?(\d+))?", token)
    if not parts or re.match(r"0\d", token):
        raise ReadError(f"`{token}` is not a number; thousands take no separator", token.start_pos)
    if len(token) > MAX_DIGITS or int(parts[2] or 0) > MAX_DIGITS:
        raise ReadError(f"a number is longer than the limit of {MAX_DIGITS} digits", token.start_pos)
    return number(Fraction(str(token)))


def _side_by_side(run: Run) -> bool:
    return bool(run) and kind(run[0]) != "TIMES"


class _Reader:
    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.open_index: str | None = None  # bound by an operator whose reach the end of the term sets

    def any(self, part: Part) -> Expr:
        if kind(part) == "conjunction":
            relations = [self.any(each) for each in children(part)]
            if not all(map(operators.is_condition, relations)):
                raise ReadError("`and` joins relations only", place(part))
            return conjunction([link for relation in relations for link in links(relation)])
        if kind(part) != "chain":
            return self.value(part)
        first, *rest = children(part)
        left, relations = self.value(first), []
        for sign, right in zip(rest[::2], rest[1::2], strict=True):
            if sign == "in":
                relations += membership(self.scope, left, right)
            else:
                relations.append(node(Op(str(sign)), left, left := self.value(right)))
        return conjunction(relations)

    def value(self, part: Part) -> Expr:
        if kind(part) in ("chain", "conjunction"):
            raise ReadError("a relation stands where a value is needed", place(part))
        total, negative, open_indices = None, False, set[str | None]()
        for child in children(part) if kind(part) == "sum" else [part]:
            if kind(child) == "SIGN":
                negative ^= child == "-"
                continue
            reader = _Reader(self.scope)
            term = reader.product(deque(children(child)))
            if escaped := term.free & open_indices:
                raise ReadError(
                    f"`{min(escaped)}` is used after the term that binds it: add brackets",
                    place(child),
                )
            open_indices.add(reader.open_index)
            term, negative = -term if negative else term, False
            total = term if total is None else _extended(Op.ADD, total, term)
        assert total is not None
        return total

    def product(self, run: Run) -> Expr:
        value = self.factor(run)
        while run:
            sign = run.popleft() if kind(run[0]) == "TIMES" else "*"
            negative = kind(run[0]) == "SIGN" and run.popleft() == "-"
            factor = -self.factor(run) if negative else self.factor(run)
            if sign == "/" and _side_by_side(run):
                raise ReadError(
                    "it is unclear whether this factor is under the `/`: add brackets", place(run[0])
                )
            value = value / factor if sign == "/" else _extended(Op.MUL, value, factor)
        return value

    def factor(self, run: Run) -> Expr:
        part = run.popleft()
        with placed(part):
            if name := name_of(part):
                return self.named(name, part, run)
            if kind(core(part)) == "operator":
                return self.suffixed(part, self.operator(core(part), run))
            return self.suffixed(part, self.atom(core(part)))

    def suffixed(self, part: Part, value: Expr) -> Expr:
        """The value, under the powers and factorial signs that the part has."""
        if kind(part) not in ("power", "factorial"):
            return value
        base, *exponent = children(part)
        value = self.suffixed(base, value)
        if not exponent:
            if kind(base) == "factorial":
                raise ReadError("the double factorial is not supported")
            return node(Op.FACTORIAL, value)
        power = self.factor(deque(exponent[-1:]))
        power = -power if exponent[0] == "-" else power
        return node(Op.EXP, power) if value == _EULER and kind(base) == "CONSTANT" else value**power

    def atom(self, part: Part) -> Expr:
        if isinstance(part, Token):
            if part.type == "SET":
                raise ReadError("a set stands where a value is needed")
            return _number(part) if part.type == "NUMBER" else INFINITY if part == "oo" else _EULER
        if kind(part) == "builtin":
            name, bracket = children(part)
            return operators.apply(self.scope, str(name), *self.arguments(bracket, sided=name == "limit"))
        values = self.values(part)
        if len(values) != 1:
            raise ReadError("these brackets hold a list, or nothing, where one value is needed")
        return values[0]

    def arguments(self, bracket: Part, *, sided: bool = False) -> tuple[list[Expr], str | None]:
        opening, *_, closing = children(bracket)
        if f"{opening}{closing}" not in ("()", "[]", "{}", ""):
            raise ReadError(f"`{opening}` is closed by `{closing}`", place(closing))
        side = last if kind(last := children(bracket)[-2]) == "SIDE" else None
        if side and not sided:
            raise ReadError("an operand is missing here", place(side))
        return [self.any(item) for item in contents(bracket)], str(side) if side else None

    def values(self, bracket: Part) -> list[Expr]:
        values = self.arguments(bracket)[0]
        if any(map(operators.is_condition, values)):
            raise ReadError("a relation stands where a value is needed", place(bracket))
        return values

    def named(self, name: Name, part: Part, run: Run) -> Expr:
        scope = self.scope
        if name.variable in DIFFERENCES - scope.variables and part is core(part) and run and name_of(run[0]):
            part = run.popleft()
            changing = first_token(part).value
            name = replace(changing, stem=name.stem + changing.stem)
        if name.power and name.labelled.function in scope.labels:
            name, part = name.labelled, core(part)
        if UNSUPPORTED.fullmatch(name.function) and not (
            scope.is_number(name.variable) or name.function in scope.functions
        ):
            raise ReadError(f"the function `{name}` is not supported")
        use = Use(name, part, run[0] if run else None)
        if use.arguments is not None and self.is_call(use):
            after = run.popleft()
            return self.suffixed(after, self.call(name, part, self.values(core(after))))
        if name.stem in scope.sequences and name.subscript and not scope.is_number(name.variable):
            index = [self.value(item) for item in parse(plain_tokens(name.subscript, place(part) or 0))]
            sequence = Function(replace(name, subscript="").variable, (0,) * len(index))
            return self.suffixed(part, Expr(Op.CALL, tuple(index), sequence))
        if re.fullmatch(r"\(\w\)", name.power):
            label = f"{name}^{{{name.power}}} name"
            raise ReadError(f"this superscript may be a power or a label: declare `{label}`", None, label)
        return self.suffixed(part, self.variable(name))

    def is_call(self, use: Use) -> bool:
        """Whether a name before a bracket is a function, and not a factor."""
        scope, name = self.scope, use.name
        if name.function in scope.functions:
            return True
        presumed, listed = scope.is_presumed_function(name.function), len(use.arguments or ()) > 1
        if presumed and (use.like_a_call or name.variable not in scope.variables):
            return True
        raised = use.factor is not core(use.factor)
        stands_alone = name.variable in scope.variables or name.stem in scope.sequences
        if not listed and (
            scope.is_number(name.variable)
            or (not presumed and (stands_alone or (raised and not use.like_a_call)))
        ):
            return False
        shown = plain_name(name.function)
        raise ReadError(
            f"`{shown}` stands before a bracket, as a function or a factor might: "
            f"declare `{shown} function` or `{plain_name(name.variable)} real`",
            declaration=f"{shown} {'real' if name.stem in GREEK and not use.like_a_call else 'function'}",
        )

    def variable(self, name: Name) -> Expr:
        scope, shown = self.scope, plain_name(name.function)
        if scope.is_number(name.variable):
            return variable(name.variable)
        if name.function in scope.functions:
            raise ReadError(f"`{shown}` is a function, and stands here with no argument")
        if name.dots and name.function in scope.definitions:
            return operators.apply(scope, "partial", [variable(name.function), *[variable("t")] * name.dots])
        if name.dots or (name.primes and name.function in scope.definitions):
            declaration = f"{plain_name(name.variable)} real"
            raise ReadError(
                f"this may be a derivative of `{shown}`: declare `{shown} function` and give its argument, "
                f"or declare `{declaration}`",
                declaration=declaration,
            )
        return variable(name.variable)

    def call(self, name: Name, part: Part, args: list[Expr]) -> Expr:
        shown, definition = plain_name(name.function), self.scope.definitions.get(name.function)
        orders = (name.primes + name.dots,) if name.primes or name.dots else (0,) * len(args)
        exponent = children(part)[-1] if kind(part) == "power" else None
        if exponent is not None and (marked := re.fullmatch(r"\((\d\d?(?:,\d\d?)*)\)", _text(exponent))):
            orders, part = tuple(map(int, marked[1].split(","))), core(part)
        if not args or len(orders) != len(args):
            raise ReadError(f"it is unclear in which argument `{shown}` is differentiated, or it has none")
        if definition and len(definition.parameters) != len(args):
            raise ReadError(f"`{shown}` was defined with {len(definition.parameters)} argument(s)")
        if part is not core(part) and not (exponent is not None and _text(exponent).isdigit()):
            label = f"{shown}^{{{name.power}}}"
            raise ReadError(
                f"the superscript of `{shown}` may be a power, an inverse or a label: "
                f"put a power after the bracket, or declare `{label} function`",
                declaration=f"{label} function",
            )
        return self.suffixed(part, Expr(Op.CALL, tuple(args), Function(name.function, orders)))

    def operator(self, part: Part, run: Run) -> Expr:
        """A LaTeX operator, whose reach is set by custom and not by brackets."""
        token, bracket = children(part)
        name, (parameters, side) = str(token), self.arguments(bracket, sided=True)
        if not _side_by_side(run):
            raise ReadError(f"`{name}` has nothing to act on")
        if name in ("log", "exp", "max", "min"):
            return self.prefixed(name, parameters, run)
        first, operand = run[0], self.factor(deque(run)) if is_visible_bracket(run[0]) else None
        body = self.product(run)
        if not parameters:
            return operators.symmetrised(self.scope, name, body)
        result = operators.apply(self.scope, "partial" if name == "diff" else name, [body, *parameters], side)
        index = parameters[0].name
        if name == "diff" and operand and operand != body and _moves(self.scope, body, operand, index):
            raise ReadError(
                "it is unclear whether the derivative ends with this bracket: add brackets", place(first)
            )
        if name == "product" and body.op is Op.MUL and index not in self.scope.reached(body.args[-1]):
            raise ReadError("it is unclear whether the last factor is under the product sign: add brackets")
        if name != "diff":
            self.open_index = index
        return result

    def prefixed(self, name: str, base: list[Expr], run: Run) -> Expr:
        if is_visible_bracket(bracket := core(run[0])):
            part = run.popleft()
            if name == "log" and part is not bracket:
                raise ReadError(
                    "it is unclear whether the power is inside the logarithm: add brackets", place(part)
                )
            return self.suffixed(part, operators.apply(self.scope, name, [*self.values(bracket), *base]))
        grouped = kind(run[0]) == "bracket"
        argument = self.factor(run)
        if run and not grouped and run[0] != "*" and kind(core(run[0])) != "operator":
            raise ReadError(
                f"it is unclear how far `{name}` reaches: put its argument in brackets", place(run[0])
            )
        return operators.apply(self.scope, name, [argument, *base])


def _moves(scope: Scope, body: Expr, operand: Expr, index: str) -> bool:
    """Whether the factors after the operand depend on the index."""
    return index in scope.reached(body.map(lambda arg: ONE if arg == operand else arg))


def _text(part: Part) -> str:
    if isinstance(part, Token):
        return str(part)
    return ("," if kind(part) == "items" else "").join(map(_text, part.children))
