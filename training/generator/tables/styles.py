"""How a table is aligned, spaced, ruled and shaded."""

import re
from collections.abc import Iterable

from training.generator.dice import Dice
from training.generator.document import plain
from training.generator.tables.model import Cell, Line, Table

WHITE = 0xFFFFFF
RULINGS = ("three", "grid", "rows", "groups", "header", "none", "frame", "uprights", "tiles", "inner")
# How often each family takes each of RULINGS.
RULING_WEIGHTS = {
    "paper": (40, 13, 5, 24, 4, 1, 4, 6, 0, 3),
    "journal": (44, 16, 14, 9, 5, 3, 5, 1, 3, 8),
    "office": (8, 42, 14, 4, 8, 7, 5, 3, 7, 2),
    "government": (20, 10, 6, 10, 10, 5, 6, 30, 1, 2),
    "chinese": (14, 58, 7, 3, 3, 2, 1, 1, 2, 9),
    "annual": (3, 84, 1, 0, 0, 0, 0, 0, 0, 12),
    "stack": (0, 1, 0, 0, 0, 0, 0, 0, 0, 0),
    "forecast": (22, 2, 12, 6, 25, 30, 2, 0, 1, 0),
    "words": (22, 28, 22, 4, 8, 10, 2, 1, 3, 1),
    "key-value": (12, 34, 20, 0, 3, 18, 6, 1, 5, 1),
    "invoice": (16, 14, 18, 0, 22, 8, 4, 20, 1, 0),
    "ledger": (10, 10, 22, 0, 30, 16, 3, 14, 1, 0),
    "passages": (45, 15, 25, 0, 5, 0, 8, 4, 0, 0),
}
_AFTER_UNITS = re.compile(r"^[^\d]*[\d,\xa0]+(.*)$")


def dress(dice: Dice, table: Table) -> None:
    _space(dice, table)
    if table.family == "statement":
        _dress_statement(dice, table)
        return
    ruling = dice.choices(RULINGS, RULING_WEIGHTS[table.family])[0]
    _align_body(dice, table)
    _align_header(dice, table)
    _emphasise(dice, table)
    _rule(dice, table, ruling)
    _shade(dice, table, ruling)
    if ruling in ("three", "groups", "header", "rows") and not any(cell.left for cell in table.cells):
        table.rule_gap = dice.pick(0, 0.25, 0.25, 0.4)
        table.gutter = dice.uniform(0.3, 1.0) if any(c.bottom and c.bottom.trimmed for c in table.cells) else 0
    if ruling not in ("grid", "rows", "tiles", "inner") and dice.chance(0.3):
        table.space_above = dict.fromkeys(table.row_groups, dice.uniform(0.3, 1.1))


def _space(dice: Dice, table: Table) -> None:
    table.leading = dice.pick(1.1, 1.15, 1.2, 1.2, 1.2, 1.3, 1.5)
    table.pad_x = dice.pick(dice.uniform(0.18, 0.4), 0.5, 0.6, 0.6, dice.uniform(0.4, 1.2))
    table.pad_y = dice.pick(0, 0, dice.uniform(0, 0.15), dice.uniform(0.1, 0.3), dice.uniform(0.15, 0.7))
    table.even_pitch = dice.chance(0.4)
    table.align = dice.pick("center", "center", "left")


def _body(table: Table) -> list[Cell]:
    return [cell for cell in table.cells if table.rows[cell.row] != "header"]


def _header(table: Table) -> list[Cell]:
    return [cell for cell in table.cells if table.rows[cell.row] == "header"]


def _align_body(dice: Dice, table: Table) -> None:
    scholarly = table.family in ("paper", "journal", "words")
    number = dice.weighted(
        {"center": 5, "left": 2, "right": 1.5, "point": 1} if scholarly else {"right": 7, "center": 2}
    )
    word = dice.pick("left", number if number in ("left", "center") else "center")
    label = "center" if number == "center" and dice.chance(0.35) else "left"
    aligns = {"number": number, "word": word, "label": label, "prose": dice.pick("left", "left", "left", word)}
    valign = dice.pick("top", "top", "top", "middle", "middle", "bottom" if table.family == "government" else "top")
    spanned, hang = dice.pick("middle", "middle", valign), dice.pick(0, 0, 0, 0.6, 1)
    section, total = dice.pick("left", "left", "center"), dice.pick("left", "right", "right")
    leaders = table.family == "government" and dice.chance(0.5)
    turned = dice.chance(0.06)
    for cell in _body(table):
        kind = table.rows[cell.row]
        cell.align, cell.valign = aligns[table.columns[cell.col]], spanned if cell.row_span > 1 else valign
        if cell.col_span > 1:
            cell.align = {"section": section, "total": total}.get(kind, "center")
        cell.hang = hang if cell.align == "left" and "\n" not in cell.text else 0
        cell.leader = leaders and cell.col == 0 and kind != "section" and cell.align == "left" and bool(cell.text)
        if turned and cell.col == 0 and 2 < cell.row_span > len(cell.text) / 2.2:
            cell.angle = 90
    _align_points([cell for cell in table.cells if cell.align == "point"])


