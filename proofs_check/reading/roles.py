"""Whether a name stands for a number or a function, and its value either way."""

from __future__ import annotations

import re
from dataclasses import replace

from proofs_check.notation import plain
from proofs_check.reading import operators
from proofs_check.reading.errors import ReadError
from proofs_check.reading.grammar import (
    Part,
    Use,
    children,
    contents,
    core,
    first_token,
    kind,
    lone,
    name_of,
    text_of,
)
from proofs_check.reading.names import EXPECTATION, UNSUPPORTED, Name, indices
from proofs_check.reading.scope import Scope
from proofs_check.spelling import GREEK, is_opaque, opaque_name, plain_name
from proofs_check.statement import Expr, Function, Op, variable

_NO_LETTER = "an accent or a font stands over something other than a letter or a word"


def is_call(scope: Scope, use: Use) -> bool:
    """Whether the name is a function with its arguments, and not a factor."""
    name, shown = use.name, plain_name(use.name.function)
    if name.function in scope.functions:
        return use.arguments is not None
    if UNSUPPORTED.fullmatch(name.function) and not scope.is_number(name.variable):
        raise ReadError(f"the function `{shown}` is not supported")
    if use.arguments is None:
        return False
    known = scope.is_number(name.variable) or name.variable in scope.premised
    if scope.is_presumed_function(name.function):
        if use.like_a_call or name.variable not in scope.variables:
            return True
        if (called := False if known else scope.last_called.get(name.function)) is not None:
            return called
        if not known and _shifts_argument(scope, use):
            return True
    elif scope.allows_opaque and name.variable not in scope.variables and _has_called_sibling(scope, name):
        return True
    elif len(use.arguments) == 1 and (known or not _has_called_sibling(scope, name)):
        raised = use.factor is not core(use.factor) and not use.like_a_call
        if known or raised or name.variable in scope.variables or name.stem in scope.sequences:
            return False
    raise ReadError(
        f"`{shown}` stands before a bracket, as a function or a factor might: "
        f"declare `{shown} function` or `{plain_name(name.variable)} real`",
        declaration=f"{shown} {'real' if name.stem in GREEK and not use.like_a_call else 'function'}",
    )


def _shifts_argument(scope: Scope, use: Use) -> bool:
    """Whether this is `k(t + 1)`, in a manuscript that writes `k(t)`."""
    terms = children(argument) if kind(argument := (use.arguments or [use.factor])[0]) == "sum" else []
    return bool(terms) and (str(lone(terms[0])),) in scope.calls[use.name.function]


def _has_called_sibling(scope: Scope, name: Name) -> bool:
    """Whether the same name at another date is a function, as c_t may be for c_{t+1}."""

    def undated(function: str) -> str:
        return re.sub(r"[{}]|[+-]\w", "", function)

    return bool(name.subscript) and undated(name.function) in map(undated, [*scope.calls, *scope.functions])


def is_expectation(scope: Scope, name: Name, after: Part) -> bool:
    """Whether a manuscript's E may be an operator here, as in `E[x]` or `E_t x`, or its Σ a sum."""
    known = scope.is_number(name.variable) or name.function in scope.functions
    if known or not scope.allows_opaque:
        return False
    if name.stem == "Sigma" and (summed := name_of(after)):
        return name.subscript in ("i", "j", "k") and name.subscript in indices(summed.variable)
    dated = re.fullmatch(r"([ij],)?[0t]([+-]\w)?", name.subscript)
    is_operator = first_token(after) in ("[", "{") or dated or name.stem in scope.operators
    return bool(is_operator and EXPECTATION.fullmatch(name.stem))


def number_named(scope: Scope, name: Name) -> Expr:
    shown = plain_name(name.function)
    if is_opaque(name.stem):
        return scope.opaque(plain_name(name.variable), ReadError(_NO_LETTER))
    if scope.is_number(name.variable):
        return variable(name.variable)
    if name.function in scope.functions:
        raise ReadError(f"`{shown}` is a function, and stands here with no argument")
    defined = name.function in scope.definitions
    if name.dots and defined and "t" in scope.reached(variable(name.function)):
        return operators.apply(scope, "partial", [variable(name.function), *[variable("t")] * name.dots], "d")
    if name.dots or (name.primes and defined):
        declaration = f"{plain_name(name.variable)} real"
        cause = (
            f"this may be a derivative of `{shown}`: declare `{shown} function` and give its argument, "
            f"or declare `{declaration}`"
        )
        return scope.opaque(plain_name(name.variable), ReadError(cause, None, declaration, name.stem))
    return variable(name.variable)


