"""The tasks that only a harvest has."""

from prefect import task
from prefect.cache_policies import NO_CACHE

from pdflake.executors.batch import Batch
from pdflake.runs import harvest_stages


@task(cache_policy=NO_CACHE, persist_result=False)
def find_table(batch: Batch) -> Batch:
    """Locate and read the recipe's table in each file whose text layer is enough."""
    return harvest_stages.find_table(batch)


@task(cache_policy=NO_CACHE, persist_result=False)
def find_table_by_ocr(batch: Batch) -> Batch:
    """The same for the files that need font repair or OCR."""
    return harvest_stages.find_table_by_ocr(batch)


@task(cache_policy=NO_CACHE, persist_result=False)
def validate_rows(batch: Batch) -> Batch:
    """Run the recipe's own expectations on each document's rows."""
    return harvest_stages.validate_rows(batch)
