"""What the rules know at one place in a formula, and what they have done or missed so far."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import TypeVar

from proofs_check.prover import search
from proofs_check.prover.calculus.shapes import ABSTRACT, is_infinite, replaced
from proofs_check.prover.definedness import conditions
from proofs_check.prover.facts import CALCULUS, Facts, Prover, holds_any
from proofs_check.prover.proof import Proof
from proofs_check.statement import PI, RELATIONS, Expr, Op, fresh, node, variable

Found = TypeVar("Found")

_LIGHT: Prover = partial(search.prove, efforts=(1,))
_PI = variable("π")  # the readers spell their names in ASCII
_PI_BOUNDS = (node(Op.GT, _PI, Fraction("3.14159265358")), node(Op.LT, _PI, Fraction("3.14159265359")))


class Unknown(Exception):
    """A rule does not apply, or one of its side conditions is not established."""


class NoValue(ArithmeticError):
    """A sum, product, integral or limit is proved to have no value, finite or infinite."""


@dataclass
class Record:
    """The steps taken, and the expressions whose signs a rule wanted and did not get."""

    prover: Prover = _LIGHT  # for the relations that a rule cannot do without
    steps: list[Proof] = field(default_factory=list)
    doubts: list[Expr] = field(default_factory=list)
    failures: dict[tuple[Expr, Facts], list[Expr]] = field(default_factory=dict)  # with their doubts
    trusts: dict[str, None] = field(default_factory=dict)


class Scope:
    """Facts, with the names in use and the record that all scopes of one search share."""

    def __init__(self, facts: Facts, names: frozenset[str], record: Record | None = None) -> None:
        self.facts = facts
        self.names = names | facts.names | facts.integers
        self.record = record or Record()
        self._signs: dict[Expr, int | None] = {}

    def assuming(self, *relations: Expr, integers: Iterable[str] = ()) -> Scope:
        return Scope(self.facts.assuming(*relations, integers=tuple(integers)), self.names, self.record)

    def given(self, assumptions: Iterable[Expr]) -> Scope:
        """With these assumptions in place of the present ones."""
        return Scope(self.facts.instead(assumptions, self.facts.integers), self.names, self.record)

    def new_variable(self, stem: str) -> tuple[Expr, Scope]:
        created = fresh(stem, self.names)
        return created, Scope(self.facts, self.names | created.free, self.record)

    def bind(self, body: Expr, bound: Expr) -> tuple[Expr, Expr, Scope]:
        """The body and its variable, renamed if the facts could be taken to speak of it."""
        if bound.name in self.names:
            renamed = fresh(bound.name, self.names | body.free)
            body, bound = body.substitute({bound.name: renamed}), renamed
        return body, bound, Scope(self.facts, self.names | bound.free, self.record)

    def counting(self, index: Expr, low: Expr, high: Expr) -> Scope:
        """With `index` an integer from `low` to `high`."""
        return self.assuming(*_between(Op.LE, low, index, high), integers=[index.name])

    def inside(self, x: Expr, low: Expr, high: Expr, ends: Op = Op.LT) -> Scope:
        """With x in the open interval, or for `Op.LE` the closed one."""
        return self.assuming(*_between(ends, low, x, high))

    def simplify(self, expr: Expr) -> Expr:
        if expr.op is Op.NUMBER:
            return expr
        self.facts.budget.spend()
        facts, plain = self._for_facts(expr)
        return facts.simplify(expr) if plain == expr else facts.simplify(plain).substitute({_PI.name: PI})

    def holds(self, relation: Expr, quick: bool = False) -> bool:
        """A light try at a relation that may well be false."""
        # Samples cannot tell the search that a relation among abstract functions is false.
        quick = quick or (relation.op is not Op.EQ and holds_any(relation, ABSTRACT))
        return self._accept(self._establish(relation, Facts.glance if quick else _LIGHT))

    def proof(self, relation: Expr) -> Proof:
        """The full try, with a share of the steps that are left."""
        with self.facts.budget.at_most(self.facts.budget.left / 3):
            if proof := self._establish(relation, _LIGHT if relation.op is Op.EQ else self.record.prover):
                return proof
        raise Unknown

    def require(self, *relations: Expr) -> None:
        for relation in relations:
            try:
                self._accept(self.proof(relation))
            except Unknown:
                self.doubt(relation)
                raise

    def require_integer(self, *exprs: Expr) -> None:
        if not all(self.facts.is_integer(expr) for expr in exprs):
            raise Unknown

    def is_defined(self, expr: Expr, smooth_in: frozenset[str] = frozenset()) -> bool:
        if expr.op in (Op.NUMBER, Op.VARIABLE):
            return True
        facts, plain = self._for_facts(expr)
        with facts.budget.at_most(facts.budget.left / 3):
            return self._accept(facts.defined(plain, smooth_in, self.record.prover))
        return False

    def defined(self, expr: Expr, smooth_in: frozenset[str] = frozenset()) -> Expr:
        """The expression, once it is proved to be defined."""
        if self.is_defined(expr, smooth_in):
            return expr
        for condition in conditions(expr, smooth_in, self.facts.is_integer):
            if not self.is_defined(condition.part, smooth_in):
                for option in reversed(condition.options):
                    self.doubt(*option)
                break
        raise Unknown

    def doubt(self, *relations: Expr) -> None:
        """Note that a case split on these relations might let a rule go on."""
        self.record.doubts += [r.args[0] - r.args[1] for r in relations if r.op in RELATIONS]

    def known_sign(self, expr: Expr) -> int | None:
        """The sign of a defined expression, if it is plain to see."""
        if expr.op is Op.NUMBER:
            return (expr.number > 0) - (expr.number < 0)
        facts, plain = self._for_facts(expr)
        return facts.sign(plain)

    def sign(self, expr: Expr) -> int:
        """The one sign that a defined expression has throughout."""
        if expr not in self._signs:
            found = self.known_sign(expr)
            if found is None:
                tests = ((1, Op.GT), (-1, Op.LT), (0, Op.EQ))
                found = next((sign for sign, op in tests if self.holds(node(op, expr, 0))), None)
            self._signs[expr] = found
        if (found := self._signs[expr]) is None:
            self.record.doubts.append(expr)
            raise Unknown
        return found

    def cite(self, rule: str, text: str, *shown: Expr) -> None:
        """Record the use of a textbook rule."""
        self.record.steps.append(Proof(rule, text, shown, trusts=(rule,)))

    @contextmanager
    def step(self) -> Iterator[list[Proof]]:
        """Take what is recorded in the block off the record, and into the list."""
        steps, start = self.record.steps, len(self.record.steps)
        taken: list[Proof] = []
        try:
            yield taken
        finally:
            taken += steps[start:]
            del steps[start:]

    def first(self, *rules: Callable[[], Found]) -> Found:
        """What the first rule to succeed gives. The others leave no steps on the record."""
        for rule in rules:
            start = len(self.record.steps)
            try:
                return rule()
            except Unknown:
                del self.record.steps[start:]
        raise Unknown

    def within(self, steps: int, rule: Callable[[], Found]) -> Found:
        """What the rule gives, if it takes no more steps than these."""
        with self.facts.budget.at_most(steps):
            return rule()
        raise Unknown

    def _establish(self, relation: Expr, prover: Prover) -> Proof | None:
        facts, plain = self._for_facts(relation)
        return None if holds_any(plain, CALCULUS) else facts.establish(plain, prover=prover)

    def _for_facts(self, expr: Expr) -> tuple[Facts, Expr]:
        """The facts and the expression, with pi, if it is there, as a variable between close bounds."""
        if not holds_any(expr, CALCULUS) or PI not in expr.walk():
            return self.facts, expr
        assumptions = (replaced(fact, {PI: _PI}) for fact in self.facts.assumptions)
        return self.facts.instead((*assumptions, *_PI_BOUNDS), self.facts.integers), replaced(expr, {PI: _PI})

    def _accept(self, proof: Proof | None) -> bool:
        if proof is not None:
            self.record.trusts.update(dict.fromkeys(proof.trusted))
        return proof is not None


def _between(op: Op, low: Expr, middle: Expr, high: Expr) -> list[Expr]:
    return [
        node(op, a, b) for a, b in ((low, middle), (middle, high)) if not (is_infinite(a) or is_infinite(b))
    ]
