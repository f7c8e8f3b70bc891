"""The expressions of `symbolic` as numerical routines, and solvers for both models.

Results are `mpmath.mpf` with relative error below `10**-digits`, or the call raises.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numeric.balls import PrecisionError
    from numeric.evaluation import evaluate, lambdify

__all__ = ["PrecisionError", "evaluate", "lambdify"]

# The prover uses `numeric.balls` and should not wait for SymPy to load.
_HOMES = {"PrecisionError": "balls", "evaluate": "evaluation", "lambdify": "evaluation"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'numeric' has no attribute {name!r}")
    return getattr(import_module(f"numeric.{_HOMES[name]}"), name)
