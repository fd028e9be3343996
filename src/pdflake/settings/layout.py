"""The `[layout]` section of the settings."""

from pdflake.settings.base import Section


class LayoutSettings(Section):
    strategy: str | None = None  # "module:function", from a page's words to its blocks
