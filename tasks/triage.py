"""Triage: open each file and record what it says about itself.

Pages get their kind and route in `extract`, from the same reading that gives their text, so that none is read twice.
"""

from pdflake.tasks import in_worker
from pdflake.tasks.batch import Batch
from pdflake.tasks.jobs import Job, run_jobs

SECONDS_A_BYTE = 1e-6  # a damaged file is scanned whole


def triage(batch: Batch) -> Batch:
    with batch.editing() as state:
        jobs = [
            Job(item, in_worker.triage, (item.path, item.doc_id, state.settings), (item.size or 0) * SECONDS_A_BYTE)
            for item in state.live()
        ]
        for item, document in run_jobs(jobs, state.settings):
            item.document = document
    return batch
