"""pdflake turns PDFs into tables that can be trusted.

The names in `__all__`, and the flows in `pdflake.flows`, are the public interface. Other modules may change.
"""

import os
from typing import Any

from pdflake.core.errors import DocumentError, PdflakeError, UsageError
from pdflake.core.types import Block, Box, Cell, Fact, Finding, Page, Table, Word
from pdflake.export.document import Document

__version__ = "0.1.0"
__all__ = [
    "Block",
    "Box",
    "Cell",
    "Document",
    "DocumentError",
    "Fact",
    "Finding",
    "Page",
    "PdflakeError",
    "Table",
    "UsageError",
    "Word",
    "extract",
]

# Each library reads its phone-home switch when it is imported, so they are all set before any of them can be.
for _name, _value in {
    "DO_NOT_TRACK": "1",
    "PREFECT_SERVER_ANALYTICS_ENABLED": "false",
    "PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY": "false",
    "GX_ANALYTICS_ENABLED": "false",
    "ORT_DISABLE_TELEMETRY": "1",
}.items():
    os.environ.setdefault(_name, _value)
# A Prefect server lets any web page call it, unless told otherwise. So does the one that a flow starts by itself.
os.environ.setdefault("PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS", "none")


def extract(path: str | os.PathLike[str], **settings: Any) -> Document:
    """Read one PDF in this process, with no lake and no quality gate.

    `settings` are those of `pdflake.toml`, such as `effort="fast"`. Raises `DocumentError` if the file cannot be read.
    """
    from pdflake.core.settings import parse_settings
    from pdflake.engine.pipeline import extract_document

    return Document.of(extract_document(path, parse_settings(settings)))
