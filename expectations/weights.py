"""How far each warning goes towards sending its document to review.

A doubtful table in a long report is marked, and the rest of the report can be used. So a warning about one table or
one place on a page weighs by the share of the document's text that it covers. Any other is enough by itself, and so is
one about a primary statement, unless it only doubts a grid whose numbers bear one another out.

Most scans are forms and receipts, whose labels and answers can be gridded in many ways with nothing lost. So on a scan
a doubt about a grid is marked, but weighs only where the table is one of numbers.
"""

from collections.abc import Mapping

import pyarrow as pa

from pdflake.core.settings.checks import CheckSettings
from pdflake.expectations.frames import connect
from pdflake.expectations.suites import BUILT_IN

LOCAL_CHECKS = (
    *(check.name for (suite, _), checks in BUILT_IN.items() if suite == "table_structure" for check in checks),
    "likely_table",
    "page_confidence",
)

FEWEST_NUMBERS = 20  # in a scanned table of numbers; a receipt has fewer
VERIFIED = 0.7  # the share of a sound statement's numbers that have a witness; counts of shares and ratios have none

WEIGHTS = f"""
WITH local AS (
    FROM checks WHERE severity = 'warning' AND list_contains($names, "check") AND (table_id NOTNULL OR page NOTNULL)
), numeric AS (
    SELECT doc_id, table_id FROM cells GROUP BY ALL HAVING count(value) >= {FEWEST_NUMBERS}
), harmless AS (
    SELECT number FROM local ANTI JOIN numeric USING (doc_id, table_id)
        SEMI JOIN (FROM pages WHERE starts_with(method, 'ocr')) USING (doc_id, page)
    WHERE table_id NOTNULL OR "check" = 'likely_table'
), verified AS (
    SELECT doc_id, table_id, true AS is_verified FROM facts GROUP BY ALL
    HAVING count(verified_by) FILTER (NOT flagged) >= {VERIFIED} * count(*)
), covered AS (
    SELECT number, sum(length(text)) AS characters FROM local JOIN cells USING (doc_id, table_id) GROUP BY ALL
    UNION ALL
    SELECT number, sum(length(text)) FROM local JOIN blocks USING (doc_id, page)
    WHERE local.table_id IS NULL AND (local.x0 IS NULL OR
        blocks.x0 < local.x1 AND local.x0 < blocks.x1 AND blocks.y0 < local.y1 AND local.y0 < blocks.y1)
    GROUP BY ALL
), whole AS (
    SELECT doc_id, greatest(sum(char_count), 1) AS total FROM pages GROUP BY ALL
)
SELECT CASE WHEN severity = 'info' THEN 0 WHEN number NOT IN (SELECT number FROM local) THEN 1
    WHEN statement NOTNULL AND ("check" <> 'table_confidence' OR is_verified IS NULL) THEN 1
    ELSE least((coalesce(characters, 0) + 1) / total / greatest($share, 1e-12), 1) END::DOUBLE AS weight
FROM checks LEFT JOIN (FROM covered ANTI JOIN harmless USING (number)) USING (number)
    LEFT JOIN whole USING (doc_id) LEFT JOIN verified USING (doc_id, table_id)
    LEFT JOIN (SELECT DISTINCT doc_id, table_id, statement FROM tables) USING (doc_id, table_id)
ORDER BY number
"""


def weighed(checks: pa.Table, tables: Mapping[str, pa.Table], settings: CheckSettings) -> pa.Table:
    """`checks` with their `weight`. `tables` has the content of their documents."""
    if not checks.num_rows:
        return checks
    db = connect()
    for name in ("pages", "blocks", "tables", "cells", "facts"):
        db.register(name, tables[name])
    db.register("checks", checks.append_column("number", pa.array(range(len(checks)))))
    weights = db.execute(WEIGHTS, {"names": LOCAL_CHECKS, "share": settings.max_flagged_share}).fetchnumpy()["weight"]
    field = checks.schema.field("weight")
    return checks.set_column(checks.schema.get_field_index("weight"), field, pa.array(weights.round(4), field.type))
