"""The models solved at one test point, and conditions along their plans."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import cached_property
from math import inf

from mpmath import mpf

from numeric.discrete import Model, Plan
from numeric.inputs import Number, in_range
from proofs_check.claims.conditions import Conditions, Value, holds
from proofs_check.claims.paper import Case
from proofs_check.papers.hz.brute_force import BruteForce
from proofs_check.papers.hz.regimes import cutoff

DEADLINE = 3


class Team(Case):
    def __post_init__(self) -> None:
        self.model = self.varied()
        self.prior = in_range(self.point["prior"], "prior", 0, 1, "[]")
        self.n = int(self.point["n"])
        self.eta_min = cutoff(self.point["delta"], self.point["gamma"], self.point["lam"])
        self.pi_min = self.eta_min / self.n
        self.oracle = BruteForce(self.point)

    def varied(self, **changes: Number) -> Model:
        given = {name: value for name, value in self.point.items() if name != "prior"}
        return Model(**{**given, **changes}, digits=self.digits)

    def learns(self) -> bool:
        """The team experiments, and failures lower its belief."""
        return self.pi_min < self.prior < 1

    def game_is_played(self) -> bool:
        return self.n > 1 and self.prior > self.eta_min

    def game_learns(self) -> bool:
        return self.game_is_played() and self.prior < 1

    def has_lone_worker(self) -> bool:
        """A single agent would experiment, and never full time."""
        return self.game_is_played() and self.alone.tau == 0

    def has_contract(self) -> bool:
        return self.n > 1 and self.prior > self.pi_min

    @cached_property
    def plan(self) -> Plan:
        return self.model.cooperative(self.prior)

    @cached_property
    def deadline_plan(self) -> Plan:
        return self.model.cooperative(self.prior, deadline=DEADLINE)

    @cached_property
    def equilibrium(self) -> Plan:
        return self.model.equilibrium(self.prior)

    @cached_property
    def alone(self) -> Plan:
        """The plan of a single agent with the same lam."""
        return self.varied(n=1).cooperative(self.prior)

    def improved(self, names: str) -> Iterable[Plan]:
        """The cooperative plan after a rise in each of these parameters in turn."""
        for name in names.split():
            value = self.point[name]
            higher = (1 + 9 * value) / 10 if name in ("prior", "delta") else value + 1
            if name == "prior":
                yield self.model.cooperative(higher)
            else:
                yield self.varied(**{name: higher}).cooperative(self.prior)

    def chance(self) -> Fraction:
        """A random number strictly between 0 and 1."""
        return Fraction(self.random.randint(1, 999), 1000)


_STATE: dict[str, Callable[[Plan, int], mpf]] = {
    "a": lambda plan, t: plan.action(t),
    "a_next": lambda plan, t: plan.action(t + 1),
    "pi": lambda plan, t: plan.belief(t - 1),
    "pi_next": lambda plan, t: plan.belief(t),
    "v": lambda plan, t: plan.value(t),
    "v_next": lambda plan, t: plan.value(t + 1),
    "H_next": lambda plan, t: plan.H(t + 1),
    "H_after": lambda plan, t: plan.H(t + 2),
}


def full_periods(plan: Plan) -> list[int]:
    """The first and the last period of full effort."""
    return [] if plan.tau == 0 else [1] if plan.tau == inf else sorted({1, int(plan.tau)})


def later_periods(plan: Plan) -> list[int]:
    """Some periods after full effort has ended."""
    return [] if plan.tau == inf else [int(plan.tau) + later for later in (1, 2, 5)]


def along(plan: Plan, formula: str, periods: Iterable[int] | None = None, **values: Value) -> Conditions:
    """The formula holds of the plan in these periods, or else in some on each side of the switch."""
    names = [name for name in _STATE if re.search(rf"\b{name}\b", formula)]
    for t in [*full_periods(plan), *later_periods(plan)] if periods is None else periods:
        yield holds(formula, t=t, **{name: _STATE[name](plan, t) for name in names}, **values)


def fades(plan: Plan, cutoff: str) -> Conditions:
    """Long after full effort has ended, the action is next to 0 and the belief next to the cutoff."""
    assert plan.tail_ratio is not None
    late = int(plan.tau + 10**7 / (1 - plan.tail_ratio))
    yield from along(plan, f"0 < a < 10^(-100) and pi = {cutoff}", [late])


def first_order(plan: Plan, marginal: str) -> Conditions:
    """The marginal value is zero at interior actions, and has the right sign at a corner."""
    yield from along(plan, f"{marginal} >= 0 and a = 1", full_periods(plan))
    rule = f"{marginal} = 0 and 0 < a < 1" if plan.action(1) else f"{marginal} <= 0 and a = 0"
    yield from along(plan, rule, later_periods(plan))
