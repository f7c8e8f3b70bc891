"""The game of any players, each with an own arrival rate, safe payoff and lump sum."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from mpmath import mpf

from numeric.continuous import policies
from numeric.continuous.beliefs import Given, listed, rational, read_actions, rounded
from numeric.continuous.curves import Curve
from numeric.continuous.profiles import Profile, SwitchingProfile
from numeric.continuous.stretches import Actions, Arms, Belief, Rules, Stretch, compare
from numeric.digits import settled
from numeric.inputs import Number, digit_count, in_range, shown, whole
from numeric.tables import Table, Tabulated


@dataclass(frozen=True)
class Player:
    """Earns the flow `safe` on the safe arm. A good risky arm pays `lump` at the Poisson rate `rate`."""

    rate: Number
    safe: Number
    lump: Number


class Game(Tabulated):
    """Players, numbered from 1, for each of whom a good risky arm beats the safe one.

    >>> equals = Game(r=1, players=[Player(rate=1, safe=1, lump=4)] * 2, digits=10)
    >>> equals.has_cutoff_equilibrium
    False
    >>> print(equals.cutoff_profile().deviations[0].player)
    1
    """

    def __init__(self, r: Number, players: Iterable[Player], digits: int = 50) -> None:
        self._digits = digit_count(digits)
        self._r = in_range(r, "r", 0)
        self._players = tuple(_exact(each, i) for i, each in enumerate(listed(players, "players"), start=1))
        if not self._players:
            raise ValueError("players must hold at least one Player")
        arms = (Arms(*map(rational, (each.rate, each.safe, each.lump))) for each in self._players)
        self._rules = Rules(rational(self._r), tuple(arms))

    @property
    def digits(self) -> int:
        return self._digits

    @property
    def r(self) -> Number:
        return self._r

    @property
    def players(self) -> tuple[Player, ...]:
        return self._players

    def single_agent_cutoff(self, player: int) -> mpf:
        index = self._index(player)
        return rounded(lambda: policies.stopping_belief(self._rules, index, index), self.digits)

    @cached_property
    def p1_prime(self) -> mpf:
        """Where player 1 meets his diagonal while, of two players, the last to stop works alone."""
        return self._meeting(0)

    @cached_property
    def p2_prime(self) -> mpf:
        """The same for player 2."""
        return self._meeting(1)

    def diagonal(self, player: int, p: Number, actions: Iterable[int] | None = None) -> mpf:
        """The payoff above which risky best responds to the others' `actions`, by default all risky."""
        index, belief = self._index(player), Given.read(p, "p", self.digits).belief
        played = self._rules.everyone(1) if actions is None else read_actions(actions, len(self.players))
        return rounded(lambda: Curve(*self._rules.diagonal(played, index, index)).value(belief), self.digits)

    def planner(self) -> Profile:
        """The profile that maximises the sum of payoffs."""
        return Profile(
            "The planner's policy", settled(lambda: policies.planned(self._rules), self.digits), self.digits
        )

    def profile(self, thresholds: Iterable[Number], actions: Iterable[Iterable[int]]) -> Profile:
        """Any profile: `actions[m]` is played up to and at `thresholds[m]`, and the last up to 1.

        A threshold that is an `mpf`, and to all its digits a belief at which someone who switches there is
        indifferent, means that belief. So the thresholds of an equilibrium can be passed back.
        """
        given = [
            Given.read(each, "a threshold", self.digits, "()") for each in listed(thresholds, "thresholds")
        ]
        played = [read_actions(each, len(self.players)) for each in listed(actions, "actions")]
        if len(played) != len(given) + 1:
            raise ValueError(
                f"{len(given)} thresholds need {len(given) + 1} sets of actions, not {len(played)}"
            )
        return self._profile(given, played)

    def cutoff_profile(self, cutoffs: Iterable[Number] | None = None) -> Profile:
        """Each player is risky above his cutoff; by default, the one candidate for an equilibrium."""
        if cutoffs is None:
            return self._candidate(self._pioneer)
        given = [Given.read(each, "a cutoff", self.digits) for each in listed(cutoffs, "cutoffs")]
        if len(given) != len(self.players):
            raise ValueError(f"cutoffs must hold one belief for each of {len(self.players)} players")
        inner = sorted({each.belief: each for each in given if 0 < each.belief < 1}.values())
        lowers = [0, *(each.belief for each in inner)]
        return self._profile(inner, [tuple(int(each.belief <= lower) for each in given) for lower in lowers])

    @cached_property
    def has_cutoff_equilibrium(self) -> bool:
        return self.cutoff_profile().is_equilibrium

    def switching_profile(self, switches: Iterable[Number] = ()) -> SwitchingProfile:
        """Proposition 4's profile, an equilibrium or not: two players swap arms at each of `switches`."""
        self._require_pair("switches")
        beliefs = [
            Given.read(each, "a switch", self.digits, "()").belief for each in listed(switches, "switches")
        ]
        top, meetings = settled(lambda: policies.switching(self._rules, self._pioneer, beliefs), self.digits)
        return SwitchingProfile("Profile", top, self.digits, meetings)

    def equilibrium(self, switches: Iterable[Number] = ()) -> Profile:
        """`switching_profile`, or for other than two players `cutoff_profile`, if it is an equilibrium."""
        switches = listed(switches, "switches")
        is_switching = len(self.players) == 2 or switches
        profile = self.switching_profile(switches) if is_switching else self.cutoff_profile()
        if not profile.is_equilibrium:
            cause = "these switches make no equilibrium" if switches else "there is no cutoff equilibrium"
            raise ValueError(f"{cause}: {profile.deviations[0]}")
        return profile

    def tables(self) -> list[Table]:
        rows = [
            (i, each.rate, each.safe, each.lump, self.single_agent_cutoff(i))
            for i, each in enumerate(self.players, start=1)
        ]
        columns = ["player", "rate", "safe", "lump", "single-agent cutoff"]
        return [Table(f"Continuous-time game with r = {shown(self.r)}", columns, rows)]

    @cached_property
    def _pioneer(self) -> int:
        """Of unlike players with the same lowest cutoff, one who leads a cutoff equilibrium, if any does."""
        first, *others = settled(lambda: policies.pioneers(self._rules), self.digits)
        return next((other for other in others if self._candidate(other).is_equilibrium), first)

    def _meeting(self, player: int) -> mpf:
        self._require_pair("p1_prime and p2_prime")
        stretch = settled(lambda: policies.alone(self._rules, self._pioneer, self._pioneer), self.digits)
        return rounded(lambda: policies.to_diagonal(stretch, player).zero(stretch.lower), self.digits)

    def _require_pair(self, what: str) -> None:
        if len(self.players) != 2:
            raise ValueError(f"{what} are defined for two players, not {len(self.players)}")

    def _candidate(self, pioneer: int) -> Profile:
        top = settled(lambda: policies.in_cutoffs(self._rules, pioneer), self.digits)
        return Profile("Profile in cutoff strategies", top, self.digits)

    def _profile(self, thresholds: Sequence[Given], actions: Sequence[Actions]) -> Profile:
        def build() -> Stretch:
            stretch = Stretch(self._rules, actions[0], final=actions[-1])
            last = stretch.lower
            for number, (given, played) in enumerate(zip(thresholds, actions[1:], strict=True), start=1):
                threshold = _meant(given, stretch, played)
                if compare(last, threshold) >= 0:
                    raise ValueError(f"thresholds must increase, and number {number} does not")
                stretch, last = stretch.then(threshold, played), threshold
            return stretch

        return Profile("Profile", settled(build, self.digits), self.digits)

    def _index(self, player: int) -> int:
        return whole(player, "player", 1, len(self.players)) - 1


def _exact(player: Player, number: int) -> Player:
    if not isinstance(player, Player):
        raise ValueError(f"player {number} must be a Player of numeric.continuous, not {player!r:.60}")
    rate = in_range(player.rate, f"player {number}'s rate", 0)
    safe = in_range(player.safe, f"player {number}'s safe payoff", 0)
    return Player(rate, safe, in_range(player.lump, f"player {number}'s lump sum", safe / rate))


def _meant(given: Given, below: Stretch, above: Actions) -> Belief:
    """The belief of indifference that `given` is a rounding of, or else `given` itself."""
    if given.slack and given.high < 1 and compare(below.lower, given.low) < 0:
        for player, action in enumerate(below.actions):
            gap = below.gap(player, player)
            if action != above[player] and gap.sign_at(given.low) * gap.sign_at(given.high) < 0:
                return below.indifference(player, given.low, given.high)
    return given.belief
