"""Form fields: those that pages show, and those that only the form's own tree holds."""

from collections.abc import Collection, Iterator
from typing import Any

from pymupdf import mupdf

from pdflake.core.types import Box, Field
from pdflake.engine.pdf.containers import catalog_entry, items
from pdflake.engine.pdf.document import Pdf


def fields_on(page: Any) -> Iterator[Field]:
    """One Field for each name, though a radio group has a widget for each choice."""
    found: dict[str, Field] = {}
    document = mupdf.pdf_specifics(page.parent.this)
    for widget in page.widgets():
        name = widget.field_name or ""
        if name not in found or found[name].value in ("", "Off"):
            stored = _value(mupdf.pdf_new_indirect(document, widget.xref, 0))
            text = _text(stored) if mupdf.pdf_is_array(stored) else str(widget.field_value or "")
            box = Box(*(widget.rect * page.rotation_matrix))
            found[name] = Field(page.number + 1, name, text, widget.field_type_string.lower(), box)
    yield from found.values()


def fields_without_widget(pdf: Pdf, shown: Collection[str]) -> Iterator[Field]:
    """The fields that have a value and are on no page. `shown` has the names of the others."""
    waiting, seen = items(catalog_entry(pdf, "AcroForm/Fields"))[::-1], set()
    while waiting:
        field = waiting.pop()
        if mupdf.pdf_is_indirect(field) and mupdf.pdf_to_num(field) in seen:
            continue
        seen.add(mupdf.pdf_to_num(field))
        # A kid with no name is a widget of this field, and no field of its own.
        if kids := [kid for kid in items(mupdf.pdf_dict_gets(field, "Kids")) if _has_name(kid)]:
            waiting += reversed(kids)
        elif (text := _text(_value(field))) and (name := mupdf.pdf_load_field_name2(field)) not in shown:
            yield Field(None, name, text, mupdf.pdf_field_type_string(field))


def _has_name(field: Any) -> bool:
    return bool(mupdf.pdf_is_string(mupdf.pdf_dict_gets(field, "T")))


def _value(field: Any) -> Any:
    return mupdf.pdf_dict_gets_inheritable(field, "V")


def _text(value: Any) -> str:
    """A multi-select list has an array of its choices, and a long text may be a stream."""
    if mupdf.pdf_is_array(value):
        return ", ".join(mupdf.pdf_to_text_string(choice) for choice in items(value))
    return str(mupdf.pdf_to_name(value) or mupdf.pdf_load_stream_or_string_as_utf8(value))
