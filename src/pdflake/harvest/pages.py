"""One document's pages, each read as cheaply as its use allows, and only once."""

import pickle
from collections.abc import Collection, Sequence

from pdflake.engine import pipeline
from pdflake.harvest.lines import Lines
from pdflake.model import FURNITURE, Bookmark, Document, Page
from pdflake.pdf.document import Pdf
from pdflake.pdf.plain import plain_lines, plain_outline
from pdflake.settings import Settings


class SlowPagesError(Exception):
    """A page needs repair or OCR, and the caller has not allowed the time for that."""


class Pages:
    def __init__(self, pdf: Pdf, doc_id: str, settings: Settings, *, patient: bool = True) -> None:
        self.pdf, self.count = pdf, pdf.page_count
        self.needs: set[str] = set()  # the OCR that pages had to go without
        self._doc_id, self.settings, self._patient = doc_id, settings, patient
        # Listing a long file's fonts and annotations costs more than the harvest, so it waits until it is needed.
        self._triaged = pipeline.triage(pdf, doc_id, settings) if settings.respect_permissions else None
        self._lines: dict[int, Lines] = {}
        self._full: dict[int, bytes] = {}  # pickled, because cleaning changes a page

    @property
    def scanned(self) -> int:
        return len(self._lines)

    @property
    def read(self) -> Collection[int]:
        return self._full.keys()

    def outline(self) -> list[Bookmark]:
        return plain_outline(self.pdf)

    def lines(self, number: int) -> Lines:
        """The page's plain text, or what repair or OCR made of it if it has been through those."""
        if number not in self._lines:
            self._lines[number] = Lines(plain_lines(self.pdf, number))
        return self._lines[number]

    def illegible(self) -> list[int]:
        """The pages that were scanned in vain."""
        return sorted(number for number, lines in self._lines.items() if not (lines.legible or number in self._full))

    def load(self, numbers: Sequence[int]) -> None:
        """Extract these pages, with repair and OCR."""
        if not (missing := [number for number in numbers if number not in self._full]):
            return
        pages, _ = pipeline.extract_pages(self.pdf, missing, self.settings)
        hard = [page.number for page in pages if page.route in ("repair", "ocr")]
        self._full |= {page.number: pickle.dumps(page) for page in pages if page.number not in hard}
        if hard and not self._patient:
            raise SlowPagesError
        if hard:
            self._triaged = self._triaged or pipeline.triage(self.pdf, self._doc_id, self.settings)
            for page in pipeline.read_pages(self.pdf, self._triaged, hard, self.settings):
                self._full[page.number] = pickle.dumps(page)
                self._lines[page.number] = Lines(printed_lines(page))
                self.needs |= {page.needs} if page.needs else set()

    def cleaned(self, numbers: Sequence[int]) -> Document:
        """These pages as a document of their own, with its tables joined."""
        self.load(numbers)
        document = Document(self._doc_id, self.count, pages=[pickle.loads(self._full[number]) for number in numbers])
        pipeline.clean(document, self.settings)
        return document


def printed_lines(page: Page) -> list[str]:
    lines = []
    for block in page.blocks:
        if block.kind not in FURNITURE:
            lines += [cell.text for cell in block.table.cells] if block.table else block.text.split("\n")
    return [line for line in lines if line.strip()]
