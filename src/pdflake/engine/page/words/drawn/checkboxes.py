"""Drawn ticks, crosses and the boxes that hold them, as words among the others."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from pdflake.core.types import Box, Drawing, Rule, Word
from pdflake.engine.pdf.drawing.ticks import CROSS

EMPTY, TICKED, CROSSED = "☐", "☑", "☒"
TYPED = dict.fromkeys("xXхХ×✕✖✗✘", CROSSED) | dict.fromkeys("✓✔√", TICKED)
# In points: the side of a check box, and how well its sides meet.
SMALLEST, LARGEST, MEETS = 5.0, 18.0, 1.6
# In font sizes: a mark belongs to the line whose middle is this near its own.
SAME_LINE = 0.7
# Marks in a form or table stand level with text. If fewer than this share do, they are the points of a plot.
LEVEL_SHARE = 0.7
# The most boxes and marks on a page that are compared with its words.
MOST_MARKS = 500


def add_ticks(drawing: Drawing) -> None:
    """Turn the drawing's marks into words, and take away the lines that drew them.

    Empty boxes are written only where another box is marked, since the answers may be in form fields or in ink.
    """
    typed = [word for word in drawing.words if word.text in TYPED]
    if not 0 < len(drawing.ticks) + len(typed) <= MOST_MARKS:
        return
    drawn = [mark for mark in drawing.ticks if not _is_lettering(mark.box, drawing.curves)]
    squares = list(_squares(drawing.rules))[:MOST_MARKS]
    marked = {square: mark for square in squares for mark in (*typed, *drawn) if square.holds(mark.box)}
    inside = set(map(id, marked.values()))
    others = [word for word in drawing.words if id(word) not in inside and not word.angle]
    boxed = _boxes(squares, marked, drawing)
    loose = _not_plotted([mark for mark in drawn if id(mark) not in inside], others)
    if marks := boxed + loose:
        drawing.words = [word for word in drawing.words if id(word) not in inside]
        drawing.words += [_on_its_line(mark, others) for mark in marks]
        _erase(drawing, [mark.box.grown(MEETS) for mark in marks])


def _boxes(squares: list[Box], marked: dict[Box, Word], drawing: Drawing) -> list[Word]:
    sides = {round(square.width) for square in marked}
    empty = [box for box in squares if round(box.width) in sides and _is_empty(box, marked, drawing)]
    return [Word(TYPED[mark.text], square) for square, mark in marked.items()] + [Word(EMPTY, box) for box in empty]


def _is_lettering(box: Box, curves: list[Box]) -> bool:
    """Whether a shape stands shoulder to shoulder with others, as an x does in a word that is drawn in outlines."""
    near = box.grown(box.width / 3)
    return any(
        near.overlap(curve) and curve.width < 3 * box.width and not curve.grown(0.1).overlap(box) for curve in curves
    )


def _squares(rules: list[Rule]) -> Iterator[Box]:
    """Small squares that share no side with another."""
    short = [rule for rule in rules if SMALLEST <= rule.end - rule.start <= LARGEST]
    uprights = defaultdict(list)
    for rule in short:
        if not rule.level:
            uprights[round(rule.start / LARGEST)].append(rule)
    for _, top, left, right in sorted({rule for rule in short if rule.level}):
        band = round(top / LARGEST)
        posts = [rule for at in (band - 1, band, band + 1) for rule in uprights[at] if abs(rule.start - top) < MEETS]
        sides = [[post for post in posts if abs(post.at - x) < MEETS] for x in (left, right)]
        crowded = any(MEETS < max(left - post.at, post.at - right) < right - left + MEETS for post in posts)
        if all(sides) and not crowded and abs(sides[0][0].end - top - (right - left)) < 2 * MEETS:
            yield Box(left, top, right, sides[0][0].end)


def _is_empty(box: Box, marked: dict[Box, Word], drawing: Drawing) -> bool:
    shapes = [*drawing.curves, *drawing.images, *(fill.box for fill in drawing.fills if fill.color != 0xFFFFFF)]
    contents = [shape for shape in shapes if shape.width < 2 * box.width] + [word.box for word in drawing.words]
    return box not in marked and not any(map(box.holds, contents))


def _not_plotted(marks: list[Word], words: list[Word]) -> list[Word]:
    level = [mark for mark in marks if _neighbour(mark.box, words)]
    counts, total = Counter(mark.text for mark in level), Counter(mark.text for mark in marks)
    return [mark for mark in level if mark.text != CROSS or counts[CROSS] >= LEVEL_SHARE * total[CROSS]]


def _neighbour(box: Box, words: list[Word]) -> Word | None:
    middle = (box.y0 + box.y1) / 2
    beside = [word for word in words if abs((word.box.y0 + word.box.y1) / 2 - middle) < SAME_LINE * word.size]
    return min(beside, key=lambda word: max(word.box.x0 - box.x1, box.x0 - word.box.x1), default=None)


def _on_its_line(mark: Word, words: list[Word]) -> Word:
    """The mark in the type of the nearest word on its line."""
    if word := _neighbour(mark.box, words):
        return Word(mark.text, mark.box._replace(y0=word.box.y0, y1=word.box.y1), word.font, word.size)
    return Word(mark.text, mark.box, size=mark.box.height)


def _erase(drawing: Drawing, boxes: list[Box]) -> None:
    def is_kept(shape: Box) -> bool:
        return max(shape.width, shape.height) > 2 * LARGEST or not any(box.contains(shape) for box in boxes)

    drawing.rules = [rule for rule in drawing.rules if is_kept(rule.box)]
    drawing.curves = list(filter(is_kept, drawing.curves))
    drawing.fills = [fill for fill in drawing.fills if is_kept(fill.box)]
