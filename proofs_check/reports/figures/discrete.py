"""Panels for Hu and Zou's model."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from numeric import discrete
from numeric.inputs import Number, exact, whole
from proofs_check.reports.figures.style import BLUE, DIGITS, GREY, LINES, ORANGE, panel


def effort_by_difficulty(
    ax: Axes | None = None, delta: Number = "0.95", gamma: Number = 2, n: Number = 1
) -> Axes:
    """Figure 1, left: total effort against the success rate, at four beliefs, with each peak marked."""
    ax = panel(ax, r"success rate $\lambda$", "total effort $A$", delta=delta, gamma=gamma, n=n)
    priors, size = (0.8, 0.6, 0.4, 0.2), whole(n, "n", 1)
    team = discrete.Model(delta, gamma, 1, size, digits=DIGITS)
    peaks = [float(team.theta_star(prior)) / size for prior in priors]
    rates = numpy.sort(numpy.append(numpy.linspace(0, 2.5 * max(peaks), 400)[1:], peaks))
    for prior, peak, (colour, dashes) in zip(priors, peaks, LINES, strict=True):
        swept = discrete.sweep(
            delta=float(exact(delta, "delta")),
            gamma=float(exact(gamma, "gamma")),
            lam=rates,
            n=size,
            prior=prior,
        )
        top = [int(numpy.searchsorted(rates, peak))]
        ax.plot(
            rates,
            swept.total_effort,
            color=colour,
            ls=dashes,
            marker="o",
            markevery=top,
            label=rf"$\pi$ = {prior}",
        )
    ax.set(xlim=(0, None), ylim=(0, None))
    ax.legend(frameon=False)
    return ax


def effort_by_team_size(
    ax: Axes | None = None,
    delta: Number = "0.9",
    gamma: Number = 5,
    lam: Number = "0.1",
    prior: Number = "0.2",
) -> Axes:
    """Figure 1, right: each agent's total effort, and the chance of finding a good arm, by team size."""
    ax = panel(ax, "team size $n$", "", delta=delta, gamma=gamma, lam=lam, prior=prior)
    sizes = numpy.arange(1, 13)
    plans = [discrete.Model(delta, gamma, lam, int(n), digits=DIGITS).cooperative(prior) for n in sizes]
    if not all(numpy.isfinite(efforts := [float(plan.total_effort) for plan in plans])):
        raise ValueError("total effort is infinite at prior 1; choose a prior below 1")
    ax.bar(sizes - 0.2, efforts, 0.4, color=BLUE, label="total effort $A$")
    chances = [float(plan.success_if_good) for plan in plans]
    ax.bar(
        sizes + 0.2,
        chances,
        0.4,
        color="white",
        edgecolor=ORANGE,
        hatch="////",
        label="chance of finding a good arm",
    )
    ax.set_xticks(sizes)
    ax.margins(y=0.22)
    ax.legend(frameon=False)
    return ax


def plan_states(
    ax: Axes | None = None,
    delta: Number = "0.9",
    gamma: Number = 2,
    lam: Number = "1.5",
    n: Number = 1,
    prior: Number = "0.95",
) -> Axes:
    """Figure 2: the cooperative plan's belief and action in each period."""
    ax = panel(
        ax,
        r"belief $\pi_{t-1}$",
        r"time on the risky arm $\alpha_t$",
        delta=delta,
        gamma=gamma,
        lam=lam,
        n=n,
        prior=prior,
    )
    team = discrete.Model(delta, gamma, lam, n, digits=DIGITS)
    plan = team.cooperative(prior)
    states = numpy.array([(float(plan.belief(t - 1)), float(plan.action(t))) for t in _periods(plan)])
    ax.plot(*states.T, "o-", color=BLUE, ms=4, lw=1, label=rf"Scenario {team.scenario}, $\tau$ = {plan.tau}")
    ax.annotate("$t = 1$", tuple(states[0]), (0, -15), textcoords="offset points", ha="center")
    ax.axvline(float(team.pi_min), color=GREY, ls=":", label=r"$\pi_{\min}$")
    ax.set(xlim=(0, 1.02), ylim=(-0.02, 1.05))
    ax.legend(frameon=False, loc="lower right")
    return ax


def joint_effort(
    ax: Axes | None = None,
    delta: Number = "0.9",
    gamma: Number = 2,
    lam: Number = "1.5",
    n: Number = 2,
    prior: Number = "0.999",
) -> Axes:
    """Figure 3: a single agent's effort against the sum of the players' in the symmetric equilibrium."""
    ax = panel(ax, "period $t$", "joint effort", delta=delta, gamma=gamma, lam=lam, n=n, prior=prior)
    alone, together = _alone_and_together(delta, gamma, lam, n, prior)
    periods, size = _periods(together), whole(n, "n", 1)
    return _compare(
        ax, periods, [alone.action(t) for t in periods], [size * together.action(t) for t in periods]
    )


