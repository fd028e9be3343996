import re
import tomllib

import duckdb
import pytest
from support.lakes import cli
from support.pdfs import EXAMPLES
from support.reports import PROSE, Report, harvested, recipe, values

import pdflake
from pdflake.core.settings import parse_settings
from pdflake.lake.rows import content_tables
from pdflake.runs.harvest.recipe import load_recipe
from pdflake.runs.harvest.writing.drafting import draft_recipe

ROWS = [
    ["", "Note", "Three Months Ended June 30,", "<", "Change"],
    ["^", "^", "2024", "2023", "^"],
    ["Revenue:", "", "", "", ""],
    ["Products", "3", "$ 1,200", "$ 1,100", "9%"],
    ["Services", "", "300", "-", ""],
    ["Total revenue", "", "1,500", "1,100", "36%"],
    ["Earnings per share", "", "$ 0.25", "$ 0.20", ""],
]


def filing(rows=ROWS, path="filing.pdf"):
    report = Report().text("(Unless otherwise indicated, amounts in thousands.)", PROSE).page().filler(1)
    return report.title("Consolidated Statements of Operations").table(rows).title("Notes").text(PROSE).save(path)


def test_the_income_statement_gives_a_row_for_each_line_and_period():
    rows = [row for _, row in harvested(filing(), load_recipe("income-statement")).rows]
    assert [(row["line"], str(row["period_end"]), row["amount"]) for row in rows] == [
        ("Products", "2024-06-30", 1_200_000), ("Products", "2023-06-30", 1_100_000),
        ("Services", "2024-06-30", 300_000), ("Services", "2023-06-30", 0),
        ("Total revenue", "2024-06-30", 1_500_000), ("Total revenue", "2023-06-30", 1_100_000),
        ("Earnings per share", "2024-06-30", 0.25), ("Earnings per share", "2023-06-30", rows[-1]["value"]),
    ]  # fmt: skip
    assert {(row["period_months"], row["unit"]) for row in rows} == {(3, "USD")}
    assert (rows[0]["row_path"], rows[0]["period"]) == ("Revenue", "Three Months Ended June 30, > 2024")


def test_the_table_after_an_index_is_not_taken_for_the_income_statement():
    balance = [["", "June 30, 2024"], ["Cash", "5.5"], ["Loans", "2.5"]]
    report = Report().text("Consolidated Statements of Operations", PROSE).page().table(balance).page().filler(1)
    outcome = harvested(
        report.title("Consolidated Statements of Operations").table(ROWS), load_recipe("income-statement")
    )
    assert (outcome.page_start, outcome.rows[0][1]["line"]) == (4, "Products")


def sheets():
    """A note that quotes the balance sheet's title, then the group's balance sheet and the parent's."""
    header = ["", "June 30, 2024", "June 30, 2023"]
    report = Report().text("Leases are shown as follows in the", "Consolidated Balance Sheets")
    report.table([header, ["Lease assets", "1,001", "1,002"], ["Lease liabilities", "1,003", "1,004"]]).page().filler(4)
    for title, assets in ("Consolidated Balance Sheets", 9000), ("Parent Company Balance Sheets", 5000):
        lines = {"Cash": 1000, "Total assets": assets, "Total liabilities": 2000, "Total equity": assets - 2000}
        report.title(title, False).table([header, *([name, f"{n:,}", f"{n:,}"] for name, n in lines.items())]).page()
    return report


@pytest.mark.parametrize(
    ("keys", "assets"),
    [
        ('statement = "Balance"', 9000),
        ('statement = "balance"\nscope = "parent"', 5000),
        ('start = "Consolidated Balance Sheets"', 9000),
        ('section = "Balance Sheets"', 9000),
    ],
)
def test_a_statement_is_asked_for_by_its_kind_and_scope_or_by_its_title(keys, assets):
    outcome = harvested(sheets(), recipe(f'{keys}\nunpivot = true\ncolumns.line = {{ kind = "label" }}'))
    total = next(row for _, row in outcome.rows if row["line"] == "Total assets")
    assert total["value"] == assets
    assert total.keys() >= {"confidence", "flagged", "doubt", "verified_by"}


