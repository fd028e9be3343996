"""CSV and xlsx files in which text from a PDF stays text."""

import csv
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any

from pdflake.core.text.lines import printed_length
from pdflake.core.types import Cell, Table
from pdflake.export.body import UNPRINTABLE, grid_of

FORMULA = re.compile(r"\s*[=@]|\s*[+-](?![\d\s.,%]*$)|[\t\r]")
# It reads as a number, but would lose its plus sign and its groups.
TELEPHONE = re.compile(r"\s*\+(?:\d\s*){7,}$")
# Excel keeps this many digits, so a longer number is written as text.
EXCEL_DIGITS = 15
# A cell holds this many UTF-16 units. Longer text goes on in pieces that fit whatever their characters are.
EXCEL_LENGTH, PIECE = 32_767, 16_000
OVERFLOW_SHEET = "Long text"
# In characters: a column is as wide as its widest cell, within these bounds, and longer text is wrapped.
NARROWEST, WIDEST = 6, 60

_CODE = re.compile(r"\s*0\d+\s*$")
# All that a number's format can show. Anything else, such as a footnote's mark or a percent sign, keeps a cell text.
_BARE_NUMBER = re.compile(r"[-−–+(\s]*(?P<sign>[$€£¥₽]?)[-−–(\s]*(?P<digits>[\d.,，'’\s]+?)[)\s]*")
# Excel reads this as the code of a character.
_ESCAPE = re.compile("_(?=x[0-9A-Fa-f]{4}_)")


def write_csv(path: Path, rows: Iterable[Sequence[Any]]) -> None:
    """UTF-8 with the mark that Excel looks for. Text that would run as a formula gets a leading apostrophe."""
    with path.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        csv.writer(file).writerows([_csv_value(value) for value in row] for row in rows)


def sheet_rows(table: Table) -> list[list[str]]:
    """The text by row and column, with the table's unit."""
    return grid_of(_with_unit(table))


def write_xlsx(path: Path, tables: dict[int, Table]) -> list[str]:
    """A sheet for each table, by its number. Gives a remark on each cell whose text had to go on in another sheet."""
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    book, bold, overflows = Workbook(), Font(bold=True), {}
    book.remove(book.active)
    for number, table in tables.items():
        sheet = book.create_sheet(f"Table {number}")
        widths = [NARROWEST] * table.n_cols
        for cell in _with_unit(table).cells:
            row, col = cell.row + 1, cell.col + 1
            target, text = sheet.cell(row, col), _ESCAPE.sub("_x005F_", UNPRINTABLE.sub("\ufffd", cell.text))
            if len(text) > PIECE and len(text.encode("utf-16-le")) > 2 * EXCEL_LENGTH:
                overflows[f"{sheet.title}!{target.coordinate}"] = text[PIECE:]
                text = f'{text[:PIECE]} [goes on in the sheet "{OVERFLOW_SHEET}"]'
            width = printed_length(cell.text) + 2
            if number_format := _number_format(cell):
                target.value, target.number_format = cell.value, number_format
                width += 2  # for a sign or brackets
            elif text:
                _put_text(target, text)
                side = "center" if cell.col_span > 1 and cell.col else "right" if cell.value is not None else None
                target.alignment = Alignment(side, wrap_text=width > WIDEST or cell.role != "body")
            for at in range(cell.col, cell.col + cell.col_span):
                widths[at] = max(widths[at], min(width // cell.col_span, WIDEST))
            if cell.role != "body":
                target.font = bold
            if cell.row_span * cell.col_span > 1:
                sheet.merge_cells(None, row, col, row + cell.row_span - 1, col + cell.col_span - 1)
        for col, width in enumerate(widths, 1):
            sheet.column_dimensions[get_column_letter(col)].width = width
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


def _with_unit(table: Table) -> Table:
    """The unit and the period go in the header's corner, so that no cell moves; with no header, in a last row."""
    printed = " ".join(cell.text for cell in table.cells if cell.role == "header" or not cell.row)
    missing = [text.strip("()（）") for text in (table.unit, table.period) if text and text not in printed]
    if not missing:
        return table
    corner, note = table.cells[0], f"({'; '.join(missing)})"
    if corner.role == "header":
        return replace(table, cells=[replace(corner, text=f"{corner.text} {note}".lstrip()), *table.cells[1:]])
    return replace(table, cells=[*table.cells, Cell(table.page_end, table.n_rows, 0, note, corner.box)])


def _number_format(cell: Cell) -> str | None:
    """As it is printed. None for what would lose meaning as a number: a dash for nil, a telephone number, a code."""
    found = _BARE_NUMBER.fullmatch(cell.text)
    if cell.value is None or cell.role != "body" or not found or TELEPHONE.match(cell.text) or _CODE.match(cell.text):
        return None
    whole, _, fraction = f"{abs(cell.value):f}".partition(".")
    if len((whole + fraction).strip("0")) > EXCEL_DIGITS:
        return None
    # The lake pads every fraction with zeros, so its places are counted in the text.
    groups = re.findall(r"\d+", found["digits"])
    has_fraction = int(fraction or 0) or int("".join(groups) or 0) != int(whole) or (groups[1:] and not int(whole))
    places = len(groups[-1]) if has_fraction else 0
    shown = ("#,##0" if len(groups) > 1 + bool(places) else "0") + ("." + "0" * places if places else "")
    shown = f'"{found["sign"]}"{shown}' if found["sign"] else shown
    return f"{shown}_);({shown})" if "(" in cell.text else shown


def _csv_value(value: Any) -> Any:
    if isinstance(value, Decimal):
        return plain_number(value)
    return "'" + value if isinstance(value, str) and (FORMULA.match(value) or TELEPHONE.match(value)) else value
