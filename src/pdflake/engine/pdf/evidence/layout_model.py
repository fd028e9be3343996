"""PyMuPDF's bundled models of a page's regions: one reads its text and paths, and one sees its picture too."""

import functools
import os
from typing import Any, NamedTuple

import pymupdf

from pdflake.core.types import Box
from pdflake.engine.pdf.document import Pdf


class Region(NamedTuple):
    """`label` is the model's own: text, title, section-header, list-item, table, picture, caption, footnote,
    formula, page-header or page-footer."""

    box: Box
    label: str


def find_regions(pdf: Pdf, number: int, angle: int = 0, with_picture: bool = True) -> list[Region]:
    """The regions of a page whose text is printed at `angle`, with boxes as the page is displayed.

    The picture triples the time and the memory.
    """
    page = pdf.page(number)
    turn = (page.rotation + angle) % 360
    if not (turn or page.rotation):
        return _predict(page, with_picture)
    # The model knows only upright text on a page with no /Rotate, so it is shown a copy that is one.
    with pymupdf.open() as copy:
        copy.insert_pdf(pdf.raw, from_page=number - 1, to_page=number - 1, links=False, annots=False, widgets=False)
        upright = copy[0]
        upright.set_rotation(turn)
        back = upright.derotation_matrix * page.rotation_matrix
        upright.remove_rotation()
        found = _predict(copy.reload_page(upright), with_picture)
    return [Region(Box(*(pymupdf.Rect(box) * back)), label) for box, label in found]


def _predict(page: Any, with_picture: bool) -> list[Region]:
    found = _model(with_picture).predict(_Page(page, with_picture))
    return [Region(Box(*box), label) for *box, label in found]


class _Page:
    """A page that spares the model's package the work that it can do without."""

    def __init__(self, page: Any, with_picture: bool) -> None:
        self._page, self._with_picture = page, with_picture

    def __getattr__(self, name: str) -> Any:
        return getattr(self._page, name)

    def get_pixmap(self) -> Any:
        return self._page.get_pixmap() if self._with_picture else pymupdf.Pixmap(pymupdf.csRGB, (0, 0, 1, 1))

    def get_textpage(self, flags: int) -> Any:
        """Looking for underlines and false bold takes as long as all the rest, and changes few regions."""
        return self._page.get_textpage(flags=flags if self._with_picture else flags & ~pymupdf.TEXT_COLLECT_STYLES)


@functools.cache
def _model(with_picture: bool) -> Any:
    # Workers already fill the cores. The package takes no session options, so ONNX Runtime is told by its environment.
    os.environ.setdefault("ORT_INTRA_OP_NUM_THREADS", "1")
    # Importing the package loads a model for PyMuPDF's own use, unless it seems to have one.
    pymupdf._get_layout = pymupdf._get_layout or _load_theirs
    from pymupdf.layout.onnx.BoxRFDGNN import BoxRFDGNN

    options = {} if with_picture else {"feature_set_name": "rf", "imf_model_path": ""}
    model = BoxRFDGNN(**options, table_grid_model_ver="V1")  # it must be given a network for grids: this is the least
    model.table_grid_extractor = None
    return model


def _load_theirs(*args: Any, **kwargs: Any) -> Any:
    pymupdf._get_layout = None
    pymupdf.layout.activate()
    return pymupdf._get_layout(*args, **kwargs)
