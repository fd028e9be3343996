import threading
from concurrent.futures import CancelledError

import pytest

from pdflake.runs.executors.pool import Pool


def busy_pool():
    pool, begun, free = Pool(1, 1000), threading.Event(), threading.Event()
    pool.submit(lambda worker: begun.set() or free.wait(30))
    assert begun.wait(30)
    return pool, free


def test_urgent_jobs_go_before_those_that_wait_and_each_kind_keeps_its_order():
    pool, free = busy_pool()
    done = []
    futures = [pool.submit(lambda worker, name=name: done.append(name), urgent=name.isupper()) for name in "abCdE"]
    free.set()
    for future in futures:
        future.result(30)
    pool.close()
    assert done == list("CEabd")


def test_closing_cancels_the_jobs_that_wait():
    pool, free = busy_pool()
    waiting = pool.submit(lambda worker: "done")
    threading.Timer(0.5, free.set).start()
    pool.close()
    with pytest.raises(CancelledError):
        waiting.result(30)
