"""Starting the dashboard's server."""

import ipaddress
import socket
from collections.abc import Callable

import uvicorn

from pdflake.core.errors import UsageError
from pdflake.core.settings import Settings
from pdflake.dashboard.app import make_app
from pdflake.dashboard.session import Session


def serve(settings: Settings, host: str, port: int, say: Callable[[str], None]) -> None:
    """Serve until interrupted."""
    session = Session(settings)
    with _listening(host, port) as listener:
        address, port = listener.getsockname()[:2]
        hosts = list(settings.dashboard.allowed_hosts)
        if not ipaddress.ip_address(address).is_loopback:
            say("The dashboard has no login: anyone who can reach this address can read the lake and give verdicts.")
            hosts.append(socket.gethostname().lower())
        if host.lower() not in (address, "localhost"):
            hosts.append(host.lower())
        app = make_app(session, hosts)
        say(f"The dashboard is at http://{f'[{host}]' if ':' in host else host}:{port} until you press Ctrl-C.")
        config = uvicorn.Config(app, log_config=None, access_log=False, ws="none", timeout_graceful_shutdown=2)
        try:
            uvicorn.Server(config).run([listener])
        except KeyboardInterrupt:
            return


def _listening(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        raise UsageError(f"cannot listen on {host}, port {port}: {error}; choose another --host or --port") from None
