"""Each built-in check fails on its own fault and on no other, and look-alikes that are sound pass."""

import codecs
from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.batches import PROSE, faults_by_name, paragraph, sound_document, table_block

from pdflake.core.settings.checks import CheckSettings, Severities, Thresholds
from pdflake.core.types import Fact, Financial
from pdflake.expectations.drift import judge_drift
from pdflake.expectations.identities import ANSWERS_FOR
from pdflake.expectations.letters import count_letters
from pdflake.expectations.suites import CHECKS

ENGLISH, RUSSIAN, CHINESE = (" ".join(PROSE[language]) for language in ("en", "ru", "zh"))
CZECH = "Přístav letos odbavil více zboží než kdykoli dřív. Na jaře byly objednány dva nové jeřáby. "
SHIFTED = "".join(chr((ord(c) - 97 + 5) % 26 + 97) if c.isalpha() else c for c in ENGLISH.lower())
CARGO = [["Cargo", "2023", "2024"], ["Grain", "10", "20"], ["Coal", "30", "45"], ["Timber", "7", "1"]]


def page_two(text=None, **fields):
    def damage(document):
        page = document.pages[1]
        if text is not None:
            page.blocks = [paragraph(text, font="")] if text else []
        for name, value in fields.items():
            setattr(page, name, value)

    return damage


def add_block(block):
    return lambda document: document.pages[1].blocks.append(block)


def flag_numbers(document):
    block = table_block(CARGO, 2)
    fact = Fact(2, 1, 1, "Grain", None, None, Decimal(10), *[None] * 5, False, False, None, 0.4, True, "its scale")
    block.table.facts = [fact] * 30
    add_block(block)(document)


def flag_revenue(document):
    """Below a figure that is less in doubt."""
    document.financials = [
        figure("other_income", "Fees", 1, 0.8, "its unit may be wrong"),
        figure("revenue", "Sales", 2, 0.4, "its scale may be wrong"),
    ]


def unbalance(document):
    """The figure that answers for the identity is not the first of its figures."""
    doubt, failure = (
        "assets are not liabilities plus equity",
        {"failed_check": "balance_sheet_balances", "discrepancy": Decimal(3)},
    )
    document.financials = [
        figure("equity", "Equity", 1, 1, doubt),
        figure("total_assets", "Assets", 2, 1, doubt)._replace(**failure),
    ]


def figure(concept, label, row, confidence, doubt):
    place = ("t", 2, row, 1, "income", label, 1, doubt, None)
    return Financial("consolidated", concept, date(2024, 12, 31), 12, Decimal(10), "USD", confidence, True, *place)


def add_table(rows, **fields):
    return add_block(table_block(rows, **{"page": 2} | fields))


def on_every_page(make):
    return lambda document: [page.blocks.append(make()) for page in document.pages]


def lose_a_cell(document):
    add_table(CARGO)(document)
    del document.pages[1].blocks[-1].table.cells[4]


def overlap_cells(document):
    """The area still adds up: one position has two cells, and another has none."""
    add_table(CARGO)(document)
    document.pages[1].blocks[-1].table.cells[4].col = 2


def merge_rows(document):
    add_table([CARGO[0], *([" ".join(row)] for row in CARGO[1:])])(document)
    for cell in document.pages[1].blocks[-1].table.cells[3:]:
        cell.col_span = 3


def undecode(document):
    for block in document.blocks:
        block.text = "\ufffd" * 200


