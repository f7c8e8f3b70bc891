"""The verdict on one step. This runs in a worker process."""

from __future__ import annotations

from collections import Counter
from dataclasses import dataclass, replace

from proofs_check.auditing.context import Fact, sources_of
from proofs_check.auditing.prose import Cue
from proofs_check.auditing.readings import other_readings, total_held_fixed
from proofs_check.notation import described, plain
from proofs_check.prover import decide, repairs
from proofs_check.prover.repairs.edits import REVERSED
from proofs_check.prover.witness import find_example
from proofs_check.prover.witness.isolation import factors
from proofs_check.prover.witness.problem import assuming
from proofs_check.reading.scope import names_in
from proofs_check.results import Result, Verdict
from proofs_check.statement import ZERO, Expr, Op, Statement, node, variable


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
    may_be_premise: bool = False  # though it is judged strictly
    sources: str = ""  # of the hypotheses that the statement holds already
    grounds: tuple[Ground, ...] = ()  # other hypotheses to try
    # The rest is for a step whose author's conditions are unknown.
    derived: bool = False
    bounded: Ground | None = None  # under the inequalities that the manuscript states
    solved: Ground | None = None  # with the values that earlier displays found, as definitions
    moving: str = ""  # the sources of those that move with the variable of its derivative or integral
    suspects: tuple[Statement, ...] = ()  # the forms of it in which to look for a slip
    signed: tuple[Statement, ...] = ()  # the forms in which to see whether it points the wrong way
    rivals: tuple[Ground, ...] = ()  # with the other values that its defined names were given
    unknown: frozenset[str] = frozenset()  # names whose value or form the author may have put in
    before_zero: bool = False  # its chain ends in `= 0`
    may_vary: bool = False  # its left side is a defined name, which it may define anew
    cues: frozenset[Cue] = frozenset()  # the other readings that the words before it may announce

    def unsettled(self, method: str) -> Result:
        if self.strict or self.derived:
            return described(self.statement, Verdict.UNDECIDED, method=method)
        return described(self.statement, Verdict.GIVEN, method="a premise")


def judge(step: Step) -> Result:
    result = _judge_strictly(step) if step.strict else _judge_bare(step)
    if step.converse and (result.verdict == Verdict.PROVED or result.needs):
        result = _with_converse(step, step.converse, result)
    if not step.derived and result.needs and _restates(step.statement.claim, result.needs):
        return step.unsettled("it holds only where it is assumed")
    if result.verdict == Verdict.PROVED and step.sources and not result.method.startswith("follows"):
        result = replace(result, method=f"follows from {step.sources}: {result.method}")
    if result.verdict == Verdict.REFUTED and step.doubt:
        return replace(step.unsettled(f"false as it was read, but {step.doubt}"), hint=result.hint)
    if result.verdict == Verdict.REFUTED and step.may_be_premise:
        advice = "if it is a premise, put the directive `given` before it"
        return replace(result, hint=f"{advice}; else {result.hint}" if result.hint else advice)
    return result


def _restates(claim: Expr, needs: tuple[str, ...]) -> bool:
    mirrored = node(REVERSED.get(claim.op, claim.op), *claim.args[::-1])
    return plain(claim) in needs or plain(mirrored) in needs


def _decide(statement: Statement) -> Result:
    """`decide`, without the assumptions that share no name with the claim, provided that they can be met."""
    expanded = statement.expanded()
    names, apart = set(names_in(expanded.claim)), dict(enumerate(map(names_in, expanded.assumptions)))
    while joined := [index for index, held in apart.items() if held & names]:
        names.update(*map(apart.pop, joined))
    others = tuple(expanded.assumptions[index] for index in apart)
    if others and not find_example(Statement(node(Op.AND), others, statement.integers)):
        return decide(statement)
    kept = tuple(each for index, each in enumerate(statement.assumptions) if index not in apart)
    return decide(replace(statement, assumptions=kept))


def _judge_strictly(step: Step) -> Result:
    result = _decide(step.statement)
    if not (result.vacuous and step.grounds):
        return result
    # A slip further up contradicts the other hypotheses, but the arrow is from the last relation alone.
    [nearest] = step.grounds
    return judge(Step(nearest.statement, strict=True, doubt=step.doubt, sources=sources_of(nearest.facts)))


def _with_converse(step: Step, converse: Statement, forward: Result) -> Result:
    if step.strict:
        back = _decide(converse)
        return (
            forward
            if back.verdict == Verdict.PROVED
            else replace(back, method=f"the converse: {back.method}")
        )
    if (needs := repairs.needs(converse)) is None:
        if step.suspects and (repair := repairs.mend_equivalence(step.statement)):
            return repair.refutation
        return step.unsettled("it follows from the relation before, but the converse is not proved")
    return _needing(step.statement, tuple(dict.fromkeys((*forward.needs, *needs)))) if needs else forward


def _needing(statement: Statement, needs: tuple[str, ...], sources: str = "") -> Result:
    method = f"it follows from {sources}, under conditions" if sources else "it holds under conditions"
    return described(statement, Verdict.UNDECIDED, method=method, needs=needs)


