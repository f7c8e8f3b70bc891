"""A claim's result, from its trials, its steps or its parts, held against the verdict on record."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from proofs_check.claims.paper import Check, Erratum, Whole, weakest
from proofs_check.claims.trials import Trial
from proofs_check.results import Report, Result, Verdict

_RULE = "the textbook rule that joins the steps"


@dataclass(frozen=True, kw_only=True)
class ClaimResult(Result):
    title: str
    paper: str  # the citation
    on_record: Verdict
    erratum: Erratum | None
    surprise: bool


@dataclass(frozen=True, repr=False)
class Verification(Report[ClaimResult]):
    @property
    def surprises(self) -> list[ClaimResult]:
        return [result for result in self.results if result.surprise]

    @property
    def findings(self) -> list[ClaimResult]:
        """The papers' errors that this run confirmed, the graver ones first."""
        found = [result for result in self.results if result.erratum and result.verdict == Verdict.REFUTED]
        return sorted(found, key=lambda result: result.erratum is not None and result.erratum.minor)

    @property
    def headlines(self) -> list[ClaimResult]:
        """Of the graver findings, the widest in each numbered result."""
        grave = [result for result in self.findings if result.erratum and not result.erratum.minor]
        groups = groupby(grave, lambda result: result.id.split(".")[:2])
        return [min(group, key=lambda result: len(result.id)) for _, group in groups]

    def __str__(self) -> str:
        from proofs_check.reports.terminal import uncoloured, verification

        return uncoloured(verification(self, every_claim=False))

    def correction(self, finding: ClaimResult) -> ClaimResult | None:
        return next((result for result in self.results if result.id == f"{finding.id}.corrected"), None)

    @property
    def exit_status(self) -> int:
        """0 if every claim has the verdict on record; 1 if one that should hold is refuted; else 3."""
        verdicts = {result.verdict for result in self.surprises}
        return 1 if Verdict.REFUTED in verdicts else 3 if verdicts else 0


def of_check(check: Check, trials: Sequence[Trial], steps: Sequence[Result], digits: int) -> Result:
    for verdict in (Verdict.REFUTED, Verdict.UNDECIDED):
        if failed := next((trial for trial in trials if trial.verdict == verdict), None):
            return _of_failure(check, failed, steps if check.erratum else ())
    if not trials:
        method = "does not apply: no test point meets its conditions"
        return Result(verdict=Verdict.UNDECIDED, statement=check.statement, method=method, vacuous=True)
    points = f"{len(trials)} test point{'s' * (len(trials) > 1)}"
    support = [f"{step.id} is {step.verdict}." for step in steps]
    evidence = _evidence(trials, digits)
    if check.rule and not check.erratum and all(step.verdict == Verdict.PROVED for step in steps):
        return Result(
            verdict=Verdict.PROVED,
            statement=check.statement,
            method=f"from its proved steps; also held at {points}",
            argument=(*support, check.rule, *evidence),
            trusts=_trusted(steps, _RULE),
        )
    unproved = [f"Not proved: {check.unproved}"] if check.unproved else []
    return Result(
        verdict=Verdict.CHECKED,
        statement=check.statement,
        method=f"held at {points}",
        argument=(*unproved, *support, *evidence),
    )


def _of_failure(check: Check, trial: Trial, steps: Sequence[Result]) -> Result:
    """`steps` show that the failure contradicts the claim, so it refutes nothing unless they are proved."""
    if trial.verdict == Verdict.UNDECIDED:
        where = ", ".join(f"{name} = {value}" for name, value in trial.values.items())
        return Result(
            verdict=trial.verdict, statement=check.statement, method=trial.failure, argument=(where,)
        )
    if unproved := [step.id for step in steps if step.verdict != Verdict.PROVED]:
        method = f"its counterexample rests on {unproved[0]}, which is not proved"
        return Result(verdict=Verdict.UNDECIDED, statement=check.statement, method=method)
    support = [*(f"{step.id} is proved." for step in steps), check.rule] if steps else []
    return Result(
        verdict=trial.verdict,
        statement=check.statement,
        method="fails at a test point, in ball arithmetic at two precisions",
        argument=(*filter(None, support), f"This fails: {trial.failure}"),
        trusts=_trusted(steps, "Arb", "the solvers' error bounds", *[_RULE] * bool(steps)),
        counterexample=trial.values,
        sides=trial.sides,
    )


def _evidence(trials: Sequence[Trial], digits: int) -> list[str]:
    held = sum((trial.held for trial in trials), Counter[str]())
    by_error = sorted((one for trial in trials for one in trial.oracles.values()), key=lambda one: one.error)
    worst = {one.text: one for one in by_error}
    return [
        *(f"Held at {digits} digits ({count}×): {text}" for text, count in held.items()),
        *(
            f"Agreed with an oracle to {one.error:.0e} (tolerance {one.tolerance:.0e}): {text}"
            for text, one in sorted(worst.items())
        ),
    ]


def of_whole(whole: Whole, parts: Sequence[Result]) -> Result:
    # A part that does not apply at the user's parameters is no failure, and no proof either.
    vacuous = all(part.vacuous for part in parts)
    verdict = weakest([Verdict.CHECKED if part.vacuous and not vacuous else part.verdict for part in parts])
    deciding = next((part for part in parts if part.verdict == verdict), parts[0])
    return Result(
        verdict=verdict,
        statement=whole.statement,
        method=f"by its part {deciding.id}" if verdict == Verdict.REFUTED else "by its parts",
        argument=tuple(f"{part.id} is {part.verdict}: {part.method}." for part in parts),
        trusts=deciding.trusts if verdict == Verdict.REFUTED else _trusted(parts),
        counterexample=deciding.counterexample,
        sides=deciding.sides,
        vacuous=vacuous,
    )


def _trusted(results: Sequence[Result], *more: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys([*(name for result in results for name in result.trusts), *more]))
