"""Starting Streamlit, with everything that would call out switched off."""

import ipaddress
import socket
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path

from pdflake.errors import UsageError
from pdflake.lake.store import Lake
from pdflake.settings import Settings

OPTIONS = {
    "browser.gatherUsageStats": False,
    "client.disableDataExport": True,  # its CSV would let a spreadsheet run PDF text as a formula
    "client.toolbarMode": "minimal",
    "client.showErrorLinks": False,
    "global.developmentMode": False,
    "logger.hideWelcomeMessage": True,
    "runner.magicEnabled": False,
    "server.fileWatcherType": "none",
    "server.headless": True,
    "theme.primaryColor": "#0072B2",
}

# Streamlit runs app.py in this process, and this is how the script learns which lake to show.
serving: list[Settings] = []


def serve(settings: Settings, host: str, port: int, say: Callable[[str], None]) -> None:
    """Serve until interrupted."""
    if not find_spec("streamlit"):
        raise UsageError('the dashboard needs Streamlit: in pdflake\'s folder, run pip install ".[dashboard]"')
    Lake.open(settings.lake_url())
    is_loopback = ipaddress.ip_address(_bindable(host, port)).is_loopback
    from streamlit import net_util
    from streamlit.web import bootstrap

    # No option stops Streamlit from asking a public service for this machine's address when it meets a strange origin.
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None
    options = OPTIONS | {"server.address": host, "server.port": port}
    if is_loopback:  # so that a web page cannot reach the lake by pointing its own name at this machine
        options["server.allowedHosts"] = ["localhost", "127.0.0.1", "::1", host]
    else:
        say("The dashboard has no login: anyone who can reach this address can read the lake and give verdicts.")
    serving[:] = [settings]
    say(f"The dashboard is at http://{f'[{host}]' if ':' in host else host}:{port} until you press Ctrl-C.")
    bootstrap.load_config_options(options)
    bootstrap.run(str(Path(__file__).with_name("app.py")), False, [], options)


def _bindable(host: str, port: int) -> str:
    try:
        with socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET) as probe:
            return str(probe.getsockname()[0])
    except (OSError, OverflowError) as error:
        raise UsageError(f"cannot listen on {host}, port {port}: {error}; choose another --host or --port") from None
