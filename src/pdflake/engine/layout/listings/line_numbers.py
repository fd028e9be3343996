"""The line numbers that manuscripts, transcripts and legal papers print beside their text.

They are sought before tables are, so the numbers of a list's items and of a table's rows must be told from them.
"""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from statistics import median

from pdflake.core.text.lines import group_lines
from pdflake.core.types import Block, Box, Drawing, Rule, Word
from pdflake.engine.layout.patterns import LEADER, ends_sentence

# For each step by which line numbers are printed, the fewest that prove it.
FEWEST = {1: 8, 2: 4, 3: 4, 4: 3, 5: 2, 10: 2}
# In points: the numbers' left or right edges agree this well.
FLUSH = 2.0
# Times the size of the text: numbers this small that stand clear of it are neither a list's nor footnotes'.
SMALL = 0.8
# In font sizes: the gap that parts numbers from their text, one that ends a phrase, and a short line of prose.
CLEAR, WIDE_GAP, SHORT_LINE = 0.4, 2.5, 12.0
# Beside line numbers, at least this share of the lines break off in the middle of a sentence.
RUNNING_ON = 0.25
# As shares of the longest line: one that is full, and one that was wrapped if the next begins in lower case.
FULL, NEARLY_FULL = 0.85, 0.6
# Pleading paper and a review copy have this many numbers, evenly down this share of the page, whatever is typed on it.
SCALE_LINES, SCALE_HEIGHT = 18, 0.5
# Testimony may be all short questions and answers. This many of them prove it.
SPEAKERS, FEWEST_TURNS = frozenset({"Q", "Q.", "Q:", "A.", "A:"}), 4
# What a table calls its column of row numbers, and the punctuation of prose.
LABELS = frozenset({"#", "no", "no.", "nr", "nr.", "pos", "pos.", "item", "rank", "line", "№", "п/п", "序号", "编号"})
PAUSES = frozenset(",.?，。；、")


def take_line_numbers(drawing: Drawing, height: float) -> list[list[Word]]:
    """Take each column of line numbers out of an upright drawing."""
    columns = []
    seen: set[int] = set()
    for step, column in sorted(progressions(whole_numbers(drawing), FEWEST), key=lambda found: -len(found[1])):
        if seen.isdisjoint(map(id, column)) and _counts_lines(column, step, drawing, height):
            columns.append(column)
        seen.update(map(id, column))
    if taken := {id(word) for column in columns for word in column}:
        drawing.words = [word for word in drawing.words if id(word) not in taken]
        drawing.rules = [rule for rule in drawing.rules if not any(_runs_beside(rule, column) for column in columns)]
    return columns


def _runs_beside(rule: Rule, column: list[Word]) -> bool:
    """The rules of pleading paper and the frame of a transcript would make a table of the text."""
    return not rule.level and rule.start < column[0].box.y0 and rule.end > column[-1].box.y1


def as_header(numbers: list[Word]) -> Block:
    text, box = " ".join(word.text for word in numbers), Box.around(word.box for word in numbers)
    return Block("header", text, box, numbers[0].font, numbers[0].size)


def whole_numbers(drawing: Drawing) -> list[Word]:
    return [word for word in drawing.words if word.text.isdecimal() and len(word.text) < 6 and not word.angle]


def progressions(numbers: list[Word], fewest: dict[int, int]) -> Iterator[tuple[int, list[Word]]]:
    """Numbers that stand one under another and go up evenly, with their step."""
    for column in _columns(numbers):
        column.sort(key=lambda word: word.box.y0)
        steps = [int(b.text) - int(a.text) for a, b in pairwise(column)]
        start = 0
        for stop in range(1, len(steps) + 1):
            if stop == len(steps) or steps[stop] != steps[start]:
                step = steps[start]
                if step in fewest and stop - start + 1 >= fewest[step] and int(column[start].text) % step < 2:
                    yield step, column[start : stop + 1]
                start = stop


def _columns(numbers: list[Word]) -> Iterator[list[Word]]:
    """The numbers whose left edges agree, then their right edges, then their middles."""
    for share in (0, 1, 0.5):
        column: list[Word] = []
        last = 0.0
        for edge, _, word in sorted((w.box.x0 + share * w.box.width, at, w) for at, w in enumerate(numbers)):
            if edge - last > FLUSH:
                if len(column) > 1:
                    yield column
                column = []
            column.append(word)
            last = edge
        if len(column) > 1:
            yield column


def _counts_lines(column: list[Word], step: int, drawing: Drawing, height: float) -> bool:
    strip, own = Box.around(word.box for word in column), set(map(id, column))
    if is_ruled(column, drawing.rules):
        return False
    others = [word for word in drawing.words if id(word) not in own and not word.angle]
    sides = _text_beside(strip, column[0].size, others)
    if sides is None:
        return False
    if step > 1:
        return any(_keeps_count(column, step, lines) for lines in sides)
    if _is_scale(column, strip, height) and len(sides) < 2:
        lines = sides[0] if sides else []
        if _ignores(column, lines) or sum(line[0].text in SPEAKERS for line in lines) >= FEWEST_TURNS:
            return True
    return bool(sides) and not _has_heading(column, others) and all(_is_text(lines, column, strip) for lines in sides)


