"""A profile as a chain of stretches, each matched to the one below, and the beliefs that it defines.

Players count from 0 here, and the earner None is the planner. Balls are computed at the working precision
and kept until it rises, so every use must be inside `working_precision`, which is also the lock.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from flint import arb, ctx, fmpq

from numeric.balls import PrecisionError
from numeric.continuous import formulas
from numeric.continuous.curves import EXACT_BITS, ONE, ZERO, Bend, Curve, Line, Real, sign
from numeric.roots import enclose_root

Actions: TypeAlias = tuple[int, ...]
Earner: TypeAlias = int | None
Belief: TypeAlias = "fmpq | Root"


class Arms(NamedTuple):
    rate: fmpq
    safe: fmpq
    lump: fmpq


@dataclass(frozen=True)
class Rules:
    r: fmpq
    players: tuple[Arms, ...]

    def everyone(self, action: int) -> Actions:
        return (action,) * len(self.players)

    def intensity(self, actions: Actions) -> fmpq:
        return sum((arms.rate for arms, k in zip(self.players, actions, strict=True) if k), ZERO)

    def flow(self, actions: Actions, earner: Earner) -> Line:
        earners = range(len(self.players)) if earner is None else [earner]
        bases, tilts = zip(*(formulas.flow(actions[i], *self.players[i]) for i in earners), strict=True)
        return sum(bases, ZERO), sum(tilts, ZERO)

    def diagonal(self, actions: Actions, player: int, earner: Earner) -> Line:
        """It does not depend on the player's own action."""
        line: Line = formulas.diagonal(
            self.intensity(actions), *self.flow(actions, earner), *self.players[player]
        )
        return line


@dataclass(eq=False, repr=False)
class Stretch:
    """`actions` are played just above the belief `lower`, and `final` after a success."""

    rules: Rules
    actions: Actions
    final: Actions
    lower: Belief = ZERO
    below: Stretch | None = None
    _payoffs: dict[Earner, tuple[int, Curve]] = field(default_factory=dict)

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_payoffs": {}}  # balls do not pickle

    def then(self, lower: Belief, actions: Actions) -> Stretch:
        return self if actions == self.actions else Stretch(self.rules, actions, self.final, lower, self)

    def chain(self) -> list[Stretch]:
        """The stretches from belief 0 up to this one."""
        chain = [self]
        while chain[-1].below:
            chain.append(chain[-1].below)
        return chain[::-1]

    def payoff(self, earner: Earner) -> Curve:
        stale, stretch = list[Stretch](), self
        while stretch._payoffs.get(earner, (0,))[0] < ctx.prec:
            stale.append(stretch)
            if not stretch.below:
                break
            stretch = stretch.below
        for stretch in reversed(stale):  # not by recursion, as there may be thousands
            stretch._payoffs[earner] = ctx.prec, stretch._matched(earner)
        return self._payoffs[earner][1]

    def gap(self, player: int, earner: Earner) -> Gap:
        """Positive exactly where the earner would rather have `player` on the risky arm."""
        if any(self.actions):
            return Gap(self, earner, self.rules.diagonal(self.actions, player, earner))
        base, _ = self.rules.flow(self.actions, earner)
        arms = self.rules.players[player]
        intercept, tilt = formulas.advantage_at_rest(self.rules.r, base, self._prize(earner), *arms)
        return Gap(self, earner, (base - intercept, -tilt))

    def twins(self, player: int) -> list[int]:
        """Those whose payoff is a multiple of the player's here, so that they are indifferent when he is."""
        own, history = self.rules.players[player], [self.final, *(each.actions for each in self.chain())]
        return [
            other
            for other, arms in enumerate(self.rules.players)
            if (arms.rate, arms.lump / arms.safe) == (own.rate, own.lump / own.safe)
            and all(actions[other] == actions[player] for actions in history)
        ]

    def indifference(self, player: int, low: Belief, high: Belief) -> Belief:
        """Where the player's gap changes sign between `low` and `high`."""
        return self.gap(player, player).zero(low, high, [self.gap(twin, twin) for twin in self.twins(player)])

    def _prize(self, earner: Earner) -> fmpq:
        return Curve(*self.rules.flow(self.final, earner)).value(ONE)

    def _matched(self, earner: Earner) -> Curve:
        r, intensity = self.rules.r, self.rules.intensity(self.actions)
        flow = self.rules.flow(self.actions, earner)
        line = Curve(*formulas.particular(r, intensity, *flow, self._prize(earner)))
        # A belief at rest never reaches the stretch below, and u is unbounded at 0.
        if not (intensity and self.below):
            return line
        anchor, below = at(self.lower), self.below.payoff(earner)
        excess = below.value(anchor) - line.value(anchor)
        if isinstance(excess, fmpq) and excess == 0:
            return line
        if below.bend and isinstance(excess, fmpq) and excess.height_bits() > EXACT_BITS:
            excess = arb(excess)
        return Curve(line.intercept, line.tilt, Bend.through(anchor, excess, r / intensity))


