"""The claims can fail: each corruption of a derived formula or a solver is noticed."""

import pytest

from numeric.discrete import Model, Plan
from numeric.discrete.contract import Contract
from numeric.discrete.formulas import on_balls
from proofs_check.claims import trials
from proofs_check.claims.points import pinned
from proofs_check.claims.verifying import verify
from proofs_check.papers.hz import PAPER
from proofs_check.papers.hz.regimes import example
from symbolic import discrete
from symbolic.discrete import a, alpha, delta, k, n, others, vartheta


@pytest.fixture(autouse=True)
def fresh_formulas():
    """Formulas are read once and kept, which would hide a corruption, or let it outlive its test."""
    trials._links.cache_clear()
    yield
    trials._links.cache_clear()


def surprises(id):
    found = verify(id, points=1, digits=20, in_process=True).surprises
    return {result.id: result.verdict for result in found}


@pytest.mark.parametrize("number", [1, 4, 9, 10, 16, 21, 23, 25, 31, 32, 39, 43, 45, 51, 53, 55, 57, 64, 68])
def test_a_wrong_factor_in_a_derived_equation_is_refuted(monkeypatch, number):
    right = discrete.equation(number)
    wrong = right.func(right.lhs, right.rhs * 1000001 / 1000000)
    monkeypatch.setattr(discrete, "equation", lambda _: wrong)
    step = f"hz.eq{number}"
    assert surprises(step)[step] == "refuted"


@pytest.mark.parametrize(
    ("owner", "name", "old", "new", "id"),
    [
        (discrete.general, "posterior", discrete.F(a), -discrete.F(a), "hz.eq1.martingale"),
        (discrete.team, "marginal_value", n, n + 1, "hz.eq56"),
        (discrete.team, "loss", a, a + 1, "hz.eq55"),
        (discrete.player, "loss", others, -others, "hz.eq64"),
        (discrete, "pi_min", n, n - 1, "hz.eq10.indifference"),
        (discrete, "total_effort", delta, delta**2, "hz.prop3.proof.effort"),
        (discrete, "reward", vartheta(k + 1), vartheta(k), "hz.eq35.corrected"),
        (discrete, "contract_marginal_value", alpha, -alpha, "hz.thm4.proof.aligned"),
    ],
)
def test_a_wrong_sign_or_index_in_a_derived_formula_is_refuted(monkeypatch, owner, name, old, new, id):
    wrong = getattr(owner, name).xreplace({old: new})
    monkeypatch.setitem(vars(owner), name, wrong)
    assert surprises(id)[id] == "refuted"


def late(method):
    return lambda self, t: method(self, t + 1)


def slightly_off(method):
    return lambda *args: method(*args) * (10**15 + 1) / 10**15


@pytest.mark.parametrize(
    ("owner", "name", "corrupted", "id"),
    [
        (Plan, "H", late, "hz.lemma1"),
        (Plan, "action", late, "hz.thm1.i"),
        (Plan, "belief", late, "hz.thm2"),
        (Plan, "belief", slightly_off, "hz.prop2.ii"),
        (Plan, "action", slightly_off, "hz.thm3.iii"),
        (Plan, "value", slightly_off, "hz.prop1.i"),
        (Contract, "share", late, "hz.thm4.1.corrected"),
        (Model, "theta_star", lambda method: lambda *args: method(*args) * 1001 / 1000, "hz.prop3.ii"),
        (Model, "equilibrium", lambda _: Model.cooperative, "hz.prop4"),
        (on_balls, "gain", lambda method: lambda *args: -method(*args), "hz.thm1.iii"),
    ],
)
def test_a_corrupted_solver_is_refuted(monkeypatch, owner, name, corrupted, id):
    def verdict():
        return trials.run_trials(PAPER, [id], pinned(PAPER, example("1.5", 2, "0.5")), 20, 0)[id].verdict

    assert verdict() == "checked"
    monkeypatch.setattr(owner, name, corrupted(getattr(owner, name)))
    assert verdict() == "refuted"


def test_an_oracle_notices_a_value_that_no_formula_is_asked_about(monkeypatch):
    value = Plan.value
    monkeypatch.setattr(Plan, "value", lambda self, t: value(self, t) * 1000001 / 1000000)
    assert surprises("hz.thm1.existence")["hz.thm1.existence"] == "undecided"


def test_a_counterexample_falls_with_the_equilibrium_that_it_rests_on(monkeypatch):
    monkeypatch.setitem(vars(discrete.player), "loss", discrete.player.loss.subs(a, -a))
    assert surprises("hz.thm3.iv")["hz.thm3.iv"] == "undecided"