# name: (damage, the checks that fail, the first one's page, a part of its message)
FAULTS = {
    "doubtful numbers": (flag_numbers, ["flagged_numbers"], None, "30% of the document's numbers"),
    "doubtful revenue": (flag_revenue, ["flagged_financials"], 2, "'Sales' for 2024-12-31 is in doubt: its scale"),
    "unbalanced": (unbalance, ["balance_sheet_balances"], 2, "3.00"),
    "lost page": (lambda d: d.pages.pop(), ["pages_stored", "page_sequence"], None, "declares 5 pages, but 4"),
    "untriaged page": (page_two(kind=None), ["pages_stored"], None, "4 were triaged and 5 stored"),
    "repeated page": (page_two(number=3), ["page_sequence"], None, "missing, repeated"),
    "orphan cells": (add_table(CARGO, page=9), ["rows_have_parents"], None, "13 rows"),
    "all undecoded": (undecode, ["unreadable_document", "undecoded_characters"], None, "100%"),
    "header in body": (on_every_page(lambda: paragraph("Harbour Board Harbour Board", 20, height=12)),
                       ["furniture_in_top_terms"], None, "Harbour Board"),
    "replacement": (page_two(ENGLISH + "\ufffd" * 40), ["undecoded_characters"], 2, "10%"),
    "private use": (page_two(ENGLISH + "\ue012\U000f0001" * 20), ["undecoded_characters"], 2, "10%"),
    "controls": (page_two(ENGLISH.replace(" ", "\x03")), ["undecoded_characters"], 2, "control"),
    "two scripts": (page_two(ENGLISH.translate(str.maketrans("ao", "ао"))), ["mixed_scripts"], 2, "scripts"),
    "cipher": (page_two(SHIFTED), ["letter_frequencies"], 2, "no language"),
    "mojibake": (page_two(RUSSIAN.encode("cp1251").decode("latin-1")), ["letter_frequencies"], 2, "no language"),
    "rare hanzi": (page_two("".join(chr(0x4E00 + 97 * n) for n in range(200))), ["letter_frequencies"], 2, "fit -"),
    "one bad font": (add_block(paragraph(SHIFTED, font="Odd")), ["font_letter_frequencies"], 2, "font Odd"),
    "symbols": (page_two('!"#$% &\'()* +"#$!& ' * 12), ["symbol_soup"], 2, "symbols"),
    "spaced letters": (page_two(" ".join(ENGLISH)), ["split_characters"], 2, "stand alone"),
    "spaced hanzi": (page_two(" ".join(CHINESE)), ["split_characters"], 2, "stand alone"),
    "text lost": (page_two("Only this was read.", ink=0.09), ["short_page"], 2, "19 characters"),
    "ink only": (page_two("", ink=0.06, kind="scanned"), ["ink_without_text"], 2, "6%"),
    "doubtful page": (page_two(confidence=0.4), ["page_confidence"], 2, "0.40"),
    "poor scan": (page_two(method="ocr:tesseract", route="ocr", confidence=0.72), ["ocr_confidence"], 2, "0.72"),
    "table as prose": (add_block(paragraph("Grain 1,200 13.5 (40) " * 15, font="")), ["missed_table"], 2, "45 figures"),
    "hole": (lose_a_cell, ["cells_tile_grid"], 2, "1 positions"),
    "overlap": (overlap_cells, ["cells_tile_grid"], 2, "2 positions"),
    "one cell": (add_table([["Notice"]]), ["table_size"], 2, "1 rows and 1 columns"),
    "too wide": (add_table([["a"] * 70, ["b"] * 70]), ["table_size"], 2, "70 columns"),
    "empty": (add_table([["a"] + [""] * 5] + [[""] * 6] * 7), ["empty_cells"], 2, "98%"),
    "no header": (add_table(CARGO[1:], header_rows=0), ["table_header"], 2, "no header"),
    "run together": (add_table([*CARGO, ["Oil", "12 14", "3"]]), ["mixed_types"], 2, "'12 14'"),
    "word among figures": (add_table([*CARGO, *CARGO[1:], ["", "Barley", "3"]]), ["mixed_types"], 2, "'Barley'"),
    "column sunk": (add_table([["Cargo", "Tons", ""], ["Grain", "1", "Ships"], *CARGO[1:]]), ["shifted_column"], 2,
                    "column 2"),
    "column risen": (add_table([["Cargo", "Tons", "88"], *CARGO[1:], ["Oil", "4", ""]]), ["shifted_column"], 2,
                     "column 2"),
    "rows not split": (merge_rows, ["unsplit_rows"], 2, "3 cells hold a whole row"),
    "text over a table": (lambda d: [add_table(CARGO)(d), add_block(paragraph("Left out", 420, height=9))(d)],
                          ["stray_text"], 2, "8 characters"),
    "words cut": (lambda d: [page_two(ENGLISH)(d), add_table([["Har", "bour"], ["Cra", "nes"], ["Oil", "none"]])(d)],
                  ["cut_words"], 2, "2 words, such as 'cranes'"),
    "prose as table": (add_table([["The port handled", "more cargo than", "in any year"]] * 10), ["prose_as_table"], 2,
                       "100% of the table's cells"),
    "stray": (add_table(CARGO, stray_chars=12), ["stray_text"], 2, "12 characters"),
    "total too large": (add_table([*CARGO, ["Total", "57", "76"]]), ["totals_add_up"], 2, "47.00, but its total is 57"),
    "one total off": (add_table([*CARGO, ["合 计", "47", "60"]]), ["totals_add_up"], 2, "column 2"),
    "doubtful table": (add_table(CARGO, confidence=0.3), ["table_confidence"], 2, "0.30"),
}  # fmt: skip

