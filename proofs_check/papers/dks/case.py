"""The paper's test points, and the equilibria that its checks share."""

from __future__ import annotations

from fractions import Fraction
from functools import cached_property
from itertools import pairwise
from random import Random

from mpmath import log10, mpf, mpmathify

from numeric.continuous import Model, Profile, SwitchingProfile, lam2_star
from proofs_check.claims import Conditions, observed
from proofs_check.papers.dks.games import HALF, Belief, GameCase, sample_bandit, sample_toward
from symbolic.continuous.notation import BOTH, FIRST, NEITHER, SECOND

# lam2* is 0.9296 here, so the first has a cutoff equilibrium and the second has Corollary 1's.
UNLIKE = {"r": "1", "s": "1", "h": "4", "lam2": "0.5"}
ALIKE = {**UNLIKE, "lam2": "0.95"}


def sample(random: Random, index: int) -> dict[str, Fraction]:
    """By turns below and above lam2*: anywhere, next to it, and next to the far end, s/h or 1."""
    point = sample_bandit(random, index)
    far_end = 1 if index % 2 else point["s"] / point["h"]
    return {**point, "lam2": sample_toward(random, index, lam2_star(**point, digits=30), far_end)}


class ModelCase(GameCase):
    game: Model

    def __post_init__(self) -> None:
        self.game = Model(**self.point, digits=self.digits)

    @cached_property
    def standard(self) -> SwitchingProfile:
        """Proposition 4's profile with k = 1: the cutoff equilibrium, or else Corollary 1's."""
        return self.game.switching_profile()

    @cached_property
    def lone_pioneer(self) -> Profile:
        """Player 1 works alone above pbar_1, until a success. Its payoffs are those of (6) and (7)."""
        return self.game.profile(
            [self.game.p1_bar, self.between(self.game.p2_prime, 1)], [NEITHER, FIRST, BOTH]
        )

    @cached_property
    def first_switch(self) -> Fraction:
        """A belief at which player 2 could be asked to take over, whether or not he would."""
        return self.between(self.game.p1_bar, first_meeting(self.standard), self._share(0))

    @cached_property
    def arbitrary(self) -> SwitchingProfile:
        """Proposition 4's profile with k = 2, an equilibrium or not."""
        return self.game.switching_profile([self.first_switch])

    @cached_property
    def early_switch(self) -> Fraction:
        """A belief so near pbar_1 that player 2's payoff falls below s if he takes over there."""
        share = Fraction(1, 9)
        while True:
            switch = self.between(self.game.p1_bar, first_meeting(self.standard), share)
            if not self.game.switching_profile([switch]).is_equilibrium:
                return switch
            share = share**2

    @cached_property
    def switching(self) -> SwitchingProfile:
        """One of Proposition 4's equilibria, with k from 2 to 5."""
        return self.taking_turns(Random(str(self.point)).randint(2, 5))

    @property
    def equilibria(self) -> tuple[SwitchingProfile, ...]:
        return self.standard, self.switching

    def taking_turns(self, k: int, below: Belief = 1) -> SwitchingProfile:
        """An equilibrium with its free switches `below` a belief. Player 2's turns shrink until he agrees."""
        turn = HALF
        while True:
            profile, switches = self.standard, list[Fraction]()
            for index in range(k - 1):
                share = turn if index % 2 else 1 - turn if index == k - 2 else self._share(index)
                low = switches[-1] if switches else self.game.p1_bar
                switches.append(self.between(low, min(first_meeting(profile), mpmathify(below)), share))
                profile = self.game.switching_profile(switches)
            if profile.is_equilibrium:
                self.require_apart(*profile.thresholds, 1)
                return profile
            turn = turn**2 / 4

    def fading(self, low: Belief, high: Belief) -> mpf:
        """About how many digits are lost to discounting while player 1 takes `high` down to `low`."""
        self.require_apart(high, 1)
        before, after = (mpmathify(p / (1 - p)) for p in (high, low))
        return (1 + mpmathify(self.point["r"])) * log10(before / after)

    def felt(self, low: Belief, high: Belief) -> bool:
        """Whether play at `low` moves the payoffs at `high` by enough to test a strict inequality."""
        return bool(self.fading(low, high) < 40)

    def differ_below(self, claim: str, other: Profile, p: Fraction) -> Conditions:
        """What it takes for `other` and k = 1 to have unequal payoffs at `p`, as no digits can show a tie."""
        parting = min(other.thresholds[1], self.standard.thresholds[1])
        yield observed(
            f"{claim} at `p`, for which play must differ somewhere below `p`",
            parting < mpmathify(p),
            p=p,
            ptilde_1=other.thresholds[1],
        )

    def _share(self, index: int) -> Fraction:
        return Fraction(Random(f"{self.point} {index}").randint(10, 90), 100)


def first_meeting(profile: SwitchingProfile) -> mpf:
    """p_S^i, the lower of the beliefs at which a payoff meets its diagonal."""
    return min(profile.p_s1, profile.p_s2)


def turns_of_player_2(profile: Profile) -> list[tuple[mpf, mpf]]:
    """The stretches on which player 2 works alone."""
    stretches = zip(pairwise(profile.thresholds), profile.actions[1:-1], strict=True)
    return [ends for ends, actions in stretches if actions == SECOND]


def has_cutoff_equilibrium(case: ModelCase) -> bool:
    return case.game.has_cutoff_equilibrium


def has_no_cutoff_equilibrium(case: ModelCase) -> bool:
    return not case.game.has_cutoff_equilibrium
