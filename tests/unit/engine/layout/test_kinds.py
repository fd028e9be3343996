import pytest
from support.sheets import cleaned, column, laid_out, of_kind, prose, run

from pdflake.core.types import Rule


def between_prose(*runs):
    return cleaned([*column(prose("Over"), 50, 120, 90), *runs, *column(prose("Under"), 50, 218, 90)])


@pytest.mark.parametrize(
    ("text", "is_heading"),
    [
        ("Cargo by rail", True),
        ("Dear Shareholders:", False),
        ("Уважаемые акционеры!", False),
        ("14.3%", False),
        ("Source: the harbour office", False),
    ],
)
def test_bold_type_alone_does_not_make_a_heading(text, is_heading):
    assert of_kind(between_prose(run(text, 50, 200, 12, bold=True)), "heading") == [text] * is_heading


def test_the_parts_on_a_lone_contents_page_are_entries():
    runs = [run("Contents", 50, 150, 20)]
    for at, part in enumerate(["I", "II", "III"]):
        y = 200 + 80 * at
        runs.append(run(f"Part {part}. The harbour", 50, y, 12, bold=True))
        for row, title in enumerate(["Grain", "Coal"], 1):
            runs += [run(title, 50, y + 20 * row), run(str(10 * at + row), 400, y + 20 * row)]
    assert of_kind(cleaned(runs), "heading") == ["Contents"]


def test_a_letterhead_is_a_header_but_the_name_on_a_cover_is_not():
    name = run("North Quay Limited", 200, 70, 14, bold=True)
    body = [line for at in range(5) for line in column(prose("Text"), 50, 110 + 70 * at, 90)]
    assert of_kind(cleaned([name, *body]), "header") == ["North Quay Limited"]
    assert "North Quay" in cleaned([run("North Quay Limited", 200, 110, 24), run("Prospectus", 200, 300)]).pages[0].text


def test_small_print_right_under_a_title_stays_with_it():
    top = [run("Cargo summary", 50, 44, 20, bold=True), run("Prepared for the harbour board", 50, 57, 8)]
    body = [line for at in range(5) for line in column(prose("Text"), 50, 130 + 70 * at, 90)]
    assert of_kind(cleaned([*top, *body]), "header") == []


def test_the_close_lines_of_a_title_are_one_heading_whatever_their_weight():
    title = [run("BOARD OF", 50, 150, 20, bold=True), run("DIRECTORS", 50, 171, 20)]
    assert of_kind(cleaned([*title, *column(prose("Text", 3), 50, 210, 90)]), "heading") == ["BOARD OF DIRECTORS"]


def test_small_print_that_goes_on_under_a_footnote_stays_after_it():
    notes = [run("1 Counted at the gate, before the cargo is weighed.", 50, 700, 8)]
    notes += [run("Ships in ballast are left out of every figure that is given here.", 60, 714, 8)]
    body = [*column(prose("First", 2), 50, 150, 90), *column(prose("Second", 2), 50, 230, 90)]
    page = laid_out([*body, *notes, run("7", 298, 770)], rules=[Rule(True, 688, 50, 200)])
    assert [text.split()[0] for text in of_kind(page, "footnote")] == ["1", "Ships"]
