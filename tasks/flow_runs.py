"""What a flow needs around its tasks: parameters with no secret in them, the run loop, a report and the gate."""

import contextlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from prefect import Flow
from prefect.artifacts import create_markdown_artifact
from prefect.events import emit_event

from pdflake.core.settings import load_settings
from pdflake.core.settings.redaction import redact
from pdflake.runs.alerts import alerting, alerts_of
from pdflake.runs.executors.base import Stage
from pdflake.runs.executors.prefect import prefect_executor
from pdflake.runs.ingest.pipeline import Ingest
from pdflake.runs.loop import Names, Pipeline, run_pipeline
from pdflake.runs.summary import GateError, RunSummary

P = ParamSpec("P")
R = TypeVar("R")

# Prefect refuses parameters above 512 kB, which a shell's expansion of *.pdf can pass. A path has 4 kB at most.
MOST_STORED_SOURCES = 100


class RedactedFlow(Flow[P, R]):
    """A flow whose stored parameters hold no secret, whoever calls it. It still runs with the real ones."""

    def serialize_parameters(self, parameters: dict[str, Any]) -> dict[str, Any]:
        sources = parameters.get("sources")
        if isinstance(sources, list) and (rest := sources[MOST_STORED_SOURCES:]):
            parameters = parameters | {"sources": [*sources[:MOST_STORED_SOURCES], f"and {len(rest):,} more"]}
        return redact(super().serialize_parameters(parameters))

    def with_options(self, **options: Any) -> Any:
        copy = super().with_options(**options)
        copy.__class__ = type(self)  # Prefect builds the copy as a plain Flow
        return copy


def redacted_flow(name: str, **options: Any) -> Callable[[Callable[P, R]], Flow[P, R]]:
    """Use this in place of `@flow`. The lake is the result, so Prefect keeps none."""
    return lambda function: RedactedFlow(function, name=name, persist_result=False, **options)


def run_tasks(pipeline: Pipeline[R], tasks: Sequence[Stage]) -> R:
    """Take each of the pipeline's batches through the tasks, several batches at once."""
    with _reporting(pipeline), prefect_executor(pipeline.settings) as executor:
        return run_pipeline(pipeline, executor, tasks)


@contextlib.contextmanager
def open_ingest(
    sources: Names, lake: str | Path | None = None, config: str | Path | None = None, **settings: Any
) -> Iterator[Ingest]:
    """Hold the lake for a flow of your own. What it gives has `batches()`, and `summary` once the block has ended."""
    pipeline = Ingest(sources, load_settings(config, lake=lake, **settings))
    with _reporting(pipeline), prefect_executor(pipeline.settings.model_copy(update={"dask": None})), pipeline.open():
        yield pipeline


@contextlib.contextmanager
def _reporting(pipeline: Pipeline[Any]) -> Iterator[None]:
    """Leave the report in Prefect's UI, emit an event for each alert, and fail the flow run if the gate failed."""
    with alerting(pipeline):
        yield
    if not isinstance(summary := pipeline.summary, RunSummary):
        return
    create_markdown_artifact(pipeline.report, key="pdflake-quality")
    resource = {"prefect.resource.id": f"pdflake.lake.{summary.lake}", "prefect.resource.name": summary.lake}
    for event, cause in alerts_of(summary):
        emit_event(event, resource, payload={"run_id": summary.run_id, "cause": cause, "documents": summary.documents})
    if summary.gate_failure:
        raise GateError(summary)
