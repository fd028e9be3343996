"""The `[download]` section of the settings."""

from typing import Literal

from pydantic import Field

from pdflake.core.settings.base import Section


class DownloadSettings(Section):
    timeout: float = Field(default=60, gt=0)
    """Seconds of silence from the server."""
    max_seconds: float = Field(default=900, gt=0)  # so that a trickle ends too
    """For one whole attempt."""
    max_mb: float = Field(default=1024, gt=0)
    """The largest file."""
    per_host: int = Field(default=4, ge=1)
    """Downloads at once from one host."""
    retries: int = Field(default=3, ge=0)
    """After a timeout, a cut, or HTTP 408, 425, 429, 500, 502, 503 or 504."""
    backoff: float = Field(default=1, ge=0)
    """Seconds before the first retry, doubled each time, unless the server gives `Retry-After`."""
    max_wait: float = Field(default=300, ge=0)
    """Seconds. A longer `Retry-After` leaves the file for the next run."""
    refresh: Literal["changed", "never", "always"] = "changed"
    """When a cached file is fetched again; also `never` or `always`."""
