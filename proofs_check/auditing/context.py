"""What the manuscript has stated so far, as hypotheses that a step may rest on."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass

from proofs_check.reading.names import indices
from proofs_check.reading.scope import Scope
from proofs_check.statement import Definition, Expr, Op, node, variable

_RECENT = 12  # how many earlier equations are looked at
_MOST_DISPLAYS_AGO = 30
_MOST_TRIED = 5
_MOST_BOUNDS = 12
# One letter with at most a short index. An elasticity, a difference or an f_kk is as often negative.
_USUALLY_POSITIVE = re.compile(
    r"(?!epsilon|eta|Delta\B|d[a-zA-Z](_|$))(?!.*(prime|dot))[A-Za-z]+(_+\w|_\{.*)?"
)


@dataclass(frozen=True)
class Fact:
    relation: Expr
    names: frozenset[str]
    source: str  # its label, or its line
    display: int | None  # which one it stands in; None for a formula in the prose
    section: int
    concluded: bool = False  # it stands after an arrow, so it repeats what came before

    @property
    def solved_for(self) -> str | None:
        left, right = self.relation.args
        solved = self.relation.op is Op.EQ and left.op is Op.VARIABLE and left.name not in right.free
        return left.name if solved else None


class Context:
    def __init__(self) -> None:
        self.labelled: dict[str, list[Fact]] = {}
        self.seen: set[str] = set()  # the names in earlier displays
        self.restated: dict[str, tuple[Definition, Fact]] = {}  # the latest value of each defined name
        self.replaced: dict[str, tuple[Definition, Fact]] = {}  # its value before it was defined anew
        self.valued_in: dict[str, int] = {}  # the section that last gave each name a value
        self.defined_in: dict[str, int] = {}  # the display that defined each name
        self.section = self.displays = 0
        self.negative: set[str] = set()  # letters that the prose calls so
        self._equations: list[Fact] = []
        self._solutions: dict[str, Fact] = {}
        self._laws: set[str] = set()
        self._numbers: dict[str, Fact] = {}
        self._bounds: defaultdict[str, dict[Expr, Fact]] = defaultdict(dict)

    def forget(self) -> None:
        self._equations, self._solutions = [], {}
        self._bounds.clear()
        self.seen.clear()
        self.restated.clear()
        self.replaced.clear()

    def add(self, facts: Iterable[Fact]) -> None:
        for fact in facts:
            if fact.display is None and fact.solved_for and fact.names == {fact.solved_for}:
                self._numbers[fact.solved_for] = fact
                if "t" in indices(fact.solved_for):
                    self._laws.add(fact.solved_for.partition("_")[0])
            elif fact.relation.op is Op.EQ:
                self._equations.append(fact)
                if name := fact.solved_for:
                    self._solutions[name] = fact
                    self.note_law(name)
            elif fact.names:
                self._bounds[min(fact.names)][fact.relation] = fact

    def forget_numbers(self) -> None:
        """A value in the prose, as in "at x = 0", speaks of the next display at most."""
        self._numbers = {}

    def note_law(self, name: str) -> None:
        """The name is given a value. An equation for c_t gives c_0 and c_{t+1} too."""
        self.valued_in[name] = self.section
        if indices(name) & set("ijknst"):
            self._laws.add(name.partition("_")[0])

    def note_replaced(self, old: Definition) -> None:
        """What looks like a new definition may be a slip, after which the author goes on with the old one."""
        relation = node(Op.EQ, variable(old.name), old.body)
        self.replaced[old.name] = old, Fact(relation, relation.free, "an earlier definition", 0, self.section)

    def is_distant(self, name: str) -> bool:
        """Whether it was defined so long ago that a paper may have moved on to another model."""
        is_old = self.displays - self.defined_in.get(name, self.displays) > _MOST_DISPLAYS_AGO
        return is_old and self.valued_in[name] != self.section

    def is_presumed_positive(self, name: str) -> bool:
        return bool(_USUALLY_POSITIVE.fullmatch(name)) and name.partition("_")[0] not in self.negative

    def has_value(self, name: str) -> bool:
        return (
            name in self._solutions
            or name in self._numbers
            or ("_" in name and name.partition("_")[0] in self._laws)
        )

    def solutions(self, scope: Scope, names: Iterable[str]) -> list[Fact]:
        """The latest values found for these names, and for the names in those values."""
        found: dict[str, Fact] = {}
        pending = sorted(names)
        while pending and len(found) < _RECENT:
            name = pending.pop()
            fact = self._numbers.get(name) or self._solutions.get(name)
            if fact and name not in found and name not in scope.definitions:
                found[name] = fact
                pending += sorted(fact.names)
        return list(found.values())

    def bounds(self, names: set[str]) -> list[Fact]:
        """The inequalities that speak of these names alone."""
        facts = (fact for name in sorted(names) for fact in self._bounds.get(name, {}).values())
        return [fact for fact in facts if fact.names <= names][-_MOST_BOUNDS:]

    def grounds(
        self, scope: Scope, names: set[str], cited: Collection[str], before: set[str], *, derived: bool
    ) -> list[list[Fact]]:
        """Small sets of earlier relations from which a step in these names might follow.

        `before` holds the names in the equations before its arrow.
        """
        candidates: list[list[Fact]] = []
        free = names - scope.definitions.keys()
        for facts in self._candidates(scope, names, cited):
            # If the step drops no name, a second equation in the same ones belongs to another case.
            if not cited and before == names and all(_is_within(fact, before) for fact in facts):
                continue
            facts = _without_loose(scope, list(dict.fromkeys(facts)), names)
            covered = free & set[str]().union(*(fact.names for fact in facts))
            if covered and (derived or covered == free) and facts not in candidates:
                candidates.append(facts)
        return candidates[:_MOST_TRIED]

    def _candidates(self, scope: Scope, names: set[str], cited: Iterable[str]) -> Iterator[list[Fact]]:
        yield [fact for label in cited for fact in self.labelled.get(label, ())]
        solutions = self.solutions(scope, names)
        yield [fact for fact in solutions if fact.display is not None]
        yield solutions
        related = [fact for fact in reversed(self._equations[-_RECENT:]) if fact.names & names]
        if related:
            yield related[:1]
            system = (fact for fact in related if fact.display == related[0].display and not fact.concluded)
            yield list(system)[:4]
        yield from ([fact] for fact in sorted(related, key=lambda fact: len(fact.names - names)))


def _is_within(fact: Fact, names: set[str]) -> bool:
    return fact.names <= names and any(side.args for side in fact.relation.args)


def _without_loose(scope: Scope, facts: list[Fact], names: set[str]) -> list[Fact]:
    """An equation that alone brings in a name just fixes that name, and says nothing of the others."""
    counts = Counter(name for fact in facts for name in fact.names - names if name not in scope.definitions)
    kept = [fact for fact in facts if fact.relation.op is not Op.EQ or 1 not in map(counts.get, fact.names)]
    return kept if kept == facts else _without_loose(scope, kept, names)


def sources_of(facts: Iterable[Fact]) -> str:
    return ", ".join(dict.fromkeys(fact.source for fact in facts))
