"""Reductions that use an assumption up: it is solved, subtracted, denied or scaled away."""

from __future__ import annotations

from fractions import Fraction
from itertools import islice

from proofs_check.prover.facts import Facts
from proofs_check.prover.frame import defined_parts, level
from proofs_check.prover.goal import Goal
from proofs_check.prover.lemmas import is_transcendental
from proofs_check.prover.polynomials import Poly, Ratio, coefficients, degree, generators, graded
from proofs_check.prover.proof import Proof
from proofs_check.prover.rules.variables import atoms_in, substituted
from proofs_check.prover.signs import ANY, NONNEGATIVE, NONZERO, NULL, POSITIVE, Signed, direction, flipped
from proofs_check.prover.solving import solve
from proofs_check.statement import ONE, Expr, Op, fresh, node, variable


def by_dropping(goal: Goal) -> Proof | None:
    """An equation that the goal seems not to need only makes the algebra heavier."""
    facts = goal.facts
    if not goal.is_inequality or all(fact.signs != NULL for fact in goal.frame.given):
        return None
    wider = facts.instead((fact.relation for fact in facts.given if fact.signs != NULL), facts.integers)
    return goal.show(goal.expr, goal.wanted, wider) if wider.samples.points else None


def by_elimination(goal: Goal) -> Proof | None:
    """Solve an assumed equation for a variable, and substitute."""
    facts = goal.facts
    for equation in (fact for fact in goal.frame.given if fact.signs == NULL):
        buried = frozenset[str]().union(*(part.free for part in atoms_in(goal.expr, equation.expr)))
        names = sorted(
            equation.expr.free, key=lambda n: (n in facts.integers, n in buried, n in goal.expr.free, n)
        )
        solutions = ((name, solution) for name in names if (solution := solve(facts, equation.expr, name)))
        tried = False
        for name, solution in islice(solutions, 1 + goal.effort):
            tried = True
            with facts.budget.at_most(0.7 * facts.budget.left):
                narrower = substituted(facts, {name: solution.value}, solution.known, without=equation)
                if proof := goal.show(
                    goal.expr.substitute({name: solution.value}), goal.wanted, narrower, cost=0
                ):
                    solved = node(Op.EQ, variable(name), solution.value)
                    return Proof(proof.method, "substitute {}", (solved,), (proof,))
        if tried:
            break
    return None


def by_solving_for_an_atom(goal: Goal) -> Proof | None:
    """Use an equation that is linear in an exponential, a power or a call to remove that from the goal."""
    facts, field = goal.facts, goal.field
    for equation in (goal.frame.constraint(fact).top for fact in goal.frame.given if fact.signs == NULL):
        for index in reversed(generators(goal.core.poly)):
            atom = field.atoms[index]
            if atom.expr.op is Op.VARIABLE or degree(equation, index) != 1:
                continue
            offset, slope = coefficients(equation, index)
            if not (nonzero := goal.show(field.sum_tree(slope), NONZERO, cost=3)):
                continue
            value = Ratio(-offset, slope)
            narrower = (
                facts if atom.signs == ANY else facts.assuming(Signed(field.tidy(value), atom.signs).relation)
            )
            if proof := goal.show(
                field.tree(Ratio(goal.core.poly).at(index, value)), goal.wanted, narrower, cost=2
            ):
                solved = node(Op.EQ, atom.expr, field.tidy(value))
                return goal.from_core(Proof(proof.method, "substitute {}", (solved,), (proof, nonzero)))
    return None


