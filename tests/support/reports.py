"""Small annual reports, with ruled tables laid out line by line so that a page can end anywhere in one."""

import tomllib

import pymupdf

from pdflake.core.settings import parse_settings
from pdflake.runs.harvest.document import harvest_document
from pdflake.runs.harvest.recipe import parse_recipe

TOP, BOTTOM, LEFT, WIDTH, LINE = 72, 760, 60, 480, 16
PROSE = "The harbour handled more cargo this year than in any year before, and it expects more."
HEADER = ["Region", "Tonnes", "Revenue"]
ROWS = [["North", "1,200", "5,400.50"], ["South", "980", "(20.25)"], ["East", "75", "310.00"]]
RECIPE = """
section = "Cargo by region"
skip_rows = "Total"
[columns.region]
headers = ["Region", "Area"]
allow_blank = false
[columns.tonnes]
headers = { regex = 'tonn(es|age)' }
type = "integer"
[columns.revenue]
headers = "Revenue"
type = "decimal"
required = false
"""


class Report:
    def __init__(self):
        self.document, self.outline = pymupdf.open(), []
        self.page()

    def page(self):
        self._page, self.y = self.document.new_page(), TOP
        self._write(LEFT, 45, "Annual report", 8)
        self._write(290, 805, str(len(self.document)), 8)
        return self

    def filler(self, pages):
        for _ in range(pages):
            self.text(PROSE, PROSE).page()
        return self

    def text(self, *lines):
        for line in lines:
            self._room(2)
            self._write(LEFT, self.y + 20, line, 10)
            self.y += 28
        return self

    def title(self, text, bookmark=True):
        self._room(2)
        self._write(LEFT, self.y + 22, text, 15, "hebo")
        self.y += 32
        self.outline += [[1, text, len(self.document)]] * bookmark
        return self

    def leave(self, lines):
        """Move down, so that this many lines fit on the page."""
        self.y = BOTTOM - lines * LINE
        return self

    def table(self, rows, repeat=0):
        """In a cell, "\\n" wraps the text, "<" merges it with the cell to its left, and "^" with the one above."""
        width = WIDTH / len(rows[0])
        for number, row in enumerate(rows):
            if self._room(1) and repeat and number >= repeat:
                self.table(rows[:repeat])
            cells = [text.split("\n") for text in row]
            height = max(map(len, cells))
            for line in range(height):
                self._room(1)
                top, bottom = self.y, self.y + LINE
                shape = self._page.new_shape()
                shape.draw_line((LEFT + WIDTH, top), (LEFT + WIDTH, bottom))
                for col, cell in enumerate(cells):
                    x = LEFT + col * width
                    if cell != ["<"]:
                        shape.draw_line((x, top), (x, bottom))
                    if top == TOP or (line == 0 and cell != ["^"]):
                        shape.draw_line((x, top), (x + width, top))
                    if bottom + LINE > BOTTOM or (number == len(rows) - 1 and line == height - 1):
                        shape.draw_line((x, bottom), (x + width, bottom))
                    if line < len(cell) and cell[line] not in ("", "<", "^"):
                        shape.insert_text((x + 3, top + 11), cell[line], fontsize=8, fontname=_font(cell[line]))
                shape.finish(width=0.5, closePath=False)
                shape.commit()
                self.y = bottom
        return self

    def save(self, path, outline=None):
        self.document.set_toc(self.outline if outline is None else outline)
        self.document.save(path, no_new_id=True)
        return path

    def _room(self, lines):
        return self.y + lines * LINE > BOTTOM and self.page()

    def _write(self, x, y, text, size, font="helv"):
        self._page.insert_text((x, y), text, fontsize=size, fontname=_font(text, font))


def _font(text, latin="helv"):
    return latin if text.isascii() else "china-s"


def cargo(rows=ROWS, header=HEADER, title="2. Cargo by region"):
    return Report().filler(1).title(title).table([header, *rows]).title("3. Outlook").text(PROSE)


def recipe(text=RECIPE, **changes):
    return parse_recipe({"name": "cargo"} | tomllib.loads(text) | changes)


def harvested(report, chosen=None, outline=None, **settings):
    """The outcome for a report, in this process. The file goes in the test's own folder."""
    path = report.save("report.pdf", outline) if isinstance(report, Report) else report
    return harvest_document(path, "0" * 64, chosen or recipe(), parse_settings({"effort": "fast"} | settings))


def values(outcome):
    assert outcome.kind == "found", outcome.detail
    return [[None if value is None else str(value) for value in row.values()] for _, row in outcome.rows]
