"""Erasing documents for good: from the tables, the caches, and the reports that may quote them."""

import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from pdflake.core.errors import TransientError, UsageError
from pdflake.core.settings import Settings
from pdflake.engine.document.corrections.applying import apply
from pdflake.engine.page.ocr import cache
from pdflake.expectations import data_docs
from pdflake.lake.documents import document_from_rows
from pdflake.lake.lookup import Lookup
from pdflake.lake.names.erasure import (
    FORGOTTEN,
    Erasure,
    doc_id_named,
    doc_id_of,
    erasing_change,
    matching,
    plan_erasure,
)
from pdflake.lake.names.versions import read_names
from pdflake.lake.reviews import Row, flag_name, read_reviews, restate, stored_content, with_statuses
from pdflake.lake.rows import from_records
from pdflake.lake.schemas import SCHEMAS
from pdflake.lake.store import Lake
from pdflake.lake.transactions import Change, Writer, writing
from pdflake.runs.closing import examples_of
from pdflake.runs.review.carrying import original_id
from pdflake.runs.review.case import as_corrections
from pdflake.runs.review.propagation import propagate, stored_content_hash
from pdflake.runs.run import scratch_folder
from pdflake.sources.web.download import drop_cached

ERASED = "erased"
# An expectation about a whole table reports what it observed, such as a column's commonest text, but not whose it was.
OBSERVED = re.compile(r"(?<=\(observed: ).*(?=\)$)", re.DOTALL)
HAS_NO_WORDS = re.compile(r"-?[\d.]+(e[-+]?\d+)?|True|False|None|nan|" + ERASED)


@dataclass
class ForgetSummary:
    lake: str
    doc_ids: list[str]
    sources: list[str]
    spared: list[str] = field(default_factory=list)  # earlier versions that have other text, and went on elsewhere


def forget(names: Sequence[str], settings: Settings, confirmed: Erasure | None = None) -> ForgetSummary:
    """The tables go last, in one commit, so after a kill the same command finds the documents again."""
    Lake.open(url := settings.lake_url())
    with writing(url) as writer:
        lake = writer.lake
        erasure = plan_erasure(lake, names)
        if confirmed and confirmed.barred != erasure.barred:
            raise TransientError(f"{url}: a run has changed these documents since they were listed; nothing was erased")
        lookup, held = Lookup(lake), lake.read("documents", doc_id=erasure.barred).to_pylist()
        held = [record for record in held if record["status"] != "failed"]
        erasure.doc_ids |= _untraced_versions(lookup, held)
        hashes = {name["doc_id"]: name["content_hash"] for name in erasure.names if name["content_hash"]}
        hashes |= {row["doc_id"]: stored_content_hash(lookup, row) for row in held if row["doc_id"] not in hashes}
        for work_dir in {lake.work_dir, settings.work_dir or lake.work_dir}:
            _clear_caches(lake, work_dir, erasure)
        writer.commit(_without_quotes(lake, erasure))
        change = erasing_change(writer, erasure, hashes)
        _erase_observations(lake, writer)
        _rewrite_data_docs(lake, erasure)
        writer.commit(change)
        propagate(writer, settings)  # an attachment that stays may now be only in a rejected container
    return ForgetSummary(url, sorted(erasure.doc_ids), sorted(erasure.sources), sorted(erasure.spared))


def allow_again(names: Sequence[str], settings: Settings) -> ForgetSummary:
    """Let runs read these documents again, in every version. Each name is the start of a doc_id, or a path."""
    Lake.open(url := settings.lake_url())
    with writing(url) as writer:
        rows = [row | {"source": "", "file_name": ""} for row in writer.lake.read(FORGOTTEN).to_pylist()]
        groups = set()
        for name in names:
            found = {
                row["group_id"] or row["doc_id"] for row in matching(name, rows) or matching(doc_id_named(name), rows)
            }
            if len(found) != 1:
                raise UsageError(f"{name}: {'several documents match' if found else 'it has not been forgotten'}")
            groups |= found
        doc_ids = {row["doc_id"] for row in rows if (row["group_id"] or row["doc_id"]) in groups}
        writer.commit(Change(remove={FORGOTTEN: ("doc_id", doc_ids)}))
    return ForgetSummary(url, sorted(doc_ids), [])


