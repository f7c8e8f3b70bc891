"""What the search is asked to show: a sign, at every point of the facts where the expression is defined."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from proofs_check.prover.facts import Facts
from proofs_check.prover.field import Field
from proofs_check.prover.frame import Frame
from proofs_check.prover.polynomials import Poly, Ratio, multiplied
from proofs_check.prover.proof import Proof
from proofs_check.prover.signs import NONNEGATIVE, NONZERO, POSITIVE, Signed, Signs, direction
from proofs_check.statement import Expr


class Core(NamedTuple):
    """What is left of a goal when the factors of known sign are taken out: `poly` has the goal's sign."""

    poly: Poly
    factors: list[tuple[Poly, int]]  # of the top and, with negative counts, of the bottom
    sign: int  # poly is this sign times a product of the factors
    reason: Proof


@dataclass(frozen=True)
class Goal:
    """`wanted` is positive, non-negative, zero or non-zero; a goal with another sign is turned round."""

    facts: Facts
    expr: Expr
    wanted: Signs
    effort: int
    depth: int  # how many more reductions may follow
    search: Callable[[Facts, Signed, int, int], Proof | None]

    @property
    def strict(self) -> bool:
        return 0 not in self.wanted

    @property
    def is_inequality(self) -> bool:
        return self.wanted in (POSITIVE, NONNEGATIVE)

    @property
    def relation(self) -> Expr:
        return Signed(self.expr, self.wanted).relation

    @cached_property
    def frame(self) -> Frame:
        return self.facts.full_frame(self.expr)

    @property
    def field(self) -> Field:
        return self.frame.field

    @property
    def form(self) -> Ratio:
        return self.field.form(self.expr)

    @cached_property
    def core(self) -> Core:
        constant, factors = self.form.factors()
        self.facts.budget.spend(3 + len(self.form.top) / 4)
        sign = (constant > 0) - (constant < 0)
        poly, left, known = self.field.ring.constant(1), [], []
        for factor, count in factors:
            signs, proof = self.facts.finding(self.field.sum_tree(factor))
            harmless = count < 0 or 0 not in signs or not self.strict  # if it vanishes
            side = direction(signs) if count % 2 and self.is_inequality else 1
            if side and harmless and (self.is_inequality or count < 0 or signs <= NONZERO):
                sign *= side
                known.append(proof)
            else:
                poly = multiplied(poly, factor if count % 2 else factor * factor)
                left.append((factor, count))
        if len(left) == len(factors) and all(count == 1 for _, count in left):
            return Core(poly * sign, left, sign, Proof("", "", trusts=self.frame.trusts))
        text, shown = "in {}, set aside the factors of known sign", (lambda: self.field.tidy(self.form),)
        return Core(poly * sign, left, sign, Proof("", text, shown, tuple(known), self.frame.trusts))

    @cached_property
    def core_expr(self) -> Expr:
        return self.field.sum_tree(self.core.poly)

    @property
    def core_relation(self) -> Expr:
        return Signed(self.core_expr, self.wanted).relation

    def from_core(self, proof: Proof) -> Proof:
        """A proof of the goal, from one of its core."""
        return Proof(proof.method, "", (), (self.core.reason, proof))

    def show(self, expr: Expr, signs: Signs, facts: Facts | None = None, cost: int = 1) -> Proof | None:
        """Search for a proof of a subgoal."""
        return self.search(facts or self.facts, Signed(expr, signs), self.effort, self.depth - cost)

    def show_all(self, claims: Iterable[tuple[Facts, Signed]], cost: int = 1) -> tuple[Proof, ...] | None:
        claims = list(claims)
        if any(not facts.glance(claim) and facts.samples.contradict(*claim) for facts, claim in claims):
            return None
        proofs = []
        for facts, claim in claims:
            if (proof := self.show(*claim, facts, cost)) is None:
                return None
            proofs.append(proof)
        return tuple(proofs)

    def defined(self, expr: Expr, facts: Facts, smooth_in: Iterable[str] = ()) -> Proof | None:
        return facts.defined(expr, smooth_in, lambda where, claim: self.show(*claim, where, cost=3))

    def by_cases(self, cases: Iterable[Signed], cost: int = 1) -> Proof | None:
        """Prove the goal in each of some cases, which must cover every point."""
        proofs = []
        for case in cases:
            if self.facts.signs(case.expr).isdisjoint(case.signs):
                continue
            if (proof := self.show(self.expr, self.wanted, self.facts.assuming(case.relation), cost)) is None:
                return None
            proofs.append(Proof(proof.method, "case {}:", (case.relation,), (proof,)))
        return Proof("cases", "", (), tuple(proofs))
