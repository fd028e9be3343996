"""Currency codes and signs, from currencies.toml."""

import re
import tomllib
from pathlib import Path

_DATA = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

CODES: dict[str, str] = {sign: code for code, signs in _DATA["signs"].items() for sign in (code, *signs)}
SHARED: dict[str, list[str]] = {sign: entry["codes"] for sign, entry in _DATA["shared"].items()}
SIGNS = sorted([*CODES, *SHARED], key=len, reverse=True)
# Any one sign or code, as a regular expression.
CURRENCY = f"(?:{'|'.join(map(re.escape, SIGNS))})"


def currency_code(sign: str | None) -> str | None:
    """The ISO code for a sign. A shared one, such as `$`, gives its usual meaning if it has one."""
    return _DATA["shared"][sign].get("usual") if sign in SHARED else CODES.get(sign or "")
