"""CSV and xlsx files in which text from a PDF stays text."""

import csv
import re
from collections.abc import Iterable, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from pdflake.core.types import Cell, Table
from pdflake.export.body import UNPRINTABLE

FORMULA = re.compile(r"\s*[=@]|\s*[+-](?![\d\s.,%]*$)|[\t\r]")
# It reads as a number, but would lose its plus sign and its groups.
TELEPHONE = re.compile(r"\s*\+(?:\d\s*){7,}$")
# Excel keeps this many digits, so a longer number is written as text.
EXCEL_DIGITS = 15
# A cell holds this many UTF-16 units. Longer text goes on in pieces that fit whatever their characters are.
EXCEL_LENGTH, PIECE = 32_767, 16_000
OVERFLOW_SHEET = "Long text"

_CODE = re.compile(r"\s*0\d+\s*$")
# Excel reads this as the code of a character.
_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")


def write_csv(path: Path, rows: Iterable[Sequence[Any]]) -> None:
    """UTF-8 with the mark that Excel looks for. Text that would run as a formula gets a leading apostrophe."""
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        csv.writer(file).writerows([_csv_value(value) for value in row] for row in rows)


def write_xlsx(path: Path, tables: dict[int, Table]) -> list[str]:
    """A sheet for each table, by its number. Gives a remark on each cell whose text had to go on in another sheet."""
    from openpyxl import Workbook
    from openpyxl.styles import Font

    book, bold, overflows = Workbook(), Font(bold=True), {}
    book.remove(book.active)
    for number, table in tables.items():
        sheet = book.create_sheet(f"Table {number}")
        for cell in table.cells:
            row, col = cell.row + 1, cell.col + 1
            target, text = sheet.cell(row, col), _ESCAPE.sub("_x005F_", UNPRINTABLE.sub("\ufffd", cell.text))
            if len(text) > PIECE and len(text.encode("utf-16-le")) > 2 * EXCEL_LENGTH:
                overflows[f"{sheet.title}!{target.coordinate}"] = text[PIECE:]
                text = f'{text[:PIECE]} [goes on in the sheet "{OVERFLOW_SHEET}"]'
            if _is_plain_number(cell):
                target.value = cell.value
            elif text:
                _put_text(target, text)
            if cell.role != "body":
                target.font = bold
            if cell.row_span * cell.col_span > 1:
                sheet.merge_cells(None, row, col, row + cell.row_span - 1, col + cell.col_span - 1)
    if overflows:
        _write_overflows(book.create_sheet(OVERFLOW_SHEET), overflows)
    book.save(path)
    limit = f"is longer than the {EXCEL_LENGTH:,} characters that Excel allows"
    return [f'{path}: the text of {place} {limit}, and goes on in the sheet "{OVERFLOW_SHEET}"' for place in overflows]


def write_sheet(path: Path, rows: Sequence[Sequence[Any]]) -> None:
    """One sheet whose first row is its header. A number with more digits than Excel keeps is written as text."""
    from openpyxl import Workbook

    sheet = (book := Workbook()).active
    for row, values in enumerate(rows, 1):
        for col, value in enumerate(values, 1):
            if isinstance(value, Decimal) and len(plain_number(value).replace(".", "").strip("-0")) > EXCEL_DIGITS:
                value = plain_number(value)
            if isinstance(value, str):
                _put_text(sheet.cell(row, col), _ESCAPE.sub("_x005F_", UNPRINTABLE.sub("\ufffd", value))[:PIECE])
            else:
                sheet.cell(row, col, value)
    sheet.freeze_panes, sheet.auto_filter.ref = "A2", sheet.dimensions
    book.save(path)


def plain_number(value: Decimal) -> str:
    """With no exponent, and no zeros at the end of its fraction."""
    text = f"{value:f}"
    return text.rstrip("0").removesuffix(".") if "." in text else text


def _write_overflows(sheet: Any, overflows: dict[str, str]) -> None:
    pieces = [(place, text[at : at + PIECE]) for place, text in overflows.items() for at in range(0, len(text), PIECE)]
    for row, (place, piece) in enumerate(pieces, 1):
        _put_text(sheet.cell(row, 1), place)
        _put_text(sheet.cell(row, 2), piece)


def _put_text(target: Any, text: str) -> None:
    target.value = text
    target.data_type = "s"


def _is_plain_number(cell: Cell) -> bool:
    """A percentage, a dash for nil, a telephone number or a code would lose its meaning as a bare number."""
    if cell.value is None or cell.role != "body" or TELEPHONE.match(cell.text) or _CODE.match(cell.text):
        return False
    digits = f"{cell.value:f}".replace(".", "").strip("-0")
    return len(digits) <= EXCEL_DIGITS and any(map(str.isdigit, cell.text)) and not {"%", "％"} & set(cell.text)


def _csv_value(value: Any) -> Any:
    if isinstance(value, Decimal):
        return plain_number(value)
    return "'" + value if isinstance(value, str) and (FORMULA.match(value) or TELEPHONE.match(value)) else value