def _align_points(cells: list[Cell]) -> None:
    tails = {cell: 0.45 * len(found[1]) if (found := _AFTER_UNITS.match(plain(cell.text))) else 0 for cell in cells}
    for cell in cells:
        cell.align = "right"
        cell.inset = max(tail for other, tail in tails.items() if other.col == cell.col) - tails[cell]


def _align_header(dice: Dice, table: Table) -> None:
    aligns = {cell.col: cell.align for cell in _body(table) if cell.col_span == 1}
    centred, stub_too = dice.chance(0.4), dice.chance(0.4)
    valign = dice.pick("middle", "middle", "bottom", "bottom", "top")
    spanner = "left" if aligns.get(len(table.columns) - 1) == "left" and dice.chance(0.7) else "center"
    angle = dice.pick(90, 90, 45) if len(table.columns) > 4 and dice.chance(0.06) else 0
    for cell in _header(table):
        cell.align = "center" if centred and (cell.col or stub_too) else aligns.get(cell.col, "left")
        cell.valign = valign
        if cell.col_span > 1:
            cell.align = spanner
        elif angle and cell.col and cell.end_row == table.header_rows and len(cell.text) < 24:
            cell.angle, cell.valign, cell.text = angle, "bottom", cell.text.replace("\n", " ")


def _emphasise(dice: Dice, table: Table) -> None:
    bold = {"header": dice.chance(0.62), "section": dice.chance(0.5), "total": dice.chance(0.6), "body": False}
    italic = {"header": dice.chance(0.04), "section": dice.chance(0.3)}
    bold_stub = dice.chance(0.4 if table.family == "key-value" else 0.1)
    for cell in table.cells:
        kind = table.rows[cell.row]
        cell.bold = bold[kind] or (bold_stub and table.columns[cell.col] == "label" and not cell.indent)
        cell.italic = italic.get(kind, False)


def _across(table: Table, rows: Iterable[int], line: Line | None) -> None:
    """Rule the top of each of some rows, or the foot of the table, wherever no cell spans that place."""
    wanted = set(rows)
    for cell in table.cells:
        if cell.row in wanted:
            cell.top = line
        if cell.end_row in wanted:
            cell.bottom = line


def _down(table: Table, cols: Iterable[int], line: Line, until: int | None = None) -> None:
    wanted = set(cols)
    for cell in table.cells:
        if until is None or cell.row < until:
            cell.left = line if cell.col in wanted else cell.left
            cell.right = line if cell.end_col in wanted else cell.right


def _rule(dice: Dice, table: Table, ruling: str) -> None:
    rows, cols, head = len(table.rows), len(table.columns), table.header_rows
    thin = Line(dice.pick(0.3, 0.4, 0.5, 0.75, 1), color=dice.pick(0, 0, 0x999999))
    outer = dice.pick(
        thin, thin, Line(dice.uniform(0.8, 1.5)), Line(0.8), Line(2.2, "double") if dice.chance(0.4) else thin
    )
    inner = thin._replace(style=dice.pick("dotted", "dashed")) if dice.chance(0.07) else thin
    groups = table.row_groups | {row for row, kind in enumerate(table.rows) if kind == "total"}
    if ruling == "none":
        return
    if ruling in ("grid", "tiles", "inner", "rows"):
        inner = Line(dice.uniform(0.8, 2.5), color=WHITE) if ruling == "tiles" else inner
        by_group = ruling == "grid" and len(groups) > 1 and table.family != "annual" and dice.chance(0.25)
        _across(table, groups | set(range(head + 1)) if by_group else range(1, rows), inner)
        if ruling != "rows":
            _down(table, range(cols + 1) if ruling == "grid" else range(1, cols), inner)
    else:
        _rule_sparsely(dice, table, ruling, groups, thin)
    if ruling != "tiles":
        _across(table, [head] if head else [], dice.pick(thin, thin, thin, outer))
        topless = ruling == "header" or (ruling in ("rows", "three") and dice.chance(0.12))
        _across(table, [0], None if topless else outer)
        _across(table, [rows], None if dice.chance(0.7 if ruling == "header" else 0.05) else outer)
    if ruling == "grid" and dice.chance(0.06):
        for cell in _header(table):
            cell.top = cell.left = cell.right = None


