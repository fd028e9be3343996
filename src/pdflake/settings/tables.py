"""The `[tables]` section of the settings."""

from typing import Any

from pdflake.settings.base import Section


class TableSettings(Section):
    pdfplumber: dict[str, Any] | None = None  # pdfplumber's own `table_settings`
