"""The lake as the dashboard sees it: answers are kept until it changes, and actions are committed in the background."""

import contextlib
import hashlib
import logging
import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, TypeVar

import pyarrow as pa

from pdflake.core.settings import Settings
from pdflake.core.types import Page
from pdflake.dashboard.source_file import SourceFile, SourceFiles
from pdflake.expectations.frames import connect
from pdflake.lake import pending
from pdflake.lake.part_cache import PartCache
from pdflake.lake.review_queue import DOCUMENT_COLUMNS, ReviewQueue
from pdflake.lake.reviews import Row
from pdflake.lake.store import Lake
from pdflake.runs.review.actions import ReviewActions

T = TypeVar("T")

log = logging.getLogger(__name__)

MOST_ANSWERS = 48
# How long actions wait to be tried again, while a run holds the lake or after a fault.
RETRY_SECONDS = 10


class Session:
    """One for the whole server, shared by every browser tab."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.lake = Lake.open(settings.lake_url())
        self.cache = PartCache(self.lake)
        self.actions = ReviewActions(self.cache)
        self.is_held = False  # whether a run had the lake when the saved actions were last tried
        self.fault: str | None = None  # why the saved actions could not be committed
        self._files = SourceFiles(self.cache, settings)
        self._answers: dict[Hashable, tuple[Hashable, Any]] = {}
        self._locks: dict[Hashable, threading.Lock] = {}
        self._acted, self._closing = threading.Event(), threading.Event()

    @contextlib.contextmanager
    def running(self) -> Iterator[None]:
        committer = threading.Thread(target=self._commit_until_closed, name="pdflake-commit")
        committer.start()
        self._files.warm_up()
        try:
            yield
        finally:
            self._closing.set()
            self._acted.set()
            committer.join()
            self._files.close()

    def version(self) -> str:
        """Changes whenever the lake does, or the actions that wait for it."""
        state = sorted(self.lake.storage.listing(pending.FOLDER)), self.cache.version()
        return hashlib.sha256(str(state).encode()).hexdigest()[:16]

    def ask(self, question: Callable[..., T], *args: Hashable) -> T:
        """`question(self, *args)`, or what it gave before if the lake has not changed. Do not change what it gives."""
        return self.kept(
            (question, args), self.version(), lambda: self.cache.between_commits(lambda: question(self, *args))
        )

    def kept(self, key: Hashable, version: Hashable, make: Callable[[], T]) -> T:
        with self._locks.setdefault(key, threading.Lock()):
            known = self._answers.pop(key, None)
            self._answers[key] = known = known if known and known[0] == version else (version, make())
        for oldest in list(self._answers)[:-MOST_ANSWERS]:
            self._answers.pop(oldest, None)
            self._locks.pop(oldest, None)
        answer: T = known[1]
        return answer

    def queue(self) -> ReviewQueue:
        return self.ask(_queue)

    def documents(self) -> pa.Table:
        return self.cache.read("documents", DOCUMENT_COLUMNS)

    def source(self, doc_id: str, pages: Sequence[Page] = ()) -> SourceFile:
        unsound = frozenset(page.number for page in pages if page.route in ("repair", "ocr"))
        return SourceFile(self._files, doc_id, unsound)

    def acted(self) -> None:
        """An action has been saved."""
        self._acted.set()

    def _commit_until_closed(self) -> None:
        while True:
            self._acted.clear()
            is_last = self._closing.is_set()
            try:
                if pending.read_pending(self.lake):
                    from pdflake.runs.review import committing  # too slow an import for the first view

                    self.is_held = not committing.commit_actions_if_free(self.lake, self.settings)
                    self.queue()  # now, so that the step to the next document need not wait for it
                else:
                    self.is_held = False
                self.fault = None
            except Exception as error:  # the actions stay saved, and the page says why they have gone no further
                if self.fault != str(error):
                    log.exception("reviewers' actions could not be committed")
                self.fault = str(error)
            if is_last:
                return
            self._acted.wait(0 if self._closing.is_set() else RETRY_SECONDS)


def query(sql: str, parameters: Sequence[Any] = (), **tables: pa.Table) -> list[Row]:
    with connect() as db:
        for name, table in tables.items():
            db.register(name, table)
        return list(db.sql(sql, params=list(parameters)).to_arrow_table().to_pylist())


def _queue(session: Session) -> ReviewQueue:
    return ReviewQueue(session.lake, session.cache)
