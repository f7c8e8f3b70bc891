"""The verdict on one step. This runs in a worker process."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from proofs_check.auditing.context import Fact, sources_of
from proofs_check.notation import described, plain
from proofs_check.prover import decide, proves, repairs
from proofs_check.prover.repairs.assumptions import definedness
from proofs_check.prover.witness import find_counterexample
from proofs_check.prover.witness.problem import assuming
from proofs_check.results import Result, Verdict
from proofs_check.statement import ONE, ZERO, Op, Statement, node, variable


@dataclass(frozen=True)
class Ground:
    """A step under some earlier relations, which are the last of its statement's assumptions."""

    statement: Statement
    facts: tuple[Fact, ...] = ()

    def without(self, fact: Fact) -> Ground:
        index = len(self.statement.assumptions) - len(self.facts) + self.facts.index(fact)
        kept = (*self.statement.assumptions[:index], *self.statement.assumptions[index + 1 :])
        return Ground(
            replace(self.statement, assumptions=kept), tuple(each for each in self.facts if each != fact)
        )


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
    if not (result.vacuous and step.grounds):
        return result
    # A slip further up contradicts the other hypotheses, but the arrow is from the last relation alone.
    [nearest] = step.grounds
    return judge(Step(nearest.statement, strict=True, doubt=step.doubt, sources=sources_of(nearest.facts)))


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


def _needs(statement: Statement, *, quick: bool) -> tuple[str, ...] | None:
    """Most hypotheses that are tried are beside the point, so `quick` gives them one cheap pass."""
    if quick:
        claim = statement.expanded().claim
        signs = (node(Op.GT, variable(name), ZERO) for name in sorted(claim.free))
        defined = assuming(statement, *definedness(claim))
        if find_counterexample((positive := assuming(defined, *signs)).expanded()):
            return None
        if not (proves(defined) or proves(positive)):
            return None
    return repairs.needs(statement)


def _settled(ground: Ground, *, quick: bool) -> Result | None:
    """The result if the statement is proved, as it stands or under a few conditions."""
    if (needs := _needs(ground.statement, quick=quick)) is None:
        return None
    for fact in ground.facts if ground.facts[1:] else ():
        fewer = _needs(ground.without(fact).statement, quick=True)
        if fewer is not None and (set(fewer) <= set(needs) or fact.relation.op is Op.EQ):
            ground, needs = ground.without(fact), fewer
    from_prose = (plain(fact.relation) for fact in ground.facts if fact.display is None)
    if needs := (*from_prose, *needs):
        displayed = sources_of(fact for fact in ground.facts if fact.display is not None)
        return _needing(ground.statement, needs, displayed)
    result = decide(ground.statement, repair=False)
    if result.verdict != Verdict.PROVED:
        return None
    return replace(result, method=f"follows from {sources_of(ground.facts)}") if ground.facts else result


def _judge_bare(step: Step) -> Result:
    if (own := _settled(Ground(step.statement), quick=False)) is not None:
        return own
    repair = step.derived and (repairs.mend(step.statement) or (step.solved and repairs.mend(step.solved)))
    for ground in (*step.grounds, *([step.bounded] if step.bounded and step.derived else [])):
        # Before a step is called a slip, every excuse gets the prover's full effort.
        if (result := _settled(ground, quick=not repair)) is not None:
            return result
    if not repair or (step.bounded and _is_consistent_with(step.bounded)):
        return step.unsettled("it is no identity, and the conditions that it rests on are not stated")
    if step.specialises and any(
        _needs(case, quick=True) is not None for case in _special_cases(step.statement)
    ):
        return step.unsettled("it holds only in a special case, which the words before it may set")
    return repair.refutation


def _is_consistent_with(bounded: Ground) -> bool:
    """Whether the stated inequalities leave no counterexample. Contradictory ones are only cases."""
    result = decide(bounded.statement, repair=False)
    return result.verdict != Verdict.REFUTED and not result.vacuous


def _special_cases(statement: Statement) -> Iterator[Statement]:
    """The statement with a variable that only one side holds set to 0, to 1 or to another."""
    statement = statement.expanded()
    left, right = (side.free for side in statement.claim.args[:2])
    for name in sorted(left ^ right):
        for value in (ZERO, ONE, *map(variable, sorted((left | right) - {name}))):
            yield replace(statement, claim=statement.claim.substitute({name: value}))
