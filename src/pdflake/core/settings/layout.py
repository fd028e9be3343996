"""The `[layout]` section of the settings."""

from pydantic import field_validator

from pdflake.core.settings.base import Section
from pdflake.core.settings.functions import checked_name


class LayoutSettings(Section):
    strategy: str | None = None  # "module:function" or "file.py:function", from a page's words to its blocks

    @field_validator("strategy")
    @classmethod
    def _loads(cls, value: str | None) -> str | None:
        return checked_name(value) if value and value.strip() else None
