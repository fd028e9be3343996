"""Which tables are primary statements."""

from support.filings import BALANCE, CASH_FLOW, COVER, DATES, INCOME, UNIT, YEARS, filing_of, kinds, latest, ten_k

PROSE = ["The harbour handled more cargo this year than in any year before."]
SET = [(3, "income", "consolidated"), (4, "balance", "consolidated"), (5, "cash_flow", "consolidated")]


def test_a_summary_is_no_statement():
    assert kinds(filing_of(*ten_k())) == SET


def test_a_copy_in_the_discussion_and_a_note_with_the_title_are_no_statements():
    copy = ["Consolidated Statements of Income", UNIT, YEARS + INCOME.replace("9,400", "1")]
    note = ["Leases are shown in the Consolidated Balance Sheets as follows:", DATES + BALANCE]
    document = filing_of(COVER, copy, *[PROSE] * 5, *ten_k()[2:], note)
    assert [page for page, _, _ in kinds(document)] == [8, 9, 10]
    assert latest(document)["revenue"] == 9400


def test_an_analysts_estimates_are_no_statement():
    assert kinds(filing_of(["Income statement", UNIT, "|2025E|2024A\n---\n" + INCOME])) == []


def test_statements_whose_titles_are_lost_are_known_by_their_lines():
    assert kinds(filing_of(COVER, PROSE, *(page[1:] for page in ten_k()[2:]))) == SET


def test_a_statement_under_a_remark_is_known_by_its_set():
    pages = ten_k()
    pages[3][0] = "See the notes to the balance sheets."
    assert kinds(filing_of(*pages)) == SET


def test_a_subsidiary_in_the_same_filing_is_left_out():
    second = [[title, unit, table.replace("9,400", "7")] for title, unit, table in ten_k()[2:]]
    document = filing_of(*ten_k(), *second)
    assert (kinds(document), latest(document)["revenue"]) == (SET, 9400)


def test_a_balance_sheet_on_two_pages_is_one_statement():
    assets, other_side = BALANCE.split("\nAccounts payable")
    halves = [["CONSOLIDATED BALANCE SHEETS", UNIT, DATES + assets], [UNIT, f"{DATES}Accounts payable{other_side}"]]
    halves[0].append(DATES + "Loans of variable interest entities|40|35\nTheir other assets|4|3")
    document = filing_of(*ten_k()[:3], *halves, ten_k()[4])
    assert [kind for _, kind, _ in kinds(document)] == ["income", "balance", "balance", "cash_flow"]
    assert latest(document).items() >= {"total_assets": 9770, "equity": 4920}.items()


def test_a_quarter_and_a_half_year_printed_apart_are_both_read():
    pages = [
        ["Consolidated Statements of Income", UNIT, YEARS.replace("Year", length) + INCOME]
        for length in ("Three months", "Six months")
    ]
    figures = filing_of(*pages).financials
    assert {figure.period_months for figure in figures if figure.concept == "revenue"} == {3, 6}


def test_the_parents_statements_are_told_from_the_groups():
    own = ["Company statement of cash flows", UNIT, YEARS + CASH_FLOW.replace("(960)|(820)", "(9)|(8)")]
    document = filing_of(*ten_k(), own)
    assert kinds(document) == [*SET, (6, "cash_flow", "parent")]
    assert [latest(document, scope)["capital_expenditure"] for scope in ("consolidated", "parent")] == [960, 9]


def test_a_companys_only_set_is_consolidated():
    pages = [[title.removeprefix("CONSOLIDATED "), *rest] for title, *rest in ten_k()[2:]]
    assert kinds(filing_of(COVER, PROSE, *pages)) == SET
