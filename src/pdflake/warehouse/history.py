"""The note that a load leaves in the lake, for `pdflake status`."""

import contextlib
import hashlib
import json
from datetime import UTC, datetime
from typing import Any

from pdflake.core.errors import PdflakeError
from pdflake.lake.parts.inventory import Inventory
from pdflake.lake.storage import PRIVATE
from pdflake.lake.store import Lake

LAST_LOAD_FILE = f"{PRIVATE}/last-load.json"


def note_load(lake: Lake, warehouse: str, inventory: Inventory) -> None:
    """A load needs only read access, so where the note cannot be written there is none."""
    note = {"warehouse": warehouse, "loaded_at": datetime.now(UTC).isoformat(), "state": _state(inventory)}
    with contextlib.suppress(OSError, PdflakeError):
        lake.put_file(LAST_LOAD_FILE, json.dumps(note).encode())


def last_load(lake: Lake, inventory: Inventory) -> dict[str, Any] | None:
    """Its `warehouse`, `loaded_at`, and whether it is `current` for a lake with these parts."""
    try:
        note = dict(json.loads(lake.storage.get(LAST_LOAD_FILE) or b""))
    except (ValueError, TypeError):
        return None
    note["current"] = note.pop("state", None) == _state(inventory) if inventory else None
    return note


def _state(inventory: Inventory) -> str:
    return hashlib.sha256(repr(sorted((path, part.crc32) for path, part in inventory.items())).encode()).hexdigest()
