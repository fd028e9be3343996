"""Choosing column widths and line breaks so that a table fits its room."""

import re
import textwrap

from training.generator.dice import Dice
from training.generator.measure import BOLD_WIDTH, ems, line_count, longest_word, wrapped
from training.generator.tables.model import Cell, Table

SMALLEST_TYPE = 5.0  # points
# How often each family is as wide as its column.
STRETCHED = {
    "annual": 0.97,
    "paper": 0.12,
    "journal": 0.85,
    "statement": 0.9,
    "invoice": 0.95,
    "ledger": 0.95,
    "key-value": 0.6,
}


def fit(dice: Dice, table: Table, width: float, height: float) -> bool:
    """Settle the table's widths, in smaller type and with fewer rows if need be. False if it cannot fit."""
    count = len(table.columns)
    table.breaks_numbers = dice.chance({"annual": 0.9, "chinese": 0.4, "office": 0.15}.get(table.family, 0))
    least, wanted = _needs(dice, table)
    spacing = count * 2 * table.pad_x + (count - 1) * table.gutter
    table.size = round(min(table.size, 0.98 * width / (sum(least) + spacing)), 1)
    if table.size < SMALLEST_TYPE:
        return False
    room = 0.99 * width / table.size - spacing
    share = max(0.0, min(1.0, (room - sum(least)) / max(sum(wanted) - sum(least), 0.01)))
    table.widths = [low + share * (high - low) for low, high in zip(least, wanted, strict=True)]
    stretched = dice.chance(STRETCHED.get(table.family, 0.75))
    if stretched:
        _stretch(dice, table, room * dice.pick(1, 1, 1, dice.uniform(0.7, 1)))
    table.natural = [not stretched] * count
    _break_lines(dice, table)
    return _cut(table, height)


def _scale(table: Table, cell: Cell) -> float:
    return table.face.width * (BOLD_WIDTH if cell.bold or "⟦b" in cell.text else 1.02)


def _extra(cell: Cell) -> float:
    return cell.indent + cell.inset + (1.0 if cell.prefix else 0) + (1.0 if cell.leader else 0)


def _needs(dice: Dice, table: Table) -> tuple[list[float], list[float]]:
    """For each column, the least width that it can take and the width that it would like."""
    least, wanted = [1.0] * len(table.columns), [1.0] * len(table.columns)
    heading, text = dice.pick(4, 6, 9, 14, 30), dice.pick(10, 16, 24, 40, 40)
    narrowest = dice.pick(6, 10, 14, 14, 14) if table.family == "statement" else dice.pick(5, 8, 12)
    if table.family == "annual":
        narrowest = dice.pick(3, 5, 8)
    if table.family == "paper" and dice.chance(0.85):
        text = narrowest = 24  # authors shrink the type sooner than wrap a label
    for cell in table.cells:
        if cell.col_span > 1 or not cell.text:
            continue
        scale = _scale(table, cell)
        whole, word = ems(cell.text, scale), longest_word(cell.text, scale) + cell.hang
        if cell.angle:
            low = high = 1.4
        elif table.rows[cell.row] == "header":
            low, high = max(word, whole / 4), max(word, whole / 4, min(whole, heading))
        elif table.columns[cell.col] == "number" and table.breaks_numbers:
            low, high = min(whole, narrowest / 2), whole
        elif table.columns[cell.col] == "number":
            low, high = (word if table.family == "journal" and heading < 5 else whole), whole
        else:
            low = max(word, min(whole, narrowest), whole / 9)
            high = max(low, min(whole, text if table.columns[cell.col] != "prose" else 2 * text))
        least[cell.col] = max(least[cell.col], low + _extra(cell))
        wanted[cell.col] = max(wanted[cell.col], high + _extra(cell))
    return least, wanted


def _stretch(dice: Dice, table: Table, room: float) -> None:
    spare, widths = room - sum(table.widths), table.widths
    if spare <= 0:
        return
    wordy = table.columns.index("prose") if "prose" in table.columns else 0
    way = dice.pick("even", "even", "level", "level", "scaled", "wordy", "uneven")
    if table.family in ("statement", "invoice", "ledger") and dice.chance(0.8):
        way = "wordy"
    shares = {
        "even": [1.0] * len(widths),
        "level": [max(room / len(widths) - width, 0.01) for width in widths],
        "scaled": widths,
        "wordy": [dice.pick(6, 12, 40) if col == wordy else 1.0 for col in range(len(widths))],
        "uneven": [dice.random() + 0.01 for _ in widths],
    }[way]
    table.widths = [width + spare * share / sum(shares) for width, share in zip(widths, shares, strict=True)]
    if dice.chance(0.3) and table.family != "statement":
        # Numbers stand flush right in the middle of a wide column.
        for cell in table.cells:
            if cell.align == "right" and cell.col_span == 1 and table.rows[cell.row] != "header":
                cell.inset += (table.widths[cell.col] - widths[cell.col]) / 2


def _break_lines(dice: Dice, table: Table) -> None:
    """Leave long text for the typesetter to wrap, and stack headings as an author does."""
    lone_minus = dice.chance(0.3)
    for cell in table.cells:
        scale, room = _scale(table, cell), table.room(cell.col, cell.end_col) - _extra(cell)
        if table.breaks_numbers and re.fullmatch(r"-?[\d,.]+", cell.text) and ems(cell.text, scale) > room + 0.01:
            sign = cell.text[: lone_minus and cell.text[0] == "-"]
            lines = textwrap.wrap(cell.text[len(sign) :], max(2, int(room / scale / 0.52)), break_on_hyphens=False)
            cell.text = "\n".join(filter(None, [sign, *lines]))
            continue
        if cell.angle or ems(cell.text, scale) <= room + 0.01:
            continue
        if table.rows[cell.row] == "header" and table.natural[cell.col]:
            cell.text = "\n".join(wrapped(cell.text, room, scale))
        else:
            cell.wraps = True
            table.natural[cell.col : cell.end_col] = [False] * cell.col_span


def _cut(table: Table, height: float) -> bool:
    """Drop the rows that would not fit in the height."""
    used, kept = 0.0, 0
    spanned = {row for cell in table.cells for row in range(cell.row + 1, cell.end_row)}
    for row, cells in enumerate(table.by_row()):
        lines = max((_lines(table, cell) / cell.row_span for cell in cells), default=1)
        tall = max(lines, 1) * table.leading + 2 * table.pad_y + table.space_above.get(row, 0) + 0.05
        used += table.size * (tall + (2 * table.rule_gap if any(cell.top for cell in cells) else 0))
        if used > height:
            break
        if row + 1 not in spanned and table.rows[row] != "section":
            kept, table.height = row + 1, used
    table.rows = table.rows[:kept]
    table.cells = [cell for cell in table.cells if cell.row < kept]
    return kept > max(table.header_rows, 1) and all(table.by_row())


def _lines(table: Table, cell: Cell) -> float:
    if cell.angle:
        return ems(cell.text, _scale(table, cell)) / table.leading
    if not cell.wraps:
        return cell.text.count("\n") + 1
    return 1.1 * line_count(cell.text, table.room(cell.col, cell.end_col) - _extra(cell), _scale(table, cell))
