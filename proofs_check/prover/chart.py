"""Maps a domain onto positive variables, so that a polynomial's sign can be read off its coefficients.

Each step uses one constraint that is linear in some generator: 0 < p < 1 becomes p = u/(1 + u) with
u > 0, and the generator of p then stands for u. Every point of the domain is reached, so a sign found
for all positive values holds on the domain. Constraints that fit no step only make the domain larger.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import reduce
from itertools import product
from typing import NamedTuple

from proofs_check.prover.atoms import Atoms
from proofs_check.prover.polynomials import (
    Poly,
    Ratio,
    coefficients,
    degree,
    factored,
    generators,
    multiplied,
    substituted,
)
from proofs_check.prover.signs import (
    ANY,
    NEGATIVE,
    NONNEGATIVE,
    NONZERO,
    NULL,
    POSITIVE,
    Signs,
    direction,
    flipped,
    raised,
    times,
)

_LARGEST_CONSTRAINT = 3000  # terms


class Constraint(NamedTuple):
    """The sign of top/bottom is one of `signs`, and the bottom is not zero."""

    top: Poly
    bottom: Poly
    signs: Signs
    displaced: bool = False  # a generator's own sign, after a step; it may not displace another


@dataclass(frozen=True)
class Orthant:
    """The signs of the generators, and pairs of non-negative ones that are not both zero."""

    signs: tuple[Signs, ...]
    pairs: tuple[tuple[int, int], ...] = ()

    def evident(self, poly: Poly) -> Signs:
        """The signs that the polynomial can take, judged term by term."""
        if poly.is_zero():
            return NULL
        numbers = poly.coeffs()
        sign = 1 if numbers[0] > 0 else -1
        if (min(numbers) if sign > 0 else -max(numbers)) < 0:
            return ANY
        used = generators(poly)
        if len(poly) == 1:
            return reduce(times, (raised(self.signs[i], degree(poly, i)) for i in used), Signs({sign}))
        if any(-1 in self.signs[i] and poly.subs({i: 1}) != poly.subs({i: -1}) for i in used):
            return ANY
        vanishing = [index for index in used if 0 in self.signs[index]]
        for kept in product(*(pair for pair in self.pairs if set(pair) <= set(used))):
            if poly.subs({index: 0 for index in vanishing if index not in kept}).is_zero():
                return Signs({0, sign})
        return Signs({sign})

    def having(self, index: int, signs: Signs) -> Orthant:
        pairs = tuple(pair for pair in self.pairs if index not in pair)
        return Orthant((*self.signs[:index], signs, *self.signs[index + 1 :]), pairs)


class Step(NamedTuple):
    """The generator becomes top/bottom, where the bottom is positive."""

    generator: int
    top: Poly
    bottom: Poly
    orthant: Orthant  # of the generators after the step
    needs: tuple[Constraint, ...] = ()  # what must hold besides, for the step to lose nothing


class Chart:
    """The steps are found as they are needed, since most signs are plain after a few."""

    def __init__(self, ring: Atoms, constraints: list[Constraint]) -> None:
        self.ring = ring
        self.budget = ring.budget
        unused = ring.ring.nvars() - len(ring.atoms)
        self.start = self.orthant = Orthant((*(atom.signs for atom in ring.atoms), *[ANY] * unused))
        self.steps: list[Step] = []
        self.pending = constraints
        self.empty = False
        self._finished = False

    def images(self, poly: Poly) -> Iterator[tuple[Poly, Orthant, int]]:
        """Positive multiples of the polynomial after 0, 1, 2, ... steps."""
        yield poly, self.start, 0
        taken = 0
        while taken < len(self.steps) or self._advance():
            step = self.steps[taken]
            taken += 1
            poly = self._moved(poly, step)
            yield poly, step.orthant, taken

    def signs(self, poly: Poly) -> tuple[Signs, Poly, int]:
        """The signs that the polynomial can take, the image that shows it, and the steps to that image."""
        best = ANY, poly, 0
        for image, orthant, taken in self.images(poly):
            if (signs := orthant.evident(image) & best[0]) != best[0]:
                best = signs, image, taken
                if len(signs) < 2:
                    return best
        if self.empty:
            return Signs(), poly, 0
        remainder = image
        for equation in (c.top for c in self.pending if c.signs == NULL):
            remainder %= equation
        for candidate in [image] if remainder == image else [remainder, image]:
            if (signs := self._by_factors(candidate) & best[0]) != best[0]:
                best = signs, candidate, taken
        return best

    def _by_factors(self, poly: Poly) -> Signs:
        self.budget.spend(2 + len(poly) / 4)
        constant, factors = factored(poly)
        result = self.orthant.evident(poly.context().constant(constant))
        for factor, count in factors:
            signs = self.orthant.evident(factor)
            for top, bottom, allowed, _ in self.pending:
                quotient, remainder = divmod(top, factor)
                if remainder.is_zero():
                    cofactor = times(self.orthant.evident(quotient), self.orthant.evident(bottom) - NULL)
                    signs = Signs(s for s in signs if not allowed.isdisjoint(flipped(cofactor, s)))
            result = times(result, raised(signs, count))
        return result

    def _moved(self, poly: Poly, step: Step) -> Poly:
        if degree(poly, step.generator) < 1 or (
            step.bottom.is_one() and step.top == poly.context().gen(step.generator)
        ):
            return poly
        poly = substituted(poly, step.generator, step.top, step.bottom)
        self.budget.spend(0.3 + len(poly) / 50)
        return poly

    def _advance(self) -> bool:
        if self._finished:
            return False
        self._tidy(factoring=False)
        choice = self._best_step()
        if (choice is None or choice[0] >= _LOSSY) and self._tidy(factoring=True):
            choice = self._best_step()
        if choice is None or self.empty:
            self._finished = True
            return False
        _, used, step = choice
        others = (
            c for c in self.pending if c is not used and len(c.top) + len(c.bottom) < _LARGEST_CONSTRAINT
        )
        moved = [c._replace(top=self._moved(c.top, step), bottom=self._moved(c.bottom, step)) for c in others]
        self.pending = [*moved, *step.needs]
        self.orthant = step.orthant
        self.steps.append(step)
        return True

    def _tidy(self, factoring: bool) -> bool:
        """Clear bottoms and factors of known sign, and drop what is evident. True if anything is left."""
        one = self.ring.ring.constant(1)
        kept = []
        for top, bottom, signs, displaced in self.pending:
            self.budget.spend(0.2 + factoring * (2 + len(top) / 4))
            if (
                sign := 1 if signs in (NULL, NONZERO) else direction(self.orthant.evident(bottom))
            ) is not None:
                top, bottom = top * sign, one
            elif factoring:
                top, bottom = multiplied(top, bottom), one
            if factoring and not top.is_zero():
                for factor, count in factored(top)[1]:
                    if self.orthant.evident(factor) in (POSITIVE, NEGATIVE):
                        top /= (factor * min(self.orthant.evident(factor))) ** count
            possible = self.orthant.evident(top) if bottom.is_one() else ANY
            self.empty |= possible.isdisjoint(signs)
            if not possible <= signs:
                signs = signs & possible or signs
                sign = direction(signs) or 1
                kept.append(Constraint(top * sign, bottom, flipped(signs, sign), displaced))
        self.pending = sorted(kept, key=lambda c: (len(generators(c.top)), c.top.total_degree(), len(c.top)))
        return bool(kept)

    def _best_step(self) -> tuple[int, Constraint, Step] | None:
        best = None
        for constraint in self.pending:
            if not constraint.bottom.is_one():
                continue
            for index in reversed(generators(constraint.top)):
                if degree(constraint.top, index) == 1 and (found := self._step(constraint, index)):
                    if found[0] == _EXACT:
                        return _EXACT, constraint, found[1]
                    if best is None or found[0] < best[0]:
                        best = found[0], constraint, found[1]
        return best

    def _step(self, constraint: Constraint, index: int) -> tuple[int, Step] | None:
        """How to solve slope*v + offset for the generator v, and how good a step that is."""
        self.budget.spend(0.3)
        offset, slope = coefficients(constraint.top, index)
        slope_signs, own, margin = self.orthant.evident(slope), self.orthant.signs[index], constraint.signs
        if slope_signs not in (POSITIVE, NEGATIVE):
            return None
        sign = min(slope_signs)
        new, one = self.ring.ring.gen(index), self.ring.ring.constant(1)
        if offset.is_zero() and margin != NULL:
            signs = own & flipped(margin, sign)
            side = direction(signs) or 1
            return _EXACT, Step(index, new * side, one, self.orthant.having(index, flipped(signs, side)))
        if margin == NONZERO and own != ANY:
            return None
        if sign < 0 and own in (POSITIVE, NONNEGATIVE) and margin != NULL:
            return self._under_ceiling(index, offset, -slope, margin)
        top = ((0 if margin == NULL else new) - offset) * sign
        after = self.orthant.having(index, margin)
        if own == ANY or after.evident(top) <= own:
            return _NEEDY if margin == NONZERO else _EXACT, Step(index, top, slope * sign, after)
        if constraint.displaced:
            return None
        step = Step(index, top, slope * sign, after, (Constraint(top, one, own, margin != NULL),))
        return _NEEDY if margin == NULL else _LOSSY, step

    def _under_ceiling(self, index: int, top: Poly, bottom: Poly, margin: Signs) -> tuple[int, Step] | None:
        """The step for a generator between zero and top/bottom."""
        own, new, one = self.orthant.signs[index], self.ring.ring.gen(index), self.ring.ring.constant(1)
        room = Constraint(top, one, own & margin)
        rank = _EXACT if self.orthant.evident(top) <= room.signs else _NEEDY
        if margin == POSITIVE:
            return rank, Step(index, top * new, bottom * (1 + new), self.orthant.having(index, own), (room,))
        after = self.orthant.having(index, NONNEGATIVE)
        if own == POSITIVE:
            return rank, Step(index, top, bottom * (1 + new), after, (room,))
        spare = self._spare()
        if spare is None:
            return None
        after = after.having(spare, NONNEGATIVE)
        after = replace(after, pairs=(*after.pairs, (index, spare)))
        return _NEEDY, Step(index, top * new, bottom * (new + self.ring.ring.gen(spare)), after, (room,))

    def _spare(self) -> int | None:
        return next((index for index in self.ring.spares if self.orthant.signs[index] == ANY), None)

    def origin(self, index: int, taken: int) -> Ratio:
        """What a generator stood for at the start, in the generators after so many steps."""
        value = Ratio(self.ring.ring.gen(index))
        for step in self.steps[:taken]:
            value = value.at(step.generator, Ratio(step.top, step.bottom))
        return value


_EXACT, _NEEDY, _LOSSY = range(3)
