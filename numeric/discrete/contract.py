"""The profit-sharing contracts of Section 5."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache, partial
from typing import Any, Literal, get_args

from flint import arb
from mpmath import mpf

from numeric.digits import certain
from numeric.discrete.formulas import Routine
from numeric.discrete.paths import Actions, read_path
from numeric.discrete.plan import Plan
from numeric.discrete.problem import Problem
from numeric.discrete.response import best_response
from numeric.discrete.surroundings import Surroundings, combined, read_deadline
from numeric.inputs import whole
from numeric.routines import ball_routine
from numeric.tables import Table, Tabulated
from symbolic import discrete
from symbolic.discrete.hazards import contract_terms

Rule = Literal["sole_winner", "per_pair"]


class Contract(Tabulated):
    """Each loser pays a share of G to a sole winner, or, under the rule "per_pair", to every winner.

    `plan` is the cooperative plan, which the contract makes an equilibrium.
    """

    def __init__(self, problem: Problem, plan: Plan, rule: Rule) -> None:
        if rule not in get_args(Rule):
            raise ValueError(f"rule must be 'sole_winner' or 'per_pair', not {rule!r}")
        self._problem, self.plan, self.rule = problem, plan, rule
        self._n = int(problem.theta / problem.rate)
        self._pi_min = problem.cutoff / self._n
        if not problem.prior > self._pi_min:
            raise ValueError(
                "prior must be above pi_min for a contract: at this prior the team does not work"
            )

    @property
    def digits(self) -> int:
        return self.plan.digits

    def share(self, t: int) -> mpf:
        """The share of G that is paid for a breakthrough in period `t`."""
        t = whole(t, "t", 1)
        return certain(lambda: self._evaluated(_share(self.rule), *self._state(t)), self.digits)

    def best_response(self, deadline: int | None = None) -> Plan:
        """One player's best plan under the contract, while the others follow `plan`."""
        solve = partial(best_response, self._problem, self._surroundings(), read_deadline(deadline))
        return Plan(f"Best response under the {self.rule} rule", self._problem, self.digits, solve)

    def payoff(self, path: Actions) -> mpf:
        """The payoff of a player who follows `path` under the contract, while the others follow `plan`."""
        solve = partial(self._surroundings().schedule, self._problem, read_path(path))
        return Plan("", self._problem, self.digits, solve).value()

    def tables(self) -> Sequence[Table]:
        summary, periods = self.plan.tables()
        rows = [(*row, self.share(whole(row[0], "t", 1))) for row in periods.rows]
        return [summary, Table(f"Shares under the {self.rule} rule", (*periods.columns, "share"), rows)]

    def _surroundings(self) -> Surroundings:
        others = combined([read_path(self.plan)], copies=self._n - 1)
        return Surroundings(others, self._terms_at, self._terms_after)

    def _terms_at(self, t: int) -> tuple[arb, arb]:
        stake, receipt = self._evaluated(_terms(self.rule), *self._state(t))
        return stake, receipt

    def _terms_after(self, t: int) -> tuple[arb, arb]:
        """From a prior below 1, the belief falls to pi_min and the action to 0."""
        belief, action = self._state(t + 1)
        # The terms are monotone in the belief. One ball around both ends would hold 0 if pi_min is tiny.
        now, limit = (
            self._evaluated(_terms(self.rule), end, action.union(0)) for end in (belief, arb(self._pi_min))
        )
        return now[0].union(limit[0]), now[1].union(limit[1])

    def _state(self, t: int) -> tuple[arb, arb]:
        return self.plan.ball("belief", t - 1), self.plan.ball("action", t)

    def _evaluated(self, routine: Routine, belief: arb, action: arb) -> Any:
        return routine(*self._problem.payoff_balls(), arb(self._problem.rate), arb(self._n), belief, action)


_ARGUMENTS = (
    discrete.delta,
    discrete.gamma,
    discrete.ell,
    discrete.lam,
    discrete.n,
    discrete.pi,
    discrete.alpha,
)


@cache
def _share(rule: Rule) -> Routine:
    return ball_routine(_ARGUMENTS, getattr(discrete, f"{rule}_share"))


@cache
def _terms(rule: Rule) -> Routine:
    transfer = getattr(discrete, f"{rule}_transfer").subs(discrete.share, getattr(discrete, f"{rule}_share"))
    return ball_routine(_ARGUMENTS, contract_terms(transfer))
