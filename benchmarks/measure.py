"""The cost of a command, with every process that it starts."""

import contextlib
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

SAMPLE_SECONDS = 0.1
SMALL = Path(__file__).parents[1] / "examples" / "pdfs" / "columns.pdf"


@dataclass
class Cost:
    cpu: float
    wall: float
    main_mb: float
    child_mb: float  # the largest of its other processes
    total_mb: float


def measure(command: Sequence[object]) -> Cost:
    """Run `command`. CPU time is the kernel's count for the whole tree; memory is sampled resident size."""
    before, started = os.times(), time.monotonic()
    process = psutil.Popen([str(part) for part in command], stdout=subprocess.DEVNULL)
    main = child = total = 0
    while True:
        with contextlib.suppress(psutil.Error):
            own, others = process.memory_info().rss, [p.memory_info().rss for p in process.children(recursive=True)]
            main, child, total = max(main, own), max([child, *others]), max(total, own + sum(others))
        with contextlib.suppress(psutil.TimeoutExpired):
            status = process.wait(SAMPLE_SECONDS)
            break
    if status not in (0, 3):
        raise SystemExit(f"{command} ended with status {status}")
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return Cost(cpu, time.monotonic() - started, main / 1e6, child / 1e6, total / 1e6)


def ingest(source: Path, lake: Path, *flags: object) -> list[object]:
    return [sys.executable, "-m", "pdflake", "ingest", source, "--lake", lake, *flags]


def pdfs(source: Path) -> list[Path]:
    return [source] if source.is_file() else sorted(p for p in source.rglob("*") if p.suffix.lower() == ".pdf")


def copies(originals: list[Path], folder: Path, count: int) -> Path:
    """Files with distinct bytes, so that none is skipped as a duplicate."""
    folder.mkdir()
    for number in range(count):
        content = originals[number % len(originals)].read_bytes()
        (folder / f"{number}.pdf").write_bytes(content + b"\n%% copy %d\n" % number)
    return folder
