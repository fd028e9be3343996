"""The names that the dashboard answers to."""

import asyncio
import socket

import httpx
import pytest
from support.lakes import cli

from pdflake.dashboard import server
from pdflake.lake.transactions import writing


@pytest.fixture
def started(tmp_path, monkeypatch):
    """Runs the command up to where it would serve, with a socket that is never bound."""
    with writing(str(tmp_path / "lake")):
        pass

    def start(address, *flags):
        class Listener(socket.socket):
            def getsockname(self):
                return address, 8501

        apps = []
        monkeypatch.setattr(server, "_listening", lambda *_: Listener())
        monkeypatch.setattr(server.uvicorn.Server, "run", lambda self, _: apps.append(self.config.app))
        status, _, err = cli("dashboard", "--lake", tmp_path / "lake", "--host", address, *flags)
        assert status == 0, err
        client = httpx.AsyncClient(transport=httpx.ASGITransport(apps[0]))
        return lambda host: asyncio.run(client.get("http://localhost/api/about", headers={"Host": host}))

    return start


@pytest.mark.parametrize("address", ["127.0.0.1", "0.0.0.0"])
def test_a_strange_name_is_refused_on_any_address(started, address):
    ask = started(address)
    for host in ("localhost:8501", "LOCALHOST.", "127.0.0.1:9", "[::1]:8501", "192.0.2.7:8501"):
        assert ask(host).status_code == 200
    for host in ("elsewhere.invalid", "localhost.invalid:8501", "127.0.0.1.invalid", "[", ""):
        assert (ask(host).status_code, "--allow-host" in ask(host).text) == (403, True)
    assert bool(ask("localhost").json()["user"]) == (address == "127.0.0.1")


def test_a_proxy_s_name_is_allowed_by_a_flag_or_a_setting(started, monkeypatch):
    ask = started("127.0.0.1", "--allow-host", "https://Lake.example:8443/", "--allow-host", "*.team.example")
    answers = [ask(host).status_code for host in ("lake.example", "a.team.example:443", "myteam.example")]
    assert (answers, ask("lake.example").json()["user"]) == ([200, 200, 403], "")
    monkeypatch.setenv("PDFLAKE_DASHBOARD__ALLOWED_HOSTS", "dashboard, озеро.example ")
    ask = started("127.0.0.1")
    assert [ask(host).status_code for host in ("dashboard:8501", "озеро.example".encode("idna"))] == [200, 200]


def test_the_check_cannot_be_turned_off(tmp_path):
    status, _, err = cli("dashboard", "--lake", tmp_path, "--allow-host", "*")
    assert (status, "dashboard.allowed_hosts" in err) == (2, True)
