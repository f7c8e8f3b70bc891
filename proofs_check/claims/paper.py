"""A paper and its claims: steps for the prover, checks at test points, and wholes made of parts."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from random import Random
from typing import Any, Generic, TypeVar

from proofs_check.claims.conditions import Conditions
from proofs_check.claims.scope import Definitions, Scope
from proofs_check.results import Verdict

Values = Mapping[str, int | str | Fraction]


@dataclass
class Case:
    """One test point. A subclass adds the solved models as cached properties, which its checks share.

    Its `__post_init__` raises a ValueError for parameters outside the model.
    """

    point: Mapping[str, Fraction]
    digits: int  # what to ask of the solvers
    random: Random = field(default_factory=Random)  # seeded anew for each check

    def __post_init__(self) -> None:
        """Without this, a subclass's own would run only if that too were marked as a dataclass."""


@dataclass(frozen=True)
class Erratum:
    """What is wrong with a statement as printed. Its claim `ID.corrected` is the mended statement."""

    text: str
    minor: bool = False  # a misprint or a loose phrase, which changes no result
    transcription: bool = False  # the fault may lie in our copy of the draft


@dataclass(frozen=True, kw_only=True)
class Claim:
    id: str
    title: str
    statement: str
    erratum: Erratum | None = None


@dataclass(frozen=True, kw_only=True)
class Step(Claim):
    assume: tuple[str, ...]
    let: Definitions


@dataclass(frozen=True, kw_only=True)
class Check(Claim):
    conditions: Callable[[Any], Conditions]
    where: Callable[[Any], bool] | None
    at: tuple[Values, ...]
    witness: Values | None
    steps: tuple[str, ...]
    rule: str
    unproved: str


@dataclass(frozen=True, kw_only=True)
class Whole(Claim):
    parts: tuple[str, ...]


C = TypeVar("C", bound=Case)
Body = Callable[[C], Conditions]


class Paper(Generic[C]):
    """A numbered set of claims, in the order in which they are added.

    `assume` lists the standing assumptions, and a step takes those that touch its names. `let` maps a
    name, or a head such as "u(p)", to a formula, or to a function that returns a SymPy expression, which
    is how a printed formula meets a derived one. `sample(random, index)` draws the values of all
    `parameters` for one test point, and should cycle through the regimes as the index grows.
    """

    def __init__(
        self,
        id: str,
        citation: str,
        *,
        assume: Sequence[str] = (),
        let: Definitions | None = None,
        parameters: Sequence[str] = (),
        sample: Callable[[Random, int], Values] = lambda random, index: {},
        case: type[C] = Case,  # type: ignore[assignment]
    ) -> None:
        if "." in id:
            raise ValueError(f"a paper's id is one word, with no dot, not {id!r}")
        self.id = id.lower()
        self.citation = citation
        self.scope = Scope(_listed(assume), let or {})
        self.parameters = tuple(parameters)
        self.sample = sample
        self.case = case
        self.claims: dict[str, Claim] = {}

    def step(
        self,
        id: str,
        title: str,
        formula: str,
        *,
        assume: str | Sequence[str] = (),
        let: Definitions | None = None,
        erratum: Erratum | None = None,
    ) -> None:
        """A formula for the prover, on record as proved, or as refuted if it has an erratum."""
        self._add(
            Step(
                id=self._full(id),
                title=title,
                statement=formula,
                erratum=erratum,
                assume=_listed(assume),
                let=let or {},
            )
        )

    def check(
        self,
        id: str,
        title: str,
        statement: str,
        *,
        where: Callable[[C], bool] | None = None,
        at: Sequence[Values] = (),
        steps: Sequence[str] = (),
        rule: str = "",
        unproved: str = "",
        erratum: Erratum | None = None,
        witness: Values | None = None,
    ) -> Callable[[Body[C]], Body[C]]:
        """Decorates a generator of conditions that must hold at each test point that meets `where`.

        `statement` is prose, with formulas between backticks. `at` pins the points, as a figure does.
        `steps` names the claims that support it. With a `rule`, the textbook argument by which all of it
        follows from them, it is proved once they are; otherwise `unproved` says which part is only tested.
        With an erratum it must fail at the parameters `witness`, and any `steps` must be proved: with the
        `rule`, they show that the failure is a counterexample.
        """
        if rule and not steps:
            raise ValueError(f"{self._full(id)} has a rule but no steps to apply it to")

        def add(conditions: Body[C]) -> Body[C]:
            self._add(
                Check(
                    id=self._full(id),
                    title=title,
                    statement=statement,
                    erratum=erratum,
                    conditions=conditions,
                    where=where,
                    at=tuple(at),
                    witness=witness,
                    steps=tuple(map(self._full, steps)),
                    rule=rule,
                    unproved=unproved,
                )
            )
            return conditions

        return add

    def whole(
        self, id: str, title: str, statement: str, parts: Sequence[str], erratum: Erratum | None = None
    ) -> None:
        """A result that says exactly what its `parts` say together, and so has their weakest verdict."""
        if not parts:
            raise ValueError(f"{self._full(id)} has no parts")
        full = tuple(map(self._full, parts))
        self._add(Whole(id=self._full(id), title=title, statement=statement, erratum=erratum, parts=full))

    def on_record(self, id: str) -> Verdict:
        """The verdict that the claim should get."""
        claim = self.claims[id]
        if claim.erratum:
            return Verdict.REFUTED
        if isinstance(claim, Whole):
            return weakest([self.on_record(part) for part in claim.parts])
        return Verdict.CHECKED if isinstance(claim, Check) and not claim.rule else Verdict.PROVED

    def _full(self, id: str) -> str:
        return f"{self.id}.{id.lower()}"

    def _add(self, claim: Claim) -> None:
        if self.claims.setdefault(claim.id, claim) is not claim:
            raise ValueError(f"two claims have the id {claim.id}")


def weakest(verdicts: Sequence[Verdict]) -> Verdict:
    return min(verdicts, key=[Verdict.REFUTED, Verdict.UNDECIDED, Verdict.CHECKED, Verdict.PROVED].index)


def _listed(formulas: str | Sequence[str]) -> tuple[str, ...]:
    return (formulas,) if isinstance(formulas, str) else tuple(formulas)
