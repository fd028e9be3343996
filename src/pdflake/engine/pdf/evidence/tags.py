"""What a file declares about a page's content: its structure tags, and which of its text is an artifact."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import pymupdf
from pymupdf import mupdf

from pdflake.core.types import Box
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.drawing.text_page import FLAGS, STRUCT_BLOCK, TEXT_BLOCK, run_text_device

# The standard roles that say what kind of block their text is. Others, such as Span, take the role around them.
ROLES = re.compile(r"H\d?|Title|Caption|Note|FENote|LI")
ARTIFACT = re.compile(rb"/Artifact\s*(?:BMC|(?:<<.{0,400}?>>|/[^\s/]+)\s*BDC)", re.DOTALL)
# An artifact that soon shows text or a form, as most, being rules and shading, do not.
ARTIFACT_TEXT = re.compile(rb"/Artifact(?:(?!EMC).){0,600}?(?:T[jJ]|Do)\b", re.DOTALL)
FAULTS = (RuntimeError, ValueError, RecursionError, mupdf.FzErrorBase)


class Tag(NamedTuple):
    """One line of tagged text. `role` is empty where it is that of plain text."""

    box: Box
    role: str


def read_tags(pdf: Pdf, number: int) -> list[Tag]:
    """The tagged lines of a page, in the order of the structure tree."""
    return list(_lines(read_structure(pdf, number), ""))


def read_structure(pdf: Pdf, number: int) -> list[dict[str, Any]]:
    """The page's part of the structure tree. A tree that cannot be read counts as none."""
    try:
        if pdf.raw.xref_get_key(pdf.raw.pdf_catalog(), "StructTreeRoot")[0] == "null":
            return []
        blocks = _blocks(pdf.page(number), FLAGS | mupdf.FZ_STEXT_COLLECT_STRUCTURE)
    except FAULTS:
        return []
    return [block for block in blocks if block["type"] == STRUCT_BLOCK]


def _blocks(page: Any, flags: int) -> list[dict[str, Any]]:
    return list(pymupdf.TextPage(run_text_device(page, flags)).extractDICT()["blocks"])


def _lines(blocks: list[dict[str, Any]], role: str) -> Iterator[Tag]:
    for block in blocks:
        if block["type"] == TEXT_BLOCK:
            yield from (Tag(Box(*line["bbox"]), role) for line in block["lines"])
        elif block["type"] == STRUCT_BLOCK:
            name = block.get("std", "")
            yield from _lines(block.get("blocks", []), name if ROLES.fullmatch(name) else role)


def read_real_content(pdf: Pdf, number: int) -> list[Box] | None:
    """The boxes of the lines that are not marked as artifacts, or None if the page marks no text so."""
    try:
        operators = pdf.page(number).read_contents()
        if not ARTIFACT_TEXT.search(operators):
            return None
        # MuPDF does not report artifacts, but it leaves out text whose replacement is empty. So a copy is given one.
        with pymupdf.open() as copy:
            copy.insert_pdf(pdf.raw, from_page=number - 1, to_page=number - 1, links=False, annots=False, widgets=False)
            stream = copy.get_new_xref()
            copy.update_object(stream, "<<>>")
            copy.update_stream(stream, ARTIFACT.sub(b"/Span<</ActualText()>>BDC", operators), compress=False)
            copy[0].set_contents(stream)
            blocks = _blocks(copy[0], FLAGS)
    except FAULTS:
        return None
    return [Box(*line["bbox"]) for block in blocks for line in block.get("lines", ())]
