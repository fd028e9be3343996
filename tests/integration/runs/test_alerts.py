import json

import pytest
from support.lakes import cli, ingest, rows
from support.pdfs import text_pdf
from support.web import reply, serving, webhook

from pdflake.core.settings import parse_settings
from pdflake.core.settings.checks import CheckSettings, read_suite
from pdflake.expectations.drift import judge_drift
from pdflake.lake.transactions import writing
from pdflake.runs import alerts


@pytest.fixture(autouse=True)
def _no_waiting(monkeypatch):
    monkeypatch.setattr(alerts, "BACKOFF_SECONDS", 0.0)


def test_a_failed_gate_an_empty_source_and_a_broken_run_reach_a_webhook(inbox, lake, monkeypatch):
    with webhook() as (url, posts):
        monkeypatch.setenv("PDFLAKE_NOTIFY__TO", f"{url}/hook?token=w0rd")
        text_pdf(inbox / "a.pdf", "Alpha")
        ingest(inbox, lake)
        assert not posts
        (inbox / "bad.pdf").write_text("not a PDF")
        ingest(inbox, lake)
        with writing(str(lake)):
            cli("ingest", inbox, "--lake", lake, "--direct")
        (inbox / "a.pdf").unlink(), (inbox / "bad.pdf").unlink()
        ingest(inbox, lake)
    events = [body["message"].partition(":")[0] for _, body in posts]
    assert events == ["pdflake.gate.failed", "pdflake.run.failed", "pdflake.sources.empty"]
    assert {path for path, _ in posts} == {"/hook?token=w0rd"}
    assert "w0rd" not in str(rows(lake, "runs"))

    status, _, err = cli("ingest", inbox, "--lake", lake, "--direct")
    assert (status, "did not take the message" in err, "w0rd" in err) == (3, True, False)
    monkeypatch.setenv("PDFLAKE_NOTIFY__TO", "nonsense://w0rd")
    status, _, err = cli("ingest", inbox, "--lake", lake, "--direct")
    assert (status, "notify.to" in err, "w0rd" in err) == (2, True, False)


def alert(url):
    alerts.notify(parse_settings({"notify": {"to": url}}), [alerts.Alert("pdflake.run.failed", "why")])


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_an_alert_follows_a_webhook_that_has_moved(status, caplog):
    with webhook() as (url, posts), serving({"/old": lambda h: reply(h, status=status, Location=f"{url}/hook")}) as old:
        alert(old.url.replace("://", "://ann:w0rd@") + "/old")
    assert ([body["title"] for _, body in posts], caplog.text) == (["pdflake: a run failed"], "")
    assert old.requests[0][1]["Authorization"] == "Basic YW5uOncwcmQ="


@pytest.mark.parametrize(
    ("scheme", "statuses", "cause"),
    [
        ("http", [503, 429, 200], None),
        ("json", [503, 200], None),
        ("http", [503] * 4, "HTTP 503"),
        ("http", [404], "HTTP 404"),
        ("http", [303], "HTTP 303"),
        ("http", [302, 200], "to log in"),
        ("http", [301] * 6, "in a loop"),
        ("json", [301] * 4, "has moved"),
    ],
)
def test_an_alert_is_retried_and_is_never_lost_in_silence(scheme, statuses, cause, caplog):
    waiting = list(statuses)

    def route(handler):
        handler.rfile.read(int(handler.headers["Content-Length"]))
        reply(handler, status=waiting.pop(0), Location="/w0rd", Content_Type="text/html")

    with serving({"/w0rd": route}) as site:
        alert(site.url.replace("http", scheme) + "/w0rd")
    assert (waiting, "w0rd" in caplog.text) == ([], False)
    assert cause in caplog.text if cause else not caplog.text


@pytest.mark.parametrize(
    ("usual", "tonight", "fails"),
    [((5, 0), (0, 5), True), ((800, 200), (40, 60), True), ((800, 200), (2, 3), False), ((5, 95), (0, 100), False),
     ((1000, 0), (0, 2), False)],
)  # fmt: skip
def test_the_share_in_review_is_judged_against_earlier_runs(usual, tonight, fails):
    def run(ok, review):
        counts = {"quarantined": 0, "failed": 0, "pages": 1, "ocr_pages": 0, "characters": 1}
        return {"run_id": "r", "ok": ok, "review": review} | counts

    found = judge_drift(run(*tonight), [run(*usual)], CheckSettings())
    faults = [(row["check"], row["severity"]) for row in found["checks"].to_pylist()] if found else []
    assert faults == [("review_rate_drift", "critical")] * fails


def test_a_parameter_in_a_suite_takes_the_suites_value_or_is_named(tmp_path):
    kwargs = {"column": "page", "max_value": {"$PARAMETER": "most"}}
    suite = {"name": "pages", "expectations": [{"type": "expect_column_values_to_be_between", "kwargs": kwargs}]}
    (path := tmp_path / "suite.json").write_text(json.dumps(suite))
    status, _, err = cli("validate", "--lake", "lake", "--suite", path)
    assert (status, "suite.json: $PARAMETER most has no value" in err) == (2, True)
    path.write_text(json.dumps(suite | {"suite_parameters": {"most": 3}}))
    assert read_suite(path)["expectations"][0]["kwargs"] == {"column": "page", "max_value": 3}
