"""Code listings, with their line breaks and indents. They are taken out before anything reads them as columns."""

import math
import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from pdflake.core.types import Block, Box, Drawing, Rule, Word
from pdflake.engine.layout.features import Columns, columns
from pdflake.engine.layout.listings.code_numbers import listing_numbers
from pdflake.engine.models.trees import probability

MODEL = "text_code"
# In font sizes: a row of a listing has no other type nearer than this, as a sentence that quotes a name has.
CLEAR = 1.0
# In font sizes, from top to top: a listing goes on over one empty line.
WIDEST_PITCH = 3.1
# In characters: the widest gap in a row of a listing. What lies beyond is another column.
WIDEST_GAP = 40
# Rows of fewer words than this are cells if this share of them has other type on the same baseline.
FEWEST_WORDS, ALONGSIDE = 3, 0.8
# A column of lone names needs only this share.
BESIDE_NAMES = 0.3
# In font sizes: a row or two this close under a line of prose, and not indented by this much, go on with its sentence.
LEADING, INDENT = 0.35, 1.0
LIKELY = 0.5

SIGNS = ("=", ";", "{}", "()", "[]", "_", "<>", "#", "/", "\"'", "$", ":", ",", ".", "-", "|+", "*&", "%")
NAMES: tuple[str, ...] = ("rows", "indented", "indents", "aligned", "numbers", "plain", "capitalised")
NAMES += ("upper", "ragged", "row_words", "ends_sign", "starts_lower", "typed_rules", "other_type")
NAMES += tuple(f"sign {sign}" for sign in SIGNS)

_NUMBER = re.compile(r"[-+($€]*\d[\d.,/:-]*[)%]?")
# One row shows that it is code by its signs, or as a command. A lone name or address is part of the text around it.
_SYNTAX = re.compile(r"[=;(){}]| -|[\[\]_<>#/$|].* | .*[\[\]_<>#/$|]")
_TYPED_RULE = re.compile(r"[-=+|_ ]{8,}")


class Listing(NamedTuple):
    rows: list[list[Word]]
    box: Box
    text: str

    @property
    def words(self) -> list[Word]:
        return [word for row in self.rows for word in row]


class Code(NamedTuple):
    blocks: list[Block]
    words: list[Word]
    numbers: list[list[Word]]  # each column of line numbers


def take_code(drawing: Drawing, advances: dict[str, float]) -> Code:
    """Take code and its line numbers out of the drawing. `advances` has a character's width in each monospaced font."""
    numbers = listing_numbers(drawing, advances)
    code = _take_numbered(drawing, numbers, advances) if numbers else []
    listings, features = describe_listings(drawing, advances)
    if listings:
        code += [each for each, chance in zip(listings, probability(MODEL, features), strict=True) if chance > LIKELY]
    _take(drawing, words := [word for listing in code for word in listing.words])
    blocks = [Block("code", text, box, rows[0][0].font, round(rows[0][0].size, 1)) for rows, box, text in code]
    return Code(blocks, words, numbers)


def _take(drawing: Drawing, words: list[Word]) -> None:
    if taken := set(map(id, words)):
        drawing.words = [word for word in drawing.words if id(word) not in taken]


def _take_numbered(drawing: Drawing, columns: list[list[Word]], advances: dict[str, float]) -> list[Listing]:
    """Lines that are numbered are code, however short, and whatever the type of their comments."""
    numbers = [number for column in columns for number in column]
    _take(drawing, numbers)
    rows = []
    for level in _levels(drawing.words):
        top, bottom = min(word.box.y0 for word in level), level[0].box.y1
        starts = [number.box.x1 for number in numbers if top < (number.box.y0 + number.box.y1) / 2 < bottom]
        for start in starts:
            after = [
                word for word in level if start <= word.box.x0 < min([math.inf, *(x for x in starts if x > start)])
            ]
            if after and after[0].font in advances:
                rows.append(_runs(after, advances)[0])
    listings = [_listing(stack, advances) for stack in _stacked(rows)]
    _take(drawing, [word for listing in listings for word in listing.words])
    return listings


def describe_listings(drawing: Drawing, advances: dict[str, float]) -> tuple[list[Listing], Columns]:
    """Each run of rows that are all in monospaced type, and its features."""
    if not advances:
        return [], {}
    listings = [_listing(rows, advances) for rows in _stacked(_rows(drawing.words, advances))]
    others = [word for word in drawing.words if word.font not in advances]
    listings = [listing for listing in listings if _has_substance(listing)]
    listings = [each for each in listings if not (_is_cells(each, others, drawing.rules) or _is_quoted(each, others))]
    other_type = len(others) / max(len(drawing.words), 1)
    return listings, columns(NAMES, [_describe(listing, other_type) for listing in listings])


def _rows(words: list[Word], advances: dict[str, float]) -> list[list[Word]]:
    """Runs of monospaced words on one baseline that are not part of a sentence in other type."""
    runs = [run for level in _levels(words) for run in _runs(level, advances)]
    return [run for run in runs if all(word.font in advances for word in run)]


def _levels(words: list[Word]) -> list[list[Word]]:
    levels: list[list[Word]] = []
    for word in sorted((word for word in words if not word.angle), key=lambda word: word.box.y1):
        if not levels or word.box.y1 - levels[-1][0].box.y1 > word.size / 3:
            levels.append([])
        levels[-1].append(word)
    return [sorted(level, key=lambda word: word.box) for level in levels]


