"""The `[watermarks]` section of the settings."""

from typing import Any

from pydantic import Field, field_validator

from pdflake.core.settings.base import Section


class WatermarkSettings(Section):
    text: list[str] = Field(default_factory=list)
    """Texts that are always watermarks."""
    keep: list[str] = Field(default_factory=list)
    """Texts that never are."""

    @field_validator("text", "keep", mode="before")
    @classmethod
    def _one_or_many(cls, value: Any) -> Any:
        return [value] if isinstance(value, str) else value

    @field_validator("text", "keep")
    @classmethod
    def _not_empty(cls, texts: list[str]) -> list[str]:
        if not all(text.strip() for text in texts):
            raise ValueError("an empty text would match every line")
        return texts
