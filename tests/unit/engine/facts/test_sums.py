import random

import pytest
from support.statements import document_of, facts_of

from pdflake.engine.facts.reading import refresh_table
from pdflake.engine.facts.sums import check_sums

BALANCE = """
|2024|2023
---
*Assets||
Current assets:||
  Cash|2,216.4|2,913.4
  Receivables|3,503.5|3,428.2
    Total current assets|5,719.9|6,341.6
Goodwill|3,183.9|2,353.6
Total assets|8,903.8|8,695.2
*Liabilities||
Loans|700.0|650.0
Leases|300.3|328.6
Total liabilities|1,000.3|978.6
"""


def checked(text):
    sums = check_sums(document_of(["The sum of the costs and the tax.", text]).tables[0])
    return len(sums.held), [(each.cell.text, each.parts, each.direction) for each in sums.failed]


def test_rows_stand_under_their_sections():
    rows = [(fact.row_path, fact.row_label, fact.is_total) for fact in facts_of(BALANCE) if fact.col == 1]
    assert rows == [
        ("Assets > Current assets", "Cash", False),
        ("Assets > Current assets", "Receivables", False),
        ("Assets > Current assets", "Total current assets", True),
        ("Assets", "Goodwill", False),
        ("Assets", "Total assets", True),
        ("Liabilities", "Loans", False),
        ("Liabilities", "Leases", False),
        ("Liabilities", "Total liabilities", True),
    ]


def test_a_total_is_a_sum_of_subtotals_and_a_wrong_figure_shows():
    assert checked(BALANCE) == (6, [])
    held, [(text, parts, direction)] = checked(BALANCE.replace("3,428.2", "428.2"))
    assert (held, text, str(parts), direction) == (5, "6,341.6", "3341.6", "down")


def test_a_result_is_known_by_its_arithmetic():
    table = "|A|B\n---\nSales|93,651|77,215\nCost|90,403|74,146\nMargin|3,248|3,069\nFees|120|95\nEBITDA|3,368|3,164"
    assert [fact.is_total for fact in facts_of("The sum of the costs and the tax.", table)][::2] == [0, 0, 1, 0, 1]


def test_parts_are_not_counted_twice_and_blank_rows_are_no_sections():
    table = (
        "项目|期末\n---\n流动资产：|\n  货币资金|1,000.50\n  结算备付金|\n  其他应收款|300.25\n"
        "  其中：应收利息|100.00\n"
        "        应收股利|50.00\n  合同资产|\n  应收票据|\n    流动资产合计|1,300.75"
    )
    facts = facts_of(table)
    assert [fact.row_path for fact in facts] == ["流动资产"] * 2 + ["流动资产 > 其他应收款"] * 2 + ["流动资产"]
    assert facts[-1].discrepancy == 0


def test_totals_are_tested_across_too():
    table = "|North|South|Total\n---\nGrain|120|230|350\nCoal|410|150|560\nOil|300|220|620"
    assert checked(table) == (2, [("620", 520, "across")])


@pytest.mark.parametrize(
    "table",
    [
        "|Tons|Price\n---\nGrain|120|30\nCoal|410|20\nTotal|530|22",
        "|Tons|Value\n---\nGrain|120|300\nCoal|410|200\nTotal assets|900|950",
        "|North|South|Eliminations|Total\n---\nSales|120|230|10|340\nAssets|410|150||560\nDebts|300|220||520",
        "|Tons|Value\n---\nGrain|120|300\nof which oats||100\nCoal|410|200\nTotal|530|500",
        "|Tons|Value\n---\nGrain|120|300\nCoal|410|200\nOil|100|100\nTotal|631|599",
    ],
)
def test_what_is_no_plain_sum_does_not_fail(table):
    assert checked(table)[1] == []


@pytest.mark.parametrize("seed", range(20))
def test_any_nested_statement_adds_up_and_a_changed_figure_is_caught(seed):
    rng, rows, grand = random.Random(seed), [], [0, 0, 0]
    for section in "ABC":
        items = [[rng.randint(1000, 9999) for _ in grand] for _ in range(rng.randint(3, 6))]
        sums = [sum(column) for column in zip(*items, strict=True)]
        grand = [a + b for a, b in zip(grand, sums, strict=True)]
        rows += [
            [f"Section {section}:", "", "", ""],
            *(["  Item", *item] for item in items),
            [f"Total {section}", *sums],
        ]
    rows.append(["Total", *grand])

    def text():
        return "|X|Y|Z\n---\n" + "\n".join("|".join(map(str, row)) for row in rows)

    assert checked(text()) == (12, [])
    rng.choice([row for row in rows if row[0] == "  Item"])[rng.randint(1, 3)] -= 500
    assert len(checked(text())[1]) == 1


def test_a_corrected_cell_gives_new_facts_and_leaves_the_other_values():
    document = document_of(["(in thousands)", "|A|B\n---\nRent|1,200|1.5\nFuel|1,30O|2.5\nTotal|2,500|4.0"])
    (table,) = document.tables
    wrong = next(cell for cell in table.cells if cell.text == "1,30O")
    stacked = next(cell for cell in table.cells if cell.text == "1.5")
    wrong.text, stacked.text, stacked.value = "1,300", "12 345", None
    refresh_table(document, table, [wrong])
    assert stacked.value is None
    first_column = [(fact.amount, fact.discrepancy) for fact in table.facts if fact.col == 1]
    assert first_column == [(1_200_000, None), (1_300_000, None), (2_500_000, 0)]
