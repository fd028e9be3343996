"""MuPDF's arrays and dictionaries as lists. One that is missing, or of another type, is empty."""

from typing import Any

from pymupdf import mupdf

from pdflake.engine.pdf.document import Pdf


def items(array: Any) -> list[Any]:
    return [mupdf.pdf_array_get(array, index) for index in range(mupdf.pdf_array_len(array))]


def values(dictionary: Any) -> list[Any]:
    return [mupdf.pdf_dict_get_val(dictionary, index) for index in range(mupdf.pdf_dict_len(dictionary))]


def catalog_entry(pdf: Pdf, path: str) -> Any:
    return mupdf.pdf_dict_getp(mupdf.pdf_trailer(mupdf.pdf_specifics(pdf.raw.this)), f"Root/{path}")


def page_dictionary(pdf: Pdf, number: int) -> Any:
    return mupdf.pdf_lookup_page_obj(mupdf.pdf_specifics(pdf.raw.this), number - 1)


def annotations_of(pdf: Pdf, number: int) -> list[Any]:
    return items(mupdf.pdf_dict_gets(page_dictionary(pdf, number), "Annots"))
