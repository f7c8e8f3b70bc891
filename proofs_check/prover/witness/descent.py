"""Local searches in the coordinates of `Span.at`, in which the plain bounds hold by themselves."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence

from flint import arb_mat

from proofs_check.prover.enclosure import gap
from proofs_check.prover.witness.choices import FARTHEST, at
from proofs_check.prover.witness.domain import Domain
from proofs_check.prover.witness.screen import TooCostly, plausible, program
from proofs_check.statement import Op

Coordinates = dict[str, float]

NUDGE = 1e-7
LONGEST_STEP = 2.0
OVERSHOOT = 1.25  # an inequality is met by passing its boundary, not by reaching it


def project(domain: Domain, start: Coordinates, steps: int) -> Coordinates | None:
    """Coordinates that meet the domain's relations, by least-norm Newton steps on those that fail."""
    relations = [link for link in domain.remaining if link.op is not Op.NE]
    gaps = program(*map(gap, relations))
    here, earlier = start, None
    try:
        for _ in range(steps):
            errors = gaps(domain.place(at(here)))
            if not all(error.is_finite() for error in errors):
                if earlier is None:
                    return None
                here = {name: (x + earlier[name]) / 2 for name, x in here.items()}
                continue
            failing = [i for i, link in enumerate(relations) if not plausible(link.op, errors[i])]
            moved = [gaps(domain.place(at({**here, name: x + NUDGE}))) for name, x in here.items() if failing]
            rows, targets = [], []
            for i in failing:
                row = [(column[i] - errors[i]) / NUDGE for column in moved]
                length = sum(slope * slope for slope in row) ** 0.5 if row else 0
                if not length > 0:
                    return None
                rows.append([float(slope / length) for slope in row])
                targets.append(-float(errors[i] / length) * (1 if relations[i].op is Op.EQ else OVERSHOOT))
            if all(relations[i].op is Op.EQ for i in failing) and all(abs(t) < NUDGE for t in targets):
                return here
            step = _least_norm(rows, targets)
            if not all(map(math.isfinite, step)) or max(map(abs, here.values())) > FARTHEST:
                return None
            scale = LONGEST_STEP / max(LONGEST_STEP, *map(abs, step))
            earlier, here = (
                here,
                {name: x + scale * dx for (name, x), dx in zip(here.items(), step, strict=True)},
            )
    except TooCostly:
        pass
    return None


def _least_norm(rows: Sequence[Sequence[float]], targets: Sequence[float]) -> list[float]:
    jacobian, size = arb_mat(rows), len(rows)
    ridge = arb_mat([[1e-8 * (i == j) for j in range(size)] for i in range(size)])
    weights = (jacobian * jacobian.transpose() + ridge).solve(arb_mat(size, 1, targets), nonstop=True)
    return [float(entry) for entry in (jacobian.transpose() * weights).entries()]


def minimise(
    objective: Callable[[Coordinates], float], start: Coordinates, steps: int
) -> tuple[float, Coordinates]:
    """Nelder-Mead, ended by the first negative value. Importing SciPy's costs more than a search."""

    def vertex(point: Sequence[float]) -> tuple[float, Sequence[float]]:
        return objective(dict(zip(start, point, strict=True))), point

    def toward(
        origin: Sequence[float], target: Sequence[float], share: float
    ) -> tuple[float, Sequence[float]]:
        return vertex([a + share * (b - a) for a, b in zip(origin, target, strict=True)])

    first = list(start.values())
    simplex = sorted(vertex([x + 0.7 * (i == j) for j, x in enumerate(first)]) for i in range(-1, len(first)))
    for _ in range(steps if first else 0):
        (least, best), (most, worst) = simplex[0], simplex[-1]
        if least <= 0 or most <= least * (1 + 1e-7) or max(map(abs, best)) > FARTHEST:
            break
        centre = [
            sum(column) / len(first) for column in zip(*(point for _, point in simplex[:-1]), strict=True)
        ]
        trial = toward(centre, worst, -1)
        if trial[0] < least:
            trial = min(trial, toward(centre, worst, -2))
        elif trial[0] >= simplex[-2][0]:
            trial = toward(centre, worst, -0.5 if trial[0] < most else 0.5)
        if trial[0] < most:
            simplex[-1] = trial
        else:
            simplex[1:] = [toward(best, point, 0.5) for _, point in simplex[1:]]
        simplex.sort()
    return simplex[0][0], dict(zip(start, simplex[0][1], strict=True))