def _text_beside(strip: Box, size: float, words: list[Word]) -> list[list[list[Word]]] | None:
    """The lines on each side of the numbers that has any, or None if a word comes between the numbers."""
    channel = Box(strip.x0 - CLEAR * size, strip.y0 + size / 4, strip.x1 + CLEAR * size, strip.y1 - size / 4)
    if any(channel.overlap(word.box) for word in words):
        return None
    level = [word for word in words if strip.y0 - size / 4 < (word.box.y0 + word.box.y1) / 2 < strip.y1 + size / 4]
    left = [word for word in level if word.box.x1 <= strip.x0]
    right = [word for word in level if word.box.x0 >= strip.x1]
    return [lines for lines in (_phrases(left, last=True), _phrases(right, last=False)) if lines]


def is_ruled(column: list[Word], rules: list[Rule]) -> bool:
    """Whether rules part most of the numbers, as they do a table's rows. A mere underline does not."""
    tops, (x0, _, x1, _) = [word.box.y0 for word in column], Box.around(word.box for word in column)
    shortest = x1 - x0 + column[0].size / 2
    gaps = {bisect(tops, at) for level, at, a, b in rules if level and a < x1 and b > x0 and b - a > shortest}
    return 2 * len(gaps - {0, len(tops)}) >= len(tops) - 1


def _phrases(words: list[Word], *, last: bool) -> list[list[Word]]:
    """Of each line, the words up to its first wide gap, or from its last. A speaker's initial does not count."""
    phrases = []
    for line in group_lines(words):
        gaps = [at for at in range(1, len(line)) if line[at].box.x0 - line[at - 1].box.x1 > WIDE_GAP * line[at].size]
        gaps = [0, *(at for at in gaps if at > 1 or len(line[0].text) > 2), len(line)]
        phrases.append(line[gaps[-2] :] if last else line[: gaps[1]])
    return phrases


def _width(line: list[Word]) -> float:
    return line[-1].box.x1 - line[0].box.x0


def _keeps_count(column: list[Word], step: int, lines: list[list[Word]]) -> bool:
    """Whether about `step` lines of text lie between one number and the next. Blank lines may have been counted."""
    tops = [word.box.y0 - word.size / 2 for word in column]
    between: dict[int, int] = defaultdict(int)
    for line in lines:
        between[bisect(tops, line[0].box.y0 + line[0].size / 4)] += 1
    counts = [between[at] for at in range(1, len(column))]
    is_prose = max(map(_width, lines)) > SHORT_LINE * lines[0][0].size
    return is_prose and (median(counts) == step or (step > 4 and len(counts) > 1 and abs(median(counts) - step) < 2))


def _is_scale(column: list[Word], strip: Box, height: float) -> bool:
    pitches = [b.box.y0 - a.box.y0 for a, b in pairwise(column)]
    is_long = len(column) >= SCALE_LINES and strip.height > SCALE_HEIGHT * height
    return is_long and max(pitches) < 1.1 * min(pitches)


def _ignores(column: list[Word], lines: list[list[Word]]) -> bool:
    """Whether the text does not keep step with the numbers, as a list's items would. Years may have empty rows."""
    bottoms = [line[0].box.y1 for line in lines]
    alone = sum(all(abs(bottom - word.box.y1) > word.size / 3 for bottom in bottoms) for word in column)
    return alone > (1 if column[0].text == "1" else len(column) / 3)


def _has_heading(column: list[Word], words: list[Word]) -> bool:
    """Whether a short label, such as "No.", stands right over the numbers."""
    first, pitch = column[0].box, column[1].box.y0 - column[0].box.y0
    over = Box(first.x0, first.y0 - 1.3 * pitch, first.x1, first.y0)
    return any(over.overlap(word.box) and word.text.lower() in LABELS for word in words)


def _is_text(lines: list[list[Word]], column: list[Word], strip: Box) -> bool:
    """Whether the lines are running text, or at least in a type that dwarfs the numbers."""
    longest, size = max(map(_width, lines)), median(line[0].size for line in lines)
    if longest < SHORT_LINE * size or len(lines) > 1.4 * len(column):
        return False
    is_clear = all(max(line[0].box.x0 - strip.x1, strip.x0 - line[-1].box.x1) > size for line in lines)
    if is_clear and column[0].size < SMALL * size:
        return True
    tops = [word.box.y0 for word in column]
    running = sum(_runs_on(line, after, longest) and _is_numbered(after, tops) for line, after in pairwise(lines))
    return running >= max(RUNNING_ON * len(lines), 2) and _is_punctuated(lines)


def _is_punctuated(lines: list[list[Word]]) -> bool:
    """Prose is, and a list of names or items is not."""
    return any(not PAUSES.isdisjoint(word.text) for line in lines for word in line)


def _is_numbered(line: list[Word], tops: list[float]) -> bool:
    """The later lines of a list's item have no number."""
    return any(abs(top - line[0].box.y0) < line[0].size / 2 for top in tops)


def _runs_on(line: list[Word], after: list[Word], longest: float) -> bool:
    end = line[-1].text
    if ends_sentence(end) or end[-1].isdigit() or LEADER.search(end):
        return False
    if after[0].text[0].islower():
        return _width(line) > NEARLY_FULL * longest and len(line) > 3
    # Capitals and Chinese do not show where a sentence begins.
    return _width(line) > FULL * longest and not any(map(str.islower, "".join(word.text for word in after)))
