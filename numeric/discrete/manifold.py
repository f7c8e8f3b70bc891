"""The interior part of the team's plan and of the symmetric equilibrium, with a rigorous error bound.

Both obey expm1(x_t) = delta rho x_{t+1} - c expm1(-y_t) and y_{t-1} = y_t + x_t, and tend to (0, 0). Such
states are Y(s), Y(mu s), Y(mu^2 s), ... for one power series Y(s) = s + ... The series gives the late states.
Backward steps, which are stable, give the early ones.

Tail bound. Let U = expm1(Y), b = delta rho <= 1, and let |f| be the sum of |f_k| / 5^k. The recursion says
(1 - mu^(k-1)) (1 - b mu^(k+1)) U_k = N_k, where N = b ((1 + U') log((1 + U') / (1 + U'')) - (U' - U'')), and
U', U'' are U(mu s), U(mu^2 s). With A = |U - U'| this gives |N| <= b mu^2 A^2 / (1 - |U''|) and
A <= (1 - mu) / 5 + |N| (1 + mu) / (1 - b mu^3). By induction on the order, A <= 2 (1 - mu) / 5. So |U| <= 2/5
and |Y| <= log(5/3) < 0.52. For r = 5 s <= 1/16, the terms past order N sum to less than r^(N+1), and the
slope of Y is above 1/2.

Shooting bound. Along the curve x_{t+1} and y_{t+1} both rise with y_t, and they sum to it. So if an exact
orbit misses the first state by e, it misses each later state and hazard by at most e.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice
from operator import mul
from typing import Any

from flint import arb, arb_poly, ctx

from numeric.balls import PrecisionError, sign, working_precision
from numeric.discrete.formulas import Formulas, on_balls
from numeric.discrete.problem import Problem

MAX_STEPS = 10**6
HAZARD, STATE = 0, 1

Point = tuple[arb, arb]  # a period's hazard, and the state at its start


def taylor_series(
    formulas: Formulas, constants: tuple[Any, ...], mu: Any, gap: Any, order: int
) -> tuple[Any, Any]:
    """The coefficients, from order 1, of Y(s) and of Y(s) - Y(mu s). For balls or arrays."""
    power, power_gap = mu, gap
    states, hazards = [1], [gap]
    # Coefficients of expm1(x) and expm1(-Y), highest first, and of the derivatives of their arguments.
    rise, fall, hazard_slopes, state_slopes = [gap], [-1], [gap], [-1]
    for k in range(2, order + 1):
        power, power_gap = power * mu, gap + mu * power_gap
        from_x, from_y = sum(map(mul, hazard_slopes, rise)) / k, sum(map(mul, state_slopes, fall)) / k
        state = formulas.taylor_coefficient(*constants, power, power_gap, from_x, from_y)
        hazard = power_gap * state
        states.append(state)
        hazards.append(hazard)
        hazard_slopes.append(k * hazard)
        state_slopes.append(-k * state)
        rise.insert(0, from_x + hazard)
        fall.insert(0, from_y - state)
    return states, hazards


class Manifold:
    """The curve of interior points, to the working precision. Its methods need `self.bits` bits."""

    def __init__(self, problem: Problem) -> None:
        constants = problem.symmetric_constants()
        mu, gap = on_balls.tail_ratio(*constants)
        # More terms save steps, and steps cost more when the ratio is near 1.
        halvings = min(max(-float(mu.log_base(2)), 1e-9), 10)
        self.order = max(4, min(ctx.prec // 4, round((40 * ctx.prec / halvings) ** (1 / 3))))
        self._lost_bits = _leading_zeros(gap)
        accuracy = ctx.prec + 2 * self._lost_bits
        self.bits = accuracy + accuracy // self.order
        self.reach = (arb(2) ** (-max(4.5, self.bits / self.order)) / 5).mid()
        with working_precision(self.bits):
            self.constants = problem.symmetric_constants()
            self.mu, self.gap = on_balls.tail_ratio(*self.constants)
            states, self._hazard_terms = taylor_series(
                on_balls, self.constants, self.mu, self.gap, self.order
            )
            self._states, self._hazards = arb_poly([0, *states]), arb_poly([0, *self._hazard_terms])

    def _tail(self, s: arb) -> arb:
        ratio = 5 * s.abs_upper()
        if not 16 * ratio <= 1:
            raise PrecisionError("the series is out of its range")
        return arb(0, ratio ** (self.order + 1))

    def point(self, s: arb) -> Point:
        tail = self._tail(s)
        return self._hazards(s) + tail, self._states(s) + tail

    def discounted_hazard(self) -> Callable[[arb], arb]:
        """The discounted sum of the hazards at s, mu s, mu^2 s, ..., as a function of s."""
        delta = self.constants[0]
        sums = arb_poly(
            [0, *(term / (1 - delta * self.mu**k) for k, term in enumerate(self._hazard_terms, 1))]
        )
        return lambda s: sums(s) + self._tail(s)

    def backward(self, point: Point) -> Iterator[Point]:
        """`point`, then the points of ever earlier periods."""
        (delta, rho, c), step = self.constants, on_balls.interior_hazard
        x, y = point
        while True:
            yield x, y
            x = step(delta, rho, c, x, y)
            y += x

    def locate(self, coordinate: int, target: arb, tolerance: arb) -> tuple[arb, list[Point]]:
        """An s and the points back from it, of which the last has about `target` as its `coordinate`.

        This is a secant search in logarithms, and `tolerance` is for log(s). It guarantees nothing.
        """
        s = self.reach.min(2 * target / (self.gap if coordinate == HAZARD else 1)).mid()
        bits = fewest_bits = min(self.bits, 256 + 2 * self._lost_bits)
        with working_precision(bits):
            points = self._walk(s, coordinate, target)
            later = points[-2] if len(points) > 1 else self.point(s * self.mu)
            slope = ((later[coordinate] / points[-1][coordinate]).log() / self.mu.log()).mid()
            miss = (points[-1][coordinate] / target).log()
        for _ in range(60):
            shift, size = (-miss / slope).mid(), (miss / slope).abs_upper()
            if size < tolerance or (bits == self.bits and miss.contains(0)):
                break
            s, last_miss = (s * shift.exp()).mid(), miss
            # Each trial needs only the digits that the next two can use.
            bits = min(self.bits, fewest_bits + 7 * _leading_zeros(size) // 2)
            with working_precision(bits):
                points = list(islice(self.backward(self.point(s)), len(points)))
                miss = (points[-1][coordinate] / target).log()
            if (secant := (miss - last_miss) / shift).rel_accuracy_bits() > 8:
                slope = secant.mid()
        return s, points

    def _walk(self, s: arb, coordinate: int, target: arb) -> list[Point]:
        first = self.point(s)
        points: list[Point] = []
        if not (target / first[coordinate]).log() > -MAX_STEPS * self.mu.log():
            for point in islice(self.backward(first), MAX_STEPS):
                points.append(point)
                if not point[coordinate] < target:
                    return points
        raise ValueError(
            f"effort falls so slowly (by a fraction {self.gap.str(3, radius=False)} a period) that the plan "
            f"has over {MAX_STEPS:,} interior periods to compute"
        )


def _leading_zeros(size: arb) -> int:
    """How many binary zeros follow the point of a small positive number."""
    if not size.is_finite():
        raise PrecisionError("the working precision is too low to search for the plan")
    mantissa, exponent = size.mid().man_exp()
    return max(0, -int(exponent + mantissa.bit_length()))


class EndlessOrbit:
    """The plan of Theorem 1 or 3(iii), for a prior strictly between the cutoff and 1."""

    def __init__(self, problem: Problem) -> None:
        self._manifold = manifold = Manifold(problem)
        tolerance = arb((1, 8 - manifold.bits))
        with working_precision(manifold.bits):
            self._payoffs = problem.payoff_balls()
            self._rate, self._theta = arb(problem.rate), arb(problem.theta)
            self._first_state = problem.first_state(problem.cutoff)
            self._tau = self._guess_tau()
            for _ in range(3):
                state = self._first_state - self._tau * self._theta
                s, points = manifold.locate(STATE, state, tolerance)
                miss = arb(0, (points[-1][STATE] - state).abs_upper())
                self._points = [(x + miss, y + miss) for x, y in reversed(points)]
                self._s = s + 2 * miss
                manifold.point(self._s)  # raises unless the bound on the slope holds that far
                if not (correction := self._tau_correction()):
                    return
                self._tau += correction
        raise PrecisionError("the last period of full effort is too close to decide")

    def _guess_tau(self) -> int:
        manifold, theta = self._manifold, self._theta
        after_one = self._first_state - theta
        if not (after_one > 0 and on_balls.interior_hazard(*manifold.constants, theta, after_one) > theta):
            return 0
        _, points = manifold.locate(HAZARD, theta, manifold.gap / 256)
        x, y = points[-1]
        periods = (self._first_state - (y - x)) / theta
        if not periods.rad() < 0.01:
            raise PrecisionError("there are too many periods of full effort to count")
        return max(0, int(periods.mid().floor().unique_fmpz()))

    def _tau_correction(self) -> int:
        """0 if the first interior action is below 1 and the one before it would be above."""
        x, y = self._points[0]
        if sign(x - self._theta) >= 0:
            return 1
        earlier = on_balls.interior_hazard(*self._manifold.constants, x, y)
        return -1 if self._tau and sign(earlier - self._theta) < 0 else 0

    def _late_s(self, index: int) -> arb:
        return self._s * self._manifold.mu ** (index + 1 - len(self._points))

    def _point(self, index: int) -> Point:
        """The point of the interior period `index`, counted from 0."""
        return self._points[index] if index < len(self._points) else self._manifold.point(self._late_s(index))

    def action(self, t: int) -> arb:
        return arb(1) if t <= self._tau else self._point(t - self._tau - 1)[HAZARD] / self._theta

    def hazard(self, t: int) -> arb:
        return t * self._theta if t <= self._tau else self._first_state - self._point(t - self._tau)[STATE]

    def gains(self, t: int) -> tuple[arb, arb]:
        delta, _, ell = self._payoffs
        _, rho, c = self._manifold.constants
        index = max(0, t - self._tau - 1)
        x, y = self._point(index)
        good = on_balls.gain_by_worth(delta, ell, self._rate, c, 0, rho * x, y)
        bad = on_balls.gain(*self._payoffs, self._discounted_hazard(index) / self._theta, arb(0), 0, 0)
        if (periods := self._tau + 1 - t) > 0:
            good = on_balls.repeated_gain(*self._payoffs, 1, self._theta, 0, good, periods)
            bad = on_balls.repeated_gain(*self._payoffs, 1, arb(0), 0, bad, periods)
        return good, bad

    def _discounted_hazard(self, index: int) -> arb:
        last = max(index, len(self._points) - 1)
        total = self._manifold.discounted_hazard()(self._late_s(last))
        for x, _ in reversed(self._points[index:last]):
            total = x + self._payoffs[0] * total
        return total

    def tau(self) -> int:
        return self._tau

    def totals(self) -> tuple[arb, arb]:
        return self._first_state / self._theta, self._first_state