class Span(NamedTuple):
    """An interval on which a gap has the wrong sign, and the beliefs at which it could be worst."""

    lower: Belief
    upper: Belief
    extremes: list[Belief]


@dataclass(frozen=True)
class Gap:
    """The earner's payoff on a stretch, less a line."""

    stretch: Stretch
    earner: Earner
    line: Line

    def curve(self) -> Curve:
        return self.stretch.payoff(self.earner).less(self.line)

    def sign_at(self, belief: Belief) -> int:
        if isinstance(belief, Root) and any(self.stretch.actions) and (self.earner, self.line) in belief.ties:
            return 0
        return sign(self.curve().value(at(belief)))

    def zero(self, low: Belief, high: Belief = ONE, twins: list[Gap] | None = None) -> Belief:
        """The one zero between two beliefs at which the signs are opposite."""
        if not (curve := self.curve()).bend:
            return curve.line_root()
        return Root(self, low, high, tuple((gap.earner, gap.line) for gap in twins or [self]))

    def spans(self, wrong: int, upper: Belief = ONE) -> list[Span]:
        """Every interval of the stretch, up to `upper`, on which the sign is `wrong`.

        A curve turns at most once, so its signs at both ends and at the turn decide the whole stretch.
        """
        curve, knots = self.curve(), [self.stretch.lower, upper]
        if sign(curve.slope(at(knots[0]))) * sign(curve.slope(at(upper))) < 0:
            knots.insert(1, Root(self, knots[0], upper, is_turn=True))
        signed = [(knot, self.sign_at(knot) * wrong) for knot in knots]
        spans: list[Span] = []
        for (low, at_low), (high, at_high) in pairwise(signed):
            if max(at_low, at_high) <= 0:
                continue
            start = low if at_low >= 0 else self.zero(low, high)
            end = high if at_high >= 0 else self.zero(low, high)
            extremes = [knot for knot, side in ((low, at_low), (high, at_high)) if side > 0]
            if spans and at_low > 0:
                spans = [Span(spans[0].lower, end, spans[0].extremes + extremes[1:])]
            else:
                spans.append(Span(start, end, extremes))
        return spans


@dataclass
class Root:
    """The belief between `low` and `high` at which a gap vanishes or, if `is_turn`, its slope does.

    No ball shows an equality, so `ties` lists each earner and line that meet here by construction.
    """

    gap: Gap
    low: Belief
    high: Belief
    ties: tuple[tuple[Earner, Line], ...] = ()
    is_turn: bool = False
    _bits: int = field(default=0, compare=False)
    _ball: arb | None = field(default=None, compare=False)

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_bits": 0, "_ball": None}

    def ball(self) -> arb:
        if self._bits < ctx.prec:
            low, high = arb(at(self.low)).upper(), arb(at(self.high)).lower()
            if not low < high:
                raise PrecisionError("two thresholds are too close to tell apart")
            curve = self.gap.curve().on_balls()
            function = curve.slope if self.is_turn else curve.value
            guess = curve.line_root() if self._ball is None and not self.is_turn else self._ball
            self._ball, self._bits = enclose_root(function, low, high, guess), ctx.prec
        return self._ball

    def is_exactly(self, belief: Belief) -> bool:
        """For a belief that its ball cannot be told from."""
        if self.is_turn or isinstance(belief, Root):
            return False
        value = self.gap.curve().value(belief)
        return isinstance(value, fmpq) and value == 0


def at(belief: Belief) -> Real:
    return belief.ball() if isinstance(belief, Root) else belief


def compare(first: Belief, second: Belief) -> int:
    """The sign of `first - second`."""
    if first == second:
        return 0
    try:
        return sign(at(first) - at(second))
    except PrecisionError:
        if any(isinstance(a, Root) and a.is_exactly(b) for a, b in ((first, second), (second, first))):
            return 0
        raise
