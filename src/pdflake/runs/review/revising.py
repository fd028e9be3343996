"""A document's rows with corrections applied, its values and facts worked out again, and its checks run again."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from pdflake.core.settings import Settings
from pdflake.core.settings.checks import CheckSettings, Severities, Thresholds
from pdflake.core.settings.concepts import ConceptSettings
from pdflake.core.settings.facts import FactSettings
from pdflake.core.types import UNFIT_CHECK, Cell, Document, Table
from pdflake.engine.document.corrections import grid
from pdflake.engine.document.corrections.accepting import mark_accepted
from pdflake.engine.document.corrections.applying import unfit_findings
from pdflake.engine.document.corrections.correction import Correction
from pdflake.engine.document.corrections.excerpts import ATTRIBUTES
from pdflake.engine.document.corrections.finding import find_cell
from pdflake.engine.facts.filings.reading import describe_filing
from pdflake.engine.facts.reading import refresh_table
from pdflake.expectations.gate import judge
from pdflake.expectations.suites import CHECKS
from pdflake.expectations.weights import weighed
from pdflake.lake.documents import document_from_rows
from pdflake.lake.reviews import Row
from pdflake.lake.rows import content_tables, from_records
from pdflake.lake.schemas import SCHEMAS

Rows = dict[str, pa.Table]

# The tables of which only a changed table's rows are made anew.
BY_TABLE = ("tables", "cells", "facts")


class Revision:
    """Change `document` by applying or undoing corrections, then ask for its `rows`."""

    def __init__(self, record: Row, rows: Mapping[str, pa.Table], settings: Settings) -> None:
        """`rows` has the document's rows in every content table and in `checks`."""
        self._record, self._rows, self._settings = record, dict(rows), settings
        self.document = document_from_rows(record["doc_id"], record["page_count"], rows)
        self._shapes = _shapes(self.document)
        self._values = {_reading(cell): cell.value for table in self.document.tables for cell in table.cells}

    def rows(self, corrections: Sequence[Correction]) -> Rows:
        """A table that has not changed is the very object that was given."""
        document, old = self.document, self._rows
        shapes = _shapes(document)
        changed = {key for key in shapes.keys() | self._shapes.keys() if shapes.get(key) != self._shapes.get(key)}
        accepted = [find_cell(document, each, each.before) for each in corrections if each.kind == "accept_number"]
        changed |= {found[0].table_id for found in accepted if found}
        for table in document.tables:
            if table.table_id in changed:
                self._work_out_values(table)
        if changed:
            mark_accepted(document, corrections)  # first for what the numbers mean, and then for how sure they are
            changed |= self._work_out_financials()
            mark_accepted(document, corrections)
        document.findings = [finding for finding in document.findings if finding.check != UNFIT_CHECK]
        document.findings += unfit_findings(corrections)

        new = {name: SCHEMAS[name].empty_table() for name in old} | content_tables(document, self._record["run_id"])
        expectations = old["checks"].filter(pc.field("origin") != "engine")
        revised = {"blocks": new["blocks"], "checks": pa.concat_tables([new["checks"], expectations])}
        revised["pages"] = _with_texts(old["pages"], document)
        is_changed = pc.field("table_id").isin(pa.array(changed, pa.string()))
        for name in old.keys() & BY_TABLE if changed else ():
            revised[name] = pa.concat_tables([old[name].filter(~is_changed), new[name].filter(is_changed)])
        return old | revised | ({"financials": new["financials"]} if changed else {})

    def _work_out_financials(self) -> set[str]:
        """Gives the tables that were or are statements, whose kind and witnesses may hang on another table."""
        before = {table.table_id for table in self.document.tables if table.statement}
        describe_filing(self.document, self._settings.concepts)
        return before | {table.table_id for table in self.document.tables if table.statement}

    def _work_out_values(self, table: Table) -> None:
        """A cell that reads as it did keeps its value, which may have hung on line breaks that are not stored."""
        for cell in table.cells:
            cell.value = self._values.get(_reading(cell))
        changed = [cell for cell in table.cells if _reading(cell) not in self._values]
        refresh_table(self.document, table, changed, self._settings.facts)


