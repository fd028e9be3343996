"""A table as a pandas DataFrame."""

import pandas as pd

from pdflake.model import Table


def to_frame(table: Table, *, fill_merged: bool) -> pd.DataFrame:
    names: list[list[str]] = [[] for _ in range(table.n_cols)]
    rows: dict[int, dict[int, object]] = {}
    for cell in table.cells:
        if cell.role == "header":
            for col in range(cell.col, cell.col + cell.col_span):
                names[col].append(cell.text)
        elif cell.role == "body":
            for row in range(cell.row, cell.row + (cell.row_span if fill_merged else 1)):
                for col in range(cell.col, cell.col + (cell.col_span if fill_merged else 1)):
                    rows.setdefault(row, {})[col] = (cell.text or None) if cell.value is None else cell.value
    frame = pd.DataFrame([rows[row] for row in sorted(rows)], columns=range(table.n_cols))
    frame.columns = [" ".join(filter(None, parts)) or f"column_{col}" for col, parts in enumerate(names)]
    return frame
