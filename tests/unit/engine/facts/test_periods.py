import pytest
from support.statements import document_of, facts_of


def periods(facts):
    return [(fact.period_end and str(fact.period_end), fact.period_months) for fact in facts]


def period_of(header, *above, cover=""):
    document = document_of(
        [cover, "The rest is in the notes that follow them."], [*above, f"|{header}\n---\nA|1.5\nB|2.5"]
    )
    return periods(document.tables[0].facts)[0]


@pytest.mark.parametrize(
    ("header", "end", "months"),
    [
        ("December 31, 2024", "2024-12-31", None), ("As at 31 March 2024", "2024-03-31", None),
        ("Three Months Ended Sept. 30, 2024", "2024-09-30", 3), ("Quarter ended 30 June 2024", "2024-06-30", 3),
        ("13 Weeks Ended May 4, 2024", "2024-05-04", 3), ("Twenty-six weeks ended August 3, 2024", "2024-08-03", 6),
        ("Year ended 31.12.2023", "2023-12-31", 12), ("Half-year ended 30 June 2024", "2024-06-30", 6),
        ("1 January 2024 - 30 September 2024", "2024-09-30", 9), ("12/31/24", "2024-12-31", None),
        ("2020 年 12 月 31 日", "2020-12-31", None), ("2020年度", "2020-12-31", 12), ("2020年末", "2020-12-31", None),
        ("2021年1-6月", "2021-06-30", 6), ("2021年半年度", "2021-06-30", 6), ("2023年第三季度", "2023-09-30", 3),
        ("2023年前三季度", "2023-09-30", 9), ("截至二零二三年六月三十日止六個月", "2023-06-30", 6),
        ("на 31 декабря 2023 г.", "2023-12-31", None), ("За 2023 г.", "2023-12-31", 12),
        ("За январь - сентябрь 2023 г.", "2023-09-30", 9), ("за 9 месяцев 2023 года", "2023-09-30", 9),
        ("За год, закончившийся 31 декабря 2023 года", "2023-12-31", 12), ("за 1 полугодие 2023 г.", "2023-06-30", 6),
        ("2024", None, None), ("01/02/2024", None, None), ("Change vs. June 30, 2024", None, None),
        ("2020年6月末或2019年6月末", None, None), ("2020年6月末", "2020-06-30", None),
        ("Less than 12 months", None, None), ("本期发生额", None, None), ("February 30, 2024", None, None),
    ],
)  # fmt: skip
def test_a_header_names_its_period(header, end, months):
    assert period_of(header) == (end, months)


def test_stacked_headers_are_read_together():
    table = (
        "|Three Months Ended|<|Six Months Ended|<\n|December 31,|<|December 31,|<\n"
        + "|2024|2023|2024|2023\n---\nA|1|2|3|4"
    )
    facts = facts_of(table)
    assert periods(facts) == [("2024-12-31", 3), ("2023-12-31", 3), ("2024-12-31", 6), ("2023-12-31", 6)]
    assert facts[0].column_path == "Three Months Ended > December 31, > 2024"


@pytest.mark.parametrize(
    ("header", "title", "end", "months"),
    [
        ("2023", "For the years ended June 30, 2024 and 2023", "2023-06-30", 12),
        ("2023", "For the six months ended 30 June 2024", "2023-06-30", 6),
        ("2023", "Balance sheet as at 31 December 2024", "2023-12-31", None),
        ("2023", "Years ended September 28, 2024 and September 30, 2023", "2023-09-30", 12),
        ("2023", "Year ended September 28, 2024", None, None),
        ("June 30, 2024", "For the three and six months ended June 30, 2024", "2024-06-30", None),
        ("Fair value", "Investments at March 31, 2024 were as follows:", "2024-03-31", None),
        ("Fair value", "Investments at March 31, 2024 and June 30, 2023 were:", None, None),
        ("2022 года", "Отчет за шесть месяцев, закончившихся 30 июня 2023 года", "2022-06-30", 6),
        ("期初余额", "2016 年 12 月 31 日", "2015-12-31", None),
    ],
)
def test_the_title_fills_what_the_header_leaves_out(header, title, end, months):
    assert period_of(header, title) == (end, months)


