"""Positivity of a polynomial in positive variables, by putting the variables in order.

If z is the least of x, y and z, write x = z + x' and y = z + y'. Do so for every order, and again
within each, until no coefficient is negative. This is Yang's successive difference substitution.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable
from itertools import combinations, product
from math import comb, prod
from typing import NamedTuple

from flint import fmpq, fmpq_mpoly_ctx

from proofs_check.prover.chart import Chart, Orthant
from proofs_check.prover.frame import level
from proofs_check.prover.goal import Goal
from proofs_check.prover.polynomials import Poly, Ratio, coefficients, generators, graded
from proofs_check.prover.proof import Budget, OutOfSteps, Proof
from proofs_check.prover.signs import NONNEGATIVE, POSITIVE, Signed

_MOST_VARIABLES = 7
_MOST_TERMS = 30_000  # FLINT cannot be interrupted, so a larger substitution is never started
_PLAIN_ROUNDS = 4  # these find equality points with small ratios; later rounds shrink every cone evenly
_MOST_ROUNDS = 12
_ORDER = "the variables, and write each as the one below plus a difference, repeatedly, until"


class _Cone(NamedTuple):
    polys: tuple[Poly, ...]  # any one will do; each is homogeneous, in the weights of the cone's edges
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


def one_by_ordering(goal: Goal, chart: Chart, polys: list[Poly]) -> Proof | None:
    """A proof that at each point at least one of the polynomials has the sign that the goal wants."""
    last = [list(chart.images(poly))[-1] for poly in polys]
    cases = _cases_on_orthant(goal, [image for image, _, _ in last], last[0][1])
    if cases is None:
        return None
    text = f"map the domain onto positive variables, order {_ORDER} one of them has no negative coefficient"
    return Proof("difference substitution", f"{text} {_counted(cases)}", trusts=("FLINT",))


def _counted(cases: int) -> str:
    return f"({cases} distinct case{'s' * (cases > 1)})"


def _cases_on_orthant(goal: Goal, images: list[Poly], orthant: Orthant) -> int | None:
    used = _occurring(images)
    if not 0 < len(used) <= _MOST_VARIABLES:
        return None
    positive = frozenset(place for place, index in enumerate(used) if 0 not in orthant.signs[index])
    extra = any(len(graded(image, list(used))) > 1 for image in images)  # a variable to make them homogeneous
    if extra:
        positive |= {len(used)}
    ring = fmpq_mpoly_ctx.get(("t", len(used) + extra), "lex")

    def homogeneous(image: Poly) -> Poly:
        top = image.total_degree()
        terms = {tuple(int(monomial[index]) for index in used): value for monomial, value in image.terms()}
        return ring.from_dict({(*m, top - sum(m)) if extra else m: value for m, value in terms.items()})

    polys = list(map(homogeneous, images))
    sides = [(1,) if orthant.signs[index] <= NONNEGATIVE else (1, -1) for index in used]
    mirrors = (
        [gen * sign for gen, sign in zip(ring.gens(), (*signs, 1), strict=False)] for signs in product(*sides)
    )
    mirrored = [tuple(poly.compose(*mirror) for poly in polys) for mirror in mirrors]
    return _count_cases(mirrored, positive if goal.wanted == POSITIVE else None, goal.facts.budget)


def _occurring(polys: Iterable[Poly]) -> tuple[int, ...]:
    return tuple(sorted({index for poly in polys for index in generators(poly)}))


def _on_orthant(goal: Goal, image: Poly, orthant: Orthant, taken: int) -> Proof | None:
    cases = _cases_on_orthant(goal, [image], orthant)
    if cases is None:
        return None
    frame, core = goal.frame, goal.core.poly
    shown = (
        goal.core_relation,
        lambda: frame.substitution(core, taken),
        lambda: frame.renamed(Ratio(image), taken),
    )
    text = "{}: order" if image == core else "{}: with {}, it has the sign of {}. Order"
    text += f" {_ORDER} no coefficient is negative {_counted(cases)}"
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


def _count_cases(
    starts: list[tuple[Poly, ...]], positive: frozenset[int] | None, budget: Budget
) -> int | None:
    """The number of cones that it takes. The sign is strict where the `positive` variables are, if given."""
    count = starts[0][0].context().nvars()
    everything = tuple(range(count))
    pending = deque(
        _Cone(polys, everything, tuple(frozenset({i}) for i in everything), 0) for polys in starts
    )
    seen = set()
    cases = 0
    while pending:
        cone = pending.popleft()
        budget.spend(0.5 + sum(map(len, cone.polys)) * count / 120)
        ranges = [(poly, min(values := poly.coeffs() or [0]), max(values)) for poly in cone.polys]
        if any(
            least >= 0 and (positive is None or not _may_vanish(poly, cone, positive))
            for poly, least, _ in ranges
        ):
            cases += 1
            continue
        cone = cone._replace(polys=tuple(poly for poly, least, most in ranges if least < 0 < most))
        key = (str(cone.polys), cone.unsorted, None if positive is None else cone.supports, cone.rounds)
        if key in seen:
            continue
        seen.add(key)
        if not cone.polys or cone.rounds > _MOST_ROUNDS or _are_negative_on_an_edge(cone.polys):
            return None
        pending.extend(_pieces(cone, strict=positive is not None))
    return cases


def _pieces(cone: _Cone, strict: bool) -> list[_Cone]:
    polys, unsorted, supports, rounds = cone
    gens = polys[0].context().gens()
    if len(polys) == 1 and not strict and 1 in (degrees := polys[0].degrees()):
        parts = coefficients(polys[0], degrees.index(1))
        return [_Cone((part,), _occurring([part]), supports, rounds) for part in parts]
    if len(unsorted) < 2:
        unsorted, rounds = tuple(range(len(gens))) if strict else _occurring(polys), rounds + 1
    if max(map(_terms_when_ordered, polys)) > _MOST_TERMS:
        raise OutOfSteps
    edge = frozenset[int]().union(*(supports[index] for index in unsorted))
    *others, last = unsorted
    share = gens[last] * (fmpq(1, len(unsorted)) if rounds >= _PLAIN_ROUNDS else 1)
    pieces = []
    for turn in range(len(unsorted)):
        # The least variable is rotated into last place, so that symmetric cases coincide.
        images, moved = list(gens), list(supports)
        for old, new in zip(unsorted[turn:] + unsorted[:turn], unsorted, strict=True):
            images[old], moved[new] = (share, edge) if new == last else (gens[new] + share, supports[old])
        composed = tuple(poly.compose(*images) for poly in polys)
        pieces.append(_Cone(composed, tuple(others), tuple(moved), rounds))
    return pieces


def _terms_when_ordered(poly: Poly) -> int:
    """At most how many terms a sparse polynomial swells to."""
    count = poly.context().nvars()
    return min(
        comb(int(poly.total_degree()) + count - 1, count - 1),
        len(poly) * prod(int(own) + 1 for own in poly.degrees()),
    )


def _are_negative_on_an_edge(polys: tuple[Poly, ...]) -> bool:
    """Whether all are negative at, or just beside, one edge: then no subdivision can succeed."""
    edges = range(polys[0].context().nvars())
    return all(poly.leading_coefficient() < 0 for poly in polys) or any(
        all(poly[tuple(int(poly.total_degree()) * (i == edge) for i in edges)] < 0 for poly in polys)
        for edge in edges
    )


def _may_vanish(poly: Poly, cone: _Cone, positive: frozenset[int]) -> bool:
    """Whether a polynomial with no negative coefficient is zero on a face that reaches into the domain."""
    edges = range(len(cone.supports))
    for size in range(len(edges) + 1):
        for face in combinations(edges, size):
            if positive <= frozenset[int]().union(*(cone.supports[edge] for edge in face)) and (
                poly.subs({edge: 0 for edge in edges if edge not in face}).is_zero()
            ):
                return True
    return False
