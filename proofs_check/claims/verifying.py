"""`verify`: run the selected claims in workers, and hold each verdict against the one on record."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from os import PathLike
from typing import Any

from numeric.inputs import Number, digit_count, exact, shown, whole
from proofs_check import worker
from proofs_check.claims.outcomes import ClaimResult, Verification, of_check, of_whole
from proofs_check.claims.paper import Check, Paper, Step, Whole
from proofs_check.claims.points import Point, drawn, pinned
from proofs_check.claims.sources import Source, select
from proofs_check.claims.trials import Trial, run_trials
from proofs_check.prover import decide
from proofs_check.results import Result, Verdict
from proofs_check.statement import Op, node, variable

MAX_POINTS = 10_000
_SPARE_POINTS = 96  # drawn, a batch at a time, for a check that no point has fitted yet
_BATCH = 8


def verify(
    *ids: str,
    digits: int = 50,
    seed: int = 0,
    points: int = 24,
    at: Mapping[str, Number] | None = None,
    claims: Iterable[str | PathLike[str]] = (),
    progress: worker.Progress | None = None,
    in_process: bool = False,
) -> Verification:
    """Verify the claims at or under `ids`, or all of them.

    `points` test points are drawn for each paper, with the parameters in `at` fixed. `claims` names Python
    files of your own claims, which are run. `in_process` does without workers, for a debugger.
    """
    digits, seed, points = digit_count(digits), whole(seed, "seed", 0), whole(points, "points", 1, MAX_POINTS)
    fixed = {name: exact(value, name) for name, value in (at or {}).items()}
    selected = select(ids, [claims] if isinstance(claims, str | PathLike) else claims)
    known = [name for source in selected for name in source.paper.parameters]
    if unknown := [name for name in fixed if name not in known]:
        raise ValueError(
            f"{unknown[0]} is no parameter of these claims: they have {', '.join(dict.fromkeys(known))}"
        )
    runs = [
        _Run(source, wanted, own, digits, seed)
        for source, wanted in selected.items()
        if (own := {name: fixed[name] for name in fixed if name in source.paper.parameters})
        or ids
        or not fixed
    ]

    def complete(tasks: list[_Task], progress: worker.Progress | None) -> None:
        jobs = [task.job for task in tasks]
        values = (
            [job() for job in jobs] if in_process else worker.run(jobs, min(120 + digits, 3600), progress)
        )
        for task, value in zip(tasks, values, strict=True):
            task.record(value)

    # The long jobs go first, so that the workers finish together.
    trials = [task for run in runs for task in run.first_trials(points)]
    complete(trials + [task for run in runs for task in run.steps()], progress)
    for _ in range(_SPARE_POINTS // _BATCH):
        complete([task for run in runs for task in run.spare_trials()], None)
    settings: dict[str, object] = {"digits": digits, "seed": seed, "points": points}
    if fixed:
        settings["at"] = {name: shown(value) for name, value in fixed.items()}
    return Verification([run.judged(id) for run in runs for id in run.wanted], settings=settings)


@dataclass(frozen=True)
class _Task:
    job: Callable[[], Any]
    record: Callable[[Any], None]


@dataclass
class _Run:
    """The work on one paper."""

    source: Source
    wanted: Sequence[str]
    fixed: Point
    digits: int
    seed: int
    results: dict[str, Result] = field(default_factory=dict)
    trials: defaultdict[str, list[Trial]] = field(default_factory=lambda: defaultdict(list))

    def __post_init__(self) -> None:
        self.paper = self.source.paper
        self.needed = [self.paper.claims[id] for id in dict.fromkeys(_with_supports(self.paper, self.wanted))]
        self.checks = [claim for claim in self.needed if isinstance(claim, Check)]
        self.sampled = [check.id for check in self.checks if not self._pins(check)]
        self.points = drawn(self.paper, self.fixed, self.seed)

    def steps(self) -> Iterator[_Task]:
        for step in self.needed:
            if isinstance(step, Step):
                # What is proved for all parameters is proved at the user's; an error may not show there.
                job = partial(_decide_step, self.source, step.id, self.fixed if step.erratum else {})
                yield _Task(job, partial(self._record_step, step))

    def first_trials(self, count: int) -> Iterator[_Task]:
        pins = defaultdict(list)
        for check in self.checks:
            for point in self._pins(check):
                pins[tuple(point.items())].append(check.id)
        yield from (self._trials(ids, dict(point)) for point, ids in pins.items())
        # A point is drawn even if no check needs it, since that is how bad parameters are noticed.
        points = list(islice(self.points, count if self.sampled else 1))
        yield from (self._trials(self.sampled, point) for point in points if self.sampled)

    def spare_trials(self) -> Iterator[_Task]:
        if untried := [id for id in self.sampled if not self.trials[id]]:
            yield from (self._trials(untried, point) for point in islice(self.points, _BATCH))

    def judged(self, id: str) -> ClaimResult:
        claim, result, on_record = self.paper.claims[id], self._result(id), self.paper.on_record(id)
        known_error_holds = on_record == Verdict.REFUTED and (
            result.verdict != Verdict.UNDECIDED or not isinstance(claim, Check)
        )
        excused = bool(self.fixed) and (
            result.vacuous or known_error_holds or result.verdict == Verdict.CHECKED
        )
        return ClaimResult(
            **vars(result),
            title=claim.title,
            paper=self.paper.citation,
            on_record=on_record,
            erratum=claim.erratum,
            surprise=result.verdict != on_record and not excused,
        )

    def _result(self, id: str) -> Result:
        match self.paper.claims[id]:
            case Check() as check:
                result = of_check(
                    check, self.trials[id], [self._result(step) for step in check.steps], self.digits
                )
            case Whole() as whole:
                result = of_whole(whole, [self._result(part) for part in whole.parts])
            case _:
                result = self.results[id]
        return replace(result, id=id)

    def _pins(self, check: Check) -> list[Point]:
        witnesses = [check.witness] if check.witness and not self.fixed else []
        return [pinned(self.paper, values) for values in check.at or witnesses]

    def _trials(self, ids: Sequence[str], point: Point) -> _Task:
        def record(trials: dict[str, Trial] | worker.Stopped) -> None:
            if isinstance(trials, worker.Stopped):
                values = {name: shown(value) for name, value in point.items()}
                trials = dict.fromkeys(ids, Trial(Verdict.UNDECIDED, trials.reason, values))
            for id, trial in trials.items():
                self.trials[id].append(trial)

        return _Task(partial(_run_trials, self.source, ids, point, self.digits, self.seed), record)

    def _record_step(self, step: Step, result: Result | worker.Stopped) -> None:
        if isinstance(result, worker.Stopped):
            result = Result(verdict=Verdict.UNDECIDED, statement=step.statement, method=result.reason)
        self.results[step.id] = result


def _with_supports(paper: Paper[Any], ids: Iterable[str], above: tuple[str, ...] = ()) -> Iterator[str]:
    for id in ids:
        if id in above or id not in paper.claims:
            raise ValueError(
                f"{above[-1]} rests on {id}, which {'is circular' if id in above else 'is no claim'}"
            )
        claim = paper.claims[id]
        supports = (
            claim.steps if isinstance(claim, Check) else claim.parts if isinstance(claim, Whole) else ()
        )
        yield id
        yield from _with_supports(paper, supports, (*above, id))


def _run_trials(source: Source, ids: Sequence[str], point: Point, digits: int, seed: int) -> dict[str, Trial]:
    return run_trials(source.paper, ids, point, digits, seed)


def _decide_step(source: Source, id: str, fixed: Point) -> Result:
    step = source.paper.claims[id]
    assert isinstance(step, Step)
    try:
        statement = source.paper.scope.read(step.statement, step.assume, step.let)
    except ValueError as error:
        return Result(verdict=Verdict.UNDECIDED, statement=step.statement, method=f"cannot be read: {error}")
    expanded = statement.expanded()
    names = node(Op.AND, expanded.claim, *expanded.assumptions).free
    pins = tuple(node(Op.EQ, variable(name), value) for name, value in fixed.items() if name in names)
    # The correction of a known error is a claim of its own, so no repair is sought.
    return decide(replace(statement, assumptions=statement.assumptions + pins), repair=not step.erratum)
