"""Taking watermarks out of the way before layout."""

import logging
from collections import defaultdict
from dataclasses import replace
from itertools import groupby, product

from pdflake.core.settings import Settings
from pdflake.core.types import Block, Box, Drawing, Page, TextRun
from pdflake.engine.page.watermarks.baselines import Baselines
from pdflake.engine.page.watermarks.elements import Element
from pdflake.engine.page.watermarks.finding import Search
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.operators.paint import Paint

# Two readings of one image or shape agree to this many points.
SAME_BOX = 2.0

log = logging.getLogger(__name__)


def separate_watermarks(pdf: Pdf, pages: list[Page], settings: Settings) -> list[Element]:
    """Move each page's watermarks from its drawing to `watermark` blocks. Gives everything that was weighed."""
    if not pages:
        return []
    elements = Search(pdf, pages, settings.watermarks).elements
    marks = defaultdict(list)
    for element in elements:
        if element.is_mark:
            marks[element.context.number].append(element)
    for page in pages:
        if page.number in marks:
            _move(page, marks[page.number])
            log.debug("page %d: %d watermarks set aside", page.number, len(marks[page.number]))
    return elements


def _move(page: Page, marks: list[Element]) -> None:
    sheet = Box(0, 0, page.width, page.height)
    for mark in marks:
        whole = mark.whole
        if whole.box.overlap(sheet) and (mark.label or not mark.is_text):
            text = mark.label if mark.is_text else ""
            page.blocks.append(Block("watermark", text, _within(whole.box, sheet), whole.font, whole.size))
    paints = [paint for mark in marks if not mark.runs for paint in mark.paints if paint.annotation is None]
    _drop_text(page.drawing, marks, paints, sheet)
    _drop_shapes(page.drawing, paints, sheet)


def _drop_text(drawing: Drawing, marks: list[Element], paints: list[Paint], sheet: Box) -> None:
    known = {id(run) for mark in marks for run in mark.runs}
    drawing.runs = [run for run in drawing.runs if id(run) not in known]
    if paints:
        baselines = Baselines(paints, sheet)
        drawing.runs = [part for run in drawing.runs for part in _without(run, baselines.painted(run))]


def _drop_shapes(drawing: Drawing, paints: list[Paint], sheet: Box) -> None:
    if shapes := {_rounded(_within(paint.box, sheet)) for paint in paints if paint.kind != "text"}:
        near = {sides for shape in shapes for sides in product(*((side - 1, side, side + 1) for side in shape))}
        drawing.images = [box for box in drawing.images if _rounded(_within(box, sheet)) not in near]
        drawing.curves = [box for box in drawing.curves if _rounded(_within(box, sheet)) not in near]
        drawing.fills = [fill for fill in drawing.fills if _rounded(_within(fill.box, sheet)) not in near]


def _without(run: TextRun, painted: list[bool]) -> list[TextRun]:
    if not any(painted):
        return [run]
    parts, start = [], 0
    for is_mark, group in groupby(painted):
        part = slice(start, start := start + len(list(group)))
        if not is_mark:
            parts.append(replace(run, text=run.text[part], boxes=run.boxes[part], origins=run.origins[part]))
    return parts


def _within(box: Box, sheet: Box) -> Box:
    return Box(max(box.x0, 0), max(box.y0, 0), min(box.x1, sheet.x1), min(box.y1, sheet.y1))


def _rounded(box: Box) -> tuple[int, ...]:
    return tuple(round(side / SAME_BOX) for side in box)
