"""Numbers that stand in a column or a row. Their common format and their sums decide between readings."""

import re
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from itertools import accumulate, pairwise

import numpy as np

from pdflake.core.text.lines import group_lines
from pdflake.core.text.numbers import parse_number
from pdflake.engine.page.ocr.text.rereading import vote
from pdflake.engine.page.ocr.text.words import ReadWord

FIGURE = re.compile(r"([-−(]?[$€£¥]?-?)(\d(?:[\d.,]*\d)?)(%?\)?%?)")
# A format, as its decimal mark and the digits after it. A whole number has the mark that does not group it.
FORMATS = {
    (mark, places): re.compile(
        rf"(?:\d+|[1-9]\d{{0,2}}(?:\{group}\d{{3}})+)" + (rf"\{mark}\d{{{places}}}" if places else "")
    )
    for mark, group in (".,", ",.")
    for places in range(5)
}
ALIGNED, ROW_GAP = 0.7, 5.0  # font sizes: between the right edges of a column's numbers, and the most between two rows
NEAR, AGREEMENT, FEWEST = 4, 0.7, 2  # rows on each side that show the format, and the share and number that must agree
FITS = 4.0  # log odds that a reading gains for having its column's format
# From the middle of one digit to the next across a point: in font sizes, and as a multiple of any other such step.
POINT_STEP, POINT_RATIO = 0.72, 1.25
POINT_GAP = 0.85  # font sizes; the most that a point and its room take up
WHOLE_PART = re.compile(r"[-−]?[$€£¥]?\d[\d,]*\.?")
FADED_POINT = 0.8  # the confidence in a point that is not seen
SUM_DIGITS, MOST_PARTS = 3, 30  # a shorter total may add up by chance; and how many rows one may add


def check_columns(words: list[ReadWord]) -> None:
    """Change the words that another reading suits better, and note on each what its column says of it."""
    figures = [read for read in words if not read.word.angle and FIGURE.fullmatch(read.word.text)]
    columns = _columns(figures)
    previous = {id(read): before for before, read in pairwise(words) if before.line is read.line}
    by_word = {id(read.word): read for read in figures}
    rows = [[by_word[id(word)] for word in row] for row in group_lines(read.word for read in figures)]
    # Where a column mixes formats, as in a list of ratios, each row has its own.
    for series in (*columns, *(row for row in rows if len(row) > FEWEST + 1)):
        for index, read in enumerate(series):
            near = [*series[max(index - NEAR, 0) : index], *series[index + 1 : index + 1 + NEAR]]
            if (
                read.word.text
                and not read.fits
                and (form := _usual_format([each for each in near if not _is_parted(previous.get(id(each)), each)]))
            ):
                _join_whole_part(previous.get(id(read)), read, form)
                _fit(read, form)
    for column in columns:
        _check_sums(column)
    words[:] = [read for read in words if read.word.text]


def _is_parted(whole: ReadWord | None, read: ReadWord) -> bool:
    """Whether a word may be the decimals of the one before it."""
    if not (whole and len(read.word.text) < 3 and read.word.text.isdecimal() and WHOLE_PART.fullmatch(whole.word.text)):
        return False
    return read.x0 - whole.x1 < POINT_GAP * read.word.size


def _join_whole_part(whole: ReadWord | None, read: ReadWord, form: tuple[str, int]) -> None:
    """A point that has faded, or that stands wide, leaves a number in two. The first part is emptied."""
    mark, places = form
    if whole and len(read.word.text) == places and not whole.fits and _is_parted(whole, read):
        read.word.text, whole.word.text = whole.word.text.rstrip(".,") + mark + read.word.text, ""
        read.word.box, read.x0 = read.word.box._replace(x0=whole.word.box.x0), whole.x0
        read.word.confidence, read.spacing = min(read.word.confidence, whole.word.confidence, FADED_POINT), 1.0
        read.chars = whole.chars + read.chars


def _columns(figures: list[ReadWord]) -> list[list[ReadWord]]:
    columns: list[list[ReadWord]] = []
    open_columns: list[list[ReadWord]] = []
    for read in sorted(figures, key=lambda read: read.word.box.y0):
        box, size = read.word.box, read.word.size
        open_columns = [column for column in open_columns if box.y0 - column[-1].word.box.y0 < ROW_GAP * size]
        above = [column for column in open_columns if abs(column[-1].word.box.x1 - box.x1) < ALIGNED * size]
        if above:
            above[0].append(read)
        else:
            columns.append([read])
            open_columns.append(columns[-1])
    return [column for column in columns if len(column) > FEWEST]


