"""Repairs: one small change that makes a false statement provable, and the conditions that a true one needs.

Numbers screen the candidates, and only one that has been proved is offered. Statements come as written.
"""

from proofs_check.prover.repairs.conditions import is_identity, is_promising, needs
from proofs_check.prover.repairs.suggestions import suggest
from proofs_check.prover.repairs.unconditional import Repair, mend, mend_equivalence, reverse

__all__ = ["Repair", "is_identity", "is_promising", "mend", "mend_equivalence", "needs", "reverse", "suggest"]
