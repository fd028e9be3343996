"""From the picture of a page, or of a part of one, to its words and rules."""

from dataclasses import dataclass, field, replace

import numpy as np

from pdflake.core.frame import Frame
from pdflake.core.settings import Settings
from pdflake.core.types import Box, Drawing, Word
from pdflake.engine.page.ocr import detection, ink
from pdflake.engine.page.ocr.cyrillic import mend_list_marks
from pdflake.engine.page.ocr.detection import Strip
from pdflake.engine.page.ocr.engines import RAPIDOCR
from pdflake.engine.page.ocr.layer import LAYER, with_layer
from pdflake.engine.page.ocr.leaders import leader_words, rub_out_leaders
from pdflake.engine.page.ocr.lines import Line, cut_line
from pdflake.engine.page.ocr.recognition import Reader, is_foreign, read_lines
from pdflake.engine.page.ocr.rules import find_graphics
from pdflake.engine.page.ocr.script import choose, sample_lines
from pdflake.engine.page.ocr.tokens import Token
from pdflake.engine.page.ocr.view import View
from pdflake.engine.page.ocr.words import page_words
from pdflake.engine.pdf.render import Pixels

# Below these confidences a reading is dirt or a drawing: a line, a few characters, and a blot that was not detected.
LINE_FLOOR, SCRAP_FLOOR, GUESS_FLOOR = 0.5, 0.6, 0.9
SCRAP = 3  # characters
DASH, BULLET = 1 / 6, (0.2, 0.45)  # their heights, in line heights
LONG = 4  # heights; a strip this long is text, so failing to read it is a loss


@dataclass(slots=True)
class Reading:
    """What OCR made of one region. The drawing is in points, and level."""

    drawing: Drawing = field(default_factory=Drawing)
    engine: str = RAPIDOCR
    skew: float = 0.0
    unread: int = 0  # about how many characters were seen and could not be read
    lacking: str | None = None  # the Tesseract languages that would have read them


def read_picture(
    pixels: Pixels, region: Box, scale: float, scanned: bool, layer: list[Word], settings: Settings
) -> Reading:
    """`layer` is the region's hidden text, if any. Only a `scanned` picture can be skewed."""
    pixels = ink.deepened(pixels)
    skew = ink.find_skew(pixels) if scanned else 0.0
    pixels, border = ink.straighten(pixels, skew)
    frame = Frame(pixels.shape[1], pixels.shape[0])
    strips = detection.find_strips(pixels)
    if detection.lies_sideways(strips):
        frame, pixels = replace(frame, angle=90), np.ascontiguousarray(np.rot90(pixels, -1))
        strips = detection.find_strips(pixels)
    if not (sample := sample_lines(pixels, strips)):
        return Reading()
    choice = choose(sample, pixels, settings)
    if choice.lacking:
        return Reading(unread=_room(_cut(pixels, strips)), lacking=choice.lacking)
    if choice.upside_down:
        frame, pixels = replace(frame, angle=frame.angle + 180), np.ascontiguousarray(pixels[::-1, ::-1])
        strips = detection.find_strips(pixels) or [line.strip for line in sample]
    view = View(region, scale, skew, border, frame)
    reading = _read_upright(pixels, strips, [replace(w, box=view.to_picture(w.box)) for w in layer], choice.reader)
    return replace(reading, drawing=view.to_page(reading.drawing), skew=skew)


def _read_upright(pixels: Pixels, strips: list[Strip], hidden: list[Word], reader: Reader) -> Reading:
    """The reading, with its drawing in pixels."""
    height = detection.usual_height(strips)
    drawing, pixels = find_graphics(pixels, strips, height)
    inked = ink.local_ink(pixels, round(height / 3))
    leaders = rub_out_leaders(pixels, inked, height)
    lines, signs = _lines_and_signs(pixels, inked, strips, drawing, height)
    lines, kept = with_layer(lines, hidden, reader) if hidden and lines else (read_lines(lines, reader), False)
    lines = _right_way_up(lines, pixels, reader)

    lacking = None if reader.knows_cyrillic or not _drop_mimics(lines) else "rus"
    unread = _room([line for line in lines if not _is_text(line) and line.aspect > LONG and line.strip.level])
    mend_list_marks(lines)
    drawing.words = page_words([*filter(_is_text, lines), *signs])
    drawing.words += leader_words(leaders, drawing.words)
    return Reading(drawing, LAYER if kept else reader.engine.rpartition(":")[2], unread=unread, lacking=lacking)


def _lines_and_signs(
    pixels: Pixels, inked: Pixels, strips: list[Strip], graphics: Drawing, height: float
) -> tuple[list[Line], list[Line]]:
    """The lines that are to be read, and the dashes and bullets, which are known by their shape."""
    strips = detection.part_overlaps(detection.reach_ink(strips, inked), inked)
    strips = detection.split_at_rules(strips, graphics.rules)
    strips += detection.lone_marks(inked, strips, height, graphics.images)
    lines = _cut(pixels, [detection.keep_to_shade(strip, graphics.fills) for strip in strips])
    signs = [replace(line, tokens=[sign]) for line in lines if (sign := _sign(line, height))]
    return [line for line in lines if not (line.is_dash or line.strip.guess == "dash" or _sign(line, height))], signs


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


def _room(lines: list[Line]) -> int:
    """About how many characters these lines hold."""
    return round(2 * sum(line.aspect for line in lines))
