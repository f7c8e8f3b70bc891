"""Nodes that have no closed form, written in terms of as few new variables as possible.

A sum or integral is split into terms, and each term is the change in a running total that all terms
of its shape share. So linearity, shifts of the index and splits of the range become plain algebra.
"""

from __future__ import annotations

from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from proofs_check.prover.calculus.closing import closed, finite_value
from proofs_check.prover.calculus.eulerian import Eulerian, exact_gamma
from proofs_check.prover.calculus.integrals import interior, orientation
from proofs_check.prover.calculus.leibniz import require_integrable, require_smooth
from proofs_check.prover.calculus.limits import Approach, divergence
from proofs_check.prover.calculus.numerics import bounds
from proofs_check.prover.calculus.reindexing import (
    anchored,
    by_parts,
    common_range,
    converges_with,
    gap,
    multiple,
    product_like,
    reduction,
    spread_inner,
    standardised,
)
from proofs_check.prover.calculus.scope import Scope, Unknown
from proofs_check.prover.calculus.shapes import (
    ABSTRACT,
    Span,
    at,
    falling,
    has_operators,
    is_infinite,
    operators,
    replaced,
)
from proofs_check.prover.calculus.sums import require_range
from proofs_check.prover.calculus.terms import Term, shifted, terms, tidied
from proofs_check.prover.derivatives import product, total
from proofs_check.prover.facts import holds_any
from proofs_check.prover.proof import Proof
from proofs_check.statement import INFINITY, ONE, ZERO, Expr, Op, node

_PARTS_DEPTH = 3


@dataclass
class _Running:
    """The running total of one body, at the points where it has been needed. It is 0 at the first."""

    op: Op
    body: Expr
    totals: dict[Expr, Expr] = field(default_factory=dict)


