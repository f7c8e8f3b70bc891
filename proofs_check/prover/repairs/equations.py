"""The edits that seem to mend a false equation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from random import Random

from flint import arb

from numeric.balls import ball
from proofs_check.prover.enclosure import Evaluator, Undefined, Value, gap, is_known
from proofs_check.prover.repairs.edits import Edit, Path, listed_edits, part_at
from proofs_check.prover.repairs.fitting import Sample, fitted_edits
from proofs_check.prover.witness.choices import Span
from proofs_check.prover.witness.functions import with_functions
from proofs_check.prover.witness.numerals import evident_fraction
from proofs_check.prover.witness.problem import Problem
from proofs_check.prover.witness.screen import Values
from proofs_check.statement import BINDERS, Definition, Expr, Op, Statement, variable

EDIT_WORK = 60_000  # operations of the screen that trying the listed edits would take
MAX_LISTED = 400
PLAIN_FIT = 4.1  # a fitted edit that costs more gives way to a cheaper listed one
_PRIMES = (5, 7, 11, 13, 17, 19, 23)


class Probe:
    """A point of the domain at which few things are equal by accident."""

    def __init__(self, values: Values, functions: Sequence[Definition], exact: bool) -> None:
        self.values: dict[str, Value] = dict(values)
        for name, value in values.items():  # balls are faster, but bounds and limits need exact values
            if (exact or value.is_integer()) and (fraction := evident_fraction(value)) is not None:
                self.values[name] = fraction
        self.evaluator = Evaluator(self.values)
        self._functions = functions

    def sample(self, expanded: Expr) -> Sample:
        return Sample(self.evaluator, with_functions(expanded, self._functions))

    def allows(self, equation: Expr) -> bool:
        try:
            difference = self.evaluator.value(self.sample(gap(equation)).expr)
        except (Undefined, KeyError):  # an edit may bring in a function or a name that has no value here
            return False
        return is_known(difference) and ball(difference).contains(0)


def probes(problem: Problem) -> list[Probe]:
    """Two of them, at which the claim is defined; fewer if the domain is too tight."""
    rng, found = Random(2), list[Probe]()
    exact = any(part.op in BINDERS for link in problem.links for part in link.walk())

    def unremarkable(span: Span, _: Values) -> arb:
        top, bottom = rng.sample(_PRIMES, 2)
        return span.at_odds(arb(rng.randint(2, 4) + 3 * len(found)) if span.integer else arb(top) / bottom)

    for _ in range(30):
        if len(found) < 2 and (values := problem.domain.sample(unremarkable)) is not None:
            if problem.functions is None:
                found.append(Probe(values, (), exact))
            elif (fit := problem.functions.fitted(values, 15)) is not None:
                found.append(Probe(values | fit[1], fit[0], exact))
    return found


def equation_edits(statement: Statement, path: Path, problem: Problem, widely: bool) -> Iterator[Edit]:
    """The edits after which the equation at `path` holds at two points, cheapest first.

    `widely` also admits edits to the definitions, and new parts that join two names.
    """
    points = probes(problem)
    if len(points) < 2:
        return
    link, expanded = part_at(statement.claim, path), part_at(problem.statement.claim, path)
    if all(point.allows(expanded) for point in points):
        return
    names = sorted(link.free | expanded.free | {d.name for d in statement.definitions if not d.parameters})
    meanings = {
        name: replace(statement, claim=variable(name), assumptions=()).expanded().claim for name in names
    }
    known = {
        name: [point.sample(meaning).value() for point in points]
        for name, meaning in meanings.items()
        if meaning.free <= points[0].values.keys() and (name in link.free or not _holds_call(meaning))
    }
    samples = [point.sample(expanded) for point in points]
    plain = [edit for edit in fitted_edits(link, path, samples, known, pairs=False) if edit.cost <= PLAIN_FIT]
    yield from sorted(plain, key=_cost)

    listed = [
        edit for edit in listed_edits(link, path, list(known)) if _is_out_of_reach(statement.claim, edit)
    ]
    for index, definition in enumerate(statement.definitions) if widely else ():
        inside = sorted(definition.body.free | expanded.free)
        listed += [replace(edit, definition=index) for edit in listed_edits(definition.body, (), inside)]
    pending = [edit for edit in fitted_edits(link, path, samples, known, pairs=widely) if edit not in plain]
    tried = islice(sorted(listed, key=_cost), min(MAX_LISTED, max(8, EDIT_WORK // problem.cost)))
    bare = replace(statement, assumptions=())
    for edit in sorted([*pending, *tried], key=_cost):
        mended = part_at(edit.applied(bare).expanded().claim, path)
        if all(point.allows(mended) for point in points):
            yield edit


def _cost(edit: Edit) -> float:
    return edit.cost


def _holds_call(expr: Expr) -> bool:
    return any(part.op is Op.CALL for part in expr.walk())


def _is_out_of_reach(claim: Expr, edit: Edit) -> bool:
    """Whether fitting could not have found the edit, since it lies under an operation with no inverse."""
    arithmetic = (Op.AND, Op.EQ, Op.ADD, Op.NEG, Op.MUL, Op.DIV, Op.POW, Op.EXP, Op.LOG, Op.SQRT)
    above = (part_at(claim, edit.path[:depth]) for depth in range(len(edit.path)))
    return edit.new.op in (Op.MAX, Op.MIN) or any(part.op not in arithmetic for part in above)
