"""What the panels share. Colours suit colour-blind readers, and each also has a line style of its own."""

from __future__ import annotations

from matplotlib.axes import Axes

from numeric.inputs import Number, exact, shown
from proofs_check.reports.evidence import SYMBOLS

BLUE, ORANGE, GREEN, GREY = "#0072B2", "#D55E00", "#009E73", "#666666"
LINES = ((BLUE, "-"), (ORANGE, "--"), (GREEN, "-."), (GREY, ":"))
DIGITS = 8


def panel(ax: Axes | None, x: str, y: str, **parameters: Number) -> Axes:
    """Labelled axes, with the parameters as their title."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(layout="constrained").add_subplot()
    values = (
        rf"${SYMBOLS.get(name, name)}$ = {shown(exact(value, name))}" for name, value in parameters.items()
    )
    ax.set_title(",  ".join(values), fontsize="medium")
    ax.set(xlabel=x, ylabel=y)
    ax.spines[["top", "right"]].set_visible(False)
    return ax
