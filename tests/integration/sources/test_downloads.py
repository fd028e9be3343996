import gzip
import logging
import os
import pickle
import re
import socket
import socketserver
import threading
import time
from email.utils import formatdate
from pathlib import Path

import httpx
import pytest
from support.lakes import by_name, ingest, rows
from support.pdfs import text_pdf
from support.web import reply, serving

from pdflake.core.errors import DocumentError, UnreachableError
from pdflake.core.settings import parse_settings
from pdflake.runs.plan import identify
from pdflake.sources.discover import fetch, list_sources, preferring_cache
from pdflake.sources.source import Source
from pdflake.sources.web.proxies import proxy_for
from pdflake.sources.web.urls import public_url

PDF = b"%PDF-1.7\n" + b"0" * 9000 + b"\n%%EOF\n"
NOW = "Fri, 01 Mar 2024 09:30:00 GMT"


@pytest.fixture(autouse=True)
def _no_proxy(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)


def get(url, fall_back=True, reprocess=False, **download):
    settings = parse_settings({"download": {"backoff": 0} | download, "reprocess": reprocess})
    return fetch(Source.web(url), Path("cache"), settings, fall_back=fall_back).read_bytes()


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
        (lambda h: reply(h, gzip.compress(PDF + PDF)[:-12], Content_Encoding="gzip"), "cut short", 3),
        (lambda h: reply(h, status=503, Retry_After="Wed, 21 Oct 99999999999 07:28:00 GMT"), "HTTP 503", 3),
        (lambda h: reply(h, status=503, Retry_After="9" * 400), "download.max_wait", 1),
    ],
)
def test_a_fault_names_its_cause_and_caches_nothing(route, cause, attempts):
    with serving({"/a.pdf": route}) as site, pytest.raises(DocumentError, match=cause) as caught:
        get(f"{site.url}/a.pdf", retries=2, max_mb=1)
    assert isinstance(caught.value, UnreachableError) == (cause != "download.max_mb")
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
        assert [get(f"{site.url}/a.pdf?sv=1&sig={n}") for n in range(4)] == [PDF, PDF, PDF + b"new", PDF + b"new"]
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
    assert (public_url(url), source.name) == (public, name)
    assert re.sub(r".auth=~~\w{16}$", "", source.key) == public
    assert Source.web(source.key).key == source.key


def test_a_token_that_may_name_the_file_keeps_files_apart():
    first, second = (public_url(f"https://h.test/get?token={token}") for token in ("hunter2", "hunter3"))
    assert first != second
    assert "hunter" not in first
    assert public_url(first) == first


def test_a_whole_gzip_reply_is_unpacked():
    with serving({"/a.pdf": lambda h: reply(h, gzip.compress(PDF), Content_Encoding="gzip")}) as site:
        assert get(f"{site.url}/a.pdf") == PDF


@pytest.mark.parametrize("etag", ['"1"', None])
@pytest.mark.parametrize(
    ("refusal", "cause"),
    [(lambda h: reply(h, status=401), "HTTP 401"), (lambda h: reply(h, b"<html>Log in"), "an HTML page")],
)
def test_a_cached_file_that_is_now_refused_is_not_called_unchanged(etag, refusal, cause):
    routes = {"/a.pdf": lambda h: reply(h, PDF, ETag=etag)}
    with serving(routes) as site:
        get(f"{site.url}/a.pdf")
        routes["/a.pdf"] = refusal
        with pytest.raises(UnreachableError, match=cause) as caught:
            get(f"{site.url}/a.pdf", fall_back=False)
    assert caught.value.cached.read_bytes() == PDF


@pytest.mark.parametrize(
    "headers", [{}, {"Last_Modified": "never"}, {"Last_Modified": NOW}], ids=["none", "junk", "now"]
)
def test_with_nothing_to_ask_by_a_change_of_the_same_size_is_seen(headers):
    bodies = [PDF + b"1", PDF + b"2"]

    def route(handler):
        handler.date_time_string = lambda: NOW
        reply(handler, bodies.pop(0), 304 if handler.headers["If-Modified-Since"] else 200, **headers)

    with serving({"/a.pdf": route}) as site:
        assert [get(f"{site.url}/a.pdf") for _ in range(2)] == [PDF + b"1", PDF + b"2"]


def test_what_was_read_earlier_is_had_with_no_request():
    with serving({"/a.pdf": PDF}) as site:
        for _ in range(2):
            path = fetch(Source.web(f"{site.url}/a.pdf"), Path("cache"), preferring_cache(parse_settings({})))
    assert (path.read_bytes(), len(site.requests)) == (PDF, 1)


def test_an_earlier_date_is_asked_by_unless_all_is_read_again():
    with serving({"/a.pdf": lambda h: reply(h, PDF, Last_Modified=NOW)}) as site:
        assert [get(f"{site.url}/a.pdf", reprocess=again) for again in (False, False, True)] == [PDF] * 3
    assert [headers["If-Modified-Since"] for _, headers, _ in site.requests] == [None, NOW, None]


def keys(*queries):
    listing = list_sources([f"https://h.test/a.pdf?{query}" for query in queries], parse_settings({}))
    return [source.key for source in listing.files], listing


