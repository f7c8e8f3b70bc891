import pytest
from matplotlib.figure import Figure

from proofs_check.claims.sources import select
from proofs_check.reports import figures
from proofs_check.reports.figures import continuous, discrete


@pytest.mark.parametrize("name", figures.FIGURES)
def test_each_figure_is_drawn_and_belongs_to_a_claim(name):
    assert b"<svg" in figures.image(name, "svg")
    assert any(figures.FIGURES[name].claim in ids for ids in select([name], ()).values())


@pytest.mark.parametrize(("suffix", "magic"), [("png", b"\x89PNG"), ("PDF", b"%PDF")])
def test_the_command_draws_at_the_users_parameters(command, tmp_path, suffix, magic):
    assert command("plot hz.fig2 --at lam=0.7 n=3 -o", tmp_path / f"plan.{suffix}")[0] == 0
    assert [file.read_bytes()[:4] for file in tmp_path.iterdir()] == [magic]


def test_panels_draw_the_solvers_numbers_on_the_axes_given():
    left, right = Figure().subplots(1, 2)
    assert discrete.plan_states(left, lam="0.5") is left
    assert list(left.lines[0].get_ydata()).count(1) == 5
    assert continuous.early_switch(right) is right
    assert min(right.lines[1].get_ydata()) < 1
    assert "player 2 gains by playing safe" in right.get_legend_handles_labels()[1]


def test_a_long_plan_is_drawn_to_its_end():
    ax = discrete.plan_states(Figure().subplots(), delta="0.99", gamma=40, lam="0.01", prior="0.99999")
    assert ax.lines[0].get_ydata()[-1] < 0.01


@pytest.mark.parametrize("at", [{"r": "0.2", "h": 10}, {"h": "2.5"}, {"r": 20, "h": "1.5", "lam2": "0.9"}])
def test_an_early_switch_is_found_at_the_users_parameters(at):
    ax = continuous.early_switch(Figure().subplots(), **at)
    assert "player 2 gains by playing safe" in ax.get_legend_handles_labels()[1]


@pytest.mark.parametrize(("at", "deviates"), [({}, False), ({"delta": "0.97", "gamma": 4}, True)])
def test_a_lone_worker_is_labelled_where_the_other_would_join_him(at, deviates):
    ax = discrete.lone_worker(Figure().subplots(), **at)
    assert ax.get_title().startswith("Not an equilibrium") == deviates
