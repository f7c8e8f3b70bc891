"""The arrays that a sweep is given."""

from __future__ import annotations

from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats: TypeAlias = NDArray[np.float64]


def broadcast(**parameters: ArrayLike) -> tuple[Floats, ...]:
    """Each parameter as float64, all of one shape, and sharing no memory with the caller's arrays."""
    arrays = {name: _floats(values, name) for name, values in parameters.items()}
    try:
        shape = np.broadcast_shapes(*(array.shape for array in arrays.values()))
    except ValueError:
        shapes = ", ".join(f"{name} {array.shape}" for name, array in arrays.items())
        raise ValueError(f"the shapes do not broadcast: {shapes}") from None
    return tuple(np.broadcast_to(array, shape) for array in arrays.values())


def _floats(values: ArrayLike, name: str) -> Floats:
    try:
        if np.ma.is_masked(values) or np.iscomplexobj(values):
            raise TypeError("it has masked or complex entries")
        return np.array(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be a real number or an array of them: {error}") from None
