"""A worker process: it reads calls from standard input and writes log records and results to standard output."""

import ctypes
import errno
import gc
import logging
import os
import pickle
import signal
import sys
import time
import traceback
from logging.handlers import QueueHandler
from types import SimpleNamespace

from pdflake.core.errors import DocumentError, PdflakeError
from pdflake.engine.gc_tuning import GC_THRESHOLDS, collect_between_calls

PR_SET_PDEATHSIG = 1
# In CPU seconds: a shorter call has too little memory to give back to be worth asking for again.
LARGE_CALL = 0.25

log = logging.getLogger("pdflake")


def main() -> None:
    calls, results = os.fdopen(0, "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # whatever a library prints must not land among the results

    def send(message: bytes) -> None:
        results.write(message)
        results.flush()

    log.addHandler(QueueHandler(SimpleNamespace(put_nowait=lambda record: send(pickle.dumps(record)))))
    log.propagate = False
    sys.path[:], memory_mb = pickle.load(calls)
    if sys.platform == "linux":
        import resource

        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, signal.SIGKILL)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        hard = resource.getrlimit(resource.RLIMIT_AS)[1]
        soft = memory_mb << 20 if hard == resource.RLIM_INFINITY else min(memory_mb << 20, hard)
        resource.setrlimit(resource.RLIMIT_AS, (soft, hard))
    gc.set_threshold(*GC_THRESHOLDS)
    while calls.peek(1):
        started = time.process_time()
        try:
            function, args, level = pickle.load(calls)
            log.setLevel(level)
            reply = pickle.dumps((function(*args), None), pickle.HIGHEST_PROTOCOL)
        except Exception as error:
            reply = pickle.dumps((None, _as_user_error(error, memory_mb)))
        send(reply)
        reply, args = b"", ()
        _release_memory(time.process_time() - started)


def _release_memory(seconds: float) -> None:
    """After a call that took this long. glibc keeps what was freed amid its heap until it is told to give it back."""
    collect_between_calls()
    if seconds > LARGE_CALL and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)


def _as_user_error(error: Exception, memory_mb: int) -> PdflakeError:
    if isinstance(error, PdflakeError):
        return error
    if isinstance(error, MemoryError) or "alloc (" in str(error):  # the second is how MuPDF says it
        return DocumentError(f"out of memory: reading it needs more than {memory_mb} MB (limits.memory_mb)")
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EROFS, errno.EDQUOT):
        return PdflakeError(f"{error.filename or 'the lake'} cannot be written: {error.strerror}")
    log.info("the parser failed", exc_info=error)
    place = traceback.extract_tb(error.__traceback__)[-1]
    return DocumentError(f"the parser failed: {type(error).__name__}: {error} (in {place.name})")


if __name__ == "__main__":
    main()
