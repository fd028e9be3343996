"""What the text itself proves about a region's rows. The models see only kinds of text, so they cannot know it."""

from itertools import pairwise

import numpy as np

from pdflake.scoring.store import Array
from pdflake.tables.borderless.columns import Columns
from pdflake.tables.borderless.text import Text
from pdflake.tables.headers import MAX_HEADER_ROWS
from pdflake.tables.page_breaks import is_cut_number


def cut_numbers(pieces: Text, links: tuple[Array, Array]) -> Array:
    """The links whose digits show them to be one wrapped number, where the lower line holds nothing else."""
    upper, lower = links
    count, figure, line = np.bincount(pieces.line), pieces.trait("digits") > 0.4, pieces.line[lower]
    cut = figure[upper] & figure[lower] & (count[line] < count[pieces.line[upper]])
    for link in np.flatnonzero(cut):
        cut[link] = is_cut_number(pieces.texts[upper[link]], pieces.texts[lower[link]])
    return np.asarray(cut & (np.bincount(line, cut, len(count)) == count)[line])


def parents_of_repeats(pieces: Text, columns: Columns) -> Array:
    """The lines with one heading for each repeat of a group of headings under them. Those are rows of their own."""
    lines: list[list[str]] = [[] for _ in range(MAX_HEADER_ROWS)]
    for index in np.flatnonzero((pieces.line < MAX_HEADER_ROWS) & (columns.of > 0)):
        lines[pieces.line[index]].append(pieces.texts[index])
    found = []
    for line, (above, below) in enumerate(pairwise(lines)):
        group = below[: len(below) // len(above)] if len(above) > 1 else []
        if len(set(group)) > 1 and group * len(above) == below:
            found.append(line)
    return np.array(found, np.intp)
