"""PyMuPDF's bundled layout model."""

import functools
from typing import Any, NamedTuple
from unittest import mock

import pymupdf

from pdflake.model import Box
from pdflake.pdf.document import Pdf


class Region(NamedTuple):
    """`label` is the model's own: text, title, section-header, list-item, table, picture, caption, footnote,
    formula, page-header or page-footer."""

    box: Box
    label: str


def find_regions(pdf: Pdf, number: int) -> list[Region]:
    page = pdf.page(number)
    return [Region(Box(*(pymupdf.Rect(box) * page.rotation_matrix)), label) for *box, label in _model()(page)]


@functools.cache
def _model() -> Any:
    import onnxruntime

    make_options = onnxruntime.SessionOptions

    def one_thread() -> Any:
        options = make_options()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        return options

    # Workers already fill the cores, and the model offers no other way to set its threads.
    with mock.patch.object(onnxruntime, "SessionOptions", one_thread):
        import pymupdf.layout
    return pymupdf._get_layout
