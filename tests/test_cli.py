import csv
import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

DATA = Path(__file__).parent / "data"
DISCRETE = "solve discrete --delta 0.9 --gamma 2 --n 1 --prior 0.95"
CONTINUOUS = "solve continuous --r 1 --s 1 --h 4"


@pytest.mark.parametrize(
    ("line", "status", "verdict"),
    [
        ("prove '-x<0' --assume '-1<-1+x'", 0, "proved"),
        ("prove 'q<1' --let 'q = p^2' --assume '0 < p <= 1'", 1, "refuted"),
        ("prove x=5 --assume 'x>1' --assume 'x<0'", 3, "undecided"),
        ("verify hz.eq15 --at delta=0.9 gamma=2 --at lam=1.5,n=2", 0, "proved"),
        ("explain HZ.EQ15", 0, "proved"),
    ],
)
def test_exit_status_and_json(command, line, status, verdict):
    got, output, _ = command(f"{line} --json")
    record = json.loads(output)
    assert (got, record["results"][0]["verdict"]) == (status, verdict)
    assert record["results"][0].keys() >= {
        "id",
        "statement",
        "method",
        "counterexample",
        "hint",
        "file",
        "line",
    }
    assert list(record["summary"]) == ["proved", "refuted", "checked", "undecided", "unread", "given"]
    assert sum(record["summary"].values()) == len(record["results"])
    assert verdict in command(line)[1]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("prove 'u(x+y) = 1'", "u function"),
        ("prove x=x --timeout nan", "timeout must be"),
        ("audit missing.tex", "missing.tex"),
        ("verify hz.lemma9", "the nearest are"),
        ("verify hz.eq15 --at delta=1.5", "delta must lie in (0, 1)"),
        ("verify hz.eq15 --at delta", "NAME=VALUE"),
        ("verify hz.eq15 --digits 0", "digits must be"),
        ("verify hz.eq15 --html missing/report.html", "there is no folder"),
        (f"{DISCRETE} --lam nan", "lam must be a finite"),
        (f"{DISCRETE} --lam -1e3", "lam must lie in (0, infinity)"),
        (f"{DISCRETE} --lam 1:2", "FIRST:LAST:COUNT"),
        (f"{DISCRETE} --lam 1:2:1000 --ell 1:2:1000", "past the limit"),
        (f"{CONTINUOUS} --lam2 0.2", "lam2 must lie in (0.25, 1)"),
        (f"{CONTINUOUS} --lam2 0.5 --switches 0.15", "player 2"),
        ("plot hz.fig9 -o figure.png", "dks.prop4"),
        ("plot hz.fig2 -o figure.txt", ".png, .svg, .pdf"),
        ("plot hz.fig2 -o figure.png --at r=1", "no parameter r"),
        ("plot hz.thm3.i -o figure.png --at r=1", "no parameter r"),
        ("plot hz.fig1 -o figure.png --at gamma=1e400", "too large to draw"),
    ],
)
def test_a_bad_call_names_its_cause_and_writes_nothing(command, line, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    status, output, errors = command(line)
    assert (status, output) == (2, "")
    assert message in errors
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["paper.tex", "macros.tex"])
def test_a_report_never_replaces_a_manuscript(command, tmp_path, name):
    for file in ("paper.tex", "macros.tex"):
        (tmp_path / file).write_text(r"\[ x = x \]")
    assert command("audit --html", tmp_path / name, tmp_path / "paper.tex")[0] == 2
    assert (tmp_path / name).read_text() == r"\[ x = x \]"


def test_solve_gives_the_reference_digits_in_every_style(command):
    reference = json.loads((DATA / "discrete-reference.json").read_text())["sets"]["fig2_left"]
    first, second = (action[:48] for action in reference["cooperative"]["actions"][:2])
    [record] = json.loads(command(f"{DISCRETE} --lam 1.5 --json")[1])["results"]
    assert record["cooperative"][1]["action"].startswith(second)
    rows = list(csv.DictReader(command(f"{DISCRETE} --lam 0.5:1.5:4 --digits 50 --csv")[1].splitlines()))
    assert [row["lam"][:5] for row in rows] == ["0.5", "0.833", "1.166", "1.5"]
    assert rows[-1]["first_action"].startswith(first)
    assert "0.7890017 " in command(f"{DISCRETE} --lam 1.5 --digits 8")[1]


@pytest.mark.parametrize(
    "extra", ["--prior 0", "--prior 1", "--prior 1 --lam 0.5", "--deadline 3", "--prior 0,1"]
)
def test_solve_at_the_edges_prints_strict_json(command, extra):
    status, output, _ = command(f"{DISCRETE} --lam 1.5 --n 2 {extra} --json")
    assert status == 0
    assert json.loads(output, parse_constant=pytest.fail)["results"]


def test_solve_over_a_range_of_arrival_rates(command):
    rows = list(csv.DictReader(command(f"{CONTINUOUS} --lam2 0.5,0.95 --beliefs 0.25 --csv")[1].splitlines()))
    assert [row["has_cutoff_equilibrium"] for row in rows] == ["True", "False"]
    assert (rows[0]["v1(0.25)"], rows[0]["v2(0.25)"]) == ("1.1875", "1.09375")


def test_a_closed_pipe_keeps_the_exit_status():
    reading, writing = os.pipe()
    os.close(reading)
    ended = subprocess.run(
        [sys.executable, "-m", "proofs_check", "prove", "x = x"], stdout=writing, stderr=subprocess.PIPE
    )
    os.close(writing)
    assert (ended.returncode, ended.stderr) == (0, b"")


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_closed_stream_keeps_the_exit_status(command, monkeypatch, stream):
    monkeypatch.setattr(sys, stream, None)
    assert command("verify dks.eq10")[0] == 0


def test_a_fault_of_ours_does_not_exit_as_a_refutation(command, monkeypatch):
    monkeypatch.setattr("proofs_check.reports.terminal.proof", lambda result: {}["key"])
    assert command("prove x=x") == (3, "", "proofs-check: internal error: KeyError: 'key'\n")


def test_a_users_own_numeric_py_is_never_taken_for_ours(tmp_path):
    (tmp_path / "numeric.py").write_text("raise SystemExit('it ran')")

    def python(*arguments):
        return subprocess.run([sys.executable, *arguments], cwd=tmp_path, capture_output=True, text=True)

    assert python("-m", "proofs_check", "prove", "x = x").stdout.startswith("proved")
    assert "numeric.py hides" in python("-c", "from proofs_check import prove").stderr


@pytest.mark.parametrize(
    "line",
    [
        f"{DISCRETE} --lam 0.5:1.5:3",
        f"{DISCRETE} --lam 1.5 --n 2 --digits 30",
        "prove 'x^2 + 1 > 0 - " + " - ".join(f"{k}*y^2" for k in range(2, 14)) + "'",
    ],
)
def test_output_fits_a_terminal_and_loses_nothing(command, monkeypatch, line):
    piped = command(line)[1]
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    for name, value in {"COLUMNS": "80", "TERM": "dumb"}.items():
        monkeypatch.setenv(name, value)
    shown = command(line)[1]
    assert max(map(len, shown.splitlines())) <= 80 < max(map(len, piped.splitlines()))
    assert set(shown.split()) == set(piped.split())


def test_help_loads_no_heavy_library():
    script = (
        "import sys, proofs_check.cli; print(*{'sympy', 'flint', 'rich', 'numpy', 'lark'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).strip() == b""