@pytest.mark.parametrize(
    ("cover", "header", "end", "months"),
    [
        ("2020 年年度报告", "期末余额", "2020-12-31", None), ("2020 年年度报告", "期初余额", "2019-12-31", None),
        ("2020 年年度报告", "本期发生额", "2020-12-31", 12), ("2020 年年度报告", "上期发生额", "2019-12-31", 12),
        ("2020 年年度报告", "本期比上年同期增减", None, None), ("2020 年年度报告", "2025年", None, None),
        ("2020 年年度报告", "2020年1月1日", "2019-12-31", None),
        ("2021年半年度报告", "上年同期", "2020-06-30", 6), ("2021年半年度报告", "上年度末", "2020-12-31", None),
        ("2023年第三季度报告", "年初至报告期末", "2023-09-30", 9),
        ("2023年第三季度报告", "本报告期", "2023-09-30", None),
        ("For the fiscal year ended June 30, 2024", "Fiscal 2023", "2023-06-30", 12),
        ("For the fiscal year ended February 3, 2024", "Fiscal 2023", None, None),
        ("For the quarterly period ended June 30, 2024", "2023", None, None),
        ("Бухгалтерская отчетность за 2023 год", "За аналогичный период предыдущего года", "2022-12-31", 12),
    ],
)  # fmt: skip
def test_a_relative_period_follows_the_cover(cover, header, end, months):
    assert period_of(header, cover=cover) == (end, months)


def test_balances_among_flows_are_instants():
    table = (
        "|Six Months Ended June 30, 2024\n---\nCash at beginning of period|5\nReceipts|2\nCash at end of period|7\n"
        "Balance at March 31, 2024|6\nLoans, net of allowance of $8 at May 1, 2024|1"
    )
    expected = [("2023-12-31", None), ("2024-06-30", 6), ("2024-06-30", None), ("2024-03-31", None), ("2024-06-30", 6)]
    assert periods(facts_of(table)) == expected


def test_a_header_part_of_the_way_down_takes_over():
    facts = facts_of("|2020年|2019年\n---\n营业收入|9.5|8.5\n|2020年末|2019年末\n总资产|21.3|18.3")
    assert periods(facts) == [("2020-12-31", 12), ("2019-12-31", 12), ("2020-12-31", None), ("2019-12-31", None)]
    assert facts[2].column_path == "2020年末"


@pytest.mark.parametrize(
    ("header", "end"),
    [
        ("2023-24", "2024-03-31"), ("FY 2023-24", "2024-03-31"), ("2023/24", "2024-03-31"), ("2022/2023", "2023-03-31"),
        ("2023/24年度", "2024-03-31"), ("March 2024", "2024-03-31"), ("2024年3月", "2024-03-31"),
        ("Март 2024 г.", "2024-03-31"), ("2024年3月期", "2024-03-31"),
    ],
)  # fmt: skip
def test_split_years_and_whole_months(header, end):
    assert period_of(header, cover="Annual report for the year ended 31 March 2024")[0] == end


def test_a_split_year_with_no_calendar_is_not_guessed():
    assert period_of("2023/24年度") == period_of("2023-24") == (None, None)


def test_movements_are_dated_by_the_balances_around_them():
    table = (
        "|Reserves|Total\n---\nBalance at January 1, 2023|$ 1,205|$ 1,305\nNet income|310|310\n"
        "Balance at December 31, 2023|1,515|1,615\nNet income|122|122\nBalance at March 31, 2024|$ 1,637|$ 1,737"
    )
    expected = [("2022-12-31", None), ("2023-12-31", 12), ("2023-12-31", None), ("2024-03-31", 3), ("2024-03-31", None)]
    assert periods(facts_of("(in millions)", table))[::2] == expected


def test_a_second_block_has_its_own_period():
    table = (
        "Six Months Ended June 30, 2024|North|South\n---\nSales|$ 120|$ 340\nCosts|80|210\n"
        "Three Months Ended June 30, 2023|<|<\nSales|$ 55|$ 160\nCosts|40|95"
    )
    assert periods(facts_of("(in millions)", table))[::2] == [("2024-06-30", 6)] * 2 + [("2023-06-30", 3)] * 2


