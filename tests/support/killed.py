"""Runs an ingest that dies, as if by `kill -9`, at each rename or deletion of a batch's commit in turn.

Usage: killed.py LAKE SOURCE. The run killed at step N works on the copy LAKE-N. Prints the number of steps.
"""

import os
import shutil
import signal
import sys
from itertools import count

import great_expectations  # noqa: F401

from pdflake.cli.main import main
from pdflake.lake.transactions import Writer


def die_at(step):
    steps, commit = count(1), Writer.commit

    def deadly(operation):
        def wrapped(*args, **kwargs):
            if next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)
            return operation(*args, **kwargs)

        return wrapped

    def armed(self, change):
        if "pages" in change.add:
            os.replace, os.unlink = deadly(os.replace), deadly(os.unlink)
        commit(self, change)
        if "pages" in change.add:
            os._exit(0)

    Writer.commit = armed


if __name__ == "__main__":
    lake, source = sys.argv[1:]
    for step in count(1):
        shutil.copytree(lake, f"{lake}-{step}")
        if not (child := os.fork()):
            die_at(step)
            main(["ingest", source, "--lake", f"{lake}-{step}", "--direct", "--effort", "fast", "--workers", "1"])
            os._exit(1)
        if os.waitpid(child, 0)[1] != signal.SIGKILL:
            print(step - 1)
            break
