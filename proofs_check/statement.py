"""The one form of a statement: a small immutable tree that never simplifies itself.

`x/x` stays a division, so the points where it is undefined are not lost.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from fractions import Fraction
from functools import lru_cache
from itertools import count


class Op(StrEnum):
    NUMBER = auto()  # value: a Fraction
    VARIABLE = auto()  # value: its name
    INFINITY = auto()
    ADD = auto()  # two or more terms; a - b is ADD(a, NEG(b))
    NEG = auto()
    MUL = auto()  # two or more factors
    DIV = auto()
    POW = auto()
    EXP = auto()  # Euler's number is EXP(1), and e^x is EXP(x)
    LOG = auto()
    SQRT = auto()
    CBRT = auto()
    ABS = auto()
    MAX = auto()
    MIN = auto()
    BINOMIAL = auto()
    FACTORIAL = auto()
    CASES = auto()  # (value, condition, value, condition, ...): the first that holds; undefined if none
    CALL = auto()  # value: a Function, abstract unless the statement defines it

    # Binders: (body, variable, ...), with the variable bound in the body alone.
    DIFF = auto()  # (body, x, point): the first derivative at the point, which is often x itself
    SUM = auto()  # (body, k, low, high)
    PRODUCT = auto()  # (body, k, low, high)
    INTEGRAL = auto()  # (body, x, low, high)
    LIMIT = auto()  # (body, x, point); value: "+" from above, "-" from below, None from both sides

    EQ = "="
    NE = "!="
    LT = "<"
    LE = "<="
    GT = ">"
    GE = ">="
    AND = auto()  # any number of relations; of none, true


BINDERS = frozenset({Op.DIFF, Op.SUM, Op.PRODUCT, Op.INTEGRAL, Op.LIMIT})
PIECEWISE = frozenset({Op.ABS, Op.MAX, Op.MIN, Op.CASES})
RELATIONS = frozenset({Op.EQ, Op.NE, Op.LT, Op.LE, Op.GT, Op.GE})
NEGATION = {Op.EQ: Op.NE, Op.NE: Op.EQ, Op.LT: Op.GE, Op.LE: Op.GT, Op.GT: Op.LE, Op.GE: Op.LT}


@dataclass(frozen=True, slots=True)
class Function:
    """A named function, differentiated `orders[i]` times in its argument i."""

    name: str
    orders: tuple[int, ...]


class Expr:
    """A node. `==` compares structure; arithmetic operators build nodes and compute nothing."""

    __slots__ = ("_free", "_hash", "_parts", "args", "op", "value")
    __match_args__ = ("op", "args", "value")

    def __init__(
        self, op: Op, args: tuple[Expr, ...] = (), value: Fraction | str | Function | None = None
    ) -> None:
        self.op = op
        self.args = args
        self.value = value
        self._hash = hash((op, args, value))
        self._free: frozenset[str] | None = None
        self._parts: tuple[Expr, ...] | None = None

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if self is other:
            return True
        if not (isinstance(other, Expr) and self._hash == other._hash):
            return False
        if equal := (self.op, self.value, self.args) == (other.op, other.value, other.args):
            self.args = other.args  # else two copies of a tree with shared parts take exponential time
        return equal

    def __reduce__(self) -> tuple[object, ...]:
        # String hashes differ between processes, so the cached hash must not travel.
        if self.op in (Op.NUMBER, Op.VARIABLE):
            return number if self.op is Op.NUMBER else variable, (self.value,)
        return Expr, (self.op, self.args, self.value)

    def __repr__(self) -> str:
        parts = [str(part) for part in (self.value, *self.args) if part is not None]
        return parts[0] if self.op in (Op.NUMBER, Op.VARIABLE) else f"{self.op.name}({', '.join(parts)})"

    def __add__(self, other: Operand) -> Expr:
        return node(Op.ADD, self, other)

    def __radd__(self, other: Operand) -> Expr:
        return node(Op.ADD, other, self)

    def __sub__(self, other: Operand) -> Expr:
        return self + node(Op.NEG, other)

    def __rsub__(self, other: Operand) -> Expr:
        return node(Op.ADD, other, -self)

    def __neg__(self) -> Expr:
        return node(Op.NEG, self)

    def __mul__(self, other: Operand) -> Expr:
        return node(Op.MUL, self, other)

    def __rmul__(self, other: Operand) -> Expr:
        return node(Op.MUL, other, self)

    def __truediv__(self, other: Operand) -> Expr:
        return node(Op.DIV, self, other)

    def __rtruediv__(self, other: Operand) -> Expr:
        return node(Op.DIV, other, self)

    def __pow__(self, other: Operand) -> Expr:
        return node(Op.POW, self, other)

    @property
    def number(self) -> Fraction:
        """The value of a NUMBER."""
        assert isinstance(self.value, Fraction)
        return self.value

    @property
    def name(self) -> str:
        """The name of a VARIABLE."""
        assert isinstance(self.value, str)
        return self.value

    @property
    def function(self) -> Function:
        """The function of a CALL."""
        assert isinstance(self.value, Function)
        return self.value

    @property
    def free(self) -> frozenset[str]:
        """The names of the free variables. Sort them before looping, or verdicts will not repeat."""
        if self._free is None:
            if self.op is Op.VARIABLE:
                self._free = frozenset({self.name})
            elif self.op in BINDERS:
                body, bound, *rest = self.args
                self._free = (body.free - bound.free).union(*(arg.free for arg in rest))
            else:
                self._free = frozenset().union(*(arg.free for arg in self.args))
        return self._free

    def walk(self) -> Iterator[Expr]:
        """Every distinct subexpression once, parents first."""
        if self._parts is None:
            seen: dict[Expr, None] = {}
            pending = [self]
            while pending:
                if (expr := pending.pop()) not in seen:
                    seen[expr] = None
                    pending += expr.args[::-1]
            self._parts = tuple(seen)
        return iter(self._parts)

    def map(self, change: Callable[[Expr], Expr]) -> Expr:
        """This node with `change` applied to each argument."""
        args = tuple(map(change, self.args))
        return self if args == self.args else Expr(self.op, args, self.value)

    def substitute(self, values: Mapping[str, Expr]) -> Expr:
        """Replace free variables all at once, renaming any bound one that would capture."""
        done: dict[Expr, Expr] = {}

        def visit(expr: Expr) -> Expr:
            if expr.free.isdisjoint(values):
                return expr
            if expr.op is Op.VARIABLE:
                return values[expr.name]
            if expr not in done:
                done[expr] = rebind(expr) if expr.op in BINDERS else expr.map(visit)
            return done[expr]

        def rebind(expr: Expr) -> Expr:
            body, bound, *rest = expr.args
            inner = {name: values[name] for name in body.free - bound.free if name in values}
            incoming = frozenset[str]().union(*(value.free for value in inner.values()))
            if bound.name in incoming:
                inner[bound.name] = renamed = fresh(bound.name, incoming | body.free)
                bound = renamed
            return Expr(expr.op, (body.substitute(inner), bound, *map(visit, rest)), expr.value)

        return visit(self)


Operand = Expr | int | Fraction


@lru_cache(maxsize=4096)  # a shared leaf compares by identity, and a Fraction is slow to hash
def number(value: int | Fraction) -> Expr:
    return Expr(Op.NUMBER, (), Fraction(value))


@lru_cache(maxsize=4096)
def variable(name: str) -> Expr:
    return Expr(Op.VARIABLE, (), name)


def node(op: Op, *args: Operand) -> Expr:
    return Expr(op, tuple([arg if isinstance(arg, Expr) else number(arg) for arg in args]))


def negated(expr: Expr) -> Expr:
    return expr.args[0] if expr.op is Op.NEG else -expr


def fresh(stem: str, taken: frozenset[str]) -> Expr:
    """A variable named after `stem` that is not among `taken`."""
    return variable(next(name for index in count(1) if (name := f"{stem}{index}") not in taken))


def links(claim: Expr) -> tuple[Expr, ...]:
    """The relations that a relation or a conjunction asserts."""
    return tuple(link for arg in claim.args for link in links(arg)) if claim.op is Op.AND else (claim,)


ZERO, ONE, INFINITY = number(0), number(1), Expr(Op.INFINITY)
PI = node(Op.INTEGRAL, 4 / (1 + variable("x") ** 2), variable("x"), 0, 1)  # too rare here to earn a node


@dataclass(frozen=True, slots=True)
class Definition:
    """`name = body`, or `name(parameters) = body`. The body may use earlier definitions."""

    name: str
    parameters: tuple[str, ...]
    body: Expr


@dataclass(frozen=True, slots=True)
class Statement:
    """For all real values that meet the assumptions, the claim is defined and true."""

    claim: Expr  # a relation, or an AND of them
    assumptions: tuple[Expr, ...] = ()  # relations
    integers: frozenset[str] = frozenset()
    definitions: tuple[Definition, ...] = ()

    def expanded(self) -> Statement:
        """The same statement with every defined name replaced by what it stands for."""
        known: dict[str, Definition] = {}
        for definition in self.definitions:
            body = _expand(definition.body, known, frozenset(definition.parameters))
            known[definition.name] = replace(definition, body=body)
        claim, *assumptions = (_expand(expr, known, frozenset()) for expr in (self.claim, *self.assumptions))
        return Statement(claim, tuple(assumptions), self.integers)


def _expand(expr: Expr, known: Mapping[str, Definition], bound: frozenset[str]) -> Expr:
    # Binders capture on purpose: with q defined in terms of p, diff(q, p) is how q moves with p.
    if not known:
        return expr
    if expr.op is Op.VARIABLE:
        definition = known.get(expr.name)
        return (
            definition.body if definition and not definition.parameters and expr.name not in bound else expr
        )
    if expr.op in BINDERS:
        body, index, *rest = expr.args
        args = (
            _expand(body, known, bound | index.free),
            index,
            *(_expand(arg, known, bound) for arg in rest),
        )
        return Expr(expr.op, args, expr.value)
    expr = expr.map(lambda arg: _expand(arg, known, bound))
    if expr.op is not Op.CALL or expr.function.name not in known:
        return expr
    definition = known[expr.function.name]
    body = definition.body
    for parameter, order in zip(definition.parameters, expr.function.orders, strict=True):
        for _ in range(order):
            body = node(Op.DIFF, body, variable(parameter), variable(parameter))
    return body.substitute(dict(zip(definition.parameters, expr.args, strict=True)))
