"""The `[serve]` section of the settings."""

from pdflake.settings.base import Section


class ServeSettings(Section):
    cron: str = "0 2 * * *"
