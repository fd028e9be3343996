"""The `[layout]` section of the settings."""

from pydantic import field_validator

from pdflake.core.settings.base import Section
from pdflake.core.settings.functions import checked_name


class LayoutSettings(Section):
    strategy: str | None = None
    """[Your own layout](../guides/python.md#your-own-layout), as `module:function` or `file.py:function`."""

    @field_validator("strategy")
    @classmethod
    def _loads(cls, value: str | None) -> str | None:
        return checked_name(value) if value and value.strip() else None
