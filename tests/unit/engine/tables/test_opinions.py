import numpy as np
import pymupdf
import pytest
from support import tables as t

from pdflake.core.errors import UsageError
from pdflake.core.types import Box
from pdflake.engine import evidence
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.evidence.layout_model import Region, find_regions
from pdflake.engine.pdf.evidence.plumber_tables import plumber_tables
from pdflake.engine.tables import candidates
from pdflake.engine.tables.proposers import FORGIVING

ROWS = [["Cargo", "Landed", "Shipped"], *([name, "1,200.5", "310"] for name in ("Timber", "Grain", "Salt", "Wool"))]


def ruled_page():
    document, page = t.new_page()
    page.insert_textbox((50, 60, 545, 130), (t.PROSE + " ") * 4, fontsize=9)
    t.draw_ruled(page, t.unmerged(ROWS), width=150)
    return document, page


def test_a_plain_table_costs_no_second_opinion():
    document = t.read(ruled_page()[0], effort="balanced")
    assert not document.pages[0].used_model
    assert [(table.method, table.confidence > 0.9) for table in document.tables] == [("rules", True)]


def test_rules_that_are_drawn_in_scraps():
    rows = [["Cargo", "Landed", "Shipped"], ["Timber", "5", ""], ["Grain", "", "7"]]
    document, page = t.new_page()
    t.draw_unruled(page, rows, pitch=20)
    for x in (55, 240, 385):
        t.rule(page, x, 186, x, 246)
    for y in (186, 206, 246):
        t.rule(page, 55, y, 385, y)
    # Two rules of the middle column have gaps too wide to be those between dashes.
    for x0, x1 in [(55, 246), (253, 259), (266, 272), (279, 285), (292, 299), (306, 385)]:
        t.rule(page, x0, 226, x1, 226)
    for y0, y1 in [(186, 208), (214, 218), (224, 246)]:
        t.rule(page, 310, y0, 310, y1)
    assert t.rows_of(t.only_table(document, effort="balanced")) == rows
    assert t.rows_of(t.only_table(document, tables={"pdfplumber": FORGIVING})) == rows


def test_users_can_pass_their_own_pdfplumber_settings():
    own = {"vertical_strategy": "explicit", "explicit_vertical_lines": [50, 200, 500]}
    table = t.only_table(ruled_page()[0], tables={"pdfplumber": own})
    assert (table.method, t.rows_of(table)[1]) == ("pdfplumber", ["Timber", "1,200.5 310"])


@pytest.mark.parametrize("own", [{"snap": 3}, {"vertical_strategy": "guess"}, {"snap_tolerance": -1}])
def test_a_wrong_pdfplumber_setting_is_named(own):
    with pytest.raises(UsageError, match=next(iter(own))):
        t.read(ruled_page()[0], tables={"pdfplumber": own})


@pytest.mark.parametrize("rotation", [0, 90, 180, 270])
def test_second_opinions_give_boxes_as_the_page_is_displayed(tmp_path, rotation):
    document, page = ruled_page()
    page.set_cropbox((20, 30, 560, 500))
    page.set_rotation(rotation)
    shown = Box(*(pymupdf.Rect(30, 120, 480, 250) * page.rotation_matrix))
    document.save(tmp_path / "turned.pdf")
    with Pdf(tmp_path / "turned.pdf") as pdf:
        (cells,) = plumber_tables(pdf, 1, {})
        assert Box.around(cells) == pytest.approx(shown, abs=1)
        (box,) = [box for box, label in find_regions(pdf, 1, -rotation % 360) if label == "table"]
        assert box.overlap(shown) > 0.9 * box.area > 0.4 * shown.area


def test_the_model_settles_a_table_of_words_that_geometry_doubts(monkeypatch):
    monkeypatch.setattr(candidates, "probability", lambda _, features: np.full(len(features["closed"]), 0.38))
    document, page = t.new_page()
    page.insert_textbox((60, 100, 545, 170), (t.PROSE + " ") * 4, fontsize=9)
    rows = [["Berth", "Cargo", "Agent"], ["North quay", "Timber", "Marsh"], ["South quay", "Grain", "Webb"]]
    rows += [["Old dock", "Salt", "Ellis"]]
    for r, row in enumerate(rows):
        for c, text in enumerate(row):
            t.put(page, 60 + 130 * c, 200 + 15 * r, text, bold=not r)
    unaided = t.read(document)
    helped = t.read(document, effort="balanced")
    assert helped.pages[0].used_model
    assert t.rows_of(helped.tables[0]) == rows
    assert helped.tables[0].confidence > max((table.confidence for table in unaided.tables), default=0)


def test_what_the_model_does_not_see_as_a_table_stays_text_and_is_flagged(monkeypatch):
    document, page = t.new_page()
    t.draw_unruled(page, ROWS)
    monkeypatch.setattr(candidates, "probability", lambda _, features: np.full(len(features["closed"]), 0.65))
    monkeypatch.setattr(evidence, "find_regions", lambda *_: [Region(Box(0, 0, 595, 842), "text")])
    assert t.read(document).tables
    vetoed = t.read(document, effort="balanced")
    assert not vetoed.tables
    assert [finding.check for finding in vetoed.pages[0].findings] == ["likely_table"]
