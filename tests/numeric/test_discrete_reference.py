"""The solvers against solutions that were computed, by two methods each, without the toolkit."""

import json
from fractions import Fraction
from pathlib import Path

import pytest

from numeric import discrete, evaluate
from numeric.inputs import exact
from symbolic import discrete as formulas

REFERENCE = json.loads((Path(__file__).parents[1] / "data" / "discrete-reference.json").read_text())


def assert_matches(value, expected):
    if expected == "inf":
        assert value == float("inf")
    else:
        assert abs(exact(value, "value") - Fraction(expected)) <= Fraction(expected) / 10**48


def model_and_prior(name):
    parameters = dict(REFERENCE["sets"][name]["params"])
    prior = parameters.pop("prior")
    return discrete.Model(**parameters), prior


def assert_plan_matches(plan, expected):
    for t, (action, belief) in enumerate(zip(expected["actions"], expected["posteriors"], strict=True), 1):
        assert_matches(plan.action(t), action)
        assert_matches(plan.belief(t), belief)
    assert_matches(plan.value(1), expected["v1"])
    assert_matches(plan.total_effort, expected["total_effort"])


@pytest.mark.parametrize("name", REFERENCE["sets"])
def test_thresholds(name):
    (model, _), expected = model_and_prior(name), REFERENCE["sets"][name]
    assert model.scenario == expected["scenario"]
    assert_matches(model.pi_min, expected["pi_min"])
    assert_matches(model.eta_min, expected["eta_min"])


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        (name, kind)
        for name, plans in REFERENCE["sets"].items()
        for kind in ("cooperative", "equilibrium")
        if plans[kind]
    ],
)
def test_plans(name, kind):
    (model, prior), expected = model_and_prior(name), REFERENCE["sets"][name][kind]
    plan = getattr(model, kind)(prior)
    assert plan.tau == expected["tau"]
    assert_plan_matches(plan, expected)
    assert_matches(plan.action(20), expected["action_20"])
    assert float(plan.tail_ratio) == pytest.approx(float(expected["tail_ratio"]), rel=1e-14)


@pytest.mark.parametrize(
    ("name", "deadline"),
    [(name, deadline) for name, plans in REFERENCE["deadline"].items() for deadline in plans],
)
def test_deadlines(name, deadline):
    model, prior = model_and_prior(name)
    plan = model.cooperative(prior, deadline=int(deadline))
    assert_plan_matches(plan, REFERENCE["deadline"][name][deadline])
    assert plan.action(int(deadline) + 1) == 0


@pytest.mark.parametrize("rule", ["sole_winner", "per_pair"])
@pytest.mark.parametrize("name", REFERENCE["share"])
def test_shares(name, rule):
    model, prior = model_and_prior(name)
    contract = model.contract(prior, rule)
    for t, share in enumerate(REFERENCE["share"][name][rule], 1):
        assert_matches(contract.share(t), share)


@pytest.mark.parametrize("case", REFERENCE["theta_star"])
def test_theta_star(case):
    parameters = {name: case[name] for name in ("delta", "gamma")}
    theta = discrete.Model(**parameters, lam=1).theta_star(case["prior"])
    assert_matches(theta, case["theta_star"])
    assert_matches(
        evaluate(formulas.total_effort, **parameters, lam=theta, n=1, prior=case["prior"]), case["A_star"]
    )
