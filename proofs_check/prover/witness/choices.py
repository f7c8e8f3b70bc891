"""Ways to pick one variable's value from its range."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from random import Random

from flint import arb

from numeric.balls import ball, working_precision
from proofs_check.prover.witness.screen import SCREEN_BITS, Values

FARTHEST = 150.0  # exp(-150) is still visible beside 1 at the screen's precision

_POSITIVE = [
    Fraction(text) for text in ("1/10", "1/4", "1/3", "1/2", "2/3", "3/4", "1", "3/2", "2", "3", "4", "5")
]
_SIMPLE = sorted([*_POSITIVE, *(-Fraction(text) for text in ("1/2", "1", "3/2", "2", "3"))])
_SIMPLE_FLOATS = [float(value) for value in _SIMPLE]
_NEGATIVES = len(_SIMPLE) - len(_POSITIVE)
with working_precision(SCREEN_BITS):
    _SIMPLE_BALLS = [ball(value) for value in _SIMPLE]
    _POSITIVE_BALLS = [ball(value) for value in _POSITIVE]
    _LANDMARKS = [arb(0), arb(0), arb(1), arb(1), arb(-1), arb(2), arb(0.5)]


@dataclass(slots=True)
class Span:
    """The range that the assumptions leave to a variable, given the variables before it."""

    name: str
    integer: bool
    low: arb | None = None
    high: arb | None = None
    low_closed: bool = False
    high_closed: bool = False

    def at(self, coordinate: float) -> arb:
        """The range stretched over the whole line, logarithmically toward its ends."""
        return self.at_odds(arb(max(-FARTHEST, min(coordinate, FARTHEST))).exp())

    def at_odds(self, odds: arb) -> arb:
        slack = 0.499 if self.integer else 0  # so that rounding gives the end points their share
        if self.low is not None and self.high is not None:
            value = self.low - slack + (self.high - self.low + 2 * slack) * odds / (1 + odds)
        elif self.low is not None:
            value = self.low + odds - slack
        else:
            value = odds - 1 / odds if self.high is None else self.high - odds + slack
        return (value + 0.5).mid().floor() if self.integer else value

    def admits(self, value: arb) -> bool:
        if self.integer and not value.is_integer():
            return False
        above = self.low is None or (not value < self.low if self.low_closed else value > self.low)
        return above and (
            self.high is None or (not value > self.high if self.high_closed else value < self.high)
        )


Choice = Callable[[Span, Values], arb]


def at(coordinates: Mapping[str, float], pinned: Values | None = None) -> Choice:
    return lambda span, _: (
        pinned[span.name] if pinned and span.name in pinned else span.at(coordinates[span.name])
    )


class Chooser:
    """Random choices. Each method takes the variable's range and the values of those before it."""

    def __init__(self, rng: Random) -> None:
        self._rng = rng

    def simple(self, span: Span, earlier: Values) -> arb:
        if not span.integer:
            first = 0 if span.low is None else bisect_right(_SIMPLE_FLOATS, float(span.low) + 1e-9)
            last = len(_SIMPLE) if span.high is None else bisect_left(_SIMPLE_FLOATS, float(span.high) - 1e-9)
            if first < _NEGATIVES < last:  # either sign is as likely
                first, last = (first, _NEGATIVES) if self._rng.random() < 0.5 else (_NEGATIVES, last)
            if last - first > 1:
                return _SIMPLE_BALLS[first + int(self._rng.random() * (last - first))]
        return span.at_odds(_POSITIVE_BALLS[int(self._rng.random() * len(_POSITIVE))])

    def tied(self, span: Span, earlier: Values) -> arb:
        """Mostly an end of the range, the value of another variable, or a number like 0 or 1."""
        ends = [end for end in (span.low, span.high) if end is not None]
        options = [
            value for value in (*ends, *ends, *earlier.values(), *self._landmarks()) if span.admits(value)
        ]
        return (
            self._rng.choice(options) if options and self._rng.random() < 0.75 else self.simple(span, earlier)
        )

    def generic(self, span: Span, earlier: Values) -> arb:
        """A short fraction, since an integral or a limit is evaluated exactly."""
        return span.at_odds(arb(self._rng.randint(10, 99)) / 31 * 2.0 ** round(self._rng.gauss(0, 2.5)))

    def extreme(self, span: Span, earlier: Values) -> arb:
        """Mostly very near an end of the range, very large, or very near a tie."""
        kind, distance = self._rng.random(), self._rng.choice((-1, 1)) * FARTHEST ** self._rng.random()
        if kind < 0.5:
            return span.at(distance)
        value = self.tied(span, earlier)
        nudged = value + arb(-abs(distance)).exp() * (1 if distance > 0 else -1)
        return nudged if kind < 0.7 and span.admits(nudged) else value

    def _landmarks(self) -> list[arb]:
        return [self._rng.choice(_LANDMARKS), self._rng.choice(_LANDMARKS)]
