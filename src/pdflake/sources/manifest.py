"""Reading a list of files from CSV, xlsx or Parquet, as people save them. Every value stays text."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path

from pdflake.core import file_types
from pdflake.core.errors import UsageError
from pdflake.core.settings.text_files import read_text
from pdflake.sources.web.urls import redact
from pdflake.sources.workbooks import Linked, Row, as_shown, sheets

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls", ".parquet")
PLACE_COLUMNS = ("path", "url")
DELIMITERS = ",;\t|"
LAST_LINE = "\uffff"
# Titles and notes above the header take a few rows; this is far more.
HEADER_WITHIN = 100
# A million files with long URLs fit in this.
MAX_MB = 256

ENDINGS = "|".join(map(re.escape, sorted(file_types.SUFFIXES)))
# What a line of a list with no header must look like: a URL, or a path that ends in an extension.
FILE = re.compile(rf"[a-z][a-z0-9]*://.+|.+({ENDINGS})", re.IGNORECASE)
WHOLE_PLACE = re.compile(r"(?!.*(\.\.\.|…))([a-z0-9]+://|[/\\]|[a-z]:[/\\])", re.IGNORECASE)  # and not shortened
AFTER_FILE = re.compile(r'\t|(?<=\.pdf)"? *[,;|]', re.IGNORECASE)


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
    if path.suffix.lower() == ".xls":
        raise UsageError(f"{path}: the old .xls format is not read; save the manifest as .xlsx or CSV")
    for rows in _readings(path, encoding):
        for _, header in islice(rows, HEADER_WITHIN):
            if any(_folded(cell) in PLACE_COLUMNS for cell in header):
                return list(_entries(header, rows))
    for rows in _readings(path, encoding, separators=False):
        if entries := _plain_list(rows):
            return entries
    for rows in sheets(path) if path.suffix.lower().startswith(".xls") else ():
        if entries := _linked_column(list(rows)):
            return entries
    raise UsageError(f"{path}: a manifest needs a column headed path or url, or one file on each line and nothing else")


def _readings(path: Path, encoding: str | None, *, separators: bool = True) -> Iterator[Iterator[Row]]:
    """The ways to read the file as rows, the likeliest first. Without `separators`, a line of text is one cell."""
    suffix = path.suffix.lower()
    if suffix == ".parquet":
        return _parquet(path) if separators else iter(())
    if suffix.startswith(".xls"):
        return sheets(path)
    return _delimited(path, encoding) if separators else _lines(path, encoding)


def _plain_list(rows: Iterable[Row]) -> list[Entry]:
    """A list with no header: one file on each line. Titles before the first, and comments, are passed over."""
    entries: list[Entry] = []
    for line, raw in rows:
        cells = [text for cell in raw if (text := _place(cell))]
        if not cells or (cells[0].startswith("#") and not FILE.fullmatch(cells[0])):
            continue
        names_file = any(FILE.fullmatch(cell) for cell in cells)
        if names_file and len(cells) > 1:
            return []
        if names_file or entries:
            entries.append(Entry(line, cells[0], {}, "has no path or url" if "\0" in cells[0] else None))
    return entries


def _linked_column(rows: list[Row]) -> list[Entry]:
    """A sheet in which just one column has hyperlinks. The row above the first link is its header."""
    links = [(at, column) for at, (_, cells) in enumerate(rows) for column, cell in enumerate(cells) if _is_link(cell)]
    if len({column for _, column in links}) != 1:
        return []
    first, column = links[0]
    header = next((cells for _, cells in reversed(rows[:first]) if cells[column].strip()), [""] * len(rows[0][1]))
    return list(_entries([*header, "url"], ((line, [*cells, cells[column]]) for line, cells in rows[first:])))


def _is_link(cell: str) -> bool:
    return isinstance(cell, Linked) and bool(FILE.fullmatch(cell.target))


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
        cells = [_trimmed(cell) for cell, _ in zip_longest(raw, header, fillvalue="")]
        if not any(cells) or all(_folded(cells[index]) == folded[index] for index in places):
            continue
        place = next(filter(None, (_place(raw[index]) for index in places if index < len(raw))), "")
        # Fixed-width exports pad with NUL, which PostgreSQL does not store.
        extra = {name: redact(cells[index].replace("\0", "")) or None for index, name in others.items()}
        entry = Entry(line, place, extra)
        if any(cells[len(header) :]):
            entry.problem = "has more cells than the header; put quotes around a value that holds the separator"
        elif not place or "\0" in place:
            entry.problem = "has no path or url"
        yield entry


def _place(cell: str) -> str:
    """A hyperlink's text may be only a label, such as "Download". Text that is a whole URL or path is believed.

    Spreadsheets keep the old link when such text is edited or filled down, and rewrite a link to a path as they please.
    """
    text = _trimmed(cell).strip('"')
    return cell.target if isinstance(cell, Linked) and not WHOLE_PLACE.match(text) else text


def _trimmed(cell: str) -> str:
    return cell.strip().strip("\ufeff\u200b\x1a")


def _folded(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).strip(" \t\r\n\ufeff\u200b").casefold()


def _delimited(path: Path, encoding: str | None) -> Iterator[Iterator[Row]]:
    """The file as read with each separator. The one that gives a header is right."""
    text = read_text(path, encoding)
    header = re.search(r"(?im)^.*\b(path|url)\b.*$", text[: 1 << 16])
    for delimiter in sorted(DELIMITERS, key=lambda mark: -(header[0].count(mark) if header else 0)):
        yield _csv_rows(path, text, delimiter)


def _lines(path: Path, encoding: str | None) -> Iterator[Iterator[Row]]:
    """A separator may be part of a file's name, so it ends a cell only where a name ends or where the line does."""
    lines = enumerate(re.split(r"\r\n?|\n", read_text(path, encoding)), 1)
    yield ((number, AFTER_FILE.split(line.strip(DELIMITERS + " "))) for number, line in lines)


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


def _parquet(path: Path) -> Iterator[Iterator[Row]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        table = pq.ParquetFile(path).read()
    except (pa.ArrowException, OSError) as error:
        raise UsageError(f"{path}: not a readable Parquet file: {error}") from None
    names = [name for name in table.column_names if not name.startswith("__index_level_")]
    columns = [[as_shown(value) for value in table[name].to_pylist()] for name in names]
    yield enumerate([names, *map(list, zip(*columns, strict=True))])
