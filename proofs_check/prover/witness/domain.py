"""A plan for producing points that meet a list of relations.

Equations are solved for a variable each, in closed form or by Newton's method. The other variables are placed
one by one, each between the bounds that those before it leave (Fourier-Motzkin, where the bounds are affine).
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from itertools import islice, product
from random import Random
from typing import NamedTuple

from flint import arb, arb_mat

from proofs_check.prover.enclosure import INFINITIES, gap
from proofs_check.prover.witness.choices import Choice, Span
from proofs_check.prover.witness.isolation import factors, is_affine, isolate, root_and_slope
from proofs_check.prover.witness.numerals import integer_in
from proofs_check.prover.witness.screen import Program, TooCostly, Values, plausible, program
from proofs_check.statement import ONE, ZERO, Expr, Op, node

MAX_DERIVED_BOUNDS = 12
NEWTON_STEPS = 24
_STEP, _CONVERGED, _BLUR = arb((1, -110)), arb((1, -140)), arb((1, -200))
_MINUS_ONE = -ONE


class Bound(NamedTuple):
    """slope * (variable - root) is positive, or also zero if `closed`."""

    root: Expr
    slope: Expr
    closed: bool


class Slot:
    """A variable, and how to find its range from the variables before it."""

    def __init__(self, name: str, integer: bool, bounds: Sequence[Bound]) -> None:
        self.name, self.integer, self._bounds = name, integer, bounds
        self.limits = program(*(expr for bound in bounds for expr in bound[:2]))
        self._fixed = None if any(b.root.free or b.slope.free for b in bounds) else self._compute({})

    def span(self, earlier: Values) -> Span:
        return self._fixed or self._compute(earlier)

    def _compute(self, earlier: Values) -> Span:
        span, limits = Span(self.name, self.integer), self.limits(earlier)
        for bound, root, slope in zip(self._bounds, limits[::2], limits[1::2], strict=True):
            if not root.is_finite():
                continue
            closed, rising = bound.closed, slope > 0
            if self.integer:
                root, closed = (
                    _first_integer(root, closed) if rising else -_first_integer(-root, closed),
                    True,
                )
            if rising and (span.low is None or root > span.low):
                span.low, span.low_closed = root, closed
            elif not rising and (span.high is None or root < span.high):
                span.high, span.high_closed = root, closed
        return span


def _first_integer(low: arb, closed: bool) -> arb:
    tie = integer_in(low)
    return low.mid().ceil() if tie is None else arb(tie if closed else tie + 1)


class Domain:
    """Different `variant`s solve the equations for different variables, and so reach different branches."""

    def __init__(
        self, relations: Sequence[Expr], names: Iterable[str], integers: frozenset[str], variant: int = 0
    ) -> None:
        self._integers = integers
        self._rng = Random(variant) if variant else None
        self.solutions: dict[str, Expr] = {}  # in terms of the placed variables
        self.settles: dict[str, int] = {}  # which equation gives each dependent variable its value
        finite = {i: link for i, link in enumerate(relations) if INFINITIES.keys().isdisjoint(link.args)}
        remaining = self._solve_equations(finite)
        self.remaining = list(remaining.values())  # in terms of the placed variables
        self.unknowns = self._match_unknowns(remaining)
        self.slots = self._order(sorted(set(names) - set(self.solutions)))
        self._ops = [link.op for link in finite.values()]
        self._gaps = program(*map(gap, finite.values()))
        self._solved = program(*self.solutions.values())
        self._residuals = program(*(gap(remaining[self.settles[name]]) for name in self.unknowns))
        self.evaluation_cost = (
            self._gaps.cost + self._solved.cost + sum(5 + slot.limits.cost for slot in self.slots)
        )
        newton_cost = 10 * (len(self.unknowns) + 1) * (self._residuals.cost + 20) if self.unknowns else 0
        self.cost = self.evaluation_cost + newton_cost

    def sample(self, choose: Choice) -> dict[str, arb] | None:
        """A point that seems to meet the relations, or None if these choices lead to none."""
        try:
            return self.complete(self.place(choose))
        except TooCostly:
            return None

    def place(self, choose: Choice) -> dict[str, arb]:
        values: dict[str, arb] = {}
        for slot in self.slots:
            values[slot.name] = choose(slot.span(values), values)
        return values

    def complete(self, placed: Values) -> dict[str, arb] | None:
        """`placed` with the equations solved, if the result seems to meet the relations."""
        values = dict(placed)
        if self.unknowns and not newton(self._residuals, self.unknowns, values):
            return None
        for name, value in zip(self.solutions, self._solved(values), strict=True):
            if name in self._integers:
                if (whole := integer_in(value)) is None:
                    return None
                value = arb(whole)
            values[name] = value
        return values if all(map(plausible, self._ops, self._gaps(values))) else None

    def _solve_equations(self, relations: dict[int, Expr]) -> dict[int, Expr]:
        relations = dict(relations)
        for index in sorted(
            (i for i, link in relations.items() if link.op is Op.EQ), key=lambda i: len(relations[i].free)
        ):
            found = self._solution(relations[index], relations.values())
            if found is not None:
                name, solution = found
                del relations[index]
                relations = {i: link.substitute({name: solution}) for i, link in relations.items()}
                self.solutions = {k: expr.substitute({name: solution}) for k, expr in self.solutions.items()}
                self.solutions[name], self.settles[name] = solution, index
        return relations

    def _solution(self, equation: Expr, relations: Iterable[Expr]) -> tuple[str, Expr] | None:
        left, right = equation.args
        if parts := factors(gap(equation)) if ZERO in equation.args else []:
            left, right = self._rng.choice(parts) if self._rng else parts[-1], ZERO
        names, branch = sorted(left.free | right.free), self._rng.choice((1, -1)) if self._rng else 1
        if self._rng is None:
            names.sort(key=lambda x: (not is_affine(left - right, x), sum(x in r.free for r in relations)))
        else:
            self._rng.shuffle(names)
            if self._rng.random() < 0.3 and not self._integers.issuperset(names):
                return None  # Newton's method reaches the roots that a closed form leaves out
        for name in [name for name in names if name not in self._integers] or names:
            if (solution := isolate(left, right, name, branch)) is not None:
                return name, solution
        return None

    def _match_unknowns(self, relations: dict[int, Expr]) -> list[str]:
        """A real variable for each equation that has no closed form, the rarest first."""
        pending = {i: link.free - self._integers for i, link in relations.items() if link.op is Op.EQ}
        unknowns: list[str] = []
        while pending:
            index = min(pending, key=lambda i: len(pending[i]))
            if names := sorted(pending.pop(index)):
                rarest = min(names, key=lambda name: sum(name in others for others in pending.values()))
                unknowns.append(name := self._rng.choice(names) if self._rng else rarest)
                self.settles[name] = index
                pending = {i: others - {name} for i, others in pending.items()}
        return unknowns

    def _order(self, names: list[str]) -> list[Slot]:
        """The variables in the order of their placing, which is the reverse of their elimination."""
        pending = [_as_greater(link) for link in self.remaining if link.op not in (Op.EQ, Op.NE)]
        obstacles = dict.fromkeys(names, 0)
        for link in pending:
            for name in link.free if len(link.free) > 1 else ():
                obstacles[name] += not all(is_affine(side, name) for side in link.args)
        slots = []
        names.sort(key=lambda x: (x not in self._integers, x in self.unknowns, -obstacles[x]))
        for name in reversed(names):
            bounds = [bound for link in pending if name in link.free and (bound := _bound(link, name))]
            pending = [link for link in pending if name not in link.free] + _room_between(bounds)
            slots.append(Slot(name, name in self._integers, bounds))
        return slots[::-1]


def _as_greater(link: Expr) -> Expr:
    return link if link.op in (Op.GT, Op.GE) else Expr(Op.GT if link.op is Op.LT else Op.GE, link.args[::-1])


def _bound(greater: Expr, name: str) -> Bound | None:
    (large, small), closed = greater.args, greater.op is Op.GE
    if large.op is Op.VARIABLE and name not in small.free:
        return Bound(small, ONE, closed)
    if small.op is Op.VARIABLE and name not in large.free:
        return Bound(large, _MINUS_ONE, closed)
    return Bound(*root_and_slope(gap(greater), name), closed) if is_affine(gap(greater), name) else None


def _room_between(bounds: Sequence[Bound]) -> list[Expr]:
    """What the earlier variables must meet for these bounds to leave any room."""
    if not any(bound.root.free for bound in bounds):
        return []
    signed = [(bound, program(bound.slope)({})[0]) for bound in bounds if not bound.slope.free]
    pairs = product(
        [bound for bound, slope in signed if slope > 0], [bound for bound, slope in signed if slope < 0]
    )
    return [
        node(Op.GE if low.closed and high.closed else Op.GT, high.root, low.root)
        for low, high in islice(pairs, MAX_DERIVED_BOUNDS)
    ]


def newton(residuals: Program, unknowns: Sequence[str], values: dict[str, arb]) -> bool:
    """Move the unknowns to a root, and leave them as narrow balls. False if they do not get there."""
    size, errors = len(unknowns), residuals(values)
    if all(error.contains(0) and error.is_finite() for error in errors):
        return True
    for _ in range(NEWTON_STEPS):
        start = [values[name].mid() for name in unknowns]
        slopes = []
        for name, x in zip(unknowns, start, strict=True):
            nudge = (abs(x) + _STEP) * _STEP
            moved = residuals({**values, name: x + nudge})
            slopes.append([((new - old) / nudge).mid() for new, old in zip(moved, errors, strict=True)])
        try:
            steps = arb_mat(slopes).transpose().solve(arb_mat(size, 1, errors), algorithm="approx").entries()
        except ZeroDivisionError:
            return False
        if all(abs(step) < _CONVERGED * (abs(x) + _STEP) for step, x in zip(steps, start, strict=True)):
            for name, x, step in zip(unknowns, start, steps, strict=True):
                values[name] = arb(0) if abs(x - step) < _BLUR else (x - step) * (1 + arb(0, _BLUR))
            return True
        worst = sum(map(abs, errors))
        for damping in (1, 2, 8, 64):
            values.update(
                (name, (x - step / damping).mid())
                for name, x, step in zip(unknowns, start, steps, strict=True)
            )
            if sum(map(abs, errors := residuals(values))) < worst:
                break
        else:
            return False
    return False
