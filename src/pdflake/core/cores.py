"""How many cores this process may keep busy."""

import contextlib
import math
import os
from collections.abc import Iterator
from pathlib import Path


def usable_cores(root: Path = Path("/")) -> int:
    """A container sees all of its host's cores, whatever its CPU quota."""
    visible = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([visible, *map(math.ceil, _quotas(root))])


def _quotas(root: Path) -> Iterator[float]:
    """In cores, of this process's control group and of each above it. A container may see only the topmost."""
    membership = root / "proc/self/cgroup"
    for line in membership.read_text().splitlines() if membership.exists() else ():
        _, controllers, name = line.split(":", 2)
        if not controllers:
            mount, files = "sys/fs/cgroup", ["cpu.max"]
        elif "cpu" in controllers.split(","):  # version 1
            mount, files = "sys/fs/cgroup/cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
        else:
            continue
        group = Path(name.lstrip("/"))
        for folder in (group, *group.parents):
            with contextlib.suppress(OSError):
                quota, period = " ".join((root / mount / folder / file).read_text() for file in files).split()
                if quota.isdecimal():  # no limit is "max" or -1
                    yield int(quota) / int(period)
