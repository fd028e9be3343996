"""Changes made to a typeset page, which give kinds of table that the typesetters are not asked for."""

import random
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise
from statistics import median

from pdflake.core.text.lines import group_lines
from pdflake.core.types import Box, Drawing, Rule, Word
from pdflake.engine.tables.wording import BULLET, is_amount
from training.generator.overlay import Overlay, Pen
from training.pages import LabelledCell, LabelledPage, LabelledTable


def vary(page: LabelledPage, rng: random.Random) -> None:
    changes = {_justify: 0.12, _tab_bullets: 0.5, _underline_cells: 0.05, _open_sides: 0.15, _unbox_header: 0.06}
    changes |= {_strip: 0.1, _list_amounts: 0.035, _number_entries: 0.2, _blank_body: 0.03, _decorate: 0.18}
    count = _words_in_tables(page)
    for table in page.tables:
        for change, chance in changes.items():
            if rng.random() < chance:
                change(page, table, rng)
    if count > _words_in_tables(page):
        _drop_loose_words(page)
    if page.tables and rng.random() < 0.06:
        _fill_page(page, rng.choice(page.tables), rng)
    if rng.random() < 0.08:
        _underline_blocks(page)
    if rng.random() < (0.7 if page.typesetter == "sketch" else 0.15):
        _snap_baselines(page)
    if rng.random() < (0.3 if page.typesetter == "sketch" else 0.02):
        _add_menu(page, rng)
    if rng.random() < 0.1:
        _stamp_margin(page, rng)


def _words_in_tables(page: LabelledPage) -> int:
    return sum(len(cell.words) for table in page.tables for cell in table.cells)


def _lines(page: LabelledPage, cell: LabelledCell) -> list[list[Word]]:
    return group_lines(word for index in cell.words if not (word := page.drawing.words[index]).angle)


def _box(page: LabelledPage, cells: list[LabelledCell]) -> Box:
    return Box.around(page.drawing.words[index].box for cell in cells for index in cell.words)


def _shift(word: Word, by: float) -> None:
    word.box = Box(word.box.x0 + by, word.box.y0, word.box.x1 + by, word.box.y1)


def _justify(page: LabelledPage, table: LabelledTable, _: random.Random) -> None:
    single = [cell for cell in table.cells if cell.col_span == 1]
    rights = {col: _box(page, [cell for cell in single if cell.col == col]).x1 for col in {c.col for c in single}}
    for cell in single:
        lines = _lines(page, cell)
        for line, following in pairwise(lines):
            spare = rights[cell.col] - line[-1].box.x1
            if len(line) > 1 and spare < following[0].box.width + line[0].size:
                for index, word in enumerate(line):
                    _shift(word, spare * index / (len(line) - 1))


def _tab_bullets(page: LabelledPage, table: LabelledTable, rng: random.Random) -> None:
    """The bullets of the last column stand further from their text."""
    last, by = max(cell.col for cell in table.cells), rng.uniform(0.5, 1.6)
    cells = [_lines(page, cell) for cell in table.cells if cell.col == last]
    for lines in cells:
        if lines and BULLET.fullmatch(lines[0][0].text):
            for word in (word for line in lines for word in line if not BULLET.fullmatch(word.text)):
                _shift(word, by * word.size)


def _underline(page: LabelledPage, line: list[Word]) -> None:
    page.drawing.rules.append(Rule(True, line[0].box.y1 - 0.08 * line[0].size, line[0].box.x0, line[-1].box.x1))


def _underline_cells(page: LabelledPage, table: LabelledTable, rng: random.Random) -> None:
    col, count = rng.choice(table.cells).col, rng.choice([1, 9])
    for cell in table.cells:
        for line in _lines(page, cell)[:count] if cell.col == col else ():
            _underline(page, line)


def _underline_blocks(page: LabelledPage) -> None:
    """As links are, in a list of contents."""
    for block in page.blocks:
        lines = group_lines(page.drawing.words[index] for index in block.words)
        if len(lines) == 1 and (words := lines[0][:-1]):
            _underline(page, words)


def _open_sides(page: LabelledPage, table: LabelledTable, _: random.Random) -> None:
    x0, y0, x1, y1 = _box(page, table.cells)
    page.drawing.rules = [
        rule
        for rule in page.drawing.rules
        if rule.level or x0 < rule.at < x1 or rule.end < y0 - 12 or rule.start > y1 + 12
    ]


def _unbox_header(page: LabelledPage, table: LabelledTable, _: random.Random) -> None:
    if not (header := [cell for cell in table.cells if cell.row < table.header_rows]):
        return
    (_x0, top, _x1, bottom), rules = _box(page, header), []
    for rule in page.drawing.rules:
        if rule.level and not top - 14 < rule.at < top + 1:
            rules.append(rule)
        elif not rule.level and top - 14 < rule.start < bottom:
            rules += [rule._replace(start=bottom + 3)] if rule.end > bottom + 14 else []
        elif not rule.level:
            rules.append(rule)
    page.drawing.rules = rules
    page.drawing.fills = [fill for fill in page.drawing.fills if not top < (fill.box.y0 + fill.box.y1) / 2 < bottom]


