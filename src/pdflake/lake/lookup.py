"""Reading a few documents' rows out of a large table, without decoding everybody else's text."""

from collections.abc import Collection

import pyarrow as pa
import pyarrow.compute as pc

from pdflake.lake.store import Lake


class Lookup:
    """Remembers which documents each part holds. That stays true enough: a part only ever loses rows.

    A document's rows in one table are in one part, because they are committed together and parts are merged whole.
    """

    def __init__(self, lake: Lake) -> None:
        self.lake = lake
        self._held: dict[str, frozenset[str]] = {}
        self._likely: set[str] = set()

    def held(self, table: str, part: str) -> frozenset[str]:
        if part not in self._held:
            column = self.lake.dataset(table, [part]).to_table(["doc_id"])["doc_id"]
            self._held[part] = frozenset(column.unique().to_pylist())
        return self._held[part]

    def rows(self, table: str, doc_ids: Collection[str]) -> pa.Table:
        # One commit's parts have the same name in every table, so the names that matched last are tried first.
        missing, chosen = set(doc_ids), []
        for part in sorted(self.lake.parts(table), key=lambda part: _name(part) not in self._likely):
            if not missing:
                break
            if not missing.isdisjoint(self.held(table, part)):
                rows = self.lake.dataset(table, [part]).to_table(filter=pc.field("doc_id").isin(list(missing)))
                missing -= set(rows["doc_id"].unique().to_pylist())
                chosen.append((part, rows))
        self._likely = {_name(part) for part, _ in chosen} or self._likely
        return pa.concat_tables([rows for _, rows in chosen] or [self.lake.dataset(table, []).schema.empty_table()])


def _name(part: str) -> str:
    return part.rpartition("/")[2]
