"""Files in S3."""

import glob
import hashlib
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pdflake.core import s3
from pdflake.core.errors import PdflakeError, UnreachableError
from pdflake.sources.source import Source

WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


def list_objects(url: str) -> Iterator[Source]:
    """The object with this key, or else those under this prefix, or else those that match this pattern."""
    bucket, key = s3.split(url)
    with s3.explained(url):
        if key and not key.endswith("/") and (head := _head(bucket, key)):
            yield _source(bucket, head | {"Key": key, "Size": head["ContentLength"]})
            return
        literal = False
        for found in s3.objects(bucket, _prefix(key)):
            literal = True
            yield _source(bucket, found)
        if not literal and glob.has_magic(key):
            start, pattern = _pattern(key)
            yield from (_source(bucket, found) for found in s3.objects(bucket, start) if pattern.match(found["Key"]))


def covers(url: str, uri: str) -> bool:
    """Whether the object at `uri` is one that `url` would list."""
    bucket, key = s3.split(url)
    found = uri.removeprefix(f"s3://{bucket}/")
    return found != uri and (found.startswith(_prefix(key)) or bool(_pattern(key)[1].match(found)))


def fetch_object(source: Source, folder: Path) -> Path:
    """A local copy under `folder`, which `discard` removes. Raises `UnreachableError`."""
    path = _copy_path(source, folder)
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        bucket, key = s3.split(source.uri)
        with s3.explained(source.key), path.open("wb") as file:
            shutil.copyfileobj(s3.client().get_object(Bucket=bucket, Key=key)["Body"], file)
    except PdflakeError as error:
        path.unlink(missing_ok=True)
        raise UnreachableError(f"the object cannot be fetched: {error}") from None
    return path


def discard(source: Source, folder: Path) -> None:
    """Remove the local copy, if there is one, so that a run needs no disk the size of the bucket."""
    if s3.is_s3(source.uri):
        _copy_path(source, folder).unlink(missing_ok=True)


def object_is_gone(uri: str) -> bool:
    """True only where the bucket answers and has no such key."""
    try:
        bucket, key = s3.split(uri)
        with s3.explained(uri):
            # Unlike a HEAD, a listing tells a missing key from a missing bucket.
            listed = s3.client().list_objects_v2(Bucket=bucket, Prefix=key, MaxKeys=1).get("Contents", ())
    except PdflakeError:
        return False
    return all(found["Key"] != key for found in listed)


def _head(bucket: str, key: str) -> dict[str, Any] | None:
    try:
        return s3.client().head_object(Bucket=bucket, Key=key)
    except s3.client().exceptions.ClientError as error:
        # Keys that may read only under a prefix get 403 for the prefix's own name. The listing says more either way.
        if s3.status(error) in (403, 404):
            return None
        raise


def _prefix(key: str) -> str:
    return key.rstrip("/") + "/" if key else ""


def _pattern(key: str) -> tuple[str, re.Pattern[str]]:
    """The part before the first wildcard, and what matches the whole, or a folder above the key."""
    pieces = re.split(r"(\*\*/|\*\*|\*|\?)", key.rstrip("/"))
    return pieces[0], re.compile("".join(WILDCARDS.get(piece) or re.escape(piece) for piece in pieces) + r"(?:/|\Z)")


def _source(bucket: str, found: dict[str, Any]) -> Source:
    """With no time of change, because an object appears whole and need not settle."""
    stamp = f"{found['Size']}:{found['ETag']}".replace('"', "")
    return Source(f"s3://{bucket}/{found['Key']}", found["Key"].rpartition("/")[2], stamp)


def _copy_path(source: Source, folder: Path) -> Path:
    return folder / "s3" / f"{hashlib.sha256(source.key.encode()).hexdigest()}.pdf"
