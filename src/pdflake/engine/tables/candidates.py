"""The candidate grids of one page: gathering them, scoring them, and choosing the best set that shares no word."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from operator import itemgetter

import numpy as np

from pdflake.core.arrays import Array
from pdflake.core.types import Box
from pdflake.engine.models.trees import probability
from pdflake.engine.tables.borderless.graphics import Graphics
from pdflake.engine.tables.borderless.implied import Implied
from pdflake.engine.tables.borderless.phrase_graph import graph_of
from pdflake.engine.tables.borderless.reading import Reading
from pdflake.engine.tables.borderless.regions import TableMap, map_tables
from pdflake.engine.tables.borderless.text import Text
from pdflake.engine.tables.features import grid_features
from pdflake.engine.tables.grid import Grid, plainly_wrapped
from pdflake.engine.tables.page_words import PageWords

# A candidate with a lower expected F1 than this is not a table.
LEAST_SCORE = 0.4
# How much the chance of being exactly right counts beside the expected F1.
EXACT_WEIGHT = 0.3
# In words: what a table is worth by itself, so that two good tables beat one that also takes their titles.
OWN_WORTH = 4
# What the file's own tags declare wins unless it scores this much worse. No page that is fitted on has tags.
TAGS_WEIGHT = 0.4
# A grid that is as it is drawn gains this, since the scorer is too ready to part real pages' wrapped and blank cells.
DRAWN_WEIGHT = 0.23
# In font sizes: how far around a region its rules are looked for.
RULE_REACH = 2.0
# A region with more words than this is more than one page of any table, and is read only by its rules.
MOST_WORDS = 12_000
# The search for the best set stops branching after this many steps.
MOST_STEPS = 5000
LEFT_OUT = ("left_out_left", "left_out_right", "left_out_above", "left_out_below")

# For some candidates, the most that any of them are worth together, and which those are.
Solved = dict[frozenset[int], tuple[float, list[int]]]


@dataclass(eq=False)
class ScoredGrid:
    grid: Grid
    sources: set[str]  # the proposers that gave this very grid
    members: frozenset[int]  # its words, as places in the page's text
    implied: Implied
    evidence: dict[str, float]
    tabular: float  # how many of its words are level with a table; prose above or below one adds little
    score: float = -1.0  # the F1 to expect against the true table, once it has been scored
    exact: float = 0.0  # the probability that it is that table exactly, before calibration

    @property
    def is_agreed(self) -> bool:
        """Whether proposers that do not depend on one another gave it."""
        return len(self.sources - {"variation", "layout model"}) > 1

    @property
    def merit(self) -> float:
        """A grid is as it is drawn if rules close it, with no wide gaps, stacks of figures or phrase left out."""
        seen = self.evidence
        is_as_drawn = seen.get("closed") == 1 and seen["n_gapped"] < 2 and seen["most_stacked"] < 3
        is_as_drawn = is_as_drawn and seen["left_out"] < 0.5
        declared = TAGS_WEIGHT * ("tags" in self.sources) + DRAWN_WEIGHT * is_as_drawn
        return self.score + EXACT_WEIGHT * self.exact + declared

    @property
    def worth(self) -> float:
        return (self.merit - LEAST_SCORE) * (self.tabular + OWN_WORTH) if self.score > LEAST_SCORE else 0.0


@dataclass
class CandidatePool:
    """The words that no plainly ruled table took, and every grid that has been proposed for them."""

    page: PageWords
    text: Text
    phrases: Text
    graphics: Graphics
    taken: list[Box]  # the plainly ruled tables
    ruled: list[tuple[Grid, float]]  # the other grids that rules or fills enclose, and how likely each is to be exact
    candidates: list[ScoredGrid] = field(default_factory=list)
    _readings: dict[frozenset[int], Reading] = field(default_factory=dict)
    _proposed: set[tuple[frozenset[int], str]] = field(default_factory=set)

    @cached_property
    def map(self) -> TableMap:
        return map_tables(graph_of(self.phrases, self.graphics, self.page.width, self.page.height))

    def reading_of(self, box: Box) -> tuple[Reading, frozenset[int]] | None:
        """The models' reading of the words in a box."""
        inside = self.text.within(box)
        if not 0 < len(inside) <= MOST_WORDS:
            return None
        members = frozenset(inside.tolist())
        if members not in self._readings:
            words = self.text.pick(inside)
            self._readings[members] = Reading(words, self.graphics.near(words.box, RULE_REACH * words.em))
        return self._readings[members], members

    def propose(self, grid: Grid, source: str, box: Box) -> None:
        """Add a grid of the words in `box`. One that is already there gains a source, and is kept as drawn."""
        if len(grid.slots) < 2 or not (found := self.reading_of(box)):
            return
        reading, members = found
        sources = {source}
        for other in self.candidates:
            if other.members == members and other.grid.neighbours == grid.neighbours:
                other.sources.add(source)
                if source != "rules":
                    return
                sources = other.sources
                self.candidates.remove(other)
                break
        implied, (region, tabular) = Implied.by(grid, reading), _region_evidence(self.map, box)
        evidence = grid_features(grid, self.page) | region | _grid_evidence(grid, implied) | self._drawn_evidence(grid)
        self.candidates.append(ScoredGrid(grid, sources, members, implied, evidence, len(members) * tabular))

    def propose_reading(self, reading: Reading, source: str, method: str = "alignment") -> None:
        """Only rules make a table of one row or one column."""
        if reading.grid.n_rows > 1 < reading.grid.n_cols:
            self.propose(replace(reading.grid, method=method), source, reading.words.box)

    def propose_region(self, box: Box, source: str, method: str = "alignment") -> None:
        if any(4 * box.overlap(table) > box.area for table in self.taken):
            return
        if (found := self.reading_of(box)) and len(found[1]) > 1 and (found[1], source) not in self._proposed:
            self._proposed.add((found[1], source))
            reading = found[0]
            # Rows of sections may cut the one gutter into several, of which none is likely by itself.
            if len(odds := reading.bordered) > 1 and odds.max() <= 0.5:
                reading = reading.otherwise("bordered", 1.0 * (odds == odds.max()))
            self.propose_reading(reading, source, method)

    def choose(self) -> list[ScoredGrid]:
        if fresh := [candidate for candidate in self.candidates if candidate.score < 0]:
            features = {name: [candidate.evidence[name] for candidate in fresh] for name in fresh[0].evidence}
            scores, exacts = probability("table_score", features), probability("table_exact", features)
            for candidate, score, exact in zip(fresh, scores.tolist(), exacts.tolist(), strict=True):
                candidate.score, candidate.exact = score, exact
            self._keep_wrapped_cells()
        return best_set([candidate for candidate in self.candidates if candidate.worth])

    def _keep_wrapped_cells(self) -> None:
        """A grid that parts a drawn cell whose lines can only be one text gives its score to the drawn grid."""
        for other in (candidate for candidate in self.candidates if candidate.evidence["parts_wrapped"] > 0):
            for drawn in (
                c for c in self.candidates if c.grid.closed == 1 and c.members == other.members and c is not other
            ):
                drawn.score, drawn.exact = max(drawn.score, other.score), max(drawn.exact, other.exact)
                other.score = other.exact = 0.0

    def _drawn_evidence(self, grid: Grid) -> dict[str, float]:
        """How the grid compares with the closed one that rules draw most over it, which may be itself."""
        over = [(grid.box.overlap(drawn.box), exact, drawn) for drawn, exact in self.ruled if drawn.closed == 1]
        shared, exact, drawn = max(over, key=itemgetter(0), default=(0, 0, grid))
        if 2 * shared <= grid.box.area:
            return dict.fromkeys(("drawn_exact", "as_drawn", "drawn_wrapped", "parts_wrapped"), -1.0)
        owner, wrapped = {id(word): id(slot) for slot in grid.slots for word in slot.words}, plainly_wrapped(drawn)
        parted = sum(len({owner.get(id(word)) for word in slot.words}) > 1 for slot in wrapped)
        return {
            "drawn_exact": exact,
            "as_drawn": grid.agreement(drawn),
            "drawn_wrapped": len(wrapped),
            "parts_wrapped": parted,
        }

    def rivals(self, chosen: ScoredGrid) -> list[ScoredGrid]:
        """The other candidates for some of its words, the best first."""
        others = [c for c in self.candidates if c is not chosen and not c.members.isdisjoint(chosen.members)]
        return sorted(others, key=lambda candidate: -candidate.merit)


