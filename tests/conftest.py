import os
import signal

import pytest
from hypothesis import settings

import pdflake  # noqa: F401  (turns the libraries' phone-home switches off)

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"
for name in [name for name in os.environ if name.startswith(("PDFLAKE_", "PREFECT_API_"))]:
    del os.environ[name]

# A shell ignores Ctrl-C in a background job, and the commands that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=30)
settings.load_profile("seeded")

pytest_plugins = ["support.prefect_server"]
pytest.register_assert_rewrite("support.world")


@pytest.fixture(autouse=True)
def _own_folder(tmp_path, monkeypatch):
    """So that no test sees a pdflake.toml that it did not write."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def lake(tmp_path):
    return tmp_path / "lake"


@pytest.fixture
def one_worker(lake):
    """Kept between a test's runs on `lake`, since starting it is most of what a small run costs."""
    from pdflake.core.settings import parse_settings
    from pdflake.runs.executors.pool import shared_pool

    with shared_pool(parse_settings({"workers": 1, "lake": lake})):
        yield


@pytest.fixture
def inbox(tmp_path):
    (tmp_path / "inbox").mkdir()
    return tmp_path / "inbox"
