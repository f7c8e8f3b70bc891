"""The wording that the terminal, the page and the notebook share."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from proofs_check.results import Report, Result, Verdict

if TYPE_CHECKING:
    from proofs_check.claims.paper import Erratum

# LaTeX for the models' parameters that are typed as words.
SYMBOLS = {
    "delta": r"\delta",
    "gamma": r"\gamma",
    "lam": r"\lambda",
    "lam1": r"\lambda_1",
    "lam2": r"\lambda_2",
    "prior": r"\pi_0",
    "v1": "v_1",
    "v2": "v_2",
    "switch": r"\tilde{p}_1",
}


def evidence(result: Result) -> Iterator[tuple[str, Sequence[str]]]:
    """Labelled lines, in reading order, for whatever the result holds."""
    counterexample = [", ".join(f"{name} = {value}" for name, value in (result.counterexample or {}).items())]
    if result.sides:
        counterexample.append("left side {}, right side {}".format(*result.sides))
    rows = {
        "given": result.assumptions,
        "method" if result.verdict in (Verdict.PROVED, Verdict.REFUTED, Verdict.CHECKED) else "reason": [
            result.method
        ],
        "fails at": counterexample,
        "argument": result.argument,
        "needs": [", ".join(result.needs)],
        "repair" if result.verdict == Verdict.REFUTED else "hint": [result.hint or ""],
        "trusts": ["; ".join(result.trusts)],
    }
    return ((label, [line for line in lines if line]) for label, lines in rows.items() if any(lines))


def place(result: Result) -> str:
    """`file:line (label)` for a manuscript's step, and the id for a claim."""
    if not result.file:
        return result.id
    return f"{result.file}:{result.line}" + (f" ({result.id})" if result.id else "")


def erratum_text(erratum: Erratum) -> str:
    return erratum.text + " The fault may lie in our transcription of the draft." * erratum.transcription


def tally(report: Report[Result]) -> str:
    return ", ".join(f"{count} {verdict}" for verdict, count in report.summary.items()) or "nothing to check"


def settings_text(report: Report[Result]) -> str:
    """The settings, as the options that reproduce the run."""
    return " ".join(
        f"--{name} "
        + (" ".join(f"{key}={x}" for key, x in value.items()) if isinstance(value, dict) else str(value))
        for name, value in report.settings.items()
    )
