"""The tables that the quality gate adds to a lake. Both only grow."""

from pdflake.lake.schemas import FLAG, INT, LONG, TEXT, TIME, schema

RESULTS = schema(
    result_id=TEXT, run_id=TEXT, batch_id=TEXT, suite=TEXT, check=TEXT, expectation=TEXT, table_name=TEXT,
    column_name=TEXT, arguments=TEXT, severity=TEXT, success=FLAG, evaluated=LONG, unexpected=LONG, observed=TEXT,
    validated_at=TIME,
)  # fmt: skip

REVIEWS = schema(
    review_id=TEXT, doc_id=TEXT, page=INT, verdict=TEXT, checks=TEXT, note=TEXT, reviewer=TEXT, reviewed_at=TIME
)