def _rule_sparsely(dice: Dice, table: Table, ruling: str, groups: set[int], line: Line) -> None:
    cols, head = len(table.columns), table.header_rows
    if dice.chance(0.85):
        under = line._replace(trimmed=ruling in ("three", "header") and dice.chance(0.75))
        for cell in _header(table):
            cell.bottom = under if cell.col_span > 1 and cell.end_row < head else None
    if dice.chance(0.85 if ruling == "groups" or table.family in ("paper", "invoice") else 0.3):
        _across(table, groups, line._replace(style="dashed") if dice.chance(0.08) else line)
        if dice.chance(0.4):
            _across(table, [row + 1 for row, kind in enumerate(table.rows) if kind == "section"], line)
        if dice.chance(0.15) and len(table.rows) > head + 2:
            _across(table, [len(table.rows) - 1], line)
    if ruling == "groups" and dice.chance(0.8):
        _down(table, (table.col_groups or {1}) - {cols}, line)
    if ruling == "uprights":
        _down(table, range(1, cols), line, head if head and dice.chance(0.25) else None)
    if ruling == "frame" or (
        ruling in ("uprights", "groups") and dice.chance(0.7 if table.family == "invoice" else 0.3)
    ):
        _down(table, [0, cols], line)


def _shade(dice: Dice, table: Table, ruling: str) -> None:
    often = {"paper": 0.12, "journal": 0.6, "government": 0.5, "forecast": 1.6}.get(table.family, 1.0)
    pale, dark = dice.pale(), dice.dark()
    head = dice.pick(pale, dark) if ruling == "tiles" or dice.chance(0.5 * often) else None
    body = dice.weighted(
        {"zebra": 0.22 * often, "all": 0.05 * often, "sections": 0.15, "stub": 0.05, "row": 0.05, "": 0.6}
    )
    body = dice.pick("zebra", "all") if ruling == "tiles" else body
    other, phase = dice.pick(None, None, WHITE, dice.pale()), dice.randrange(2)
    chosen, band = dice.randrange(len(table.rows)), 0
    spanning = any(cell.row_span > 1 for cell in _body(table))
    for row, cells in enumerate(table.by_row()):
        band += not spanning or row in table.row_groups
        kind = table.rows[row]
        fills = {"zebra": pale if band % 2 == phase else other, "all": pale, "row": pale if row == chosen else None}
        fills["sections"] = pale if kind in ("section", "total") else None
        for cell in cells:
            cell.fill = head if kind == "header" else pale if body == "stub" and not cell.col else fills.get(body)
            cell.color = WHITE if cell.fill == dark else 0


def _dress_statement(dice: Dice, table: Table) -> None:
    table.gutter = dice.uniform(0.15, 0.6) if len(table.columns) > 8 else dice.uniform(0.3, 1.6)
    table.pad_x = dice.uniform(0.05, 0.2)
    table.pad_y = dice.pick(0, 0.05, 0.1, 0.15, 0.25, dice.uniform(0.15, 0.6))
    shade, phase = dice.pick(0xCCEEFF, 0xCCEEFF, dice.pale(), None, None), dice.pick(0, 0, 0, 1)
    other, hang, bold = dice.pick(None, WHITE), dice.pick(0, 0.7, 1, 1), dice.chance(0.75)
    under = Line(dice.pick(0.5, 1), trimmed=dice.chance(0.8)) if dice.chance(0.93) else None
    heading, whole = dice.pick("center", "center", "center", "right"), dice.chance(0.15)
    valign, band = dice.weighted({"bottom": 8, "top": 1, "middle": 1}), dice.weighted({None: 7, dice.dark(): 1})
    for cell in table.cells:
        kind = table.rows[cell.row]
        cell.valign = "bottom" if kind == "header" else valign
        if kind == "header":
            cell.align, cell.bold = ("center" if cell.col_span > 1 else heading) if cell.col else "left", bold
            closes = whole and cell.end_row == table.header_rows
            cell.bottom = Line(0.75) if closes else under if cell.text and cell.col else None
            if band:
                cell.fill, cell.color, cell.bottom = band, WHITE, cell.bottom and cell.bottom._replace(color=WHITE)
        else:
            cell.align, cell.hang = ("center" if cell.col_span > 1 else "right", 0) if cell.col else ("left", hang)
            cell.fill = shade and (shade if (cell.row - table.header_rows) % 2 == phase else other)
    if not shade and dice.chance(0.35):  # this year's column stands out
        _highlight(table, table.columns.index("number"), dice.pale(), bold=dice.chance(0.6))
    if dice.chance(0.08):
        for cell in (cell for cell in table.cells if table.rows[cell.row] == "total"):
            cell.align = "right"
    if dice.chance(0.08):
        _across(table, range(table.header_rows + 1, len(table.rows) + 1), Line(0.3, color=0x999999))
    if dice.chance(0.08):
        _across(table, [0, table.header_rows, len(table.rows)], Line(0.75))
        _down(table, [0, len(table.columns)], Line(0.75))
    if dice.chance(0.45):
        table.space_above = dict.fromkeys(table.row_groups, dice.uniform(0.4, dice.pick(1.3, 1.3, 2)))


def _highlight(table: Table, col: int, fill: int, *, bold: bool) -> None:
    for cell in table.cells:
        if cell.col == col and cell.col_span == 1 and cell.fill is None:
            cell.fill, cell.bold = fill, cell.bold or bold
