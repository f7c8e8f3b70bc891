"""A paper's seeded test points, with any parameters that the user has fixed."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from fractions import Fraction
from random import Random
from typing import Any, TypeAlias

from numeric.inputs import exact
from proofs_check.claims.paper import Paper, Values

Point: TypeAlias = Mapping[str, Fraction]

_MAX_FRUITLESS_DRAWS = 200


def drawn(paper: Paper[Any], fixed: Point, seed: int) -> Iterator[Point]:
    """Distinct valid points, until the sampler gives no more. A ValueError if `fixed` allows none."""
    random = Random(f"{paper.id} {seed}")
    seen: list[Point] = []
    complaints: list[ValueError] = []
    index = fruitless = 0
    while fruitless < _MAX_FRUITLESS_DRAWS:
        point = {**_exact(paper.sample(random, index)), **fixed}
        index, fruitless = index + 1, fruitless + 1
        if point in seen:
            continue
        try:
            paper.case(point, 15)
        except ValueError as error:
            complaints.append(error)
            continue
        seen.append(point)
        fruitless = 0
        yield point
        if fixed.keys() >= point.keys():
            return
    if not seen:
        raise complaints[0]


def pinned(paper: Paper[Any], values: Values) -> Point:
    """The point that a claim names, the same for every seed."""
    return {**_exact(paper.sample(Random(0), 0)), **_exact(values)}


def log_uniform(random: Random, low: float, high: float) -> Fraction:
    """A draw with three significant digits, for a paper's sampler."""
    return Fraction(f"{low * (high / low) ** random.random():.3g}")


def _exact(values: Values) -> Point:
    return {name: exact(value, name) for name, value in values.items()}
