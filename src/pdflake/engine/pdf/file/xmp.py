"""The document's XMP metadata. PDF 2.0 and PDF/A files may have no other."""

from xml.etree import ElementTree

from pymupdf import mupdf

from pdflake.core.types import Finding
from pdflake.engine.pdf.containers import catalog_entry
from pdflake.engine.pdf.document import Pdf

RDF = "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}"
DC, PDF, XMP = "{http://purl.org/dc/elements/1.1/}", "{http://ns.adobe.com/pdf/1.3/}", "{http://ns.adobe.com/xap/1.0/}"
LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
# The property that stands for each entry of the information dictionary, as ISO 32000 pairs them.
PROPERTIES = {
    f"{DC}title": "title",
    f"{DC}creator": "author",
    f"{DC}description": "subject",
    f"{PDF}Keywords": "keywords",
    f"{XMP}CreatorTool": "creator",
    f"{PDF}Producer": "producer",
    f"{XMP}CreateDate": "created",
    f"{XMP}ModifyDate": "modified",
}


def read_xmp(pdf: Pdf, findings: list[Finding]) -> dict[str, str]:
    """The properties that the lake has columns for, under those columns' names."""
    stream = catalog_entry(pdf, "Metadata")
    if not mupdf.pdf_is_stream(stream) or not (packet := mupdf.pdf_load_stream(stream).fz_buffer_extract().strip()):
        return {}
    try:
        root = ElementTree.fromstring(packet.rstrip(b"\0"))
    except (ElementTree.ParseError, ValueError, LookupError) as error:
        findings.append(Finding("metadata_unreadable", "info", f"the file's XMP metadata is not valid XML: {error}"))
        return {}
    found: dict[str, str] = {}
    # Deeper descriptions are those of the pictures that were placed in the document.
    for description in next(root.iter(f"{RDF}RDF"), ()):
        for key, text in [*description.attrib.items(), *((child.tag, _text(child)) for child in description)]:
            if key in PROPERTIES and text.strip():
                found.setdefault(PROPERTIES[key], text.strip())
    return found


def _text(element: ElementTree.Element) -> str:
    """A list is joined. Of a text in several languages, the default is taken."""
    entries = [entry for entry in element.iter(f"{RDF}li") if entry.text]
    if element.find(f"{RDF}Alt") is not None:
        entries = sorted(entries, key=lambda entry: entry.get(LANGUAGE) != "x-default")[:1]
    return "; ".join((entry.text or "").strip() for entry in entries) or element.text or ""
