import subprocess
import sys

import pytest
import sympy
from sympy import Rational

from numeric import evaluate
from symbolic import continuous as c
from symbolic.continuous import Game, Player, h, lam2, p, r, s

PROFILES = [(1, 1, 1), (1, 0, 0), (0, 1, 1), (0, 0, 0)]
EXAMPLE = {r: 1, s: 1, h: 4, lam2: Rational(1, 2)}


def vanishes(expr):
    """Powers with symbolic exponents count as independent unknowns."""
    powers = {power: sympy.Dummy() for power in expr.atoms(sympy.Pow) if not power.exp.is_number}
    return sympy.cancel(expr.xreplace(powers)) == 0


def residual(equation, unknown, solution):
    return (equation.lhs - equation.rhs).subs(unknown, solution).doit()


@pytest.mark.parametrize("actions", PROFILES)
@pytest.mark.parametrize("player", [None, 1, 3])
def test_solutions_solve_their_odes(actions, player):
    game = Game.general(3)
    assert vanishes(residual(game.ode(actions, player), game.unknown(player), game.solution(actions, player)))


@pytest.mark.parametrize("player", [1, 2])
@pytest.mark.parametrize("number", [10, 12, 14])
def test_each_numbered_ode_is_solved_by_the_next_equation(number, player):
    solution = c.equation(number + 1, player)
    assert vanishes(residual(c.equation(number, player), solution.lhs, solution.rhs))


def test_closed_forms_are_the_papers():
    assert vanishes(c.drift + (c.k1 + lam2 * c.k2) * p * (1 - p))
    assert c.u0 == (1 - p) * ((1 - p) / p) ** (r / (1 + lam2))
    assert vanishes(c.p1_star - r * s / ((1 + r) * c.g1 + c.g2 - 2 * s))
    assert vanishes(c.p2_bar - c.mu2 * s / (c.mu2 * s + (1 + c.mu2) * (c.g2 - s)))
    assert vanishes(c.D2 - s - (s - c.g2 * p) / lam2)
    assert vanishes(c.p_check - r * s / (r * c.g1 + c.g1 - c.g2))
    assert vanishes(c.planner_switch_value - c.game.planner_diagonal(2))
    assert c.equation(15).rhs == s + (c.g2 - s) * p / (1 + r) + c.C * c.u1


@pytest.mark.parametrize(("belief", "actions"), [(Rational(1, 10), (0, 0)), (Rational(1, 4), (1, 0))])
def test_the_planners_value_solves_his_bellman_equation(belief, actions):
    value = c.v_one if any(actions) else 2 * s
    assert residual(c.bellman, c.v(p), value).subs(EXAMPLE).subs(p, belief).doit() == 0


def test_pasting_is_smooth_at_the_stopping_beliefs():
    assert c.v_one.diff(p).subs(p, c.p1_star).subs(EXAMPLE) == 0
    assert c.v1_bar.diff(p).subs(p, c.p1_bar).subs(EXAMPLE) == 0
    assert c.v2_bar.diff(p).subs(p, c.p1_bar).subs(EXAMPLE) > 0


def test_payoff_of_a_switching_profile():
    thresholds = [c.p1_bar, Rational(3, 20), Rational(1, 5)]
    payoff = c.game.payoff(thresholds, [(0, 0), (1, 0), (0, 1), (1, 1)], player=2)
    assert payoff.subs(EXAMPLE).subs(p, Rational(1, 6)) == Rational(618199, 707472)


@pytest.mark.parametrize(("belief", "value"), [(0, 2), ("0.125", 2), (1, 6)])
def test_the_planners_value_at_the_edges(belief, value):
    assert evaluate(c.planner_value, r=1, s=1, h=4, lam2="0.5", p2_star="0.43", p=belief) == value


def test_a_player_who_is_safe_after_a_success_learns_nothing_of_use():
    assert c.game.pieces([c.p1_bar], [(0, 0), (1, 0)], player=2) == [s, s]


def test_equal_players_pool_into_the_cooperative_cutoff():
    n, rate = sympy.symbols("n rate", positive=True)
    team = Game([Player(rate, s, h), Player((n - 1) * rate, (n - 1) * s, h)])
    assert vanishes(team.planner_cutoff(1) - r * s / (r * rate * h + n * rate * (rate * h - s)))


def test_a_float_means_its_decimals():
    assert Game([Player(0.9, 1, 4)], r=0.1).single_agent_cutoff(1) == Rational(1, 27)


def test_every_listed_name_exists():
    assert {"p1_star", "bellman", "equation"} <= set(dir(c))
    assert all(getattr(c, name) is not None for name in dir(c))
    assert all(isinstance(c.equation(number), sympy.Eq) for number in range(1, 16))
    assert not hasattr(c, "p3_star")


def test_importing_derives_nothing():
    code = "import sys; from symbolic import continuous; sys.exit('sympy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: c.equation(16), "from 1 to 15"),
        (lambda: c.equation(4, player=3), "1 or 2"),
        (lambda: c.game.diagonal(0), "from 1 to 2"),
        (lambda: c.game.ode((1, 2)), "0 or 1"),
        (lambda: c.game.homogeneous((0, 0)), "nobody experiments"),
        (lambda: Player("1 + 1", s, h), "SymPy expression"),
        (lambda: Player(1, s, float("nan")), "finite number"),
        (lambda: Player(0, s, h), "rate must be positive"),
        (lambda: Player(1, 5, 4), "must exceed the safe flow"),
        (lambda: Player(1, s * p, h), "cannot hold p"),
        (lambda: Player(1, sympy.Symbol("k1"), h), "cannot hold k1"),
        (lambda: Game(c.game.players, r=-1), "r must be positive"),
        (lambda: Game(c.game.players[0]), "must be a list"),
        (lambda: Game.general(2.5), "whole number"),
        (lambda: c.game.diagonal(1.0), "whole number"),
        (lambda: c.game.ode(1), "for each of 2 players"),
        (lambda: c.game.matched((1, 0), 1, 1, s), r"belief must lie in \(0, 1\)"),
        (lambda: c.game.matched((1, 0), 1, c.p1_bar, "s"), "value must be"),
        (lambda: c.game.payoff([0.5, 0.25], [(0, 0), (1, 0), (1, 1)]), "must increase"),
    ],
)
def test_bad_calls_name_their_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
