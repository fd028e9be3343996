import pickle

import pytest

from pdflake import UsageError
from pdflake.core.settings import load_settings


def test_flags_beat_variables_which_beat_the_file(tmp_path, monkeypatch):
    (tmp_path / "pdflake.toml").write_text('\ufeffeffort = "Fast"\nworkers = 3\nocr = "off"\n[limits]\nmemory_mb = 900')
    monkeypatch.setenv("PDFLAKE_WORKERS", "5")
    monkeypatch.setenv("PDFLAKE_OCR", "force")
    monkeypatch.setenv("PDFLAKE_LIMITS__PIXELS", "200000")
    settings = load_settings(ocr="auto")
    assert (settings.effort, settings.workers, settings.ocr) == ("fast", 5, "auto")
    assert (settings.limits.memory_mb, settings.limits.pixels) == (900, 200_000)


@pytest.mark.parametrize(
    ("word", "encoding"),
    [("年度报告", "gbk"), ("пароль", "cp1251"), ("пароль", "utf-16"), ("код", "utf-8"), ("年报", "utf-8-sig")],
)
def test_settings_and_passwords_as_people_save_them(tmp_path, word, encoding):
    (tmp_path / "pdflake.toml").write_bytes(f'lake = "{word}" \r\n\r\npassword_file = "p.txt"'.encode(encoding))
    (tmp_path / "p.txt").write_bytes(f"\r\nx9$#@!\r\n{word} \r\n".encode(encoding))
    settings = load_settings()
    assert settings.lake == str(tmp_path / word)
    assert settings.passwords() == ["x9$#@!", f"{word} ", word]


def test_a_guessed_code_page_is_not_silent_and_a_file_that_is_no_text_is_refused(tmp_path, caplog):
    (tmp_path / "pdflake.toml").write_bytes("workers = 2\n# café\n".encode("cp1252"))
    assert load_settings().workers == 2
    assert "pdflake.toml: its encoding was guessed" in caplog.text
    (tmp_path / "pdflake.toml").write_bytes(b"PK\3\4" + bytes(range(256)))
    with pytest.raises(UsageError, match="not a text file"):
        load_settings()


def test_paths_in_the_file_start_at_its_folder(tmp_path):
    (tmp_path / "jobs").mkdir()
    (tmp_path / "jobs" / "night.toml").write_text('lake = "lake"')
    assert load_settings("jobs/night.toml").lake == str(tmp_path / "jobs" / "lake")
    (tmp_path / "jobs" / "night.toml").write_text('lake = ""')
    assert load_settings("jobs/night.toml").lake is None


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("workrs = 2", r"pdflake.toml: unknown key workrs \(did you mean workers"),
        ('effort = "max"', "effort: .*'thorough'"),
        ("[limits]\nmemory_mb = 1", "limits.memory_mb"),
        ("workers = ", "not valid TOML"),
        ('workers = 2\rlake = "C:\\data"', "line 2.*single quotes"),
        ("workers =\xa02", "non-breaking"),
        ("```toml\nworkers = 2\n```", "take out the lines of ```"),
        ("lake = “lake”", "curly quotes"),
    ],
)
def test_what_is_wrong_is_named(tmp_path, text, message):
    (tmp_path / "pdflake.toml").write_text(text)
    with pytest.raises(UsageError, match=message):
        load_settings()


def test_variables_are_plain_text_and_an_empty_one_is_unset(monkeypatch):
    for name, value in {"SERVE__SOURCES": "[in]box", "LOAD__SCHEMA": "123", "LOAD__TO": "null", "EFFORT": ""}.items():
        monkeypatch.setenv(f"PDFLAKE_{name}", value)
    settings = pickle.loads(pickle.dumps(load_settings(serve={"retries": 1})))
    assert (settings.serve.sources, settings.serve.retries, settings.effort) == (["[in]box"], 1, "balanced")
    assert (settings.load.schema_name, settings.load.url()) == ("123", "null")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("WORKRS", r"unknown key workrs \(did you mean workers"),
        ("LIMITS__PAGE", "unknown key limits.page"),
        ("WORKERS__MOST", "unknown key workers__most"),
        ("LIMITS", "limits: "),
        ("WORKERS", "workers: .*integer"),
    ],
)
def test_a_wrong_variable_is_named_without_its_value(monkeypatch, name, message):
    monkeypatch.setenv(f"PDFLAKE_{name}", "hunter2")
    with pytest.raises(UsageError, match=rf"^the PDFLAKE_\* variables: {message}") as caught:
        load_settings(workers=2)
    assert "hunter2" not in str(caught.value)
