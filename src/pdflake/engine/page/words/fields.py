"""What is typed into form fields, as words among the page's own."""

import math
from dataclasses import replace
from statistics import median

from pdflake.core.types import Drawing, Page, Word
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.file.forms import field_words, has_fields

# A field's word repeats a printed one that covers this share of it, as in a flattened form that kept its fields.
COVERED = 0.3


def add_field_words(pdf: Pdf | None, page: Page, drawing: Drawing) -> None:
    """Leaves out what the page prints too, and fields that were taken as watermarks."""
    if not pdf or not has_fields(pdf, page.number):
        return
    typed: list[Word] = []
    with pdf.salvaging("a form field", page.findings, page.number):
        typed = field_words(pdf, page.number)
    printed: dict[str, list[Word]] = {}
    for word in drawing.words:
        printed.setdefault(word.text, []).append(word)
    marks = [block for block in page.blocks if block.kind == "watermark"]
    usual = median([word.size for word in drawing.words] or [math.inf])
    drawing.words += [
        _no_larger(word, usual)
        for word in typed
        if not any(other.box.overlap(word.box) > COVERED * word.box.area for other in printed.get(word.text, ()))
        and not any(word.text in mark.text and mark.box.holds(word.box) for mark in marks)
    ]


def _no_larger(word: Word, size: float) -> Word:
    """A value is often sized to fill its box, which does not make it a heading."""
    if word.size <= size or word.angle:
        return word
    middle = (word.box.y0 + word.box.y1) / 2
    return replace(word, size=size, box=word.box._replace(y0=middle - size / 2, y1=middle + size / 2))