def by_bounding_an_atom(goal: Goal) -> Proof | None:
    """Take a positive multiple of an assumed inequality from the goal, so that an atom cancels."""
    field, poly = goal.field, goal.core.poly
    atoms = [
        i for i in generators(poly) if field.atoms[i].expr.op is not Op.VARIABLE and degree(poly, i) == 1
    ]
    for fact in reversed(goal.frame.given) if goal.is_inequality else ():
        if not level(fact.expr) or fact.signs == NULL or not (side := direction(fact.signs)):
            continue
        margin = field.form(fact.expr).scaled(side)
        for index in (i for i in atoms if degree(margin.top, i) == 1 and degree(margin.bottom, i) == 0):
            weight = Ratio(coefficients(poly, index)[1] * margin.bottom, coefficients(margin.top, index)[1])
            rest, multiple = field.tidy(Ratio(poly) - weight * margin), field.tidy(weight)
            claims = [
                Signed(multiple, POSITIVE),
                Signed(rest, goal.wanted if 0 in fact.signs else NONNEGATIVE),
            ]
            claims.append(Signed(field.sum_tree(coefficients(margin.top, index)[1]), NONZERO))
            if proofs := goal.show_all(((goal.facts, claim) for claim in claims), cost=1):
                text = "{}: take away {} times the assumption {}"
                shown = (goal.core_relation, multiple, fact.relation)
                return goal.from_core(Proof(proofs[1].method, text, shown, proofs))
    return None


def by_contraposition(goal: Goal) -> Proof | None:
    """Where the goal fails, so does an assumption. This places a root that has no closed form."""
    facts = goal.facts
    if not goal.is_inequality or level(goal.core_expr) > 1:
        return None
    denial = Signed(goal.core_expr, ANY - goal.wanted).relation
    for fact in reversed(goal.frame.given):
        least_level = 0 if fact.signs == NULL and goal.effort == 3 else 1
        if fact.signs == NONZERO or level(fact.expr) < max(level(goal.core_expr), least_level):
            continue
        others = facts.instead((other.relation for other in facts.given if other != fact), facts.integers)
        if fact.expr.free.isdisjoint(goal.expr.free) or others.glance(fact):
            continue
        with facts.budget.at_most(0.85 * facts.budget.left):
            if proof := goal.show(fact.expr, ANY - fact.signs, others.assuming(denial), cost=2):
                text = "if {}, the assumption {} would fail:"
                return goal.from_core(Proof(proof.method, text, (denial, fact.relation), (proof,)))
    return None


def by_homogenising(goal: Goal) -> Proof | None:
    """Under a condition such as abc = 1, divide each variable by (abc)^(1/3), and drop the condition.

    Under abc >= 1, multiply them by 1 + s too, for a new s >= 0.
    """
    facts = goal.facts
    ties = [fact for fact in goal.frame.given if not _is_homogeneous(facts, fact.expr)]
    ties = [fact for fact in ties if fact.signs == NULL] or ties
    if len(ties) != 1 or level(ties[0].expr) or not goal.is_inequality:
        return None
    if goal.effort < 3 and any(map(is_transcendental, defined_parts([goal.expr]))):
        return None
    [tie] = ties
    field = facts.frame(tie.expr).field
    form = field.form(tie.expr)
    parts = graded(form.top, generators(form.top))
    if len(parts) != 2 or len(tie.expr.free) < 2 + (tie.signs != NULL) or goal.expr.free != tie.expr.free:
        return None
    (low, lower), (high, upper) = sorted(parts.items())
    one = field.tidy(Ratio(-upper, lower))
    if not facts.sign(field.sum_tree(lower)) or (tie.signs != NULL and facts.sign(one) != 1):
        return None
    scale = one if high - low == 1 else one ** Fraction(1, high - low)
    stretch, known = ONE, [node(Op.GT, one, 0)]
    if tie.signs != NULL:
        if (side := direction(facts.signs(one - 1))) is None:
            return None
        slack = fresh("s", facts.names)
        stretch = (1 + slack) ** side
        known.append(Signed(slack, flipped(facts.signs(one - 1), side)).relation)
    values = {name: variable(name) * stretch / scale for name in sorted(tie.expr.free)}
    given = (fact for fact in facts.given if fact != tie)
    kept = [f.relation if _is_homogeneous(facts, f.expr) else f.relation.substitute(values) for f in given]
    proof = goal.show(
        goal.expr.substitute(values), goal.wanted, facts.instead((*kept, *known), frozenset()), cost=0
    )
    return proof and Proof(
        proof.method,
        "divide each variable by {}, which is 1",
        (scale if stretch == ONE else scale / stretch,),
        (proof,),
    )


def _is_homogeneous(facts: Facts, expr: Expr) -> bool:
    if level(expr):
        return False
    top: Poly = facts.frame(expr).field.form(expr).top
    return len(graded(top, generators(top))) < 2
