"""Lakes made of rows alone, for tests of storage that need no PDF."""

from decimal import Decimal

from pdflake.lake.names.catalog import Catalog
from pdflake.lake.rows import from_records
from pdflake.lake.schemas import SCHEMAS
from pdflake.lake.transactions import writing


def change(writer, status="ok", **texts):
    """For each name, a document of one page and one cell with that text."""
    keys = {name: f"id-{text}" for name, text in texts.items()}
    records = [{"source": name, "doc_id": key, "status": status} for name, key in keys.items()]
    rows = [
        {"doc_id": keys[name], "page": 1, "text": text, "table_id": "t", "row": 0, "col": 0, "value": Decimal("-1.05")}
        for name, text in texts.items()
    ]
    return Catalog(writer.lake).put(
        records, {table: from_records(SCHEMAS[table], rows) for table in ("pages", "cells")}
    )


def put(lake, status="ok", **texts):
    with writing(str(lake)) as writer:
        writer.commit(change(writer, status, **texts))


def forget(lake, *names):
    with writing(str(lake)) as writer:
        writer.commit(Catalog(writer.lake).forget(names))


def texts(lake):
    """Each document's text by name, after checking that no row is doubled or orphaned."""
    documents, pages, cells = (lake.read(table).to_pylist() for table in ("documents", "pages", "cells"))
    ids = [sorted(row["doc_id"] for row in rows) for rows in (documents, pages, cells)]
    assert ids[0] == ids[1] == ids[2] == sorted(set(ids[0]))
    text = {page["doc_id"]: page["text"] for page in pages}
    return {document["source"]: text[document["doc_id"]] for document in documents}
