"""Writes the manual's page of findings from the claims: `python -m proofs_check.reports.findings FILE`."""

from __future__ import annotations

import sys
from pathlib import Path

from proofs_check import verify
from proofs_check.claims.outcomes import Verification
from proofs_check.reports import files
from proofs_check.reports.typesetting import templates

PAPERS = ("hz", "dks")


def findings_page(report: Verification) -> str:
    if report.surprises:
        raise ValueError(f"{report.surprises[0].id} does not have the verdict on record")
    return templates().get_template("findings.md").render(report=report)


if __name__ == "__main__":
    files.write(Path(sys.argv[1]), findings_page(verify(*PAPERS)).encode())
