"""Plans at extreme parameters, held to the first-order conditions as the paper prints them."""

import math
import pickle
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import mpmath
import pytest
from flint import arb, ctx

from numeric import discrete
from numeric.balls import ball, working_precision
from numeric.discrete.formulas import on_balls
from numeric.discrete.manifold import taylor_series
from numeric.inputs import exact

TINY = Fraction(1, 10**40)

# delta, gamma, lam, n, prior
EXTREMES = {
    "just above the cutoff": ("0.9", 2, "1.5", 1, Fraction(2, 27) + TINY),
    "just below 1": ("0.9", 2, "1.5", 2, 1 - TINY),
    "just below 1, Scenario II": ("0.9", 4, "0.25", 2, 1 - TINY),
    "long at full effort": ("0.999", 501, "0.00001", 2, "0.5"),
    "astronomically long at full effort": ("0.5", "1e200", "1e-199", 2, "0.5"),
    "fast tail": ("0.9", "1e40", "1.5", 2, "0.5"),
    "slow tail": ("0.999", 2, "0.003", 2, "0.6"),
    "huge team": ("0.9", 2, "1.5", 10**30, "0.5"),
    "impatient": ("1e-30", "1e40", 1, 2, "0.5"),
    "patient": (1 - TINY, 2, 1, 2, "0.5"),
    "hardly better than safe": ("0.9", 1 + TINY, "1e41", 2, "0.5"),
}


def solved(name, kind, digits):
    *parameters, prior = EXTREMES[name]
    model = discrete.Model(*parameters, digits=digits)
    return model, getattr(model, kind)(prior)


def close(value, expected, digits):
    with mpmath.workdps(digits + 10):
        return value == expected or abs(value / expected - 1) < mpmath.mpf(10) ** -digits


@pytest.mark.parametrize("kind", ["cooperative", "equilibrium"])
@pytest.mark.parametrize("name", EXTREMES)
def test_plans_meet_the_papers_conditions(name, kind):
    model, plan = solved(name, kind, 320)
    with mpmath.workdps(400):
        delta, gamma, lam, n, ell = (
            mpmath.mpf(x.numerator) / x.denominator for x in model.parameters.values()
        )
        for t in {1, max(plan.tau, 1), plan.tau + 1, plan.tau + 2, plan.tau + 30}:
            action, belief, survival = (
                plan.action(t),
                plan.belief(t - 1),
                mpmath.exp(-lam * n * plan.action(t)),
            )
            failure = 1 - belief * (1 - survival)
            benefit = delta * belief * lam * (n if kind == "cooperative" else 1) * survival * plan.H(t + 1)
            assert (
                benefit > ell and action == 1
                if t <= plan.tau
                else close(benefit, ell, 100) and 0 < action < 1
            )
            assert close(plan.belief(t), belief * survival / failure, 70)
            assert close(plan.H(t), (gamma - 1 + action) * ell + delta * survival * plan.H(t + 1), 100)
            bellman = (1 - action) * ell + delta * ((1 - failure) * model.G + failure * plan.value(t + 1))
            assert close(plan.value(t), bellman, 70)


@pytest.mark.parametrize("kind", ["cooperative", "equilibrium"])
@pytest.mark.parametrize("name", EXTREMES)
def test_enclosures_hold_the_more_precise_solution(name, kind):
    (_, rough), (_, fine) = solved(name, kind, 3), solved(name, kind, 60)
    assert rough.tau == fine.tau
    for quantity in "action", "belief", "value", "H":
        for t in 1, fine.tau + 1, fine.tau + 7, fine.tau + 10**4:
            assert rough.enclosure(quantity, t).overlaps(fine.enclosure(quantity, t))


@pytest.mark.parametrize("b", ["1", "0.9", "0.01"])
@pytest.mark.parametrize("c", ["1e-9", "0.01", "1", "1e9"])
def test_the_series_is_within_its_proved_bound(b, c):
    with working_precision(500):
        constants = ball(Fraction(b)), arb(1), ball(Fraction(c))
        states, _ = taylor_series(on_balls, constants, *on_balls.tail_ratio(*constants), 40)
        assert sum(abs(state) / arb(5) ** k for k, state in enumerate(states, 1)) < 0.52


def test_ten_thousand_digits():
    parameters = "0.7", 2000, 2, 3
    plan = discrete.Model(*parameters, digits=10_000).cooperative("0.001")
    with mpmath.workdps(10_020):
        growth = 1 + mpmath.mpf("4.2") * (1999 + plan.action(2)) - mpmath.mpf("0.3") / plan.belief(1)
        assert close(plan.action(1), mpmath.log(growth) / 6, 9990)
    assert close(plan.action(1), discrete.Model(*parameters).cooperative("0.001").action(1), 49)


