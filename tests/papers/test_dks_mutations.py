"""The claims can fail: each corruption of a derived formula or of a solver is noticed by the claim named."""

from itertools import islice

import pytest

from numeric.continuous import Model, Profile, formulas, model, policies, stretches
from proofs_check.claims.paper import Step, weakest
from proofs_check.claims.points import drawn
from proofs_check.claims.sources import Source
from proofs_check.claims.trials import run_trials
from proofs_check.claims.verifying import verify
from symbolic import continuous
from symbolic.continuous import Game, Player, pioneer, planner, stretch
from symbolic.continuous.notation import h, lam2, s
from symbolic.continuous.primitives import p, r


def verdict(id):
    """Of a step; or of a check at two points, without the steps that support it, which take longer."""
    paper = Source(id.partition(".")[0]).paper
    if isinstance(paper.claims[id], Step):
        return verify(id, points=1, in_process=True).results[0].verdict
    # The first point has a cutoff equilibrium, and the second has none.
    points = islice(drawn(paper, {}, seed=0), 2)
    trials = [run_trials(paper, [id], point, digits=50, seed=0) for point in points]
    return weakest([trial[id].verdict for trial in trials if trial])


def corrupt(monkeypatch, owner, name, change):
    """Passes what a function returns through `change`."""
    original = getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *args, **kwargs: change(original(*args, **kwargs)))


@pytest.fixture(autouse=True, scope="module")
def derived_before_any_corruption():
    """Modules derive their expressions on import, and would keep a corrupted one for later tests."""
    for name in continuous.__all__:
        getattr(continuous, name)
    verdict("equal.team")


@pytest.mark.parametrize(
    ("id", "owner", "name", "change"),
    [
        ("dks.eq1", stretch, "learning", lambda b: -b),
        ("dks.eq2", stretch, "advantage_at_rest", lambda gain: gain + p * stretch.base),
        ("dks.eq3", stretch, "learning", lambda b: b * r),
        ("dks.eq4", stretch, "diagonal", lambda line: 2 * stretch.flow - line),
        ("dks.eq5", Game, "single_agent_cutoff", lambda cutoff: cutoff.subs(lam2, 1)),
        ("dks.eq8", stretch, "ode", lambda ode: (-ode[0], *ode[1:])),
        ("dks.eq9", Game, "intensity", lambda intensity: intensity * lam2),
        ("dks.eq10", stretch, "ode", lambda ode: (*ode[:2], 2 * ode[2])),
        ("dks.eq11", stretch, "homogeneous", lambda u: u / (1 - p)),
        ("dks.eq12", Player, "flow", lambda flow: flow.subs(lam2, 1)),
        ("dks.eq13", stretch, "homogeneous", lambda u: u.subs(stretch.mu, r)),
        ("dks.eq14", Game, "unknown", lambda v: continuous.v1(p)),
        ("dks.eq15", stretch, "particular", lambda line: line.subs(r, 2 * r)),
        ("equal.team.cutoff", Game, "planner_cutoff", lambda cutoff: cutoff / 2),
    ],
)
def test_a_corrupted_derivation_is_refuted(monkeypatch, id, owner, name, change):
    corrupt(monkeypatch, owner, name, change)
    assert verdict(id) == "refuted"


@pytest.mark.parametrize(
    ("id", "module", "name", "change"),
    [
        ("dks.eq6", pioneer, "v1_bar", lambda v: 2 * h * p - v),
        ("dks.eq7", pioneer, "v2_bar", lambda v: v.subs(lam2, 1)),
        ("dks.prop1.value.one", planner, "v_one", lambda v: v - s),
        ("dks.prop1.value.switch", planner, "planner_switch_value", lambda v: v * lam2),
    ],
)
def test_a_corrupted_expression_is_refuted(monkeypatch, id, module, name, change):
    monkeypatch.setattr(module, name, change(getattr(module, name)))
    assert verdict(id) == "refuted"


def nudged(number):
    """Wrong in the thirtieth digit, which no oracle would see."""
    return number + number / 10**30


@pytest.mark.parametrize(
    ("id", "owner", "name", "change"),
    [
        ("dks.prop1", Profile, "payoff", nudged),
        ("dks.prop2", policies, "stopping_belief", nudged),
        ("dks.lemma1.i", formulas, "diagonal", lambda line: (line[0], nudged(line[1]))),
        ("dks.lemma1.ii", formulas, "particular", lambda line: (line[0], line[1] * 9 / 10)),
        ("dks.prop3.threshold", model, "lam2_star", nudged),
        ("dks.prop3.cutoffs", stretches.Gap, "spans", lambda spans: []),
        ("dks.fig1", Profile, "slope", lambda slope: -slope),
        ("equal.team", Profile, "payoff", nudged),
        ("unequal.threshold", Profile, "_failures", lambda failures: iter(())),
    ],
)
def test_a_corrupted_solver_is_refuted(monkeypatch, id, owner, name, change):
    corrupt(monkeypatch, owner, name, change)
    assert verdict(id) == "refuted"


@pytest.mark.parametrize("id", ["dks.prop4.payoffs", "dks.prop5.proof.order.corrected", "dks.worst"])
def test_swapped_players_are_refuted(monkeypatch, id):
    payoff = Profile.payoff
    monkeypatch.setattr(Profile, "payoff", lambda self, i, p: payoff(self, i and 3 - i, p))
    assert verdict(id) == "refuted"


def test_a_wrong_threshold_is_refuted(monkeypatch):
    monkeypatch.setattr(Model, "p2_star", property(lambda self: self.p2_prime * 1.01))
    assert verdict("dks.b2") == "refuted"


def test_the_oracles_notice_a_wrong_payoff(monkeypatch):
    corrupt(monkeypatch, Profile, "payoff", lambda payoff: payoff * 1.000001)
    result = verify("dks.payoff", points=2, in_process=True).results[0]
    assert result.verdict == "undecided"
    assert "quadrature" in result.method
