"""Form fields: those that pages show, with their words, and those that only the form's own tree holds."""

import math
import re
from collections.abc import Collection, Iterator
from typing import Any

import pymupdf
from pymupdf import mupdf

from pdflake.core.types import Box, Field, Word
from pdflake.engine.pdf.containers import annotations_of, catalog_entry, items
from pdflake.engine.pdf.document import Pdf

TYPED_KINDS = (mupdf.PDF_WIDGET_TYPE_TEXT, mupdf.PDF_WIDGET_TYPE_COMBOBOX, mupdf.PDF_WIDGET_TYPE_LISTBOX)
UNSEEN = mupdf.PDF_ANNOT_IS_HIDDEN | mupdf.PDF_ANNOT_IS_NO_VIEW
PLAIN_SIZE, LETTER_WIDTH = 10.0, 0.5  # points, and font sizes: for a value that the file does not draw whole
ASCENT = 0.8  # the share of the font size that a word's box reaches above its baseline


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


def has_fields(pdf: Pdf, number: int) -> bool:
    subtype = mupdf.PDF_ENUM_NAME_Subtype
    return any(mupdf.pdf_dict_get_name(each, subtype) == "Widget" for each in annotations_of(pdf, number))


def field_words(pdf: Pdf, number: int) -> list[Word]:
    """The words that a reader sees in the page's filled fields."""
    page, words = pdf.page(number), list[Word]()
    widget = mupdf.pdf_first_widget(mupdf.pdf_page_from_fz_page(page.this))
    while widget.m_internal:
        field, kind = mupdf.pdf_annot_obj(widget), mupdf.pdf_widget_type(widget)
        is_secret = kind == mupdf.PDF_WIDGET_TYPE_TEXT and mupdf.pdf_field_flags(field) & mupdf.PDF_TX_FIELD_IS_PASSWORD
        is_shown = kind in TYPED_KINDS and not is_secret and not mupdf.pdf_annot_flags(widget) & UNSEEN
        bounds = mupdf.pdf_bound_widget(widget)
        box = Box(bounds.x0, bounds.y0, bounds.x1, bounds.y1)
        if is_shown and box.overlap(Box(*page.rect)) and (value := _text(_value(field)).strip()):
            drawn = [] if kind == mupdf.PDF_WIDGET_TYPE_LISTBOX else list(_drawn_words(page, widget))
            # The drawing has the value as it is formatted, unless a font lacks its letters or the box cuts it short.
            shown = "".join(word.text for word in drawn)
            is_whole = shown and "\ufffd" not in shown and (_letters(value) <= _letters(shown) or not _letters(value))
            words += drawn if is_whole else _set_in(box, value)
        widget = mupdf.pdf_next_widget(widget)
    return words


def _letters(text: str) -> set[str]:
    return set(filter(str.isalpha, text.lower()))


def _drawn_words(page: Any, widget: Any) -> Iterator[Word]:
    raw = mupdf.FzStextPage(mupdf.fz_bound_page(page.this))
    device = mupdf.fz_new_stext_device(raw, mupdf.FzStextOptions(0))
    mupdf.pdf_run_annot(widget, device, mupdf.FzMatrix(), mupdf.FzCookie())
    mupdf.fz_close_device(device)
    for line in (line for block in pymupdf.TextPage(raw).extractRAWDICT()["blocks"] for line in block["lines"]):
        angle = round(math.degrees(math.atan2(-line["dir"][1], line["dir"][0]))) % 360
        chars = [(char, span) for span in line["spans"] for char in span["chars"]]
        for found in re.finditer(r"\S+", "".join(char["c"] for char, _ in chars)):
            first, span = chars[found.start()]
            box = Box.around(char["bbox"] for char, _ in chars[found.start() : found.end()])
            if not angle:
                top = first["origin"][1] - ASCENT * span["size"]
                box = box._replace(y0=top, y1=top + span["size"])
            yield Word(found[0], box, span["font"], span["size"], angle)


def _set_in(box: Box, value: str) -> Iterator[Word]:
    """The words of `value` in one line across the box."""
    value, size = " ".join(value.split()), min(PLAIN_SIZE, box.height)
    step, top = min(LETTER_WIDTH * size, box.width / (len(value) + 1)), (box.y0 + box.y1 - size) / 2
    for found in re.finditer(r"\S+", value):
        x0, x1 = (box.x0 + (index + 0.5) * step for index in found.span())
        yield Word(found[0], Box(x0, top, x1, top + size), size=size)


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
