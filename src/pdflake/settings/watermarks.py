"""The `[watermarks]` section of the settings."""

from pydantic import Field

from pdflake.settings.base import Section


class WatermarkSettings(Section):
    text: list[str] = Field(default_factory=list)  # always a watermark
    keep: list[str] = Field(default_factory=list)  # never a watermark
