"""From pieces of text with their rows and columns to cells, and from cells to a grid."""

from dataclasses import dataclass
from itertools import starmap

import numpy as np

from pdflake.core.arrays import Array
from pdflake.core.types import Word
from pdflake.engine.tables.borderless.blocks import run_starts
from pdflake.engine.tables.borderless.columns import Columns
from pdflake.engine.tables.borderless.graphics import Graphics, Lines
from pdflake.engine.tables.borderless.regions import components
from pdflake.engine.tables.borderless.spans import Axis
from pdflake.engine.tables.borderless.text import Text
from pdflake.engine.tables.grid import Grid, Slot, tile

# In font sizes: how far from its text a table's outer rule may be.
FRAME_REACH = 1.5


@dataclass(slots=True)
class Cells:
    of: Array  # for each piece, its cell
    across: Axis
    down: Axis
    facts: dict[str, Array]  # about each cell's text
    whole: dict[str, float]  # about the table


def make_cells(
    text: Text, columns: Columns, row_of_line: Array, joins: tuple[Array, Array], graphics: Graphics, header_rows: int
) -> Cells:
    """Pieces are one cell if they share a row and a column, or if `joins` ties them."""
    row, col, n_rows = row_of_line[text.line], columns.of, int(row_of_line[-1]) + 1
    of = _closed(row, col, joins)
    order = of.argsort(kind="stable")
    starts = run_starts(of[order]).nonzero()[0]
    top, bottom = text.y - text.size / 2, text.y + text.size / 2
    extents = np.minimum.reduceat(
        np.array([col, row, text.x0, top, -1 - col, -1 - row, -text.x1, -bottom])[:, order], starts, axis=1
    )
    extents[4:] *= -1
    (c0, r0, c1, r1), (x0, y0, x1, y1) = extents[[0, 1, 4, 5]].astype(np.intp), extents[[2, 3, 6, 7]]
    low, high = _row_extents(text, row, n_rows)
    level, upright = graphics.level + graphics.level_edges, graphics.upright + graphics.upright_edges
    xs = _framed(columns.borders, text.box.x0, text.box.x1, upright, text.em)
    ys = _framed(_row_borders(text, row_of_line, graphics.level), text.box.y0, text.box.y1, level, text.em)
    head = order[starts]
    facts = {
        **text.named_traits("{}", ("figure", "date", "colon", "capitals", "opens"), head),
        "bold": text.bold[head],
        "italic": text.italic[head],
        "pieces": np.bincount(of),
        "crosses": np.bincount(of, columns.crosses) > 0,
        "below_header": r0 - header_rows,
        "next_indent": (_next_in_column(x0, r0, c0) - x0) / text.em,
        "row_filled": np.bincount(r0, minlength=n_rows)[r0] / len(columns),
    }
    whole = {
        "header_rows": header_rows,
        "money": np.count_nonzero(text.trait("signed_money")) / len(text),
        "bracketed": float(text.trait("opens") @ text.trait("amount")) / len(text),
        "set_right": np.count_nonzero((np.abs(columns.right[col] - text.x1) < text.em / 2) & (col > 0)) / len(text),
        "sparse_last": np.count_nonzero(c0 == len(columns) - 1) / n_rows,
    }
    return Cells(
        of,
        Axis(xs, columns.left, columns.right, upright, graphics.level, ys, c0, c1, r0, r1, x0, x1, y0, y1),
        Axis(ys, low, high, level, graphics.upright, xs, r0, r1, c0, c1, y0, y1, x0, x1),
        facts,
        whole,
    )


def _next_in_column(values: Array, row: Array, col: Array) -> Array:
    order = np.lexsort((row, col))
    following = values.copy()
    following[order[:-1]] = np.where(col[order[1:]] == col[order[:-1]], values[order[1:]], values[order[:-1]])
    return following


def _closed(row: Array, col: Array, joins: tuple[Array, Array]) -> Array:
    """Groups of the pieces that share a place or are tied, joined until each is alone in its rectangle."""
    place = row * (col.max() + 1) + col
    index, first = np.arange(len(row)), np.empty(place.max() + 1, np.intp)
    first[place[::-1]] = index[::-1]
    label, (upper, lower) = first[place], joins
    if (place[upper] != place[lower]).any():
        label = components(len(row), np.concatenate([upper, index]), np.concatenate([lower, label]))
    for wide in sorted(set(label[place != place[label]].tolist())):
        own = label == wide
        while own.any():
            inside = (
                (row >= row[own].min()) & (row <= row[own].max()) & (col >= col[own].min()) & (col <= col[own].max())
            )
            if (inside == own).all():
                break
            own = np.isin(label, label[inside])
            label[own] = wide
    return np.asarray((np.bincount(label) > 0).cumsum()[label] - 1)


def _row_extents(text: Text, row: Array, n_rows: int) -> tuple[Array, Array]:
    """A line with one piece may be a label that stands between two rows, so fuller lines decide where there are any."""
    alone = np.bincount(text.line)[text.line] == 1
    fuller = np.bincount(row, ~alone, n_rows) > 0
    kept = ~alone | ~fuller[row]
    low, high = np.full(n_rows, np.inf), np.full(n_rows, -np.inf)
    np.minimum.at(low, row[kept], (text.y - text.size / 2)[kept])
    np.maximum.at(high, row[kept], (text.y + text.size / 2)[kept])
    return low, high


def _row_borders(text: Text, row_of_line: Array, rules: Lines) -> Array:
    ends = (row_of_line[1:] != row_of_line[:-1]).nonzero()[0]
    low, high = text.line_y[ends], text.line_y[ends + 1]
    if not len(rules):
        return np.asarray((low + high) / 2)
    lengths = (rules.end - rules.start) * ((rules.at > low[:, None]) & (rules.at < high[:, None]))
    return np.where(lengths.max(axis=1) > 0, rules.at[lengths.argmax(axis=1)], (low + high) / 2)


def _framed(inner: Array, low: float, high: float, rules: Lines, em: float) -> Array:
    """The borders, with outer ones at the nearest rules around the text, or else at the text."""
    places = set(rules.at.tolist())
    before = max([at for at in places if low - FRAME_REACH * em < at < low], default=low)
    after = min([at for at in places if high < at < high + FRAME_REACH * em], default=high)
    return np.concatenate([[before], inner, [after]])


def grid_of(text: Text, cells: Cells, certainty: Array) -> Grid:
    words: list[list[Word]] = [[] for _ in certainty]
    for cell, own in zip(cells.of.tolist(), text.words, strict=True):
        words[cell] += own
    across, down = cells.across, cells.down
    places = [array.tolist() for array in (down.first, across.first, down.stop, across.stop)]
    lines = [
        [own] if n == 1 and not own[0].angle else None
        for own, n in zip(words, cells.facts["pieces"].tolist(), strict=True)
    ]
    slots = list(starmap(Slot, zip(*places, words, certainty.tolist(), lines, strict=True)))
    grid = tile(across.edges.tolist(), down.edges.tolist(), slots, "alignment")
    grid.words = [word for own in text.words for word in own]
    return grid
