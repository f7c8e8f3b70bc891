"""The one pool of killable processes that `prove`, `audit` and `verify` share.

No signal interrupts FLINT, z3 or a huge integer power, so a job that passes its time or memory
limit is ended by killing its process. Workers are fresh interpreters that never import the
caller's script, so it needs no main guard. They stay warm between calls and end with the caller.
"""

from __future__ import annotations

import atexit
import faulthandler
import gc
import math
import os
import pickle
import signal
import subprocess
import sys
import time
from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

import psutil

MEMORY_LIMIT = 2**30
MAX_WORKERS = 8
MAX_TIMEOUT = 86_400
_PATROL_SECONDS = 0.03

T = TypeVar("T")
Progress = Callable[[int, int], None]


@dataclass(frozen=True)
class Stopped:
    """Stands for the value of a job that gave none."""

    reason: str


def run(
    jobs: Sequence[Callable[[], T]], timeout: float, progress: Progress | None = None
) -> list[T | Stopped]:
    """The values of picklable calls, in order. Each has `timeout` seconds, once its worker has loaded it."""
    if not (isinstance(timeout, int | float) and 0 < timeout <= MAX_TIMEOUT):
        raise ValueError(f"timeout must be a number of seconds in (0, {MAX_TIMEOUT}], not {timeout!r}")
    waiting = deque(enumerate(jobs))
    busy: dict[Future[Any], tuple[int, _Worker]] = {}
    values: dict[int, T | Stopped] = {}
    size = min(os.cpu_count() or 1, MAX_WORKERS)
    try:
        while waiting or busy:
            while waiting and len(busy) < size:
                (index, job), worker = waiting.popleft(), _hire()
                busy[worker.thread.submit(worker.call, job, timeout)] = index, worker
            for future in wait(busy, _PATROL_SECONDS, FIRST_COMPLETED).done:
                values[busy[future][0]] = future.result()
                _idle[os.getpid()].append(busy.pop(future)[1])
                if progress:
                    progress(len(values), len(jobs))
            for _, worker in busy.values():
                worker.patrol(timeout)
    finally:
        for _, worker in busy.values():
            worker.close()
    return [values[index] for index in range(len(jobs))]


class _Worker:
    def __init__(self) -> None:
        # -P keeps files beside a stranger's manuscript off the import path.
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path)), "PYTHONHASHSEED": "0"},
        )
        self.thread = ThreadPoolExecutor(1)  # waits on the pipes, so that the caller can keep the limits
        self.pid = self.process.pid
        self.started = math.inf
        self.stopped = Stopped("the worker process ended unexpectedly")

    def call(self, job: Callable[[], Any], timeout: float) -> Any:
        assert self.process.stdin and self.process.stdout
        request = pickle.dumps((job, timeout))
        try:
            self.process.stdin.write(request)
            self.process.stdin.flush()
            self.pid = pickle.load(self.process.stdout)  # not the launcher's, on Windows
            self.started = time.monotonic()
            return pickle.load(self.process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            self.kill(self.stopped.reason)
            return self.stopped
        finally:
            self.started = math.inf

    def patrol(self, timeout: float) -> None:
        elapsed = time.monotonic() - self.started
        with suppress(psutil.Error):
            if elapsed > timeout:
                self.kill(f"out of time after {timeout:g} s")
            elif elapsed > _PATROL_SECONDS and psutil.Process(self.pid).memory_info().rss > MEMORY_LIMIT:
                self.kill(f"out of memory at {MEMORY_LIMIT >> 20} MB")

    def kill(self, reason: str) -> None:
        self.stopped = Stopped(reason)
        self.process.kill()
        self.process.wait()

    def close(self) -> None:
        with suppress(OSError), self.process:
            self.process.kill()
            self.thread.shutdown()


# By process id, since a forked child must not share its parent's pipes.
_idle: defaultdict[int, list[_Worker]] = defaultdict(list)


def _hire() -> _Worker:
    with suppress(IndexError):
        while (worker := _idle[os.getpid()].pop()).process.poll() is not None:
            worker.close()
        return worker
    return _Worker()


@atexit.register
def _dismiss() -> None:
    for worker in _idle.pop(os.getpid(), []):
        worker.close()


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.set_int_max_str_digits(0)
    sys.setrecursionlimit(5000)
    gc.set_threshold(50_000, 20, 20)  # the default spends a seventh of a proof on collections
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what a library prints must not reach the replies

    def reply(value: object) -> None:
        replies.write(pickle.dumps(value))
        replies.flush()

    while True:
        job, timeout = pickle.load(sys.stdin.buffer)  # fails, and ends the worker, once the caller is gone
        reply(os.getpid())
        # If the caller is killed meanwhile, this watchdog, which needs no interpreter lock, ends the job.
        faulthandler.dump_traceback_later(timeout + 2, exit=True)
        try:
            reply(job())
        except Exception as error:
            reply(Stopped(f"internal error: {type(error).__name__}: {error}"))
        faulthandler.cancel_dump_traceback_later()
