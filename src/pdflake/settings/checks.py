"""The `[checks]` section of the settings."""

from pydantic import Field

from pdflake.settings.base import Section


class CheckSettings(Section):
    max_bad_share: float = Field(
        default=0.5, ge=0, le=1
    )  # of documents failed or quarantined; past it the flow run fails
