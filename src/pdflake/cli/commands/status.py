"""Say how a lake is doing: the last run, its documents, the review queue, what is stale, and the last load.

The exit status is 3 if the lake is damaged, if the last ingest or harvest was cut short, failed its gate or could not
list a source, or if a limit below is passed.
"""

import argparse
from dataclasses import asdict
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING

from pdflake.cli import options

if TYPE_CHECKING:
    from pdflake.runs.upkeep.status import Status

STATES = {"gate_failed": "failed its gate", "unfinished": "did not finish", "running": "still running"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_common(parser)
    parser.add_argument("--max-age", type=hours, metavar="HOURS", help="the longest time since a run ended")
    parser.add_argument("--max-queue", type=int, metavar="N", help="the most documents that may wait for review")


def hours(text: str) -> timedelta:
    try:
        return timedelta(hours=float(text))
    except OverflowError:
        raise ValueError(text) from None


def run(args: argparse.Namespace) -> int:
    from pdflake.cli.terminal import show, show_json
    from pdflake.runs.upkeep.status import lake_status

    status = lake_status(options.settings_from(args), args.max_age, args.max_queue)
    if args.json:
        last = status.last_run and {
            k: v.isoformat() if isinstance(v, datetime) else v for k, v in status.last_run.items()
        }
        show_json(asdict(status) | {"last_run": last})
    else:
        show("\n".join(([] if status.damaged else _lines(status)) + [f"Problem    {p}" for p in status.problems]))
    return status.exit_status


def _lines(status: "Status") -> list[str]:
    last, load = status.last_run, status.last_load
    ran = last and f"{last['command']} of {_time(last['started_at'])}, {STATES.get(last['state'], last['state'])}"
    loaded = load and f"{load['warehouse']} at {_time(datetime.fromisoformat(load['loaded_at']))}"
    behind = "; the lake has changed since" if load and load["current"] is False else ""
    stale = "; ".join(f"{count:,} {reason}" for reason, count in status.stale_reasons.items())
    return [
        f"Last run   {ran or 'none'}",
        "Documents  " + ", ".join(f"{count:,} {name}" for name, count in status.documents.items()),
        f"Queue      {status.queue:,} waiting for review",
        f"Stale      {stale or 'none'}",
        f"Last load  {loaded or 'none'}{behind}",
    ]


def _time(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
