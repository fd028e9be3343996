import os
import random
import subprocess
import sys
import time
from pathlib import Path
from types import SimpleNamespace

import pyarrow as pa
import pyarrow.dataset as ds
import pytest
from botocore.awsrequest import AWSResponse
from botocore.exceptions import ReadTimeoutError
from pyarrow.fs import S3FileSystem
from support import killed_s3
from support.changes import change, put, texts
from support.lakes import cli, ingest, rows
from support.pdfs import text_pdf
from support.prefect_server import free_port

from pdflake.core import s3
from pdflake.core.errors import DocumentError, PdflakeError, TransientError, UsageError
from pdflake.core.settings import parse_settings
from pdflake.lake import transactions
from pdflake.lake.parts.repair import repair
from pdflake.lake.storage import lease
from pdflake.lake.store import Lake
from pdflake.sources.discover import list_sources
from pdflake.sources.objects import fetch_object, list_objects, object_is_gone
from pdflake.sources.source import Source
from pdflake.warehouse.loading import load_warehouse


def upload(bucket, key, data=b""):
    s3.client().put_object(Bucket=bucket, Key=key, Body=data)


def keys(bucket, prefix):
    return [found["Key"] for found in s3.objects(bucket, prefix)]


@pytest.fixture
def hook(bucket):
    """Adds a handler to the events of the S3 client, for this test."""
    events, added = s3.client().meta.events, []

    def add(event, handler):
        added.append((event, handler))
        events.register_first(event, handler)

    yield add
    for event, handler in added:
        events.unregister(event, handler)


def test_from_a_bucket_to_a_bucket_gives_the_rows_of_a_local_run(bucket, inbox, lake, tmp_path):
    for name in "a.pdf", "年报 #1+2%.PDF", "gone.pdf":
        upload(bucket, f"in/{name}", text_pdf(inbox / name, f"File of {len(name)} letters").read_bytes())
    source, url = f"s3://{bucket}/in", f"s3://{bucket}/my lake/"
    assert sum(ingest(source, url, "--workers", "1")["documents"].values()) == 3
    upload(bucket, "in/a.pdf", text_pdf(inbox / "a.pdf", "Changed").read_bytes())
    s3.client().delete_object(Bucket=bucket, Key="in/gone.pdf"), (inbox / "gone.pdf").unlink()
    again = ingest(source, url, "--prune")
    assert (sum(again["documents"].values()), again["unchanged"], again["pruned"]) == (1, 1, 1)

    ingest(inbox, lake, "--workers", "1")
    arrows_own = S3FileSystem(
        access_key="test", secret_key="test-secret", region="us-east-1", endpoint_override=s3.client().meta.endpoint_url
    )
    plain = ds.dataset(f"{bucket}/my lake/pages", filesystem=arrows_own).to_table()
    assert plain.sort_by("doc_id").to_pylist() == rows(lake, "pages")
    assert load_warehouse(url, "duckdb:///a.db").written["pages"] == 2
    assert cli("export", "--lake", url, "--format", "md", "--out", "out")[0] == 0
    assert "Changed" in Path("out/a.md").read_text()
    assert not list((tmp_path / "cache").rglob("*.pdf"))


def test_scans_go_through_the_client_that_writes_and_fetch_only_their_columns(bucket, hook):
    url, text, fetched = f"s3://{bucket}/lake", random.Random(1).randbytes(1 << 20).hex(), []
    with transactions.writing(url) as writer:
        writer.commit(transactions.Change({"pages": pa.table({"doc_id": ["a"], "text": [text]})}))
    hook("after-call.s3.GetObject", lambda parsed, **_: fetched.append(parsed["ContentLength"]))
    assert Lake(url).read("pages", ["doc_id"]).to_pylist() == [{"doc_id": "a"}]
    assert 0 < sum(fetched) < 1 << 19
    assert Lake(url).read("pages", ["text"]).to_pylist() == [{"text": text}]


def test_a_damaged_lake_in_a_bucket_is_refused_and_repaired(bucket):
    put(url := f"s3://{bucket}/lake", a="Alpha")
    upload(bucket, part := keys(bucket, "lake/cells/")[-1])
    for attempt in lambda: put(url, b="Beta"), lambda: Lake(url).read("cells"):
        with pytest.raises(PdflakeError, match=part.removeprefix("lake/")):
            attempt()
    assert repair(url).documents_to_read == 1
    put(url, a="Alpha")
    assert texts(Lake.open(url)) == {"a": "Alpha"}


