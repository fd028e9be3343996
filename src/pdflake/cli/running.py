"""Running a pipeline from the command line: directly, or as its Prefect flow."""

import argparse
from typing import Any, TypeVar

from pdflake.cli import options
from pdflake.cli.terminal import progress_bar, say
from pdflake.runs.alerts import alerting
from pdflake.runs.executors.direct import direct_executor
from pdflake.runs.executors.server import prefect_session
from pdflake.runs.loop import Pipeline, progress, run_pipeline
from pdflake.runs.summary import GateError

Summary = TypeVar("Summary")


def run_command(
    label: str, pipeline: Pipeline[Summary], args: argparse.Namespace, flow: str, **arguments: Any
) -> Summary:
    """`flow` names the flow that does the pipeline's work, and `arguments` are those that only it takes."""
    with progress_bar(label) as advance:
        progress.set(advance)
        # A dry run leaves nothing behind, so there is nothing for a server to keep a record of.
        if pipeline.settings.direct or getattr(args, "dry_run", False):
            with alerting(pipeline), direct_executor(pipeline.settings) as executor:
                return run_pipeline(pipeline, executor)
        with prefect_session(say):
            from pdflake import flows

            arguments |= options.overrides(args)
            try:
                return getattr(flows, flow)(sources=args.sources, config=args.config, **arguments)
            except GateError as error:
                return error.summary
