"""Reductions that need only algebra: cases, factors, squaring, discriminants and logarithms."""

from __future__ import annotations

from itertools import product

from proofs_check.prover.frame import defined_parts, level
from proofs_check.prover.goal import Goal
from proofs_check.prover.lemmas import is_transcendental
from proofs_check.prover.polynomials import Poly, Ratio, coefficients, degree, generators
from proofs_check.prover.proof import Proof
from proofs_check.prover.signs import (
    NEGATIVE,
    NONNEGATIVE,
    NONPOSITIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Signed,
    flipped,
)
from proofs_check.statement import Expr, Op, node


def by_deeper_facts(goal: Goal) -> Proof | None:
    """A second glance, with the assumptions whose atoms nest more deeply than the goal's."""
    if goal.frame is goal.facts.frame(goal.expr):
        return None
    signs, proof = goal.frame.finding(goal.expr)
    return proof if signs <= goal.wanted else None


def by_cases(goal: Goal) -> Proof | None:
    """Open an abs, a max, a case distinction, or a power whose base may change sign."""
    _ = goal.frame.constraints  # the assumptions have doubts of their own
    assumed = set(goal.facts.assumptions)
    for doubt in goal.field.doubts:
        if assumed.isdisjoint(case.relation for case in doubt):
            return goal.by_cases(doubt, cost=0)
    return None


def by_boundary(goal: Goal) -> Proof | None:
    """Treat the two parts of an assumption with `!=`, `<=` or `>=` apart."""
    if not level(goal.expr):
        return None
    for expr, _ in goal.frame.given:
        signs = goal.facts.signs(expr)
        if len(signs) == 2 and not goal.facts.is_integer(expr):
            return goal.by_cases((Signed(expr, frozenset({sign})) for sign in sorted(signs, key=abs)), cost=2)
    return None


def by_origin(goal: Goal) -> Proof | None:
    """Treat apart the two sides of the point where a logarithm is 0, or a power is 1."""
    for term in defined_parts([goal.core_expr]):
        if is_transcendental(term):
            margin = term.args[0] if term.op is Op.EXP else term.args[0] - 1
            if not level(margin) and goal.facts.signs(margin) >= NONZERO:
                return goal.by_cases((Signed(margin, NONNEGATIVE), Signed(margin, NEGATIVE)), cost=2)
    return None


def by_one_side(goal: Goal) -> Proof | None:
    """An expression is not zero if it is always positive, or always negative."""
    if goal.wanted != NONZERO:
        return None
    return goal.show(goal.expr, POSITIVE, cost=0) or goal.show(goal.expr, NEGATIVE, cost=0)


def by_both_sides(goal: Goal) -> Proof | None:
    if goal.wanted != NULL:
        return None
    proofs = goal.show_all(
        ((goal.facts, Signed(goal.expr, side)) for side in (NONNEGATIVE, NONPOSITIVE)), cost=2
    )
    if proofs is None:
        return None
    return Proof(proofs[0].method, "{}, as it is neither less nor more", (goal.relation,), proofs)


