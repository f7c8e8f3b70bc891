"""A Markov profile that switches arms at finitely many beliefs: its payoffs, and who would deviate."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, cmp_to_key
from typing import Literal

from flint import arb
from mpmath import mpf

from numeric.continuous.beliefs import Given, rounded
from numeric.continuous.curves import ONE, ZERO, Real, sign
from numeric.continuous.stretches import Actions, Belief, Earner, Gap, Span, Stretch, at, compare
from numeric.digits import settled, to_mpf
from numeric.inputs import Number, shown, whole
from numeric.tables import Table, Tabulated


@dataclass(frozen=True)
class Deviation:
    """The player gains by a brief use of the `better` arm at every belief between `lower` and `upper`.

    `worst` is where his payoff lies furthest on the wrong side of his diagonal.
    """

    player: int
    better: Literal["safe", "risky"]
    lower: mpf
    upper: mpf
    worst: mpf

    def __str__(self) -> str:
        beliefs = f"between {shown(self.lower)} and {shown(self.upper)}"
        return f"player {self.player} gains by playing {self.better} at beliefs {beliefs}"


class Profile(Tabulated):
    """`actions[m]` is played above `thresholds[m - 1]`, up to and at `thresholds[m]`. A `Game` makes these.

    Players are numbered from 1. A belief that is an `mpf` equal to a threshold to all its digits
    means that threshold.
    """

    def __init__(self, title: str, top: Stretch, digits: int) -> None:
        self._title, self._digits = title, digits
        self._stretches = top.chain()
        self._uppers = [*(stretch.lower for stretch in self._stretches[1:]), ONE]
        self._players = range(len(top.actions))

    @property
    def digits(self) -> int:
        return self._digits

    @property
    def actions(self) -> tuple[Actions, ...]:
        return tuple(stretch.actions for stretch in self._stretches)

    @cached_property
    def thresholds(self) -> tuple[mpf, ...]:
        return tuple(map(self._rounded, self._uppers[:-1]))

    @cached_property
    def cutoffs(self) -> tuple[mpf | None, ...]:
        """For each player, the belief above which he plays risky, or None if he has no cutoff strategy."""
        ends = [ZERO, *self._uppers]
        return tuple(
            self._rounded(ends[own.count(0)]) if list(own) == sorted(own) else None
            for own in zip(*self.actions, strict=True)
        )

    def actions_at(self, p: Number) -> Actions:
        given = Given.read(p, "p", self.digits)
        return settled(lambda: self._located(given, "left")[0].actions, self.digits)

    def payoff(self, player: int | None, p: Number) -> mpf:
        """The player's expected payoff from the belief `p`; for None, the sum over the players."""
        earner, given = self._earner(player), Given.read(p, "p", self.digits)

        def compute() -> Real:
            stretch, belief = self._located(given, "left")
            return stretch.payoff(earner).value(at(belief))

        return rounded(compute, self.digits)

    def value(self, p: Number) -> mpf:
        """The sum of the players' payoffs."""
        return self.payoff(None, p)

    def slope(self, player: int | None, p: Number, side: Literal["left", "right"] = "left") -> mpf:
        """The limit of the payoff's derivative from one side of `p`; at 0 and 1, from the side there is."""
        if side not in ("left", "right"):
            raise ValueError(f"side must be 'left' or 'right', not {side!r}")
        earner, given = self._earner(player), Given.read(p, "p", self.digits)

        def compute() -> Real:
            stretch, belief = self._located(given, side)
            return stretch.payoff(earner).slope(at(belief))

        return rounded(compute, self.digits)

    @cached_property
    def is_equilibrium(self) -> bool:
        """Whether each player's action is a best response at every belief."""
        return settled(lambda: next(self._failures(), None) is None, self.digits)

    @cached_property
    def deviations(self) -> tuple[Deviation, ...]:
        """Every interval of a stretch on which a player's action is no best response, lowest first."""
        found = settled(lambda: [self._deviation(*failure) for failure in self._failures()], self.digits)
        return tuple(sorted(found, key=lambda deviation: deviation.lower))

    def tables(self) -> list[Table]:
        numbers = [player + 1 for player in self._players]
        columns = ["up to belief", *(f"player {i}" for i in numbers), *(f"payoff {i} there" for i in numbers)]
        rows = [self._row(*pair) for pair in zip(self._stretches, self._uppers, strict=True)]
        verdict = "an equilibrium" if self.is_equilibrium else "not an equilibrium"
        return [Table(f"{self._title} ({verdict})", columns, rows)]

    def _row(self, stretch: Stretch, upper: Belief) -> list[object]:
        def payoff(player: int) -> mpf:
            return rounded(lambda: stretch.payoff(player).value(at(upper)), self.digits)

        arms = ("risky" if action else "safe" for action in stretch.actions)
        return [self._rounded(upper), *arms, *map(payoff, self._players)]

    def _failures(self) -> Iterator[tuple[int, Gap, Span]]:
        for stretch, upper in zip(self._stretches, self._uppers, strict=True):
            for player, action in enumerate(stretch.actions):
                gap = stretch.gap(player, player)
                yield from ((player, gap, span) for span in gap.spans(-1 if action else 1, upper))

    def _deviation(self, player: int, gap: Gap, span: Span) -> Deviation:
        curve = gap.curve()
        by_size = cmp_to_key(lambda a, b: sign(abs(curve.value(at(a))) - abs(curve.value(at(b)))))
        beliefs = span.lower, span.upper, max(span.extremes, key=by_size)
        better: Literal["safe", "risky"] = "safe" if gap.stretch.actions[player] else "risky"
        return Deviation(player + 1, better, *(to_mpf(arb(at(belief)), self.digits) for belief in beliefs))

    def _located(self, given: Given, side: str) -> tuple[Stretch, Belief]:
        """The stretch on that side of the belief, and the belief that is meant."""
        index = bisect_left(self._uppers, True, key=lambda upper: compare(upper, given.low) >= 0)
        if index == len(self._uppers) - 1 or compare(self._uppers[index], given.high) > 0:
            return self._stretches[index], given.belief
        return self._stretches[index + (side == "right")], self._uppers[index]

    def _earner(self, player: int | None) -> Earner:
        return None if player is None else whole(player, "player", 1, len(self._players)) - 1

    def _rounded(self, belief: Belief) -> mpf:
        return rounded(lambda: belief, self.digits)


class SwitchingProfile(Profile):
    """Proposition 4's profile: two players take turns until one of them meets his diagonal."""

    def __init__(self, title: str, top: Stretch, digits: int, meetings: tuple[Belief, Belief]) -> None:
        super().__init__(title, top, digits)
        self._meetings = meetings

    @cached_property
    def p_s1(self) -> mpf:
        """Where player 1's payoff meets his diagonal."""
        return self._rounded(self._meetings[0])

    @cached_property
    def p_s2(self) -> mpf:
        """Where player 2's payoff meets his diagonal."""
        return self._rounded(self._meetings[1])

    def tables(self) -> list[Table]:
        rows = [("p_s1", self.p_s1), ("p_s2", self.p_s2)]
        return [*super().tables(), Table("Where the payoffs meet the diagonals", ["name", "belief"], rows)]