def test_a_listing_of_more_than_a_thousand_keys(bucket):
    for number in range(1003):
        upload(bucket, f"many/{number}.pdf")
    assert len({source.uri for source in list_objects(f"s3://{bucket}/many/")}) == 1003
    assert len(Lake(f"s3://{bucket}").storage.listing("many")) == 1003


def test_a_source_is_a_key_a_prefix_or_a_pattern(bucket):
    for key in "in/a.pdf", "in/deep/b.PDF", "in/notes.txt", "in/deep/", "inner/c.pdf", "what?/d.pdf", "whats/e.pdf":
        upload(bucket, key)
    for path, names in {
        "": "abcde", "in": "ab", "in/": "ab", "in/a.pdf": "a", "in/*.pdf": "a", "in*": "abc", "**/b.*": "b",
        "what?": "d", "none": "",
    }.items():  # fmt: skip
        (scope,) = list_sources([f"s3://{bucket}/{path}"], parse_settings({})).scopes
        assert "".join(source.name[0] for source in scope.files) == names, path
        assert all(scope.covers(source.key) for source in scope.files)
        assert not scope.covers(f"s3://{bucket}-2/{path}")
    assert next(list_objects(f"s3://{bucket}/in/a.pdf")) == next(list_objects(f"s3://{bucket}/in"))


def test_only_a_key_that_is_known_to_be_missing_is_gone(bucket):
    upload(bucket, "a.pdf")
    uris = f"s3://{bucket}/a.pdf", f"s3://{bucket}/a.p", f"s3://{bucket}x/a.pdf"
    assert [object_is_gone(uri) for uri in uris] == [False, True, False]


def test_errors_name_their_cause(bucket, monkeypatch, tmp_path):
    with pytest.raises(DocumentError, match="NoSuchKey"):
        fetch_object(Source(f"s3://{bucket}/a.pdf", "a.pdf"), tmp_path)
    with pytest.raises(UsageError, match="NoSuchBucket"):
        Lake.open(f"s3://{bucket}x/lake")
    with pytest.raises(UsageError, match="no lake here"):
        Lake.open(f"s3://{bucket}/lake")
    with pytest.raises(UsageError, match="AWS_ACCESS_KEY_ID") as caught:
        Lake.open(f"s3://key:w0rd@{bucket}/lake")
    assert "w0rd" not in str(caught.value)
    monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{free_port()}")
    monkeypatch.setenv("AWS_MAX_ATTEMPTS", "1")
    with pytest.raises(TransientError, match="does not answer"):
        Lake.open(f"s3://{bucket}/lake")


def test_a_kill_before_each_write_of_a_commit_loses_and_doubles_nothing(bucket):
    before, after = {"kept": "Kept", "changed": "Old"}, {"kept": "Kept", "changed": "New", "added": "Added"}
    put(f"s3://{bucket}/start", **before)
    root = Path(killed_s3.__file__).parents[1]
    writes = int(subprocess.check_output([sys.executable, "-m", "support.killed_s3", bucket], cwd=root))
    outcomes = []
    for step in range(1, writes + 1):
        url = f"s3://{bucket}/{step}"
        ids = Lake(url).read("pages")["doc_id"].to_pylist()
        assert len(ids) == len(set(ids))
        outcomes.append(texts(Lake.open(url)))
        with Lake(url).storage.locked(0):
            assert keys(bucket, f"{step}/_pdflake/staging") == []
    turn = outcomes.index(after)
    assert turn > 0
    assert outcomes == [before] * turn + [after] * (writes - turn)


def test_a_live_writer_keeps_its_lease_and_a_second_is_refused(bucket, monkeypatch):
    monkeypatch.setattr(lease, "RENEW_SECONDS", 0.05)
    monkeypatch.setattr(transactions, "LOCK_WAIT_SECONDS", 0)
    url, place = f"s3://{bucket}/lake", {"Bucket": bucket, "Key": "lake/_pdflake/lease.json"}
    with transactions.writing(url) as writer:
        first = s3.client().head_object(**place)["ETag"]
        while s3.client().head_object(**place)["ETag"] == first:
            time.sleep(0.05)
        with pytest.raises(TransientError, match="another pdflake run is writing"):
            put(url, b="Beta")
        writer.commit(change(writer, a="Alpha"))
    put(url, b="Beta")
    assert texts(Lake.open(url)) == {"a": "Alpha", "b": "Beta"}


