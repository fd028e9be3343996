"""Flags over variables over the file, merged by pydantic-settings."""

import os
from pathlib import Path
from typing import Any

from pydantic_settings import BaseSettings, EnvSettingsSource, InitSettingsSource, SettingsConfigDict

from pdflake.core.settings.messages import explained
from pdflake.core.settings.schema import Settings


class _Variables(EnvSettingsSource):
    def __call__(self) -> dict[str, Any]:
        """The library passes over a misspelt variable. Here it is handed on, to be refused by name."""
        values = super().__call__()
        for name, value in os.environ.items():
            key = name.removeprefix(self.env_prefix).lower()
            if value and name.startswith(self.env_prefix) and key.partition("__")[0] not in {*values, "config"}:
                values[key] = value
        return values


def layer_settings(file: Path, in_file: dict[str, Any], prefix: str, overrides: dict[str, Any]) -> Settings:
    """The layers are added one at a time, so that an error names the one that is wrong."""
    sources: list[Any] = []

    class Layered(Settings, BaseSettings):
        # A variable is plain text, not JSON: PDFLAKE_SERVE__SOURCES=inbox.
        model_config = SettingsConfigDict(
            env_prefix=prefix,
            env_nested_delimiter="__",
            env_ignore_empty=True,
            enable_decoding=False,
            validate_default=False,
        )

        @classmethod
        def settings_customise_sources(cls, *_: Any, **__: Any) -> tuple[Any, ...]:
            return tuple(sources)

    for origin, source in (
        (str(file), InitSettingsSource(Layered, in_file)),
        (f"the {prefix}* variables", _Variables(Layered)),
        ("", InitSettingsSource(Layered, overrides)),
    ):
        sources.insert(0, source)
        with explained(origin):
            layered = Layered()
    # Workers unpickle the plain class, which reads no variable.
    return Settings.model_construct(layered.model_fields_set, **dict(layered))
