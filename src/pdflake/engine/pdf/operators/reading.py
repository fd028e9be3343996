"""A page's painting operators, through its forms, patterns and annotations."""

import contextlib
from collections.abc import Iterator
from typing import Any

import pikepdf
from pymupdf import mupdf

from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.operators.declarations import STAMP_TYPES, WATERMARK_NAME
from pdflake.engine.pdf.operators.interpreter import Interpreter, Resources, State
from pdflake.engine.pdf.operators.matrices import Matrix, bounds, matrix_of, multiply
from pdflake.engine.pdf.operators.objects import dig, inherited, members, open_objects, page_object
from pdflake.engine.pdf.operators.paint import Paint, Painting

READ_ONLY = 1  # a field's flag; one that can be filled in is no watermark, whatever its name


class OperatorReader:
    def __init__(self, pdf: Pdf, objects: Any) -> None:
        self.pdf, self.objects = pdf, objects
        self.resources = Resources(pdf)

    def content(self, number: int) -> Painting:
        page = page_object(self.pdf, self.objects, number)
        interpreter = Interpreter(self.resources)
        interpreter.run(page, inherited(page, "/Resources"), State(self._transform(number)))
        return Painting(interpreter.paints, interpreter.within)

    def stamps(self, number: int) -> list[Paint]:
        """What is painted by the annotations that could be watermarks. Signatures never are."""
        page, paints = page_object(self.pdf, self.objects, number), []
        for index, annotation in enumerate(members(dig(page, "/Annots"))):
            kind = str(dig(annotation, "/Subtype"))[1:]
            if kind in STAMP_TYPES and inherited(annotation, "/FT") != "/Sig":
                with contextlib.suppress(TypeError, ValueError, ZeroDivisionError):  # it has no usable rectangle
                    for paint in self._appearance(annotation, kind, self._transform(number)):
                        paint.annotation = index
                        paints.append(paint)
        return paints

    def _appearance(self, annotation: Any, kind: str, to_page: Matrix) -> list[Paint]:
        rect = bounds(annotation.get("/Rect"), matrix_of(None))
        name = str(dig(annotation, "/T") or "") if kind == "Widget" else str(dig(annotation, "/Name") or "")
        is_read_only = kind != "Widget" or int(inherited(annotation, "/Ff") or 0) & READ_ONLY
        named = kind == "Watermark" or (is_read_only and WATERMARK_NAME.search(name))
        state = State(to_page, declared="a watermark annotation" if named else "")
        state.group_alpha = float(annotation.get("/CA", 1))
        interpreter = Interpreter(self.resources)
        form = dig(annotation, "/AP", "/N")
        form = form if isinstance(form, pikepdf.Stream) else dig(form, dig(annotation, "/AS"))
        if isinstance(form, pikepdf.Stream):
            box = bounds(form.get("/BBox"), matrix_of(form.get("/Matrix")))
            across, down = rect.width / box.width, rect.height / box.height
            state.ctm = multiply((across, 0, 0, down, rect.x0 - box.x0 * across, rect.y0 - box.y0 * down), to_page)
            interpreter.enter_layer(state, annotation.get("/OC"))
            interpreter.run_form(form, None, state)
        # Its whole rectangle, which also stands for shapes that are not listed and for a missing appearance.
        opacity = min((paint.opacity for paint in interpreter.paints if paint.kind == "path"), default=1.0)
        whole = Paint("path", bounds(rect, to_page), opacity=opacity, declared=state.declared)
        return [whole, *interpreter.paints]

    def _transform(self, number: int) -> Matrix:
        page, m = self.pdf.page(number), mupdf.FzMatrix()
        mupdf.pdf_page_transform(page._pdf_page(), mupdf.FzRect(), m)
        return m.a, m.b, m.c, m.d, m.e, m.f


@contextlib.contextmanager
def read_operators(pdf: Pdf) -> Iterator[OperatorReader]:
    with open_objects(pdf) as objects:
        reader = OperatorReader(pdf, objects)
        with contextlib.closing(reader.resources):
            yield reader
