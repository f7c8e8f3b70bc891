"""Beliefs on their way in from the caller, and numbers on their way out."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from flint import arb, fmpq
from mpmath import mpf

from numeric.balls import bits_for
from numeric.continuous.curves import ZERO
from numeric.continuous.stretches import Actions, Belief, at
from numeric.digits import certain
from numeric.inputs import Number, exact, in_range

# A result of `to_mpf` has 8 bits more than its digits need, of which at least 3 are right.
_SPARE_BITS, _RIGHT_SPARE_BITS = 8, 3


class Given(NamedTuple):
    """A belief as it was passed. If it may be one of our own results, the exact one is within `slack`."""

    belief: fmpq
    slack: fmpq

    @classmethod
    def read(cls, value: Number, name: str, digits: int, ends: str = "[]") -> Given:
        belief = rational(in_range(value, name, 0, 1, ends))
        if isinstance(value, mpf) and belief < 1:
            bits = max(bits_for(digits), value.bc - _SPARE_BITS)
            return cls(belief, belief / 2 ** (bits + _RIGHT_SPARE_BITS))
        return cls(belief, ZERO)

    @property
    def low(self) -> fmpq:
        return self.belief - self.slack

    @property
    def high(self) -> fmpq:
        return self.belief + self.slack


def rational(number: Number) -> fmpq:
    return fmpq(*exact(number, "a number").as_integer_ratio())


def rounded(compute: Callable[[], Belief | arb], digits: int) -> mpf:
    return certain(lambda: arb(at(compute())), digits)


def listed(values: Iterable[Any], name: str) -> list[Any]:
    if isinstance(values, str | bytes | set | dict) or not isinstance(values, Iterable):
        raise ValueError(f"{name} must be a list, not {values!r:.60}")
    return list(values)


def read_actions(actions: Iterable[int], players: int) -> Actions:
    chosen = listed(actions, "a set of actions")
    if len(chosen) != players or any(action not in (0, 1) for action in chosen):
        raise ValueError(f"actions must be 0 (safe) or 1 (risky) for each of {players} players, not {chosen}")
    return tuple(map(int, chosen))
