"""The numbers that are printed beside the lines of a listing."""

from pdflake.core.types import Drawing, Word
from pdflake.engine.layout.listings.line_numbers import is_ruled, progressions, whole_numbers

# This many numbered lines prove a listing, if this share of the lines that are not empty begin in monospaced type.
FEWEST, TYPED = 3, 0.8
# In font sizes of the code: how far over its line a number ends if it is a footnote's mark, and the deepest indent.
RAISED, DEEPEST = 0.3, 20
# Times the size of the code: a number in the code's own type is smaller than this, or it is part of the listing.
SMALL = 0.9


def listing_numbers(drawing: Drawing, advances: dict[str, float]) -> list[list[Word]]:
    """Each column of numbers that counts lines of monospaced type, and is set in another type than they are."""
    columns: list[list[Word]] = []
    seen: set[int] = set()
    found = progressions(whole_numbers(drawing), {1: FEWEST}) if advances else ()
    for column in sorted((column for _, column in found), key=len, reverse=True):
        if seen.isdisjoint(map(id, column)) and _counts_code(column, drawing, advances):
            columns.append(column)
            seen.update(map(id, column))
    return columns


def _counts_code(column: list[Word], drawing: Drawing, advances: dict[str, float]) -> bool:
    pairs = [(number, word) for number in column if (word := _next_word(number, drawing.words))]
    typed = [
        word
        for number, word in pairs
        if word.font in advances
        and word.box.y1 - number.box.y1 < RAISED * word.size
        and (number.font not in advances or number.size < SMALL * word.size)
        and not word.text.startswith(("http", "www."))  # footnotes that give addresses
    ]
    return len(typed) >= max(FEWEST, TYPED * len(pairs)) and not is_ruled(column, drawing.rules)


def _next_word(number: Word, words: list[Word]) -> Word | None:
    _, top, right, bottom = number.box
    middle = (top + bottom) / 2
    level = [word for word in words if word.box[1] < middle < word.box[3] and word.box[0] >= right]
    word = min(level, key=lambda word: word.box.x0, default=None)
    return word if word and word.box.x0 - right < DEEPEST * word.size else None
