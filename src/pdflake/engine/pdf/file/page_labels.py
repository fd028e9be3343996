"""The numbers that a file gives its pages, such as iv or A-3, which are what its readers cite."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import Any

from pymupdf import mupdf
from pymupdf.utils import integerToRoman

from pdflake.engine.pdf.containers import catalog_entry, items
from pdflake.engine.pdf.document import Pdf

# Numerals and letters grow with the number, so a higher one than this is written in digits.
HIGHEST_SPELLED = 5000


def page_labels(pdf: Pdf, numbers: Sequence[int]) -> list[str | None]:
    """The label of each of these pages, or None where it has none."""
    ranges = _ranges(pdf)
    starts = sorted(ranges)
    before = [bisect_right(starts, number - 1) for number in numbers]
    return [
        _label(ranges[starts[count - 1]], number - 1 - starts[count - 1]) if count else None
        for number, count in zip(numbers, before, strict=True)
    ]


def _ranges(pdf: Pdf) -> dict[int, Any]:
    """The number tree's entries, by the index of the page at which each starts."""
    ranges: dict[int, Any] = {}
    nodes, seen = [catalog_entry(pdf, "PageLabels")], set()
    for node in nodes:
        if not mupdf.pdf_is_indirect(node) or mupdf.pdf_to_num(node) not in seen:
            seen.add(mupdf.pdf_to_num(node))
            nodes += items(mupdf.pdf_dict_gets(node, "Kids"))
            entries = items(mupdf.pdf_dict_gets(node, "Nums"))
            ranges.update(zip(map(mupdf.pdf_to_int, entries[::2]), entries[1::2], strict=False))
    return ranges


def _label(entry: Any, offset: int) -> str | None:
    style = mupdf.pdf_to_name(mupdf.pdf_dict_gets(entry, "S"))
    number = max(mupdf.pdf_to_int(mupdf.pdf_dict_gets(entry, "St")), 1) + offset
    numeral = str(number) if style else ""
    if style in ("R", "r", "A", "a") and number <= HIGHEST_SPELLED:
        repeats, letter = divmod(number - 1, 26)
        numeral = integerToRoman(number) if style in "Rr" else chr(ord("A") + letter) * (repeats + 1)
    return (
        mupdf.pdf_to_text_string(mupdf.pdf_dict_gets(entry, "P")) + (numeral.lower() if style.islower() else numeral)
        or None
    )
