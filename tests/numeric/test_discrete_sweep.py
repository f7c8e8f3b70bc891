"""Sweeps against the certified solver."""

import pickle
from fractions import Fraction

import numpy as np
import pytest

from numeric import discrete
from numeric.discrete.sweeps import TOLERANCE

COUNT = 60


def assert_agrees(result, equilibrium):
    for row in result.to_frame().itertuples():
        model = discrete.Model(*map(Fraction, (row.delta, row.gamma, row.lam, row.n, row.ell)), digits=15)
        plan = (model.equilibrium if equilibrium else model.cooperative)(Fraction(row.prior))
        assert row.tau == float(plan.tau)
        expected = [float(x) for x in (plan.action(1), plan.value(), plan.total_effort)]
        assert [row.first_action, row.value, row.total_effort] == pytest.approx(
            expected, rel=TOLERANCE, abs=0
        )


@pytest.mark.parametrize("equilibrium", [False, True])
@pytest.mark.parametrize("priors", ["any", "near the cutoff", "near 1", "0 or 1"])
def test_every_regime(priors, equilibrium):
    draw = np.random.default_rng(len(priors))

    def scattered(low, high):
        return 10 ** draw.uniform(low, high, COUNT)

    delta, gamma, cutoff, n = (
        1 - scattered(-2, -0.01),
        1 + scattered(-6, 6),
        scattered(-6, -0.3),
        scattered(0, 2) // 1,
    )
    lam = (1 - delta) / (delta * (gamma - 1) * cutoff) / (1 if equilibrium else n)
    prior = {
        "any": draw.random(COUNT),
        "near the cutoff": cutoff * (1 + scattered(-17, -1) * draw.choice([-1, 1], COUNT)),
        "near 1": 1 - scattered(-16, -1),
        "0 or 1": draw.integers(0, 2, COUNT),
    }[priors]
    result = discrete.sweep(delta, gamma, lam, n, prior=prior, ell=scattered(-3, 3), equilibrium=equilibrium)
    assert_agrees(result, equilibrium)


def test_priors_on_both_sides_of_a_change_in_tau():
    low, high = 0.3, 0.8
    while (middle := (low + high) / 2) not in (low, high):
        full = discrete.Model(0.875, 2, 0.5, digits=15).cooperative(Fraction(middle)).tau
        low, high = (low, middle) if full else (middle, high)
    result = discrete.sweep(0.875, 2, 0.5, prior=[low, high])
    assert result.tau.tolist() == [0, 1]


def test_points_beyond_float64():
    assert_agrees(discrete.sweep([0.5, 1e-60], [1e200, 1e70], [1e-199, 2], prior=[0.5, 0.25]), False)
    assert discrete.sweep(0.5, 2, 2, prior=0.5).first_action == 0
    with pytest.raises(ValueError, match="range of float64"):
        discrete.sweep(0.5, 2, 4, prior=0.5, ell=1e308)


def test_arrays_broadcast_and_are_left_alone():
    lam, prior = np.array([0.5, 1.5, 3]), np.array([[0.5], [0.95]])
    result = discrete.sweep(delta=0.9, gamma=2, lam=lam, n=2, prior=prior)
    lam[0] = 7
    assert result.value.shape == result.lam.shape == (2, 3) and result.lam[0, 0] == 0.5
    assert result.value[1, 2] == discrete.sweep(0.9, 2, 3, 2, prior=0.95).value
    assert pickle.loads(pickle.dumps(result)).to_frame().shape == (6, 10)
    assert discrete.sweep(0.9, 2, [], prior=0.5).tau.shape == (0,)


@pytest.mark.parametrize(
    ("name", "value"),
    [("delta", 1), ("gamma", np.inf), ("lam", -1), ("n", 1.5), ("prior", np.nan), ("ell", 0)],
)
def test_a_bad_point_is_named(name, value):
    good = {"delta": 0.9, "gamma": 2, "lam": 1, "n": 1, "prior": 0.5, "ell": 1}
    with pytest.raises(ValueError, match=f"{name} must"):
        discrete.sweep(**{**good, name: [good[name], value]})
