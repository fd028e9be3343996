"""What every command prints with."""

import contextlib
import json
import os
import sys
from collections.abc import Callable, Iterator
from typing import Any

from pdflake.runs.executors.logs import CONTROL

# Batches end minutes apart, so the time left is estimated over a long window.
ESTIMATE_SECONDS = 1800


def show(text: str = "") -> None:
    """Print text that may come from a PDF, without letting it drive the terminal."""
    write(CONTROL.sub("\ufffd", text) + "\n")


def show_json(value: Any) -> None:
    write(json.dumps(value, indent=2, default=str) + "\n")


def write(text: str) -> None:
    """To standard output, whose reader, such as `head`, may leave early."""
    try:
        print(text, end="", flush=True)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def say(text: str) -> None:
    """A remark that is not part of the result."""
    print(text, file=sys.stderr)


@contextlib.contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    """A bar on standard error, if that is a terminal. Call the result with the files done and the files in all."""
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

    console = Console(stderr=True)
    columns = TextColumn(label), BarColumn(), MofNCompleteColumn(), TimeRemainingColumn(), TextColumn("left")
    with Progress(
        *columns,
        console=console,
        transient=True,
        disable=not console.is_terminal,
        redirect_stdout=False,
        speed_estimate_period=ESTIMATE_SECONDS,
    ) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
