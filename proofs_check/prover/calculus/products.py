"""Closed forms of products, finite and infinite."""

from __future__ import annotations

from proofs_check.prover.calculus.limits import sequence_limit
from proofs_check.prover.calculus.scope import Scope, Unknown
from proofs_check.prover.calculus.shapes import at, factorial, is_infinite, power
from proofs_check.prover.calculus.sums import closed_sum, shift_of, steps_between
from proofs_check.prover.calculus.terms import Powers, factored, linear, multiplied
from proofs_check.prover.derivatives import product
from proofs_check.statement import ONE, ZERO, Expr, Op, node


def closed_product(body: Expr, index: Expr, low: Expr, high: Expr, scope: Scope) -> Expr:
    """The value of a product whose range is known to be proper."""
    if is_infinite(high):
        last, outer = scope.new_variable("n")
        partial = closed_product(body, index, low, last, outer.counting(last, low, high))
        return sequence_limit(partial, last, outer)
    inner = scope.counting(index, low, high)
    inner.defined(body)
    return scope.first(
        lambda: _by_factors(body, index, low, high, scope, inner),
        lambda: _by_factors(inner.simplify(body), index, low, high, scope, inner),
    )


def _by_factors(body: Expr, index: Expr, low: Expr, high: Expr, scope: Scope, inner: Scope) -> Expr:
    term = factored(body, index, inner)
    exponentials, others = term.split(lambda base, _: index.name not in base.free)
    values = [power(scope.defined(term.coefficient), high - low + 1)]
    values += [power(base, closed_sum(exponent, index, low, high, scope)) for base, exponent in exponentials]
    if others:
        primitive = _telescoped(others, index, inner)
        inner.require(node(Op.EQ, at(primitive, index, index + 1), primitive * multiplied(others)))
        scope.cite("telescoping", "{} is the ratio of successive values of {}", multiplied(others), primitive)
        values.append(at(primitive, index, high + 1) / at(primitive, index, low))
    return scope.defined(product(values))


def _telescoped(powers: Powers, index: Expr, scope: Scope) -> Expr:
    """A guess at G such that G(k + 1) is G(k) times the powers."""
    factors = []
    residues: dict[Expr, Expr] = {}
    for base, exponent in powers:
        if index.name in exponent.free:
            raise Unknown
        for model in residues:
            if match := shift_of(base, model, index, scope):
                shift, ratio = match
                between = product(steps_between(model, index, shift))
                factors += [
                    power(between, exponent if shift > 0 else -exponent),
                    power(ratio, exponent * index),
                ]
                residues[model] = scope.simplify(residues[model] + exponent)
                break
        else:
            residues[base] = exponent
    for base, exponent in residues.items():
        if exponent != ZERO:
            slope, _ = linear(base, index, scope)
            sign = scope.sign(slope)
            count = scope.simplify(base / (slope * sign)) if sign else ONE
            running = factorial(count - 1) if sign > 0 else 1 / factorial(count)
            factors.append(power(running * power(scope.simplify(slope * sign), index), exponent))
    return product(factors)
