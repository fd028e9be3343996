"""The lake as the views see it: answers are kept until its next commit."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import duckdb
import pyarrow as pa

from pdflake.executors.pool import Pool
from pdflake.lake.lookup import Lookup
from pdflake.lake.store import Lake
from pdflake.settings import Settings

T = TypeVar("T")

# A run in progress may replace a part in the middle of a scan. The next try sees the new one.
TRIES = 3
MOST_ANSWERS = 64


class Session:
    """One for the whole server, shared by every browser tab."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.lake = Lake.open(settings.lake_url())
        self.lookup = Lookup(self.lake)
        self.pool = Pool(1, settings.limits.memory_mb)
        self._lock = threading.Lock()
        self._versions: dict[str, Hashable] = {}
        self._answers: dict[Hashable, Any] = {}

    def refresh(self) -> None:
        """Each commit of a run replaces a part of `runs`, and each verdict adds one to `reviews`."""
        lake = Lake.open(self.lake.url)
        self._versions = {table: tuple(lake.parts(table)) for table in ("runs", "reviews")}

    def ask(self, question: Callable[..., T], *args: Hashable, verdicts_matter: bool = True) -> T:
        """`question(*args)`, or what it gave before if the lake has not changed. Do not change what it gives."""
        key = question, args, self._versions["runs"], verdicts_matter and self._versions["reviews"]
        with self._lock:
            known = self._answers.pop(key, None)
        answer: T = retrying(lambda: question(*args)) if known is None else known
        with self._lock:
            self._answers[key] = answer
            while len(self._answers) > MOST_ANSWERS:
                del self._answers[next(iter(self._answers))]
        return answer


def retrying(read: Callable[[], T]) -> T:
    for _ in range(TRIES - 1):
        try:
            return read()
        except (OSError, pa.ArrowInvalid, duckdb.Error):
            continue
    return read()
