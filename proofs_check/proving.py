"""`prove`: read one step, and decide it in a worker under a time limit."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from typing import Any

from proofs_check import worker
from proofs_check.notation import described
from proofs_check.prover import decide
from proofs_check.reading import read_statement
from proofs_check.results import Result, Verdict


def prove(statement: Any, assume: Iterable[Any] = (), let: Iterable[Any] = (), timeout: float = 5) -> Result:
    """Decide whether `statement` is defined and true for all real values that meet the assumptions.

    Each formula is plain text, LaTeX or a SymPy relation. Text that cannot be read raises a ValueError.

    >>> prove("log(1+g) > g/(1+g)", assume=["g > 0"]).verdict == "proved"
    True
    """
    read = read_statement(statement, assume, let)
    [result] = worker.run([partial(decide, read)], timeout)
    if isinstance(result, worker.Stopped):
        return described(read, Verdict.UNDECIDED, method=result.reason)
    return result
