from support.sheets import PROSE, cleaned, column, prose, run

from pdflake.model import Bookmark


def page_of(*headings):
    runs = []
    for index, (text, style) in enumerate(headings):
        runs += [run(text, 50, 150 + 100 * index, **style), *column(prose("Text"), 50, 172 + 100 * index, 90)]
    return runs


def levels(document):
    return [(block.text, block.level) for block in document.blocks if block.kind == "heading"]


def test_levels_follow_size_and_then_numbering():
    bold = {"bold": True}
    document = cleaned(page_of(("Report", {"size": 20}), ("1 Cargo", bold), ("1.1 Grain", bold), ("2 Staff", bold)))
    assert levels(document) == [("Report", 1), ("1 Cargo", 2), ("1.1 Grain", 3), ("2 Staff", 2)]
    assert [block.section for block in document.blocks[5:]] == [
        "Report > 1 Cargo > 1.1 Grain",
        "Report",
        "Report > 2 Staff",
    ]


def test_chinese_numbering_nests():
    titles = ["第三节 公司治理", "一、董事情况", "（一）出席会议", "1、董事会"]
    document = cleaned(page_of(*((title, {"bold": True}) for title in titles)))
    assert [level for _, level in levels(document)] == [1, 2, 3, 4]


def test_the_outline_names_headings_and_sets_their_levels():
    runs = page_of(("Cargo.", {}), ("3.1 Grain", {"size": 14}), ("3.2 Coal", {"size": 14}))
    outline = [Bookmark(1, "CARGO", 1), Bookmark(2, "Grain", 1), Bookmark(1, "Elsewhere", None)]
    assert levels(cleaned(runs, outline=outline)) == [("Cargo.", 1), ("3.1 Grain", 2), ("3.2 Coal", 2)]


def test_a_paragraph_is_linked_across_a_page_break_and_its_furniture():
    first = [*column(f"Start {PROSE}", 50, 680, 90), run("1", 298, 770)]
    second = [run("Annual report 2024", 50, 40, 8), *column(f"and {PROSE}.", 50, 150, 90), run("2", 298, 770)]
    document = cleaned(first, second, column(prose("Fresh"), 50, 150, 90))
    assert [block.continues for block in document.blocks if block.kind == "paragraph"] == [False, True, False]
