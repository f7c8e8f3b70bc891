"""Reductions for an integer variable: from its least value, or by its parity."""

from __future__ import annotations

from collections.abc import Iterator

from proofs_check.prover.frame import defined_parts
from proofs_check.prover.goal import Goal
from proofs_check.prover.polynomials import generators
from proofs_check.prover.proof import Proof
from proofs_check.prover.rules.variables import substituted
from proofs_check.prover.signs import NEGATIVE, NONNEGATIVE, NULL, POSITIVE, Signed
from proofs_check.prover.solving import Bound, Range, range_of
from proofs_check.statement import Expr, Op, fresh, node, variable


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


def by_parity(goal: Goal) -> Proof | None:
    """Treat even and odd values apart, where a variable stands in a power of a negative number."""
    facts = goal.facts
    atoms = (goal.field.atoms[index].expr for index in generators(goal.core.poly))
    exponents = (
        atom.args[1] for atom in atoms if atom.op is Op.POW and facts.signs(atom.args[0]) <= NEGATIVE
    )
    names = sorted(facts.integers & node(Op.AND, *exponents).free)
    if not names:
        return None
    half, cases = fresh("m", facts.names | goal.expr.free), []
    for value in (2 * half, 2 * half + 1):
        values = {names[0]: value}
        narrower = substituted(facts.assuming(integers=half.free), values)
        if (proof := goal.show(goal.expr.substitute(values), goal.wanted, narrower, cost=2)) is None:
            return None
        cases.append(Proof("", "case {}:", (node(Op.EQ, variable(names[0]), value),), (proof,)))
    return Proof("parity", "", (), tuple(cases))
