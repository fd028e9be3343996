"""A recipe's own table and its rows of `harvests`, and the changes that keep the two in step."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import Any

import pyarrow as pa

from pdflake.lake.names.catalog import ROWS_AT_ONCE
from pdflake.lake.names.records import Records
from pdflake.lake.rows import from_records, storable
from pdflake.lake.schemas import FLAG, INT, LONG, NUMBER, REAL, SCHEMAS, TEXT, recipe_table, schema
from pdflake.lake.store import Lake
from pdflake.lake.transactions import Change
from pdflake.runs.harvest.outcome import Outcome
from pdflake.runs.harvest.recipe import OWN_COLUMNS, Recipe

Record = dict[str, Any]
# The columns that say which document it is, its row of the manifest, and its outcome.
Result = tuple[Record, Mapping[str, str | None], Outcome]

HARVESTS = "harvests"
OUTCOMES = SCHEMAS[HARVESTS]
TYPES = {
    "text": TEXT,
    "integer": LONG,
    "decimal": NUMBER,
    "date": pa.date32(),
    "boolean": FLAG,
    "currency": TEXT,
    "probability": REAL,
}
# What stays true of a document when its recipe changes.
OF_SOURCE = ("recipe", "source", "file_name", "manifest", "key", "parent_id")
# What planning and the summary need, and so all that is loaded for each document.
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
    "run_id",
    "attachments",
    "size",
)
CSV_ROWS_AT_ONCE = 10_000


class RowMaker:
    """Turns outcomes into rows of `harvests` and of the recipe's table."""

    def __init__(self, lake: Lake, recipe: Recipe, manifest_columns: Iterable[str] = ()) -> None:
        self.recipe, self.table, self._hash = recipe, recipe_table(recipe.name), recipe.fingerprint
        manifests = lake.read(HARVESTS, ["manifest"], recipe=[recipe.name])["manifest"].drop_null().to_pylist()
        earlier = (column for manifest in manifests for column in json.loads(manifest))
        # The table's name for each column of the manifests.
        self._listed = _distinct([*earlier, *manifest_columns], [*OWN_COLUMNS, *recipe.types])
        own = schema(doc_id=TEXT, source=TEXT, file_name=TEXT, page=INT, row=INT, run_id=TEXT)
        typed = [(column, TYPES[kind]) for column, kind in recipe.types.items()]
        self.schema = pa.schema([*own, *((column, TEXT) for column in self._listed.values()), *typed])

    def tables(self, results: Iterable[Result], run_id: str) -> dict[str, pa.Table]:
        records, rows = [], []
        for names, extra, outcome in results:
            own = {column: names[column] for column in ("doc_id", "source", "file_name")} | {"run_id": run_id}
            own |= {self._listed[column]: value for column, value in extra.items()}
            rows += [own | values | {"page": page, "row": row} for row, (page, values) in enumerate(outcome.rows)]
            records.append(names | {
                "recipe": self.recipe.name, "outcome": outcome.kind, "detail": outcome.detail,
                "column_name": outcome.column, "nearest_header": outcome.nearest_header,
                "page_start": outcome.page_start, "page_end": outcome.page_end, "n_rows": len(outcome.rows),
                "located_by": outcome.located_by, "confidence": outcome.confidence, "needs": outcome.needs,
                "manifest": as_json(extra), "recipe_hash": self._hash, "harvested_at": datetime.now(UTC),
                "key": f"{self.recipe.name}:{names['source']}", "run_id": run_id,
            })  # fmt: skip
        return {HARVESTS: from_records(OUTCOMES, records), self.table: from_records(self.schema, rows)}


class Ledger:
    """Each method that gives a Change assumes that the caller commits it."""

    def __init__(self, lake: Lake, recipe: Recipe) -> None:
        self.recipe, self._lake, self._hash = recipe, lake, recipe.fingerprint
        self.table, self.records = recipe_table(recipe.name), Records()
        for rows in lake.read(HARVESTS, HELD, recipe=[recipe.name]).to_batches(ROWS_AT_ONCE):
            self.records.add(rows.to_pylist())

    def outdated(self) -> set[str]:
        """The sources whose rows `begin` will drop, because another version of the recipe gave them."""
        return {key for key, record in self.records.items() if record["n_rows"] and record["recipe_hash"] != self._hash}

    def begin(self, manifest_columns: Iterable[str]) -> Change:
        """Give the table the columns of the recipe and the manifests. Rows from another version of the recipe go."""
        self._maker = RowMaker(self._lake, self.recipe, manifest_columns)
        name, columns = self.table, self._maker.schema
        change = Change({HARVESTS: OUTCOMES.empty_table(), name: columns.empty_table()})
        exists = bool(self._lake.parts(name))
        if not exists or any(record["recipe_hash"] != self._hash for record in self.records.values()):
            waiting = {"outcome": "pending", "recipe_hash": self._hash}
            records = [{key: record[key] for key in OF_SOURCE} | waiting for record in self.records.values()]
            change = self._replace({HARVESTS: from_records(OUTCOMES, records), name: columns.empty_table()})
            change.clear.add(name)
        elif not self._lake.dataset(name).schema.equals(columns):
            change.add[name] = from_records(columns, self._lake.read(name).to_pylist())
            change.clear.add(name)
        return change

    def put(self, results: Iterable[Result], run_id: str) -> Change:
        """Replace these documents."""
        return self._replace(self._maker.tables(results, run_id))

    def restamp(self, names: Mapping[str, Record]) -> Change:
        """Note the new `stamp` and `parent_id` of sources that hold the same bytes as before."""
        rows = self._lake.read(HARVESTS, key=[self.records[source]["key"] for source in names]).to_pylist()
        return self._replace({HARVESTS: from_records(OUTCOMES, [row | names[row["source"]] for row in rows])})

    def forget(self, sources: Collection[str]) -> Change:
        keys = [self.records.pop(source)["key"] for source in sources]
        return Change(remove={HARVESTS: ("key", keys), self.table: ("source", sources)})

    def csv_rows(self, order: list[str], outermost: Callable[[str], str]) -> Iterator[list[Any]]:
        """The whole table under its header, with the documents of `order`, and those inside them, first."""
        columns = ["file_name", "page", *self._maker.schema.names[len(OWN_COLUMNS) :]]
        table = self._lake.read(self.table)
        places = {source: place for place, source in enumerate(order)}
        ranks = pa.array([places.get(outermost(key), len(places)) for key in table["source"].to_pylist()], LONG)
        keys = pa.table(
            {"rank": ranks, "source": table["source"], "row": table["row"], "at": pa.array(range(len(ranks)), LONG)}
        )
        positions = keys.sort_by([("rank", "ascending"), ("source", "ascending"), ("row", "ascending")])["at"]
        yield columns
        for batch in table.select(columns).take(positions).to_batches(CSV_ROWS_AT_ONCE):
            yield from (list(row.values()) for row in batch.to_pylist())

    def _replace(self, tables: dict[str, pa.Table]) -> Change:
        records = tables[HARVESTS].select(HELD).to_pylist()
        old = [record for record in records if record["source"] in self.records]
        self.records.add(records)
        columns = {HARVESTS: "key", self.table: "source"}
        return Change(tables, {name: (columns[name], {record[columns[name]] for record in old}) for name in tables})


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