def by_factors(goal: Goal) -> Proof | None:
    """Find the sign of each factor; if two change sign together, treat each sign of the simpler apart."""
    core, facts = goal.core, goal.facts
    factors = [(goal.field.sum_tree(factor), count) for factor, count in core.factors]
    if len(factors) < 2 and all(count == 1 for _, count in factors):
        return None
    if goal.wanted == NULL:
        proof = next(filter(None, (goal.show(factor, NULL) for factor, count in factors if count > 0)), None)
        return proof and goal.from_core(proof)
    odd = [(factor, count) for factor, count in factors if count % 2 and goal.is_inequality]
    if mixed := [factor for factor, _ in odd if facts.samples.signs(factor) >= NONZERO]:
        simplest = min(mixed, key=lambda factor: (level(factor), len(factor.args)))
        return goal.by_cases(Signed(simplest, signs) for signs in (POSITIVE, NEGATIVE, NULL))
    guesses = [sorted(facts.samples.signs(factor) - NULL or NONZERO, reverse=True) for factor, _ in odd]
    for sides in product(*guesses):
        if goal.is_inequality and core.sign * (-1) ** sides.count(-1) < 0:
            continue
        claims = [Signed(factor, NONZERO) for factor, count in factors if (factor, count) not in odd]
        for (factor, count), side in zip(odd, sides, strict=True):
            claims.append(Signed(factor, flipped(goal.wanted if count > 0 else NONNEGATIVE, side)))
        if proofs := goal.show_all((facts, claim) for claim in claims):
            relation = Signed(goal.field.tidy(goal.form), goal.wanted).relation
            premises = (*core.reason.premises, *proofs)
            return Proof(proofs[-1].method, "{}, factor by factor", (relation,), premises, core.reason.trusts)
    return None


def by_squaring(goal: Goal) -> Proof | None:
    """Remove a root from a + b*root, by comparing powers of the two terms."""
    field, facts = goal.field, goal.facts
    roots = [
        i for i in generators(goal.core.poly) if field.atoms[i].root and field.atoms[i].signs <= NONNEGATIVE
    ]
    if not goal.is_inequality or len(goal.core.factors) != 1:
        return None
    if goal.effort < 3 and any(part.op is Op.LOG and part.free for part in defined_parts([goal.core_expr])):
        return None  # a squared logarithm is harder to differentiate away
    for index in reversed(roots):
        if _is_inside_another(goal, index):
            continue
        rest, *middle, weight = coefficients(goal.core.poly, index)
        if any(not part.is_zero() for part in middle) or rest.is_zero():
            continue
        order, _ = field.atoms[index].root or (0, None)
        term = Ratio(weight * field.ring.gen(index) ** (len(middle) + 1))
        a, b = field.sum_tree(rest), field.sum_tree(weight)
        if order % 2:  # an odd power keeps the order of any two numbers
            choices = [[Signed(field.tree(field.reduced(term**order + Ratio(rest) ** order)), goal.wanted)]]
        else:
            gap = field.tree(field.reduced(term**order - Ratio(rest) ** order))
            choices = [[Signed(b, NONNEGATIVE), Signed(gap, goal.wanted)]]
            choices += [[Signed(a, NONNEGATIVE), Signed(gap, flipped(goal.wanted))]]
        for claims in choices:
            if proofs := goal.show_all((facts, claim) for claim in claims):
                text = f"{{}}: compare the terms with and without {{}}, each to the power {order}"
                shown = (goal.core_relation, field.atoms[index].expr)
                return goal.from_core(Proof("squaring", text, shown, proofs))
        for part in (a, b):
            if facts.samples.signs(part) >= NONZERO and order % 2 == 0:
                return goal.by_cases((Signed(part, NONNEGATIVE), Signed(part, NEGATIVE)), cost=2)
        return None
    return None


def _is_inside_another(goal: Goal, index: int) -> bool:
    atoms = goal.field.atoms
    others = (atoms[other].expr for other in generators(goal.core.poly) if other != index)
    return atoms[index].expr in defined_parts(others)


def by_discriminant(goal: Goal) -> Proof | None:
    """A quadratic with no two real roots has the sign of its leading coefficient."""
    poly, field = goal.core.poly, goal.field
    if not goal.is_inequality or len(poly) > 200:
        return None
    for index in generators(poly):
        if degree(poly, index) != 2:
            continue
        c, b, a = coefficients(poly, index)
        claims = [
            Signed(field.sum_tree(4 * a * c - b * b), goal.wanted),
            Signed(field.sum_tree(a), NONNEGATIVE),
        ]
        claims.append(Signed(field.sum_tree(c), NONNEGATIVE))
        if goal.facts.samples.contradict(*claims[0]):
            continue
        if goal.facts.signs(claims[1].expr) <= POSITIVE:
            claims.pop()
        if proofs := goal.show_all((goal.facts, claim) for claim in claims):
            text = "{}: as a quadratic in {}, its discriminant is not positive"
            return goal.from_core(
                Proof("discriminant", text, (goal.core_relation, field.atoms[index].expr), proofs)
            )
    return None


