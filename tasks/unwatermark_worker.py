"""The half of unwatermark that runs in a worker."""

from pathlib import Path

from pdflake.engine import pipeline
from pdflake.errors import DocumentError
from pdflake.pdf.facts import read_facts
from pdflake.settings import Settings
from pdflake.watermarks.report import Findings


def strip(path: Path, target: Path | None, settings: Settings) -> Findings:
    from pdflake.watermarks.removal import remove_watermarks

    with pipeline.open_pdf(path, settings) as pdf:
        if settings.respect_permissions and "modify" not in read_facts(pdf, "").permissions:
            raise DocumentError("skipped: the file's permissions forbid changing it", needs="permission")
        if target:
            try:
                target.parent.mkdir(parents=True, exist_ok=True)
            except OSError as error:
                raise DocumentError(f"the folder {target.parent} cannot be made: {error.strerror}") from None
        slices = (pipeline.read_drawings(pdf, numbers, settings) for numbers in pipeline.slices(pdf.page_count))
        return remove_watermarks(pdf, slices, settings.watermarks, target)
