"""Results as one self-contained page."""

from __future__ import annotations

import shlex
from base64 import b64encode
from collections import defaultdict
from collections.abc import Sequence
from importlib.metadata import version
from itertools import groupby
from typing import TYPE_CHECKING, Any

from proofs_check.reports.typesetting import templates
from proofs_check.results import Report, Result, Verdict

if TYPE_CHECKING:
    from proofs_check.claims.outcomes import Verification


def audit_page(report: Report[Result], files: Sequence[object]) -> str:
    return _page(
        report,
        title="Audit report",
        command=shlex.join(["audit", *map(str, files)]),
        headlines=(),
        claim_ids=(),
        findings=[(result, None) for result in report.results if result.verdict == Verdict.REFUTED],
        sections=[(file, list(results)) for file, results in groupby(report.results, lambda one: one.file)],
        pictures={},
    )


def verification_page(report: Verification, selection: Sequence[str] = ()) -> str:
    """`selection` holds the arguments that chose the claims."""
    from proofs_check.reports import figures

    ids = {result.id for result in report.results}
    pictures = defaultdict(list)
    for name, figure in figures.FIGURES.items():
        if figure.claim in ids:
            pictures[figure.claim].append((figure.caption, b64encode(figures.image(name, "svg")).decode()))
    return _page(
        report,
        title="Verification report",
        command=shlex.join(["verify", *selection]),
        headlines=report.headlines,
        claim_ids=ids,
        findings=[(result, None) for result in report.surprises]
        + [(result, report.correction(result)) for result in report.findings],
        sections=[
            (paper, list(results)) for paper, results in groupby(report.results, lambda one: one.paper)
        ],
        pictures=pictures,
    )


def _page(report: Report[Result], **content: Any) -> str:
    anchors = {
        id(result): f"step-{index}" if result.file else result.id
        for index, result in enumerate(report.results, 1)
    }
    template = templates().get_template("page.html")
    return template.render(
        report=report, anchor=lambda result: anchors[id(result)], version=version("proofs-check"), **content
    )
