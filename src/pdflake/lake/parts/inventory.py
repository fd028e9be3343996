"""The lake's record of its own files, which every commit rewrites, and the damage that a listing shows against it."""

import json
import zlib
from collections.abc import Iterable, Mapping
from typing import NamedTuple

import pyarrow as pa

from pdflake.core.errors import PdflakeError
from pdflake.lake.schemas import SCHEMAS
from pdflake.lake.storage import PRIVATE, Entry, Storage

INVENTORY_FILE = f"{PRIVATE}/parts.json"
# There from the moment that a repair has set parts aside until it has marked their documents.
REPAIR_FILE = f"{PRIVATE}/repair.json"
# Second copies of the parts that no run could make again.
SPARES = f"{PRIVATE}/spares"
FILES_NAMED = 3  # in one message


class DamagedLakeError(PdflakeError):
    def __init__(self, url: str, causes: Mapping[str, str]) -> None:
        named = [f"{path} {cause}" for path, cause in sorted(causes.items())[:FILES_NAMED]]
        named += [f"and {len(causes) - FILES_NAMED} more files"] if len(causes) > FILES_NAMED else []
        super().__init__(f"{url}: the lake is damaged: {'; '.join(named)}. Restore it, or run pdflake repair")
        self.url, self.causes = url, dict(causes)

    def __reduce__(self) -> tuple[object, ...]:
        return DamagedLakeError, (self.url, self.causes)


class Part(NamedTuple):
    size: int
    rows: int
    crc32: int
    documents: str  # the `document_code` of each document with rows in it, with spaces between

    @classmethod
    def of(cls, data: bytes, rows: pa.Table) -> "Part":
        doc_ids = rows["doc_id"].unique().drop_null().to_pylist() if "doc_id" in rows.schema.names else []
        return cls(len(data), len(rows), zlib.crc32(data), " ".join(map(document_code, doc_ids)))

    def matches(self, data: bytes) -> bool:
        return (len(data), zlib.crc32(data)) == (self.size, self.crc32)


Inventory = dict[str, Part]  # by path


def document_code(doc_id: str) -> str:
    """Short, as each commit writes one for every document in every table. Two documents may, rarely, share one."""
    return f"{zlib.crc32(str(doc_id).encode()):08x}"


def table_of(part: str) -> str:
    return part.rpartition("/")[0]


def read_inventory(storage: Storage) -> Inventory:
    data = storage.get(INVENTORY_FILE)
    try:
        return {path: Part(**part) for path, part in json.loads(data or b"").items()}
    except (ValueError, TypeError, AttributeError):
        cause = "is missing" if data is None else "cannot be read"
        raise DamagedLakeError(storage.url, {INVENTORY_FILE: cause}) from None


def inventory_bytes(inventory: Inventory) -> bytes:
    return json.dumps({path: part._asdict() for path, part in inventory.items()}).encode()


def still_kept(inventory: Inventory, files: Iterable[str]) -> Inventory:
    """Without the recipes' tables that were deleted whole, which is how a person drops one."""
    present = {*SCHEMAS, *map(table_of, files)}
    return {path: part for path, part in inventory.items() if table_of(path) in present}


def damage(inventory: Inventory, files: Mapping[str, Entry]) -> dict[str, str]:
    """What is wrong with each file, as far as names and sizes tell."""
    inventory = still_kept(inventory, files)
    recorded = {*SCHEMAS, *map(table_of, inventory)}
    causes = {path: "is not one of its files" for path in files if path not in inventory and table_of(path) in recorded}
    for path, part in inventory.items():
        if path not in files:
            causes[path] = "is missing"
        elif files[path].size != part.size:
            causes[path] = f"has {files[path].size:,} bytes, and was written with {part.size:,}"
    return causes
