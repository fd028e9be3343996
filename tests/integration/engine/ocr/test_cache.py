"""Finished OCR is not repeated."""

import os

import pytest
from support.lakes import ingest, rows
from support.scans import ENGLISH, saved, scanned, squeezed, typed

from pdflake.core.settings import Settings
from pdflake.engine import pipeline
from pdflake.engine.page.ocr import cache
from pdflake.engine.page.ocr.readers import rapid


def ocr(path, folder, **settings):
    settings = Settings(effort="fast", **settings)
    with pipeline.open_pdf(path, settings) as pdf:
        (page,), _ = pipeline.extract_pages(pdf, [1], settings)
        return pipeline.ocr_page(pdf, page, [], settings, folder)


def test_a_reading_is_reused_unless_the_settings_change_or_it_is_damaged(tmp_path, monkeypatch):
    path, folder = saved(scanned(typed(ENGLISH), skew=2), tmp_path / "scan.pdf"), tmp_path / "cache"
    first = ocr(path, folder)
    monkeypatch.setattr(rapid, "text_map", lambda _: 1 / 0)
    assert ocr(path, folder) == first
    with pytest.raises(ZeroDivisionError):
        ocr(path, folder, dpi=200)
    (entry,) = folder.iterdir()
    entry.write_bytes(entry.read_bytes()[:50])
    monkeypatch.undo()
    assert ocr(path, folder) == first


def test_only_old_readings_expire(tmp_path):
    old, new = (cache.folder_for(tmp_path, name) for name in ("old", "new"))
    old.mkdir(parents=True), new.mkdir()
    os.utime(old, (0, 0))
    cache.forget_old(tmp_path)
    assert (old.exists(), new.exists()) == (False, True)


def test_a_run_that_dies_before_publishing_resumes_from_its_readings(tmp_path, monkeypatch):
    from pdflake.lake.names.catalog import Catalog

    inbox, lake, work = tmp_path / "in", tmp_path / "lake", tmp_path / "work"
    saved(scanned(typed(ENGLISH)), inbox / "scan.pdf")
    monkeypatch.setenv("PDFLAKE_WORK_DIR", str(work))
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(Catalog, "put", lambda *_, **__: 1 / 0)
        ingest(inbox, lake, "--workers", 1)
    # A word changed in the stored reading shows where the second run's text came from.
    (entry,) = (work / "ocr").rglob("*.json")
    entry.write_text(entry.read_text().replace("March", "April"))
    ingest(inbox, lake, "--workers", 1)
    assert squeezed(rows(lake, "pages")[0]["text"]) == squeezed(ENGLISH).replace("March", "April")
    assert not list((work / "ocr").iterdir())
