"""Solvers for Hu and Zou's discrete-time model. Every digit asked for is right, or the call raises."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from numeric.discrete.contract import Contract
from numeric.discrete.model import Model
from numeric.discrete.plan import Plan

if TYPE_CHECKING:
    from numeric.discrete.sweeps import PlanSweep, sweep

__all__ = ["Contract", "Model", "Plan", "PlanSweep", "sweep"]


def __getattr__(name: str) -> Any:
    # NumPy loads only for those who sweep.
    if name not in __all__:
        raise AttributeError(f"module 'numeric.discrete' has no attribute {name!r}")
    return getattr(import_module("numeric.discrete.sweeps"), name)


def __dir__() -> list[str]:
    return __all__
