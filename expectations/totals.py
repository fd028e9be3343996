"""The totals of a batch that are not the sum of their parts."""

from collections.abc import Iterator, Mapping
from decimal import Decimal
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from pdflake.engine.facts.sums import check_sums
from pdflake.engine.facts.values import as_printed
from pdflake.lake.documents import document_from_rows
from pdflake.lake.rows import from_records
from pdflake.lake.schemas import NUMBER, SCHEMAS


def wrong_totals(tables: Mapping[str, pa.Table]) -> pa.Table:
    """As rows of `facts`. Documents that were stored before there were facts are tested from their cells."""
    facts, cells = tables["facts"], tables["cells"]
    numeric = cells["doc_id"].filter(pc.and_(cells["value"].is_valid(), pc.equal(cells["role"], "body"))).unique()
    earlier = sorted(set(numeric.to_pylist()) - set(facts["doc_id"].unique().to_pylist()))
    found = from_records(SCHEMAS["facts"], [row for doc_id in earlier for row in _from_cells(doc_id, tables)])
    is_off = pc.not_equal(facts["discrepancy"], pa.scalar(Decimal(0), NUMBER))
    return pa.concat_tables([facts.filter(is_off).cast(found.schema), found])


def _from_cells(doc_id: str, tables: Mapping[str, pa.Table]) -> Iterator[dict[str, Any]]:
    rows = {name: tables[name].filter(pc.equal(tables[name]["doc_id"], doc_id)) for name in ("tables", "cells")}
    for table in document_from_rows(doc_id, 0, rows).tables:
        for cell in table.cells:
            cell.value = as_printed(cell)
        for cell, parts, *_ in check_sums(table).failed:
            place = {"doc_id": doc_id, "table_id": table.table_id, "page": cell.page, "row": cell.row, "col": cell.col}
            yield place | {"value": cell.value, "discrepancy": (cell.value or 0) - parts}
