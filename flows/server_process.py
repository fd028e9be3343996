"""The process of a local Prefect server. It is given a listening socket, and ends when its standard input does."""

import asyncio
import contextlib
import gc
import os
import socket
import sqlite3
import sys
import threading
from pathlib import Path

from filelock import FileLock

SHUTDOWN_SECONDS = 1  # for open connections; what the server has taken in is stored either way


def main(descriptor: int) -> None:
    wanted = threading.Event()
    threading.Thread(target=_follow_parent, args=(wanted,), daemon=True).start()
    gc.disable()  # start-up makes millions of objects and next to no garbage
    import prefect.settings

    wanted.wait()
    home = prefect.settings.get_current_settings().home
    home.mkdir(parents=True, exist_ok=True)
    with FileLock(home / "pdflake.lock"):  # two first runs at once would both build the database
        _migrate(home)
    import uvicorn
    from prefect.server.api.server import create_app

    with prefect.settings.temporary_settings({prefect.settings.PREFECT_API_DATABASE_MIGRATE_ON_START: False}):
        gc.freeze()  # Prefect ends its set-up with a full collection
        app = create_app(final=True)
        gc.freeze()
        gc.enable()
        config = uvicorn.Config(app, log_level="error", lifespan="on", timeout_graceful_shutdown=SHUTDOWN_SECONDS)
        uvicorn.Server(config).run([socket.socket(fileno=descriptor)])


def _follow_parent(wanted: threading.Event) -> None:
    """The parent writes a byte once it knows that no server is configured. However it dies, the pipe closes."""
    while os.read(0, 1):
        wanted.set()
    os._exit(0)


def _migrate(home: Path) -> None:
    """Merely asking whether the database is up to date loads every migration, so the answer is remembered."""
    import prefect

    note = home / "pdflake-migrated.txt"
    if (revision := _revision()) and note.exists() and note.read_text() == f"{prefect.__version__} {revision}":
        return
    from prefect.server.database import provide_database_interface

    asyncio.run(provide_database_interface().create_db())
    note.write_text(f"{prefect.__version__} {_revision()}")


def _revision() -> str | None:
    """Of an SQLite database that exists."""
    from prefect.settings import PREFECT_API_DATABASE_CONNECTION_URL

    path = PREFECT_API_DATABASE_CONNECTION_URL.value().removeprefix("sqlite+aiosqlite:///")
    with contextlib.suppress(sqlite3.Error, OSError):
        if Path(path).is_file():
            with contextlib.closing(sqlite3.connect(path)) as database:
                return database.execute("SELECT max(version_num) FROM alembic_version").fetchone()[0]
    return None


if __name__ == "__main__":
    main(int(sys.argv[1]))
