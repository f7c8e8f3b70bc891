"""An expression in normal form, together with what the facts say about its atoms."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

from proofs_check.prover import lemmas
from proofs_check.prover.chart import Chart, Constraint
from proofs_check.prover.field import RATIONAL, Field, is_small_power
from proofs_check.prover.polynomials import Poly, Ratio, generators
from proofs_check.prover.proof import Proof, abridged
from proofs_check.prover.signs import ANY, NONZERO, NULL, Signed, Signs, times
from proofs_check.statement import BINDERS, Expr, Op, fresh, node

if TYPE_CHECKING:
    from proofs_check.prover.facts import Facts


ASSUMED = "assumptions"  # the method of a proof that needs no line of its own


class Finding(NamedTuple):
    """The signs that an expression can take, and why."""

    signs: Signs
    proof: Proof

    def joined(self, other: Finding) -> Finding:
        if other.signs <= self.signs:
            return other
        return Finding(self.signs & other.signs, Proof(other.proof.method, "", (), (self.proof, other.proof)))


@lru_cache(maxsize=8192)
def level(expr: Expr) -> int:
    """How deeply atoms nest; 0 for a rational function. A normal form asks only about lower levels."""
    if is_small_power(expr):
        return level(expr.args[0])
    own = len(expr.args) if expr.op in (Op.MAX, Op.MIN) else expr.op not in RATIONAL  # compared two at a time
    return max(map(level, expr.args), default=0) + own


def defined_parts(exprs: Iterable[Expr]) -> Iterator[Expr]:
    """The subexpressions other than rational functions that are defined wherever the whole is."""
    seen: set[Expr] = set()
    pending = list(exprs)[::-1]
    while pending:
        if (expr := pending.pop()) not in seen and level(expr):
            seen.add(expr)
            yield expr
            if expr.op not in BINDERS and expr.op is not Op.CASES:
                pending.extend(reversed(expr.args))


def _is_plain(poly: Poly) -> bool:
    """Whether a reader sees the sign from the assumptions, as with 1 - p."""
    return len(poly) <= 2 and bool(poly.total_degree() <= 1)


class Frame:
    """Rational functions of the same variables share a frame; any other expression has its own."""

    def __init__(self, facts: Facts, exprs: tuple[Expr, ...], given: tuple[Signed, ...]) -> None:
        self.facts = facts
        self.given = given
        self.exprs = (*exprs, *(fact.expr for fact in given))
        self.field = Field(facts, self.exprs)
        with suppress(ZeroDivisionError):
            for expr in exprs:
                self.field.form(expr)
            if finest := self.field.refined[::-1]:  # met first, these make the others their plain powers
                self.field = Field(facts, (*finest, *self.exprs))
                for power in finest:
                    self.field.form(power)

    def constraint(self, fact: Signed) -> Constraint:
        form = self.field.form(fact.expr)
        return Constraint(form.top, form.bottom, fact.signs)

    @cached_property
    def constraints(self) -> list[Constraint]:
        """What is given, how the exponentials and logarithms compare, and the equations of the roots."""
        found = []
        for fact in self.given:
            with suppress(ZeroDivisionError):
                found.append(self.constraint(fact))
        terms = list(defined_parts((*self.exprs, *(atom.expr for atom in self.field.atoms))))
        known = list(lemmas.comparisons(self.facts, terms))
        if any(term.op is Op.LOG for term in terms):
            products = (fact for fact in self.given if self._compares_products(fact))
            known += lemmas.in_logarithms(self.facts, products)
        for fact in known:
            with suppress(ZeroDivisionError):
                found.append(self.constraint(fact))
        for index, atom in enumerate(self.field.atoms):
            if atom.root:
                order, value = atom.root
                found.append(
                    Constraint(
                        self.field.ring.gen(index) ** order * value.bottom - value.top, value.bottom, NULL
                    )
                )
        return found

    def _compares_products(self, fact: Signed) -> bool:
        with suppress(ZeroDivisionError):
            top = self.field.form(fact.expr).top
            return len(top) == 2 and (level(fact.expr) > 0 or top.total_degree() > 1)
        return False

    @cached_property
    def chart(self) -> Chart:
        return Chart(self.field, self.constraints)

    def finding(self, expr: Expr) -> Finding:
        """The signs that the normal form and the coefficients show."""
        form = self.field.form(expr)
        if form.top.is_zero():
            return Finding(NULL, self._identity(expr))
        signs = self._signs(form.top)
        if signs != ANY and not signs <= NULL:
            signs = times(signs, self._signs(form.bottom) & NONZERO)
        if not signs:
            return Finding(
                signs, Proof("contradiction", "this case contradicts the assumptions", trusts=self.trusts)
            )
        if signs != NULL and not level(expr) and form.bottom.is_one() and _is_plain(form.top):
            return Finding(signs, Proof(ASSUMED, "", trusts=self.trusts))
        method = "exact algebra" if signs == NULL else "signs of coefficients"
        shown = (lambda: Signed(self.field.tidy(form), signs).relation,)
        return Finding(signs, Proof(method, "{}", shown, (), self.trusts, lambda: self._reasons(form, signs)))

    def _signs(self, poly: Poly) -> Signs:
        if poly.is_constant():
            return Signs({1 if poly.leading_coefficient() > 0 else -1})
        return self.chart.signs(poly)[0]

    def _identity(self, expr: Expr) -> Proof:
        if expr.op is Op.ADD and len(expr.args) == 2 and expr.args[1].op is Op.NEG:
            text, shown = "both sides reduce to {}", lambda: self.field.tidy(self.field.form(expr.args[0]))
            return Proof("exact algebra", text, (shown,), trusts=self.trusts)
        return Proof("exact algebra", "the terms cancel", trusts=self.trusts)

    @property
    def trusts(self) -> tuple[str, ...]:
        laws = any(atom.base or atom.exponent for atom in self.field.atoms)
        return ("FLINT", "the laws of powers and logarithms") if laws else ("FLINT",)

    def _reasons(self, form: Ratio, signs: Signs) -> Iterator[Proof]:
        """Why each factor has its sign, unless it is plain to see; failing that, the top and the bottom."""
        parts = [factor for factor, count in form.factors()[1] if count % 2 or (0 not in signs and count > 0)]
        if signs == NULL or any(self._signs(part) == ANY for part in parts):
            parts = [form.top] if signs == NULL else [form.top, form.bottom]
        for part in parts:
            if signs == NULL or not _is_plain(part):
                _, image, taken = self.chart.signs(part)
                if image not in (part, -part):
                    shown = (partial(self.substitution, part, taken), self.field.tidy(Ratio(part)))
                    if image.is_zero():
                        yield Proof("", "by {}, {} is 0", shown)
                    else:
                        yield Proof(
                            "", "with {}, {} has the sign of {}", (*shown, self.renamed(Ratio(image), taken))
                        )

    def substitution(self, poly: Poly, taken: int) -> str:
        """The chart's first steps, for a reader, as far as they bear on the polynomial."""
        values = {index: self.chart.origin(index, taken) for index in generators(poly)}
        moved = {
            index: value
            for index, value in values.items()
            if index in self._new_names(taken) or value.top != self.field.ring.gen(index)
        }
        lines = [
            node(Op.EQ, self.field.atoms[index].expr, self.renamed(value, taken))
            for index, value in moved.items()
        ]
        used = {index for value in moved.values() for index in generators(value.top * value.bottom)}
        signs = self.chart.steps[taken - 1].orthant.signs if taken else ()
        lines += [
            Signed(new, signs[index]).relation
            for index, new in self._new_names(taken).items()
            if index in used
        ]
        return ", ".join(map(abridged, lines)) or "the assumptions"

    def renamed(self, ratio: Ratio, taken: int) -> Expr:
        """A ratio in the generators after so many steps, each changed one under a new name."""
        return self.field.relabelled(self._new_names(taken)).tidy(ratio)

    def _new_names(self, taken: int) -> dict[int, Expr]:
        names = self.facts.names.union(*(expr.free for expr in self.exprs))
        changed: dict[int, Expr] = {}
        for step in self.chart.steps[:taken]:
            if not step.bottom.is_one() or step.top != self.field.ring.gen(step.generator):
                for index in generators(step.top * step.bottom):
                    if index not in changed and (index == step.generator or index >= len(self.field.atoms)):
                        changed[index] = fresh("u", names)
                        names |= changed[index].free
        return changed
