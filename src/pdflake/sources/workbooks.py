"""An xlsx workbook's cells as the text that they show, with their hyperlinks."""

import re
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from pdflake.core.errors import UsageError

Row = tuple[int, list[str]]  # the line or row number, and the cells
Targets = dict[tuple[int, int], str]  # by row and column, from 1

# Its first argument as a string, or as one cell of the same sheet.
HYPERLINK = re.compile(r'=\s*HYPERLINK\(\s*(?:"((?:[^"]|"")*)"|\$?([A-Z]{1,3})\$?(\d+))\s*[,;)]', re.IGNORECASE)


class Linked(str):
    """The text of a cell that is a hyperlink."""

    target: str


def sheets(path: Path) -> Iterator[Iterator[Row]]:
    """The rows of each sheet, those that are visible first."""
    from openpyxl import load_workbook

    try:
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
            values, formulas = (load_workbook(file, read_only=True, data_only=only) for only in (True, False))
            visible_first = sorted(values.worksheets, key=lambda sheet: sheet.sheet_state != "visible")
            found = [_rows(sheet, formulas[sheet.title]) for sheet in visible_first]
    except Exception as error:  # openpyxl has no error type of its own for a damaged file
        raise UsageError(f"{path}: not a readable xlsx workbook: {error}") from None
    return (iter(rows) for rows in found)


def as_shown(value: Any, number_format: str | None = None) -> str:
    """A spreadsheet shows the number 59 as 000059 when its format is 000000."""
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int) and (zeros := re.match(r"(0+)(?:$|[_;])", number_format or "")):
        return str(value).zfill(len(zeros[1]))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def _rows(sheet: Any, formulas: Any) -> list[Row]:
    sheet.reset_dimensions()  # some programs declare a wrong size
    numbered = enumerate(sheet.iter_rows(), 1)
    rows = {number: [as_shown(cell.value, cell.number_format) for cell in row] for number, row in numbered if row}
    width = max(map(len, rows.values()), default=0)
    for cells in rows.values():
        cells += [""] * (width - len(cells))
    for (number, column), target in _targets(formulas, rows, width).items():
        if target and number in rows and column <= width:
            rows[number][column - 1] = linked = Linked(rows[number][column - 1] or target)
            linked.target = target
    return list(rows.items())


def _targets(sheet: Any, rows: dict[int, list[str]], width: int) -> Targets:
    """Both kinds of link: a HYPERLINK formula, and one set on the cell.

    openpyxl gives the second kind only where it builds every cell, so its parser is called here, which streams.
    """
    from openpyxl.packaging.relationship import get_dependents, get_rels_path
    from openpyxl.utils import range_boundaries
    from openpyxl.worksheet._reader import WorkSheetParser

    with sheet._get_source() as source:
        parser = WorkSheetParser(source, sheet._shared_strings)
        cells = (cell for _, row in parser.parse() for cell in row if cell["data_type"] == "f")
        targets = {(cell["row"], cell["column"]): _formula_target(str(cell["value"]), rows) for cell in cells}
    if links := [link for link in parser.hyperlinks.hyperlink if link.id]:
        relations = get_dependents(sheet.parent._archive, get_rels_path(sheet._worksheet_path))
        addresses = {relation.Id: _address(relation.Target) for relation in relations}
        for link in links:
            left, top, right, bottom = range_boundaries(link.ref)
            numbers = [top] if top == bottom else [number for number in rows if top <= number <= bottom]
            for column in range(left, min(right, width) + 1):
                targets |= {(number, column): addresses.get(link.id, "") for number in numbers}
    return targets


def _formula_target(formula: str, rows: dict[int, list[str]]) -> str:
    from openpyxl.utils import column_index_from_string

    if not (call := HYPERLINK.match(formula)):
        return ""
    if call[2]:
        column = column_index_from_string(call[2])
        return "".join(rows.get(int(call[3]), [])[column - 1 : column])
    return "" if call[1].startswith("#") else call[1].replace('""', '"')


def _address(target: str) -> str:
    """A link to a file is stored escaped, as a URL is. One to an e-mail address names no file."""
    return "" if target.lower().startswith("mailto:") else target if "://" in target else unquote(target)
