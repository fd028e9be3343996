"""Validate: run the suites on the staged batch, and give each document its status."""

import pyarrow as pa

from pdflake.expectations.gate import judge
from pdflake.tasks.batch import Batch


def validate(batch: Batch) -> Batch:
    state = batch.state()
    staged: dict[str, pa.Table] = batch.staged()
    if staged["documents"].num_rows:
        batch.stage(judge(staged, state.run_id, state.settings))
    return batch
