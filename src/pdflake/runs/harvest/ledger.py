"""A recipe's own table and its rows of `harvests`, and the changes that keep the two in step."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

import pyarrow as pa

from pdflake.lake.rows import from_records, storable
from pdflake.lake.schemas import FLAG, INT, LONG, NUMBER, SCHEMAS, TEXT, recipe_table, schema
from pdflake.lake.store import Lake
from pdflake.lake.transactions import Change
from pdflake.runs.harvest.outcome import Outcome
from pdflake.runs.harvest.recipe import OWN_COLUMNS, Recipe

Record = dict[str, Any]

HARVESTS = "harvests"
OUTCOMES = SCHEMAS[HARVESTS]
TYPES = {"text": TEXT, "integer": LONG, "decimal": NUMBER, "date": pa.date32(), "boolean": FLAG, "currency": TEXT}
# What stays true of a document when its recipe changes.
OF_SOURCE = ("recipe", "source", "file_name", "manifest", "key")
# What planning and the summary need, and so all that is held in memory for each document.
HELD = (
    *OF_SOURCE,
    "doc_id",
    "outcome",
    "detail",
    "column_name",
    "nearest_header",
    "n_rows",
    "needs",
    "stamp",
    "engine_version",
    "settings_hash",
    "recipe_hash",
)
CSV_ROWS_AT_ONCE = 10_000


class Ledger:
    """Each method that gives a Change assumes that the caller commits it."""

    def __init__(self, lake: Lake, recipe: Recipe) -> None:
        self.recipe, self._lake, self._hash = recipe, lake, recipe.fingerprint
        self.table = recipe_table(recipe.name)
        known = lake.read(HARVESTS, HELD, recipe=[recipe.name]).to_pylist() if lake.parts(HARVESTS) else []
        self.records: dict[str, Record] = {record["source"]: record for record in known}
        self._listed: dict[str, str] = {}  # the table's name for each column of the manifests
        self.schema = pa.schema([])

    def outdated(self) -> set[str]:
        """The sources whose rows `begin` will drop, because another version of the recipe gave them."""
        return {key for key, record in self.records.items() if record["n_rows"] and record["recipe_hash"] != self._hash}

    def begin(self, manifest_columns: Iterable[str]) -> Change:
        """Give the table the columns of the recipe and the manifests. Rows from another version of the recipe go."""
        recipe, name = self.recipe, self.table
        earlier = (column for record in self.records.values() for column in json.loads(record["manifest"] or "{}"))
        self._listed = _distinct([*earlier, *manifest_columns], [*OWN_COLUMNS, *recipe.types])
        own = schema(doc_id=TEXT, source=TEXT, file_name=TEXT, page=INT, row=INT, run_id=TEXT)
        typed = [(column, TYPES[kind]) for column, kind in recipe.types.items()]
        self.schema = pa.schema([*own, *((column, TEXT) for column in self._listed.values()), *typed])

        change = Change({HARVESTS: OUTCOMES.empty_table(), name: self.schema.empty_table()})
        exists = bool(self._lake.parts(name))
        if not exists or any(record["recipe_hash"] != self._hash for record in self.records.values()):
            waiting = {"outcome": "pending", "recipe_hash": self._hash}
            change = self._replace(
                [{key: record[key] for key in OF_SOURCE} | waiting for record in self.records.values()], []
            )
            change.clear.add(name)
        elif not self._lake.dataset(name).schema.equals(self.schema):
            change.add[name] = from_records(self.schema, self._lake.read(name).to_pylist())
            change.clear.add(name)
        return change

    def put(self, results: Iterable[tuple[Record, Mapping[str, str | None], Outcome]], run_id: str) -> Change:
        """Replace these documents, each given as the columns that say which it is, its manifest row and its outcome."""
        records, rows = [], []
        for names, extra, outcome in results:
            names = names | {"run_id": run_id}
            listed = {self._listed[column]: value for column, value in extra.items()}
            rows += [
                names | listed | values | {"page": page, "row": row} for row, (page, values) in enumerate(outcome.rows)
            ]
            records.append(names | {
                "recipe": self.recipe.name, "outcome": outcome.kind, "detail": outcome.detail,
                "column_name": outcome.column, "nearest_header": outcome.nearest_header,
                "page_start": outcome.page_start, "page_end": outcome.page_end, "n_rows": len(outcome.rows),
                "located_by": outcome.located_by, "confidence": outcome.confidence, "needs": outcome.needs,
                "manifest": as_json(extra), "recipe_hash": self._hash, "harvested_at": datetime.now(UTC),
                "key": f"{self.recipe.name}:{names['source']}",
            })  # fmt: skip
        return self._replace(records, rows)

    def restamp(self, stamps: Mapping[str, str | None]) -> Change:
        """Note that these sources were touched but hold the same bytes, so that the next run need not hash them."""
        rows = self._lake.read(HARVESTS, key=[self.records[source]["key"] for source in stamps]).to_pylist()
        change = self._replace([row | {"stamp": stamps[row["source"]]} for row in rows], [])
        del change.remove[self.table]
        return change

    def forget(self, sources: Collection[str]) -> Change:
        keys = [self.records.pop(source)["key"] for source in sources]
        return Change(remove={HARVESTS: ("key", keys), self.table: ("source", sources)})

    def csv_rows(self, order: list[str]) -> Iterator[list[Any]]:
        """The whole table under its header, with the documents of `order` first."""
        columns = ["file_name", "page", *self.schema.names[len(OWN_COLUMNS) :]]
        table = self._lake.read(self.table)
        places = {source: place for place, source in enumerate(order)}
        ranks = pa.array([places.get(source, len(places)) for source in table["source"].to_pylist()], LONG)
        keys = pa.table(
            {"rank": ranks, "source": table["source"], "row": table["row"], "at": pa.array(range(len(ranks)), LONG)}
        )
        positions = keys.sort_by([("rank", "ascending"), ("source", "ascending"), ("row", "ascending")])["at"]
        yield columns
        for batch in table.select(columns).take(positions).to_batches(CSV_ROWS_AT_ONCE):
            yield from (list(row.values()) for row in batch.to_pylist())

    def _replace(self, records: list[Record], rows: list[Record]) -> Change:
        old = [self.records[record["source"]] for record in records if record["source"] in self.records]
        self.records |= {record["source"]: {key: record.get(key) for key in HELD} for record in records}
        return Change(
            {HARVESTS: from_records(OUTCOMES, records), self.table: from_records(self.schema, rows)},
            {
                HARVESTS: ("key", {record["key"] for record in old}),
                self.table: ("source", {record["source"] for record in old}),
            },
        )


def as_json(extra: Mapping[str, str | None]) -> str | None:
    return storable(json.dumps(extra, ensure_ascii=False)) if extra else None


def _distinct(columns: Iterable[str], reserved: Iterable[str]) -> dict[str, str]:
    """A name for each column that no other has, in any letter case, since SQL would confuse the two."""
    taken = {name.casefold() for name in reserved}
    names: dict[str, str] = {}
    for column in dict.fromkeys(columns):
        name = column
        while name.casefold() in taken:
            name = f"manifest_{name}"
        taken.add(name.casefold())
        names[column] = name
    return names
