"""A lake in S3, where there is no rename.

New parts are uploaded outside the table folders, under names that no other commit uses. Writing the list of steps into
the lease is the commit. Each step is a copy or a deletion, which S3 does atomically and which can be repeated.
"""

import contextlib
import hashlib
import mimetypes
import os
import uuid
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from pdflake.core import s3
from pdflake.lake.storage import PRIVATE, Entry, Step, ranged
from pdflake.lake.storage.lease import Lease, is_live

STAGING = f"{PRIVATE}/staging"
UPLOADS_AT_ONCE = 8


class Bucket:
    def __init__(self, url: str) -> None:
        self.url = url
        self._bucket, key = s3.split(url)
        self._prefix = "".join(f"{piece}/" for piece in key.split("/") if piece)
        self._lease = Lease(url, self._bucket, f"{self._prefix}{PRIVATE}/lease.json")
        place = hashlib.sha256(f"{self._bucket}/{self._prefix}".encode()).hexdigest()[:16]
        self.work_dir = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "pdflake" / place

    def listing(self, folder: str) -> dict[str, Entry]:
        found = self._children(folder, "Contents")
        return {self._path(item["Key"]): Entry(item["Size"], item["ETag"]) for item in found}

    def entry(self, path: str) -> Entry | None:
        with s3.explained(self.url):
            found = next(s3.objects(self._bucket, self._prefix + path), None)
        return Entry(found["Size"], found["ETag"]) if found and self._path(found["Key"]) == path else None

    def folders(self, folder: str = "") -> list[str]:
        return [self._path(item["Prefix"]).rstrip("/") for item in self._children(folder, "CommonPrefixes")]

    def get(self, path: str) -> bytes | None:
        with s3.explained(self.url):
            try:
                return s3.client().get_object(**self._place(path))["Body"].read()
            except s3.client().exceptions.NoSuchKey:
                return None

    def put(self, path: str, data: bytes) -> None:
        kind = mimetypes.guess_type(path)[0] or "application/octet-stream"
        with s3.explained(self.url):
            s3.put(data, **self._place(path), ContentType=kind)

    def for_arrow(self, paths: Iterable[str]) -> tuple[list[str], Any]:
        return [f"{self._bucket}/{self._prefix}{path}" for path in paths], ranged.filesystem()

    @contextlib.contextmanager
    def locked(self, wait: float) -> Iterator[None]:
        with self._lease.held(wait):
            leftovers = self.listing(STAGING)
            self.recover()
            if leftovers:
                self._lease.record()  # the lease still holds, so none of these is a later writer's
                self._delete(leftovers)
            yield

    def is_locked(self) -> bool:
        with s3.explained(self.url):
            state, _, age = self._lease.read()
        return is_live(state["holder"], age)

    def pending(self) -> bool:
        with s3.explained(self.url):
            return bool(self._lease.read()[0]["steps"])

    def commit(self, steps: list[Step]) -> None:
        self.recover()
        with ThreadPoolExecutor(UPLOADS_AT_ONCE) as threads:
            record = list(threads.map(self._stage, steps))
        self._lease.record(record)
        self.recover()

    def _stage(self, step: Step) -> dict[str, str | None]:
        target, data = step
        if data is None:
            return {"target": target, "staged": None}
        self.put(staged := f"{STAGING}/{uuid.uuid4().hex}", data)
        return {"target": target, "staged": staged}

    def recover(self) -> None:
        """The staged objects go before any later commit is made, so a writer that wakes late has nothing to copy."""
        if steps := self._lease.steps:
            for step in steps:
                if step["staged"] is None:
                    self._delete([step["target"]])
                else:
                    with s3.explained(self.url):
                        s3.client().copy_object(**self._place(step["target"]), CopySource=self._place(step["staged"]))
            self._lease.record([])
            self._delete(step["staged"] for step in steps if step["staged"])

    def _delete(self, paths: Iterable[str]) -> None:
        with s3.explained(self.url):
            for path in paths:
                s3.client().delete_object(**self._place(path))

    def _children(self, folder: str, kind: str) -> list[dict[str, Any]]:
        prefix = f"{self._prefix}{folder}/" if folder else self._prefix
        with s3.explained(self.url):
            pages = s3.client().get_paginator("list_objects_v2")
            answers = pages.paginate(Bucket=self._bucket, Prefix=prefix, Delimiter="/")
            return [item for page in answers for item in page.get(kind, ())]

    def _place(self, path: str) -> dict[str, str]:
        return {"Bucket": self._bucket, "Key": self._prefix + path}

    def _path(self, key: str) -> str:
        return key.removeprefix(self._prefix)