def test_no_other_table_stands_in_for_a_statement_that_is_not_there():
    assert harvested(sheets(), load_recipe("income-statement")).kind == "section_not_found"


def test_a_figure_that_cannot_be_read_is_a_miss():
    outcome = harvested(filing([*ROWS, ["Tax", "", "1,2O0", "5", ""]]), load_recipe("income-statement"))
    assert (outcome.kind, outcome.rows) == ("bad_value", [])
    assert '"1,2O0"' in outcome.detail


def test_columns_go_by_kind_and_position():
    chosen = recipe("""
        section = "Consolidated Statements of Operations"
        skip_rows = ["Revenue:", "Earnings per share"]
        columns.line = { kind = "label" }
        columns.latest = { kind = "date", type = "integer" }
        columns.earlier = { kind = "date", position = 2, type = "integer" }
        columns.change = { position = -1 }
        columns.note = { headers = "Note" }
    """)
    assert values(harvested(filing(), chosen))[::2] == [
        ["Products", "1200", "1100", "9%", "3"],
        ["Total revenue", "1500", "1100", "36%", None],
    ]


def test_a_draft_keeps_the_label_column():
    path = filing()
    drafted = draft_recipe(path, 3, 1, parse_settings({"effort": "fast"}))
    assert tomllib.loads(drafted)["columns"]["label"] == {"kind": "label", "type": "text"}
    assert ["Products", "3", "1200", "1100", "9"] in [
        [value and value.split(".")[0] for value in row] for row in values(harvested(path, recipe(drafted)))
    ]


def test_unpivoted_rows_and_fields_reach_the_lake_and_the_csv(lake, tmp_path):
    text = cli("recipe", "income-statement")[1] + '\n[fields.amounts]\nlabels = "amounts in"\npattern = "[a-z]+"\n'
    (tmp_path / "mine.toml").write_text(text)
    options = ("--lake", lake, "--csv", "out.csv", "--direct", "--workers", 1, "--effort", "fast")
    assert cli("harvest", tmp_path / "mine.toml", filing(), *options)[0] == 0
    query = f"SELECT amounts, sum(amount) FROM '{lake}/mine/*.parquet' WHERE is_total GROUP BY ALL"
    assert duckdb.sql(query).fetchall() == [("thousands", 2_600_000)]
    with open("out.csv", encoding="utf-8-sig") as file:  # noqa: PTH123
        assert file.readline().startswith("file_name,page,amounts,line,row_path,is_total,period,period_end")


def test_the_manuals_query_gives_revenue_by_company_and_quarter(tmp_path):
    manual = (EXAMPLES.parents[1] / "docs" / "reference" / "facts.md").read_text(encoding="utf-8")
    (query,) = re.findall(r"```sql\n(.*?)```", manual, re.DOTALL)
    with duckdb.connect() as db:
        for table in ("facts", "documents"):
            (tmp_path / "lake" / table).mkdir(parents=True)
        for company, total in (("acme", "1,500"), ("zenith", "2,750")):
            rows = [*ROWS[:5], ["Total revenue", "", total, "1,100", ""]]
            document = pdflake.extract(filing(rows, f"{company}_10q.pdf"), effort="fast")
            db.from_arrow(content_tables(document, "run")["facts"]).to_parquet(
                f"{tmp_path}/lake/facts/{company}.parquet"
            )
            names = db.sql("SELECT ? AS doc_id, ? AS file_name", params=[document.doc_id, f"{company}_10q.pdf"])
            names.to_parquet(f"{tmp_path}/lake/documents/{company}.parquet")
        found = db.sql(query.replace("'lake/", f"'{tmp_path}/lake/")).fetchall()
    assert [(company, str(quarter), revenue, unit) for company, quarter, revenue, unit in found] == [
        ("acme", "2023-06-30", 1_100_000, "USD"), ("acme", "2024-06-30", 1_500_000, "USD"),
        ("zenith", "2023-06-30", 1_100_000, "USD"), ("zenith", "2024-06-30", 2_750_000, "USD"),
    ]  # fmt: skip