def by_logarithms(goal: Goal) -> Proof | None:
    """Compare the logarithms of two products of powers."""
    if goal.wanted == NONZERO:
        return None
    for larger, smaller in _two_sides(goal):
        sides = goal.show_all(((goal.facts, Signed(side, POSITIVE)) for side in (larger, smaller)), cost=2)
        difference = node(Op.LOG, larger) - node(Op.LOG, smaller)
        if sides and (proof := goal.show(goal.facts.simplify(difference), goal.wanted)):
            text = "compare the logarithms of {} and {}"
            return goal.from_core(
                Proof(proof.method, text, (larger, smaller), (proof, *sides), ("monotonicity of log",))
            )
        if (
            not sides
            and goal.is_inequality
            and goal.effort > 1
            and goal.facts.samples.signs(smaller) >= NONZERO
        ):
            return goal.by_cases((Signed(smaller, POSITIVE), Signed(smaller, NONPOSITIVE)), cost=2)
    return None


def by_logarithms_of_monomials(goal: Goal) -> Proof | None:
    """With one term on each side, the logarithms always make a simpler goal."""
    return by_logarithms(goal) if len(goal.core.poly) == 2 else None


def _two_sides(goal: Goal) -> list[tuple[Expr, Expr]]:
    """The core as a difference of two terms, if it holds just two products of powers."""
    field, poly = goal.field, goal.core.poly
    powers = [i for i in generators(poly) if _is_power(field.atoms[i].expr) and not field.atoms[i].root]
    groups: dict[tuple[int, ...], Poly] = {}
    for monomial, coefficient in poly.terms() if powers else ():
        key = tuple(monomial[index] for index in powers)
        groups[key] = groups.get(key, 0) + field.ring.term(coefficient, monomial)
    if len(groups) != 2:
        return []
    first, second = groups.values()
    pairs = [(field.tidy(Ratio(a)), field.tidy(Ratio(-b))) for a, b in ((first, second), (second, first))]
    return [
        pair
        for pair in pairs
        if goal.facts.signs(pair[0]) & POSITIVE and not goal.facts.samples.contradict(pair[0], POSITIVE)
    ]


def _is_power(expr: Expr) -> bool:
    return expr.op in (Op.EXP, Op.POW)


def by_exponentials(goal: Goal) -> Proof | None:
    """Undo logarithms whose coefficients are constant multiples of one another."""
    poly, field = goal.core.poly, goal.field
    logarithms = [index for index in generators(poly) if field.atoms[index].expr.op is Op.LOG]
    if not logarithms or any(degree(poly, index) > 1 for index in logarithms):
        return None
    unit, *others = (coefficients(poly, index)[1] for index in logarithms)
    if any(Ratio(other, unit).constant is None for other in others):
        return None
    rest = poly.subs(dict.fromkeys(logarithms, 0))
    if not rest.is_zero() and not any(
        part.op is Op.EXP for part in defined_parts(f.expr for f in goal.frame.given)
    ):
        return None  # an exponential that no assumption mentions is no easier than the logarithm
    if not (sign := goal.facts.sign(field.sum_tree(unit))):
        return None
    raised = goal.facts.simplify(node(Op.EXP, field.tree(Ratio(poly, unit * sign))))
    proof = goal.show(raised - 1, goal.wanted, cost=3)
    text, trusts = "{}: take exponentials", ("monotonicity of exp",)
    return proof and goal.from_core(Proof(proof.method, text, (goal.core_relation,), (proof,), trusts))
