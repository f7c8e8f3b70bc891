import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from proofs_check.oracles.discrete import (
    ACTION_ACCURACY,
    GRID_ACCURACY,
    VALUE_ACCURACY,
    Bandit,
    exponential,
    transfers,
)

REFERENCE = json.loads((Path(__file__).parents[1] / "data" / "discrete-reference.json").read_text())
HALF = Bandit(delta=0.9, gamma=2, prior=0.5)


def reference(name):
    given = {key: float(Fraction(value)) for key, value in REFERENCE["sets"][name]["params"].items()}
    bandit = Bandit(given["delta"], given["gamma"], given["prior"], given["ell"])
    return bandit, exponential(given["lam"] * given["n"])


@pytest.mark.parametrize("name", ["fig2_left", "fig2_right", "fig3_n2", "prior_one"])
def test_direct_optimisation_finds_the_reference_plan(name):
    bandit, success = reference(name)
    best, expected = bandit.optimum(success, 100), REFERENCE["sets"][name]["cooperative"]
    assert best.value == pytest.approx(float(expected["v1"]), rel=VALUE_ACCURACY)
    assert best.actions[0] == pytest.approx(float(expected["actions"][0]), abs=ACTION_ACCURACY)


@pytest.mark.parametrize("deadline", [1, 2, 10])
def test_backward_induction_finds_the_reference_value(deadline):
    bandit, success = reference("fig2_left")
    expected = float(REFERENCE["deadline"]["fig2_left"][str(deadline)]["v1"])
    assert bandit.backward_induction(success, deadline) == pytest.approx(expected, rel=GRID_ACCURACY)


def test_the_payoff_is_the_sum_over_periods_with_updated_beliefs():
    actions, belief, unsolved, total = [0.3, 1.0, 0.6], 0.5, 1.0, 0.0
    for t, action in enumerate(actions):
        chance = action / (1 + action)
        total += 0.9**t * unsolved * (1 - action + 0.9 * belief * chance * 20)
        unsolved *= 1 - belief * chance
        belief *= (1 - chance) / (1 - belief * chance)
    assert HALF.payoff(actions, lambda a: a / (1 + a)) == pytest.approx(total + 0.9**3 * unsolved * 10)


@pytest.mark.parametrize("success", [lambda a: a / (1 + a), exponential(1.5, [0.1, 0.5, 0.0, 0.2])])
def test_the_two_optimisers_agree_for_any_success_probability(success):
    direct = HALF.optimum(success, 4).value
    assert direct > HALF.safe
    assert HALF.backward_induction(success, 4) == pytest.approx(direct, rel=GRID_ACCURACY)


def test_a_player_rests_while_the_other_follows_the_single_agent_plan():
    worker = HALF.optimum(exponential(1.5), 60)
    idler = HALF.optimum(exponential(1.5, worker.actions), 60)
    assert idler.actions[:10] == pytest.approx(0)
    assert (worker.value, idler.value) == pytest.approx((12.756907, 13.947733), abs=1e-6)


def test_a_chance_that_rounds_to_one_gives_numbers():
    certain = Bandit(delta=0.9, gamma=2, prior=1)
    best = certain.optimum(exponential(200), 3).value
    assert certain.safe < best < certain.prize
    assert certain.backward_induction(exponential(200), 3) == pytest.approx(best, rel=GRID_ACCURACY)


def test_transfers_cancel_among_equals_and_reward_extra_effort():
    net = transfers(1.5, 4, [0.3, 0.3], lambda winners: 0.1 / (1 + winners))(np.array([0.3, 0.8]))
    assert net[0] == pytest.approx(0, abs=1e-15)
    assert net[1] > 0


@pytest.mark.parametrize("share", [0.0, 0.4])
def test_simulation_agrees_with_the_payoff(share):
    own, each_other = np.array([0.9, 0.2, 0.7]), np.array([0.1, 0.3, 0.2])
    run = HALF.simulate(
        1.5, [own, each_other, each_other], seed=1, shares=lambda winners: share, runs=200_000
    )
    exact = HALF.payoff(
        own, exponential(1.5, 2 * each_other), transfers(1.5, 3, each_other, lambda winners: share)
    )
    assert abs(run.payoff.mean - exact) < run.payoff.margin < 0.2
    assert abs(run.breakthrough.mean - 0.5 * (1 - np.exp(-1.5 * 3))) < run.breakthrough.margin < 0.01
