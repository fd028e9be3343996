"""Reaching S3, or a server that speaks its protocol. boto3 finds the keys, the region and the endpoint."""

import base64
import contextlib
import hashlib
import os
import re
import threading
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from pdflake.core.errors import PdflakeError, TransientError, UsageError

ATTEMPTS = 5  # of each request, with botocore's back-off
CONNECT_SECONDS = 10
READ_SECONDS = 60
CONNECTIONS = 32  # above the threads that fetch sources or move parts at once
PASSING = {408, 429, *range(500, 600)} - {501}  # what is not implemented stays so
# botocore sessions cannot be built in two threads at once.
_lock = threading.Lock()


def is_s3(url: str) -> bool:
    return url[:5].lower() == "s3://"


def split(url: str) -> tuple[str, str]:
    """The bucket and the key. A key is taken as it is: `#`, `?` and `%` are ordinary characters in it."""
    bucket, _, key = url[5:].partition("/")
    if not re.fullmatch(r"[\w.-]+", bucket):
        # The URL is not repeated, because what is wrong with it may be a secret.
        raise UsageError(
            "an S3 URL is s3://BUCKET/PATH; keys belong in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or a profile"
        )
    return bucket, key


def client() -> Any:
    """The one client, for sources and for the lake's reads and writes."""
    with _lock:
        return _connect(frozenset(item for item in os.environ.items() if item[0].startswith("AWS_")))


def objects(bucket: str, prefix: str) -> Iterator[dict[str, Any]]:
    """Every object under the prefix, in key order. S3 gives at most 1,000 in each answer."""
    for page in client().get_paginator("list_objects_v2").paginate(Bucket=bucket, Prefix=prefix):
        yield from page.get("Contents", ())


def put(data: bytes, **params: Any) -> str:
    """Store an object, and give its ETag. Every store checks an MD5, and refuses bytes that were damaged on the way."""
    digest = base64.b64encode(hashlib.md5(data, usedforsecurity=False).digest()).decode()
    return client().put_object(Body=data, ContentMD5=digest, **params)["ETag"]


def status(error: BaseException) -> int | None:
    """The HTTP status with which the server refused a request."""
    return (getattr(error, "response", None) or {}).get("ResponseMetadata", {}).get("HTTPStatusCode")


@contextlib.contextmanager
def explained(url: str) -> Iterator[None]:
    """Turn botocore's errors, which come after its own retries, into ones that name the URL and the cause."""
    client()
    from botocore import exceptions

    try:
        yield
    except exceptions.ClientError as error:
        details, code = error.response.get("Error", {}), status(error) or 0
        passing = code in PASSING or details.get("Code") == "RequestTimeout"
        kind = TransientError if passing else UsageError if details.get("Code") == "NoSuchBucket" else PdflakeError
        raise kind(f"{url}: {details.get('Message') or 'refused'} ({details.get('Code')})") from None
    except (exceptions.ConnectionError, exceptions.HTTPClientError, exceptions.IncompleteReadError) as error:
        raise TransientError(f"{url}: the S3 server does not answer ({type(error).__name__})") from None
    except exceptions.BotoCoreError as error:
        raise UsageError(f"{url}: {error}") from None


@lru_cache(1)
def _connect(_variables: frozenset[tuple[str, str]]) -> Any:
    try:
        import boto3
        from botocore.config import Config
        from botocore.exceptions import BotoCoreError
    except ImportError:
        raise UsageError('s3:// URLs need an extra: pip install "pdflake[s3]"') from None
    config = Config(
        retries={"mode": "standard", "total_max_attempts": int(os.environ.get("AWS_MAX_ATTEMPTS", ATTEMPTS))},
        connect_timeout=CONNECT_SECONDS,
        read_timeout=READ_SECONDS,
        max_pool_connections=CONNECTIONS,
        # Other stores refuse boto3's own checksums, store their framing as content, or give a range the whole's.
        request_checksum_calculation=os.environ.get("AWS_REQUEST_CHECKSUM_CALCULATION", "when_required"),
        response_checksum_validation=os.environ.get("AWS_RESPONSE_CHECKSUM_VALIDATION", "when_required"),
    )
    try:
        return boto3.Session(region_name=os.environ.get("AWS_REGION")).client("s3", config=config)
    except (BotoCoreError, ValueError) as error:
        raise UsageError(f"the AWS settings are wrong: {error}") from None