def counted(scope: Scope, name: Name) -> Expr | None:
    """`x^{(k)}`, and `x^{(k+1)}` beside it, whose superscripts are most likely no powers."""
    if not re.fullmatch(r"\(.+\)" if name.stem in scope.counted else r"\(\w\)", name.power):
        return None
    label = f"{name}^{{{name.power}}} name"
    error = ReadError(f"this superscript may be a power or a label: declare `{label}`", declaration=label)
    return scope.opaque(name.typed, error)


def call(scope: Scope, name: Name, args: list[Expr], orders: tuple[int, ...] = (), marks: str = "") -> Expr:
    """`marks` are the separators between the arguments, if they are known."""
    shown, text = plain_name(name.function), _written(name, args, marks)
    orders = orders or ((name.primes + name.dots,) if name.primes or name.dots else (0,) * len(args))
    if not args:
        raise ReadError(f"`{shown}` has no argument")
    if is_opaque(name.stem):
        return scope.opaque(text, ReadError(_NO_LETTER))
    if len(orders) != len(args):
        return scope.opaque(text, ReadError(f"it is unclear in which argument `{shown}` is differentiated"))
    if (
        "|" in marks
        and name.stem in ("P", "Ptilde", "Phat")
        and scope.hides()
        and name.function not in scope.functions
    ):
        return variable(opaque_name(text))
    if marks and len({m for f, m in scope.conditionals if f == name.function and len(m) == len(marks)}) > 1:
        return scope.opaque(text, ReadError(f"`{shown}` is used with its conditioning bar in two places"))
    if name.function in scope.overloaded:
        return scope.opaque(text, ReadError(f"`{shown}` is used with different numbers of arguments"))
    if (definition := scope.definitions.get(name.function)) and len(definition.parameters) != len(args):
        raise ReadError(f"`{shown}` was defined with {len(definition.parameters)} argument(s)")
    return Expr(Op.CALL, tuple(args), Function(name.function, orders))


def raised_call(scope: Scope, name: Name, args: list[Expr], marks: str) -> Expr:
    """`F^{n}(x)` is some quantity however it is meant."""
    declaration = f"{name.function}^{{{name.power}}} function"
    cause = (
        "this superscript may be a power, an inverse or a label: "
        f"put a power after the bracket, or declare `{declaration}`"
    )
    return scope.opaque(_written(name, args, marks), ReadError(cause, declaration=declaration))


def _written(name: Name, args: list[Expr], marks: str = "") -> str:
    between = [" | " if mark == "|" else ", " for mark in marks.ljust(len(args) - 1)]
    listed = "".join(before + plain(arg) for before, arg in zip(["", *between], args, strict=False))
    return f"{name.typed}({listed})"


def partial_call(scope: Scope, name: Name, by: list[Expr], args: list[Expr]) -> Expr:
    r"""`\frac{\partial u}{\partial c}(x, y)`, where the name of c says which argument is meant."""
    positions = [
        0 if len(args) == 1 else operators.position_named(scope, name.function, x, len(args)) for x in by
    ]
    return call(scope, name, args, tuple(map(positions.count, range(len(args)))))


def inverted(scope: Scope, part: Part) -> Name | None:
    """The function in `(u')^{-1}`."""
    if kind(part) != "power" or kind(core(part)) != "bracket" or text_of(children(part)[-1]) != "-1":
        return None
    name = name_of(token) if (inside := contents(core(part))) and (token := lone(inside[0])) else None
    is_function = (
        name and not scope.is_number(name.variable) and (name.primes or name.function in scope.calls)
    )
    return replace(name, power="-1") if name and is_function else None


def partial_at(scope: Scope, name: Name, by: list[Expr], side: str | None, args: list[Expr]) -> Expr:
    """A derivative with the bracket after it, which is one quantity whether that is a factor or a point."""
    shown, text = (
        plain_name(name.function),
        operators.written("partial", [variable(name.variable), *by], side),
    )
    cause = f"this bracket may be a factor, or hold arguments: declare `{shown} function`"
    error = ReadError(cause, None, f"{shown} function", name.stem)
    return scope.opaque(f"{text} ({', '.join(map(plain, args))})", error)
