"""Whether a paragraph is a heading: the trees' odds, held against the conventions of type and against its style's.

Trees are too sure of themselves on a kind of page that they were never shown. A plain sum of the signs of a heading is
less sharp, but it fails in other places, and gently.
"""

from collections import defaultdict

import numpy as np

from pdflake.core.arrays import Array
from pdflake.engine.layout.features import Columns, Setting
from pdflake.engine.layout.lines import Style
from pdflake.engine.layout.paragraphs import Paragraph

# In log odds: the trees count for no more than this, and below the second no signs make a heading.
SUREST = 4.0
HOPELESS = -5.0
# The sum of signs at which a heading is as likely as not, the log odds of each further one, and the most that count.
EVEN, WORTH = 1.25, 0.8
MOST_FOR = 2.0
# The share of a paragraph's odds that comes from all those in its style.
PEERS = 0.5
# Times the size of the body: display type, and type that is plainly larger, a little larger, smaller and small print.
DISPLAY, LARGER, SLIGHTLY, SMALLER, SMALL_PRINT = 1.35, 1.12, 1.04, 0.94, 0.85
# In characters: a short heading and a long one.
SHORT, LONG = 55, 90
MOST_LINES = 3  # but for display type
# Out of 255: colours that are closer than this look alike.
SHADE = 40
# What each of `features.SCHEMES` says, since lists are numbered in the first few ways too.
NUMBERED = (0.0, 0.2, 0.4, 0.8, 1.3, 1.8, 1.8, 1.3)

Row = dict[str, float]
_READ = (
    *("size", "length", "lines", "capitals", "scheme", "formula", "heavier", "uniform", "bold_start", "italic", "tint"),
    *("other_family", "bullet", "tabs", "starts_lower", "ends_stop", "ends_comma", "ends_colon"),
    *("source", "salutation", "after_growth", "after_bullet"),
)


def heading_odds(fitted: Array, paragraphs: list[Paragraph], features: Columns, setting: Setting) -> Array:
    """The log odds of a heading for each paragraph, given those that the trees have `fitted`."""
    odds = np.full(len(paragraphs), -np.inf)
    hopeful = np.flatnonzero(fitted > HOPELESS)
    if not len(hopeful):
        return odds
    styles: dict[Style, list[int]] = defaultdict(list)
    table = np.array([features[name] for name in _READ])[:, hopeful].T.tolist()
    for at, values in zip(hopeful.tolist(), table, strict=True):
        row, style = dict(zip(_READ, values, strict=True)), paragraphs[at].style
        signs = _of_type(row) + _of_wording(row) - EVEN
        odds[at] = min(fitted[at], SUREST) + WORTH * min(signs, MOST_FOR)
        if style != setting.body:
            styles[style].append(at)
    for peers in styles.values():
        if len(peers) > 1:
            odds[peers] = (1 - PEERS) * odds[peers] + PEERS * odds[peers].clip(-SUREST, SUREST).mean()
    return odds


def _of_type(row: Row) -> float:
    size = row["size"]
    signs = 3.0 if size > DISPLAY else 2.0 if size > LARGER else 0.7 * (size > SLIGHTLY)
    if not (row["heavier"] > 0 and row["after_growth"] <= 1):  # small print has its own headings
        signs -= 0.6 * (size < SMALLER) + 2.0 * (size < SMALL_PRINT)
    if row["uniform"] or row["scheme"] or not row["bold_start"]:
        signs += max(0, min(row["heavier"], 2)) + 0.7 * row["italic"]
        signs += 1.5 * (row["tint"] > SHADE) + 0.6 * row["other_family"]
    return signs + row["capitals"]


def _of_wording(row: Row) -> float:
    is_short = row["length"] < SHORT
    signs = NUMBERED[int(row["scheme"])] - 0.6 * (row["length"] > LONG) - 3.0 * row["formula"]
    signs -= 12.0 * (row["source"] or row["salutation"] or (row["lines"] > MOST_LINES and row["size"] < DISPLAY))
    signs -= row["starts_lower"] * (2.0 + 2.0 * row["ends_stop"]) + 1.5 * row["ends_comma"]
    signs -= row["ends_stop"] * (0.7 if is_short else 1.5) + 0.4 * (row["ends_colon"] and row["heavier"] <= 0)
    signs -= row["bullet"] * (0.5 if is_short and not row["after_bullet"] else 4.0)
    return signs - 2.5 * (row["tabs"] > 1 + bool(row["scheme"]) and row["lines"] == 1)