SOUND = {
    "as built": lambda document: None,
    "Russian": page_two(RUSSIAN),
    "Chinese with English names": page_two(CHINESE + " Northern Star, XYZ Holdings"),
    "Czech": page_two(CZECH * 3),
    "blank page": page_two("", ink=0.0, kind="blank"),
    "short page": page_two("The end of part one.", ink=0.001),
    "photograph": page_two(ink=0.4, blocks=[paragraph("", kind="figure", height=500)]),
    "bullets": page_two("\uf0b7 Grain \uf0b7 Coal \uf0b7 Timber"),
    "index": add_block(paragraph("Grain, 12, 14, 108, 215 " * 15, font="")),
    "numbered clauses": page_two(blocks=[paragraph(f"2.1.{n} {CHINESE[n:]}", font="") for n in range(25)]),
    "labelled header": on_every_page(lambda: paragraph("Harbour Board", 20, "header", height=12)),
    "right total": add_table([*CARGO, ["Total", "47", "66"]]),
    "rounded total": add_table([*CARGO, ["Total", "48", "66"]]),
    "subtotals": add_table([*CARGO, ["Subtotal", "47", "66"], *CARGO[1:], ["Subtotal", "47", "66"],
                            ["Total", "94", "132"]]),
    "of which": add_table([*CARGO, ["of which pine", "", "9"], ["Total", "47", "66"]]),
    "mean in the total row": add_table([*CARGO, ["Total", "47", "22"]]),
    "a figure that is no sum": add_table([*CARGO, ["Total assets", "900", "950"]]),
    "shares and telephones": add_table([["Port", "Ships", "Telephone"], *[["North", "88 (30.5%)", "020 7946"]] * 4]),
    "placeholders and ranges": add_table([*CARGO, *CARGO[1:], ["Oil", "none", "2.38-9.50"], ["Gas", "4", "不适用"]]),
}  # fmt: skip


@pytest.fixture(scope="module")
def found():
    documents = {name: sound_document(name) for name in FAULTS | SOUND}
    for name, document in documents.items():
        (SOUND.get(name) or FAULTS[name][0])(document)
    return faults_by_name(documents)


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_fails_its_own_check(found, name):
    _, checks, page, words = FAULTS[name]
    assert {fault["check"] for fault in found[name]} == set(checks)
    fault = next(fault for fault in found[name] if fault["check"] == checks[0])
    assert fault["page"] == page
    assert words in fault["message"]


@pytest.mark.parametrize(
    ("name", "box"),
    [
        ("total too large", [162, 480, 252, 500]),
        ("run together", [162, 480, 252, 500]),
        ("stray", [72, 400, 342, 480]),
        ("cipher", [None] * 4),
    ],
)
def test_a_fault_in_a_table_has_the_box_of_its_cell_or_else_of_the_table(found, name, box):
    assert [found[name][0][edge] for edge in ("x0", "y0", "x1", "y1")] == box


@pytest.mark.parametrize("name", SOUND)
def test_what_is_sound_passes(found, name):
    assert found[name] == []


USUAL = {"run_id": "r", "ok": 95, "review": 3, "quarantined": 0, "failed": 2, "pages": 1000, "ocr_pages": 50,
         "characters": 1_500_000}  # fmt: skip
DRIFTS = {
    "failure_rate_drift": ({"ok": 67, "failed": 30}, "30% of documents failed or were quarantined, against 2%"),
    "review_rate_drift": ({"ok": 8, "review": 90}, "90% of documents went to review, against 3%"),
    "ocr_share_drift": ({"ocr_pages": 600}, "60% of pages were read by OCR, against 5%"),
    "characters_drift": ({"characters": 400_000}, "400 characters, against 1,500"),
}


@pytest.mark.parametrize("check", DRIFTS)
def test_drift_is_named(check):
    change, words = DRIFTS[check]
    [fault] = judge_drift(USUAL | change, [USUAL, USUAL], CheckSettings())["checks"].to_pylist()
    assert (fault["check"], fault["doc_id"]) == (check, None)
    assert words in fault["message"]


def test_a_usual_run_passes_a_small_one_is_judged_only_on_review_and_a_first_one_not_at_all():
    assert judge_drift(USUAL, [USUAL], CheckSettings())["results"]["success"].to_pylist() == [True] * len(DRIFTS)
    small = judge_drift(USUAL | {"ok": 0, "failed": 5}, [USUAL], CheckSettings())
    assert (small["results"]["check"].to_pylist(), small["checks"].num_rows) == (["review_rate_drift"], 0)
    assert judge_drift(USUAL, [], CheckSettings()) == {}


def test_every_check_has_a_failing_test_and_a_severity():
    assert {checks[0] for _, checks, _, _ in FAULTS.values()} | set(DRIFTS) | set(ANSWERS_FOR) == set(CHECKS)
    # `table_risk` is a second threshold of the check `table_confidence`.
    assert set(Severities.model_fields) == set(CHECKS) >= set(Thresholds.model_fields) - {"table_risk"}


def test_thresholds_and_severities_are_settings():
    document = sound_document("a")
    page_two(codecs.encode(ENGLISH * 2, "rot13") + "\ufffd" * 100, confidence=0.9)(document)
    severities = {"page_confidence": "Critical", "undecoded_characters": "off", "letter_frequencies": "off"}
    [fault] = faults_by_name({"a": document}, thresholds={"page_confidence": 0.95}, severities=severities)["a"]
    assert (fault["check"], fault["severity"]) == ("page_confidence", "critical")


@given(st.lists(st.text(max_size=200), max_size=5))
def test_a_texts_measures_do_not_depend_on_its_neighbours(texts):
    together = count_letters(texts)
    for index, text in enumerate(texts):
        assert together.iloc[index].equals(count_letters([text]).iloc[0])
    assert together.filter(like="share").map(lambda share: 0 <= share <= 1).all(axis=None)
