"""Reductions that change the variables: using an equation up, or finding that fewer variables matter."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice

from proofs_check.prover.derivatives import product
from proofs_check.prover.facts import Facts
from proofs_check.prover.frame import defined_parts, level
from proofs_check.prover.goal import Goal
from proofs_check.prover.polynomials import Poly, Ratio, generators
from proofs_check.prover.proof import Proof
from proofs_check.prover.signs import NULL, POSITIVE, Signed, flipped
from proofs_check.prover.solving import solve
from proofs_check.statement import Expr, Op, fresh, node, number, variable


def by_elimination(goal: Goal) -> Proof | None:
    """Solve an assumed equation for a variable, and substitute."""
    facts = goal.facts
    for equation in (fact for fact in goal.frame.given if fact.signs == NULL):
        buried = frozenset[str]().union(*(part.free for part in _atoms_in(goal.expr, equation.expr)))
        names = sorted(
            equation.expr.free, key=lambda n: (n in facts.integers, n in buried, n in goal.expr.free, n)
        )
        solutions = ((name, solution) for name in names if (solution := solve(facts, equation.expr, name)))
        tried = False
        for name, solution in islice(solutions, 1 + goal.effort):
            tried = True
            with facts.budget.at_most(0.7 * facts.budget.left):
                narrower = _substituted(facts, {name: solution.value}, solution.known, without=equation)
                if proof := goal.show(
                    goal.expr.substitute({name: solution.value}), goal.wanted, narrower, cost=0
                ):
                    solved = node(Op.EQ, variable(name), solution.value)
                    return Proof(proof.method, "substitute {}", (solved,), (proof,))
        if tried:
            break
    return None


def _atoms_in(*exprs: Expr) -> list[Expr]:
    return [part for part in defined_parts(exprs) if all(level(arg) < level(part) for arg in part.args)]


def _substituted(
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


def by_homogenising(goal: Goal) -> Proof | None:
    """Under a condition such as abc = 1, divide each variable by (abc)^(1/3), and drop the condition."""
    facts = goal.facts
    equations = [fact for fact in goal.frame.given if fact.signs == NULL]
    if len(equations) != 1 or level(equations[0].expr) or not goal.is_inequality:
        return None
    equation = equations[0]
    field = facts.frame(equation.expr).field
    parts = _homogeneous_parts(field.form(equation.expr).top)
    if len(parts) != 2 or len(equation.expr.free) < 2 or not goal.expr.free <= equation.expr.free:
        return None
    (low, lower), (high, upper) = sorted(parts.items())
    if not facts.sign(field.sum_tree(lower)):
        return None
    one = field.tidy(Ratio(-upper, lower))
    scale = one if high - low == 1 else one ** Fraction(1, high - low)
    values = {name: variable(name) / scale for name in sorted(equation.expr.free)}
    given = [fact for fact in facts.given if fact != equation]
    kept = [
        fact.relation if _is_homogeneous(facts, fact.expr) else fact.relation.substitute(values)
        for fact in given
    ]
    wider = facts.instead((*kept, node(Op.GT, one, 0)), frozenset())
    proof = goal.show(goal.expr.substitute(values), goal.wanted, wider, cost=0)
    return proof and Proof(proof.method, "divide each variable by {}, which is 1", (scale,), (proof,))


def _homogeneous_parts(poly: Poly) -> dict[int, Poly]:
    parts: dict[int, Poly] = {}
    for monomial, coefficient in poly.terms():
        total = int(sum(monomial))
        parts[total] = parts.get(total, 0) + poly.context().term(coefficient, monomial)
    return parts


def _is_homogeneous(facts: Facts, expr: Expr) -> bool:
    return not level(expr) and len(_homogeneous_parts(facts.frame(expr).field.form(expr).top)) == 1


def by_fewer_variables(goal: Goal) -> Proof | None:
    """Name a ratio, product or difference on which alone the sign depends."""
    names = goal.core_expr.free
    if len(names) < 2 or not level(goal.core_expr) or any(fact.signs == NULL for fact in goal.frame.given):
        return None
    before = _buried(goal)
    for values, known in _changes(goal):
        facts = _substituted(goal.facts, values, known)
        changed = replace(goal, facts=facts, expr=goal.core_expr.substitute(values))
        try:
            after = len(changed.core_expr.free), _buried(changed)
        except ZeroDivisionError:
            continue
        if after < (len(names), before):
            proof = goal.show(changed.core_expr, goal.wanted, facts, cost=0)
            shown = node(Op.AND, *(node(Op.EQ, variable(name), value) for name, value in values.items()))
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
        for part in _atoms_in(goal.expr, goal.core_expr)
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
