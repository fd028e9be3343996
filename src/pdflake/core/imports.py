"""Keeping out the large libraries that others import for features which pdflake seldom or never uses."""

import contextlib
import sys
from collections.abc import Iterator
from importlib import import_module
from types import ModuleType
from typing import Any


class _Deferred(ModuleType):
    """Stands for a module, and imports it when something in it is first asked for."""

    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        if sys.modules.get(self.__name__) is self:
            del sys.modules[self.__name__]
        return getattr(import_module(self.__name__), name)


@contextlib.contextmanager
def deferring(*names: str) -> Iterator[None]:
    """Code that imports these modules in this block gets stand-ins, which load them when they are used."""
    stand_ins = [sys.modules.setdefault(name, _Deferred(name)) for name in names]
    try:
        yield
    finally:
        for module in stand_ins:
            if isinstance(module, _Deferred) and sys.modules.get(module.__name__) is module:
                del sys.modules[module.__name__]


@contextlib.contextmanager
def hiding(name: str) -> Iterator[None]:
    """In this block, a module that is not loaded yet seems not to be installed."""

    class Finder:
        def find_spec(self, wanted: str, *_: Any, **__: Any) -> None:
            if wanted == name:
                raise ModuleNotFoundError(name=name)

    sys.meta_path.insert(0, finder := Finder())
    try:
        yield
    finally:
        sys.meta_path.remove(finder)
