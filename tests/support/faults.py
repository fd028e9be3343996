"""Making a worker hang, abort or exhaust its memory on a chosen file, as a bad PDF would."""

import logging
import os
import time

from pdflake.runs.ingest import in_worker

real_extract = in_worker.extract


def extract(path, *args):
    if "hang" in path.name:
        path.with_suffix(".pid").write_text(str(os.getpid()))
        time.sleep(600)
    if "abort" in path.name:
        os.write(2, b"about to abort\n")
        os.abort()
    if "memory" in path.name:
        bytearray(64 << 30)
    logging.getLogger("pdflake.engine").debug("reading pages")
    return real_extract(path, *args)