class Unknowns:
    """Rewrites relations without their nodes, proving that each node has a value."""

    def __init__(self, scope: Scope, thorough: bool = False, signs: bool = False) -> None:
        """If `thorough`, every assumption is rewritten. `signs` looks harder at the terms' signs."""
        self._thorough = thorough
        self._assumptions = scope.facts.assumptions
        self._assumed = [part for fact in self._assumptions for part in _unguarded(fact)]
        self._signs = signs
        self.index, self.scope = scope.new_variable("j")
        self.legend: list[Proof] = []
        self._known: list[Expr] = []
        self._written: dict[Expr, Expr] = {}
        self._running: list[_Running] = []
        self._gammas: dict[Expr, Expr] = {}
        self._products: dict[Expr, Span] = {}

    def eliminate(self, expr: Expr) -> tuple[Expr, Scope]:
        """The expression without nodes, and a scope that holds what is known of the new variables."""
        facts = []
        for fact in self._assumptions:
            # A side condition is about smaller nodes than its own, and using only those keeps this finite.
            if self._thorough or set(operators(fact)) <= set(operators(expr)):
                with suppress(Unknown):
                    fact = self._rewrite(fact)
            facts.append(fact)
        expr = self._rewrite(expr)
        shared = self._shared_products()
        facts = [fact.substitute(shared) for fact in (*facts, *self._known)]
        return expr.substitute(shared), self.scope.given(facts)

    def _rewrite(self, expr: Expr) -> Expr:
        if any(part.op is Op.DIFF and has_operators(part) for part in _outer_parts(expr)):
            raise Unknown
        return replaced(expr, {part: self._node(part) for part in operators(expr)})

    def _variable(self, meaning: Expr) -> Expr:
        created, self.scope = self.scope.new_variable(meaning.op.name[0])
        self.legend.append(Proof("linearity", "write {} for {}", (created, meaning)))
        self._known += bounds(created, meaning)
        return created

    def _node(self, part: Expr) -> Expr:
        if part not in self._written:
            if part not in self._assumed:
                require_value(part, self.scope)
            if part.op is Op.LIMIT:
                self._written[part] = self._variable(part)
            else:
                self._written[part] = self._spanning(part)
        return self._written[part]

    def _spanning(self, part: Expr) -> Expr:
        body, bound, low, high = part.args
        span = Span(tidied(at(body, bound, self.index), self.scope), low, high)
        span = anchored(part.op, span, self.index, self.scope)
        if part.op is Op.PRODUCT:
            written = self._variable(part)
            self._products[written] = span
            return written
        try:
            written = self._by_terms(part.op, span, _PARTS_DEPTH)
        except Unknown:
            written = self._variable(part)
        written = self.scope.simplify(written)
        self._known += self._sign_facts(part.op, span, written)
        return written

    def _within(self, op: Op, span: Span) -> Scope:
        if op is not Op.INTEGRAL:
            return self.scope.counting(self.index, span.low, span.high)
        with suppress(Unknown):
            return interior(self.index, span.low, span.high, self.scope)
        return self.scope

    def _by_terms(self, op: Op, span: Span, depth: int) -> Expr:
        parts = terms(spread_inner(span.body, self.index, self.scope), self.index, self._within(op, span))
        written = (self._term(op, term, span, depth) for term in parts)
        found = total(product((self._rewrite(t.coefficient), w)) for t, w in zip(parts, written, strict=True))
        for term in parts:
            require_defined(term.coefficient, self.scope)
        return found

    def _term(self, op: Op, term: Term, span: Span, depth: int) -> Expr:
        body, (low, high) = term.monomial, span[1:]
        alone = node(op, body, self.index, low, high)
        with suppress(Unknown):
            return finite_value(alone, self.scope)
        require_value(alone, self.scope)
        if op is Op.INTEGRAL and depth:
            with suppress(Unknown):
                rule = self._by_parts if holds_any(body, ABSTRACT) else self._by_standard_forms
                return rule(Term(ONE, term.powers), Span(body, low, high), depth - 1)
        running, shift, ratio = self._model(op, Span(body, low, high))
        after = shift + (op is Op.SUM)
        start = self._total(running, low if is_infinite(low) else low + shift)
        end = self._total(running, high if is_infinite(high) else high + after)
        return product((ratio, end if start == ZERO else end - start))

    def _by_parts(self, term: Term, span: Span, depth: int) -> Expr:
        x, (_, low, high) = self.index, span
        primitive, rest = by_parts(term, x, self._within(Op.INTEGRAL, span))
        require_smooth(primitive, x, low, high, self.scope)
        remainder = self._by_terms(Op.INTEGRAL, Span(rest, low, high), depth)
        self.scope.cite("integration by parts", "integrate {} by parts", span.body)
        return at(primitive, x, high) - at(primitive, x, low) + remainder

    def _by_standard_forms(self, term: Term, span: Span, depth: int) -> Expr:
        """An integral in terms of the Gamma function, the normal distribution, or an earlier integral."""
        x, scope, (body, low, high) = self.index, self.scope, span
        if orientation(low, high, scope) < 0:
            raise Unknown

        def reduced(model: Expr) -> Expr:
            constant, weight = reduction(span, model, x, scope, scope.inside(x, low, high))
            scope.cite("integration by parts", "integrate {} by parts", body)
            return constant + weight * self._by_terms(Op.INTEGRAL, Span(model, low, high), 0)

        models = [r.body for r in self._running if r.op is Op.INTEGRAL]
        return scope.first(
            lambda: Eulerian(x, scope, self._gamma).between(body, low, high),
            lambda: self._by_terms(Op.INTEGRAL, standardised(term, span, x, scope), depth),
            *(partial(reduced, model) for model in models if body not in models),
        )

    def _gamma(self, shape: Expr, scope: Scope) -> Expr:
        """The Gamma function, with one variable for all the shapes that differ by whole numbers."""
        with suppress(Unknown):
            return exact_gamma(shape, scope)
        scope.require(node(Op.GT, shape, 0))
        for known, written in self._gammas.items():
            with suppress(Unknown):
                steps = gap(known, shape, scope)
                return written * falling(shape - 1, steps) / falling(known - 1, -steps)
        body = self.index ** scope.simplify(shape - 1) * node(Op.EXP, -self.index)
        logarithm = self._variable(node(Op.LOG, node(Op.INTEGRAL, body, self.index, 0, INFINITY)))
        self._gammas[shape] = node(Op.EXP, logarithm)
        return self._gammas[shape]

    def _model(self, op: Op, span: Span) -> tuple[_Running, int, Expr]:
        """A running total, and s and c such that the body at j is c times its body at j + s."""
        for running in (running for running in self._running if running.op is op):
            with suppress(Unknown):
                shift, ratio = multiple(op, span.body, running.body, self.index, self.scope)
                if op is Op.SUM or shift == 0:
                    alike = shifted(running.body, self.index, shift, self.scope)
                    require_defined(alike, self._within(op, span))
                    return running, shift, ratio
        self._running.append(_Running(op, span.body))
        return self._running[-1], 0, ONE

    def _total(self, running: _Running, point: Expr) -> Expr:
        point = point if is_infinite(point) else self.scope.simplify(point)
        for known, written in running.totals.items():
            with suppress(Unknown):
                steps = gap(known, point, self.scope)
                if steps == 0:
                    return written
                if running.op is Op.SUM:
                    points = (self.scope.simplify(known + i) for i in range(min(steps, 0), max(steps, 0)))
                    between = total(tidied(at(running.body, self.index, p), self.scope) for p in points)
                    between = closed(require_defined(between, self.scope), self.scope)
                    return written + self._rewrite(between if steps > 0 else -between)
        written = ZERO
        if running.totals:
            first, last = next(iter(running.totals)), point
            if running.op is Op.SUM and not is_infinite(point):
                last = self.scope.simplify(point - 1)
            written = self._variable(node(running.op, running.body, self.index, first, last))
        running.totals[point] = written
        return written

    def _sign_facts(self, op: Op, span: Span, written: Expr) -> list[Expr]:
        with suppress(Unknown):
            if op is Op.INTEGRAL and orientation(span.low, span.high, self.scope) < 0:
                span, written = Span(span.body, span.high, span.low), -written
            endless = is_infinite(span.low) or is_infinite(span.high)
            filled = endless or self.scope.holds(node(Op.LE if op is Op.SUM else Op.LT, span.low, span.high))
            body, inner = without_nodes(span.body, self._within(op, span))
            for sign in (Op.GT, Op.LT) * filled + (Op.GE, Op.LE):
                if inner.holds(node(sign, body, 0), quick=not self._signs):
                    self.legend.append(
                        Proof(
                            "signs",
                            "{} throughout, so {}",
                            (node(sign, span.body, 0), node(sign, written, 0)),
                        )
                    )
                    return [node(sign, written, 0)]
        return []

    def _shared_products(self) -> dict[str, Expr]:
        """Products of one body over nearly the same range, in terms of the product over what they share."""
        shared: dict[str, Expr] = {}
        while waiting := [name for name in self._products if name.name not in shared]:
            model = self._products[waiting[0]]
            group = {waiting[0]: model}
            for name in waiting[1:]:
                with suppress(Unknown):
                    alike = product_like(self._products[name], model.body, self.index, self.scope)
                    candidate = {**group, name: alike}
                    common_range(list(candidate.values()), self.index, self.scope)
                    group = candidate
            low, high, outside = common_range(list(group.values()), self.index, self.scope)
            core = waiting[0]
            if len(group) > 1:
                core = self._variable(node(Op.PRODUCT, model.body, self.index, low, high))
            self._known += self._product_facts(Span(model.body, low, high), core)
            for name, factors in zip(group, outside, strict=True):
                shared[name.name] = product((core, self._rewrite(closed(product(factors), self.scope))))
        return shared

    def _product_facts(self, span: Span, written: Expr) -> list[Expr]:
        holds = partial(self._within(Op.PRODUCT, span).holds, quick=not self._signs)
        if has_operators(span.body) or is_infinite(span.high):
            return []
        lowest = next((op for op in (Op.GT, Op.GE, Op.NE) if holds(node(op, span.body, 0))), None)
        facts = [node(lowest, written, 0)] if lowest else []
        if lowest in (Op.GT, Op.GE) and self._signs:
            facts += [node(op, written, 1) for op in (Op.LE, Op.GE) if holds(node(op, span.body, 1))]
        return facts


