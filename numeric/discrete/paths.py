"""Paths of actions, as users give them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Set
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import Any, TypeAlias, TypeGuard

from flint import arb
from sympy import Basic

from numeric.balls import ball
from numeric.discrete.plan import Plan
from numeric.discrete.surroundings import MAX_PERIODS, Path
from numeric.inputs import Number, in_range

# One action for ever; a list, with 0 after its end; a function of the period; or a plan.
Actions: TypeAlias = Number | Iterable[Number] | Callable[[int], Number] | Plan


def read_path(actions: Actions) -> Path:
    if isinstance(actions, Plan):
        return Path(partial(actions.ball, "action"), lambda: (actions.orbit().totals() or [arb("inf")])[0])
    if is_list(actions):
        return Path.of([_action(action, t) for t, action in enumerate(actions, 1)])
    if callable(actions) and not isinstance(actions, Basic):
        return Path(lambda t: ball(_action(actions(t), t)))
    return Path.of([], then=_action(actions, 1))


def read_paths(paths: object, count: int, whose: str) -> list[Path]:
    given = list(islice(paths, count + 1)) if is_list(paths) else None
    if given is None or len(given) != count:
        raise ValueError(f"expected a list of {count} path(s), one for each of {whose}")
    return [read_path(path) for path in given]


def is_list(value: object) -> TypeGuard[Iterable[Any]]:
    # Going through these would give keys, column labels or no order, in place of the actions.
    if isinstance(value, Mapping | Set | bytes) or hasattr(value, "columns"):
        raise ValueError(f"paths and their actions must be listed in order, not in a {type(value).__name__}")
    return isinstance(value, Iterable) and not isinstance(value, str) and getattr(value, "ndim", 1) > 0


def _action(value: object, t: int) -> Fraction:
    if t > MAX_PERIODS:
        raise ValueError(f"a path may list at most {MAX_PERIODS:,} periods")
    return in_range(value, f"the action in period {t}", 0, 1, "[]")
