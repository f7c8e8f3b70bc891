import multiprocessing
import os
import threading
import time

import pytest

from numeric.balls import working_precision


def compute(started, seconds):
    with working_precision(100):
        started.set()
        time.sleep(seconds)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.filterwarnings("ignore:.*multi-threaded.*:DeprecationWarning")
def test_a_child_forked_while_a_thread_computes_can_compute():
    started = threading.Event()
    threading.Thread(target=compute, args=(started, 0.3)).start()
    started.wait()
    child = multiprocessing.get_context("fork").Process(target=compute, args=(threading.Event(), 0))
    child.start()
    child.join(20)
    child.kill()
    assert child.exitcode == 0
