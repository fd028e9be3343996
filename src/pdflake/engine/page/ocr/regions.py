"""The parts of a page that show text which its text layer does not hold. Quick to say no for a sound page."""

import re

from pdflake.core.types import Box, Page, TextRun
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.render import render_without_text

# Shares of the page: a picture that is the page's scan, and the least one worth a look.
SCAN_COVER, PICTURE_COVER = 0.7, 0.08
# A picture with more of its area than this under typed text is that text's background.
TYPED_OVER = 0.05
PROBE_DPI, PROBE_PIXELS = 100, 2_000_000
# The least of each measure in `ink.Lettering` that makes a picture text.
SCAN_TEXT = (30, 0.2, 0, 0)  # the scan of a whole page, which may hold only a signature and a seal
ONLY_TEXT = (80, 0.7, 0, 0.9)  # a smaller picture that is all that its page has
BARE_TEXT = (10, 0.9, 0, 0.98)  # either of those, if it has a few words and nothing else
INSET_TEXT = (60, 0.5, 0.85, 0.98)  # a picture among typed text, where most are charts
FIGURE_TEXT = (60, 0.9, 1.0, 0.99)  # one whose caption calls it a figure, where most are diagrams
OUTLINE_TEXT = (40, 0.75, 0.5, 0.9)
CROOKED_PLAIN = 0.8  # a picture with less plain paper than this share is no page of text
STAMP_CHARS = 100  # a page with less typed text than this has only a stamp, a header or a number
# Paths of this height in points may be letters, and are worth a look if this many, and this many for each character.
OUTLINE_HEIGHTS, OUTLINE_LETTERS, OUTLINES_A_CHAR = (3.0, 40.0), 40, 0.3
TOUCHING = 3.0  # points between the tiles of one picture
MAX_TILES = 200  # more pictures than this are taken as one
CAPTION_REACH = 36.0  # points from a picture to its caption
FIGURE_NAME = re.compile(r"(?:Fig(?:ure)?|FIG(?:URE)?|Рис(?:унок)?|图)\.?\s*(?:$|\d+(?![\d,)]|\s+[a-zа-я]))")
TABLE_NAME = re.compile(r"(?i:table|exhibit|табл|表)")


def paper(page: Page) -> Box:
    return Box(0, 0, page.width, page.height)


def cover(region: Box, images: list[Box]) -> float:
    return min(1.0, sum(region.overlap(image) for image in images) / region.area) if region.area else 0.0


def lettered_regions(pdf: Pdf, page: Page) -> list[Box]:
    """Pictures of text, and letters drawn as outlines. Photographs, charts and logos are left alone."""
    whole, drawing = paper(page), page.drawing
    regions = []
    if cover(whole, drawing.images) >= PICTURE_COVER:
        alone = sum(len(run.text.strip()) for run in drawing.runs) < STAMP_CHARS
        for box in merge([clipped(image, whole) for image in drawing.images if whole.overlap(image)]):
            if box.area >= PICTURE_COVER * whole.area and (alone or _typed(box, drawing.runs) < TYPED_OVER * box.area):
                scan = cover(whole, drawing.images) >= SCAN_COVER and box.area >= SCAN_COVER * whole.area
                least = SCAN_TEXT if scan else ONLY_TEXT if alone else INSET_TEXT
                if least is INSET_TEXT and _is_captioned_figure(box, drawing.runs):
                    least = FIGURE_TEXT
                if _shows_text(pdf, page, box, least, *[BARE_TEXT] * alone):
                    regions.append(whole if scan else box)
    if (drawn := _outlines(page)) and _shows_text(pdf, page, drawn, OUTLINE_TEXT):
        regions.append(drawn)
    return merge(regions)


def merge(boxes: list[Box]) -> list[Box]:
    """The bounds of each group of boxes that touch."""
    if len(boxes) > MAX_TILES:
        return [Box.around(boxes)]
    merged: list[Box] = []
    for box in boxes:
        while touching := [other for other in merged if other.overlap(grown(box, TOUCHING))]:
            merged = [other for other in merged if other not in touching]
            box = Box.around((box, *touching))
        merged.append(box)
    return merged


def grown(box: Box, by: float) -> Box:
    return Box(box.x0 - by, box.y0 - by, box.x1 + by, box.y1 + by)


def clipped(box: Box, to: Box) -> Box:
    return Box(max(box.x0, to.x0), max(box.y0, to.y0), min(box.x1, to.x1), min(box.y1, to.y1))


def _typed(box: Box, runs: list[TextRun]) -> float:
    """The area of the visible text over `box`."""
    return sum(
        box.overlap(Box.around((run.boxes[0], run.boxes[-1]))) for run in runs if run.opacity > 0 and run.text.strip()
    )


def _is_captioned_figure(box: Box, runs: list[TextRun]) -> bool:
    """Whether the page calls a picture a figure, with no table's caption over it."""
    starts = [(run.text.lstrip(), run.boxes[0][1]) for run in runs if run.boxes[0][0] < box.x1]
    above = [text for text, top in starts if 0 <= box.y0 - top < CAPTION_REACH]
    below = [text for text, top in starts if -TOUCHING < top - box.y1 < CAPTION_REACH]
    return any(map(FIGURE_NAME.match, above + below)) and not any(map(TABLE_NAME.match, above))


def _outlines(page: Page) -> Box | None:
    """The bounds of the paths that are sized like letters or words, if they are many beside the typed text."""
    low, high = OUTLINE_HEIGHTS
    shapes = [box for box in page.drawing.curves if low < box.y1 - box.y0 < high]
    letters = sum(min(max(box.width / box.height, 1), 100) for box in shapes)
    if letters < OUTLINE_LETTERS or letters < OUTLINES_A_CHAR * sum(len(run.text) for run in page.drawing.runs):
        return None
    box = clipped(grown(Box.around(shapes), high / 2), paper(page))
    return box if box.area else None


def _shows_text(pdf: Pdf, page: Page, box: Box, *floors: tuple[float, ...]) -> bool:
    """Whether the box's lettering reaches any one of `floors`."""
    from pdflake.engine.page.ocr.image import ink

    pixels, _ = render_without_text(pdf, page.number, PROBE_DPI, PROBE_PIXELS, box, [paper(page)])
    scanned = floors[0] in (SCAN_TEXT, ONLY_TEXT)

    def is_enough(found: tuple[float, ...]) -> bool:
        return any(all(measure >= floor for measure, floor in zip(found, least, strict=True)) for least in floors)

    if is_enough(found := ink.lettering(pixels, any_way=scanned)):
        return True
    # The lines of a crooked scan are not seen as lines. A photograph is not plain enough to be worth a second look.
    skew = ink.find_skew(pixels) if scanned and found.plain > CROOKED_PLAIN else 0
    return bool(skew) and is_enough(ink.lettering(ink.straighten(pixels, skew)[0], any_way=True))
