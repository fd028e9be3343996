"""Making a damaged lake sound: bad parts are set aside, and documents that lost rows are marked to be read again."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime

import pyarrow as pa
import pyarrow.compute as pc

from pdflake.core.errors import UsageError
from pdflake.lake import transactions
from pdflake.lake.names.catalog import OWNED
from pdflake.lake.parts.commits import Change, Writer, new_part_name, parquet_bytes
from pdflake.lake.parts.format import refuse_newer_columns, spare_identity, write_format
from pdflake.lake.parts.inventory import (
    INVENTORY_FILE,
    REPAIR_FILE,
    SPARES,
    DamagedLakeError,
    Inventory,
    Part,
    damage,
    document_code,
    inventory_bytes,
    read_inventory,
    table_of,
)
from pdflake.lake.rows import from_records
from pdflake.lake.schemas import KEPT_TWICE, SCHEMAS, is_recipe_schema, quarantined, recipe_table
from pdflake.lake.storage import PRIVATE, Step
from pdflake.lake.store import Lake

ASIDE = f"{PRIVATE}/damaged"
# Stands for the documents of a lost part that had no record: any that has no rows in that table.
UNKNOWN = "?"
ROWS_LOST = "some of its rows were lost from the lake; the next ingest reads it again"

Losses = dict[str, list[str]]  # by table, the codes of the documents that had rows in a lost part


@dataclass
class RepairSummary:
    lake: str
    damaged: dict[str, str] = field(default_factory=dict)  # what was wrong with each file
    restored: list[str] = field(default_factory=list)  # of those, the ones that came back from a spare copy
    separate_watermarks: str | None = None  # the folder that holds what was taken out
    documents_to_read: int = 0
    harvests_to_read: int = 0

    @property
    def changed(self) -> bool:
        return bool(self.damaged or self.separate_watermarks or self.documents_to_read or self.harvests_to_read)


def repair(url: str) -> RepairSummary:
    """It reads every byte of the lake, deletes nothing, and may be run again after a kill."""
    lake, summary = Lake(url), RepairSummary(url)
    job = _Repair(lake, summary, f"{ASIDE}/{datetime.now(UTC):%Y%m%dT%H%M%S.%f}")
    job.version()  # a newer release's journal must not be replayed
    if not lake.storage.listing(PRIVATE) and not lake.files():
        raise UsageError(f"{url}: there is no lake here; pdflake ingest makes one")
    with lake.held(transactions.LOCK_WAIT_SECONDS):
        losses = job.set_parts_aside()
        writer = transactions.checked_writer(lake, in_repair=True)
        job.set_orphans_aside(writer)
        job.mend_harvests(writer)
        job.mark_documents(writer, losses)
    return summary


@dataclass
class _Repair:
    lake: Lake
    summary: RepairSummary
    aside: str

    def version(self) -> int:
        """0 where the lake does not say."""
        try:
            found = self.lake.format()
        except DamagedLakeError as error:
            self.summary.damaged |= error.causes
            return 0
        refuse_newer_columns(self.lake.url, found)
        return int(found.get("format_version", 0))

    def set_parts_aside(self) -> Losses:
        """One commit leaves only sound parts, and notes the losses until their documents are marked."""
        storage, version = self.lake.storage, self.version()
        recorded = self._record(version)
        sound, bad = self._sort_parts(recorded)
        losses: Losses = json.loads(storage.get(REPAIR_FILE) or "{}")
        steps: list[Step] = []
        for path in bad:
            if (data := storage.get(path)) is not None:
                self._put_aside(path, data)
            part = (recorded or {}).get(path)
            if spare := self._spare(path, part):
                self.summary.restored.append(path)
                sound[path] = Part.of(spare, self.lake.parse_part(path, spare))
            elif part or recorded is None:
                losses.setdefault(table_of(path), []).extend(part.documents.split() if part else [UNKNOWN])
            steps.append((path, spare))
        if steps or (recorded is None and version > 1):
            storage.commit(
                [*steps, (REPAIR_FILE, json.dumps(losses).encode()), (INVENTORY_FILE, inventory_bytes(sound))]
            )
        if not version:
            write_format(storage, {"format_version": 1} | spare_identity(storage))  # the migrations take stock afresh
        return losses

    def set_orphans_aside(self, writer: Writer) -> None:
        """Content whose row of `documents` is gone. Its source is now unknown to the lake, so ingest reads it anew."""
        named = set(self.lake.read("documents", ["doc_id"])["doc_id"].to_pylist()) | {None}
        orphans = {table: self._doc_ids(table) - named for table in OWNED}
        for table, doc_ids in orphans.items():
            if doc_ids:
                self._put_aside(f"{table}/{new_part_name()}", parquet_bytes(self.lake.read(table, doc_id=doc_ids)))
        self.summary.documents_to_read += len(set().union(*orphans.values()))
        empty = {table: schema.empty_table() for table, schema in SCHEMAS.items()}  # restores a lost schema part
        writer.commit(Change(empty, {table: ("doc_id", doc_ids) for table, doc_ids in orphans.items() if doc_ids}))

    def mend_harvests(self, writer: Writer) -> None:
        """A source stays harvested only if its recipe's table has as many rows as `harvests` says."""
        records = self.lake.read("harvests").to_pylist()
        for table, schema in self._recipe_tables(writer, {recipe_table(record["recipe"]) for record in records}):
            own = {record["source"]: record for record in records if recipe_table(record["recipe"]) == table}
            counts = Counter(self.lake.read(table, ["source"])["source"].to_pylist() if schema else ())
            short = {key for key in {*own, *counts} if counts[key] != (own.get(key, {}).get("n_rows") or 0)} - {None}
            if stray := short & counts.keys():
                self._put_aside(f"{table}/{new_part_name()}", parquet_bytes(self.lake.read(table, source=stray)))
            lost = dict.fromkeys(("doc_id", "stamp", "n_rows", "detail")) | {"outcome": "pending"}
            pending = [own[source] | lost for source in short & own.keys()]
            self.summary.harvests_to_read += len(short)
            change = Change({table: schema.empty_table()} if schema else {}, {table: ("source", stray)})
            change.add["harvests"] = from_records(SCHEMAS["harvests"], pending)
            change.remove["harvests"] = "key", {record["key"] for record in pending}
            writer.commit(change)

    def mark_documents(self, writer: Writer, losses: Losses) -> None:
        """What is left of each stays, under a warning, since its source may no longer be there to read."""
        documents = self.lake.read("documents").filter(pc.field("status") != "failed").to_pylist()
        warned = set(self.lake.read("checks", ["doc_id"], check=["rows_lost"])["doc_id"].to_pylist())
        statuses = {record["doc_id"]: record["status"] for record in documents if record["page_count"] != 0}
        hit = set(self._documents_hit(statuses, losses)) - warned
        records = [record for record in documents if record["doc_id"] in hit]
        for record in records:
            record["needs"] = ",".join(sorted({"retry", *filter(None, (record["needs"] or "").split(","))}))
            record["status"] = "review" if record["status"] == "ok" else record["status"]
        warning = {"check": "rows_lost", "severity": "warning", "message": ROWS_LOST, "origin": "engine"}
        runs = {record["doc_id"]: record["run_id"] for record in records}
        checks = [warning | {"doc_id": doc_id, "run_id": run_id} for doc_id, run_id in runs.items()]
        self.summary.documents_to_read += len(hit)
        change = Change({"checks": from_records(SCHEMAS["checks"], checks)})
        change.add["documents"] = from_records(SCHEMAS["documents"], records)
        change.remove["documents"] = "source", {record["source"] for record in records}
        change.files = {REPAIR_FILE: None} if self.lake.storage.entry(REPAIR_FILE) else {}
        writer.commit(change)

    def _record(self, version: int) -> Inventory | None:
        try:
            return read_inventory(self.lake.storage) if version > 1 else None
        except DamagedLakeError as error:
            self.summary.damaged |= error.causes
            return None

    def _sort_parts(self, recorded: Inventory | None) -> tuple[Inventory, list[str]]:
        """The record of the sound parts, and the paths of the others."""
        files = self.lake.files()
        sound, causes = Inventory(), {} if recorded is None else damage(recorded, files)
        for path in files.keys() - causes.keys():
            data, part = self.lake.storage.get(path), (recorded or {}).get(path)
            try:
                sound[path] = Part.of(data or b"", self.lake.parse_part(path, data, part))
            except DamagedLakeError as error:
                causes |= error.causes
        for table in KEPT_TWICE if recorded is None else ():
            spared = {path.removeprefix(f"{SPARES}/") for path in self.lake.storage.listing(f"{SPARES}/{table}")}
            causes |= dict.fromkeys(spared - files.keys(), "is missing")
        self.summary.damaged |= causes
        return sound, sorted(causes)

    def _spare(self, path: str, part: Part | None) -> bytes | None:
        if table_of(path) not in KEPT_TWICE:
            return None
        data = self.lake.storage.get(f"{SPARES}/{path}")
        try:
            self.lake.parse_part(path, data, part)
        except DamagedLakeError:
            return None
        return data

    def _documents_hit(self, statuses: dict[str, str], losses: Losses) -> Iterator[str]:
        # A document that was read has pages. In a lake with no record, that is the one sign of a deleted part.
        yield from statuses.keys() - self._doc_ids("pages") - self._doc_ids(quarantined("pages"))
        for table in losses.keys() & set(OWNED):
            codes = set(losses[table])
            yield from (doc_id for doc_id in statuses if document_code(doc_id) in codes)
            if UNKNOWN in codes:
                held = table.startswith(quarantined(""))
                there = {
                    key for key, status in statuses.items() if table == "checks" or (status == "quarantined") == held
                }
                yield from there - self._doc_ids(table)

    def _recipe_tables(self, writer: Writer, named: set[str]) -> Iterator[tuple[str, pa.Schema | None]]:
        """Each with its schema, which one that has lost every part lacks."""
        for table in sorted({*writer.tables(), *named} - SCHEMAS.keys()):
            schema = self.lake.stored_schema(parts[0]) if (parts := writer.parts(table)) else None
            if schema is None or is_recipe_schema(schema):
                yield table, schema

    def _doc_ids(self, table: str) -> set[str]:
        batches = self.lake.dataset(table).to_batches(columns=["doc_id"])
        return {doc_id for batch in batches for doc_id in batch["doc_id"].unique().to_pylist()}

    def _put_aside(self, path: str, data: bytes) -> None:
        # Under another ending, so that a reader of `lake/**/*.parquet` does not meet it.
        self.lake.put_file(f"{self.aside}/{path}.damaged", data)
        self.summary.separate_watermarks = f"{self.lake.url.rstrip('/')}/{self.aside}"
