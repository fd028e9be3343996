"""The registry of the lake's tables. Arrow schemas, the warehouse's DDL, reserved names and the docs follow it.

A released column keeps its name, type and place, so a new one goes at the end of its table. The next writer gives it to
every part of an existing lake, as null. After a change, run `python docs/generate.py`.
"""

from dataclasses import dataclass
from typing import NamedTuple

import pyarrow as pa

TEXT, INT, LONG, REAL, FLAG = pa.string(), pa.int32(), pa.int64(), pa.float64(), pa.bool_()
TIME, DATE = pa.timestamp("us", "UTC"), pa.date32()
NUMBER = pa.decimal128(38, 12)
BOX = ("x0", "y0", "x1", "y1")


class Columns(NamedTuple):
    """Neighbouring columns of one type, and what they mean."""

    names: str  # with spaces between
    type: pa.DataType
    meaning: str = ""


@dataclass(frozen=True)
class LakeTable:
    name: str
    row: str  # what there is one row for
    columns: list[Columns]
    key: tuple[str, ...] = ()  # the columns that tell its rows apart
    content: bool = False  # read out of a document: it is replaced with it, and quarantined with it
    by_people: bool = False  # no run could make its rows again, so each part has a spare copy

    @property
    def schema(self) -> pa.Schema:
        return pa.schema([(name, group.type) for group in self.columns for name in group.names.split()])


_DOC_ID = Columns("doc_id", TEXT, "The document")
_PAGE = Columns("page", INT)
_BOX = Columns(" ".join(BOX), REAL, "Its box")

