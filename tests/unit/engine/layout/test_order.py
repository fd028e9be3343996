import random

import pytest
from support.sheets import PROSE, cleaned, column, laid_out, of_kind, openings, prose, run

from pdflake.core.settings import parse_settings
from pdflake.core.types import Box, Drawing, Page, Rule, Word
from pdflake.engine.pipeline import lay_out


@pytest.mark.parametrize("count", [2, 3, 4])
def test_columns_with_a_narrow_gutter_between_spanning_text(count):
    chars = 100 // count - 2
    runs = column(prose("Top"), 50, 150, 100) + column(prose("Bottom"), 50, 600, 100)
    for index in range(count):
        x = 50 + index * 5 * (chars + 2)
        first = column(prose(f"A{index}"), x, 200, chars)
        runs += first + column(prose(f"B{index}"), x, 212 + 12 * len(first), chars)
    names = [f"{row}{index}" for index in range(count) for row in "AB"]
    assert openings(laid_out(runs)) == ["Top", *names, "Bottom"]


def test_a_heading_under_columns_goes_with_the_text_below_it():
    runs = column(prose("Left"), 50, 150) + column(prose("Right"), 300, 150)
    runs += [run("Results", 50, 235, bold=True), *column(prose("Wide"), 50, 250, 95)]
    assert openings(laid_out(runs)) == ["Left", "Right", "Results", "Wide"]


def test_a_sentence_runs_on_past_a_footnote_a_figure_and_its_caption():
    runs = column(f"Start {PROSE} {PROSE} and inter-", 50, 450) + column(f"national {PROSE}.", 300, 560)
    runs += [run("1", 50, 697, 5), *column("A note on the grain that left by rail.", 54, 700, size=8)]
    runs += [run("Figure 2. The new berth", 300, 535)]
    page = cleaned(laid_out(runs, images=[Box(300, 445, 500, 520)])).pages[0]
    assert [block.kind for block in page.blocks] == ["paragraph", "figure", "caption", "footnote"]
    assert " and international the harbour" in page.blocks[0].text


def test_a_pull_quote_between_columns_comes_after_them():
    runs = column(prose("Quote"), 215, 250, 28, size=11, italic=True)
    for row in range(24):
        narrow = 6 < row < 19
        runs.append(run(("left text goes on " * 3)[: 29 if narrow else 47].strip(), 50, 150 + 12 * row))
        runs.append(
            run(("right text goes on " * 3)[: 29 if narrow else 47].strip(), 390 if narrow else 300, 150 + 12 * row)
        )
    page = laid_out(runs)
    text = page.text
    assert text.rindex("left text") < text.index("right") and text.rindex("right") < text.index("Quote")
    assert 0.7 < page.confidence < 1


def test_contents_and_forms_are_read_by_rows():
    titles = ["The year in brief", "Cargo and passengers", "Accounts of the harbour"]
    runs = [
        r
        for i, title in enumerate(titles)
        for r in (run(title, 50, 200 + 14 * i), run(str(7 * i + 3), 500, 200 + 14 * i))
    ]
    assert (
        " ".join(laid_out(runs).text.split())
        == "The year in brief 3 Cargo and passengers 10 Accounts of the harbour 17"
    )


def test_right_to_left_columns_start_on_the_right():
    runs = [run(f"{word} " * 8, x, 200 + 12 * row) for word, x in (("ינש", 50), ("דחא", 320)) for row in range(5)]
    words = laid_out(runs).text.split()
    assert words == ["אחד"] * 40 + ["שני"] * 40


def test_characters_stacked_one_by_one_are_vertical_lines_from_the_right():
    lines = ["春眠不觉晓处处闻啼鸟", "夜来风雨声花落知多少", "白日依山尽黄河入海流"]
    runs = [run(char, 400 - 16 * i, 200 + 10 * j) for i, line in enumerate(lines) for j, char in enumerate(line)]
    assert "".join(laid_out(runs).text.split()) == "".join(lines)


def test_kinds_of_block():
    runs = [run("2.1 Cargo", 50, 150, bold=True), *column(prose("Body", 2), 50, 170, 90)]
    runs += [
        run("•", 60, 250),
        *column("Grain, which " + PROSE, 80, 250, 80),
        run("•", 60, 286),
        run("Timber", 80, 286),
    ]
    runs += column("Table 3 shows that " + PROSE + ".", 50, 320, 90) + column(
        "Notes carried over from before.", 50, 690, 90, 8
    )
    page = laid_out(runs, rules=[Rule(True, 678, 50, 150)])
    assert [block.kind for block in page.blocks] == [
        "heading",
        "paragraph",
        "list_item",
        "list_item",
        "paragraph",
        "footnote",
    ]
    assert (page.blocks[0].font, page.blocks[0].size, page.blocks[0].bold) == ("Serif", 10, True)


