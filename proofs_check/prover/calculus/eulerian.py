"""Beta, Gamma and Gaussian integrals, as values of the Gamma function."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction

from proofs_check.prover.calculus.scope import Scope, Unknown
from proofs_check.prover.calculus.shapes import (
    as_int,
    at,
    degree,
    factorial,
    falling,
    is_infinite,
    log,
    power,
    replaced,
)
from proofs_check.prover.calculus.terms import LARGEST_DEGREE, Term, linear, terms
from proofs_check.prover.derivatives import derivative, product, total
from proofs_check.statement import INFINITY, ONE, PI, ZERO, Expr, Op, node

Gamma = Callable[[Expr, Scope], Expr]


def exact_gamma(shape: Expr, scope: Scope) -> Expr:
    """Gamma at a positive integer, or at half of a small odd one."""
    count = as_int(scope.simplify(shape - Fraction(1, 2)))
    if count is not None and 0 <= count <= LARGEST_DEGREE:
        return falling(shape - 1, count) * node(Op.SQRT, PI)
    return scope.defined(factorial(scope.simplify(shape - 1)))


@dataclass(frozen=True)
class Eulerian:
    """Integrals in x. `gamma` gives the Gamma function, once it has proved that the shape is positive."""

    x: Expr
    scope: Scope
    gamma: Gamma = exact_gamma

    def between(self, body: Expr, low: Expr, high: Expr) -> Expr:
        """The integral of a body that is defined between low and high, with the range moved to start at 0."""
        x, scope = self.x, self.scope
        if is_infinite(low) and is_infinite(high):
            centres = ((term.expr, self._centre(term)) for term in terms(body, x, scope))
            return total(self.between(part, low, c) + self.between(part, c, high) for part, c in centres)
        if low == ZERO and high in (ONE, INFINITY) and log(x) in body.walk():
            body = replaced(at(body * x, x, node(Op.EXP, x)), {node(Op.LOG, node(Op.EXP, x)): x})
            return self.between(body, -INFINITY, ZERO if high == ONE else high)
        length = INFINITY
        if is_infinite(low):
            body = at(body, x, high - x)
        elif low != ZERO:
            body = at(body, x, low + x)
        if not is_infinite(low) and not is_infinite(high):
            scope.require(node(Op.LT, low, high))
            length = scope.simplify(high - low)
        inner = scope.inside(x, ZERO, length)
        parts = terms(self._with_tidy_sums(body), x, inner)
        return scope.defined(total(self._term(term, length, inner) for term in parts))

    def _with_tidy_sums(self, expr: Expr) -> Expr:
        if expr.op is Op.ADD and degree(expr, self.x) == 1:
            slope, intercept = linear(expr, self.x, self.scope)
            return total((product((slope, self.x)), intercept))
        return expr.map(self._with_tidy_sums)

    def _centre(self, term: Term) -> Expr:
        exponent = term.log_of_exponentials(self.x)
        if degree(exponent, self.x) != 2:
            return ZERO
        slope, intercept = linear(derivative(exponent, self.x.name), self.x, self.scope)
        return self.scope.simplify(self.scope.defined(-intercept / slope))

    def _binomial(self, expr: Expr, inner: Scope) -> tuple[Expr, Expr, Expr]:
        """c, d and p > 0 such that the expression is c + d x^p."""
        parts = terms(inner.defined(expr), self.x, inner)
        match [part for part in parts if part.powers]:
            case [Term(d, ((self.x, p),))] if self.x.name not in p.free:
                self.scope.require(node(Op.GT, p, 0))
                return total(part.coefficient for part in parts if not part.powers), d, p
        raise Unknown

    def _term(self, term: Term, length: Expr, inner: Scope) -> Expr:
        """With u = x^p, the term is a multiple of u^(s - 1) times exp(d u) or (c + d u)^n."""
        scope, gamma = self.scope, self.gamma
        others = dict(term.split(lambda base, _: self.x.name in base.free)[0])
        if any(self.x.name in exponent.free for exponent in others.values()):
            raise Unknown
        order, exponent = others.pop(self.x, ZERO), term.log_of_exponentials(self.x)
        if exponent != ZERO:
            if others or not is_infinite(length):
                raise Unknown
            c, d, p = self._binomial(exponent, inner)
            shape = scope.simplify((order + 1) / p)
            scope.require(node(Op.LT, d, 0))
            value = node(Op.EXP, c) * gamma(shape, scope) / power(scope.simplify(-d), shape)
            scope.cite("the Gamma integral", "by the Gamma integral of shape {}", shape)
            return term.coefficient * value / p
        if len(others) > 1 or (not others and is_infinite(length)):
            raise Unknown
        ((base, n),) = others.items() or [(length - self.x, ZERO)]
        c, d, p = self._binomial(base, inner)
        shape = scope.simplify((order + 1) / p)
        if is_infinite(length):
            scope.require(node(Op.GT, c, 0), node(Op.GT, d, 0))
            other, reach = scope.simplify(-n - shape), c / d
        else:
            scope.require(node(Op.EQ, c + d * power(length, p), 0))
            other, reach = scope.simplify(n + 1), power(length, p)
        value = gamma(shape, scope) * gamma(other, scope) / gamma(shape + other, scope)
        scope.cite("the Beta integral", "by the Beta integral of shapes {} and {}", shape, other)
        return term.coefficient * power(c, n) * power(reach, shape) * value / p
