"""What the command does before and around Streamlit."""

import socket

import pytest
from support.lakes import cli

from pdflake.dashboard.session import retrying
from pdflake.lake.writing import writing


@pytest.fixture
def empty_lake(lake):
    with writing(str(lake)):
        return lake


def test_it_listens_on_loopback_and_calls_nobody(empty_lake, monkeypatch):
    from streamlit import config, net_util
    from streamlit.web import bootstrap

    def refuse(*args, **kwargs):
        raise AssertionError("Streamlit tried to look up this machine's address")

    monkeypatch.setattr(net_util, "get_external_ip", refuse)
    monkeypatch.setattr(net_util, "get_internal_ip", refuse)
    monkeypatch.setattr(bootstrap, "run", lambda *args: None)
    assert cli("dashboard", "--lake", empty_lake, "--port", "0")[0] == 0
    assert config.get_option("server.address") == "127.0.0.1"
    assert config.get_option("browser.gatherUsageStats") is False
    assert net_util.get_external_ip() is net_util.get_internal_ip() is None


def test_a_missing_lake_and_a_busy_port_are_explained(empty_lake, tmp_path):
    assert "there is no lake here" in cli("dashboard", "--lake", tmp_path / "nowhere")[2]
    with socket.create_server(("127.0.0.1", 0)) as taken:
        status, _, err = cli("dashboard", "--lake", empty_lake, "--port", taken.getsockname()[1])
    assert status == 2
    assert "--port" in err


def test_a_scan_that_loses_a_part_to_a_writer_is_tried_again():
    answers = [FileNotFoundError("part"), "rows"]

    def scan():
        if isinstance(answer := answers.pop(0), Exception):
            raise answer
        return answer

    assert retrying(scan) == "rows"
