"""The searches. They are seeded and count steps, so that they end the same way every time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import cycle, islice
from random import Random

from flint import arb

from numeric.balls import ball
from proofs_check.prover.witness.choices import Choice, Chooser, Span, at
from proofs_check.prover.witness.descent import Coordinates, project
from proofs_check.prover.witness.numerals import midpoint
from proofs_check.prover.witness.problem import Outlook, Problem, assuming
from proofs_check.prover.witness.recheck import Finding
from proofs_check.prover.witness.screen import Values
from proofs_check.prover.witness.valleys import Valley
from proofs_check.statement import ONE, ZERO, Definition, Op, Statement, links, node, variable

SAMPLES = 480
# Budgets, in operations of the screen, of which a few million run in a second.
QUICK_WORK = 4_000
SAMPLING_WORK = 60_000
CUT_WORK = 8_000
DESCENT_WORK = 30_000

Lead = tuple[Problem, Values | None]


def first_example(statement: Statement, deep: bool) -> tuple[Statement, Finding] | None:
    rng = Random(0)
    if deep:
        leads = _deep_examples(statement, rng)
    else:
        leads = samples(Problem(statement), mixture(rng, 3, 1, 1, 0), 20, QUICK_WORK)
    feasible = ((source, values) for source, values in leads if values is not None)
    for source, values in islice(feasible, 12 if deep else 3):
        for finding in source.findings(values):
            return source.statement, finding
    return None


def quick_counterexample(statement: Statement) -> tuple[Statement, Finding] | None:
    problem = Problem(statement)
    count = 5 if all(link.op is Op.EQ for link in problem.links) else 12
    leads = samples(problem, mixture(Random(0), 3, 1, 0, 1), count, QUICK_WORK)
    return _first_failure(leads, {Outlook.FAILS: 3, Outlook.UNDEFINED: 1, Outlook.TIED: 1})


def deep_counterexample(statement: Statement) -> tuple[Statement, Finding] | None:
    rng = Random(1)
    problems = list(_variants(Problem(statement), 4))
    for leads in _stages(problems, rng):
        rechecks = {Outlook.FAILS: 6, Outlook.UNDEFINED: 3, Outlook.TIED: 3, Outlook.TOO_CLOSE: 1}
        if found := _first_failure(leads, rechecks):
            return found
    return None


def counterexample_at(
    statement: Statement, model: Mapping[str, Fraction]
) -> tuple[Statement, Finding] | None:
    rechecks = dict.fromkeys((Outlook.FAILS, Outlook.UNDEFINED, Outlook.TIED), 2)
    return _first_failure(_near(statement, model), rechecks)


def _near(statement: Statement, model: Mapping[str, Fraction]) -> Iterator[Lead]:
    simple = Chooser(Random(0)).simple

    def from_model(span: Span, earlier: Values) -> arb:
        return ball(model[span.name]) if span.name in model else simple(span, earlier)

    return ((problem, problem.domain.sample(from_model)) for problem in _variants(Problem(statement), 4))


def _first_failure(
    leads: Iterable[Lead], rechecks: Mapping[Outlook, int]
) -> tuple[Statement, Finding] | None:
    """Recheck the leads that look like failures, up to so many of each kind."""
    left = Counter(rechecks)
    for problem, values in leads:
        if values is not None and left[outlook := problem.outlook(values)]:
            left[outlook] -= 1
            for finding in problem.findings(values):
                if finding.link is not None:
                    return problem.statement, finding
    return None


def _stages(problems: Sequence[Problem], rng: Random) -> Iterator[Iterable[Lead]]:
    from proofs_check.prover.witness.cuts import cuts  # it asks Facts, which samples with this package

    # Extreme points come apart, since their overflows would use up the rechecks.
    main, share = problems[0], 2 * len(problems)
    for choices in (mixture(rng, 1, 3, 1, 0), mixture(rng, 0, 0, 1, 3)):
        for problem in problems:
            yield samples(problem, choices, SAMPLES // share, SAMPLING_WORK // share)
    for cut in cuts(main.statement):
        narrowed = assuming(main.statement, *links(cut))
        yield (lead for problem in _variants(Problem(narrowed), 3) for lead in _explore(problem, rng))
    for problem in problems[:2]:
        starts = _feasible_coordinates(problem, rng)
        yield ((problem, problem.domain.sample(at(start))) for start in starts)
        steps = min(80 * len(problem.domain.slots), DESCENT_WORK // problem.cost)
        for link in problem.links if steps >= 20 else ():
            for relative in (True, False) if link.op is not Op.EQ else ():
                bottoms = Valley(problem.domain, link, relative).bottoms(starts, rng, 3, steps)
                yield ((problem, bottom) for bottom in bottoms)


def _variants(problem: Problem, count: int) -> Iterator[Problem]:
    """The problem, and other ways to solve its equations."""
    yield problem
    seen = [(problem.domain.solutions, problem.domain.unknowns)]
    for variant in range(1, 2 * count) if problem.domain.settles else ():
        if len(seen) == count:
            return
        other = Problem(problem.statement, variant)
        if (plan := (other.domain.solutions, other.domain.unknowns)) not in seen:
            seen.append(plan)
            yield other


def mixture(rng: Random, simple: int, tied: int, generic: int, extreme: int) -> Iterator[Choice]:
    chooser = Chooser(rng)
    return cycle(
        [chooser.simple] * simple
        + [chooser.tied] * tied
        + [chooser.generic] * generic
        + [chooser.extreme] * extreme
    )


def samples(problem: Problem, choices: Iterator[Choice], count: int, work: int) -> Iterator[Lead]:
    count = min(count, max(2, work // problem.cost)) if problem.domain.slots else 1
    return ((problem, problem.domain.sample(choice)) for choice in islice(choices, count))


def _scattered(problem: Problem, rng: Random, spread: float) -> Coordinates:
    return {slot.name: rng.gauss(0, spread) for slot in problem.domain.slots}


def _projections(problem: Problem, rng: Random, count: int, work: int) -> Iterator[Coordinates]:
    steps = min(40, work // (problem.domain.evaluation_cost * (len(problem.domain.slots) + 1)))
    for attempt in range(count if steps > 2 else 0):
        if (end := project(problem.domain, _scattered(problem, rng, 1 + attempt % 3), steps)) is not None:
            yield end


def _explore(problem: Problem, rng: Random) -> Iterator[Lead]:
    """A few points of a domain that may be thin or empty."""
    empty = True
    for _, values in samples(problem, mixture(rng, 2, 2, 1, 1), 12, CUT_WORK):
        empty = empty and values is None
        yield problem, values
    for end in _projections(problem, rng, 2, CUT_WORK) if empty else ():
        yield problem, problem.domain.sample(at(end))


def _deep_examples(statement: Statement, rng: Random) -> Iterator[Lead]:
    for simpler in _with_constant_functions(statement):
        yield from _explore(Problem(simpler), rng)
    yield from _thoroughly(statement, rng)
    for link in statement.assumptions:  # the domain may have no interior
        if link.op in (Op.LE, Op.GE):
            yield from _explore(Problem(assuming(statement, node(Op.EQ, *link.args))), rng)
    if integers := sorted(statement.integers & node(Op.AND, *statement.assumptions).free):
        relaxed = _thoroughly(replace(statement, integers=frozenset()), rng)
        for values in islice((values for _, values in relaxed if values is not None), 40):
            rounded = (node(Op.EQ, variable(name), round(midpoint(values[name]) or 0)) for name in integers)
            yield from _explore(Problem(assuming(statement, *rounded)), rng)
    from proofs_check.prover.rules import smt  # the last resort, as it loads z3

    yield from _near(statement, smt.model(statement.assumptions, statement.integers) or {})


def _with_constant_functions(statement: Statement) -> Iterator[Statement]:
    """With 1 or 0 for every abstract function, their integrals and series have closed forms."""
    from proofs_check.prover.attempt import Attempt  # it proves with this package

    calls = [part for link in statement.assumptions for part in link.walk() if part.op is Op.CALL]
    parameters = {call.function.name: tuple(f"z_{i}" for i in range(len(call.args))) for call in calls}
    for level in (ONE, ZERO) if calls else ():
        constants = tuple(Definition(name, names, level) for name, names in parameters.items())
        yield Attempt(replace(statement, definitions=constants).expanded()).statement


def _thoroughly(statement: Statement, rng: Random) -> Iterator[Lead]:
    for problem in _variants(Problem(statement), 6):
        yield from samples(problem, mixture(rng, 1, 1, 2, 1), 150, SAMPLING_WORK)
        for end in _projections(problem, rng, 8, SAMPLING_WORK):
            yield problem, problem.domain.sample(at(end))


def _feasible_coordinates(problem: Problem, rng: Random) -> list[Coordinates]:
    """Points spread over the domain; over a tight one, by projecting onto it and walking about."""
    domain, count = problem.domain, min(80, DESCENT_WORK // problem.cost)
    scattered = (_scattered(problem, rng, 1 + attempt % 3) for attempt in range(count))
    found = [start for start in scattered if domain.sample(at(start)) is not None]
    if len(found) < count // 8:
        found += _projections(problem, rng, 8, SAMPLING_WORK)
        for _ in range(count if found else 0):
            stride = 10 ** rng.uniform(-3, 0.3)
            moved = {name: x + rng.gauss(0, stride) for name, x in rng.choice(found).items()}
            found += [moved] if domain.sample(at(moved)) is not None else []
    return found
