"""Paths of actions, as users give them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from typing import TypeAlias

from flint import arb

from numeric.balls import ball
from numeric.discrete.plan import Plan
from numeric.discrete.schedule import MAX_PERIODS, Path
from numeric.inputs import Number, in_range

# One action for ever; a list, with 0 after its end; a function of the period; or a plan.
Actions: TypeAlias = Number | Iterable[Number] | Callable[[int], Number] | Plan


def is_list(actions: object) -> bool:
    return isinstance(actions, Iterable) and not isinstance(actions, str)


def read_path(actions: Actions) -> Path:
    if isinstance(actions, Plan):
        return Path(lambda t: actions.ball("action", t), None)
    if callable(actions) and not hasattr(actions, "is_number"):
        return Path(lambda t: ball(_action(actions(t), t)), None)
    if isinstance(actions, str) or not isinstance(actions, Iterable):
        listed = [_action(actions, 1)]
    else:
        listed = [*(_action(action, t) for t, action in enumerate(actions, 1)), Fraction(0)]
    return Path(lambda t: ball(listed[min(t, len(listed)) - 1]), len(listed))


def _action(value: object, t: int) -> Fraction:
    if t > MAX_PERIODS:
        raise ValueError(f"a path may list at most {MAX_PERIODS:,} periods")
    return in_range(value, f"the action in period {t}", 0, 1, "[]")


def total(paths: Sequence[Path], copies: int = 1) -> Path:
    """The sum of the paths, each of which is followed by `copies` players."""
    ends = [path.constant_from for path in paths]
    constant_from = None if None in ends else max((end or 1 for end in ends), default=1)
    return Path(lambda t: copies * sum((path.at(t) for path in paths), arb(0)), constant_from)
