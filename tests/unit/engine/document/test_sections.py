import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.sheets import PROSE, cleaned, column, of_kind, prose, run

from pdflake.core.types import Block, Bookmark, Box, Document, Page
from pdflake.engine.document.sections.schemes import number_of
from pdflake.engine.document.sections.tree import mark_out_headings, set_sections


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


def settled(*pages, outline=()):
    """Pages of lines, where "#" opens a heading, "#14" one of that size, and "..." is a paragraph of prose."""
    document = Document("0" * 64, len(pages), outline=list(outline))
    for number, lines in enumerate(pages, 1):
        document.pages.append(page := Page(number, 600, 800))
        for at, line in enumerate(lines):
            mark, _, text = line.partition(" ") if line[0] == "#" else ("", "", PROSE + "." if line == "..." else line)
            size, box = float(mark[1:] or 10), Box(50, 60 + 40 * at, 400, 72 + 40 * at)
            page.blocks.append(Block("heading" if mark else "paragraph", text, box, "Serif", size, bool(mark)))
    set_sections(document, mark_out_headings(document))
    return document


def tree(document):
    return ["-" * (level - 1) + text for text, level in levels(document)]


def test_a_filing_has_items_under_parts_whatever_their_type():
    document = settled(
        ["#14 FORM 10-Q", "..."],
        ["# INDEX", "# PART I", "Item 1. Statements 3", "Item 2. Discussion 4", "PART II. OTHER 5", "Item 1. Suits 5"],
        [
            "# PART I. FINANCE\nItem 1. Statements",
            "...",
            "# 1. Basis",
            "...",
            "# Judgments",
            "...",
            "# 2. Leases",
            "...",
        ],
        ["Item 2. Discussion", "...", "#12 OVERVIEW", "...", "# Strategy", "...", "Item 3. Market Risk", "..."],
        ["# PART II. OTHER", "# Item 1. Suits", "...", "Item 1A. Risk Factors", "...", "# SIGNATURES", "..."],
    )
    assert tree(document) == [
        *("FORM 10-Q", "INDEX", "PART I. FINANCE", "-Item 1. Statements", "--1. Basis", "---Judgments", "--2. Leases"),
        *("-Item 2. Discussion", "--OVERVIEW", "---Strategy", "-Item 3. Market Risk"),
        *("PART II. OTHER", "-Item 1. Suits", "-Item 1A. Risk Factors", "SIGNATURES"),
    ]


def test_a_chinese_report_has_level_chapters_and_an_auditors_own_numbering():
    document = settled(
        ["#22 年度报告"],
        ["#18 目录", "第一节 释义........3", "第二节 公司治理........3", "第三节 财务报告........4"],
        [
            "#14 第一节",
            "#14 释义",
            "...",
            "#12 第二节 公司治理",
            "# 一、董事",
            "...",
            "二、监事",
            "...",
            "# 三、员工",
            "...",
        ],
        [
            "#14 第三节 财务报告",
            "# 一、审计报告",
            "#14 审计报告",
            "# 一、意见",
            "...",
            "# 二、基础",
            "...",
            "# 三、责任",
            "...",
        ],
        ["# 二、财务报表", "...", "# 三、税项", "..."],
    )
    assert tree(document) == [
        *(
            "年度报告",
            "目录",
            "第一节 释义",
            "第二节 公司治理",
            "-一、董事",
            "-二、监事",
            "-三、员工",
            "第三节 财务报告",
        ),
        *("-一、审计报告", "--审计报告", "---一、意见", "---二、基础", "---三、责任", "-二、财务报表", "-三、税项"),
    ]


