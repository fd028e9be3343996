"""Real pages whose tables are labelled by their cells' text alone, with each word then traced to its cell."""

import csv
import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from pdflake.core.frame import Frame
from pdflake.core.settings import Settings
from pdflake.core.types import Box, Word
from pdflake.engine.page.watermarks.separation import separate_watermarks
from pdflake.engine.page.words.building import build_words
from pdflake.engine.page.words.orientation import main_angle_and_size
from pdflake.engine.page.words.visible import visible_runs
from pdflake.engine.pipeline import open_pdf, read_drawings
from pdflake.engine.tables.traits import CURRENCY_SIGNS
from training.pages import LabelledCell, LabelledPage, LabelledTable
from training.tables.metrics import TextCell, letters

# A table's words are trusted as labels if this share of its cells is found on the page.
TRACED = 0.96
# In words: a longer cell means that the table only lays out the page.
LONGEST_CELL = 250
# How many ways of going on from a word are tried in the search for one cell.
MOST_STEPS = 3000


def read_pages(path: Path, group: str = "") -> list[LabelledPage]:
    """The file's pages as the table engine sees them, with no labels yet."""
    settings, pages = Settings(), []
    with open_pdf(path, settings) as pdf:
        read = read_drawings(pdf, range(1, pdf.page_count + 1), settings)
        separate_watermarks(pdf, read, settings)
    for page in read:
        page.drawing.words, page.drawing.runs = build_words(visible_runs(page.drawing)), []
        frame = Frame(page.width, page.height, main_angle_and_size(page.drawing.words)[0])
        size = frame.inverse.width, frame.inverse.height
        pages.append(LabelledPage(path.stem, group or path.stem, "real", *size, frame.drawing(page.drawing)))
    return pages


def read_groups(folder: Path) -> dict[str, str]:
    """The journal or issuer of each file, where the set says."""
    if not (folder / "sources.csv").exists():
        return {}
    with (folder / "sources.csv").open(encoding="utf-8") as file:
        return {Path(row["file"]).stem: row.get("group", "") for row in csv.DictReader(file)}


def read_grids(path: Path) -> list[tuple[list[TextCell], int | None]]:
    """Each table's cells, and its number of header rows if the labels give it."""
    tables = []
    for cells in json.loads(path.read_text(encoding="utf-8")):
        known = isinstance(cells[0][-1], bool)
        header = max((cell[0] + 1 for cell in cells if cell[-1] is True), default=0) if known else None
        tables.append(([TextCell(*cell[:5]) for cell in cells], header))
    return tables


def labelled_pages(folder: Path) -> Iterator[LabelledPage]:
    """The pages of a set whose every table could be traced. A header that is not known has -1 rows."""
    groups = read_groups(folder)
    for path in sorted((folder / "grids").glob("*.json")):
        page = read_pages(folder / "pdfs" / f"{path.stem}.pdf", groups.get(path.stem, ""))[0]
        taken: set[int] = set()
        grids = [(_without_spacers(cells), header) for cells, header in read_grids(path)]
        tables = [_trace(*grid, page.drawing.words, taken) for grid in grids if grid[0] and not _is_contents(grid[0])]
        page.tables = [table for table in tables if table]
        if len(page.tables) == len(tables):
            yield page


def _without_spacers(cells: list[TextCell]) -> list[TextCell]:
    """Only the rows and columns that some cell with letters or digits needs."""
    cells = [cell for cell in cells if letters(cell.text)]
    rows = _tracks([(cell.row, cell.row + cell.row_span) for cell in cells])
    cols = _tracks([(cell.col, cell.col + cell.col_span) for cell in cells])
    return [
        TextCell(r0, c0, r1 - r0, c1 - c0, cell.text)
        for cell, (r0, r1), (c0, c1) in zip(cells, rows, cols, strict=True)
    ]


