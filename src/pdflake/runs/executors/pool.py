"""A pool of workers in which a hang, a crash or a memory blow-up costs only the call that caused it.

Workers are plain subprocesses, not `multiprocessing` ones: they never import the user's main script, they can start
inside a Dask worker, and each leads a process group, so that killing one also kills its Tesseract.
"""

import contextlib
import contextvars
import functools
import itertools
import logging
import os
import pickle
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from queue import PriorityQueue
from typing import IO, Any, TypeVar

from pdflake.core.errors import DocumentError, PdflakeError
from pdflake.core.settings import Settings
from pdflake.runs.executors import logs

T = TypeVar("T")

# The workers fill the cores between them, so each keeps to one thread.
ONE_THREAD = dict.fromkeys(
    ("OMP_NUM_THREADS", "OMP_THREAD_LIMIT", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM", "MALLOC_ARENA_MAX"), "1"
)
# Of what a worker wrote to standard error during one call: enough for a stack trace.
STDERR_BYTES = 4000

log = logs.get_logger(__name__)


class Worker:
    """One process, started when first needed and again after it dies."""

    def __init__(self, memory_mb: int) -> None:
        self._memory_mb = memory_mb
        self._process: subprocess.Popen[bytes] | None = None
        self._closed = False
        self._stderr = tempfile.TemporaryFile("a+b", buffering=0)  # noqa: SIM115  (`release` closes it)

    def call(self, function: Callable[..., T], args: tuple[Any, ...], timeout: float) -> T:
        """`function(*args)` in the process. Raises `DocumentError` if it fails, dies or runs out of time."""
        if self._closed:
            raise PdflakeError("the run was stopped")
        process = self._process if self._process and self._process.poll() is None else self._start()
        assert process.stdin and process.stdout
        timed_out = threading.Event()

        def expire() -> None:
            timed_out.set()
            _kill(process)

        timer = threading.Timer(timeout, expire)
        timer.start()
        try:
            pickle.dump((function, args, logs.ROOT.getEffectiveLevel()), process.stdin, pickle.HIGHEST_PROTOCOL)
            process.stdin.flush()
            result, error = _reply(process.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            code = self.reap()
            if self._closed:
                raise PdflakeError("the run was stopped") from None
            self._log_stderr(logging.WARNING, "the worker's last output")
            if timed_out.is_set():
                raise DocumentError("timed out: reading it took longer than its limit (--timeout)") from None
            cause = signal.strsignal(-code) if code < 0 else f"exit status {code}"
            raise DocumentError(f"the parser crashed: {cause}") from None
        finally:
            timer.cancel()
        self._log_stderr(logging.DEBUG, "the worker's output")
        if timed_out.is_set():
            self.reap()
        if error:
            raise error
        return result

    def close(self) -> None:
        """Stop for good, from any thread. A call in progress raises."""
        self._closed = True
        if process := self._process:
            _kill(process)

    def reap(self) -> int:
        """End the process and release its pipes. Gives its exit status."""
        process, self._process = self._process, None
        if process is None:
            return 0
        _kill(process)
        with contextlib.suppress(BrokenPipeError), process:
            pass
        return process.wait()

    def release(self) -> None:
        self.reap()
        self._stderr.close()

    def _log_stderr(self, level: int, title: str) -> None:
        if size := self._stderr.seek(0, os.SEEK_END):
            self._stderr.seek(max(0, size - STDERR_BYTES))
            log.log(level, "%s:\n%s", title, self._stderr.read().decode(errors="replace").rstrip())
            self._stderr.truncate(0)

    def _start(self) -> subprocess.Popen[bytes]:
        self.reap()
        self._process = process = subprocess.Popen(
            [sys.executable, "-P", "-X", "faulthandler", "-m", "pdflake.runs.executors.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            env=os.environ | ONE_THREAD,
            start_new_session=True,
        )
        assert process.stdin
        pickle.dump((sys.path, self._memory_mb), process.stdin)
        return process


class Pool:
    """Threads that each own a worker. Linux ends a worker when its thread dies, even after `kill -9`."""

    def __init__(self, size: int, memory_mb: int) -> None:
        self._memory_mb = memory_mb
        self._threads = ThreadPoolExecutor(size, "pdflake-worker")
        self._mine = threading.local()
        self._workers: list[Worker] = []
        self._waiting: PriorityQueue[tuple[bool, int, Future[Any], Callable[[], Any]]] = PriorityQueue()
        self._turns = itertools.count()
        self._closed = False

    def submit(self, job: Callable[[Worker], T], *, urgent: bool = False) -> Future[T]:
        """Give `job` the next free worker. Urgent jobs go before all others that are waiting."""
        future: Future[T] = Future()
        call = functools.partial(contextvars.copy_context().run, lambda: job(self._worker()))
        self._waiting.put((not urgent, next(self._turns), future, call))
        self._threads.submit(self._run_next)
        return future

    def close(self) -> None:
        self._closed = True
        for worker in self._workers:
            worker.close()
        self._threads.shutdown()
        for worker in self._workers:
            worker.release()

    def _run_next(self) -> None:
        *_, future, call = self._waiting.get_nowait()
        if self._closed:
            future.cancel()
        if future.set_running_or_notify_cancel():
            try:
                future.set_result(call())
            except BaseException as error:
                future.set_exception(error)

    def _worker(self) -> Worker:
        if not hasattr(self._mine, "worker"):
            self._mine.worker = Worker(self._memory_mb)
            self._workers.append(self._mine.worker)
        return self._mine.worker


_lock = threading.Lock()
_shared: dict[tuple[int, int, str | None], tuple[Pool, int]] = {}


@contextlib.contextmanager
def shared_pool(settings: Settings, *, owner: bool = False) -> Iterator[Pool]:
    """This process's pool. It lasts as long as anyone holds it, so a run holds it around all its batches.

    When its `owner` leaves with an error, it is closed at once, and the calls of the other holders raise.
    """
    key = settings.workers, settings.limits.memory_mb, settings.lake
    with _lock:
        pool, holders = _shared.get(key) or (Pool(*key[:2]), 0)
        _shared[key] = pool, holders + 1
    try:
        yield pool
    except BaseException:
        if owner:
            pool.close()
        raise
    finally:
        with _lock:
            holders = _shared.pop(key)[1] - 1
            if holders:
                _shared[key] = pool, holders
        if not holders:
            pool.close()


def _reply(pipe: IO[bytes]) -> tuple[Any, PdflakeError | None]:
    """A call's result and its error. The worker's log records come first, and are logged here as they come."""
    while isinstance(message := pickle.load(pipe), logging.LogRecord):
        logs.get_logger(message.name).handle(message)
    return message


def _kill(process: subprocess.Popen[bytes]) -> None:
    if process.returncode is None:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
