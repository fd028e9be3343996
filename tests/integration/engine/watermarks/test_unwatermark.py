import json

import pikepdf
import pytest
from pikepdf import Dictionary, Name
from support.lakes import cli
from support.marked import MARK, STYLES, build, seen
from support.prefect_server import eventually

import pdflake
from pdflake.core.errors import UsageError
from pdflake.runs.unwatermark.targets import targets
from pdflake.sources.source import Source


def sign(pdf, page, number):
    field = Dictionary(FT=Name.Sig, T="signed", V=Dictionary(ByteRange=[0, 1, 2, 3]))
    pdf.Root.AcroForm = Dictionary(Fields=[Dictionary(T="group", Kids=[field])])


def test_a_folder_keeps_its_subfolders_and_one_bad_file_costs_only_itself(inbox, tmp_path):
    build(inbox / "2023" / "report.pdf", STYLES["over"], sign, pages=1)
    plain = build(inbox / "2024" / "report.pdf", pages=1)
    build(inbox / "locked.pdf", pages=1, encryption=pikepdf.Encryption(user="tide", owner="tide"))
    (inbox / "notes.pdf").write_text("not a PDF")
    before = {path: path.read_bytes() for path in inbox.rglob("*.pdf")}

    status, out, _ = cli("unwatermark", inbox, "--out", "clean", "--direct", "--workers", 1, "--json")

    files = json.loads(out)["files"]
    assert status == 3
    assert [file["status"] for file in files] == ["cleaned", "unchanged", "failed", "failed"]
    assert "signature" in files[0]["warnings"][0]
    assert "--password-file" in files[2]["error"]
    written = sorted(path for path in (tmp_path / "clean").rglob("*") if path.is_file())
    assert written == [tmp_path / "clean" / year / "report.pdf" for year in ("2023", "2024")]
    assert seen(written[0]) == seen(plain)
    assert written[1].read_bytes() == plain.read_bytes()
    assert before == {path: path.read_bytes() for path in inbox.rglob("*.pdf")}


def test_a_dry_run_gives_the_evidence_and_writes_nothing(inbox, tmp_path):
    build(inbox / "a.pdf", STYLES["over"], STYLES["image with alpha"])
    status, out, _ = cli("unwatermark", inbox, "--out", "clean", "--dry-run", "--workers", 1, "--keep", MARK)
    assert status == 0
    assert "would remove image" in out
    assert f'left alone "{MARK}" (pages 1-4)' in out
    assert "slanted at 35°, 20% opaque" in out
    assert not (tmp_path / "clean").exists()


def test_a_source_is_never_overwritten(inbox, tmp_path):
    source = build(inbox / "a.pdf", STYLES["over"], pages=1)
    (tmp_path / "link").symlink_to(inbox)
    before = source.read_bytes()
    for out in (inbox, tmp_path / "link"):
        status, _, err = cli("unwatermark", source, "--out", out, "--direct")
        assert (status, "never overwritten" in err) == (2, True)
    assert source.read_bytes() == before


@pytest.mark.parametrize(("flags", "cause"), [((), "give --out"), (("--out", "x", "--text", " "), "empty text")])
def test_wrong_usage_is_refused_before_any_work(flags, cause, inbox):
    status, _, err = cli("unwatermark", build(inbox / "a.pdf", pages=1), *flags)
    assert (status, cause in err) == (2, True)


def test_equal_names_never_collide_and_stay_inside_the_folder(tmp_path):
    out, paths = tmp_path / "out", [tmp_path / "a" / "x.pdf", tmp_path / "b" / "x.pdf"]
    sources = [Source.local(path) for path in paths]
    assert targets(paths[:1], sources[:1], out) == [out / "x.pdf"]
    assert targets(paths, sources, out) == [out / "a" / "x.pdf", out / "b" / "x.pdf"]
    remote = [Source(f"https://example.org/{n}", name) for n, name in enumerate(["x.pdf", "X.pdf", "../up"])]
    found = targets([], remote, out)
    assert len({path.name.lower() for path in found}) == 3
    assert {path.parent for path in found} == {out}
    out.write_text("")
    with pytest.raises(UsageError, match="should be a folder"):
        targets(paths, sources, out)


def test_the_flow_runs_its_tasks_and_writes_the_copy(prefect_server, inbox, tmp_path):
    build(inbox / "a.pdf", STYLES["form"], pages=1)
    done = prefect_server.pdflake(
        "unwatermark", inbox, "--out", tmp_path / "clean", "--workers", "1", "--text", "x y z"
    )
    assert done.returncode == 0, done.stderr
    assert seen(tmp_path / "clean" / "a.pdf") == seen(build(tmp_path / "plain.pdf", pages=1))
    eventually(lambda: any(run["name"].startswith("strip") for run in prefect_server.find("task_runs")))


def test_no_letter_of_a_watermark_reaches_the_text(tmp_path):
    marked, plain = (
        pdflake.extract(build(tmp_path / f"{len(stamps)}.pdf", *stamps), effort="fast", ocr="off")
        for stamps in ([STYLES["single stream"]], [])
    )
    assert [page.text for page in marked.pages] == [page.text for page in plain.pages]
    assert [block.text for block in marked.blocks if block.kind == "watermark"] == [MARK] * 4
