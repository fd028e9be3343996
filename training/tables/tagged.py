"""Filings whose numbers their filers tagged, as labelled pages.

A tag gives a number's box, its table and its row's label, and no grid. So the shipped models read each table, the tags
overrule them wherever they speak, and a page is kept if every tagged number then stands alone beside its label.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow.parquet as pq
import pymupdf

from pdflake.core.arrays import Array
from pdflake.core.frame import Frame
from pdflake.core.settings import Settings
from pdflake.core.types import Box, Cell, Table, Word
from pdflake.engine.evidence import PageEvidence
from pdflake.engine.models.trees import Features
from pdflake.engine.tables.borderless.reading import Reading
from pdflake.engine.tables.borderless.text import Text
from pdflake.engine.tables.finding import find_tables
from pdflake.engine.tables.grid import to_part
from pdflake.engine.tables.wording import SIGNATURE
from training.pages import LabelledCell, LabelledPage, LabelledTable
from training.tables.examples import TAGGED, Example
from training.tables.metrics import letters
from training.tables.real_pages import TextFinder, read_pages

# A filing's cover and contents are on this many of its first pages.
FRONT_PAGES = 3
# The one table on the cover of the SEC's forms.
SECURITIES = "titleofeachclass"
# In characters: a label may differ from its tag's by a footnote's mark.
MARK = 3
_CONTENTS = re.compile(r"(?i)(item|part|note) +[\dI]|signatures?$|exhibits?$|(condensed )?consolidated (bal|stat)")
_FOOTNOTE = re.compile(r"(?<=[\d)%])\s*\(\w\)$")


class Tag(NamedTuple):
    box: Box
    table: int
    label: str  # its letters and digits
    digits: str


def read_tags(path: Path) -> dict[int, list[Tag]]:
    """The tagged numbers in tables, by page."""
    pages = defaultdict(dict[Box, Tag])
    for row in pq.read_table(path).to_pylist():
        if row["table"] is not None:
            box = Box(row["x0"], row["y0"], row["x1"], row["y1"])
            pages[row["page"]][box] = Tag(box, row["table"], letters(row["row_label"] or ""), _digits(row["value"]))
    return {number: list(tags.values()) for number, tags in pages.items()}


def _digits(text: str) -> str:
    return re.sub("[^0-9]", "", _FOOTNOTE.sub("", text)).lstrip("0")


def is_placed(tag: Tag, cells: list[Cell]) -> bool:
    """Whether the number stands alone in a body cell, in a row that has its whole label in one cell."""
    own = next((cell for cell in cells if cell.box.holds(tag.box)), None)
    if not own or own.role != "body" or _digits(own.text) != tag.digits:
        return False
    texts = [letters(cell.text) for cell in cells if cell.row <= own.row < cell.row + cell.row_span]
    return not tag.label or any(_is_label(text, tag.label) for text in texts if text)


def _is_label(text: str, label: str) -> bool:
    return abs(len(text) - len(label)) <= MARK and (text in label or label in text)


@dataclass
class TaggedReading(Reading):
    known: dict[int, tuple[int, int]] = field(default_factory=dict)  # by a word's id: its cell and its row

    def _owners(self, text: Text) -> tuple[Array, Array]:
        cell, row = np.array([max(self.known.get(id(word), (-1, -1)) for word in own) for own in text.words]).T
        return cell, row

    def ask(self, model: str, features: Callable[[], Features], count: int) -> Array:
        odds = super().ask(model, features, count)
        if model == "gaps":
            cell, sign, a = self._owners(self.words)[0], self.words.trait("currency") > 0, self.words.pairs
            odds = np.where((cell[a] >= 0) & (cell[a + 1] >= 0), cell[a] != cell[a + 1], odds)
            odds[sign[a] & (cell[a + 1] >= 0)] = 0
            odds[np.isin(a + 1, a[sign[a] & (cell[a + 1] >= 0) & (cell[a - 1] != cell[a + 1])])] = 1
        elif model == "wraps":
            cell, (a, b) = self._owners(self.pieces)[0], self.links
            # Some filers give each line of a wrapped label a row of its own, so one that starts small may go on.
            opens = (cell[b] >= 0) & (self.pieces.trait("lower")[b] == 0)
            odds = np.where((cell[a] >= 0) | opens, cell[a] == cell[b], odds)
        elif model == "rows":
            rows = np.full(self.pieces.n_lines, -1)
            np.maximum.at(rows, self.pieces.line, self._owners(self.pieces)[1])
            odds = np.where((rows[:-1] >= 0) & (rows[1:] >= 0), rows[:-1] != rows[1:], odds)
        return np.asarray(odds * 1.0)


def _known(tags: list[Tag], words: list[Word]) -> dict[int, tuple[int, int]]:
    finder, known = TextFinder(words), {}
    places = {label: finder.places(label) for label in {tag.label for tag in tags} if label}
    rows: dict[tuple[str, int], int] = {}
    for number, tag in enumerate(tags):
        y = (tag.box.y0 + tag.box.y1) / 2
        near = (key for key in rows if key[0] == tag.label and abs(key[1] - y) < tag.box.height / 2)
        row = rows.setdefault(next(near, (tag.label, round(y))), len(rows))
        own = np.flatnonzero(
            (abs(finder.y - y) < tag.box.height / 2) & (finder.x0 < tag.box.x1 - 1) & (finder.x1 > tag.box.x0 + 1)
        )
        known |= {id(words[index]): (number, row) for index in own}
        spans = [(min(ys := finder.y[place].tolist()), max(ys), place) for place in places.get(tag.label, ())]
        if level := [
            (high - low + abs(high - y) / 9, place)
            for low, high, place in spans
            if low - tag.box.height / 2 < y < high + tag.box.height / 2
        ]:
            known |= {id(words[index]): (len(tags) + row, row) for index in min(level)[1]}
    return known


def _box(table: Table) -> Box:
    return Box.around(cell.box for cell in table.cells)


def is_layout(cells: list[Cell], number: int) -> bool:
    """Whether a table on a filing's page is only its cover, a piece of its contents or a signature block."""
    texts = [cell.text for cell in cells if cell.text]
    if any(letters(text).startswith(SECURITIES) for text in texts[:3]):
        return False
    is_contents = number <= FRONT_PAGES and any(map(_CONTENTS.match, texts))
    return number == 1 or is_contents or any(SIGNATURE in text for text in texts)


