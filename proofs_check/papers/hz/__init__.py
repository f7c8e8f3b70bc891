"""Hu and Zou, "Efficient Resource Allocation in Discrete-time Breakthrough Bandit Models".

`notation` says how formulas are written. Each section of the paper adds its claims when it is imported.
"""

from importlib import import_module

from proofs_check.papers.hz.notation import PAPER

__all__ = ["PAPER"]

for _section in (
    "introduction",
    "basic_model",
    "no_stopping",
    "long_run",
    "optimal_solution",
    "strategic",
    "equilibrium",
    "asymmetric",
    "procrastination",
    "rewards",
    "contracting",
    "proof_of_lemma1",
    "proof_of_theorem1",
    "proof_of_theorem3",
    "convexity",
    "uniqueness",
):
    import_module(f"{__name__}.{_section}")
