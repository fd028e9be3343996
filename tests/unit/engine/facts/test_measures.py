from decimal import Decimal

import pytest
from support.statements import document_of, facts_of

SALES = "|2024|2023\n---\nSales|1,200|1,100\nCosts|900|850"


def measures(facts):
    return [(fact.scale, fact.unit) for fact in facts]


@pytest.mark.parametrize(
    ("line", "scale", "unit"),
    [
        ("(In millions of U.S. dollars, except per share amounts)", 10**6, "USD"),
        ("(Dollars in thousands)", 1000, "USD"), ("($ in billions)", 10**9, "USD"), ("$'000", 1000, "USD"),
        ("(in thousands of Canadian dollars)", 1000, "CAD"), ("£m", 10**6, "GBP"), ("€ million", 10**6, "EUR"),
        ("RMB’000", 1000, "CNY"), ("HK$ million", 10**6, "HKD"), ("(₹ in crore)", 10**7, "INR"), ("TEUR", 1000, "EUR"),
        ("(Rs. in lakhs)", 10**5, "INR"), ("($000s)", 1000, "USD"), ("in Mio. EUR", 10**6, "EUR"),
        ("(Shares in millions, per-share amounts in dollars)", None, "USD"),
        ("(Millions of yen)", 10**6, "JPY"), ("(in thousands of tonnes)", 1000, "tonnes"),
        ("Sales were as follows (in millions):", 10**6, None), ("Statement of cash flows, in thousands", 1000, None),
        ("单位：元", 1, "CNY"), ("单位：万元 币种：人民币", 10**4, "CNY"), ("人民币百万元", 10**6, "CNY"),
        ("单位：千元 币种：美元", 1000, "USD"), ("单位：元 币种：港币", 1, "HKD"), ("单位：亿元", 10**8, "CNY"),
        ("单位：股", 1, "shares"), ("单位：万吨", 10**4, "tonnes"), ("编制单位：万科企业股份有限公司", None, None),
        ("тыс. руб.", 1000, "RUB"), ("(в миллионах российских рублей)", 10**6, "RUB"),
        ("Единица измерения: тыс. руб.", 1000, "RUB"), ("млн долл. США", 10**6, "USD"),
        ("Единица измерения: тыс. руб. (млн. руб.)", None, "RUB"),
        ("We paid $5 million for the plant:", None, None), ("Выручка выросла на 5 млн руб.:", None, None),
        ("超过100万元的款项", None, None), ("Thousand Oaks plant", None, None),
    ],
)  # fmt: skip
def test_a_unit_line_gives_scale_and_unit(line, scale, unit):
    assert set(measures(facts_of("The sales and the costs of the year, up 1.5%.", line, SALES))) == {(scale, unit)}


def test_the_nearest_statement_wins():
    table = "|2024 £m|2024 US$'000|Growth\n---\nSales|1,200.5|1,500|4%\nBacklog (£bn)|2.5|$3.1 million|"
    facts = facts_of("(in thousands of euros)", table)
    assert measures(facts) == [(10**6, "GBP"), (1000, "USD"), (1, "percent"), (10**9, "GBP"), (10**6, "USD")]
    assert [fact.amount for fact in facts] == [1_200_500_000, 1_500_000, 4, 2_500_000_000, 3_100_000]


EARNINGS = """
|2024
---
Net income|$ 2,428
Dividends declared ($0.40 per share)|(1,600)
Common stock, $0.01 par value per share; 500 shares issued|5
Net income per share:|
  Basic|$ 0.61
  Diluted|0.60
Shares used in per-share calculation:|
  Basic|3,981
Effective tax rate|15.9%
Number of employees|9,400
"""