def _tracks(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    events = sorted({(stop, 0) for _, stop in spans} | {(first, 1) for first, _ in spans})
    needed = [a for (a, opens), (_, reopens) in pairwise(events) if opens and not reopens]
    return [(int(np.searchsorted(needed, first)), int(np.searchsorted(needed, stop))) for first, stop in spans]


def _is_contents(cells: list[TextCell]) -> bool:
    """Files tag their contents pages as tables, which pdflake does not take them for."""
    last = max(cell.col for cell in cells)
    pages = [int(cell.text) for cell in cells if cell.col == last and cell.text.strip().isdecimal()]
    return last < 3 and len(pages) > max(3, 0.6 * len({cell.row for cell in cells})) and pages == sorted(pages)


def _trace(cells: list[TextCell], header: int | None, words: list[Word], taken: set[int]) -> LabelledTable | None:
    if not any(cell.col for cell in cells) or any(len(cell.text.split()) > LONGEST_CELL for cell in cells):
        return None
    finder = TextFinder(words)
    found = {text: finder.places(letters(text)) for text in {cell.text for cell in cells}}
    placed: list[LabelledCell] = []
    boxes: list[Box] = []
    for cell in sorted(cells, key=lambda cell: (len(found[cell.text]), -len(cell.text))):
        free = [place for place in found[cell.text] if taken.isdisjoint(place)]
        options = [(Box.around(words[index].box for index in place), place) for place in free]
        if options:
            cost, box, place = min((_misfit(cell, box, placed, boxes), box, place) for box, place in options)
            if cost < 1000 * max(2, len(placed) / 4):
                placed.append(LabelledCell(*cell[:4], place))
                boxes.append(box)
                taken.update(place)
    if len(placed) < TRACED * len(cells):
        return None
    _adopt_the_rest(placed, boxes, words, taken)
    placed.sort(key=lambda cell: (cell.row, cell.col))
    return LabelledTable(placed, -1 if header is None else header, "real") if _is_in_order(placed, words) else None


class TextFinder:
    """Finds a text as a chain of words, each after the last on its line or at the start of the next line."""

    def __init__(self, words: list[Word]) -> None:
        self.keys = [letters(word.text) for word in words]
        self.x0, y0, self.x1, y1 = np.array([word.box for word in words]).T
        self.y, self.size = (y0 + y1) / 2, np.array([word.size for word in words])
        self.worded = np.array([bool(key) for key in self.keys])
        self.steps = 0

    def places(self, wanted: str) -> list[list[int]]:
        chains = []
        for index, key in enumerate(self.keys):
            self.steps = 0
            if key and wanted.startswith(key) and (chain := self._chain([index], wanted[len(key) :])):
                chains.append(chain)
        return chains

    def _chain(self, chain: list[int], rest: str) -> list[int] | None:
        self.steps += 1
        if not rest:
            return chain
        for index in self._next(chain) if self.steps < MOST_STEPS else ():
            key = self.keys[index]
            if (
                index not in chain
                and rest.startswith(key)
                and (whole := self._chain([*chain, index], rest[len(key) :]))
            ):
                return whole
        return None

    def _next(self, chain: list[int]) -> list[int]:
        last, size = chain[-1], self.size[chain].max()
        down, gap = (self.y - self.y[last]) / size, (self.x0 - self.x1[last]) / size
        beside = np.flatnonzero(self.worded & (np.abs(down) < 0.65) & (self.x0 > self.x0[last] - 1) & (gap < 5))
        left = self.x0[chain].min()
        under = (
            self.worded & (down > 0.5) & (down < 2.8) & (self.x0 < self.x1[chain].max()) & (self.x1 > left - 6 * size)
        )
        below = np.flatnonzero(under)
        nearest = np.argsort(np.round(down[below]) * 1000 + np.abs(self.x0[below] - left))
        return [*beside[np.argsort(gap[beside])][:4].tolist(), *below[nearest].tolist()]


def _misfit(cell: TextCell, box: Box, placed: list[LabelledCell], boxes: list[Box]) -> float:
    """A thousand for each placed cell that would be on the wrong side, and the distance to its own row and column."""
    if not placed:
        return 0.0
    grid = np.array([(c.col, c.row, c.col + c.col_span, c.row + c.row_span) for c in placed])
    at, cost = np.array(boxes), 0.0
    for axis, (first, span) in enumerate(((cell.col, cell.col_span), (cell.row, cell.row_span))):
        middle, middles = (box[axis] + box[axis + 2]) / 2, (at[:, axis] + at[:, axis + 2]) / 2
        before, after = grid[:, axis + 2] <= first, grid[:, axis] >= first + span
        cost += 1000 * ((before & (middles >= middle - 1)) | (after & (middles <= middle + 1))).sum()
        mates = ~before & ~after
        apart = np.maximum(np.maximum(at[:, axis] - box[axis + 2], box[axis] - at[:, axis + 2]), 0)
        cost += np.median(apart[mates]) if mates.any() else apart.min() / 4
    return float(cost)


def _adopt_the_rest(placed: list[LabelledCell], boxes: list[Box], words: list[Word], taken: set[int]) -> None:
    """Signs, dashes and words that the labels spell otherwise go to the cell beside them, or to an empty place."""
    whole = Box.around(boxes)
    reach = Box(whole.x0 - 12, whole.y0, whole.x1 + 12, whole.y1)
    at = np.array(boxes)
    owners = {(r, c): cell for cell in placed for r, c in _places(cell)}
    single = [np.array([(c.col_span, c.row_span)[axis] == 1 for c in placed]) for axis in (0, 1)]
    first = [np.array([(c.col, c.row)[axis] for c in placed]) for axis in (0, 1)]
    for index, word in enumerate(words):
        x0, y0, x1, y1 = word.box
        if index in taken or not reach.holds(word.box) or (letters(word.text) and not whole.holds(word.box)):
            continue
        across = np.maximum(np.maximum(at[:, 0] - x1, x0 - at[:, 2]), 0)
        down = np.maximum(np.maximum(at[:, 1] - (y0 + y1) / 2, (y0 + y1) / 2 - at[:, 3]), 0)
        if word.text in CURRENCY_SIGNS:
            across = np.where(at[:, 2] < x0, np.inf, across)
        if (across + 3 * down).min() < 0.6 * word.size:
            cell = placed[int((across + 3 * down).argmin())]
        else:
            col, row = (int(first[a][np.where(single[a], d, np.inf).argmin()]) for a, d in enumerate((across, down)))
            if not (cell := owners.get((row, col))):
                owners[row, col] = cell = LabelledCell(row, col, 1, 1, [])
                placed.append(cell)
        cell.words.append(index)
        taken.add(index)


def _places(cell: LabelledCell) -> list[tuple[int, int]]:
    return [(cell.row + r, cell.col + c) for r in range(cell.row_span) for c in range(cell.col_span)]


def _is_in_order(cells: list[LabelledCell], words: list[Word]) -> bool:
    """Whether the rows go down the page, as they do not where a table is set in two parts side by side."""
    tops = defaultdict(list)
    for cell in cells:
        if cell.row_span == 1:
            tops[cell.row].append(min(words[index].box.y0 for index in cell.words))
    return all(np.median(a) < np.median(b) for a, b in pairwise(tops[row] for row in sorted(tops)))
