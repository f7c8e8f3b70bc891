"""From a parsed formula to its expression. Whatever has two readings is refused here."""

from __future__ import annotations

import re
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import replace
from fractions import Fraction

from lark import Token

from proofs_check.notation import plain
from proofs_check.reading import operators, reach, roles
from proofs_check.reading.errors import ReadError
from proofs_check.reading.grammar import (
    SUFFIXED,
    Part,
    Use,
    children,
    contents,
    core,
    differentiated,
    factors,
    first_token,
    holds_arguments,
    is_logarithm,
    is_visible_bracket,
    kind,
    name_of,
    parse,
    place,
    separators,
    side_of,
    text_of,
)
from proofs_check.reading.limits import MAX_DEPTH, MAX_DIGITS
from proofs_check.reading.names import SETS, Name, indices
from proofs_check.reading.plain_lexer import plain_tokens
from proofs_check.reading.scope import DIFFERENCES, Scope
from proofs_check.reading.wholes import NO_LIST, elided, listed, ordered
from proofs_check.spelling import opaque_name
from proofs_check.statement import INFINITY, ONE, ZERO, Expr, Function, Op, links, node, number, variable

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
        case [Token(type="SET") as name] if name in SETS and name[0] == "R":
            return [node(sign, member, ZERO)] if (sign := SETS[name][1]) else []
    raise ReadError(
        "membership is read only of an interval or a list of numbers; integers are declared, as `n integer`",
        place(collection),
    )


def conjunction(relations: list[Expr]) -> Expr:
    return relations[0] if len(relations) == 1 else node(Op.AND, *relations)


def _depth(expr: Expr) -> int:
    depth, level = 0, {expr}
    while level:
        depth, level = depth + 1, {arg for each in level for arg in each.args}
    return depth


