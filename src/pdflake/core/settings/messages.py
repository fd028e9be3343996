"""Naming what is wrong with settings. A value is never repeated, since it may be a secret."""

import contextlib
import difflib
from collections.abc import Iterator
from typing import Any

from pydantic import ValidationError

from pdflake.core.errors import UsageError
from pdflake.core.settings.schema import Settings


@contextlib.contextmanager
def explained(origin: str) -> Iterator[None]:
    """Turn pydantic's error into a `UsageError` that names `origin`, and each wrong key with its cause."""
    try:
        yield
    except ValidationError as error:
        raise UsageError((f"{origin}: " if origin else "") + "; ".join(map(_cause, error.errors()))) from None


def _cause(problem: Any) -> str:
    key = ".".join(map(str, problem["loc"]))
    if problem["type"] != "extra_forbidden":
        return f"{key}: {problem['msg'].removeprefix('Value error, ')}"
    near = difflib.get_close_matches(key.lower(), Settings.model_fields, 1)
    return f"unknown key {key}" + (f" (did you mean {near[0]}?)" if near else "")
