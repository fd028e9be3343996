"""The rows of a region: which pieces of text go on from the piece above, and between which lines a row ends."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pdflake.core.arrays import Array
from pdflake.core.text.lines import is_cjk
from pdflake.core.types import Word
from pdflake.engine.models.trees import Features
from pdflake.engine.tables.borderless.blocks import beside, median, named, run_starts, windows
from pdflake.engine.tables.borderless.columns import Columns
from pdflake.engine.tables.borderless.graphics import Graphics
from pdflake.engine.tables.borderless.text import Text

# A rule along this share of a region's width runs across it.
ACROSS = 0.85
# How many pieces before one, in line order, may be the piece above it. It keeps the work linear.
WINDOW = 96

_BOTH = ("length", "spaces", "digits", "figure", "date", "lower", "upper", "unclosed", "colon")
UPPER = (*_BOTH, "capitals", "hyphen", "comma", "stop", "short_end", "operator_last")
LOWER = (*_BOTH, "opens", "operator_first", "bullet", "enumerator", "cjk")
HOLDS = ("filled", "first", "amounts", "last", "bold", "lower", "opens", "crossing")
BETWEEN = (
    *("pitch", "rule", "edge", "over_usual", "over_least", "under_most"),
    *("rules_before", "rules_after", "edges_before", "amounts_before", "index", "lines_left"),
)


@dataclass(slots=True)
class LineFacts:
    holds: Array  # HOLDS, for each line
    between: Array  # BETWEEN, for each line and the next
    whole: dict[str, float]
    filled: Array  # for each line and column


def line_facts(text: Text, columns: Columns, graphics: Graphics) -> LineFacts:
    n_lines, line, y, box = text.n_lines, text.line, text.line_y, text.box
    filled = np.zeros((n_lines, len(columns)), bool)
    filled[line, columns.of] = True
    rule = graphics.level.cover(y[:-1], y[1:], box.x0, box.x1)
    edge = graphics.level_edges.cover(y[:-1], y[1:], box.x0, box.x1)
    kinds = text.trait("amount") * (columns.of > 0), text.bold, text.trait("lower"), text.trait("opens")
    amounts, *shares = _means(line, kinds)
    pitch, index = (y[1:] - y[:-1]) / text.em, np.arange(n_lines - 1)
    ordered = sorted(pitch.tolist()) or [1.0]
    share = filled.sum(axis=1) / len(columns)
    full, ruled, edged = y[share > 0.6], rule > ACROSS, edge > ACROSS
    n_ruled, rules_so_far = np.count_nonzero(ruled), ruled.cumsum()
    holds = [share, filled[:, 0], amounts, filled[:, -1], *shares, np.bincount(line, columns.crosses)]
    between = [
        *(pitch, rule, edge, pitch - ordered[len(ordered) // 2], pitch - ordered[len(ordered) // 10]),
        *(ordered[-1 - len(ordered) // 6] - pitch, rules_so_far - ruled, n_ruled - rules_so_far),
        *(edged.cumsum() - edged, (amounts[:-1] > 0.3).cumsum(), index, index[::-1]),
    ]
    whole = {
        "n_columns": len(columns),
        "ruled_share": n_ruled / max(n_lines - 1, 1),
        "edged_share": np.count_nonzero(edged) / max(n_lines - 1, 1),
        "full_share": len(full) / n_lines,
        "first_share": np.count_nonzero(filled[:, 0]) / n_lines,
        "figure_share": np.count_nonzero(text.trait("figure")) / len(text),
        "row_pitch": median(full[1:] - full[:-1]) / text.em if len(full) > 1 else 0.0,
        "n_walls": len(graphics.upright),
    }
    return LineFacts(np.array(holds), np.array(between), whole, filled)


def _means(group: Array, values: Sequence[Array]) -> Array:
    """Of each of the values, in each group. The groups come in order, and none is empty."""
    return np.asarray(np.add.reduceat(np.array(values), run_starts(group).nonzero()[0], axis=1) / np.bincount(group))


def find_links(text: Text, columns: Columns) -> tuple[Array, Array]:
    """Each piece that has one above it, and that one: the nearest that it overlaps or shares a column with."""
    own = np.array([text.x0, text.x1, columns.of, text.line], np.float32)
    reach = min(WINDOW, len(text))
    x0, x1, col, line = windows(own, reach, 0)[..., -2::-1]
    shared = np.minimum(x1, own[1, :, None]) - np.maximum(x0, own[0, :, None])
    piece, back = np.divmod(
        (((shared > 0) | (col == own[2, :, None])) & (line < own[3, :, None])).ravel().nonzero()[0], reach
    )
    upper = piece - 1 - back
    merit = text.line[upper] * 1e5 + shared[piece, back] + (columns.of[upper] == columns.of[piece]) * 1e3
    starts = run_starts(piece)
    best = (
        (merit == np.maximum.reduceat(merit, starts.nonzero()[0])[starts.cumsum() - 1]).nonzero()[0]
        if len(piece)
        else piece
    )
    best = best[run_starts(piece[best])]
    return upper[best], piece[best]


def link_features(
    text: Text, columns: Columns, facts: LineFacts, links: tuple[Array, Array], graphics: Graphics
) -> Features:
    a, b = links
    em, col, x0, x1, y = text.em, columns.of[b], text.x0, text.x1, text.y
    pitch = (y[b] - y[a]) / em
    least = np.full(len(columns), 50.0)
    np.minimum.at(least, col, pitch)
    above, below = np.full(len(text), 50.0), np.full(len(text), 50.0)
    above[b], below[a] = pitch, pitch
    width = (columns.right - columns.left)[col]
    first_word = np.array([_room_for(words[0]) for words in text.words])[b]
    count = np.maximum(np.bincount(columns.of, minlength=len(columns)), 1)
    start, end = np.minimum(x0[a], x0[b]), np.maximum(x1[a], x1[b])
    upper, lower = facts.filled[text.line[a]], facts.filled[text.line[b]]
    return {
        "pitch": pitch,
        "over_least_in_column": pitch - least[col],
        "over_least_anywhere": pitch - (pitch.min() if len(pitch) else 0),
        "over_pitch_above": pitch - above[a],
        "over_pitch_below": pitch - below[b],
        "lines_apart": text.line[b] - text.line[a],
        "own_rule": graphics.level.cover(y[a], y[b], start, end),
        "own_edge": graphics.level_edges.cover(y[a], y[b], start, end),
        "room": (width - (x1[a] - x0[a]) - first_word) / em,
        "room_right": (columns.right[col] - x1[a] - first_word) / em,
        "upper_fill": (x1[a] - x0[a]) / width,
        "lower_fill": (x1[b] - x0[b]) / width,
        "column_width": width / em,
        "indent": (x0[b] - x0[a]) / em,
        "upper_indent": (x0[a] - columns.left[col]) / em,
        "right_shift": np.abs(x1[b] - x1[a]) / em,
        "middle_shift": np.abs(text.middle[b] - text.middle[a]) / em,
        "shared_upper": np.bincount(a, minlength=len(text))[a],
        "upper_crosses": columns.crosses[a],
        "lower_crosses": columns.crosses[b],
        "column": col,
        "same_column": columns.of[a] == col,
        "column_figures": (np.bincount(columns.of, text.trait("figure"), len(columns)) / count)[col],
        "column_lower": (np.bincount(columns.of, text.trait("lower"), len(columns)) / count)[col],
        "column_filled": facts.filled.sum(axis=0)[col] / text.n_lines,
        "both_filled": (upper & lower).sum(axis=1) / len(columns),
        "newly_filled": (lower > upper).sum(axis=1) / len(columns),
        "bold_change": text.bold[b] - text.bold[a],
        "italic_change": text.italic[b] - text.italic[a],
        "size_ratio": text.size[b] / text.size[a],
        "led": text.led[a],
        **text.named_traits("upper_{}", UPPER, a),
        **text.named_traits("lower_{}", LOWER, b),
        **named("upper_line_{}", HOLDS, facts.holds[:, text.line[a]]),
        **named("lower_line_{}", HOLDS, facts.holds[:, text.line[b]]),
        **named("gap_{}", BETWEEN, facts.between[:, text.line[b] - 1]),
        **facts.whole,
    }


def _room_for(word: Word) -> float:
    """The room that a word would need at the end of the line above. Chinese breaks after any character."""
    return word.size if not word.text.isascii() and is_cjk(word.text[0]) else word.box[2] - word.box[0] + word.size / 4


def break_features(
    text: Text, columns: Columns, facts: LineFacts, links: tuple[Array, Array], linked: Array
) -> Features:
    """A row for the gap under each line but the last. `linked` is the probability of each link."""
    (a, b), line = links, text.line
    goes_on, carried = np.zeros((2, len(text)))
    goes_on[b] = linked
    np.maximum.at(carried, a, linked)
    gaps, first = np.arange(text.n_lines - 1)[:, None], columns.of == 0
    crossing = (line[a] <= gaps) & (line[b] > gaps)
    direct = crossing & (line[b] - line[a] == 1)
    n_direct, tied = direct.sum(axis=1), direct @ linked
    sums = [np.bincount(line, own) for own in (1 - goes_on, carried * first, goes_on * first)]
    holds = np.concatenate([_means(line, (carried, goes_on)), sums, facts.holds])
    held = ("carried", "goes_on", "fresh", "first_carried", "first_goes_on", *HOLDS)
    between = np.array(
        [(crossing * linked).max(axis=1, initial=0), n_direct / len(columns), n_direct - tied, *facts.between[:3]]
    )
    features = {
        **named("{}", BETWEEN, facts.between),
        **named("{}", across := ("most_linked", "direct", "parted", *BETWEEN[:3]), between),
        **beside("{}_above", "{}_below", across, between),
        **named("upper_{}", held, holds[:, :-1]),
        **named("lower_{}", held, holds[:, 1:]),
        **beside("higher_{}", "deeper_{}", held[1:8], holds[1:8], skip=1),
        "linked": crossing @ linked / np.maximum(crossing.sum(axis=1), 1),
        "direct_linked": np.where(n_direct, tied / np.maximum(n_direct, 1), -1),
        "least_linked": np.where(direct, linked, 2).min(axis=1, initial=2),
        "newly_filled": (facts.filled[1:] > facts.filled[:-1]).sum(axis=1) / len(columns),
    }
    steps = {f"over_pitch_{side}": features["pitch"] - features[f"pitch_{side}"] for side in ("above", "below")}
    return {**features, **steps, **facts.whole}


def header_features(text: Text, facts: LineFacts, row_of_line: Array, count: int) -> Features:
    """A row for each of the table's first `count` rows: is it part of the header?"""
    n_rows, starts = int(row_of_line[-1]) + 1, run_starts(row_of_line).nonzero()[0]
    filled, kinds = np.maximum.reduceat(facts.filled, starts), ("amount", "date", "digits", "colon", "unit")
    names = ("rule", "edge", "over_usual", "filled", "first", "lines", *kinds, "bold", "italic", "size")
    own = np.empty((len(names), n_rows))
    own[:3, :-1], own[:3, -1] = facts.between[1:4, starts[1:] - 1], -1
    own[3], own[4], own[5] = filled.sum(axis=1) / filled.shape[1], filled[:, 0], np.bincount(row_of_line)
    own[6:] = _means(row_of_line[text.line], (*map(text.trait, kinds), text.bold, text.italic, text.size / text.em))
    marks = ("rule", "edge", "filled", "amount")
    marked = own[[0, 1, 3, 6], :count] > [[ACROSS], [ACROSS], [ACROSS], [0.3]]
    passed, body = marked.cumsum(axis=1), own[:, n_rows // 2 :]
    around = beside("{}_above", "{}_below", names, own[:, : count + 1])
    return {
        "row": np.arange(count),
        "n_rows": n_rows,
        **facts.whole,
        **named("{}", names, own[:, :count]),
        **{name: values[:count] for name, values in around.items()},
        **named("{}_body", names, body.sum(axis=1) / body.shape[1]),
        **named("{}_so_far", marks, passed - marked),
        **named("{}_soon", marks, passed[:, -1]),
    }
