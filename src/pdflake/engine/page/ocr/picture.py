"""From the picture of a page, or of a part of one, to its words and rules."""

import math
from dataclasses import dataclass, field, replace

import numpy as np

from pdflake.core.frame import Frame
from pdflake.core.settings import Settings
from pdflake.core.types import Box, Drawing, Rule, Word
from pdflake.engine.page.ocr.engines import RAPIDOCR
from pdflake.engine.page.ocr.image import detection, ink
from pdflake.engine.page.ocr.image.detection import Strip
from pdflake.engine.page.ocr.image.halftone import without_halftone
from pdflake.engine.page.ocr.image.leaders import leader_words, rub_out_leaders
from pdflake.engine.page.ocr.image.lines import Line, cut_line, parted_by_size
from pdflake.engine.page.ocr.image.rules import find_graphics
from pdflake.engine.page.ocr.layer import LAYER, with_layer
from pdflake.engine.page.ocr.readers.tokens import Token
from pdflake.engine.page.ocr.recognition import Reader, is_foreign, read_lines
from pdflake.engine.page.ocr.script import choose, sample_lines
from pdflake.engine.page.ocr.text.columns import check_columns
from pdflake.engine.page.ocr.text.confidence import rate_words
from pdflake.engine.page.ocr.text.cyrillic import mend_list_marks
from pdflake.engine.page.ocr.text.words import page_words
from pdflake.engine.page.ocr.view import View
from pdflake.engine.pdf.render import Pixels

# Below these confidences a reading is dirt or a drawing: a line, a few characters, and a blot that was not detected.
LINE_FLOOR, SCRAP_FLOOR, GUESS_FLOOR = 0.5, 0.6, 0.9
SCRAP = 3  # characters
DASH, BULLET = 1 / 6, (0.2, 0.45)  # their heights, in line heights
TOUCHING = 0.17  # line heights from the ink to the middle of a rule that may have taken some of it
# A coarser scan is enlarged to this many pixels a point (200 dpi), unless it has this many pixels already.
LEAST_SCALE, SMALL_PICTURE = 200 / 72, 4_000_000
MOST_ZOOM = 4.0  # no print is legible below 50 dpi, so a coarser picture is one of large letters
SMALLEST_PRINT = 0.2  # line heights
LONG = 4  # heights; a strip this long is text, so failing to read it is a loss


@dataclass(slots=True)
class Reading:
    """What OCR made of one region. The drawing is in points, and level."""

    drawing: Drawing = field(default_factory=Drawing)
    engine: str = RAPIDOCR
    skew: float = 0.0
    unread: int = 0  # about how many characters were seen and could not be read
    lacking: str | None = None  # the Tesseract languages that would have read them


@dataclass(slots=True)
class Scan:
    """A picture's lines as they were read, and its graphics, in its pixels. It has `zoom` of those for each given."""

    view: View
    zoom: float
    reading: Reading
    lines: list[Line] = field(default_factory=list)
    leaders: list[Box] = field(default_factory=list)


def read_picture(
    pixels: Pixels, region: Box, scale: float, scanned: bool, layer: list[Word], settings: Settings
) -> Reading:
    """`layer` is the region's hidden text, if any. Only a `scanned` picture can be skewed."""
    scan = scan_lines(pixels, region, scale, scanned, layer, settings)
    words, drawing = page_words(scan.lines), scan.reading.drawing
    check_columns(words)
    rate_words(words, scan.zoom)
    drawing.words = [read.word for read in words]
    drawing.words += leader_words(scan.leaders, drawing.words)
    return replace(scan.reading, drawing=scan.view.to_page(drawing))


