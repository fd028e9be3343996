import pymupdf
import pytest
from support.lakes import require
from support.pdfs import EXAMPLES
from support.reports import HEADER, PROSE, ROWS, Report, cargo, harvested, recipe, values

from pdflake.core.settings import parse_settings
from pdflake.runs.harvest.document import harvest_quickly

EXPECTED = [["North", "1200", "5400.50"], ["South", "980", "-20.25"], ["East", "75", "310.00"]]
DECOY = [HEADER, ["Decoy", "1", "1.00"], ["Decoy", "2", "2.00"]]


def long_report():
    return Report().filler(9).title("2. Cargo by region").table([HEADER, *ROWS]).title("3. Outlook").page().filler(3)


@pytest.mark.parametrize(
    ("outline", "by", "most_scanned"),
    [
        (None, "outline", 1),
        ([], "scan", 14),
        ([[1, "Cargo by region", 3]], "scan", 14),
        ([[1, "Report", 1]], "scan", 14),
    ],
    ids=["right", "missing", "wrong", "shallow"],
)
def test_the_outline_changes_the_cost_and_not_the_rows(outline, by, most_scanned):
    outcome = harvested(long_report(), outline=outline)
    assert values(outcome) == EXPECTED
    assert (outcome.located_by, outcome.pages_read) == (by, [10])
    assert outcome.pages_scanned <= most_scanned


def test_a_chapter_bookmark_shortens_the_scan():
    outcome = harvested(long_report(), recipe(chapter="Operations"), [[1, "Operations", 8], [1, "Accounts", 12]])
    assert values(outcome) == EXPECTED
    assert outcome.pages_scanned == 3


@pytest.mark.parametrize("leader", [" ............ ", "      "])
def test_a_table_of_contents_is_a_signpost_and_not_the_place(leader):
    report = Report().title("Contents", False)
    report.text(f"1. Summary{leader}2", f"2. Cargo by region{leader}8", f"3. Outlook{leader}9").table(DECOY).page()
    report.filler(7).title("2. Cargo by region").table([HEADER, *ROWS]).title("3. Outlook")
    outcome = harvested(report, outline=[])
    assert values(outcome) == EXPECTED
    assert (outcome.located_by, outcome.pages_scanned) == ("contents", 3)


def test_a_title_is_preferred_to_an_earlier_mention():
    report = Report().text("The figures below sum up cargo by region for the year.").table(DECOY).page()
    assert values(harvested(report.title("Cargo by region").table([HEADER, *ROWS]), outline=[])) == EXPECTED


def test_a_title_may_wrap_and_be_full_width():
    report = Report().title("ＣＡＲＧＯ  ＢＹ", False).title("ＲＥＧＩＯＮ", False).table([HEADER, *ROWS])
    assert values(harvested(report)) == EXPECTED


def test_the_table_of_the_next_section_is_not_taken():
    report = Report().title("2. Cargo by region").text(PROSE, PROSE).title("3. Last year").table(DECOY).text(PROSE)
    assert harvested(report).kind == "table_not_found"
    assert harvested(report, recipe(end="Last year")).kind == "table_not_found"


def test_a_start_anchor_picks_among_like_tables_and_spares_the_pages_before_it():
    report = Report().title("Cargo by region").table(DECOY).page().filler(1).table(DECOY).text("Loaded in 2024")
    outcome = harvested(report.table([HEADER, *ROWS]).title("Outlook"), recipe(start="Loaded in 2024"))
    assert values(outcome) == EXPECTED
    assert outcome.pages_read == [3]


def test_a_line_of_another_table_is_not_the_title():
    report = Report().text(PROSE).table([*DECOY, ["Cargo by region", "3", "3.00"]]).text(PROSE).page().filler(1)
    assert harvested(report).kind == "section_not_found"
    assert values(harvested(report.title("Cargo by region", False).table([HEADER, *ROWS]))) == EXPECTED


def test_a_later_table_under_the_same_title_does_not_stand_in_for_one_that_does_not_fit():
    report = cargo(header=["Region", "Weight", "Revenue"]).page().title("9. Cargo by region").table(DECOY)
    assert harvested(report).kind == "column_missing"


@pytest.mark.parametrize("outline", [None, []])
def test_two_tables_that_fit_equally_are_ambiguous_unless_they_agree(outline):
    outcome = harvested(cargo().page().title("9. Cargo by region").table(DECOY), outline=outline)
    assert (outcome.kind, outcome.rows) == ("ambiguous", [])
    assert "pages 2, 3" in outcome.detail
    again = cargo().page().title("9. Cargo by region").table([HEADER, *ROWS])
    assert values(harvested(again, outline=outline)) == EXPECTED


def test_a_table_right_under_its_title_is_preferred_to_an_earlier_one_far_below_its_own():
    report = Report().title("Cargo by region").text(*[PROSE] * 6).table(DECOY).title("Outlook").page()
    assert values(harvested(report.title("Cargo by region").table([HEADER, *ROWS]), outline=[])) == EXPECTED


def test_a_missing_start_anchor_gives_no_rows():
    outcome = harvested(cargo(), recipe(start="Imports"))
    assert (outcome.kind, outcome.rows, outcome.nearest_header) == ("table_not_found", [], "Region | Tonnes | Revenue")


def test_with_no_anchor_the_headers_find_the_page():
    assert values(harvested(long_report(), recipe(section=[]))) == EXPECTED


def test_a_missing_section_is_said_so():
    assert harvested(cargo(title="2. Passengers")).kind == "section_not_found"


def test_a_font_that_does_not_decode_is_repaired(tmp_path):
    document = pymupdf.open(EXAMPLES / "report.pdf")
    document.set_toc([])
    for xref in {font[0] for page in document for font in page.get_fonts()}:
        document.xref_set_key(xref, "ToUnicode", "null")
    document.save("broken.pdf")
    assert "Cargo" not in pymupdf.open("broken.pdf")[1].get_text()
    assert values(harvested("broken.pdf")) == values(harvested(EXAMPLES / "report.pdf"))


@pytest.fixture
def scan(tmp_path):
    printed = pymupdf.open(cargo().save("text.pdf"))
    document = pymupdf.open()
    document.insert_pdf(printed, to_page=0)
    page = document.new_page()
    page.insert_image(page.rect, pixmap=printed[1].get_pixmap(dpi=300, colorspace=pymupdf.csGRAY))
    document.save(tmp_path / "scan.pdf", deflate=True)
    return tmp_path / "scan.pdf"


def test_a_scanned_page_waits_for_ocr(scan):
    assert harvest_quickly(scan, "0" * 64, recipe(), parse_settings({})) == 2
    outcome = harvested(scan, ocr="off")
    assert (outcome.kind, outcome.needs) == ("section_not_found", "ocr")


def test_a_scanned_page_is_found_by_ocr(scan):
    require("tesseract")
    assert values(harvested(scan, lang="eng", ocr_engine="tesseract")) == EXPECTED
