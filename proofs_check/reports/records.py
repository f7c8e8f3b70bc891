"""Reports as JSON."""

from __future__ import annotations

import json
from dataclasses import asdict

from proofs_check.results import Report, Result, Verdict


def as_json(report: Report[Result]) -> str:
    results = [{"id": result.id, **asdict(result)} for result in report.results]
    record = {
        "results": results,
        "summary": dict.fromkeys(Verdict, 0) | report.summary,
        "notes": report.notes,
        "settings": report.settings,
    }
    return json.dumps(record, indent=1) + "\n"
