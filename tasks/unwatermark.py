"""The task that only unwatermark has."""

from prefect import task
from prefect.cache_policies import NO_CACHE

from pdflake.runs.executors.batch import Batch
from pdflake.runs.unwatermark import pipeline


@task(cache_policy=NO_CACHE, persist_result=False)
def strip(batch: Batch) -> Batch:
    """Write a copy of each file without its watermarks."""
    return pipeline.strip(batch)
