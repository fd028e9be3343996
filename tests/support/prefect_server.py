"""One real Prefect server for the whole test session."""

import contextlib
import os
import socket
import sqlite3
import subprocess
import sys
import time
from dataclasses import dataclass

import httpx
import pytest

LOGIN = "tester:l0g1n"
# A new client loads every root certificate, which costs more than the request.
HTTP = httpx.Client(auth=tuple(LOGIN.split(":")), timeout=30, limits=httpx.Limits(max_keepalive_connections=0))


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(condition, seconds=120, pause=0.2):
    """Wait for something that another process does, and give the condition's first true value."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            if value := condition():
                return value
        except httpx.TransportError:
            pass
        time.sleep(pause)
    raise TimeoutError("the condition never held")


@dataclass
class Server:
    url: str
    env: dict

    def pdflake(self, *args):
        """The command in a process of its own, against this server."""
        command = [sys.executable, "-m", "pdflake", *map(str, args)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True, timeout=300)

    def find(self, kind, **body):
        """Objects of one kind, such as "task_runs", from the server's API."""
        return HTTP.post(f"{self.url}/{kind}/filter", json=body).raise_for_status().json()

    def everything_stored(self):
        """The server's whole database, as text."""
        with contextlib.closing(sqlite3.connect(f"{self.env['PREFECT_HOME']}/prefect.db", timeout=60)) as database:
            return "\n".join(database.iterdump())


@pytest.fixture(scope="session")
def prefect_server(tmp_path_factory):
    from pdflake.runs.executors.server import LASTING, LocalServer

    variables = LASTING | {
        "PREFECT_HOME": str(tmp_path_factory.mktemp("prefect")),
        "PREFECT_SERVER_UI_ENABLED": "false",
        "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
        "PREFECT_SERVER_SERVICES_EVENT_PERSISTER_FLUSH_INTERVAL": "1",
    }
    server = LocalServer(free_port(), variables, LOGIN)
    try:
        server.wait()
        yield Server(
            server.url, os.environ | variables | {"PREFECT_API_URL": server.url, "PREFECT_API_AUTH_STRING": LOGIN}
        )
    finally:
        server.stop()


@pytest.fixture
def prefect_here(prefect_server):
    """The session's server, for flows that run in this process."""
    from prefect.settings import PREFECT_API_AUTH_STRING, PREFECT_API_URL, temporary_settings

    with temporary_settings({PREFECT_API_URL: prefect_server.url, PREFECT_API_AUTH_STRING: LOGIN}):
        yield prefect_server
