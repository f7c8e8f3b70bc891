"""Best responses, payoffs and other chances of success, against direct optimisation and known equilibria."""

import numpy as np
import pandas
import pytest
import sympy

from numeric import discrete
from numeric.discrete import concave
from proofs_check.oracles.discrete import Bandit, exponential
from symbolic.discrete import a, lam, n

DIGITS = 20
MODEL = discrete.Model("0.9", 2, "1.5", 2, digits=DIGITS)


def assert_same(plan, expected, periods):
    for t in periods:
        for quantity in "action", "belief", "value", "H":
            assert plan.enclosure(quantity, t).overlaps(expected.enclosure(quantity, t))


def floats(plan, periods):
    return [float(plan.action(t)) for t in range(1, periods + 1)]


@pytest.mark.parametrize("prior", ["0.05", "0.5", 1])
def test_the_equilibrium_is_a_best_response_to_itself(prior):
    equilibrium = MODEL.equilibrium(prior)
    assert_same(MODEL.best_response(prior, equilibrium), equilibrium, [1, 2, 15])


def test_one_player_may_do_all_the_work():
    alone = discrete.Model("0.9", 2, "1.5", digits=DIGITS).cooperative("0.5")
    assert_same(MODEL.best_response("0.5", 0), alone, [1, 2, 15])
    assert floats(MODEL.best_response("0.5", alone), 15) == [0] * 15
    assert list(map(float, MODEL.payoffs("0.5", [alone, 0]))) == pytest.approx(
        [12.756907, 13.947733], abs=1e-6
    )


@pytest.mark.parametrize("rule", ["sole_winner", "per_pair"])
def test_a_contract_makes_the_cooperative_plan_a_best_response(rule):
    contract = discrete.Model("0.9", 2, "0.2", 3, digits=DIGITS).contract("0.9", rule)
    assert_same(contract.best_response(), contract.plan, [1, 3, 10])
    assert float(contract.payoff(contract.plan)) == pytest.approx(float(contract.plan.value()), rel=1e-15)
    assert contract.payoff([1, 1, "0.5"]) < contract.best_response(deadline=3).value() < contract.plan.value()


def test_a_contract_works_with_a_cutoff_far_below_the_prior():
    contract = discrete.Model("0.9", "1e12", "0.5", 2, digits=DIGITS).contract("0.9")
    assert_same(contract.best_response(), contract.plan, [1, 30])


@pytest.mark.parametrize("seed", range(12))
def test_best_responses_to_random_paths(seed):
    draw, periods = np.random.default_rng(seed), 80
    delta, gamma, rate, prior = draw.uniform([0.5, 2, 0.3, 0.5], [0.8, 6, 2, 1]).round(3)
    listed = (draw.random(6) * draw.integers(0, 2, 6)).round(3)
    path, efforts = [
        (listed, np.pad(listed, (0, periods - 6))),
        (0.05, np.full(periods, 0.05)),
        (lambda t: 0.5**t, 0.5 ** np.arange(1, periods + 1)),
    ][seed % 3]
    model, bandit = discrete.Model(delta, gamma, rate, 2, digits=12), Bandit(delta, gamma, prior)
    plan, best = model.best_response(prior, [path]), bandit.optimum(exponential(rate, efforts), periods)
    assert floats(plan, 6) == pytest.approx(best.actions[:6], abs=1e-5)
    assert float(plan.value()) == pytest.approx(best.value, rel=1e-8)
    own = bandit.payoff(np.pad([0.3, 1], (0, periods - 2)), exponential(rate, efforts))
    assert float(model.payoffs(prior, [[0.3, 1], path])[0]) == pytest.approx(own, rel=1e-8)


@pytest.mark.parametrize("delta", ["0.3", "0.999999"])
def test_the_equilibrium_is_recovered_however_patient_the_players(delta):
    model = discrete.Model(delta, 20, "1.5", 2, digits=DIGITS)
    plan = model.equilibrium("0.5")
    assert_same(model.best_response("0.5", plan), plan, [1, 8])
    for payoff in model.payoffs("0.5", [plan, plan]):
        assert abs(payoff - plan.value()) < plan.value() / 10**DIGITS


def test_full_effort_on_a_bad_arm_earns_exactly_nothing():
    assert MODEL.payoffs(0, [1, 0]) == (0, 10)