def scan_lines(pixels: Pixels, region: Box, scale: float, scanned: bool, layer: list[Word], settings: Settings) -> Scan:
    zoom = _zoom(pixels.size, scale, settings)
    pixels, scale = ink.deepened(ink.shrink(pixels, zoom) if zoom > 1 else pixels), scale * zoom
    skew = ink.find_skew(pixels) if scanned else 0.0
    scan, border = ink.straighten(pixels, skew)
    pixels = without_halftone(scan, scale, zoom)
    frame = Frame(pixels.shape[1], pixels.shape[0])
    strips = detection.find_strips(pixels)
    if detection.lies_sideways(strips):
        frame, pixels = replace(frame, angle=90), np.ascontiguousarray(np.rot90(pixels, -1))
        strips = detection.find_strips(pixels)
    view = View(region, scale, skew, border, frame)
    if not (sample := sample_lines(pixels, strips)):
        return Scan(view, zoom, Reading())
    choice = choose(sample, pixels, settings)
    if choice.lacking:
        return Scan(view, zoom, Reading(unread=_room(_cut(pixels, strips)), lacking=choice.lacking))
    if choice.upside_down:
        frame, pixels = replace(frame, angle=frame.angle + 180), np.ascontiguousarray(pixels[::-1, ::-1])
        strips = detection.find_strips(pixels) or [line.strip for line in sample]
        view = replace(view, frame=frame)
    scan = np.ascontiguousarray(np.rot90(scan, -frame.angle // 90))
    hidden = [replace(word, box=view.to_picture(word.box)) for word in layer]
    reading, lines, leaders = _read_upright(pixels, scan, strips, hidden, choice.reader)
    return Scan(view, zoom, replace(reading, skew=skew), lines, leaders)


def _zoom(size: int, scale: float, settings: Settings) -> float:
    """By how much a picture of `size` pixels is enlarged."""
    wanted = min(LEAST_SCALE, settings.dpi / 72) / scale if size < SMALL_PICTURE else 1.0
    return max(min(wanted, MOST_ZOOM, math.sqrt(settings.limits.pixels / size)), 1.0)


def _read_upright(
    pixels: Pixels, scan: Pixels, strips: list[Strip], hidden: list[Word], reader: Reader
) -> tuple[Reading, list[Line], list[Box]]:
    """The reading with its graphics alone, the lines of text, and the dot leaders.

    `scan` is the picture with nothing cleaned away.
    """
    height = detection.usual_height(strips)
    drawing, pixels = find_graphics(pixels, strips, height)
    inked = ink.local_ink(pixels, round(height / 3))
    leaders = rub_out_leaders(pixels, inked, height)
    lines, signs = _lines_and_signs(pixels, inked, strips, drawing, height)
    _note_rules(lines, scan, drawing.rules)
    lines, kept = with_layer(lines, hidden, reader) if hidden and lines else (read_lines(lines, reader), False)
    lines = _right_way_up(lines, pixels, reader)

    lacking = None if reader.knows_cyrillic or not _drop_mimics(lines) else "rus"
    lost = [line for line in lines if not _is_text(line) and line.aspect > LONG and line.strip.level]
    unread = _room([line for line in lost if _is_lettered(line, height)])
    mend_list_marks(lines)
    engine = LAYER if kept else reader.engine.rpartition(":")[2]
    return Reading(drawing, engine, unread=unread, lacking=lacking), [*filter(_is_text, lines), *signs], leaders


def _lines_and_signs(
    pixels: Pixels, inked: Pixels, strips: list[Strip], graphics: Drawing, height: float
) -> tuple[list[Line], list[Line]]:
    """The lines that are to be read, and the dashes and bullets, which are known by their shape."""
    strips = detection.part_overlaps(detection.reach_ink(strips, inked), inked)
    strips = detection.join_upright(strips)
    strips = detection.split_at_rules(strips, graphics.rules)
    strips += detection.lone_marks(inked, strips, height, graphics.images)
    lines = _cut(pixels, [detection.keep_to_shade(strip, graphics.fills) for strip in strips])
    lines = [part for line in lines for part in parted_by_size(pixels, line)]
    signs = [replace(line, tokens=[sign]) for line in lines if (sign := _sign(line, height))]
    return [line for line in lines if not (line.is_dash or line.strip.guess == "dash" or _sign(line, height))], signs


def _note_rules(lines: list[Line], scan: Pixels, rules: list[Rule]) -> None:
    x0, y0, x1, y1 = np.array([rule.box for rule in rules]).reshape(-1, 4).T
    for line in lines:
        left, top, width, height, _ = line.blots.T
        edges = left.min(), np.median(top), (left + width).max(), np.median(top + height)
        box = line.strip.part(*np.add(edges, (line.left, line.top) * 2)).grown(TOUCHING * len(line.pixels))
        line.scan, line.is_crossed = scan, bool(((x0 < box.x1) & (x1 > box.x0) & (y0 < box.y1) & (y1 > box.y0)).any())


def _drop_mimics(lines: list[Line]) -> bool:
    """Empty the lines in which RapidOCR spelled Cyrillic with look-alikes, and say whether there were any."""
    mimics = [line for line in lines if is_foreign(line) and line.aspect > LONG]
    for line in mimics:
        line.tokens = []
    return bool(mimics)


def _cut(pixels: Pixels, strips: list[Strip]) -> list[Line]:
    return [line for strip in strips if (line := cut_line(pixels, strip))]


def _sign(line: Line, height: float) -> Token | None:
    """A dash or a bullet that stands alone, which an engine would take for a letter."""
    tall = line.blots[0, 3] / height
    text = "-" if line.is_dash and tall < DASH else "•" if line.is_spot and BULLET[0] < tall < BULLET[1] else ""
    return Token(text, 0, line.pixels.shape[1], GUESS_FLOOR) if text else None


def _right_way_up(lines: list[Line], pixels: Pixels, reader: Reader) -> list[Line]:
    """A line that is not level may run either way, and a tall one may be a single character."""
    others: list[tuple[int, Line]] = []
    for index, line in enumerate(lines):
        strip = line.strip
        if not strip.level:
            ways = [strip.reversed()]
            if strip.angle == 90 and strip.length < 3 * strip.height:
                ways.append(replace(strip, length=strip.height, height=strip.length, angle=0))
            others += [(index, other) for other in _cut(pixels, ways)]
    for (index, _), other in zip(others, read_lines([line for _, line in others], reader), strict=True):
        if other.confidence + 0.05 * other.strip.level > lines[index].confidence:
            lines[index] = other
    return lines


def _is_text(line: Line) -> bool:
    if line.strip.guess:
        return line.confidence > GUESS_FLOOR and any(char.isalnum() and char not in "Il丨" for char in line.text)
    if len(line.text) <= SCRAP and line.aspect > 2 * LONG:
        return False
    return line.confidence > (SCRAP_FLOOR if len(line.text) <= SCRAP or not line.strip.level else LINE_FLOOR)


def _is_lettered(line: Line, height: float) -> bool:
    """Whether a line's blots are as tall and as varied as letters, unlike a row of dashes or stars."""
    sides = line.blots[line.blots[:, 3] > SMALLEST_PRINT * height, 2:4]
    return 2 * len(sides) > len(line.blots) and bool(
        (abs(sides / np.median(sides, axis=0) - 1) > 0.2).any(1).mean() > 0.2
    )


def _room(lines: list[Line]) -> int:
    """About how many characters these lines hold."""
    return round(2 * sum(line.aspect for line in lines))