def untabled_pages(path: Path) -> list[int]:
    """The pages that hold a filing's cover, its contents and its signatures."""
    with pymupdf.open(path) as pdf:
        return [number for number, page in enumerate(pdf, 1) if number <= FRONT_PAGES or SIGNATURE in page.get_text()]


def label_page(page: LabelledPage, number: int, tags: list[Tag]) -> bool:
    """Gives the page its tables, and says whether the tags bear them out."""
    found, _ = find_tables(page.drawing, PageEvidence(None, number, Frame(page.width, page.height), Settings()))
    (text, graphics), index = Example(page).seen, {id(word): at for at, word in enumerate(page.drawing.words)}
    tags, page.typesetter = tags if number > 1 else [], TAGGED
    boxes = [_box(table) for table in found if tags or not is_layout(table.cells, number)]
    for table in {tag.table for tag in tags}:
        own = [tag.box for tag in tags if tag.table == table]
        hosts = [box for box in boxes if any(map(box.holds, own))]
        if not any(all(map(host.holds, own)) for host in hosts):  # one table, though it was found in pieces
            boxes = [box for box in boxes if box not in hosts] + [Box.around(own + hosts)] * bool(hosts)
    left = set(tags)
    for box in boxes:
        words, own = text.pick(text.within(box)), [tag for tag in tags if box.holds(tag.box)]
        known = _known(own, [word for piece in words.words for word in piece])
        grid = TaggedReading(words, graphics.near(words.box, 2 * words.em), known).grid
        cells = to_part(grid, number).cells
        if len({tag.table for tag in own}) > 1 or not all(id(word) in index for word in grid.words):
            return False
        left -= {tag for tag in own if is_placed(tag, cells)}
        filled = [(slot, [index[id(word)] for word in slot.words]) for slot in grid.slots if slot.words]
        labelled = [LabelledCell(s.row, s.col, s.bottom - s.row, s.right - s.col, at) for s, at in filled]
        page.tables.append(LabelledTable(labelled, -1, TAGGED))
    return not left


def tagged_pages(folder: Path) -> Iterator[LabelledPage]:
    for path in sorted((folder / "tags").glob("*.parquet")):
        tags, pdf = read_tags(path), folder / "pdfs" / f"{path.stem}.pdf"
        wanted = {*tags, *untabled_pages(pdf)}
        for number, page in enumerate(read_pages(pdf, path.stem.split("_")[0]), 1):
            if number in wanted and label_page(page, number, tags.get(number, [])):
                page.name = f"{path.stem}:{number}"
                yield page