def _runs(level: list[Word], advances: dict[str, float]) -> list[list[Word]]:
    runs: list[list[Word]] = [[level[0]]]
    for before, word in pairwise(level):
        typed = before.font in advances and word.font in advances
        if word.box.x0 - before.box.x1 > word.size * (WIDEST_GAP * advances[word.font] if typed else CLEAR):
            runs.append([])
        runs[-1].append(word)
    return runs


def _stacked(rows: list[list[Word]]) -> list[list[list[Word]]]:
    done: list[list[list[Word]]] = []
    going: list[list[list[Word]]] = []
    for row in rows:
        (x0, y0, _, _), x1, size = row[0].box, row[-1].box.x1, row[0].size
        going = [stack for stack in going if y0 - stack[-1][0].box.y0 < WIDEST_PITCH * size]
        for stack in going:
            last = stack[-1]
            if x0 < last[-1].box.x1 + 5 * size and x1 > last[0].box.x0 - 5 * size and y0 > last[0].box.y0 + size / 2:
                stack.append(row)
                break
        else:
            done.append([row])
            going.append(done[-1])
    return done


def _listing(rows: list[list[Word]], advances: dict[str, float]) -> Listing:
    """The rows with their spaces and empty lines typed out."""
    box, first = Box.around([word.box for row in rows for word in row]), rows[0][0]
    advance, tops = advances[first.font] * first.size, [row[0].box.y0 for row in rows]
    pitch = min((b - a for a, b in pairwise(tops)), default=first.size)
    lines = []
    for row, above in zip(rows, tops[:1] + tops, strict=False):
        line = ""
        for word in row:
            line += " " * max(round((word.box.x0 - box.x0) / advance) - len(line), bool(line)) + word.text
        lines += [""] * (row[0].box.y0 - above > 1.6 * pitch) + [line]
    return Listing(rows, box, "\n".join(lines))


def _has_substance(listing: Listing) -> bool:
    is_command = listing.text[0].islower() and len(listing.words) > len(listing.rows)
    return is_command or bool(_SYNTAX.search(listing.text)) or (len(listing.rows) > 1 and len(listing.words) > 2)


def _is_cells(listing: Listing, others: list[Word], rules: list[Rule]) -> bool:
    """Whether rules run through the rows or part them from text beside them, or they are mere names beside other text.

    In each case they are a table's.
    """
    x0, y0, x1, y1 = listing.box
    walls = [at for level, at, start, end in rules if not level and start < y0 and end > y1]
    for left, top, right, bottom in (word.box for word in others) if len(set(map(round, walls))) > 2 else ():
        if top < y1 and bottom > y0 and any(right < at < x0 or x1 < at < left for at in walls):
            return True
    for level, at, start, end in rules:
        if (y0 + 2 < at < y1 - 2 and start < x0 + 2 < end) if level else (x0 < at < x1 and start < y1 and end > y0):
            return True
    if len(listing.words) >= FEWEST_WORDS * len(listing.rows):
        return False
    beside = {round(other.box.y1) + shift for other in others if y0 < other.box.y1 < y1 + 2 for shift in (-1, 0, 1)}
    is_names = len(listing.words) == len(listing.rows) > 2 and " " not in listing.text
    share = sum(round(row[0].box.y1) in beside for row in listing.rows) / len(listing.rows)
    return share >= (BESIDE_NAMES if is_names else ALONGSIDE)


def _is_quoted(listing: Listing, others: list[Word]) -> bool:
    """Whether the rows only go on with a paragraph, as a long address or a run of names does."""
    if len(listing.rows) > 2:
        return False
    (x0, y0, x1, _), size = listing.box, listing.rows[0][0].size
    over = [word for word in others if abs(y0 - word.box.y1) < LEADING * size and word.box.x0 < x1]
    is_flush = any(x0 - INDENT * size < word.box.x0 for word in over)
    return is_flush and not any(word.box.x0 < x0 - INDENT * size < word.box.x1 + size for word in over)


def _describe(listing: Listing, other_type: float) -> tuple[float, ...]:
    lines, texts = [line for line in listing.text.split("\n") if line], listing.text.split()
    count, chars, longest = len(lines), Counter("".join(texts)), max(map(len, lines))
    indents = [len(line) - len(line.lstrip()) for line in lines]
    of_lines = [
        sum(map(bool, indents)),
        len(set(indents)),
        sum("  " in line.strip() for line in lines),
    ]
    of_words = [
        sum(bool(_NUMBER.fullmatch(text)) for text in texts),
        sum(text.rstrip(".,").isalpha() for text in texts),
        sum(text.istitle() for text in texts),
        sum(text.isupper() for text in texts),
    ]
    endings = [
        sum(1 - len(line) / longest for line in lines),
        len(texts),
        sum(line[-1] in ";{}(),:>]" for line in lines),
        sum(line.lstrip()[0].islower() for line in lines),
        sum(bool(_TYPED_RULE.fullmatch(line)) for line in lines),
    ]
    return (
        count,
        *(number / count for number in of_lines),
        *(number / len(texts) for number in of_words),
        *(number / count for number in endings),
        other_type,
        *(sum(chars[char] for char in signs) / len(texts) for signs in SIGNS),
    )
