"""Draws the PDFs in examples/filings: two years' 10-Ks and a Chinese annual report. The companies are made up."""

from pathlib import Path

import pymupdf
from make_examples import FONTS, save, table, titled, write

OUT = Path(__file__).parent / "filings"
# In thousands: revenue, its cost, other expenses, and what was spent on equipment.
YEARS = {
    2022: (78_400, 52_300, 15_100, 7_400),
    2023: (87_000, 58_000, 16_400, 8_200),
    2024: (94_000, 61_000, 17_500, 9_600),
}
# The second 10-K takes a rebate out of 2023's costs and off its revenue, which leaves the profit as it was.
RESTATED = YEARS | {2023: (86_100, 57_100, 16_400, 8_200)}
SHARES, OPENING_CASH, OPENING_EQUIPMENT, DEPRECIATION, DIVIDEND, PAYABLES, DEBT = (
    2500,
    6000,
    60_000,
    6000,
    2300,
    9000,
    21_000,
)

Line = tuple[str, float]


def statements(years: dict[int, tuple[int, ...]], last: int) -> dict[str, list[Line]]:
    """The three statements of one year, which add up."""
    cash, equipment = OPENING_CASH, OPENING_EQUIPMENT
    for year in range(min(years), last + 1):
        revenue, cost, expenses, spent = years[year]
        before_tax = revenue - cost - expenses
        profit, opening = before_tax - before_tax // 5, cash
        cash, equipment = cash + profit + DEPRECIATION - spent - DIVIDEND, equipment + spent - DEPRECIATION
    assets, liabilities = cash + equipment + 12_000, PAYABLES + DEBT
    return {
        "Statements of Income": [
            ("Net sales", revenue), ("Cost of sales", cost), ("Gross profit", revenue - cost),
            ("Selling, general and administrative", expenses), ("Operating income", before_tax),
            ("Provision for income taxes", before_tax // 5), ("Net income", profit),
            ("Basic and diluted earnings per share", profit / SHARES),
        ],
        "Balance Sheets": [
            ("Cash and cash equivalents", cash), ("Accounts receivable", 12_000),
            ("Total current assets", cash + 12_000), ("Property and equipment, net", equipment),
            ("Total assets", assets), ("Accounts payable", PAYABLES), ("Long-term debt", DEBT),
            ("Total liabilities", liabilities), ("Total stockholders' equity", assets - liabilities),
            ("Total liabilities and stockholders' equity", assets),
        ],
        "Statements of Cash Flows": [
            ("Net income", profit), ("Depreciation and amortization", DEPRECIATION),
            ("Net cash provided by operating activities", profit + DEPRECIATION),
            ("Purchases of property and equipment", -spent), ("Net cash used in investing activities", -spent),
            ("Dividends paid", -DIVIDEND), ("Net cash used in financing activities", -DIVIDEND),
            ("Net increase in cash", cash - opening), ("Cash and cash equivalents, beginning of year", opening),
            ("Cash and cash equivalents, end of year", cash),
        ],
    }  # fmt: skip


def centred(page: pymupdf.Page, y: float, text: str, size: float = 11, font: str = "text") -> None:
    write(page, (page.rect.width - FONTS[font].text_length(text, size)) / 2, y, text, size, font)


def flush_right(page: pymupdf.Page, x: float, y: float, text: str, font: str = "text") -> None:
    write(page, x - FONTS[font].text_length(text, 10), y, text, 10, font)


def ten_k(years: dict[int, tuple[int, ...]], year: int) -> pymupdf.Document:
    document = pymupdf.open()
    page = document.new_page()
    centred(page, 110, "UNITED STATES SECURITIES AND EXCHANGE COMMISSION", 14, "bold")
    centred(page, 160, "FORM 10-K", 18, "bold")
    centred(page, 200, "Annual report pursuant to section 13 or 15(d) of the Securities Exchange Act of 1934")
    centred(page, 230, f"For the fiscal year ended December 31, {year}")
    centred(page, 290, "Northquay Lines, Inc.", 18, "bold")
    centred(page, 315, "(Exact name of registrant as specified in its charter)", 9)
    table(
        page,
        360,
        [["Title of each class", "Trading symbol", "Name of each exchange"], ["Common stock", "NQLX", "Nasdaq"]],
    )
    for (title, lines), earlier in zip(
        statements(years, year).items(), statements(years, year - 1).values(), strict=True
    ):
        page = titled(document, f"Consolidated {title}")
        write(page, 72, 135, "(In thousands, except per share amounts)", 10)
        flush_right(page, 512, 175, "December 31," if "Balance" in title else "Year ended December 31,", "bold")
        for x, heading in (440, year), (520, year - 1):
            flush_right(page, x, 192, str(heading), "bold")
        page.draw_line((72, 197), (523, 197), width=0.5)
        for row, ((label, amount), (_, before)) in enumerate(zip(lines, earlier, strict=True)):
            write(page, 72, 212 + 17 * row, label, 10)
            for x, value in (440, amount), (520, before):
                text = f"{value:.2f}" if isinstance(value, float) else f"{value:,}" if value > 0 else f"({-value:,})"
                flush_right(page, x, 212 + 17 * row, f"$ {text}" if row in (0, len(lines) - 1) else text)
    return document


def annual_report() -> pymupdf.Document:
    document = pymupdf.open()
    page = document.new_page()
    write(page, 72, 110, "公司代码：699001", font="chinese")
    centred(page, 290, "东港航运股份有限公司", 20, "chinese")
    centred(page, 330, "2024 年年度报告", 20, "chinese")
    for title, revenues in ("合并利润表", (422_000_000, 398_000_000)), ("母公司利润表", (6_600_000, 6_100_000)):
        shares = {
            "一、营业收入": 1,
            "减：营业成本": 0.8,
            "二、营业利润": 0.2,
            "减：所得税费用": 0.05,
            "三、净利润": 0.15,
        }
        shares |= {"归属于母公司股东的净利润": 0.14, "少数股东损益": 0.01} if "合并" in title else {}
        page = titled(document, title, "chinese")
        write(page, 72, 140, "单位：元 币种：人民币", 10, "chinese")
        rows = [[label, *(f"{revenue * share:,.2f}" for revenue in revenues)] for label, share in shares.items()]
        table(page, 150, [["项目", "2024 年度", "2023 年度"], *rows], "chinese")
    return document


def main(out: Path = OUT) -> None:
    out.mkdir(exist_ok=True)
    save(ten_k(YEARS, 2023), out / "northquay-2023.pdf")
    save(ten_k(RESTATED, 2024), out / "northquay-2024.pdf")
    save(annual_report(), out / "donggang-2024.pdf")


if __name__ == "__main__":
    main()
