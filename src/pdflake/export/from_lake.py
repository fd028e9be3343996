"""Writing a lake's published documents to a folder."""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from pdflake.core.errors import DocumentError, UsageError
from pdflake.core.types import Document, Table
from pdflake.export.figures import PagePicture, write_figures
from pdflake.export.formats import SUFFIXES, as_text, figure_rows, names_of, with_tables_alone
from pdflake.export.spreadsheets import sheet_rows, write_csv, write_xlsx
from pdflake.export.stored import PUBLISHED, Row, holders, named, read_documents
from pdflake.export.written import Written, WrittenFiles, digest
from pdflake.lake.names.erasure import read_forgotten
from pdflake.lake.reviews import read_withheld
from pdflake.lake.store import Lake

# The bytes in a file's name that common file systems allow.
LONGEST_NAME = 255
FIGURES = "figures"

_NOT_IN_NAMES = re.compile(r"[\x00-\x1f/]")


@dataclass(frozen=True)
class Request:
    form: str
    out: Path
    documents: Sequence[str] = ()
    tables: Sequence[str] = ()
    chunk_size: int | None = None
    # Given a document's rows of `documents`, pictures of its pages. Figures are written only if this is set.
    pictures: Callable[[list[Row]], PagePicture] | None = None


@dataclass
class Result:
    files: list[Path] = field(default_factory=list)
    removed: list[Path] = field(default_factory=list)  # of earlier exports
    remarks: list[str] = field(default_factory=list)
    without_figures: list[str] = field(default_factory=list)  # why, for each document whose figures are missing


def export(lake: Lake, request: Request) -> Result:
    lake.check()
    records = lake.read("documents").sort_by("source").to_pylist()
    # An archive or an e-mail has no pages of its own.
    published = [row for row in records if row["status"] in PUBLISHED and row["page_count"]]
    # Names are given before the choice is made, so that a document has the same one in every export.
    stems = dict(_unique_stems(published))
    chosen = _choose(lake, request, records, published)
    request.out.mkdir(parents=True, exist_ok=True)
    result, written = Result(), WrittenFiles(lake, request.out)
    try:
        renewed = _write(lake, chosen, stems, request, result, written)
        result.removed, edited = written.remove(_outdated(lake, published, renewed))
    finally:
        written.save()
    result.remarks += [f"{path} is out of date, but has been edited and so was not removed" for path in edited]
    return result


def _write(
    lake: Lake, chosen: list[Row], stems: dict[str, str], request: Request, result: Result, written: WrittenFiles
) -> set[tuple[str, str]]:
    """Gives each source and form of which every file has been written."""
    unmet, renewed = set(request.tables), set()
    for record, document in read_documents(lake, chosen, details=request.form in ("json", "facts", "financials")):
        tables = dict(enumerate(document.tables, 1))
        if request.tables:
            tables = {n: table for n, table in tables.items() if not names_of(n, table).isdisjoint(request.tables)}
            unmet -= {name for n, table in tables.items() for name in names_of(n, table)}
            document = with_tables_alone(document, request.tables)
        files, faults = len(result.files), len(result.without_figures)
        if request.form not in SUFFIXES:
            _write_tables(document, tables, stems[record["source"]], request, result)
        elif tables or not request.tables:
            _write_text(document, record, stems[record["source"]], request, result)
        for path in result.files[files:]:
            form = request.form if path.parent == request.out else FIGURES
            written.add(path, record["doc_id"], record["source"], form)
        if not request.tables:
            has_figures = bool(request.pictures) and len(result.without_figures) == faults
            renewed |= {(digest(record["source"]), form) for form in (request.form, *[FIGURES] * has_figures)}
    if unmet:
        raise UsageError(f"--table {min(unmet)}: no table of the chosen documents has that id or number")
    return renewed


def _outdated(lake: Lake, published: list[Row], renewed: set[tuple[str, str]]) -> Callable[[Written], bool]:
    """The file of a source that has changed stays until it is exported again, unless a person withdrew that version."""
    sources = {digest(row["source"]) for row in published}
    withdrawn = read_forgotten(lake) | read_withheld(lake)
    return lambda file: file.source not in sources or file.doc_id in withdrawn or (file.source, file.form) in renewed


def _choose(lake: Lake, request: Request, records: list[Row], published: list[Row]) -> list[Row]:
    if request.documents:
        sources = named(records, request.documents)
        published = [row for row in published if row["source"] in sources]
    if request.tables and not any(map(str.isdecimal, request.tables)):
        ids = holders(lake, request.tables)
        published = [row for row in published if row["doc_id"] in ids]
    return published


def _write_text(document: Document, record: Row, stem: str, request: Request, result: Result) -> None:
    figures = {}
    if request.pictures:
        try:
            figures = write_figures(document, request.pictures([record]), _path(request.out, stem, ".figures"))
        except DocumentError as error:
            result.without_figures.append(f"{record['file_name']}: its figures were not written: {error}")
    links = {block: path.relative_to(request.out).as_posix() for block, path in figures.items()}
    path = _path(request.out, stem, SUFFIXES[request.form])
    path.write_text(as_text(document, request.form, request.chunk_size, links), encoding="utf-8")
    result.files += [path, *figures.values()]


def _write_tables(document: Document, tables: dict[int, Table], stem: str, request: Request, result: Result) -> None:
    if request.form == "csv":
        for number, table in tables.items():
            result.files.append(path := _path(request.out, stem, f".table-{number}.csv"))
            write_csv(path, sheet_rows(table))
    elif request.form == "xlsx" and tables:
        result.files.append(path := _path(request.out, stem, ".xlsx"))
        result.remarks += write_xlsx(path, tables)
    elif rows := figure_rows(document, request.form):
        result.files.append(path := _path(request.out, stem, f".{request.form}.csv"))
        write_csv(path, rows)


def _unique_stems(records: list[Row]) -> Iterator[tuple[str, str]]:
    """Where two documents share a name, the later gets a number."""
    taken: set[str] = set()
    counts: dict[str, int] = {}
    for record in records:
        base = stem = _NOT_IN_NAMES.sub("_", PurePosixPath(record["file_name"]).stem) or "document"
        while stem.casefold() in taken:
            counts[base] = counts.get(base, 1) + 1
            stem = f"{base} ({counts[base]})"
        taken.add(stem.casefold())
        yield record["source"], stem


def _path(folder: Path, stem: str, suffix: str) -> Path:
    """A name that is too long is cut, and marked with a digest of the whole so that it stays its own."""
    if len((stem + suffix).encode()) > LONGEST_NAME:
        suffix = f"~{hashlib.sha256(stem.encode()).hexdigest()[:8]}{suffix}"
        stem = stem.encode()[: LONGEST_NAME - len(suffix)].decode(errors="ignore")
    return folder / (stem + suffix)
