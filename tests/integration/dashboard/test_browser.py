"""The real command, in headless Chromium."""

import shutil

import pytest
from playwright.sync_api import expect
from support.browser import PATIENCE_SECONDS, browser_page, dashboard, open_view, settle
from support.lakes import by_name, ingest, rows
from support.pdfs import table_pdf, text_pdf

from pdflake.lake.writing import Change, writing
from pdflake.runs.run import Run
from pdflake.settings import load_settings

MARKUP = "**bold** <b>tag</b> ![x](/x.png) [y](/y)"
NAME = "*sums* <i>.pdf"

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """One server, whose lake is empty at first and is then filled under it."""
    folder = tmp_path_factory.mktemp("dashboard")
    text_pdf(folder / "in" / "notes.pdf", "Alpha", MARKUP)
    text_pdf(folder / "in" / "moved.pdf", "Gamma")
    table_pdf(folder / "in" / NAME, [["Cargo", "Tons"], ["Grain", "10"], ["Coal", "30"], ["Total", "90"]])
    (folder / "in" / "empty.pdf").touch()
    with writing(str(folder / "lake")):
        pass
    with browser_page() as page, dashboard(folder / "lake") as url:
        page.goto(url)
        page.get_by_text("This lake has no documents yet").wait_for()
        ingest(folder / "in", folder / "lake", "--workers", "1")
        shutil.move(folder / "in" / "moved.pdf", folder)
        page.get_by_role("button", name="Refresh").click()
        page.get_by_role("heading", name="Overview").wait_for()
        yield page, folder / "lake"
        assert page.outside == []


def search(page, name="", words=""):
    open_view(page, "Search")
    for label, text in (("File name or source", name), ("Text on the page", words)):
        page.get_by_label(label).fill(text)
        page.get_by_label(label).press("Enter")


def test_the_overview_and_trends_are_drawn(site):
    page, _ = site
    open_view(page, "Overview")
    expect(page.get_by_test_id("stMetric").first).to_have_text("Documents4")
    expect(page.get_by_test_id("stVegaLiteChart").get_by_text("totals_add_up")).to_be_visible()
    expect(page.get_by_test_id("stVegaLiteChart").get_by_text("harbour")).to_be_visible()
    open_view(page, "Trends")
    expect(page.get_by_test_id("stVegaLiteChart")).to_have_count(7)


def test_a_search_opens_the_page_and_its_text_is_not_read_as_markup(site):
    page, _ = site
    search(page, words="<B>TAG")
    text = page.get_by_test_id("stText").filter(has_text="**bold**")
    expect(text).to_contain_text(MARKUP)
    assert text.locator("b, strong, img, a").count() == 0
    expect(page.get_by_test_id("stImage").locator("img")).to_have_js_property("naturalWidth", 910)
    settle(page)


def test_a_moved_source_costs_only_the_picture_and_a_failed_file_says_why(site):
    page, _ = site
    search(page, name="MOVED")
    expect(page.get_by_text("moved.pdf has moved or is gone")).to_be_visible()
    expect(page.get_by_test_id("stText").filter(has_text="Gamma")).to_be_visible()
    search(page, name="empty.pdf")
    expect(page.get_by_text("could not be read: the file is empty")).to_be_visible()


def test_a_verdict_waits_for_a_run_in_progress_and_then_clears_the_flag(site):
    page, lake = site
    with Run.open("ingest", load_settings(lake=lake)) as run:
        run.commit(Change())
        open_view(page, "Review queue")
        expect(page.get_by_text("The latest run is in progress")).to_be_visible()
        expect(page.get_by_test_id("stText").filter(has_text=NAME)).to_be_visible()
        expect(page.get_by_text("adds up to 40.00, but its total is 90.00")).to_be_visible()
        page.get_by_role("button", name="Accept document").click()
        expect(page.get_by_text("Saved. The document is now ok.")).to_be_visible()
    page.get_by_role("button", name="Refresh").click()
    expect(page.get_by_text("Nothing waits for review")).to_be_visible()
    assert by_name(lake)[NAME]["status"] == "ok"


def test_grading_the_sample_gives_an_estimate(site):
    page, lake = site
    open_view(page, "Sample")
    page.get_by_role("button", name="Right", exact=True).click()
    expect(page.get_by_test_id("stMetric").last).to_contain_text("21% to 100%")
    assert {"verdict": "right"} in rows(lake, "reviews", "verdict")
