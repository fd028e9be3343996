"""The six tasks of an ingest. The lake is their cache and their result, so Prefect keeps neither."""

from prefect import task
from prefect.cache_policies import NO_CACHE

from pdflake.runs import loop
from pdflake.runs.executors.batch import Batch
from pdflake.runs.ingest import stages


@task(cache_policy=NO_CACHE, persist_result=False)
def triage(batch: Batch) -> Batch:
    """Open each file, and record what it says about itself."""
    return stages.triage(batch)


@task(cache_policy=NO_CACHE, persist_result=False)
def extract(batch: Batch) -> Batch:
    """Read each page once, choose its route, and lay out those whose text is sound."""
    return stages.extract(batch)


@task(cache_policy=NO_CACHE, persist_result=False)
def ocr(batch: Batch) -> Batch:
    """Repair broken fonts, then read by OCR what is left."""
    return stages.ocr(batch)


@task(cache_policy=NO_CACHE, persist_result=False)
def clean(batch: Batch) -> Batch:
    """Finish each document as a whole: furniture, hyphens, sections, tables across pages and values."""
    return stages.clean(batch)


@task(cache_policy=NO_CACHE, persist_result=False)
def validate(batch: Batch) -> Batch:
    """Run the Great Expectations suites, which give each document its status."""
    return stages.validate(batch)


@task(cache_policy=NO_CACHE, persist_result=False)
def publish(batch: Batch) -> Batch:
    """Commit the batch. Call it in the process that opened the run, in the order in which the batches came."""
    return loop.publish(batch)
