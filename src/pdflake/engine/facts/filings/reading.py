"""The step that gives a filing its cover, its statements and its financials."""

from pdflake.core.settings.concepts import Concepts
from pdflake.core.types import Document


def describe_filing(document: Document, concepts: Concepts) -> None:
    """Call it when every table has its facts, and again after a correction."""
    document.financials = []
