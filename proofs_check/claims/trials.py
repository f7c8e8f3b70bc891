"""Checks run at one test point, in ball arithmetic."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from typing import Any

from flint import arb
from mpmath import mpf, workdps

from numeric.balls import PrecisionError, ball, bits_for, working_precision
from numeric.digits import from_mpf
from numeric.inputs import shown
from proofs_check.claims.conditions import Agreement, Formula, Observation
from proofs_check.claims.paper import Case, Check, Paper
from proofs_check.claims.points import Point
from proofs_check.claims.scope import Scope
from proofs_check.prover.enclosure import Undefined, enclose, truth
from proofs_check.results import Verdict
from proofs_check.statement import Expr, Op, links

# Solvers get these extra digits. The later ones settle narrow margins, and recheck any failure.
GUARD_DIGITS = (15, 150, 1000)


@dataclass
class Trial:
    """One check at one point. It is `checked` until a condition fails."""

    verdict: Verdict = Verdict.CHECKED
    failure: str = ""
    values: dict[str, str] = field(default_factory=dict)
    sides: tuple[str, str] | None = None
    held: Counter[str] = field(default_factory=Counter)
    oracles: dict[str, Agreement] = field(default_factory=dict)  # the worst of each comparison


def run_trials(
    paper: Paper[Any], ids: Sequence[str], point: Point, digits: int, seed: int
) -> dict[str, Trial]:
    """The trials of those checks that apply at the point."""
    case_at = cache(lambda guard: paper.case(point, digits + guard))
    trials = {}
    for id in ids:
        check = paper.claims[id]
        assert isinstance(check, Check)
        trial = Trial()
        for guard in GUARD_DIGITS:
            earlier, case = trial, case_at(guard)
            case.random.seed(f"{seed} {id} {[shown(value) for value in point.values()]}")
            try:
                trial = _trial(paper.scope, check, case, digits)
            except PrecisionError as error:
                trial = Trial(Verdict.UNDECIDED, str(error))
                continue
            except Exception as error:
                trial = Trial(Verdict.UNDECIDED, f"the check raised {type(error).__name__}: {error}")
            if trial.verdict != Verdict.REFUTED or earlier.verdict == Verdict.REFUTED:
                break
        if trial.failure or trial.held or trial.oracles:
            trial.values = {name: shown(value) for name, value in point.items()} | trial.values
            trials[id] = trial
    return trials


def _trial(scope: Scope, check: Check, case: Case, digits: int) -> Trial:
    trial = Trial()
    with workdps(case.digits + 10):
        if check.where and not check.where(case):
            return trial
        for condition in check.conditions(case):
            text = condition.text
            match condition:
                case Agreement(error=error, tolerance=tolerance):
                    if not error <= tolerance:
                        return Trial(
                            Verdict.UNDECIDED,
                            f"{text}: the oracle differs by {error:.1e}, past {tolerance:.1e}",
                        )
                    trial.oracles[text] = max(
                        condition, trial.oracles.get(text, condition), key=lambda one: one.error
                    )
                    continue
                case Observation(true=true):
                    sides, failed = None, not true
                case Formula():
                    sides = _violation(scope, condition, case, digits)
                    text, failed = f"`{text}`", sides is not None
            if failed:
                values = {name: shown(value) for name, value in condition.values.items()}
                return Trial(Verdict.REFUTED, text, values, sides)
            trial.held[text] += 1
    return trial


def _violation(scope: Scope, formula: Formula, case: Case, digits: int) -> tuple[str, str] | None:
    """Both sides of a link that is certainly false, or None if each holds to `digits` digits."""
    given = {**case.point, **formula.values}
    with working_precision(bits_for(case.digits + 10)):
        slack = arb(1, arb(10) ** -case.digits)
        values = {
            name: from_mpf(value) * slack if isinstance(value, mpf) and value else Fraction(value or 0)
            for name, value in given.items()
        }
        for link in _links(scope, formula.text, frozenset(given)):
            try:
                left, right = (ball(enclose(side, values)) for side in link.args)
            except Undefined:
                return "undefined", "undefined"
            decided = truth(link, values)
            if decided is False:
                return left.str(20, radius=False), right.str(20, radius=False)
            if decided is None and not (link.op in (Op.EQ, Op.LE, Op.GE) and _tied(left, right, digits)):
                raise PrecisionError(f"`{formula.text}` is too close to decide at {case.digits} digits")
    return None


def _tied(left: arb, right: arb, digits: int) -> bool:
    scale = arb(1) if left.contains(0) or right.contains(0) else abs(left)
    return bool(abs(left - right) < scale * arb(10) ** -digits)


@cache
def _links(scope: Scope, formula: str, given: frozenset[str]) -> tuple[Expr, ...]:
    claim = scope.read(formula, free=given).expanded().claim
    if missing := sorted(claim.free - given):
        raise ValueError(f"`{formula}` has no value for {', '.join(missing)}")
    return links(claim)
