"""The team's plan with a deadline, for any concave chance of success.

The payoff then need not be concave, and the first-order conditions can hold at many plans. So all of them are
enclosed: ranges of the total hazard are followed backward through every action that could meet them.
A range is dropped if it cannot start from the prior, or if it certainly pays less than a known plan, and the
rest are halved. Once what is left is small, interval Newton steps close in on the optimum that it must hold.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import reduce
from itertools import accumulate, pairwise

from flint import arb, arb_mat, ctx

from numeric.balls import working_precision
from numeric.discrete.curve import Curve
from numeric.discrete.formulas import for_any_success, on_balls
from numeric.discrete.problem import Problem
from numeric.discrete.schedule import Period, Schedule

MAX_DEADLINE = 100
_MAX_TESTS = 500_000
_SEARCH_BITS = 256
_UNDECIDED = "no plan can be guaranteed for this F: too many come close to the best; try a shorter deadline"

Range = tuple[arb, arb]  # exact ends
Later = tuple[arb, arb, arb, arb, arb]  # delta, gamma, and the next period's action, carry and belief


def concave_orbit(problem: Problem, curve: Curve, deadline: int) -> Schedule:
    if problem.prior == 0 or (curve.rate and problem.prior <= replace(problem, rate=curve.rate).cutoff):
        deadline = 0
    with working_precision(_SEARCH_BITS):
        box = _Search(problem, curve, deadline).optimum()
    precise = _Search(problem, curve, deadline)
    return precise.schedule(precise.newton(box) or box)


class _Search:
    def __init__(self, problem: Problem, curve: Curve, deadline: int) -> None:
        self._problem, self._curve, self._deadline = problem, curve, deadline
        self._payoffs, self._prior = problem.payoff_balls(), arb(problem.prior)
        self._tests = 0

    def schedule(self, actions: Sequence[Range]) -> Schedule:
        periods = [Period(_ball(ends), self._hazard(ends)) for ends in actions]
        return Schedule(self._problem, [*periods, Period(arb(0), arb(0))])

    def _value(self, actions: Sequence[Range]) -> arb:
        delta, _, ell = self._payoffs
        return on_balls.value(delta, ell, self._prior, *self.schedule(actions).gains(1))

    def optimum(self) -> list[Range]:
        everything = [(arb(0), arb(1))] * self._deadline
        pending, best = [((arb(0), self._hazards(everything)[-1].upper()), everything)], arb(0)
        for _ in range(_SEARCH_BITS - 32):
            found = [
                (total, plan, self._value(plan)) for total, box in pending for plan in self._plans(total, box)
            ]
            likeliest = max(found, key=lambda entry: entry[2].mid())[1]
            best = best.max(self._value([(_middle(ends),) * 2 for ends in likeliest]).lower())
            kept = [(total, plan) for total, plan, value in found if not value < best]
            hull = [reduce(_joined, ranges) for ranges in zip(*(plan for _, plan in kept), strict=True)]
            if (tight := self.newton(hull)) is not None:
                return tight
            pending = [(half, plan) for total, plan in kept for half in _halves(total)]
        raise ValueError(_UNDECIDED)

    def _hazards(self, box: Sequence[Range]) -> list[arb]:
        """The hazard that is spent after 0, 1, 2, ... periods."""
        return list(accumulate((self._hazard(ends) for ends in box), initial=arb(0)))

    def _hazard(self, ends: Range) -> arb:
        low, high = (-(-self._curve.derivative(0, action)).log1p() for action in ends)
        return low.union(high)

    def _belief(self, spent: arb) -> arb:
        low, high = (on_balls.belief(self._prior, end) for end in (spent.upper(), spent.lower()))
        return low.union(high)

    def _plans(self, total: Range, box: Sequence[Range]) -> Iterator[list[Range]]:
        """Enclosures of the plans in `box` that meet the conditions and have their hazard in `total`."""
        (delta, gamma, _), possible = self._payoffs, self._hazards(box)
        carry = for_any_success.final_carry(delta, gamma, self._belief(_ball(total)))
        pending: list[tuple[list[Range], arb, arb]] = [([], _ball(total), carry)]
        while pending:
            plan, spent, carry = pending.pop()
            t = len(box) - len(plan)
            if not spent.overlaps(possible[t]):
                continue
            if t == 0:
                yield plan
                continue
            spent, following = spent.intersection(possible[t]), _ball(plan[0]) if plan else arb(0)
            later = delta, gamma, following, carry, self._belief(spent)
            for ends in self._actions(later, box[t - 1]):
                earlier = spent - self._hazard(ends)
                if not (plan and self._improvable(ends, plan[0], self._belief(earlier), later)):
                    pending.append(([ends, *plan], earlier, self._carry(later, ends)))

    def _improvable(self, first: Range, second: Range, belief: arb, later: Later) -> bool:
        """Whether two actions in a row can certainly be bettered. Most stationary plans fall to this."""
        if first[1] == 0 and second[0] > 0:
            return True  # a pause before more work only puts off the gain from that work
        delta, gamma, _, carry, belief_next = later
        (chance, slope, bend), (_, *derivatives_next) = (self._curve.between(*x) for x in (first, second))
        chord = slope.union(derivatives_next[0])
        gain = for_any_success.swap_gain(delta, gamma, _ball(first), belief, chance, chord)
        if (gain > 0 and first[1] < second[0]) or (gain < 0 and first[0] > second[1]):
            return True
        return all(low > 0 and high < 1 for low, high in (first, second)) and bool(
            for_any_success.shift_convexity(delta, carry, belief_next, chance, slope, bend, *derivatives_next)
            > 0
        )

    def _carry(self, later: Later, ends: Range) -> arb:
        over_range = self._curve.between(*ends)
        carry = for_any_success.any_carry(*later, over_range[0])
        if ends[0] > 0 and ends[1] < 1:
            middle = _middle(ends)
            at_middle, _ = for_any_success.interior_carry(*self._curve.between(middle, middle))
            interior = at_middle + for_any_success.interior_carry(*over_range)[1] * (_ball(ends) - middle)
            if interior.rad() < carry.rad():
                return interior
        return carry

    def _actions(self, later: Later, within: Range) -> list[Range]:
        """Separate ranges that hold every action at which a period's condition can hold."""
        zero, one = arb(0), arb(1)
        may_idle = within[0] == 0 and not (self._curve.steep or self._condition(later, zero) > 0)
        found, pending = [(zero, zero)] if may_idle else [], [within]
        while pending:
            ends = pending.pop()
            narrower = self._narrowed(later, ends)
            if narrower is None:
                found.append(ends)
            else:
                pending += reversed(narrower)
        if within[1] == 1 and not self._condition(later, one) < 0:
            found.append((one, one))
        merged: list[Range] = []
        for ends in found:
            if merged and ends[0] <= merged[-1][1]:
                ends = _joined(merged.pop(), ends)
            merged.append(ends)
        return merged

    def _condition(self, later: Later, action: arb) -> arb:
        return for_any_success.condition(*later, *(self._curve.derivative(order, action) for order in (0, 1)))

    def _narrowed(self, later: Later, ends: Range) -> list[Range] | None:
        """Smaller ranges that hold all roots of the condition in this one, or None if it is tight."""
        self._tests += 1
        if self._tests > _MAX_TESTS:
            raise ValueError(_UNDECIDED)
        (low, high), middle = ends, _middle(ends)
        chance, slope, bend = self._curve.between(low, high)
        # The condition rises with the slope of F, which may be infinite at 0.
        least, most = (
            for_any_success.condition(*later, chance, self._curve.derivative(1, x)) for x in (high, low)
        )
        if least > 0 or most < 0:
            return []
        value, change = self._condition(later, middle), for_any_success.condition_slope(*later, slope, bend)
        if not (value + change * (_ball(ends) - middle)).contains(0):
            return []
        if change > 0 or change < 0:
            roots = middle - value / change
            low, high = max(low, roots.lower()), min(high, roots.upper())
            if low > high:
                return []
            if 10 * (high - low) < 9 * (ends[1] - ends[0]):
                return [(low, high)]
        if change.is_finite():
            settled = change.rel_accuracy_bits() >= 4 or (ends[1] - ends[0]) * abs(change) < value.rad()
        else:
            # One open sign may be a root. Two show that the next period's ranges are too wide to tell.
            settled = value.contains(0) and self._condition(later, _middle((ends[0], middle))).contains(0)
        return _halves(ends) if ends[0] < middle < ends[1] and not settled else None

    def newton(self, box: list[Range]) -> list[Range] | None:
        """The box, tightened around the optimum that it holds, or None if it is too wide for that."""
        free = [t for t, (low, high) in enumerate(box) if not (high == 0 or low == 1)]
        if not all(box[t][0] > 0 and box[t][1] < 1 for t in free):
            return None
        while free:
            width = max((box[t][1] - box[t][0]).upper() for t in free)
            values, _ = self._marginals([(_middle(ends),) * 2 for ends in box])
            _, jacobian = self._marginals(box)
            matrix = arb_mat([[jacobian[t][s] for s in free] for t in free])
            steps = matrix.solve(arb_mat([[values[t]] for t in free]), nonstop=True, algorithm="precond")
            if not all(4 * step.rad() < width for step in steps.entries()):
                return box if width < arb((1, -3 * ctx.prec // 4)) else None
            for t, step in zip(free, steps.entries(), strict=True):
                root = _middle(box[t]) - step
                box[t] = max(box[t][0], root.lower()), min(box[t][1], root.upper())
        return box

    def _marginals(self, box: Sequence[Range]) -> tuple[list[arb], list[list[arb]]]:
        """Each period's marginal value, and its derivatives by all actions."""
        periods = [(*self._payoffs, _ball(ends), *self._curve.between(*ends)) for ends in box]
        beliefs: list[tuple[arb, list[arb]]] = [(self._prior, [])]
        for period in periods[:-1]:
            belief, by_action, by_belief = for_any_success.posterior(*period, beliefs[-1][0])
            beliefs.append((belief, [*(by_belief * earlier for earlier in beliefs[-1][1]), by_action]))
        loss = on_balls.loss(*self._payoffs, 0)
        loss_slopes: list[arb] = []
        values, rows = [], []
        for period, (belief, belief_slopes) in zip(periods[::-1], beliefs[::-1], strict=True):
            value, by_action, by_belief, by_loss = for_any_success.marginal_value(*period, belief, loss)
            values.append(value)
            rows.append(
                [*(by_belief * x for x in belief_slopes), by_action, *(by_loss * x for x in loss_slopes)]
            )
            loss, by_action, by_loss = for_any_success.loss(*period, loss)
            loss_slopes = [by_action, *(by_loss * later for later in loss_slopes)]
        return values[::-1], rows[::-1]


def _ball(ends: Range) -> arb:
    return ends[0].union(ends[1])


def _middle(ends: Range) -> arb:
    return ((ends[0] + ends[1]) / 2).mid()


def _halves(ends: Range) -> list[Range]:
    return list(pairwise((ends[0], _middle(ends), ends[1])))


def _joined(first: Range, second: Range) -> Range:
    return min(first[0], second[0]), max(first[1], second[1])
