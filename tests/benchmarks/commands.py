"""Each command from a cold shell: median wall time, and the peak memory of all its processes."""

import os
import shlex
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil
from tabulate import tabulate

ROOT = Path(__file__).parents[2]
COMMANDS = [
    ("--help", 0.3),
    ("prove 'p*(1-l)/(1-p*l) < p' --assume '0 < p < 1, 0 < l < 1'", 1.5),
    ("prove 'log(1+g) > g/(1+g)' --assume 'g > 0'", 1.5),
    ("solve discrete --delta 0.9 --gamma 2 --lam 1.5 --n 2 --prior 0.95", 1.5),
    ("solve continuous --r 1 --s 1 --h 4 --lam2 0.5", 1.5),
    (f"audit {shlex.quote(str(ROOT / 'tests/data/manuscripts/poisson/paper.tex'))}", None),
    ("explain hz.thm3.i", None),
    ("plot dks.fig2 -o figure.pdf", None),
    ("verify", 20),
    ("verify --html report.html", None),
]


def measured(line, folder):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    arguments = [Path(sys.executable).with_name("proofs-check"), *shlex.split(line)]
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(
        arguments, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    while process.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, sum(one.memory_info().rss for one in (process, *process.children())))
            process.wait(0.1)
    return time.perf_counter() - start, peak >> 20


if __name__ == "__main__":
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        for line, target in COMMANDS:
            seconds, memory = zip(*(measured(line, folder) for _ in range(3)), strict=True)
            rows.append((line[:45], statistics.median(seconds), target, max(memory)))
    print(tabulate(rows, ("command", "seconds", "target", "peak MB"), floatfmt=".2f"))
