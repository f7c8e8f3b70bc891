"""Write expressions and statements out, in plain notation and in LaTeX."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from enum import IntEnum, auto
from fractions import Fraction
from functools import lru_cache
from typing import Any, ClassVar

from proofs_check.results import Result, Verdict
from proofs_check.spelling import latex_name, plain_name
from proofs_check.statement import (
    ONE,
    PI,
    RELATIONS,
    Definition,
    Expr,
    Op,
    Statement,
    links,
    number,
    variable,
)


@lru_cache(maxsize=4096)
def plain(expr: Expr) -> str:
    """The expression in the plain notation, which reads back as the same expression.

    >>> from proofs_check.statement import variable
    >>> p = variable("p")
    >>> plain((1 - p) ** 2 / (2 * p))
    '(1 - p)^2/(2*p)'
    """
    return _Plain().write(_naming_pi(expr))


def latex(expr: Expr) -> str:
    r"""The expression in LaTeX.

    >>> from proofs_check.statement import variable
    >>> print(latex(variable("pbar_1") / (1 - variable("delta"))))
    \frac{\bar{p}_{1}}{1 - \delta}
    """
    return _Latex().write(_naming_pi(expr))


def _naming_pi(expr: Expr) -> Expr:
    """The number pi is an integral in the tree. It goes by its name unless a variable has that."""

    def named(part: Expr) -> Expr:
        return variable("pi") if part == PI else part.map(named)

    return named(expr) if "pi" not in expr.free and PI in expr.walk() else expr


def plain_definition(definition: Definition) -> str:
    parameters = ", ".join(map(plain_name, definition.parameters))
    head = plain_name(definition.name) + (f"({parameters})" if parameters else "")
    return f"{head} = {plain(definition.body)}"


def described(statement: Statement, verdict: Verdict, **fields: Any) -> Result:
    """A result that shows how the statement was read, and all that it was judged under."""
    used = _names(statement.claim, *statement.assumptions)
    definitions: list[str] = []
    for definition in reversed(statement.definitions):
        if definition.name in used:
            used |= _names(definition.body) - set(definition.parameters)
            definitions.insert(
                0, "pi constant" if definition.body == PI else f"let {plain_definition(definition)}"
            )
    assumptions = (
        *(["e real"] if "e" in used else []),
        *(f"{plain_name(name)} integer" for name in sorted(statement.integers & used)),
        *map(plain, _chained(statement.assumptions)),
        *definitions,
    )
    claim = statement.claim
    return Result(
        verdict=verdict, statement=plain(claim), latex=latex(claim), assumptions=assumptions, **fields
    )


def _names(*exprs: Expr) -> set[str]:
    called = {part.function.name for expr in exprs for part in expr.walk() if part.op is Op.CALL}
    return called.union(*(expr.free for expr in exprs))


def _chained(relations: Iterable[Expr]) -> list[Expr]:
    """Join `a < b` and `b < c` into `a < b < c`."""
    chains: list[list[Expr]] = []
    for link in (link for relation in relations for link in links(relation)):
        last = chains[-1][-1] if chains else None
        if last and last.args[1] == link.args[0] and link.args[0].op is not Op.NUMBER:
            chains[-1].append(link)
        else:
            chains.append([link])
    return [Expr(Op.AND, tuple(chain)) for chain in chains]


def _without_minus(expr: Expr) -> Expr | None:
    """What follows the minus sign, if the expression is written with one in front."""
    if expr.op is Op.NEG:
        return expr.args[0]
    if expr.op is Op.NUMBER and expr.number < 0:
        return number(-expr.number)
    if expr.op in (Op.MUL, Op.DIV) and (first := _without_minus(expr.args[0])):
        return Expr(expr.op, (first, *expr.args[1:]))
    return None


def _decimal(value: Fraction) -> str | None:
    """The digits of a whole number, or of a fraction that was most likely typed as a decimal."""
    if value.denominator == 1:
        return str(value)
    most = value.denominator.bit_length()
    if value.denominator % 5 or 10**most % value.denominator:
        return None
    whole, part = divmod(int(value * 10**most), 10**most)
    return f"{whole}.{part:0{most}}".rstrip("0")


class _Level(IntEnum):
    """How tightly a piece of text holds together."""

    SUM = auto()
    TERM = auto()  # a LaTeX operator, which takes in all the factors after it
    PRODUCT = auto()
    POWER = auto()
    ATOM = auto()


class _Writer(ABC):
    """What the two notations share: signs, chains and brackets."""

    BRACKETS: ClassVar[str]
    AND: ClassVar[str]
    SIGNS: ClassVar[Mapping[Op, str]] = {}

    @abstractmethod
    def form(self, expr: Expr) -> tuple[str, _Level]: ...

    def write(self, expr: Expr, least: _Level = _Level.SUM) -> str:
        if expr.op is Op.AND or expr.op in RELATIONS:
            return self.AND.join(map(self._chain, _chained([expr]))) or "0 = 0"
        if positive := _without_minus(expr):
            text, level = "-" + self.write(positive, _Level.TERM), _Level.SUM
        elif expr.op is Op.ADD:
            text, level = self.write(expr.args[0]) + "".join(map(self._term, expr.args[1:])), _Level.SUM
        elif expr.op is Op.NUMBER and (digits := _decimal(expr.number)):
            text, level = digits, _Level.ATOM
        elif expr.op is Op.NUMBER:
            text, level = self.form(number(expr.number.numerator) / expr.number.denominator)
        else:
            text, level = self.form(expr)
        return text if level >= least else self.BRACKETS % text

    def listed(self, exprs: Iterable[Expr]) -> str:
        return ", ".join(map(self.write, exprs))

    def _term(self, term: Expr) -> str:
        positive = _without_minus(term)
        return (" - " if positive else " + ") + self.write(positive or term, _Level.TERM)

    def _chain(self, chain: Expr) -> str:
        rest = (f" {self.SIGNS.get(link.op, link.op)} {self.write(link.args[1])}" for link in chain.args)
        return self.write(chain.args[0].args[0]) + "".join(rest)


def _derivative_marks(orders: tuple[int, ...], superscript: str) -> str:
    if not any(orders) or (len(orders) == 1 and orders[0] <= 3):
        return "'" * orders[0]
    return superscript % ",".join(map(str, orders))


class _Plain(_Writer):
    BRACKETS = "(%s)"
    AND = " and "

    def form(self, expr: Expr) -> tuple[str, _Level]:
        match expr:
            case Expr(Op.MUL | Op.DIV, (first, *rest)):
                factors = [
                    self.write(first, _Level.PRODUCT),
                    *(self.write(arg, _Level.POWER) for arg in rest),
                ]
                return ("*" if expr.op is Op.MUL else "/").join(factors), _Level.PRODUCT
            case Expr(Op.POW, (base, exponent)):
                power = self.write(exponent, _Level.ATOM)
                power = f"({power})" if exponent.op is Op.CALL else power
                return f"{self.write(base, _Level.ATOM)}^{power}", _Level.POWER
        return self._atom(expr), _Level.ATOM

    def _atom(self, expr: Expr) -> str:
        match expr:
            case Expr(Op.VARIABLE):
                return plain_name(expr.name)
            case Expr(Op.INFINITY):
                return "oo"
            case Expr(Op.CALL, args):
                marks = _derivative_marks(expr.function.orders, "^(%s)")
                return f"{plain_name(expr.function.name)}{marks}({self.listed(args)})"
            case Expr(Op.DIFF, (body, x, point)):
                order = 1
                while body.op is Op.DIFF and body.args[1:] == (x, x):
                    body, order = body.args[0], order + 1
                text = f"diff({self.listed([body, x, number(order)] if order > 1 else [body, x])})"
                return text if point == x else f"subs({text}, {self.listed([x, point])})"
            case Expr(Op.LIMIT, args, side):
                return f"limit({self.listed(args)}{side or ''})"
            case Expr(Op.CASES, args) if not links(args[-1]):
                return f"cases({self.listed(args[:-1])})"
        return f"{'integrate' if expr.op is Op.INTEGRAL else expr.op}({self.listed(expr.args)})"


class _Latex(_Writer):
    BRACKETS = r"\left(%s\right)"
    AND = r" \text{ and } "
    SIGNS: ClassVar[Mapping[Op, str]] = {Op.NE: r"\neq", Op.LE: r"\leq", Op.GE: r"\geq"}
    ENCLOSING: ClassVar[Mapping[Op, str]] = {
        Op.INFINITY: r"\infty",
        Op.SQRT: r"\sqrt{%s}",
        Op.CBRT: r"\sqrt[3]{%s}",
        Op.ABS: r"\left|%s\right|",
        Op.BINOMIAL: r"\binom{%s}{%s}",
    }

    def form(self, expr: Expr) -> tuple[str, _Level]:
        write = self.write
        match expr:
            case Expr(Op.VARIABLE):
                return latex_name(expr.name), _Level.ATOM
            case Expr(Op.MUL, args):
                return self._product(args)
            case Expr(Op.DIV, (top, bottom)):
                return rf"\frac{{{write(top)}}}{{{write(bottom)}}}", _Level.POWER
            case Expr(Op.POW, (base, exponent)):
                text = write(base, _Level.ATOM)
                text = f"{{{text}}}" if base.op is Op.VARIABLE and re.search("['^]", text) else text
                return f"{text}^{{{write(exponent)}}}", _Level.POWER
            case Expr(Op.EXP, (power,)):
                return r"\mathrm{e}" + ("" if power == ONE else f"^{{{write(power)}}}"), _Level.POWER
            case Expr(Op.LOG, (argument,)):
                return r"\ln" + self.BRACKETS % write(argument), _Level.POWER
            case Expr(Op.MAX | Op.MIN, args):
                return rf"\{expr.op}\left\{{{self.listed(args)}\right\}}", _Level.POWER
            case Expr(Op.FACTORIAL, (argument,)):
                return write(argument, _Level.ATOM) + "!", _Level.POWER
            case Expr(Op.CALL, args):
                name, marks = (
                    latex_name(expr.function.name),
                    _derivative_marks(expr.function.orders, "^{(%s)}"),
                )
                name = f"{{{name}}}" if marks and "^" in name else name
                return f"{name}{marks}({self.listed(args)})", _Level.ATOM
            case Expr(Op.CASES, args):
                rows = (
                    write(value)
                    + (rf" & \text{{if }} {write(test)}" if links(test) else r" & \text{otherwise}")
                    for value, test in zip(args[::2], args[1::2], strict=True)
                )
                return r"\begin{cases} " + r" \\ ".join(rows) + r" \end{cases}", _Level.TERM
            case Expr(op, args) if op in self.ENCLOSING:
                return self.ENCLOSING[op] % tuple(map(write, args)), _Level.ATOM
        return self._binder(expr), _Level.TERM

    def _product(self, factors: tuple[Expr, ...]) -> tuple[str, _Level]:
        text = self.write(factors[0], _Level.PRODUCT)
        for factor in factors[1:]:
            written = self.write(factor, _Level.POWER)
            # Side by side, these would read as one number, or as a call.
            needs_dot = re.match(r"\d|\\frac\{\d|\\left\(", written) and not text.endswith(")")
            text += (r" \cdot " if needs_dot or written[0].isdigit() else " ") + written
        return text, _Level.PRODUCT

    def _binder(self, expr: Expr) -> str:
        x, *ends = map(self.write, expr.args[1:])
        body = self.write(expr.args[0], _Level.TERM if expr.op in (Op.SUM, Op.LIMIT) else _Level.POWER)
        if expr.op is Op.DIFF:
            text = rf"\frac{{\partial}}{{\partial {x}}} {body}"
            return text if ends == [x] else rf"\left.{text}\right|_{{{x} = {ends[0]}}}"
        if expr.op is Op.LIMIT:
            point = f"{self.write(expr.args[2], _Level.ATOM)}^{{{expr.value}}}" if expr.value else ends[0]
            return rf"\lim_{{{x} \to {point}}} {body}"
        if expr.op is Op.INTEGRAL:
            body = self.write(expr.args[0], _Level.PRODUCT)
            return rf"\int_{{{ends[0]}}}^{{{ends[1]}}} {body} \,\mathrm{{d}}{x}"
        command = r"\sum" if expr.op is Op.SUM else r"\prod"
        return f"{command}_{{{x} = {ends[0]}}}^{{{ends[1]}}} {body}"
