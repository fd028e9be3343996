"""The costly second opinions on one page, bought at most once and only as `--effort` allows."""

from dataclasses import dataclass, field

from pdflake.geometry import Frame
from pdflake.pdf.document import Pdf
from pdflake.pdf.layout_model import Region, find_regions
from pdflake.settings import Settings


@dataclass(slots=True)
class Advisor:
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
            self._regions = [Region(self.frame.box(box), label) for box, label in find_regions(self.pdf, self.number)]
        return self._regions
