"""The rows of a region: which pieces of text go on from the piece above, and between which lines a row ends."""

from dataclasses import dataclass

import numpy as np

from pdflake.core.arrays import Array
from pdflake.core.text.lines import is_cjk
from pdflake.engine.models.trees import Features
from pdflake.engine.tables.borderless.columns import Columns
from pdflake.engine.tables.borderless.graphics import Graphics
from pdflake.engine.tables.borderless.text import Text
from pdflake.engine.tables.traits import named

# A rule along this share of a region's width runs across it.
ACROSS = 0.85
# How many pieces before one, in line order, may be the piece above it. It keeps the work linear.
WINDOW = 96

UPPER = "length spaces digits capitals figure date lower upper unclosed hyphen comma colon stop short_end operator_last"
LOWER = "length spaces digits figure date lower upper opens unclosed colon operator_first bullet enumerator cjk"


@dataclass(slots=True)
class LineFacts:
    """What each line holds, and what lies between each line and the next."""

    holds: dict[str, Array]
    between: dict[str, Array]
    whole: dict[str, float]
    filled: Array  # for each line and column


def line_facts(text: Text, columns: Columns, graphics: Graphics) -> LineFacts:
    n_lines, line, y, box = text.n_lines, text.line, text.line_y, text.box
    count = np.bincount(line)
    filled = np.zeros((n_lines, len(columns)), bool)
    filled[line, columns.of] = True
    rule = graphics.level.cover(y[:-1], y[1:], box.x0, box.x1)
    edge = graphics.level_edges.cover(y[:-1], y[1:], box.x0, box.x1)
    amounts = np.bincount(line, text.trait("amount") * (columns.of > 0)) / count
    pitch = np.diff(y) / text.em
    ordered = np.sort(pitch) if len(pitch) else np.ones(1)
    full = np.flatnonzero(filled.mean(axis=1) > 0.6)
    holds = {
        "filled": filled.mean(axis=1),
        "first": filled[:, 0],
        "last": filled[:, -1],
        "amounts": amounts,
        "bold": np.bincount(line, text.bold) / count,
        "lower": np.bincount(line, text.trait("lower")) / count,
        "opens": np.bincount(line, text.trait("opens")) / count,
        "crossing": np.bincount(line, columns.crosses),
    }
    between = {
        "pitch": pitch,
        "over_least": pitch - ordered[len(ordered) // 10],
        "over_usual": pitch - ordered[len(ordered) // 2],
        "under_most": ordered[-1 - len(ordered) // 6] - pitch,
        "rule": rule,
        "edge": edge,
        "rules_before": np.cumsum(rule > ACROSS) - (rule > ACROSS),
        "rules_after": np.cumsum(rule[::-1] > ACROSS)[::-1] - (rule > ACROSS),
        "edges_before": np.cumsum(edge > ACROSS) - (edge > ACROSS),
        "amounts_before": np.cumsum(amounts[:-1] > 0.3),
        "index": np.arange(n_lines - 1),
        "lines_left": np.arange(n_lines - 1)[::-1],
    }
    whole = {
        "n_columns": len(columns),
        "ruled_share": float((rule > ACROSS).sum() / max(n_lines - 1, 1)),
        "edged_share": float((edge > ACROSS).sum() / max(n_lines - 1, 1)),
        "full_share": len(full) / n_lines,
        "first_share": float(filled[:, 0].mean()),
        "figure_share": float(text.trait("figure").mean()),
        "row_pitch": float(np.median(np.diff(y[full])) / text.em) if len(full) > 1 else 0.0,
        "n_walls": len(graphics.upright),
    }
    return LineFacts(holds, between, whole, filled)


def find_links(text: Text, columns: Columns) -> tuple[Array, Array]:
    """Each piece that has one above it, and that one: the nearest that it overlaps or shares a column with."""
    before = np.maximum(np.arange(len(text))[:, None] - np.arange(1, min(WINDOW, len(text)) + 1), 0)
    shared = np.minimum(text.x1[before], text.x1[:, None]) - np.maximum(text.x0[before], text.x0[:, None])
    same = columns.of[before] == columns.of[:, None]
    possible = ((shared > 0) | same) & (text.line[before] < text.line[:, None])
    best = np.where(possible, text.line[before] * 1e5 + shared + same * 1e3, -np.inf).argmax(axis=1)
    lower = np.flatnonzero(possible.any(axis=1))
    return before[lower, best[lower]], lower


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
    first_word = np.array([_first_word(text, index) for index in b.tolist()])
    count = np.maximum(np.bincount(columns.of, minlength=len(columns)), 1)
    start, end = np.minimum(x0[a], x0[b]), np.maximum(x1[a], x1[b])
    gap = text.line[b] - 1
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
        "column_filled": facts.filled.mean(axis=0)[col],
        "both_filled": (upper & lower).mean(axis=1),
        "newly_filled": (~upper & lower).mean(axis=1),
        "bold_change": text.bold[b] - text.bold[a],
        "italic_change": text.italic[b] - text.italic[a],
        "size_ratio": text.size[b] / text.size[a],
        "led": text.led[a],
        **named("upper", text.traits[a], UPPER),
        **named("lower", text.traits[b], LOWER),
        **{f"upper_line_{name}": values[text.line[a]] for name, values in facts.holds.items()},
        **{f"lower_line_{name}": values[text.line[b]] for name, values in facts.holds.items()},
        **{f"gap_{name}": values[gap] for name, values in facts.between.items()},
        **facts.whole,
    }


def _first_word(text: Text, index: int) -> float:
    """The room that a piece would need at the end of the line above. Chinese breaks after any character."""
    word = text.words[index][0]
    return word.size if is_cjk(word.text[0]) else word.box[2] - word.box[0] + word.size / 4


def break_features(
    text: Text, columns: Columns, facts: LineFacts, links: tuple[Array, Array], linked: Array
) -> Features:
    """A row for the gap under each line but the last. `linked` is the probability of each link."""
    a, b = links
    n_lines, line = text.n_lines, text.line
    goes_on, carried = np.zeros(len(text)), np.zeros(len(text))
    goes_on[b] = linked
    np.maximum.at(carried, a, linked)
    count = np.bincount(line)
    gaps = np.arange(n_lines - 1)[:, None]
    crossing = (line[a] <= gaps) & (line[b] > gaps)
    direct = (line[a] == gaps) & (line[b] == gaps + 1)
    first = columns.of == 0
    holds = facts.holds | {
        "goes_on": np.bincount(line, goes_on) / count,
        "carried": np.bincount(line, carried) / count,
        "fresh": np.bincount(line, 1 - goes_on),
        "first_goes_on": np.bincount(line, goes_on * first),
        "first_carried": np.bincount(line, carried * first),
    }
    between = facts.between | {
        "most_linked": (crossing * linked).max(axis=1, initial=0),
        "linked": crossing @ linked / np.maximum(crossing.sum(axis=1), 1),
        "direct": direct.sum(axis=1) / len(columns),
        "direct_linked": np.where(direct.any(axis=1), direct @ linked / np.maximum(direct.sum(axis=1), 1), -1),
        "least_linked": np.where(direct, linked, 2).min(axis=1, initial=2),
        "parted": direct @ (1 - linked),
    }
    features: dict[str, Array | float] = {**between, **facts.whole}
    for name, values in holds.items():
        features |= {f"upper_{name}": values[:-1], f"lower_{name}": values[1:]}
    for name in ("filled", "first", "amounts", "goes_on", "fresh"):
        padded = np.concatenate([[-1], holds[name], [-1]])
        features |= {f"higher_{name}": padded[:-3], f"deeper_{name}": padded[3:]}
    for name in ("pitch", "rule", "edge", "most_linked", "direct", "parted"):
        padded = np.concatenate([[-1], between[name], [-1]])
        features |= {f"{name}_above": padded[:-2], f"{name}_below": padded[2:]}
    features |= {
        "over_pitch_above": between["pitch"] - features["pitch_above"],
        "over_pitch_below": between["pitch"] - features["pitch_below"],
        "newly_filled": (~facts.filled[:-1] & facts.filled[1:]).mean(axis=1),
    }
    return features


def header_features(text: Text, facts: LineFacts, row_of_line: Array, count: int) -> Features:
    """A row for each of the table's first `count` rows: is it part of the header?"""
    n_rows, row = int(row_of_line[-1]) + 1, row_of_line[text.line]
    pieces = np.bincount(row)
    filled = np.maximum.reduceat(facts.filled, np.searchsorted(row_of_line, np.arange(n_rows)))
    kinds = "amount", "date", "digits", "colon", "unit"
    own: dict[str, Array] = {name: np.bincount(row, text.trait(name)) / pieces for name in kinds}
    own |= {
        "bold": np.bincount(row, text.bold) / pieces,
        "italic": np.bincount(row, text.italic) / pieces,
        "size": np.bincount(row, text.size) / pieces / text.em,
        "filled": filled.mean(axis=1),
        "first": filled[:, 0],
        "lines": np.bincount(row_of_line),
    }
    ends = np.flatnonzero(np.diff(row_of_line))
    own |= {name: np.append(facts.between[name][ends], -1) for name in ("rule", "edge", "over_usual")}
    features: dict[str, Array | float] = {"row": np.arange(count), "n_rows": n_rows, **facts.whole}
    for name, values in own.items():
        padded = np.concatenate([[-1], values, [-1]])
        features |= {name: values[:count], f"{name}_above": padded[:count], f"{name}_below": padded[2 : count + 2]}
        features[f"{name}_body"] = float(values[n_rows // 2 :].mean())
    for name in ("rule", "edge", "amount", "filled"):
        passed = np.cumsum(own[name] > (0.3 if name == "amount" else ACROSS))
        features |= {f"{name}_so_far": np.append(0, passed)[:count], f"{name}_soon": float(passed[count - 1])}
    return features
