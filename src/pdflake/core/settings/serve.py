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
    name: str = Field(default="nightly", pattern=r"^[^/%&<>]+$")  # of the deployment; Prefect forbids these characters
    cron: str = "0 2 * * *"
    timezone: str = "UTC"
    sources: Annotated[list[str], OneOrMany] = Field(default_factory=list)
    harvests: list[ScheduledHarvest] = Field(default_factory=list)
    retries: int = Field(default=3, ge=0)  # of a step that met a passing fault
    retry_delay: float = Field(default=30, ge=0)  # seconds before the first retry; it doubles each time
    port: int | None = Field(default=None, ge=1, le=65535)  # of the local Prefect server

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
    to: SecretStr | None = None  # the warehouse's URL
    schema_name: str | None = Field(default=None, alias="schema", min_length=1)

    def url(self) -> str:
        if not self.to:
            raise UsageError("no warehouse was named: give --to URL, or set PDFLAKE_LOAD__TO")
        return self.to.get_secret_value()


class NotifySettings(Section):
    # Webhooks, or Apprise's URLs. In one text, such as a variable, they have spaces between them.
    to: Annotated[list[SecretStr], Words] = Field(default_factory=list)