def test_a_russian_report_has_its_introduction_beside_its_chapters():
    document = settled(
        ["#16 ОТЧЕТ О РАБОТЕ"],
        ["# СОДЕРЖАНИЕ", "Введение ....... 3", "1 Обзор ....... 3", "2 Методы ....... 5", "Заключение ....... 6"],
        ["# ВВЕДЕНИЕ", "...", "# 1 Обзор", "# 1.1 Порты", "...", "1.2 Суда", "...", "# 1.2.1 Буксиры", "..."],
        ["..."],
        ["2 Методы", "...", "# 2.1 Замеры", "..."],
        ["ЗАКЛЮЧЕНИЕ", "...", "# ПРИЛОЖЕНИЕ А", "# Схемы", "...", "# А.1 Причал", "..."],
    )
    assert tree(document)[2:] == [
        *("ВВЕДЕНИЕ", "1 Обзор", "-1.1 Порты", "-1.2 Суда", "--1.2.1 Буксиры", "2 Методы", "-2.1 Замеры"),
        *("ЗАКЛЮЧЕНИЕ", "ПРИЛОЖЕНИЕ А Схемы", "-А.1 Причал"),
    ]


def test_a_list_and_a_sentence_that_names_a_chapter_are_no_headings():
    lines = ["# Cargo", "1. Grain", "2. Timber", "3. Coal", "...", "Chapter 2 describes the berths.", "..."]
    assert tree(settled(lines)) == ["Cargo"]


def test_a_flat_outline_names_headings_but_does_not_level_them():
    outline = [Bookmark(1, "1 Cargo", 1), Bookmark(1, "1.1 Grain", 1)]
    assert tree(settled(["1 Cargo", "...", "1.1 Grain", "..."], outline=outline)) == ["1 Cargo", "-1.1 Grain"]


@pytest.mark.parametrize(
    ("text", "scheme", "values"),
    [
        ("第十一节财务报告", "节", (11,)),
        ("（二十三）其他", "(一)", (23,)),
        ("PART IV—EXHIBITS", "part", (4,)),
        ("Chapter Two", "chapter", (2,)),
        ("Раздел 3. Риски", "раздел", (3,)),
        ("2.10.1 Scope", "1.1.1", (2, 10, 1)),
        ("б) причалы", "(a)", (2,)),
    ],
)
def test_numbers_are_read(text, scheme, values):
    assert number_of(text)[:2] == (scheme, values)


@pytest.mark.parametrize(
    "text",
    ["1.5 million tonnes", "2024 in brief", "Part of the cargo", "Item 2 shows", "U.S. sales", "NOTES TO ACCOUNTS"],
)
def test_other_openings_are_no_numbers(text):
    assert number_of(text) is None


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 4), min_size=1, max_size=30), st.booleans())
def test_any_numbered_tree_in_one_type_is_recovered(wishes, dotted):
    counts, lines, expected = [], [], []
    for wish in wishes:
        level = min(wish, len(counts) + 1)
        counts = [*counts[: level - 1], counts[level - 1] + 1 if level <= len(counts) else 1]
        own = ["Chapter {}.", "Section {}.", "{}.", "({})"][level - 1].format(counts[-1])
        lines += [f"# {'.'.join(map(str, counts)) if dotted else own} Title", "..."]
        expected.append(level)
    assert [level for _, level in levels(settled(lines))] == expected


def test_entries_that_end_in_their_pages_are_no_headings():
    assert tree(settled(["Part I: Cargo 21", "1. Grain 23", "2. Coal 30", "Part II: Staff 41", "3. Pilots 43"])) == []


def test_a_series_that_starts_again_keeps_its_members_when_the_margin_moves():
    titles = ["一、意见", "二、基础", "三、责任", "一、概况", "二、税项", "三、注释", "四、权益"]
    document = Document("0" * 64, len(titles))
    for number, (title, left) in enumerate(zip(titles, [110, 110, 110, 90, 90, 72, 90], strict=True), 1):
        heading = Block("heading", title, Box(left, 60, 400, 72), "Serif", 12)
        prose = Block("paragraph", PROSE + ".", Box(50, 100, 400, 140), "Serif", 10)
        document.pages.append(Page(number, 600, 800, blocks=[heading, prose]))
    set_sections(document, mark_out_headings(document))
    assert {level for _, level in levels(document)} == {1}


