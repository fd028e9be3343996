"""Open the quality dashboard and review queue."""

import argparse

from pdflake.cli import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--lake", metavar="DIR", help="the lake: a folder or an s3:// URL")
    parser.add_argument("--config", metavar="FILE", help="settings file (default: pdflake.toml, if there is one)")
    parser.add_argument("--password-file", metavar="FILE", help="passwords for drawing the pages of encrypted files")
    parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: 127.0.0.1)")
    parser.add_argument(
        "--allow-host",
        action="append",
        metavar="NAME",
        help="also answer to this name, as behind a proxy; may be repeated (always: localhost, and any address)",
    )
    parser.add_argument("--port", type=int, default=8501, help="the port to listen on (default: 8501)")


def run(args: argparse.Namespace) -> int:
    from pdflake.dashboard.server import serve

    args.dashboard = args.allow_host and {"allowed_hosts": args.allow_host}
    serve(options.settings_from(args), args.host, args.port, lambda text: print(text, flush=True))
    return 0
