"""Reductions that change the variables: naming a root, or finding that fewer variables matter."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from math import lcm

from proofs_check.prover.derivatives import product
from proofs_check.prover.facts import Facts
from proofs_check.prover.frame import defined_parts, level
from proofs_check.prover.goal import Goal
from proofs_check.prover.lemmas import is_transcendental
from proofs_check.prover.polynomials import Ratio, generators
from proofs_check.prover.proof import Proof
from proofs_check.prover.signs import NONNEGATIVE, NULL, POSITIVE, Signed, flipped
from proofs_check.prover.solving import solve
from proofs_check.statement import Expr, Op, fresh, node, number, variable


def atoms_in(*exprs: Expr) -> list[Expr]:
    return [part for part in defined_parts(exprs) if all(level(arg) < level(part) for arg in part.args)]


def substituted(
    facts: Facts, values: dict[str, Expr], known: tuple[Expr, ...] = (), without: Signed | None = None
) -> Facts:
    """The facts after a substitution, with the factors whose signs the untouched facts give taken out."""
    given = [fact for fact in facts.given if fact != without]
    integers = facts.integers.difference(values)
    kept = [fact.relation for fact in given if fact.expr.free.isdisjoint(values)]
    kept += [relation.substitute(values) for relation in known]
    untouched = facts.instead(kept, integers)
    changed = [
        Signed(expr.substitute(values), signs) for expr, signs in given if not expr.free.isdisjoint(values)
    ]
    simpler = [_without_known_factors(untouched, fact) for fact in changed if not untouched.glance(fact)]
    return untouched.assuming(*(fact.relation for fact in simpler))


def _without_known_factors(facts: Facts, fact: Signed) -> Signed:
    if level(fact.expr):
        return fact
    field = facts.frame(fact.expr).field
    try:
        constant, factors = field.form(fact.expr).factors()
    except ZeroDivisionError:
        return Signed(number(0), POSITIVE)
    sign, rest = (constant > 0) - (constant < 0), field.constant(1)
    for factor, count in factors:
        if known := facts.sign(field.sum_tree(factor)):
            sign *= known ** abs(count)
        else:
            rest *= Ratio(factor) ** count
    return Signed(field.tidy(rest), flipped(fact.signs, sign)) if sign else fact


def by_naming_roots(goal: Goal) -> Proof | None:
    """Write x = t^2 for sqrt(x); beside a log or an exp, name a lone root of anything linear."""
    atoms = [goal.field.atoms[index] for index in generators(goal.core.poly)]
    orders: dict[Expr, int] = {}
    for atom in atoms:
        if atom.base is not None and atom.exponent is not None and (exponent := atom.exponent.constant):
            base = goal.field.tree(atom.base)
            if base.free and exponent.denominator > 1:
                orders[base] = lcm(orders.get(base, 1), exponent.denominator)
    beside_a_curve = any(is_transcendental(atom.expr) for atom in atoms)
    if beside_a_curve and len({name for base in orders for name in base.free}) < len(orders):
        return None  # naming one root would only complicate another
    if len(orders) > 1 or not beside_a_curve:
        orders = {base: order for base, order in orders.items() if base.op is Op.VARIABLE}
    values: dict[str, Expr] = {}
    known: list[Expr] = []
    for base, order in orders.items():
        root = fresh("t", goal.facts.names.union(goal.expr.free, *(value.free for value in values.values())))
        for name in sorted(base.free - goal.facts.integers) if not level(base) else ():
            if solution := solve(goal.facts, base - root**order, name):
                values[name] = solution.value
                known += [
                    Signed(root, goal.facts.signs(base) & NONNEGATIVE or NULL).relation,
                    *solution.known,
                ]
                break
    if not values:
        return None
    proof = goal.show(
        goal.core_expr.substitute(values), goal.wanted, substituted(goal.facts, values, tuple(known)), cost=0
    )
    return proof and goal.from_core(Proof(proof.method, "put {}", (_equations(values),), (proof,)))


def _equations(values: dict[str, Expr]) -> Expr:
    return node(Op.AND, *(node(Op.EQ, variable(name), value) for name, value in values.items()))


def by_fewer_variables(goal: Goal) -> Proof | None:
    """Name a ratio, product or difference on which alone the sign depends."""
    names = goal.core_expr.free
    if len(names) < 2 or not level(goal.core_expr) or any(fact.signs == NULL for fact in goal.frame.given):
        return None
    before = _buried(goal)
    for values, known in _changes(goal):
        facts = substituted(goal.facts, values, known)
        changed = replace(goal, facts=facts, expr=goal.core_expr.substitute(values))
        try:
            after = len(changed.core_expr.free), _buried(changed)
        except ZeroDivisionError:
            continue
        if after < (len(names), before):
            proof = goal.show(changed.core_expr, goal.wanted, facts, cost=0)
            shown = _equations(values)
            return proof and goal.from_core(
                Proof(proof.method, "put {}", (shown,), (changed.from_core(proof),))
            )
    return None


def _buried(goal: Goal) -> int:
    """How many variables stand inside the atoms of the core."""
    atoms = (goal.field.atoms[index].expr for index in generators(goal.core.poly))
    return len(frozenset[str]().union(*(atom.free for atom in atoms if atom.op is not Op.VARIABLE)))


def _changes(goal: Goal) -> Iterator[tuple[dict[str, Expr], tuple[Expr, ...]]]:
    """Substitutions that reach every point, each with what is known of the new variables."""
    facts, names = goal.facts, sorted(goal.core_expr.free - goal.facts.integers)
    taken = facts.names | goal.expr.free
    arguments = [
        argument
        for part in atoms_in(goal.expr, goal.core_expr)
        if part.op in (Op.EXP, Op.LOG, Op.POW)
        for argument in part.args
        if len(argument.free) > 1 and not level(argument)
    ]
    new = fresh("t", taken)
    for argument in list(dict.fromkeys(arguments))[:3]:
        defining = facts.assuming(node(Op.EQ, argument, new))
        for name in sorted(argument.free.intersection(names))[::-1][:3]:
            if solution := solve(defining, argument - new, name):
                yield {name: solution.value}, solution.known
    for unit in [name for name in names if facts.signs(variable(name)) <= POSITIVE][:1]:
        values = {}
        for name in (name for name in names if name != unit):
            ratio = fresh("t", taken)
            values[name], taken = product((variable(unit), ratio)), taken | ratio.free
        yield values, ()