def _outer_parts(expr: Expr) -> list[Expr]:
    return list(replaced(expr, dict.fromkeys(operators(expr), node(Op.SUM))).walk())


def _unguarded(fact: Expr) -> list[Expr]:
    """The nodes that must have a value for the assumption to hold."""
    guarded = any(map(is_infinite, fact.args)) or any(part.op in (Op.CASES, Op.DIFF) for part in fact.walk())
    return [] if guarded else list(operators(fact))


def without_nodes(expr: Expr, scope: Scope) -> tuple[Expr, Scope]:
    return Unknowns(scope).eliminate(expr) if has_operators(expr) else (expr, scope)


def require_defined(expr: Expr, scope: Scope) -> Expr:
    """The expression, once it and the nodes in it are proved to have values."""
    plain, inner = without_nodes(expr, scope)
    inner.defined(plain)
    return expr


def require_value(part: Expr, scope: Scope) -> None:
    """The node must have a finite value."""
    assumed = [other for fact in scope.facts.assumptions for other in _unguarded(fact)]
    if part in assumed:
        return
    if part.op is Op.LIMIT:
        raise Unknown
    body, bound, scope = scope.bind(*part.args[:2])
    low, high = part.args[2:]
    if part.op is Op.INTEGRAL:
        if not any(converges_with(part, body, bound, other, scope) for other in assumed):
            _require_integral(body, bound, low, high, scope)
        return
    require_range(low, high, scope)
    require_defined(body, scope.counting(bound, low, high))
    if is_infinite(high) and not any(converges_with(part, body, bound, other, scope) for other in assumed):
        step = body if part.op is Op.SUM else body - 1
        if divergence(step, Approach.to_infinity(bound), scope.assuming(integers=[bound.name])):
            raise Unknown


def _require_integral(body: Expr, x: Expr, low: Expr, high: Expr, scope: Scope) -> None:
    constants = {part: scope.new_variable(f"c{i}_")[0] for i, part in enumerate(operators(body))}
    for part in constants:
        if x.name in part.free:
            raise Unknown
        require_value(part, scope)
    require_integrable(replaced(body, constants), x, low, high, scope)
