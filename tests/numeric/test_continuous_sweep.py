from fractions import Fraction
from itertools import product

import numpy as np
import pytest

from numeric.continuous import Model, lam2_star, sweep

NAMES = ["p1_star", "p2_star", "p1_bar", "p2_bar", "p1_prime", "p2_prime", "lam2_star"]


def assert_matches_model(points):
    r, s, h, lam2 = np.array(points).T
    result = sweep(r=r, s=s, h=h, lam2=lam2)
    for index, point in enumerate(points):
        model = Model(*map(Fraction, point), digits=17)
        ours = [getattr(result, name)[index] for name in NAMES]
        assert ours == pytest.approx([float(getattr(model, name)) for name in NAMES], rel=1e-13, abs=0), point
        assert result.has_cutoff_equilibrium[index] == model.has_cutoff_equilibrium, point


def test_random_points():
    random = np.random.default_rng(0)
    r, s, surplus = 10 ** random.uniform(-6, 4, (3, 150))
    h = s * (1 + surplus)
    assert_matches_model(list(zip(r, s, h, random.uniform(s / h, 1), strict=True)))


def test_corners_and_boundaries():
    points = []
    for r, ratio in product([1e-40, 2e-30, 1e-6, 1.0, 1e4, 9e29], [1 + 1e-12, 1.1, 1e6, 9e29, 1e40]):
        s, h = 0.3, 0.3 * ratio
        star = float(lam2_star(*map(Fraction, (r, s, h)), digits=17))
        rates = np.nextafter(s / h, 1), np.nextafter(star, 0), np.nextafter(star, 1), np.nextafter(1, 0)
        points += [(r, s, h, float(lam2)) for lam2 in rates if lam2 < 1]
    assert_matches_model(points)


def test_the_scale_of_payoffs_does_not_matter():
    assert_matches_model([(0.5, scale, 4 * scale, 0.7) for scale in (1e-310, 1e-200, 1e307)])


def test_broadcasting_and_frames():
    rates = np.array([[0.5], [1.0], [2.0]])
    result = sweep(r=rates, s=1, h=4, lam2=[0.5, 0.99])
    rates[:] = 9
    frame = result.to_frame()
    assert result.p2_star.shape == (3, 2)
    assert list(frame.columns) == ["r", "s", "h", "lam2", *NAMES, "has_cutoff_equilibrium"]
    assert list(frame.r) == [0.5, 0.5, 1, 1, 2, 2]
    assert list(frame.has_cutoff_equilibrium) == [True, False] * 3
    assert sweep(r=1, s=1, h=4, lam2=0.5).p1_star == 0.125
    assert sweep(r=[], s=1, h=4, lam2=0.5).p2_star.shape == (0,)


def test_a_point_does_not_depend_on_its_neighbours():
    lam2 = np.linspace(0.26, 0.999, 20_000)
    whole, part = (sweep(r=0.3, s=1, h=4, lam2=values) for values in (lam2, lam2[::997]))
    assert all((getattr(whole, name)[::997] == getattr(part, name)).all() for name in NAMES)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"lam2": [0.5, 0.25]}, r"lam2 must lie in \(0.25, 1\), not 0.25, at index \[1\]"),
        ({"lam2": 1}, "lam2 must lie in"),
        ({"r": [1, np.nan]}, "r must be a finite"),
        ({"h": np.inf}, "h must be a finite"),
        ({"s": -1, "h": -4}, "s must lie in"),
        ({"r": 1j}, "r must be a real number"),
        ({"r": [1, 2], "s": [1, 2, 3]}, "do not broadcast"),
        ({"r": 1e-300, "h": 1e300}, "too small for float64"),
    ],
)
def test_bad_arrays_name_their_cause(change, message):
    with pytest.raises(ValueError, match=message):
        sweep(**{"r": 1, "s": 1, "h": 4, "lam2": 0.5} | change)
