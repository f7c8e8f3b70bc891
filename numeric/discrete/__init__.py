"""Solvers for Hu and Zou's discrete-time model. Every digit asked for is right, or the call raises."""

from numeric.discrete.contract import Contract
from numeric.discrete.model import Model
from numeric.discrete.plan import Plan

__all__ = ["Contract", "Model", "Plan"]
