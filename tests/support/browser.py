"""The dashboard as a real process, and headless Chromium to look at it."""

import contextlib
import socket
import subprocess
import sys
import time

from playwright.sync_api import sync_playwright

from support.lakes import require

QUIET = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE_SECONDS = 120


@contextlib.contextmanager
def dashboard(lake):
    """Gives the address of `pdflake dashboard` on this lake."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [sys.executable, "-m", "pdflake", "dashboard", "--lake", str(lake), "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        try:
            assert f"http://127.0.0.1:{port}" in process.stdout.readline().decode()
            deadline = time.monotonic() + PATIENCE_SECONDS
            while not _answers(port):
                assert process.poll() is None and time.monotonic() < deadline, "the dashboard did not start"
                time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            process.kill()


@contextlib.contextmanager
def browser_page(width=1400, height=900):
    """A tab whose `outside` lists every request that it tried to make beyond this machine. None is let through."""
    chromium = require("chromium")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium, args=QUIET) as browser:
        page = browser.new_page(viewport={"width": width, "height": height})
        page.set_default_timeout(PATIENCE_SECONDS * 1000)
        page.outside = []
        page.route(
            lambda url: not url.startswith(("http://127.0.0.1:", "file:")),
            lambda route: (page.outside.append(route.request.url), route.abort()),
        )
        yield page


def open_view(page, name, heading=None):
    page.get_by_test_id("stSidebar").get_by_text(name, exact=True).click()
    page.get_by_role("heading", name=heading or name).wait_for()
    settle(page)


def settle(page):
    """Wait until the script has run to its end, and see that it raised nothing."""
    page.locator('[data-testid="stApp"][data-test-script-state="notRunning"]').wait_for()
    assert not page.get_by_test_id("stException").all_inner_texts()


def _answers(port):
    with socket.socket() as client:
        return client.connect_ex(("127.0.0.1", port)) == 0
