"""The solvers against solutions that were computed, and confirmed by quadrature, without the toolkit."""

import json
from fractions import Fraction
from itertools import groupby
from pathlib import Path

import pytest

from numeric import continuous
from numeric.inputs import exact

SETS = json.loads((Path(__file__).parents[1] / "data" / "continuous-reference.json").read_text())["sets"]


def cases(key="name"):
    return pytest.mark.parametrize("case", [pytest.param(c, id=c["name"]) for c in SETS if key in c])


def model(case, digits=50):
    return continuous.Model(case["r"], case["s"], case["h"], case["lam2"], digits)


def agree(ours, theirs, digits=48):
    return abs(exact(ours, "ours") / Fraction(theirs) - 1) < Fraction(1, 10**digits)


def assert_same_profile(profile, reference):
    merged = [list(run)[-1] for _, run in groupby(reference["profile"], lambda row: (row["k1"], row["k2"]))]
    assert list(profile.actions) == [(row["k1"], row["k2"]) for row in merged]
    assert all(agree(ours, row["upto"]) for ours, row in zip((*profile.thresholds, 1), merged, strict=True))
    assert agree(profile.p_s1, reference["pS1"]) and agree(profile.p_s2, reference["pS2"])
    for row in reference["payoffs"]:
        assert agree(profile.payoff(1, row["p"]), row["v1"]) and agree(profile.payoff(2, row["p"]), row["v2"])


@cases()
def test_thresholds(case):
    game = model(case)
    for name in ("p1_star", "p2_star", "p1_prime", "p2_prime", "lam2_star"):
        assert agree(getattr(game, name), case[name]), name
    assert agree(game.p1_bar, case["pbar1"]) and agree(game.p2_bar, case["pbar2"])
    assert game.has_cutoff_equilibrium is case["cutoff_equilibrium_exists"]
    assert game.has_cutoff_equilibrium or {each.player for each in game.cutoff_profile().deviations} == {1}


@cases()
def test_the_gap_between_the_two_cutoffs_of_player_2(case):
    game = model(case, digits=200)
    assert agree(exact(game.p2_prime, "") - exact(game.p2_star, ""), case["p2_prime_minus_p2_star"], digits=9)


@cases()
def test_planner(case):
    plan = model(case).planner()
    assert plan.actions == ((0, 0), (1, 0), (1, 1))
    assert agree(plan.cutoffs[0], case["p1_star"]) and agree(plan.cutoffs[1], case["p2_star"])
    assert all(agree(plan.value(row["p"]), row["v"]) for row in case["planner"])
    assert not plan.is_equilibrium


@cases()
def test_equilibrium(case):
    assert_same_profile(model(case).equilibrium(), case["player2_cutoff_equilibrium"])


@cases("switching_valid")
def test_switching_equilibrium(case):
    reference = case["switching_valid"]
    assert_same_profile(model(case).equilibrium(reference["free_thresholds"]), reference)


@cases("switching_invalid")
def test_switches_that_make_no_equilibrium(case):
    game, reference = model(case), case["switching_invalid"]
    profile = game.switching_profile(reference["free_thresholds"])
    assert_same_profile(profile, reference)
    deviation = profile.deviations[0]
    assert (deviation.player, deviation.better) == (reference["deviator"], "safe")
    assert agree(deviation.lower, reference["v2_below_s_from"])
    assert agree(deviation.upper, reference["v2_below_s_to"])
    assert agree(profile.payoff(2, reference["worst_belief"]), reference["v2_at_worst_belief"])
    if reference["recovers_before_end_of_stretch"]:
        # The reference gives pbar2 here. The payoff is already rising there, so its minimum lies below.
        assert profile.slope(2, reference["worst_belief"]) > 1e-4
        assert abs(profile.slope(2, deviation.worst)) < 1e-45
    else:
        assert agree(deviation.worst, reference["worst_belief"])
    with pytest.raises(ValueError, match="no equilibrium: player 2 gains by playing safe"):
        game.equilibrium(reference["free_thresholds"])
