import textwrap

import pytest
from support.sheets import column, laid_out, prose, run

from pdflake.core.types import Rule


def lines_of(name, x, chars=70, times=6):
    return column(prose(name, times), x, 150, chars)


def numbers(count, x, step=1, first=1, size=10.0, pitch=12):
    return [run(str(first + i), x, 150 + pitch * i, size) for i in range(count) if (first + i) % step == 0]


def body(page):
    cells = [cell.text for block in page.blocks if block.table for cell in block.table.cells]
    return " ".join(" | ".join([page.text, *cells]).split())


@pytest.mark.parametrize("step", [1, 2, 5])
@pytest.mark.parametrize("x", [50, 480])
def test_numbers_on_either_side_and_at_any_step_leave_the_body(step, x):
    lines = lines_of("Grain", 90)
    margin = numbers(len(lines), x, step, first=96)
    page = laid_out(lines + margin)
    assert body(page) == prose("Grain", 6)
    assert page.blocks[-1].text.split() == [number.text for number in margin]


def test_a_patent_counts_both_columns_in_its_gutter():
    left, right = lines_of("Grain", 60, 44), lines_of("Timber", 320, 44)
    page = laid_out(left + right + numbers(len(left), 295, 5, size=7))
    assert body(page) == f"{prose('Grain', 6)} {prose('Timber', 6)}"


def test_two_columns_have_numbers_in_both_margins():
    left, right = lines_of("Grain", 60, 44), lines_of("Timber", 310, 44)
    page = laid_out(left + right + numbers(len(left), 30) + numbers(len(right), 560, first=len(left) + 1))
    assert body(page) == f"{prose('Grain', 6)} {prose('Timber', 6)}"


def test_a_framed_transcript_in_capitals_is_no_table():
    said = textwrap.wrap(prose("Grain", 4).upper().replace(" AND", ", AND"), 50)
    frame = [Rule(False, x, 130, 620) for x in (40, 75, 500)] + [Rule(True, y, 40, 500) for y in (130, 620)]
    runs = [run(line, 90, 150 + 24 * i) for i, line in enumerate(said)] + numbers(len(said), 50, pitch=24)
    assert body(laid_out(runs, rules=frame)) == " ".join(said)


def test_pleading_paper_keeps_its_numbers_where_little_is_typed():
    assert body(laid_out([run("So ordered.", 90, 162), *numbers(26, 50, pitch=24)])) == "So ordered."


def test_the_row_numbers_of_a_table_stay():
    rows = [run(f"repairs to the wall of berth {letter}", 90, 150 + 12 * i) for i, letter in enumerate("abcdefghijkl")]
    amounts = [run(f"{i * 37 + 100}.00", 400, 150 + 12 * i) for i in range(12)]
    page = laid_out(
        [run("No.", 50, 138), run("Work", 90, 138), run("Cost", 400, 138), *rows, *amounts, *numbers(12, 50)]
    )
    assert "11 | repairs" in body(page)


def test_a_column_of_round_figures_stays():
    rows = [run("years of service with the harbour board", 90, 150 + 12 * i) for i in range(4)]
    assert "15 years" in body(laid_out(rows + [run(str(5 * i + 5), 50, 150 + 12 * i) for i in range(4)]))


def test_testimony_of_short_answers_loses_its_numbers():
    said = ["Q. Did you see the ship?", "A. Yes."] * 12
    runs = [run(line, 100, 150 + 24 * i) for i, line in enumerate(said)]
    assert body(laid_out(runs + numbers(24, 50, pitch=24))) == " ".join(said)


def test_a_review_copy_has_a_scale_that_runs_on_from_the_page_before_and_may_be_underlined():
    scale = numbers(40, 50, first=108, size=8, pitch=15)
    underlines = [Rule(True, 152 + 15 * at, 50, 50 + scale[0].box.width) for at in range(40)]
    assert body(laid_out(lines_of("Grain", 90) + scale, rules=underlines)) == prose("Grain", 6)


def test_a_column_of_years_stays_where_a_few_have_no_figures():
    rows = [(run(f"{37 * at + 100}.5", 120, 150 + 15 * at), run("dry", 200, 150 + 15 * at)) for at in range(3, 36)]
    assert "1990" in body(laid_out([*(cell for row in rows for cell in row), *numbers(36, 50, first=1980, pitch=15)]))
