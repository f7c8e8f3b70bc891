"""The built-in functions and operators, applied to arguments that have been read."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import islice, permutations

from proofs_check.notation import plain
from proofs_check.reading.errors import ReadError
from proofs_check.reading.limits import MAX_CYCLED, MAX_ORDER
from proofs_check.reading.names import indices, varies_with
from proofs_check.reading.scope import Scope, holds_opaque
from proofs_check.spelling import is_opaque, opaque_name, plain_name
from proofs_check.statement import INFINITY, RELATIONS, ZERO, Expr, Function, Op, node, number, variable

_SIMPLE = {
    "exp": (Op.EXP, 1),
    "log": (Op.LOG, 1),
    "ln": (Op.LOG, 1),
    "sqrt": (Op.SQRT, 1),
    "cbrt": (Op.CBRT, 1),
    "abs": (Op.ABS, 1),
    "factorial": (Op.FACTORIAL, 1),
    "binomial": (Op.BINOMIAL, 2),
    "frac": (Op.DIV, 2),
}
_RANGED = {"sum": Op.SUM, "product": Op.PRODUCT, "integrate": Op.INTEGRAL}
_BINDING = {*_RANGED, "int", "diff", "partial", "limit", "subs", "between"}
_CHOSEN = re.compile("[A-Za-z]+(star|hat)")  # an optimum or an estimate, which moves with the parameters
_DISTRIBUTIONS = ("F", "G", "H", "Phi", "Psi", "Gamma", "mu", "nu")
_USAGE = {
    "diff": "diff(f, x) or diff(f, x, 2)",
    "limit": "limit(f, x, a)",
    "subs": "subs(f, x, a)",
    "binomial": "binomial(n, k)",
    "cases": "cases(value, condition, ..., otherwise)",
    **{name: f"{name}(a, b, ...)" for name in ("max", "min")},
    **{name: f"{name}(f, k, lo, hi)" for name in _RANGED},
}


def is_condition(expr: Expr) -> bool:
    return expr.op in RELATIONS or expr.op is Op.AND


def apply(scope: Scope, name: str, args: Sequence[Expr], side: str | None = None) -> Expr:
    conditions = [index for index, arg in enumerate(args) if is_condition(arg)]
    if conditions != (list(range(1, len(args), 2)) if name == "cases" else []):
        raise ReadError(f"a relation is out of place in `{name}`")
    if name in _BINDING and holds_opaque(*args):  # which may hide the bound variable
        return variable(opaque_name(written(name, args, side)))
    if scope.hides() and _is_tied(scope, name, args, side):
        return variable(opaque_name(written(name, args, side)))
    try:
        return _applied(scope, name, args, side)
    except ReadError as error:
        if error.about is None or (error.declaration or "").removesuffix(" sequence") in scope.indexed:
            raise
        return scope.opaque(written(name, args, side), error)


def _is_tied(scope: Scope, name: str, args: Sequence[Expr], side: str | None) -> bool:
    """Whether a total derivative, integral or limit holds an undefined name that moves with its variable."""
    if name == "abs":  # or a determinant
        return not scope.arrays.isdisjoint(args[0].free if args else ())
    if not (name in ("int", "limit") or (name, side) == ("partial", "d")):
        return False
    body, *by = {"int": args[2:], "limit": args[:2]}.get(name, args)
    moved = {each for x in by for each in x.free}
    used = (scope.definitions[each] for each in scope.reached(body) if each in scope.definitions)
    held = body.free.union(*(each.body.free - set(each.parameters) for each in used))
    unsettled = held - scope.definitions.keys() - scope.declared - moved
    if name != "int" and any(_CHOSEN.match(each) and each not in scope.solved for each in unsettled):
        return True
    return any(moved & scope.dependence.get(each, frozenset()) for each in unsettled)


def written(name: str, args: Sequence[Expr], side: str | None) -> str:
    """An operator and its arguments as text. A total derivative differs from a partial one."""
    if name == "int":
        return written("integrate", [*args[2:], *args[:2]], side)
    if name != "partial":
        return f"{name}({', '.join(map(plain, args))}{side or ''})"
    body, *by = (plain(arg) if arg.op in (Op.VARIABLE, Op.CALL) else f"({plain(arg)})" for arg in args)
    d = side or "∂"
    return f"{d}{f'^{len(by)} ' if by[1:] else ''}{body}/{' '.join(d + x for x in reversed(by))}"


def _applied(scope: Scope, name: str, args: Sequence[Expr], side: str | None) -> Expr:
    match name, args:
        case _ if name in _SIMPLE and len(args) == _SIMPLE[name][1]:
            return node(_SIMPLE[name][0], *args)
        case "log", [argument, base]:
            return node(Op.LOG, argument) / node(Op.LOG, base)
        case "root", [radicand, index]:
            return _root(radicand, index)
        case "max" | "min", [_, _, *_]:
            return node(Op(name), *args)
        case "cases", [_, _, *_]:
            return node(Op.CASES, *args, *[node(Op.AND)] * (len(args) % 2))
        case "diff", [body, x, Expr(Op.NUMBER) as order] if order.number in range(1, MAX_ORDER + 1):
            return apply(scope, "partial", [body, *[x] * int(order.number)])
        case ("diff", [body, *variables]) | ("partial", [body, *variables]) if variables:
            for x in variables:
                body = _derivative(scope, body, x)
            return body
        case "int", [low, high, body, x] if _is_process(scope, _bound_name(x), body, low, high):
            shown = plain_name(x.name)
            cause = f"this integral may follow the path of `{shown}`: if it does not, declare `{shown} real`"
            return scope.opaque(written(name, args, side), ReadError(cause, declaration=f"{shown} real"))
        case "int", [low, high, body, x]:
            return apply(scope, "integrate", [body, x, low, high])
        case "sum" | "product" | "integrate", [body, x, low, high]:
            return node(_RANGED[name], binding(scope, body, x), x, low, high)
        case "limit", [body, x, point] if scope.hides() and _may_jump(scope, body, x, point):
            return variable(opaque_name(written(name, args, side)))
        case "limit", [body, x, point]:
            return Expr(Op.LIMIT, (binding(scope, body, x), x, point), side)
        case "subs", [body, x, point]:
            body = scope.exposing(_bound_name(x), body)
            if x.name not in body.free:
                raise ReadError(f"`{plain_name(x.name)}` does not occur in what is evaluated", about=x.name)
            return body.substitute({x.name: point})
        case "between", [body, low, high]:
            if len(names := scope.reached(body) - {"e"} - scope.functions.keys() - scope.calls.keys()) != 1:
                raise ReadError("it is unclear which variable these ends are for: write `_{x = a}^b`")
            return apply(scope, name, [body, variable(names.pop()), low, high])
        case "between", [body, x, low, high]:
            return _at_end(scope, body, x, high) - _at_end(scope, body, x, low)
    error = ReadError(f"the arguments do not fit `{_USAGE.get(name, f'{name}(x)')}`")
    if name in ("max", "min") and args:  # over variables that go without saying
        return scope.opaque(written(name, args, side), error)
    raise error


def _may_jump(scope: Scope, body: Expr, x: Expr, point: Expr) -> bool:
    """A function is smooth by declaration. One that is known by its use alone need not be continuous."""
    moving = (part for part in scope.exposing(_bound_name(x), body).walk() if x.name in part.free)
    undeclared = (part.op is Op.CALL and part.function.name not in scope.functions for part in moving)
    return point not in (INFINITY, -INFINITY) and any(undeclared)


def _is_process(scope: Scope, name: str, body: Expr, *ends: Expr) -> bool:
    """Whether the ends of an integral over dW_s or dF may be those of s, or of F's argument."""
    if name in scope.declared:
        return False
    stem, _, date = name.partition("_")
    if date in ("s", "t", "u", "v", "tau"):
        return date in body.free or stem in ("W", "B", "Z") or any(end.free & {"s", "t", "T"} for end in ends)
    is_measure = scope.hides() and stem in _DISTRIBUTIONS and bool(body.free)
    return name not in scope.reached(body) and (is_measure or name in scope.calls or name in scope.functions)


