"""The fonts that a file's pages use."""

from collections.abc import Iterable, Iterator

from pdflake.model import Font
from pdflake.pdf.document import Pdf


def read_fonts(pdf: Pdf) -> list[Font]:
    return [font for _, font in fonts_on(pdf, range(1, pdf.page_count + 1))]


def fonts_on(pdf: Pdf, numbers: Iterable[int]) -> Iterator[tuple[int, Font]]:
    """Each font in the resources of these pages, once, with its object number."""
    seen = set()
    for number in numbers:
        for xref, extension, kind, name, _, encoding in pdf.raw.get_page_fonts(number - 1):
            if xref not in seen:
                seen.add(xref)
                mapped = xref > 0 and pdf.raw.xref_get_key(xref, "ToUnicode")[0] != "null"
                embedded = extension != "n/a" or kind == "Type3"
                yield xref, Font(name or f"{kind} ({xref} 0 R)", kind, encoding, embedded, mapped)