def test_what_falls_due_later_is_dated_at_the_balance_date():
    table = "|Amount\n---\n2025|$ 120\n2026|95\n2027|80\nThereafter|410\nTotal|$ 705"
    cover = ["For the fiscal year ended December 31, 2024"]
    (found,) = document_of(cover, ["Future lease payments are as follows (in millions):", table]).tables
    assert set(periods(fact for fact in found.facts if fact.col)) == {("2024-12-31", None)}


def test_dates_in_digits_follow_the_order_that_the_document_shows():
    table = "|9/9/2023|9/3/2022|{}\n---\nInventories|$ 68.9|$ 85.3|$ 70.2\nTotal assets|179.5|370.5|200.5"
    assert periods(facts_of(table.format("12/31/2022")))[1] == ("2022-09-03", None)
    assert periods(facts_of(table.format("31/12/2022")))[1] == ("2022-03-09", None)


def test_quarters_and_halves_count_from_the_year_end_that_the_balances_show():
    balance = "|September 30, 2024|March 31, 2024\n---\nInventories|$ 1,689|$ 1,853"
    note = "|Second Quarter 2025|Second Quarter 2024|First Half 2025\n---\nSales|$ 430|$ 390|$ 889\nCosts|89|72|150"
    cover = ["For the quarterly period ended September 30, 2024"]
    document = document_of(cover, *[["(in millions)", balance]] * 3, ["(in millions)", note])
    assert periods(document.tables[-1].facts)[:3] == [("2024-09-30", 3), ("2023-09-30", 3), ("2024-09-30", 6)]


def test_years_of_weeks_end_on_the_dates_that_the_document_prints():
    balance = "|February 3, 2024|January 28, 2023\n---\nInventories|$ 1,689|$ 1,853\nTotal assets|4,179|4,370"
    income = "|Fiscal 2023|Fiscal 2022\n---\nNet sales|$ 8,637|$ 9,705\nCost of sales|5,753|6,480"
    cover = ["For the fiscal year ended February 3, 2024"]
    document = document_of(cover, ["(in millions)", balance], ["(in millions)", income])
    assert periods(document.tables[1].facts)[:2] == [("2024-02-03", 12), ("2023-01-28", 12)]


@pytest.mark.parametrize(
    ("above", "shared"),
    [("|June 30,", True), ("June 30,|", True), ("|Year ended June 30,", True), ("|Six months ended June 30,", False)],
)
def test_a_day_that_is_printed_over_one_year_is_meant_for_those_beside_it(above, shared):
    facts = facts_of(f"|{above}\n|2024|2023\n---\nCash|820|910\nDebt|290|315")[:2]
    assert all("June 30" in fact.column_path for fact in facts) == shared
    assert not shared or [end for end, _ in periods(facts)] == ["2024-06-30", "2023-06-30"]


COVER = ["FORM 10-Q", "For the quarterly period ended June 30, 2024"]


@pytest.mark.parametrize("above", [[], ["Six Months Ended June 30, 2023"]])
def test_columns_that_have_lost_their_header_do_not_share_a_date(above):
    rows = "Net sales|$ 5,076|$ 9,963\nCosts|3,814|3,513\nOther income|688|644"
    facts = document_of(COVER, [*above, "(in millions)", rows]).tables[0].facts
    assert len(facts) == 6 and not any(fact.period_end and not fact.flagged for fact in facts)


def test_a_share_of_the_total_has_the_period_of_the_amount_before_it():
    table = (
        "|本期发生额|占比|上期发生额|占比\n---\n工资|1,200.50|60.00%|900.25|45.00%\n折旧|800.33|40.00%|1,100.31|55.00%"
    )
    facts = document_of(["2023年年度报告"], ["单位：元", table]).tables[0].facts
    assert periods(facts[:4]) == [("2023-12-31", 12)] * 2 + [("2022-12-31", 12)] * 2


def test_a_table_that_dates_its_rows_does_not_borrow_the_header_before_it():
    first = "|June 30, 2024|December 31, 2023\n---\nSwaps|$ 410|$ 377\nFutures|52|61"
    second = "Three Months Ended June 30, 2024|<|<\nSwaps|$ 58|$ 6\nFutures|17|8"
    facts = document_of(COVER, ["(in millions)", first, second]).tables[1].facts
    assert len(facts) == 4 and {end for end, _ in periods(facts)} <= {"2024-06-30", None}
