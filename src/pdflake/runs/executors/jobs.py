"""Running calls in workers on behalf of files, so that a failure or a timeout lands on the right one."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import Any

from pdflake.core.errors import DocumentError
from pdflake.core.settings import Settings
from pdflake.runs.executors import logs
from pdflake.runs.executors.batch import Item
from pdflake.runs.executors.pool import Worker, shared_pool

# With no --timeout, each call gets this long, plus an allowance for its own work.
BASE_SECONDS = 60

log = logs.get_logger(__name__)


@dataclass
class Job:
    item: Item
    function: Callable[..., Any]
    args: tuple[Any, ...]
    allowance: float = 0.0


def run_jobs(jobs: Iterable[Job], settings: Settings, *, urgent: bool = False) -> list[tuple[Item, Any]]:
    """The results, in order, for the files none of whose jobs failed. The others get their `error`."""
    with shared_pool(settings) as pool:
        futures = [(job.item, pool.submit(partial(_run, job, settings.timeout), urgent=urgent)) for job in jobs]
        try:
            results = [(item, future.result()) for item, future in futures]
        except BaseException:
            for _, future in futures:
                future.cancel()
            raise
    return [(item, result) for item, result in results if item.live]


def _run(job: Job, timeout: float | None, worker: Worker) -> Any:
    item = job.item
    if not item.live:
        return None
    started, limit = time.monotonic(), timeout - item.seconds if timeout else BASE_SECONDS + job.allowance
    with logs.about(document=item.source.name):
        try:
            return worker.call(job.function, job.args, limit)
        except DocumentError as error:
            log.info("%s", error)
            item.error, item.needs = item.error or str(error), error.needs
            return None
        finally:
            item.seconds += (seconds := time.monotonic() - started)
            log.debug("%s took %.2f s", job.function.__name__, seconds)
