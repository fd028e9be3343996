"""The `[tables]` section of the settings."""

from typing import Annotated, Any

from pydantic import Field, FiniteFloat, field_validator

from pdflake.core.settings.base import Section

STRATEGIES = ("lines", "lines_strict", "text", "explicit")
MEASURES = {
    *(f"{name}{axis}_tolerance" for name in ("snap", "join", "intersection", "text") for axis in ("", "_x", "_y")),
    *("edge_min_length", "edge_min_length_prefilter", "min_words_vertical", "min_words_horizontal"),
}


class TableSettings(Section):
    pdfplumber: dict[str, Any] | None = None
    """pdfplumber's own [`table_settings`](tables.md#your-own-pdfplumber-settings)."""
    calibration: tuple[Annotated[FiniteFloat, Field(gt=0)], FiniteFloat] = (1.0, 0.0)
    """The slope and shift, in log odds, that `pdflake calibrate --refit` gives."""

    @field_validator("pdfplumber")
    @classmethod
    def _usable(cls, settings: dict[str, Any] | None) -> dict[str, Any] | None:
        """A mistake here would otherwise fail every document, one by one."""
        for name, value in (settings or {}).items():
            if name in ("vertical_strategy", "horizontal_strategy"):
                lines = f"explicit_{name.removesuffix('_strategy')}_lines"
                if value not in STRATEGIES:
                    raise ValueError(f"{name} must be one of {', '.join(STRATEGIES)}")
                if value == "explicit" and len((settings or {}).get(lines) or ()) < 2:
                    raise ValueError(f"{lines} must list at least two positions")
            elif name in ("explicit_vertical_lines", "explicit_horizontal_lines"):
                if not isinstance(value, list) or not all(isinstance(at, int | float) for at in value):
                    raise ValueError(f"{name} must be a list of numbers")
            elif name in MEASURES:
                if not isinstance(value, int | float) or value < 0:
                    raise ValueError(f"{name} must be a number, 0 or more")
            elif not name.startswith("text_"):
                raise ValueError(f"{name} is not one of pdfplumber's table settings")
        return settings
