"""The files that a portfolio, or any other PDF, carries inside it."""

from collections.abc import Iterator
from typing import Any

from pymupdf import mupdf

from pdflake.core.errors import DocumentError
from pdflake.core.file_types import HEADER_WINDOW, SUFFIXES, extension, type_of
from pdflake.engine.pdf.containers import annotations_of, catalog_entry, items, values
from pdflake.engine.pdf.document import Pdf


def attachment_names(pdf: Pdf) -> tuple[list[str], list[str]]:
    """The names of the attachments that are read as documents, and those of the others."""
    wanted, others = _sorted_out(pdf)
    return [name for name, _ in wanted], others


def read_attached(pdf: Pdf, most_mb: int) -> Iterator[tuple[str, bytes | DocumentError]]:
    """The name of each attachment that is read, with its bytes or the reason why they cannot be had."""
    for name, stream in _sorted_out(pdf)[0]:
        if mupdf.fz_skip(mupdf.pdf_open_stream(stream), (most_mb << 20) + 1) > most_mb << 20:
            yield name, DocumentError(f"the file is larger than {most_mb} MB (limits.file_mb)")
        else:
            yield name, mupdf.fz_buffer_extract(mupdf.pdf_load_stream(stream))


def embedded_files(pdf: Pdf) -> Iterator[tuple[str, Any]]:
    """Each attachment's name and stream, once, however many places list it."""
    seen = set()
    for number, entry in enumerate(_file_specifications(pdf), 1):
        streams = (mupdf.pdf_dict_getp(entry, path) for path in ("EF/F", "EF/UF"))
        stream = next(filter(mupdf.pdf_is_stream, streams), None)
        if stream is not None and mupdf.pdf_to_num(stream) not in seen:
            seen.add(mupdf.pdf_to_num(stream))
            names = (mupdf.pdf_to_text_string(mupdf.pdf_dict_gets(entry, key)) for key in ("UF", "F"))
            yield next(filter(None, names), f"attachment-{number}{'.pdf' * (_type(stream) == 'pdf')}"), stream


def _file_specifications(pdf: Pdf) -> Iterator[Any]:
    """Those of the document's name tree, its associated files, and the ones pinned to its pages."""
    yield from values(mupdf.pdf_load_name_tree(mupdf.pdf_specifics(pdf.raw.this), mupdf.PDF_ENUM_NAME_EmbeddedFiles))
    yield from items(catalog_entry(pdf, "AF"))
    for number in range(1, pdf.page_count + 1):
        for annotation in annotations_of(pdf, number):
            if mupdf.pdf_dict_get_name(annotation, mupdf.PDF_ENUM_NAME_Subtype) == "FileAttachment":
                yield mupdf.pdf_dict_gets(annotation, "FS")


def _sorted_out(pdf: Pdf) -> tuple[list[tuple[str, Any]], list[str]]:
    """PDFs under any name, then scans, archives and e-mails that are named so; and the names of the rest."""
    pdfs, more, others = [], [], []
    for name, stream in embedded_files(pdf):
        if (kind := _type(stream)) == "pdf":
            pdfs.append((name, stream))
        elif kind and extension(name) in SUFFIXES:
            more.append((name, stream))
        else:
            others.append(name)
    return pdfs + more, others


def _type(stream: Any) -> str | None:
    source = mupdf.pdf_open_stream(stream)
    head = bytearray()
    while len(head) < HEADER_WINDOW // 4 and b"%PDF-" not in head[-5:] and (byte := mupdf.fz_read_byte(source)) >= 0:
        head.append(byte)
    return type_of(bytes(head))
