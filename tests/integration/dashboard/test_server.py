"""The server's answers, with no browser."""

import io
import json
import shutil
import signal
import socket
import subprocess
import sys
import uuid

import httpx
import openpyxl
import pytest
from support.browser import PATIENCE_SECONDS, dashboard
from support.lakes import by_name, cli, ingest, rows
from support.pdfs import text_pdf

from pdflake.lake.part_cache import PartCache
from pdflake.lake.store import Lake
from pdflake.lake.transactions import Change, writing


def client_of(url):
    return httpx.Client(base_url=f"{url}api/", trust_env=False, timeout=PATIENCE_SECONDS)


@pytest.fixture(scope="module")
def client(site):
    """For tests that change nothing."""
    with dashboard(site / "lake") as url, client_of(url) as client:
        client.ids = {name: row["doc_id"] for name, row in by_name(site / "lake").items()}
        yield client


def get(client, name, /, **values):
    answer = client.get(name, params=values)
    assert answer.status_code == 200, answer.text
    return answer.json()


def test_the_command_listens_on_loopback_and_ends_on_ctrl_c(lake):
    command = [sys.executable, "-m", "pdflake", "dashboard", "--lake", lake, "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = next(word for word in process.stdout.readline().split() if word.startswith("http://127.0.0.1:"))
            page = httpx.get(url, trust_env=False, timeout=PATIENCE_SECONDS)
            process.send_signal(signal.SIGINT)
            assert process.wait(PATIENCE_SECONDS) == 0
        finally:
            process.kill()
    assert "<title>pdflake</title>" in page.text
    assert "default-src 'self'" in page.headers["content-security-policy"]


def test_a_missing_lake_and_a_busy_port_are_explained(lake, tmp_path):
    assert "there is no lake here" in cli("dashboard", "--lake", tmp_path / "nowhere")[2]
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, err = cli("dashboard", "--lake", lake, "--port", taken.getsockname()[1])
    assert status == 2
    assert "--port" in err


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
        {"Content-Type": "text/plain"},
        {"Host": "elsewhere.invalid"},
    ],
)
def test_only_the_dashboard_s_own_page_may_give_a_verdict(client, headers):
    doc_id = client.ids["two.pdf"]
    by = {"doc_id": doc_id, "seen": get(client, "document", doc=doc_id)["version"], "action_id": uuid.uuid4().hex}
    assert client.post("verdict", json={"by": by, "verdict": "reject"}, headers=headers).status_code == 403
    assert get(client, "history")["total"] == 0


def test_a_request_that_makes_no_sense_is_refused_with_its_cause(client):
    by = {"doc_id": client.ids["two.pdf"], "seen": "", "action_id": "../elsewhere"}
    answers = {
        "offset": client.get("queue", params={"offset": -1}),
        "no document": client.get("document", params={"doc": "nothing"}),
        "no page 9": client.get("picture", params={"doc": client.ids["two.pdf"], "page": 9}),
        "action_id": client.post("verdict", json={"by": by, "verdict": "accept"}),
        "not a JSON object": client.post("verdict", json=3),
    }
    for cause, answer in answers.items():
        assert (answer.status_code, cause in answer.json()["error"]) == (400, True)


def test_a_search_ignores_spacing_and_goes_on_to_the_last_hit(client):
    found, more = [], {}
    while more is not None:
        answer = get(client, "pages", text="nee  DLE", **more)
        found, more = found + answer["rows"], answer["more"]
    assert sorted(hit["page"] for hit in found) == list(range(1, 57))
    assert {hit["text"][1] for hit in found} == {"Needle"}
    assert get(client, "pages", text="needle", name="notes")["rows"] == []


def test_a_search_takes_any_apostrophe_and_marks_only_what_it_found(client):
    [hit] = get(client, "pages", text="owner’s")["rows"]
    [word], [part] = (
        get(client, "hits", doc=hit["doc_id"], page=hit["page"], text=text) for text in ("owner’s", "own")
    )
    assert (hit["text"][1], part[0]) == ("owner's", word[0])
    assert part[2] < word[2]


