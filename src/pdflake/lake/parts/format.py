"""What a lake says about itself: its format, its identity, and the columns that it was last given."""

import json
from typing import Any

from pdflake.core.errors import PdflakeError
from pdflake.lake.parts.inventory import SPARES, DamagedLakeError
from pdflake.lake.schemas import TABLES
from pdflake.lake.storage import PRIVATE, Storage

FORMAT_VERSION = 2
FORMAT_FILE = f"{PRIVATE}/format.json"
# A warehouse knows its lake by the id, so a repair must be able to give it back.
SPARE_ID_FILE = f"{SPARES}/id"
COLUMNS = {name: {field.name: str(field.type) for field in table.schema} for name, table in TABLES.items()}


def read_format(storage: Storage) -> dict[str, Any]:
    """Nothing, where there is no lake yet. A later format is refused."""
    if (data := storage.get(FORMAT_FILE)) is None:
        return {}
    try:
        found = dict(json.loads(data))
        version = int(found["format_version"])
    except (ValueError, TypeError, KeyError):
        raise DamagedLakeError(storage.url, {FORMAT_FILE: "cannot be read"}) from None
    if version > FORMAT_VERSION:
        raise PdflakeError(f"{storage.url}: the lake has format {version}, newer than this pdflake reads; upgrade it")
    return found


def write_format(storage: Storage, found: dict[str, Any]) -> None:
    if "id" in found:
        storage.put(SPARE_ID_FILE, found["id"].encode())
    storage.put(FORMAT_FILE, json.dumps(found).encode())


def spare_identity(storage: Storage) -> dict[str, str]:
    spare = storage.get(SPARE_ID_FILE)
    return {"id": spare.decode(errors="replace")} if spare else {}


def refuse_newer_columns(url: str, found: dict[str, Any]) -> None:
    """A release that does not know a column would write parts without it, and leave stale rows in an unknown table."""
    for table, columns in found.get("columns", {}).items():
        for column, kind in columns.items():
            if COLUMNS.get(table, {}).get(column) != kind:
                raise PdflakeError(
                    f"{url}: a newer pdflake gave this lake the column {table}.{column}; upgrade this one"
                )
