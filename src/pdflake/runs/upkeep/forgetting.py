"""Erasing documents for good: from the tables, the caches, and the reports that may quote them."""

import re
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from pdflake.core.errors import TransientError, UsageError
from pdflake.core.settings import Settings
from pdflake.engine.page.ocr import cache
from pdflake.expectations import data_docs
from pdflake.lake.erasure import (
    FORGOTTEN,
    Erasure,
    doc_id_of,
    erasing_change,
    find_document,
    plan_erasure,
    read_forgotten,
)
from pdflake.lake.store import Lake
from pdflake.lake.transactions import Change, Writer, writing
from pdflake.runs.closing import examples_of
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


def forget(names: Sequence[str], settings: Settings, confirmed: Erasure | None = None) -> ForgetSummary:
    """The tables go last, in one commit, so after a kill the same command finds the documents again."""
    Lake.open(url := settings.lake_url())
    with writing(url) as writer:
        lake = writer.lake
        erasure = plan_erasure(lake, names)
        if confirmed and confirmed.barred != erasure.barred:
            raise TransientError(f"{url}: a run has changed these documents since they were listed; nothing was erased")
        for work_dir in {lake.work_dir, settings.work_dir or lake.work_dir}:
            _clear_caches(lake, work_dir, erasure)
        change = erasing_change(writer, erasure)
        _erase_observations(lake, writer)
        _rewrite_data_docs(lake, erasure)
        writer.commit(change)
    return ForgetSummary(url, sorted(erasure.doc_ids), sorted(erasure.sources))


def allow_again(names: Sequence[str], settings: Settings) -> ForgetSummary:
    """Let runs read these documents again. Each name is the start of a doc_id, or the path of the file."""
    Lake.open(url := settings.lake_url())
    with writing(url) as writer:
        rows = [{"doc_id": doc_id, "source": "", "file_name": ""} for doc_id in read_forgotten(writer.lake)]
        doc_ids = {find_document(name, rows)["doc_id"] for name in names}
        if unknown := doc_ids - {row["doc_id"] for row in rows}:
            raise UsageError(f"{min(unknown)}: this document has not been forgotten")
        writer.commit(Change(remove={FORGOTTEN: ("doc_id", doc_ids)}))
    return ForgetSummary(url, sorted(doc_ids), [])


def _clear_caches(lake: Lake, work_dir: Path, erasure: Erasure) -> None:
    cache.forget(work_dir, erasure.doc_ids)
    # What a killed run left of its batches. The lake's own folder may hold those of an earlier path to it.
    batches = work_dir.glob("batches-*") if work_dir == lake.work_dir else [scratch_folder(work_dir, lake.url)]
    for folder in batches:
        shutil.rmtree(folder, ignore_errors=True)
    for source in erasure.sources:
        drop_cached(source.partition("!/")[0], work_dir / "downloads")  # an attachment is in its parent's bytes
    sizes = set(lake.read("documents", ["size"], doc_id=erasure.doc_ids)["size"].to_pylist())
    has_every_size = erasure.barred <= {name["doc_id"] for name in erasure.names if "parent_id" in name}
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
