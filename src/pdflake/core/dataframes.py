"""A table's printed cells as the typed columns of a pandas DataFrame."""

from collections import Counter
from collections.abc import Sequence
from decimal import Decimal
from typing import Protocol

import pandas as pd

# What tables print where there is no number. In a column of numbers these are missing values.
BLANKS = frozenset({"", "--", "——", "/", ".", "..", "...", "…", "n/a", "n.a.", "na", "不适用", *"-‐‑‒–—―−－"})
INT64 = 2**63


class Cell(Protocol):
    """What is needed of the page model's cell, which imports this module."""

    row: int
    col: int
    row_span: int
    col_span: int
    text: str
    value: Decimal | None

    @property
    def role(self) -> str: ...


def to_frame(cells: Sequence[Cell], n_cols: int, *, fill_merged: bool) -> pd.DataFrame:
    """Whole numbers come as Int64, other numbers as exact `Decimal`s, and a column with any words in it as strings."""
    rows = sorted({cell.row for cell in cells if cell.role != "header"})
    place = {row: index for index, row in enumerate(rows)}
    columns: list[list[Cell | None]] = [[None] * len(rows) for _ in range(n_cols)]
    for cell in cells:
        if cell.role == "header":
            continue
        height, width = (cell.row_span, cell.col_span) if fill_merged else (1, 1)
        for row in place.keys() & range(cell.row, cell.row + height):
            for col in range(cell.col, cell.col + width):
                # A heading across the whole table fills no column of numbers with its words.
                if col == cell.col or cell.col_span < len(columns) or len(columns) == 1:
                    columns[col][place[row]] = cell
    return pd.DataFrame({name: _series(its) for name, its in zip(_names(cells, n_cols), columns, strict=True)})


def _names(cells: Sequence[Cell], n_cols: int) -> list[str]:
    header = [cell for cell in cells if cell.role == "header" and cell.text]
    parts: list[list[str]] = [[] for _ in range(n_cols)]
    # A title across the whole header tells no column from another.
    for cell in [cell for cell in header if cell.col_span < n_cols] or header:
        for col in range(cell.col, cell.col + cell.col_span):
            parts[col].append(cell.text)
    names: dict[str, None] = {}
    seen: Counter[str] = Counter()
    for col, words in enumerate(parts):
        name = base = " ".join(words) or f"column_{col}"
        while name in names:
            seen[base] += 1
            name = f"{base}_{seen[base] + 1}"
        names[name] = None
    return list(names)


def _series(cells: list[Cell | None]) -> pd.Series:
    values = [cell.value if cell else None for cell in cells]
    numbers = [value for value in values if value is not None]
    unread = [cell.text for cell in cells if cell and cell.value is None]
    if not numbers or any(text.casefold() not in BLANKS for text in unread):
        return pd.Series([cell.text or None if cell else None for cell in cells], dtype="string")
    if all(number.as_tuple().exponent == 0 and abs(number) < INT64 for number in numbers):
        return pd.Series([None if value is None else int(value) for value in values], dtype="Int64")
    return pd.Series(values, dtype=object)
