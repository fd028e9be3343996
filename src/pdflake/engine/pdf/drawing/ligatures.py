"""Ligatures that a font names only by glyph, such as T_h, of which one letter alone is read."""

import re
from collections.abc import Iterator
from typing import Any
from weakref import WeakKeyDictionary

from pymupdf import mupdf

from pdflake.core.types import TextRun
from pdflake.engine.pdf.containers import values
from pdflake.engine.pdf.document import Pdf

NAME = re.compile(r"[A-Za-z](?:_[A-Za-z])+(?=\.|$)")
# In a ToUnicode map: several letters, or a ligature's own character. Old Ghostscript kept only the last letter.
MAPPED = re.compile(rb"(?i)<(?:[0-9a-f]{8,}|fb0[0-4])>")
# A glyph is a ligature if its width is within this ratio of the ligature's. One letter alone is far narrower.
SAME_WIDTH = 0.08

# For each font's name and the letter that is read: the ligatures, each with its width in font sizes.
Ligatures = dict[str, dict[str, list[tuple[float, str]]]]
_fonts: WeakKeyDictionary[Pdf, dict[int, Ligatures]] = WeakKeyDictionary()


def restore_ligatures(pdf: Pdf, page: Any, runs: list[TextRun]) -> None:
    """Add the missing letters, with no width, as MuPDF does for the ligatures that it knows."""
    known = _fonts.setdefault(pdf, {})
    for font in fonts_of(page):
        number = mupdf.pdf_to_num(font)
        if not number or number not in known:
            known[number] = _ligatures(font)
        for name, ligatures in known[number].items():
            for run in runs:
                if not run.angle and name.startswith(run.font):
                    _restore(run, ligatures)


def fonts_of(page: Any) -> list[Any]:
    return _fonts_in(mupdf.pdf_page_resources(mupdf.pdf_page_from_fz_page(page.this)), forms=True)


def name_of(font: Any) -> str:
    return str(mupdf.pdf_to_name(mupdf.pdf_dict_gets(font, "BaseFont")))


def differences_of(font: Any) -> Iterator[tuple[int, str]]:
    """The codes to which a font's encoding gives glyphs of its own choice, each with the glyph's name."""
    differences, code = mupdf.pdf_dict_getp(font, "Encoding/Differences"), 0
    for index in range(mupdf.pdf_array_len(differences)):
        entry = mupdf.pdf_array_get(differences, index)
        if mupdf.pdf_is_int(entry):
            code = mupdf.pdf_to_int(entry)
        else:
            if 0 <= code < 256:
                yield code, mupdf.pdf_to_name(entry)
            code += 1


def _fonts_in(resources: Any, *, forms: bool) -> list[Any]:
    fonts = values(mupdf.pdf_dict_gets(resources, "Font"))
    for form in values(mupdf.pdf_dict_gets(resources, "XObject")) if forms else ():
        fonts += _fonts_in(mupdf.pdf_dict_gets(form, "Resources"), forms=False)
    return fonts


def _ligatures(font: Any) -> Ligatures:
    names = [(code, match[0]) for code, glyph in differences_of(font) if (match := NAME.match(glyph))]
    if not names:
        return {}
    to_unicode, widths = mupdf.pdf_dict_gets(font, "ToUnicode"), mupdf.pdf_dict_gets(font, "Widths")
    mapped = mupdf.pdf_is_stream(to_unicode)
    if mapped and MAPPED.search(mupdf.pdf_load_stream(to_unicode).fz_buffer_extract()):
        return {}
    first = mupdf.pdf_to_int(mupdf.pdf_dict_gets(font, "FirstChar"))
    found: dict[str, list[tuple[float, str]]] = {}
    for code, name in names:
        if 0 <= code - first < mupdf.pdf_array_len(widths):
            width = mupdf.pdf_to_real(mupdf.pdf_array_get(widths, code - first)) / 1000
            for letter in {name[0], name[-1]} if mapped else name[0]:
                found.setdefault(letter, []).append((width, name.replace("_", "")))
    return {name_of(font): found}


def _restore(run: TextRun, ligatures: dict[str, list[tuple[float, str]]]) -> None:
    for index in reversed([index for index, char in enumerate(run.text) if char in ligatures]):
        x0, y0, x1, y1 = run.boxes[index]
        whole = index + 1 < len(run.text) and run.boxes[index + 1][2] - run.boxes[index + 1][0] < 0.01
        error, letters = min((abs(x1 - x0 - width * run.size), text) for width, text in ligatures[run.text[index]])
        if not whole and error < SAME_WIDTH * (x1 - x0):
            rest = len(letters) - 1
            run.text = run.text[:index] + letters + run.text[index + 1 :]
            run.boxes = [*run.boxes[: index + 1], *[(x1, y0, x1, y1)] * rest, *run.boxes[index + 1 :]]
            run.origins = [*run.origins[: index + 1], *[(x1, run.origins[index][1])] * rest, *run.origins[index + 1 :]]