def _unrule(page: LabelledPage, table: LabelledTable) -> bool:
    """Takes its rules and shading away, unless white text would vanish with them."""
    box, drawing = _box(page, table.cells).grown(9), page.drawing
    if any(drawing.words[index].color == 0xFFFFFF for cell in table.cells for index in cell.words):
        return False
    drawing.rules = [rule for rule in drawing.rules if not box.holds(rule.box)]
    drawing.fills = [fill for fill in drawing.fills if not box.holds(fill.box)]
    return True


def _strip(page: LabelledPage, table: LabelledTable, rng: random.Random) -> None:
    """No rules or shading at all, and often only a few rows."""
    stop = table.header_rows + rng.choice([2, 3, 4, 5, 99, 99])
    if _unrule(page, table) and all(cell.row >= stop or cell.row + cell.row_span <= stop for cell in table.cells):
        table.cells = [cell for cell in table.cells if cell.row < stop] or table.cells


def _list_amounts(page: LabelledPage, table: LabelledTable, _: random.Random) -> None:
    """Labels and one column of amounts, with no header and no rules, as in a letter."""
    last, words = max(cell.col for cell in table.cells), page.drawing.words
    body = [cell for cell in table.cells if cell.row >= table.header_rows and cell.col_span == cell.row_span == 1]
    amounts = {cell.row for cell in body if cell.col == last and is_amount(words[cell.words[-1]].text)}
    rows = amounts & {cell.row for cell in body if not cell.col}
    if last and len(rows) > 2 and max(rows) - min(rows) < len(rows) + 2 and _unrule(page, table):
        kept = [cell for cell in body if cell.row in rows and cell.col in (0, last)]
        table.cells = [replace(cell, row=cell.row - min(rows), col=min(cell.col, 1)) for cell in kept]
        table.header_rows = 0


def _number_entries(page: LabelledPage, table: LabelledTable, rng: random.Random) -> None:
    """An index of exhibits: numbers and descriptions, which only their headings tell from a list."""
    words, last = page.drawing.words, max(cell.col for cell in table.cells)
    is_simple = all(cell.col_span == cell.row_span == 1 for cell in table.cells)
    if table.style not in ("words", "passages") or table.header_rows != 1 or not is_simple or not _unrule(page, table):
        return
    group, is_linked = rng.randint(3, 99), rng.random() < 0.5
    for cell in table.cells:
        if not cell.row:
            x0, _y0, x1, y1 = _box(page, [cell])
            page.drawing.rules.append(Rule(True, y1 + 1, x0, x1))
        elif not cell.col:
            word, cell.words = words[cell.words[0]], cell.words[:1]
            word.text = f"{group}.{cell.row}" + rng.choice(["", "", "*", "†"])
            word.box = word.box._replace(x1=word.box.x0 + len(word.text) * word.size / 2)
        elif is_linked and cell.col == last:
            for line in _lines(page, cell):
                _underline(page, line)


def _fill_page(page: LabelledPage, table: LabelledTable, rng: random.Random) -> None:
    """A printout: one table in plain type and nothing else, its rows close together, often down the whole page."""
    old, rows = page.drawing.words, defaultdict(list)
    for cell in table.cells:
        rows[cell.row].append(cell)
    header = [rows[row] for row in sorted(rows) if row < table.header_rows]
    body = [rows[row] for row in sorted(rows) if row >= table.header_rows]
    is_simple = all(cell.row_span == 1 and not old[cell.words[0]].angle for cell in table.cells)
    if not is_simple or len(body) < 3 or max(map(len, body)) < 2:
        return
    body = (body + rng.choices(body, k=80))[: rng.choice([3, 5, 8, 20, 80, 80])]
    words, cells, y, space = list[Word](), [], rng.uniform(40, 150), rng.choice([0, 0.1, 0.2, 0.4, 0.7])
    is_plain = rng.random() < 0.6
    for row, own in enumerate(header + body):
        box = _box(page, own)
        if row > len(header) + 2 and y + box.height > page.height - 40:
            break
        for cell in own:
            cells.append(replace(cell, row=row, words=list(range(len(words), len(words) + len(cell.words)))))
            for word in (old[index] for index in cell.words):
                moved = Box(word.box.x0, word.box.y0 + y - box.y0, word.box.x1, word.box.y1 + y - box.y0)
                words.append(replace(word, box=moved, bold=word.bold and not is_plain, color=0))
        y += box.height + space * words[-1].size
    page.drawing, page.blocks = Drawing(words=words), []
    page.tables = [LabelledTable(cells, len(header), table.style)]
    if rng.random() < 0.45:
        _add_running_head(page, space, rng)


