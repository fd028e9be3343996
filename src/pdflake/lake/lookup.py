"""Reading a few documents' rows out of a large table, without decoding everybody else's text."""

from collections.abc import Collection

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from pdflake.lake.parts.inventory import INVENTORY_FILE, Inventory, document_code, read_inventory
from pdflake.lake.rows import conform
from pdflake.lake.schemas import SCHEMAS
from pdflake.lake.storage import Entry
from pdflake.lake.store import Lake


class Lookup:
    """Remembers which documents each part holds.

    A document's rows in one table are in one part, because they are committed together and parts are merged whole.
    """

    def __init__(self, lake: Lake) -> None:
        self.lake = lake
        self._held: dict[str, frozenset[str]] = {}
        self._likely: set[str] = set()
        self._record: tuple[Entry | None, Inventory] = None, {}

    def held(self, table: str, part: str) -> frozenset[str]:
        if part not in self._held:
            column = self.lake.dataset(table, [part]).to_table(["doc_id"])["doc_id"]
            self._held[part] = frozenset(column.unique().to_pylist())
        return self._held[part]

    def rows(self, table: str, doc_ids: Collection[str]) -> pa.Table:
        return self.lake.scan(table, lambda parts: self._rows(table, parts, doc_ids))

    def _rows(self, table: str, parts: Collection[str], doc_ids: Collection[str]) -> pa.Table:
        # One commit's parts have the same name in every table, so the names that matched last are tried first.
        missing, chosen = set(doc_ids), []
        for part in sorted(self._possible(parts, missing), key=lambda part: _name(part) not in self._likely):
            if not missing:
                break
            is_likely = part in self._record[1] or not missing.isdisjoint(self.held(table, part))
            if is_likely and (rows := self._read(part, missing)):
                missing -= set(rows["doc_id"].unique().to_pylist())
                chosen.append((part, rows))
        self._likely = {_name(part) for part, _ in chosen} or self._likely
        found = [conform(rows, SCHEMAS[table]) if table in SCHEMAS else rows for _, rows in chosen]
        return pa.concat_tables(found or [self.lake.dataset(table, []).schema.empty_table()])

    def _read(self, part: str, doc_ids: set[str]) -> pa.Table:
        """Only the row groups that have any of the documents are decoded."""
        (path,), filesystem = self.lake.storage.for_arrow([part])
        with filesystem.open_input_file(path) as file:
            keys = pq.ParquetFile(file, read_dictionary=["doc_id"])
            held = (keys.read_row_group(at, ["doc_id"])["doc_id"].unique() for at in range(keys.num_row_groups))
            groups = [at for at, ids in enumerate(held) if not doc_ids.isdisjoint(ids.dictionary_decode().to_pylist())]
            rows = pq.ParquetFile(file, metadata=keys.metadata).read_row_groups(groups)
        return rows.filter(pc.is_in(rows["doc_id"], pa.array(doc_ids, pa.string())))

    def _possible(self, parts: Collection[str], doc_ids: Collection[str]) -> list[str]:
        """The parts that the lake's record, where it has one, does not rule out."""
        if (entry := self.lake.storage.entry(INVENTORY_FILE)) != self._record[0]:
            self._record = entry, read_inventory(self.lake.storage) if entry else {}
        known, codes = self._record[1], set(map(document_code, doc_ids))
        return [
            part for part in sorted(parts) if part not in known or not codes.isdisjoint(known[part].documents.split())
        ]


def _name(part: str) -> str:
    return part.rpartition("/")[2]
