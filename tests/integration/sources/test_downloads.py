import gzip
import logging
import pickle
import threading
import time
from email.utils import formatdate
from pathlib import Path

import pytest
from support.lakes import by_name, ingest
from support.pdfs import text_pdf
from support.web import reply, serving

from pdflake.errors import DocumentError
from pdflake.settings import parse_settings
from pdflake.sources.discover import fetch
from pdflake.sources.source import Source
from pdflake.sources.urls import public_url
from pdflake.tasks.plan import identify

PDF = b"%PDF-1.7\n" + b"0" * 9000 + b"\n%%EOF\n"


def get(url, **download):
    settings = parse_settings({"download": {"backoff": 0} | download})
    return fetch(Source.web(url), Path("cache"), settings).read_bytes()


def in_turn(*steps):
    waiting = list(steps)
    return lambda handler: waiting.pop(0)(handler)


@pytest.mark.parametrize(
    ("route", "cause", "attempts"),
    [
        (None, "HTTP 404 Not Found", 1),
        (b"\n<!DOCTYPE html><p>Please log in", "an HTML page, not a PDF", 1),
        (lambda h: reply(h, PDF[:500], Content_Length=len(PDF)), "the connection was cut", 3),
        (lambda h: reply(h, PDF[:500], Content_Length=None), "the connection was cut", 3),
        (lambda h: None, "the connection was cut", 3),
        (lambda h: reply(h, status=503), "HTTP 503", 3),
        (lambda h: reply(h, status=429, Retry_After=3600), "download.max_wait", 1),
        (lambda h: reply(h, Content_Length=10**10), "download.max_mb", 1),
        (lambda h: reply(h, gzip.compress(PDF * 200), Content_Encoding="gzip"), "download.max_mb", 1),
        (lambda h: reply(h, status=302, Location="/a.pdf"), "redirects", 21),
    ],
    ids=["404", "html", "cut", "cut-unframed", "no-answer", "503", "long-wait", "large", "large-gzip", "loop"],
)
def test_a_fault_names_its_cause_and_caches_nothing(route, cause, attempts):
    with serving({"/a.pdf": route}) as site, pytest.raises(DocumentError, match=cause):
        get(f"{site.url}/a.pdf", retries=2, max_mb=1)
    assert len(site.requests) == attempts
    assert not list(Path("cache").iterdir())


def test_a_silent_server_times_out():
    over = threading.Event()
    with serving({"/a.pdf": lambda _: over.wait(30)}) as site:
        with pytest.raises(DocumentError, match=r"download\.timeout"):
            get(f"{site.url}/a.pdf", timeout=0.1, retries=0)
        over.set()


@pytest.mark.parametrize("when", [lambda: 1, lambda: formatdate(time.time() + 2, usegmt=True)], ids=["seconds", "date"])
def test_a_retry_waits_as_long_as_it_is_told(when):
    route = in_turn(lambda h: reply(h, status=429, Retry_After=when()), lambda h: reply(h, PDF))
    with serving({"/a.pdf": route}) as site:
        assert get(f"{site.url}/a.pdf") == PDF
    assert site.requests[1][2] - site.requests[0][2] >= 1


def test_a_host_gets_only_so_many_requests_at_once():
    now, seen = [], []

    def slow(handler):
        now.append(handler)
        seen.append(len(now))
        time.sleep(0.03)
        now.remove(handler)
        reply(handler, PDF)

    with serving({"/a": slow}) as site:
        sources = [Source.web(f"{site.url}/a?id={n}") for n in range(12)]
        items = list(identify(sources, Path("work"), parse_settings({"download": {"per_host": 2}})))
    assert len({item.path for item in items if not item.error}) == 12
    assert max(seen) <= 2


def test_the_cache_is_checked_against_the_server_and_outlives_it():
    route = in_turn(
        lambda h: reply(h, PDF, ETag='"1"'),
        lambda h: reply(h, status=304),
        lambda h: reply(h, PDF + b"new", ETag='"2"'),
        lambda h: reply(h, status=404),
    )
    with serving({"/a.pdf": route}) as site:
        assert [get(f"{site.url}/a.pdf?sig={n}") for n in range(4)] == [PDF, PDF, PDF + b"new", PDF + b"new"]
        assert get(f"{site.url}/a.pdf", refresh="never") == PDF + b"new"
    assert [headers["If-None-Match"] for _, headers, _ in site.requests] == [None, '"1"', '"1"', '"2"']


def test_secrets_reach_the_server_and_nothing_else(caplog):
    with serving({"/a.pdf": PDF}) as site, caplog.at_level(logging.INFO):
        url = site.url.replace("://", "://ann:hunter2@") + "/a.pdf?token=hunter2"
        assert get(url) == PDF
    path, headers, _ = site.requests[0]
    assert (path, headers["Authorization"]) == ("/a.pdf?token=hunter2", "Basic YW5uOmh1bnRlcjI=")
    assert "/a.pdf" in caplog.text
    assert "hunter2" not in f"{caplog.text}{Source.web(url)}{pickle.dumps(Source.web(url))}"


@pytest.mark.parametrize(
    ("url", "public", "name"),
    [
        ("https://u:p@w@h.test/a%20b.pdf#page=2", "https://h.test/a%20b.pdf", "a b.pdf"),
        ("https://u:pa/ss#1@h.test/a.pdf", "https://h.test/a.pdf", "a.pdf"),
        ("https://h.test:8443/a@2.pdf", "https://h.test:8443/a@2.pdf", "a@2.pdf"),
        (
            "https://h.test/a.pdf?X-Amz-Date=1&X-Amz-Signature=s&versionId=7",
            "https://h.test/a.pdf?versionId=7",
            "a.pdf",
        ),
        ("https://h.test/a.pdf?sv=1&se=2&sp=r&sig=s", "https://h.test/a.pdf", "a.pdf"),
        ("https://h.test/get?id=7&api_key=s", "https://h.test/get?id=7", "get-7"),
        ("https://h.test/..%2F..%2Fa.pdf", "https://h.test/..%2F..%2Fa.pdf", "_.._a.pdf"),
    ],
)
def test_the_public_form_of_a_url(url, public, name):
    source = Source.web(url)
    assert (source.key, source.name) == (public, name)


def test_a_token_that_may_name_the_file_keeps_files_apart():
    first, second = (public_url(f"https://h.test/get?token={token}") for token in ("hunter2", "hunter3"))
    assert first != second
    assert "hunter" not in first
    assert public_url(first) == first


def test_ingest_records_each_url_of_a_manifest(lake):
    routes = {"/good.pdf": text_pdf(Path("a.pdf"), "Hello").read_bytes(), "/page.pdf": b"<html>Gone</html>"}
    with serving(routes) as site:
        Path("list.csv").write_text("url\n" + "".join(f"{site.url}/{name}.pdf\n" for name in ("good", "page", "lost")))
        assert ingest("list.csv", lake, "--workers", 1)["exit"] == 3
        assert ingest("list.csv", lake, "--workers", 1)["unchanged"] >= 1
    assert {name: row["status"] for name, row in by_name(lake).items()} == {
        "good.pdf": "ok",
        "page.pdf": "failed",
        "lost.pdf": "failed",
    }
    assert [path for path, _, _ in site.requests].count("/good.pdf") == 1