def beliefs(
    ax: Axes | None = None,
    delta: Number = "0.9",
    gamma: Number = 2,
    lam: Number = "1.5",
    n: Number = 2,
    prior: Number = "0.999",
) -> Axes:
    """Figure 3: the beliefs on the same two paths, which share a limit."""
    ax = panel(
        ax,
        "period $t$",
        "belief at the start of the period",
        delta=delta,
        gamma=gamma,
        lam=lam,
        n=n,
        prior=prior,
    )
    plans = _alone_and_together(delta, gamma, lam, n, prior)
    periods = _periods(plans[1])
    return _compare(ax, periods, *([plan.belief(t - 1) for t in periods] for plan in plans))


def profit_share(
    ax: Axes | None = None,
    delta: Number = "0.9",
    gamma: Number = 2,
    lam: Number = "0.15",
    n: Number = 10,
    prior: Number = "0.999",
) -> Axes:
    """Figure 4: the share of G that each loser pays a sole winner, and its cap."""
    ax = panel(
        ax, "period $t$", r"share $\vartheta_{1,t}$", delta=delta, gamma=gamma, lam=lam, n=n, prior=prior
    )
    team = discrete.Model(delta, gamma, lam, n, digits=DIGITS)
    contract = team.contract(prior)
    periods = _periods(contract.plan)
    ax.plot(
        periods, [float(contract.share(t)) for t in periods], "o-", color=BLUE, ms=4, lw=1, label="rule (39)"
    )
    ax.axhline(float(1 - team.L / team.G), color=GREY, ls=":", label=r"cap $(\gamma - 1)/\gamma$")
    return _by_period(ax)


def symmetric_equilibrium(
    ax: Axes | None = None,
    delta: Number = "0.9",
    gamma: Number = 2,
    lam: Number = "1.5",
    prior: Number = "0.5",
) -> Axes:
    """Two players' symmetric equilibrium, with each one's best response to the other."""
    team = discrete.Model(delta, gamma, lam, 2, digits=DIGITS)
    ax = panel(ax, "period $t$", "time on the risky arm", delta=delta, gamma=gamma, lam=lam, n=2, prior=prior)
    return _profile(ax, team, prior, [team.equilibrium(prior)] * 2)


def lone_worker(
    ax: Axes | None = None,
    delta: Number = "0.9",
    gamma: Number = 2,
    lam: Number = "1.5",
    prior: Number = "0.5",
) -> Axes:
    """Player 1 follows the single agent's plan and player 2 never works, with each one's best response."""
    team = discrete.Model(delta, gamma, lam, 2, digits=DIGITS)
    ax = panel(ax, "period $t$", "time on the risky arm", delta=delta, gamma=gamma, lam=lam, n=2, prior=prior)
    alone = discrete.Model(delta, gamma, lam, digits=DIGITS)
    return _profile(ax, team, prior, [alone.cooperative(prior), alone.cooperative(0)])


def _profile(ax: Axes, team: discrete.Model, prior: Number, paths: Sequence[discrete.Plan]) -> Axes:
    periods = numpy.arange(1, 9)
    looks: Sequence[dict[str, Any]] = (
        {"color": BLUE},
        {"color": "white", "edgecolor": ORANGE, "hatch": "////"},
    )
    deviates = False
    for i, payoff in enumerate(team.payoffs(prior, paths)):
        places, response = periods + 0.4 * i - 0.2, team.best_response(prior, [paths[1 - i]])
        label = f"player {i + 1}, payoff {float(payoff):.4f}"
        own, best = ([float(plan.action(int(t))) for t in periods] for plan in (paths[i], response))
        deviates |= not numpy.allclose(own, best)
        ax.bar(places, own, 0.4, label=label, **looks[i])
        ax.plot(places, best, "kx", clip_on=False, label="best response to the other" if i else None)
    if deviates:
        ax.set_title(f"Not an equilibrium:  {ax.get_title()}", fontsize="medium")
    ax.set(ylim=(0, 1.3), yticks=numpy.linspace(0, 1, 6))  # the legend goes above full effort
    return _by_period(ax)


def _alone_and_together(
    delta: Number, gamma: Number, lam: Number, n: Number, prior: Number
) -> tuple[discrete.Plan, discrete.Plan]:
    alone, team = (discrete.Model(delta, gamma, lam, size, digits=DIGITS) for size in (1, n))
    return alone.cooperative(prior), team.equilibrium(prior)


def _compare(ax: Axes, periods: range, alone: Sequence[float], together: Sequence[float]) -> Axes:
    ax.plot(periods, numpy.array(alone, float), "o-", color=BLUE, ms=4, lw=1, label="single agent")
    ax.plot(
        periods, numpy.array(together, float), "s--", color=ORANGE, ms=4, lw=1, label="symmetric equilibrium"
    )
    return _by_period(ax)


def _by_period(ax: Axes) -> Axes:
    ax.set_ylim(bottom=0)
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.legend(frameon=False)
    return ax


def _periods(plan: discrete.Plan) -> range:
    """Periods until the effort has died away, or ten if it never does; of a long plan, every so many."""
    last = 10
    while plan.total_effort < numpy.inf and plan.action(last) > plan.action(1) / 500:
        last += last // 8
    return range(1, last + 1, 1 + last // 200)
