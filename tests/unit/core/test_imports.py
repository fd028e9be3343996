import sys
from importlib import import_module

import pytest

from pdflake.core.imports import deferring, hiding


@pytest.fixture
def heavy(tmp_path, monkeypatch):
    (tmp_path / "heavy.py").write_text("answer = 42")
    monkeypatch.syspath_prepend(tmp_path)
    yield "heavy"
    sys.modules.pop("heavy", None)


def test_a_deferred_module_loads_when_it_is_first_used(heavy):
    with deferring(heavy, "sys"):
        module = import_module(heavy)
        assert import_module("sys") is sys
    assert heavy not in sys.modules
    assert module.answer == sys.modules[heavy].answer == 42


def test_a_hidden_module_can_be_imported_afterwards(heavy):
    with hiding(heavy), pytest.raises(ModuleNotFoundError):
        import_module(heavy)
    assert import_module(heavy).answer == 42