@pytest.mark.parametrize(
    ("line", "shares"),
    [
        ("(in millions, except per share amounts)", 10**6),
        ("(in millions, except share and per share data)", 1),
        ("(In millions, except number of shares, which are reflected in thousands, and per-share amounts)", 1000),
        ("(dollars in millions, shares in thousands)", 1000),
        ("(net income in millions and shares in thousands)", 1000),
        ("(Dollars and shares in millions, except per share amounts)", 10**6),
        ("(Dollars in millions)", 10**6),  # as no company has 3,981 shares
    ],
)
def test_prices_shares_rates_and_counts_are_not_scaled_as_money(line, shares):
    money, price = (10**6, "USD"), (1, "USD")
    expected = [money, money, money, price, price, (shares, "shares"), (1, "percent"), (None, None)]
    assert measures(facts_of(line, EARNINGS)) == expected


def test_chinese_rows_state_their_own_units():
    table = "项目|附注|2020年|增减(%)\n---\n营业收入|30|9,491.53|11.10\n"
    table += "基本每股收益（元/股）||37.17|13.33\n净资产收益率（%）||31.41|"
    percent = (1, "percent")
    expected = [(None, None), (10**4, "CNY"), percent, (1, "CNY"), percent, percent]
    assert measures(facts_of("单位：万元", table)) == expected


def test_pence_and_a_stray_ratio_are_not_millions():
    table = "|2024 £m\n---\nSales|1,200\nCosts|900\nTax|80\nCover|2.35\nEarnings per share (pence)|41.2"
    assert measures(facts_of("The results for the year:", table))[3:] == [(None, None), (1, "pence")]


def test_a_standing_statement_holds_for_money_until_its_part_ends():
    money, counts = "|2024\n---\nSales|$ 1,200\nCosts|900", "|2024\n---\nTrailers|1,200\nVans|900"
    first = ["(Unless otherwise indicated, amounts in thousands except share and per share data.)", "Balance sheet"]
    document = document_of(first, ["Sales rose in the year.", money, counts], ["PART II", money])
    assert [measures(table.facts)[0] for table in document.tables] == [(1000, "USD"), (None, None), (None, "USD")]
    assert document.tables[0].unit.startswith("(Unless otherwise")


def test_a_unit_line_is_not_lent_to_the_next_table():
    table = "项目|金额\n---\n甲|1,200.50\n乙|900.00"
    other = "项目|金额\n---\n丙|3,410.25\n丁|780.00"
    first, second = document_of(["单位：万元", table, "其他情况", other]).tables
    assert (first.unit, second.unit) == ("单位：万元", None)
    assert (first.facts[0].amount, second.facts[0].amount) == (12_005_000, None)


def test_prices_with_cents_are_unscaled_and_a_shared_sign_follows_the_document():
    table = "Item|Qty|Price\n---\nRope|2|$12.50\nPaint|1|$7.00"
    assert measures(facts_of(table))[:2] == [(None, None), (1, "USD")]
    assert facts_of("All prices are in Australian dollars.", table)[1].unit == "AUD"
    assert facts_of(table.replace("$", "kr "))[1].unit is None
    assert facts_of("Payable in DKK.", table.replace("$", "kr "))[1].unit == "DKK"


def test_a_nil_is_told_from_a_printed_zero():
    facts = facts_of("|2024\n---\nA|5\nB|—\nC|0")
    assert [(fact.value, fact.is_nil) for fact in facts] == [(5, False), (0, True), (0, False)]


def test_an_amount_is_exact_or_null():
    facts = facts_of("(in billions)", f"|2024\n---\nA|12345678901234567.123456789012\nB|{'9' * 20}.5")
    assert [fact.amount for fact in facts] == [Decimal("12345678901234567123456789.012"), None]


