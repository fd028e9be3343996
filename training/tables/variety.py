"""Changes made to a typeset page, which give kinds of table that the typesetters are not asked for."""

import random
from dataclasses import replace
from itertools import pairwise

from pdflake.model import Box, Rule, Word
from pdflake.tables.wording import BULLET
from pdflake.text.lines import group_lines
from training.pages import LabelledCell, LabelledPage, LabelledTable


def vary(page: LabelledPage, rng: random.Random) -> None:
    changes = {_justify: 0.12, _tab_bullets: 0.5, _underline_cells: 0.05, _open_sides: 0.15, _unbox_header: 0.06}
    for table in page.tables:
        for change, chance in changes.items():
            if rng.random() < chance:
                change(page, table, rng)
    if rng.random() < 0.08:
        _underline_blocks(page)
    if rng.random() < 0.1:
        _stamp_margin(page, rng)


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
