"""Games of any players, against brute force, and the equilibrium test at its hard cases."""

import random
from fractions import Fraction

import pytest
import sympy

from numeric import evaluate
from numeric.continuous import Game, Model, Player
from proofs_check.oracles.continuous import Bandit
from symbolic import continuous as symbolic

BELIEFS = [0.03, 0.11, 0.23, 0.37, 0.62, 0.9]
PAPER = Model(r=1, s=1, h=4, lam2="0.5")


def oracle(game):
    return Bandit(game.r, game.players)


def drawn(seed):
    """A game with simple numbers, so that ties are common, and an arbitrary profile of it."""
    draw = random.Random(seed)
    players = []
    for _ in range(draw.randint(1, 4)):
        rate, safe = Fraction(draw.choice([1, 2, 4]), 2), draw.randint(1, 3)
        players.append(Player(rate, safe, safe / rate * draw.choice([2, 3, 10])))
    game = Game(draw.choice(["0.1", 1, 2]), players, digits=20)
    thresholds = sorted(Fraction(k, 20) for k in draw.sample(range(1, 20), draw.randint(0, 4)))
    actions = [[draw.randint(0, 1) for _ in players] for _ in range(len(thresholds) + 1)]
    return game, game.profile(thresholds, actions)


@pytest.mark.parametrize("seed", range(25))
def test_payoffs_are_the_payoff_integral(seed):
    game, profile = drawn(seed)
    for belief in BELIEFS:
        ours = [float(profile.payoff(i + 1, belief)) for i in range(len(game.players))]
        assert ours == pytest.approx(oracle(game).payoffs(profile, belief), rel=1e-9)
        assert float(profile.value(belief)) == pytest.approx(sum(ours))


@pytest.mark.parametrize("seed", range(25))
def test_the_planner_attains_the_optimum(seed):
    game, _ = drawn(seed)
    plan = game.planner()
    ours = [float(plan.value(belief)) for belief in BELIEFS]
    assert ours == pytest.approx(oracle(game).planner(BELIEFS).values, rel=1e-7)


@pytest.mark.parametrize("seed", range(25))
def test_verdicts_agree_with_best_responses(seed):
    game, arbitrary = drawn(seed)
    for profile in (arbitrary, game.cutoff_profile()):
        assert profile.is_equilibrium == (not profile.deviations)
        for found in (each for each in profile.deviations if each.upper - each.lower > 0.005):
            inside = float(found.lower + 3 * found.upper) / 4
            (best,) = oracle(game).best_response(profile, found.player, [inside]).values
            assert best > profile.payoff(found.player, inside) * (1 + 1e-9)
        for player in range(1, len(game.players) + 1) if profile.is_equilibrium else ():
            ours = [float(profile.payoff(player, belief)) for belief in BELIEFS]
            assert ours == pytest.approx(
                oracle(game).best_response(profile, player, BELIEFS).values, rel=1e-7
            )


def test_the_planner_may_take_a_player_off_the_risky_arm_again():
    game = Game(1, [Player(1, 1, 2), Player(1, 2, 10)])
    plan, beliefs = game.planner(), [0.05, 0.1, 0.13, 0.2, 0.5]
    assert plan.actions == ((0, 0), (1, 0), (1, 1), (0, 1), (1, 1))
    assert [plan.actions_at(belief) for belief in beliefs] == oracle(game).planner(beliefs).actions
    assert plan.cutoffs == (None, plan.thresholds[1])


def test_the_planner_starts_equal_players_together():
    plan = Game(1, [Player(1, 1, 4)] * 5).planner()
    assert plan.actions == ((0,) * 5, (1,) * 5)
    assert plan.slope(None, "1/19", "right") == 0 < plan.slope(None, "0.053")


@pytest.mark.parametrize("n", [1, 2, 3, 4])
def test_equal_players_have_no_cutoff_equilibrium(n):
    game = Game("0.3", [Player(1, 1, 4)] * n)
    assert game.has_cutoff_equilibrium == (n == 1)
    assert all(found.lower < found.upper for found in game.cutoff_profile().deviations)


def test_the_order_of_the_players_does_not_matter():
    mirrored = Game(1, PAPER.players[::-1]).equilibrium(["0.2"])
    assert mirrored.payoff(1, "0.3") == PAPER.equilibrium(["0.2"]).payoff(2, "0.3")


def test_symbolic_and_numeric_payoffs_agree():
    thresholds, actions = ["1/10", "1/5", "1/2"], [(0, 0, 0), (1, 0, 1), (0, 1, 0), (1, 1, 0)]
    players = [(1, 1, 4), (2, 3, 5), (3, 2, 1)]
    formula = symbolic.Game([symbolic.Player(*each) for each in players]).payoff(
        [sympy.Rational(each) for each in thresholds], actions
    )
    ours = Game("0.7", [Player(*each) for each in players]).profile(thresholds, actions).value("0.6")
    assert abs(ours - evaluate(formula, r="0.7", p="0.6")) < 1e-49


