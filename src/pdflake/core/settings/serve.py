"""The `[serve]`, `[load]` and `[notify]` sections of the settings."""

import zoneinfo
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, SecretStr, field_validator

from pdflake.core.errors import UsageError
from pdflake.core.settings.base import Section

OneOrMany = BeforeValidator(lambda value: [value] if isinstance(value, str) else value)
Words = BeforeValidator(lambda value: value.split() if isinstance(value, str) else value)


class ScheduledHarvest(Section):
    recipe: str
    sources: Annotated[list[str], OneOrMany] = Field(default_factory=list)  # by default, those of the ingest


class ServeSettings(Section):
    name: str = Field(default="nightly", pattern=r"^[^/%&<>]+$")  # Prefect forbids these characters
    """Of the deployment. Give each job on one Prefect server its own."""
    cron: str = "0 2 * * *"
    """When to run."""
    timezone: str = "UTC"
    """Of `cron`, such as `Asia/Shanghai`."""
    sources: Annotated[list[str], OneOrMany] = Field(default_factory=list)
    """What to ingest."""
    harvests: list[ScheduledHarvest] = Field(default_factory=list)
    """Recipes, each as a name or as `{ recipe = '...', sources = [...] }`."""
    retries: int = Field(default=3, ge=0)
    """Of a step that met a passing fault."""
    retry_delay: float = Field(default=30, ge=0)
    """Seconds before the first retry, doubled each time."""
    port: int | None = Field(default=None, ge=1, le=65535)
    """Of the local Prefect server. By default 4200, or any free one."""

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, value: str) -> str:
        if value == "UTC":
            return value
        zones = {zone.lower(): zone for zone in zoneinfo.available_timezones()}
        if zone := zones.get(value.strip().lower().replace(" ", "_")):
            return zone
        raise ValueError("should be the name of a time zone, such as Europe/London or Asia/Shanghai")

    @field_validator("harvests", mode="before")
    @classmethod
    def _bare_recipes(cls, value: Any) -> Any:
        entries = value if isinstance(value, list) else [value]
        return [{"recipe": entry} if isinstance(entry, str) else entry for entry in entries]


class LoadSettings(Section):
    to: SecretStr | None = None
    """The warehouse's URL."""
    schema_name: str | None = Field(default=None, alias="schema", min_length=1)
    """By default, the database's current schema."""

    def url(self) -> str:
        if not self.to:
            raise UsageError("no warehouse was named: give --to URL, or set PDFLAKE_LOAD__TO")
        return self.to.get_secret_value()


class NotifySettings(Section):
    to: Annotated[list[SecretStr], Words] = Field(default_factory=list)
    """Webhooks or Apprise's URLs, for [alerts](../guides/deployment.md#alerts). In a variable, part them by spaces."""
