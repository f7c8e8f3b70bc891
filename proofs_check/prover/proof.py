"""A proof as a reader sees it, and the step budget that ends the search for one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from proofs_check.notation import plain
from proofs_check.statement import Expr, Op

_LONGEST_FORMULA = 240
_LONGEST_SUM = 10


@dataclass(frozen=True, slots=True)
class Proof:
    """One line of an argument, and the proofs that it rests on.

    Most proofs that a search finds are never shown, so formulas are printed only on demand.
    """

    method: str
    text: str  # with a {} for each formula shown; empty if the premises say it all
    shown: tuple[Expr | Callable[[], Expr | str], ...] = ()
    premises: tuple[Proof, ...] = ()
    trusts: tuple[str, ...] = ()
    details: Callable[[], Iterable[Proof]] = (
        tuple  # further premises, costly to write out, that trust nothing new
    )

    @property
    def argument(self) -> tuple[str, ...]:
        """The lines, each premise indented under what it supports, and none twice in a branch."""
        return tuple(self._lines(0, set()))

    @property
    def trusted(self) -> tuple[str, ...]:
        inherited = (name for premise in self.premises for name in premise.trusted)
        return tuple(dict.fromkeys((*self.trusts, *inherited)))

    def _lines(self, depth: int, said: set[str]) -> Iterator[str]:
        try:
            line = self.text.format(*map(_printed, self.shown)) if self.shown else self.text
            premises = (*self.premises, *self.details())
        except OutOfSteps:
            line, premises = f"({self.method or 'a step'}, too large to write out)", self.premises
        if line and line in said and not self.premises:
            return
        if line:
            said.add(line)
            yield "  " * depth + line
        below = set(said) if line else said
        for premise in premises:
            yield from premise._lines(depth + bool(line), below)


def _printed(shown: Expr | Callable[[], Expr | str]) -> str:
    value = shown if isinstance(shown, Expr) else shown()
    return value if isinstance(value, str) else abridged(value)


def abridged(expr: Expr) -> str:
    """The formula in plain notation; if that is very long, with each long sum given by its length."""
    text = plain(expr)
    if len(text) > _LONGEST_FORMULA:
        sums = [(plain(p), len(p.args)) for p in expr.walk() if p.op is Op.ADD and len(p.args) > _LONGEST_SUM]
        for written, count in sorted(sums, key=lambda found: -len(found[0])):
            text = text.replace(written, f"[{count} terms]")
    half = _LONGEST_FORMULA // 2
    return text if len(text) <= _LONGEST_FORMULA else f"{text[:half]} ... {text[-half:]}"


class OutOfSteps(Exception):
    """A search has used up its budget."""


class Budget:
    """Steps left, of about 0.1 ms each. Counting steps, not seconds, makes verdicts repeat."""

    def __init__(self, steps: float) -> None:
        self.left = steps

    def spend(self, steps: float = 1) -> None:
        self.left -= steps
        if self.left < 0:
            raise OutOfSteps

    @contextmanager
    def at_most(self, steps: float) -> Iterator[None]:
        """Leave the block when it has spent so many steps, or meets work too large to start."""
        reserve = max(self.left - steps, 0)
        self.left -= reserve
        try:
            yield
        except OutOfSteps:
            pass
        finally:
            self.left = max(self.left, 0) + reserve if reserve else self.left
        self.spend(0)
