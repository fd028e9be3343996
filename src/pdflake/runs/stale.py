"""Documents that another version of the engine, or other settings, produced."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from pdflake.core.settings import Settings
from pdflake.core.settings.redaction import redact
from pdflake.engine.version import READING_SETTINGS, engine_version, settings_hash
from pdflake.lake.store import Lake

Record = Mapping[str, Any]

OTHER_ENGINE = "read by another version of pdflake"
OTHER_SETTINGS = "read with other settings"


def stored_settings(settings: Settings) -> dict[str, Any]:
    """The settings as the `runs` table has them: with no secret."""
    values = settings.model_dump(mode="json", exclude={"dashboard", "serve", "load", "notify"})
    return redact(values) | {"concepts": values["concepts"]}  # a concept's name may look like a secret's


class Provenance:
    """Today's engine and settings, against those of a row of `documents` or `harvests`."""

    def __init__(self, settings: Record) -> None:
        self._settings = settings
        self.columns = {"engine_version": engine_version(), "settings_hash": settings_hash(settings)}

    def is_stale(self, record: Record) -> bool:
        """A document that failed has no result to be stale."""
        return record["status"] != "failed" and any(record[name] != value for name, value in self.columns.items())

    def reasons(self, lake: Lake, records: Iterable[Record]) -> dict[str, int]:
        """How many of the documents are stale for each reason, the commonest first."""
        stale = Counter(
            record["settings_hash"] if record["engine_version"] == engine_version() else None
            for record in records
            if self.is_stale(record)
        )
        earlier = {settings_hash(each): each for each in _settings_of_runs(lake)} if any(stale) else {}
        reasons = Counter[str]()
        for digest, count in stale.items():
            reasons[self._difference(earlier.get(digest)) if digest else OTHER_ENGINE] += count
        return dict(reasons.most_common())

    def _difference(self, earlier: Record | None) -> str:
        if earlier is None:
            return OTHER_SETTINGS
        changes = [
            f"another [{key}] section" if isinstance(now, dict) else f"{key} = {earlier.get(key)} (now {now})"
            for key in READING_SETTINGS
            if (now := self._settings[key]) != earlier.get(key)
        ]
        return f"read with {', '.join(changes)}"


def count_stale(lake: Lake, settings: Settings) -> dict[str, int]:
    """The lake's stale documents, by reason. A setting that was not given is taken to be that of the last ingest."""
    last = next(reversed(_settings_of_runs(lake, command=["ingest"])), {})
    current = stored_settings(settings)
    current |= {key: last[key] for key in READING_SETTINGS if key in last and key not in settings.model_fields_set}
    records = lake.read("documents", ["status", "engine_version", "settings_hash"]).to_pylist()
    return Provenance(current).reasons(lake, records)


def _settings_of_runs(lake: Lake, **where: list[str]) -> list[Record]:
    """The oldest first."""
    runs = lake.read("runs", ["started_at", "settings"], **where).sort_by("started_at")
    return [json.loads(text) for text in runs["settings"].drop_null().to_pylist()]
