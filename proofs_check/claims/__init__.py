"""What a file of claims imports. The built-in papers and a user's own claims take the same form."""

from proofs_check.claims.conditions import Conditions, agrees, holds, observed
from proofs_check.claims.paper import Case, Erratum, Paper

__all__ = ["Case", "Conditions", "Erratum", "Paper", "agrees", "holds", "observed"]
