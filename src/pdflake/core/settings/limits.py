"""The `[limits]` section of the settings. Each default is above what real documents need."""

from pydantic import Field

from pdflake.core.settings.base import Section


class LimitSettings(Section):
    file_mb: int = Field(default=2048, ge=1)
    pages: int = Field(default=20_000, ge=1)
    # Of drawing operations on one page, unpacked, with a form counted each time it is drawn: some 5 million segments.
    drawing_mb: int = Field(default=100, ge=1)
    form_depth: int = Field(default=32, ge=1)  # forms drawn inside forms
    image_pixels: int = Field(default=1_000_000_000, ge=1)  # of one image; an A0 sheet at 600 dpi has 560 million
    pixels: int = Field(default=40_000_000, ge=100_000)  # of a page rendered for OCR; a larger one gets a lower dpi
    # Files inside files: a PDF in a zip in an e-mail is at 2, and each forwarding of the e-mail adds 1.
    attachment_depth: int = Field(default=8, ge=0)
    # Of one archive or e-mail, with all that is nested in it.
    archive_files: int = Field(default=50_000, ge=1)
    archive_mb: int = Field(default=8192, ge=1)  # unpacked
    archive_ratio: int = Field(default=200, ge=1)  # unpacked to packed; PDFs reach 10, and uncompressed scans 100
    memory_mb: int = Field(default=4096, ge=256)  # address space of one worker
