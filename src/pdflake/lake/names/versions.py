"""A document's other versions: the files that had its name before it, and those that have its text."""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from datetime import UTC, datetime

import pyarrow as pa

from pdflake.lake.names.records import Record
from pdflake.lake.rows import from_records
from pdflake.lake.schemas import SCHEMAS
from pdflake.lake.store import Lake

VERSIONS = "versions"
NAME_COLUMNS = ("doc_id", "source", "file_name", "parent_id", "content_hash")
# The `left_at` of a name that the lake still has.
NEVER = datetime.max.replace(tzinfo=UTC)


def content_hashes(records: Iterable[Record], rows: Mapping[str, pa.Table]) -> dict[str, str]:
    """The `content_hash` of each of these documents, from their `blocks` and `fields` with no correction applied.

    Spaces do not count, since they vary most between two readings. A document that has no text, or pages that could not
    be read, cannot be shown to be like any other, so its hash is its doc_id.
    """
    texts: defaultdict[str, list[str]] = defaultdict(list)
    blocks = rows["blocks"].select(["doc_id", "page", "block", "text"])
    blocks = blocks.sort_by([("page", "ascending"), ("block", "ascending")])
    pages = blocks.group_by(["doc_id", "page"], use_threads=False).aggregate([("text", "list")])
    for page in pages.sort_by("page").to_pylist():
        if text := "".join("".join(filter(None, page["text_list"])).split()):
            texts[page["doc_id"]].append(f"{page['page']}:{text}")
    for field in rows["fields"].sort_by([("name", "ascending"), ("value", "ascending")]).to_pylist():
        if field["value"]:
            texts[field["doc_id"]].append(f"{field['name']}={field['value']}")
    hashes = {}
    for record in records:
        doc_id, own = record["doc_id"], texts[record["doc_id"]]
        digest = hashlib.sha256("\n".join([str(record["page_count"]), *own]).encode()).hexdigest()
        hashes[doc_id] = digest if own and not record["needs"] else doc_id
    return hashes


def departures(records: Iterable[Record]) -> pa.Table:
    """Rows of `versions` for rows of `documents` that are leaving."""
    now = datetime.now(UTC)
    return from_records(SCHEMAS[VERSIONS], [record | {"left_at": now} for record in records])


def read_names(lake: Lake, **where: Collection[str]) -> list[Record]:
    """The names that documents have or once had, the latest last. A file that could not be read is no document."""
    held = lake.read("documents", [*NAME_COLUMNS, "status"], **where).to_pylist()
    earlier = lake.read(VERSIONS, None, **where).sort_by("left_at").to_pylist()
    return [*earlier, *(row | {"left_at": NEVER} for row in held if row["status"] != "failed")]
