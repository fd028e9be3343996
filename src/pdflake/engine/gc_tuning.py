"""The pace of Python's garbage collector while pages are read."""

import contextlib
import gc
from collections.abc import Iterator

# A page makes tens of thousands of tuples and no cycles. At its default pace the collector takes a fifth of the time.
GC_THRESHOLDS = (200_000, 20, 100)


@contextlib.contextmanager
def collecting_seldom() -> Iterator[None]:
    """For a process that is the caller's, whose own pace is put back afterwards."""
    own = gc.get_threshold()
    gc.set_threshold(*GC_THRESHOLDS)
    try:
        yield
    finally:
        gc.set_threshold(*own)
