"""Prefect, for a flow started from the command line: the configured server, or else one on loopback."""

import atexit
import contextlib
import os
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from http import HTTPStatus
from importlib import import_module
from pathlib import Path
from urllib.parse import urlsplit

from pdflake.core.errors import PdflakeError, TransientError, UsageError
from pdflake.core.settings.redaction import redact
from pdflake.runs.executors import server_login

LOOPBACK = "127.0.0.1"
USUAL_PORT = 4200
START_SECONDS = 600  # the first start builds a database, and the machine may be busy
STOP_SECONDS = 10
POLL_SECONDS = 0.1
# A server for one run needs no UI or catalogue of blocks, and must leave the user's schedules alone.
IDLE_SERVICES = ("SCHEDULER", "LATE_RUNS", "FOREMAN", "PAUSE_EXPIRATIONS", "CANCELLATION_CLEANUP")
TEMPORARY = {f"PREFECT_SERVER_SERVICES_{service}_ENABLED": "false" for service in IDLE_SERVICES} | {
    "PREFECT_SERVER_UI_ENABLED": "false",
    "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
}
# By default a slot's lease is lost with the server, while its count is not, and a killed run then holds it for good.
LASTING = {"PREFECT_SERVER_CONCURRENCY_LEASE_STORAGE": "prefect.server.concurrency.lease_storage.filesystem"}
# The UI asks the server that gave it, by whichever name that was reached, so no other origin need be let in.
OWN_ORIGIN = {"PREFECT_SERVER_UI_API_URL": "/api"}
NO_PROXY = ("NO_PROXY", "no_proxy")


class LocalServer:
    """`prefect server start`. Its history is in Prefect's own database, so a later server shows these runs."""

    def __init__(self, port: int, variables: Mapping[str, str], login: str) -> None:
        self.url = f"http://{LOOPBACK}:{port}/api"
        self._log = tempfile.TemporaryFile()  # noqa: SIM115  (it lives as long as the process)
        arguments = "--no-prompt", "server", "start", "--host", LOOPBACK, "--port", str(port)
        own = {"PREFECT_API_URL": self.url, "PREFECT_API_AUTH_STRING": login, "PREFECT_SERVER_API_AUTH_STRING": login}
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "pdflake.runs.executors.server_process", *arguments],
            stdin=subprocess.PIPE,
            stdout=self._log,
            stderr=self._log,
            env={**OWN_ORIGIN, **os.environ, **variables, **own, **_bypass_proxy()},
            start_new_session=True,  # so that it outlives Ctrl-C for long enough to record how the flow ended
        )

    def wait(self) -> None:
        import httpx

        deadline = time.monotonic() + START_SECONDS
        with httpx.Client(trust_env=False) as client:
            while self._process.poll() is None and time.monotonic() < deadline:
                with contextlib.suppress(httpx.TransportError):
                    client.get(f"{self.url}/health")
                    return
                time.sleep(POLL_SECONDS)
        self._log.seek(0)
        lines = self._log.read().decode(errors="replace").replace("Server stopped!", "").strip().splitlines()
        raise PdflakeError(f"the local Prefect server did not start: {redact(' '.join(lines[-3:])) or 'no answer'}")

    def stop(self) -> None:
        with self._process, self._log:
            try:
                self._process.terminate()
                self._process.wait(STOP_SECONDS)
            except subprocess.TimeoutExpired:
                pass
            finally:
                self._process.kill()


@contextlib.contextmanager
def prefect_session(say: Callable[[str], None]) -> Iterator[None]:
    """Use the configured server, or else a temporary one. Enter this before importing a flow."""
    os.environ.setdefault("PREFECT_LOGGING_LEVEL", "CRITICAL")
    notice = "Starting a temporary Prefect server; --direct runs without one."
    with _session([0], TEMPORARY, lambda _: server_login.PROCESS_LOGIN, lambda *_: say(notice)):
        yield


@contextlib.contextmanager
def lasting_session(say: Callable[[str], None], port: int | None) -> Iterator[None]:
    """Use the configured server, or else a local one with a scheduler and a UI."""

    def announce(url: str, login_file: Path | None) -> None:
        say(f"Starting a local Prefect server. Its UI will be at {url.removesuffix('/api')}")
        if login_file:
            say(f"Its login, for the UI and for PREFECT_API_AUTH_STRING, is the text of {login_file}")

    with _session([port] if port else [USUAL_PORT, 0], LASTING, server_login.lasting_login, announce):
        yield


@contextlib.contextmanager
def _session(
    ports: list[int],
    variables: Mapping[str, str],
    make_login: Callable[[Path], str],
    announce: Callable[[str, Path | None], None],
) -> Iterator[None]:
    from filelock import FileLock
    from prefect.settings import PREFECT_API_AUTH_STRING, PREFECT_API_URL, get_current_settings, temporary_settings

    settings = get_current_settings()
    if settings.api.url:
        with _logged_in(settings.api.url, settings.home):
            yield
        return
    settings.home.mkdir(parents=True, exist_ok=True)
    with FileLock(settings.home / "pdflake.lock"):  # two first runs at once would both build the database
        secret = settings.server.api.auth_string
        chosen = secret.get_secret_value() if secret else None
        chosen = None if chosen == server_login.PROCESS_LOGIN else chosen
        login = chosen or make_login(settings.home)
        server = LocalServer(_free_port(ports), variables, login)
        # Prefect sends task states and logs in the background, and the last of them as the process exits.
        atexit.register(server.stop)
        announce(server.url, None if chosen else settings.home / server_login.FILE_NAME)
        import_module("prefect.flow_engine")  # while the server starts
        server.wait()
    os.environ.update(_bypass_proxy())
    with temporary_settings({PREFECT_API_URL: server.url, PREFECT_API_AUTH_STRING: login}):
        yield


@contextlib.contextmanager
def _logged_in(url: str, home: Path) -> Iterator[None]:
    """A server on this machine that wants a login may be that of `pdflake serve`. No other is told its login."""
    from prefect.settings import PREFECT_API_AUTH_STRING, temporary_settings

    if _admits(url):
        yield
        return
    if urlsplit(url).hostname in (LOOPBACK, "localhost") and (login := server_login.stored_login(home)):
        with temporary_settings({PREFECT_API_AUTH_STRING: login}):
            if _admits(url):
                yield
                return
    raise UsageError(
        f"the Prefect server at {redact(url)} wants a login: set PREFECT_API_AUTH_STRING or PREFECT_API_KEY"
    )


def _free_port(ports: list[int]) -> int:
    for port in ports:
        with contextlib.suppress(OSError), socket.create_server((LOOPBACK, port)) as probe:
            return probe.getsockname()[1]
    raise UsageError(f"serve.port: port {ports[0]} is taken; to use a Prefect server there, set PREFECT_API_URL")


def _admits(url: str) -> bool:
    """Raises if the server does not answer. Its health check would pass with no login."""
    from prefect import get_client

    try:
        get_client(sync_client=True).read_flows(limit=1)
    except Exception as error:  # of httpx, of Prefect, or of a proxy's library
        if getattr(getattr(error, "response", None), "status_code", None) == HTTPStatus.UNAUTHORIZED:
            return False
        raise TransientError(
            f"the Prefect server at {redact(url)} does not answer ({type(error).__name__}); "
            "start it, unset PREFECT_API_URL, or use --direct"
        ) from None
    return True


def _bypass_proxy() -> dict[str, str]:
    hosts = ",".join(filter(None, [*map(os.environ.get, NO_PROXY), LOOPBACK]))
    return dict.fromkeys(NO_PROXY, hosts)
