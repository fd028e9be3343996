"""The right to write to a lake in S3, and its commit record, in one object.

The object is only ever replaced on the condition that it has not changed since it was last seen. So a writer whose
lease was taken over cannot commit, whatever its clock says and however long it slept.
"""

import contextlib
import json
import os
import socket
import threading
import time
import uuid
from collections.abc import Iterator
from email.utils import parsedate_to_datetime
from typing import Any

from pdflake.core import s3
from pdflake.core.errors import PdflakeError, TransientError

LEASE_SECONDS = 60  # by the server's clock; six renewals must go missing before a live writer is taken for dead
RENEW_SECONDS = 10
POLL_SECONDS = 0.5
SWAP_ATTEMPTS = 4  # two with the ETag in quotes, and two without
PRECONDITION_FAILED, NOT_IMPLEMENTED = 412, 501
# The condition failed; the object has gone; another conditional write was in progress.
REFUSED = (PRECONDITION_FAILED, 404, 409)


class _ConditionError(PdflakeError):
    """The server does not carry out a conditional write that it should."""


class Lease:
    def __init__(self, url: str, bucket: str, key: str) -> None:
        self._url = url
        self._place = {"Bucket": bucket, "Key": key}
        self._mutex = threading.Lock()
        self._holder: dict[str, Any] = {}
        self._etag: str | None = None  # without its quotes
        self._quotes_etag, self._is_checked = True, False  # once the server is checked, the spelling stays
        self.steps: list[Any] = []  # of the commit that is made but not yet carried out

    def read(self) -> tuple[dict[str, Any], str | None, float]:
        """The object, its ETag, and the seconds since it was written."""
        try:
            answer = s3.client().get_object(**self._place)
        except s3.client().exceptions.NoSuchKey:
            return {"holder": None, "steps": []}, None, 0
        now = parsedate_to_datetime(answer["ResponseMetadata"]["HTTPHeaders"]["date"].split("GMT")[0] + "GMT")
        return json.load(answer["Body"]), _bare(answer["ETag"]), (now - answer["LastModified"]).total_seconds()

    @contextlib.contextmanager
    def held(self, wait: float) -> Iterator[None]:
        with s3.explained(self._url):
            self._acquire(time.monotonic() + wait)
        done = threading.Event()
        renewer = threading.Thread(target=self._renew_until, args=(done,), daemon=True)
        renewer.start()
        try:
            with s3.explained(self._url):
                self._check_server()
            yield
        finally:
            done.set()
            renewer.join()
            # A lease that cannot be given back runs out.
            with contextlib.suppress(PdflakeError), s3.explained(self._url):
                self._swap(self.steps, holding=False)

    def record(self, steps: list[Any] | None = None) -> None:
        """Renew the lease, with these steps as the commit record. Raises if the lease has been lost."""
        with self._mutex, s3.explained(self._url):
            if not self._swap(self.steps if steps is None else steps):
                raise TransientError(f"{self._url}: another pdflake run took this lake over; nothing more was written")

    def _acquire(self, deadline: float) -> None:
        self._holder = {"host": socket.gethostname(), "pid": os.getpid(), "token": uuid.uuid4().hex}
        while True:
            state, self._etag, age = self.read()
            if not is_live(state["holder"], age) and self._swap(state["steps"]):
                return
            if time.monotonic() > deadline:
                raise TransientError(
                    f"{self._url}: another pdflake run is writing to this lake; try again when it ends "
                    f"(one that was killed lets go after {LEASE_SECONDS} s)"
                )
            time.sleep(POLL_SECONDS)

    def _swap(self, steps: list[Any], *, holding: bool = True) -> bool:
        """False if a rival has changed the object. Raises if the server refuses a condition that holds."""
        refusals = 0
        for _ in range(SWAP_ATTEMPTS):
            state = self._state(steps, holding=holding)
            etag, status = self._put(state, self._matching(self._etag) if self._etag else {"IfNoneMatch": "*"})
            if etag:
                self._etag, self.steps = etag, steps
                return True
            # A refusal need not mean a rival: an earlier write of ours may have landed while its answer was lost.
            found, etag, _ = self.read()
            if etag != self._etag and found["holder"] != self._holder:
                return False
            if etag == self._etag and status == PRECONDITION_FAILED:
                refusals += 1
                if not self._is_checked:
                    self._quotes_etag = not self._quotes_etag
            self._etag = etag
        if refusals == SWAP_ATTEMPTS:
            raise _ConditionError(f"{self._url}: this server refuses conditional writes that hold, which a lake needs")
        return False

    def _state(self, steps: list[Any], *, holding: bool) -> dict[str, Any]:
        # An ETag is a hash of the content, so no two versions may be alike.
        return {"holder": self._holder if holding else None, "steps": steps, "version": uuid.uuid4().hex}

    def _matching(self, etag: str) -> dict[str, str]:
        """The standard wants the ETag in quotes, and some stores match it only without them."""
        return {"IfMatch": f'"{etag}"' if self._quotes_etag else etag}

    def _put(self, state: dict[str, Any], condition: dict[str, str]) -> tuple[str | None, int | None]:
        """The new ETag, or else the status of the refusal."""
        try:
            return _bare(s3.put(json.dumps(state).encode(), **self._place, **condition)), None
        except s3.client().exceptions.ClientError as error:
            if s3.status(error) in REFUSED:
                return None, s3.status(error)
            if s3.status(error) == NOT_IMPLEMENTED:
                raise _ConditionError(
                    f"{self._url}: this server has no conditional writes, which a lake needs"
                ) from None
            raise

    def _check_server(self) -> None:
        """A condition that holds must pass, and one that does not must fail, or two writers would both go ahead."""
        try:
            self.record()
        except _ConditionError:
            # Left held, the lease would have the next run blame a rival.
            self._put(self._state(self.steps, holding=False), {})
            raise
        with self._mutex:
            self._is_checked, state = True, self._state(self.steps, holding=False)
            if any(self._put(state, wrong)[0] for wrong in ({"IfNoneMatch": "*"}, self._matching("0" * 32))):
                raise PdflakeError(f"{self._url}: this server ignores conditional writes, which a lake needs")

    def _renew_until(self, done: threading.Event) -> None:
        while not done.wait(RENEW_SECONDS):
            with contextlib.suppress(PdflakeError):  # the next commit finds out whether the lease was lost
                self.record()


def is_live(holder: dict[str, Any] | None, age: float) -> bool:
    return holder is not None and age <= LEASE_SECONDS and not _died_here(holder)


def _bare(etag: str) -> str:
    """A proxy that compresses the reply marks its ETag as weak, and no condition matches such a one."""
    return etag.removeprefix("W/").strip('"')


def _died_here(holder: dict[str, Any]) -> bool:
    if holder["host"] != socket.gethostname() or os.name != "posix":
        return False
    try:
        os.kill(holder["pid"], 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False
