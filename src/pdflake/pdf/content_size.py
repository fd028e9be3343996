"""How much drawing a page asks for, found without drawing it."""

import re
from collections import Counter
from typing import Any

from pymupdf import mupdf

from pdflake.errors import DocumentError
from pdflake.pdf.document import Pdf
from pdflake.settings.limits import LimitSettings

# Only an estimate rests on this pattern: text that happens to match it can do no harm.
DRAWN_OBJECT = re.compile(rb"/([!-~]{1,127}?)\s+Do\b")
NAME = re.compile(rb"#([0-9a-fA-F]{2})")


class ContentMeter:
    """Measures the pages of one file, and refuses those that are past a limit."""

    def __init__(self, pdf: Pdf, limits: LimitSettings) -> None:
        self._document = mupdf.pdf_specifics(pdf.raw.this)
        self._limits = limits
        self._most = limits.drawing_mb << 20
        self._forms: dict[int, int] = {}

    def measure(self, number: int) -> int:
        """The bytes of drawing operations on the page, with a form counted each time that it is drawn."""
        try:
            page = mupdf.pdf_lookup_page_obj(self._document, number - 1)
            resources = mupdf.pdf_dict_get_inheritable(page, mupdf.PDF_ENUM_NAME_Resources)
            return self._content(mupdf.pdf_dict_get(page, mupdf.PDF_ENUM_NAME_Contents), resources, 0)
        except DocumentError as error:
            raise DocumentError(f"page {number} {error}") from None
        except (mupdf.FzErrorFormat, mupdf.FzErrorLibrary, mupdf.FzErrorSyntax):
            return 0  # damage is for the reader to report, which gets further than this does

    def _content(self, contents: Any, resources: Any, depth: int) -> int:
        size = self._checked(mupdf.fz_skip(mupdf.pdf_open_contents_stream(self._document, contents), self._most + 1))
        objects = mupdf.pdf_dict_get(resources, mupdf.PDF_ENUM_NAME_XObject)
        if mupdf.pdf_dict_len(objects):
            stream = mupdf.pdf_open_contents_stream(self._document, contents)
            data = mupdf.fz_buffer_extract(mupdf.fz_read_all(stream, size))
            for name, times in Counter(DRAWN_OBJECT.findall(data) if b"Do" in data else ()).items():
                key = NAME.sub(lambda code: bytes.fromhex(code[1].decode()), name.rpartition(b"/")[2])
                drawn = mupdf.pdf_dict_gets(objects, key.decode("latin-1"))
                size = self._checked(size + times * self._object(drawn, resources, depth + 1))
        return size

    def _object(self, drawn: Any, resources: Any, depth: int) -> int:
        if mupdf.pdf_dict_get_name(drawn, mupdf.PDF_ENUM_NAME_Subtype) != "Form":
            width = mupdf.pdf_dict_get_int(drawn, mupdf.PDF_ENUM_NAME_Width)
            pixels = width * mupdf.pdf_dict_get_int(drawn, mupdf.PDF_ENUM_NAME_Height)
            if pixels > self._limits.image_pixels:
                raise DocumentError(f"has an image of {pixels:,} pixels, past limits.image_pixels")
            return 0
        if depth > self._limits.form_depth:
            raise DocumentError(f"nests forms more than {self._limits.form_depth} deep (limits.form_depth)")
        xref = mupdf.pdf_to_num(drawn)
        if xref not in self._forms:
            self._forms[xref] = 0  # a form that draws itself is drawn once
            own = mupdf.pdf_dict_get(drawn, mupdf.PDF_ENUM_NAME_Resources)
            self._forms[xref] = self._content(drawn, own if mupdf.pdf_is_dict(own) else resources, depth)
        return self._forms[xref]

    def _checked(self, size: int) -> int:
        if size > self._most:
            raise DocumentError(f"has more than {self._limits.drawing_mb} MB of drawing operations (limits.drawing_mb)")
        return size
