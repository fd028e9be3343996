"""The `[layout]` section of the settings."""

import functools
import pkgutil
import runpy
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pydantic import field_validator

from pdflake.errors import UsageError
from pdflake.settings.base import Section


class LayoutSettings(Section):
    strategy: str | None = None  # "module:function" or "file.py:function", from a page's words to its blocks

    @field_validator("strategy")
    @classmethod
    def _loads(cls, value: str | None) -> str | None:
        if not value or not value.strip():
            return None
        where, _, function = value.strip().rpartition(":")
        if where.endswith(".py"):  # workers and scheduled runs start in other folders
            value = f"{Path(where).expanduser().absolute()}:{function}"
        try:
            load_strategy(value.strip())
        except UsageError as error:
            raise ValueError(str(error)) from None
        return value.strip()


@functools.cache
def load_strategy(name: str) -> Callable[..., Any]:
    where, _, function = name.rpartition(":")
    try:
        found = runpy.run_path(where).get(function) if where.endswith(".py") else pkgutil.resolve_name(name)
    except Exception as error:
        raise UsageError(f"{name} cannot be loaded: {type(error).__name__}: {error}") from None
    if not callable(found):
        raise UsageError(f"{name} is not a function; write module:function or file.py:function")
    return found
