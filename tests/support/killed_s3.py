"""Commits to a lake in S3, and dies as if by `kill -9` before each of the commit's writes in turn.

Usage: killed_s3.py BUCKET. The commit killed at write N is to the lake s3://BUCKET/N. Prints the number of writes.
"""

import os
import signal
import sys
from itertools import count

import pandas  # noqa: F401  (imported once, not by each child)

from pdflake.core import s3
from pdflake.lake.store import Lake
from pdflake.lake.transactions import Writer
from support.changes import change


def die_at(step, bucket):
    client = s3.client()
    for found in s3.objects(bucket, "start/"):
        if found["Key"].split("/")[1] in ("_pdflake", "documents", "pages", "cells"):
            source = {"Bucket": bucket, "Key": found["Key"]}
            client.copy_object(Bucket=bucket, Key=found["Key"].replace("start", str(step), 1), CopySource=source)
    writes = count(1)

    def deadly(request, **_):
        if request.method not in ("GET", "HEAD") and next(writes) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    writer = Writer(Lake(f"s3://{bucket}/{step}"))
    with writer.lake.storage.locked(0):
        client.meta.events.register("before-send.s3", deadly)
        planned = change(writer, changed="New", added="Added")
        planned.remove = {table: keys for table, keys in planned.remove.items() if table in planned.add}
        writer.commit(planned)
        os._exit(0)


if __name__ == "__main__":
    s3.client()  # built once; it has no connection yet for the children to share
    for step in count(1):
        if not (child := os.fork()):
            die_at(step, sys.argv[1])
        if os.waitpid(child, 0)[1] != signal.SIGKILL:
            print(step - 1)
            break
