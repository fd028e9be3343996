"""The login of a local Prefect server, whose API serves logs and can set a worker's command."""

import secrets
import tempfile
from pathlib import Path

FILE_NAME = "pdflake-login"  # in PREFECT_HOME


def new_login() -> str:
    """As Prefect wants one: a user and a password, in one text."""
    return f"pdflake:{secrets.token_urlsafe(24)}"


# For a temporary server, which ends with this process.
PROCESS_LOGIN = new_login()


def stored_login(home: Path) -> str | None:
    try:
        return (home / FILE_NAME).read_text(encoding="utf-8").strip() or None
    except FileNotFoundError:
        return None


def lasting_login(home: Path) -> str:
    """It stays the same from one start to the next, so that browsers and workers stay logged in."""
    if login := stored_login(home):
        return login
    with tempfile.NamedTemporaryFile("w", dir=home, delete=False) as draft:  # which only its owner may read
        draft.write(login := new_login())
    Path(draft.name).replace(home / FILE_NAME)
    return login