_TABLES = [
    LakeTable("documents", "source file, failed ones too", key=("source",), columns=[
        Columns("doc_id", TEXT, "SHA-256 of the bytes; null if they could not be fetched"),
        Columns("source file_name", TEXT, "The absolute path or URL, and its last part"),
        Columns("status", TEXT, "`ok`; `review` (published, with a warning); `quarantined` (held back); `failed`"),
        Columns("error", TEXT, "Why it [failed](errors.md#a-file-that-failed) or was quarantined"),
        Columns("page_count revisions", INT, "The newest revision is the one that is read"),
        Columns("encrypted", FLAG),
        Columns("run_id", TEXT, "The run that read it"),
        Columns("size", LONG, "In bytes"),
        Columns("stamp", TEXT, "What tells a later run that the file is unchanged"),
        Columns("needs", TEXT, "What would make a later run read it again by itself: `password`, `permission`, "
                               "`ocr`, `ocr:` and a language, or `retry`"),
        Columns("parent_id", TEXT, "The `doc_id` of the file that it is attached to"),
        Columns("pdf_version", TEXT),
        Columns("permissions", TEXT, "Those that the file grants, such as `print,copy`"),
        Columns("title author subject keywords creator producer created modified", TEXT,
                "Its metadata, as written. XMP fills what the information dictionary lacks"),
        Columns("seconds", REAL, "The workers' time"),
        Columns("ingested_at", TIME),
        Columns("attachments", INT, "How many documents are attached to it, or packed in it"),
        Columns("engine_version settings_hash", TEXT, "The engine and the settings that read it; null in format 1"),
        Columns("file_type", TEXT, "`pdf`, `tiff`, `jpeg`, `png`, or with no pages of its own `zip`, `7z`, `tar`, "
                                   "`gz`, `bz2`, `xz`, `tar.gz` and the like, `eml`, `msg`, `tnef` or `p7m`; "
                                   "null if it failed, and in format 1"),
        Columns("sender", TEXT, "Of an [e-mail](sources.md#archives-and-e-mails), whose subject is in `subject`"),
        Columns("sent_at", TIME, "Of an e-mail"),
        Columns("manifest", TEXT, "The other columns of its [manifest's](sources.md#manifests) row, as a JSON object"),
        Columns("source_run_id", TEXT, "Of a copy, whose bytes had been read already: the run that found it"),
        Columns("entity entity_code", TEXT, "Whose filing it is, and its ticker or stock code; null in others"),
        Columns("form", TEXT, "An SEC form such as `10-K`, or else `annual_report`, `half_year_report`, "
                              "`quarterly_report` or `financial_statements`"),
        Columns("period_end", DATE, "Of the period that the filing reports on"),
        Columns("period_months", INT, "The length of that period"),
        Columns("content_hash", TEXT, "Of its text as it was read, which stays the same when the file is saved again"),
    ]),
    LakeTable("pages", "page", key=("doc_id", "page"), content=True, columns=[
        _DOC_ID,
        _PAGE,
        Columns("kind", TEXT, "`text`, [`scanned`, `mixed`, `garbled`](../guides/scans.md) or `blank`"),
        Columns("method", TEXT, "What gave its text: `text`, `none`, or `repair:` or `ocr:` and the way it was done"),
        Columns("text", TEXT, "The body in reading order, tables included, with no header, footer or watermark"),
        Columns("char_count", INT, "The length of `text`"),
        Columns("confidence", REAL, "From 0 to 1, in its characters and its reading order; see [Text](text.md)"),
        Columns("route", TEXT, "Where the page was sent: `text`, `repair`, `ocr` or `none`"),
        Columns("evidence", TEXT, "Why it has that `kind`"),
        Columns("used_model", FLAG, "Whether the layout model ran"),
        Columns("ink", REAL, "The share of the page that is dark; measured only where there is little text"),
        Columns("width height", REAL, "In points"),
        Columns("label", TEXT, "The number that the file gives the page, such as `iv`, if it numbers its pages"),
        Columns("angle", INT, "The quarter turn at which most of its text is printed, in degrees anticlockwise"),
    ]),
    LakeTable("blocks", "[block](text.md)", key=("doc_id", "page", "block"), content=True, columns=[
        _DOC_ID,
        _PAGE,
        Columns("block", INT, "Its place in the page's reading order"),
        Columns("kind text", TEXT),
        Columns("table_id", TEXT, "The table that it shows"),
        _BOX,
        Columns("font", TEXT),
        Columns("size", REAL, "Of its font, in points"),
        Columns("level", INT, "Of a heading, from 1"),
        Columns("section", TEXT, "The headings above it, joined by ` > `"),
        Columns("continues", FLAG, "Whether it goes on from the last paragraph of the page before"),
    ]),
    LakeTable("tables", "[table](tables.md), joined across pages", key=("doc_id", "table_id"), content=True, columns=[
        _DOC_ID,
        Columns("table_id", TEXT, "Its [identity](lake.md#ids)"),
        Columns("page_start page_end n_rows n_cols", INT),
        Columns("caption method", TEXT),
        Columns("confidence", REAL, "The [probability](../guides/quality.md) that its grid is exactly right"),
        Columns("unit notes", TEXT),
        Columns("stray_chars", INT, "Characters in its box but in no cell"),
        Columns("alternatives", TEXT, "[Other grids](tables.md) that the engine found, as JSON"),
        Columns("doubt", TEXT, "The likeliest way for its grid to be wrong"),
        Columns("base_confidence", REAL, "Its confidence before [your own calibration](../guides/quality.md)"),
        Columns("period", TEXT, "The period of its figures, if a reviewer has typed one"),
        Columns("is_context_set", FLAG, "Whether `unit` and `period` are a reviewer's"),
        Columns("statement", TEXT, "Of a primary statement only: `income`, `comprehensive_income`, `balance`, "
                                   "`cash_flow` or `equity`"),
        Columns("scope", TEXT, "`consolidated` or `parent`. A company's only set of statements is `consolidated`"),
        Columns("risk", REAL, "The probability that content is lost, or stands under the wrong row or heading"),
    ]),
    LakeTable("cells", "cell, empty ones too", key=("doc_id", "table_id", "row", "col"), content=True, columns=[
        _DOC_ID,
        Columns("table_id", TEXT),
        _PAGE,
        Columns("row col row_span col_span", INT, "A merged cell is one row, at its top left position"),
        Columns("role", TEXT, "`header`, `repeated_header` or `body`"),
        Columns("text", TEXT),
        Columns("value", NUMBER, "The number that its text gives"),
        _BOX,
        Columns("confidence", REAL, "From 0 to 1; the lowest are the cells to look at"),
        Columns("cell_id", TEXT, "Its [identity](lake.md#ids)"),
        Columns("indent", REAL, "From its left side to its text, in font sizes"),
        Columns("bold", FLAG),
        Columns("text_confidence", REAL, "The probability that its text is read right; 1 for a sound text layer"),
    ]),
    LakeTable("facts", "[numeric body cell](facts.md)", key=("doc_id", "table_id", "row", "col"), content=True,
              columns=[
        _DOC_ID,
        Columns("table_id", TEXT),
        _PAGE,
        Columns("row col", INT, "Its cell"),
        Columns("row_label", TEXT),
        Columns("row_path column_path", TEXT, "The section rows and the header cells above it, joined by ` > `"),
        Columns("value", NUMBER, "As printed"),
        Columns("scale", LONG, "Such as 1, 1000 or 1000000; null where the document does not say"),
        Columns("unit", TEXT, "An ISO 4217 code, or a name such as `percent` or `shares`"),
        Columns("amount", NUMBER, "`value` times `scale`"),
        Columns("period_end", DATE),
        Columns("period_months", INT, "Null for a balance at an instant, and where the length is not stated"),
        Columns("is_total", FLAG, "Whether its row is a total"),
        Columns("is_nil", FLAG, "Whether a dash stands for its 0"),
        Columns("discrepancy", NUMBER, "A total less the sum of its parts: 0 if it adds up, null if it was not tested"),
        Columns("confidence", REAL, "The probability that every field that is not null is right"),
        Columns("flagged", FLAG, "Whether a person should look"),
        Columns("doubt", TEXT, "The likeliest fault of a flagged number"),
        Columns("verified_by", TEXT, "What confirms it, joined by commas: `sum`, `repeat`, `identity` and `person`"),
    ]),
    # It declares no key, since a balance has no `period_months` and a database's key cannot hold a null.
    LakeTable("financials", "filing, scope, concept and period, from its primary statements", content=True, columns=[
        _DOC_ID,
        Columns("scope", TEXT, "`consolidated` or `parent`"),
        Columns("concept", TEXT, "Such as `revenue` or `total_assets`"),
        Columns("period_end", DATE),
        Columns("period_months", INT, "Null for a balance"),
        Columns("amount", NUMBER, "In whole units, with XBRL's sign: an expense is positive, and a loss negative"),
        Columns("unit", TEXT, "An ISO 4217 code, or `shares`"),
        Columns("confidence", REAL, "Its fact's"),
        Columns("flagged", FLAG, "Whether its fact is flagged, or it is part of an identity that fails"),
        Columns("table_id", TEXT),
        _PAGE,
        Columns("row col", INT, "Its cell"),
        Columns("statement", TEXT, "The concept's: `income`, `comprehensive_income`, `balance` or `cash_flow`"),
        Columns("label", TEXT, "Of its row, as printed"),
        Columns("scale", LONG, "At which it was printed"),
        Columns("doubt verified_by", TEXT, "As in `facts`"),
        Columns("failed_check", TEXT, "The check of an identity that fails, on one of that identity's figures"),
        Columns("discrepancy", NUMBER, "By how much it fails"),
    ]),
    LakeTable("fields", "form field", content=True, columns=[
        _DOC_ID,
        _PAGE,
        Columns("name", TEXT),
        Columns("value", TEXT, "A checkbox gives its state's name, such as `Yes`"),
        Columns("kind", TEXT),
    ]),
    LakeTable("annotations", "annotation other than a link", content=True, columns=[
        _DOC_ID,
        _PAGE,
        Columns("kind text", TEXT),
        _BOX,
    ]),
    LakeTable("outline", "bookmark", key=("doc_id", "position"), content=True, columns=[
        _DOC_ID,
        Columns("level", INT),
        Columns("title", TEXT),
        _PAGE,
        Columns("position", INT, "Its place among the bookmarks"),
    ]),
    LakeTable("fonts", "[font](../guides/scans.md#broken-fonts) in a document", content=True, columns=[
        _DOC_ID,
        Columns("name", TEXT),
        Columns("has_to_unicode", FLAG),
        Columns("health repair", TEXT, "What is wrong with it, and how its text was recovered"),
        Columns("type encoding", TEXT),
        Columns("embedded", FLAG),
    ]),
    LakeTable("checks", "failed [check](checks.md)", columns=[
        Columns("run_id", TEXT),
        Columns("doc_id", TEXT, "Null for a check on the run as a whole"),
        _PAGE,
        Columns("table_id check severity message", TEXT),
        Columns("origin", TEXT, "`engine` or `expectation`"),
        Columns(" ".join(BOX), REAL, "Where on the page to look, if the check can tell"),
        Columns("weight", REAL, "A document goes to review when its open flags weigh 1 in all; null counts as 1"),
    ]),
    LakeTable("results", "[expectation](checks.md) on a batch, passed or failed", key=("result_id",), columns=[
        Columns("result_id run_id batch_id", TEXT),
        Columns("suite check", TEXT, "The suite's name, and the name used in `checks`"),
        Columns("expectation", TEXT, "Great Expectations' type"),
        Columns("table_name column_name", TEXT, "What was judged. `font_text` is the text of `blocks`, by font"),
        Columns("arguments", TEXT, "The expectation's, as JSON"),
        Columns("severity", TEXT),
        Columns("success", FLAG),
        Columns("evaluated unexpected", LONG, "Rows judged, and rows at fault; not those that it does not apply to"),
        Columns("observed", TEXT, "The observed value of an expectation about a whole table"),
        Columns("validated_at", TIME),
    ]),
    LakeTable("reviews", "person's [verdict](../guides/review.md)", key=("review_id",), by_people=True, columns=[
        Columns("review_id", TEXT),
        _DOC_ID,
        Columns("page", INT, "Null for the whole document"),
        Columns("verdict", TEXT, "`accept` or `reject` for a flag; `right` or `wrong` for a sampled page; `undo`. "
                                 "pdflake adds `changed`, or after a rejection `held`, when a reviewed file changes"),
        Columns("checks", TEXT, "The names of the checks that were open, as a JSON list"),
        Columns("note reviewer", TEXT),
        Columns("reviewed_at", TIME),
        Columns("undoes", TEXT, "Of an `undo`, the `review_id` of the verdict that no longer counts"),
    ]),
    LakeTable("corrections", "person's [correction](../guides/review.md#corrections)", key=("correction_id",),
              by_people=True, columns=[
        Columns("correction_id", TEXT),
        _DOC_ID,
        _PAGE,
        Columns("kind", TEXT, "Such as `cell`, `block`, `merge_rows` or `add_table`"),
        Columns("before after", TEXT, "The text; of a table, with tabs between its cells"),
        Columns("reviewer", TEXT),
        Columns("corrected_at", TIME),
        Columns("note", TEXT),
        Columns("state", TEXT, "`applied`; `unneeded` or `unfit` after a new reading; `undone`; `superseded` when a "
                               "later version of the file has taken it over"),
        Columns("undone_by", TEXT),
        Columns("undone_at", TIME),
        Columns("table_id", TEXT, "The table, as it was named then"),
        Columns("row col", INT, "The cell that was chosen, as it was numbered then"),
        Columns("patch", TEXT, "What it takes to apply it again and to undo it, as JSON. Its form may change"),
    ]),
    LakeTable("grades", "[graded table or number](../guides/review.md#measuring-accuracy)", by_people=True, columns=[
        _DOC_ID,
        Columns("table_id", TEXT),
        Columns("confidence", REAL, "The table's or the number's, when it was graded"),
        Columns("right", FLAG, "Whether the grid and its text, or all that is stated of the number, were right"),
        Columns("reviewer", TEXT),
        Columns("graded_at", TIME),
        Columns("base_confidence", REAL, "The same, before your own calibration"),
        Columns("row col", INT, "The cell of a graded number; null for a table"),
    ]),
    LakeTable("forgotten", "[erased](../guides/maintenance.md) document and parent", by_people=True, columns=[
        Columns("doc_id", TEXT, "No run reads a file with these bytes"),
        Columns("parent_id", TEXT, "The file that it was attached to"),
        Columns("forgotten_at", TIME),
        Columns("content_hash", TEXT, "Nor does a run keep a file with this text"),
        Columns("group_id", TEXT, "The same for the versions of one document"),
    ]),
    LakeTable("versions", "document that has left a source, replaced or pruned", by_people=True, columns=[
        _DOC_ID,
        Columns("source file_name parent_id content_hash", TEXT, "As they were in `documents`"),
        Columns("left_at", TIME),
    ]),
    LakeTable("runs", "run", key=("run_id",), columns=[
        Columns("run_id command", TEXT),
        Columns("state", TEXT, "`finished`, `gate_failed` or `unfinished`"),
        Columns("started_at finished_at", TIME),
        Columns("seconds", REAL),
        Columns("files ok review quarantined failed unchanged pruned", INT, "Its files, and what became of them"),
        Columns("pages ocr_pages characters tables", LONG, "What it read"),
        Columns("settings", TEXT, "As JSON"),
        Columns("version", TEXT, "Of pdflake"),
        Columns("figures", TEXT, "Its counts by status, kind, method and check, as JSON"),
        Columns("gate_failure", TEXT, "Why it did not pass its gate"),
        Columns("kept", INT, "Files that [could not be read](../guides/maintenance.md), and kept their content"),
        Columns("stale", INT, "Documents of its sources that it left [stale](../guides/maintenance.md)"),
    ]),
    LakeTable("failures", "file that failed in an ingest, even if it has been read since", columns=[
        Columns("run_id doc_id source file_name error", TEXT, "As `documents` had them then"),
    ]),
    LakeTable("harvests", "[recipe and source](recipes.md#the-result)", key=("key",), columns=[
        Columns("recipe source file_name doc_id", TEXT),
        Columns("outcome detail", TEXT, "`found`, the kind of miss, or `unpacked` for an archive or an e-mail; and the "
                                        "warnings or the cause"),
        Columns("column_name nearest_header", TEXT, "The column that is missing, and the header most like it"),
        Columns("page_start page_end n_rows", INT),
        Columns("located_by", TEXT, "How its pages were found"),
        Columns("confidence", REAL),
        Columns("needs stamp", TEXT, "As in `documents`"),
        Columns("manifest", TEXT, "The other columns of its row in the manifest, as JSON"),
        Columns("recipe_hash run_id", TEXT),
        Columns("seconds", REAL),
        Columns("harvested_at", TIME),
        Columns("key", TEXT, "The recipe and the source"),
        Columns("engine_version settings_hash parent_id", TEXT, "As in `documents`"),
        Columns("attachments", INT, "As in `documents`"),
        Columns("size", LONG, "In bytes"),
    ]),
]  # fmt: skip

