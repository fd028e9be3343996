"""One document's pages, each read as cheaply as its use allows, and only once."""

from collections.abc import Collection, Sequence

from pdflake.core.frame import Frame
from pdflake.core.settings import Settings
from pdflake.core.types import FURNITURE, Block, Bookmark, Box, Document, Field, Page
from pdflake.engine import pipeline
from pdflake.engine.facts.vocabulary import words
from pdflake.engine.page.watermarks.separation import separate_watermarks
from pdflake.engine.page.words.orientation import main_angle_and_size
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.metadata import read_markup
from pdflake.engine.pdf.plain import plain_lines, plain_outline
from pdflake.runs.harvest.pages.phrases import Phrase, from_blocks, from_words
from pdflake.runs.harvest.pages.text import PageText

NOWHERE = Box(0, 0, 0, 0)


class SlowPagesError(Exception):
    """A page needs repair or OCR, and the caller has not allowed the time for that."""


class Pages:
    def __init__(self, pdf: Pdf, doc_id: str, settings: Settings, *, patient: bool = True) -> None:
        self.pdf, self.count = pdf, pdf.page_count
        self.needs: set[str] = set()  # the OCR that pages had to go without
        self._doc_id, self.settings, self._patient = doc_id, settings, patient
        # Listing a long file's fonts and annotations costs more than the harvest, so it waits until it is needed.
        self._triaged = pipeline.triage(pdf, doc_id, settings) if settings.respect_permissions else None
        self._lines: dict[int, PageText] = {}
        self._full: dict[int, Page] = {}
        self._phrases: dict[int, list[Phrase]] = {}
        self._form_fields: list[Field] | None = None

    @property
    def scanned(self) -> int:
        return len(self._lines)

    @property
    def read(self) -> Collection[int]:
        return self._full.keys()

    def outline(self) -> list[Bookmark]:
        return plain_outline(self.pdf)

    def lines(self, number: int) -> PageText:
        """The page's plain text, or what repair or OCR made of it if it has been through those."""
        if number not in self._lines:
            self._lines[number] = PageText(plain_lines(self.pdf, number))
        return self._lines[number]

    def phrases(self, number: int) -> list[Phrase]:
        """From the page's words and filled form fields, with no layout, or from what repair or OCR made of it."""
        if number not in self._phrases:
            (page,) = pipeline.read_drawings(self.pdf, [number], self.settings)
            separate_watermarks(self.pdf, [page], self.settings)
            pipeline.read_words(self.pdf, page, page.drawing)
            frame = Frame(page.width, page.height, main_angle_and_size(page.drawing.words)[0])
            phrases = from_words([word for word in map(frame.word, page.drawing.words) if not word.angle])
            filled = (each for each in self.form_fields() if each.page == number and each.value.strip())
            phrases += [Phrase(each.value.strip(), frame.box(each.box)) for each in filled if each.box]
            self._phrases[number] = phrases
        return self._phrases[number]

    def form_fields(self) -> list[Field]:
        if self._form_fields is None:
            self._form_fields = []
            with self.pdf.salvaging("a form field or annotation", []):
                self._form_fields = read_markup(self.pdf)[0]
        return self._form_fields

    def sketches(self, numbers: Sequence[int]) -> list[Page]:
        """Pages made of plain text alone, which is enough to show a document's conventions.

        The text is filed as a header, so that it is never taken to lead to a table. Only titles of parts are not.
        """
        pages = []
        for number in (number for number in numbers if number <= self.count):
            lines = self.lines(number).raw
            titles = [Block("heading", line, NOWHERE) for line in lines if words("scope_end").match(line.lower())]
            pages.append(Page(number, 0, 0, blocks=[*titles, Block("header", " ".join(lines), NOWHERE)]))
        return pages

    def illegible(self) -> list[int]:
        """The pages that were scanned in vain."""
        return sorted(number for number, lines in self._lines.items() if not (lines.legible or number in self._full))

    def load(self, numbers: Sequence[int]) -> None:
        """Extract these pages, with repair and OCR."""
        if not (missing := [number for number in numbers if number not in self._full]):
            return
        pages, _ = pipeline.extract_pages(self.pdf, missing, self.settings)
        hard = [page.number for page in pages if page.route in ("repair", "ocr")]
        self._full |= {page.number: page for page in pages if page.number not in hard}
        if hard and not self._patient:
            raise SlowPagesError
        if hard:
            self._triaged = self._triaged or pipeline.triage(self.pdf, self._doc_id, self.settings)
            for page in pipeline.read_pages(self.pdf, self._triaged, hard, self.settings):
                self._full[page.number] = page
                self._phrases[page.number] = from_blocks(page)
                self._lines[page.number] = PageText(printed_lines(page))
                self.needs |= {page.needs} if page.needs else set()

    def cleaned(self, numbers: Sequence[int]) -> Document:
        """These pages as a document of their own, with its tables joined."""
        self.load(numbers)
        return pipeline.cleaned(self._doc_id, self.count, [self._full[number] for number in numbers], self.settings)


def printed_lines(page: Page) -> list[str]:
    lines = []
    for block in page.blocks:
        if block.kind not in FURNITURE:
            lines += [cell.text for cell in block.table.cells] if block.table else block.text.split("\n")
    return [line for line in lines if line.strip()]
