"""SymPy expressions as statements. Symbols are real, and their flags become assumptions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import sympy
from sympy.codegen.cfunctions import expm1, log1p
from sympy.core.function import AppliedUndef

from proofs_check.reading.errors import ReadError
from proofs_check.reading.formulas import Notation
from proofs_check.reading.grammar import lone
from proofs_check.reading.meaning import conjunction
from proofs_check.reading.operators import is_condition
from proofs_check.reading.scope import Scope, names_in
from proofs_check.statement import (
    INFINITY,
    ONE,
    PI,
    Definition,
    Expr,
    Function,
    Op,
    links,
    node,
    number,
    variable,
)

_FUNCTIONS: dict[type, Op] = {
    sympy.exp: Op.EXP,
    sympy.log: Op.LOG,
    sympy.Abs: Op.ABS,
    sympy.Max: Op.MAX,
    sympy.Min: Op.MIN,
    sympy.binomial: Op.BINOMIAL,
    sympy.factorial: Op.FACTORIAL,
    sympy.Eq: Op.EQ,
    sympy.Ne: Op.NE,
    sympy.Lt: Op.LT,
    sympy.Le: Op.LE,
    sympy.Gt: Op.GT,
    sympy.Ge: Op.GE,
}
_RANGED: dict[type, Op] = {sympy.Sum: Op.SUM, sympy.Product: Op.PRODUCT, sympy.Integral: Op.INTEGRAL}
_CONSTANTS = {sympy.E: node(Op.EXP, ONE), sympy.pi: PI, sympy.oo: INFINITY, -sympy.oo: -INFINITY}
_REWRITTEN = (expm1, log1p, sympy.sinh, sympy.cosh, sympy.tanh)
_SIGNS = {"positive": Op.GT, "negative": Op.LT, "zero": Op.EQ, "nonnegative": Op.GE, "nonpositive": Op.LE}
_UNSTATABLE = ("even", "odd", "prime", "composite", "irrational", "noninteger", "imaginary", "infinite")
_FUNCTION_FLAGS = (*_SIGNS, "nonzero", "integer", "rational", "algebraic", *_UNSTATABLE)


def from_sympy(expr: Any) -> Expr:
    """A real SymPy expression or relation as an Expr. Flags are dropped: `read_statement` keeps them.

    >>> x = sympy.Symbol("x")
    >>> from_sympy(sympy.exp(-x) / 2 < 0.1)
    LT(DIV(EXP(NEG(x)), 2), 1/10)
    """
    if not isinstance(expr, sympy.Basic):
        raise ReadError(f"{expr!r} is neither a text nor a SymPy expression")
    done: dict[Any, Expr] = {}

    def visit(part: Any) -> Expr:
        if part not in done:
            done[part] = _translated(part, visit)
        return done[part]

    return visit(expr)


def _name(symbol: Any) -> str:
    r"""The name that a text would give the symbol: `\lambda_1` is lambda_1."""
    if isinstance(symbol, sympy.Dummy):
        return f"{symbol.name}_{symbol.dummy_index}"
    name = str(symbol.name)
    try:
        [part] = Notation().parse(name)
    except ValueError:
        return name
    return str(token) if (token := lone(part)) and token.type == "NAME" else name


def _translated(expr: Any, visit: Callable[[Any], Expr]) -> Expr:
    if expr in _CONSTANTS:
        return _CONSTANTS[expr]
    if expr.is_Symbol and isinstance(expr, sympy.Symbol):
        return variable(_name(expr))
    if expr.is_Rational or expr.is_Float:
        value = Fraction(str(expr))
        return number(value) if value >= 0 else -number(-value)
    if expr.is_Add:
        return node(Op.ADD, *map(visit, expr.args))
    if expr.is_Mul or expr.is_Pow:
        return _product(expr, visit)
    if type(expr) in _FUNCTIONS and (len(expr.args) == 1 or not isinstance(expr, sympy.log)):
        return node(_FUNCTIONS[type(expr)], *map(visit, expr.args))
    if isinstance(expr, _REWRITTEN):
        x = sympy.Dummy()
        form = from_sympy(expr.func(x).rewrite(sympy.log if isinstance(expr, log1p) else sympy.exp))
        return form.substitute({_name(x): visit(expr.args[0])})
    if isinstance(expr, AppliedUndef):
        return Expr(Op.CALL, tuple(map(visit, expr.args)), Function(_name(expr), (0,) * len(expr.args)))
    if isinstance(expr, sympy.And) or expr is sympy.true:
        return conjunction([link for arg in expr.args for link in links(visit(arg))])
    if isinstance(expr, sympy.Piecewise):
        return node(Op.CASES, *(part for pair in expr.args for part in _cases(pair, visit)))
    if isinstance(expr, sympy.UnevaluatedExpr):
        return visit(expr.args[0])
    return _binder(expr, visit)


def _cases(pair: Any, visit: Callable[[Any], Expr]) -> list[Expr]:
    """One case for each alternative of the condition."""
    condition = (
        pair.cond if pair.cond.is_Relational else sympy.to_dnf(sympy.to_nnf(pair.cond, simplify=False))
    )
    return [
        visit(part) for test in sympy.ordered(sympy.Or.make_args(condition)) for part in (pair.expr, test)
    ]


def _product(expr: Any, visit: Callable[[Any], Expr]) -> Expr:
    above, below, negative = list[Expr](), list[Expr](), False
    for factor in sympy.Mul.make_args(expr):
        if factor.is_Rational:
            negative ^= factor.p < 0
            above += [number(abs(factor.p))] * (abs(factor.p) != 1)
            below += [number(factor.q)] * (factor.q != 1)
        elif not factor.is_Pow:
            above.append(visit(factor))
        elif factor.exp.is_Rational and factor.exp < 0:
            below.append(_power(visit(factor.base), -factor.exp, visit))
        else:
            above.append(_power(visit(factor.base), factor.exp, visit))
    top, bottom = (node(Op.MUL, *each) if each[1:] else each[0] if each else ONE for each in (above, below))
    value = top / bottom if below else top
    return -value if negative else value


def _power(base: Expr, exponent: Any, visit: Callable[[Any], Expr]) -> Expr:
    return (
        base
        if exponent == 1
        else node(Op.SQRT, base)
        if exponent is sympy.S.Half
        else base ** visit(exponent)
    )


def _binder(expr: Any, visit: Callable[[Any], Expr]) -> Expr:
    if type(expr) in _RANGED and all(len(limit) == 3 for limit in expr.limits):
        body = visit(expr.function)
        for limit in expr.limits:
            body = node(_RANGED[type(expr)], body, *map(visit, limit))
        return body
    if isinstance(expr, sympy.Limit):
        *args, side = expr.args
        return Expr(
            Op.LIMIT, tuple(map(visit, args)), None if args[2].is_infinite or str(side) == "+-" else str(side)
        )
    if isinstance(expr, sympy.Subs):
        return visit(expr.expr).substitute(
            {_name(x): visit(at) for x, at in zip(expr.variables, expr.point, strict=True)}
        )
    if isinstance(expr, sympy.Derivative) and all(
        x.is_Symbol and n.is_Integer for x, n in expr.variable_count
    ):
        body = visit(expr.expr)
        for x in map(visit, expr.variables):
            body = _derivative(body, x)
        return body
    raise ReadError(f"SymPy's `{type(expr).__name__}` is not supported in this form: {expr}")


def _derivative(body: Expr, x: Expr) -> Expr:
    if body.op is not Op.CALL or [arg for arg in body.args if x.name in arg.free] != [x]:
        return node(Op.DIFF, body, x, x)
    orders = tuple(order + (arg == x) for arg, order in zip(body.args, body.function.orders, strict=True))
    return Expr(Op.CALL, body.args, Function(body.function.name, orders))


def take_sympy(scope: Scope, claim: object, assume: Sequence[object], let: Sequence[object]) -> object:
    """Put the premises that are SymPy's in scope, and translate the claim if it is SymPy's."""
    symbols: dict[str, Any] = {}

    def relation(item: Any) -> Expr:
        if isinstance(item, bool | sympy.logic.boolalg.BooleanAtom):
            raise ReadError(
                f"this relation had already collapsed to {item}: build it unevaluated, "
                "as in Eq(a, b, evaluate=False) or Gt(a, b, evaluate=False), or pass it as text"
            )
        if not is_condition(expr := from_sympy(item)):
            raise ReadError(f"`{item}` is not a relation")
        for symbol in sorted(item.free_symbols, key=str):
            if symbols.setdefault(_name(symbol), symbol) != symbol:
                raise ReadError(f"two different SymPy symbols are named `{symbol}`")
        for call in sorted(item.atoms(AppliedUndef), key=str):
            if flags := [flag for flag in _FUNCTION_FLAGS if getattr(call, f"is_{flag}")]:
                raise ReadError(f"the flag `{flags[0]}` of the function `{call.func}` is not supported")
        scope.functions.update(dict.fromkeys(names_in(expr) - expr.free, ()))
        return expr

    scope.assumptions += (
        link for item in assume if not isinstance(item, str) for link in links(relation(item))
    )
    for equation in (relation(item) for item in let if not isinstance(item, str)):
        definition = _definition(equation)
        scope.definitions[definition.name] = definition
    claim = claim if isinstance(claim, str) else relation(claim)
    for name, symbol in symbols.items():
        _take_flags(scope, name, symbol)
    return claim


def _definition(equation: Expr) -> Definition:
    match equation:
        case Expr(Op.EQ, (Expr(Op.VARIABLE) as left, body)):
            return Definition(left.name, (), body)
        case Expr(Op.EQ, (Expr(Op.CALL, args) as left, body)) if not any(left.function.orders):
            if all(arg.op is Op.VARIABLE for arg in args):
                return Definition(left.function.name, tuple(arg.name for arg in args), body)
    raise ReadError("a definition is Eq(name, ...) or Eq(u(p), ...)")


def _take_flags(scope: Scope, name: str, symbol: Any) -> None:
    flags = symbol.assumptions0
    refused = _UNSTATABLE if flags.get("integer") else (*_UNSTATABLE, "rational", "algebraic")
    if unstatable := [flag for flag in refused if flags.get(flag) and not flags.get("zero")]:
        raise ReadError(f"the flag `{unstatable[0]}` of `{name}` is not supported")
    scope.variables.add(name)
    scope.declared.add(name)
    if flags.get("integer"):
        scope.integers.add(name)
    sign = next(
        (op for flag, op in _SIGNS.items() if flags.get(flag)), Op.NE if flags.get("zero") is False else None
    )
    if sign:
        scope.assumptions.append(node(sign, variable(name), 0))