def _joined(op: Op, parts: list[Expr]) -> Expr:
    """Brackets around the first part make no difference: (a + b) + c is a + b + c."""
    first, *rest = parts
    return node(op, *(first.args if first.op is op else [first]), *rest) if rest else first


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
        # What an operator binds whose reach is set by the end of the term: its index, or the letters cycled.
        self.bound: set[str] = set()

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
        terms, negative, bound = list[Expr](), False, list[set[str]]()
        for child in children(part) if kind(part) == "sum" else [part]:
            if kind(child) == "SIGN":
                negative ^= child == "-"
                continue
            reader = _Reader(self.scope)
            term = reader.product(deque(children(child)))
            for names in bound:
                used = term.free.union(*map(indices, term.free - self.scope.declared))
                # After a cyclic sum, a term in all of its letters is by custom outside it.
                if (escaped := names & used - reader.bound) and (len(names) == 1 or escaped < names):
                    cause = f"`{min(escaped)}` is used after the term that binds it: add brackets"
                    raise ReadError(cause, place(child))
            bound += [reader.bound] if reader.bound and reader.bound not in bound else []
            terms.append(-term if negative else term)
            negative = False
        return elided(self.scope, _joined(Op.ADD, terms))

    def product(self, run: Run) -> Expr:
        multiplied = [self.factor(run)]
        while run:
            sign = run.popleft() if kind(run[0]) == "TIMES" else "*"
            negative = kind(run[0]) == "SIGN" and run.popleft() == "-"
            if is_visible_bracket(core(run[0])) and contents(core(run[0]))[1:] and multiplied[-1].free:
                raise ReadError(NO_LIST, place(run[0]))  # it may hold the arguments of what stands before
            factor = -self.factor(run) if negative else self.factor(run)
            if sign == "/" and _side_by_side(run):
                raise ReadError(
                    "it is unclear whether this factor is under the `/`: add brackets", place(run[0])
                )
            if sign == "/":
                multiplied = [ordered(self.scope, _joined(Op.MUL, multiplied)) / factor]
            else:
                multiplied.append(factor)
        return ordered(self.scope, _joined(Op.MUL, multiplied))

    def factor(self, run: Run) -> Expr:
        part = run.popleft()
        with placed(part):
            if name := name_of(part):
                return self.named(name, part, run)
            if kind(core(part)) == "operator":
                if kind(part) == "power" and not text_of(children(part)[-1]).isdigit():
                    raise ReadError("this superscript may be a power or an inverse: put it after a bracket")
                return self.suffixed(part, self.operator(core(part), run))
            if run and is_visible_bracket(core(run[0])) and (name := roles.inverted(self.scope, part)):
                after = run.popleft()
                return self.suffixed(after, self.call(name, part, core(after)))
            return self.partial(part, run) or self.suffixed(part, self.atom(core(part)))

    def suffixed(self, part: Part, value: Expr) -> Expr:
        """The value, under the powers, marks and factorial signs that the part has."""
        if kind(part) not in SUFFIXED:
            return value
        base, *exponent = children(part)
        value = self.suffixed(base, value)
        if kind(part) == "marked":
            mark = first_token(exponent[0]).value
            return self.scope.opaque(f"({plain(value)}){mark}", ReadError(mark.cause))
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
            if part.type == "OPAQUE":
                return self.scope.opaque(part.value.source, ReadError(part.value.cause))
            return _number(part) if part.type == "NUMBER" else INFINITY if part == "oo" else _EULER
        if kind(part) == "builtin":
            name, bracket = children(part)
            return operators.apply(
                self.scope, str(name), *self.arguments(bracket, sided=name in ("limit", "partial"))
            )
        values = self.values(part)
        return values[0] if len(values) == 1 else listed(self.scope, first_token(part), values)

    def arguments(self, bracket: Part, *, sided: bool = False) -> tuple[list[Expr], str | None]:
        opening, *_, closing = children(bracket)
        if f"{opening}{closing}" not in ("()", "[]", "{}", ""):
            raise ReadError(f"`{opening}` is closed by `{closing}`", place(closing))
        if (side := side_of(bracket)) and not sided:
            raise ReadError("an operand is missing here", place(children(bracket)[-2]))
        return [self.any(item) for item in contents(bracket)], side

    def values(self, bracket: Part) -> list[Expr]:
        values = self.arguments(bracket)[0]
        if any(map(operators.is_condition, values)):
            raise ReadError("a relation stands where a value is needed", place(bracket))
        return values

    def named(self, name: Name, part: Part, run: Run) -> Expr:
        scope = self.scope
        merges = name.variable in (DIFFERENCES - scope.variables) | (scope.differences - scope.declared)
        if _side_by_side(run) and roles.is_expectation(scope, name, run[0]):
            return variable(opaque_name(name.typed + self.operand_text(run)))
        bracketed = run and name.variable in scope.differences and is_visible_bracket(core(run[0]))
        if merges and run and (is_logarithm(run[0]) or name_of(run[0]) or (bracketed and scope.hides())):
            changing, declaration = name_of(run[0]), f"{name} real"
            cause = f"this `{name}` may be a differential or a factor: declare `{declaration}`"
            if name.stem == "d" and (name.power or (changing and (changing.power or len(run) > 1))):
                raise ReadError(cause, declaration=declaration)
            if name.power or not changing:
                return scope.opaque(
                    f"{name.typed} {plain(self.factor(run))}",
                    ReadError(cause, None, declaration),
                )
            name, part = replace(changing, stem=name.stem + changing.stem), run.popleft()
        if name.power and name.labelled.function in scope.labels:
            name, part = name.labelled, core(part)
        if roles.is_call(scope, Use(name, part, run[0] if run else None)):
            after = run.popleft()
            if part is not core(part) and after is not core(after) and name.variable in scope.variables:
                raise ReadError(f"it is unclear whether the last power covers `{name}`: add brackets")
            return self.suffixed(after, self.call(name, part, core(after)))
        if (counted := roles.counted(scope, name)) is not None:
            return counted
        if name.stem in scope.sequences and name.is_indexed and not scope.is_number(name.variable):
            index = [self.value(item) for item in parse(plain_tokens(name.subscript, place(part) or 0))]
            sequence = Function(replace(name, subscript="").variable, (0,) * len(index))
            return self.suffixed(part, Expr(Op.CALL, tuple(index), sequence))
        return self.suffixed(part, roles.number_named(scope, name))

    def operand_text(self, run: Run) -> str:
        """What an expectation may cover. E(x)^2 and E(x) y have two meanings, so their brackets are kept."""
        if is_visible_bracket(core(first := run[0])):
            inside, suffixed = self.atom(core(run.popleft())), self.suffixed(first, variable("□"))
            suffix = re.sub(r"^⟨\(□\)(.*)⟩$|^□", r"\1", plain(suffixed))
            if first_token(first) != "(" or not (suffix or run):
                return f"[{plain(inside)}]{suffix}"
            rest = self.product(deque([Token("NUMBER", "1"), *run])) if run else ONE
            run.clear()
            return f"({plain(inside)}){suffix}{plain(rest).removeprefix('1')}"
        is_one_run = not any(kind(part) == "TIMES" for part in run)
        return ("[%s]" if is_one_run else " %s") % plain(self.product(run))

    def call(self, name: Name, part: Part, bracket: Part) -> Expr:
        scope, args, marks = self.scope, self.values(bracket), separators(bracket)
        superscript = text_of(children(part)[-1]) if kind(part) == "power" else ""
        if orders := re.fullmatch(r"\((\d(?:,\d)*)\)", superscript):
            return roles.call(scope, name, args, tuple(map(int, orders[1].split(","))), marks)
        if part is not core(part) and not (re.fullmatch("[2-9]", superscript) and len(children(part)) == 2):
            return roles.raised_call(scope, replace(name, power=name.power or text_of(part)), args, marks)
        return self.suffixed(part, roles.call(scope, replace(name, power=""), args, marks=marks))

    def partial(self, part: Part, run: Run) -> Expr | None:
        """The derivative of a function that stands in the numerator without its arguments."""
        scope = self.scope
        if not (name := differentiated(part)) or scope.is_number(name.variable):
            return None
        bracket = children(part)[1]
        by = [self.value(item) for item in contents(bracket)[1:]]
        declared, presumed = name.function in scope.functions, scope.is_presumed_function(name.function)
        bracketed = bool(run) and is_visible_bracket(core(run[0]))
        if bracketed and (declared or presumed or holds_arguments(run[0])):
            args = self.values(core(after := run.popleft()))
            if declared or (presumed and holds_arguments(after)):
                with suppress(ReadError) if scope.hides(name.stem) else nullcontext():
                    return self.suffixed(after, roles.partial_call(scope, name, by, args))
            if after is not core(after):
                raise ReadError("it is unclear what the last power covers: add brackets", place(after))
            return roles.partial_at(scope, name, by, side_of(bracket), args)
        if parameters := scope.functions.get(name.function):
            whole = roles.call(scope, name, [variable(parameter) for parameter in parameters])
            return operators.apply(scope, "partial", [whole, *by], side_of(bracket))
        return None

    def operator(self, part: Part, run: Run) -> Expr:
        """A LaTeX operator, whose reach is set by custom and not by brackets."""
        token, bracket = children(part)
        name, (parameters, side) = str(token), self.arguments(bracket, sided=True)
        if not _side_by_side(run):
            raise ReadError(f"`{name}` has nothing to act on")
        if name in ("log", "exp", "max", "min"):
            return self.prefixed(name, parameters, run)
        parts = [run.popleft() for _ in range(reach.parts_taken(part, run))]
        body = self.product(deque(parts))
        if name.endswith("product") and reach.may_outlast(self.scope, parts, body, parameters):
            raise ReadError("it is unclear whether the last factor is under the product sign: add brackets")
        if not parameters:
            self.bound = set(letters := operators.cycled(self.scope, body))
            return operators.symmetrised(self.scope, name, body, letters)
        result = operators.apply(self.scope, "partial" if name == "diff" else name, [body, *parameters], side)
        if name == "diff":
            reach.check_derivative(self.scope, parts, parameters)
        else:
            self.bound = set(parameters[0].free)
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
