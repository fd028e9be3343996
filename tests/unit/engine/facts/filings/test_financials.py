"""The figures of statements under US GAAP, and the identities between them."""

from datetime import date
from decimal import Decimal

import pytest
from support.filings import BALANCE, CASH_FLOW, DATES, INCOME, SUMMARY, UNIT, YEARS, filing_of, latest, ten_k

from pdflake.core.errors import UsageError
from pdflake.core.settings import load_settings
from pdflake.engine.facts.filings.reading import describe_filing

EXPECTED = {
    "revenue": 9400, "gross_profit": 3300, "operating_income": 1550, "income_tax": 310, "net_income": 1065,
    "net_income_including_minorities": 1110, "eps_basic": 4.26, "eps_diluted": 4.21, "cash": 1240,
    "current_assets": 2620, "total_assets": 9770, "current_liabilities": 1680, "total_liabilities": 4580,
    "equity": 4920, "equity_including_minorities": 5190, "operating_cash_flow": 1695, "investing_cash_flow": -890,
    "financing_cash_flow": -495, "capital_expenditure": 960, "interest_expense": 130, "dividends_paid": 245,
}  # fmt: skip


def test_a_filing_gives_each_concept_with_its_cell():
    document = filing_of(*ten_k())
    assert latest(document).items() >= EXPECTED.items()
    revenue = next(figure for figure in document.financials if figure.concept == "revenue")
    assert revenue[:6] == ("consolidated", "revenue", date(2024, 12, 31), 12, Decimal(9_400_000_000), "USD")
    assert revenue[8:12] == ("t2", 3, 1, 1)
    assert {figure.period_months for figure in document.financials if figure.statement == "balance"} == {None}
    assert not [figure for figure in document.financials if figure.failed_check]


