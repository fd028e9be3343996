import copy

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
