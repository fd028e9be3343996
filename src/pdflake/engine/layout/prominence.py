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
from pdflake.engine.layout.patterns import SALUTATION

# In log odds: the trees count for no more than this, and below the second no signs make a heading.
SUREST = 4.0
HOPELESS = -5.0
# The sum of signs at which a heading is as likely as not, the log odds of each further one, and the most that count.
EVEN = 1.5
WORTH = 1.5
MOST_FOR, MOST_AGAINST = 2.0, 4.0
# The share of a paragraph's odds that comes from all those in its style.
PEERS = 0.5
# Times the size of the body: display type, and type that is plainly larger, a little larger, smaller and small print.
DISPLAY, LARGER, SLIGHTLY, SMALLER, SMALL_PRINT = 1.35, 1.12, 1.04, 0.94, 0.85
# Figures alone are a heading only from this many times the size of the body.
CHAPTER_NUMBER = 1.6
# In characters: a short heading, a long one, and the longest. Display type may run half as long again.
SHORT, LONG, LONGEST = 55, 90, 160
MOST_LINES = 3
# Out of 255: colours that are closer than this look alike.
SHADE = 40
# What each of `features.SCHEMES` says, since lists are numbered in the first few ways too.
NUMBERED = (0.0, 0.2, 0.4, 0.8, 1.3, 1.8, 1.8, 1.3)
# In body font sizes: the white space above that sets a line apart, and too little to do so.
APART, CLOSE = 0.9, 0.35
# And a line this near over larger type is its kicker.
NEAR = 3.0
# What `before_block` and `after_block` say of a neighbour.
FIGURE, NOTHING = 2, 3

Row = dict[str, float]
_READ = (
    *("size", "length", "lines", "letters", "digits", "capitals", "scheme", "source", "leader", "entry", "formula"),
    *("heavier", "uniform", "bold_start", "italic", "tint", "other_family", "bullet", "tabs", "starts_lower"),
    *("ends_stop", "ends_comma", "ends_colon", "ends_word", "before_gap", "before_caption", "before_block"),
    *("after_gap", "after_growth", "after_bullet", "after_lines", "after_block", "after_same_style"),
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
        if _is_ruled_out(row, style == setting.body) or SALUTATION.match(paragraphs[at].text):
            continue
        signs = _of_type(row) + _of_wording(row) + _of_what_precedes(row) + _of_what_follows(row) - EVEN
        odds[at] = min(fitted[at], SUREST) + WORTH * max(-MOST_AGAINST, min(signs, MOST_FOR))
        if style != setting.body:
            styles[style].append(at)
    for peers in styles.values():
        if len(peers) > 1:
            odds[peers] = (1 - PEERS) * odds[peers] + PEERS * odds[peers].clip(-SUREST, SUREST).mean()
    return odds


def _is_ruled_out(row: Row, is_body: bool) -> bool:
    """Too long, an amount, a source, an entry of the contents, or a sentence in the body's own type with no number."""
    room = 1.5 if row["size"] > DISPLAY else 1
    is_long = row["length"] > LONGEST * room or row["lines"] > MOST_LINES * room
    is_sentence = is_body and row["ends_stop"] and not row["scheme"] and not row["capitals"]
    is_amount = row["letters"] <= row["digits"] and row["size"] < CHAPTER_NUMBER
    return bool(is_long or is_amount or is_sentence or row["source"] or row["leader"] or row["entry"])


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
    signs -= row["starts_lower"] * (2.0 + 2.0 * row["ends_stop"]) + 1.5 * row["ends_comma"]
    signs -= row["ends_stop"] * (0.7 if is_short else 1.5) + 0.4 * (row["ends_colon"] and row["heavier"] <= 0)
    signs -= row["bullet"] * (0.5 if is_short and not row["after_bullet"] else 4.0)
    return signs - 2.5 * (row["tabs"] > 1 + bool(row["scheme"]) and row["lines"] == 1)


def _of_what_precedes(row: Row) -> float:
    """A heading is nearer to what it heads than to what came before."""
    above = np.inf if row["before_gap"] == -1 else row["before_gap"]
    signs = 0.5 * (above > max(APART, 1.2 * row["after_gap"])) - (above < CLOSE) * (0.6 + 1.5 * row["before_caption"])
    if row["before_block"] == FIGURE and row["size"] < SLIGHTLY and (row["ends_stop"] or row["italic"]):
        signs -= 3.0  # a picture's legend or credit
    if row["after_lines"] > 1 and row["after_growth"] < LARGER:
        signs += 0.5 * (row["length"] < SHORT and above > APART and row["ends_word"])
    return signs


def _of_what_follows(row: Row) -> float:
    """What a heading heads is text in type that is no larger."""
    growth = row["after_growth"]
    if row["after_block"] == NOTHING:
        return -1.0
    if row["scheme"] or (row["after_lines"] > 1 and growth < LARGER):
        return 0.0
    if row["after_same_style"]:
        return -1.0 * (row["size"] < DISPLAY)
    return -1.2 * (row["after_gap"] < NEAR) * ((growth > LARGER) + (growth > DISPLAY))
