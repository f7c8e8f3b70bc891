"""The derivations against formulas worked out separately, and against a solved plan."""

import pytest
import sympy
from sympy import Eq, LambertW, Rational, exp, log

from numeric import evaluate
from numeric.discrete import Model
from symbolic import discrete
from symbolic.discrete import (
    F,
    G,
    H_after,
    H_next,
    a,
    a_next,
    alpha,
    delta,
    ell,
    gamma,
    lam,
    n,
    pi,
    pi_next,
    prior,
)
from symbolic.discrete.algebra import collected, solved

THETA = lam * n
PI_MIN = (1 - delta) / (delta * THETA * (gamma - 1))


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("pi_min", PI_MIN),
        ("eta_min", n * PI_MIN),
        ("assumption_1", delta * lam * (gamma - 1) > 1 - delta),
        ("scenario_1", delta * exp(-THETA) * (1 + THETA * gamma) < 1),
        ("h_recursion", Eq(H_next, (gamma - 1 + a_next) * ell + delta * (1 - F(a_next)) * H_after)),
        ("marginal_value", -ell + delta * pi * F(a).diff(a) * H_next),
        ("v_star", G - (gamma - 1 + a) * ell / (1 - delta * exp(-THETA * a))),
        ("success_if_good", (prior - PI_MIN) / (prior * (1 - PI_MIN))),
        ("pi_bar", (1 - delta) / (delta * (exp(-THETA) * (1 + THETA * gamma) - 1))),
        (
            "theta_star",
            (1 - delta) / (delta * (gamma - 1)) * (1 + 1 / LambertW(prior / (1 - prior) / sympy.E)),
        ),
        ("phi", log(1 + delta * THETA * (gamma - 1 + a_next) + -1 / pi_next * (1 - delta)) / THETA),
        ("game_phi", log(1 + delta * lam * (gamma - 1 + a_next) + -1 / pi_next * (1 - delta)) / THETA),
        ("deadline_action", log(1 + delta * THETA * H_next / ell - 1 / pi_next) / THETA),
        ("sole_winner_share", (1 - delta) * exp(lam * alpha * (n - 1)) / (delta * gamma * pi * THETA)),
        ("per_pair_share", (1 - delta) * exp(lam * alpha) / (delta * gamma * pi * THETA)),
    ],
)
def test_results_have_the_form_that_one_would_write(name, expected):
    assert getattr(discrete, name) == expected


@pytest.mark.parametrize("number", range(1, 69))
def test_every_equation_is_an_open_relation(number):
    relation = discrete.equation(number)
    assert isinstance(relation, sympy.Rel)
    assert not relation.atoms(sympy.Dummy) and not relation.has(sympy.nan, sympy.zoo)


def period_of(plan, t):
    """Period t of a symmetric plan of two agents, in the derivations' symbols."""
    now = {"a": plan.action(t), "pi": plan.belief(t - 1), "v": plan.value(t), "others": plan.action(t)}
    later = {
        "a": plan.action(t + 1),
        "pi": plan.belief(t),
        "v": plan.value(t + 1),
        "others": plan.action(t + 1),
    }
    losses = {"H_next": plan.H(t + 1), "H_after": plan.H(t + 2), "O_next": plan.H(t + 1)}
    return now | {f"{name}_next": value for name, value in later.items()} | losses


@pytest.mark.parametrize(
    ("kind", "numbers"),
    [
        ("cooperative", [1, 4, 5, 8, 9, 15, 21, 22, 23, 24, 40, 41, 42, 44, 47, 52, 54, 55, 59, 60]),
        ("equilibrium", [25, 28, 29, 30, 31, 32, 33, 64, 65, 67, 68]),
    ],
)
def test_equations_hold_along_a_solved_plan(kind, numbers):
    model = Model("0.9", 2, "1.5", 2, ell=3)
    values = (
        model.parameters | period_of(getattr(model, kind)("0.5"), 2) | {"dv_da": 0, "dv_da_next": 0, "M": 0}
    )
    for number in numbers:
        relation = discrete.equation(number)
        gap = (relation.lhs - relation.rhs).replace(F, sympy.Lambda(a, discrete.team.success)).doit()
        assert abs(evaluate(1 + gap, **values) - 1) < 1e-45, number


@pytest.mark.parametrize("number", [0, 69, -1, 2.5, "21", None, [21]])
def test_other_numbers_are_refused(number):
    with pytest.raises(ValueError, match="from 1 to 68"):
        discrete.equation(number)


def test_all_that_is_listed_can_be_had():
    assert {"delta", "pi_min", "bellman", "equation"} <= set(dir(discrete))
    assert all(getattr(discrete, name) is not None for name in dir(discrete))
    with pytest.raises(AttributeError, match="pi_max"):
        _ = discrete.pi_max


@pytest.mark.parametrize(
    ("backward", "forward"), [("phi", "forward_action"), ("game_phi", "game_forward_action")]
)
def test_forward_maps_undo_the_backward_ones(backward, forward):
    assert sympy.cancel(getattr(discrete, forward).subs(a, getattr(discrete, backward)) - a_next) == 0


@pytest.mark.parametrize("rule", ["sole_winner", "per_pair"])
@pytest.mark.parametrize("players", [2, 4])
def test_transfers_are_what_the_reward_sums_to(rule, players):
    def paid(winners):
        return discrete.share if rule == "per_pair" or winners == 1 else 0

    reward = discrete.reward.subs(n, players).doit().replace(discrete.vartheta, paid)
    transfer = getattr(discrete, f"{rule}_transfer").subs(n, players)
    success = 1 - exp(-lam * (a + (players - 1) * alpha))
    point = {a: log(3), alpha: log(2), lam: 1, delta: Rational(1, 2)}
    assert sympy.expand((success * (reward - G) - transfer).subs(point)) == 0


def test_any_chance_of_success():
    mine = sympy.Symbol("a")
    technology = discrete.Technology(mine / (1 + mine))
    assert sympy.cancel(technology.marginal_value - (delta * pi * H_next / (1 + a) ** 2 - ell)) == 0
    assert sympy.cancel(technology.cutoff - THETA * PI_MIN) == 0
    assert sympy.cancel(technology.posterior.subs(pi, technology.previous_belief) - pi_next) == 0


@pytest.mark.parametrize("success", ["a/2", 0.5, lam])
def test_a_chance_of_success_is_an_expression_in_the_action(success):
    with pytest.raises(ValueError, match="SymPy expression in a"):
        discrete.Technology(success)


def test_algebra_sees_through_reciprocal_exponentials():
    assert solved(2 * exp(a + pi) - 1 / delta, exp(-a - pi)) == 2 * delta
    assert collected(pi * delta * gamma - pi * delta + 1, pi) == pi * delta * (gamma - 1) + 1
    with pytest.raises(ValueError, match="not linear"):
        solved(pi**2 - 2, pi)
