import os
import signal
import subprocess
import sys
import time
from functools import partial

import psutil
import pytest

from proofs_check import worker


def test_values_come_in_order_with_progress():
    seen = []
    values = worker.run([partial(pow, 2, k) for k in range(20)], 30, lambda *counts: seen.append(counts))
    assert values == [2**k for k in range(20)]
    assert seen == [(done, 20) for done in range(1, 21)]


def test_a_job_that_ignores_signals_is_stopped_and_the_rest_go_on():
    stopped, value = worker.run([partial(pow, 10, 10**9), partial(abs, -1)], 0.5)
    assert (stopped.reason, value) == ("out of time after 0.5 s", 1)


def test_memory_is_bounded(monkeypatch):
    monkeypatch.setattr(worker, "MEMORY_LIMIT", 2**28)
    assert worker.run([partial(list, range(10**8))], 60) == [worker.Stopped("out of memory at 256 MB")]


def test_a_crash_or_an_exception_stops_one_job():
    crashed, raised, printed = worker.run(
        [partial(os._exit, 1), partial(int, "x"), partial(print, "noise")], 30
    )
    assert "ended unexpectedly" in crashed.reason
    assert "internal error: ValueError" in raised.reason
    assert printed is None


def test_a_worker_killed_while_idle_is_replaced():
    [pid] = worker.run([os.getpid], 30)
    process = psutil.Process(pid)
    process.kill()
    while process.status() != psutil.STATUS_ZOMBIE:
        time.sleep(0.01)
    assert worker.run([partial(abs, -2)], 30) == [2]


@pytest.mark.parametrize("timeout", [0, -1, float("nan"), float("inf"), "5", None])
def test_a_bad_timeout_is_refused(timeout):
    with pytest.raises(ValueError, match="timeout must be"):
        worker.run([], timeout)


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
@pytest.mark.parametrize("ending", ["SIGINT", "SIGKILL"])
def test_no_process_outlives_a_script_without_a_main_guard(ending, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import functools, os\n"
        "from proofs_check import worker\n"
        "print(*worker.run([os.getpid], 30), flush=True)\n"
        "worker.run([functools.partial(pow, 10, 10**9)], 1)\n"
    )
    with subprocess.Popen(
        [sys.executable, script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
    ) as caller:
        child = psutil.Process(int(caller.stdout.readline()))
        time.sleep(0.2)
        caller.send_signal(getattr(signal, ending))
    for _ in range(300):
        if not (alive := child.is_running() and child.status() != psutil.STATUS_ZOMBIE):
            break
        time.sleep(0.1)
    assert not alive