def _fewest(ground: Ground) -> Ground:
    for fact in ground.facts if ground.facts[1:] else ():
        if repairs.is_promising((fewer := ground.without(fact)).statement):
            ground = fewer
    return ground


def _says_nothing(ground: Ground) -> bool:
    relations = ground.statement.assumptions[-len(ground.facts) :]
    return all(repairs.is_identity(relation, ground.statement) for relation in relations)


def _collapses(ground: Ground) -> bool:
    """Whether the equations force a variable to be 0 unawares, as those of two models, or a slip, may."""
    statement = ground.statement.expanded()
    equations = [each for each in statement.assumptions if each.op is Op.EQ]
    zeroed = {side for each in (*equations, statement.claim) if ZERO in each.args for side in each.args}
    names = map(variable, sorted(node(Op.AND, *equations).free))
    nonzero = assuming(statement, *(node(Op.NE, name, ZERO) for name in names if name not in zeroed))
    return not find_example(nonzero, deep=False) and find_example(statement, deep=False) is not None


def _settled(ground: Ground) -> Result | None:
    """The result if the statement is proved, as it stands or under a few conditions."""
    if (needs := repairs.needs(ground.statement)) is None:
        return None
    from_prose = (plain(fact.relation) for fact in ground.facts if fact.display is None)
    if needs := (*from_prose, *needs):
        displayed = sources_of(fact for fact in ground.facts if fact.display is not None)
        return _needing(ground.statement, needs, displayed)
    result = decide(ground.statement, repair=False)
    if result.verdict != Verdict.PROVED:
        return None
    return replace(result, method=f"follows from {sources_of(ground.facts)}") if ground.facts else result


def _judge_bare(step: Step) -> Result:
    if (own := _settled(Ground(step.statement))) is not None:
        if step.moving and not (step.solved and _settled(step.solved)):
            return step.unsettled(f"it holds only if the value that {step.moving} gives stays fixed")
        if total := total_held_fixed(step.statement):
            return step.unsettled(f"it holds only if `{total}` is no total that moves too")
        return own
    repair = _slip(step)
    for ground in filter(None, (*step.grounds, step.solved, step.bounded if step.derived else None)):
        if ground is not step.solved and _says_nothing(ground):
            continue
        # Before a step is called a slip, every excuse gets the prover's full effort.
        if repair or repairs.is_promising(ground.statement):
            ground = ground if ground is step.solved else _fewest(ground)
            result = _settled(ground)
            if result is not None and not _collapses(ground):
                return result
    if not repair or (step.bounded and _is_consistent_with(step.bounded)):
        return step.unsettled("it is no identity, and the conditions that it rests on are not stated")
    rivals = (
        (each.statement, f"it holds only with the other value that {sources_of(each.facts)} gives")
        for each in step.rivals
    )
    readings = (*rivals, *other_readings(step.statement, step.cues))
    excuse = next((excuse for reading, excuse in readings if repairs.is_promising(reading)), None)
    return step.unsettled(excuse) if excuse else repair.refutation


def _slip(step: Step) -> repairs.Repair | None:
    if not step.suspects:
        return None
    # Where the stated bounds contradict each other they are cases, and nothing says which one this is.
    has_cases = (
        step.signed[1:] and step.bounded and not find_example(step.bounded.statement.expanded(), False)
    )
    return (
        next(filter(None, (_mend(step, form) for form in step.suspects)), None)
        or next(filter(None, map(repairs.reverse, step.signed[:1] if has_cases else step.signed)), None)
        or (repairs.mend_equivalence(step.statement) if step.converse else None)
    )


def _mend(step: Step, form: Statement) -> repairs.Repair | None:
    """The repair, unless what it undoes may be deliberate."""
    if not (repair := repairs.mend(form)):
        return None
    sides = zip(form.expanded().claim.args, repair.statement.expanded().claim.args, strict=True)
    moved = (atom for printed, mended in sides for atom in _atoms(printed) ^ _atoms(mended))
    if any(names_in(atom) & step.unknown for atom in moved):
        return None
    left, printed, mended = *form.claim.args, repair.statement.claim.args[1]
    bodies = (each.body for each in form.definitions if each.name in names_in(left))
    if step.may_vary and _leaves(mended) in map(_leaves, bodies):
        return None  # a near copy of the definition is another case
    if step.before_zero and _sums(printed) == _sums(mended) != set():
        return None  # what is set to 0 may lose a factor
    return repair


def _sums(side: Expr) -> set[Expr]:
    return {each for each in factors(side) if each.op is Op.ADD}


def _atoms(side: Expr) -> set[Expr]:
    return {*map(variable, side.free), *(part for part in side.walk() if part.op is Op.CALL)}


def _leaves(expr: Expr) -> Counter[Expr]:
    return sum(map(_leaves, expr.args), Counter()) if expr.args else Counter([expr])


def _is_consistent_with(bounded: Ground) -> bool:
    """Whether the stated inequalities leave no counterexample. Contradictory ones are only cases."""
    result = decide(bounded.statement, repair=False)
    return result.verdict != Verdict.REFUTED and not result.vacuous
