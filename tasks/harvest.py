"""The tasks that only a harvest has."""

from prefect import task
from prefect.cache_policies import NO_CACHE

from pdflake.runs.executors.batch import Batch
from pdflake.runs.harvest import stages


@task(cache_policy=NO_CACHE, persist_result=False)
def find_table(batch: Batch) -> Batch:
    """Locate and read the recipe's table in each file whose text layer is enough."""
    return stages.find_table(batch)


@task(cache_policy=NO_CACHE, persist_result=False)
def find_table_by_ocr(batch: Batch) -> Batch:
    """The same for the files that need font repair or OCR."""
    return stages.find_table_by_ocr(batch)


@task(cache_policy=NO_CACHE, persist_result=False)
def validate_rows(batch: Batch) -> Batch:
    """Run the recipe's own expectations on each document's rows."""
    return stages.validate_rows(batch)
