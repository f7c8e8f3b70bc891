"""A claim with its assumptions and definitions, read as one statement."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache

from proofs_check.reading.errors import ReadError
from proofs_check.reading.formulas import Notation, is_latex
from proofs_check.reading.meaning import conjunction, expression
from proofs_check.reading.operators import is_condition
from proofs_check.reading.premises import Let, Premises
from proofs_check.reading.scope import Scope
from proofs_check.statement import Expr, Statement, links

# What is left of "\frac", "\beta", "\theta", "\rho" and "\neq" in a Python string that is not raw.
_ESCAPED = re.compile(r"[\a\b\f\v]|\t(heta|au|imes|ext|ilde|frac)|\r(ho|ight)|\n(eq|u)\b")


def read_statement(claim: object, assume: object = (), let: object = ()) -> Statement:
    """Each of the three is a text or a SymPy relation; `assume` and `let` may be lists of them."""
    scope, expr = _read(claim, _listed(assume), _listed(let))
    if not is_condition(expr):
        raise ReadError(f"`{claim}` is not a statement: it needs one of = != < <= > >=")
    return scope.statement(expr)


def read_expression(text: str, assume: object = ()) -> Expr:
    """A value or a relation. `assume` may declare its functions."""
    scope, expr = _read(text, _listed(assume), [])
    return scope.statement(expr).claim


def _listed(items: object) -> list[object]:
    if items is None:
        return []
    return list(items) if isinstance(items, Iterable) and not isinstance(items, str) else [items]


@contextmanager
def _quoting(text: str) -> Iterator[None]:
    try:
        if escape := _ESCAPED.search(text):
            raise ReadError('a backslash was taken as an escape: in Python, write r"..."', escape.start())
        yield
    except ReadError as error:
        raise error.within(text) from None


def _read(claim: object, assume: list[object], let: list[object]) -> tuple[Scope, Expr]:
    scope, letters = Scope(), frozenset[str]()
    if not all(isinstance(item, str) for item in (claim, *assume, *let)):
        from proofs_check.reading.from_sympy import take_sympy

        claim = take_sympy(scope, claim, assume, let)
    parts = []
    if isinstance(claim, str):
        with _quoting(claim):
            parts = Notation().parse(claim)
        scope.notice(parts)
        if is_latex(claim):
            listed = (re.findall(r"\b[A-Za-z]\b", text) for text in assume if isinstance(text, str))
            letters = frozenset(scope.variables.union(*listed))
    _read_premises(
        scope, letters, *([item for item in each if isinstance(item, str)] for each in (assume, let))
    )
    if isinstance(claim, str):
        with _quoting(claim):
            exprs = [expression(scope, part) for part in parts]
            if exprs[1:] and not all(map(is_condition, exprs)):
                raise ReadError("a comma separates whole relations only")
        claim = conjunction([link for expr in exprs for link in links(expr)])
    assert isinstance(claim, Expr)
    scope.refuse_run_together(scope.reached(claim, *scope.assumptions))
    return scope, claim


# A paper's claims share their premises. Only the parse is kept: a meaning depends on what else is declared.
@lru_cache(maxsize=1024)
def _premises(text: str, letters: frozenset[str]) -> Premises:
    return Premises.parse(Notation(letters=letters), text)


@lru_cache(maxsize=1024)
def _lets(text: str) -> list[Let]:
    return Let.parse(Notation(), text)


def _read_premises(scope: Scope, letters: frozenset[str], assume: list[str], let: list[str]) -> None:
    """Declare every name first, so that the order of the premises does not matter."""
    premises, lets = [], []
    for text in assume:
        with _quoting(text):
            premises.append((text, _premises(text, letters)))
            premises[-1][1].declare(scope)
    for text in let:
        with _quoting(text):
            for each in _lets(text):
                each.declare(scope)
                lets.append((text, each))
    for text, each in lets:
        with _quoting(text):
            if each.defined in scope.definitions:
                raise ReadError(f"`{each.defined}` is defined twice")
            scope.definitions[each.defined] = each.definition(scope)
    for text, premise in premises:
        with _quoting(text):
            premise.assume(scope)
