"""Reviewing and watching, in headless Chromium."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect
from support.browser import cell, confirmed, correct, dashboard, open_document, tab
from support.lakes import by_name, cli, ingest, rows
from support.services import bucket, s3_port  # noqa: F401

from pdflake.lake.store import Lake
from pdflake.runs.ingest import pipeline as ingest_run

SUMS = "<i>sums.pdf"


def test_a_failed_check_leads_to_its_page_where_a_cell_is_put_right(page, lake):
    with dashboard(lake) as url:
        page.goto(url)
        expect(page.locator(".tile").first).to_contain_text("Documents10")
        page.get_by_title("totals_add_up").click()
        page.get_by_role("link", name=SUMS).click()
        expect(page.locator(".reasons").get_by_text("adds up to 40.00, but its total is 90.00")).to_be_visible()
        expect(page.locator(".sheet image")).to_have_attribute("href", re.compile("blob:"))
        page.locator(".sheet .cell").nth(5).click()
        expect(page.locator("td[aria-selected]")).to_have_text("30")
        correct(page, "30", "80")
        expect(page.locator(".reasons code")).to_have_text(["table_edited"])
        page.get_by_role("button", name="Accept page").click()
        expect(page.get_by_text("No flag is open in this document")).to_be_visible()
        page.go_back()
        expect(page.get_by_role("heading", name="totals_add_up")).to_be_visible()
    assert {"after": "80", "reviewer": "Ann"} in rows(lake, "corrections", '"after", reviewer')
    assert by_name(lake)[SUMS]["status"] == "ok"


def test_a_grid_is_reshaped_dropped_and_boxed_again(page, lake):
    before = rows(lake, "cells", 'doc_id, "row", col, role, text')
    with dashboard(lake) as url:
        open_document(page, url, lake, SUMS)
        cell(page, "Grain").click()
        for key, words, text in (("Alt+c", "merged columns", "Grain 10"), ("Alt+Shift+C", "split a column", "Grain")):
            page.keyboard.press(key)
            confirmed(page, words)
            expect(cell(page, text)).to_be_visible()
        page.keyboard.press("Alt+r")
        confirmed(page, "merged rows")
        page.keyboard.press("Control+z")
        confirmed(page, "Undone: merged rows")

        box = page.locator(".sheet .table").bounding_box()
        page.get_by_role("button", name="Not a table").click()
        confirmed(page, "dropped a false table")
        expect(page.get_by_text("No table was found on this page")).to_be_visible()
        page.keyboard.press("b")
        page.mouse.move(box["x"] - 6, box["y"] - 6)
        page.mouse.down()
        page.mouse.move(box["x"] + box["width"] + 6, box["y"] + box["height"] + 6)
        page.mouse.up()
        confirmed(page, "boxed a table")
        expect(cell(page, "Coal")).to_be_visible()
    assert rows(lake, "cells", 'doc_id, "row", col, role, text') == before
    assert len(rows(lake, "corrections")) == 5


def test_the_queue_goes_by_keyboard_and_a_verdict_stays_on_its_document(page, lake):
    with dashboard(lake) as url:
        page.goto(f"{url}?view=queue&check=totals_add_up")
        page.get_by_role("link", name="Start reviewing").click()
        expect(page.get_by_text("3 flags left in 2 documents")).to_be_visible()
        page.get_by_label("Note").fill("<b>as printed</b>")
        page.get_by_role("tab", name="Text").click()
        page.keyboard.press("]")
        expect(page.locator(".text")).to_contain_text("Ore")
        page.reload()
        expect(page.locator(".text")).to_contain_text("Ore")
        expect(page.get_by_label("Note")).to_have_value("<b>as printed</b>")

        page.keyboard.press("k")
        expect(page.get_by_label("Page", exact=True)).to_have_value("1")
        page.get_by_role("button", name="Accept page").dblclick()
        confirmed(page, "You accepted page 1")
        page.keyboard.press("j")
        expect(page.get_by_label("Page", exact=True)).to_have_value("2")
        page.keyboard.press("a")
        confirmed(page, "You accepted page 2")
        expect(page.get_by_text("1 flag left in 1 document")).to_be_visible()
        expect(page.get_by_role("heading", name="two.pdf")).to_be_visible()
        page.keyboard.press("j")
        expect(page.get_by_role("heading", name=SUMS)).to_be_visible()
        page.locator("nav").get_by_text("History").click()
        expect(page.locator("q")).to_have_text("<b>as printed</b>")
    assert rows(lake, "reviews", "page, note") == [{"page": 1, "note": "<b>as printed</b>"}, {"page": 2, "note": None}]


def test_a_stale_tab_is_told_of_a_colleague_s_verdict_and_asked_again(browser, page, lake):
    with dashboard(lake) as url, tab(browser, "Bob") as other:
        for each in (page, other):
            open_document(each, url, lake, "two.pdf")
        page.keyboard.press("x")
        page.get_by_label("Why").fill("an old edition")
        page.keyboard.press("Enter")
        confirmed(page, "You rejected the document")
        page.locator("nav").get_by_text("Rejected").click()
        expect(page.get_by_role("row", name="two.pdf")).to_contain_text("an old edition")

        other.get_by_role("button", name="Accept document").click()
        expect(other.get_by_role("dialog")).to_contain_text("Ann rejected the document: an old edition")
        assert "two.pdf: by Ann" in cli("review", "rejected", "--lake", lake)[1]
        other.get_by_role("button", name="Accept anyway").click()
        confirmed(other, "You accepted the document")
    assert rows(lake, "reviews", "reviewer, verdict") == [
        {"reviewer": "Ann", "verdict": "reject"},
        {"reviewer": "Bob", "verdict": "accept"},
    ]
    assert by_name(lake)["two.pdf"]["status"] == "ok"


def test_a_search_marks_its_hits_and_pages_are_shown_upright_whole_and_as_text(page, lake):
    with dashboard(lake) as url:
        page.goto(f"{url}?view=search")
        page.get_by_label("Text on the page").fill("<B> TAG")
        page.keyboard.press("Enter")
        page.get_by_role("link", name="notes.pdf").click()
        expect(page.locator(".text")).to_contain_text("**bold** <b>tag</b> <img src=x> [y](/y)")
        expect(page.locator(".text *")).to_have_text(["<b>tag"])
        expect(page.locator(".sheet .hits rect")).to_have_count(1)

        open_document(page, url, lake, "sideways.pdf")
        line = page.locator(".sheet .block").last.bounding_box()
        assert line["width"] > line["height"]

        open_document(page, url, lake, "long.pdf")
        page.get_by_role("button", name="Whole table").click()
        expect(cell(page, "Gas")).to_be_visible()
        assert cell(page, "12345678901234567890").first.evaluate("td => td.scrollWidth <= td.clientWidth")
        page.get_by_role("button", name="Copy").click()
        confirmed(page, "copied")
        assert page.evaluate("navigator.clipboard.readText()").endswith("'=1+1\t2\nOil\t3\nGas\t4")

        page.get_by_label("Light or dark").click()
        page.goto(f"{url}?view=trends")
        expect(page.locator(".chart")).to_have_count(6)
        expect(page.locator("html")).to_have_css("color-scheme", "dark")


def test_next_goes_from_hit_to_hit_back_keeps_the_place_and_quick_paging_loses_no_press(page, lake):
    with dashboard(lake) as url:
        page.goto(f"{url}?view=search&text=needle")
        page.get_by_role("link", name="many.pdf").nth(49).click()
        expect(page.get_by_label("Page", exact=True)).to_have_value("50")
        page.keyboard.press("j")
        expect(page.get_by_label("Page", exact=True)).to_have_value("51")
        page.evaluate("history.go(-2)")
        expect(page.get_by_role("link", name="many.pdf").nth(49)).to_be_in_viewport()

        open_document(page, url, lake, "many.pdf")
        page.keyboard.type("]" * 7 + "[")
        expect(page.get_by_label("Page", exact=True)).to_have_value("7")


@pytest.mark.parametrize("size", [(1280, 720), (390, 844)])
def test_nothing_is_cut_off_on_a_laptop_or_a_phone(page, lake, size):
    beyond = """() => [...document.querySelectorAll("button, a, input, select, h1")].filter((each) => {
        const [box, frame] = [each, each.closest(".pane") ?? document.body].map((it) => it.getBoundingClientRect());
        const isOut = box.right > frame.right + 1 || (each.closest(".pane") && box.bottom > frame.bottom + 1);
        return isOut && !each.closest(".scroll, [data-scroll]");
    }).map((each) => each.textContent)"""
    page.set_viewport_size({"width": size[0], "height": size[1]})
    with dashboard(lake) as url:
        for view in ("overview", "trends", "queue", "search", "sample", "grade"):
            page.goto(f"{url}?view={view}")
            expect(page.locator(".page")).to_be_visible()
            assert page.evaluate(beyond) == [], view
        open_document(page, url, lake, "two.pdf")
        assert page.evaluate(beyond) == []


def test_pages_and_tables_are_graded(page, lake):
    with dashboard(lake) as url:
        page.goto(f"{url}?view=sample")
        page.get_by_role("link", name="Grade pages").click()
        page.get_by_role("button", name="Right", exact=True).click()
        confirmed(page, "right")
        page.locator("nav").get_by_text("Sample").click()
        expect(page.get_by_text("21% to 100%")).to_be_visible()

        page.locator("nav").get_by_text("Grade").click()
        page.get_by_role("link", name="Grade tables").click()
        page.get_by_role("button", name="Wrong").click()
        confirmed(page, "Graded wrong")
        expect(page.get_by_text("1 table graded")).to_be_visible()
    assert rows(lake, "grades", '"right", reviewer') == [{"right": False, "reviewer": "Ann"}]


@pytest.mark.parametrize("place", ["folder", "s3"])
def test_verdicts_and_corrections_are_taken_while_an_ingest_reads_the_same_documents(
    place, page, site, lake, monkeypatch, request
):
    if place == "s3":
        folder, lake = lake, f"s3://{request.getfixturevalue('bucket')}/lake"
        for path in [*folder.rglob("*.parquet"), *folder.glob("_pdflake/*.json")]:
            Lake(lake).put_file(path.relative_to(folder).as_posix(), path.read_bytes())
    arguments = (site / "in" / "[t<]*.pdf", lake, "--workers", "1", "--config", site / "pdflake.toml")
    reading, reviewed = threading.Event(), threading.Event()

    def wait_for_the_reviewer(batch):
        reading.set()
        reviewed.wait()
        return batch

    *stages, publish = ingest_run.Ingest.stages
    monkeypatch.setattr(ingest_run.Ingest, "stages", [*stages, wait_for_the_reviewer, publish])
    with dashboard(lake) as url, ThreadPoolExecutor(1) as threads:
        run = threads.submit(ingest, *arguments, "--reprocess")
        try:
            while not reading.wait(1):
                assert not run.done(), run.result()
            open_document(page, url, lake, SUMS)
            correct(page, "30", "80")
            open_document(page, url, lake, "two.pdf")
            page.keyboard.press("A")
            confirmed(page, "You accepted the document")
            expect(page.locator("#notices")).to_contain_text("2 saved actions")
        finally:
            reviewed.set()
        assert run.result()["documents"] == {"ok": 1, "review": 1, "quarantined": 0, "failed": 0}
    assert "80" in Lake.open(str(lake)).read("cells")["text"].to_pylist()
