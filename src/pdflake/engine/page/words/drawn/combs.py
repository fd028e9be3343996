"""Comb fields: rows of boxes on a form, in which an answer is typed one character to a box."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from statistics import median

from pdflake.core.text.lines import group_lines
from pdflake.core.types import Box, Drawing, Rule, Word

# In points: the pitch of the boxes, the tallest teeth (those of a few rows, stacked), and the slit between two boxes.
NARROWEST, WIDEST, TALLEST, SLIT = 7.0, 30.0, 90.0, 5.5
# Boxes are even if their widths agree within this share.
EVEN = 0.25
# Rows that touch are a table of marks or figures, unless they are this long and spell something.
LONG_COMB, FEWEST_LETTERS = 10, 5
# In points: rules this near to one another touch.
TOUCH = 1.5
# In font sizes: the space that is left between the words of an answer.
SPACE = 0.3


def join_comb_fields(drawing: Drawing) -> None:
    """Make words of the characters in each comb, and take away its boxes so that they are not read as a table."""
    for xs, top, bottom in _combs(drawing):
        pitch = (xs[-1] - xs[0]) / (len(xs) - 1)
        if len(xs) < 4 and bottom - top < pitch / 2:
            continue  # two low boxes are the bars of a chart
        area = Box(xs[0], min(top, bottom - pitch), xs[-1], bottom)
        words = _typed_in(area, pitch, drawing.words)
        rows = [_places(line, xs[0], pitch) for line in group_lines(words)]
        if not rows or not all(rows):
            continue
        if (len(rows) > 1 or _is_stacked(xs, area, drawing.rules)) and not _spells(rows[0], len(xs) - 1):
            continue
        taken = set(map(id, words))
        drawing.words = [word for word in drawing.words if id(word) not in taken]
        drawing.words += [word for row in rows for word in _answer(row)]
        _erase(drawing, Box.around([area, *(word.box for word in words)]).grown(SLIT / 2 + TOUCH))


def _combs(drawing: Drawing) -> Iterator[tuple[list[float], float, float]]:
    """Each row of evenly spaced teeth: their places, top and bottom."""
    teeth: dict[tuple[int, int], list[float]] = defaultdict(list)
    for level, x, top, bottom in drawing.rules:
        if not level and 2 < bottom - top < TALLEST:
            teeth[round(top), round(bottom)].append(x)
    for fill in drawing.fills:
        x0, top, x1, bottom = fill.box
        if NARROWEST <= x1 - x0 <= WIDEST and NARROWEST <= bottom - top <= WIDEST:
            teeth[round(top), round(bottom)] += x0, x1
    for (top, bottom), xs in teeth.items():
        if len(xs) > 2:
            yield from ((chain, top, bottom) for chain in _chains(_without_slits(sorted(xs))) if len(chain) > 2)


def _without_slits(xs: list[float]) -> list[float]:
    """The facing sides of two boxes are one tooth."""
    teeth = xs[:1]
    for x in xs[1:]:
        if x - teeth[-1] < SLIT:
            teeth[-1] = (teeth[-1] + x) / 2
        else:
            teeth.append(x)
    return teeth


def _chains(xs: list[float]) -> Iterator[list[float]]:
    chain = xs[:1]
    for left, right in pairwise(xs):
        if not NARROWEST <= right - left <= WIDEST:
            yield chain
            chain = [right]
        elif len(chain) > 1 and abs(right - left - (pitch := chain[1] - chain[0])) > EVEN * pitch:
            yield chain
            chain = [left, right]
        else:
            chain.append(right)
    yield chain


def _typed_in(area: Box, pitch: float, words: list[Word]) -> list[Word]:
    """Where only the inner teeth are short, the first and last boxes lie outside them."""
    reach = area._replace(x0=area.x0 - pitch, x1=area.x1 + pitch)
    near = [word for word in words if reach.holds(word.box) and not word.angle]
    return [word for word in near if area.holds(word.box) or _is_alone(word, pitch, area.x0)]


def _is_alone(word: Word, pitch: float, start: float) -> bool:
    """Whether `word` is one letter or digit in the middle of where a box would be."""
    along = ((word.box.x0 + word.box.x1) / 2 - start) / pitch % 1
    return len(word.text) == 1 and word.text.isalnum() and abs(along - 0.5) < EVEN


def _places(line: list[Word], start: float, pitch: float) -> dict[int, Word]:
    """The characters of a line by their box, or nothing if it has other than one to a box."""
    places: dict[int, Word] = {}
    for word in line:
        half = min(word.box.width / len(word.text), word.size / 2) / 2
        first, last = (int((x - start) // pitch) for x in (word.box.x0 + half, word.box.x1 - half))
        if last - first + 1 != len(word.text) or first in places:
            return {}
        places |= {at: replace(word, text=char) for at, char in enumerate(word.text, first)}
    return places if len(places) > 1 else {}


def _is_stacked(xs: list[float], area: Box, rules: list[Rule]) -> bool:
    """Whether most of the inner teeth go on into a row above or below."""
    others = [
        x
        for level, x, top, bottom in rules
        if not level and top < area.y1 + TOUCH and bottom > area.y0 - TOUCH
        and (top < area.y0 - NARROWEST or bottom > area.y1 + NARROWEST)
    ]  # fmt: skip
    return median(any(abs(x - tooth) < TOUCH for x in others) for tooth in xs[1:-1]) > 0


def _spells(row: dict[int, Word], boxes: int) -> bool:
    letters = [word.text for word in row.values() if word.text.isalpha()]
    return boxes >= LONG_COMB and len(set(letters)) >= FEWEST_LETTERS and letters != sorted(letters) and 0 in row


def _answer(row: dict[int, Word]) -> list[Word]:
    """An empty box is a space. Each word reaches nearly to the next, so that the answer stays one phrase."""
    words: list[Word] = []
    for _, group in groupby(enumerate(sorted(row)), lambda pair: pair[1] - pair[0]):
        chars = [row[at] for _, at in group]
        word = replace(chars[0], text="".join(char.text for char in chars), box=Box.around(char.box for char in chars))
        if words and word.box.x0 - words[-1].box.x1 < 2 * WIDEST:
            words[-1].box = words[-1].box._replace(x1=word.box.x0 - SPACE * word.size)
        words.append(word)
    return words


def _erase(drawing: Drawing, area: Box) -> None:
    drawing.rules = [rule for rule in drawing.rules if not area.contains(rule.box)]
    drawing.fills = [fill for fill in drawing.fills if not area.contains(fill.box)]
