"""A user's own function, named in the settings as `module:function` or `file.py:function`."""

import functools
import pkgutil
import runpy
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pdflake.core.errors import UsageError


def checked_name(name: str) -> str:
    """For a validator: the name in a form that loads from any folder, as workers and scheduled runs start in others."""
    where, _, function = name.strip().rpartition(":")
    name = f"{Path(where).expanduser().absolute()}:{function}" if where.endswith(".py") else name.strip()
    try:
        load_function(name)
    except UsageError as error:
        raise ValueError(str(error)) from None
    return name


@functools.cache
def load_function(name: str) -> Callable[..., Any]:
    where, _, function = name.rpartition(":")
    try:
        found = runpy.run_path(where).get(function) if where.endswith(".py") else pkgutil.resolve_name(name)
    except Exception as error:
        raise UsageError(f"{name} cannot be loaded: {type(error).__name__}: {error}") from None
    if not callable(found):
        raise UsageError(f"{name} is not a function; write module:function or file.py:function")
    return found
