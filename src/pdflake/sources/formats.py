"""The kinds of file that arrive, by their names."""

import os
from pathlib import Path

from pdflake.sources.source import spelled

PDFS = frozenset({".pdf"})
# The headings under which files with no telling extension are counted.
SIDECAR, NO_EXTENSION = "._*", "(none)"


def extension(name: str) -> str:
    name = name.lower()
    return ".tar.gz" if name.endswith(".tar.gz") else spelled(os.path.splitext(name)[1]) or NO_EXTENSION  # noqa: PTH122


def is_sidecar(path: Path) -> bool:
    """macOS keeps a file's attributes in `._name` on shares. A PDF that merely has such a name is no sidecar."""
    if not path.name.startswith("._"):
        return False
    try:
        with path.open("rb") as file:
            return file.read(5) != b"%PDF-"
    except OSError:
        return True