def _untraced_versions(lookup: Lookup, records: Sequence[Row]) -> set[str]:
    """Earlier releases kept no `versions`. A nameless document's correction that fits one of these was made on it."""
    lake = lookup.lake
    corrected = set(lake.read("corrections", ["doc_id"])["doc_id"].to_pylist())
    if not (nameless := corrected - {name["doc_id"] for name in read_names(lake, doc_id=corrected)}):
        return set()
    corrections = [
        each for each in as_corrections(lake.read("corrections", doc_id=nameless).to_pylist()) if each.before
    ]
    found = set()
    for record in records:
        document = document_from_rows(record["doc_id"], record["page_count"], stored_content(lookup, record))
        found |= {each.doc_id for each in corrections if apply(document, each).state == "applied"}
    return found


def _without_quotes(lake: Lake, erasure: Erasure) -> Change:
    """A file that took an erased one's name has copies of its corrections. Those that do not fit it quote the other."""
    rows = lake.read("corrections", ["correction_id", "doc_id", "state"]).to_pylist()
    erased = {original_id(row["correction_id"]) for row in rows if row["doc_id"] in erasure.doc_ids}
    rows = [row for row in rows if row["doc_id"] not in erasure.doc_ids and row["state"] not in ("applied", "unneeded")]
    owners = {row["correction_id"]: row["doc_id"] for row in rows}
    copies = {key: doc_id for key, doc_id in owners.items() if key != original_id(key) and original_id(key) in erased}
    if not (doc_ids := set(copies.values())):
        return Change()
    flags = {f"correction {correction_id[:8]}" for correction_id in copies}
    kept = [row for row in lake.read("checks", doc_id=doc_ids).to_pylist() if flag_name(row) not in flags]
    checks, documents = from_records(SCHEMAS["checks"], kept), lake.read("documents", doc_id=doc_ids)
    before = {row["doc_id"]: row["status"] for row in documents.to_pylist()}
    change = restate(lake, before, with_statuses(documents, checks, read_reviews(lake, doc_ids)))
    change.add["checks"], change.remove["checks"] = checks, ("doc_id", doc_ids)
    change.remove["corrections"] = "correction_id", set(copies)
    return change


def _clear_caches(lake: Lake, work_dir: Path, erasure: Erasure) -> None:
    cache.forget(work_dir, erasure.doc_ids)
    # What a killed run left of its batches. The lake's own folder may hold those of an earlier path to it.
    batches = work_dir.glob("batches-*") if work_dir == lake.work_dir else [scratch_folder(work_dir, lake.url)]
    for folder in batches:
        shutil.rmtree(folder, ignore_errors=True)
    for source in erasure.sources:
        drop_cached(source.partition("!/")[0], work_dir / "downloads")  # an attachment is in its parent's bytes
    sizes = set(lake.read("documents", ["size"], doc_id=erasure.doc_ids)["size"].to_pylist())
    has_every_size = erasure.doc_ids <= {name["doc_id"] for name in erasure.rows_of("documents")}
    for path in (work_dir / "downloads").rglob("*.pdf"):  # under an earlier spelling of its URL, or a pruned one
        if (not has_every_size or path.stat().st_size in sizes) and doc_id_of(path) in erasure.doc_ids:
            path.unlink()


def _erase_observations(lake: Lake, writer: Writer) -> None:
    """Those that are more than a number, wherever they are repeated. A part that has none is left alone."""
    for table, column in ("results", "observed"), ("checks", "message"), ("runs", "gate_failure"):
        for part in writer.parts(table):
            texts = lake.dataset(table, [part]).to_table([column])[column].to_pylist()
            if (clean := [text and _without_words(text, whole=table == "results") for text in texts]) != texts:
                rows = writer.read_part(part)
                place = rows.schema.get_field_index(column)
                writer.commit_parts([(part, rows.set_column(place, column, pa.array(clean, pa.string())))])


def _without_words(text: str, *, whole: bool) -> str:
    if whole:
        return text if HAS_NO_WORDS.fullmatch(text) else ERASED
    return OBSERVED.sub(lambda found: _without_words(found[0], whole=True), text)


def _rewrite_data_docs(lake: Lake, erasure: Erasure) -> None:
    """A page may quote an earlier reading of a document, so each that quotes any is made again from what remains."""
    results = lake.read("results")
    checks = lake.read("checks")
    checks = checks.filter(pc.invert(pc.is_in(checks["doc_id"], pa.array(erasure.doc_ids, pa.string()))))
    for path in lake.storage.listing(data_docs.FOLDER):
        run_id = path.rpartition("/")[2].removesuffix(".html")
        own = results.filter(pc.field("run_id") == run_id).to_pylist()
        if any(row["observed"] == ERASED for row in own) or data_docs.has_examples(lake.storage.get(path) or b""):
            examples = examples_of(lake, checks.filter(pc.field("run_id") == run_id))
            lake.put_file(path, data_docs.run_page(run_id, data_docs.merge_batches(own), examples).encode())
