"""The pace of Python's garbage collector while pages are read."""

import contextlib
import gc
from collections.abc import Iterator

# A page makes thousands of tuples and few cycles. At its default pace the collector takes a fifth of the time, so it
# waits for this many new objects, some 100 MB, which is more than a slice of pages holds.
GC_THRESHOLDS = (1_000_000, 20, 100)
# A worker looks among its old objects too after this many calls.
CALLS_BETWEEN_FULL = 100


@contextlib.contextmanager
def collecting_seldom() -> Iterator[None]:
    """For a process that is the caller's, whose own pace is put back afterwards."""
    own = gc.get_threshold()
    gc.set_threshold(*GC_THRESHOLDS)
    try:
        yield
    finally:
        gc.set_threshold(*own)


def collect_between_calls() -> None:
    """Little but garbage is left of a call that has ended, so this is the cheap time to look."""
    gc.collect(2 if gc.get_count()[2] >= CALLS_BETWEEN_FULL else 1)
