"""What the text itself proves about a region's rows. The models see only kinds of text, so they cannot know it."""

import re
from itertools import pairwise

import numpy as np

from pdflake.core.arrays import Array
from pdflake.core.text.numbers import is_cut_number
from pdflake.engine.tables.borderless.columns import Columns
from pdflake.engine.tables.borderless.text import Text
from pdflake.engine.tables.headers import MAX_HEADER_ROWS

CURRENCY = re.compile(r"(?:[A-Z]{0,3}[$€£¥]|[A-Z]{3}(?=['’]))(?: ?['’]?000|m)?")


def cut_numbers(pieces: Text, links: tuple[Array, Array]) -> Array:
    """The links whose digits show them to be one wrapped number, where the lower line holds nothing else."""
    upper, lower = links
    count, figure, line = np.bincount(pieces.line), pieces.trait("digits") > 0.4, pieces.line[lower]
    cut = figure[upper] & figure[lower] & (count[line] < count[pieces.line[upper]])
    for link in np.flatnonzero(cut):
        cut[link] = is_cut_number(pieces.texts[upper[link]], pieces.texts[lower[link]])
    return np.asarray(cut & (np.bincount(line, cut, len(count)) == count)[line])


def currency_lines(pieces: Text, links: tuple[Array, Array]) -> Array:
    """The links that tie a line of currencies, such as "HK$" or "£'000", to the headings that they stand under."""
    upper, lower = links
    line, tied = pieces.line[lower], np.zeros(len(lower), bool)
    for link in np.flatnonzero((line < MAX_HEADER_ROWS) & (pieces.line[upper] == line - 1)):
        tied[link] = bool(CURRENCY.fullmatch(pieces.texts[lower[link]]))
    if not tied.any():
        return tied
    tied &= np.bincount(upper, minlength=len(pieces))[upper] == 1
    count = np.bincount(line, tied, pieces.n_lines)
    return np.asarray(tied & ((count > 1) & (count >= np.bincount(pieces.line) - 1))[line])


def shared_openings(pieces: Text, columns: Columns, links: tuple[Array, Array]) -> Array:
    """The links from top lines that say the same over every column, such as "As at". Those only begin headings."""
    upper, lower = links
    line, count, tied = pieces.line, np.bincount(pieces.line), np.zeros(len(lower), bool)
    for top in range(min(pieces.n_lines - 1, MAX_HEADER_ROWS)):
        own, direct = np.flatnonzero(line == top), (line[upper] == top) & (line[lower] == top + 1)
        same = len({pieces.texts[index] for index in own}) == 1 and len(own) > 1 and columns.of[own[0]] > 0
        if (
            not same
            or direct.sum() != len(own)
            or count[top + 1] > len(own) + 1
            or pieces.trait("amount")[lower[direct]].any()
        ):
            break
        tied |= direct
    return tied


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