@pytest.mark.parametrize(
    "path",
    [{1: 0.5}, {0.1, 0.5}, b"\x01", pandas.DataFrame([[0.5, 0.2]])],
    ids=lambda path: type(path).__name__,
)
def test_a_path_whose_items_are_not_its_actions_is_refused(path):
    for others in path, [path]:
        with pytest.raises(ValueError, match="in order"):
            MODEL.best_response("0.5", others)


def test_arrays_are_read_as_lists_and_numbers_are():
    assert MODEL.payoffs("0.5", [np.array(0.1), pandas.Series([0.5, 0.2])]) == MODEL.payoffs(
        "0.5", [0.1, [0.5, 0.2]]
    )


def test_sums_over_an_unknown_future_are_refused():
    plan = MODEL.best_response("0.5", 0)
    assert "action" in str(plan)
    with pytest.raises(ValueError, match="deadline"):
        _ = plan.total_effort


def test_the_exponential_as_a_users_own_chance_of_success():
    plan = MODEL.cooperative("0.95", deadline=6, success=1 - sympy.exp(-lam * n * a))
    assert_same(plan, MODEL.cooperative("0.95", deadline=6), range(1, 8))


@pytest.mark.parametrize("prior", [0.3, 0.8, 1])
@pytest.mark.parametrize(
    "success",
    [
        a / (1 + a),
        sympy.sqrt(a) / 2,
        a / 2,
        sympy.tanh(a),
        0.4 * (2 * a - a**2),
        sympy.log(1 + a),
        sympy.sin(a),
    ],
    ids=str,
)
def test_other_chances_of_success(success, prior):
    plan, bandit = MODEL.cooperative(prior, deadline=4, success=success), Bandit(0.9, 2, prior)
    chance = sympy.lambdify(a, success)
    assert float(plan.value()) == pytest.approx(bandit.payoff(floats(plan, 4), chance), rel=1e-13)
    assert float(plan.value()) == pytest.approx(bandit.backward_induction(chance, 4), rel=1e-4)
    assert plan.value() > bandit.optimum(chance, 4).value - 1e-12


def test_a_steep_chance_of_success_is_worth_trying_at_any_prior():
    plan = MODEL.cooperative("1e-30", deadline=3, success=sympy.sqrt(a) / 2)
    # Nothing is learnt, so H is G - L = 10, and (8) vanishes where 4 sqrt(a) = 9 prior.
    assert floats(plan, 3) == pytest.approx([(9e-30 / 4) ** 2] * 3, rel=1e-12, abs=0)


def test_the_best_of_several_local_optima():
    """With a linear F it is best to work in full and then stop, but other plans are stationary too."""
    plan, bandit = MODEL.cooperative("0.8", deadline=16, success=a / 2), Bandit(0.9, 2, 0.8)
    stops = [[1] * count + [0] * (16 - count) for count in range(17)]
    assert floats(plan, 16) == max(stops, key=lambda actions: bandit.payoff(actions, lambda x: x / 2))
    assert MODEL.cooperative("2/9", deadline=7, success=a / 2).total_effort == 0


@pytest.mark.parametrize("prior", ["0.4", "0.7"])
@pytest.mark.parametrize("success", [sympy.tanh(a), sympy.sin(a), a / 2 - a**3 / 20], ids=str)
def test_ruling_out_improvable_neighbours_loses_no_optimum(monkeypatch, success, prior):
    quick = MODEL.cooperative(prior, deadline=4, success=success)
    monkeypatch.setattr(concave._Search, "_improvable", lambda *_: False)
    assert_same(quick, MODEL.cooperative(prior, deadline=4, success=success), range(1, 5))


@pytest.mark.parametrize(
    ("success", "cause"),
    [
        (a**2 / 2, "concave"),
        (1 - sympy.exp(-(a**2)), "concave"),
        (a / (1 - 2 * a), "concave"),
        (a, "below 1"),
        (a * (1 - a), "increase"),
        ((1 + a) / 3, r"F\(0\)"),
        (sympy.Min(a, 0.5), "smooth"),
        (sympy.Symbol("b") * a, "depends on b"),
        ("a/2", "SymPy expression"),
    ],
    ids=str,
)
def test_chances_of_success_outside_the_guarantee(success, cause):
    with pytest.raises(ValueError, match=cause):
        MODEL.cooperative("0.5", deadline=3, success=success)


def test_another_chance_of_success_needs_a_deadline():
    with pytest.raises(ValueError, match="deadline"):
        MODEL.cooperative("0.5", success=a / 2)
