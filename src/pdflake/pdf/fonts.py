"""The fonts that a file's pages use."""

from pdflake.model import Font
from pdflake.pdf.document import Pdf


def read_fonts(pdf: Pdf) -> list[Font]:
    fonts: dict[int, Font] = {}
    for index in range(pdf.page_count):
        for xref, extension, kind, name, _, encoding in pdf.raw.get_page_fonts(index):
            if xref not in fonts:
                mapped = xref > 0 and pdf.raw.xref_get_key(xref, "ToUnicode")[0] != "null"
                fonts[xref] = Font(name, kind, encoding, extension != "n/a" or kind == "Type3", mapped)
    return list(fonts.values())