TABLES = {table.name: table for table in _TABLES}
# What was read out of a document. For a quarantined one it is in `quarantined(table)` instead.
CONTENT = tuple(table.name for table in _TABLES if table.content)
QUARANTINE = "quarantine"
KEPT_TWICE = frozenset(table.name for table in _TABLES if table.by_people)


def quarantined(table: str) -> str:
    return f"{QUARANTINE}/{table}"


def schema(**columns: pa.DataType) -> pa.Schema:
    return pa.schema(columns)


SCHEMAS = {name: table.schema for name, table in TABLES.items()}
SCHEMAS |= {quarantined(table): SCHEMAS[table] for table in CONTENT}

# No release has let a recipe take these names. This set never grows, since a released recipe may have any other name.
REFUSED_NAMES = frozenset(
    {"documents", "pages", "blocks", "tables", "cells", "fields", "annotations", "outline", "fonts", "checks", "runs"}
    | {"harvests", "quarantine", "data_docs"}
)
# A recipe's name cannot hold a dot, so no other recipe's table ends in this.
RECIPE_SUFFIX = ".recipe"
# The table of every recipe starts with these.
RECIPE_COLUMNS = ("doc_id", "source", "file_name", "page", "row", "run_id")


def recipe_table(name: str) -> str:
    """The table of the recipe with this name. It gives way to a table of the lake's own."""
    return name + RECIPE_SUFFIX if name in TABLES else name


def is_recipe_schema(stored: pa.Schema) -> bool:
    return tuple(stored.names[: len(RECIPE_COLUMNS)]) == RECIPE_COLUMNS
