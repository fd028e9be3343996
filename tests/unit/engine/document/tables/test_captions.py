import pytest
from support import tables as t

from pdflake.engine.document.tables.titles import kind_of_line
from pdflake.export.chunks import chunks

ROWS = [["", "2023", "2022"], ["Net income", "1,200", "310"], ["Interest", "88", "4,100"], ["Taxes", "75", "12"]]
TITLE = "CONSOLIDATED STATEMENTS OF CASH FLOWS"


def under(lines, *, bold=True):
    document, page = t.new_page()
    for at, line in enumerate(lines):
        t.put(page, 220, 180 - 11 * (len(lines) - at), line, align="centre", bold=bold)
    t.draw_unruled(page, ROWS)
    return t.read(document)


@pytest.mark.parametrize("bold", [True, False])
@pytest.mark.parametrize(
    "lines",
    [
        ["HARBOUR HOLDINGS, INC.", TITLE, "(In thousands)", "(Unaudited)"],
        ["HARBOUR", TITLE],
        [TITLE, "Harbour Holdings Inc. and Subsidiaries", "For the years ended December 31, 2023 and 2022"],
    ],
)
def test_a_statement_has_its_title_as_caption_section_and_first_line(lines, bold):
    document = under(lines, bold=bold)
    (table,) = document.tables
    assert table.caption == TITLE
    assert next(block for block in document.blocks if block.table).section.endswith(TITLE)
    assert next(chunk for chunk in chunks(document, 2000) if "Taxes" in chunk["text"])["text"].startswith(TITLE)


def test_a_company_is_no_caption():
    assert under(["Harbour Holdings, Inc."]).tables[0].caption is None


def test_a_title_at_the_foot_of_the_page_before():
    document, page = t.new_page()
    for y in range(100, 700, 12):
        t.put(page, 60, y, t.PROSE)
    t.put(page, 60, 730, "Table 4. Cash by year", bold=True)
    t.draw_unruled(document.new_page(), ROWS, top=80)
    assert t.only_table(document).caption == "Table 4. Cash by year"


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("Consolidated Statements of Comprehensive Income (Loss) (Unaudited)", "statement"),
        ("Condensed Statement of Changes in Shareholders’ Equity", "statement"),
        ("Group balance sheet as at 31 March 2020", "statement"),
        ("5、合并现金流量表", "statement"),
        ("Отчет о движении денежных средств", "statement"),
        ("Notes to Consolidated Balance Sheets", "other"),
        ("Amounts Recognized in the Consolidated Balance Sheets", "other"),
        ("Balance Sheet Location", "other"),
        ("CONDENSED CONSOLIDATED STATEMENTS OF STOCKHOLDERS’ DEFICIT", "statement"),
        ("Income Statement Expenses", "other"),
        ("利润表、现金流量表以及相关附注", "other"),
        ("Sales by Company", "other"),
        ("The Harbour Company and Subsidiaries", "company"),
        ("编制单位：广东港口股份有限公司", "qualifier"),
        ("Three Months Ended June 30, 2023", "qualifier"),
    ],
)
def test_kinds_of_line(line, kind):
    assert kind_of_line(line) == kind
