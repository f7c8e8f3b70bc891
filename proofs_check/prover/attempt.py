"""One statement's share of the search: its facts, its budget, and what is still open."""

from __future__ import annotations

from dataclasses import replace
from fractions import Fraction
from functools import partial

from proofs_check.prover import search
from proofs_check.prover.definedness import conditions
from proofs_check.prover.enclosure import INFINITIES
from proofs_check.prover.facts import CALCULUS, Facts, Prover, holds_any
from proofs_check.prover.proof import Budget, Proof, abridged
from proofs_check.prover.rules import smt
from proofs_check.prover.signs import ANY, Signed
from proofs_check.statement import INFINITY, NEGATION, ONE, ZERO, Expr, Op, Statement, links, node

_UNLIMITED = 1e9  # every search takes a bounded share
_STEPS_TO_CLOSE = 6000
_STEPS_TO_CONTRADICT = 3000


class Attempt:
    """`statement` is the expanded one, with each sum, integral and limit that has a closed form replaced."""

    def __init__(self, statement: Statement) -> None:
        self.budget = Budget(_UNLIMITED)
        self.closing = Proof("", "")
        self.facts = Facts(statement.assumptions, statement.integers, self.budget)
        assumptions = tuple(map(self._closed, statement.assumptions))
        if assumptions != statement.assumptions:
            self.facts = self.facts.instead(assumptions, statement.integers)
        self.statement = replace(statement, claim=self._closed(statement.claim), assumptions=assumptions)
        self._proofs: dict[Expr, Proof] = {}

    def _closed(self, relation: Expr) -> Expr:
        if holds_any(relation, CALCULUS):
            from proofs_check.prover import calculus  # most steps never need it

            with self.budget.at_most(_STEPS_TO_CLOSE):
                if found := calculus.closed_form(relation, self.facts):
                    relation, proof = found
                    self.closing = Proof(proof.method, "", (), (self.closing, proof))
        return relation

    @property
    def _open(self) -> list[Expr]:
        return [link for link in links(self.statement.claim) if link not in self._proofs]

    def prove(self, efforts: tuple[int, ...]) -> Proof | None:
        """A proof that every link is defined and true."""
        prover = partial(search.prove, efforts=efforts)
        for link in self._open:
            with self.budget.at_most(search.steps(efforts) + _STEPS_TO_CLOSE):
                if proof := (
                    self._below_infinity(link, prover)
                    or self.facts.establish(link, prover=prover)
                    or self._from_calculus(link)
                ):
                    self._proofs[link] = proof
            if link not in self._proofs:
                return None
        proofs = (self.closing, *self._proofs.values())
        methods = dict.fromkeys(proof.method for proof in proofs if proof.method)
        return Proof(", ".join(methods), "", (), proofs)

    def _below_infinity(self, link: Expr, prover: Prover) -> Proof | None:
        """Whatever has a value lies strictly between -oo and oo."""
        for side, (end, other) in zip((1, -1), (link.args, link.args[::-1]), strict=True):
            if end in INFINITIES and not holds_any(other, CALCULUS | {Op.INFINITY}):
                sign = side if end == INFINITY else -side
                if sign in Signed.of(node(link.op, ONE, ZERO)).signs:
                    proof = self.facts.defined(other, prover=prover)
                    return proof and Proof("definedness", "{} has a finite value", (other,), (proof,))
        return None

    def _from_calculus(self, link: Expr) -> Proof | None:
        """A proof that uses an assumption about a sum or an integral with no closed form."""
        if holds_any(link, CALCULUS) or not any(holds_any(fact, CALCULUS) for fact in self.facts.assumptions):
            return None
        from proofs_check.prover import calculus

        return calculus.establish(link, self.facts)

    def contradiction(self) -> Proof | None:
        """A proof that some assumption fails wherever the others hold."""
        with self.budget.at_most(_STEPS_TO_CONTRADICT):
            given = self.facts.given
            for efforts in ((), (1,), (2,)):
                for fact in reversed(given):
                    others = self.facts.instead((f.relation for f in given if f != fact), self.facts.integers)
                    if proof := search.prove(others, Signed(fact.expr, ANY - fact.signs), efforts):
                        return Proof(
                            "", "{} fails wherever the other assumptions hold", (fact.relation,), (proof,)
                        )
        return None

    def lead(self) -> dict[str, Fraction]:
        """Values at which z3 thinks that the first open link may fail."""
        link = self._open[0]
        return (
            smt.model((*self.facts.assumptions, node(NEGATION[link.op], *link.args)), self.facts.integers)
            or {}
        )

    @property
    def left_open(self) -> tuple[str, ...]:
        link = self._open[0]
        lines = [*self.closing.argument, *(f"proved: {abridged(done)}" for done in self._proofs)]
        with self.budget.at_most(_STEPS_TO_CLOSE):
            needed = [] if holds_any(link, CALCULUS) else conditions(link, whole=self.facts.is_integer)
            if unmet := next((c for c in needed if not self.facts.meets(c, Facts.glance)), None):
                options = " or ".join(abridged(node(Op.AND, *option)) for option in unmet.options)
                lines.append(f"not shown to be defined: {abridged(unmet.part)}")
                lines += [f"which would follow from {options}"] if options else []
            difference, signs = Signed.of(link)
            if not holds_any(link, CALCULUS | {Op.INFINITY}):
                link = Signed(self.facts.simplify(difference), signs).relation
        return (*lines, f"left open: {abridged(link)}")
