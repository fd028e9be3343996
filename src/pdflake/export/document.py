"""The document that users get: what the engine read, with the formats that it can be written in."""

from dataclasses import fields
from typing import Any, Self

from pdflake.core import types
from pdflake.export.chunks import CHUNK_SIZE, chunks
from pdflake.export.html import to_html
from pdflake.export.markdown import to_markdown
from pdflake.export.records import to_dict


class Document(types.Document):
    @classmethod
    def of(cls, document: types.Document) -> Self:
        return cls(**{field.name: getattr(document, field.name) for field in fields(document)})

    def to_markdown(self) -> str:
        """The body as Markdown, with no header, footer or watermark."""
        return to_markdown(self)

    def to_html(self) -> str:
        """The body as one HTML page, whose tables keep their merged cells."""
        return to_html(self)

    def to_dict(self) -> dict[str, Any]:
        """Everything that was read, as values that `json.dumps` takes."""
        return to_dict(self)

    def chunks(self, size: int = CHUNK_SIZE) -> list[dict[str, Any]]:
        """The body in pieces of up to `size` characters for search, cut at sections and between a table's rows."""
        return chunks(self, size)
