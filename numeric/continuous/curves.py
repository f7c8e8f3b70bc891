"""Payoffs on a stretch: a line in the belief plus a multiple of u. Numbers stay exact while they can.

Exact arithmetic is what settles ties, such as value matching and smooth pasting at a rational cutoff.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TypeAlias

from flint import arb, fmpq

from numeric import balls
from numeric.continuous import formulas

Real: TypeAlias = fmpq | arb
Line: TypeAlias = tuple[fmpq, fmpq]

ZERO, ONE = fmpq(0), fmpq(1)

# Beyond this size, a power that could be exact is not worth its cost.
EXACT_BITS = 2048


def sign(value: Real) -> int:
    return int(value > 0) - int(value < 0) if isinstance(value, fmpq) else balls.sign(value)


def homogeneous(belief: Real, mu: Real) -> Real:
    if isinstance(belief, fmpq):
        if belief == 1:
            return ZERO
        if isinstance(mu, fmpq) and mu.q == 1 and mu * belief.height_bits() <= EXACT_BITS:
            return formulas.exact_homogeneous(belief, int(mu.p))
    return formulas.homogeneous(arb(belief), arb(mu))


@dataclass(frozen=True, slots=True)
class Bend:
    """The multiple of u that equals `size` at the belief `anchor`."""

    mu: Real
    anchor: Real
    size: Real
    constant: Real

    @classmethod
    def through(cls, anchor: Real, size: Real, mu: fmpq) -> Bend:
        return cls(mu, anchor, size, size / homogeneous(anchor, mu))

    def value(self, belief: Real) -> Real:
        if isinstance(belief, fmpq) and belief == self.anchor:
            return self.size
        u = homogeneous(belief, self.mu)
        return ZERO if isinstance(u, fmpq) and u == 0 else self.constant * u

    def slope(self, belief: Real) -> Real:
        return ZERO if belief == 1 else self.value(belief) * formulas.growth(belief, self.mu)


@dataclass(frozen=True, slots=True)
class Curve:
    """A line, or a line with a bend, which is strictly convex or strictly concave since u is."""

    intercept: Real
    tilt: Real
    bend: Bend | None = None

    def value(self, belief: Real) -> Real:
        line = self.intercept if self.tilt == 0 else self.intercept + self.tilt * belief
        return line + self.bend.value(belief) if self.bend else line

    def slope(self, belief: Real) -> Real:
        return self.tilt + self.bend.slope(belief) if self.bend else self.tilt

    def less(self, line: Line) -> Curve:
        return Curve(self.intercept - line[0], self.tilt - line[1], self.bend)

    def line_root(self) -> Real:
        return -self.intercept / self.tilt

    def on_balls(self) -> Curve:
        """The same curve with no fraction left to convert, for inner loops."""
        bend = self.bend and Bend(
            arb(self.bend.mu), self.bend.anchor, self.bend.size, arb(self.bend.constant)
        )
        return Curve(arb(self.intercept), arb(self.tilt), bend)
