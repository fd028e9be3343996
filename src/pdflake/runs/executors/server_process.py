"""The `prefect` command, in a process that ends when its standard input does: that is, however its parent dies."""

import gc
import os
import runpy
import threading

# Start-up makes millions of objects and next to no garbage.
GC_ALLOCATIONS = 100_000


def _follow_parent() -> None:
    os.read(0, 1)
    os._exit(0)


if __name__ == "__main__":
    gc.set_threshold(GC_ALLOCATIONS)
    threading.Thread(target=_follow_parent, daemon=True).start()
    runpy.run_module("prefect", run_name="__main__")
