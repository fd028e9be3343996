import os
import shutil
from pathlib import Path

import pytest

from pdflake.core.errors import DocumentError, UnreachableError, UsageError
from pdflake.core.settings import parse_settings
from pdflake.sources.discover import fetch, list_sources
from pdflake.sources.source import Source

SETTINGS = parse_settings({})


def make(*names):
    for path in map(Path, names):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(b"\0\5\x16\7" if path.name.startswith("._") else b"%PDF-1.7")
    return [Source.local(Path(name).absolute()).key for name in names]


def listing(*names):
    return list_sources(names, SETTINGS)


def gone(name, keys, **options):
    return [Path(key).name for key in listing(name).scopes[0].gone(keys, **options)]


def test_other_files_are_counted_once_by_extension():
    make("in/a.PDF", "in/._a.PDF", "in/b.docx", "in/sub/c.DOCX", "in/README", "in/d.txt.bak")
    found = listing("in", "in/**", "in/README")
    assert [source.name for source in found.files] == ["a.PDF", "README"]
    assert found.passed_over == {".docx": 2, "._*": 1, ".bak": 1}
    assert not found.gaps


def test_only_files_under_the_named_source_are_gone():
    keys = make("in/a.pdf", "in/sub/b.pdf", "in/c.png", "in2/d.pdf", "in2/e.pdf")
    for name in ("in/sub/b.pdf", "in2/d.pdf"):
        Path(name).unlink()
    assert gone("in", keys) == ["b.pdf"]
    assert gone("in/a.pdf", keys) == []
    assert gone("in?/*.pdf", keys) == gone("**/[de].pdf", keys) == ["d.pdf"]


def test_an_empty_or_missing_share_is_a_gap_and_vouches_for_nothing():
    keys = make("shares/one/a.pdf", "shares/two/b.pdf")
    Path("shares/one/a.pdf").unlink()
    assert gone("shares/one", keys) == gone("shares/*", keys) == []
    assert gone("shares/one", keys, trust_empty=True) == ["a.pdf"]
    shutil.rmtree("shares/one")
    assert gone("shares/one", keys, trust_empty=True) == []
    found = listing("shares/one", "shares/two")
    assert list(map(str, found.gaps)) == ["shares/one: no PDF was found there: No such file or directory"]
    found.require_files(known=keys)
    with pytest.raises(UsageError, match="shares/one: no PDF"):
        found.require_files(known=keys[1:])


def test_a_manifest_gives_up_only_files_that_are_unlisted_and_deleted():
    keys = make("pdfs/kept.pdf", "pdfs/listed.pdf", "pdfs/unlisted.pdf", "pdfs/both.pdf", "else/x.pdf", "else/y.pdf")
    Path("list.txt").write_text("pdfs/kept.pdf\npdfs/listed.pdf")
    for name in ("pdfs/listed.pdf", "pdfs/both.pdf", "else/x.pdf"):
        Path(name).unlink()
    assert gone("list.txt", keys) == ["both.pdf"]
    Path("list.txt").unlink()
    assert gone("list.txt", keys) == []
    listing("list.txt").require_files(known=keys)


def test_an_unreadable_subfolder_is_named_and_stops_pruning(monkeypatch):
    keys = make("in/a.pdf", "in/b.pdf", "in/locked/c.pdf")
    Path("in/b.pdf").unlink()
    scandir = os.scandir

    def refusing(path):  # since root may read any folder
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    monkeypatch.setattr(os, "access", lambda path, _: not str(path).endswith("locked"))
    for name in ("in", "in/**/*.pdf"):
        (gap,) = listing(name).gaps
        assert str(gap).endswith("in/locked: the folder cannot be listed: Permission denied")
        assert gone(name, keys) == []


def test_a_link_to_a_folder_is_mentioned_unless_its_files_are_read():
    make("in/sub/a.pdf", "far/b.pdf")
    Path("in/link").symlink_to("../far")
    Path("in/latest").symlink_to("sub")
    (gap,) = listing("in").gaps
    assert (Path(gap.place).name, gap.is_fault) == ("link", False)
    both = listing("in", "in/link")
    assert ([source.name for source in both.files], both.gaps) == (["a.pdf", "b.pdf"], [])


def test_a_name_that_is_not_utf8_is_stored_as_text_and_found_again():
    name = os.fsdecode("in/отчёт.pdf".encode("cp1251"))
    key, _ = make(name, "in/b.pdf")
    source = listing("in").files[1]
    assert source.name == r"\xee\xf2\xf7\xb8\xf2.pdf"
    assert fetch(Source(key, source.name), Path(), SETTINGS).samefile(name)
    assert gone("in/**/b.pdf", [key]) == gone("in", [key]) == []


def test_a_missing_file_is_unreachable_and_a_pipe_is_not_waited_for():
    with pytest.raises(UnreachableError, match="No such file"):
        fetch(Source.local(Path("away/a.pdf").absolute()), Path(), SETTINGS)
    os.mkfifo("pipe.pdf")
    with pytest.raises(DocumentError, match="not a regular file"):
        fetch(listing("pipe.pdf").files[0], Path(), SETTINGS)


def test_images_are_read_when_they_are_named_or_asked_for():
    make("in/a.pdf", "in/b.TIF", "in/c.tar.gz", "in/d.eml")

    def initials(name, containers=False, **settings):
        return "".join(
            file.name[0] for file in list_sources([name], parse_settings(settings), containers=containers).files
        )

    assert (initials("in"), initials("in", containers=True), initials("in", images=True)) == ("a", "acd", "ab")
    assert initials("in/b.TIF") == initials("in/*.TIF") == "b"
