import pytest
from support.sheets import cleaned, column, of_kind, prose, run

NAMES = ["Grain", "Timber", "Coal", "Steel", "Fish", "Salt"]


def body(name, y=150):
    return column(prose(name, 3), 50, y, 90)


def furniture(document):
    return of_kind(document, "header", "footer")


@pytest.mark.parametrize(
    "line",
    [
        run("Port of Example, annual report 2024", 50, 45, 8),
        run("Example Harbour Limited", 50, 105, 16, bold=True),
        run("- 12 -", 285, 760),
        run("Page 3 of 15", 480, 770),
        run("第 3 页 共 15 页", 260, 770),
        run("xiv", 292, 400),
    ],
    ids=lambda line: line.text,
)
def test_one_page_shows_furniture_by_place_and_style(line):
    document = cleaned([line, *body("Grain")])
    assert len(furniture(document)) == 1
    assert document.pages[0].text == prose("Grain", 3)


@pytest.mark.parametrize(
    "line",
    [
        run("2.1 Cargo", 50, 50, 12, bold=True),
        run("The year in brief", 50, 70, 22),
        run("which was the end of that paragraph.", 50, 60),
        run("Table 4. Cargo by year", 50, 50, 9),
        run("3 The figure leaves out the grain that went by road.", 50, 755, 8),
    ],
    ids=lambda line: line.text,
)
def test_body_text_near_the_margin_stays(line):
    assert furniture(cleaned([line, *body("Grain")])) == []


def test_a_last_paragraph_that_reaches_into_the_margin_stays():
    last = column("For directions from the airport to the new berth see the map at example.org/berth", 50, 738)
    assert furniture(cleaned([*body("Grain"), *last])) == []


def test_odd_and_even_heads_with_changing_numbers_are_found_by_repetition():
    heads = [f"Harbour works, sheet {n}" if n % 2 else f"Sheet {n} of the survey" for n in range(9, 15)]
    pages = [[run(head, 50, 110, 13, bold=True), *body(name)] for head, name in zip(heads, NAMES, strict=True)]
    assert furniture(cleaned(pages[0])) == []
    assert furniture(cleaned(*pages)) == heads


def test_numbered_chapters_at_the_top_of_each_page_are_headings():
    pages = [[run(f"Chapter {n}", 50, 110, 14, bold=True), *body(name)] for n, name in enumerate(NAMES, 1)]
    assert len(of_kind(cleaned(*pages), "heading")) == len(NAMES)


def test_a_head_that_repeats_right_over_its_rows_stays():
    pages = [[run("Berth and cargo", 50, 100, bold=True), *body(name, 113)] for name in NAMES]
    assert furniture(cleaned(*pages)) == []


def test_a_stock_phrase_that_falls_at_the_top_of_some_pages_stays():
    pages = [[run("Not applicable", 50, y) for y in (110, 400, 450, 500)] + body(name) for name in NAMES]
    assert furniture(cleaned(*pages)) == []


def test_a_line_that_only_looked_like_a_header_is_given_back():
    pages = [body(name) for name in NAMES]
    pages[2].append(run("Signed for the harbour board, 2024", 50, 35, 9.6, italic=True))
    assert furniture(cleaned(pages[2])) == ["Signed for the harbour board, 2024"]
    assert furniture(cleaned(*pages)) == []


def test_a_head_whose_words_change_is_found_by_its_page_number():
    heads = [f"{name} {n}" if n % 2 else f"{n} {name}" for n, name in enumerate(NAMES, 11)]
    pages = [[run(head, 50, 110), *body(name)] for head, name in zip(heads, NAMES, strict=True)]
    assert furniture(cleaned(pages[0])) == []
    assert furniture(cleaned(*pages)) == heads


def test_a_page_number_under_small_print():
    assert furniture(cleaned([*column(prose("Notes", 9), 50, 600, 150, size=6), run("23", 295, 735)])) == ["23"]


def test_an_ordinal_in_a_footer_is_not_a_footnote_mark():
    foot = [run("16TH ANNUAL REPORT", 420, 731, 12, bold=True), run("24", 295, 740, 9)]
    assert sorted(furniture(cleaned([*body("Grain"), *foot]))) == ["16TH ANNUAL REPORT", "24"]


def test_line_numbers_leave_the_body_but_a_list_keeps_its_own():
    lines = column(prose("Grain", 5), 70, 150, 80)
    numbers = [run(str(95 + i), 55 - 3 * len(str(95 + i)), 150 + 12 * i, 6) for i in range(len(lines))]
    document = cleaned(lines + numbers)
    assert document.pages[0].text == prose("Grain", 5)
    assert furniture(document) == [" ".join(number.text for number in numbers)]
    items = [run(f"Berth {i} was built on the eastern side", 70, 150 + 12 * i) for i in range(len(lines))]
    counters = [run(str(i + 1), 50, 150 + 12 * i) for i in range(len(lines))]
    assert furniture(cleaned(items + counters)) == []


def test_a_caption_under_the_running_head_stays():
    top = [run("4", 50, 45), run("Table 2. Cargo by year", 50, 57, 9)]
    assert of_kind(cleaned([*top, *body("Grain")]), "caption") == ["Table 2. Cargo by year"]


@pytest.mark.parametrize(("at", "count"), [(0, 1), (3, 0)])
def test_small_print_at_the_foot_of_one_page_is_furniture_only_on_the_first(at, count):
    pages = [body(name) for name in NAMES]
    pages[at].append(run("adduser harbour", 50, 760, 8))
    assert len(furniture(cleaned(*pages))) == count


def test_the_title_of_each_slide_is_a_heading():
    titles = [f"Where the {name.lower()} goes" for name in NAMES]
    pages = [[run(title, 50, 30, 11.5), *body(name)] for title, name in zip(titles, NAMES, strict=True)]
    assert furniture(cleaned(pages[0])) == titles[:1]
    assert of_kind(cleaned(*pages), "heading") == titles


def test_a_large_running_head_that_quotes_a_heading_stays_furniture():
    titles = [f"Where the {name.lower()} goes" for name in NAMES]
    pages = [
        [run(title, 50, 30, 11.5), run(title, 50, 200, 16, bold=True), *body(name, 230)]
        for title, name in zip(titles, NAMES, strict=True)
    ]
    assert furniture(cleaned(*pages)) == titles
