"""Working in a table as in a spreadsheet, in headless Chromium."""

from datetime import date

from playwright.sync_api import expect
from support.browser import cell, confirmed, dashboard, open_document, tab
from support.lakes import rows

SUMS = "<i>sums.pdf"


def shows(page, *texts):
    expect(page.locator("table.grid td")).to_have_text(["Cargo", "Tons", *texts])
    expect(page.locator("body")).not_to_have_class("busy")


def test_keys_type_in_the_chosen_cell_none_is_lost_and_undo_and_redo_outlive_a_reload(page, lake):
    with dashboard(lake) as url:
        open_document(page, url, lake, SUMS)
        cell(page, "Coal").click()
        page.keyboard.type("ax 1")
        cell(page, "10").click()
        for key in ("Delete", "ArrowLeft", "Alt+i", *"Oil", "Tab", *"60", "Enter"):
            page.keyboard.press(key)
        edited = "Grain", "", "Oil", "60", "ax 1", "30", "Total", "90"
        shows(page, *edited)

        page.reload()
        shows(page, *edited)
        for _ in range(3):
            page.keyboard.press("Control+z")
        shows(page, "Grain", "", *edited[4:])
        page.reload()
        shows(page, "Grain", "", *edited[4:])
        for _ in range(3):
            page.keyboard.press("Control+Shift+Z")
        shows(page, *edited)

        page.get_by_role("button", name="Describe").click()
        page.get_by_label("Unit").fill("In thousands of US dollars")
        page.get_by_label("Period").fill("Year ended 31 December 2024")
        page.keyboard.press("Enter")
        confirmed(page, "set a table's caption, unit or period")
    assert rows(lake, "reviews") == []
    oil = {"row_label": "Oil", "amount": 60_000, "unit": "USD", "period_end": date(2024, 12, 31), "period_months": 12}
    assert oil in rows(lake, "facts", ", ".join(oil))


def test_typed_text_follows_its_cell_past_a_colleague_s_edit_or_is_refused_and_kept(browser, page, lake):
    with dashboard(lake) as url, tab(browser, "Bob") as other:
        for each in (page, other):
            open_document(each, url, lake, SUMS)
        cell(page, "30").click()
        page.keyboard.type("80")
        cell(other, "Grain").click()
        other.keyboard.press("Alt+i")
        confirmed(other, "inserted a row")
        page.keyboard.press("Enter")
        shows(page, "Grain", "10", "", "", "Coal", "80", "Total", "90")

        cell(page, "10").click()
        page.keyboard.type("11")
        other.reload()
        cell(other, "Grain").click()
        other.keyboard.press("Alt+c")
        confirmed(other, "merged columns")
        page.keyboard.press("Enter")
        expect(page.locator(".reasons q")).to_have_text("11")
    assert sorted(row["kind"] for row in rows(lake, "corrections")) == ["cell", "insert_row", "merge_columns"]


def test_a_verdict_whose_answer_is_lost_is_saved_once_and_says_so(page, lake):
    with dashboard(lake) as url:
        open_document(page, url, lake, SUMS)
        page.route("**/api/verdict*", lambda route: (route.fetch(), route.abort()), times=1)
        page.route("**/api/document*", lambda route: route.abort())
        page.keyboard.press("a")
        confirmed(page, "Saved.")
    assert rows(lake, "reviews", "verdict") == [{"verdict": "accept"}]
