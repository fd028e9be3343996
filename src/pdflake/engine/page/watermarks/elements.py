"""Lines of text, images and shapes that stand out from the body enough to be weighed as watermarks."""

import functools
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import pairwise

from pdflake.core.types import Box, TextRun
from pdflake.engine.page.watermarks.context import GHOSTLY, GREY, PALE, WHITE, Body, PageContext, is_slanted, lightness
from pdflake.engine.pdf.operators.image_tone import image_tone
from pdflake.engine.pdf.operators.paint import Paint, Tone

# Text this many times the size of the body is large, or huge.
LARGE, HUGE = 1.25, 3.5
# Opacity at or below these is a little translucent, plainly so, and too faint to be meant for reading.
VEILED, TRANSLUCENT, SHEER = 0.9, 0.55, 0.4
# Pieces of one line are at most this far apart along it, and off it, in font sizes.
LONGEST_GAP, OFF_LINE = 2.5, 0.25
# A watermark is a few lines. A style with more different characters than this on a page is part of the body.
WORDY = 400
# This share of a line lies on other text when it is drawn with no regard to it. Kerning and accents give less.
# The less a line looks like a watermark, the more is asked.
ACROSS_IF_LARGE, ACROSS, ACROSS_IF_DARK = 0.03, 0.1, 0.15
# An image lies across the body when it covers this many characters.
COVERED_CHARACTERS = 20
SPACE = 0.2  # a gap this wide, in font sizes, is between words
DIGITS = re.compile(r"\d+")


def plain(text: str) -> str:
    """The form in which texts are compared: no spaces, one letter case, one width."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


@dataclass(eq=False)
class Element:
    """`whole` sums up `paints`. `runs` are set where it was seen among the page's runs, not its operators."""

    context: PageContext
    whole: Paint
    paints: list[Paint]
    runs: list[TextRun] = field(default_factory=list)
    wordy: bool = False
    score: int = 0
    evidence: list[str] = field(default_factory=list)
    is_mark: bool = False

    def __post_init__(self) -> None:
        whole, body = self.whole, self.context.body
        light = lightness(whole.color, whole.opacity)
        self.is_text = whole.kind == "text"
        self.slanted = is_slanted(whole.angle)
        self.translucent = 0 < whole.opacity <= TRANSLUCENT
        self.pale = PALE <= light < WHITE
        self.faint, self.stamped = self.translucent or self.pale, self.translucent or self.slanted
        self.ghostly = GHOSTLY <= light < WHITE or 0 < whole.opacity <= SHEER
        self.dim = whole.hollow or 0 < whole.opacity <= VEILED or GREY <= light < WHITE
        self.large, self.huge = whole.size >= LARGE * body.size, whole.size >= HUGE * body.size
        self.wording = DIGITS.sub("0", plain(whole.text))  # dates and serial numbers change from page to page

    @functools.cached_property
    def label(self) -> str:
        """What a person is shown, and may give to --text or --keep."""
        whole = self.whole
        if self.is_text:
            pieces = [replace(paint, text=_spaced(run)) for paint, run in zip(self.paints, self.runs, strict=False)]
            return " ".join((_text(pieces) if pieces else whole.text).split())
        return "drawing" if whole.kind == "path" else f"image {whole.image}" if whole.image else "inline image"

    @functools.cached_property
    def style(self) -> Hashable:
        whole = self.whole
        size = round(whole.size) if self.is_text else (round(whole.box.width / 4), round(whole.box.height / 4))
        return whole.kind, size, whole.angle, whole.color, whole.annotation is None

    @functools.cached_property
    def place(self) -> Hashable:
        """For text, where its baseline is. That stays the same when the words on it change."""
        if self.is_text:
            return round(replace(self.whole, end=self.whole.origin).offset((0, 0))[1] / 4)
        return round(self.whole.box.x0 / 4), round(self.whole.box.y0 / 4)

    @functools.cached_property
    def across(self) -> bool:
        if not self.is_text:
            return self.context.characters_in(self.whole.box) >= COVERED_CHARACTERS
        if not (self.faint or self.slanted):
            return self.context.crossing(self.whole, only_body=True) >= ACROSS_IF_DARK
        if self.faint and self.large:
            return self.context.crossing(self.whole, only_body=False) >= ACROSS_IF_LARGE or self.context.cuts_rule(
                self.whole
            )
        return self.context.crossing(self.whole, only_body=False) >= ACROSS

    @functools.cached_property
    def on_dark(self) -> bool:
        return self.context.on_dark(self.whole.box)

    def tone(self, known: dict[int, Tone]) -> Tone:
        xref = self.whole.image
        if xref and xref not in known:
            known[xref] = image_tone(self.context.pdf, xref)
        return known.get(xref) or Tone()


