"""The papers' figures, redrawn from the solvers.

Each function in `discrete` and `continuous` draws one panel on the Matplotlib axes that it is given,
or on new ones, and returns them. Its defaults are the paper's parameters, where the paper gives them.
"""

from __future__ import annotations

import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from inspect import signature
from typing import Any

import matplotlib
import matplotlib.figure
from matplotlib.axes import Axes

from numeric.inputs import Number
from proofs_check.reports.figures import continuous, discrete

FORMATS = ("png", "svg", "pdf")


@dataclass(frozen=True)
class Figure:
    claim: str  # where the report shows it
    caption: str
    panels: tuple[Callable[..., Axes], ...]


FIGURES = {
    "hz.fig1": Figure(
        "hz.fig1",
        "Total effort peaks at a moderate difficulty and at a moderate team size.",
        (discrete.effort_by_difficulty, discrete.effort_by_team_size),
    ),
    "hz.fig2": Figure(
        "hz.fig2",
        "The cooperative plan in Scenario I and in Scenario II.",
        (discrete.plan_states, partial(discrete.plan_states, lam="0.5")),
    ),
    "hz.fig3": Figure(
        "hz.fig3",
        "A single agent's plan against the symmetric equilibrium. The draft omits n; we take 2.",
        (discrete.joint_effort, discrete.beliefs),
    ),
    "hz.fig4": Figure(
        "hz.fig4",
        "The share that each loser pays a sole winner. The draft omits gamma; we take 2.",
        (discrete.profit_share,),
    ),
    "hz.thm3": Figure(
        "hz.thm3.i",
        "Against Theorem 3(i): beside the symmetric equilibrium, one in which a single player works.",
        (discrete.symmetric_equilibrium, discrete.lone_worker),
    ),
    "dks.fig1": Figure("dks.fig1", "The planner's value and policy.", (continuous.planner,)),
    "dks.fig2": Figure("dks.fig2", "The equilibrium in cutoff strategies.", (continuous.equilibrium,)),
    "dks.fig4": Figure(
        "dks.fig4",
        "The cutoff equilibrium against one in which the players swap roles.",
        (continuous.swapped_roles,),
    ),
    "dks.fig5": Figure(
        "dks.fig5",
        "Corollary 1's equilibrium, in which only player 2 uses a cutoff.",
        (partial(continuous.equilibrium, lam2="0.99"),),
    ),
    "dks.prop3": Figure(
        "dks.prop3", "Where an equilibrium in cutoff strategies exists.", (continuous.existence_map,)
    ),
    "dks.prop4": Figure(
        "dks.prop4",
        "Against Proposition 4: if player 2 takes over too early, his payoff falls below the safe one.",
        (continuous.early_switch,),
    ),
}


def image(name: str, format: str, at: Mapping[str, Number] | None = None) -> bytes:
    """The figure as a file's content, with the parameters in `at` in place of the paper's."""
    name = {figure.claim: known for known, figure in FIGURES.items()}.get(name.lower(), name.lower())
    if name not in FIGURES:
        listing = "".join(f"\n  {known:<10} {figure.caption}" for known, figure in FIGURES.items())
        raise ValueError(f"there is no figure {name!r}; there are{listing}")
    if format not in FORMATS:
        raise ValueError(f"a figure's file name ends in .{', .'.join(FORMATS)}")
    at = at or {}
    panels = {}
    for panel in FIGURES[name].panels:
        defaults = {key: one.default for key, one in signature(panel).parameters.items() if key != "ax"}
        values = {key: at.get(key, default) for key, default in defaults.items()}
        # Panels that differ only in a parameter that the user has fixed become one.
        panels[getattr(panel, "func", panel), str(values)] = values
    known = dict.fromkeys(key for values in panels.values() for key in values)
    if unknown := [key for key in at if key not in known]:
        raise ValueError(f"{name} has no parameter {unknown[0]}; it has {', '.join(known)}")
    settings: Any = {
        "font.family": "STIXGeneral",
        "mathtext.fontset": "stix",
        "font.size": 11,
        "pdf.fonttype": 42,
        "svg.hashsalt": name,
    }
    with matplotlib.rc_context(settings):
        figure = matplotlib.figure.Figure((2.8 + 3.8 * len(panels), 4.4), layout="constrained")
        for ((draw, _), values), ax in zip(
            panels.items(), figure.subplots(1, len(panels), squeeze=False)[0], strict=True
        ):
            try:
                draw(ax, **values)
            except OverflowError as error:
                raise ValueError("at these parameters a number is too large to draw") from error
        content = io.BytesIO()
        figure.savefig(content, format=format, dpi=200, metadata={"Date": None} if format == "svg" else None)
    return content.getvalue()
