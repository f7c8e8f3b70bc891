"""Das, Klein and Schmid, "Strategic Experimentation with Asymmetric Players", draft of 14 April 2018."""

from importlib import import_module

from proofs_check.papers.dks.paper import PAPER

# Each module adds its claims, so this is the paper's order.
for _section in (
    "model",
    "planner",
    "best_responses",
    "pioneer",
    "cutoff_equilibrium",
    "cutoff_payoffs",
    "switching",
    "extremes",
    "comparison",
    "welfare",
    "appendix_a",
    "appendix_b",
):
    import_module(f"{__name__}.{_section}")

__all__ = ["PAPER"]
