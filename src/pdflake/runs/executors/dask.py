"""Batches on a Dask cluster. The process that holds the lake plans and commits; the cluster only reads PDFs."""

import contextlib
import ipaddress
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from typing import Any
from urllib.parse import urlsplit

from pdflake.core.errors import PdflakeError, TransientError, UsageError
from pdflake.runs.executors.base import Executor, Stage, run_stages
from pdflake.runs.executors.batch import Batch
from pdflake.runs.executors.pool import shared_pool
from pdflake.runs.executors.transfer import PackedBatch, opened, pack, take_back

# The second is on its way while the first is read.
BATCHES_A_WORKER = 2
# Long enough for a cluster manager to start or replace a machine.
NO_WORKERS_SECONDS = 600
POLL_SECONDS = 5
# These need the lake, or the user's own files, so they run beside the committer.
LOCAL_STAGES = ("validate",)


class DaskExecutor:
    def __init__(self, client: Any, local: Executor, *, as_tasks: bool) -> None:
        self._client, self._local, self._as_tasks = client, local, as_tasks

    @property
    def width(self) -> int:
        return BATCHES_A_WORKER * max(1, len(self._client.nthreads()))

    def submit(self, stages: Sequence[Stage], batch: Batch) -> Callable[[], Batch]:
        cut = next((n for n, stage in enumerate(stages) if stage.__name__.startswith(LOCAL_STAGES)), len(stages))
        job: Any = read_batch
        remote = tuple(stages[:cut])
        if self._as_tasks:
            from prefect import task
            from prefect.cache_policies import NO_CACHE

            job = task(cache_policy=NO_CACHE, persist_result=False)(read_batch)
        else:
            remote = tuple(getattr(stage, "fn", stage) for stage in remote)  # a task's plain function
        with warnings.catch_warnings():
            # Unlike scattered data, a task's own arguments are still there when a worker dies.
            warnings.filterwarnings("ignore", "Sending large graph")
            future = self._client.submit(job, pack(batch), remote, self._as_tasks, pure=False)
        return lambda: self._finish(future, batch, stages[cut:])

    def _finish(self, future: Any, batch: Batch, stages: Sequence[Stage]) -> Batch:
        take_back(self._wait(future), batch)
        future.release()
        return self._local.submit(stages, batch)() if stages else batch

    def _wait(self, future: Any) -> PackedBatch:
        from distributed import KilledWorker

        last_seen = time.monotonic()
        while time.monotonic() - last_seen < NO_WORKERS_SECONDS:
            try:
                return future.result(POLL_SECONDS)
            except TimeoutError:
                if self._client.nthreads():
                    last_seen = time.monotonic()
            except KilledWorker:
                raise TransientError("one Dask worker after another died on the same batch; see their logs") from None
            except ModuleNotFoundError as error:
                raise PdflakeError(f"a Dask worker lacks {error.name}; install pdflake[dask] on each") from None
        raise TransientError(f"the Dask cluster has had no worker for {NO_WORKERS_SECONDS} s")


def read_batch(packed: PackedBatch, stages: Sequence[Stage], as_tasks: bool) -> PackedBatch:
    """Runs on a Dask worker, in a folder of its own, so that it can be run again if the worker dies."""
    from distributed import get_worker

    if as_tasks:
        from pdflake.runs.executors.run_log import send_logs_to_prefect

        send_logs_to_prefect()
    with opened(packed, get_worker().state.nthreads) as batch, shared_pool(batch.state().settings):
        return PackedBatch(run_stages(stages, batch))


@contextlib.contextmanager
def dask_executor(address: str, local: Executor, api_url: str | None = None) -> Iterator[Executor]:
    """With `api_url`, the stages are Prefect task runs, provided that the cluster can reach that server."""
    as_tasks = api_url is not None and (_is_loopback(address) or not _is_loopback(api_url))
    try:
        from distributed import Client
        from distributed.client import FutureCancelledError
        from distributed.comm import CommClosedError

        if as_tasks:
            from prefect_dask.client import PrefectDaskClient as Client
    except ImportError:
        raise UsageError('--dask needs an extra: pip install "pdflake[dask]"') from None
    try:
        client = Client(address, set_as_default=False)
    except ValueError as error:
        raise UsageError(f"--dask should be a scheduler's address, such as tcp://HOST:8786: {error}") from None
    except OSError:
        raise TransientError(f"the Dask scheduler at {address} does not answer") from None
    try:
        yield DaskExecutor(client, local, as_tasks=as_tasks)
    except (FutureCancelledError, CommClosedError):
        raise TransientError(f"the connection to the Dask scheduler at {address} was lost") from None
    finally:
        client.close()


def _is_loopback(url: str) -> bool:
    host = urlsplit(url if "://" in url else f"//{url}").hostname or ""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
