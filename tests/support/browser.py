"""The dashboard on a real socket, and headless Chromium to look at it."""

import contextlib
import re
import socket
import threading

import uvicorn
from playwright.sync_api import expect, sync_playwright

from pdflake.core.settings import load_settings
from pdflake.dashboard.app import make_app
from pdflake.dashboard.session import Session
from pdflake.lake.store import Lake
from support.lakes import require

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE_SECONDS = 180

expect.set_options(timeout=PATIENCE_SECONDS * 1000)


@contextlib.contextmanager
def dashboard(lake):
    """Gives the address of a dashboard in this process. On leaving, what was saved has been committed if it can be."""
    app = make_app(Session(load_settings(lake=str(lake))))
    server = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/"
        finally:
            server.should_exit = True
            thread.join()


@contextlib.contextmanager
def chromium():
    program = require("chromium")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program, args=QUIET) as browser:
        yield browser


@contextlib.contextmanager
def tab(browser, reviewer="Ann"):
    """One reviewer's window, at laptop size. It fails if a script does, or asks for anything beyond this machine."""
    size = {"width": 1280, "height": 720}
    with browser.new_context(viewport=size, permissions=["clipboard-read", "clipboard-write"]) as context:
        context.add_init_script(f"localStorage.reviewer = {reviewer!r}")
        page, faults = context.new_page(), []
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.route(
            lambda url: not url.startswith(("http://127.0.0.1:", "blob:")),
            lambda route: (faults.append(route.request.url), route.abort()),
        )
        try:
            yield page
        finally:
            assert not faults


def open_document(page, url, lake, name, more=""):
    [row] = Lake.open(str(lake)).read("documents", file_name=[name]).to_pylist()
    page.goto(f"{url}?view=document&doc={row['doc_id']}{more}")
    expect(page.get_by_role("heading", name=name)).to_be_visible()


def confirmed(page, words):
    expect(page.get_by_role("status")).to_contain_text(words)
    expect(page.locator("body")).not_to_have_class("busy")


def cell(page, text):
    return page.locator("table.grid").get_by_text(text, exact=True)


def correct(page, before, after):
    cell(page, before).dblclick()
    page.get_by_label("Corrected text").fill(after)
    page.keyboard.press("Enter")
    expect(cell(page, after)).to_have_class(re.compile("corrected"))
