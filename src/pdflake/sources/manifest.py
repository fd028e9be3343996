"""Reading a list of files from CSV, xlsx or Parquet, as people save them. Every value stays text."""

import csv
import io
import re
import unicodedata
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, time
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

from pdflake.errors import UsageError
from pdflake.settings.text_files import read_text
from pdflake.sources.urls import redact

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".parquet")
PLACE_COLUMNS = ("path", "url")
DELIMITERS = ",;\t|"
LAST_LINE = "\uffff"
# Titles and notes above the header take a few rows; this is far more.
HEADER_WITHIN = 100
# A million files with long URLs fit in this.
MAX_MB = 256

Row = tuple[int, list[str]]  # the line or row number, and the cells


@dataclass(slots=True)
class Entry:
    line: int
    place: str  # a path or a URL
    extra: dict[str, str | None]
    problem: str | None = None


def read_manifest(path: Path, encoding: str | None = None) -> list[Entry]:
    if not (size := path.stat().st_size):
        raise UsageError(f"{path}: the manifest is empty")
    if size > MAX_MB << 20:
        raise UsageError(f"{path}: a manifest may be at most {MAX_MB} MB; split it")
    suffix = path.suffix.lower()
    if suffix == ".xls":
        raise UsageError(f"{path}: the old .xls format is not read; save the manifest as .xlsx or CSV")
    if suffix == ".parquet":
        readings = _parquet(path)
    elif suffix.startswith(".xls"):
        readings = _sheets(path)
    else:
        readings = _delimited(path, encoding)
    for rows in readings:
        for _, header in islice(rows, HEADER_WITHIN):
            if any(_folded(cell) in PLACE_COLUMNS for cell in header):
                return list(_entries(header, rows))
    raise UsageError(f"{path}: a manifest needs a column headed path or url, and none was found")


def _entries(header: list[str], rows: Iterable[Row]) -> Iterator[Entry]:
    header = [" ".join(cell.split()) for cell in header]
    folded = [_folded(cell) for cell in header]
    places = [folded.index(name) for name in PLACE_COLUMNS if name in folded]
    others: dict[int, str] = {}
    seen: dict[str, int] = {}
    for index, name in enumerate(header):
        if name and index not in places:
            seen[folded[index]] = count = seen.get(folded[index], 0) + 1
            others[index] = name if count == 1 else f"{name}_{count}"
    for line, raw in rows:
        cells = [cell.strip().strip("\ufeff\u200b\x1a") for cell, _ in zip_longest(raw, header, fillvalue="")]
        if not any(cells) or all(_folded(cells[index]) == folded[index] for index in places):
            continue
        place = next(filter(None, (cells[index].strip('"') for index in places)), "")
        # Fixed-width exports pad with NUL, which PostgreSQL does not store.
        extra = {name: redact(cells[index].replace("\0", "")) or None for index, name in others.items()}
        entry = Entry(line, place, extra)
        if any(cells[len(header) :]):
            entry.problem = "has more cells than the header; put quotes around a value that holds the separator"
        elif not place or "\0" in place:
            entry.problem = "has no path or url"
        yield entry


def _folded(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).strip(" \t\r\n\ufeff\u200b").casefold()


def _delimited(path: Path, encoding: str | None) -> Iterator[Iterator[Row]]:
    """The file as read with each separator. The one that gives a header is right."""
    text = read_text(path, encoding)
    header = re.search(r"(?im)^.*\b(path|url)\b.*$", text[: 1 << 16])
    for delimiter in sorted(DELIMITERS, key=lambda mark: -(header[0].count(mark) if header else 0)):
        yield _csv_rows(path, text, delimiter)


def _csv_rows(path: Path, text: str, delimiter: str) -> Iterator[Row]:
    """A quote left open would swallow every later row, so a last line is added that must come back by itself."""
    reader = csv.reader(io.StringIO(f"{text}\n{LAST_LINE}", newline=""), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells == [LAST_LINE]:
                return
            if cells and cells[-1].endswith(LAST_LINE):
                raise csv.Error("a value runs to the end of the file")
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise UsageError(f"{path}, line {line}: {error}; is a quote left open?") from None


def _sheets(path: Path) -> Iterator[Iterator[Row]]:
    from openpyxl import load_workbook

    try:
        with warnings.catch_warnings(action="ignore"), path.open("rb") as file:
            book = load_workbook(file, read_only=True, data_only=True)
            sheets = []
            for sheet in sorted(book.worksheets, key=lambda sheet: sheet.sheet_state != "visible"):
                sheet.reset_dimensions()  # some programs declare a wrong size
                rows = enumerate(sheet.iter_rows(), 1)
                sheets.append(
                    [(n, [_as_shown(cell.value, cell.number_format) for cell in row]) for n, row in rows if row]
                )
    except Exception as error:  # openpyxl has no error type of its own for a damaged file
        raise UsageError(f"{path}: not a readable xlsx workbook: {error}") from None
    for rows_of_sheet in sheets:
        width = max((len(cells) for _, cells in rows_of_sheet), default=0)
        yield ((number, cells + [""] * (width - len(cells))) for number, cells in rows_of_sheet)


def _parquet(path: Path) -> Iterator[Iterator[Row]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        table = pq.ParquetFile(path).read()
    except (pa.ArrowException, OSError) as error:
        raise UsageError(f"{path}: not a readable Parquet file: {error}") from None
    names = [name for name in table.column_names if not name.startswith("__index_level_")]
    columns = [[_as_shown(value) for value in table[name].to_pylist()] for name in names]
    yield enumerate([names, *map(list, zip(*columns, strict=True))])


def _as_shown(value: Any, number_format: str | None = None) -> str:
    """A spreadsheet shows the number 59 as 000059 when its format is 000000."""
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, int) and (zeros := re.match(r"(0+)(?:$|[_;])", number_format or "")):
        return str(value).zfill(len(zeros[1]))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)
