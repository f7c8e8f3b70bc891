"""A sum of three square roots against a fourth, with no root left.

For A, B, C, D >= 0, let u = D - A - B - C, h = u^2 - 4(AB + BC + CA) and n = h^2 - 64ABCD. These come of
squaring three times, and sqrt(D) >= sqrt(A) + sqrt(B) + sqrt(C) exactly if none of them is negative.
The same holds with > and positive.
"""

from __future__ import annotations

from proofs_check.prover.frame import level
from proofs_check.prover.goal import Goal
from proofs_check.prover.polynomials import Poly, Ratio, generators, multiplied
from proofs_check.prover.proof import Proof
from proofs_check.prover.rules.orthant import one_by_ordering
from proofs_check.prover.signs import NONNEGATIVE, Signed, direction, flipped
from proofs_check.statement import Op, node

_HIGHEST_DEGREE = 12  # of a square; n has four times that
_TEXT = (
    "{}: let A, B, C and D be the squares of {}, {}, {} and {}. With u = D - A - B - C and"
    " h = u^2 - 4*(A*B + B*C + C*A), it is enough that "
)


def by_three_roots(goal: Goal) -> Proof | None:
    field, facts = goal.field, goal.facts
    terms = _by_roots(goal) if goal.is_inequality else []
    if len(terms) != 4:
        return None
    sides = [direction(facts.samples.signs(field.sum_tree(term))) or 0 for term in terms]
    if 0 in sides or abs(sum(sides)) != 2:
        return None
    side = sum(sides) // 2  # of the three
    terms.append(-terms.pop(sides.index(-side)))
    squares = [field.tree(field.reduced(Ratio(term) ** 2)) for term in terms]
    if any(map(level, squares)):
        return None
    # The goal's own chart would trade the variables for the roots.
    frame = facts.rational_frame(node(Op.ADD, *squares).free)
    forms = [frame.field.form(square) for square in squares]
    if not all(form.bottom.is_one() and form.top.total_degree() <= _HIGHEST_DEGREE for form in forms):
        return None
    signs = goal.show_all(
        ((facts, Signed(field.sum_tree(term), flipped(NONNEGATIVE, side))) for term in terms), cost=2
    )
    if signs is None:
        return None
    u, h, n = _squarings(*(form.top for form in forms))
    proofs: tuple[Proof, ...] | None
    if side > 0:
        found = one_by_ordering(goal, frame.chart, [-u, -h, -n])
        text = "at each point one of -u, -h and 64*A*B*C*D - h^2 is "
        text += "positive" if goal.strict else "positive or zero"
        proofs = None if found is None else (found,)
    else:
        claims = zip(
            map(frame.field.sum_tree, (u, h, n)), (NONNEGATIVE, NONNEGATIVE, goal.wanted), strict=True
        )
        text = f"u >= 0, h >= 0 and h^2 {'>' if goal.strict else '>='} 64*A*B*C*D"
        proofs = goal.show_all((facts, Signed(*claim)) for claim in claims)
    if proofs is None:
        return None
    shown = (goal.core_relation, *(field.sum_tree(term * side) for term in terms))
    return goal.from_core(Proof("squaring three times", _TEXT + text, shown, (*signs, *proofs)))


def _by_roots(goal: Goal) -> list[Poly]:
    """The terms of the core, gathered by the roots that they hold."""
    field, poly = goal.field, goal.core.poly
    roots = [index for index in generators(poly) if field.atoms[index].root]
    groups: dict[tuple[int, ...], Poly] = {}
    for monomial, coefficient in poly.terms() if roots else ():
        key = tuple(monomial[index] for index in roots)
        groups[key] = groups.get(key, 0) + field.ring.term(coefficient, monomial)
    return list(groups.values())


def _squarings(a: Poly, b: Poly, c: Poly, d: Poly) -> tuple[Poly, Poly, Poly]:
    u, ab = d - a - b - c, multiplied(a, b)
    h = multiplied(u, u) - 4 * (ab + multiplied(a + b, c))
    return u, h, multiplied(h, h) - 64 * multiplied(ab, multiplied(c, d))
