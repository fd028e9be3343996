"""The cost of a command, with every process that it starts."""

import compileall
import contextlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil

SAMPLE_SECONDS = 0.1
ROOT = Path(__file__).parents[1]
SMALL = ROOT / "examples" / "pdfs" / "columns.pdf"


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


def ingest(source: Path, lake: Path, *flags: object, python: Sequence[object] = (sys.executable,)) -> list[object]:
    return [*python, "-m", "pdflake", "ingest", source, "--lake", lake, *flags]


@contextlib.contextmanager
def python_of(commit: str | None) -> Iterator[list[object]]:
    """The command for a Python that imports that commit's pdflake, or with None the one that is installed."""
    if commit is None:
        yield [sys.executable]
        return
    with tempfile.TemporaryDirectory() as folder:
        files = subprocess.run(["git", "-C", ROOT, "archive", commit], stdout=subprocess.PIPE, check=True).stdout
        subprocess.run(["tar", "-x", "-C", folder], input=files, check=True)
        for name in ("expectations", "flows", "tasks"):  # as they are installed
            Path(folder, name).rename(Path(folder, "src", "pdflake", name))
        compileall.compile_dir(Path(folder, "src"), quiet=1)
        yield ["env", f"PYTHONPATH={folder}/src", sys.executable, "-P"]


def pdfs(source: Path) -> list[Path]:
    return [source] if source.is_file() else sorted(p for p in source.rglob("*") if p.suffix.lower() == ".pdf")


def copies(originals: list[Path], folder: Path, count: int) -> Path:
    """Files with distinct bytes, so that none is skipped as a duplicate."""
    folder.mkdir()
    for number in range(count):
        content = originals[number % len(originals)].read_bytes()
        (folder / f"{number}.pdf").write_bytes(content + b"\n%% copy %d\n" % number)
    return folder
