"""MuPDF's text page as NumPy records, copied from its memory.

PyMuPDF's own way out makes a dictionary for every character and path, which costs more than parsing the page. The
layouts here are those of `mupdf/fitz/structured-text.h`, so PyMuPDF is pinned, and a test compares the two ways.
"""

import ctypes
from typing import Any, NamedTuple

import numpy as np
import pymupdf
from pymupdf import mupdf

from pdflake.core.arrays import Array
from pdflake.core.errors import PdflakeError

MUPDF_VERSION = "1.28.6"
TEXT_BLOCK, IMAGE_BLOCK, STRUCT_BLOCK, VECTOR_BLOCK = range(4)
# Spaces come from gaps in layout, so MuPDF is told not to add its own.
FLAGS = pymupdf.TEXT_CLIP | pymupdf.TEXT_INHIBIT_SPACES


def _struct(size: int, /, **fields: tuple[int, Any]) -> np.dtype[np.void]:
    offsets, formats = zip(*fields.values(), strict=True)
    return np.dtype({"names": list(fields), "formats": formats, "offsets": offsets, "itemsize": size})


# Each field with its offset in bytes. A block has either lines, or a path's flags and colour.
BLOCK = _struct(
    72, type=(0, "i4"), box=(8, "4f4"), first=(24, "i8"), flags=(24, "u4"), argb=(28, "u4"), next=(64, "i8")
)
LINE = _struct(64, vertical=(0, "u1"), direction=(4, "2f4"), first=(32, "i8"), next=(56, "i8"))
CHAR = _struct(
    72,
    code=(0, "u4"),
    flags=(6, "u2"),
    argb=(8, "u4"),
    origin=(12, "2f4"),
    quad=(20, "(4,2)f4"),  # upper left, upper right, lower left, lower right
    size=(52, "f4"),
    font=(56, "i8"),
    next=(64, "i8"),
)
POINTER = 8  # bytes
ADDRESS_SPACE = 1 << 56
_Memory: Any = ctypes.c_char * ADDRESS_SPACE


class TextPage(NamedTuple):
    """The records in the order drawn. `raw` is MuPDF's page, which keeps the fonts that they point to."""

    raw: Any
    blocks: Array
    lines: Array
    chars: Array
    line_blocks: Array  # the index of each line's block
    char_lines: Array  # the index of each character's line


def run_text_device(page: Any, flags: int) -> Any:
    raw = mupdf.FzStextPage(mupdf.fz_bound_page(page.this))
    device = mupdf.fz_new_stext_device(raw, mupdf.FzStextOptions(flags))
    mupdf.fz_run_page_contents(page.this, device, mupdf.FzMatrix(), mupdf.FzCookie())
    mupdf.fz_close_device(device)
    return raw


def read_text_page(page: Any, flags: int) -> TextPage:
    if mupdf.FZ_VERSION != MUPDF_VERSION:
        raise PdflakeError(f"PyMuPDF {pymupdf.__version__} is not the version that pdflake requires; reinstall pdflake")
    raw = run_text_device(page, flags)
    first = raw.m_internal.first_block
    blocks, _ = _copy_lists([int(first.this)] if first else [], BLOCK)
    texts = np.flatnonzero(blocks["type"] == TEXT_BLOCK)
    lines, owners = _copy_lists(blocks["first"][texts].tolist(), LINE)
    chars, char_lines = _copy_lists(lines["first"].tolist(), CHAR)
    return TextPage(raw, blocks, lines, chars, texts[owners], char_lines)


def font_at(address: int) -> Any:
    """The font that a character's record points to. It lasts as long as its text page."""
    char = mupdf.fz_stext_char()
    ctypes.c_int64.from_address(int(char.this) + _offset(CHAR, "font")).value = address
    return char.font


def _offset(struct: np.dtype[np.void], field: str) -> int:
    assert struct.fields
    return struct.fields[field][1]


def _copy_lists(heads: list[int], struct: np.dtype[np.void]) -> tuple[Array, Array]:
    """The members of linked lists, one list after another, and the index of the list that each is in."""
    # Two views of the process's memory, by address. Only the places that MuPDF's pointers name are ever read.
    links = memoryview(_Memory.from_address(_offset(struct, "next"))).cast("B").cast("q")
    addresses, ends = [], []
    for address in heads:
        while address:
            addresses.append(address)
            address = links[address >> 3]
        ends.append(len(addresses))
    count = (ADDRESS_SPACE - struct.itemsize) // POINTER
    places = np.array(addresses, np.intp) // POINTER - 1
    records = np.ndarray(count, f"V{struct.itemsize}", _Memory.from_address(POINTER), strides=(POINTER,))[places]
    return records.view(struct), np.searchsorted(ends, np.arange(len(addresses)), "right")
