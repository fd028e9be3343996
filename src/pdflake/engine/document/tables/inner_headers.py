"""Headers part of the way down a table, such as a second "Year Ended December 31, 2022" or "2020:"."""

import re
from itertools import groupby

from pdflake.core.types import Cell
from pdflake.engine.document.tables.titles import is_period
from pdflake.engine.tables.headers import MAX_HEADER_ROWS, by_row
from pdflake.engine.tables.wording import UNIT, is_amount, is_figure

# Most amounts, which need no closer look.
_GROUPED = re.compile(r"[-$( ]*[1-9]\d{0,2}(?:,\d{3})*(?:\.\d+)?\)?")


def label_inner_headers(cells: list[Cell]) -> None:
    """Give the role `repeated_header` to the rows between amounts that state a period or name the columns again."""
    names = {_plain(cell) for cell in cells if cell.role == "header" and cell.col and cell.text}
    between: list[list[Cell]] = []  # the rows since the last amounts
    above: list[Cell] = []
    for row in by_row(cells).values():
        if not any(map(_is_data, [cell for cell in reversed(row) if cell.col and cell.text])):
            between.append(row)
            continue
        if above and between:
            for cell in _header_among(between[-MAX_HEADER_ROWS - 1 :], names, above, row):
                cell.role = "repeated_header"
        between, above = [], row if row[0].role == "body" else []


def _plain(cell: Cell) -> str:
    return "".join(cell.text.split())


def _is_data(cell: Cell) -> bool:
    """An amount, or a dash that stands for one."""
    text = cell.text
    return bool(_GROUPED.fullmatch(text)) or is_amount(text) or (is_figure(text) and not any(map(str.isdigit, text)))


def _header_among(rows: list[list[Cell]], names: set[str], above: list[Cell], below: list[Cell]) -> list[Cell]:
    """`above` and `below` are the rows of amounts on either side."""
    amounts = {cell.col for cell in below if cell.col and cell.text and _is_data(cell)}
    # Where dates are the rows' own labels or values, one with no amount beside it is still a record.
    dated = {cell.col for cell in (*above, *below) if _is_period(cell)}
    found: list[Cell] = []
    for has_names, group in groupby(rows, lambda row: any(cell.col and cell.text for cell in row)):
        run = list(group)
        if not has_names:
            found += [cell for row in run if _is_period(row[0]) and row[0].col not in dated for cell in row]
        elif any(_names_columns(row, names, amounts, dated) for row in run):
            found += [cell for row in run for cell in row]
    is_whole = all(cell.row + cell.row_span <= below[0].row for cell in found)
    return [cell for cell in found if cell.role == "body"] if is_whole else []


def _is_period(cell: Cell) -> bool:
    return is_period(cell.text.replace("\n", " "))


def _names_columns(row: list[Cell], names: set[str], amounts: set[int], dated: set[int]) -> bool:
    """Whether a row stands over amounts, with periods or with the words of the table's own header."""
    own = [cell for cell in row if cell.col and cell.text]
    over = [cell for cell in own if not amounts.isdisjoint(range(cell.col, cell.col + cell.col_span))]
    if 2 * len(over) <= len(own):
        return False
    label = row[0].text if not row[0].col else ""
    is_record = len(own) == 1 and label and not (UNIT.match(label) or is_period(label))
    is_dated = any(_is_period(cell) and cell.col not in dated for cell in over)
    return not is_record and (is_dated or 2 * sum(_plain(cell) in names for cell in own) > len(own))
