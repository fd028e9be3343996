"""The entry point: find the command, run it, and turn errors into messages and exit statuses."""

import argparse
import atexit
import gc
import io
import os
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module

import pdflake
from pdflake.cli import commands
from pdflake.core.errors import PdflakeError
from pdflake.runs.executors import logs

INTERRUPTED = 130
GC_ALLOCATIONS = 100_000


def main(argv: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(argv)
    if isinstance(sys.stdout, io.TextIOWrapper):  # a terminal that cannot show a file's name must not break the run
        sys.stdout.reconfigure(errors="backslashreplace")
    _tune_process()
    try:
        with logs.to_terminal(verbose=args.verbose):
            return int(args.run(args))
    except PdflakeError as error:
        return _fail(str(error), error.exit_status)
    except OSError as error:
        return _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error), 1)
    except KeyboardInterrupt:
        return _fail("interrupted; the same command resumes from here", INTERRUPTED)


def _tune_process() -> None:
    # Most of a short run is imports, which make no garbage to collect and need no threads for linear algebra.
    gc.set_threshold(GC_ALLOCATIONS)
    atexit.register(gc.freeze)
    os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")  # looking for them reads every package's metadata
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # With one allocator, Arrow reuses what pandas and DuckDB have freed, and all of it can be given back.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "pdflake",
        description="Turn piles of PDFs into Parquet tables that can be trusted.",
        epilog="Exit status: 0 done; 3 done, but some files failed, were quarantined or were missed; "
        "2 wrong usage; 1 the run itself broke.",
    )
    parser.add_argument("--version", action="version", version=f"pdflake {pdflake.__version__}")
    choices = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for found in pkgutil.iter_modules(commands.__path__):
        module = import_module(f"{commands.__name__}.{found.name}")
        about = module.__doc__ or ""
        command = choices.add_parser(found.name, help=about.splitlines()[0], description=about)
        module.add_arguments(command)
        command.add_argument("-v", "--verbose", action="store_true", help="log each step to standard error")
        command.set_defaults(run=module.run)
    return parser


def _fail(message: str, status: int) -> int:
    print(f"pdflake: {message}", file=sys.stderr)
    return status
