"""Results that are derived on first use, and then kept."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any

RESULTS: dict[str, Callable[[], Any]] = {}


def result(derive: Callable[[], Any]) -> Callable[[], Any]:
    """Publish what `derive` returns as an attribute of `symbolic.discrete`, under the function's name."""
    RESULTS[derive.__name__] = cache(derive)
    return RESULTS[derive.__name__]