# Each is a statement's lines for one year, and what they must give. None stands for a concept that is left out.
INCOMES = {
    "a tax benefit printed as positive": (
        "Revenues|500\nOperating expenses|620\nLoss before income taxes|(120)\nIncome tax benefit|25\nNet loss|(95)",
        {"income_tax": -25, "net_income": -95},
    ),
    "a loss printed with no sign": (
        "Revenues|50\nResearch and development|170\nOperating loss|120\nInterest income|5\nNet loss|115",
        {"operating_income": -120, "net_income": -115},
    ),
    "a bank": (
        "Total interest income|900\nTotal interest expense|400\nNet interest income|500\nTotal noninterest income|260\n"
        "Total revenue|760\nProvision for credit losses|40\nTotal noninterest expense|420\n"
        "Income before income tax expense|300\nApplicable income taxes|60\nNet income|240\n"
        "Preferred stock dividends|15\nNet income applicable to common stockholders|225",
        {"revenue": 760, "net_interest_income": 500, "income_tax": 60, "net_income": 240, "net_income_to_common": 225,
         "gross_profit": None, "operating_income": None},
    ),
    "a bank that prints no revenue": (
        "Total interest income|900\nNet interest income|500\nTotal noninterest income|260\nIncome before taxes|300\n"
        "Income taxes|60\nNet income|240",
        {"revenue": None, "net_income": 240},
    ),
    "a broker": (
        "Commissions|300\nInterest income|700\nTotal revenues|1,000\nInterest expense|350\nNet revenues|650\n"
        "Total non-interest expenses|450\nIncome before income taxes|200\nIncome taxes|45\nNet income|155",
        {"revenue": 650},
    ),
    "an insurer": (
        "Premiums|800\nNet investment income|140\nTotal revenues|940\nClaims|700\nTaxes, licenses and fees|20\n"
        "Income before income taxes|220\nIncome tax expense:|\n  Current|55\n  Deferred|(10)\n"
        "  Total income tax expense|45\nNet income|175",
        {"revenue": 940, "premiums_earned": 800, "income_tax": 45, "net_income": 175},
    ),
    "a REIT whose preferred shares come first": (
        "Rental revenues|400\nFee income|30\nTotal revenues|430\nReal estate taxes|60\nOperating income|370\n"
        "Income tax expense|(4)\nNet income|366\nNet income attributable to noncontrolling interests|(16)\n"
        "Preferred dividends|(20)\nNet income attributable to common stockholders|330",
        {"revenue": 430, "income_tax": 4, "net_income_including_minorities": 366, "net_income": None,
         "net_income_to_common": 330},
    ),
    "net income after the minorities": (
        "Sales|700\nIncome before taxes|100\nIncome taxes|20\nNet income before noncontrolling interests|80\n"
        "Noncontrolling interests|9\nNet income|71",
        {"net_income_including_minorities": 80, "net_income": 71},
    ),
    "the parent's part under the company's name": (
        "Product sales, net|700\nCost of sales|600\nIncome before taxes|100\nIncome taxes|20\nNet income|80\n"
        "Noncontrolling interests|9\nHarbour's net income|71\nPreferred dividends|6\nNet income to common|65",
        {"revenue": 700, "net_income": 71, "net_income_to_common": 65},
    ),
    "profit shared out after comprehensive income": (
        "Revenue|700\nProfit before tax|100\nTax|(20)\nProfit for the year|80\nOther comprehensive income|12\n"
        "Total comprehensive income|92\nProfit attributable to:|\n  Owners of the parent|71\n"
        "  Non-controlling interests|9\nTotal comprehensive income attributable to:|\n  Owners of the parent|82",
        {"income_tax": 20, "net_income": 71},
    ),
    "totals with no labels": (
        "Net sales|700\nMembership fees|45\n|745\nCost of sales|500\n|245\nAdministrative expenses|100\n"
        "Income before taxes|145\nIncome taxes|30\nNet income|115",
        {"revenue": 745, "gross_profit": 245},
    ),
    "discontinued operations": (
        "Revenue|700\nIncome from continuing operations before income taxes|100\nIncome taxes|20\n"
        "Income from continuing operations|80\nDiscontinued operations, net of tax|(30)\nNet income|50\n"
        "Basic earnings per share:|\n  Continuing operations|0.80\n  Discontinued operations|(0.30)\n"
        "  Net income|0.50\nDividends declared per share|0.10",
        {"net_income": 50, "eps_basic": 0.5, "eps_diluted": None},
    ),
    "comprehensive income on the same page": (
        "Revenue|700\nIncome before taxes|100\nIncome taxes|20\nNet income|80\n"
        "Net income per share, basic and diluted|0.80\nOther comprehensive income|12\nIncome tax effect|(3)\n"
        "Comprehensive income|89\nComprehensive income attributable to noncontrolling interests|1",
        {"net_income": 80, "income_tax": 20, "eps_diluted": 0.8, "comprehensive_income_including_minorities": 89},
    ),
}  # fmt: skip
BALANCES = {
    "minorities inside the only total": (
        "Cash|100\nTotal assets|900\nTotal liabilities|500\nStock|300\nReserves|70\nNoncontrolling interest|30\n"
        "Total shareholders' equity|400\nTotal liabilities and shareholders' equity|900",
        {"equity": None, "equity_including_minorities": 400},
    ),
    "minorities outside equity": (
        "Cash|100\nTotal assets|900\nTotal liabilities|500\nNoncontrolling interests|30\nCommon stock|370\n"
        "Total stockholders' equity|370\nTotal liabilities and equity|900",
        {"equity": 370},
    ),
    "the parent's share under another name": (
        "Cash|100\nTotal assets|900\nTotal liabilities|500\nCommon stock|300\nReserves|70\nHarbour's share|370\n"
        "Noncontrolling interests|30\nTotal equity|400\nTotal liabilities and equity|900",
        {"equity": 370, "minority_interests": 30},
    ),
    "redeemable shares, a deficit and bare totals": (
        "Cash and cash equivalents|100\nTotal current assets|100\nLand|800\n|900\nTotal liabilities|850\n"
        "Redeemable noncontrolling interests|120\nTotal stockholders' (deficit) equity|(70)\n|900",
        {"total_assets": 900, "equity": -70, "liabilities_and_equity": 900},
    ),
    "a bank with a table of its variable interest entities": (
        "Cash and due from banks|40\nLoans|860\nTotal assets|900\nTotal deposits|700\nTotal liabilities|810\n"
        "Total stockholders' equity|90\nTotal liabilities and stockholders' equity|900\nTotal assets|33\n"
        "Total liabilities|21",
        {"total_assets": 900, "total_liabilities": 810, "deposits": 700, "cash": None, "current_assets": None},
    ),
}


