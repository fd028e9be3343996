"""The `[limits]` section of the settings. Each default is above what real documents need."""

from pydantic import Field

from pdflake.core.settings.base import Section


class LimitSettings(Section):
    file_mb: int = Field(default=2048, ge=1)
    """Of a file, attachment or member. Past a limit, a file is `failed`, except where noted."""
    pages: int = Field(default=20_000, ge=1)
    """Of a file."""
    drawing_mb: int = Field(default=100, ge=1)  # a form counts each time it is drawn
    """Of one page's drawing operations, unpacked: about 5 million segments."""
    form_depth: int = Field(default=32, ge=1)
    """Of forms drawn inside forms."""
    image_pixels: int = Field(default=1_000_000_000, ge=1)
    """Of one image. An A0 sheet at 600 dpi has 560 million."""
    pixels: int = Field(default=40_000_000, ge=100_000)
    """Of a page drawn for OCR. A larger one gets a lower resolution."""
    attachment_depth: int = Field(default=8, ge=0)  # each forwarding of an e-mail adds 1
    """Of files inside files; deeper ones are not read. A PDF in a zip in an e-mail is at 2."""
    archive_files: int = Field(default=50_000, ge=1)
    """Of an archive, e-mail or PDF, with all that is nested in it."""
    archive_mb: int = Field(default=8192, ge=1)
    """Of the same, unpacked."""
    archive_ratio: int = Field(default=200, ge=1)  # PDFs reach 10, and uncompressed scans 100
    """Of that size to the packed size, once past 256 MB."""
    memory_mb: int = Field(default=4096, ge=256)
    """Of one worker's address space, on Linux."""