def test_a_run_s_counts_are_those_of_its_lists_and_what_changed_comes_first(site, lake, tmp_path):
    (inbox := tmp_path / "new").mkdir()
    (inbox / "again.pdf").touch()
    (inbox / "broken.pdf").write_text("%PDF-1.4 and no more")
    text_pdf(inbox / "draft.pdf", "DRAFT")
    rule = {"type": "expect_column_values_to_not_match_regex", "kwargs": {"column": "text", "regex": "DRAFT"}}
    suite = {"name": "pages", "expectations": [rule | {"severity": "warning", "meta": {"check": "draft"}}]}
    (tmp_path / "suite.json").write_text(json.dumps(suite))
    (tmp_path / "pdflake.toml").write_text(f"[checks]\nsuites = ['{tmp_path}/suite.json']")
    run = ingest(inbox, lake, "--config", tmp_path / "pdflake.toml")["run_id"]
    with dashboard(lake) as url, client_of(url) as client:
        for chosen in (run, ""):
            counts = get(client, "overview", run=chosen)["counts"]
            for status, count in counts["status"].items():
                assert get(client, "documents", status=status, run=chosen)["total"] == count
            for check, count in (counts["check"] | counts["remark"]).items():
                assert get(client, "flagged", check=check, run=chosen)["documents"] == count
        assert get(client, "overview", run=run)["counts"]["status"] == {"failed": 2, "review": 1}
        [news] = get(client, "trends")["news"]
        assert {"measure": "check", "name": "draft", "count": 1, "share": 0.5, "usual": 0} in news["changes"]

        text_pdf(inbox / "broken.pdf", "Mended")
        ingest(inbox, lake)
        failed = get(client, "overview", run=run)["failed"]["rows"]
    assert [(row["file_name"], bool(row["error"])) for row in failed] == [("again.pdf", True), ("broken.pdf", True)]


def test_a_table_is_downloaded_whole_and_its_text_stays_text(client):
    doc = client.ids["long.pdf"]
    [table] = get(client, "document", doc=doc, page=2)["tables"]
    csv, xlsx = (
        client.get("download", params={"doc": doc, "table": table["table_id"], "form": f}) for f in ("csv", "xlsx")
    )
    lines = csv.content.decode("utf-8-sig").splitlines()
    assert (lines[:3], lines[-1], len(lines)) == (["Cargo,Code", "Grain,12345678901234567890", "'=1+1,2"], "Gas,4", 9)
    assert openpyxl.load_workbook(io.BytesIO(xlsx.content)).active["A3"].data_type == "s"


def test_an_attached_file_has_a_picture_and_a_moved_one_says_why_not(client):
    packed, moved = (
        client.get("picture", params={"doc": client.ids[n], "page": 1}) for n in ("packed.pdf", "moved.pdf")
    )
    assert packed.content.startswith(b"\x89PNG")
    assert "moved.pdf has moved or is gone" in moved.json()["error"]
    assert get(client, "hits", doc=client.ids["moved.pdf"], page=1, text="gam ma")


def test_copies_count_once_and_a_run_keeps_its_figures_when_its_documents_are_read_again(site, lake, tmp_path):
    flags = ("--workers", "1", "--config", site / "pdflake.toml")
    with dashboard(lake) as url, client_of(url) as client:
        before, [first] = get(client, "overview"), get(client, "trends")["ingest"]
        (tmp_path / "new").mkdir()
        shutil.copy(site / "in" / "two.pdf", tmp_path / "new" / "2.pdf")
        second = ingest(tmp_path / "new", lake, *flags)["run_id"]
        assert get(client, "overview")["counts"] == before["counts"]
        assert [row["file_name"] for row in get(client, "overview", run=second)["copies"]["rows"]] == ["2.pdf"]
        assert get(client, "overview", run=first["run_id"])["copies"]["total"] == 0
        assert "two.pdf" in [row["file_name"] for row in get(client, "queue")["rows"]]

        ingest(site / "in" / "two.pdf", lake, *flags, "--reprocess")
        runs = get(client, "trends")["ingest"]
    assert runs[0] == first
    assert [run["shares"]["check"] and run["shares"]["check"]["totals_add_up"] for run in runs] == [0.2, None, 1]


def test_a_reading_that_a_commit_cuts_through_is_made_again(lake):
    cache, counts = PartCache(Lake.open(str(lake))), []

    def count():
        counts.append(cache.read("documents", ["source"]).num_rows)
        if len(counts) == 1:
            with writing(str(lake)) as writer:
                writer.commit(Change(remove={"documents": ("file_name", ["empty.pdf"])}))
        return counts[-1]

    assert cache.between_commits(count) == len(rows(lake, "documents")) == counts[0] - 1
