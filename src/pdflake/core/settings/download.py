"""The `[download]` section of the settings."""

from typing import Literal

from pydantic import Field

from pdflake.core.settings.base import Section


class DownloadSettings(Section):
    timeout: float = Field(default=60, gt=0)  # seconds of silence from the server
    max_seconds: float = Field(default=900, gt=0)  # for one whole attempt, so that a trickle ends too
    max_mb: float = Field(default=1024, gt=0)
    per_host: int = Field(default=4, ge=1)  # downloads at once
    retries: int = Field(default=3, ge=0)
    backoff: float = Field(default=1, ge=0)  # seconds before the first retry; doubled for each later one
    max_wait: float = Field(default=300, ge=0)  # seconds; a longer Retry-After leaves the file for the next run
    refresh: Literal["changed", "never", "always"] = "changed"  # when a cached file is fetched again
