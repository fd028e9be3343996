"""How far a cell spreads over the empty places beside it. One set of measures serves across and down."""

from dataclasses import dataclass

import numpy as np

from pdflake.core.arrays import Array
from pdflake.engine.models.trees import Features
from pdflake.engine.tables.borderless.graphics import Lines

# A cell spreads over at most this many empty places on either side, unless it takes all that there are.
MOST_STEPS = 12
WALLS = (
    *("walls_inside", "wall_at_first", "wall_at_stop", "walls_in_lane"),
    *("inside_elsewhere", "first_elsewhere", "stop_elsewhere", "walls_elsewhere"),
)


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
    group: Array  # which of the cells with options it is
    starts: Array  # for each of those, its first option


def find_options(axis: Axis, owners: Array) -> Options:
    count = owners.shape[1]
    index = np.arange(count)
    # For each place, where the run of empty places before it begins, and where the run after it ends.
    before, after = np.zeros((2, len(owners), count + 1), np.intp)
    before[:, 1:], after[:, :-1] = (owners >= 0) * (index + 1), (owners >= 0) * (count - index)
    before, after = (
        np.maximum.accumulate(before, axis=1),
        count - np.maximum.accumulate(after[:, ::-1], axis=1)[:, ::-1],
    )
    low, high = before[axis.lane, axis.first], after[axis.lane, axis.stop]
    cell = ((low < axis.first) | (high > axis.stop)).nonzero()[0]
    for own in cell[(axis.lane_stop - axis.lane)[cell] > 1].tolist():
        lanes = slice(axis.lane[own], axis.lane_stop[own])
        low[own], high[own] = before[lanes, axis.first[own]].max(), after[lanes, axis.stop[own]].min()
    n_firsts = np.minimum((axis.first - low)[cell], MOST_STEPS + 1) + 1
    n_stops = np.minimum((high - axis.stop)[cell], MOST_STEPS + 1) + 1
    counts = n_firsts * n_stops
    starts, group = counts.cumsum() - counts, np.arange(len(cell)).repeat(counts)
    back, forward = np.divmod(np.arange(len(group)) - starts[group], n_stops[group])
    cell, back = cell[group], n_firsts[group] - 1 - back
    first = np.where(back > MOST_STEPS, low[cell], axis.first[cell] - back)
    stop = np.where(forward > MOST_STEPS, high[cell], axis.stop[cell] + forward)
    return Options(cell, first, stop, low[cell], high[cell], group, starts)


def span_features(axis: Axis, owners: Array, options: Options, cells: dict[str, Array], em: float) -> Features:
    """A row for each option. `cells` holds further facts about each cell."""
    cell, first, stop = options.cell, options.first, options.stop
    n_lanes, n_tracks = owners.shape
    start, end, lane, lane_stop = axis.start[cell], axis.end[cell], axis.lane[cell], axis.lane_stop[cell]
    low, high = axis.low[first], axis.high[stop - 1]
    off = np.abs(start + end - low - high) / 2 / em
    off_borders = np.abs(start + end - axis.edges[first] - axis.edges[stop]) / 2 / em
    starts, group = options.starts, options.group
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


def _walls(axis: Axis, options: Options) -> Features:
    """Whether the borders inside a span, and at its ends, are drawn beside its text and elsewhere."""
    cell, first, stop, walls = options.cell, options.first, options.stop, axis.walls
    if not len(walls):
        return dict.fromkeys(WALLS, 0.0)
    middles = np.concatenate([[-np.inf], (axis.low + axis.high) / 2, [np.inf]])
    order = np.argsort(walls.at)
    at, start, end = walls.at[order], walls.start[order], walls.end[order]
    cells, own = cell[options.starts], options.group
    across = (axis.side[cells] + axis.side_end[cells])[:, None] / 2
    passing = np.zeros((len(cells), len(at) + 1), np.int16)
    passing[:, 1:] = (start < across) & (across < end)
    np.add.accumulate(passing, axis=1, out=passing)
    passed = passing[:, at.searchsorted(middles)]
    here = passed[:, 1:] > passed[:, :-1]  # for each cell and border
    anywhere = walls.cover(middles[:-1], middles[1:], axis.lane_edges[0], axis.lane_edges[-1])
    drawn = np.concatenate([np.zeros((len(cells), 1)), np.cumsum(here, axis=1)], axis=1)
    elsewhere = np.concatenate([[0], anywhere.cumsum()])
    inner = max(len(axis.low) - 1, 1)
    beside = (
        drawn[own, stop] - drawn[own, first + 1],
        here[own, first],
        here[own, stop],
        here[:, 1:-1].sum(axis=1)[own] / inner,
    )
    inside = (elsewhere[stop] - elsewhere[first + 1]) / np.maximum(stop - first - 1, 1)
    return dict(
        zip(WALLS, (*beside, inside, anywhere[first], anywhere[stop], anywhere[1:-1].sum() / inner), strict=True)
    )


def _floors(axis: Axis, options: Options, em: float) -> Features:
    """How well the line that follows a cell, such as the rule under a heading, fits each span."""
    floors, cell = axis.floors, options.cell
    if not len(floors):
        return dict.fromkeys(("floor_fit", "floor_share", "floor_misses"), -1.0)
    cells, own = cell[options.starts], options.group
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
    share, certainty = odds / np.add.reduceat(odds, options.starts)[options.group], np.ones(len(axis.first))
    stays = (options.first == axis.first[options.cell]) & (options.stop == axis.stop[options.cell])
    certainty[options.cell[stays]] = share[stays]
    done: set[int] = set()
    order = (share > certainty[options.cell]).nonzero()[0]
    order = order[np.argsort(-share[order], kind="stable")]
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
