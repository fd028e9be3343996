"""What a file says about itself: version, metadata, encryption, outline, form fields and annotations."""

import pymupdf

from pdflake.core.file_types import not_read
from pdflake.core.types import Annotation, Bookmark, Box, Document, Field, Finding
from pdflake.engine.pdf.document import TRUNCATED, Pdf
from pdflake.engine.pdf.file.attachments import attachment_names
from pdflake.engine.pdf.file.forms import fields_on, fields_without_widget
from pdflake.engine.pdf.file.revisions import count_revisions
from pdflake.engine.pdf.file.xmp import read_xmp

METADATA = {
    "title": "title",
    "author": "author",
    "subject": "subject",
    "keywords": "keywords",
    "creator": "creator",
    "producer": "producer",
    "created": "creationDate",
    "modified": "modDate",
}
PERMISSIONS = {
    "print": pymupdf.PDF_PERM_PRINT,
    "modify": pymupdf.PDF_PERM_MODIFY,
    "copy": pymupdf.PDF_PERM_COPY,
    "annotate": pymupdf.PDF_PERM_ANNOTATE,
    "fill_forms": pymupdf.PDF_PERM_FORM,
    "accessibility": pymupdf.PDF_PERM_ACCESSIBILITY,
    "assemble": pymupdf.PDF_PERM_ASSEMBLE,
    "print_high_quality": pymupdf.PDF_PERM_PRINT_HQ,
}


def read_metadata(pdf: Pdf, doc_id: str) -> Document:
    """A document with everything that can be known without reading a page."""
    if pdf.file_type != "pdf":
        return Document(doc_id, pdf.page_count, permissions=list(PERMISSIONS), file_type=pdf.file_type)
    raw = pdf.raw
    metadata = raw.metadata or {}
    document = Document(
        doc_id,
        pdf.page_count,
        pdf_version=metadata.get("format", "").removeprefix("PDF "),
        metadata={name: metadata[key] for name, key in METADATA.items() if metadata.get(key)},
        encrypted=bool(metadata.get("encryption")),
        permissions=[name for name, bit in PERMISSIONS.items() if raw.permissions & bit],
        revisions=count_revisions(pdf),
    )
    with pdf.salvaging("the outline", document.findings):
        document.outline = read_outline(pdf)
    with pdf.salvaging("the list of attachments", document.findings):
        document.attachments, document.passed_over = attachment_names(pdf)
        document.findings += not_read(document.passed_over)
    if len(document.metadata) < len(METADATA):
        with pdf.salvaging("the XMP metadata", document.findings):
            document.metadata |= read_xmp(pdf, document.findings) | document.metadata
    if pdf.truncated:
        document.findings.append(Finding("file_truncated", "critical", f"{TRUNCATED}, so ingest refuses it"))
    elif raw.is_repaired:
        message = "the file's structure is damaged and had to be repaired, so content may be missing"
        document.findings.append(Finding("file_repaired", "warning", message))
    if not pdf.has_sound_page_tree:
        message = "the file's list of pages is damaged, so pages may be missing"
        document.findings.append(Finding("damaged_part", "warning", message))
    return document


def read_outline(pdf: Pdf) -> list[Bookmark]:
    return [Bookmark(level, title.strip(), page if page > 0 else None) for level, title, page in pdf.raw.get_toc()]


def read_markup(pdf: Pdf) -> tuple[list[Field], list[Annotation]]:
    """Every form field and annotation. Links and the pop-ups of notes are not annotations to a reader."""
    fields: list[Field] = []
    annotations: list[Annotation] = []
    for index in range(pdf.page_count):
        if pdf.raw.xref_get_key(pdf.raw.page_xref(index), "Annots")[0] == "null":
            continue
        page = pdf.raw[index]
        fields += fields_on(page)
        for annot in page.annots():
            box = Box(*(annot.rect * page.rotation_matrix))
            annotations.append(Annotation(index + 1, annot.type[1].lower(), annot.info["content"], box))
    fields += fields_without_widget(pdf, {field.name for field in fields})
    return fields, annotations
