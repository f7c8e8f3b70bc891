"""Section 3: the team's plan, when n agents each succeed at the rate lam."""

from __future__ import annotations

from sympy import Dummy, Eq, Expr, Rel, exp, log, solve

from symbolic.discrete.algebra import collected, factored, solved
from symbolic.discrete.primitives import (
    F,
    H_next,
    a,
    a_next,
    delta,
    ell,
    gamma,
    lam,
    n,
    pi,
    pi_next,
    prior,
    theta,
)
from symbolic.discrete.registry import result
from symbolic.discrete.technology import Technology

general = Technology(F(a))
team = Technology(1 - exp(-lam * n * a))


def odds(probability: Expr) -> Expr:
    return probability / (1 - probability)


def growth(technology: Technology, marginal: Expr) -> Expr:
    """One over the survival chance at which `marginal` is zero, given the belief after the period."""
    return 1 / solved(marginal.subs(pi, technology.previous_belief), technology.survival)


def backward_action(technology: Technology) -> Expr:
    """Each agent's interior action, given the next action and belief, when all n act alike."""
    return log(collected(growth(technology, technology.reduced_marginal), lam, pi_next)) / (lam * n)


def next_action(backward: Expr) -> Expr:
    """The next action, given this one and the next belief: the inverse of the map `backward`."""
    condition = exp(lam * n * backward) - exp(lam * n * a)
    slope = condition.diff(a_next)
    return collected(-condition.subs(a_next, 1 - gamma), pi_next, exp(lam * n * a)) / slope - (gamma - 1)


def effort_until(cutoff: Expr) -> Expr:
    """Each agent's total effort while failures take the belief from the prior to `cutoff`."""
    per_unit_of_effort = -log(factored(odds(team.posterior) / odds(pi))) / a
    return log(odds(prior) * (1 / cutoff - 1)) / per_unit_of_effort


@result
def h() -> Expr:
    """(45): what a period without news costs, compared with a known good arm."""
    return general.loss.subs(H_next, 0)


@result
def pi_min() -> Expr:
    return team.cutoff


@result
def assumption_1() -> Rel:
    """A lone agent's cutoff is below 1."""
    cost, benefit = pi_min().subs(n, 1).as_numer_denom()
    return benefit > cost


@result
def scenario_1() -> Rel:
    """(11): even a known good arm gets less than full effort."""
    return team.certain_condition.subs(a, 1) + 1 < 1


@result
def scenario_2() -> Rel:
    return scenario_1().negated


@result
def v_star() -> Expr:
    return team.certain_value


@result
def alpha_hat_condition() -> Eq:
    return Eq(team.certain_condition, 0)


@result
def bayes_marginal() -> Expr:
    """(56): the marginal value before an interior action, in terms of the current belief."""
    return collected(team.reduced_marginal.subs(pi_next, team.posterior), pi)


@result
def M() -> Expr:
    """(57): the weight of the belief in that marginal value."""
    weight = bayes_marginal().diff(pi) / (delta * ell)
    return team.survival * collected((weight + 1) / team.survival, lam) - 1


@result
def pi_bar() -> Expr:
    """Below this belief, full effort is never followed by an interior action."""
    return -bayes_marginal().subs(pi, 0) / ell / (delta * M().subs({a: 1, a_next: 1}))


@result
def total_effort() -> Expr:
    """A of Proposition 3."""
    return effort_until(pi_min())


def success_until(cutoff: Expr) -> Expr:
    """The chance of a breakthrough, if the arm is good, before the belief falls to `cutoff`."""
    limit = Dummy(positive=True)
    return factored(team.success.subs(a, effort_until(limit))).subs(limit, cutoff)


@result
def success_if_good() -> Expr:
    return success_until(pi_min())


@result
def success_probability() -> Expr:
    return prior * success_if_good()


@result
def theta_star() -> Expr:
    """The lam * n at which total effort is greatest."""
    # In terms of the cutoff's odds w, the first-order condition is one that Lambert's function solves.
    w, prior_odds = Dummy(positive=True), Dummy(positive=True)
    rate = solved(odds(pi_min().subs(lam, theta / n)) - w, theta)
    effort = effort_until(w / (1 + w)).subs(prior, prior_odds / (1 + prior_odds))
    effort = effort.subs(lam, rate / n).replace(log, lambda ratio: log(factored(ratio)))
    (logarithm,) = effort.atoms(log)
    (best,) = solve(exp(logarithm) - exp(solved(effort.diff(w), logarithm)), w)
    lowest = factored(rate / (1 + 1 / w))
    return lowest * (1 + 1 / best.subs(prior_odds, odds(prior)))


@result
def phi() -> Expr:
    """(21)."""
    return backward_action(team)


@result
def xi() -> Expr:
    """(22)."""
    return team.previous_belief.subs(a, phi())


@result
def forward_action() -> Expr:
    """(23)."""
    return next_action(phi())


@result
def forward_belief() -> Expr:
    """(24)."""
    return team.posterior


@result
def deadline_action() -> Expr:
    """The best action given `H_next` and the next belief, before it is clipped to [0, 1]."""
    return log(collected(growth(team, team.marginal_value), H_next, pi_next)) / (lam * n)
