"""Positivity of a polynomial in positive variables, by putting the variables in order.

If z is the least of x, y and z, write x = z + x' and y = z + y'. Do so for every order, and again
within each, until no coefficient is negative. This is Yang's successive difference substitution.
"""

from __future__ import annotations

from collections import deque
from itertools import combinations, product
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly_ctx

from proofs_check.prover.chart import Orthant
from proofs_check.prover.frame import level
from proofs_check.prover.goal import Goal
from proofs_check.prover.polynomials import Poly, Ratio, coefficients, generators
from proofs_check.prover.proof import Budget, Proof
from proofs_check.prover.signs import NONNEGATIVE, POSITIVE, Signed

_MOST_VARIABLES = 7
_PLAIN_ROUNDS = 4  # these find equality points with small ratios; later rounds shrink every cone evenly
_MOST_ROUNDS = 12


class _Cone(NamedTuple):
    poly: Poly  # homogeneous, in the weights of the cone's edges
    unsorted: tuple[int, ...]  # the variables that this round has yet to put in order
    supports: tuple[frozenset[int], ...]  # the original variables that are positive on each edge
    rounds: int


def by_ordering(goal: Goal) -> Proof | None:
    if not goal.is_inequality:
        return None
    chart = goal.frame.chart
    images = list(chart.images(goal.core.poly))
    # A step that displaces a variable's own sign may lose more than its constraint was worth.
    stops = [taken for taken, step in enumerate(chart.steps) if any(need.displaced for need in step.needs)]
    for taken in (*stops[:1], -1):
        with goal.facts.budget.at_most(goal.facts.budget.left * (1 if taken < 0 else 0.7)):
            if proof := _on_orthant(goal, *images[taken]):
                return proof
    return None


def _on_orthant(goal: Goal, image: Poly, orthant: Orthant, taken: int) -> Proof | None:
    used = generators(image)
    if not 0 < len(used) <= _MOST_VARIABLES:
        return None
    positive = frozenset(place for place, index in enumerate(used) if 0 not in orthant.signs[index])
    terms = {tuple(int(monomial[index]) for index in used): value for monomial, value in image.terms()}
    top = max(map(sum, terms))
    if min(map(sum, terms)) < top:
        terms = {(*monomial, top - sum(monomial)): value for monomial, value in terms.items()}
        positive |= {len(used)}
    ring = fmpq_mpoly_ctx.get(("t", len(next(iter(terms)))), "lex")
    poly = ring.from_dict(terms)
    sides = [(1,) if orthant.signs[index] <= NONNEGATIVE else (1, -1) for index in used]
    mirrored = [
        poly.compose(*(gen * sign for gen, sign in zip(ring.gens(), (*signs, 1), strict=False)))
        for signs in product(*sides)
    ]
    cases = _count_cases(mirrored, positive if goal.wanted == POSITIVE else None, goal.facts.budget)
    if cases is None:
        return None
    frame, core = goal.frame, goal.core.poly
    shown = (
        goal.core_relation,
        lambda: frame.substitution(core, taken),
        lambda: frame.renamed(Ratio(image), taken),
    )
    text = (
        "{}: order the variables"
        if image == core
        else "{}: with {}, it has the sign of {}. Order the variables"
    )
    text += (
        ", and write each as the one below plus a difference, repeatedly, until no coefficient is negative"
    )
    text += f" ({cases} distinct case{'s' * (cases > 1)})"
    return goal.from_core(Proof("difference substitution", text, shown, (), ("FLINT",)))


def by_coefficients(goal: Goal) -> Proof | None:
    """Where the core is homogeneous but for one positive variable, treat each of its coefficients apart."""
    poly, field = goal.core.poly, goal.field
    if goal.wanted != NONNEGATIVE or len(generators(poly)) < 3:
        return None
    monomials = poly.monoms()
    for index in generators(poly) if not level(goal.core_expr) else ():
        if (
            len({sum(monomial) - monomial[index] for monomial in monomials}) == 1
            and goal.facts.signs(field.atoms[index].expr) <= NONNEGATIVE
        ):
            claims = [Signed(field.sum_tree(part), NONNEGATIVE) for part in coefficients(poly, index)]
            if proofs := goal.show_all((goal.facts, claim) for claim in claims):
                text, shown = (
                    "{}: no power of {} has a negative coefficient",
                    (goal.core_relation, field.atoms[index].expr),
                )
                return goal.from_core(Proof(proofs[0].method, text, shown, proofs))
    return None


def _count_cases(polys: list[Poly], positive: frozenset[int] | None, budget: Budget) -> int | None:
    """The number of cones that it takes. The sign is strict where the `positive` variables are, if given."""
    count = polys[0].context().nvars()
    everything = tuple(range(count))
    pending = deque(_Cone(poly, everything, tuple(frozenset({i}) for i in everything), 0) for poly in polys)
    seen = set()
    cases = 0
    while pending:
        cone = pending.popleft()
        budget.spend(0.5 + len(cone.poly) * count / 120)
        if cone.poly.is_zero() or min(cone.poly.coeffs()) > 0:
            if positive is not None and _may_vanish(cone, positive):
                return None
            cases += 1
            continue
        key = (str(cone.poly), cone.unsorted, None if positive is None else cone.supports, cone.rounds)
        if key in seen:
            continue
        seen.add(key)
        if cone.rounds > _MOST_ROUNDS or _is_negative_on_an_edge(cone.poly):
            return None
        pending.extend(_pieces(cone, strict=positive is not None))
    return cases


def _pieces(cone: _Cone, strict: bool) -> list[_Cone]:
    poly, unsorted, supports, rounds = cone
    gens = poly.context().gens()
    if (
        not strict
        and (linear := next((i for i in generators(poly) if poly.degrees()[i] == 1), None)) is not None
    ):
        return [_Cone(part, tuple(generators(part)), supports, rounds) for part in coefficients(poly, linear)]
    if len(unsorted) < 2:
        unsorted, rounds = tuple(range(len(gens)) if strict else generators(poly)), rounds + 1
    edge = frozenset[int]().union(*(supports[index] for index in unsorted))
    *others, last = unsorted
    share = gens[last] * (fmpq(1, len(unsorted)) if rounds >= _PLAIN_ROUNDS else 1)
    pieces = []
    for turn in range(len(unsorted)):
        # The least variable is rotated into last place, so that symmetric cases coincide.
        images, moved = list(gens), list(supports)
        for old, new in zip(unsorted[turn:] + unsorted[:turn], unsorted, strict=True):
            images[old], moved[new] = (share, edge) if new == last else (gens[new] + share, supports[old])
        pieces.append(_Cone(poly.compose(*images), tuple(others), tuple(moved), rounds))
    return pieces


def _is_negative_on_an_edge(poly: Poly) -> bool:
    """Whether the polynomial is negative at, or just beside, an edge: then no subdivision can succeed."""
    count, top = poly.context().nvars(), int(poly.total_degree())
    return poly.leading_coefficient() < 0 or any(
        poly[tuple(top * (i == edge) for i in range(count))] < 0 for edge in range(count)
    )


def _may_vanish(cone: _Cone, positive: frozenset[int]) -> bool:
    """Whether a polynomial with no negative coefficient is zero on a face that reaches into the domain."""
    edges = range(len(cone.supports))
    for size in range(len(edges) + 1):
        for face in combinations(edges, size):
            if positive <= frozenset[int]().union(*(cone.supports[edge] for edge in face)) and (
                cone.poly.subs({edge: 0 for edge in edges if edge not in face}).is_zero()
            ):
                return True
    return False
