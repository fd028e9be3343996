import re
import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.lakes import cli
from support.pdfs import EXAMPLES
from support.reports import RECIPE, Report, harvested, recipe, values

from pdflake.core.settings import parse_settings
from pdflake.runs.harvest.recipe import bundled, load_recipe, parse_recipe
from pdflake.runs.harvest.wording import Wordings, squash
from pdflake.runs.harvest.writing.drafting import draft_recipe

EXPECTATION = '[[expectations]]\ntype = "expect_column_values_to_be_between"\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (RECIPE.replace("section", "secton"), "unknown key secton (did you mean section?)"),
        (RECIPE.replace('"integer"', '"whole"'), "columns.tonnes.type: Input should be"),
        (RECIPE.replace("(es|age)", "(es"), "columns.tonnes.headers: 'tonn(es' is not a valid regular expression"),
        (RECIPE.replace("tonn(es|age)", "a*"), "matches everything"),
        (RECIPE.replace('headers = "Revenue"', ""), "columns.revenue.headers: is missing"),
        (RECIPE.replace('"Total"', "7"), "skip_rows: should be text"),
        (RECIPE.replace("columns.region", "columns.Page"), "columns: the name 'Page' is taken"),
        (RECIPE + 'end = "Outlook"', "end belongs above the first [columns] section"),
        (RECIPE + 'formats = "DD/MM/YYYY"', "columns.revenue.formats"),
        ('name = "Pages"' + RECIPE, "name: the lake has a table of its own called pages"),
        ('name = "../out"' + RECIPE, "name: '../out' names a table"),
        ('[[columns]]\nname = "a"', "[columns.revenue]"),
        ("section = ", "not valid TOML"),
        (RECIPE + EXPECTATION + 'column = "tons"', "expectations.0.column: the recipe has no column 'tons'"),
        (RECIPE + EXPECTATION + 'column = "tonnes"\nleast = 0', "expectations.0"),
        (RECIPE + '[[expectations]]\ntype = "expect_magic"', "expectations.0: expect_magic"),
    ],
    ids=range(16),
)
def test_a_wrong_recipe_is_refused_before_anything_else(text, message, lake):
    Path("mine.toml").write_text(text)
    status, _, err = cli("harvest", "mine.toml", "absent.pdf", "--lake", lake, "--direct")
    assert (status, lake.exists()) == (2, False)
    assert message in err


def test_the_fingerprint_follows_meaning_alone():
    same = recipe("# a note\n" + RECIPE.replace("Cargo by", "CARGO  by"), description="new", within_pages=6)
    assert same.fingerprint == recipe().fingerprint
    assert recipe(RECIPE.replace("integer", "decimal")).fingerprint != recipe().fingerprint


@given(st.text("abc 123(),董事会", min_size=1).filter(str.strip), st.randoms())
def test_a_wording_matches_however_it_is_spaced_cased_or_widened(text, random):
    def varied(char):
        wide = chr(ord(char) + 0xFEE0) if "!" <= char <= "~" else char
        return random.choice([char, char.upper(), wide]) + random.choice(["", " ", "\n", "\u3000"])

    printed = squash("".join(map(varied, text)))
    assert Wordings.parse(text).names(printed)
    assert Wordings.parse({"regex": f"^{re.escape(text)}$"}).names(printed)


def test_spaces_and_wide_brackets_in_a_regex():
    assert Wordings.parse({"regex": r"Net\s+sales （\d+）"}).names(squash("NET SALES (12)"))


def test_a_draft_harvests_the_table_that_it_came_from():
    rows = [["Code", 'Port "name"', "Tonnes", "Page", "Opened"], ["007", "North", "1,200", "3.50", "2020-01-31"],
            ["012", "South", "15", "4.00", "2021-06-01"], ["Total", "", "1,215", "", ""]]  # fmt: skip
    path = Report().title("4.1 Ports").table(rows).title("4.2 Ships").text("None were lost.").save("ports.pdf")
    drafted = tomllib.loads(draft_recipe(path, 1, 1, parse_settings({"effort": "fast"})))
    assert drafted["section"] == ["Ports"]
    assert [column["type"] for column in drafted["columns"].values()] == ["text", "text", "integer", "decimal", "date"]
    assert values(harvested(path, parse_recipe(drafted | {"name": "ports"}))) == [
        ["007", "North", "1200", "3.50", "2020-01-31"],
        ["012", "South", "15", "4.00", "2021-06-01"],
    ]


def test_the_recipe_command_lists_prints_and_drafts():
    assert [line.split()[0] for line in cli("recipe")[1].splitlines()] == list(bundled())
    Path("cargo-by-region.toml").write_text(cli("recipe", "cargo-by-region")[1])
    assert load_recipe("cargo-by-region.toml") == load_recipe("cargo-by-region")
    assert "[columns.tonnes]" in cli("recipe", EXAMPLES / "report.pdf", "--page", 3, "--effort", "fast")[1]
    status, _, err = cli("recipe", EXAMPLES / "report.pdf", "--page", 1, "--effort", "fast")
    assert status == 3
    assert "report.pdf: page 1 has no tables" in err


def test_the_tutorial_can_be_tried_with_no_lake():
    status, out, _ = cli("harvest", "cargo-by-region", EXAMPLES.parent / "manifest.csv", "--try", "--effort", "fast")
    assert status == 0
    assert all(part in out for part in ("Table on pages 2 to 3", "tonnes   integer  <- Tonnes", "45 rows"))
    assert not list(Path().iterdir())


def test_the_recipes_in_the_manual_load():
    manual = (EXAMPLES.parents[1] / "docs" / "guides" / "harvest.md").read_text(encoding="utf-8")
    whole = [block for block in re.findall(r"```toml\n(.*?)```", manual, re.DOTALL) if "section =" in block]
    assert whole
    for block in whole:
        assert len(harvested(EXAMPLES / "report.pdf", recipe(block)).rows) == 45
