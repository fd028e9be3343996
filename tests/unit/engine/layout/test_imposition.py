import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.sheets import column, prose, run

from pdflake.core.frame import Frame
from pdflake.core.settings import parse_settings
from pdflake.core.types import Box, Document, Drawing, Page, Rule
from pdflake.engine.pipeline import clean, lay_out

NAMES = ["Grain", "Timber", "Coal", "Salt"]


def sheet(width, height, runs, rules=()):
    page = Page(1, width, height, drawing=Drawing(runs=runs, rules=list(rules)))
    lay_out(None, [page], parse_settings({}))
    return page


def small_page(name, x, y, number=None):
    return column(prose(name, 2), x + 40, y + 80, 50, 8) + ([run(str(number), x + 145, y + 390, 7)] if number else [])


def order(page):
    return [word for word in page.text.split() if word in NAMES]


def frame(x0, y0, x1, y1):
    return [Rule(True, y0, x0, x1), Rule(True, y1, x0, x1), Rule(False, x0, y0, y1), Rule(False, x1, y0, y1)]


@pytest.mark.parametrize("places", [[(0, 0), (300, 0), (0, 420), (300, 420)], [(0, 0), (0, 420), (300, 0), (300, 420)]])
def test_four_pages_are_read_in_the_order_of_their_numbers(places):
    page = sheet(600, 840, [r for at, place in enumerate(places) for r in small_page(NAMES[at], *place, at + 7)])
    assert order(page) == NAMES
    assert next(block for block in page.blocks if "Salt" in block.text).box.x0 == 340


def test_framed_pages_without_numbers_are_read_across():
    places = [(0, 0), (300, 0), (0, 420), (300, 420)]
    runs = [r for name, place in zip(NAMES, places, strict=True) for r in small_page(name, *place)]
    assert (
        order(sheet(600, 840, runs, [r for x, y in places for r in frame(x + 15, y + 15, x + 285, y + 405)])) == NAMES
    )


def statement(x, names):
    rows = [("Cargo", "2023", "2024"), *((name, f"{at + 1},200", f"{at + 2},750") for at, name in enumerate(names))]
    return [
        run(text, x + left, 120 + 14 * i)
        for i, row in enumerate(rows)
        for left, text in zip((50, 230, 330), row, strict=True)
    ]


@pytest.mark.parametrize("numbers", [[], [run("12", 30, 570), run("13", 780, 570)]])
def test_tables_on_facing_pages_stay_apart(numbers):
    page = sheet(840, 595, statement(0, NAMES) + statement(420, ["Fish", "Oil", "Sand", "Wool"]) + numbers)
    clean(document := Document("0" * 64, 1, pages=[page]), parse_settings({}))
    tables = document.tables
    assert [(table.n_cols, table.cells[3].text) for table in tables] == [(3, "Grain"), (3, "Fish")]
    assert tables[1].cells[3].box.x0 > 420


def test_one_wide_table_is_not_cut_at_the_middle():
    figures = [run(f"{i}{x}", x, 120 + 14 * i) for i in range(5) for x in (660, 800, 940, 1080)]
    tables = [block.table for block in sheet(1190, 842, statement(10, NAMES) + figures).blocks if block.table]
    assert [table.n_cols for table in tables] == [7]


@settings(max_examples=25, derandomize=True)
@given(st.sampled_from([0, 90, 180, 270]), st.integers(0, 200), st.integers(0, 200))
def test_a_view_of_one_page_leads_back_to_the_sheet(angle, x, y):
    view, box = Frame(600, 840, angle).cut(Box(x, y, x + 300, y + 200)), Box(10, 20, 50, 90)
    assert view.inverse.box(view.box(box)) == box
    assert (view.inverse.width, view.inverse.height) == (300, 200)
