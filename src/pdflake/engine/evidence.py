"""The costly second opinions on one page, bought at most once and only as `--effort` allows."""

from dataclasses import dataclass, field

from pdflake.core.frame import Frame
from pdflake.core.settings import Settings
from pdflake.core.types import Box
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.evidence.layout_model import Region, find_regions
from pdflake.engine.pdf.evidence.tags import Tag, read_real_content, read_tags

# Tags cost a second reading of the page. Past this many pages, repetition and the outline say as much for nothing.
SHORT_DOCUMENT = 16


@dataclass(slots=True)
class SecondOpinions:
    """`pdf` is None where there is no sound text layer to ask about: after OCR, and in tests with no file."""

    pdf: Pdf | None
    number: int
    frame: Frame  # the view in which the caller's boxes are
    settings: Settings
    _regions: list[Region] | None = field(default=None, init=False)

    @property
    def used_model(self) -> bool:
        return self._regions is not None

    def regions(self, *, unsure: bool) -> list[Region] | None:
        """The layout model's regions, or None if they are not worth their cost. Once bought, they are free."""
        effort = self.settings.effort
        if self._regions is None and self.pdf and (effort == "thorough" or (unsure and effort == "balanced")):
            self._regions = [
                Region(self.frame.box(box), label)
                for box, label in find_regions(self.pdf, self.number, self.frame.angle)
            ]
        return self._regions

    def tags(self, *, unsure: bool) -> list[Tag]:
        """The page's tagged lines, in the order that the file declares, if they are worth reading."""
        if not (self.pdf and self._asks_file(unsure)):
            return []
        return [Tag(self.frame.box(box), role) for box, role in read_tags(self.pdf, self.number)]

    def real_content(self) -> list[Box] | None:
        """The lines that the file does not mark as artifacts, if it marks any and they are worth reading."""
        boxes = read_real_content(self.pdf, self.number) if self.pdf and self._asks_file(False) else None
        return None if boxes is None else [self.frame.box(box) for box in boxes]

    def _asks_file(self, unsure: bool) -> bool:
        short = self.pdf is not None and self.pdf.page_count <= SHORT_DOCUMENT
        return self.settings.effort == "thorough" or unsure or short
