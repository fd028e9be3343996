"""Proving that a cleaned copy differs from its source only where the watermarks were.

The copy is rendered and read by MuPDF, which had no part in writing it.
"""

from collections import Counter
from collections.abc import Mapping

from pdflake.core.errors import DocumentError
from pdflake.core.types import Box, Page
from pdflake.engine.page.watermarks.baselines import Baselines
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.drawing.content import read_page
from pdflake.engine.pdf.operators.comparing import annotation_types, belongings, picture
from pdflake.engine.pdf.operators.paint import Paint

# Grey levels, of 255. A page with no translucent thing left on it is blended differently, which shifts a few.
SAME_GREY = 24
# Swashes and accents reach this far beyond a line's box, in font sizes; strokes and smoothing, this many points.
OVERHANG, BLEED = 0.5, 6
# Glyphs within this many points of where they were have not moved.
STILL = 0.1


def check_copy(source: Pdf, copy: Pdf, removed: Mapping[int, list[Paint]]) -> None:
    """Raises `DocumentError` at the first difference that is not meant."""
    before, after = belongings(source), belongings(copy)
    if changed := [name for name in before if before[name] != after[name]]:
        raise _refusal(f"its {changed[0]} would change")
    for number in range(1, source.page_count + 1):
        paints = removed.get(number, [])
        if all(_looks_different(source, copy, number, paints, afresh=afresh) for afresh in (False, True)):
            raise _refusal(f"page {number} would look different away from the watermark")
        if not paints:
            continue
        lost = len(annotation_types(source, number)) - len(annotation_types(copy, number))
        if lost != len({paint.annotation for paint in paints} - {None}):
            raise _refusal(f"page {number} would lose a link, field or note")
        marked, cleaned = (read_page(pdf, number, graphics=False) for pdf in (source, copy))
        if fault := _text_fault(marked, cleaned, paints):
            raise _refusal(f"on page {number} {fault}")


def _looks_different(source: Pdf, copy: Pdf, number: int, paints: list[Paint], *, afresh: bool) -> bool:
    (before, scale), (after, _) = picture(source, number, afresh=afresh), picture(copy, number, afresh=afresh)
    if before.shape != after.shape:
        return True
    changed = abs(before - after) > SAME_GREY
    for paint in paints:
        reach = BLEED + OVERHANG * paint.size
        x0, y0, x1, y1 = (
            max(0, round((side + sign * reach) * scale)) for side, sign in zip(paint.box, (-1, -1, 1, 1), strict=True)
        )
        changed[(slice(None),) * 2 if paint.in_pattern else (slice(y0, y1 + 1), slice(x0, x1 + 1))] = False
    return bool(changed.any())


def _text_fault(before: Page, after: Page, paints: list[Paint]) -> str | None:
    """A diagonal's box covers much of the page, so within it the glyphs are compared one by one."""
    sheet = Box(0, 0, before.width, before.height)
    baselines = Baselines([paint for paint in paints if paint.annotation is None], sheet)
    body, marked = Counter[tuple[str, int, int]](), 0
    for run in before.drawing.runs:
        for char, (x, y), is_mark in zip(run.text, run.origins, baselines.painted(run), strict=True):
            if not char.isspace():
                body[char, round(x / STILL), round(y / STILL)] += not is_mark
                marked += is_mark
    extra = 0
    for run in after.drawing.runs:
        for char, (x, y) in zip(run.text, run.origins, strict=True):
            if not char.isspace():
                near = ((char, round(x / STILL) + dx, round(y / STILL) + dy) for dx in (0, -1, 1) for dy in (0, -1, 1))
                key = next((key for key in near if body[key] > 0), None)
                body.subtract([key] if key else [])
                extra += key is None
    if body.total():
        return "text that is not the watermark would move or be lost"
    return "the watermark's text would still be there" if marked and extra >= marked else None


def _refusal(cause: str) -> DocumentError:
    return DocumentError(f"no copy was written, because {cause}")
