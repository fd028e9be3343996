"""One real Prefect server for the whole test session."""

import os
import socket
import subprocess
import sys
import time
from dataclasses import dataclass

import httpx
import pytest


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def eventually(condition, seconds=120):
    """Wait for something that another process does, and give the condition's first true value."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            if value := condition():
                return value
        except httpx.TransportError:
            pass
        time.sleep(0.2)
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
        return httpx.post(f"{self.url}/{kind}/filter", json=body, timeout=30).raise_for_status().json()


@pytest.fixture(scope="session")
def prefect_server(tmp_path_factory):
    home, port = tmp_path_factory.mktemp("prefect"), free_port()
    url = f"http://127.0.0.1:{port}/api"
    env = os.environ | {"PREFECT_HOME": str(home), "PREFECT_API_URL": url, "PREFECT_SERVER_UI_ENABLED": "false"}
    command = [sys.executable, "-m", "uvicorn", "--factory", "prefect.server.api.server:create_app"]
    with (home / "log").open("w") as log:
        process = subprocess.Popen([*command, "--host=127.0.0.1", f"--port={port}"], env=env, stdout=log, stderr=log)
    try:
        eventually(lambda: httpx.get(f"{url}/health").is_success, 240)
        yield Server(url, env)
    finally:
        process.kill()
        process.wait()