def test_indents_and_hanging_indents_part_paragraphs():
    full = "the harbour handled more cargo this year"
    starts = [
        (70, "First " + full[10:]),
        (50, full),
        (50, full[:-1] + "."),
        (70, "Second " + full[11:]),
        (50, "ended."),
    ]
    starts += [(50, "Adams " + full[6:]), (70, full[4:-1] + "."), (50, "Brown " + full[6:]), (70, "page 3.")]
    runs = [run(text, x, 200 + 12 * row) for row, (x, text) in enumerate(starts)]
    assert openings(laid_out(runs)) == ["First", "Second", "Adams", "Brown"]


def test_a_drop_capital_begins_its_word():
    runs = [
        run("T", 50, 212, 28),
        run("he harbour handled more cargo", 66, 200),
        run("than in any year before this", 66, 212),
    ]
    runs += [run("and most of it was grain by rail.", 50, 224)]
    assert cleaned(runs).pages[0].text.startswith("The harbour handled more cargo than in any year before this and")


def test_a_chart_keeps_its_labels():
    bars = [Box(100 + 20 * i, 300 - 15 * i, 112 + 20 * i, 400) for i in range(5)]
    runs = [
        *column(prose("Body"), 50, 150, 90),
        run("2023", 100, 411, 8),
        run("2024", 170, 411, 8),
        run("50", 84, 300, 8),
    ]
    assert of_kind(cleaned(laid_out(runs, curves=bars)), "figure") == ["50 2023 2024"]


def test_words_from_ocr_with_noisy_boxes_lay_out_the_same():
    noise, words = random.Random(1), []
    for name, x in (("Left", 50), ("Right", 300)):
        for line in column(prose(name, 2), x, 200):
            size, start = noise.uniform(9.2, 11), line.origins[0][0]
            for text in line.text.split():
                top = line.origins[0][1] - 8 + noise.uniform(-0.7, 0.7)
                words.append(Word(text, Box(start + noise.random(), top, start + 5 * len(text), top + size), size=size))
                start += 5 * len(text) + 5
    page = Page(1, 600, 800, drawing=Drawing(words=words))
    lay_out(None, [page], parse_settings({}))
    assert [" ".join(block.text.split()) for block in page.blocks] == [prose("Left", 2), prose("Right", 2)]


@pytest.mark.parametrize(
    ("runs", "heading"),
    [
        ([run("a) Fixed pay", 50, 200, bold=True)], "a) Fixed pay"),
        ([run("ITEM 2.", 50, 200, bold=True), run("BERTHS", 90, 200, bold=True, italic=True)], "ITEM 2. BERTHS"),
        (
            [run("AN OVERVIEW OF THE HARBOUR BASED UPON", 50, 174, 14), run("ITS OWN BOOKS", 50, 200, 14)],
            "AN OVERVIEW OF THE HARBOUR BASED UPON ITS OWN BOOKS",
        ),
    ],
)
def test_headings_that_are_lettered_mixed_or_broken(runs, heading):
    assert of_kind(
        cleaned([*column(prose("Over"), 50, 120, 90), *runs, *column(prose("Under"), 50, 218, 90)]), "heading"
    ) == [heading]


def test_a_centred_line_that_short_headings_clear_is_not_a_column():
    runs = [run("University of the North Quay", 205, 150), run("Abstract", 50, 175, 12), run("Keywords", 400, 175, 12)]
    runs += column(prose("Left"), 50, 195, 46) + column(prose("Right"), 300, 195, 46)
    assert openings(laid_out(runs)) == ["University", "Abstract", "Left", "Keywords", "Right"]


def test_the_number_of_an_equation_does_not_begin_a_line_of_the_next_column():
    runs = column(prose("Left"), 50, 150, 46) + column(prose("Right", 4), 300, 150, 46)
    runs += [run("E = mc", 140, 294), run("(1)", 265, 294), *column(prose("Under"), 50, 385, 46)]
    text = cleaned(runs).pages[0].text
    assert text.endswith(prose("Right", 4)) and text.index("(1)") < text.index("Under")
