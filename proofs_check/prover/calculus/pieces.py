"""Where abs, max, min and cases change branch, and which branch holds between those points."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from itertools import combinations

from proofs_check.prover.calculus.scope import Scope, Unknown
from proofs_check.prover.calculus.shapes import at, degree, preimages
from proofs_check.prover.calculus.terms import factored, linear
from proofs_check.prover.facts import CALCULUS
from proofs_check.statement import NEGATION, PIECEWISE, ZERO, Expr, Op, links, node


def has_kinks(expr: Expr, bound: Expr) -> bool:
    return any(part.op in PIECEWISE and bound.name in part.free for part in expr.walk())


def resolved(expr: Expr, bound: Expr, scope: Scope) -> Expr:
    """The expression with each kink in the variable replaced by its branch, if the scope settles it.

    A branch is dropped only by a relation that is proved, so nothing undefined is lost with it.
    """
    if expr.op in CALCULUS or expr.op is Op.DIFF or not has_kinks(expr, bound):
        return expr
    expr = expr.map(lambda arg: resolved(arg, bound, scope))
    args = expr.args
    match expr.op:
        case Op.ABS:
            return next((side for side in (args[0], -args[0]) if scope.holds(node(Op.GE, side, 0))), expr)
        case Op.MAX | Op.MIN:
            wins = Op.GE if expr.op is Op.MAX else Op.LE
            best = (a for a in args if all(scope.holds(node(wins, a, b)) for b in args if b is not a))
            return next(best, expr)
        case Op.CASES:
            for value, condition in zip(args[::2], args[1::2], strict=True):
                if scope.holds(condition):
                    return value
                if not _fails(condition, scope):
                    break
    return expr


def _fails(condition: Expr, scope: Scope) -> bool:
    relations = links(condition)
    return any(scope.holds(node(NEGATION[link.op], *link.args)) for link in relations) and all(
        scope.is_defined(side) for link in relations for side in link.args
    )


def switches(expr: Expr) -> Iterator[Expr]:
    """Expressions that vanish where a branch changes."""
    for part in expr.walk():
        if part.op is Op.ABS:
            yield part.args[0]
        elif part.op in (Op.MAX, Op.MIN):
            yield from (a - b for a, b in combinations(part.args, 2))
        elif part.op is Op.CASES:
            yield from (link.args[0] - link.args[1] for test in part.args[1::2] for link in links(test))


def singularities(expr: Expr) -> Iterator[Expr]:
    """Expressions that vanish where a denominator, a base or the argument of a logarithm does."""
    for part in expr.walk():
        if part.op in (Op.DIV, Op.LOG, Op.POW):
            yield part.args[part.op is Op.DIV]


def zeros(exprs: Iterable[Expr], bound: Expr, scope: Scope, inner: Scope) -> Iterator[Expr]:
    """Defined guesses at the zeros of the expressions. `inner` knows the variable's range."""
    for expr in exprs:
        if bound.name not in expr.free or not expr.free <= inner.names:
            continue
        guesses = preimages(expr, bound, ZERO)
        if not guesses:
            for base, _ in factored(inner.simplify(expr), bound, inner).powers:
                if degree(base, bound) == 1:
                    guesses.append(-at(base, bound, 0) / linear(base, bound, scope)[0])
                else:
                    guesses += preimages(base, bound, ZERO)
        for guess in guesses:
            try:
                yield scope.simplify(scope.defined(guess))
            except Unknown:
                continue
