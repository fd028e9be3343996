"""Prefect flows. Each is imported when first used, so that `--direct` never pays for Prefect."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

__all__ = ["harvest", "ingest", "load", "unwatermark"]


def __getattr__(name: str) -> Any:
    """The flow `name` lives in the module `<name>_flow`."""
    if not find_spec(f"{__name__}.{name}_flow"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{name}_flow"), name)