def test_both_safe_fails_above_each_single_agent_cutoff():
    assert not PAPER.profile([], [(0, 0)]).is_equilibrium
    found = PAPER.cutoff_profile(["0.75", "0.75"]).deviations
    assert [(each.player, each.better, each.lower, each.upper) for each in found] == [
        (1, "risky", PAPER.p1_bar, 0.75),
        (2, "risky", PAPER.p2_bar, 0.75),
    ]


@pytest.mark.parametrize(("shift", "better"), [(-1, "safe"), (1, "risky")])
def test_a_cutoff_that_is_off_by_a_hair_is_no_equilibrium(shift, better):
    cutoff = Fraction(1, 7) + Fraction(shift, 10**200)
    assert PAPER.cutoff_profile([Fraction(1, 7), PAPER.p2_prime]).is_equilibrium
    (found,) = PAPER.cutoff_profile([cutoff, PAPER.p2_prime]).deviations
    assert (found.player, found.better) == (1, better)


def test_a_threshold_in_decimals_is_exact():
    (found,) = PAPER.cutoff_profile(["1/7", "0.446561404626632252976430747801045587667253148366"]).deviations
    assert (found.player, found.better) == (2, "safe")


@pytest.mark.parametrize("switches", [[], ["0.2"], ["0.16", "0.175", "0.19"]])
def test_an_equilibriums_thresholds_can_be_passed_back(switches):
    game = Model(r=1, s=1, h=4, lam2="0.95")
    found = game.equilibrium(switches)
    assert game.profile(found.thresholds, found.actions).is_equilibrium
    assert [found.actions_at(threshold) for threshold in found.thresholds] == list(found.actions[:-1])


def test_thresholds_with_more_digits_can_be_passed_back():
    coarse = Model(r=1, s=1, h=4, lam2="0.5", digits=20)
    assert coarse.cutoff_profile([PAPER.p1_bar, PAPER.p2_prime]).is_equilibrium
    assert not PAPER.cutoff_profile([PAPER.p1_bar, coarse.p2_prime]).is_equilibrium


def test_kinks_and_smooth_pasting():
    found = PAPER.equilibrium()
    assert found.payoff(2, PAPER.p1_bar) == 1
    assert found.slope(1, PAPER.p1_bar, "right") == found.slope(2, PAPER.p1_bar, "left") == 0
    assert found.slope(2, PAPER.p1_bar, "right") > 1
    kinks = [found.slope(i, PAPER.p2_prime, "right") - found.slope(i, PAPER.p2_prime, "left") for i in (1, 2)]
    assert kinks[0] > 0.01 and abs(kinks[1]) < 1e-49


def test_a_payoff_jumps_where_experiments_stop():
    profile = PAPER.profile(["0.2", "0.3", "0.4"], [(0, 0), (1, 0), (0, 0), (1, 1)])
    assert profile.payoff(1, "0.3") > profile.payoff(1, "0.3000001") == 1


def test_a_crossing_that_happens_to_be_rational():
    game = Model(r=1, s=1, h=4, lam2="1/3")
    assert abs(game.p1_prime * 5 - 1) < 1e-15
    with pytest.raises(ValueError, match=r"below 0\.20*, where player 1's payoff meets his diagonal"):
        game.switching_profile(["0.2"])


def test_more_switches_than_python_has_stack():
    switches = [Fraction(16, 100) + Fraction(i, 10**5) for i in range(1500)]
    assert len(Model("0.7", 1, 4, "0.95", digits=10).equilibrium(switches).actions) > 1500


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Game(1, []), "at least one Player"),
        (lambda: Game(1, [(1, 1, 4)]), "must be a Player"),
        (lambda: Game(1, [Player(1, 1, 4), Player(2, 1, "0.5")]), r"player 2's lump sum must lie in \(0.5,"),
        (lambda: Game(1, [Player(1, 1, 4)] * 3).equilibrium(), "no cutoff equilibrium: player"),
        (lambda: Game(1, [Player(1, 1, 4)] * 3).equilibrium(["0.2"]), "for two players"),
        (lambda: PAPER.profile(["0.3", "0.2"], [(0, 0), (0, 0), (1, 1)]), "must increase"),
        (lambda: PAPER.profile(["0.3"], [(0, 0)]), "need 2 sets of actions"),
        (lambda: PAPER.profile([], [(0, 2)]), r"0 \(safe\) or 1 \(risky\)"),
        (lambda: PAPER.cutoff_profile(["0.3"]), "each of 2 players"),
        (lambda: PAPER.equilibrium("0.2"), "must be a list"),
        (lambda: PAPER.equilibrium(["1/7"]), "above the lowest single-agent cutoff"),
        (lambda: PAPER.equilibrium(["0.2", "0.19"]), "switch 2 must lie above the switch before it"),
        (lambda: PAPER.equilibrium().payoff(0, "0.5"), "player must be a whole number from 1 to 2"),
        (lambda: PAPER.equilibrium().payoff(1, "1.5"), r"p must lie in \[0, 1\]"),
        (lambda: PAPER.equilibrium().slope(1, "0.5", "up"), "side must be"),
    ],
)
def test_bad_calls_name_their_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()
