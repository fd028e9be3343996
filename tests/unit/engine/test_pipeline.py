import copy
import random

import pymupdf
import pytest
from support.reports import HEADER, ROWS, Report

from pdflake.core.settings import Settings
from pdflake.engine import pipeline


def test_pages_that_were_cleaned_as_one_document_can_be_cleaned_as_another(tmp_path):
    path = Report().title("Cargo").leave(3).table([HEADER, *ROWS, *ROWS], repeat=1).save(tmp_path / "report.pdf")
    settings = Settings(effort="fast")
    with pipeline.open_pdf(path, settings) as pdf:
        pages, _ = pipeline.extract_pages(pdf, [1, 2], settings)
    before = copy.deepcopy(pages)
    (joined,) = pipeline.cleaned("0" * 64, 2, pages, settings).tables
    assert (joined.page_start, joined.page_end) == (1, 2)
    assert pages == before
    assert [table.page_start for table in pipeline.cleaned("0" * 64, 2, pages[1:], settings).tables] == [2]


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", range(4))
def test_text_and_shapes_of_any_size_and_place_are_read(tmp_path, seed):
    chance, document = random.Random(seed), pymupdf.open()
    numbers = ["0", "0", "1", "1", "-1", "0.0001", "7", "10", "100", "300", "9" * 38, "-" + "9" * 38]

    def some(count):
        return " ".join(chance.choices(numbers, k=count))

    def operators():
        text = chance.choice(["12", "3", "ab cd", " ", r"1 \255 2", r"\264e"])
        matrix = chance.choice([some(6), f"1 0 0 1 {chance.randint(90, 110)} {chance.randint(95, 105)}"])
        shape = f"{some(1)} w {some(4)} re {chance.choice('fSB')}"
        return f"BT /helv {some(1)} Tf {some(1)} Tc {matrix} Tm ({text}) Tj ET {shape} "

    for _ in range(10):
        page = document.new_page()
        page.insert_text((50, 50), "Sound")
        (stream,) = page.get_contents()
        document.update_stream(stream, document.xref_stream(stream) + "".join(operators() for _ in range(8)).encode())
    document.save(tmp_path / "odd.pdf")
    assert len(pipeline.extract_document(tmp_path / "odd.pdf", Settings(effort="fast", ocr="off")).pages) == 10
