"""Statement -> verdict. `kernel` issues the verdicts; docs/verdicts.md describes the ladder behind it."""

from proofs_check.prover.kernel import decide, proves

__all__ = ["decide", "proves"]
