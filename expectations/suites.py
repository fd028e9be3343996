"""The suites, each with the frame that it judges."""

from collections.abc import Mapping

import great_expectations as gx
import great_expectations.expectations as gxe
import pandas as pd
import pyarrow as pa


def build_suites(tables: Mapping[str, pa.Table]) -> list[tuple[gx.ExpectationSuite, pd.DataFrame]]:
    pages = tables["pages"].select(["doc_id", "page", "text", "char_count", "confidence"]).to_pandas()
    pages["undecoded"] = pages.pop("text").str.count("\ufffd") / pages["char_count"].clip(lower=1)

    documents = tables["documents"].select(["doc_id", "status", "page_count"]).to_pandas().query("status != 'failed'")
    stored = pages.groupby("doc_id").size().reindex(documents["doc_id"], fill_value=0).to_numpy()
    documents["missing"] = documents["page_count"] - stored

    cells = tables["cells"].select(["table_id", "row_span", "col_span"]).to_pandas()
    grids = tables["tables"].select(["doc_id", "table_id", "page_start", "n_rows", "n_cols"]).to_pandas()
    covered = (cells["row_span"] * cells["col_span"]).groupby(cells["table_id"]).sum()
    grids["holes"] = grids["n_rows"] * grids["n_cols"] - covered.reindex(grids["table_id"], fill_value=0).to_numpy()

    page_counts = [_between("missing", 0, 0, "critical", "pages_stored", "the stored pages are not those declared")]
    characters = [
        _between("undecoded", 0, 0.05, "warning", "undecoded_characters", "some of the text does not decode"),
        _between("confidence", 0.6, 1, "warning", "page_confidence", "the page was read with low confidence"),
    ]
    structure = [_between("holes", 0, 0, "critical", "cells_tile_grid", "the cells do not tile the table's grid")]
    return [
        (gx.ExpectationSuite("page_counts", expectations=page_counts), documents),
        (gx.ExpectationSuite("characters", expectations=characters), pages),
        (gx.ExpectationSuite("table_structure", expectations=structure), grids.rename(columns={"page_start": "page"})),
    ]


def _between(column: str, low: float, high: float, severity: str, check: str, message: str) -> gxe.Expectation:
    return gxe.ExpectColumnValuesToBeBetween(
        column=column, min_value=low, max_value=high, severity=severity, meta={"check": check, "message": message}
    )
