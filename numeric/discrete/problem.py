"""What every solver is given, and what it returns."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from flint import arb, fmpq

from numeric.discrete.formulas import on_balls


@dataclass(frozen=True)
class Problem:
    """One decision maker's problem, exactly.

    A unit of its effort adds `rate` to the hazard, and a unit of everyone's effort adds `theta`. The two are
    equal for a team. For a player, `rate` is lam.
    """

    delta: fmpq
    gamma: fmpq
    ell: fmpq
    rate: fmpq
    theta: fmpq
    prior: fmpq

    @cached_property
    def cutoff(self) -> fmpq:
        return on_balls.cutoff(self.delta, self.gamma, self.rate)

    def constants(self, anchor: fmpq) -> tuple[arb, arb]:
        """`c` and `offset`, for states measured from the belief `anchor`."""
        c, offset = on_balls.constants(self.delta, self.gamma, self.rate, anchor)
        return arb(c), arb(offset)

    def symmetric_constants(self) -> tuple[arb, arb, arb]:
        """delta, rho and c, which are all that the interior of a symmetric plan depends on."""
        return arb(self.delta), arb(self.rate / self.theta), self.constants(self.cutoff)[0]

    def first_state(self, anchor: fmpq) -> arb:
        return arb(on_balls.excess_odds(self.prior, anchor)).log1p()

    def payoff_balls(self) -> tuple[arb, arb, arb]:
        return arb(self.delta), arb(self.gamma), arb(self.ell)


class Orbit(Protocol):
    """A plan in balls, at one working precision. What that precision cannot tell is a PrecisionError."""

    def action(self, t: int) -> arb: ...

    def hazard(self, t: int) -> arb:
        """The sum of the hazards of the first `t` periods."""

    def gains(self, t: int) -> tuple[arb, arb]:
        """The value from period `t` on, less L, if the arm is good and if it is bad."""

    def tau(self) -> int | float: ...

    def totals(self) -> tuple[arb, arb] | None:
        """The sums of all actions and of all hazards, or None if the far future is unknown."""
