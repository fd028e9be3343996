"""How much drawing a page asks for, found without drawing it."""

import re
from collections import Counter
from typing import Any, NamedTuple

from pymupdf import mupdf

from pdflake.core.errors import DocumentError
from pdflake.core.settings.limits import LimitSettings
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.operators.declarations import INLINE_IMAGE

# Only an estimate rests on this pattern: text that happens to match it can do no harm.
DRAWN_OBJECT = re.compile(rb"/([!-~]{1,127}?)\s+Do\b")
NAME = re.compile(rb"#([0-9a-fA-F]{2})")
# The resources through which a page can paint a picture, if it has none inline.
PICTURED = ("XObject", "Pattern", "Shading")
PIECE = 1 << 16  # bytes unpacked at once


class Content(NamedTuple):
    size: int  # the bytes of drawing operations, with a form counted each time that it is drawn
    may_have_images: bool


class ContentMeter:
    """Measures the pages of one file, and refuses those that are past a limit."""

    def __init__(self, pdf: Pdf, limits: LimitSettings) -> None:
        self._document = mupdf.pdf_specifics(pdf.raw.this)
        self._limits = limits
        self._most = limits.drawing_mb << 20
        self._piece = bytearray(PIECE)
        self._forms: dict[int, int] = {}

    def measure(self, number: int) -> Content:
        try:
            page = mupdf.pdf_lookup_page_obj(self._document, number - 1)
            resources = mupdf.pdf_dict_get_inheritable(page, mupdf.PDF_ENUM_NAME_Resources)
            data = self._read(mupdf.pdf_dict_get(page, mupdf.PDF_ENUM_NAME_Contents))
            named = any(mupdf.pdf_dict_len(mupdf.pdf_dict_gets(resources, key)) for key in PICTURED)
            return Content(self._size(data, resources, 0), named or (b"BI" in data and bool(INLINE_IMAGE.search(data))))
        except DocumentError as error:
            raise DocumentError(f"page {number} {error}") from None
        except (mupdf.FzErrorFormat, mupdf.FzErrorLibrary, mupdf.FzErrorSyntax):
            return Content(0, True)  # damage is for the reader to report, which gets further than this does

    def _read(self, contents: Any) -> bytes:
        """A piece at a time, since a small stream can unpack to gigabytes."""
        stream, pieces = mupdf.pdf_open_contents_stream(self._document, contents), list[bytes]()
        while count := mupdf.fz_read(stream, mupdf.python_mutable_buffer_data(self._piece), PIECE):
            pieces.append(bytes(self._piece[:count]))
            self._checked((len(pieces) - 1) * PIECE + count)
        return b"".join(pieces)

    def _size(self, data: bytes, resources: Any, depth: int) -> int:
        size, objects = len(data), mupdf.pdf_dict_get(resources, mupdf.PDF_ENUM_NAME_XObject)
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
            self._forms[xref] = self._size(self._read(drawn), own if mupdf.pdf_is_dict(own) else resources, depth)
        return self._forms[xref]

    def _checked(self, size: int) -> int:
        if size > self._most:
            raise DocumentError(f"has more than {self._limits.drawing_mb} MB of drawing operations (limits.drawing_mb)")
        return size
