"""The `[facts]` section of the settings."""

from typing import Annotated

from pydantic import Field, FiniteFloat

from pdflake.core.settings.base import Section


class FactSettings(Section):
    accuracy: float = Field(default=0.996, ge=0, le=1)
    """The share of unflagged numbers that should be right. It applies to what is read from then on."""
    calibration: tuple[Annotated[FiniteFloat, Field(gt=0)], FiniteFloat] = (1.0, 0.0)
    """The slope and shift, in log odds, that `pdflake calibrate --numbers --refit` gives."""