def _at_end(scope: Scope, body: Expr, x: Expr, end: Expr) -> Expr:
    """An antiderivative at an end of its range, which is a limit where the integral may be improper."""
    if end in (INFINITY, -INFINITY):
        return apply(scope, "limit", [body, x, end])
    if end == ZERO and any(part.op is Op.LOG for part in body.walk()):
        return apply(scope, "limit", [body, x, end], "+")
    return apply(scope, "subs", [body, x, end])


def _root(radicand: Expr, index: Expr) -> Expr:
    if op := {number(2): Op.SQRT, number(3): Op.CBRT}.get(index):
        return node(op, radicand)
    power = radicand ** (1 / index)
    if index.op is not Op.NUMBER or index.number % 2 != 1:
        return power
    return node(Op.CASES, power, node(Op.GE, radicand, 0), -((-radicand) ** (1 / index)), node(Op.AND))


def _bound_name(x: Expr) -> str:
    if x.op is not Op.VARIABLE:
        cause = "a variable is needed here, to sum, integrate, differentiate or take a limit by"
        raise ReadError(cause, about=min(x.free, default=None))
    return x.name


def binding(scope: Scope, body: Expr, x: Expr) -> Expr:
    """The body, checked for names that would not move with x as their author means them to."""
    bound = _bound_name(x)
    for name in sorted(scope.reached(body) - scope.declared - {bound}):
        if varies_with(name, bound) and name not in scope.definitions:
            stem, shown = name.partition("_")[0], plain_name(name)
            raise ReadError(
                f"the subscript of `{shown}` holds the bound index {bound}: "
                f"declare `{stem} sequence`, or `{shown} real` if it does not vary with {bound}",
                declaration=f"{stem} sequence",
                about=name,
            )
    return scope.exposing(bound, body) if bound in scope.definitions else body