def rechecked(documents: pa.Table, rows: Mapping[str, pa.Table], run_id: str, settings: CheckSettings) -> pa.Table:
    """The `checks` of these documents, after the suites have run again on their `rows`.

    What a suite found stays if its file is not on this machine.
    """
    present = [path for path in settings.suites if path.exists()]
    content = {name: table for name, table in rows.items() if name != "checks"}
    faults, results = judge(content | {"documents": documents}, run_id, settings.model_copy(update={"suites": present}))
    kept = pc.field("origin") == "engine"
    if len(present) < len(settings.suites):
        kept |= ~pc.field("check").isin([*CHECKS, *results["check"].to_pylist()])
    checks = pa.concat_tables([rows["checks"].filter(kept), faults.filter(pc.field("doc_id").is_valid())])
    return weighed(checks, content, settings)


def settings_of(runs: Sequence[Row], run_id: str, otherwise: CheckSettings) -> CheckSettings:
    """The thresholds and suites by which a document was last judged: in the run that read it, or a later `validate`."""
    judging = [
        run for run in runs if run["run_id"] == run_id or (run["command"] == "validate" and run["run_id"] > run_id)
    ]
    if not judging or not (written := max(judging, key=lambda run: run["run_id"])["settings"]):
        return otherwise
    stored = json.loads(written)["checks"]
    # Checks that this release no longer has are left out, and suites are not looked for until they are needed.
    groups = {
        name: {check: value for check, value in stored[name].items() if check in kind.model_fields}
        for name, kind in (("thresholds", Thresholds), ("severities", Severities))
    }
    values = {key: stored[key] for key in stored.keys() & CheckSettings.model_fields} | groups | {"suites": ()}
    return CheckSettings.model_validate(values).model_copy(update={"suites": tuple(map(Path, stored["suites"]))})


def reading_settings(runs: Sequence[Row], run_id: str) -> Settings:
    """The settings that facts and financials follow, as they were in the run that read a document."""
    stored = json.loads(next((run["settings"] for run in runs if run["run_id"] == run_id), None) or "{}")
    concepts = {name: ConceptSettings(**each) for name, each in stored.get("concepts", {}).items()}
    return Settings().model_copy(update={"concepts": concepts, "facts": FactSettings(**stored.get("facts", {}))})


def of_documents(tables: Mapping[str, pa.Table], doc_ids: Collection[str], *, others: bool = False) -> Rows:
    wanted = pc.field("doc_id").isin(pa.array(doc_ids, pa.string()))
    return {name: table.filter(~wanted if others else wanted) for name, table in tables.items()}


def joined(*parts: Mapping[str, pa.Table]) -> Rows:
    return {name: pa.concat_tables([part[name] for part in parts]) for name in parts[0]}


def as_rows(corrections: Iterable[Correction]) -> pa.Table:
    return from_records(SCHEMAS["corrections"], [each.record() for each in corrections])


def _reading(cell: Cell) -> tuple[object, ...]:
    return cell.page, cell.box, cell.role, cell.text


def _shapes(document: Document) -> dict[str, object]:
    """For each table, all that its rows come from: its cells, its attributes, and the text of its first page."""
    texts = {page.number: [block.text for block in page.blocks if not block.table] for page in document.pages}

    def shape(table: Table) -> object:
        cells = [(cell.page, *grid.Area.of(cell), cell.role, cell.text) for cell in table.cells]
        return cells, len(table.facts), [getattr(table, name) for name in ATTRIBUTES], texts.get(table.page_start)

    return {table.table_id: shape(table) for table in document.tables}


def _with_texts(pages: pa.Table, document: Document) -> pa.Table:
    texts = {page.number: page.text for page in document.pages}
    records = [row | {"text": texts[row["page"]], "char_count": len(texts[row["page"]])} for row in pages.to_pylist()]
    return from_records(pages.schema, records)
