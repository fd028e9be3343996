import pytest

from pdflake import UsageError
from pdflake.settings import load_settings


def test_flags_beat_variables_which_beat_the_file(tmp_path, monkeypatch):
    (tmp_path / "pdflake.toml").write_text('\ufeffeffort = "Fast"\nworkers = 3\nocr = "off"\n[limits]\nmemory_mb = 900')
    monkeypatch.setenv("PDFLAKE_WORKERS", "5")
    monkeypatch.setenv("PDFLAKE_OCR", "force")
    monkeypatch.setenv("PDFLAKE_LIMITS__PIXELS", "200000")
    settings = load_settings(ocr="auto")
    assert (settings.effort, settings.workers, settings.ocr) == ("fast", 5, "auto")
    assert (settings.limits.memory_mb, settings.limits.pixels) == (900, 200_000)


def test_paths_in_the_file_start_at_its_folder(tmp_path):
    (tmp_path / "jobs").mkdir()
    (tmp_path / "jobs" / "night.toml").write_text('lake = "lake"')
    assert load_settings("jobs/night.toml").lake == str(tmp_path / "jobs" / "lake")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("workrs = 2", r"pdflake.toml: unknown key workrs \(did you mean workers"),
        ('effort = "max"', "effort: .*'thorough'"),
        ("[limits]\nmemory_mb = 1", "limits.memory_mb"),
        ("workers = ", "not valid TOML"),
    ],
)
def test_what_is_wrong_is_named(tmp_path, text, message):
    (tmp_path / "pdflake.toml").write_text(text)
    with pytest.raises(UsageError, match=message):
        load_settings()
