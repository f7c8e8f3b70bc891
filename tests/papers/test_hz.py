"""What the claims about Hu and Zou cover. Each claim also runs as a test of its own."""

from functools import cache
from itertools import islice

import pytest

from proofs_check.claims.paper import Check
from proofs_check.claims.points import drawn, pinned
from proofs_check.claims.trials import run_trials
from proofs_check.papers.hz import PAPER
from proofs_check.papers.hz.case import Team
from proofs_check.papers.hz.regimes import example

SAMPLED = [id for id, claim in PAPER.claims.items() if isinstance(claim, Check) and not claim.at]


@cache
def trials_at(**changes):
    return run_trials(PAPER, SAMPLED, pinned(PAPER, example("1.5", 2, "0.5") | changes), 15, 0)


def test_every_numbered_equation_but_one_is_proved_or_refuted():
    assert [number for number in range(1, 69) if PAPER.on_record(f"hz.eq{number}") == "checked"] == [61]


def test_every_error_has_a_correction_that_holds():
    errors = [id for id, claim in PAPER.claims.items() if claim.erratum]
    assert {PAPER.on_record(f"{id}.corrected") for id in errors} == {"proved", "checked"}


@pytest.mark.parametrize(
    "id", ["lemma1", "lemma2.corrected", "prop1.i", "prop2.i", "prop4", "thm3.iv.corrected", "thm4.2"]
)
def test_results_meet_an_oracle_with_a_known_good_arm(id):
    assert trials_at(prior=1)[f"hz.{id}"].oracles


@pytest.mark.parametrize(
    "id",
    [
        *(
            "prop1.ii",
            "prop2.ii",
            "prop2.iii",
            "prop2.iv",
            "prop3.i",
            "prop3.ii",
            "thm1.i",
            "thm1.iii",
            "thm2",
        ),
        *("thm3.lone_worker", "thm3.ii.corrected", "thm3.iii", "thm4.1.corrected", "thm4.2"),
    ],
)
def test_results_meet_an_oracle_with_an_uncertain_arm(id):
    assert trials_at()[f"hz.{id}"].oracles


@pytest.mark.parametrize("seed", [0, 1])
def test_the_default_points_reach_every_regime(seed):
    cases = [Team(point, 15) for point in islice(drawn(PAPER, {}, seed), 24)]
    assert {case.model.scenario for case in cases if case.learns()} == {"I", "II"}
    assert {case.equilibrium.tau > 0 for case in cases if case.game_learns()} == {False, True}
    assert {case.model.assumption_1 for case in cases if case.learns()} == {False, True}
    assert {0, 1} < {case.prior for case in cases}
    assert any(case.prior == case.pi_min for case in cases)
    assert any(1 < case.prior / case.eta_min < 1.000001 for case in cases)


@pytest.mark.parametrize(
    "changes",
    [
        {"n": 1, "prior": 1},
        {"n": 1000, "lam": "0.001"},
        {"prior": "1/27"},
        {"prior": "0." + "9" * 25},
        {"delta": "0.9999"},
        {"delta": "1e-9", "gamma": "1e12"},
        {"lam": "1e4", "ell": "1e-40"},
    ],
    ids=str,
)
def test_extreme_parameters_raise_no_false_alarm(changes):
    trials = trials_at(**changes)
    assert len(trials) > 15
    for id, trial in trials.items():
        assert trial.verdict in ("checked", PAPER.on_record(id)), f"{id}: {trial.failure}"