def among_runs(context: PageContext, *, every: bool) -> list[Element]:
    """The cheap way, from what is already read. With `every`, body text is included."""
    body = context.body
    large, color = LARGE * body.size, body.color
    runs = [
        run
        for run in context.page.drawing.runs
        if run.opacity
        and (every or run.size >= large or run.color != color or run.opacity < 1 or run.angle % 90)
        and not run.text.isspace()
    ]
    return _lines(context, [(_as_paint(run), run) for run in runs])


def among_operators(context: PageContext, paints: Iterable[Paint], *, every: bool) -> list[Element]:
    texts, found = [], []
    shapes: defaultdict[tuple[str, int | None], list[Paint]] = defaultdict(list)
    for paint in paints:
        if paint.kind == "text":
            if paint.raw and (paint.declared or (paint.opacity and (every or _differs(paint, context.body)))):
                texts.append((paint, None))
        elif paint.kind == "image":
            found.append(Element(context, paint, [paint]))
        elif paint.declared or paint.annotation is not None:
            shapes[paint.declared, paint.annotation].append(paint)
    others = {paint.annotation for paint, _ in texts} | {each.whole.annotation for each in found}
    for (_, annotation), parts in shapes.items():
        if annotation is None or annotation not in others:  # otherwise its text or image speaks for it
            found.append(Element(context, replace(parts[0], box=Box.around(part.box for part in parts)), parts))
    return _lines(context, texts) + found


def _differs(text: Paint, body: Body) -> bool:
    inked_alike = text.color == body.color and text.opacity >= 1 and not text.hollow
    return not inked_alike or text.size >= LARGE * body.size or bool(text.angle % 90)


def _lines(context: PageContext, pieces: Iterable[tuple[Paint, TextRun | None]]) -> list[Element]:
    found = []
    for line in _joined(pieces):
        paints = [paint for paint, _ in line]
        whole = paints[0]
        if len(paints) > 1:
            whole = replace(whole, text=_text(paints), end=paints[-1].end, box=Box.around(p.box for p in paints))
        if whole.declared or whole.text.strip():
            found.append(Element(context, whole, paints, [run for _, run in line if run]))
    wordings = defaultdict(set)
    for element in found:
        wordings[element.style].add(element.wording)
    wordy = {style for style, texts in wordings.items() if sum(map(len, texts)) > WORDY}
    for element in found:
        element.wordy = element.style in wordy
    return found


def _joined(pieces: Iterable[tuple[Paint, TextRun | None]]) -> Iterator[list[tuple[Paint, TextRun | None]]]:
    """Pieces drawn one after another along a baseline. A piece that repeats the one before is the next tile."""
    line: list[tuple[Paint, TextRun | None]] = []
    for piece in pieces:
        paint = piece[0]
        if line:
            last = line[-1][0]
            along, up = last.offset(paint.origin)
            follows = -paint.size < along - last.length < LONGEST_GAP * paint.size and abs(up) < OFF_LINE * paint.size
            is_tile = len(paint.text) > 1 and paint.text == last.text
            if not follows or is_tile or _style(paint) != _style(last):
                yield line
                line = []
        line.append(piece)
    if line:
        yield line


def _style(paint: Paint) -> Hashable:
    """Without the font, which changes where a line goes from one script to another."""
    return round(paint.size), paint.angle, paint.color, paint.opacity, paint.declared, paint.annotation


def _text(paints: list[Paint]) -> str:
    parts = [paints[0].text]
    for before, paint in pairwise(paints):
        parts.append(" " * (math.dist(before.end, paint.origin) > SPACE * paint.size) + paint.text)
    return "".join(parts)


def _spaced(run: TextRun) -> str:
    """The run's text with a space at each gap, since some files print none."""
    gaps = (max(b[0] - a[2], a[0] - b[2], b[1] - a[3], a[1] - b[3]) for a, b in pairwise(run.boxes))
    return run.text[0] + "".join(
        " " * (gap > SPACE * run.size) + char for gap, char in zip(gaps, run.text[1:], strict=False)
    )


def _as_paint(run: TextRun) -> Paint:
    first, last, (x, y) = run.boxes[0], run.boxes[-1], run.origins[-1]
    box = Box(min(first[0], last[0]), min(first[1], last[1]), max(first[2], last[2]), max(first[3], last[3]))
    heading = (run.angle - 90 * run.vertical) % 360
    end = {0: (last[2], y), 90: (x, last[1]), 180: (last[0], y), 270: (x, last[3])}.get(heading)
    if end is None:
        # A slanted glyph's box does not give its width, so the last glyph is taken to be as wide as the average.
        step = math.dist(run.origins[0], (x, y)) / (len(run.origins) - 1) if run.origins[1:] else run.size * 0.7
        end = x + step * math.cos(math.radians(heading)), y - step * math.sin(math.radians(heading))
    return Paint("text", box, run.color, run.opacity, run.angle, run.text, run.font, run.size, run.origins[0], end)
