"""The profiles that the theory singles out, built upward from the belief at which all experiments stop."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cmp_to_key

from flint import arb, fmpq

from numeric.continuous.curves import ONE, ZERO
from numeric.continuous.stretches import Actions, Belief, Earner, Gap, Rules, Stretch, at, compare

_in_order = cmp_to_key(compare)


def at_rest(rules: Rules) -> Stretch:
    return Stretch(rules, rules.everyone(0), final=rules.everyone(1))


def stopping_belief(rules: Rules, player: int, earner: Earner) -> fmpq:
    """Below this belief the earner does not want `player` to work alone."""
    return at_rest(rules).gap(player, earner).zero(ZERO)


def alone(rules: Rules, player: int, earner: Earner) -> Stretch:
    """The player works alone above the earner's stopping belief."""
    rest = at_rest(rules)
    return rest.then(stopping_belief(rules, player, earner), _flipped(rest.actions, player))


def planned(rules: Rules) -> Stretch:
    """The planner's optimum: raise the belief, and flip an arm as soon as it is the worse one.

    With unequal lump sums a player may be taken off the risky arm again, so cutoffs would not do.
    """
    stretch = at_rest(rules)
    while True:
        flips = {
            player: spans[0].lower
            for player, action in enumerate(stretch.actions)
            if (spans := stretch.gap(player, None).spans(wrong=-1 if action else 1))
        }
        if not flips:
            return stretch
        player = _first(flips)
        kept = stretch.below if stretch.below and flips[player] == stretch.lower else stretch
        stretch = kept.then(flips[player], _flipped(stretch.actions, player))


def pioneers(rules: Rules) -> list[int]:
    """Who can be the last to experiment in an equilibrium: those with the lowest single-agent cutoff."""
    cutoffs = [stopping_belief(rules, player, player) for player in range(len(rules.players))]
    rest, lowest = at_rest(rules), min(cutoffs)
    return [i for i, cutoff in enumerate(cutoffs) if cutoff == lowest and rest.twins(i)[0] == i]


def in_cutoffs(rules: Rules, pioneer: int) -> Stretch:
    """The only candidate for a cutoff equilibrium: each free rider joins where he meets his diagonal."""
    stretch = alone(rules, pioneer, pioneer)
    while not all(stretch.actions):
        joins = {
            player: stretch.indifference(player, stretch.lower, ONE)
            for player, action in enumerate(stretch.actions)
            if not action and stretch.twins(player)[0] == player
        }
        player = _first(joins)
        stretch = stretch.then(joins[player], _flipped(stretch.actions, player))
    return stretch


def switching(rules: Rules, pioneer: int, switches: Sequence[fmpq]) -> tuple[Stretch, tuple[Belief, Belief]]:
    """Proposition 4's profile for two players, and the beliefs at which each meets his diagonal."""
    stretch = alone(rules, pioneer, pioneer)
    for number, switch in enumerate(switches, start=1):
        if compare(switch, stretch.lower) <= 0:
            limit = "the switch before it" if number > 1 else "the lowest single-agent cutoff"
            raise ValueError(f"switch {number} must lie above {limit}, {_roughly(stretch.lower)}")
        if any(to_diagonal(stretch, player).sign_at(switch) >= 0 for player in (0, 1)):
            met = _meetings(stretch)
            player = _first(met)
            raise ValueError(
                f"switch {number} must lie below {_roughly(met[player])}, "
                f"where player {player + 1}'s payoff meets his diagonal"
            )
        stretch = stretch.then(switch, stretch.actions[::-1])
    met = _meetings(stretch)
    first = _first(met)
    stretch = stretch.then(met[first], _flipped(rules.everyone(0), first))
    met[1 - first] = to_diagonal(stretch, 1 - first).zero(stretch.lower)
    return stretch.then(met[1 - first], rules.everyone(1)), (met[0], met[1])


def to_diagonal(stretch: Stretch, player: int) -> Gap:
    """The player's payoff less his diagonal against others who all play risky."""
    return Gap(stretch, player, stretch.rules.diagonal(stretch.rules.everyone(1), player, player))


def _meetings(stretch: Stretch) -> dict[int, Belief]:
    return {player: to_diagonal(stretch, player).zero(stretch.lower) for player in (0, 1)}


def _first(beliefs: dict[int, Belief]) -> int:
    return min(beliefs, key=lambda player: _in_order(beliefs[player]))


def _flipped(actions: Actions, player: int) -> Actions:
    return (*actions[:player], 1 - actions[player], *actions[player + 1 :])


def _roughly(belief: Belief) -> str:
    return str(arb(at(belief)).str(15, radius=False))