@pytest.mark.parametrize("name", INCOMES | BALANCES)
def test_labels_position_and_arithmetic_decide(name):
    lines, expected = (INCOMES | BALANCES)[name]
    title, header = ("Statements of Operations", YEARS) if name in INCOMES else ("Balance Sheets", DATES)
    document = filing_of([f"Consolidated {title}", UNIT, f"{header.rpartition('|')[0]}\n---\n{lines}"])
    assert {concept: latest(document).get(concept) for concept in expected} == expected
    assert not [figure for figure in document.financials if figure.failed_check]


def test_an_identity_that_holds_is_a_witness_of_its_facts():
    document = filing_of(*ten_k())
    witnessed = {figure.concept for figure in document.financials if "identity" in (figure.verified_by or "")}
    assert witnessed >= {"total_assets", "total_liabilities", "investing_cash_flow", "net_income", "revenue"}
    assert "gross_profit" not in witnessed
    sheet = document.tables[3]
    assert [fact.verified_by.count("identity") for fact in sheet.facts if fact.row_label == "Total assets"] == [1, 1]

    sheet.facts = [
        fact._replace(value=fact.value + 77) if fact.row_label == "Total assets" else fact for fact in sheet.facts
    ]
    describe_filing(document, {})
    assert not [fact for fact in sheet.facts if "identity" in (fact.verified_by or "")]


@pytest.mark.parametrize(
    ("damage", "check", "concept", "gap"),
    [
        ({"balance": BALANCE.replace("4,580", "4,080")}, "balance_sheet_balances", "total_assets", 500),
        ({"cash_flow": CASH_FLOW.replace("(890)", "(390)")}, "cash_rolls_forward", "operating_cash_flow", -480),
        ({"cash_flow": CASH_FLOW.replace("1,110", "1,170")}, "net_income_agrees", "net_income", -105),
        ({"summary": SUMMARY.replace("9,400", "9,100")}, "summary_agrees", "revenue", 300),
    ],
)
def test_an_identity_that_fails_flags_its_figures(damage, check, concept, gap):
    [figure] = [figure for figure in filing_of(*ten_k(**damage)).financials if figure.failed_check]
    assert (figure.failed_check, figure.concept, figure.period_end.year) == (check, concept, 2024)
    assert (figure.flagged, figure.discrepancy) == (True, gap * 10**6)
    assert "identity" not in (figure.verified_by or "")


def test_a_total_that_fails_its_sum_is_confirmed_by_no_other_sum_or_identity():
    document = filing_of(*ten_k(balance=BALANCE.replace("2,900", "2,100")))
    [total] = [fact for fact in document.tables[3].facts if fact.discrepancy]
    figures = [figure for figure in document.financials if figure.concept == "total_liabilities"]
    assert (total.row_label, total.verified_by) == ("Total liabilities", None)
    assert [figure.verified_by for figure in figures] == [None, "sum,identity"]


def test_a_figure_inherits_its_facts_doubt_and_one_with_no_scale_is_left_out():
    document = filing_of(*ten_k())
    changes = {"Net sales": {"confidence": 0.4, "flagged": True, "doubt": "scale"}, "Gross profit": {"scale": None}}
    document.tables[2].facts = [fact._replace(**changes.get(fact.row_label, {})) for fact in document.tables[2].facts]
    describe_filing(document, {})
    figures = {figure.concept: figure for figure in document.financials}
    assert (figures["revenue"].confidence, figures["revenue"].flagged, figures["revenue"].doubt) == (0.4, True, "scale")
    assert "gross_profit" not in figures


def test_users_add_labels_and_concepts_in_a_file(tmp_path):
    (tmp_path / "pdflake.toml").write_text('concepts = "mine.toml"')
    (tmp_path / "mine.toml").write_text(
        '[revenue]\nlabels = ["FREIGHT carried"]\n["Debt repaid"]\nstatement = "Cash flow"\n'
        'labels = "Repayments of debt"\nsign = "positive"\n[per_share]\nlabels = ["Earnings per share > Diluted"]'
    )
    document = filing_of(*ten_k(income=INCOME.replace("Net sales", "Freight carried (Note 2)")))
    assert "revenue" not in latest(document)
    describe_filing(document, load_settings(tmp_path / "pdflake.toml").concepts)
    assert latest(document).items() >= {"revenue": 9400, "debt_repaid": 250, "per_share": 4.21}.items()

    (tmp_path / "mine.toml").write_text('[revenue]\nlable = ["Freight"]')
    with pytest.raises(UsageError, match=r"unknown key concepts\.revenue\.lable"):
        load_settings(tmp_path / "pdflake.toml")