def best_set(candidates: list[ScoredGrid]) -> list[ScoredGrid]:
    """The candidates, no two with a word in common, that are worth the most together."""
    ranked = sorted(candidates, key=lambda candidate: -candidate.worth)
    clashes = [{j for j, b in enumerate(ranked) if not a.members.isdisjoint(b.members)} for a in ranked]
    worths = [candidate.worth for candidate in ranked]
    known: Solved = {frozenset(): (0.0, [])}
    chosen: list[int] = []
    left = set(range(len(ranked)))
    while left:
        group = clashes[min(left)]
        while (grown := set().union(*(clashes[index] for index in group))) != group:
            group = grown
        chosen += _best(frozenset(group), clashes, worths, known)[1]
        left -= group
    return [ranked[index] for index in chosen]


def _best(free: frozenset[int], clashes: list[set[int]], worths: list[float], known: Solved) -> tuple[float, list[int]]:
    if free not in known:
        # Some candidate that clashes with the first is in the best set, or else the first could be added.
        options = sorted(clashes[min(free)] & free)[: None if len(known) < MOST_STEPS else 1]
        rests = [(index, *_best(free - clashes[index], clashes, worths, known)) for index in options]
        known[free] = max((worths[index] + worth, [index, *rest]) for index, worth, rest in rests)
    return known[free]


