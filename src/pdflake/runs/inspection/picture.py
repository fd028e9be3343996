"""A picture of a page with its blocks, their reading order and its table cells drawn over it."""

import io
from collections.abc import Iterable, Sequence
from itertools import pairwise

from PIL import Image, ImageDraw, ImageFont

from pdflake.core.types import FURNITURE, Box
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.render import render

Labelled = tuple[str, Sequence[float]]
Color = tuple[int, int, int]

# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLORS: dict[str, Color] = {
    "heading": (213, 94, 0),
    "paragraph": (0, 114, 178),
    "list_item": (86, 180, 233),
    "table": (0, 158, 115),
    "caption": (230, 159, 0),
    "footnote": (230, 159, 0),
    "figure": (204, 121, 167),
    "watermark": (204, 121, 167),
}
GREY: Color = (110, 110, 110)
DPI = 110
# A poster is drawn at a lower resolution, so that the picture stays a size that a browser opens.
MAX_PIXELS = 8_000_000
LABEL_PIXELS = 11


def draw_page(
    pdf: Pdf, number: int, blocks: Iterable[Labelled], cells: Iterable[Labelled] = (), dpi: float = DPI
) -> bytes:
    """A PNG. `blocks` are (kind, box) in reading order, numbered from 0 as in the lake; `cells` are (role, box)."""
    pixels, scale = render(pdf, number, dpi, MAX_PIXELS, color=True)
    picture = Image.fromarray(pixels)
    pen = ImageDraw.Draw(picture, "RGBA")
    placed = [(kind, _scaled(box, scale)) for kind, box in blocks]

    for role, box in cells:
        shade = None if role == "body" else (*COLORS["table"], 50)
        pen.rectangle(_scaled(box, scale), fill=shade, outline=(*COLORS["table"], 200))
    for kind, box in placed:
        color = COLORS.get(kind, GREY)
        pen.rectangle(box, fill=None if kind == "watermark" else (*color, 18), outline=color, width=2)
    middles = [((box.x0 + box.x1) / 2, (box.y0 + box.y1) / 2) for kind, box in placed if kind not in FURNITURE]
    for step in pairwise(middles):
        pen.line(step, fill=(*COLORS["heading"], 110), width=2)

    font = ImageFont.load_default(LABEL_PIXELS)
    for index, (kind, box) in enumerate(placed):
        label, at = f" {index} {kind} ", (max(box.x0, 0), max(box.y0, LABEL_PIXELS + 2))
        pen.rectangle(pen.textbbox(at, label, font, "ld"), fill=(*COLORS.get(kind, GREY), 220))
        pen.text(at, label, "white", font, "ld")

    png = io.BytesIO()
    picture.save(png, "PNG", compress_level=3)
    return png.getvalue()


def _scaled(box: Sequence[float], scale: float) -> Box:
    x0, y0, x1, y1 = (side * scale for side in box)
    return Box(min(x0, x1), min(y0, y1), max(x0, x1), max(y0, y1))
