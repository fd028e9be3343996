"""The `[download]` section of the settings."""

from pydantic import Field

from pdflake.settings.base import Section


class DownloadSettings(Section):
    timeout: float = Field(default=60, gt=0)  # seconds
