"""A statement made ready for searching: it screens points, and turns a promising one into an exact one."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from enum import Enum, auto
from fractions import Fraction
from functools import cached_property
from itertools import chain, combinations, islice

from flint import arb

from numeric.balls import ball
from proofs_check.prover.enclosure import INFINITIES, gap
from proofs_check.prover.witness.domain import Domain
from proofs_check.prover.witness.functions import Functions, flat, with_functions
from proofs_check.prover.witness.isolation import folded
from proofs_check.prover.witness.numerals import (
    LONG_HEIGHT,
    complexity,
    evident_fraction,
    height,
    midpoint,
    recognised,
    simpler,
    simplest,
)
from proofs_check.prover.witness.recheck import Finding, Point, recheck
from proofs_check.prover.witness.screen import Program, TooCostly, Values, holds, program
from proofs_check.statement import Expr, Op, Statement, links, node, number

SHRINKING_WORK = 20_000  # for each variable, in operations of the screen
STRICT = (Op.LT, Op.GT, Op.NE)


class Outlook(Enum):
    """How the claim looks at a point."""

    HOLDS = auto()
    TOO_CLOSE = auto()  # a tie that the claim allows, unless it hides a tiny failure
    TIED = auto()  # a tie that the claim forbids, unless it is only rounding
    UNDEFINED = auto()
    FAILS = auto()


class Problem:
    """Build and use it at a precision of SCREEN_BITS."""

    def __init__(self, statement: Statement, variant: int = 0) -> None:
        self.statement = statement
        self._variant = variant
        whole = node(Op.AND, statement.claim, *statement.assumptions)
        ops = {part.op for part in whole.walk()}
        self.functions = Functions(whole) if Op.CALL in ops else None
        plain: Callable[[Expr], Expr] = (
            self.functions.plain if self.functions else flat if Op.DIFF in ops else _same
        )
        assumptions = [plain(link) for link in statement.assumptions]
        self.links = [_finite(plain(link)) for link in links(statement.claim)]
        # A derivative's formula can be defined where its function is not.
        bodies = differentiated(statement.claim) if Op.DIFF in ops else []
        corners = [1 / kink for body in bodies for part in body.walk() for kink in kinks(part)]
        self._guards = [plain(guard) for guard in (*bodies, *corners) if guard.free <= whole.free]
        names = whole.free.union(*(expr.free for expr in (*assumptions, *self.links, *self._guards)))
        names = names.union(self.functions.names) if self.functions else names
        self.domain = Domain(assumptions, names, statement.integers, variant)

    @cached_property
    def _gaps(self) -> Program:
        return program(*map(gap, self.links), *self._guards)

    @property
    def cost(self) -> int:
        """Of drawing and screening one point, in operations."""
        return self.domain.cost + self._gaps.cost

    def outlook(self, values: Values) -> Outlook:
        try:
            gaps = self._gaps(values)
        except TooCostly:
            return Outlook.HOLDS
        outlook = Outlook.HOLDS
        for link, difference in zip(self.links, gaps, strict=False):
            verdict = holds(link.op, difference)
            if verdict is False:
                return Outlook.FAILS
            if verdict is None and outlook is not Outlook.TIED:
                outlook = Outlook.TIED if link.op in STRICT else Outlook.TOO_CLOSE
        return outlook if all(map(arb.is_finite, gaps)) else Outlook.UNDEFINED

    def findings(self, values: Values) -> Iterator[Finding]:
        """The rechecks of the simplest exact points near `values` that look the same."""
        shrunk = self._shrunk(values)
        # A NaN can be "unknown" at the simpler point, though it was "undefined" at the first.
        doubtful = shrunk is not values and self.outlook(values) is Outlook.UNDEFINED
        for point in chain(self._points(shrunk), self._points(values) if doubtful else ()):
            if (finding := recheck(self.statement, point)) is not None:
                yield finding

    def _shrunk(self, values: Values) -> Values:
        outlook = None
        for slot in self.domain.slots:
            current = simplest(values[slot.name])
            if current is None or complexity(current) <= 2 or slot.name in self.domain.unknowns:
                continue
            outlook, longest = outlook or self.outlook(values), complexity(current)
            if outlook is not Outlook.FAILS:  # a long rounding of an irrational tie would pass for a tie
                longest = min(longest, LONG_HEIGHT // 2)
            for candidate in islice(simpler(current), SHRINKING_WORK // self.cost):
                if complexity(candidate) < longest and (candidate.denominator == 1 or not slot.integer):
                    trial = self.domain.complete({**values, slot.name: ball(candidate)})
                    if trial is not None and self.outlook(trial) is outlook:
                        values = trial
                        break
        return values

    def _points(self, values: Values) -> Iterator[Point]:
        if self.functions is None:
            yield from self._numeric_points(values)
            return
        for digits in (3, 15):
            if (fit := self.functions.fitted(values, digits)) is None:
                return
            definitions, coefficients = fit
            known = {name: value for name, value in {**values, **coefficients}.items() if name[0] != "#"}
            # Rounding may have broken an equation, which the polynomials' own problem then solves again.
            assumptions = tuple(with_functions(link, definitions) for link in self.statement.assumptions)
            concrete = Problem(Statement(node(Op.AND), assumptions, self.statement.integers), self._variant)
            settled = concrete.domain.complete(known)
            for point in concrete._numeric_points(settled) if settled is not None else ():
                yield replace(point, functions=tuple(definitions))

    def _numeric_points(self, values: Values) -> Iterator[Point]:
        """First with closed forms for the irrational solutions of equations, then with enclosures."""
        settles, exact = self.domain.settles, dict[str, Expr]()
        for name, value in values.items():
            if name in settles:
                if (fraction := evident_fraction(value)) is not None:
                    exact[name] = number(fraction)
            elif (fraction := simplest(value)) is None:
                return
            else:
                exact[name] = (height(fraction) > LONG_HEIGHT and recognised(value)) or number(fraction)
        closed = dict(exact)
        for name in sorted(
            settles.keys() - exact.keys(), key=lambda name: (name in self.domain.solutions, name)
        ):
            solution = self.domain.solutions.get(name)
            if form := recognised(values[name]):
                closed[name] = form
            elif solution and solution.free <= closed.keys():
                closed[name] = folded(solution.substitute(closed))
        for known in (closed, exact) if closed != exact else (exact,):
            roots = {name: midpoint(values[name]) or Fraction(0) for name in settles if name not in known}
            yield Point(known, roots, tuple(settles[name] for name in roots))


def assuming(statement: Statement, *relations: Expr) -> Statement:
    return replace(statement, assumptions=(*statement.assumptions, *relations))


def _finite(link: Expr) -> Expr:
    """The link in a form whose sides are numbers."""
    if INFINITIES.keys().isdisjoint(link.args):
        return link
    return node(Op.GT, node(Op.CASES, 1, link, -1, node(Op.AND)), 0)


def _same(expr: Expr) -> Expr:
    return expr


def differentiated(claim: Expr) -> Sequence[Expr]:
    """The functions whose derivatives the claim takes, at the points where it does."""
    bodies = (
        part.args[0].substitute({part.args[1].name: part.args[2]})
        for part in claim.walk()
        if part.op is Op.DIFF
    )
    return [body for body in bodies if body.free <= claim.free]


def kinks(part: Expr) -> list[Expr]:
    """Expressions at whose zeros this one operation changes its formula."""
    if part.op is Op.CASES:
        return [gap(link) for link in links(node(Op.AND, *part.args[1::2]))]
    if part.op in (Op.MAX, Op.MIN):
        return [first - second for first, second in combinations(part.args, 2)]
    return [part.args[0]] if part.op is Op.ABS else []
