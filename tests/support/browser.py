"""The dashboard on a real socket, and headless Chromium to look at it."""

import contextlib
import socket
import threading

import uvicorn
from playwright.sync_api import sync_playwright

from pdflake.core.settings import load_settings
from pdflake.dashboard.app import make_app
from pdflake.dashboard.session import Session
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
    size = {"width": 1366, "height": 768}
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
