"""Bounds each term of a sum by something simpler: Hölder's inequality for roots, and tangents.

Both guess. The samples screen the guesses, and what a guess needs is then proved like any other goal.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import product as tuples
from math import gcd

from proofs_check.prover.derivatives import NotDifferentiable, derivative, product, total
from proofs_check.prover.facts import Facts, holds_any
from proofs_check.prover.field import literal
from proofs_check.prover.frame import defined_parts, level
from proofs_check.prover.goal import Goal
from proofs_check.prover.proof import Proof
from proofs_check.prover.signs import NONNEGATIVE, NONPOSITIVE, POSITIVE, Signed
from proofs_check.prover.solving import solve
from proofs_check.statement import ONE, PIECEWISE, ZERO, Expr, Op, fresh, node, number, variable

_MOST_TRIES = 3


def terms_of(expr: Expr) -> list[Expr]:
    """The terms of a sum, with constant factors multiplied in."""
    if expr.op is Op.ADD:
        return [term for arg in expr.args for term in terms_of(arg)]
    if expr.op is Op.NEG:
        return [-term for term in terms_of(expr.args[0])]
    if expr.op is Op.DIV and not expr.args[1].free:
        return [term / expr.args[1] for term in terms_of(expr.args[0])]
    if expr.op is Op.MUL and len(expr.args) == 2 and not expr.args[0].free:
        return [expr.args[0] * term for term in terms_of(expr.args[1])]
    return [expr]


def _is_rational(expr: Expr) -> bool:
    return not any(part.free for part in defined_parts([expr]))


def by_holder(goal: Goal) -> Proof | None:
    """Replace a sum of square or cube roots by one root."""
    if not goal.is_inequality or not level(goal.expr) or holds_any(goal.expr, PIECEWISE | {Op.EXP, Op.LOG}):
        return None
    facts, terms = goal.facts, terms_of(goal.expr)
    for side, order in tuples((-1, 1), (2, 3)):
        roots = [
            t
            for t in terms
            if not _is_rational(t) and facts.signs(t) <= (POSITIVE if side > 0 else NONPOSITIVE)
        ]
        if len(roots) < 2 or sum(not _is_rational(term) for term in terms) < 3:
            continue
        powers = [facts.simplify((side * root) ** order) for root in roots]
        if not all(map(_is_rational, powers)):
            continue
        rest, tries = total(term for term in terms if term not in roots), 0
        for weights in _weights(facts, powers, order):
            pairs = list(zip(weights, powers, strict=True))
            if side > 0:
                bound = total(weights) ** (order + 1) / total(w ** (order + 1) / power for w, power in pairs)
            else:
                bound = total(weights) ** (order - 1) * total(power / w ** (order - 1) for w, power in pairs)
            weaker = rest + side * bound ** Fraction(1, order)
            if facts.samples.contradict(weaker, goal.wanted) or not all(facts.sign(w) == 1 for w in weights):
                continue
            if not goal.defined(bound, facts):
                continue
            with facts.budget.at_most(0.7 * facts.budget.left):
                if proof := goal.show(weaker, goal.wanted):
                    text = "by Hölder's inequality with weights " + ", ".join(["{}"] * len(weights)) + ", {}"
                    relation = node(
                        Op.GE if side > 0 else Op.LE,
                        total(side * root for root in roots),
                        bound ** Fraction(1, order),
                    )
                    return Proof(
                        "Hölder's inequality", text, (*weights, relation), (proof,), ("Hölder's inequality",)
                    )
            if (tries := tries + 1) == _MOST_TRIES:
                break
    return None


def _weights(facts: Facts, powers: list[Expr], order: int) -> Iterator[list[Expr]]:
    """Equal weights; then, if the terms are rotations of the first, weights that rotate with them."""
    yield [ONE] * len(powers)
    names = sorted(frozenset[str]().union(*(power.free for power in powers)))
    turns = [dict(zip(names, map(variable, names[k:] + names[:k]), strict=True)) for k in range(len(names))]
    rotations = [
        next((t for t in turns if facts.sign(powers[0].substitute(t) - power) == 0), None) for power in powers
    ]
    field = facts.frame(powers[0]).field
    factors = [(field.sum_tree(factor), count) for factor, count in field.form(powers[0]).factors()[1]]
    top = product(factor ** -(-count // order) for factor, count in factors if count > 0)
    if None in rotations or len(names) > 4:
        return
    sizes = sorted((ks for ks in tuples((0, 1, 2, 4), repeat=len(names)) if gcd(*ks) == 1), key=sum)
    forms = [
        total(product((number(k), variable(name))) for k, name in zip(ks, names, strict=True))
        for ks in sizes[:60]
    ]
    for form in (ONE, *forms):
        for weight in dict.fromkeys((product((top, form)), form, top / form)):
            yield [weight.substitute(rotation) for rotation in rotations if rotation]


def by_tangents(goal: Goal) -> Proof | None:
    """Bound each term by a tangent at the point where all variables are equal, and add the bounds."""
    facts, names = goal.facts, sorted(goal.expr.free)
    if not goal.is_inequality or len(names) < 3 or holds_any(goal.expr, PIECEWISE):
        return None
    terms = terms_of(goal.expr)
    curved = [
        term
        for term in terms
        if not (_is_rational(term) and facts.frame(term).field.form(term).bottom.is_one())
    ]
    centre = _centre(goal) if len(curved) >= len(names) else None
    if centre is None or not facts.samples.vanishes(goal.expr.substitute(dict.fromkeys(names, centre))):
        return None
    try:
        families = list(zip(*(_tangents(facts, term, names, centre) for term in curved), strict=False))
    except NotDifferentiable:
        return None
    for tangents in families:
        claims = [Signed(total((*tangents, *(term for term in terms if term not in curved))), goal.wanted)]
        claims += [
            Signed(term - tangent, NONNEGATIVE) for term, tangent in zip(curved, tangents, strict=True)
        ]
        if any(facts.samples.contradict(*claim) for claim in claims) or not goal.defined(
            claims[0].expr, facts
        ):
            continue
        if proofs := goal.show_all(((facts, claim) for claim in claims), cost=2):
            shown = node(
                Op.AND,
                *(node(Op.GE, term, facts.simplify(t)) for term, t in zip(curved, tangents, strict=True)),
            )
            return Proof("tangents", "add the bounds {}", (shown,), proofs)
    return None


def _centre(goal: Goal) -> Expr | None:
    """A guess at the common value of the variables at the point of equality."""
    ties = [fact.expr for fact in goal.frame.given if 0 in fact.signs and fact.expr.free == goal.expr.free]
    if not ties:
        guesses = (number(Fraction(text)) for text in ("1", "1/2", "1/3", "2", "1/4", "3"))
        diagonals = ((guess, goal.expr.substitute(dict.fromkeys(goal.expr.free, guess))) for guess in guesses)
        return next((guess for guess, value in diagonals if goal.facts.samples.vanishes(value)), None)
    t = fresh("t", goal.facts.names)
    facts = goal.facts.instead([node(Op.GT, t, 0)], frozenset())
    diagonal = ties[0].substitute(dict.fromkeys(ties[0].free, t))
    field = facts.frame(diagonal).field
    for factor, _ in field.form(diagonal).factors()[1]:
        if not facts.sign(tree := field.sum_tree(factor)) and (solution := solve(facts, tree, t.name)):
            return solution.value
    return None


def _tangents(facts: Facts, term: Expr, names: list[str], centre: Expr) -> Iterator[Expr]:
    """Functions with the term's value and slopes at the centre, linear in a power or the logarithm."""
    at_centre = dict.fromkeys(names, centre)
    value = facts.simplify(term.substitute(at_centre))
    slopes = [facts.simplify((centre * derivative(term, name)).substitute(at_centre)) for name in names]
    pairs = [
        (slope, variable(name) / centre) for slope, name in zip(slopes, names, strict=True) if slope != ZERO
    ]
    for power in (1, 2, -1):
        yield value + total(slope * (x**power - 1) / power for slope, x in pairs)
    yield value + total(slope * node(Op.LOG, x) for slope, x in pairs)
    # A term that scaling leaves alone is compared with a weighted share of a sum of powers.
    elasticities = [literal(facts.simplify(slope / value)) or Fraction(0) for slope in slopes]
    fitted = max(elasticities, key=abs) * len(names) / (len(names) - 1)
    for exponent in (Fraction(1), Fraction(2), fitted or Fraction(3)):
        powers = [variable(name) ** exponent for name in names]
        shares = (
            (value + slope * len(names) / exponent) * x for slope, x in zip(slopes, powers, strict=True)
        )
        yield total(shares) / total(powers)
