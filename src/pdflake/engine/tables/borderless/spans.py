"""How far a cell spreads over the empty places beside it. One set of measures serves across and down."""

from dataclasses import dataclass

import numpy as np

from pdflake.core.arrays import Array
from pdflake.engine.models.trees import Features
from pdflake.engine.tables.borderless.graphics import Lines

# A cell spreads over at most this many empty places on either side, unless it takes all that there are.
MOST_STEPS = 12


@dataclass(slots=True)
class Axis:
    """A grid seen along the axis on which spans are chosen. A track is a column, or a row; a lane runs across them."""

    edges: Array  # the tracks' borders, the outer ones too
    low: Array  # for each track, the extent of its text
    high: Array
    walls: Lines  # the lines that part tracks
    floors: Lines  # the lines that part lanes
    lane_edges: Array
    first: Array  # for each cell, its tracks and its lanes, the ends not included
    stop: Array
    lane: Array
    lane_stop: Array
    start: Array  # for each cell, the extent of its text along the tracks
    end: Array
    side: Array  # and across them
    side_end: Array

    def owners(self) -> Array:
        """For each lane and track, the cell that holds the place, or -1."""
        owners = np.full((len(self.lane_edges) - 1, len(self.low)), -1)
        owners[self.lane, self.first] = np.arange(len(self.first))
        for cell in np.flatnonzero((self.stop - self.first > 1) | (self.lane_stop - self.lane > 1)):
            owners[self.lane[cell] : self.lane_stop[cell], self.first[cell] : self.stop[cell]] = cell
        return owners


@dataclass(slots=True)
class Options:
    """The spans that cells with room beside them could take. Those of one cell stand together."""

    cell: Array
    first: Array
    stop: Array
    room_first: Array  # the widest that the cell could be
    room_stop: Array

    @property
    def starts(self) -> Array:
        return np.flatnonzero(np.diff(self.cell, prepend=-1))


def find_options(axis: Axis, owners: Array) -> Options:
    count = owners.shape[1]
    index = np.arange(count)
    # For each place, where the run of empty places before it begins, and where the run after it ends.
    before = np.maximum.accumulate(np.where(owners >= 0, index + 1, 0), axis=1)
    before = np.concatenate([np.zeros((len(owners), 1), np.intp), before], axis=1)
    after = np.minimum.accumulate(np.where(owners >= 0, index, count)[:, ::-1], axis=1)[:, ::-1]
    after = np.concatenate([after, np.full((len(owners), 1), count)], axis=1)
    low, high = before[axis.lane, axis.first], after[axis.lane, axis.stop]
    rows = []
    for cell in np.flatnonzero((low < axis.first) | (high > axis.stop)).tolist():
        lanes, first, stop = slice(axis.lane[cell], axis.lane_stop[cell]), int(axis.first[cell]), int(axis.stop[cell])
        least, most = int(before[lanes, first].max()), int(after[lanes, stop].min())
        firsts = sorted({least, *range(max(least, first - MOST_STEPS), first + 1)})
        stops = sorted({most, *range(stop, min(most, stop + MOST_STEPS) + 1)})
        rows += [(cell, a, b, least, most) for a in firsts for b in stops]
    return Options(*np.array(rows, np.intp).reshape(-1, 5).T)


def span_features(axis: Axis, owners: Array, options: Options, cells: dict[str, Array], em: float) -> Features:
    """A row for each option. `cells` holds further facts about each cell."""
    cell, first, stop = options.cell, options.first, options.stop
    n_lanes, n_tracks = owners.shape
    start, end, lane, lane_stop = axis.start[cell], axis.end[cell], axis.lane[cell], axis.lane_stop[cell]
    low, high = axis.low[first], axis.high[stop - 1]
    off = np.abs(start + end - low - high) / 2 / em
    off_borders = np.abs(start + end - axis.edges[first] - axis.edges[stop]) / 2 / em
    starts = options.starts
    group = np.cumsum(np.diff(cell, prepend=-1) != 0) - 1
    filled = np.zeros((n_lanes + 2, n_tracks + 1))
    np.cumsum(owners >= 0, axis=1, out=filled[1:-1, 1:])
    in_lane = np.bincount(axis.lane, minlength=n_lanes)
    in_track = np.bincount(axis.first, minlength=n_tracks)
    opening = np.full(n_lanes, n_tracks)
    np.minimum.at(opening, axis.lane, axis.first)
    count = stop - first
    own_low, own_high = axis.low[axis.first[cell]], axis.high[axis.stop[cell] - 1]
    return {
        "count": count,
        "back": axis.first[cell] - first,
        "forward": stop - axis.stop[cell],
        "unchanged": (axis.first[cell] == first) & (stop == axis.stop[cell]),
        "room_back": first - options.room_first,
        "room_forward": options.room_stop - stop,
        "first": first,
        "tracks_left": n_tracks - stop,
        "n_tracks": n_tracks,
        "lane": lane,
        "lanes_left": n_lanes - lane_stop,
        "lanes": lane_stop - lane,
        "off": off,
        "off_borders": off_borders,
        "off_share": off * em / np.maximum(high - low, em),
        "over_best_off": off - np.minimum.reduceat(off, starts)[group],
        "over_best_off_borders": off_borders - np.minimum.reduceat(off_borders, starts)[group],
        "from_low": (start - low) / em,
        "from_high": (high - end) / em,
        "overflow": np.maximum(axis.edges[first] - start, end - axis.edges[stop]) / em,
        "own_off": np.abs(start + end - own_low - own_high) / 2 / em,
        "own_from_low": (start - own_low) / em,
        "own_from_high": (own_high - end) / em,
        "length": (end - start) / em,
        "lane_cells": in_lane[lane],
        "lane_filled": in_lane[lane] / n_tracks,
        "track_filled": in_track[axis.first[cell]] / n_lanes,
        "first_track_filled": in_track[first] / n_lanes,
        "last_track_filled": in_track[stop - 1] / n_lanes,
        "even_share": count * in_lane[lane] / n_tracks,
        "even_share_from_first": count * in_lane[lane] / (n_tracks - np.minimum(opening[lane], first)),
        "next_lane": (filled[lane_stop + 1, stop] - filled[lane_stop + 1, first]) / count,
        "last_lane": (filled[lane, stop] - filled[lane, first]) / count,
        **_walls(axis, options),
        **_floors(axis, options, em),
        **{name: values[cell] for name, values in cells.items()},
    }