def _parts(text: str) -> tuple[str, ...]:
    """What comes before the digits, the digits with their separators, and what comes after."""
    return found.groups() if (found := FIGURE.fullmatch(text)) else ("", "", "")


def _usual_format(near: list[ReadWord]) -> tuple[str, int] | None:
    digits = list(filter(_is_formatted, (_parts(read.word.text)[1] for read in near)))
    counts = Counter(form for form, pattern in FORMATS.items() for each in digits if pattern.fullmatch(each))
    form, count = max(counts.items(), key=lambda item: (item[1], -item[0][1]), default=(None, 0))
    return form if count >= max(FEWEST, AGREEMENT * len(digits)) else None


def _is_formatted(digits: str) -> bool:
    return any(pattern.fullmatch(digits) for pattern in FORMATS.values())


def _fit(read: ReadWord, form: tuple[str, int]) -> None:
    """A number that lacks its column's format is read again, with that format as one of the choices."""
    text = read.word.text
    before, digits, after = _parts(text)
    read.fits = bool(FORMATS[form].fullmatch(digits))
    if read.fits or not read.line.is_by_char:
        return
    formatted = _formatted(re.sub(r"\D", "", digits), form, grouped=len(re.findall("[.,]", digits)) > bool(form[1]))
    if not _is_formatted(digits) and formatted.replace(",", ".") == digits.replace(",", "."):
        read.word.text, read.fits = before + formatted + after, True  # a comma has lost its tail, or a stop has one
        return
    if digits.isdecimal() and _has_room_for_point(read, form[1], len(after)):
        read.word.text, read.fits, read.word.confidence = before + formatted + after, True, FADED_POINT
        return
    room = read.word.size / 4
    found = vote(read.line, read.chars, read.x0 - room, read.x1 + room, (before + formatted + after,))
    gains = {each: FITS for each in found.scores if FORMATS[form].fullmatch(_parts(each)[1])}
    best, chance = next(iter(found.chances(gains).items()))
    if best in gains:
        read.word.text, read.fits = best, True
    read.word.confidence = chance if best in gains else min(chance, read.word.confidence)


def _has_room_for_point(read: ReadWord, places: int, marks: int) -> bool:
    """Whether the digits stand apart where a point belongs, which has faded. `marks` follow them."""
    left, _, width, height, _ = read.line.blots.T
    own = (left >= read.x0 - 1) & (left < read.x1) & (height > read.word.size / 2)
    if marks or not 0 < places < own.sum() == sum(map(str.isdecimal, read.word.text)):
        return False
    steps = np.diff(left[own] + width[own] / 2) / read.word.size
    return bool(steps[-places] > max(POINT_STEP, POINT_RATIO * np.delete(steps, -places).max(initial=0)))


def _formatted(digits: str, form: tuple[str, int], *, grouped: bool) -> str:
    mark, places = form
    whole, part = digits[: len(digits) - places], digits[len(digits) - places :]
    if grouped:
        whole = re.sub(r"(?<=\d)(?=(?:\d{3})+$)", "," if mark == "." else ".", whole)
    return whole + mark + part if places else whole


def _check_sums(column: list[ReadWord]) -> None:
    values = [_value(read.word.text) for read in column]
    summed = set(_in_sums(values))
    for index, read in enumerate(column):
        for other in () if index in summed else read.chars[0].others:
            changed = [*values[:index], _value(other), *values[index + 1 :]]
            if changed[index] != values[index] and (found := set(_in_sums(changed))) > summed and index in found:
                read.word.text, values, summed = other, changed, found
                break
    for index in summed:
        column[index].adds_up = True


def _value(text: str) -> Decimal | None:
    return parse_number(text, ".")


def _in_sums(values: list[Decimal | None]) -> Iterator[int]:
    """The rows that are the total of some rows right above, and those rows."""
    totals = [Decimal(0), *accumulate(value or Decimal(0) for value in values)]
    for end, total in enumerate(values):
        if total and len(total.normalize().as_tuple().digits) >= SUM_DIGITS:
            for start in range(max(end - MOST_PARTS, 0), end - 1):
                if totals[end] - totals[start] == total and all(values[start:end]):
                    yield from range(start, end + 1)
