"""What a grid looks like, and what stands around it: the evidence that costs no model."""

from bisect import bisect
from collections import Counter
from itertools import pairwise

from pdflake.core.text.lines import group_lines, is_cjk
from pdflake.core.types import Box, Rule, Word
from pdflake.engine.tables.grid import PADDING, Grid, Slot, is_wrapped_number, room
from pdflake.engine.tables.page_words import PageWords
from pdflake.engine.tables.ruled.rules import SNAP
from pdflake.engine.tables.traits import CURRENCY_SIGNS, TRAIT, trait_table, traits_of
from pdflake.engine.tables.wording import SIGNATURE, is_figure

# In font sizes: a gap this wide parts two phrases, and how far from a grid its surroundings are looked at.
PHRASE_GAP = 0.85
REACH, FAR, SIDE_REACH = 3.0, 5.0, 20.0
# The kinds of text in a grid are judged from this many of its cells.
SAMPLE = 12
# A line that keeps to this share of a grid's columns may be one of its rows.
MOSTLY = 0.65


def grid_features(grid: Grid, page: PageWords) -> dict[str, float]:
    filled = [slot for slot in grid.slots if slot.words]
    box, em = grid.box, max(filled[len(filled) // 2].words[0].size, 1.0)
    above = page.within(Box(box.x0, box.y0 - REACH * em, box.x1, box.y0 - 0.1))
    below = page.within(Box(box.x0, box.y1 + 0.1, box.x1, box.y1 + REACH * em))
    sample = grid.words[:: len(grid.words) // (2 * SAMPLE) + 1] + grid.words[:SAMPLE]
    return {
        "closed": grid.closed,
        "top": box.y0 / page.height,
        "bottom": box.y1 / page.height,
        "width": box.width / page.width,
        "row_height": box.height / grid.n_rows / em,
        "curves": len(page.curves.within(box)),
        "shades": len(page.shades.within(box)) / len(grid.slots),
        "chinese": sum([is_cjk(word.text[0]) for word in sample]) / len(sample),
        "in_picture": max((image.overlap(box) for image in page.drawing.images), default=0) / max(box.area, 1),
        **_shape(grid, filled),
        **_contents(grid, filled),
        **_crowding(grid, filled, em),
        **_next_line("above", group_lines(above)[-1:], grid, em),
        **_next_line("below", group_lines(below)[:1], grid, em),
        **_beside(grid, page, em),
        **_rules_beyond(grid, page, em),
    }


def is_ruled_throughout(seen: dict[str, float]) -> bool:
    """Chinese tables rule every cell, and their text wraps and spreads in ways that look like undrawn borders.

    So a closed grid of Chinese is whole, unless figures are stacked in its cells or a line beside it keeps to it.
    """
    goes_on = any(seen[f"{side}_phrases"] > 2 and seen[f"{side}_fitting"] > MOSTLY for side in ("above", "below"))
    closed = seen["closed"] > 0.95 and seen["n_cols"] > 1 and not seen["curves"] and not seen["left_level"]
    return seen["chinese"] > 0.25 and closed and seen["most_stacked"] < 3 and not goes_on


def _shape(grid: Grid, filled: list[Slot]) -> dict[str, float]:
    n_rows, n_cols = grid.n_rows, grid.n_cols
    rows, cols = Counter([slot.row for slot in filled]), Counter([slot.col for slot in filled])
    return {
        "n_rows": n_rows,
        "n_cols": n_cols,
        "n_filled": len(filled),
        "filled": len(filled) / len(grid.slots),
        "regular": len(grid.slots) / (n_rows * n_cols),
        "first_row": rows[0] / n_cols,
        "last_row": rows[n_rows - 1] / n_cols,
        "first_col": cols[0] / n_rows,
        "fullest_row": max(rows.values()) / n_cols,
        "emptiest_col": min(cols[col] for col in range(n_cols)) / n_rows,
        "lone_rows": sum(count == 1 for count in rows.values()) / n_rows,
        "empty_rows": 1 - len(rows) / n_rows,
        "wide_cells": sum(slot.right - slot.col > 1 for slot in filled) / len(filled),
        "tall_cells": sum(slot.bottom - slot.row > 1 for slot in filled) / len(filled),
    }


def _contents(grid: Grid, filled: list[Slot]) -> dict[str, float]:
    figure = [len(slot.words) < 3 and is_figure(slot.words[-1].text) for slot in filled]
    columns: list[list[bool]] = [[] for _ in range(grid.n_cols)]
    for slot, flag in zip(filled, figure, strict=True):
        if slot.row:
            columns[slot.col].append(flag)
    worded = [slot for slot, flag in zip(filled, figure, strict=True) if not flag]
    sample = trait_table([_opening(slot.words) for slot in worded[:: len(worded) // SAMPLE + 1] or filled[:1]])
    shares = (sample.sum(axis=0) / len(sample)).tolist()
    ends = [slot.words[-1].text for slot in filled if slot.right == grid.n_cols]
    numbers = [int(text) for text in ends if len(text) < 5 and text.isdecimal()]
    opening = [flag for slot, flag in zip(filled, figure, strict=True) if not slot.row and slot.col]
    return {
        "figures": sum(figure) / len(filled),
        "first_row_figures": sum(opening) / max(len(opening), 1),
        "first_col_figures": sum(columns[0]) / max(len(columns[0]), 1),
        "mixed_columns": sum(min(sum(own), len(own) - sum(own)) for own in columns) / len(filled),
        "words_a_cell": len(grid.words) / len(filled),
        "lone_signs": sum(slot.words[-1].text in CURRENCY_SIGNS for slot in filled) / len(filled),
        "signatures": sum(slot.words[0].text.startswith(SIGNATURE) for slot in worded),
        "tick_boxes": sum(slot.words[-1].text in "☐☒☑" for slot in worded) / len(filled),
        "rising": len(numbers) / len(ends) if len(numbers) > 2 and numbers == sorted(numbers) else 0,
        **{
            f"{name}_share": shares[TRAIT[name]]
            for name in ("lower", "colon", "stop", "bullet", "enumerator", "math", "code", "length")
        },
    }


def _opening(words: list[Word]) -> str:
    return " ".join([word.text for word in words[:SAMPLE]])


def _crowding(grid: Grid, filled: list[Slot], em: float) -> dict[str, float]:
    """Signs that a cell is really several: wide gaps on its lines, or figures one above another."""
    several = [slot for slot in filled if len(slot.words) > 1]
    gapped = [slot for slot in several if any(map(_has_gap, slot.lines))]
    tall = [slot for slot in several if len(slot.lines) > 1]
    widths = [grid.xs[slot.right] - grid.xs[slot.col] - PADDING for slot in tall]
    ended = [_ended_lines(slot, width) for slot, width in zip(tall, widths, strict=True)]
    stacked = [
        sum(is_figure(line[-1].text) for line in slot.lines if len(line) < 4)
        for slot, width in zip(tall, widths, strict=True)
        if not is_wrapped_number(slot.lines, width)
    ]
    per_row, tall_in_row = Counter([slot.row for slot in filled]), Counter([slot.row for slot in tall])
    xs = grid.xs
    return {
        "gapped": len(gapped) / len(filled),
        "n_gapped": len(gapped),
        "gapped_wide": sum(slot.right - slot.col > 1 for slot in gapped),
        "wrapped": len(tall) / len(filled),
        "most_lines": max((len(slot.lines) for slot in tall), default=1),
        "ended": sum(ended) / len(filled),
        "most_ended": max(ended, default=0),
        "ended_first": sum(count for slot, count in zip(tall, ended, strict=True) if not slot.col) / grid.n_rows,
        "stacked": sum(count > 1 for count in stacked) / len(filled),
        "most_stacked": max(stacked, default=0),
        "wrapped_rows": sum(1 < count == per_row[row] for row, count in tall_in_row.items()) / grid.n_rows,
        "wrapped_spans": sum(slot.bottom - slot.row > 1 for slot in tall),
        "sticking_out": sum(s.words[0].box[0] < xs[s.col] - 2 or s.words[-1].box[2] > xs[s.right] + em for s in filled),
    }


def _ended_lines(slot: Slot, width: float) -> int:
    """How many of a cell's lines end although the next word would have fitted."""
    return sum(
        room(line, width) > (1 if is_cjk(word.text[0]) else word.box.width / max(word.size, 1) + 0.3)
        for line, (word, *_) in pairwise(slot.lines)
    )


def _rules_beyond(grid: Grid, page: PageWords, em: float) -> dict[str, float]:
    """How near a rule as wide as the grid is, above it and below it. A part of a larger table has one close by."""
    x0, y0, x1, y1 = grid.box
    first, last = bisect(page.drawn, (True, y0 - FAR * em)), bisect(page.drawn, (True, y1 + FAR * em))
    places = [at for _, at, start, end in page.drawn[first:last] if abs(start - x0) + abs(end - x1) < em]
    return {
        "rule_above": min([(y0 - at) / em for at in places if at < y0 - em / 2], default=FAR),
        "rule_below": min([(at - y1) / em for at in places if at > y1 + em / 2], default=FAR),
        "framed": any(rule.start < y0 + em and rule.end > y1 - em for rule in _uprights_at(page.drawn, x0)),
    }


def _uprights_at(rules: list[Rule], x: float) -> list[Rule]:
    return rules[bisect(rules, (False, x - SNAP)) : bisect(rules, (False, x + SNAP))]


def _has_gap(line: list[Word]) -> bool:
    return len(line) > 1 and any(b.box[0] - a.box[2] > PHRASE_GAP * b.size for a, b in pairwise(line))


def phrase_extents(line: list[Word]) -> list[tuple[float, float]]:
    cuts = [(a.box[2], b.box[0]) for a, b in pairwise(line) if b.box[0] - a.box[2] > PHRASE_GAP * b.size]
    edges = [line[0].box[0], *(x for cut in cuts for x in cut), line[-1].box[2]]
    return list(zip(edges[::2], edges[1::2], strict=True))


def _next_line(side: str, lines: list[list[Word]], grid: Grid, em: float) -> dict[str, float]:
    """Whether the nearest line outside the grid keeps to its columns, and what kind of line it is."""
    values: list[float] = [REACH + 1, 0, 0, 0, 0, 0, 0, 0]
    for line in lines:
        phrases, traits, box = phrase_extents(line), traits_of(_opening(line)), line[0].box
        fitting = {col for a, b in phrases if (col := grid.col_at(a + 1)) == grid.col_at(b - 1)}
        values = [max(grid.ys[0] - box[3], box[1] - grid.ys[-1]) / em, len(phrases), len(fitting) / grid.n_cols]
        values += [traits[TRAIT[name]] for name in ("caption", "figure_caption", "note", "unit", "digits")]
    names = ("gap", "phrases", "fitting", "caption", "figure_caption", "note", "unit", "digits")
    return {f"{side}_{name}": value for name, value in zip(names, values, strict=True)}


def _beside(grid: Grid, page: PageWords, em: float) -> dict[str, float]:
    x0, y0, x1, y1 = grid.box
    band = page.within(Box(x0 - SIDE_REACH * em, y0, x1 + SIDE_REACH * em, y1))
    sides = {"left": [w for w in band if w.box[2] <= x0], "right": [w for w in band if w.box[0] >= x1]}
    baselines = {round(word.box[3]) for word in grid.words} if any(sides.values()) else set()
    features = {}
    for side, words in sides.items():
        features[f"{side}_words"] = len(words) / grid.n_rows
        features[f"{side}_level"] = sum(round(word.box[3]) in baselines for word in words) / max(len(words), 1)
        features[f"{side}_gap"] = min((max(x0 - w.box[2], w.box[0] - x1) / em for w in words), default=SIDE_REACH)
    return features