def test_urls_that_differ_only_in_a_key_or_token_are_different_files():
    for name in ("key", "token", "Ticket", "sig=1&key", "sig", "api_key"):
        found, _ = keys(f"{name}=hunter2", f"{name}=hunter3", f"{name}=hunter2")
        assert len(found) == 2
        assert "hunter" not in str(found)
    for name in ("key", "token", "sig=1&key", "jwt", "access_token", "auth", "sig", "api_key"):
        assert keys(f"{name}=hunter2")[0] != keys(f"{name}=hunter3")[0]


def test_two_users_of_one_url_are_kept_apart_with_no_trace_of_a_password():
    def sources(*logins):
        urls = [f"https://{login}@h.test/a.pdf" for login in logins]
        return [source.key for source in list_sources(urls, parse_settings({})).files]

    assert len(found := sources("ann:one", "bob:two")) == 2
    assert found == sources("ann:three", "bob:four")
    assert found == sources("ann:one", "ann:two") + sources("bob:two")


@pytest.mark.parametrize(
    "query", ["X-Amz-Security-Token={}", "Expires={0}&Signature={0}", "auth_key={}", "sv=1&sig={}"]
)
def test_a_url_that_is_signed_afresh_stays_one_source(query):
    assert keys(query.format(1))[0] == keys(query.format(2))[0] == ["https://h.test/a.pdf"]


def test_an_earlier_spelling_of_a_url_goes_once_its_bytes_are_under_the_new_one():
    (key,), listing = keys("key=7")
    old, other = "https://h.test/a.pdf", keys("key=8")[0][0]
    assert listing.superseded({old: "x", key: "x", other: "y", "https://h.test/b.pdf": "x"}) == [old]
    assert listing.superseded({old: "x", key: None}) == listing.superseded({old: "x", key: "y"}) == []


@pytest.mark.parametrize(
    ("entry", "exempt", "proxied"),
    [
        ("[::1]", "http://[::1]:81", "http://[::2]"),
        ("fd00::/8", "http://[fd12::1]", "http://[fe00::1]"),
        ("10.0.0.0/8", "http://10.1.2.3", "http://11.1.2.3"),
        (".Corp.test", "https://files.corp.test", "https://mycorp.test"),
        ("h.test:443", "https://h.test", "http://h.test"),
    ],
)
def test_which_hosts_are_reached_without_the_proxy(monkeypatch, entry, exempt, proxied):
    monkeypatch.setenv("ALL_PROXY", "proxy.test:3128")
    monkeypatch.setenv("NO_PROXY", f"localhost, fe80::/10,{entry}")
    assert (proxy_for(httpx.URL(exempt)), proxy_for(httpx.URL(proxied))) == (None, "http://proxy.test:3128")


@pytest.fixture
def proxy():
    """Its `talk` is called with each connection."""

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            self.server.calls += 1
            self.server.talk(self.request)

    with socketserver.TCPServer(("127.0.0.1", 0), Handler) as server:
        server.calls, server.address = 0, f"127.0.0.1:{server.server_address[1]}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_socks_proxy_is_used(proxy, monkeypatch):
    def talk(client):
        for answer in (b"\5\0", b"\5\0\0\1" + socket.inet_aton("127.0.0.1") + b"\0\0"):
            client.recv(4096)
            client.sendall(answer)
        client.recv(4096)
        client.sendall(b"HTTP/1.0 200 OK\r\n\r\n" + PDF)

    proxy.talk = talk
    monkeypatch.setenv("ALL_PROXY", f"socks5://{proxy.address}")
    with serving({}) as site:
        assert get(f"{site.url}/a.pdf") == PDF


@pytest.mark.parametrize(
    ("scheme", "status", "cause", "calls"),
    [
        ("http", 503, "the proxy answered HTTP 503", 3),
        ("http", 407, "the proxy answered HTTP 407", 1),
        ("socks5", 400, "the proxy failed", 3),
        ("socks4", 400, "ALL_PROXY should be", 0),
    ],
)
def test_a_proxy_that_refuses_is_named(proxy, monkeypatch, scheme, status, cause, calls):
    proxy.talk = lambda client: (client.recv(4096), client.sendall(b"HTTP/1.1 %d No\r\n\r\n" % status))
    monkeypatch.setenv("HTTPS_PROXY", f"{scheme}://ann:hunter2@{proxy.address}")
    with pytest.raises(UnreachableError, match=cause) as caught:
        get(f"https://{proxy.address}/a.pdf", retries=2)
    assert proxy.calls == calls
    assert "hunter2" not in str(caught.value)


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


def test_a_new_token_adds_another_document_and_renames_the_same_one(lake):
    one, two = (text_pdf(Path("a.pdf"), text).read_bytes() for text in ("One", "Two"))
    files = {"1": one, "2": two, "4": two}

    def route(handler):
        body = files.get(handler.path[-1], b"")
        reply(handler, body, 304 if handler.headers["If-None-Match"] else 200 if body else 403, ETag='"same"')

    with serving({"/report.pdf": route}) as site:
        exits = [ingest(f"{site.url}/report.pdf?token={n}", lake, "--workers", 1)["exit"] for n in "1234"]
    assert exits == [0, 0, 3, 0]
    assert sorted(row["text"].split()[0] for row in rows(lake, "pages")) == ["One", "Two"]
    assert [row["status"] for row in rows(lake, "documents")] == ["ok", "ok"]
    assert sorted(path.read_bytes() for path in lake.rglob("downloads/*.pdf")) == sorted([one, two])
