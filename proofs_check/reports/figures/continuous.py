"""Panels for Das, Klein and Schmid's model. The draft's figures are schematic, so the defaults are ours."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Any

import numpy
from matplotlib.axes import Axes

from numeric import continuous
from numeric.inputs import Number, exact
from proofs_check.reports.figures.style import BLUE, DIGITS, GREY, LINES, ORANGE, panel

_STRIP = 0.045  # the height of one player's actions, as a share of the axes


def planner(
    ax: Axes | None = None, r: Number = 1, s: Number = 1, h: Number = 4, lam2: Number = "0.5"
) -> Axes:
    """Figure 1: the planner's value and policy."""
    ax = panel(ax, "belief $p$", "sum of payoffs", r=r, s=s, h=h, lam2=lam2)
    game = continuous.Model(r, s, h, lam2, digits=DIGITS)
    policy = game.planner()
    _curve(ax, policy.value, policy, (0, 1), color=BLUE, label="$v$")
    ax.axhline(float(policy.value(game.p2_star)), color=GREY, ls="--", lw=1, label=r"$\lambda s/\lambda_2$")
    return _finish(ax, (0, 1), {"": policy}, {"p_1^*": game.p1_star, "p_2^*": game.p2_star})


def equilibrium(
    ax: Axes | None = None, r: Number = 1, s: Number = 1, h: Number = 4, lam2: Number = "0.5"
) -> Axes:
    """Figures 2 and 5: Proposition 3's equilibrium or Corollary 1's, whichever exists."""
    ax = panel(ax, "belief $p$", "payoff", r=r, s=s, h=h, lam2=lam2)
    game = continuous.Model(r, s, h, lam2, digits=DIGITS)
    profile = game.switching_profile()
    span = _span(game, profile)
    _payoffs(ax, profile, span)
    _diagonals(ax, game, span)
    kind, meeting = (
        ("Proposition 3", r"p_1^\prime") if game.has_cutoff_equilibrium else ("Corollary 1", "p_S^1")
    )
    ax.set_title(f"{kind}:  {ax.get_title()}", fontsize="medium")
    return _finish(
        ax,
        span,
        {"": profile},
        {r"\bar{p}_1": game.p1_bar, meeting: profile.p_s1, r"p_2^\prime": game.p2_prime},
    )


def swapped_roles(
    ax: Axes | None = None,
    r: Number = 1,
    s: Number = 1,
    h: Number = 4,
    lam2: Number = "0.85",
    switch: Number | None = None,
) -> Axes:
    """Figure 4: player 2 takes over at `switch`, against the equilibrium in which he uses a cutoff."""
    ax = panel(ax, "belief $p$", "payoff", r=r, s=s, h=h, lam2=lam2)
    game = continuous.Model(r, s, h, lam2, digits=DIGITS)
    plain = game.switching_profile()
    if switch is None:
        # The earliest of these that makes an equilibrium; one near enough to the last always does.
        first, last = float(game.p1_bar), float(min(plain.p_s1, plain.p_s2))
        candidates = [last - (last - first) * 0.55 * 0.8**step for step in range(60)]
        switch = next((p for p in candidates if game.switching_profile([p]).is_equilibrium), candidates[-1])
    swapped = game.switching_profile([switch])
    if not swapped.is_equilibrium:
        raise ValueError(f"a switch at {switch} makes no equilibrium; dks.prop4 draws who deviates")
    span = _span(game, swapped)
    for i in (1, 2):
        _curve(
            ax,
            partial(plain.payoff, i),
            plain,
            span,
            color="black",
            lw=0.7,
            label="no swap" if i == 1 else None,
        )
    _payoffs(ax, swapped, span)
    _diagonals(ax, game, span)
    marks = {
        r"\bar{p}_1": game.p1_bar,
        r"\tilde{p}_1": exact(switch, "switch"),
        "p_S^1": swapped.p_s1,
        "p_S^2": swapped.p_s2,
    }
    return _finish(ax, span, {"no swap: ": plain, "swap: ": swapped}, marks)


def early_switch(
    ax: Axes | None = None,
    r: Number = 1,
    s: Number = 1,
    h: Number = 4,
    lam2: Number = "0.5",
    switch: Number | None = None,
) -> Axes:
    """Proposition 4's profile with player 2 taking over at `switch`, and where a deviation pays."""
    game = continuous.Model(r, s, h, lam2, digits=DIGITS)
    if switch is None:
        switch = _failing_switch(game)
    ax = panel(ax, "belief $p$", "payoff", r=r, s=s, h=h, lam2=lam2, switch=switch)
    profile = game.switching_profile([switch])
    first, last = float(game.p1_bar), float(min(profile.p_s1, profile.p_s2))
    span = max(0, first - (last - first) / 3), min(1, last + (last - first) / 2)
    _payoffs(ax, profile, span)
    ax.axhline(float(game.s), color=GREY, lw=1, label="$s$")
    for deviation in profile.deviations:
        label = f"player {deviation.player} gains by playing {deviation.better}"
        ax.axvspan(
            float(deviation.lower),
            float(deviation.upper),
            3 * _STRIP,
            color=ORANGE,
            alpha=0.12,
            lw=0,
            label=label,
        )
    return _finish(
        ax,
        span,
        {"": profile},
        {r"\bar{p}_1": first, r"\tilde{p}_1": exact(switch, "switch"), r"\tilde{p}_2": last},
    )


