"""The test points reach every regime, and the checks raise no false alarm at extreme parameters."""

from collections import Counter
from fractions import Fraction
from itertools import islice

import pytest

from proofs_check.claims.paper import Check
from proofs_check.claims.points import drawn
from proofs_check.claims.trials import run_trials
from proofs_check.papers import dks, equal, unequal

TINY = Fraction(1, 10**20)


def point_of(paper, values):
    return dict(zip(paper.parameters, map(Fraction, values), strict=True))


@pytest.mark.parametrize("paper", [dks.PAPER, unequal.PAPER], ids=lambda paper: paper.id)
def test_half_of_the_points_have_a_cutoff_equilibrium(paper):
    games = [paper.case(point, 15).game for point in islice(drawn(paper, {}, seed=1), 24)]
    assert Counter(game.has_cutoff_equilibrium for game in games) == {True: 12, False: 12}
    assert sum(abs(game.p1_prime / game.p2_prime - 1) < 1e-3 for game in games) >= 6


@pytest.mark.parametrize(
    ("paper", "values"),
    [
        (dks.PAPER, (200, 1, 2, "0.6")),
        (dks.PAPER, (TINY, 1, 2, Fraction(1, 2) + TINY)),
        (dks.PAPER, (10**9, 3, 10**20, 1 - TINY)),
        (equal.PAPER, (10**6, 1, 1 + TINY)),
        (unequal.PAPER, (TINY, 10**60, 10**61, TINY)),
    ],
)
@pytest.mark.parametrize("digits", [1, 50])
def test_extreme_parameters_raise_no_false_alarm(paper, values, digits):
    checks = [claim for claim in paper.claims.values() if isinstance(claim, Check)]
    ids = [check.id for check in checks if not (check.erratum or check.at)]
    trials = run_trials(paper, ids, point_of(paper, values), digits, seed=0)
    assert len(trials) > len(ids) / 2
    assert {id: trial.failure for id, trial in trials.items() if trial.verdict != "checked"} == {}


@pytest.mark.parametrize(
    "values", [("0.02", 3, "3.5", "0.9"), (1, 1, 4, "0.999"), (200, 1, 2, "0.6"), (TINY, 1, 10**6, "0.5")]
)
def test_errors_that_no_parameters_escape_are_refuted_at_the_users(values):
    ids = ["dks.prop4.sequences", "dks.footnote2"]
    trials = run_trials(dks.PAPER, ids, point_of(dks.PAPER, values), digits=50, seed=0)
    assert [trials[id].verdict for id in ids] == ["refuted", "refuted"]


def test_a_proved_result_applies_where_its_margin_is_past_all_digits():
    trials = run_trials(dks.PAPER, ["dks.b2"], point_of(dks.PAPER, (10**6, 1, 4, "0.5")), digits=50, seed=0)
    assert trials["dks.b2"].verdict == "checked"
