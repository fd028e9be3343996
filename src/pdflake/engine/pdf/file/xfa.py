"""Dynamic XFA forms, whose pages hold only a notice for readers that cannot draw the form."""

from pdflake.engine.pdf.document import Pdf


def is_dynamic_xfa(pdf: Pdf) -> bool:
    """Whether the real content is an XML form. A static XFA form has its pages and fields in the PDF as well."""
    raw = pdf.raw
    catalog = raw.pdf_catalog()
    if raw.xref_get_key(catalog, "AcroForm/XFA")[0] == "null":
        return False
    return raw.xref_get_key(catalog, "NeedsRendering")[1] == "true" or not raw.is_form_pdf