def _walls(axis: Axis, options: Options) -> dict[str, Array]:
    """Whether the borders inside a span, and at its ends, are drawn beside its text and elsewhere."""
    cell, first, stop, walls = options.cell, options.first, options.stop, axis.walls
    middles = np.concatenate([[-np.inf], (axis.low + axis.high) / 2, [np.inf]])
    order = np.argsort(walls.at)
    at, start, end = walls.at[order], walls.start[order], walls.end[order]
    cells, own = np.unique(cell, return_inverse=True)
    across = (axis.side[cells] + axis.side_end[cells])[:, None] / 2
    passing = np.zeros((len(cells), len(at) + 1))
    np.cumsum((start < across) & (across < end), axis=1, out=passing[:, 1:])
    here = np.diff(passing[:, np.searchsorted(at, middles)], axis=1) > 0  # for each cell and border
    anywhere = walls.cover(middles[:-1], middles[1:], axis.lane_edges[0], axis.lane_edges[-1])
    drawn = np.concatenate([np.zeros((len(cells), 1)), np.cumsum(here, axis=1)], axis=1)
    elsewhere = np.append(0, np.cumsum(anywhere))
    return {
        "walls_inside": drawn[own, stop] - drawn[own, first + 1],
        "wall_at_first": here[own, first],
        "wall_at_stop": here[own, stop],
        "walls_in_lane": here[:, 1:-1].sum(axis=1)[own] / max(len(axis.low) - 1, 1),
        "inside_elsewhere": (elsewhere[stop] - elsewhere[first + 1]) / np.maximum(stop - first - 1, 1),
        "first_elsewhere": anywhere[first],
        "stop_elsewhere": anywhere[stop],
        "walls_elsewhere": np.full(len(cell), anywhere[1:-1].sum() / max(len(axis.low) - 1, 1)),
    }


def _floors(axis: Axis, options: Options, em: float) -> dict[str, Array]:
    """How well the line that follows a cell, such as the rule under a heading, fits each span."""
    floors, cell = axis.floors, options.cell
    if not len(floors):
        return dict.fromkeys(("floor_fit", "floor_share", "floor_misses"), np.full(len(cell), -1.0))
    cells, own = np.unique(cell, return_inverse=True)
    along = (axis.start[cells] + axis.end[cells])[:, None] / 2
    distance = floors.at - axis.side_end[cells][:, None]
    distance = np.where((floors.start < along) & (along < floors.end) & (distance > -em / 2), distance, np.inf)
    near, floor = (distance.min(axis=1) < 1.2 * em)[own], distance.argmin(axis=1)[own]
    start, end = floors.start[floor], floors.end[floor]
    low, high = axis.low[options.first], axis.high[options.stop - 1]
    fit = (np.minimum(end, high) - np.maximum(start, low)) / (np.maximum(end, high) - np.minimum(start, low))
    middles = (axis.low + axis.high) / 2
    misses = np.abs(np.searchsorted(middles, start) - options.first) + np.abs(
        np.searchsorted(middles, end) - options.stop
    )
    return {
        "floor_fit": np.where(near, fit, -1),
        "floor_share": np.where(near, (end - start) / (axis.edges[-1] - axis.edges[0]), -1),
        "floor_misses": np.where(near, misses, -1),
    }


def choose_spans(axis: Axis, owners: Array, options: Options, odds: Array) -> Array:
    """Give each cell its likeliest span that is still free, the surest first. Returns each cell's certainty."""
    starts = options.starts
    share = odds / np.repeat(np.add.reduceat(odds, starts), np.diff(starts, append=len(odds)))
    certainty = np.ones(len(axis.first))
    done: set[int] = set()
    order = np.argsort(-share, kind="stable")
    columns = (array[order].tolist() for array in (options.cell, options.first, options.stop, share))
    for cell, first, stop, own in zip(*columns, strict=True):
        if cell in done:
            continue
        places = owners[axis.lane[cell] : axis.lane_stop[cell], first:stop]
        if ((places < 0) | (places == cell)).all():
            places[:] = cell
            axis.first[cell], axis.stop[cell], certainty[cell] = first, stop, own
            done.add(cell)
    return certainty
