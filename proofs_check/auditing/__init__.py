"""Audit a manuscript as its author wrote it: LaTeX, Markdown or a plain derivation."""

from proofs_check.auditing.running import audit

__all__ = ["audit"]