@pytest.mark.parametrize(
    ("line", "scale", "unit"),
    [
        ("Unit: RMB 10,000", 10**4, "CNY"), ("RMB'0,000", 10**4, "CNY"), ("RMB 100 million", 10**8, "CNY"),
        ("Unit: ten thousand yuan", 10**4, "CNY"), ("Hundred millions of yen", 10**8, "JPY"),
        ("(₹ lakh crore)", 10**12, "INR"), ("₹ '000 crore", 10**10, "INR"), ("(Rs. Cr)", 10**7, "INR"),
        ("R$ mil", 1000, "BRL"), ("ThUS$", 1000, "USD"), ("单位：千加元", 1000, "CAD"), ("单位：十万元", 10**5, "CNY"),
        ("单位：百万韩元", 10**6, "KRW"), ("单位：万卢布", 10**4, "RUB"), ("单位：加元", 1, "CAD"),
        ("单位：新加坡元", 1, "SGD"), ("单位：千澳门元", 1000, "MOP"),
        ("(in thousands of Jamaican dollars)", 1000, "JMD"), ("(In millions of Colombian pesos)", 10**6, "COP"),
        ("(in thousands of Argentine pesos)", 1000, "ARS"), ("(Pakistan rupees in thousands)", 1000, "PKR"),
        ("(in millions of Sri Lankan rupees)", 10**6, "LKR"), ("(в тысячах белорусских рублей)", 1000, "BYN"),
        ("(в миллионах гонконгских долларов)", 10**6, "HKD"), ("(in millions of Korean won)", 10**6, "KRW"),
        # What is not understood is null.
        ("(in thousands of Ruritanian dollars)", 1000, None), ("Unit: 5 thousand yuan", None, "CNY"),
        ("单位：千某元", None, None), ("Term loan ($100 million)", None, None),
    ],
)  # fmt: skip
def test_compound_scales_and_other_countries_currencies(line, scale, unit):
    assert set(measures(facts_of("The sales and the costs of the year, up 1.5%.", line, SALES))) == {(scale, unit)}


def test_an_abbreviation_that_differs_by_country_follows_the_document():
    table = SALES.replace("2024|2023", "2024 M$|2023 M$")
    assert facts_of("The sales and the costs of the year, up 1.5%.", table)[0].scale is None
    assert measures(facts_of("The statements of the year are presented in Chilean pesos.", table))[0] == (1000, "CLP")


def test_a_figure_may_carry_its_own_scale():
    facts = facts_of("|2024\n---\nA|₹ 12,345.50 Cr\nB|3.5 lakh crore\nC|3.5亿元")
    assert [fact.amount for fact in facts] == [123_455_000_000, 35 * 10**11, 350_000_000]


def test_a_unit_inside_a_name_is_not_the_rows():
    table = "项目|期末余额\n---\n年产万吨酱酒工程（一期）|120,055,300.50\n3万吨技改工程, 二期|90,400,250.00"
    assert set(measures(facts_of("单位：元", table))) == {(1, "CNY")}


def test_a_telephone_number_is_no_fact():
    assert not facts_of("Отдел|Связь\n---\nСклад|+7 495 123\nКасса|+7 495 124")
    assert [fact.value for fact in facts_of("Телефон|8 495 123\nСумма|1 200")] == [1200]
    assert [fact.value for fact in facts_of("Статья|Изменение\n---\nА|+7 495 123\nБ|-1 200")] == [7_495_123, -1200]


def test_the_label_of_a_right_to_left_table_is_on_the_right():
    facts = facts_of("2023|2024|סעיף\n---\n12.5|14.5|הכנסות\n7.5|9.5|הוצאות")
    assert [(fact.col, fact.row_label) for fact in facts] == [
        (0, "הכנסות"),
        (1, "הכנסות"),
        (0, "הוצאות"),
        (1, "הוצאות"),
    ]


def test_a_column_that_sums_to_a_hundred_is_a_percentage():
    table = "|Sales|Share\n---\nNorth|$ 1,210|55.0%\nSouth|660|30.0\nWest|330|15.0\nTotal|$ 2,200|100.0"
    assert [fact.unit for fact in facts_of("(in millions)", table)] == ["USD", "percent"] * 4


def test_a_filing_that_states_no_scale_is_in_whole_units():
    tables = [f"|December 31, 2024\n---\nInventories|$ {n},135,333\nReceivables|{n}87,303" for n in range(1, 10)]
    document = document_of(["For the fiscal year ended December 31, 2024"], *(["Assets", each] for each in tables * 2))
    assert {(fact.scale, fact.unit) for table in document.tables for fact in table.facts} == {(1, "USD")}
