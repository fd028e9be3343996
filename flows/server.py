"""Prefect, for a flow started from the command line: the configured server, or else one on loopback."""

import contextlib
import os
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Mapping
from importlib import import_module

from pdflake.errors import PdflakeError, TransientError, UsageError
from pdflake.settings.redaction import redact

LOOPBACK = "127.0.0.1"
USUAL_PORT = 4200
START_SECONDS = 600  # the first start builds a database, and the machine may be busy
STOP_SECONDS = 10
# A server for one run needs no UI, scheduler or catalogue of blocks.
TEMPORARY = {
    "PREFECT__SERVER_EPHEMERAL": "1",
    "PREFECT_SERVER_UI_ENABLED": "false",
    "PREFECT_SERVER_REGISTER_BLOCKS_ON_START": "false",
}
NO_PROXY = ("NO_PROXY", "no_proxy")


class LocalServer:
    """It keeps its history in Prefect's own database, so `prefect server start` shows these runs later."""

    def __init__(self, listener: socket.socket, variables: Mapping[str, str]) -> None:
        self.url = f"http://{LOOPBACK}:{listener.getsockname()[1]}/api"
        self._log = tempfile.TemporaryFile()  # noqa: SIM115  (it lives as long as the process)
        self._ready = False
        # The socket listens already, so nothing can take its port, and early requests simply wait.
        with listener:
            self._process = subprocess.Popen(
                [sys.executable, "-P", "-m", "pdflake.flows.server_process", str(listener.fileno())],
                stdin=subprocess.PIPE,
                stdout=self._log,
                stderr=self._log,
                bufsize=0,
                pass_fds=[listener.fileno()],
                env={**os.environ, **variables, "PREFECT_API_URL": self.url, **_bypass_proxy()},
                start_new_session=True,  # so that it outlives Ctrl-C for long enough to record how the flow ended
            )

    def confirm(self) -> None:
        """Until this, the process only imports."""
        assert self._process.stdin
        with contextlib.suppress(BrokenPipeError):
            self._process.stdin.write(b"\n")

    def wait(self) -> None:
        import httpx

        try:
            httpx.get(f"{self.url}/health", timeout=START_SECONDS, trust_env=False)
        except httpx.TransportError:
            self._log.seek(0)
            cause = self._log.read().decode(errors="replace").strip().rpartition("\n")[2] or "it gave no answer"
            raise PdflakeError(f"the local Prefect server did not start: {redact(cause)}") from None
        self._ready = True

    def stop(self) -> None:
        with self._process, self._log:
            try:
                if self._ready:
                    self._process.terminate()
                    self._process.wait(STOP_SECONDS)
            except subprocess.TimeoutExpired:
                pass
            finally:
                self._process.kill()


@contextlib.contextmanager
def prefect_session(say: Callable[[str], None], *, preload: bool | None = True) -> Iterator[None]:
    """Use the configured server, or else a temporary one. Enter this before importing a flow.

    Prefect's engine is imported while the server starts, and with `preload` so is Great Expectations.
    """
    os.environ.setdefault("PREFECT_LOGGING_LEVEL", "CRITICAL")
    with _local_unless_configured([0], TEMPORARY) as server:
        if server:
            say("Starting a temporary Prefect server; --direct runs without one.")
            import_module("prefect.flow_engine")
            if preload:
                from pdflake.expectations.running import warm_up

                warm_up()
            server.wait()
        yield


@contextlib.contextmanager
def lasting_session(say: Callable[[str], None], port: int | None) -> Iterator[None]:
    """Use the configured server, or else a local one with a scheduler and a UI."""
    with _local_unless_configured([port] if port else [USUAL_PORT, 0], {}) as server:
        if server:
            say(f"Starting a local Prefect server. Its UI will be at {server.url.removesuffix('/api')}")
            server.wait()
        yield


@contextlib.contextmanager
def _local_unless_configured(ports: list[int], variables: Mapping[str, str]) -> Iterator[LocalServer | None]:
    with contextlib.ExitStack() as stack:
        # Only Prefect can say what its profiles configure, and importing it takes seconds. So ours starts meanwhile.
        server = None if os.environ.get("PREFECT_API_URL") else LocalServer(_listen(ports), variables)
        if server:
            stack.callback(server.stop)
        from prefect.settings import get_current_settings

        if url := get_current_settings().api.url:
            stack.close()
            _check_reachable(url)
            yield None
        else:
            assert server
            server.confirm()
            stack.enter_context(_environment({"PREFECT_API_URL": server.url, **_bypass_proxy()}))
            stack.callback(_send_the_rest)
            yield server


def _listen(ports: list[int]) -> socket.socket:
    for port in ports:
        with contextlib.suppress(OSError):
            return socket.create_server((LOOPBACK, port))
    raise UsageError(f"serve.port: port {ports[0]} is taken; to use a Prefect server there, set PREFECT_API_URL")


def _check_reachable(url: str) -> None:
    from prefect.client.orchestration import get_client

    if error := get_client(sync_client=True).api_healthcheck():
        raise TransientError(
            f"the Prefect server at {redact(url)} does not answer ({type(error).__name__}); "
            "start it, unset PREFECT_API_URL, or use --direct"
        )


def _bypass_proxy() -> dict[str, str]:
    hosts = ",".join(filter(None, [*map(os.environ.get, NO_PROXY), LOOPBACK]))
    return dict.fromkeys(NO_PROXY, hosts)


@contextlib.contextmanager
def _environment(variables: dict[str, str]) -> Iterator[None]:
    """In the environment, and not only in Prefect's context, so that threads and flow processes agree."""
    from prefect.context import refresh_global_settings_context

    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    refresh_global_settings_context()
    try:
        yield
    finally:
        for name in variables:
            del os.environ[name]
        os.environ.update(before)
        refresh_global_settings_context()


def _send_the_rest() -> None:
    """Task states and logs go out in the background, and Prefect would wait for them at exit, with no server left."""
    from prefect.events.worker import EventsWorker
    from prefect.logging.handlers import APILogWorker

    for worker in (EventsWorker, APILogWorker):
        worker.drain_all(timeout=STOP_SECONDS)
