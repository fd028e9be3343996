from datetime import date

import pytest
from support.filings import COVER, filing_of, ten_k
from support.statements import document_of

from pdflake.core.types import Filing
from pdflake.engine.facts.filings.cover import read_cover

YEAR_END = date(2024, 12, 31)
COVERS = {
    "10-K": ([COVER], Filing("Harbour Freight Lines, Inc.", "HFLX", "10-K", YEAR_END, 12)),
    "an amended 10-Q with a logo for its name": (
        [
            [COVER[0], "Form10-Q/A", COVER[2], "For the quarterly period ended July 1, 2023 or", COVER[5], "Delaware"],
            ["Our common stock is listed under the symbol “QUAY”.", "THE QUAY COMPANY", "(Registrant)"],
        ],
        Filing("THE QUAY COMPANY", "QUAY", "10-Q/A", date(2023, 7, 1), 3),
    ),
    "a 10-K behind a letter": (
        [["2024 Annual Report"], ["Dear shareholders"], ["A good year"], ["Our ports"], COVER],
        Filing("Harbour Freight Lines, Inc.", "HFLX", "10-K", YEAR_END, 12),
    ),
    "Shanghai": (
        [["公司代码：600999 公司简称：东港股份", "东港航运（集团）股份有限公司", "2024 年年度报告"]],
        Filing("东港航运（集团）股份有限公司", "600999", "annual_report", YEAR_END, 12),
    ),
    "Shenzhen, with a profile": (
        [["二〇二四年半年度报告"], ["目录"], ["股票代码\t002999\n公司的中文名称\t东港航运股份有限公司"]],
        Filing("东港航运股份有限公司", "002999", "half_year_report", date(2024, 6, 30), 6),
    ),
    "a third quarter": (
        [["证券代码：002999", "东港航运股份有限公司 2024 年第三季度报告"]],
        Filing("东港航运股份有限公司", "002999", "quarterly_report", date(2024, 9, 30), 9),
    ),
    "IFRS": (
        [["Northquay Ports plc", "Interim financial statements for the six months ended 30 September 2024"]],
        Filing("Northquay Ports plc", None, "financial_statements", date(2024, 9, 30), 6),
    ),
    "Russian IFRS": (
        [["ПАО «Северный порт»", "Консолидированная финансовая отчетность за год, закончившийся 31 декабря 2024 года"]],
        Filing("ПАО «Северный порт»", None, "financial_statements", YEAR_END, 12),
    ),
}


@pytest.mark.parametrize("name", COVERS)
def test_a_cover_says_whose_filing_it_is_and_when(name):
    pages, filing = COVERS[name]
    assert read_cover(document_of(*pages)) == filing


@pytest.mark.parametrize(
    "texts",
    [
        ["Harbour Freight Lines, Inc.", "Invoice 17", "Item|Amount\n---\nGrain|10\nCoal|20"],
        ["Annual Report 2024", "The Harbour Rowing Trust"],
        ["Risks are described in filings with the Securities and Exchange Commission, including our Form 10-K."],
    ],
)
def test_other_documents_are_no_filings(texts):
    document = filing_of(texts)
    assert (document.filing, document.financials) == (None, [])


def test_the_statements_give_the_period_that_a_cover_lacks():
    document = filing_of(["Northquay Ports plc", "Annual Report 2024"], *ten_k()[2:])
    assert document.filing == Filing("Northquay Ports plc", None, "annual_report", YEAR_END, 12)
