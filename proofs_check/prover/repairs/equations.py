"""The edits that seem to mend a false equation."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from random import Random

from flint import arb

from numeric.balls import ball
from proofs_check.prover.enclosure import Evaluator, Undefined, Value, gap, is_known
from proofs_check.prover.repairs.edits import Edit, Path, listed_edits, part_at, rearrangements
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
_SCALES = (1, 30, 1000)  # a slip beside exp(-900*r) shows only where r is small
_VISIBLE = 1e-20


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
        return (difference := self._value(gap(equation))) is not None and difference.contains(0)

    def shows(self, equation: Expr) -> bool:
        """Whether the equation fails here by enough for a fit."""
        difference, side = self._value(gap(equation)), self._value(equation.args[0])
        return difference is None or side is None or abs(difference) > abs(side) * _VISIBLE

    def _value(self, expanded: Expr) -> arb | None:
        try:
            value = self.evaluator.value(self.sample(expanded).expr)
        except (Undefined, KeyError):  # an edit may bring in a function or a name that has no value here
            return None
        return ball(value) if is_known(value) else None


def probes(problem: Problem, scale: int, exact: bool) -> list[Probe]:
    """Two of them, at which the claim is defined; fewer if the domain is too tight."""
    rng, found = Random(2), list[Probe]()

    def unremarkable(span: Span, _: Values) -> arb:
        top, bottom = rng.sample(_PRIMES, 2)
        count = arb(rng.randint(2, 4) + 3 * len(found))
        return span.at_odds(count if span.integer else arb(top) / bottom / scale)

    for _ in range(30):
        if len(found) < 2 and (values := problem.domain.sample(unremarkable)) is not None:
            if problem.functions is None:
                found.append(Probe(values, (), exact))
            elif (fit := problem.functions.fitted(values, 15)) is not None:
                found.append(Probe(values | fit[1], fit[0], exact))
    return found


def equation_edits(
    statement: Statement, path: Path, problem: Problem, widely: bool, sources: Sequence[Expr] = ()
) -> Iterator[Edit]:
    """The edits after which the equation at `path` holds at two points, cheapest first.

    `widely` also admits edits to the definitions, and new parts that join two names.
    `sources` are expanded expressions whose parts the equation may have lost.
    """
    link, expanded = part_at(statement.claim, path), part_at(problem.statement.claim, path)
    bare = replace(statement, assumptions=())
    unclosed = part_at(bare.expanded().claim, path)
    exact = any(part.op in BINDERS for each in (*problem.links, unclosed.args[1]) for part in each.walk())
    pairs = (points for scale in _SCALES if len(points := probes(problem, scale, exact)) == 2)
    if not (points := next((each for each in pairs if all(point.shows(expanded) for point in each)), [])):
        return
    names = sorted(link.free | expanded.free | {d.name for d in statement.definitions if not d.parameters})
    meanings = {name: replace(bare, claim=variable(name)).expanded().claim for name in names}
    known = {
        name: [point.sample(meaning).value() for point in points]
        for name, meaning in meanings.items()
        if meaning.free <= points[0].values.keys() and (name in link.free or not _holds_call(meaning))
    }
    samples = [point.sample(expanded) for point in points]
    forms = [[point.sample(source) for point in points] for source in sources if not _holds_call(source)]
    fitted = list(fitted_edits(link, path, samples, known, False, forms))
    plain = [edit for edit in fitted if edit.cost <= PLAIN_FIT]
    yield from sorted(plain, key=_cost)

    listed = [
        edit for edit in listed_edits(link, path, list(known)) if _is_out_of_reach(statement.claim, edit)
    ]
    for index, definition in enumerate(statement.definitions) if widely else ():
        inside = sorted(definition.body.free | expanded.free)
        listed += [replace(edit, definition=index) for edit in listed_edits(definition.body, (), inside)]
    listed += rearrangements(link.args[1], (*path, 1))
    fitted = list(fitted_edits(link, path, samples, known, True, forms)) if widely else fitted
    pending = [edit for edit in fitted if edit not in plain]
    tried = islice(sorted(listed, key=_cost), min(MAX_LISTED, max(8, EDIT_WORK // problem.cost)))
    closed = dict(zip(unclosed.args, expanded.args, strict=True))  # a side that stays keeps its closed form
    for edit in sorted([*pending, *tried], key=_cost):
        mended = part_at(edit.applied(bare).expanded().claim, path).map(lambda side: closed.get(side, side))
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
