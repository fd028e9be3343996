"""The `[dashboard]` section of the settings."""

import re
from typing import Any

from pydantic import Field, field_validator

from pdflake.core.settings.base import Section

# A name may be pasted from the browser, with its scheme, port and path.
HOST = re.compile(r"(?:https?://)?((?:\*\.)?[\w-]+(?:\.[\w-]+)*)\.?(?::\d+)?(?:/.*)?")


class DashboardSettings(Section):
    allowed_hosts: list[str] = Field(default_factory=list)
    """The names that it answers to, besides localhost and any IP address. `*.example.org` works."""

    @field_validator("allowed_hosts", mode="before")
    @classmethod
    def _host_names(cls, value: Any) -> list[str]:
        text = " ".join(map(str, value)) if isinstance(value, list) else str(value)
        names = []
        for word in re.findall(r"[^\s,;]+", text.lower()):
            if not (host := HOST.fullmatch(word)):
                raise ValueError("should be host names, such as lake.example.org or *.example.org")
            names.append(host[1].encode("idna").decode())
        return names
