"""The fonts that a file's pages use."""

import contextlib
from collections.abc import Iterable, Iterator

from pymupdf import mupdf

from pdflake.core.types import Font
from pdflake.engine.pdf.containers import page_dictionary, values
from pdflake.engine.pdf.document import Pdf


def read_fonts(pdf: Pdf) -> list[Font]:
    return [font for _, font in fonts_on(pdf, range(1, pdf.page_count + 1))]


def fonts_on(pdf: Pdf, numbers: Iterable[int]) -> Iterator[tuple[int, Font]]:
    """Each font in the resources of these pages, once, with its object number."""
    seen, met = set(), set[int]()
    for number in numbers:
        sources = _fonts_and_forms(pdf, number)
        if sources <= met:  # listing a page's fonts costs as much as reading its text
            continue
        met |= sources - {0}
        for xref, extension, kind, name, _, encoding in pdf.raw.get_page_fonts(number - 1):
            if xref not in seen:
                seen.add(xref)
                mapped = xref > 0 and pdf.raw.xref_get_key(xref, "ToUnicode")[0] != "null"
                embedded = extension != "n/a" or kind == "Type3"
                yield xref, Font(_legible(name) or f"{kind} ({xref} 0 R)", kind, encoding, embedded, mapped)


def _fonts_and_forms(pdf: Pdf, number: int) -> set[int]:
    """The object numbers of the fonts and forms that a page names, with 0 for any that is written in place."""
    resources = mupdf.pdf_dict_get_inheritable(page_dictionary(pdf, number), mupdf.PDF_ENUM_NAME_Resources)
    fonts, drawn = (values(mupdf.pdf_dict_gets(resources, key)) for key in ("Font", "XObject"))
    forms = [each for each in drawn if mupdf.pdf_dict_get_name(each, mupdf.PDF_ENUM_NAME_Subtype) != "Image"]
    return set(map(mupdf.pdf_to_num, fonts + forms))


def _legible(name: str) -> str:
    """A font's name is bytes in no stated encoding. Beyond ASCII they are nearly always UTF-8 or GB 2312."""
    for codec in ("utf-8", "gb2312"):
        with contextlib.suppress(UnicodeError):
            return name.encode("latin-1").decode(codec)
    return name
