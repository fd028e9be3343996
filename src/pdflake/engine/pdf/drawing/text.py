"""A text page's characters as runs, whose boxes and origins stay in two arrays for the whole page."""

import functools
import math
import re

import numpy as np
from pymupdf import mupdf

from pdflake.core.arrays import Array, Rows
from pdflake.core.types import TextRun
from pdflake.engine.pdf.drawing.text_page import TextPage, font_at

# Glyphs that are both filled and outlined are how word processors embolden a font that has no bold.
OUTLINED = mupdf.FZ_STEXT_FILLED | mupdf.FZ_STEXT_STROKED
BOLD_NAME = re.compile(
    r"(?i:bold|black|heavy|demi(?!light))|-Medi(?:Ital)?$|[-.](?:Bd|B|BI|Blk|Hv|Sb)(?:It|Cn)?$|(?:CM|SF)BX"
)
# In font sizes: a character this far above the start of its line is a superscript, and begins a run.
RAISED = 0.1
# In points: a larger glyph comes of a broken matrix, and would overflow the arithmetic that follows.
LARGEST = 1e6
LAST_CODE, UNKNOWN = 0x10FFFF, 0xFFFD


@np.errstate(invalid="ignore")
def read_runs(page: TextPage) -> tuple[list[TextRun], list[TextRun]]:
    """The runs that are on the page, and those among them that only clip other paint."""
    chars, line = page.chars, page.char_lines
    level = ((page.lines["direction"][:, 0] == 1) & (page.lines["vertical"] == 0))[line]
    origins = chars["origin"].astype(float)
    boxes = _boxes(chars)
    raised = level & (origins[:, 1] < origins[:, 1][np.searchsorted(line, line)] - RAISED * chars["size"])
    sheet, (x0, y0, x1, y1) = page.raw.m_internal.mediabox, boxes.T
    seen = (x1 > sheet.x0) & (x0 < sheet.x1) & (y1 > sheet.y0) & (y0 < sheet.y1)
    seen &= np.maximum(chars["size"], np.maximum(x1 - x0, y1 - y0)) < LARGEST
    if not seen.all():
        chars, line, origins, boxes, raised = chars[seen], line[seen], origins[seen], boxes[seen], raised[seen]
    fonts, faces = _fonts(chars["font"])
    begins = np.zeros(len(chars), bool)
    begins[:1] = True
    for column in (line, raised, chars["flags"], chars["argb"], chars["size"], faces):
        begins[1:] |= column[1:] != column[:-1]
    starts = np.flatnonzero(begins)
    codes = chars["code"]
    text = np.where(codes > LAST_CODE, UNKNOWN, codes).astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")

    lines, bounds = line[starts], [*starts.tolist(), len(chars)]
    sizes, flags, colors = (chars[name][starts].tolist() for name in ("size", "flags", "argb"))
    angles = [0 if across == 1 else _angle(across, down) for across, down in page.lines["direction"][lines].tolist()]
    verticals, orders = (page.lines["vertical"][lines] > 0).tolist(), page.line_blocks[lines].tolist()
    runs = [
        TextRun(text[start:stop], Rows(boxes, start, stop), Rows(origins, start, stop), font, size, angle,
            bold or flag & OUTLINED == OUTLINED, italic, argb & 0xFFFFFF, (argb >> 24) / 255, vertical, order)
        for start, stop, (font, bold, italic), size, angle, flag, argb, vertical, order in zip(
            bounds, bounds[1:], map(fonts.__getitem__, faces[starts].tolist()), sizes, angles, flags, colors,
            verticals, orders, strict=False,
        )
    ]  # fmt: skip
    clips = mupdf.FZ_STEXT_CLIPPED
    return runs, [run for run, flag in zip(runs, flags, strict=True) if flag & clips and not run.opacity]


def _boxes(chars: Array) -> Array:
    a, b, c, d = chars["quad"].transpose(1, 2, 0).astype(float, order="C")
    low, high = np.minimum(np.minimum(a, b), np.minimum(c, d)), np.maximum(np.maximum(a, b), np.maximum(c, d))
    return np.concatenate([low, high]).T


def _angle(across: float, down: float) -> int:
    return round(math.degrees(math.atan2(-down, across))) % 360 if math.isfinite(across + down) else 0


def _fonts(addresses: Array) -> tuple[list[tuple[str, bool, bool]], Array]:
    """The distinct fonts, and the index of each character's. A file may hold one font under several encodings."""
    known = np.array(sorted({*addresses[:1].tolist(), *addresses[1:][addresses[1:] != addresses[:-1]].tolist()}))
    indexes: dict[tuple[str, bool, bool], int] = {}
    own = np.array([indexes.setdefault(_font(address), len(indexes)) for address in known.tolist()])
    return list(indexes), own[np.searchsorted(known, addresses)]


def _font(address: int) -> tuple[str, bool, bool]:
    """Its name, with each byte as one character, and whether it is bold, and italic."""
    font = font_at(address)
    name, is_named_bold = _named(mupdf.ll_fz_font_name(font))
    return name, is_named_bold or bool(mupdf.ll_fz_font_is_bold(font)), bool(mupdf.ll_fz_font_is_italic(font))


@functools.lru_cache(maxsize=1024)
def _named(name: str) -> tuple[str, bool]:
    name = name.encode(errors="surrogateescape").decode("latin-1")
    return name, bool(BOLD_NAME.search(name))
