"""The PDFs that a portfolio, or any other file, carries inside it."""

from collections.abc import Iterator
from typing import Any

from pymupdf import mupdf

from pdflake.errors import DocumentError
from pdflake.pdf.document import HEADER_WINDOW, Pdf


def attached_pdfs(pdf: Pdf) -> list[str]:
    """The names of the attachments that are PDFs, in the file's order."""
    return [name for name, _ in _pdf_streams(pdf)]


def read_attached(pdf: Pdf, most_mb: int) -> Iterator[tuple[str, bytes | DocumentError]]:
    """Each attached PDF's name, with its bytes or the reason why they cannot be had."""
    for name, stream in _pdf_streams(pdf):
        if mupdf.fz_skip(mupdf.pdf_open_stream(stream), (most_mb << 20) + 1) > most_mb << 20:
            yield name, DocumentError(f"the file is larger than {most_mb} MB (limits.file_mb)")
        else:
            yield name, mupdf.fz_buffer_extract(mupdf.pdf_load_stream(stream))


def _pdf_streams(pdf: Pdf) -> Iterator[tuple[str, Any]]:
    tree = mupdf.pdf_load_name_tree(mupdf.pdf_specifics(pdf.raw.this), mupdf.PDF_ENUM_NAME_EmbeddedFiles)
    for index in range(mupdf.pdf_dict_len(tree)):
        entry = mupdf.pdf_dict_get_val(tree, index)
        stream = mupdf.pdf_dict_getp(entry, "EF/F")
        if mupdf.pdf_is_stream(stream) and b"%PDF-" in _head(stream):
            names = (mupdf.pdf_to_text_string(mupdf.pdf_dict_gets(entry, key)) for key in ("UF", "F"))
            yield next(filter(None, names), f"attachment-{index + 1}.pdf"), stream


def _head(stream: Any) -> bytes:
    source = mupdf.pdf_open_stream(stream)
    head = bytearray()
    while len(head) < HEADER_WINDOW // 4 and b"%PDF-" not in head[-5:] and (byte := mupdf.fz_read_byte(source)) >= 0:
        head.append(byte)
    return bytes(head)
