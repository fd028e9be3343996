"""CSV and xlsx files in which text from a PDF stays text."""

import csv
import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import groupby
from pathlib import Path
from typing import Any

Row = Mapping[str, Any]

FORMULA = re.compile(r"\s*[=@]|\s*[+-](?![\d\s.,%]*$)|[\t\r]")
# Excel keeps this many digits, so a longer number is written as text.
EXCEL_DIGITS = 15


def write_csv(path: Path, rows: Iterable[Sequence[Any]]) -> None:
    """UTF-8 with the mark that Excel looks for. Text that would run as a formula gets a leading apostrophe."""
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows([_csv_value(value) for value in row] for row in rows)


def write_xlsx(path: Path, cells: Iterable[Row]) -> None:
    """One sheet for each table in `cells`, which are rows of the lake's table, in order."""
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE
    from openpyxl.styles import Font

    book = Workbook()
    book.remove(book.active)
    for number, (_, table) in enumerate(groupby(cells, lambda cell: cell["table_id"]), 1):
        sheet = book.create_sheet(f"Table {number}")
        for cell in table:
            row, col, value = cell["row"] + 1, cell["col"] + 1, cell["value"]
            target = sheet.cell(row, col)
            if value is not None and cell["role"] == "body" and _fits_excel(value, cell["text"]):
                target.value = value
            elif cell["text"]:
                target.value = ILLEGAL_CHARACTERS_RE.sub("\ufffd", cell["text"])
                target.data_type = "s"
            if cell["role"] != "body":
                target.font = Font(bold=True)
            if cell["row_span"] * cell["col_span"] > 1:
                sheet.merge_cells(None, row, col, row + cell["row_span"] - 1, col + cell["col_span"] - 1)
    book.save(path)


def _fits_excel(value: Decimal, text: str) -> bool:
    """A percentage or a dash for nil would lose its meaning as a bare number."""
    digits = f"{value:f}".replace(".", "").strip("-0")
    return len(digits) <= EXCEL_DIGITS and any(map(str.isdigit, text)) and not {"%", "％"} & set(text)


def _csv_value(value: Any) -> Any:
    if isinstance(value, Decimal):
        text = f"{value:f}"
        return text.rstrip("0").removesuffix(".") if "." in text else text
    return "'" + value if isinstance(value, str) and FORMULA.match(value) else value
