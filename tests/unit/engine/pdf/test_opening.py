import gc
import os
import sys
from concurrent.futures import ThreadPoolExecutor

import pymupdf
import pytest
from support import marked
from support.pdfs import text_pdf

import pdflake
from pdflake.core.settings import Settings
from pdflake.engine import pipeline
from pdflake.engine.page.watermarks.removal import remove_watermarks
from pdflake.engine.pdf.document import Pdf


def test_a_name_that_is_not_utf8(tmp_path):
    path = marked.build(tmp_path / "a.pdf", marked.STYLES["declared"]).rename(os.fsdecode("отчёт.pdf".encode("cp1251")))
    assert marked.MARK in [block.text for block in pdflake.extract(path).blocks if block.kind == "watermark"]
    copy = tmp_path / os.fsdecode(b"\xff.pdf")
    with Pdf(path) as pdf:
        remove_watermarks(pdf, [pipeline.read_drawings(pdf, range(1, 5), Settings())], Settings().watermarks, copy)
    assert "watermark" not in [block.kind for block in pdflake.extract(copy).blocks]


@pytest.mark.parametrize("layout", ["plain", "linearized", "updated", "preallocated"])
def test_a_half_copied_file_is_refused_wherever_it_is_cut(tmp_path, layout):
    path, start = marked.build(tmp_path / "a.pdf", linearize=layout == "linearized"), 20
    if layout == "updated":
        start = path.stat().st_size + 60
        with pymupdf.open(path) as document:
            document[0].insert_text((72, 60), "Amended")
            document.saveIncr()
    data = path.read_bytes()
    if layout == "linearized":  # before this there is no page to read
        start = data.index(b"endobj", data.index(b"%%EOF"))
    for cut in range(start, data.rindex(b"startxref"), 97):
        path.write_bytes(data[:cut].ljust(len(data) * (layout == "preallocated"), b"\0"))
        with pytest.raises(pdflake.DocumentError, match="truncated"):
            pdflake.extract(path)


@pytest.mark.parametrize("ending", [b"", b"%%EOF" + bytes(9000), b"%%EOF\n<html>Served in 12 ms</html>"])
def test_a_whole_file_with_an_odd_ending_is_read(tmp_path, ending):
    path = text_pdf(tmp_path / "a.pdf", "Whole")
    path.write_bytes(path.read_bytes().rpartition(b"%%EOF")[0] + ending)
    assert "Whole" in pdflake.extract(path).pages[0].text


def test_threads_do_not_blame_one_file_for_anothers_damage(tmp_path):
    sound, damaged = marked.build(tmp_path / "sound.pdf", pages=2), marked.build(tmp_path / "damaged.pdf", pages=2)
    data = bytearray(damaged.read_bytes())
    start = data.index(b"stream\n") + 60
    data[start : start + 40] = bytes(40)
    damaged.write_bytes(data)

    def is_blamed(path):
        return any(page.findings for page in pdflake.extract(path, effort="fast", ocr="off").pages)

    interval, pace = sys.getswitchinterval(), gc.get_threshold()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(is_blamed, [sound, damaged] * 15)) == [False, True] * 15
    finally:
        sys.setswitchinterval(interval)
    assert gc.get_threshold() == pace
