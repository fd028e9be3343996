"""Extract: read each page once, choose its route, and lay out those whose text is sound."""

from pdflake.engine import pipeline
from pdflake.tasks import in_worker
from pdflake.tasks.batch import Batch
from pdflake.tasks.jobs import Job, run_jobs

SECONDS_A_PAGE = 5  # several times what the layout model takes


def extract(batch: Batch) -> Batch:
    with batch.editing() as state:
        settings = state.settings
        jobs = [
            Job(item, in_worker.extract, (item.path, batch.scratch(item), pages, settings), len(pages) * SECONDS_A_PAGE)
            for item in state.live()
            if item.document
            for pages in pipeline.slices(item.document.page_count)
        ]
        for item, (waiting, broken) in run_jobs(jobs, settings):
            assert item.document
            item.waiting |= waiting
            pipeline.note_health(item.document.fonts, broken)
    return batch
