"""The `[limits]` section of the settings."""

from pydantic import Field

from pdflake.settings.base import Section


class LimitSettings(Section):
    memory_mb: int = Field(default=4096, ge=256)  # address space of one worker
    pixels: int = Field(
        default=40_000_000, ge=100_000
    )  # of a page rendered for OCR; a larger page gets a lower resolution