def existence_map(ax: Axes | None = None, s: Number = 1, h: Number = 4) -> Axes:
    """Proposition 3: a cutoff equilibrium exists for arrival rates from s/h up to the boundary."""
    ax = panel(ax, "discount rate $r$", r"player 2's arrival rate $\lambda_2$", s=s, h=h)
    rates = numpy.logspace(-3, 3, 60)
    boundary = [float(continuous.lam2_star(rate, s, h, digits=DIGITS)) for rate in rates]
    floor = max(float(exact(s, "s") / exact(h, "h")), 1 - 2 * (1 - min(boundary)))
    ax.fill_between(rates, floor, boundary, color=BLUE, alpha=0.2, lw=0, label="a cutoff equilibrium exists")
    ax.fill_between(
        rates, boundary, 1, fc="white", ec=ORANGE, hatch="///", lw=0, label="none exists (Corollary 1)"
    )
    ax.plot(rates, boundary, color=BLUE, label=r"$\lambda_2^*$")
    ax.set(xscale="log", xlim=(rates[0], rates[-1]), ylim=(floor, 1))
    ax.legend(loc="lower right", framealpha=1)
    return ax


def _failing_switch(game: continuous.Model) -> Fraction:
    """A round belief that is near enough to player 1's cutoff to be too early for a switch."""
    first, last = (exact(p, "p") for p in (game.p1_bar, min(game.p1_prime, game.p2_prime)))
    for places in range(2, 2 * DIGITS):
        switch = Fraction(math.floor(first * 10**places) + 1, 10**places)
        if switch < last and not game.switching_profile([switch]).is_equilibrium:
            return switch
    raise ValueError("found no switch that is too early at these parameters; give one as `switch`")


def _span(game: continuous.Model, profile: continuous.Profile) -> tuple[float, float]:
    first, last = float(game.p1_bar), float(profile.thresholds[-1])
    return max(0, first - (last - first) / 3), min(1, last + (last - first) / 2)


def _curve(
    ax: Axes,
    value: Callable[[float], float],
    profile: continuous.Profile,
    span: tuple[float, float],
    **look: Any,
) -> None:
    kinks = [float(p) for p in profile.thresholds if span[0] < p < span[1]]
    beliefs = numpy.sort(numpy.append(numpy.linspace(*span, 150), kinks))
    ax.plot(beliefs, [float(value(p)) for p in beliefs], **look)


def _payoffs(ax: Axes, profile: continuous.Profile, span: tuple[float, float]) -> None:
    for i, (colour, dashes) in enumerate(LINES[:2], 1):
        _curve(ax, partial(profile.payoff, i), profile, span, color=colour, ls=dashes, label=f"$v_{i}$")


def _diagonals(ax: Axes, game: continuous.Model, span: tuple[float, float]) -> None:
    ax.set_ylim(ax.get_ylim())
    for i, (colour, dashes) in enumerate(((BLUE, ":"), (ORANGE, "-.")), 1):
        beliefs = numpy.linspace(*span, 300)
        heights = numpy.interp(beliefs, span, [float(game.diagonal(i, p)) for p in span])
        ax.plot(
            beliefs,
            numpy.ma.masked_less(heights, float(game.s)),
            color=colour,
            ls=dashes,
            lw=1,
            label=f"$D_{i}$",
        )


def _finish(
    ax: Axes, span: tuple[float, float], profiles: Mapping[str, continuous.Profile], marks: Mapping[str, Any]
) -> Axes:
    """Add the thresholds, and a strip for each player that is filled where he plays risky."""
    strips = [(f"{name}{i} risky", profile, i) for name, profile in profiles.items() for i in (1, 2)]
    bottom, top = ax.get_ylim()
    room = _STRIP * (len(strips) + 1)
    ax.set(xlim=span, ylim=(bottom - (top - bottom) * room / (1 - room), top))
    ax.set_yticks([tick for tick in ax.get_yticks() if bottom <= tick <= top])
    for row, (label, profile, i) in enumerate(reversed(strips)):
        stretches = zip(pairwise([0, *map(float, profile.thresholds), 1]), profile.actions, strict=True)
        risky = [(low, high - low) for (low, high), actions in stretches if actions[i - 1]]
        height = _STRIP * (row + 0.3)
        ax.broken_barh(
            risky, (height, 0.7 * _STRIP), color=LINES[i - 1][0], lw=0, transform=ax.get_xaxis_transform()
        )
        ax.text(1.01, height + 0.35 * _STRIP, label, transform=ax.transAxes, va="center", fontsize="small")
    for belief in marks.values():
        ax.axvline(float(belief), color=GREY, ls=":", lw=0.6)
    above = ax.secondary_xaxis("top")
    above.set_xticks([float(belief) for belief in marks.values()], [f"${name}$" for name in marks])
    above.spines["top"].set_visible(False)
    ax.legend(frameon=False, loc="upper left", bbox_to_anchor=(1, 1))
    return ax