def _derivative(scope: Scope, body: Expr, x: Expr) -> Expr:
    body = binding(scope, body, x)
    if (
        body.op is Op.VARIABLE
        and body != x
        and body.name not in scope.constants
        and body.name not in scope.definitions
    ):
        shown, by = plain_name(body.name), plain_name(x.name)
        raise ReadError(
            f"`{shown}` has no definition to differentiate: define it with `let {shown} = ...`, "
            f"or declare `{shown} function` and write `{shown}({by})`",
            about=body.name,
        )
    if body.op is Op.CALL and (position := _position(scope, body, x)) is not None:
        orders = tuple(order + (index == position) for index, order in enumerate(body.function.orders))
        return Expr(Op.CALL, body.args, Function(body.function.name, orders))
    if scope.allows_opaque and x.name not in scope.reached(body):
        cause = f"nothing here is known to depend on `{plain_name(x.name)}`: define it with `let`"
        raise ReadError(cause, about=min(body.free, default=x.name))
    return node(Op.DIFF, body, x, x)


def _position(scope: Scope, call: Expr, x: Expr) -> int | None:
    """The argument in which the derivative of this call by x is a partial one, if it is."""
    function = call.function.name
    moving = [index for index, arg in enumerate(call.args) if x.name in scope.reached(arg)]
    if x.name in scope.reached(variable(function)):
        return None
    if moving:
        return moving[0] if [call.args[index] for index in moving] == [x] else None
    return position_named(scope, function, x, len(call.args))


def position_named(scope: Scope, function: str, x: Expr, count: int) -> int:
    """The argument that goes by the name x in the function's definition, or else in its other calls."""
    for signatures in ([scope.functions.get(function, ())], scope.calls.get(function, ())):
        for spell in (str, lambda name: name.partition("_")[0]):
            found = {
                i
                for names in signatures
                for i, name in enumerate(names)
                if spell(name) == spell(_bound_name(x))
            }
            if len(found) == 1 and max(found) < count:
                return found.pop()
    raise ReadError(
        f"no argument of `{plain_name(function)}` is `{plain_name(x.name)}`, so the derivative is unclear",
        about=function,
    )


def cycled(scope: Scope, body: Expr) -> list[str]:
    """The run of consecutive letters that the term of a cyclic sum uses."""
    runs = [run for run in _runs(scope.variables - ({"e"} - scope.premised)) if len(run) >= 3]
    runs = [run for run in runs if body.free & set(run)] or [
        run for run in runs if scope.reached(body) & set(run)
    ]
    if len(runs) != 1 or len(run := runs[0]) > 5 or 3 <= len(scope.premised & set(run)) < len(run):
        raise ReadError("it is unclear which variables to cycle: use three to five in a row, such as a, b, c")
    for name in sorted(body.free):
        if is_opaque(name) or (name not in scope.definitions and indices(name) & set(run)):
            raise ReadError(f"`{plain_name(name)}` may change with the cycle: write the terms out")
    return run


def symmetrised(scope: Scope, operator: str, body: Expr, run: list[str]) -> Expr:
    """A cyclic or symmetric sum or product."""
    for name in run:
        body = scope.exposing(name, body)
    if _size(body, MAX_CYCLED) > MAX_CYCLED:
        raise ReadError(f"the term to be cycled is longer than the limit of {MAX_CYCLED} operations")
    orders = permutations(run) if operator.startswith("sym") else (run[i:] + run[:i] for i in range(len(run)))
    terms = (body.substitute(dict(zip(run, map(variable, order), strict=True))) for order in orders)
    return node(Op.ADD if operator.endswith("sum") else Op.MUL, *terms)


def _size(expr: Expr, enough: int) -> int:
    """How many operations it takes to write the expression, counted no further than `enough`."""
    nodes = [expr]
    for each in islice(nodes, enough):
        nodes += each.args
    return len(nodes)


def _runs(names: set[str]) -> list[list[str]]:
    """Runs such as a, b, c and x_1, x_2, x_3."""
    runs: list[list[str]] = []
    candidates = (name for name in names if re.fullmatch(r"[A-Za-z](_\d)?", name))
    for name in sorted(candidates, key=lambda name: (len(name), name)):
        if runs and runs[-1][-1] == name[:-1] + chr(ord(name[-1]) - 1):
            runs[-1].append(name)
        else:
            runs.append([name])
    return runs
