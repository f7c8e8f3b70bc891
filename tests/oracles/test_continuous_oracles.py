import json
from fractions import Fraction
from pathlib import Path
from types import SimpleNamespace

import pytest

from numeric.continuous import Player
from proofs_check.oracles.continuous import INDUCTION_ERROR, QUADRATURE_ERROR, Bandit

SETS = json.loads((Path(__file__).parents[1] / "data" / "continuous-reference.json").read_text())["sets"]
EQUILIBRIA = [
    pytest.param(case, case[kind], id=f"{case['name']}-{kind}")
    for case in SETS
    for kind in ("player2_cutoff_equilibrium", "switching_valid")
    if kind in case
]


def bandit(case):
    r, s, h, lam2 = (float(case[name]) for name in ("r", "s", "h", "lam2"))
    return Bandit(r, [Player(1, s, h), Player(lam2, s, h)])


def strategies(reference):
    return SimpleNamespace(
        thresholds=[Fraction(piece["upto"]) for piece in reference["profile"][:-1]],
        actions=[(piece["k1"], piece["k2"]) for piece in reference["profile"]],
    )


def column(rows, name):
    return [Fraction(row[name]) if name == "p" else float(row[name]) for row in rows]


@pytest.mark.parametrize(("case", "reference"), EQUILIBRIA)
def test_quadrature_gives_the_reference_payoffs(case, reference):
    for row in reference["payoffs"]:
        payoffs = bandit(case).payoffs(strategies(reference), Fraction(row["p"]))
        assert payoffs == pytest.approx([float(row["v1"]), float(row["v2"])], rel=QUADRATURE_ERROR)


@pytest.mark.parametrize(("case", "reference"), EQUILIBRIA)
@pytest.mark.parametrize("player", [1, 2])
def test_no_response_beats_an_equilibrium(case, reference, player):
    rows = reference["payoffs"]
    best = bandit(case).best_response(strategies(reference), player, column(rows, "p"))
    assert best.values == pytest.approx(column(rows, f"v{player}"), rel=INDUCTION_ERROR)


@pytest.mark.parametrize(
    "case", [case for case in SETS if "switching_invalid" in case], ids=lambda c: c["name"]
)
def test_a_best_response_finds_the_deviation(case):
    reference = case["switching_invalid"]
    best = bandit(case).best_response(strategies(reference), 2, [Fraction(reference["worst_belief"])])
    assert best.values[0] >= float(case["s"]) > float(reference["v2_at_worst_belief"])


@pytest.mark.parametrize("case", SETS, ids=lambda case: case["name"])
def test_the_planner_finds_the_reference_values(case):
    best = bandit(case).planner(column(case["planner"], "p"))
    assert best.values == pytest.approx(column(case["planner"], "v"), rel=INDUCTION_ERROR)


def test_the_planner_switches_at_the_reference_cutoffs():
    best = bandit(SETS[0]).planner([0.1249, 0.1251, 0.4326, 0.4327])
    assert best.actions == [(0, 0), (1, 0), (1, 0), (1, 1)]


def test_simulation_agrees_with_quadrature_for_three_players():
    game = Bandit(0.5, [Player(1, 1, 4), Player(0.5, 2, 7), Player(2, 1, 1)])
    profile = SimpleNamespace(
        thresholds=[0.2, 0.3, 0.5], actions=[(0, 0, 0), (0, 1, 0), (1, 0, 1), (1, 1, 0)]
    )
    estimates = game.simulate(profile, 0.6, seed=1, draws=400_000)
    for (mean, error), payoff in zip(estimates, game.payoffs(profile, 0.6), strict=True):
        assert abs(mean - payoff) < error < 0.03


def test_a_player_who_never_stops_earns_the_expected_flow():
    always = SimpleNamespace(thresholds=[], actions=[(1, 0)])
    assert bandit(SETS[0]).payoffs(always, 0.3) == pytest.approx([1.2, 1], rel=QUADRATURE_ERROR)


def test_certain_beliefs_are_refused():
    with pytest.raises(ValueError, match=r"must lie in \(0, 1\)"):
        bandit(SETS[0]).planner([1])


def test_numbers_may_be_written_as_the_solvers_take_them():
    alone = Bandit("1", [Player("1", "1.0", "8/2")])
    assert alone.planner(["1/4"]).values == pytest.approx([19 / 16], rel=INDUCTION_ERROR)