def _region_evidence(table_map: TableMap, box: Box) -> tuple[dict[str, float], float]:
    """How well a box agrees with the network: what it takes in, what it leaves out, and where it might part.

    Also the share of its words that the network expects between the first and the last line of a table.
    """
    phrases, inside, together, other = table_map.phrases, table_map.inside, table_map.together, table_map.neighbours
    own, at = np.zeros(len(phrases) + 1, bool), phrases.within(box)
    own[at] = True
    kept, together = own[other[:, at]], together[:, at]
    pull, odds = together * np.concatenate([inside, [0]])[other[:, at]] * ~kept, inside[at].tolist() or [0.0]
    features = {
        "inside_mean": sum(odds) / len(odds),
        "inside_least": min(odds),
        "inside_missing": len(odds) - sum(odds),
        "inside_first": odds[0],
        "inside_last": odds[-1],
        "left_out": float(pull.sum()),
        **dict(zip(LEFT_OUT, pull.max(axis=1, initial=0).tolist(), strict=True)),
    }
    line, strip = phrases.line[at], np.rint(phrases.x1[at] / phrases.em / 4).astype(np.intp)
    for name, side, lane in (("weakest_across", 1, strip - strip.min(initial=0)), ("weakest_down", 3, line)):
        counts, sums = np.bincount(lane, kept[side]), np.bincount(lane, kept[side] * together[side])
        features[name] = float((sums[counts > 0] / counts[counts > 0]).min(initial=1))
    by_line = np.zeros(phrases.n_lines, inside.dtype)
    np.maximum.at(by_line, line, inside[at])
    between = np.minimum(np.maximum.accumulate(by_line), np.maximum.accumulate(by_line[::-1])[::-1])
    sizes = [len(phrases.words[index]) for index in at.tolist()]
    return features, float(between[line] @ sizes) / max(sum(sizes), 1)


def _grid_evidence(grid: Grid, implied: Implied) -> dict[str, float]:
    """How likely the models find each of the grid's decisions."""
    reading = implied.reading
    certainties: dict[str, Array] = implied.certainty | {"spans": np.array([slot.certainty for slot in grid.slots])}
    features = {"as_read": grid.agreement(reading.grid), "header_rows": float(reading.header_rows)}
    for name, certainty in certainties.items():
        surprise = (-np.log(np.maximum(certainty, 1e-4))).tolist() or [0.0]
        features[f"{name}_surprise"], features[f"{name}_worst"] = sum(surprise), max(surprise)
        features[f"{name}_mean"] = features[f"{name}_surprise"] / len(surprise)
    features["surprise"] = sum(features[f"{name}_surprise"] for name in certainties)
    features["spans_as_read"] = float(reading.span_certainty.min())
    return features
