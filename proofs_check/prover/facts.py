"""What is assumed, and what follows from it at a glance. The deeper search starts from `establish`.

`signs`, `glance` and the search speak of the points where their expression is defined. `establish`
and `defined` prove that it is defined, too.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property, lru_cache

from proofs_check.prover.definedness import Condition, conditions, consequences, is_integer
from proofs_check.prover.derivatives import NotDifferentiable, without_derivatives
from proofs_check.prover.field import literal
from proofs_check.prover.frame import ASSUMED, Finding, Frame, level
from proofs_check.prover.proof import Budget, Proof
from proofs_check.prover.samples import Samples, constant_signs
from proofs_check.prover.signs import (
    ANY,
    NONNEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Signed,
    Signs,
    flipped,
    raised,
    times,
)
from proofs_check.statement import BINDERS, ZERO, Expr, Op, links, variable

Prover = Callable[["Facts", Signed], Proof | None]

CALCULUS = BINDERS - {Op.DIFF}
_DEFAULT_STEPS = 20_000
_BY_PARTS = "signs of the parts"
_PLAIN = Proof(ASSUMED, "")


def holds_any(expr: Expr, ops: frozenset[Op]) -> bool:
    return not ops.isdisjoint(_ops(expr))


@lru_cache(maxsize=4096)
def _ops(expr: Expr) -> frozenset[Op]:
    return frozenset({expr.op}).union(*map(_ops, expr.args))


@lru_cache(maxsize=4096)
def _symbols(expr: Expr) -> frozenset[str]:
    if Op.CALL not in _ops(expr):
        return expr.free
    return expr.free | {f"{part.function.name}()" for part in expr.walk() if part.op is Op.CALL}


class Facts:
    """Relations that are defined and true, and names that are integers."""

    def __init__(
        self,
        assumptions: Iterable[Expr] = (),
        integers: frozenset[str] = frozenset(),
        budget: Budget | None = None,
    ) -> None:
        self.assumptions = tuple(dict.fromkeys(link for fact in assumptions for link in links(fact)))
        self.integers = integers
        self.budget = budget or Budget(_DEFAULT_STEPS)
        self.names = integers.union(*(fact.free for fact in self.assumptions))
        self.failures: dict[Signed, tuple[int, int]] = {}  # the effort and depth of each failed search
        self._related: dict[tuple[tuple[Expr, ...], frozenset[str]], Facts] = {}
        self._proved: dict[Expr, Finding] = {}
        self._findings: dict[Expr, Finding] = {}
        self._frames: dict[Expr | frozenset[str], Frame] = {}

    def instead(self, assumptions: Iterable[Expr], integers: frozenset[str]) -> Facts:
        """Other facts, in the same search."""
        key = tuple(assumptions), integers
        if key not in self._related:
            other = self._related[key] = Facts(*key, self.budget)
            other._related = self._related
        return self._related[key]

    def assuming(self, *relations: Expr, integers: Iterable[str] = ()) -> Facts:
        narrower = self.instead((*self.assumptions, *relations), self.integers.union(integers))
        narrower._proved = self._proved | narrower._proved
        return narrower

    @cached_property
    def given(self) -> tuple[Signed, ...]:
        """The assumptions that can be used, with what their being defined implies."""
        unusable = CALCULUS | {Op.INFINITY}
        stated = [fact for fact in self.assumptions if not holds_any(fact, unusable)]
        implied = [relation for fact in stated for relation in consequences(fact)]
        relations = [*stated, *implied]
        usable = [fact for fact in relations if Op.DIFF not in _ops(fact)]
        if len(usable) < len(relations):  # a derivative may exist where its formula fails
            others = self.instead(usable, self.integers)
            usable = [
                without_derivatives(fact) for fact in relations if fact in usable or others.defined(fact)
            ]
        return tuple(dict.fromkeys(self._tightened(Signed.of(fact)) for fact in usable))

    def _tightened(self, fact: Signed) -> Signed:
        if len(fact.signs) == 1 and fact.signs != NULL and is_integer(fact.expr, self.integers):
            return Signed((fact.expr if fact.signs == POSITIVE else -fact.expr) - 1, NONNEGATIVE)
        return fact

    @cached_property
    def _stated(self) -> dict[Expr, Signs]:
        stated: dict[Expr, Signs] = {}
        for expr, signs in self.given:
            stated[expr] = stated.get(expr, ANY) & signs
        return stated

    @cached_property
    def samples(self) -> Samples:
        return Samples(self)

    def relevant(self, symbols: frozenset[str], deepest: float = float("inf")) -> tuple[Signed, ...]:
        """The facts, of at most this level, that are tied to the symbols."""
        pool = [fact for fact in self.given if level(fact.expr) <= deepest]
        while True:
            tied = tuple(f for f in pool if not _symbols(f.expr) or not symbols.isdisjoint(_symbols(f.expr)))
            reached = symbols.union(*(_symbols(fact.expr) for fact in tied))
            if reached == symbols:
                return tied
            symbols = reached

    def rational_frame(self, names: frozenset[str]) -> Frame:
        if names not in self._frames:
            given = self.relevant(names, 0)
            reached = names.union(*(fact.expr.free for fact in given))
            if reached not in self._frames:
                self._frames[reached] = Frame(self, tuple(map(variable, sorted(reached))), given)
            self._frames[names] = self._frames[reached]
        return self._frames[names]

    def frame(self, expr: Expr) -> Frame:
        """The frame for a glance. It leaves out deeper facts, whose normal form may ask for this glance."""
        if not level(expr):
            return self.rational_frame(expr.free)
        if expr not in self._frames:
            self._frames[expr] = Frame(self, (expr,), self.relevant(_symbols(expr), level(expr)))
        return self._frames[expr]

    def full_frame(self, expr: Expr) -> Frame:
        """The frame with every fact that bears on the expression."""
        given, frame = self.relevant(_symbols(expr)), self.frame(expr)
        return frame if given == frame.given else Frame(self, (expr,), given)

    def is_integer(self, expr: Expr) -> bool:
        if is_integer(expr, self.integers):
            return True
        return (
            expr.free <= self.integers and not level(expr) and is_integer(self.simplify(expr), self.integers)
        )

    def simplify(self, expr: Expr) -> Expr:
        """A factored expression with the same value, wherever this one is defined."""
        try:
            plain = without_derivatives(expr)
            field = self.frame(plain).field
            return field.tidy(field.form(plain))
        except (ZeroDivisionError, NotDifferentiable):
            return expr

    def sign(self, expr: Expr) -> int | None:
        """The one sign of the expression, if a glance shows it."""
        try:
            signs = self.signs(without_derivatives(expr))
        except NotDifferentiable:
            return None
        return min(signs) if len(signs) == 1 else None

    def signs(self, expr: Expr) -> Signs:
        return self.finding(expr).signs

    def glance(self, claim: Signed) -> Proof | None:
        signs, proof = self.finding(claim.expr)
        if not signs <= claim.signs:
            return None
        if proof.method in (ASSUMED, _BY_PARTS) and claim.expr.free:
            return Proof(proof.method, f"{{}}, by the {proof.method}", (claim.relation,), (proof,))
        return proof

    def remember(self, claim: Signed, proof: Proof) -> None:
        found = self.finding(claim.expr).joined(Finding(claim.signs, proof))
        self._proved[claim.expr] = self._findings[claim.expr] = found

    def finding(self, expr: Expr) -> Finding:
        """The signs that an expression without DIFF can take, as far as a glance shows."""
        if (found := self._findings.get(expr)) is None:
            found = Finding(self._stated.get(expr, ANY), _PLAIN)
            self._findings[expr] = found  # the answer, should the question come up while it is being answered
            try:
                for method in (self._proved.get, self._by_structure, self._by_algebra):
                    if len(found.signs) > 1 and (more := method(expr)) and not found.signs <= more.signs:
                        found = found.joined(more)
            finally:
                del self._findings[expr]
            self._findings[expr] = found
        return found

    def _by_algebra(self, expr: Expr) -> Finding | None:
        try:
            return self.frame(expr).finding(expr)
        except ZeroDivisionError:
            return None

    def _by_structure(self, expr: Expr) -> Finding | None:
        if (value := literal(expr)) is not None:
            return Finding(Signs({(value > 0) - (value < 0)}), Proof("arithmetic", ""))
        if level(expr) and not _symbols(expr) and not holds_any(expr, CALCULUS):
            signs = constant_signs(expr)
            if len(signs) == 1:
                return Finding(
                    signs, Proof("rigorous bounds", "{}", (Signed(expr, signs).relation,), (), ("Arb",))
                )
        parts = expr.args[:1]
        match expr.op:
            case Op.EXP:
                signs, parts = POSITIVE, ()
            case Op.NEG:
                signs = flipped(self.signs(parts[0]))
            case Op.SQRT:
                signs = self.signs(parts[0]) & NONNEGATIVE
            case Op.CBRT:
                signs = self.signs(parts[0])
            case Op.ABS:
                signs = raised(self.signs(parts[0]), 2)
            case Op.LOG:
                parts = (parts[0] - 1,)
                signs = self.signs(parts[0])
            case Op.POW:
                signs = self._power_signs(*expr.args)
            case Op.MUL | Op.DIV:
                signs, parts = POSITIVE, expr.args
                for position, part in enumerate(parts):
                    signs = times(
                        signs, self.signs(part) & (NONZERO if position and expr.op is Op.DIV else ANY)
                    )
            case Op.ADD if all(term.op is not Op.NEG for term in expr.args):
                signs, parts = _sum_signs(map(self.signs, expr.args)), expr.args
            case _:
                return None
        if signs == ANY:
            return None
        premises = tuple(self.finding(part).proof for part in parts)
        return Finding(signs, Proof(_BY_PARTS, "", (), premises))

    def _power_signs(self, base: Expr, exponent: Expr) -> Signs:
        signs, value = self.signs(base), literal(exponent)
        if value is not None and value.denominator == 1:
            return raised(signs, value.numerator)
        if value is not None:
            return signs & (NONNEGATIVE if value > 0 else POSITIVE)
        return signs | POSITIVE if -1 not in signs else signs | NONZERO

    def establish(self, relation: Expr, quick: bool = False, prover: Prover | None = None) -> Proof | None:
        """A proof that a relation, or a conjunction, is defined and true at every point of the facts."""
        prover = Facts.glance if quick else prover or _search
        proofs = []
        for link in links(relation):
            if holds_any(link, CALCULUS):
                from proofs_check.prover import calculus  # it calls back into this module

                proof = None if quick else calculus.establish(link, self)
            elif defined := self.defined(link, prover=prover):
                expr, signs = Signed.of(without_derivatives(link))
                tidier = self.simplify(expr) if Op.DIFF in _ops(link) and signs != NULL else expr
                proof = prover(self, Signed(tidier, signs))
                text = "" if link.op is Op.EQ or ZERO in link.args else "{}: take the difference of the sides"
                proof = proof and Proof(proof.method, text, (link,), (proof, defined))
            else:
                return None
            if proof is None:
                return None
            proofs.append(proof)
        return Proof(proofs[0].method if proofs else "", "", (), tuple(proofs))

    def defined(
        self, expr: Expr, smooth_in: Iterable[str] = (), prover: Prover | None = None
    ) -> Proof | None:
        """A proof that the expression is defined, and smooth in the names given, at every point."""
        proofs = []
        for condition in conditions(expr, frozenset(smooth_in), self.is_integer):
            if (proof := self.meets(condition, prover or _search)) is None:
                return None
            proofs.append(proof)
        return Proof("definedness", "", (), tuple(proofs))

    def meets(self, condition: Condition, prover: Prover) -> Proof | None:
        for test in (Signed.of(without_derivatives(relation)) for relation in condition.guard[:1]):
            if never := self.glance(Signed(test.expr, ANY - test.signs)):
                return Proof("definedness", "", trusts=never.trusted)
        facts = self.assuming(*condition.guard) if condition.guard else self
        for attempt in dict.fromkeys((Facts.glance, prover)):
            for option in condition.options:
                proofs = []
                for relation in option:
                    if (proof := attempt(facts, Signed.of(without_derivatives(relation)))) is None:
                        break
                    proofs.append(proof)
                else:
                    trusts = tuple(name for proof in proofs for name in proof.trusted)
                    return Proof(
                        "definedness", "", (), () if attempt is Facts.glance else tuple(proofs), trusts
                    )
        return None


def _sum_signs(terms: Iterable[Signs]) -> Signs:
    result = NULL
    for signs in terms:
        if any(a * b < 0 for a in result for b in signs):
            return ANY
        result = Signs(a or b for a in result for b in signs)
    return result


def _search(facts: Facts, claim: Signed) -> Proof | None:
    from proofs_check.prover.search import prove  # its rules are built on this module

    return prove(facts, claim)
