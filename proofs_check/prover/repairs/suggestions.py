"""The hint for a refuted statement."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice
from random import Random

from numeric.balls import working_precision
from proofs_check.notation import plain
from proofs_check.prover.enclosure import gap
from proofs_check.prover.repairs.assumptions import separating
from proofs_check.prover.repairs.edits import (
    NAME,
    NUMBER,
    REVERSED,
    WEAK,
    Edit,
    Path,
    is_circular,
    listed_edits,
    part_at,
)
from proofs_check.prover.repairs.equations import Probe, equation_edits
from proofs_check.prover.repairs.fitting import fitted_edits
from proofs_check.prover.witness import Evidence
from proofs_check.prover.witness.functions import flat
from proofs_check.prover.witness.problem import Outlook, Problem, assuming
from proofs_check.prover.witness.screen import SCREEN_BITS, TooCostly, Values, plausible, program
from proofs_check.prover.witness.search import mixture, quick_counterexample, samples
from proofs_check.prover.witness.valleys import magnitude
from proofs_check.statement import PIECEWISE, Expr, Op, Statement, node, variable

SEARCHES, PROOFS = 10, 4  # how many candidates are searched for a counterexample, and then go to the prover
SURVEY_POINTS, SURVEY_WORK = 16, 8_000
EDIT_WORK = 4_000
MAX_SPARE = 0.3  # an inequality that is never closer than this is not what the author meant

Proposal = tuple[Statement, Callable[[], str]]


def suggest(
    statement: Statement, evidence: Evidence | None, provable: Callable[[Statement], bool]
) -> str | None:
    """A change that makes a refuted statement provable, in words."""
    with working_precision(SCREEN_BITS):
        for mended, describe in islice(_Failure(statement, evidence).proposals(), PROOFS):
            if provable(mended):
                return describe()
    return None


class _Failure:
    """Where a refuted statement holds and where it fails, and the changes which that suggests."""

    def __init__(self, statement: Statement, evidence: Evidence | None) -> None:
        self._statement, self._evidence = statement, evidence
        self._path = _link_paths(statement)[evidence.link if evidence else 0]
        self._link = part_at(statement.claim, self._path)
        self._problem = Problem(statement.expanded())

    def proposals(self) -> Iterator[Proposal]:
        """Likeliest first."""
        undefined = self._evidence is not None and self._evidence.undefined
        if self._link.op is not Op.EQ:
            yield from _unrefuted(self._edited(self._relation_edits()))
            yield from _unrefuted(self._restrictions())
            yield from _unrefuted(self._edited(self._tightest_edits()))
            return
        edits = self._edited(equation_edits(self._statement, self._path, self._problem, widely=True))
        if undefined or any(part.op in PIECEWISE for part in self._link.walk()):
            yield from _unrefuted(self._restrictions())
            yield from _unrefuted(edits)
        else:
            yield from islice(edits, PROOFS // 2)
            yield from _unrefuted(self._restrictions())

    def _edited(self, edits: Iterable[Edit]) -> Iterator[Proposal]:
        for edit in edits:
            is_copy = len(edit.path) <= len(self._path) + 1 and edit.new in self._link.args  # `x = x`
            if not (is_copy or is_circular(self._link, edit.path[len(self._path) :], edit.new)):
                yield edit.applied(self._statement), partial(edit.described, self._statement)

    @cached_property
    def _ordinary(self) -> list[tuple[Outlook, Values]]:
        """Points in general position."""
        return self._survey(0, 0, 1, 0)

    @cached_property
    def _failures(self) -> list[tuple[Outlook, Values]]:
        points = self._ordinary + self._survey(1, 2, 0, 1)
        if self._evidence and self._problem.functions is None:
            numbers = self._evidence.numbers
            if all(link.free <= numbers.keys() for link in self._problem.links):
                points.append((self._problem.outlook(numbers), numbers))
        return [point for point in points if point[0] not in (Outlook.HOLDS, Outlook.TOO_CLOSE)]

    def _survey(self, *shares: int) -> list[tuple[Outlook, Values]]:
        leads = samples(self._problem, mixture(Random(3), *shares), SURVEY_POINTS, SURVEY_WORK)
        return [(self._problem.outlook(values), values) for _, values in leads if values is not None]

    def _relation_edits(self) -> Iterator[Edit]:
        op, ops = self._link.op, list[Op | None]()
        outlooks = {outlook for outlook, _ in self._ordinary}
        if outlooks == {Outlook.TIED}:
            ops = [Op.EQ]
        elif Outlook.HOLDS not in outlooks and op in REVERSED:
            ops = [REVERSED[op], WEAK.get(REVERSED[op])]
        elif self._evidence is None or self._evidence.tied:
            ops = [WEAK.get(op)]
        return (Edit(0, self._path, node(new, *self._link.args)) for new in ops if new)

    def _restrictions(self) -> Iterator[Proposal]:
        good = [values for outlook, values in self._ordinary if outlook in (Outlook.HOLDS, Outlook.TOO_CLOSE)]
        bad = [values for _, values in self._failures]
        statement, expanded = self._statement, self._problem.statement
        if self._evidence and self._evidence.undefined:
            counts = (
                arg
                for part in expanded.claim.walk()
                if part.op in (Op.SUM, Op.PRODUCT)
                for arg in part.args[2:]
            )
            if names := sorted(node(Op.AND, *counts).free & expanded.claim.free - statement.integers):
                declared = ", ".join(f"{plain(variable(name))} integer" for name in names)
                yield (
                    replace(statement, integers=statement.integers.union(names)),
                    lambda: f"assume {declared}",
                )
        functions = self._problem.functions
        searched = (
            Statement(node(Op.AND, *self._problem.links), (), statement.integers) if functions else expanded
        )
        for relation in separating(searched, good, bad) if good and bad else ():
            written = functions.restored(relation) if functions else relation
            if written and set(written.args) != set(self._link.args):  # not the claim itself
                yield assuming(statement, written), partial(_assume, written)

    def _best_constants(self, points: Sequence[Values]) -> Iterator[Edit]:
        """Changes of a number that make the sides equal in the middle of the domain, or at a failure."""
        link = part_at(self._problem.statement.claim, self._path)
        equal = self._problem.domain.sample(lambda span, _: span.at(0))
        for values in filter(None, (equal, *points[:3])):
            twice = [Probe(values, (), exact=False).sample(link)] * 2
            fitted = fitted_edits(self._link, self._path, twice, {}, pairs=False)
            yield from (
                e for e in fitted if not part_at(self._statement.claim, e.path).free and e.cost <= NAME + 0.5
            )

    def _tightest_edits(self) -> list[Edit]:
        """Changes of a sign or a number after which an inequality seems to hold, tightest first."""
        if self._problem.functions is not None or self._link.op is Op.NE:
            return []
        points = [values for _, values in (*reversed(self._failures), *self._ordinary)]
        edits = [edit for edit in listed_edits(self._link, self._path, ()) if edit.cost < NUMBER + 1]
        edits = [*self._best_constants(points), *edits]
        bare, ranked = replace(self._statement, assumptions=()), []
        for edit in edits[: EDIT_WORK // self._problem.cost]:
            difference = flat(gap(part_at(edit.applied(bare).expanded().claim, self._path)))
            evaluate = program(difference)
            try:
                if all(plausible(self._link.op, evaluate(values)[0]) for values in points):
                    relative = program(difference / magnitude(difference))
                    spare = [min(1, abs(float(relative(values)[0]))) for values in points]
                    ranked += [(sum(spare), edit)] if min(spare, default=1) < MAX_SPARE else []
            except TooCostly:
                continue
        return [edit for _, edit in sorted(ranked, key=lambda pair: pair[0])]


def _assume(relation: Expr) -> str:
    return f"assume {plain(relation)}"


def _unrefuted(proposals: Iterable[Proposal]) -> Iterator[Proposal]:
    for proposal in islice(proposals, SEARCHES):
        if quick_counterexample(proposal[0].expanded()) is None:
            yield proposal


def _link_paths(statement: Statement, path: Path = ()) -> list[Path]:
    part = part_at(statement.claim, path)
    if part.op is not Op.AND:
        return [path]
    return [found for index in range(len(part.args)) for found in _link_paths(statement, (*path, index))]
