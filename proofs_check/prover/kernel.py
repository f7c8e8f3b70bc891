"""The one place where `proved` and `refuted` are issued.

`refuted` needs a rechecked point that meets the assumptions and breaks the claim. `proved` needs a proof
that every link is defined and true, and a rechecked point that meets the assumptions.
"""

from __future__ import annotations

from dataclasses import replace

from proofs_check.notation import described
from proofs_check.prover import witness
from proofs_check.prover.attempt import Attempt
from proofs_check.prover.proof import Proof
from proofs_check.results import Result, Verdict
from proofs_check.statement import Statement


def decide(statement: Statement, repair: bool = True) -> Result:
    """The verdict on a statement. Step budgets end every search, so the verdict is the same on each run."""
    attempt = Attempt(statement.expanded())
    problem = attempt.statement
    failure = witness.find_counterexample(problem)
    proof = None if failure else attempt.prove(efforts=(1,))
    if not (failure or proof):
        failure = witness.find_counterexample(problem, deep=True)
    if failure:
        return _refuted(statement, failure, attempt, repair)
    if not witness.find_example(problem, deep=False):
        if contradiction := attempt.contradiction():
            method, argument = "the assumptions contradict each other", contradiction.argument
            return described(statement, Verdict.UNDECIDED, method=method, argument=argument, vacuous=True)
        if not witness.find_example(problem):
            return described(
                statement, Verdict.UNDECIDED, method="no point was found that meets the assumptions"
            )
    if proof := proof or attempt.prove(efforts=(2, 3)):
        return _proved(statement, proof)
    if failure := witness.counterexample_near(problem, attempt.lead()):
        return _refuted(statement, failure, attempt, repair)
    method = "neither a proof nor a counterexample was found"
    return described(statement, Verdict.UNDECIDED, method=method, argument=attempt.left_open)


def proves(statement: Statement) -> bool:
    """Whether the first, quick pass proves the statement, with assumptions that can be met."""
    attempt = Attempt(statement.expanded())
    return bool(attempt.prove(efforts=(1,)) and witness.find_example(attempt.statement))


def _proved(statement: Statement, proof: Proof) -> Result:
    argument = proof.argument or ("by exact arithmetic",)
    return described(statement, Verdict.PROVED, method=proof.method, argument=argument, trusts=proof.trusted)


def _refuted(statement: Statement, failure: witness.Evidence, attempt: Attempt, repair: bool) -> Result:
    result = described(
        statement,
        Verdict.REFUTED,
        method=failure.method,
        argument=(*attempt.closing.argument, *failure.argument),
        trusts=tuple(dict.fromkeys((*attempt.closing.trusted, *failure.trusts))),
        counterexample=failure.values,
        sides=failure.sides,
    )
    if not repair:
        return result
    from proofs_check.prover import repairs  # only a refuted step pays for loading it

    return replace(result, hint=repairs.suggest(statement, failure, proves))
