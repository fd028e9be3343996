"""The closer looks at one file: structure, revisions, operators and a drawn page."""

from dataclasses import asdict
from typing import Any

from pdflake.core.errors import UsageError
from pdflake.core.settings import Settings
from pdflake.engine import pipeline
from pdflake.engine.pdf.document import Pdf
from pdflake.engine.pdf.file.revisions import read_revisions
from pdflake.engine.pdf.file.structure import catalog, page_tree
from pdflake.engine.pdf.file.xref import read_chain
from pdflake.engine.pdf.operators.paint import Paint

# Running headers are told by their repeating, so this many pages on each side are laid out with the one drawn.
NEIGHBOURS = 4


def structure(pdf: Pdf) -> dict[str, Any]:
    chain = read_chain(pdf)
    used, free = set[int](), set[int]()
    for section in reversed(chain.sections):
        used -= section.free
        free -= section.used
        used |= section.used
        free |= section.free
    number, source = catalog(pdf)
    return {
        "header": chain.header,
        "header_offset": chain.header_offset,
        "sections": [
            {"offset": s.offset, "kind": s.kind, "prev": s.prev, "in_use": len(s.used), "free": len(s.free)}
            | {"trailer": s.trailer}
            for s in chain.sections
        ],
        "fault": chain.fault,
        "objects_in_use": len(used),
        "free_objects": sorted(free),
        "catalog": {"object": number, "source": source},
        "page_tree": [asdict(node) for node in page_tree(pdf)],
    }


def revisions(pdf: Pdf) -> list[dict[str, Any]]:
    return [asdict(revision) for revision in read_revisions(pdf, read_chain(pdf))]


def operators(pdf: Pdf, number: int) -> dict[str, Any]:
    from pdflake.engine.pdf.operators.reading import read_operators

    _check_page(pdf, number)
    with read_operators(pdf) as reader:
        paints = reader.content(number).paints
    return {"page": number, "operators": [_operator(paint) for paint in paints if paint.kind == "text"]}


def drawing(pdf: Pdf, number: int, settings: Settings) -> bytes:
    from pdflake.runs.inspection.picture import draw_page

    _check_page(pdf, number)
    document = pipeline.triage(pdf, "", settings)
    around = range(max(1, number - NEIGHBOURS), min(pdf.page_count, number + NEIGHBOURS) + 1)
    document.pages, _ = pipeline.extract_pages(pdf, around, settings)
    at = around.index(number)
    if document.pages[at].route in ("repair", "ocr"):  # the neighbours are not worth OCR
        document.pages[at] = pipeline.read_pages(pdf, document, [number], settings)[0]
    pipeline.clean(document, settings)
    cells = [(cell.role, cell.box) for table in document.tables for cell in table.cells if cell.page == number]
    return draw_page(pdf, number, [(block.kind, block.box) for block in document.pages[at].blocks], cells)


def _operator(paint: Paint) -> dict[str, Any]:
    assert paint.place
    return {
        "operator": paint.operator,
        "object": paint.place.owner[0],
        "position": paint.place.position,
        "in_form": bool(paint.callers),
        "raw": paint.raw.hex(),
        "text": paint.text,
        "font": paint.font,
        "size": round(paint.size, 2),
        "x": round(paint.origin[0], 2),
        "y": round(paint.origin[1], 2),
        "angle": paint.angle,
        "color": f"#{paint.color:06x}",
        "opacity": round(paint.opacity, 3),
        "layer": paint.layer or None,
        "declared": paint.declared or None,
    }


def _check_page(pdf: Pdf, number: int) -> None:
    if not 1 <= number <= pdf.page_count:
        raise UsageError(f"there is no page {number}: the file's pages are numbered 1 to {pdf.page_count}")
