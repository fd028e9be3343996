"""A second read of a page, for what runs do not carry: which glyph of which font each character is."""

import math
import weakref
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from pymupdf import mupdf

from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.faces import Face
from pdflake.engine.pdf.fonts import fonts_on

GlyphKey = tuple[Face, int]  # a font and one of its glyph ids: everything that is printed alike


class Glyph(NamedTuple):
    face: Face
    gid: int  # negative for a code that has neither a glyph nor a meaning
    text: str  # what the file says that it means
    x: float
    y: float
    across: float  # one unit of the font along the baseline, in points
    down: float

    @property
    def key(self) -> GlyphKey:
        return self.face, self.gid


KEPT_PAGES = 40  # at half a megabyte each; a longer document is read again instead


class GlyphReader:
    """Gives the same Face for the same font on every page that it reads."""

    def __init__(self, pdf: Pdf) -> None:
        self._pdf = pdf
        self._faces: dict[int, Face] = {}
        self._identified = 0

    def read(self, number: int, names: Collection[str] | None = None) -> list[Glyph]:
        """The painted glyphs of a page in the order drawn: all, or those of the fonts with these names."""
        page, device = self._pdf.page(number), _Collector()
        mupdf.fz_run_page_contents(page.this, device, mupdf.FzMatrix(), mupdf.FzCookie())
        mupdf.fz_close_device(device)
        glyphs: list[Glyph] = []
        for text, matrix in device.texts:
            span = text.m_internal.head
            while span:
                face = self._faces.get(int(span.font.this)) or self._new_face(span, matrix)
                if names is None or face.name in names:
                    _add_span(span, face, matrix, glyphs)
                span = span.next
        return glyphs

    def identify(self, numbers: Iterable[int]) -> None:
        """Set `listed` on the faces of these pages, which have been read."""
        if self._identified == len(self._faces):
            return
        self._identified = len(self._faces)
        document = mupdf.pdf_specifics(self._pdf.raw.this)
        for xref, font in fonts_on(self._pdf, numbers):
            try:
                source = mupdf.pdf_new_indirect(document, xref, 0)
                loaded = mupdf.ll_pdf_load_font(document.m_internal, None, source.m_internal)
            except mupdf.FzErrorBase:
                continue
            if face := self._faces.get(int(loaded.font.this)):
                face.listed = font
            # While it is held, MuPDF will not drop the font from its cache and load it again as a new Face.
            weakref.finalize(self, mupdf.ll_pdf_drop_font, loaded)

    def _new_face(self, span: Any, matrix: tuple[float, ...]) -> Face:
        a, b, c, d, _, _ = matrix
        own = span.trm
        # The page's y axis points down and a font's points up, so ordinary text has a negative determinant.
        mirrored = bool(span.font.t3procs) and (own.a * own.d - own.b * own.c) * (a * d - b * c) > 0
        face = self._faces[int(span.font.this)] = Face(
            mupdf.FzFont(mupdf.ll_fz_keep_font(span.font)), mirrored=mirrored
        )
        return face


class GlyphsByPage(Mapping[int, list[Glyph]]):
    """The glyphs of some pages, read when they are asked for, with their faces identified."""

    def __init__(self, pdf: Pdf, numbers: Iterable[int]) -> None:
        self._reader = GlyphReader(pdf)
        self._numbers = dict.fromkeys(numbers)
        self._kept: dict[int, list[Glyph]] = {}

    def __getitem__(self, number: int) -> list[Glyph]:
        if number not in self._numbers:
            raise KeyError(number)
        if (glyphs := self._kept.get(number)) is None:
            glyphs = self._reader.read(number)
            self._reader.identify([number])
            if len(self._kept) < KEPT_PAGES:
                self._kept[number] = glyphs
        return glyphs

    def __iter__(self) -> Iterator[int]:
        return iter(self._numbers)

    def __len__(self) -> int:
        return len(self._numbers)


class _Collector(mupdf.FzDevice2):
    def __init__(self) -> None:
        super().__init__()
        self.texts: list[tuple[Any, tuple[float, ...]]] = []
        self.use_virtual_fill_text()
        self.use_virtual_stroke_text()
        self.use_virtual_clip_text()

    def fill_text(self, _: Any, text: Any, at: Any, *__: Any) -> None:
        # Text that is both filled and stroked comes twice in a row.
        if not self.texts or int(self.texts[-1][0].m_internal.this) != int(text.this):
            self.texts.append((mupdf.FzText(mupdf.ll_fz_keep_text(text)), (at.a, at.b, at.c, at.d, at.e, at.f)))

    clip_text = fill_text

    def stroke_text(self, context: Any, text: Any, _: Any, at: Any, *__: Any) -> None:
        self.fill_text(context, text, at)


def _add_span(span: Any, face: Face, matrix: tuple[float, ...], glyphs: list[Glyph]) -> None:
    a, b, c, d, e, f = matrix
    own, items = span.trm, mupdf.FzTextSpan(span).items
    across, down = own.a * a + own.b * c, own.a * b + own.b * d
    for index in range(span.len):
        item = items(index)
        code, gid, x, y = item.ucs, item.gid, item.x, item.y
        char = chr(code) if 0 <= code < 0xD800 or 0xE000 <= code <= 0x10FFFF else "\ufffd"
        if gid < 0:  # one more character of the glyph before
            if glyphs and glyphs[-1].face is face:
                glyphs[-1] = glyphs[-1]._replace(text=glyphs[-1].text + char)
        elif math.isfinite(x + y):
            if not gid and char == "\ufffd":  # the font has no such glyph, but its codes still differ
                gid = -1 - abs(item.cid)
            glyphs.append(Glyph(face, gid, char, x * a + y * c + e, x * b + y * d + f, across, down))
