"""What can be learned of a page beyond its drawing: the file's tags, another parser and the layout model.

Layout and tables get it from here, in their own view of the page, and never see the file.
"""

from typing import Any

from pdflake.core.frame import Frame
from pdflake.core.settings import Settings
from pdflake.core.types import Box
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.evidence.layout_model import Region, find_regions
from pdflake.engine.pdf.evidence.plumber_tables import plumber_tables
from pdflake.engine.pdf.evidence.table_tags import read_table_tags
from pdflake.engine.pdf.evidence.tags import Tag, read_real_content, read_tags

__all__ = ["PageEvidence", "Region", "Tag"]

# Tags cost a second reading of the page. Past this many pages, repetition and the outline say as much for nothing.
SHORT_DOCUMENT = 16


class PageEvidence:
    """Each kind is costly, so it is read only when asked for, and as far as `--effort` allows.

    `pdf` is None where there is no sound text layer to ask about: after OCR, and in tests with no file.
    """

    def __init__(self, pdf: Pdf | None, number: int, frame: Frame, settings: Settings) -> None:
        self._pdf, self.number, self.settings = pdf, number, settings
        self.frame = frame  # the view in which the caller's boxes are
        self._regions: list[Region] | None = None

    @property
    def used_model(self) -> bool:
        return self._regions is not None

    def regions(self, *, unsure: bool, with_picture: bool = False) -> list[Region] | None:
        """The layout model's regions, or None if they are not worth their cost. The model runs once at most."""
        effort = self.settings.effort
        if self._regions is None and self._pdf and (effort == "thorough" or (unsure and effort == "balanced")):
            found = find_regions(self._pdf, self.number, self.frame.angle, with_picture or effort == "thorough")
            self._regions = [Region(self.frame.box(box), label) for box, label in found]
        return self._regions

    def tags(self, *, unsure: bool) -> list[Tag]:
        """The page's tagged lines, in the order that the file declares, if they are worth reading."""
        if not (self._pdf and self._asks_file(unsure)):
            return []
        return [Tag(self.frame.box(box), role) for box, role in read_tags(self._pdf, self.number)]

    def real_content(self) -> list[Box] | None:
        """The lines that the file does not mark as artifacts, if it marks any and they are worth reading."""
        boxes = read_real_content(self._pdf, self.number) if self._pdf and self._asks_file(False) else None
        return None if boxes is None else [self.frame.box(box) for box in boxes]

    def tagged_tables(self) -> list[list[tuple[int, Box]]]:
        """For each table that the file declares, the row and the box of each cell that has text."""
        tables = read_table_tags(self._pdf, self.number) if self._pdf else []
        return [[(row, self.frame.box(box)) for row, box in cells] for cells in tables]

    def plumber_tables(self, table_settings: dict[str, Any]) -> list[list[Box]]:
        """The cells of each table that pdfplumber finds."""
        tables = plumber_tables(self._pdf, self.number, table_settings) if self._pdf else []
        return [list(map(self.frame.box, cells)) for cells in tables]

    def _asks_file(self, unsure: bool) -> bool:
        short = self._pdf is not None and self._pdf.page_count <= SHORT_DOCUMENT
        return self.settings.effort == "thorough" or unsure or short
