"""`proofs-check solve`: either model at one point or over a grid, as tables, JSON or CSV."""

from __future__ import annotations

import csv
import io
import json
import math
import shutil
import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any

from numeric.balls import ball
from numeric.digits import certain
from numeric.inputs import digit_count, exact, shown, whole
from numeric.tables import Table

MAX_ROWS = 100_000

Row = dict[str, object]


@dataclass
class Solution:
    summary: Row  # one row of a grid
    details: dict[str, list[Row]] = field(default_factory=dict)


def solved(
    model: str,
    given: Mapping[str, str],
    extras: Mapping[str, Any],
    digits: int,
    style: str,
    progress: Callable[[int, int], None],
) -> str:
    """The output for parameters given as text, any of which may be a list or a range."""
    digits = digit_count(digits)
    axes = {name: _values(text, name) for name, text in given.items()}
    if (size := math.prod(map(len, axes.values()))) > MAX_ROWS:
        raise ValueError(
            f"the grid has {size} points, past the limit of {MAX_ROWS}; use numeric.{model}.sweep"
        )
    solve: Callable[..., Solution] = _discrete if model == "discrete" else _continuous
    solutions = []
    for values in product(*axes.values()):
        point = dict(zip(axes, values, strict=True))
        solution = solve(point, digits, size == 1 and style != "csv", **extras)
        solutions.append(Solution(point | solution.summary, solution.details))
        progress(len(solutions), size)
    rows = [solution.summary for solution in solutions]
    if style == "json":
        records = [solution.summary | solution.details for solution in solutions]
        record = {"model": model, "digits": digits, "results": records}
        return json.dumps(record, indent=1, default=lambda number: shown(number, digits)) + "\n"
    if style == "csv":
        text = io.StringIO()
        cells = ([_cell(value, digits) for value in row.values()] for row in rows)
        csv.writer(text, lineterminator="\n").writerows([list(rows[0]), *cells])
        return text.getvalue()
    if size > 1:
        constant = {name: values[0] for name, values in axes.items() if len(values) == 1}
        title = ", ".join(f"{name} = {shown(value)}" for name, value in constant.items())
        varying = [name for name in axes if name not in constant]
        blocks = _fitted(rows, varying, [name for name in rows[0] if name not in axes], digits)
        return f"{title}\n" + "\n".join(f"{block}\n" for block in blocks)
    title = ", ".join(f"{name} = {shown(values[0])}" for name, values in axes.items())
    summary: list[Row] = [
        {"quantity": name, "value": value} for name, value in rows[0].items() if name not in axes
    ]
    return _tables({title: summary, **solutions[0].details}, digits)


def _discrete(
    point: Mapping[str, Fraction], digits: int, detailed: bool, deadline: int | None, periods: int
) -> Solution:
    from numeric import discrete

    prior, periods = point["prior"], whole(periods, "periods", 1, MAX_ROWS)
    team = discrete.Model(**{name: value for name, value in point.items() if name != "prior"}, digits=digits)
    plans = {"cooperative": team.cooperative(prior, deadline=deadline)}
    if deadline is None:
        plans["equilibrium"] = team.equilibrium(prior)
    solution = Solution({"scenario": team.scenario, "pi_min": team.pi_min})
    for name, plan in plans.items():
        prefix = "" if name == "cooperative" else f"{name}_"
        solution.summary |= {
            f"{prefix}first_action": plan.action(1),
            f"{prefix}value": plan.value(1),
            f"{prefix}tau": plan.tau if plan.tau < math.inf else "inf",
            f"{prefix}total_effort": plan.total_effort,
        }
        if detailed:
            solution.details[name] = [
                {
                    "t": t,
                    "belief_before": plan.belief(t - 1),
                    "action": plan.action(t),
                    "value": plan.value(t),
                }
                for t in range(1, periods + 1)
            ]
    if detailed and deadline is None and point.get("n", 1) > 1 and plans["cooperative"].action(1) > 0:
        contract = team.contract(prior)
        for t, row in enumerate(solution.details["cooperative"], 1):
            row["contract_share"] = contract.share(t)
    return solution


def _continuous(
    point: Mapping[str, Fraction], digits: int, detailed: bool, switches: str | None, beliefs: str | None
) -> Solution:
    from numeric import continuous

    game = continuous.Model(**point, digits=digits)
    names = (
        "p1_star",
        "p2_star",
        "p1_bar",
        "p2_bar",
        "p1_prime",
        "p2_prime",
        "lam2_star",
        "has_cutoff_equilibrium",
    )
    solution = Solution({name: getattr(game, name) for name in names})
    if not (detailed or switches or beliefs):
        return solution
    planner, equilibrium = game.planner(), game.equilibrium(_values(switches, "switches") if switches else ())
    payoffs: list[Row] = [
        {"p": p, "planner": planner.value(p), "v1": equilibrium.payoff(1, p), "v2": equilibrium.payoff(2, p)}
        for p in _values(beliefs or "0.1:0.9:5", "beliefs")
    ]
    if not detailed:
        columns = {f"{name}({shown(row['p'])})": row[name] for row in payoffs for name in row if name != "p"}
        return Solution(solution.summary | columns)
    for name, profile in (("planner", planner), ("equilibrium", equilibrium)):
        solution.details[name] = [
            {"up_to": end, **{f"player_{i}": "risky" if k else "safe" for i, k in enumerate(actions, 1)}}
            for end, actions in zip((*profile.thresholds, 1), profile.actions, strict=True)
        ]
    solution.details["payoffs"] = payoffs
    return solution


def _values(text: str, name: str) -> list[Fraction]:
    """One number, a list, or FIRST:LAST:COUNT evenly spaced."""
    if ":" not in text:
        return [exact(item, name) for item in text.split(",")]
    if text.count(":") != 2:
        raise ValueError(f"a range for {name} is FIRST:LAST:COUNT, as in 0.5:0.9:5, not {text!r}")
    *ends, count = text.split(":")
    first, last = (exact(end, name) for end in ends)
    steps = whole(count, f"COUNT in the range FIRST:LAST:COUNT for {name}", 2, MAX_ROWS) - 1
    return [first + (last - first) * step / steps for step in range(steps + 1)]


def _cell(value: object, digits: int) -> str:
    # A spreadsheet would read the fraction 1/3 as a date.
    if isinstance(value, Fraction) and "/" in shown(value):
        value = certain(partial(ball, value), digits)
    return shown(value, digits)


def _tables(tables: Mapping[str, list[Row]], digits: int) -> str:
    return "\n".join(
        f"{title}\n{block}\n"
        for title, rows in tables.items()
        for block in _fitted(rows, list(rows[0])[:1], list(rows[0])[1:], digits)
    )


def _fitted(rows: list[Row], keys: list[str], columns: list[str], digits: int) -> Iterator[str]:
    """The table, in as many blocks as the terminal's width needs. Each repeats the `keys`."""
    cells = {name: [shown(row[name], digits) for row in rows] for name in (*keys, *columns)}
    widths = {name: max(len(name) + 2, *map(len, cells[name])) + 2 for name in cells}
    room = shutil.get_terminal_size().columns + 2 if sys.stdout.isatty() else math.inf
    blocks = [[*keys, columns[0]]]
    for name in columns[1:]:
        if sum(widths[column] for column in (*blocks[-1], name)) > room:
            blocks.append([*keys])
        blocks[-1].append(name)
    for block in blocks:
        yield Table("", block, list(zip(*(cells[name] for name in block), strict=True))).rendered(digits)
