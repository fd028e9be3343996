"""Typed settings: flags over `PDFLAKE_*` variables over `pdflake.toml` over the defaults."""

from pdflake.core.settings.loading import load_settings, parse_settings
from pdflake.core.settings.schema import Settings

__all__ = ["Settings", "load_settings", "parse_settings"]
