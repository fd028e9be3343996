import pytest
from support.lakes import require

from pdflake.engine.page.ocr.readers import tesseract


@pytest.fixture
def with_tesseract():
    require("tesseract")


@pytest.fixture
def no_tesseract(monkeypatch, tmp_path):
    """A machine on which Tesseract is not installed."""
    monkeypatch.setenv("PATH", str(tmp_path))
    tesseract.packs.cache_clear()
    yield
    tesseract.packs.cache_clear()