def test_a_writer_that_slept_past_its_lease_cannot_commit(bucket, monkeypatch):
    monkeypatch.setattr(lease, "RENEW_SECONDS", 3600)
    url = f"s3://{bucket}/lake"
    with transactions.writing(url) as sleeper:
        late = change(sleeper, a="Late")
        monkeypatch.setattr(lease, "LEASE_SECONDS", -5)
        put(url, a="Alpha")
        with pytest.raises(TransientError, match="took this lake over"):
            sleeper.commit(late)
    assert texts(Lake.open(url)) == {"a": "Alpha"}


def test_a_lease_from_another_machine_is_respected_until_it_runs_out(bucket, monkeypatch):
    upload(bucket, "_pdflake/lease.json", b'{"holder": {"host": "elsewhere", "pid": %d}, "steps": []}' % os.getpid())
    monkeypatch.setattr(transactions, "LOCK_WAIT_SECONDS", 0)
    with pytest.raises(TransientError, match="lets go after"):
        put(f"s3://{bucket}", a="Alpha")
    monkeypatch.setattr(lease, "LEASE_SECONDS", -5)
    put(f"s3://{bucket}", a="Alpha")
    assert texts(Lake.open(f"s3://{bucket}")) == {"a": "Alpha"}


def test_a_commit_whose_answer_was_lost_still_counts(bucket, hook):
    url, lost = f"s3://{bucket}/lake", []

    def lose(request, **_):
        if request.url.endswith("lease.json") and not lost:
            lost.append(s3.client()._endpoint.http_session.send(request).status_code)
            raise ReadTimeoutError(endpoint_url=request.url)

    with transactions.writing(url) as writer:
        hook("before-send.s3.PutObject", lose)
        writer.commit(change(writer, a="Alpha"))
    assert (lost, texts(Lake.open(url))) == ([200], {"a": "Alpha"})


def test_a_server_that_ignores_conditions_is_refused(bucket, hook):
    def ignore(params, **_):
        params.pop("IfMatch", None), params.pop("IfNoneMatch", None)

    hook("provide-client-params.s3.PutObject", ignore)
    with pytest.raises(PdflakeError, match="ignores conditional writes"):
        put(f"s3://{bucket}/lake", a="Alpha")
    assert keys(bucket, "lake/") == ["lake/_pdflake/lease.json"]


def answer(request, status, code):
    body = f"<Error><Code>{code}</Code></Error>".encode()
    return AWSResponse(request.url, status, {}, SimpleNamespace(stream=lambda: [body]))


def test_a_store_that_matches_only_an_etag_without_quotes_holds_a_lake(bucket, hook, monkeypatch):
    def picky(request, **_):
        if b'"' in request.headers.get("If-Match", b""):
            return answer(request, 412, "PreconditionFailed")
        return None

    hook("before-send.s3.PutObject", picky)
    monkeypatch.setattr(transactions, "LOCK_WAIT_SECONDS", 0)
    put(url := f"s3://{bucket}/lake", a="Alpha")
    with transactions.writing(url), pytest.raises(TransientError, match="another pdflake run is writing"):
        put(url, b="Late")
    put(url, b="Beta")
    assert texts(Lake.open(url)) == {"a": "Alpha", "b": "Beta"}


@pytest.mark.parametrize(("status", "code"), [(412, "PreconditionFailed"), (501, "NotImplemented")])
def test_a_store_that_refuses_every_match_is_blamed_and_no_rival_is(bucket, hook, status, code):
    hook(
        "before-send.s3.PutObject",
        lambda request, **_: request.headers.get("If-Match") and answer(request, status, code),
    )
    for _ in range(2):
        with pytest.raises(PdflakeError, match=r"this server .* conditional writes") as caught:
            put(f"s3://{bucket}/lake", a="Alpha")
        assert not isinstance(caught.value, TransientError)
    assert keys(bucket, "lake/") == ["lake/_pdflake/lease.json"]


def test_only_the_checksum_that_every_store_knows_is_sent(bucket, hook):
    sent = []
    hook(
        "before-send.s3", lambda request, **_: sent.append((request.method, {name.lower() for name in request.headers}))
    )
    put(url := f"s3://{bucket}/lake", a="Alpha")
    assert texts(Lake.open(url)) == {"a": "Alpha"}
    assert not [name for _, names in sent for name in names if "checksum" in name or name == "x-amz-trailer"]
    assert {"content-md5" in names or "x-amz-copy-source" in names for method, names in sent if method == "PUT"} == {
        True
    }
