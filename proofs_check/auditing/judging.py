"""The verdict on one step. This runs in a worker process."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from proofs_check.notation import described
from proofs_check.prover import decide, repairs
from proofs_check.results import Result, Verdict
from proofs_check.statement import ONE, ZERO, Statement, variable


@dataclass(frozen=True)
class Ground:
    """A step under some earlier relations."""

    statement: Statement
    sources: str  # their labels or lines
    from_prose: tuple[str, ...] = ()  # those of them that no display states


@dataclass(frozen=True)
class Step:
    statement: Statement
    strict: bool  # judged as `prove` would judge it
    converse: Statement | None = None  # for an equivalence
    doubt: str = ""  # why a counterexample might not be a slip
    sources: str = ""  # of the hypotheses that the statement holds already
    grounds: tuple[Ground, ...] = ()  # other hypotheses to try
    # The rest is for a step whose author's conditions are unknown.
    derived: bool = False
    bounded: Ground | None = None  # under the inequalities that the manuscript states
    solved: Statement | None = None  # with the values found earlier in its section put in
    specialises: bool = False  # the words before it announce a special case

    def unsettled(self, method: str) -> Result:
        if self.strict or self.derived:
            return described(self.statement, Verdict.UNDECIDED, method=method)
        return described(self.statement, Verdict.GIVEN, method="a premise")


def judge(step: Step) -> Result:
    result = _judge_strictly(step) if step.strict else _judge_bare(step)
    if step.converse and (result.verdict == Verdict.PROVED or result.needs):
        result = _with_converse(step, step.converse, result)
    if result.verdict == Verdict.PROVED and step.sources and not result.method.startswith("follows"):
        result = replace(result, method=f"follows from {step.sources}: {result.method}")
    if result.verdict == Verdict.REFUTED and step.doubt:
        return replace(step.unsettled(f"false as it was read, but {step.doubt}"), hint=result.hint)
    return result


def _judge_strictly(step: Step) -> Result:
    result = decide(step.statement)
    if result.vacuous and step.grounds:
        # A slip further up contradicts the other hypotheses, and the arrow is from the last relation alone.
        return judge(
            replace(
                step,
                statement=step.grounds[0].statement,
                sources=step.grounds[0].sources,
                grounds=(),
                converse=None,
            )
        )
    return result


def _with_converse(step: Step, converse: Statement, forward: Result) -> Result:
    if step.strict:
        back = decide(converse)
        return (
            forward
            if back.verdict == Verdict.PROVED
            else replace(back, method=f"the converse: {back.method}")
        )
    if (needs := repairs.needs(converse)) is None:
        return step.unsettled("it follows from the relation before, but the converse is not proved")
    return _needing(step.statement, tuple(dict.fromkeys((*forward.needs, *needs)))) if needs else forward


def _needing(statement: Statement, needs: tuple[str, ...], sources: str = "") -> Result:
    method = f"it follows from {sources}, under conditions" if sources else "it holds under conditions"
    return described(statement, Verdict.UNDECIDED, method=method, needs=needs)


def _settled(ground: Ground) -> Result | None:
    """The result if the statement is proved, as it stands or under a few conditions."""
    needs = repairs.needs(ground.statement)
    if needs is None:
        return None
    if needs or ground.from_prose:
        return _needing(ground.statement, (*ground.from_prose, *needs), ground.sources)
    result = decide(ground.statement, repair=False)
    if result.verdict != Verdict.PROVED:
        return None
    return replace(result, method=f"follows from {ground.sources}") if ground.sources else result


def _judge_bare(step: Step) -> Result:
    own = _settled(Ground(step.statement, ""))
    if own is not None:
        return own
    for ground in (*step.grounds, *([step.bounded] if step.bounded and step.derived else [])):
        if (result := _settled(ground)) is not None:
            return result
    unsettled = step.unsettled("it is no identity, and the conditions that it rests on are not stated")
    if not step.derived:
        return unsettled
    repair = repairs.mend(step.statement) or (step.solved and repairs.mend(step.solved))
    if not repair:
        return unsettled
    if step.bounded and decide(step.bounded.statement, repair=False).verdict != Verdict.REFUTED:
        return unsettled
    if step.specialises and any(repairs.needs(case) is not None for case in _special_cases(step.statement)):
        return step.unsettled("it holds only in a special case, which the words before it may set")
    return repair.refutation


def _special_cases(statement: Statement) -> Iterator[Statement]:
    """The statement with a variable that only one side holds set to 0, to 1 or to another."""
    statement = statement.expanded()
    left, right = (side.free for side in statement.claim.args[:2])
    for name in sorted(left ^ right):
        for value in (ZERO, ONE, *map(variable, sorted((left | right) - {name}))):
            yield replace(statement, claim=statement.claim.substitute({name: value}))
