"""What operators refer to: fonts and colour spaces. MuPDF loads them, so they read as they do in ingest."""

import ctypes
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import pikepdf
import pymupdf
from pymupdf import mupdf

from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.operators.objects import dig, in_mupdf

UNKNOWN = "\ufffd"
IDENTITY = ("Identity-H", "Identity-V")
LONGEST_CODE = 4  # bytes


class Glyph(NamedTuple):
    text: str
    advance: float  # in font sizes
    is_space: bool  # word spacing applies to it


class Typeface:
    """Turns the bytes of a shown string into glyphs."""

    def __init__(self, pdf: Pdf, font: Any) -> None:
        document = pymupdf._as_pdf_document(pdf.raw).m_internal
        self._font = font
        self._glyphs: dict[tuple[int, int], Glyph] = {}
        try:
            found = in_mupdf(pdf, font if font is not None else pikepdf.Dictionary())
            self._loaded = mupdf.ll_pdf_load_font(document, None, found.m_internal)
        except mupdf.FzErrorBase:
            self._loaded = mupdf.ll_pdf_load_hail_mary_font(document)
        self.name = self._loaded.font.name.encode(errors="surrogateescape").decode(errors="replace")
        self.vertical = bool(self._loaded.wmode)
        is_identity, is_composite = self._loaded.encoding.cmap_name in IDENTITY, dig(font, "/Subtype") == "/Type0"
        self._one_byte, self._two_bytes = is_identity and not is_composite, is_identity and is_composite

    def close(self) -> None:
        mupdf.ll_pdf_drop_font(self._loaded)

    def glyphs(self, raw: bytes) -> list[Glyph]:
        known = self._glyphs
        return [known.get(code) or known.setdefault(code, self._glyph(*code)) for code in self._codes(raw)]

    def _codes(self, raw: bytes) -> Iterator[tuple[int, int]]:
        """Each character code, after its length in bytes."""
        if self._one_byte:
            yield from ((1, byte) for byte in raw)
        elif self._two_bytes:
            yield from ((2, high << 8 | low) for high, low in zip(raw[::2], raw[1::2], strict=False))
        else:
            view, at = memoryview(raw + bytes(LONGEST_CODE)), 0
            end = mupdf.python_buffer_data(view[len(raw) :])
            while at < len(raw):
                length, code = mupdf.ll_pdf_decode_cmap(self._loaded.encoding, mupdf.python_buffer_data(view[at:]), end)
                yield length, code
                at += max(length, 1)

    def _glyph(self, length: int, code: int) -> Glyph:
        font = self._loaded
        cid = mupdf.ll_pdf_lookup_cmap(font.encoding, code)
        if cid < 0:
            return Glyph("", 0.0, (length, code) == (1, 32))
        metrics = mupdf.ll_pdf_lookup_vmtx(font, cid) if self.vertical else mupdf.ll_pdf_lookup_hmtx(font, cid)
        point = mupdf.ll_pdf_lookup_cmap(font.to_unicode, cid) if font.to_unicode else -1
        text = self._ligatures.get(code, "") if point < 0 else ""
        if point <= 0 and cid < font.cid_to_ucs_len:
            point = ctypes.cast(int(font.cid_to_ucs), ctypes.POINTER(ctypes.c_ushort))[cid]
        is_character = 0 < point < 0xD800 or 0xDFFF < point <= 0x10FFFF
        return Glyph(text or (chr(point) if is_character else UNKNOWN), metrics.w / 1000, (length, code) == (1, 32))

    @cached_property
    def _ligatures(self) -> dict[int, str]:
        """Codes that stand for several characters, which MuPDF's Python interface cannot return."""
        cmap, pairs = dig(self._font, "/ToUnicode"), []
        try:
            entries = pikepdf.parse_content_stream(cmap) if isinstance(cmap, pikepdf.Stream) else []
            for entry in entries:
                values = list(entry.operands)
                if str(entry.operator) == "endbfchar":
                    pairs += [(int.from_bytes(bytes(a)), b) for a, b in zip(values[::2], values[1::2], strict=False)]
                elif str(entry.operator) == "endbfrange":
                    for low, target in zip(values[::3], values[2::3], strict=False):
                        targets = list(target) if isinstance(target, pikepdf.Array) else [target]
                        pairs += enumerate(targets, int.from_bytes(bytes(low)))
            return {code: bytes(text).decode("utf-16-be", "replace") for code, text in pairs}
        except (pikepdf.PdfError, TypeError):
            return {}


class ColorSpace:
    def __init__(self, pdf: Pdf, space: Any) -> None:
        self._known: dict[tuple[float, ...], int] = {}
        try:
            self._loaded = mupdf.pdf_load_colorspace(in_mupdf(pdf, space))
        except mupdf.FzErrorBase:
            self._loaded = mupdf.fz_device_gray()

    def rgb(self, values: Sequence[float]) -> int:
        """0xRRGGBB."""
        key = (*values, 0.0, 0.0, 0.0, 0.0)[:4]
        if key not in self._known:
            self._known[key] = 0
            if mupdf.fz_colorspace_n(self._loaded) <= len(key):
                to, via = mupdf.fz_device_rgb(), mupdf.FzColorspace()
                parts = mupdf.fz_convert_color(self._loaded, list(key), to, via, mupdf.FzColorParams())[:3]
                self._known[key] = int.from_bytes(bytes(round(255 * min(max(part, 0), 1)) for part in parts))
        return self._known[key]
