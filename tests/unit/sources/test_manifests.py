import csv
import re
from datetime import datetime
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from pdflake.core.errors import DocumentError, UsageError
from pdflake.core.settings import parse_settings
from pdflake.sources.discover import discover, fetch, list_sources


def listed(content=None, name="list.csv", **settings):
    if content is not None:
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return [(source.name, source.extra) for source in discover([name], parse_settings(settings))]


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("gbk", ["华北港务集团", "东海航运股份"]),
        ("cp1251", ["Северный порт", "Южное пароходство"]),
        ("cp1252", ["Société du Port", "Hafen Lübeck"]),
        ("utf-16", ["华北港务", "Северный порт"]),
        ("utf-8-sig", ["华北港务", "Северный порт"]),
        ("utf-8", ["код", "a"]),
    ],
)
@pytest.mark.parametrize("separator", ",;\t")
def test_a_manifest_as_people_save_it(encoding, names, separator):
    lines = ["Reports, 2024", "", " Path |code|company", f"a.pdf|000059|{names[0]}", "||", f"b.pdf |600519|{names[1]}"]
    assert listed("\r\n".join(lines).replace("|", separator).encode(encoding)) == [
        ("a.pdf", {"code": "000059", "company": names[0]}),
        ("b.pdf", {"code": "600519", "company": names[1]}),
    ]


@given(
    st.lists(st.text("a0,;\t|\"\n'=я港", min_size=1).map(lambda text: f"x{text}x"), min_size=1, max_size=4),
    st.sampled_from(",;\t"),
)
def test_quoted_values_come_back_as_written(notes, separator):
    with Path("list.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(
            [["note", "path"], *([note, f"{n}.pdf"] for n, note in enumerate(notes))]
        )
    assert [extra["note"] for _, extra in listed()] == notes


def test_padding_is_dropped_and_an_empty_manifest_is_called_so():
    rows = b"path,name\n" + b"".join(b"%d.pdf,North Harbour\n" % number for number in range(20))
    assert listed(rows + b"a.pdf,Port\0\n")[-1] == ("a.pdf", {"name": "Port"})
    with pytest.raises(UsageError, match="is empty"):
        listed(b"")


def test_the_encoding_can_be_named():
    content = "path,name\na.pdf,港務\n".encode("big5")
    assert listed(content, manifest_encoding="big5") == [("a.pdf", {"name": "港務"})]
    with pytest.raises(UsageError, match="cannot be read as utf-8"):
        listed(content, manifest_encoding="utf-8")


def test_a_workbook_gives_what_its_cells_show():
    book = Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in (
        ["Reports"],
        [],
        [None, "URL", "code", "year", "filed"],
        [None, "https://h.test/a.pdf", 59, 2019.0, datetime(2020, 3, 1)],
    ):
        sheet.append(row)
    sheet["C4"].number_format = "000000"
    book.save("list.xlsx")
    assert listed(name="list.xlsx") == [("a.pdf", {"code": "000059", "year": "2019", "filed": "2020-03-01"})]


def test_parquet():
    pq.write_table(
        pa.table({"path": ["a.pdf", "b.pdf"], "code": ["000059", None], "year": [2019, 2020]}), "list.parquet"
    )
    assert listed(name="list.parquet") == [
        ("a.pdf", {"code": "000059", "year": "2019"}),
        ("b.pdf", {"code": None, "year": "2020"}),
    ]


def test_paths_start_at_the_manifest_and_a_url_stands_in_for_a_blank_one(inbox):
    (inbox / "list.csv").write_text("path,url\nsub\\a.pdf,https://h.test/a.pdf\n,https://u:p@h.test/b.pdf\n")
    sources = discover([inbox / "list.csv"], parse_settings({}))
    assert [source.extra for source in sources] == [{}, {}]
    assert sources[0].key == f"{inbox}/sub/a.pdf"
    assert re.fullmatch(r"https://h\.test/b\.pdf\?auth=~~[0-9a-f]{16}", sources[1].key)


@pytest.mark.parametrize(
    ("line", "cause"),
    [(",7", "line 3 of list.csv has no path"), ("b,c.pdf,7", "more cells"), ("ftp://h.test/b.pdf,7", "not supported")],
)
def test_a_faulty_row_costs_only_itself(line, cause):
    Path("list.csv").write_text(f"path,code\na.pdf,6\n{line}\n")
    Path("a.pdf").touch()
    good, bad = discover(["list.csv"], settings := parse_settings({}))
    assert fetch(good, Path(), settings).name == "a.pdf"
    with pytest.raises(DocumentError, match=cause):
        fetch(bad, Path(), settings)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("list.csv", "file,code\na.pdf,1\n", "a column headed path or url"),
        ("list.csv", "path\n", "no PDF was found"),
        ("list.csv", 'path,note\na.pdf,"open\nb.pdf,x\n', "is a quote left open"),
        ("list.xlsx", "path\n", "not a readable xlsx"),
        ("list.xls", "path\n", "save the manifest as .xlsx"),
        ("list.parquet", "path\n", "not a readable Parquet"),
    ],
)
def test_a_manifest_that_cannot_be_read_says_why(name, content, cause):
    with pytest.raises(UsageError, match=f"{name}.*{cause}"):
        listed(content, name)


def test_an_empty_inbox_is_allowed_on_request(inbox):
    list_sources([inbox], parse_settings({})).require_files(allow_empty=True)
    with pytest.raises(UsageError, match="no PDF"):
        list_sources([inbox / "absent"], parse_settings({})).require_files(allow_empty=True)


@pytest.mark.parametrize(
    "content",
    [
        "a.pdf\nNorth, 2024; final.PDF\nhttps://h.test/get?id=1,2",
        'Files to read\r\n\r\n"a.pdf" \r\n# not yet\r\n"North, 2024; final.PDF",,\r\nhttps://h.test/get?id=1,2\r\n',
    ],
)
def test_a_plain_list_needs_no_header(content):
    assert listed(content, "list.txt") == [("a.pdf", {}), ("North, 2024; final.PDF", {}), ("get-1,2", {})]


@pytest.mark.parametrize("header", [["url", "code"], ["Report", "code"], []])
def test_cells_that_are_hyperlinks(header):
    book = Workbook()
    sheet = book.active
    for row in (header, ["Open"], ['=HYPERLINK("https://h.test/b.pdf","Open")'], ["c"], ["https://h.test/d.pdf"]):
        sheet.append(row + ["7"] * bool(header and row is not header))
    sheet["A2"].hyperlink = sheet["A5"].hyperlink = "https://h.test/a.pdf"
    sheet["A4"].hyperlink = "pdfs\\c%201.pdf"
    book.save("list.xlsx")
    found = listed(name="list.xlsx")
    assert [name for name, _ in found] == ["a.pdf", "b.pdf", "c 1.pdf", "d.pdf"]
    assert [extra.get("code") for _, extra in found] == ["7" if header else None] * 4


def test_a_typed_name_finds_the_file_that_macos_wrote():
    Path("и\u0306од.pdf").touch()
    assert listed("path\nйод.pdf") == [("и\u0306од.pdf", {})]
