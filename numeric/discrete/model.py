"""The model at given parameters, and everything that can be solved in it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from flint import arb, fmpq
from mpmath import mpf

from numeric.digits import certain
from numeric.discrete.concave import MAX_DEADLINE, concave_orbit
from numeric.discrete.contract import Contract, Rule
from numeric.discrete.curve import Curve
from numeric.discrete.manifold import EndlessOrbit
from numeric.discrete.paths import Actions, is_list, read_path, read_paths
from numeric.discrete.plan import Plan
from numeric.discrete.problem import Orbit, Problem
from numeric.discrete.response import best_response, steady_orbit
from numeric.discrete.surroundings import Surroundings, combined, read_deadline
from numeric.evaluation import evaluate
from numeric.inputs import Number, digit_count, in_range, shown, whole
from numeric.tables import Table, Tabulated
from symbolic import discrete

if TYPE_CHECKING:
    from sympy import Expr


class Model(Tabulated):
    """Hu and Zou's model: n agents, each of whom succeeds at the rate `lam` if the risky arm is good.

    `delta` is the discount factor, `ell` the safe arm's flow, and `gamma` the worth of a good risky arm as a
    multiple of the safe one's. Assumption 1 is not required. Results have `digits` right digits.

    >>> plan = Model(delta="0.9", gamma=2, lam="0.5").cooperative(prior="0.95")
    >>> plan.tau
    5
    >>> print(plan.action(6))
    0.927346363859871
    """

    def __init__(
        self, delta: Number, gamma: Number, lam: Number, n: Number = 1, ell: Number = 1, digits: int = 50
    ) -> None:
        self._parameters = {
            "delta": in_range(delta, "delta", 0, 1),
            "gamma": in_range(gamma, "gamma", 1),
            "lam": in_range(lam, "lam", 0),
            "n": Fraction(whole(n, "n", 1)),
            "ell": in_range(ell, "ell", 0),
        }
        self._digits = digit_count(digits)

    @property
    def parameters(self) -> dict[str, Fraction]:
        """delta, gamma, lam, n and ell, exactly."""
        return dict(self._parameters)

    @property
    def n(self) -> int:
        return int(self._parameters["n"])

    @property
    def digits(self) -> int:
        return self._digits

    @property
    def L(self) -> mpf:
        """The worth of the safe arm."""
        return evaluate(discrete.L, self.digits, **self._parameters)

    @property
    def G(self) -> mpf:
        """The worth of a risky arm that is known to be good."""
        return evaluate(discrete.G, self.digits, **self._parameters)

    @property
    def pi_min(self) -> mpf:
        """The team works only at beliefs above this."""
        return certain(lambda: arb(self._problem(0, team=True).cutoff), self.digits)

    @property
    def eta_min(self) -> mpf:
        """A player works only at beliefs above this."""
        return certain(lambda: arb(self._problem(0, team=False).cutoff), self.digits)

    @property
    def assumption_1(self) -> bool:
        return bool(self._problem(0, team=False).cutoff < 1)

    @property
    def scenario(self) -> str:
        """Scenario "II" if a team that knew the arm to be good would work in full, else "I"."""
        return "II" if self.cooperative(1).tau else "I"

    @property
    def alpha_hat(self) -> mpf:
        """The team's constant action when the arm is known to be good."""
        return self.cooperative(1).action(1)

    @property
    def kappa_hat(self) -> mpf:
        """The same in the symmetric equilibrium."""
        return self.equilibrium(1).action(1)

    @property
    def v_star(self) -> mpf:
        """The team's value when the arm is known to be good."""
        return self.cooperative(1).value()

    def theta_star(self, prior: Number) -> mpf:
        """The lam * n at which each agent's total effort is greatest (Proposition 3)."""
        return evaluate(
            discrete.theta_star, self.digits, prior=in_range(prior, "prior", 0, 1), **self._parameters
        )

    def cooperative(self, prior: Number, deadline: int | None = None, success: Expr | None = None) -> Plan:
        """The team's best plan. With a `deadline`, nobody works after that period.

        `success` replaces 1 - exp(-lam n a) by another concave SymPy expression in `a`, and needs a deadline.
        """
        problem, deadline = self._problem(prior, team=True), read_deadline(deadline)
        title = self._title("Cooperative plan", problem, deadline)
        if success is not None:
            if deadline is None or deadline > MAX_DEADLINE:
                raise ValueError(
                    f"a chance of success of your own needs a deadline of at most {MAX_DEADLINE}"
                )
            solve = partial(concave_orbit, problem, Curve(success, self._parameters), deadline)
            return Plan(f"{title}, F(a) = {success}", problem, self.digits, solve)
        if deadline is None:
            return Plan(title, problem, self.digits, partial(_symmetric_orbit, problem))
        return Plan(title, problem, self.digits, partial(best_response, problem, Surroundings(), deadline))

    def equilibrium(self, prior: Number) -> Plan:
        """Each player's plan in the symmetric equilibrium, which is unique."""
        problem = self._problem(prior, team=False)
        title = self._title("Symmetric equilibrium", problem)
        return Plan(title, problem, self.digits, partial(_symmetric_orbit, problem))

    def contract(self, prior: Number, rule: Rule = "sole_winner") -> Contract:
        """The profit-sharing contract under which the cooperative plan is an equilibrium."""
        return Contract(self._problem(prior, team=False), self.cooperative(prior), rule)

    def best_response(
        self, prior: Number, others: Actions | Iterable[Actions], deadline: int | None = None
    ) -> Plan:
        """One player's best plan, given a list of the n - 1 others' paths, or one path that they all follow.

        A path is a list of actions (0 after its end), one action for ever, a function of t, or a plan.
        A `deadline` binds this player alone.
        """
        problem, deadline = self._problem(prior, team=False), read_deadline(deadline)
        if is_list(others):
            effort = combined(read_paths(others, self.n - 1, "the other players"))
        else:
            effort = combined([read_path(others)], copies=self.n - 1)
        solve = partial(best_response, problem, Surroundings(effort), deadline)
        return Plan(self._title("Best response", problem, deadline), problem, self.digits, solve)

    def payoffs(self, prior: Number, paths: Iterable[Actions]) -> tuple[mpf, ...]:
        """Each player's expected payoff (26), when the n of them follow the n `paths`."""
        problem, everyone = self._problem(prior, team=False), read_paths(paths, self.n, "the players")

        def payoff(i: int) -> mpf:
            surroundings = Surroundings(combined(everyone[:i] + everyone[i + 1 :]))
            return Plan(
                "", problem, self.digits, partial(surroundings.schedule, problem, everyone[i])
            ).value()

        return tuple(map(payoff, range(self.n)))

    def tables(self) -> Sequence[Table]:
        names = (
            "L",
            "G",
            "pi_min",
            "eta_min",
            "assumption_1",
            "scenario",
            "alpha_hat",
            "kappa_hat",
            "v_star",
        )
        rows = [(name, getattr(self, name)) for name in names]
        return [Table(f"Discrete model at {self._described()}", ("quantity", "value"), rows)]

    def _problem(self, prior: Number, team: bool) -> Problem:
        exact = (*self._parameters.values(), in_range(prior, "prior", 0, 1, "[]"))
        delta, gamma, lam, n, ell, belief = (fmpq(value.numerator, value.denominator) for value in exact)
        return Problem(delta, gamma, ell, rate=lam * n if team else lam, theta=lam * n, prior=belief)

    def _described(self) -> str:
        return ", ".join(f"{name} = {shown(value)}" for name, value in self._parameters.items())

    def _title(self, kind: str, problem: Problem, deadline: int | None = None) -> str:
        prior = shown(Fraction(int(problem.prior.p), int(problem.prior.q)))
        return f"{kind} at {self._described()}, prior = {prior}" + (
            f", deadline = {deadline}" * (deadline is not None)
        )


def _symmetric_orbit(problem: Problem) -> Orbit:
    return EndlessOrbit(problem) if problem.cutoff < problem.prior < 1 else steady_orbit(problem)
