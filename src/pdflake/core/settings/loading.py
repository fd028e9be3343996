"""Reading settings from the file, the environment and the caller."""

import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pdflake.core.errors import UsageError
from pdflake.core.settings.messages import explained
from pdflake.core.settings.schema import Settings
from pdflake.core.settings.text_files import read_text

PREFIX = "PDFLAKE_"
DEFAULT_FILE = Path("pdflake.toml")
PATH_KEYS = ("lake", "password_file", "work_dir", "concepts", "checks.suites", "layout.strategy", "ocr_engine")
# What a line that TOML refuses may have, and that is hard to see.
TOML_HINTS = {
    "^```": "take out the lines of ``` that were copied with it",
    r'"[^"]*\\': "text with a backslash, such as a Windows path, goes in single quotes",
    "^[^\"']*[\xa0\u3000]": "the line has a non-breaking or full-width space; type an ordinary one",
    "[“”‘’«»＝，［］]": "the line has curly quotes or full-width punctuation; type plain ones",
}


def load_settings(config: str | Path | None = None, **overrides: Any) -> Settings:
    """Settings from `config` (or ./pdflake.toml), then the environment, then the overrides that are not None."""
    named = config or os.environ.get(PREFIX + "CONFIG")
    path = Path(named) if named else DEFAULT_FILE
    in_file = _from_file(path) if named or path.is_file() else {}
    given = {key: value for key, value in overrides.items() if value is not None}
    if not (in_file or given or any(name.upper().startswith(PREFIX) for name in os.environ)):
        return Settings()  # with nothing to layer, `convert` is spared a fifth of its time
    # Imported here, because `pdflake.extract` and the workers take settings from their caller alone.
    from pdflake.core.settings.layers import layer_settings

    return layer_settings(path, in_file, PREFIX, given)


def parse_settings(values: Mapping[str, Any], origin: str = "") -> Settings:
    with explained(origin):
        return Settings.model_validate(values)


def read_toml(path: Path) -> dict[str, Any]:
    lines = re.split(r"\r\n?|\n", read_text(path))
    try:
        return tomllib.loads("\n".join(lines))
    except tomllib.TOMLDecodeError as error:
        # The line is not quoted, since it may hold a secret.
        at = re.search(r"at line (\d+)", str(error))
        line = lines[int(at[1]) - 1 if at else -1]
        hint = next((f"; {hint}" for pattern, hint in TOML_HINTS.items() if re.search(pattern, line)), "")
        raise UsageError(f"{path}: not valid TOML: {error}{hint}") from None


def _from_file(path: Path) -> dict[str, Any]:
    values = {key.lower().replace("-", "_"): value for key, value in read_toml(path).items()}
    values = {key: value for key, value in values.items() if not (key in PATH_KEYS and value == "")}
    for key in PATH_KEYS:
        section, _, name = key.rpartition(".")
        table = values.get(section) if section else values
        # A function may also be named by its module, and an engine by a word, which are no paths.
        if (
            isinstance(table, dict)
            and name in table
            and (name not in ("strategy", "ocr_engine") or ".py:" in str(table[name]))
        ):
            table[name] = _anchored(table[name], path.parent)
    return values


def _anchored(value: Any, folder: Path) -> Any:
    """A path in a settings file, or each in a list, starts at the file's folder."""
    if isinstance(value, list):
        return [_anchored(each, folder) for each in value]
    return str(folder / Path(value).expanduser()) if isinstance(value, str) and "://" not in value else value
