"""Reductions for an integer variable with a least value."""

from __future__ import annotations

from collections.abc import Iterator

from proofs_check.prover.frame import defined_parts
from proofs_check.prover.goal import Goal
from proofs_check.prover.proof import Proof
from proofs_check.prover.signs import NONNEGATIVE, NULL, POSITIVE, Signed
from proofs_check.prover.solving import Bound, Range, range_of
from proofs_check.statement import Expr, Op, node, variable


def _counters(goal: Goal) -> Iterator[tuple[Expr, Bound, Range]]:
    for name in sorted(goal.expr.free & goal.facts.integers):
        span = range_of(goal.facts, goal.expr, name)
        for start in span.ends(1)[:1]:
            if goal.facts.is_integer(start.value):
                yield variable(name), Bound(start.value + 1, 1, False) if start.strict else start, span


def by_induction(goal: Goal) -> Proof | None:
    """Induction, for a variable that stands in an exponent or a factorial."""
    counted = [
        part.args[-1] for part in defined_parts([goal.expr]) if part.op in (Op.POW, Op.FACTORIAL, Op.BINOMIAL)
    ]
    for n, start, span in _counters(goal):
        if not any(n.name in part.free for part in counted) or goal.relation in goal.facts.assumptions:
            continue
        facts = span.others.assuming(start.on(n), integers={n.name})
        if not goal.defined(goal.expr, facts):
            continue
        first = goal.show(goal.expr.substitute({n.name: start.value}), goal.wanted, span.others, cost=2)
        following = goal.expr.substitute({n.name: n + 1})
        if first and (step := goal.show(following, goal.wanted, facts.assuming(goal.relation), cost=5)):
            cases = (
                Proof("", "at {}:", (node(Op.EQ, n, start.value),), (first,)),
                Proof("", "from {} to {}:", (n, n + 1), (step,)),
            )
            return Proof("induction", "{}, by induction", (goal.relation,), cases, ("induction",))
    return None


def by_first_values(goal: Goal) -> Proof | None:
    """Treat the least value apart: the goal may fail only between the first integers."""
    for n, start, _ in _counters(goal):
        margin = n - start.value
        if goal.facts.signs(margin) <= NONNEGATIVE:
            return goal.by_cases((Signed(margin, NULL), Signed(margin, POSITIVE)), cost=2)
    return None
