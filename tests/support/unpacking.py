"""Reading an archive or e-mail as a worker does."""

import shutil
from pathlib import Path

from pdflake.core.settings import parse_settings
from pdflake.sources.containers import reading


def read(content, **settings):
    """The container, and the bytes or the error of each member that is read."""
    Path("file").write_bytes(content)
    shutil.rmtree("out", ignore_errors=True)
    Path("out").mkdir()
    document = reading.survey(Path("file"), "id", chosen := parse_settings(settings))
    members = reading.unpack(Path("file"), Path("out"), chosen)
    assert [name for name, _ in members] == document.attachments
    return document, {name: found.read_bytes() if isinstance(found, Path) else str(found) for name, found in members}
