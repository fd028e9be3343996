"""Validate: run the suites on the staged batch, and give each document its status."""

import pyarrow as pa

from pdflake.expectations.gate import judge
from pdflake.lake.reviews import read_reviews, with_statuses
from pdflake.lake.store import Lake
from pdflake.tasks.batch import Batch


def validate(batch: Batch) -> Batch:
    state = batch.state()
    staged: dict[str, pa.Table] = batch.staged()
    documents = staged["documents"]
    if staged["pages"].num_rows or set(documents["status"].to_pylist()) - {"failed"}:
        faults, results = judge(staged, state.run_id, state.settings.checks)
        checks = pa.concat_tables([staged["checks"], faults])
        reviews = read_reviews(Lake(state.settings.lake_url()), documents["doc_id"].drop_null().to_pylist())
        batch.stage({"documents": with_statuses(documents, checks, reviews), "checks": checks, "results": results})
    return batch
