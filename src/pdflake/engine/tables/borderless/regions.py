"""Where a page's tables may be: a network says which phrases are in one, and which neighbours are in the same one."""

from dataclasses import dataclass

import numpy as np

from pdflake.core.arrays import Array
from pdflake.core.text.numbers import is_cut_number
from pdflake.core.types import Box
from pdflake.engine.models.network import run_network
from pdflake.engine.tables.borderless.phrase_graph import Graph
from pdflake.engine.tables.borderless.text import Text

# Each pair is the least probability of a phrase being in a table, and of two being in the same one. Where the network
# is unsure, the other cuts give larger, smaller, parted and joined regions.
Cuts = tuple[tuple[float, float], ...]
LIKELIEST: Cuts = ((0.5, 0.5),)
LOOSER: Cuts = ((0.1, 0.3),)
OTHER_CUTS: Cuts = ((0.9, 0.7), (0.5, 0.97), (0.4, 0.03), (0.02, 0.1))
# A table has at least this many phrases.
FEWEST_PHRASES = 3
# In font sizes: phrases further apart than this, one above the other, are never tied directly.
LONGEST_TIE = 12.0


@dataclass(slots=True)
class TableMap:
    """The network's view of a page."""

    phrases: Text
    neighbours: Array
    inside: Array  # for each phrase, the probability that it is in a table
    together: Array  # for each side and phrase, the probability that its neighbour there is in the same one

    def regions(self, cuts: Cuts, taken: list[Box]) -> list[Box]:
        """Boxes of the groups that hold together outside those `taken`, each once, the likeliest first."""
        free = np.concatenate([self.inside, [0]])
        for box in taken:
            free[self.phrases.within(box)] = 0
        return list(dict.fromkeys(box for least, tie in cuts for box in _merged(self._groups(free > least, tie))))

    def _groups(self, member: Array, together: float) -> list[Box]:
        phrases, count = self.phrases, len(self.phrases)
        if np.count_nonzero(member) < FEWEST_PHRASES:
            return []
        side, a = np.nonzero((self.together > together) & member[self.neighbours] & member[:-1])
        b = self.neighbours[side, a]
        near = np.abs(phrases.y[a] - phrases.y[b]) < LONGEST_TIE * phrases.size[a]
        label = components(count, a[near], b[near])
        boxes = []
        for group in np.flatnonzero(np.bincount(label) >= FEWEST_PHRASES):
            own = label == group
            top, bottom = phrases.y[own] - phrases.size[own] / 2, phrases.y[own] + phrases.size[own] / 2
            boxes.append(Box(*map(float, (phrases.x0[own].min(), top.min(), phrases.x1[own].max(), bottom.max()))))
        return boxes


def map_tables(graph: Graph) -> TableMap:
    odds = run_network("table_regions", graph.features, graph.neighbours, graph.groups)
    # The end of a wrapped number is in the table that its start is in.
    texts, above = graph.phrases.texts, graph.neighbours[2]
    for end in np.flatnonzero((odds[:, 0] < 0.5) & (np.append(odds[:, 0], 0)[above] > 0.5)):
        if is_cut_number(texts[above[end]], texts[end]):
            odds[end, 0], odds[end, 3] = odds[above[end], 0], 1
    return TableMap(graph.phrases, graph.neighbours, odds[:, 0], odds[:, 1:].T)


def components(count: int, a: Array, b: Array) -> Array:
    """For each node, the lowest node that the edges from `a` to `b` connect it with."""
    label = np.arange(count)
    while (apart := a != b).any():
        a, b = a[apart], b[apart]
        np.minimum.at(label, np.maximum(a, b), np.minimum(a, b))
        for _ in range(count.bit_length()):
            label = label[label]
        a, b = label[a], label[b]
    return label


def _merged(boxes: list[Box]) -> list[Box]:
    """Boxes that lie mostly over one another are one region."""
    merged: list[Box] = []
    for box in sorted(boxes, key=lambda box: -box.area):
        host = next((i for i, other in enumerate(merged) if other.overlap(box) > box.area / 2), None)
        if host is None:
            merged.append(box)
        else:
            merged[host] = Box.around([merged[host], box])
    return merged