def test_a_heading_keeps_its_number_before_a_name_in_small_letters():
    big, bold = {"size": 18, "bold": True}, {"size": 13, "bold": True}
    titles = [("Chapter 1 Berths", big), ("1.1 Depth", bold), ("Chapter 2 tidectl and its files", big)]
    document = cleaned(page_of(*titles, ("2.1 tables", bold), ("Chapter 3 Pilots", big)))
    assert [level for _, level in levels(document)] == [1, 2, 1, 2, 1]


def test_chapters_with_no_dots_are_entries_on_a_later_page_of_the_contents():
    def page(number, *lines):
        blocks = [Block("heading", text, Box(50, 100 + 20 * at, 500, 110 + 20 * at)) for at, text in enumerate(lines)]
        return Page(number, 600, 800, blocks=blocks)

    dotted = [f"{name} . . . . . . {at}" for at, name in enumerate(("Grain", "Coal", "Salt"), 3)]
    pages = [page(1, "Contents", *dotted), page(2, "Berths 7", *dotted, "Pilots 9"), page(3, "Berths")]
    contents = mark_out_headings(Document("0" * 64, 3, pages=pages))
    assert {"berths", "pilots"} <= contents.keys
    assert {block.kind for block in pages[1].blocks} == {"paragraph"}


def test_a_numbered_list_with_another_inside_it_has_no_headings():
    items = [("1. Load the grain", 60), ("2. Weigh the load", 60), ("a. At the gate", 90), ("b. On the quay", 90)]
    lines = [run(text, x, 220 + 12 * at) for at, (text, x) in enumerate([*items, ("3. Sign the bill", 60)])]
    document = cleaned([*column(prose("Grain", 3), 50, 150, 90), *lines, *column(prose("Coal", 3), 50, 300, 90)])
    assert of_kind(document, "heading") == []


def test_contents_with_no_title_open_no_part():
    parts = {"PART I": ["Item 1. Business", "Item 2. Berths"], "PART II": ["Item 5. Shares", "Item 7. Results"]}
    listing = [line for part, items in parts.items() for line in (f"# {part}", *items)]
    pages = [[f"# {part}", *(line for item in items for line in (f"# {item}", "..."))] for part, items in parts.items()]
    assert tree(settled(listing, *pages)) == [
        line for part, items in parts.items() for line in (part, *(f"-{item}" for item in items))
    ]


def test_a_part_is_under_no_other_part_and_no_item():
    lines = ["# Item 4. Mines", "...", "# PART II", "# Item 5. Shares", "...", "# PART I", "# Item 6. Results", "..."]
    assert tree(settled(lines)) == ["Item 4. Mines", "PART II", "-Item 5. Shares", "PART I", "-Item 6. Results"]


def test_statements_and_notes_are_siblings_whatever_their_type():
    document = settled(
        ["# Item 8. Financial Statements", "#12 Report of the Auditor", "#11 Basis for Opinion", "..."],
        ["# Consolidated Statements of Income", "..."],
        ["#9 Consolidated Balance Sheets", "..."],
        ["#8 NOTES TO CONSOLIDATED FINANCIAL STATEMENTS", "# Note 1. Policies", "...", "# Note 2. Debt", "..."],
        ["#9 Note 3. Taxes", "...", "# Item 9. Controls", "..."],
    )
    assert tree(document)[3:] == [
        "-Consolidated Statements of Income",
        "-Consolidated Balance Sheets",
        "-NOTES TO CONSOLIDATED FINANCIAL STATEMENTS",
        *("--Note 1. Policies", "--Note 2. Debt", "--Note 3. Taxes"),
        "Item 9. Controls",
    ]


def test_the_title_of_the_notes_is_a_running_header_after_its_first_page():
    title = "NOTES TO CONSOLIDATED FINANCIAL STATEMENTS"
    pages = [
        [run(title + more, 50, 130, bold=True), *column(prose(name, 4), 50, 160, 90)]
        for name, more in (("Debt", ""), ("Taxes", " (Continued)"))
    ]
    document = cleaned(*pages)
    assert of_kind(document, "heading") == [title] and document.pages[1].blocks[-1].section == title