@pytest.mark.parametrize("prior", [0, "0.01", "1/27"])
@pytest.mark.parametrize("deadline", [None, 5])
def test_nobody_works_at_or_below_the_cutoff(prior, deadline):
    plan = discrete.Model("0.9", 2, "1.5", 2).cooperative(prior, deadline)
    assert (plan.action(1), plan.tau, plan.total_effort, plan.success_probability) == (0, 0, 0, 0)
    assert abs(exact(plan.belief(10**6), "belief") - Fraction(prior)) < Fraction(1, 10**50)
    assert close(plan.value(3), 10, 50) and plan.tail_ratio is None


def test_a_known_good_arm():
    model = discrete.Model("0.9", 2, "0.25", 2)
    assert (model.scenario, model.alpha_hat, model.cooperative(1).tau) == ("II", 1, math.inf)
    plan = model.equilibrium(1)
    assert (plan.tau, plan.total_effort, plan.success_if_good, plan.belief(10**30)) == (0, math.inf, 1, 1)
    with mpmath.workdps(60):
        assert close(mpmath.exp(model.kappa_hat / 2), (model.kappa_hat + 5) * 9 / 40, 49)


def test_a_team_may_work_where_assumption_1_fails():
    model = discrete.Model("0.9", 2, "0.1", 10)
    assert not model.assumption_1
    assert float(model.cooperative("0.5").action(1)) == pytest.approx(0.742277, abs=1e-6)
    assert model.equilibrium(1).action(1) == 0


def test_a_far_deadline_changes_nothing_early():
    model = discrete.Model("0.9", 2, "0.5")
    endless, ending = model.cooperative("0.95"), model.cooperative("0.95", deadline=400)
    assert ending.tau == 5 and close(ending.action(30), endless.action(30), 49)
    assert close(ending.value(), endless.value(), 49) and 0 < ending.action(400) < 1e-80


def test_success_probabilities():
    plan = discrete.Model("0.9", 2, "1.5").cooperative("0.5")
    with mpmath.workdps(60):
        assert close(plan.success_if_good, mpmath.mpf("0.92"), 50)
        assert close(plan.success_probability, mpmath.mpf("0.46"), 50)


def test_threads_and_the_callers_precision():
    def first_action(digits):
        return solved("just below 1", "cooperative", digits)[1].action(70)

    expected, before = first_action(400), ctx.prec
    with mpmath.workdps(3), ThreadPoolExecutor(4) as pool:
        results = list(pool.map(first_action, digits := [5, 300, 20, 100] * 4))
        assert (mpmath.mp.dps, ctx.prec) == (3, before)
    assert all(type(x) is mpmath.mpf and close(x, expected, d) for x, d in zip(results, digits, strict=True))


def test_plans_can_be_pickled():
    plan = discrete.Model("0.9", 2, "0.5").cooperative("0.95")
    assert pickle.loads(pickle.dumps(plan)).action(7) == plan.action(7)


def test_printing_shows_the_digits_asked_for():
    model = discrete.Model("0.9", 2, "0.25", 2, digits=20)
    for shown in model, model.cooperative("0.95"), model.contract("0.95"):
        assert "delta = 0.9" in str(shown) and "<table" in shown._repr_html_()
    assert mpmath.nstr(model.cooperative("0.95").action(6), 20) + " " in str(model.cooperative("0.95"))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("delta", 1),
        ("delta", "nan"),
        ("gamma", 1),
        ("lam", 0),
        ("n", 1.5),
        ("n", 0),
        ("ell", -1),
        ("digits", 0),
    ],
)
def test_bad_parameters_are_named(name, value):
    with pytest.raises(ValueError, match=f"^{name} must"):
        discrete.Model(**{"delta": "0.9", "gamma": 2, "lam": 1, name: value})


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda model: model.cooperative("1.1"), "prior must"),
        (lambda model: model.cooperative("0.5", deadline=-1), "deadline must"),
        (lambda model: model.cooperative("0.5").action(0), "t must"),
        (lambda model: model.theta_star(1), "prior must"),
        (lambda model: model.contract("0.01"), "above pi_min"),
        (lambda model: model.contract("0.5", rule="lottery"), "rule must"),
        (lambda model: model.best_response("0.5", [[0.5, 2]]), "action in period 2"),
        (lambda model: model.payoffs("0.5", [[1]]), "list of 2"),
        (lambda _: discrete.Model("0.9", 2, Fraction(1, 9) + TINY).cooperative(1 - TINY / 99), "so slowly"),
    ],
)
def test_bad_calls_name_the_cause(call, cause):
    with pytest.raises(ValueError, match=cause):
        call(discrete.Model("0.9", 2, "1.5", 2))


def test_the_periods_of_a_table_are_read_as_other_numbers_are():
    plan = discrete.Model("0.9", 2, "1.5", digits=10).cooperative("0.5")
    assert plan.table("3") == plan.table(["1", 2.0, 3])
    for periods in [0, 1], 10**9:
        with pytest.raises(ValueError, match=r"must be a whole number (of at least 1|from 0)"):
            plan.table(periods)
