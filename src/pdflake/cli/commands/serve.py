"""Run ingest, harvests and the warehouse load on a schedule."""

import argparse
import os
from typing import Any


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--config", metavar="FILE", help="settings file (default: pdflake.toml)")
    parser.add_argument("--once", action="store_true", help="do one run now, and exit")


def run(args: argparse.Namespace) -> int:
    from pdflake.cli.terminal import say
    from pdflake.core.settings.loading import DEFAULT_FILE, PREFIX
    from pdflake.runs.executors.server import lasting_session, prefect_session
    from pdflake.runs.schedule import read_job

    job = read_job(args.config or os.environ.get(PREFIX + "CONFIG") or DEFAULT_FILE)
    settings = job.settings.serve
    os.environ.setdefault("PREFECT_LOGGING_LEVEL", "DEBUG" if args.verbose else "INFO")
    from pdflake.flows import scheduled
    from pdflake.tasks.deployments import deployment, serve_forever

    served = deployment(scheduled, job)
    if args.once:
        with prefect_session(say):
            summaries: dict[str, Any] = scheduled(str(job.config))
        return max((getattr(summary, "exit_status", 0) for summary in summaries.values()), default=0)
    with lasting_session(say, settings.port):
        say(f'Serving {scheduled.name}/{settings.name} at "{settings.cron}" ({settings.timezone}). Ctrl-C stops.')
        serve_forever(served, job)
    return 0
