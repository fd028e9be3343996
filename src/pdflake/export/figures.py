"""A document's figures as PNG files, cut from pictures of their pages."""

import io
import math
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from pdflake.core.types import Document

if TYPE_CHECKING:
    from pdflake.engine.pdf.document import Pdf

# Given a page's number, a PNG of the whole page.
PagePicture = Callable[[int], bytes]

# In points: the room left around a figure, for the strokes on its edge.
MARGIN = 2.0
# Small print stays sharp. A poster gets less, so that a browser can open it.
DPI, MAX_PIXELS = 160, 12_000_000


def page_picture(pdf: "Pdf", number: int) -> bytes:
    from PIL import Image

    from pdflake.engine.pdf.render import render

    png = io.BytesIO()
    Image.fromarray(render(pdf, number, DPI, MAX_PIXELS, color=True)[0]).save(png, "PNG", compress_level=1)
    return png.getvalue()


def write_figures(document: Document, picture_of: PagePicture, folder: Path) -> dict[int, Path]:
    """The file of each figure, by the `id` of its block."""
    from PIL import Image

    files = {}
    for page in document.pages:
        figures = [block for block in page.blocks if block.kind == "figure"]
        if not figures:
            continue
        whole = Image.open(io.BytesIO(picture_of(page.number)))
        folder.mkdir(parents=True, exist_ok=True)
        for number, block in enumerate(figures, 1):
            x0, y0, x1, y1 = (edge * whole.width / page.width for edge in block.box.grown(MARGIN))
            left, top = max(int(x0), 0), max(int(y0), 0)
            right, bottom = min(math.ceil(x1), whole.width), min(math.ceil(y1), whole.height)
            if right > left and bottom > top:
                files[id(block)] = folder / f"page-{page.number}-{number}.png"
                whole.crop((left, top, right, bottom)).save(files[id(block)])
    return files
