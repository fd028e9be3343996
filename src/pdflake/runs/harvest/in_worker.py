"""The calls that a harvest gives to workers."""

from pathlib import Path
from typing import Any

from pdflake.core.file_types import CONTAINERS, file_type
from pdflake.core.settings import Settings
from pdflake.engine import pipeline
from pdflake.engine.pdf.file.attachments import attachment_names
from pdflake.runs.harvest.document import harvest_quickly
from pdflake.runs.harvest.outcome import Outcome
from pdflake.runs.harvest.recipe import Recipe
from pdflake.sources.containers.reading import survey


def first_look(
    path: Path, doc_id: str, recipe: Recipe, settings: Settings
) -> tuple[Outcome | int, list[str], list[str]]:
    """What `harvest_quickly` gives, the names of the documents in the file, and those of its other attachments."""
    if file_type(path) in CONTAINERS:
        container = survey(path, doc_id, settings)
        return Outcome("unpacked"), container.attachments, container.passed_over
    attached, others = list[str](), list[str]()
    with pipeline.open_pdf(path, settings) as pdf, pdf.salvaging("the list of attachments", []):
        if pdf.file_type == "pdf":
            attached, others = attachment_names(pdf)
    return harvest_quickly(path, doc_id, recipe, settings), attached, others


def read_whole(path: Path, settings: Settings) -> tuple[dict[str, Any], dict[str, Any]]:
    """The document's record, and its Arrow tables by name, as an ingest would stage them."""
    from pdflake.lake.rows import content_tables, document_record

    document = pipeline.extract_document(path, settings)
    return document_record(document), content_tables(document, "")
