"""The function calls that a page costs. Unlike time, they are the same on every machine, however busy.

A change that passes a budget has added a loop over characters or words, or a second reading of something. Take that
out, or raise the budget knowing what benchmarks/compare.py says of it.
"""

import cProfile
import pstats

import pytest
from golden.typesetter import Typesetter

import pdflake

PAGES = 20  # enough to be read as a long document is
ENGLISH = (
    "Net sales increased during the quarter, mainly because of higher volumes in the northern region, and were partly "
    "offset by lower prices and by the effect of exchange rates on the results of our subsidiaries abroad. "
)
CHINESE = (
    "报告期内，公司坚持稳健经营，持续加大研发投入，主营业务收入较上年同期增长12.5%，经营活动产生的现金流量保持稳定。"
)


def figures(page, row):
    return [f"{(page * 37 + row * 91 + col * 53) % 900 + 100},{(row * 7 + col) * 13 % 900 + 100}" for col in range(3)]


def report_page(sheet, page):
    labels = [
        "货币资金",
        "应收票据",
        "应收账款",
        "预付款项",
        "其他应收款",
        "存货",
        "固定资产",
        "在建工程",
        "无形资产",
        "商誉",
    ]
    rows = [
        ["项目", "期末余额", "期初余额", "本期增加"],
        *([label, *figures(page, at)] for at, label in enumerate(labels)),
    ]
    sheet.heading(f"{page}、主要会计数据").text(CHINESE * 3, CHINESE * 2).table(rows, (4, 2, 2, 2)).text(CHINESE * 3)


def filing_page(sheet, page):
    labels = [
        "Products",
        "Services",
        "Cost of sales",
        "Research",
        "Selling",
        "Interest",
        "Other income",
        "Income taxes",
    ]
    rows = [["", "2024", "2023", "2022"], *([label, *figures(page, at)] for at, label in enumerate(labels))]
    sheet.heading(f"Note {page}. Results").text(ENGLISH * 3, ENGLISH * 4).table(rows, (5, 2, 2, 2), style="plain")
    sheet.text(ENGLISH * 4)


def calls_a_page(set_page, path):
    sheet = Typesetter(header="Annual report 2024", footer="{}")
    for page in range(1, PAGES + 1):
        set_page(sheet.new_page() if page > 1 else sheet, page)
    sheet.finish().save(path)
    document = pdflake.extract(path)  # the first reading also loads the models and the word lists
    assert (len(document.pages), len(document.tables)) == (PAGES, PAGES)
    with cProfile.Profile() as profile:
        pdflake.extract(path)
    return pstats.Stats(profile).total_calls / PAGES


@pytest.mark.parametrize(("set_page", "budget"), [(report_page, 21_000), (filing_page, 32_000)])
def test_a_page_stays_within_its_budget_of_calls(set_page, budget, tmp_path):
    assert calls_a_page(set_page, tmp_path / "pages.pdf") < budget