def _add_running_head(page: LabelledPage, space: float, rng: random.Random) -> None:
    """A title and a page number close over the page's one table, whose rows are `space` ems apart."""
    words, overlay = page.drawing.words, Overlay(page)
    box, pen = Box.around(word.box for word in words), Pen("header", words[0].size * rng.choice([0.85, 1, 1]))
    names = [word.text for word in words if word.text.isalpha()] or ["Report"]
    if (top := box.y0 - words[0].size * (1 + space + rng.uniform(0.7, 3))) > 15:
        overlay.write(" ".join(rng.choices(names, k=rng.randint(1, 3))).capitalize(), box.x0, top, pen)
        overlay.write(str(rng.randint(2, 200)), rng.choice([box.x1, max(box.x1, page.width - box.x0)]), top, pen, 1)


def _blank_body(page: LabelledPage, table: LabelledTable, _: random.Random) -> None:
    """A ruled form that is still to be filled in."""
    box = _box(page, table.cells)
    walls = {round(rule.at) for rule in page.drawing.rules if not rule.level and box.holds(rule.box)}
    if table.header_rows and len(walls) >= max(cell.col for cell in table.cells) > 0:
        table.cells = [cell for cell in table.cells if cell.row < table.header_rows or not cell.col]


def _drop_loose_words(page: LabelledPage) -> None:
    owners = [*page.blocks, *(cell for table in page.tables for cell in table.cells)]
    kept = {index: place for place, index in enumerate(sorted({index for own in owners for index in own.words}))}
    page.drawing.words = [page.drawing.words[index] for index in kept]
    for owner in owners:
        owner.words = [kept[index] for index in owner.words]


def _decorate(page: LabelledPage, table: LabelledTable, rng: random.Random) -> None:
    """Rounded frames and bands, mitred borders and icons are curves and pictures, as the marks of a chart are."""
    whole, cells = _box(page, table.cells).grown(4), [_box(page, [cell]) for cell in table.cells]
    header = Box(whole.x0, whole.y0, whole.x1, cells[0].y1 + 3)
    corners = [Box(x - 3, y - 3, x + 3, y + 3) for x in whole[::2] for y in whole[1::2]]
    icons = [Box(box.x1 + 2, box.y0, box.x1 + 9, box.y0 + 7) for box in cells if rng.random() < 0.2]
    shapes = rng.choice([[whole], [whole], [whole, header], [header], corners, [box.grown(3) for box in cells], icons])
    (page.drawing.images if rng.random() < 0.2 else page.drawing.curves).extend(shapes)


def _snap_baselines(page: LabelledPage) -> None:
    """Designers set all columns on one grid of baselines, so that their lines are level like a table's rows."""
    words = page.drawing.words
    blocks = [group_lines(words[index] for index in block.words) for block in page.blocks if block.kind != "figure"]
    pitches = [b[0].box.y1 - a[0].box.y1 for lines in blocks for a, b in pairwise(lines)]
    if not pitches or (pitch := median(pitches)) < 6:
        return
    for lines in filter(None, blocks):
        by = round(lines[0][0].box.y1 / pitch) * pitch - lines[0][0].box.y1
        for word in (word for line in lines for word in line):
            word.box = Box(word.box.x0, word.box.y0 + by, word.box.x1, word.box.y1 + by)


def _add_menu(page: LabelledPage, rng: random.Random) -> None:
    """A column of links down the side, some with rules between them."""
    drawing, size = page.drawing, rng.uniform(7, 10)
    if len(texts := [word.text for word in drawing.words if word.text.isalpha()]) < 3:
        return
    left, y, ruled, pitch = page.width + 5, rng.uniform(60, 160), rng.choice([0, 0.4, 1]), rng.uniform(1.3, 2.2) * size
    page.width += 16 * size
    for _ in range(rng.randint(6, 18)):
        x, bold = left + rng.choice([0, 0, size]), rng.random() < 0.15
        for text in rng.sample(texts, rng.randint(1, 3)):
            drawing.words.append(Word(text, Box(x, y, x + len(text) * size / 2, y + size), size=size, bold=bold))
            x += (len(text) + 0.6) * size / 2
        y += pitch
        if rng.random() < ruled:
            drawing.rules.append(Rule(True, y - (pitch - size) / 2, left, left + 13 * size))


def _stamp_margin(page: LabelledPage, rng: random.Random) -> None:
    """A running head up the side, as on a page whose table is printed sideways."""
    words = [word for word in page.drawing.words if not word.angle]
    if len(words) < 8:
        return
    body, size = Box.around(word.box for word in words), rng.uniform(7, 10)
    x = rng.choice([body.x0 - size - rng.uniform(6, 30), body.x1 + rng.uniform(6, 30)])
    for y in (body.y0, rng.uniform(body.y0, body.y1)):
        for word in rng.sample(words, rng.randint(1, 7)):
            length = 0.5 * size * len(word.text)
            page.drawing.words.append(replace(word, box=Box(x, y, x + size, y + length), size=size, angle=270))
            y += length + size / 4


def span_sections(page: LabelledPage) -> None:
    """In a statement, a label that has no figures beside it heads the whole row, however it was typeset."""
    for table in (table for table in page.tables if table.style == "statement"):
        rows = [cell.row for cell in table.cells]
        for cell in table.cells:
            if not cell.col and cell.row >= table.header_rows and rows.count(cell.row) == 1:
                cell.col_span = max(other.col + other.col_span for other in table.cells)
