"""Witnesses: a point that meets a statement's assumptions, and one at which its claim fails.

`search` proposes points, in fast arithmetic that nothing trusts; `recheck` alone accepts them.
Statements must be expanded.
"""

from __future__ import annotations

from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache

from numeric.balls import working_precision
from proofs_check.prover.witness import search
from proofs_check.prover.witness.evidence import Evidence, written
from proofs_check.prover.witness.screen import SCREEN_BITS
from proofs_check.statement import Expr, Op, Statement

__all__ = ["Evidence", "counterexample_near", "find_counterexample", "find_example"]


def find_example(statement: Statement, deep: bool = True) -> Evidence | None:
    """A point that certainly meets the assumptions, so that no proof is vacuous."""
    assumed = statement.assumptions, statement.integers
    return _example(*assumed, False) or (_example(*assumed, True) if deep else None)


@lru_cache(maxsize=256)
def _example(assumptions: tuple[Expr, ...], integers: frozenset[str], deep: bool) -> Evidence | None:
    with working_precision(SCREEN_BITS):
        found = search.first_example(Statement(Expr(Op.AND), assumptions, integers), deep)
    return written(*found) if found else None


def find_counterexample(statement: Statement, deep: bool = False) -> Evidence | None:
    """A point that certainly meets the assumptions, at which the claim is certainly false or undefined."""
    with working_precision(SCREEN_BITS):
        found = search.deep_counterexample(statement) if deep else search.quick_counterexample(statement)
    return written(*found) if found else None


def counterexample_near(statement: Statement, model: Mapping[str, Fraction]) -> Evidence | None:
    """A counterexample at or near a solver's model, which may be approximate or partial."""
    with working_precision(SCREEN_BITS):
        found = search.counterexample_at(statement, model)
    return written(*found) if found else None
